// Finalizers: __del__, weak references, and the `finally` of a generator that is dropped.
//
// Collections happen at different times on each backend, so they never trigger finalizers. The collector treats every
// object with a finalizer as a root. Instead, the prelude asks which of those objects the program can no longer reach
// (vm/finalizers/reachability.h), at points that depend only on what the task has done. See
// patches/prelude/language/finalizers.py.
//
// A task that has made no such object has None in Vm::watched, and does none of this.
#pragma once

#include "bytecode/instruction.h"
#include "memory/collection/watched.h"

namespace snek {

// An entry of WATCHED_REFERENCES is a List that begins with these items. The box is a List that holds only the target,
// and the weak reference reaches its target only through the box. Neither an entry nor a box keeps anything alive.
enum EntryField { ENTRY_BOX, ENTRY_REFERENCE, ENTRY_FIELDS };

// Whether an item of WATCHED_OBJECTS still needs finalizing. That list also holds finished generators, and None in
// place of objects that were finalized. An object that is listed twice is finalized once.
INLINE bool needs_finalizing(const Vm& vm, Value value) {
  if (!value.is_private(Kind::Generator)) return value.is_private(Kind::Instance);
  return view<Generator>(vm, value)->state != Generator::Finished;
}

// Part of the heap is kept back for finalizers, which may have to run when the rest is full.
INLINE u32 usable_heap_limit(const Vm& vm) {
  constexpr u32 MAX_KEPT_BACK = 8192;
  bool keeps_back = has_finalizers(vm) && vm.finalizing != Finalizing::Busy;
  return vm.heap_limit - (keeps_back ? smaller(vm.heap_limit / 16, MAX_KEPT_BACK) : 0);
}

// Sets Vm::finalizing, and with it how far the heap may fill.
FN void set_finalizing(Vm& vm, Finalizing state);

// Takes a new instance and returns it. If its class has a __del__, it returns a tail_call() instead, which adds the
// instance to the watched objects and then returns it.
FN Value watch_if_finalized(Vm& vm, Value instance);

// What the instruction DropIterator does in a task that has finalizers. It gives None or a tail_call().
FN Value release_iterator(Vm& vm, Value iterator, bool is_source_unknown);

// Called when an exception leaves a loop in a builtin's Python body, which may have been reading a generator.
FN void suspect_generators(Vm& vm);

// If a generator is suspected, has the prelude search for garbage and then raise Vm::exception again. Gives True if it
// did, or else False or Retry. `handler` is the running frame's for that exception, or null.
FN Value finalize_suspected(Vm& vm, const Handler* handler);

// Calls a function of the prelude between two instructions, and drops its result. Returns false if there is no room for
// its frame.
FN bool interrupt_with(Vm& vm, Name name);

// Called when memory has run out. Has the prelude run finalizers, after which the instruction at the pc runs again.
// Returns false if that cannot help.
FN bool finalize_for_memory(Vm& vm);

// Called when an instruction has stopped because it would resize a bytearray that may have views. Has the prelude look
// for them, after which the instruction before the pc runs again, unless the prelude raises.
FN Value check_resize(Vm& vm);

}  // namespace snek
