// Making lists, tuples, ranges and slices, and changing the length of a list.
#include "objects/containers/sequence.h"

#include "objects/containers/iteration.h"
#include "objects/containers/overlaid.h"

namespace snek {

static INLINE void gather(Value* destination, const Value* items, u32 count, u32 stride) {
  store_each(destination, count, [=](u32 index) { return items[size_t(index) * stride]; });
}

FN Value make_tuple(Vm& vm, const Value* items, u32 count, u32 stride) {
  if (!count) return empty_tuple();
  Tuple* tuple = NEED(allocate<Tuple>(vm, Kind::Tuple, count));
  gather(tuple->items(), items, count, stride);
  return reference_to(vm, tuple, Kind::Tuple);
}

FN Value make_list(Vm& vm, const Value* items, u32 count, u32 stride) {
  Value list = TRY(allocate_list(vm, count, count));
  gather(fresh_items(vm, list), items, count, stride);
  return list;
}

FN Value make_pair(Vm& vm, Value first, Value second) { return make_object(vm, Kind::Tuple, first, second); }

FN Value make_slice(Vm& vm, Value start, Value stop, Value step) {
  return make_object(vm, Kind::Slice, start, stop, step);
}

FN Value make_range(Vm& vm, Value start, Value stop, Value step) {
  return make_object(vm, Kind::Range, start, stop, step);
}

FN Value new_list(Vm& vm, u64 capacity) {
  Value list = TRY(allocate_list(vm, 0, capacity));
  if (capacity) fill_words(fresh_items(vm, list), 0, capacity);
  return list;
}

FN Value allocate_long_sequence(Vm& vm, Kind kind, u64 length) {
  return once(vm, [&] {
    Value storage = TRY(allocate_unset(vm, kind == Kind::List ? Kind::Array : kind, length));
    if (kind != Kind::List) return storage;
    Value list = TRY(allocate_list(vm, length, 0));
    own<List>(vm, list)->capacity = u32(length), own<List>(vm, list)->storage = storage;
    return list;
  });
}

static INLINE Value allocate_plainly(Vm& vm, Kind kind, u64 length) {
  if (kind == Kind::List) return allocate_list(vm, length, length);
  return length ? reference_to(vm, NEED(allocate<Tuple>(vm, Kind::Tuple, length)), Kind::Tuple) : empty_tuple();
}

// Whether so many items can be copied and charged for with no call: see fast_path_or().
static INLINE bool are_few(const Vm& vm, u64 count) {
  return count <= 32 && vm.fuel >= i64(count) && !needs_checkpoint(vm, count / WORDS_A_UNIT);
}

static INLINE void copy_few(Vm& vm, Value* destination, Items items) {
  vm.fuel -= items.length;
  gather(destination, items.data, items.length, 1);
}

static FN Value allocate_in_general(Vm& vm, Kind kind, u64 length) {
  Value sequence;
  if (UNLIKELY(needs_checkpoint(vm, length / WORDS_A_UNIT)) && length) {
    sequence = TRY(allocate_long_sequence(vm, kind, length));
  } else {
    sequence = TRY(allocate_plainly(vm, kind, length));
  }
  CHECK(charge(vm, length));
  return sequence;
}

FN Value allocate_sequence(Vm& vm, Kind kind, u64 length) {
  if (!are_few(vm, length)) return allocate_in_general(vm, kind, length);
  Value sequence = TRY(allocate_plainly(vm, kind, length));
  return vm.fuel -= i64(length), sequence;
}

static FN Value copy_in_general(Vm& vm, Kind kind, Items items) {
  Value copy = TRY(allocate_in_general(vm, kind, items.length));
  CHECK(copy_many(vm, fresh_items(vm, copy), items.data, items.length));
  return copy;
}

FN Value copy_sequence(Vm& vm, Kind kind, Items items) {
  if (!are_few(vm, items.length)) return copy_in_general(vm, kind, items);
  Value copy = TRY(allocate_plainly(vm, kind, items.length));
  copy_few(vm, fresh_items(vm, copy), items);
  return copy;
}

// The old storage keeps its contents, so any Items that were read before remain valid.
static FN Value grow(Vm& vm, List* list, u64 needed) {
  u64 capacity = larger(needed, grown_capacity(list->length));
  const Value* items = view<Array>(vm, list->storage)->items();
  list->storage = TRY(enlarged_copy(vm, Kind::Array, capacity, items, u64(list->length) * sizeof(Value)));
  list->capacity = u32(capacity);
  return none();
}

static FN Value append_to_overlay(Vm& vm, Overlay* overlay, Value item) {
  List* list = own<List>(vm, overlay->fields);
  *NEED(overlay_place<Value>(vm, overlay, list->length)) = item;
  list->length++;
  return none();
}

FN Value list_append(Vm& vm, Value list, Value item) {
  list = TRY(writable_or_overlay(vm, list));
  if (UNLIKELY(is_overlay(list))) return append_to_overlay(vm, own<Overlay>(vm, list), item);
  List* object = own<List>(vm, list);
  u32 length = object->length;
  if (UNLIKELY(length == object->capacity)) CHECK(grow(vm, object, u64(length) + 1));
  writable_items(vm, object)[length] = item;
  object->length = length + 1;
  return none();
}

FN Value list_splice(Vm& vm, Value list, u32 start, u32 stop, Items items) {
  u32 old_length = read_counts<List>(vm, list)->length, tail = old_length - stop;
  u64 length = u64(start) + items.length + tail;
  u32 moved = length == old_length ? 0 : tail;
  CHECK(charge(vm, u64(items.length) + moved / 8));
  if (UNLIKELY(!list.is_private())) {
    if (start == stop && !items.length) return none();
    if (is_small_change(u64(items.length) + (stop - start) + moved, old_length)) list = TRY(copy_or_overlay(vm, list));
    if (is_overlay(list)) return overlaid_splice(vm, own<Overlay>(vm, list), start, stop, items.data, items.length);
  }
  List* object = NEED(writable<List>(vm, list));
  if (length > object->capacity) CHECK(grow(vm, object, length));
  Value* data = writable_items(vm, object);
  CHECK(expect_work(vm, (u64(items.length) + (stop - start) + moved) / WORDS_A_UNIT));
  if (length < old_length) {
    CHECK(copy_many(vm, data + start + items.length, data + stop, tail));
    CHECK(fill_many(vm, data + length, 0, u32(old_length - length)));
  } else if (length > old_length && tail) {
    CHECK(move_up(vm, data + stop, tail, u32(length - old_length)));
  }
  CHECK(copy_many(vm, data + start, items.data, items.length));
  object->length = u32(length);
  return none();
}

static FN Value extend_in_general(Vm& vm, Value list, Value iterable) {
  Items items = items_of(vm, TRY(sequence_of_container(vm, iterable)));
  u32 length = read_counts<List>(vm, list)->length;
  return list_splice(vm, list, length, length, items);
}

FN Value list_extend(Vm& vm, Value list, Value iterable) {
  if (list.is_private() && (iterable.is(Kind::Tuple) || iterable.is_private(Kind::List))) {
    List* object = own<List>(vm, list);
    Items items = items_as_viewed(vm, iterable);
    if (are_few(vm, items.length) && items.length <= object->capacity - object->length) {
      copy_few(vm, writable_items(vm, object) + object->length, items);
      return object->length += items.length, none();
    }
  }
  return extend_in_general(vm, list, iterable);
}

FN Value list_clear(Vm& vm, Value list) {
  List* object = NEED(writable<List>(vm, list));
  object->length = object->capacity = 0;
  object->storage = empty_tuple();
  return none();
}

FN Value reverse_items(Vm& vm, Value* items, u32 count) {
  return for_each_range(vm, count / 2, 1, [&](u32 first, u32 stop) {
    for (u32 low = first; low < stop; low++) {
      Value item = items[low];
      items[low] = items[count - 1 - low];
      items[count - 1 - low] = item;
    }
  });
}

}  // namespace snek
