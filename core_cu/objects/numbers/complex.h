// Fast paths for the most common arithmetic on complex numbers. patches/prelude/builtins/complex.py has the full
// implementation, which rounds in the same way.
#pragma once

#include "objects/errors.h"
#include "objects/operators.h"

namespace snek {

INLINE bool is_exact_complex(const Vm& vm, Value value) {
  return value.is(Kind::Instance) && read<Instance>(vm, value)->cls == vm.type(Type::Complex);
}

FN Value make_complex(Vm& vm, double real, double imaginary);

// +, - and * of a complex with another, a float or a small int. It defers for the rest.
FN Value complex_binary(Vm& vm, BinaryOp op, Value left, Value right);

}  // namespace snek
