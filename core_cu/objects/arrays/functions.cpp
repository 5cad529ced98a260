// The ufuncs of real numbers that take more than an instruction or two.
#include "objects/arrays/loops.h"
#include "objects/numbers/elementary/elementary.h"

namespace snek::arrays {

static FN double floor_division(bool wants_remainder, double x, double y) {
  double remainder = fmod(x, y);
  if (y == 0) return wants_remainder ? remainder : x / y;
  bool wraps = remainder != 0 && (remainder < 0) != (y < 0);
  if (wants_remainder) return remainder == 0 ? copysign(0.0, y) : wraps ? remainder + y : remainder;
  double quotient = (x - remainder) / y - wraps, whole = floor(quotient);
  return quotient == 0 ? copysign(0.0, x / y) : quotient - whole > 0.5 ? whole + 1 : whole;
}

INLINE double real_function(Operation operation, double x, double y) {
  switch (operation) {
    case Operation::FloorDivide: return floor_division(false, x, y);
    case Operation::Remainder: return floor_division(true, x, y);
    case Operation::Power: return y == 2 ? x * x : real_power(x, y);
    case Operation::MaximumOfNumbers: return x >= y || is_nan(y) ? x : y;
    case Operation::MinimumOfNumbers: return x <= y || is_nan(y) ? x : y;
    case Operation::TruncatedRemainder: return fmod(x, y);
    case Operation::Angle: return real_atan2(x, y);
    case Operation::Hypotenuse: return real_hypot(x, y);
    case Operation::CopySign: return copysign(x, y);
    case Operation::Reciprocal: return 1 / x;
    case Operation::Sign: return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x;
    case Operation::Floor: return floor(x);
    case Operation::Ceiling: return ceil(x);
    case Operation::Truncate: return trunc(x);
    case Operation::Round: return rint(x);
    case Operation::CubeRoot: return real_cbrt(x);
    case Operation::Exp: return real_exp(x);
    case Operation::Exp2: return real_exp2(x);
    case Operation::Expm1: return real_expm1(x);
    case Operation::Log: return real_log(x);
    case Operation::Log2: return real_log2(x);
    case Operation::Log10: return real_log10(x);
    case Operation::Log1p: return real_log1p(x);
    case Operation::Sin: return real_sin(x);
    case Operation::Cos: return real_cos(x);
    case Operation::Tan: return real_tan(x);
    case Operation::Asin: return real_asin(x);
    case Operation::Acos: return real_acos(x);
    case Operation::Atan: return real_atan2(x, 1);
    case Operation::Sinh: return real_sinh(x);
    case Operation::Cosh: return real_cosh(x);
    case Operation::Tanh: return real_tanh(x);
    case Operation::Asinh: return real_asinh(x);
    case Operation::Acosh: return real_acosh(x);
    case Operation::Atanh: return real_atanh(x);
    case Operation::Radians: return x * (PI.high / 180);
    case Operation::Degrees: return x * (180 / PI.high);
    default: return x;
  }
}

FUSED_FN u32 run_functions(Operation operation, Run out, Run first, Run second, u32 count) {
  u32 troubles = 0;
  REAL_LOOP(real_function(operation, x, y));
}

}  // namespace snek::arrays
