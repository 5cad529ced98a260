// exp, log and the functions built on them. A table reduces the argument to near 0 or 1, and a short series does the
// rest.
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"

namespace snek {

struct LogEntry {
  double reciprocal;
  DoubleDouble logarithm;  // of 1 / reciprocal
};

#include "objects/numbers/elementary/exponential_tables.inc"

FN DoubleDouble operator/(DoubleDouble left, DoubleDouble right) {
  double quotient = left.high / right.high;
  double rest = fma(-quotient, right.low, fma(-quotient, right.high, left.high) + left.low);
  return ordered_sum(quotient, rest / right.high);
}

FN DoubleDouble square_root(DoubleDouble number) {
  double root = sqrt(number.high);
  return ordered_sum(root, root == 0 ? 0 : (fma(-root, root, number.high) + number.low) / (2 * root));
}

FUSED_FN double real_hypot(double x, double y) {
  if (is_infinite(x) || is_infinite(y)) return infinity();
  double largest = larger(fabs(x), fabs(y)), scale = scale_for_squares(largest);
  if (is_nan(x + y) || largest == 0) return fabs(x + y);
  return square_root(exact_product(x * scale, x * scale) + exact_product(y * scale, y * scale)).high / scale;
}

INLINE double power_of_two(i32 exponent) { return double_from_bits(u64(exponent + 1023) << 52); }

FN double round_scaled(Scaled number) {
  double high = number.fraction.high;
  if (LIKELY(magnitude_of(number.exponent) < 900)) return high * power_of_two(number.exponent);
  FloatParts parts = parts_of(high);
  bool inexact = number.fraction.low != 0, below = inexact && (number.fraction.low < 0) != (high < 0);
  return copysign(round_to_double((parts.mantissa << 10) - below, inexact, parts.exponent - 10 + number.exponent),
                  high);
}

// The commonest functions have this and sum_log_series() inlined, since on a GPU a call costs as much as they do.
INLINE Scaled sum_exp_series(DoubleDouble power) {
  if (UNLIKELY(fabs(power.high) > 2000)) power = {copysign(2000.0, power.high), 0};
  double steps = rint(power.high * (128 / LOG_OF_TWO.high));
  DoubleDouble rest =
      exact_sum(fma(-steps, LOG_OF_TWO.high / 128, power.high), fma(-steps, LOG_OF_TWO.low / 128, power.low));
  double x = rest.high;
  double series = fma(x, fma(x, fma(x, fma(x, 1.0 / 720, 1.0 / 120), 1.0 / 24), 1.0 / 6), 0.5);
  double tail = fma(x * x, series, fma(x, rest.low, rest.low));
  DoubleDouble entry = POWERS_OF_TWO[i32(steps) & 127];
  DoubleDouble linear = exact_product(entry.high, x), sum = ordered_sum(entry.high, linear.high);
  double low = fma(entry.high, tail, fma(entry.low, x, entry.low) + linear.low) + sum.low;
  return {ordered_sum(sum.high, low), i32(steps) >> 7};
}

FN Scaled precise_exp(DoubleDouble power) { return sum_exp_series(power); }

INLINE DoubleDouble sum_log_series(double number) {
  bool subnormal = number < 0x1p-1022;
  u64 bits = bits_of(subnormal ? number * 0x1p64 : number);
  // Round the mantissa to 7 bits. From 1.5 up it is halved, so that no terms cancel for a number near 1.
  u64 rounded = (bits + (u64(1) << 44)) >> 45;
  i32 exponent = i32((rounded + 64) >> 7) - 1023;
  const LogEntry& entry = LOGARITHMS[rounded & 127];
  DoubleDouble ratio = exact_product(double_from_bits(bits - (u64(i64(exponent)) << 52)), entry.reciprocal);
  double x = ratio.high - 1, twos = exponent - (subnormal ? 64 : 0);

  double series = fma(x, fma(x, fma(x, 1.0 / 9, -1.0 / 8), 1.0 / 7), -1.0 / 6);
  series = fma(x, fma(x, fma(x, series, 1.0 / 5), -1.0 / 4), 1.0 / 3);
  DoubleDouble square = exact_product(x, -0.5 * x), near = ordered_sum(x, square.high);
  near.low += fma(x * x * x, series, fma(ratio.low, fma(x, x, -x), ratio.low) + square.low);
  DoubleDouble whole = exact_product(twos, LOG_OF_TWO.high);
  whole.low = fma(twos, LOG_OF_TWO.low, whole.low);
  return whole + entry.logarithm + near;
}

FN DoubleDouble precise_log(double number) { return sum_log_series(number); }

// Exponentiation by squaring. It is quicker than using the logarithm, and exact whenever the result fits in 106 bits.
static FN double small_power(double base, i32 exponent) {
  u32 size = u32(magnitude_of(exponent));
  DoubleDouble result = {base, 0};
  NO_UNROLL
  for (int bit = 63 - leading_zeros(size); bit--;) {
    result = result * result;
    if (size >> bit & 1) result = result * base;
  }
  return exponent < 0 ? (DoubleDouble{1, 0} / result).high : result.high;
}

FUSED_FN double real_power(double base, double exponent) {
  if (exponent == 0.5 && base > 0) return sqrt(base);
  if (exponent == 0 || base == 1) return 1;
  if (is_nan(base) || is_nan(exponent)) return is_nan(base) ? base : exponent;
  double size = fabs(base);
  bool whole = exponent == floor(exponent);
  if (whole && fabs(exponent) <= 32 && size > 0x1p-28 && size < 0x1p28) return small_power(base, i32(exponent));
  bool negative = has_sign(base) && whole && exponent / 2 != floor(exponent / 2);
  bool extreme = size == 0 || is_infinite(size);
  if (base < 0 && !whole && !extreme) return not_a_number();
  double result;
  if (extreme || fabs(exponent) > 0x1p70) {
    result = size == 1 ? 1 : (size > 1) == (exponent > 0) ? infinity() : 0;
  } else if (size == 2 && whole && fabs(exponent) < 2000) {
    result = round_scaled({{1, 0}, i32(exponent)});
  } else {
    result = round_scaled(precise_exp(precise_log(size) * exponent));
  }
  return negative ? -result : result;
}

// Below this, a function that starts as x + c * x**3 rounds to x.
constexpr double NEGLIGIBLE_CUBE = 0x1p-28;

FUSED_FN double real_exp(double x) {
  Scaled power = sum_exp_series({is_nan(x) ? 0 : x, 0});
  if (LIKELY(fabs(x) < 600)) return power.fraction.high * power_of_two(power.exponent);
  return is_nan(x) ? x : round_scaled(power);
}

FUSED_FN double real_exp2(double x) {
  return fabs(x) < 2000 ? round_scaled(precise_exp(LOG_OF_TWO * x)) * (x > -1075) : real_exp(x);
}

// The argument must be below 100 in magnitude, and not tiny.
static FN DoubleDouble precise_expm1(double x) {
  Scaled power = precise_exp({x, 0});
  return power.fraction * power_of_two(power.exponent) + -1.0;
}

FUSED_FN double real_expm1(double x) {
  if (fabs(x) < NEGLIGIBLE_CUBE) return x == 0 ? x : fma(x * x, fma(x, 1.0 / 6, 0.5), x);
  return fabs(x) < 100 ? precise_expm1(x).high : real_exp(x) - 1;
}

INLINE bool has_finite_log(double x) { return x > 0 && x < infinity(); }
INLINE double extreme_log(double x) { return x == 0 ? -infinity() : x < 0 ? not_a_number() : x; }

FUSED_FN double real_log(double x) { return has_finite_log(x) ? sum_log_series(x).high : extreme_log(x); }
FUSED_FN double real_log2(double x) { return has_finite_log(x) ? (precise_log(x) * LOG2_OF_E).high : extreme_log(x); }
FUSED_FN double real_log10(double x) { return has_finite_log(x) ? (precise_log(x) * LOG10_OF_E).high : extreme_log(x); }

FUSED_FN double real_log1p(double x) {
  if (fabs(x) < NEGLIGIBLE_CUBE) return x == 0 ? x : fma(x * x, fma(x, 1.0 / 3, -0.5), x);
  return has_finite_log(1 + x) ? precise_log(exact_sum(1, x)).high : extreme_log(1 + x);
}

FUSED_FN double real_cbrt(double x) {
  if (!has_finite_log(fabs(x))) return x;
  return copysign(round_scaled(precise_exp(precise_log(fabs(x)) / DoubleDouble{3, 0})), x);
}

// Above this, exp(-x) is negligible beside exp(x).
constexpr double ONE_SIDED = 40;

static FN double half_exp(double x) {
  Scaled power = precise_exp({x, 0});
  return round_scaled({power.fraction, power.exponent - 1});
}

FUSED_FN double real_sinh(double x) {
  if (!(fabs(x) >= NEGLIGIBLE_CUBE)) return x;
  if (fabs(x) > ONE_SIDED) return copysign(half_exp(fabs(x)), x);
  DoubleDouble excess = precise_expm1(fabs(x));
  return copysign((excess + excess / (excess + 1.0)).high / 2, x);
}

FUSED_FN double real_cosh(double x) {
  if (is_nan(x)) return x;
  if (fabs(x) > ONE_SIDED) return half_exp(fabs(x));
  DoubleDouble power = precise_expm1(fabs(x)) + 1.0;
  return (power + DoubleDouble{1, 0} / power).high / 2;
}

FUSED_FN double real_tanh(double x) {
  if (!(fabs(x) >= NEGLIGIBLE_CUBE)) return x;
  DoubleDouble excess = precise_expm1(2 * smaller(fabs(x), ONE_SIDED));
  return copysign((excess / (excess + 2.0)).high, x);
}

// log(x + sqrt(x * x + offset)), for a positive x.
static FN double inverse_hyperbolic(double x, double offset) {
  if (x > 0x1p40) return is_finite(x) ? (precise_log(x) + LOG_OF_TWO).high : x;
  return precise_log(square_root(exact_product(x, x) + offset) + x).high;
}

FUSED_FN double real_asinh(double x) {
  return fabs(x) >= NEGLIGIBLE_CUBE ? copysign(inverse_hyperbolic(fabs(x), 1), x) : x;
}
FUSED_FN double real_acosh(double x) { return x >= 1 ? inverse_hyperbolic(x, -1) : not_a_number(); }

FUSED_FN double real_atanh(double x) {
  if (!(fabs(x) >= NEGLIGIBLE_CUBE)) return x;
  if (fabs(x) >= 1) return fabs(x) == 1 ? x * infinity() : not_a_number();
  return precise_log(exact_sum(1, x) / exact_sum(1, -x)).high / 2;
}

}  // namespace snek
