// The elementary functions, made of IEEE operations alone so that every backend gives the same bits. The real_ ones
// treat special values as C does, and raise nothing. docs/math.md has their methods and errors.
#pragma once

#include "objects/double_double.h"

namespace snek {

// fraction * 2**exponent
struct Scaled {
  DoubleDouble fraction;
  i32 exponent;
};

// Rounds once, even if the result is subnormal.
FN double round_scaled(Scaled number);

// These two are good to about 68 bits. The power is clamped to where the result is surely 0 or infinite, and the
// logarithm is of a positive, finite number.
FN Scaled precise_exp(DoubleDouble power);
FN DoubleDouble precise_log(double number);
INLINE DoubleDouble precise_log(DoubleDouble number) { return precise_log(number.high) + number.low / number.high; }

FN double real_power(double base, double exponent);

}  // namespace snek
