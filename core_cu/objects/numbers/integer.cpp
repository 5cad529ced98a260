// Ints of any size. number.cpp has the quick paths for those of up to 128 bits.
#include "objects/numbers/integer.h"

namespace snek {

// Keeps every count of limbs or bytes within 32 bits.
constexpr u64 MAX_LIMBS = u64(1) << 28;

FN Integer::Integer(const Vm& vm, Value value) {
  if (value.is(Kind::BigInt)) {
    const BigInt* big = view<BigInt>(vm, value);
    limbs = {big->limbs(), big->length};
    negative = big->negative;
    return;
  }
  i64 number = bool_to_int(value).as_int();
  u64 magnitude = magnitude_of(number);
  small_[0] = u32(magnitude);
  small_[1] = u32(magnitude >> 32);
  limbs = {small_, small_[1] ? 2u : small_[0] ? 1u : 0u};
  negative = number < 0;
}

FN BigInt* allocate_integer(Vm& vm, u64 length) {
  u64 words = length <= MAX_LIMBS ? (length + 1) / 2 : u64(1) << 40;
  BigInt* number = allocate<BigInt>(vm, Kind::BigInt, words);
  if (!number) return nullptr;
  number->length = u32(length);
  fill_words(number->limbs(), 0, words);
  return number;
}

INLINE bool is_small(u64 magnitude, bool negative) { return magnitude <= u64(MAX_SMALL_INT) + negative; }
INLINE Value small_with_sign(u64 magnitude, bool negative) { return small_int(negative ? -i64(magnitude) : magnitude); }

FN Value finish_integer(Vm& vm, BigInt* number, bool negative) {
  u32 length = number->length;
  while (length && !number->limbs()[length - 1]) length--;
  if (length <= 2) {
    u64 magnitude = length ? *tail_of<u64>(number) : 0;
    if (is_small(magnitude, negative)) return small_with_sign(magnitude, negative);
  }
  number->words = WORDS_OF<BigInt> + (length + 1) / 2;
  number->length = length;
  number->negative = negative;
  return reference_to(vm, number, Kind::BigInt);
}

FN Value make_signed(Vm& vm, u128 magnitude, bool negative) {
  u64 low = u64(magnitude), high = u64(magnitude >> 64);
  if (!high && is_small(low, negative)) return small_with_sign(low, negative);
  BigInt* number = NEED(allocate<BigInt>(vm, Kind::BigInt, high ? 2 : 1));
  number->length = high >> 32 ? 4 : high ? 3 : 2;
  number->negative = negative;
  tail_of<u64>(number)[0] = low;
  if (high) tail_of<u64>(number)[1] = high;
  return reference_to(vm, number, Kind::BigInt);
}

FN Value make_big_int(Vm& vm, i128 number) {
  return make_signed(vm, number < 0 ? 0 - u128(number) : u128(number), number < 0);
}

FN Value integer_from_magnitude(Vm& vm, const u8* bytes, u64 count, bool negative) {
  BigInt* number = NEED(allocate_integer(vm, (count + 3) / 4));
  copy_bytes(number->limbs(), bytes, count);
  return finish_integer(vm, number, negative);
}

FN u64 integer_bit_length(const Vm& vm, Value integer) { return bit_length(Integer(vm, integer).limbs); }

FN Value integer_with_sign(Vm& vm, Value integer, bool negative) {
  Integer number(vm, integer);
  if (number.negative == negative) return bool_to_int(integer);
  CHECK(charge(vm, number.limbs.length / 4));
  return integer_from_magnitude(vm, reinterpret_cast<const u8*>(number.limbs.data), number.limbs.length * 4, negative);
}

FN Value integer_add(Vm& vm, Value left, Value right, bool subtract) {
  Integer first(vm, left), second(vm, right);
  second.negative ^= subtract;
  bool swapped = limbs_order(first.limbs, second.limbs) == LESS;
  Limbs greater = swapped ? second.limbs : first.limbs, lesser = swapped ? first.limbs : second.limbs;
  CHECK(charge(vm, greater.length / 4));
  BigInt* sum = NEED(allocate_integer(vm, greater.length + 1));
  copy_limbs(sum->limbs(), greater.length, greater);
  if (first.negative == second.negative) {
    add_limbs(sum->limbs(), sum->length, lesser);
  } else {
    subtract_limbs(sum->limbs(), sum->length, lesser);
  }
  return finish_integer(vm, sum, swapped ? second.negative : first.negative);
}

FN Value integer_multiply(Vm& vm, Value left, Value right) {
  Integer first(vm, left), second(vm, right);
  bool swapped = first.limbs.length < second.limbs.length;
  Limbs longer = swapped ? second.limbs : first.limbs, shorter = swapped ? first.limbs : second.limbs;
  if (!shorter.length) return small_int(0);
  CHECK(charge(vm, multiplication_steps(longer.length, shorter.length) / 4));
  BigInt* product = NEED(allocate_integer(vm, u64(longer.length) + shorter.length));
  u64* scratch = NEED(allocate_words(vm, multiplication_scratch_words(shorter.length)));
  if (!multiply_limbs(product->limbs(), longer, shorter, scratch, vm.alarm)) return abandon_instruction(vm);
  return finish_integer(vm, product, first.negative != second.negative);
}

static FN void increment(BigInt* number) {
  for (u32* limb = number->limbs(); ++*limb == 0;) limb++;
}

// The quotient and the remainder must start as zeros. `rest` has room for the longer operand and one more limb.
static FN Value divide_magnitudes(Vm& vm, Limbs numerator, Limbs divisor, u32* quotient, u32* rest) {
  if (numerator.length < divisor.length) {
    copy_limbs(rest, numerator.length, numerator);
  } else if (divisor.length == 1) {
    copy_limbs(quotient, numerator.length, numerator);
    rest[0] = divide_by_limb(quotient, numerator.length, divisor.data[0]);
  } else {
    u32 shift = leading_zeros(divisor.data[divisor.length - 1]) - 32;
    u32* scaled = NEED(allocate_scratch<u32>(vm, divisor.length));
    shift_limbs_left(scaled, divisor, shift);
    rest[numerator.length] = shift_limbs_left(rest, numerator, shift);
    if (!divide_limbs(quotient, rest, numerator.length + 1, {scaled, divisor.length}, vm.alarm))
      return abandon_instruction(vm);
    for (u32 index = 0; index < divisor.length; index++) {
      rest[index] = u32((u64(rest[index + 1]) << 32 | rest[index]) >> shift);
    }
  }
  return none();
}

FN Value integer_divide(Vm& vm, Value left, Value right, Value& remainder) {
  Integer numerator(vm, left), divisor(vm, right);
  u32 size = divisor.limbs.length, longest = larger(numerator.limbs.length, size);
  CHECK(charge(vm, u64(longest - size + 1) * (size + 3) / 4));
  BigInt* quotient = NEED(allocate_integer(vm, longest - size + 2));
  BigInt* rest = NEED(allocate_integer(vm, longest + 1));
  CHECK(divide_magnitudes(vm, numerator.limbs, divisor.limbs, quotient->limbs(), rest->limbs()));
  rest->length = size;
  remainder = finish_integer(vm, rest, numerator.negative);
  bool negative = numerator.negative != divisor.negative;
  if (negative && remainder != small_int(0)) {
    increment(quotient);
    remainder = TRY(integer_add(vm, remainder, right));
  }
  return finish_integer(vm, quotient, negative);
}

FN Value integer_shift_left(Vm& vm, Value integer, u64 bits) {
  Integer number(vm, integer);
  if (!number.limbs.length) return small_int(0);
  BigInt* result = NEED(allocate_integer(vm, number.limbs.length + bits / 32 + 1));
  CHECK(charge(vm, result->length / 4));
  result->limbs()[result->length - 1] = shift_limbs_left(result->limbs() + bits / 32, number.limbs, bits % 32);
  return finish_integer(vm, result, number.negative);
}

FN Value integer_shift_right(Vm& vm, Value integer, u64 bits) {
  Integer number(vm, integer);
  if (bits / 32 >= number.limbs.length) return small_int(-i64(number.negative));
  Limbs kept = {number.limbs.data + bits / 32, number.limbs.length - u32(bits / 32)};
  CHECK(charge(vm, (number.negative ? number.limbs.length : kept.length) / 4));
  BigInt* result = NEED(allocate_integer(vm, kept.length + 1));
  for (u32 index = 0; index < kept.length; index++) {
    result->limbs()[index] = u32((u64(kept.at(index + 1)) << 32 | kept.data[index]) >> bits % 32);
  }
  if (number.negative && any_bit_below(number.limbs, bits)) increment(result);
  return finish_integer(vm, result, number.negative);
}

// Turns a magnitude into two's complement or back, a limb at a time.
struct Complement {
  u32 mask, carry;
  INLINE explicit Complement(bool negative) : mask(0 - u32(negative)), carry(negative) {}
  INLINE u32 next(u32 limb) {
    u32 result = (limb ^ mask) + carry;
    carry &= result == 0;
    return result;
  }
};

INLINE u32 combine_bits(BinaryOp op, u32 left, u32 right) {
  return op == BinaryOp::And ? left & right : op == BinaryOp::Or ? left | right : left ^ right;
}

FN Value integer_bitwise(Vm& vm, BinaryOp op, Value left, Value right) {
  Integer first(vm, left), second(vm, right);
  u32 length = larger(first.limbs.length, second.limbs.length) + 1;
  if (op == BinaryOp::And && !first.negative) length = first.limbs.length;
  if (op == BinaryOp::And && !second.negative) length = smaller(length, second.limbs.length);
  CHECK(charge(vm, length / 4));
  BigInt* result = NEED(allocate_integer(vm, length));
  bool negative = combine_bits(op, first.negative, second.negative);
  Complement from_first(first.negative), from_second(second.negative), back(negative);
  NO_UNROLL
  for (u32 index = 0; index < length; index++) {
    u32 limb = combine_bits(op, from_first.next(first.limbs.at(index)), from_second.next(second.limbs.at(index)));
    result->limbs()[index] = back.next(limb);
  }
  return finish_integer(vm, result, negative);
}

FN Value check_budget_for_product(Vm& vm, u128 bits) {
  u32 half = u32(smaller(bits / 64, u128(1) << 28));
  return half < 1024 ? none() : check_budget(vm, multiplication_steps(half, half) / 4);
}

FN Value integer_power(Vm& vm, Value base, u64 exponent) {
  if (base == small_int(2)) return integer_shift_left(vm, small_int(1), exponent);
  CHECK(check_budget_for_product(vm, u128(larger(integer_bit_length(vm, base), u64(1)) - 1) * (exponent & ~u64(1))));
  Value result = small_int(1);
  NO_UNROLL
  for (int bit = 64 - leading_zeros(exponent); bit--;) {
    result = TRY(integer_multiply(vm, result, result));
    if (exponent >> bit & 1) result = TRY(integer_multiply(vm, result, base));
  }
  return result;
}

FN double round_to_double(u64 bits, bool inexact, i64 exponent) {
  if (!bits) return 0;
  int shift = leading_zeros(bits);
  bits = bits << shift | inexact;
  i64 field = exponent - shift + 63 + 1023;
  if (field >= 2047) return infinity();
  if (field < -52) return 0;
  int dropped = field > 0 ? 11 : int(12 - field);
  u64 kept = bits >> 1 >> (dropped - 1), rest = bits << (64 - dropped);
  kept += (rest | (kept & 1)) > u64(1) << 63;
  // The leading bit adds one to the exponent's field, as does a carry out of the mantissa.
  return double_from_bits((field > 0 ? u64(field - 1) << 52 : 0) + kept);
}

FN Value integer_to_double(Vm& vm, Value integer, double& number) {
  if (!integer.is(Kind::BigInt)) {
    number = double(bool_to_int(integer).as_int());
    return none();
  }
  Integer big(vm, integer);
  u64 dropped = larger<u64>(bit_length(big.limbs), 64) - 64;
  double size = infinity();
  if (dropped < 1024) size = round_to_double(bits_from(big.limbs, dropped), any_bit_below(big.limbs, dropped), dropped);
  if (is_infinite(size)) return raise_error(vm, Type::OverflowError, "int too large to convert to float");
  number = big.negative ? -size : size;
  return none();
}

FN Value integer_ratio(Vm& vm, Value left, Value right, double& ratio) {
  bool negative = is_negative(vm, left) != is_negative(vm, right);
  left = TRY(integer_with_sign(vm, left, false));
  right = TRY(integer_with_sign(vm, right, false));
  // Scaled so, the quotient has 60 or 61 bits.
  i64 exponent = i64(integer_bit_length(vm, left)) - i64(integer_bit_length(vm, right)) - 60;
  Value& scaled = exponent < 0 ? left : right;
  scaled = TRY(integer_shift_left(vm, scaled, magnitude_of(exponent)));
  Value remainder, quotient = TRY(integer_divide(vm, left, right, remainder));
  double size = round_to_double(quotient.as_int(), remainder != small_int(0), exponent);
  ratio = negative ? -size : size;
  return none();
}

FN Value integer_from_double(Vm& vm, double number) {
  if (LIKELY(fabs(number) < 0x1p62)) return small_int(i64(number));
  if (is_nan(number)) return raise_error(vm, Type::ValueError, "cannot convert float NaN to integer");
  if (is_infinite(number)) return raise_error(vm, Type::OverflowError, "cannot convert float infinity to integer");
  FloatParts parts = parts_of(number);
  return integer_shift_left(vm, small_with_sign(parts.mantissa, number < 0), parts.exponent);
}

}  // namespace snek
