// Fast paths for the most common arithmetic on complex numbers. patches/prelude/builtins/complex.py has the full
// implementation, which rounds in the same way.
#pragma once

#include "objects/errors.h"
#include "objects/numbers/number.h"

namespace snek {

INLINE bool is_exact_complex(const Vm& vm, Value value) {
  return value.is(Kind::Instance) && read<Instance>(vm, value)->cls == vm.type(Type::Complex);
}

// Accepts an exact complex, a float or a small int.
INLINE bool read_parts(const Vm& vm, Value value, double& real, double& imaginary) {
  Value second = tag_float(0);
  if (value.is(Kind::Instance)) {
    if (!is_exact_complex(vm, value)) return false;
    const Value* slots = read<Instance>(vm, value)->slots();
    value = slots[0], second = slots[1];
  }
  if (!(value.is_int() || value.is_float()) || !second.is_float()) return false;
  real = value.is_int() ? double(value.as_int()) : float_of(vm, value), imaginary = float_of(vm, second);
  return true;
}

FN Value make_complex(Vm& vm, double real, double imaginary);

// +, -, * and / of a complex with another, a float or a small int, and its small whole powers. It defers for the rest,
// and wherever an error may be due.
FN Value complex_binary(Vm& vm, BinaryOp op, Value left, Value right);

}  // namespace snek
