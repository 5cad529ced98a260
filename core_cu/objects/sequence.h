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

// From Values that lie `stride` apart.
FN Value make_tuple(Vm& vm, const Value* items, u32 count, u32 stride = 1);
FN Value make_list(Vm& vm, const Value* items, u32 count, u32 stride = 1);
FN Value make_pair(Vm& vm, Value first, Value second);
FN Value make_slice(Vm& vm, Value start, Value stop, Value step);
FN Value make_range(Vm& vm, Value start, Value stop, Value step);

// An empty list with room for that many items.
FN Value new_list(Vm& vm, u64 capacity = 0);
FN Value list_append(Vm& vm, Value list, Value item);

// The items that a Slice picks from a sequence.
struct Stride {
  i64 start, step;
  u32 count;
};

// Defers if a bound is an instance with __index__.
FN Value resolve_slice(Vm& vm, Value slice, u32 length, Stride& picked);

}  // namespace snek
