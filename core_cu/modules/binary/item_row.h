// A row of packed items in a Bytes or a ByteArray, which may have an overlay. It serves array and memoryview.
#pragma once

#include "modules/binary/packed_item.h"
#include "objects/classes/native.h"

namespace snek {

struct ItemRow {
  Value storage;
  ItemFormat format;
  Text bytes;  // with no data if it has an overlay
  const Overlay* overlay;
  i64 start, step;  // in bytes
  u32 count;

  // Makes this the row of all the storage's items. It defers if either value is unsuitable.
  FN Value open(Vm& vm, Value storage, Value code);

  // Returns the place of an item's first byte. It defers for anything but an int that is in range.
  INLINE Value place_of(Value index) const {
    u64 number = u64(index.as_int() + (index.as_int() < 0 ? count : 0));
    return index.is_int() && number < count ? small_int(start + i64(number) * step) : defer();
  }

  FN Value load(Vm& vm, Value index) const;
  FN Value store(Vm& vm, Value index, Value item) const;  // defers if the item does not fit
  FN Value copy(Vm& vm, Kind kind) const;                 // a Bytes or ByteArray of the items
};

FN ItemFormat format_named(const Vm& vm, Value code);

// The __len__ of array and of memoryview, which len() calls directly.
FN Value array_length(Vm& vm, Args args);
FN Value view_length(Vm& vm, Args args);

}  // namespace snek
