// The numerical natives work in the bytearrays of NumPy arrays that Python code has just made.
#pragma once

#include "objects/classes/native.h"

namespace snek {

// Finds the items of a bytearray, and returns their count.
template <class Item>
INLINE Value open_items(Vm& vm, Value storage, Item*& items) {
  items = nullptr;
  if (!storage.is(Kind::ByteArray)) return raise_error(vm, Type::TypeError, "the storage must be a bytearray");
  ByteArray* bytes = NEED(writable<ByteArray>(vm, storage));
  if (bytes->length) items = reinterpret_cast<Item*>(writable_bytes(vm, bytes));
  return small_int(reinterpret_cast<u64>(items) % 8 ? 0 : bytes->length / sizeof(Item));
}

}  // namespace snek
