// The arithmetic of ufuncs. The commonest operations have loops of their own, and the others share one.
#include "objects/arrays/loops.h"

namespace snek::arrays {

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
    default: return run_functions(operation, out, first, second, count);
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
