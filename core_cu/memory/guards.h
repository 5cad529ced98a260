// Guards: the objects of the image that tasks must not change, since the caller would expect to see the change.
//
// patches/runtime/_guarding.py chooses them. A write to one fails as if for want of memory, and leaves the object in
// Vm::guarded_object. vm/guarded_writes.cpp then raises an error, or lets the instruction run again.
#pragma once

#include "memory/copies.h"
#include "memory/heap.h"

namespace snek {

// None, or a table like Vm::copies from the identity of an object to its guard.
INLINE Value guard_table(const Vm& vm) { return view<Cell>(vm, vm.header().guards)->value; }

// A guard is a pair: a variable's name, and whether it holds against libraries too. For a function it is True, which
// says that the function may change anything. Empty if the object has none.
FN Value find_guard(const Vm& vm, Value object);

INLINE bool is_guarded(const Vm& vm, Value object) {
  return !vm.is_session && UNLIKELY(!guard_table(vm).is_none()) && find_guard(vm, object).is(Kind::Tuple);
}

INLINE bool stops_at_guard(Vm& vm, Value object) {
  if (!is_guarded(vm, object) || vm.passes_guards) return false;
  return vm.guarded_object = object, true;
}

INLINE bool has_stopped_at_guard(const Vm& vm) { return vm.guarded_object.is_image(); }

// For a write that was stopped, while it finds out whether it would change anything.
INLINE void withdraw_write(Vm& vm) { vm.guarded_object = none(); }

}  // namespace snek
