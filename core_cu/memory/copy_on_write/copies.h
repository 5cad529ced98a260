// Vm::copies: the hash table from the offset of an image object to a task's private copy of it.
#pragma once

#include "memory/layout.h"

namespace snek {

struct CopyEntry {
  Value original;  // the offset, as a small int
  Value copy;      // Empty in a free entry
};

INLINE CopyEntry* copy_entries(const Array* table) {
  return reinterpret_cast<CopyEntry*>(const_cast<Value*>(table->items()));
}

// Returns the entry for the object at this offset, or the free entry where it would go.
INLINE CopyEntry* find_copy(const Array* table, u32 offset) {
  CopyEntry* entries = copy_entries(table);
  u32 mask = table->length() / 2 - 1;
  u32 index = u32(offset * u64(0x9e3779b97f4a7c15) >> 32) & mask;
  while (!entries[index].copy.is_empty() && entries[index].original != small_int(offset)) index = (index + 1) & mask;
  return entries + index;
}

}  // namespace snek
