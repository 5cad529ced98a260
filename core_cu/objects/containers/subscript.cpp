// The operators of lists and tuples: indexing, slicing, searching, joining and repeating.
#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/iteration.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"

namespace snek {

FN Value plain_index(Vm& vm, Value key) {
  Value number = key.is(Kind::Instance) ? unwrap_subclass(vm, index_in_scalar(vm, key)) : key;
  if (number.is_int()) return number;
  if (number.is(Kind::Bool)) return small_int(number.as_bool());
  if (number.is(Kind::BigInt)) return small_int(view<BigInt>(vm, number)->negative ? -MAX_SMALL_INT : MAX_SMALL_INT);
  return key.is(Kind::Instance) && !find_special(vm, key, Name::index_).is_empty() ? defer() : empty();
}

static FN Value slice_bound_slowly(Vm& vm, Value bound) {
  Value index = plain_index(vm, bound);
  if (!index.is_empty()) return index;
  return raise_error(vm, Type::TypeError, "slice indices must be integers or None or have an __index__ method");
}

static INLINE Value slice_bound(Vm& vm, Value bound) {
  return LIKELY(bound.is_int() || bound.is_none()) ? bound : slice_bound_slowly(vm, bound);
}

static INLINE i64 clamp_bound(Value bound, i64 otherwise, i64 length, bool backward) {
  if (bound.is_none()) return otherwise;
  i64 index = bound.as_int();
  return index < 0 ? larger(index + length, -i64(backward)) : smaller(index, length - backward);
}

FN Value resolve_slice(Vm& vm, Value slice, u32 length, Stride& picked) {
  const Slice* bounds = view<Slice>(vm, slice);
  i64 step = bounds->step.is_none() ? 1 : TRY(slice_bound(vm, bounds->step)).as_int();
  if (!step) return raise_error(vm, Type::ValueError, "slice step cannot be zero");
  bool backward = step < 0;
  i64 start = clamp_bound(TRY(slice_bound(vm, bounds->start)), backward ? i64(length) - 1 : 0, length, backward);
  i64 stop = clamp_bound(TRY(slice_bound(vm, bounds->stop)), backward ? -1 : i64(length), length, backward);
  u32 span = u32(larger(backward ? start - stop : stop - start, i64(0)));
  u32 distance = u32(smaller(backward ? -step : step, i64(0xffffffff)));
  picked = {start, step, distance == 1 || !span ? span : (span - 1) / distance + 1};
  return none();
}

FN Value slice_indices(Vm& vm, Value slice, i64 length, SmallRange& indices) {
  const Slice* bounds = view<Slice>(vm, slice);
  auto is_plain = [](Value bound) { return bound.is_none() || fits_range(bound); };
  if (!is_plain(bounds->start) || !is_plain(bounds->stop) || !is_plain(bounds->step) || bounds->step == small_int(0))
    return defer();
  i64 step = bounds->step.is_none() ? 1 : bounds->step.as_int();
  bool backward = step < 0;
  indices = {clamp_bound(bounds->start, backward ? length - 1 : 0, length, backward),
             clamp_bound(bounds->stop, backward ? -1 : length, length, backward), step};
  return none();
}

// The place that a key names, if it is in range.
static FN Value resolve_index(Vm& vm, Value sequence, Value key, u32 length, const char* use) {
  Value index = key.is_int() ? key : TRY(plain_index(vm, key));
  if (index.is_empty()) {
    return raise_error(vm, Type::TypeError, "%t indices must be integers or slices, not %t", sequence, key);
  }
  i64 place = index.as_int() + (index.as_int() < 0 ? length : 0);
  if (LIKELY(u64(place) < length)) return small_int(place);
  if (key.is(Kind::BigInt)) return raise_error(vm, Type::IndexError, "cannot fit 'int' into an index-sized integer");
  return raise_error(vm, Type::IndexError, "%t %z out of range", sequence, use);
}

static FN Value overlaid_get_item(Vm& vm, const Overlay* overlay, Value list, Value key) {
  u32 length = view<List>(vm, overlay->fields)->length;
  if (!key.is(Kind::Slice))
    return overlaid_item(vm, overlay, u64(TRY(resolve_index(vm, list, key, length, "index")).as_int()));
  Stride picked;
  CHECK(resolve_slice(vm, key, length, picked));
  Value result = TRY(allocate_sequence(vm, Kind::List, picked.count));
  CHECK(for_each_range(vm, picked.count, 1, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 i = first; i < stop; i++)
      fresh_items(vm, result)[i] = overlaid_item(vm, overlay, u64(picked.start + i * picked.step));
  }));
  return result;
}

FN Value sequence_get_item(Vm& vm, Value sequence, Value key) {
  if (const Overlay* overlay = overlay_of(vm, sequence)) return overlaid_get_item(vm, overlay, sequence, key);
  Items items = items_of(vm, sequence);
  if (!key.is(Kind::Slice)) return items[u32(TRY(resolve_index(vm, sequence, key, items.length, "index")).as_int())];
  Stride picked;
  CHECK(resolve_slice(vm, key, items.length, picked));
  if (picked.step == 1) {
    if (picked.count == items.length && sequence.is(Kind::Tuple)) return sequence;
    return copy_sequence(vm, sequence.kind(), {items.data + picked.start, picked.count});
  }
  Value result = TRY(allocate_sequence(vm, sequence.kind(), picked.count));
  Value* destination = fresh_items(vm, result);
  CHECK(for_each_range(vm, picked.count, 1, [&](u32 first, u32 stop) {
    for (u32 i = first; i < stop; i++) destination[i] = items.data[picked.start + i * picked.step];
  }));
  return result;
}

