// The elementary functions. They use only basic IEEE operations, so that every backend gives the same bits. Those named
// real_*() treat special values as C does, and raise nothing. docs/math.md lists their methods and error bounds.
#pragma once

#include "objects/numbers/elementary/double_double.h"

namespace snek {

// fraction * 2**exponent
struct Scaled {
  DoubleDouble fraction;
  i32 exponent;
};

// Rounds once, even if the result is subnormal.
FN double round_scaled(Scaled number);

// These two are accurate to about 68 bits. precise_exp() clamps its argument to where the result is surely 0 or
// infinite. precise_log() needs a positive, finite argument.
FN Scaled precise_exp(DoubleDouble power);
FN DoubleDouble precise_log(double number);
INLINE DoubleDouble precise_log(DoubleDouble number) { return precise_log(number.high) + number.low / number.high; }

// The angle's magnitude must not be much more than pi/4.
FN DoubleDouble precise_sine(DoubleDouble angle, bool cosine);

// exponential.cpp
FN double real_power(double base, double exponent);
FN double real_exp(double x);
FN double real_exp2(double x);
FN double real_expm1(double x);
FN double real_log(double x);
FN double real_log2(double x);
FN double real_log10(double x);
FN double real_log1p(double x);
FN double real_cbrt(double x);
FN double real_hypot(double x, double y);
FN double real_sinh(double x);
FN double real_cosh(double x);
FN double real_tanh(double x);
FN double real_asinh(double x);
FN double real_acosh(double x);
FN double real_atanh(double x);

// trigonometry.cpp
FN double real_sin(double x);
FN double real_cos(double x);
FN double real_tan(double x);
FN double real_asin(double x);
FN double real_acos(double x);
FN double real_atan2(double y, double x);

// special_functions.cpp. The gamma functions are NaN at their poles.
FN double real_erf(double x);
FN double real_erfc(double x);
FN double real_gamma(double x);
FN double real_lgamma(double x);

}  // namespace snek
