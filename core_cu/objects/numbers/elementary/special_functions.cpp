// The error function and the gamma function.
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"

namespace snek {

#include "objects/numbers/elementary/error_function_tables.inc"

// erfc is 1 - erf below this, and a continued fraction above.
constexpr double ERFC_FRACTION_START = 2;

static FN Scaled erfc_fraction(double x) {
  x = smaller(x, 30.0);
  int level = 10 + int(300 / (x * x));
  // The fraction below each level is kept as above / below, so that only the last step divides.
  DoubleDouble above = {x, 0}, below = {1, 0};
  NO_UNROLL
  for (; level > 5; level--) {
    double next = above.high * x + below.high * (0.5 * level);
    below = above, above.high = next;
  }
  NO_UNROLL
  for (; level; level--) {
    DoubleDouble next = above * x + below * (0.5 * level);
    below = above, above = next;
  }
  Scaled weight = precise_exp(-exact_product(x, x));
  return {weight.fraction * INVERSE_ROOT_PI * below / above, weight.exponent};
}

// Taylor's series about the nearest point of the tables. Each derivative is the first times a Hermite polynomial.
static FN DoubleDouble precise_erf(double x) {
  if (fabs(x) >= 6) return {copysign(1.0, x), 0};
  int index = int(rint(32 * fabs(x)));
  double point = index / 32.0, step = fabs(x) - point;
  double linear = -2 * point * step, square = -2 * step * step, earlier = 1, term = linear, tail = term / 2;
  UNROLL_ALWAYS
  for (int order = 2; order <= 10; order++) {
    double next = fma(linear, term, square * earlier) * (1.0 / order);
    earlier = term, term = next, tail = fma(term, 1.0 / (order + 1), tail);
  }
  DoubleDouble sum = ERFS[index] + ERF_SLOPES[index] * ordered_sum(step, step * tail);
  return x < 0 ? -sum : sum;
}

FUSED_FN double real_erf(double x) {
  if (is_nan(x) || x == 0) return x;
  return fabs(x) < 0x1p-900 ? round_scaled({INVERSE_ROOT_PI * (x * 0x1p900), -899}) : precise_erf(x).high;
}

FUSED_FN double real_erfc(double x) {
  if (is_nan(x)) return x;
  return x >= ERFC_FRACTION_START ? round_scaled(erfc_fraction(x)) : (-precise_erf(x) + 1.0).high;
}

// exp(logarithm) / divisor
struct Gamma {
  DoubleDouble logarithm, divisor;
};

// Stirling's series, after the recurrence has taken x to where it is accurate.
static FN Gamma positive_gamma(double x) {
  DoubleDouble z = {x, 0}, product = {1, 0}, one = product;
  // The factors are taken in pairs, so that half of the multiplications need not wait for the one before.
  NO_UNROLL
  for (double count = 0; z.high < 20; z = exact_sum(x, count += 2)) product = product * (z * exact_sum(x, count + 1));
  DoubleDouble inverse = one / z, twelfth = {0x1.5555555555555p-4, 0x1.5555555555555p-58};
  double square = inverse.high * inverse.high;
  double series = fma(square, fma(square, fma(square, 1.0 / 156, -691.0 / 360360), 1.0 / 1188), -1.0 / 1680);
  series = fma(square, fma(square, series, 1.0 / 1260), -1.0 / 360) * square * inverse.high;
  return {(z + -0.5) * precise_log(z) - z + LOG_OF_ROOT_TAU + inverse * twelfth + series, product};
}

// x must be neither tiny nor a pole.
static FN Gamma gamma_of(double x) {
  Gamma gamma = positive_gamma(fabs(x));
  if (x > 0) return gamma;
  double distance = fabs(x - rint(x));
  bool cosine = distance > 0.25, negative = fmod(floor(x), 2.0) != 0;
  DoubleDouble sine = precise_sine(PI * (cosine ? 0.5 - distance : distance), cosine);
  return {-gamma.logarithm, sine * (negative ? x : -x) / (PI * gamma.divisor)};
}

constexpr double NEAR_POLE = 0x1p-70;

FUSED_FN double real_gamma(double x) {
  if (is_nan(x) || (x <= 0 && x == floor(x))) return not_a_number();
  if (x > 200) return infinity();
  if (fabs(x) < NEAR_POLE) return 1 / x;
  Gamma gamma = gamma_of(x);
  Scaled power = precise_exp(gamma.logarithm);
  return round_scaled({power.fraction / gamma.divisor, power.exponent});
}

FUSED_FN double real_lgamma(double x) {
  if (!is_finite(x)) return fabs(x);
  if (x == floor(x) && x <= 2) return x > 0 ? 0 : not_a_number();
  if (fabs(x) < NEAR_POLE) return -real_log(fabs(x));
  if (x > 0x1p900) return round_scaled({(precise_log(x) + -1.0) * (x * 0x1p-900), 900});
  Gamma gamma = gamma_of(x);
  return (gamma.logarithm - precise_log(gamma.divisor.high < 0 ? -gamma.divisor : gamma.divisor)).high;
}

}  // namespace snek
