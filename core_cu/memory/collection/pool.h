// The pool of memory blocks that heaps grow into. The host allocates the blocks, and interpreters take and return them
// without locks.
//
// Blocks come in size classes, each four times the last. An interpreter that holds a block waits only for one of a
// larger class, so as long as the host can supply one block of each class, some task can always finish.
#pragma once

#include "platform.h"

namespace snek {

constexpr u32 SIZE_CLASS_COUNT = 12;

// Each half of a block has spare words beyond its limit, for a MemoryError with its traceback and for a PackedResult.
constexpr u32 EMERGENCY_WORDS = 72, GUARD_WORDS = 8;

// The blocks of one size. The host reads and writes these between slices.
struct SizeClass {
  u64* blocks;  // the addresses of `count` blocks; an entry is 0 while its block is taken
  u64 count;
  u64 available;
  u64 cursor;    // where the search for a free block goes on
  u64 waiting;   // how many interpreters ended the slice waiting for a block of this size
  bool refused;  // the host cannot allocate even one block
};

// How much of each half of a block a heap may fill.
INLINE u32 capacity_of_class(u32 initial_heap_words, u32 heap_limit, u32 size_class) {
  return u32(smaller(u64(initial_heap_words) << 2 * size_class, u64(heap_limit)));
}
INLINE u64 half_block_words(u32 capacity) { return (u64(capacity) + EMERGENCY_WORDS + GUARD_WORDS + 3) / 4 * 4; }

// Takes a free block and sets its number, or returns null if there is none. A CPU's lane first tries the number that it
// passes, since the block that it had last may still be in its core's cache, and is in memory that is near that core.
INLINE u64* take_block(SizeClass& size_class, u32& number) {
  if (i64(atomic_read(&size_class.available)) <= 0) return nullptr;
  if (i64(atomic_add(&size_class.available, u64(-1))) <= 0) {
    atomic_add(&size_class.available, 1);
    return nullptr;
  }
  for (bool has_preference = !IS_GPU;; has_preference = false) {
    u32 turn = u32(atomic_add(&size_class.cursor, 1));
    number = (has_preference ? number : turn) % u32(size_class.count);
    if (u64 block = atomic_exchange(size_class.blocks + number, 0)) return reinterpret_cast<u64*>(block);
  }
}

INLINE void return_block(SizeClass& size_class, u32 number, u64* block) {
  memory_fence();
  atomic_exchange(size_class.blocks + number, reinterpret_cast<u64>(block));
  memory_fence();
  atomic_add(&size_class.available, 1);
}

}  // namespace snek
