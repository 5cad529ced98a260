// Lists, tuples and slices.
#pragma once

#include "objects/errors.h"

namespace snek {

// The items of a List or Tuple. Valid until the list changes.
struct Items {
  const Value* data;
  u32 length;
  INLINE Value operator[](u32 index) const { return data[index]; }
  INLINE const Value* begin() const { return data; }
  INLINE const Value* end() const { return data + length; }
};

INLINE Items tuple_items(const Vm& vm, Value tuple) {
  const Tuple* object = view<Tuple>(vm, tuple);
  return {object->items(), object->length()};
}
INLINE Items list_items(const Vm& vm, Value list) {
  const List* object = read<List>(vm, list);
  return {view<Array>(vm, object->storage)->items(), object->length};
}
INLINE Items items_of(const Vm& vm, Value sequence) {
  return sequence.is(Kind::List) ? list_items(vm, sequence) : tuple_items(vm, sequence);
}

// The same with no call, for a Tuple or for a List that passes is_current().
INLINE Items items_as_viewed(const Vm& vm, Value sequence) {
  if (!sequence.is(Kind::List)) return tuple_items(vm, sequence);
  const List* list = view<List>(vm, sequence);
  return {view<Array>(vm, list->storage)->items(), list->length};
}

// These copy their items from Values that lie `stride` apart.
FN Value make_tuple(Vm& vm, const Value* items, u32 count, u32 stride = 1);
FN Value make_list(Vm& vm, const Value* items, u32 count, u32 stride = 1);
FN Value make_pair(Vm& vm, Value first, Value second);
FN Value make_slice(Vm& vm, Value start, Value stop, Value step);
FN Value make_range(Vm& vm, Value start, Value stop, Value step);

// A list with its storage right after it, and the items not yet set.
INLINE Value allocate_list(Vm& vm, u64 length, u64 capacity) {
  u64 sizes = word_of(u32(length), u32(capacity));
  if (!capacity) return make_object(vm, Kind::List, sizes, empty_tuple());
  List* list = reinterpret_cast<List*>(NEED(allocate_words(vm, WORDS_OF<List> + 1 + capacity)));
  Value storage = reference_to(vm, tail_of<Object>(list), Kind::Array);
  store_words(list, header_word(Kind::List, WORDS_OF<List>), sizes, storage, header_word(Kind::Array, 1 + capacity));
  return reference_to(vm, list, Kind::List);
}

// An empty list with room for that many items.
FN Value new_list(Vm& vm, u64 capacity = 0);
FN Value list_append(Vm& vm, Value list, Value item);

// The items that a Slice picks from a sequence.
struct Stride {
  i64 start, step;
  u32 count;
};

// Closes the gaps that the picked items leave in an array. There must be some.
template <class T>
INLINE Value delete_items(Vm& vm, T* items, u32 length, Stride picked) {
  u32 gap = u32(picked.step < 0 ? picked.start + picked.step * (picked.count - 1) : picked.start), removed = 0;
  u32 distance = u32(picked.step < 0 ? -picked.step : picked.step);
  auto move_down = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      if (index == gap && removed < picked.count) {
        gap += distance, removed++;
      } else {
        items[index - removed] = items[index];
      }
    }
  };
  return for_each_range(vm, length, WORDS_A_UNIT, move_down, gap, removed);
}

// Defers if a bound is an instance with __index__.
FN Value resolve_slice(Vm& vm, Value slice, u32 length, Stride& picked);

// Allocates a List or Tuple and charges for its items. The caller must set them, through fresh_items().
FN Value allocate_sequence(Vm& vm, Kind kind, u64 length);
FN Value allocate_long_sequence(Vm& vm, Kind kind, u64 length);  // charges nothing; its items are zeros if it pauses
INLINE Value* fresh_items(Vm& vm, Value sequence) {
  return own<Array>(vm, sequence.is(Kind::List) ? own<List>(vm, sequence)->storage : sequence)->items();
}
FN Value copy_sequence(Vm& vm, Kind kind, Items items);

// The list must be one that writable() returned.
INLINE Value* writable_items(Vm& vm, List* list) { return own<Array>(vm, list->storage)->items(); }

// list[start:stop] = items. The items may be the list's own only if they are appended at its end.
FN Value list_splice(Vm& vm, Value list, u32 start, u32 stop, Items items);
FN Value list_extend(Vm& vm, Value list, Value iterable);  // defers as list_of_container() does
FN Value list_clear(Vm& vm, Value list);
FN Value reverse_items(Vm& vm, Value* items, u32 count);

// subscript.cpp: the operators of a List or Tuple.
FN Value plain_index(Vm& vm, Value key);  // a small int, clamped; Empty if it is no integer; defers for __index__
FN Value sequence_get_item(Vm& vm, Value sequence, Value key);
FN Value list_set_item(Vm& vm, Value list, Value key, Value item);  // an Empty item deletes
FN Value sequence_find(Vm& vm, Items items, Value item);            // its index, or -1
FN Value sequence_concatenate(Vm& vm, Value left, Value right);
FN Value sequence_repeat(Vm& vm, Value sequence, Value times, bool in_place);

}  // namespace snek
