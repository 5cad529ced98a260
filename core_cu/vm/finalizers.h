// Finalizers: __del__, weak references, and the `finally` of a generator that is dropped.
//
// Collections come at different times on each backend, so they decide nothing here: to them, whatever has a finalizer
// is a root. Instead the prelude asks which of those objects the program can no longer reach (vm/reachability.h), at
// points that depend on the task's own history alone. See prelude/finalizers.py.
//
// A task that has made no such object has None in Vm::watched, and does none of this.
#pragma once

#include "memory/heap.h"

namespace snek {

// The items of the Array in Vm::watched.
enum WatchedField {
  WATCHED_OBJECTS,     // a List of instances that have a __del__, and of generators
  WATCHED_REFERENCES,  // a List with an entry for each weak reference
  WATCHED_DUE,         // the count of steps from which another search is worth its cost
  WATCHED_FIELDS
};

// An entry is a List that begins with these. The box is a List of the target alone, and is all that the reference has.
// Neither an entry nor a box keeps anything alive.
enum EntryField { ENTRY_BOX, ENTRY_REFERENCE, ENTRY_FIELDS };

INLINE bool has_finalizers(const Vm& vm) { return !vm.watched.is_none(); }
INLINE Value& watched(Vm& vm, WatchedField field) { return own<Array>(vm, vm.watched)->items()[field]; }

// The list of objects also has generators that have finished, and None for those that were finalized.
INLINE bool needs_finalizing(const Vm& vm, Value value) {
  if (!value.is_private(Kind::Generator)) return value.is_private(Kind::Instance);
  return view<Generator>(vm, value)->state != Generator::Finished;
}

// Part of the heap is kept back for finalizers, which may have to run when the rest is full.
INLINE u32 usable_heap_limit(const Vm& vm) {
  constexpr u32 MOST_KEPT_BACK = 8192;
  bool keeps_back = has_finalizers(vm) && vm.finalizing != Finalizing::Busy;
  return vm.heap_limit - (keeps_back ? smaller(vm.heap_limit / 16, MOST_KEPT_BACK) : 0);
}

// Sets Vm::finalizing, and with it how far the heap may fill.
FN void set_finalizing(Vm& vm, Finalizing state);

// Gives a new instance, or if its class has a __del__, a tail_call() that has it watched and then gives it.
FN Value watch_if_finalized(Vm& vm, Value instance);

// What the instruction Release does in a task that has finalizers. It gives None or a tail_call().
FN Value release_iterator(Vm& vm, Value iterator, bool is_source_unknown);

// Has the prelude run finalizers, and then the instruction at the pc again. False if that cannot help.
FN bool finalize_for_memory(Vm& vm);

}  // namespace snek
