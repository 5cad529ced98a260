// Memory that lanes take from a stretch which the host supplies. Nothing is given back until the host frees it all.
#pragma once

#include "tasks/job.h"

namespace snek {

struct Shelf {
  u64 top, end;
  u64 wanted;   // bytes that lanes could not have in this slice
  u64 refused;  // whether the host could not supply what was wanted in the last one
};

INLINE Shelf& lasting_shelf(Job& job) { return reinterpret_cast<Shelf&>(job.lasting_top); }
INLINE Shelf& passing_shelf(Job& job) { return reinterpret_cast<Shelf&>(job.passing_top); }

// Null if there is no room in this slice.
INLINE u64* take_from(Shelf& shelf, u64 words) {
  u64 bytes = 8 * words, start = atomic_add(&shelf.top, bytes);
  if (start + bytes <= shelf.end) return reinterpret_cast<u64*>(start);
  atomic_add(&shelf.wanted, bytes);
  return nullptr;
}

}  // namespace snek
