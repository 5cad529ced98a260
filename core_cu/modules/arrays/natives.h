// What the natives of the module _numpy share. patches/packages/numpy is their only user.
#pragma once

#include "objects/arrays/operations.h"
#include "objects/classes/native.h"

namespace snek::arrays {

// For a native that has no Python body: its caller tests for None instead.
template <NativeFunction NATIVE>
static FN Value or_none(Vm& vm, Args args) {
  Value result = NATIVE(vm, args);
  return result == defer() ? none() : result;
}

// Reads the number of an Operation, which must be below `end`.
INLINE Value read_operation(Value number, Operation end, Operation& operation) {
  operation = Operation(number.as_int());
  return number.is_int() && u64(number.as_int()) < u32(end) ? none() : defer();
}

// Gives the axis as a small int from 0, or defers.
INLINE Value read_axis(Value axis, const Strided& array) {
  i64 number = axis.as_int() < 0 ? axis.as_int() + array.axes : axis.as_int();
  return axis.is_int() && u64(number) < array.axes ? small_int(number) : defer();
}

}  // namespace snek::arrays
