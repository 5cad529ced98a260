// Raising exceptions, and charging steps for work. A function here that fails returns a signal for its caller to
// return.
#pragma once

#include "memory/copy_on_write/overlay.h"
#include "memory/well_known/slots.h"
#include "objects/text/text.h"

namespace snek {

// An argument of a message's format string.
struct Detail {
  u64 bits;
  INLINE Detail() : bits(0) {}
  INLINE Detail(Value value) : bits(value.bits) {}
  INLINE Detail(i64 number) : bits(u64(number)) {}
  INLINE Detail(i32 number) : bits(u64(i64(number))) {}
  INLINE Detail(u32 number) : bits(number) {}
  INLINE Detail(const char* literal) : bits(reinterpret_cast<u64>(literal)) {}
};

// In the format, %d is a number, %c a character, %z a C string, %s a Str, %r the repr of a Value, and %t the name of
// a Value's type.
FN Value raise_error(Vm& vm, Type type, const char* format, Detail a = {}, Detail b = {}, Detail c = {}, Detail d = {});
FN Value format_message(Vm& vm, const char* format, Detail a = {}, Detail b = {}, Detail c = {}, Detail d = {});

// Raises type(argument), or type() if the argument is Empty.
FN Value raise_with(Vm& vm, Type type, Value argument);

// An instance of an exception class with these args. No __init__ runs.
FN Value new_exception(Vm& vm, Value cls, Value args);
FN Value raise_exception(Vm& vm, Value exception);

FN Value raise_step_limit(Vm& vm);

// Abandons the instruction after the timeout has passed (see Vm::alarm). The slice then ends, and so does the call.
INLINE Value abandon_instruction(Vm& vm) { return vm.wanted = 0, retry(); }

// Called when the fuel has run out. Enforces the step limit and the timeout.
FN Value check_limits(Vm& vm);

// Charges steps for a native's work, BEFORE the work is done: about one for each item, limb product or 8 characters.
// The count may depend only on the values of the arguments, and never on spare capacity, a cached hash, or whether an
// object is in the heap or the image.
INLINE Value charge(Vm& vm, u64 steps) {
  i64 before = vm.fuel;
  vm.fuel -= i64(smaller(steps, u64(1) << 60));
  // The clock is slow to read, so that happens once in 65,536 steps.
  if (UNLIKELY(vm.fuel < 0) && (vm.fuel + vm.reserve < 0 || (before ^ vm.fuel) >> 16)) return check_limits(vm);
  return none();
}

// Ends the task now if work that will take at least this many steps cannot finish within the step limit.
INLINE Value check_budget(Vm& vm, u64 steps) {
  constexpr u64 BELOW_NO_LIMIT = u64(1) << 58;
  return i64(smaller(steps, BELOW_NO_LIMIT)) > vm.fuel + vm.reserve ? charge(vm, steps) : none();
}

}  // namespace snek
