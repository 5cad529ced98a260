#include "objects/numbers/complex.h"

#include "objects/numbers/integer.h"

namespace snek {

struct Complex {
  double real, imaginary;
};

INLINE Complex operator*(Complex left, Complex right) {
  return {left.real * right.real - left.imaginary * right.imaginary,
          left.real * right.imaginary + left.imaginary * right.real};
}

// Smith's method. A divisor of 0 gives NaN.
INLINE Complex operator/(Complex left, Complex right) {
  auto [a, b] = left;
  auto [c, d] = right;
  if (fabs(c) >= fabs(d)) {
    double ratio = d / c, scale = c + d * ratio;
    return {(a + b * ratio) / scale, (b - a * ratio) / scale};
  }
  double ratio = c / d, scale = c * ratio + d;
  return {(a * ratio + b) / scale, (b * ratio - a) / scale};
}

INLINE Complex whole_power(Complex square, u32 count) {
  Complex result = {1, 0};
  NO_UNROLL
  for (; count; count >>= 1, square = square * square) {
    if (count & 1) result = result * square;
  }
  return result;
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
  bool is_whole_power = op == BinaryOp::Power && right.is_int() && u64(right.as_int()) - 1 < 100;
  if (op > BinaryOp::Divide && !is_whole_power) return defer();
  if (!read_parts(vm, left, a, b) || !read_parts(vm, right, c, d)) return defer();
  Complex result = op == BinaryOp::Add        ? Complex{a + c, b + d}
                   : op == BinaryOp::Subtract ? Complex{a - c, b - d}
                   : op == BinaryOp::Multiply ? Complex{a, b} * Complex{c, d}
                   : op == BinaryOp::Divide   ? Complex{a, b} / Complex{c, d}
                                              : whole_power({a, b}, u32(right.as_int()));
  if (op > BinaryOp::Multiply && !(is_finite(result.real) && is_finite(result.imaginary))) return defer();
  return make_complex(vm, result.real, result.imaginary);
}

}  // namespace snek
