// The operations on ints of any size from which the number types are built. Operands are any values that is_integer().
#pragma once

#include "objects/errors.h"
#include "objects/numbers/limbs.h"
#include "objects/numbers/number.h"

namespace snek {

INLINE u64 magnitude_of(i64 number) { return number < 0 ? 0 - u64(number) : u64(number); }
INLINE Value bool_to_int(Value value) { return value.is(Kind::Bool) ? small_int(value.as_bool()) : value; }
INLINE bool is_negative(const Vm& vm, Value integer) {
  return integer.is_int() ? integer.as_int() < 0 : integer.is(Kind::BigInt) && view<BigInt>(vm, integer)->negative;
}

// Any integer, as a sign and limbs.
class Integer {
 public:
  FN Integer(const Vm& vm, Value value);
  Integer(const Integer&) = delete;
  Integer& operator=(const Integer&) = delete;

  Limbs limbs;
  bool negative;

 private:
  u32 small_[2];
};

// The first allocates a zeroed BigInt to compute in, or returns null. The second normalizes it into an int. Neither can
// pause: see the two that follow.
FN BigInt* allocate_integer(Vm& vm, u64 length);
FN Value finish_integer(Vm& vm, BigInt* number, bool negative);

FN Value allocate_long_integer(Vm& vm, u64 length);
FN Value finish_long_integer(Vm& vm, Value number, bool negative);
INLINE Value begin_integer(Vm& vm, u64 length) {
  if (UNLIKELY(needs_checkpoint(vm, length / 8))) return allocate_long_integer(vm, length);
  return reference_to(vm, NEED(allocate_integer(vm, length)), Kind::BigInt);
}
INLINE Value end_integer(Vm& vm, Value number, bool negative) {
  if (UNLIKELY(needs_checkpoint(vm, 0))) return finish_long_integer(vm, number, negative);
  return finish_integer(vm, own<BigInt>(vm, number), negative);
}
INLINE u32* limbs_of(Vm& vm, Value unfinished) { return own<BigInt>(vm, unfinished)->limbs(); }

FN Value make_signed(Vm& vm, u128 magnitude, bool negative);
INLINE Value make_unsigned(Vm& vm, u64 number) {
  return LIKELY(number <= u64(MAX_SMALL_INT)) ? small_int(i64(number)) : make_signed(vm, number, false);
}

FN Value order_of_magnitudes(Vm& vm, Limbs left, Limbs right);  // limbs_order(), as a small int
FN Value integer_with_sign(Vm& vm, Value integer, bool negative);
FN Value integer_add(Vm& vm, Value left, Value right, bool subtract = false);
FN Value integer_multiply(Vm& vm, Value left, Value right);
FN Value integer_shift_left(Vm& vm, Value integer, u64 bits);
FN Value integer_shift_right(Vm& vm, Value integer, u64 bits);
FN Value integer_bitwise(Vm& vm, BinaryOp op, Value left, Value right);
FN Value check_budget_for_product(Vm& vm, u128 bits);  // check_budget() for a product of at least this many bits
FN Value integer_power(Vm& vm, Value base, u64 exponent);
FN u64 integer_bit_length(const Vm& vm, Value integer);

// medium_integers.cpp. These take no bools, and operands of at most so many limbs. The shorter factor is too short for
// Karatsuba's method. A divisor is positive and has at most half of the limbs, and its numerator is not negative.
constexpr u32 MOST_MEDIUM_LIMBS = 128, MOST_DIVIDED_LIMBS = 64;
FN Value medium_add(Vm& vm, Value left, Value right, bool subtract);
FN Value medium_multiply(Vm& vm, Value left, Value right);
FN Value medium_divide(Vm& vm, Value left, Value right, bool wants_remainder);

// The floor of the quotient, for a divisor that is not 0.
FN Value integer_divide(Vm& vm, Value left, Value right, Value& remainder);

// Returns the double nearest to bits * 2**exponent, or infinity if that is too large. `inexact` says that a nonzero
// fraction follows the bits, which must then be more than a double holds.
FN double round_to_double(u64 bits, bool inexact, i64 exponent);

// The double nearest to left / right, for a divisor that is not 0; infinite if it is too large.
FN Value integer_ratio(Vm& vm, Value left, Value right, double& ratio);

// A finite double's magnitude, as mantissa * 2**exponent.
struct FloatParts {
  u64 mantissa;
  i32 exponent;
};

INLINE FloatParts parts_of(double number) {
  u64 bits = bits_of(number), fraction = bits & ((u64(1) << 52) - 1);
  i32 field = i32(bits >> 52 & 0x7ff);
  return field ? FloatParts{fraction | u64(1) << 52, field - 1075} : FloatParts{fraction, -1074};
}

INLINE double infinity() { return double_from_bits(u64(0x7ff) << 52); }
INLINE double not_a_number() { return double_from_bits(u64(0xfff) << 51); }
INLINE bool is_nan(double number) { return number != number; }
INLINE bool is_finite(double number) { return fabs(number) < infinity(); }
INLINE bool is_infinite(double number) { return fabs(number) == infinity(); }
INLINE bool has_sign(double number) { return bits_of(number) >> 63; }

// Truncates, or raises for an infinity or a NaN.
FN Value integer_from_double(Vm& vm, double number);

// Accepts an int, a bool or a float.
FN Value number_to_double(Vm& vm, Value number, double& result);

// The digits of a magnitude that is not 0. Raises ValueError if they are more than the limit.
constexpr u32 UNLIMITED_DIGITS = MAX_TEXT_LENGTH;
FN Value write_decimal(Vm& vm, TextBuilder& out, Limbs number, u32 limit);

// The digits of an integer's magnitude, in base 2, 8, 10 or 16; in base 10, up to sys.get_int_max_str_digits().
FN Value write_magnitude(Vm& vm, TextBuilder& out, Value integer, u32 base, bool upper = false);

// Writes the decimal digits that end at `end`, and returns where they start. There are none for 0.
FN u8* spell_word(u8* end, u64 number);

// For parsing. unsigned_part() strips the surrounding spaces and the sign. digit_value() returns 36 or more for a
// character that is not a digit.
FN Text unsigned_part(Text text, bool& negative);
FN u32 digit_value_slowly(u32 character);
INLINE u32 digit_value(u32 character) { return character - '0' < 10 ? character - '0' : digit_value_slowly(character); }

}  // namespace snek
