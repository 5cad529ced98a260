// The hash index of a Dict, which maps a key's hash to the number of its entry.
#pragma once

#include "memory/value.h"

namespace snek {

// A dict's index is probed linearly. A slot holds the number of a live entry plus one, or 0.
struct IndexShape {
  u32 bits;

  INLINE explicit IndexShape(u32 capacity) : bits(64 - leading_zeros(u64(capacity) + capacity / 2)) {}
  INLINE u32 mask() const { return ~u32(0) >> (32 - bits); }
  INLINE u32 home(Value hash) const { return (hash.label() >> 1 ^ hash.payload()) * 0x9e3779b1u >> (32 - bits); }
  INLINE void add(u32* slots, Value hash, u32 number) const {
    u32 slot = home(hash);
    while (slots[slot]) slot = (slot + 1) & mask();
    slots[slot] = number + 1;
  }
};

}  // namespace snek
