#include "objects/arrays/arithmetic.h"

namespace snek::arrays {

FN double floor_division(bool wants_remainder, double x, double y) {
  double remainder = fmod(x, y);
  if (y == 0) return wants_remainder ? remainder : x / y;
  bool wraps = remainder != 0 && (remainder < 0) != (y < 0);
  if (wants_remainder) return remainder == 0 ? copysign(0.0, y) : wraps ? remainder + y : remainder;
  double quotient = (x - remainder) / y - wraps, whole = floor(quotient);
  return quotient == 0 ? copysign(0.0, x / y) : quotient - whole > 0.5 ? whole + 1 : whole;
}

FN u64 divide_integers(Operation operation, bool is_signed, u64 x, u64 y) {
  bool x_is_negative = is_signed && i64(x) < 0, y_is_negative = is_signed && i64(y) < 0;
  u64 dividend = x_is_negative ? 0 - x : x, divisor = y_is_negative ? 0 - y : y;
  u64 quotient = (dividend | divisor) >> 62 ? dividend / divisor : divide_62_bits(dividend, divisor);
  u64 remainder = dividend - quotient * divisor;
  if (operation == Operation::TruncatedRemainder) return x_is_negative ? 0 - remainder : remainder;
  if (x_is_negative != y_is_negative) quotient = 0 - quotient - (remainder != 0);
  return operation == Operation::Remainder ? x - quotient * y : quotient;
}

FN u64 common_divisor(u64 x, u64 y) {
  NO_UNROLL
  while (y) {
    u64 remainder = x % y;
    x = y, y = remainder;
  }
  return x;
}

}  // namespace snek::arrays
