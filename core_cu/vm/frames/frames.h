// Pushing, popping and walking frames. When the window is full, its lower half is spilled to the heap.
#pragma once

#include "bytecode/instruction.h"
#include "memory/heap.h"
#include "vm/frames/frame_layout.h"

namespace snek {

INLINE const Function* function_of(const Vm& vm, Value* frame) { return view<Function>(vm, at(frame, FUNCTION_SLOT)); }
INLINE const Code* code_of(const Vm& vm, Value* frame) { return view<Code>(vm, function_of(vm, frame)->code); }
INLINE Value* registers_top(const Vm& vm) { return above(vm.frame, function_of(vm, vm.frame)->frame_size); }

// A saved pc is an offset into the image. Code in the heap can move, so there it is this bit plus an offset into the
// Code object.
constexpr u32 PRIVATE_PC = 1u << 31;
FN u32 save_pc(const Vm& vm);
FN const Instruction* restore_pc(const Vm& vm, Value function, u32 saved);

// Signals that the instruction should run again at once, because frames have moved or there is now room for a new one.
INLINE Value again() { return signalling(Signal::Pause); }

// Finds the address for a new frame above the running one, or fails with again(), retry() or RecursionError.
FN Value place_frame(Vm& vm, u32 frame_size, Value*& frame);

// Fills in the header of a placed frame, and runs it from `pc`.
FN void push_frame(Vm& vm, Value* frame, Value function, Destination destination, Value owner, const Instruction* pc);

// Makes the running frame's caller present in the window, if it was spilled, and returns the real ReturnAddress.
FN ReturnAddress reach_caller(Vm& vm);
FN void pop_frame(Vm& vm, ReturnAddress address);

// Empties the window and begins a call of a function that takes two arguments.
FN void start_frames(Vm& vm, Value function, Value first, Value second);

// park_frames() moves every frame into the heap, so that the record and the heap are the whole interpreter.
// unpark_frames() moves them back into Vm::window, which may by then be a different lane's.
FN Value park_frames(Vm& vm);
FN void unpark_frames(Vm& vm);

// Walks the call stack from the running frame to its callers, whether they are in the window or spilled.
struct FrameWalk {
  const Value* registers;
  u32 stride;
  u32 pc;       // as save_pc() gives it
  Value chunk;  // the next spilled frames

  INLINE explicit FrameWalk(Vm& vm)
      : registers(vm.frame), stride(REGISTER_STRIDE), pc(save_pc(vm)), chunk(vm.spilled) {}
  INLINE const Value& operator[](i32 index) const { return registers[ptrdiff_t(index) * stride]; }
  FN ReturnAddress return_address(const Vm& vm) const;
  FN bool go_to_caller(const Vm& vm);
};

INLINE const Function* function_in(const Vm& vm, const FrameWalk& walk) {
  return view<Function>(vm, walk[FUNCTION_SLOT]);
}
INLINE const Code* code_in(const Vm& vm, const FrameWalk& walk) { return view<Code>(vm, function_in(vm, walk)->code); }

// The instruction after the one that the frame is in.
INLINE const Instruction* next_instruction(const Vm& vm, const FrameWalk& walk) {
  return restore_pc(vm, walk[FUNCTION_SLOT], walk.pc);
}

}  // namespace snek
