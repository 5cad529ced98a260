// What an interpreter does between instructions: starting, refuelling, collecting, growing its heap and finishing.
#pragma once

#include "memory/collection/collector.h"
#include "memory/collection/pool.h"
#include "memory/pausing/checkpoints.h"
#include "vm/frames/frames.h"

namespace snek {

struct Limits {
  i64 steps;
  u32 heap_words;
};

// Resets an interpreter to an empty heap and no frames. Its image, initial heap and window must already be set.
FN void reset_interpreter(Vm& vm, Limits limits);

// Does a bounded amount of the work that the status calls for: collecting, growing the heap, unwinding or refuelling.
FN void maintain(Vm& vm, SizeClass* size_classes);

// Asks for a collection, after which the interpreter goes on as it was. `wanted` words should then be free.
INLINE void request_collection(Vm& vm) { vm.resume_status = vm.status, vm.status = Status::NeedsMemory; }

// expect_unbroken_work() asks for the CPU by failing as an allocation does.
INLINE void recognize_request_for_cpu(Vm& vm) {
  if (vm.status == Status::NeedsMemory && vm.wanted == WANTS_CPU) vm.wanted = 0, vm.status = Status::NeedsCpu;
}

// After a collection, the capacity below which the heap should grow.
INLINE u64 target_capacity(const Vm& vm) { return 2 * u64(vm.live) + vm.wanted + 2 * u64(vm.consumed); }

// Raises MemoryError in an interpreter for which a collection could not make enough room.
FN void raise_memory_error(Vm& vm);

INLINE void request_optional_collection(Vm& vm) { vm.wanted = vm.consumed = 0, request_collection(vm); }

// Whether the heap is full enough that it should collect along with other lanes that must. A paused instruction is left
// alone, because some must start afresh if the heap moves.
INLINE bool is_mostly_full(const Vm& vm) {
  return vm.top - vm.live > (vm.limit - vm.live) / 2 && vm.checkpoints.is_none();
}

// Which objects are finalized when a call of the interpreter ends.
enum class AtEnd : u8 {
  Nothing,
  Garbage,
  AllButResult,
  HooksAndAll,  // The same as AllButResult, and the task's exit hooks run too.
};

// What finalize_at_end() of the prelude is told about the call that has ended. The last is one that no command follows.
enum EndFlag : u32 { END_RAISED = 1, END_IS_LAST = 2, END_HAS_FINALIZERS = 4 };

// Finishes a Returned or Raised interpreter: runs finalizers, applies the step limit, and works out an error's message.
// Returns whether the result is final. If not, the status says what the interpreter needs.
FN bool finalize_result(Vm& vm, AtEnd finalized);

// Starts to turn the heap into a PackedResult.
FN void pack_result(Vm& vm);

// Returns the interpreter's block to the pool, if it has one.
FN void leave_block(Vm& vm, SizeClass* size_classes);

}  // namespace snek
