// The lanes that are scheduled together, and the votes that they take. Every lane of the group must join in each vote.
//
// A group is a warp, or else a whole thread block. The warps of a block then run the same code at the same time, and so
// share the fetching of its instructions. That pays if the program is too large for the instruction cache.
#pragma once

#include "runtime/job.h"

namespace snek {

constexpr u32 ALL_LANES = ~0u;

INLINE u32 warp_minimum(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(ALL_LANES, value);
#else
  for (int distance = 16; distance; distance /= 2) value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
#endif
}

class LaneGroup {
 public:
  INLINE explicit LaneGroup(bool is_block = false) : is_block_(is_block) {}

  INLINE u32 warps() const { return is_block_ ? blockDim.x / WARP_LANES : 1; }

  INLINE bool any(bool condition) const {
    return is_block_ ? __syncthreads_or(condition) : __any_sync(ALL_LANES, condition);
  }

  INLINE u32 count(bool condition) const {
    return is_block_ ? __syncthreads_count(condition) : __popc(__ballot_sync(ALL_LANES, condition));
  }

  INLINE u32 minimum(u32 value) const {
    value = warp_minimum(value);
    if (!is_block_) return value;
    __shared__ u32 of_warp[WARP_LANES];
    u32 lane = threadIdx.x % WARP_LANES;
    of_warp[threadIdx.x / WARP_LANES] = value;
    __syncthreads();
    if (lane < warps()) value = of_warp[lane];
    __syncthreads();
    return warp_minimum(value);
  }

  INLINE u32 maximum(u32 value) const { return ~minimum(~value); }

 private:
  bool is_block_;
};

}  // namespace snek
