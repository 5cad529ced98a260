#include "objects/numbers/complex.h"

#include "objects/numbers/number.h"

namespace snek {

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

FN Value make_complex(Vm& vm, double real, double imaginary) {
  Value first = TRY(make_float(vm, real)), second = TRY(make_float(vm, imaginary));
  Instance* number = NEED(allocate<Instance>(vm, Kind::Instance, 2));
  number->cls = vm.type(Type::Complex), number->extra = small_int(0);
  number->slots()[0] = first, number->slots()[1] = second;
  return reference_to(vm, number, Kind::Instance);
}

FN Value complex_binary(Vm& vm, BinaryOp op, Value left, Value right) {
  double a, b, c, d;
  if (op > BinaryOp::Multiply || !read_parts(vm, left, a, b) || !read_parts(vm, right, c, d)) return defer();
  if (op == BinaryOp::Multiply) return make_complex(vm, a * c - b * d, a * d + b * c);
  return op == BinaryOp::Add ? make_complex(vm, a + c, b + d) : make_complex(vm, a - c, b - d);
}

}  // namespace snek
