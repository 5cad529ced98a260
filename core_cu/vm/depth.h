// The recursion limit. As in CPython it counts the program's own calls, and not the builtins' between them.
//
// Telling the two apart at each call would cost the hot loop. So every frame uses up Vm::calls_left, and only when that
// is gone are the frames counted, and more calls granted or RecursionError raised.
#pragma once

#include "memory/interpreter.h"

namespace snek {

// How deep builtins may call each other, as they do for nested data, whatever the recursion limit.
constexpr i32 BUILTIN_DEPTH = 8192;

INLINE i32 frame_depth(const Vm& vm) { return vm.judged_depth - vm.calls_left; }

// Takes back all that has been granted.
INLINE void restart_depth(Vm& vm, i32 depth) {
  vm.judged_depth = smaller(vm.recursion_limit, BUILTIN_DEPTH);
  vm.calls_left = vm.judged_depth - depth;
}

// How many frames there are, without the hidden ones.
FN i32 count_visible_frames(Vm& vm);

// For when no calls are left.
FN Value judge_depth(Vm& vm);

}  // namespace snek
