// Asks the operating system to back large allocations with huge pages.
#pragma once

#include <sys/mman.h>

#include "platform.h"

namespace snek {

// Use this for new memory that will be filled in order, where faulting in small pages would cost more than the filling.
inline void prefer_huge_pages([[maybe_unused]] u64* memory, [[maybe_unused]] u64 words) {
#ifdef MADV_HUGEPAGE
  constexpr u64 HUGE_PAGE = 2 << 20;
  u64 first = (reinterpret_cast<u64>(memory) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  u64 end = reinterpret_cast<u64>(memory + words) / HUGE_PAGE * HUGE_PAGE;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
#endif
}

}  // namespace snek
