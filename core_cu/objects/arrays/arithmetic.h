// What each ufunc gives for one pair of Lanes. A unary one is given its operand twice.
#pragma once

#include "objects/arrays/operations.h"
#include "objects/numbers/elementary/elementary.h"

namespace snek::arrays {

// The operations that have loops of their own. The others have one loop between them.
// clang-format off
#define COMMON_OPERATIONS(X) \
  X(Add) X(Subtract) X(Multiply) X(Square) X(Maximum) X(Minimum) \
  X(Less) X(LessEqual) X(Equal) X(NotEqual) X(Greater) X(GreaterEqual)
#define COMMON_ON_REALS(X) X(Divide) X(SquareRoot) X(Negative) X(Absolute) X(IsNan) X(IsFinite)
#define COMMON_ON_INTEGERS(X) X(And) X(Or) X(Xor) X(Invert) X(ShiftLeft) X(ShiftRight)
// clang-format on

FN double floor_division(bool wants_remainder, double x, double y);
FN u64 divide_integers(Operation operation, bool is_signed, u64 x, u64 y);
FN u64 common_divisor(u64 x, u64 y);

INLINE u32 trouble_of(Operation operation, double x, double y, double result) {
  if (is_nan(result)) return is_nan(x) || is_nan(y) ? 0u : INVALID;
  if (!is_finite(x) || !is_finite(y)) return 0;
  bool has_pole = operation == Operation::Log1p || operation == Operation::Atanh;
  return x == 0 || y == 0 || has_pole ? DIVISION : OVERFLOWED;
}

INLINE u32 orders_for(Operation operation) { return orders_of(Comparison(u32(operation) - u32(Operation::Less))); }

// A test's Bool from whether each operand is true.
INLINE bool logical(Operation operation, bool x, bool y) {
  return operation == Operation::LogicalAnd   ? x && y
         : operation == Operation::LogicalOr  ? x || y
         : operation == Operation::LogicalXor ? x != y
                                              : !x;
}

// Those that take more than an instruction or two.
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
    case Operation::Magnitude: return fabs(x);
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

INLINE u64 real_result(Operation operation, double x, double y, u32& troubles) {
  double result;
  switch (operation) {
    case Operation::Add: result = x + y; break;
    case Operation::Subtract: result = x - y; break;
    case Operation::Square:
    case Operation::Multiply: result = x * y; break;
    case Operation::Divide: result = x / y; break;
    case Operation::SquareRoot: result = sqrt(x); break;
    case Operation::Negative: return bits_of(x) ^ u64(1) << 63;
    case Operation::Absolute: return bits_of(fabs(x));
    case Operation::Maximum: return bits_of(x > y || is_nan(x) ? x : y);
    case Operation::Minimum: return bits_of(x < y || is_nan(x) ? x : y);
    case Operation::Less: return x < y;
    case Operation::LessEqual: return x <= y;
    case Operation::Equal: return x == y;
    case Operation::NotEqual: return x != y;
    case Operation::Greater: return x > y;
    case Operation::GreaterEqual: return x >= y;
    case Operation::LogicalAnd:
    case Operation::LogicalOr:
    case Operation::LogicalXor:
    case Operation::LogicalNot: return logical(operation, x != 0, y != 0);
    case Operation::IsNan: return is_nan(x);
    case Operation::IsInfinite: return is_infinite(x);
    case Operation::IsFinite: return is_finite(x);
    case Operation::SignBit: return bits_of(x) >> 63;
    default: result = real_function(operation, x, y);
  }
  if (UNLIKELY(!is_finite(result))) troubles |= trouble_of(operation, x, y, result);
  return bits_of(result);
}

INLINE u64 integer_result(Loop loop, u64 x, u64 y, u32& troubles) {
  bool is_signed = loop.input != Element::UInt64, is_negative = is_signed && i64(x) < 0;
  u64 magnitude = is_negative ? 0 - x : x;
  u64 bias = u64(is_signed) << 63;  // makes signed numbers compare as unsigned ones
  if (compares(loop.operation))
    return orders_for(loop.operation) >> (((x ^ bias) >= (y ^ bias)) + ((x ^ bias) > (y ^ bias))) & 1;
  switch (loop.operation) {
    case Operation::Add: return x + y;
    case Operation::Subtract: return x - y;
    case Operation::Square:
    case Operation::Multiply: return x * y;
    case Operation::And: return x & y;
    case Operation::Or: return x | y;
    case Operation::Xor: return x ^ y;
    case Operation::MaximumOfNumbers:
    case Operation::Maximum: return (x ^ bias) < (y ^ bias) ? y : x;
    case Operation::MinimumOfNumbers:
    case Operation::Minimum: return (x ^ bias) < (y ^ bias) ? x : y;
    case Operation::ShiftLeft: return y < 64 ? x << y : 0;
    case Operation::ShiftRight: return is_negative ? ~(y < 64 ? ~x >> y : 0) : y < 64 ? x >> y : 0;
    case Operation::LogicalAnd:
    case Operation::LogicalOr:
    case Operation::LogicalXor:
    case Operation::LogicalNot: return logical(loop.operation, x, y);
    case Operation::Negative: return 0 - x;
    case Operation::Invert: return loop.input == Element::Bool ? !x : ~x;
    case Operation::Absolute: return magnitude;
    case Operation::IsNan:
    case Operation::IsInfinite: return 0;
    case Operation::IsFinite: return 1;
    case Operation::SignBit: return is_negative;
    case Operation::FloorDivide:
    case Operation::Remainder:
    case Operation::TruncatedRemainder:
      return y ? divide_integers(loop.operation, is_signed, x, y) : (troubles |= DIVISION, 0);
    case Operation::Power: {
      u64 result = 1;
      if (is_signed && i64(y) < 0) return troubles |= NEGATIVE_POWER, 0;
      NO_UNROLL
      for (; y; y >>= 1, x *= x) result *= y & 1 ? x : 1;
      return result;
    }
    case Operation::CommonDivisor:
    case Operation::CommonMultiple: {
      u64 other = is_signed ? magnitude_of(i64(y)) : y, divisor = common_divisor(magnitude, other);
      return loop.operation == Operation::CommonDivisor || !divisor ? divisor : magnitude / divisor * other;
    }
    case Operation::Reciprocal: return x ? (magnitude == 1 ? x : 0) : (troubles |= DIVISION, u64(1) << 63);
    case Operation::Sign: return is_negative ? ~u64(0) : x != 0;
    default: return x;
  }
}

INLINE Lane result_of(Loop loop, bool is_real, Lane x, Lane y, u32& troubles) {
  return {is_real ? real_result(loop.operation, x.real, y.real, troubles)
                  : integer_result(loop, x.word, y.word, troubles)};
}

}  // namespace snek::arrays
