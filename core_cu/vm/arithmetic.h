// Arithmetic and comparison of small ints and tagged floats, inline. Each function says whether it gave the result.
#pragma once

#include "memory/value.h"
#include "objects/operators.h"

namespace snek {

INLINE bool both_ints(Value left, Value right) { return ((left.label() | right.label()) & 1) == 0; }
INLINE bool both_floats(Value left, Value right) { return (left.label() & right.label() & 3) == 3; }

INLINE bool as_double(Value value, double& number) {
  if (value.is_tagged_float()) {
    number = value.as_tagged_float();
    return true;
  }
  // Larger ints would be rounded, which comparison and division must not do.
  number = double(value.as_int());
  return value.is_int() && value.bits + (u64(1) << 54) < u64(1) << 55;
}

INLINE bool as_doubles(Value left, Value right, double& first, double& second) {
  if (LIKELY(both_floats(left, right))) {
    first = left.as_tagged_float(), second = right.as_tagged_float();
    return true;
  }
  return as_double(left, first) && as_double(right, second);
}

template <BinaryOp OP>
INLINE bool quick_arithmetic(Value left, Value right, Value& result) {
  if (OP != BinaryOp::Divide && both_ints(left, right)) {
    i64 word;
    bool overflowed = OP == BinaryOp::Add        ? add_overflows(i64(left.bits), i64(right.bits), word)
                      : OP == BinaryOp::Subtract ? subtract_overflows(i64(left.bits), i64(right.bits), word)
                                                 : multiply_overflows(left.as_int(), i64(right.bits), word);
    result = {u64(word)};
    return !overflowed;
  }
  double first, second;
  if (!as_doubles(left, right, first, second) || (OP == BinaryOp::Divide && second == 0)) return false;
  result = tag_float(OP == BinaryOp::Add        ? first + second
                     : OP == BinaryOp::Subtract ? first - second
                     : OP == BinaryOp::Multiply ? first * second
                                                : first / second);
  return result.is_tagged_float();
}

// // and % by a positive int. Both operands are doubled by their tags, which leaves the quotient as it is.
template <BinaryOp OP>
INLINE bool quick_division(Value left, Value right, Value& result) {
  i64 dividend = i64(left.bits), divisor = i64(right.bits);
  if (!both_ints(left, right) || divisor <= 0) return false;
  if ((divisor & (divisor - 1)) == 0) {
    result = OP == BinaryOp::Modulo ? Value{u64(dividend & (divisor - 1))}
                                    : small_int(dividend >> (63 - leading_zeros(divisor)));
    return true;
  }
  // Flooring a negative quotient is complementing the quotient of the complement.
  i64 sign = dividend >> 63;
  i64 quotient = i64(u64(dividend ^ sign) / u64(divisor)) ^ sign;
  result = OP == BinaryOp::Modulo ? Value{u64(dividend) - u64(quotient) * u64(divisor)} : small_int(quotient);
  return true;
}

template <BinaryOp OP>
INLINE bool quick_bitwise(Value left, Value right, Value& result) {
  result = {OP == BinaryOp::And  ? left.bits & right.bits
            : OP == BinaryOp::Or ? left.bits | right.bits
                                 : left.bits ^ right.bits};
  return both_ints(left, right);
}

template <BinaryOp OP>
INLINE bool quick_shift(Value left, Value right, Value& result) {
  if (!both_ints(left, right) || right.bits >= 128) return false;
  u32 count = right.label() >> 1;
  result = {OP == BinaryOp::ShiftLeft ? left.bits << count : u64(i64(left.bits) >> count) & ~u64(1)};
  return OP == BinaryOp::ShiftRight || i64(result.bits) >> count == i64(left.bits);
}

// An Order, or 0. Two strings of the image are known to be unequal if they are not the same.
INLINE u32 quick_order(Value left, Value right, bool only_equality) {
  if (LIKELY(both_ints(left, right))) return i64(left.bits) < i64(right.bits) ? LESS : left == right ? EQUAL : GREATER;
  double first, second;
  if (left.is(Kind::Str)) {
    bool known = left == right || (left.label() == right.label() && left.is_image());
    return known && only_equality ? left == right ? EQUAL : UNORDERED : 0;
  }
  return as_doubles(left, right, first, second) ? order_of(first, second) : 0;
}

}  // namespace snek
