// Fast paths of small ints and tagged floats. They need no heap.
#pragma once

#include "memory/value.h"
#include "objects/operators.h"

namespace snek {

INLINE bool both_ints(Value left, Value right) { return ((left.label() | right.label()) & 1) == 0; }
INLINE bool both_floats(Value left, Value right) { return (left.label() & right.label() & 3) == 3; }

// Whether the value is a tagged float, or an int small enough to treat as a double. Larger ints would be rounded, which
// comparison and division must not do.
INLINE bool is_exact_double(Value value) {
  return value.is_tagged_float() | (value.is_int() & (value.payload() + (1u << 22) < 1u << 23));
}
INLINE double as_double(Value value) { return value.is_int() ? double(value.as_int()) : value.as_tagged_float(); }

INLINE bool as_doubles(Value left, Value right, double& first, double& second) {
  if (LIKELY(both_floats(left, right))) {
    first = left.as_tagged_float(), second = right.as_tagged_float();
    return true;
  }
  if (!(is_exact_double(left) & is_exact_double(right))) return false;
  first = as_double(left), second = as_double(right);
  return true;
}

template <BinaryOp OP>
INLINE bool integer_arithmetic(Value left, Value right, Value& result) {
  i64 word;
  bool overflowed = OP == BinaryOp::Add        ? add_overflows(i64(left.bits), i64(right.bits), word)
                    : OP == BinaryOp::Subtract ? subtract_overflows(i64(left.bits), i64(right.bits), word)
                                               : multiply_overflows(left.as_int(), i64(right.bits), word);
  result = {u64(word)};
  return !overflowed;
}

INLINE bool is_moderate(double number) { return fabs(number) > 1e-100 && fabs(number) < 1e100; }
INLINE bool can_divide(double dividend, double divisor) {
  return is_moderate(divisor) && (is_moderate(dividend) || dividend == 0);
}

// Arithmetic in which at least one operand is not an int. True division also comes here for two ints.
template <BinaryOp OP>
INLINE bool mixed_operation(Value left, Value right, Value& result) {
  if (OP > BinaryOp::Divide) return false;
  // Programs often count by adding a bool to an int.
  if (OP == BinaryOp::Add && left.is_int() && right.is(Kind::Bool))
    return integer_arithmetic<OP>(left, small_int(right.payload()), result);
  double first, second;
  if (!as_doubles(left, right, first, second)) return false;
  if (OP == BinaryOp::Divide && !can_divide(first, second)) return false;
  result = tag_float(OP == BinaryOp::Add        ? first + second
                     : OP == BinaryOp::Subtract ? first - second
                     : OP == BinaryOp::Multiply ? first * second
                                                : divide_moderate(first, second));
  return result.is_tagged_float();
}

// // and % by a positive int.
template <BinaryOp OP>
INLINE bool integer_division(Value left, Value right, Value& result) {
  if (i64(right.bits) <= 0) return false;
  if ((right.bits & (right.bits - 1)) == 0) {
    result = OP == BinaryOp::Modulo ? Value{left.bits & (right.bits - 1)}
                                    : small_int(i64(left.bits) >> (63 - leading_zeros(right.bits)));
    return true;
  }
  // For a negative dividend, the floor of a / b is ~(~a / b).
  i64 sign = i64(left.bits) >> 63;
  u64 quotient = divide_62_bits(u64(left.as_int() ^ sign), right.bits >> 1) ^ u64(sign);
  result = {OP == BinaryOp::Modulo ? left.bits - quotient * right.bits : quotient << 1};
  return true;
}

template <BinaryOp OP>
INLINE bool integer_bitwise(Value left, Value right, Value& result) {
  result = {OP == BinaryOp::And  ? left.bits & right.bits
            : OP == BinaryOp::Or ? left.bits | right.bits
                                 : left.bits ^ right.bits};
  return true;
}

template <BinaryOp OP>
INLINE bool integer_shift(Value left, Value right, Value& result) {
  if (right.bits >= 128) return false;
  u32 count = right.label() >> 1;
  result = {OP == BinaryOp::ShiftLeft ? left.bits << count : u64(i64(left.bits) >> count) & ~u64(1)};
  return OP == BinaryOp::ShiftRight || i64(result.bits) >> count == i64(left.bits);
}

// Applies an operator to two small ints. Returns false if the fast path does not apply.
template <BinaryOp OP>
INLINE bool integer_operation(Value left, Value right, Value& result) {
  if (OP <= BinaryOp::Multiply) return integer_arithmetic<OP>(left, right, result);
  if (OP <= BinaryOp::Modulo) return integer_division<OP>(left, right, result);
  return OP <= BinaryOp::Xor ? integer_bitwise<OP>(left, right, result) : integer_shift<OP>(left, right, result);
}

// The Order of two numbers, or 0.
INLINE u32 order_of_numbers(Value left, Value right) {
  if (LIKELY(both_ints(left, right))) return i64(left.bits) < i64(right.bits) ? LESS : left == right ? EQUAL : GREATER;
  double first, second;
  return as_doubles(left, right, first, second) ? order_of(first, second) : 0;
}

// These three take a small int or a tagged float.
INLINE bool try_square(Value number, Value& result) {
  return number.is_int() ? integer_arithmetic<BinaryOp::Multiply>(number, number, result)
                         : mixed_operation<BinaryOp::Multiply>(number, number, result);
}

INLINE bool try_negate(Value number, Value& result) {
  if (number.is_tagged_float()) return result = tag_float(-number.as_tagged_float()), true;
  result = {-number.bits};
  return number.is_int() && number != small_int(MIN_SMALL_INT);
}

INLINE bool try_absolute(Value number, Value& result) {
  if (number.is_tagged_float()) return result = tag_float(fabs(number.as_tagged_float())), true;
  result = {i64(number.bits) < 0 ? -number.bits : number.bits};
  return number.is_int() && number != small_int(MIN_SMALL_INT);  // nvcc takes the result for positive even then
}

}  // namespace snek
