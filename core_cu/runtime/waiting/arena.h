// A bump allocator that all lanes share. The host supplies its memory between slices, and frees it all at once.
#pragma once

#include "platform.h"

namespace snek {

struct Arena {
  u64 top, end;  // the addresses between which memory is free
  u64 wanted;    // the bytes that lanes asked for in vain during this slice
  bool refused;  // whether the host failed to supply what was wanted in the last slice
};

// Gives null if there is no room in this slice.
INLINE u64* take_from(Arena& arena, u64 words) {
  u64 bytes = 8 * words, start = atomic_add(&arena.top, bytes);
  if (start + bytes <= arena.end) return reinterpret_cast<u64*>(start);
  atomic_add(&arena.wanted, bytes);
  return nullptr;
}

}  // namespace snek
