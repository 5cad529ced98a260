// Going from the interpreter to compiled code, and back.
//
// Compiled code assumes that a task has left certain globals and objects of the image alone, and that it has no
// overlays. It also assumes that the task has no finalizers, unless the compiler's sample had some. That is all checked
// on entry, and again after each call that could have changed it.
#pragma once

#include "compiled/linkage.h"
#include "memory/collection/watched.h"
#include "runtime/job.h"
#include "vm/hot_state.h"

namespace snek {

// Whether the task may run compiled code. If so, this also clears as much of the window as that code's frames need.
FN bool prepare_for_segments(Vm& vm);

// Makes the next check look at the task's private copies afresh. Call it whenever the task or the code may be new.
INLINE void forget_accepted_copies(Vm& vm) { vm.accepted_copies = 0; }

constexpr u32 ENTRY_MULTIPLIER = 0x9e3779b1;
INLINE u32 first_entry_for(u32 pc, u32 mask) { return pc * ENTRY_MULTIPLIER >> 16 & mask; }

// The segment that starts at the next instruction, or INTERPRETER.
INLINE u32 find_segment(const CompiledCode& code, const HotState& hot) {
  u32 best = INTERPRETER, best_score = 0;
  NO_UNROLL
  for (u32 index = first_entry_for(hot.pc, code.entry_mask); code.entries[index].pc && hot.in_image(); index++) {
    SegmentEntry entry = code.entries[index];
    if (entry.pc != hot.pc) continue;
    ReturnAddress inner = return_address_of(hot.frame), outer = return_address_of(above(hot.frame, -inner.distance()));
    u32 score = 1 + (entry.caller_pc == inner.pc()) * (2 + (entry.outer_pc == outer.pc()));
    if (score > best_score) best = entry.segment, best_score = score;
  }
  return best;
}

// The same, if the task may enter it.
INLINE u32 find_usable_segment(Vm& vm, const CompiledCode& code, const HotState& hot) {
  u32 segment = find_segment(code, hot);
  return segment != INTERPRETER && prepare_for_segments(vm) ? segment : INTERPRETER;
}

// After the lane has been served: the segment that it was about to run, if that is still right.
INLINE u32 renew_segment(Vm& vm, const CompiledCode& code, u32 segment) {
  forget_accepted_copies(vm);
  bool is_there = segment != INTERPRETER && reinterpret_cast<const u64*>(vm.pc) == vm.image + code.pcs[segment];
  return is_there && prepare_for_segments(vm) ? segment : INTERPRETER;
}

INLINE Position load_position(const Vm& vm, u32 segment) { return {vm.frame, vm.fuel, vm.calls_left, segment}; }

// A call that failed in a segment is made again by the interpreter, so what it asked for is dropped.
INLINE void forget_failed_call(Vm& vm) {
  vm.pacing.is_interrupted = false, vm.guarded_object = none();
  if (UNLIKELY(has_finalizers(vm))) watched(vm, WATCHED_RESIZED) = none();
}

// Returns the segment that comes next, or INTERPRETER.
INLINE u32 store_position(Vm& vm, const CompiledCode& code, Position position) {
  vm.frame = position.frame, vm.fuel = position.fuel, vm.calls_left = position.calls_left;
  if (position.segment == INTERPRETER) return INTERPRETER;
  u32 pc = is_segment(position.segment) ? code.pcs[position.segment] : position.segment - EXIT_TO;
  vm.pc = reinterpret_cast<const Instruction*>(vm.image + pc), forget_failed_call(vm);
  return is_segment(position.segment) ? position.segment : INTERPRETER;
}

}  // namespace snek
