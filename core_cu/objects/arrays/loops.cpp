// The arithmetic of ufuncs. The commonest operations have loops of their own, and the others share one.
#include "objects/arrays/operations.h"
#include "objects/numbers/elementary/elementary.h"

namespace snek::arrays {

INLINE u32 trouble_of(Operation operation, double x, double y, double result) {
  if (is_nan(result)) return is_nan(x) || is_nan(y) ? 0u : INVALID;
  if (!is_finite(x) || !is_finite(y)) return 0;
  bool has_pole = operation == Operation::Log1p || operation == Operation::Atanh;
  return x == 0 || y == 0 || has_pole ? DIVISION : OVERFLOWED;
}

static FN double floor_division(bool wants_remainder, double x, double y) {
  double remainder = fmod(x, y);
  if (y == 0) return wants_remainder ? remainder : x / y;
  bool wraps = remainder != 0 && (remainder < 0) != (y < 0);
  if (wants_remainder) return remainder == 0 ? copysign(0.0, y) : wraps ? remainder + y : remainder;
  double quotient = (x - remainder) / y - wraps, whole = floor(quotient);
  return quotient == 0 ? copysign(0.0, x / y) : quotient - whole > 0.5 ? whole + 1 : whole;
}

static FN double hypotenuse(double x, double y) {
  if (is_infinite(x) || is_infinite(y)) return infinity();
  double largest = larger(fabs(x), fabs(y)), scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  if (is_nan(x + y) || largest == 0) return fabs(x + y);
  return square_root(exact_product(x * scale, x * scale) + exact_product(y * scale, y * scale)).high / scale;
}

static FN double real_function(Operation operation, double x, double y) {
  switch (operation) {
    case Operation::FloorDivide: return floor_division(false, x, y);
    case Operation::Remainder: return floor_division(true, x, y);
    case Operation::Power: return y == 2 ? x * x : real_power(x, y);
    case Operation::MaximumOfNumbers: return x >= y || is_nan(y) ? x : y;
    case Operation::MinimumOfNumbers: return x <= y || is_nan(y) ? x : y;
    case Operation::TruncatedRemainder: return fmod(x, y);
    case Operation::Angle: return real_atan2(x, y);
    case Operation::Hypotenuse: return hypotenuse(x, y);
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

// `x` and `y` are the operands, as the field of a Lane that is named.
#define FOR_EACH_PAIR(field, statement)                                                                   \
  NO_UNROLL                                                                                               \
  for (; count; count--, out.lanes += out.step, first.lanes += first.step, second.lanes += second.step) { \
    [[maybe_unused]] auto x = first.lanes->field;                                                         \
    [[maybe_unused]] auto y = second.lanes->field;                                                        \
    statement;                                                                                            \
  }                                                                                                       \
  return troubles

#define REAL_LOOP(expression)                                                          \
  FOR_EACH_PAIR(real, {                                                                \
    double result = out.lanes->real = (expression);                                    \
    if (UNLIKELY(!is_finite(result))) troubles |= trouble_of(operation, x, y, result); \
  })

INLINE u32 orders_for(Operation operation) { return orders_of(Comparison(u32(operation) - u32(Operation::Less))); }

// A test's Bool from whether each operand is true.
INLINE bool logical(Operation operation, bool x, bool y) {
  return operation == Operation::LogicalAnd   ? x && y
         : operation == Operation::LogicalOr  ? x || y
         : operation == Operation::LogicalXor ? x != y
                                              : !x;
}

static FN u32 run_real_loop(Operation operation, Run out, Run first, Run second, u32 count) {
  u32 troubles = 0;
  switch (operation) {
    case Operation::Add: REAL_LOOP(x + y);
    case Operation::Subtract: REAL_LOOP(x - y);
    case Operation::Square:
    case Operation::Multiply: REAL_LOOP(x * y);
    case Operation::Divide: REAL_LOOP(x / y);
    case Operation::SquareRoot: REAL_LOOP(sqrt(x));
    case Operation::Negative: FOR_EACH_PAIR(word, out.lanes->word = x ^ u64(1) << 63);
    case Operation::Magnitude:
    case Operation::Absolute: FOR_EACH_PAIR(real, out.lanes->real = fabs(x));
    case Operation::Maximum: FOR_EACH_PAIR(real, out.lanes->real = x > y || is_nan(x) ? x : y);
    case Operation::Minimum: FOR_EACH_PAIR(real, out.lanes->real = x < y || is_nan(x) ? x : y);
    case Operation::Less: FOR_EACH_PAIR(real, out.lanes->word = x < y);
    case Operation::LessEqual: FOR_EACH_PAIR(real, out.lanes->word = x <= y);
    case Operation::Equal:
    case Operation::NotEqual: FOR_EACH_PAIR(real, out.lanes->word = (x == y) == (operation == Operation::Equal));
    case Operation::Greater: FOR_EACH_PAIR(real, out.lanes->word = x > y);
    case Operation::GreaterEqual: FOR_EACH_PAIR(real, out.lanes->word = x >= y);
    case Operation::LogicalAnd:
    case Operation::LogicalOr:
    case Operation::LogicalXor:
    case Operation::LogicalNot: FOR_EACH_PAIR(real, out.lanes->word = logical(operation, x != 0, y != 0));
    case Operation::IsNan: FOR_EACH_PAIR(real, out.lanes->word = is_nan(x));
    case Operation::IsInfinite: FOR_EACH_PAIR(real, out.lanes->word = is_infinite(x));
    case Operation::IsFinite: FOR_EACH_PAIR(real, out.lanes->word = is_finite(x));
    case Operation::SignBit: FOR_EACH_PAIR(word, out.lanes->word = x >> 63);
    default: REAL_LOOP(real_function(operation, x, y));
  }
}

static FN u64 divide_integers(Operation operation, bool is_signed, u64 x, u64 y) {
  bool x_is_negative = is_signed && i64(x) < 0, y_is_negative = is_signed && i64(y) < 0;
  u64 dividend = x_is_negative ? 0 - x : x, divisor = y_is_negative ? 0 - y : y;
  u64 quotient = (dividend | divisor) >> 62 ? dividend / divisor : divide_62_bits(dividend, divisor);
  u64 remainder = dividend - quotient * divisor;
  if (operation == Operation::TruncatedRemainder) return x_is_negative ? 0 - remainder : remainder;
  if (x_is_negative != y_is_negative) quotient = 0 - quotient - (remainder != 0);
  return operation == Operation::Remainder ? x - quotient * y : quotient;
}

static FN u64 common_divisor(u64 x, u64 y) {
  NO_UNROLL
  while (y) {
    u64 remainder = x % y;
    x = y, y = remainder;
  }
  return x;
}

INLINE u64 integer_function(Loop loop, u64 x, u64 y, u32& troubles) {
  bool is_signed = loop.input != Element::UInt64, is_negative = is_signed && i64(x) < 0;
  u64 magnitude = is_negative ? 0 - x : x;
  switch (loop.operation) {
    case Operation::FloorDivide:
    case Operation::Remainder:
    case Operation::TruncatedRemainder:
      return y ? divide_integers(loop.operation, is_signed, x, y) : (troubles |= DIVISION, 0);
    case Operation::ShiftLeft: return y < 64 ? x << y : 0;
    case Operation::ShiftRight: return is_negative ? ~(y < 64 ? ~x >> y : 0) : y < 64 ? x >> y : 0;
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
    case Operation::LogicalAnd:
    case Operation::LogicalOr:
    case Operation::LogicalXor:
    case Operation::LogicalNot: return logical(loop.operation, x, y);
    case Operation::Negative: return 0 - x;
    case Operation::Invert: return loop.input == Element::Bool ? !x : ~x;
    case Operation::Absolute: return magnitude;
    case Operation::Reciprocal: return x ? (magnitude == 1 ? x : 0) : (troubles |= DIVISION, u64(1) << 63);
    case Operation::Sign: return is_negative ? ~u64(0) : x != 0;
    case Operation::IsNan:
    case Operation::IsInfinite: return 0;
    case Operation::IsFinite: return 1;
    case Operation::SignBit: return is_negative;
    default: return x;
  }
}

static FN u32 run_integer_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  u32 troubles = 0;
  u64 bias = loop.input == Element::UInt64 ? 0 : u64(1) << 63;  // makes signed numbers compare as unsigned ones
  if (compares(loop.operation)) {
    u32 orders = orders_for(loop.operation);
    FOR_EACH_PAIR(word, out.lanes->word = orders >> (((x ^ bias) >= (y ^ bias)) + ((x ^ bias) > (y ^ bias))) & 1);
  }
  switch (loop.operation) {
    case Operation::Add: FOR_EACH_PAIR(word, out.lanes->word = x + y);
    case Operation::Subtract: FOR_EACH_PAIR(word, out.lanes->word = x - y);
    case Operation::Square:
    case Operation::Multiply: FOR_EACH_PAIR(word, out.lanes->word = x * y);
    case Operation::And: FOR_EACH_PAIR(word, out.lanes->word = x & y);
    case Operation::Or: FOR_EACH_PAIR(word, out.lanes->word = x | y);
    case Operation::Xor: FOR_EACH_PAIR(word, out.lanes->word = x ^ y);
    case Operation::MaximumOfNumbers:
    case Operation::Maximum: FOR_EACH_PAIR(word, out.lanes->word = (x ^ bias) < (y ^ bias) ? y : x);
    case Operation::MinimumOfNumbers:
    case Operation::Minimum: FOR_EACH_PAIR(word, out.lanes->word = (x ^ bias) < (y ^ bias) ? x : y);
    default: FOR_EACH_PAIR(word, out.lanes->word = integer_function(loop, x, y, troubles));
  }
}

FN u32 run_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  if (is_real(loop.input)) return run_real_loop(loop.operation, out, first, second, count);
  return run_integer_loop(loop, out, first, second, count);
}

}  // namespace snek::arrays
