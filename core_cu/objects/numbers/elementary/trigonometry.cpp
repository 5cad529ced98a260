// The trigonometric functions and their inverses. They use tables at multiples of 1/64, and a short series for the
// rest.
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"

namespace snek {

#include "objects/numbers/elementary/trigonometry_tables.inc"

INLINE DoubleDouble half_pi() { return {PI.high / 2, PI.low / 2}; }

// quarters * pi/2 + rest
struct Angle {
  DoubleDouble rest;
  u32 quarters;
};

// Payne and Hanek's method: only 192 bits of 2/pi matter, since those before them give whole turns.
static FN Angle reduce_large(double x) {
  FloatParts parts = parts_of(x);
  u32 first = 126 + parts.exponent, shift = first % 64;
  const u64* words = TWO_OVER_PI + first / 64;
  auto window = [&](int index) { return words[index] << shift | words[index + 1] >> 1 >> (63 - shift); };
  u128 lowest = u128(parts.mantissa) * window(2);
  u128 product = (lowest >> 64) + u128(parts.mantissa) * window(1) + (u128(parts.mantissa * window(0)) << 64);
  i128 fraction = i128(product << 2 | u64(lowest) >> 62);
  constexpr u64 PIECE = (u64(1) << 43) - 1;
  DoubleDouble turn = exact_sum(double(i64(fraction >> 86)) * 0x1p-42, double(u64(fraction >> 43) & PIECE) * 0x1p-85);
  return {(turn + double(u64(fraction) & PIECE) * 0x1p-128) * half_pi(), u32(product >> 126) + (fraction < 0)};
}

// Reduces a finite, non-negative x modulo pi/2.
INLINE Angle reduce(double x) {
  if (UNLIKELY(x > 0x1p30)) return reduce_large(x);
  double quarters = rint(x * (2 / PI.high));
  DoubleDouble second = exact_product(-quarters, half_pi().low);
  DoubleDouble rest = exact_sum(fma(-quarters, half_pi().high, x), second.high);
  return {ordered_sum(rest.high, rest.low + fma(-quarters, HALF_PI_REST, second.low)), u32(quarters)};
}

INLINE DoubleDouble sum_sine_series(DoubleDouble angle, bool cosine) {
  bool negative = angle.high < 0;
  if (negative) angle = -angle;
  double step = rint(angle.high * 64), x = angle.high - step / 64, square = x * x;
  DoubleDouble value = (cosine ? COSINES : SINES)[u32(step)], slope = (cosine ? SINES : COSINES)[u32(step)];
  if (cosine) slope = -slope;
  double odd = fma(x * square, fma(square, fma(square, -1.0 / 5040, 1.0 / 120), -1.0 / 6),
                   fma(angle.low, -0.5 * square, angle.low));
  double even = fma(square, fma(square, fma(square, -1.0 / 720, 1.0 / 24), -0.5), -x * angle.low);
  DoubleDouble linear = exact_product(slope.high, x), sum = ordered_sum(value.high, linear.high);
  double low = fma(value.high, even, fma(slope.high, odd, fma(slope.low, x, value.low) + linear.low + sum.low));
  sum = ordered_sum(sum.high, low);
  return negative && !cosine ? -sum : sum;
}

FN DoubleDouble precise_sine(DoubleDouble angle, bool cosine) { return sum_sine_series(angle, cosine); }

// It is inlined, with the series, since on a GPU a call costs as much as they do.
INLINE double shifted_sine(double x, u32 more_quarters) {
  if (!is_finite(x)) return not_a_number();
  Angle angle = reduce(fabs(x));
  u32 quarters = angle.quarters + more_quarters;
  double result = sum_sine_series(angle.rest, quarters & 1).high;
  return quarters & 2 ? -result : result;
}

FUSED_FN double real_sin(double x) { return shifted_sine(x, has_sign(x) ? 2 : 0); }
FUSED_FN double real_cos(double x) { return shifted_sine(x, 1); }

FUSED_FN double real_tan(double x) {
  if (!is_finite(x)) return not_a_number();
  Angle angle = reduce(fabs(x));
  bool odd = angle.quarters & 1;
  double result = (precise_sine(angle.rest, odd) / precise_sine(angle.rest, !odd)).high;
  return odd != has_sign(x) ? -result : result;
}

// The angle of a point with y >= 0. The larger coordinate must be neither huge nor tiny.
static FN double angle_of(DoubleDouble y, DoubleDouble x) {
  bool leftwards = has_sign(x.high);
  if (leftwards) x = -x;
  bool steep = y.high > x.high;
  DoubleDouble ratio = steep ? x / y : y / x;
  double step = rint(ratio.high * 64);
  DoubleDouble rest = (ratio + -step / 64) / (ratio * (step / 64) + 1.0);
  double square = rest.high * rest.high;
  double series = fma(square, fma(square, fma(square, 1.0 / 9, -1.0 / 7), 1.0 / 5), -1.0 / 3);
  rest.low += square * fma(rest.high, series, -rest.low);
  DoubleDouble angle = ARC_TANGENTS[u32(step)] + rest;
  if (steep) angle = half_pi() - angle;
  return (leftwards ? PI - angle : angle).high;
}

static FN DoubleDouble cosine_from_sine(double x) { return square_root(exact_sum(1, x) * exact_sum(1, -x)); }

FUSED_FN double real_asin(double x) {
  return fabs(x) <= 1 ? copysign(angle_of({fabs(x), 0}, cosine_from_sine(x)), x) : not_a_number();
}
FUSED_FN double real_acos(double x) { return fabs(x) <= 1 ? angle_of(cosine_from_sine(x), {x, 0}) : not_a_number(); }

FUSED_FN double real_atan2(double y, double x) {
  if (is_nan(y) || is_nan(x)) return not_a_number();
  if (y == 0) return copysign(has_sign(x) ? PI.high : 0.0, y);
  if (x > 0 && fabs(y) < x * 0x1p-60) return y / x;
  double size = larger(fabs(y), fabs(x));
  if (is_infinite(size)) {
    y = copysign(double(is_infinite(y)), y);
    x = copysign(double(is_infinite(x)), x);
  }
  double scale = size > 0x1p500 ? 0x1p-500 : size < 0x1p-500 ? 0x1p500 : 1;
  return copysign(angle_of({fabs(y) * scale, 0}, {x * scale, 0}), y);
}

}  // namespace snek
