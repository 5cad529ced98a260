// Ranks decide which lanes of a warp run next. The lane with the lowest rank leads.
#pragma once

#include "vm/hot_state.h"

namespace snek {

constexpr u32 WANTS_SERVICE = 0, INACTIVE = ~0u;  // in place of a lane's rank

INLINE bool can_run(const Vm& vm) { return vm.status == Status::Running && vm.fuel >= 0; }

// The leader is the lane that is deepest in calls, and then earliest in the code, so the others wait for it where
// control flow joins. Every lane at the leader's instruction runs with it, whatever its depth. Only INACTIVE has the
// lowest bit set.
constexpr u32 RANK_PC = 0x7ffffc;
INLINE u32 rank_of(const HotState& hot) {
  return hot.has_fuel() ? u32(hot.calls_left) << 23 | (hot.pc << 2 & RANK_PC) | 2 : WANTS_SERVICE;
}

}  // namespace snek
