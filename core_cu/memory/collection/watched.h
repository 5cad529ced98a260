// What a task that has finalizers keeps in Vm::watched. See vm/finalizers/finalizers.h.
#pragma once

#include "memory/heap.h"

namespace snek {

// The items of the Array in Vm::watched.
enum WatchedField {
  WATCHED_OBJECTS,     // a List of instances that have a __del__, and of generators
  WATCHED_REFERENCES,  // a List with an entry for each weak reference
  WATCHED_DUE,         // the step count at which another search for unreachable objects is due
  WATCHED_EXPORTS,     // None, or a Dict keyed by the id() of each of the bytearrays that may have memoryviews
  WATCHED_RESIZED,     // None, or the key in that Dict at which the running instruction has just stopped
  WATCHED_FIELDS
};

INLINE bool has_finalizers(const Vm& vm) { return !vm.watched.is_none(); }
INLINE Value& watched(Vm& vm, WatchedField field) { return own<Array>(vm, vm.watched)->items()[field]; }

INLINE bool has_stopped_at_export(Vm& vm) { return has_finalizers(vm) && !watched(vm, WATCHED_RESIZED).is_none(); }

}  // namespace snek
