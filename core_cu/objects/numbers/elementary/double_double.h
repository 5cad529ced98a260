// Double-double arithmetic: numbers of about 106 bits, each the sum of two doubles. The elementary functions use it for
// their last steps.
#pragma once

#include "fused.h"
#include "platform.h"

namespace snek {

// After any operation here, `high` is the double nearest to the sum.
struct DoubleDouble {
  double high, low;
};

// The first must be 0 or have the larger exponent.
INLINE DoubleDouble ordered_sum(double greater, double lesser) {
  double sum = greater + lesser;
  return {sum, lesser - (sum - greater)};
}

INLINE DoubleDouble exact_sum(double left, double right) {
  double sum = left + right, taken = sum - left;
  return {sum, (left - (sum - taken)) + (right - taken)};
}

INLINE DoubleDouble exact_product(double left, double right) {
  double product = left * right;
  return {product, fma(left, right, -product)};
}

INLINE DoubleDouble operator-(DoubleDouble number) { return {-number.high, -number.low}; }

INLINE DoubleDouble operator+(DoubleDouble left, DoubleDouble right) {
  DoubleDouble sum = exact_sum(left.high, right.high);
  return ordered_sum(sum.high, sum.low + (left.low + right.low));
}
INLINE DoubleDouble operator+(DoubleDouble left, double right) {
  DoubleDouble sum = exact_sum(left.high, right);
  return ordered_sum(sum.high, sum.low + left.low);
}
INLINE DoubleDouble operator-(DoubleDouble left, DoubleDouble right) { return left + -right; }

INLINE DoubleDouble operator*(DoubleDouble left, DoubleDouble right) {
  DoubleDouble product = exact_product(left.high, right.high);
  return ordered_sum(product.high, fma(left.high, right.low, fma(left.low, right.high, product.low)));
}
INLINE DoubleDouble operator*(DoubleDouble left, double right) {
  DoubleDouble product = exact_product(left.high, right);
  return ordered_sum(product.high, fma(left.low, right, product.low));
}

FN DoubleDouble operator/(DoubleDouble left, DoubleDouble right);
FN DoubleDouble square_root(DoubleDouble number);

// A power of two that keeps the squares of numbers up to this size from overflowing or underflowing.
INLINE double scale_for_squares(double largest) {
  return largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
}

#include "objects/numbers/elementary/math_constants.inc"

}  // namespace snek
