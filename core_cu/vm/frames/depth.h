// The recursion limit. As in CPython, it counts the program's own frames, and not those of builtins between them.
//
// Telling the two apart at each call would slow the dispatch loop. Instead, every frame decrements Vm::calls_left. Only
// when that reaches 0 are the frames counted, and then either more calls are granted or RecursionError is raised.
#pragma once

#include "memory/interpreter.h"

namespace snek {

// How deep builtins may call each other, as they do for nested data, whatever the recursion limit.
constexpr i32 BUILTIN_DEPTH = 8192;

INLINE i32 frame_depth(const Vm& vm) { return vm.checked_depth - vm.calls_left; }

// Resets Vm::calls_left for an interpreter at this depth, discarding any extra calls that were granted.
INLINE void restart_depth(Vm& vm, i32 depth) {
  vm.checked_depth = smaller(vm.recursion_limit, BUILTIN_DEPTH);
  vm.calls_left = vm.checked_depth - depth;
}

// How many frames there are, without the hidden ones.
FN i32 count_visible_frames(Vm& vm);

// Called when Vm::calls_left runs out. Grants more calls, or raises RecursionError.
FN Value check_depth(Vm& vm);

}  // namespace snek
