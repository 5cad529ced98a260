// Frames: the explicit stack of registers, which is also the collector's main root.
//
// Frames lie one above another in a fixed-size stack called the window. Three header words lie below a frame's register
// 0: its function, its ReturnAddress, and its owner, which is the generator that it belongs to or the instance that it
// initializes. When the window is full, its lower half is spilled to the heap. On the device, the windows of a warp's
// lanes are interleaved word by word.
#pragma once

#include "bytecode/instruction.h"
#include "memory/heap.h"

namespace snek {

constexpr i32 WINDOW_WORDS = 1024;
constexpr i32 FUNCTION_SLOT = -1, RETURN_SLOT = -2, OWNER_SLOT = -3, HEADER_WORDS = 3;

INLINE Value* above(Value* frame, i32 words) { return frame + ptrdiff_t(words) * REGISTER_STRIDE; }
INLINE Value& at(Value* frame, i32 index) { return *above(frame, index); }
INLINE i32 words_between(const Value* low, const Value* high) { return i32((high - low) / REGISTER_STRIDE); }

INLINE void store_cursor(Value* registers, Cursor cursor) {
  at(registers, 0) = cursor.source, at(registers, 1) = cursor.position, at(registers, 2) = cursor.limit;
}

// What the caller does with a call's result. In these comments, "it" is the result.
enum class Continuation : u8 {
  Store,       // R[target] = it
  Discard,     //
  Initialize,  // it must be None; R[target] = the owner
  Operator,    // as Store, unless it is NotImplemented
  Branch,      // the instruction jumps if the result's truth is `flag`
  Truth,       // R[target] = whether its truth is `flag`
  Callee,      // R[target - 1] = it and R[target] = Empty, as LoadMethod does
  Unpack,      // a Tuple of the right length, for Unpack
  Cursor,      // an iterator, for OpenCursor
  Next,        // an item: store and jump. StopIteration goes on with the next instruction.
  Send,        // an item: store. StopIteration stores its value and jumps.
  Redo,        // as Store, and the instruction runs again
  Repeat,      // it is dropped, and the instruction runs again
  Refill,      // the real ReturnAddress was spilled with the caller
  Finish,      // the task's result
};

// Where a call's result goes: a Continuation and a target register. It is the low 16 bits of a ReturnAddress.
struct Destination {
  u32 bits;

  static constexpr u32 FLAG = 32, RESUMED = 64;
  INLINE Destination(Continuation continuation, u32 target = 0, bool flag = false)
      : bits(u32(continuation) << 1 | (flag ? FLAG : 0) | target << 8) {}
  INLINE explicit Destination(u32 raw) : bits(raw) {}
  INLINE Continuation continuation() const { return Continuation(bits >> 1 & 15); }
  INLINE u32 target() const { return bits >> 8 & 255; }
  INLINE bool flag() const { return bits & FLAG; }
  INLINE bool resumed() const { return bits & RESUMED; }  // the frame is a running generator's
  INLINE Destination resuming() const { return Destination(bits | RESUMED); }
};

// All that is needed to return to the caller, packed into one word that the collector takes for an int.
struct ReturnAddress {
  Value word;

  INLINE explicit ReturnAddress(Value raw) : word(raw) {}
  INLINE ReturnAddress(Destination destination, u32 distance, u32 pc)
      : word{u64(pc) << 32 | distance << 16 | destination.bits} {}
  INLINE Destination destination() const { return Destination(word.label() & 0xffff); }
  INLINE i32 distance() const { return i32(word.label() >> 16); }  // down to the caller's frame
  INLINE u32 pc() const { return word.payload(); }
};

INLINE ReturnAddress return_address_of(Value* frame) { return ReturnAddress(at(frame, RETURN_SLOT)); }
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

}  // namespace snek
