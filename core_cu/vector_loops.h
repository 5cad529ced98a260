// Loops that a CPU runs with its vector instructions. A GPU's lanes share theirs instead: see shared_loops.h.
#pragma once

#include "platform.h"

// In place of FN, for a function with such loops. It is then also compiled for x86 processors that have AVX2.
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define VECTOR_FN __attribute__((target_clones("avx2", "default"))) FN
#else
#define VECTOR_FN FN
#endif

namespace snek {

constexpr bool HAS_VECTORS = !IS_GPU;

INLINE bool is_worth_vectorizing(u32 count) { return HAS_VECTORS && count >= 8; }

// Gives the sum of body(index) for each index below `count`. No call may read what another one writes.
template <class Body>
INLINE u64 sum_in_vectors(u32 count, Body body) {
  u64 total = 0;
#ifdef __CUDACC__
  NO_UNROLL
#else
#pragma omp simd reduction(+ : total)
#endif
  for (u64 index = 0; index < count; index++) total += body(index);
  return total;
}

// The same for a body that returns nothing.
template <class Body>
INLINE void run_in_vectors(u32 count, Body body) {
  sum_in_vectors(count, [&](u64 index) INLINE_LAMBDA { return body(index), 0u; });
}

}  // namespace snek