static FN Value delete_stride(Vm& vm, Value list, Stride picked) {
  if (!picked.count) return none();
  List* object = NEED(writable<List>(vm, list));
  CHECK(charge(vm, object->length));
  Value* items = writable_items(vm, object);
  CHECK(delete_items(vm, items, object->length, picked));
  CHECK(fill_many(vm, items + object->length - picked.count, 0, picked.count));
  object->length -= picked.count;
  return none();
}

static FN Value assign_stride(Vm& vm, Value list, Stride picked, Items items) {
  if (items.length != picked.count) {
    return raise_error(vm, Type::ValueError, "attempt to assign sequence of size %d to extended slice of size %d",
                       items.length, picked.count);
  }
  CHECK(charge(vm, items.length));
  Value* destination = writable_items(vm, NEED(writable<List>(vm, list)));
  return for_each_range(vm, picked.count, 1, [&](u32 first, u32 stop) {
    for (u32 i = first; i < stop; i++) destination[picked.start + i * picked.step] = items[i];
  });
}

static FN Value list_set_slice(Vm& vm, Value list, Value slice, Value source) {
  Stride picked;
  CHECK(resolve_slice(vm, slice, read_counts<List>(vm, list)->length, picked));
  Items items = {nullptr, 0};
  if (!source.is_empty()) {
    items = items_of(vm, TRY(source == list ? list_of_container(vm, list) : sequence_of_container(vm, source)));
  }
  if (picked.step == 1) return list_splice(vm, list, u32(picked.start), u32(picked.start) + picked.count, items);
  return source.is_empty() ? delete_stride(vm, list, picked) : assign_stride(vm, list, picked, items);
}

FN Value list_set_item(Vm& vm, Value list, Value key, Value item) {
  if (key.is(Kind::Slice)) return list_set_slice(vm, list, key, item);
  u32 place = u32(TRY(resolve_index(vm, list, key, read_counts<List>(vm, list)->length, "assignment index")).as_int());
  if (item.is_empty()) return list_splice(vm, list, place, place + 1, {nullptr, 0});
  list = TRY(writable_or_overlay(vm, list));
  *(is_overlay(list) ? NEED(overlay_place<Value>(vm, own<Overlay>(vm, list), place))
                     : writable_items(vm, own<List>(vm, list)) + place) = item;
  return none();
}

// This charges afterwards, so that an early match is cheap. That is safe because the size of the list bounds the work.
FN Value sequence_find(Vm& vm, Items items, Value item) {
  // Two small ints, or two of the image's strings, are equal only if they are the same word.
  bool is_name = item.is(Kind::Str) && item.is_image();
  u32 place = 0;
  auto plainly_differs = [=](u32 index) {
    Value candidate = items[index];
    return candidate != item && (is_name ? candidate.label() == item.label() : candidate.is_int() && item.is_int());
  };
  auto try_next = [&] {
    u32 next = u32(TRY(skip_while(vm, place, items.length, plainly_differs)).as_int());
    bool has_ended = next == items.length || items[next] == item || TRY(equal(vm, items[next], item)).as_bool();
    vm.fuel -= next - place + !has_ended;
    place = next + !has_ended;
    return has_ended ? none() : keep_going();
  };
  CHECK(repeat_until_done(vm, try_next, place));
  CHECK(charge(vm, 0));
  return small_int(place < items.length ? i64(place) : -1);
}

FN Value sequence_concatenate(Vm& vm, Value left, Value right) {
  Items first = items_of(vm, TRY(flatten(vm, left))), second = items_of(vm, TRY(flatten(vm, right)));
  if (left.is(Kind::Tuple) && !(first.length && second.length)) return first.length ? left : right;
  Value result = TRY(allocate_sequence(vm, left.kind(), u64(first.length) + second.length));
  Value* destination = fresh_items(vm, result);
  CHECK(copy_many(vm, destination, first.data, first.length));
  CHECK(copy_many(vm, destination + first.length, second.data, second.length));
  return result;
}

FN Value sequence_repeat(Vm& vm, Value sequence, Value times, bool in_place) {
  if (times.is(Kind::BigInt) && view<BigInt>(vm, times)->length > 2) {
    return raise_error(vm, Type::OverflowError, "cannot fit 'int' into an index-sized integer");
  }
  Items items = items_of(vm, TRY(flatten(vm, sequence)));
  u64 count = items.length ? u64(larger(TRY(plain_index(vm, times)).as_int(), i64(0))) : 0;
  if (count >> 32) return raise_with(vm, Type::MemoryError, empty());
  if (count == 1 && (in_place || sequence.is(Kind::Tuple))) return sequence;
  Value result = TRY(allocate_sequence(vm, sequence.kind(), count * items.length));
  Value* destination = fresh_items(vm, result);
  if (items.length == 1) {
    CHECK(fill_many(vm, destination, items[0].bits, u32(count)));
  } else {
    CHECK(fill_with_pattern(vm, destination, u32(count * items.length), items.data, items.length, sizeof(Value)));
  }
  if (!in_place || sequence.is(Kind::Tuple)) return result;
  List* list = NEED(writable<List>(vm, sequence));
  list->length = list->capacity = own<List>(vm, result)->length;
  list->storage = own<List>(vm, result)->storage;
  return sequence;
}

}  // namespace snek
