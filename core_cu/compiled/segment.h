// What the source that pysnek/_jit/ generates is written in, besides the fast paths of vm/ops/.
//
// NVRTC compiles this file at run time, as does the host's compiler for the tests.
#pragma once

#include "compiled/arrays.h"
#include "compiled/linkage.h"
#include "compiled/specialized.h"
#include "vm/frames/frame_layout.h"
#include "vm/ops/iteration.h"
#include "vm/ops/protocols.h"
#include "vm/ops/special_results.h"

#ifdef __CUDACC__
#include "ports/cuda/segment_port.h"
#else
#include "ports/cpython/segment_port.h"
#endif

#define SEGMENT(number) SEGMENT_ABI FN Position segment_##number(Vm& vm, Value* frame, i64 fuel, i32 calls_left)
#define GENERIC_SITES SEGMENT_ABI FN Position run_generic_site(Vm& vm, Value* frame, i64 fuel, i32 calls_left, u32 site)

// Begins a segment's body. Its Heap takes every object for current, so the segment calls current() where that matters.
#define BEGIN_SEGMENT                                                             \
  PORT_PROLOGUE;                                                                  \
  u32 no_flags = 0;                                                               \
  Heap heap(vm, in_device_memory(vm.heap), in_device_memory(vm.image), no_flags); \
  frame = in_device_memory(frame)

#define R(index) at(frame, index)
#define K(index) (Value{constants[index]})

// The tests make guards fail at random. A condition that acts when it holds is then not evaluated.
#ifdef SNEK_FAILING_GUARDS
#define GUARD(condition, otherwise) \
  if (fails_on_purpose() || !(condition)) goto otherwise
#else
#define GUARD(condition, otherwise) \
  if (UNLIKELY(!(condition))) goto otherwise
#endif

// Tests the outcome of something that has already been done.
#define EXPECT(condition, otherwise) \
  if (UNLIKELY(!(condition))) goto otherwise

namespace snek {

INLINE u32 pc_in(Value code, u32 word) { return code.offset() + word; }
INLINE Value return_address(Value code, u32 word, u32 low_bits) { return {u64(pc_in(code, word)) << 32 | low_bits}; }

INLINE Position position_of(const Vm& vm, u32 segment) { return {vm.frame, vm.fuel, vm.calls_left, segment}; }

// Whether a frame that ends at this register fits in the part of the window that has been cleared.
INLINE bool has_room_for(const Vm& vm, Value* frame, i32 end) { return above(frame, end) <= vm.window_limit; }

INLINE bool still_meets_assumptions(Vm& vm, u64 unwritten_names, bool allows_finalizers) {
  if (UNLIKELY(vm.written_names & unwritten_names || !(allows_finalizers || vm.watched.is_none()))) return false;
  return LIKELY(vm.accepted_copies == vm.copy_count) || CORE(accept_copies)(vm);
}

}  // namespace snek
