// Frames: the explicit stack of registers, which is also the collector's main root.
//
// Frames lie one above another in a fixed-size stack called the window. Three header words lie below a frame's register
// 0: its function, its ReturnAddress, and its owner, which is the generator that it belongs to or the instance that it
// initializes. On the device, the windows of a warp's
// lanes are interleaved word by word.
#pragma once

#include "memory/layout.h"

namespace snek {

constexpr i32 WINDOW_WORDS = 1024;
constexpr i32 FUNCTION_SLOT = -1, RETURN_SLOT = -2, OWNER_SLOT = -3, HEADER_WORDS = 3;

INLINE Value* above(Value* frame, i32 words) { return frame + i64(words) * REGISTER_STRIDE; }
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

// Where a call's result goes: a Continuation and a target register, after any check that a Special method's result
// needs. It is the low bits of a ReturnAddress.
struct Destination {
  u32 bits;

  static constexpr u32 FLAG = 32, RESUMED = 64, WIDTH = 19;
  INLINE Destination(Continuation continuation, u32 target = 0, bool flag = false)
      : bits(u32(continuation) << 1 | (flag ? FLAG : 0) | target << 8) {}
  INLINE explicit Destination(u32 raw) : bits(raw) {}
  INLINE Continuation continuation() const { return Continuation(bits >> 1 & 15); }
  INLINE u32 target() const { return bits >> 8 & 255; }
  INLINE Special special() const { return Special(bits >> 16 & 7); }
  INLINE Destination checked_as(Special method) const { return Destination(bits | u32(method) << 16); }
  INLINE bool is_unchecked(Continuation wanted) const { return (bits & (7 << 16 | 15 << 1)) == u32(wanted) << 1; }
  INLINE bool flag() const { return bits & FLAG; }
  INLINE bool resumed() const { return bits & RESUMED; }  // the frame is a running generator's
  INLINE Destination resuming() const { return Destination(bits | RESUMED); }
};

// All that is needed to return to the caller, packed into one word that the collector takes for an int.
struct ReturnAddress {
  Value word;

  INLINE explicit ReturnAddress(Value raw) : word(raw) {}
  INLINE ReturnAddress(Destination destination, u32 distance, u32 pc)
      : word{u64(pc) << 32 | distance << Destination::WIDTH | destination.bits} {}
  INLINE Destination destination() const { return Destination(word.label() % (1 << Destination::WIDTH)); }
  INLINE i32 distance() const { return i32(word.label() >> Destination::WIDTH); }  // down to the caller's frame
  INLINE u32 pc() const { return word.payload(); }
};

INLINE ReturnAddress return_address_of(Value* frame) { return ReturnAddress(at(frame, RETURN_SLOT)); }

}  // namespace snek
