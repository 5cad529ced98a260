// The hash index of a Dict, which maps a key's hash to the number of its entry.
#pragma once

#include "memory/value.h"

namespace snek {

// A dict's index is probed linearly, with a fixed stride. A slot holds the number of a live entry plus one, or 0.
//
// A small index scatters the hashes, and has a stride of 1. A large one would then cost a cache miss for each key. So
// it keeps nearby hashes together, as those of nearby ints are, and has a long stride that leaves such a run at once.
struct IndexShape {
  static constexpr u32 GOLDEN_RATIO = 0x9e3779b1, MAX_SCATTERED_BITS = 12;

  u32 bits;

  INLINE explicit IndexShape(u32 capacity) : bits(64 - leading_zeros(u64(capacity) + capacity / 2)) {}
  INLINE u32 mask() const { return ~u32(0) >> (32 - bits); }
  INLINE u32 stride() const { return bits <= MAX_SCATTERED_BITS ? 1 : GOLDEN_RATIO >> (32 - bits) | 1; }
  INLINE u32 next(u32 slot) const { return (slot + stride()) & mask(); }
  INLINE u32 home(Value hash) const {
    u32 folded = hash.label() >> 1 ^ hash.payload();
    if (bits <= MAX_SCATTERED_BITS) return scatter(folded);
    u32 high = (folded >> bits) * GOLDEN_RATIO;
    return (folded + scatter(high ^ high >> 15)) & mask();
  }

  // The number of probes from one slot to another is their difference times this, within the mask. It is the stride's
  // inverse modulo a power of two, and each round of Newton's method doubles the bits that are right.
  INLINE u32 inverse_stride() const {
    u32 inverse = stride();
    for (u32 right = 3; right < 32; right *= 2) inverse *= 2 - stride() * inverse;
    return inverse;
  }

  INLINE void add(u32* slots, Value hash, u32 number) const {
    u32 slot = home(hash);
    while (slots[slot]) slot = next(slot);
    slots[slot] = number + 1;
  }

 private:
  INLINE u32 scatter(u32 number) const { return number * GOLDEN_RATIO >> (32 - bits); }
};

}  // namespace snek
