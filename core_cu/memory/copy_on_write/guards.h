// Write guards. They protect the image objects that a task must not change, because the caller would expect to see the
// change.
//
// patches/runtime/_guarding.py chooses the objects. A write to one fails in the same way as an allocation, and leaves
// the object in Vm::guarded_object. vm/guarded_writes.cpp then either raises an error or allows the instruction to run
// again.
#pragma once

#include "memory/copy_on_write/copies.h"
#include "memory/heap.h"

namespace snek {

// Returns None, or a hash table like Vm::copies that maps the identity of an object to its guard.
INLINE Value guard_table(const Vm& vm) { return view<Cell>(vm, vm.header().guards)->value; }

// Returns the object's guard, or Empty if it has none. A guard is a pair: the name of a variable, and which writes by
// library code are refused too. True means all, False those of a call that is made for its effect, and None none. A
// function may have the guard True, which means that it may change anything, or False, which means that a call of it by
// the caller's own code may change nothing.
FN Value find_guard(const Vm& vm, Value object);

INLINE bool is_guarded(const Vm& vm, Value object) {
  return !vm.is_session && UNLIKELY(!guard_table(vm).is_none()) && find_guard(vm, object).is(Kind::Tuple);
}

INLINE bool stops_at_guard(Vm& vm, Value object) {
  if (!is_guarded(vm, object) || vm.passes_guards) return false;
  return vm.guarded_object = object, true;
}

INLINE bool has_stopped_at_guard(const Vm& vm) { return vm.guarded_object.is_image(); }

// Cancels a write that was stopped at a guard. The caller can then check whether it would have changed anything.
INLINE void withdraw_write(Vm& vm) { vm.guarded_object = none(); }

}  // namespace snek
