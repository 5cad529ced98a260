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

// Which writes by library code a guard refuses. Each level includes those before it.
enum class GuardLevel {
  Internal,  // a library's own state: only those of a function that may change nothing
  Effects,   // a library's object that the caller holds: those of a call that is made for its effect
  Exposed,   // a container in a public attribute of that: those of the very function that the caller's code called
  Strict,    // the caller's own data: all
};

// Returns the object's guard, or Empty if it has none. A guard is a pair: the name of a variable, and a GuardLevel. A
// function may have the guard True, which means that it may change anything. False means that a call of it by the
// caller's own code may change nothing, and None that such a call only fills caches.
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
