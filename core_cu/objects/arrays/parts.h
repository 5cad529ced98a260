// An element of complex128, and its arithmetic.
#pragma once

#include "platform.h"

namespace snek::arrays {

struct Parts {
  double real, imaginary;
};

INLINE Parts operator+(Parts x, Parts y) { return {x.real + y.real, x.imaginary + y.imaginary}; }
INLINE Parts operator-(Parts x, Parts y) { return {x.real - y.real, x.imaginary - y.imaginary}; }
INLINE Parts operator*(Parts x, double y) { return {x.real * y, x.imaginary * y}; }
INLINE Parts operator*(Parts x, Parts y) {
  return {x.real * y.real - x.imaginary * y.imaginary, x.real * y.imaginary + x.imaginary * y.real};
}

// Smith's method, with the reciprocal that NumPy takes.
INLINE Parts operator/(Parts x, Parts y) {
  auto [a, b] = x;
  auto [c, d] = y;
  bool swaps = fabs(c) < fabs(d);
  double ratio = swaps ? c / d : d / c, scale = 1 / (swaps ? d + c * ratio : c + d * ratio);
  return {(swaps ? b + a * ratio : a + b * ratio) * scale, (swaps ? b * ratio - a : b - a * ratio) * scale};
}

INLINE Parts conjugate(Parts x) { return {x.real, -x.imaginary}; }

}  // namespace snek::arrays
