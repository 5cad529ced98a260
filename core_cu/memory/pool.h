// The blocks that heaps grow into. The host allocates them; interpreters take and return them without locks.
//
// Blocks come in tiers, each four times the last. An interpreter that holds a block waits only for one of a higher
// tier, so as long as the host can supply one block of each tier, some task can always finish.
#pragma once

#include "platform.h"

namespace snek {

constexpr u32 TIER_COUNT = 12;

// Beyond its limit each half of a block has room for a MemoryError with its traceback, and for a PackedResult.
constexpr u32 EMERGENCY_WORDS = 72, GUARD_WORDS = 8;

// The host reads and writes these between slices, by name: see ports/cpython/module.cpp.
#define TIER_FIELDS(FIELD)                                                       \
  FIELD(blocks) /* the address of `count` addresses, each 0 while it is taken */ \
  FIELD(count)                                                                   \
  FIELD(available)                                                               \
  FIELD(cursor)  /* where the search for a free block goes on */                 \
  FIELD(refused) /* the host cannot allocate even one block */                   \
  FIELD(waiting) /* interpreters that ended the slice waiting for this tier */

struct Tier {
#define FIELD(name) u64 name;
  TIER_FIELDS(FIELD)
#undef FIELD
};

// How much of each half of a block a heap may fill.
INLINE u32 tier_capacity(u32 home_words, u32 heap_limit, u32 tier) {
  return u32(smaller(u64(home_words) << 2 * tier, u64(heap_limit)));
}
INLINE u64 half_block_words(u32 capacity) { return (u64(capacity) + EMERGENCY_WORDS + GUARD_WORDS + 3) / 4 * 4; }

// A block and its number, or null.
INLINE u64* take_block(Tier& tier, u32& number) {
  if (i64(atomic_read(&tier.available)) <= 0) return nullptr;
  if (i64(atomic_add(&tier.available, u64(-1))) <= 0) {
    atomic_add(&tier.available, 1);
    return nullptr;
  }
  for (;;) {
    number = u32(atomic_add(&tier.cursor, 1)) % u32(tier.count);
    if (u64 block = atomic_exchange(reinterpret_cast<u64*>(tier.blocks) + number, 0))
      return reinterpret_cast<u64*>(block);
  }
}

INLINE void return_block(Tier& tier, u32 number, u64* block) {
  memory_fence();
  atomic_exchange(reinterpret_cast<u64*>(tier.blocks) + number, reinterpret_cast<u64>(block));
  memory_fence();
  atomic_add(&tier.available, 1);
}

}  // namespace snek
