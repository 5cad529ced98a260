// Ints of any size. number.cpp has the quick paths for those of up to 128 bits.
#include "objects/numbers/integer.h"

#include "vector_loops.h"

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

FN Value allocate_long_integer(Vm& vm, u64 length) {
  return once(vm, [&] {
    Value number = TRY(allocate_zeroed(vm, Kind::BigInt, length <= MAX_LIMBS ? 1 + (length + 1) / 2 : u64(1) << 40));
    own<BigInt>(vm, number)->length = u32(length);
    return number;
  });
}

FN Value finish_long_integer(Vm& vm, Value number, bool negative) {
  return once(vm, [&] {
    BigInt* big = own<BigInt>(vm, number);
    const u32* top = big->limbs() + big->length - 1;
    big->length -= u32(TRY(skip_while(vm, 0, big->length, [=](u32 index) { return !*(top - index); })).as_int());
    return finish_integer(vm, big, negative);
  });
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
  Value number = TRY(begin_integer(vm, (count + 3) / 4));
  CHECK(copy_many_bytes(vm, limbs_of(vm, number), bytes, count));
  return end_integer(vm, number, negative);
}

FN u64 integer_bit_length(const Vm& vm, Value integer) { return bit_length(Integer(vm, integer).limbs); }

FN Value integer_with_sign(Vm& vm, Value integer, bool negative) {
  Integer number(vm, integer);
  if (number.negative == negative) return bool_to_int(integer);
  CHECK(charge(vm, number.limbs.length / 4));
  return integer_from_magnitude(vm, reinterpret_cast<const u8*>(number.limbs.data), number.limbs.length * 4, negative);
}

FN Value order_of_magnitudes(Vm& vm, Limbs left, Limbs right) {
  if (left.length != right.length) return small_int(order_of(left.length, right.length));
  u32 last = left.length - 1;
  auto agree = [=](u32 index) { return left.data[last - index] == right.data[last - index]; };
  u32 same = u32(TRY(skip_while(vm, 0, left.length, agree)).as_int());
  return small_int(same == left.length ? EQUAL : order_of(left.data[last - same], right.data[last - same]));
}

FN Value integer_add(Vm& vm, Value left, Value right, bool subtract) {
  Integer first(vm, left), second(vm, right);
  second.negative ^= subtract;
  bool swapped = TRY(order_of_magnitudes(vm, first.limbs, second.limbs)) == small_int(LESS);
  Limbs greater = swapped ? second.limbs : first.limbs, lesser = swapped ? first.limbs : second.limbs;
  CHECK(charge(vm, greater.length / 4));
  Value sum = TRY(begin_integer(vm, greater.length + 1));
  u32* limbs = limbs_of(vm, sum);
  // To subtract, add the two's complement.
  u32 mask = first.negative == second.negative ? 0 : ~u32(0), carry = mask & 1;
  auto add = [&](u32 index, u32 stop) {
    u64 total = carry;
    for (u32 shared = smaller(stop, lesser.length); index < shared; index++, total >>= 32)
      limbs[index] = u32(total += u64(greater.data[index]) + (lesser.data[index] ^ mask));
    for (; index < stop; index++, total >>= 32) limbs[index] = u32(total += u64(greater.at(index)) + mask);
    carry = u32(total);
  };
  CHECK(for_each_range(vm, greater.length + 1, LIMBS_A_UNIT, add, carry));
  return end_integer(vm, sum, swapped ? second.negative : first.negative);
}

// The longer operand is cut into blocks. The last takes what is left over, so none is shorter than the other operand.
INLINE Value multiply_by_short(Vm& vm, u32* product, Limbs longer, Limbs shorter) {
  constexpr u32 BLOCK = 64;
  u32 start = 0;
  auto multiply_block = [&] {
    u32 length = longer.length - start < 2 * BLOCK || !needs_checkpoint(vm, 0) ? longer.length - start : BLOCK;
    multiply_by_rows(product + start, {longer.data + start, length}, shorter);
    return (start += length) < longer.length ? keep_going() : none();
  };
  u32 weight = BLOCK / LIMBS_A_UNIT * shorter.length;
  return run_iterations(vm, u64(longer.length / BLOCK) * weight, weight, multiply_block, start);
}

// The longer operand is cut into blocks as long as the shorter one.
static FN Value multiply_by_long(Vm& vm, u32* product, Limbs longer, Limbs shorter) {
  u32 length = shorter.length, start = 0;
  u32 weight = u32(smaller<u64>(work_of_range(vm) + 256, multiplication_steps(length, length) / LIMBS_A_UNIT));
  Karatsuba* karatsuba =
      tail_of<Karatsuba>(own<Buffer>(vm, TRY(allocate_unset(vm, Kind::Buffer, Karatsuba::words_for(length)))));
  u32 *operands = karatsuba->limbs(), *partial = operands + 2 * length;
  bool has_begun = false;
  auto advance = [&] {
    Limbs block = {longer.data + start, smaller(length, longer.length - start)};
    if (block.length < Karatsuba::THRESHOLD) {
      CHECK(fill_many(vm, partial, 0, length));
      CHECK(multiply_by_short(vm, partial, shorter, block));
    } else {
      if (!has_begun) {
        copy_limbs(operands, length, block), copy_limbs(operands + length, length, shorter);
        karatsuba->start(length), has_begun = true;
      }
      karatsuba->advance(2 * weight * LIMBS_A_UNIT);
      if (karatsuba->depth) return keep_going();
    }
    add_limbs(product + start, longer.length + length - start, {partial, block.length + length});
    has_begun = false;
    return (start += length) < longer.length ? keep_going() : none();
  };
  return run_iterations(vm, multiplication_steps(longer.length, length) / LIMBS_A_UNIT, weight, advance, start,
                        has_begun);
}

FN Value integer_multiply(Vm& vm, Value left, Value right) {
  Integer first(vm, left), second(vm, right);
  bool swapped = first.limbs.length < second.limbs.length;
  Limbs longer = swapped ? second.limbs : first.limbs, shorter = swapped ? first.limbs : second.limbs;
  if (!shorter.length) return small_int(0);
  CHECK(charge(vm, multiplication_steps(longer.length, shorter.length) / 4));
  Value product = TRY(begin_integer(vm, u64(longer.length) + shorter.length));
  CHECK(shorter.length < Karatsuba::THRESHOLD ? multiply_by_short(vm, limbs_of(vm, product), longer, shorter)
                                              : multiply_by_long(vm, limbs_of(vm, product), longer, shorter));
  return end_integer(vm, product, first.negative != second.negative);
}

static FN Value increment(Vm& vm, Value unfinished) {
  u32* limbs = limbs_of(vm, unfinished);
  return once(vm, [&] {
    for (u32* limb = limbs; ++*limb == 0;) limb++;
    return none();
  });
}

// Writes one limb more than the source has.
static FN Value shift_into(Vm& vm, u32* target, Limbs source, u32 bits) {
  u32 carry = 0;
  auto shift = [&](u32 first, u32 stop) {
    carry = shift_limbs_left(target + first, {source.data + first, stop - first}, bits, carry);
    if (stop == source.length) target[stop] = carry;
  };
  return for_each_range(vm, source.length, LIMBS_A_UNIT, shift, carry);
}

// The target may be the source itself.
static FN Value shift_down_into(Vm& vm, u32* target, Limbs source, u32 bits) {
  return for_each_range(vm, source.length, LIMBS_A_UNIT, [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++)
      target[index] = u32((u64(source.at(index + 1)) << 32 | source.data[index]) >> bits);
  });
}

// The quotient and the remainder must start as zeros. `rest` has room for the longer operand and one more limb.
static FN Value divide_magnitudes(Vm& vm, Limbs numerator, Limbs divisor, u32* quotient, u32* rest) {
  u32 length = numerator.length, size = divisor.length;
  if (length < size) return copy_many_bytes(vm, rest, numerator.data, u64(length) * 4);
  if (size == 1) {
    return for_each_range(vm, length, LIMBS_A_UNIT / 2, [&](u32 first, u32 stop) {
      copy_limbs(quotient + length - stop, stop - first, {numerator.data + length - stop, stop - first});
      rest[0] = divide_by_limb(quotient + length - stop, stop - first, divisor.data[0], rest[0]);
    });
  }
  CHECK(expect_unbroken_work(vm, size / LIMBS_A_UNIT));
  u32 shift = leading_zeros(divisor.data[size - 1]) - 32, rows = length + 1 - size, weight = 1 + size / LIMBS_A_UNIT;
  u32* scaled = own<Buffer>(vm, TRY(allocate_unset(vm, Kind::Buffer, size / 2 + 1)))->data<u32>();
  CHECK(shift_into(vm, scaled, divisor, shift));
  CHECK(shift_into(vm, rest, numerator, shift));
  auto divide_row = [&] {
    rows--;
    quotient[rows] = divide_window(rest + rows, {scaled, size});
    return rows ? keep_going() : none();
  };
  CHECK(run_iterations(vm, u64(rows) * weight, weight, divide_row, rows));
  return shift_down_into(vm, rest, {rest, size}, shift);
}

FN Value integer_divide(Vm& vm, Value left, Value right, Value& remainder) {
  Integer numerator(vm, left), divisor(vm, right);
  u32 size = divisor.limbs.length, longest = larger(numerator.limbs.length, size);
  CHECK(charge(vm, u64(longest - size + 1) * (size + 3) / 4));
  Value quotient = TRY(begin_integer(vm, longest - size + 2)), rest = TRY(begin_integer(vm, longest + 1));
  CHECK(divide_magnitudes(vm, numerator.limbs, divisor.limbs, limbs_of(vm, quotient), limbs_of(vm, rest)));
  own<BigInt>(vm, rest)->length = smaller(own<BigInt>(vm, rest)->length, size);
  remainder = TRY(end_integer(vm, rest, numerator.negative));
  bool negative = numerator.negative != divisor.negative;
  if (negative && remainder != small_int(0)) {
    CHECK(increment(vm, quotient));
    remainder = TRY(integer_add(vm, remainder, right));
  }
  return end_integer(vm, quotient, negative);
}

FN Value integer_shift_left(Vm& vm, Value integer, u64 bits) {
  Integer number(vm, integer);
  if (!number.limbs.length) return small_int(0);
  u64 length = number.limbs.length + bits / 32 + 1;
  Value result = TRY(begin_integer(vm, length));
  CHECK(charge(vm, length / 4));
  CHECK(shift_into(vm, limbs_of(vm, result) + bits / 32, number.limbs, bits % 32));
  return end_integer(vm, result, number.negative);
}

FN Value integer_shift_right(Vm& vm, Value integer, u64 bits) {
  Integer number(vm, integer);
  if (bits / 32 >= number.limbs.length) return small_int(-i64(number.negative));
  Limbs kept = {number.limbs.data + bits / 32, number.limbs.length - u32(bits / 32)};
  CHECK(charge(vm, (number.negative ? number.limbs.length : kept.length) / 4));
  Value result = TRY(begin_integer(vm, kept.length + 1));
  CHECK(shift_down_into(vm, limbs_of(vm, result), kept, bits % 32));
  if (number.negative) {
    const u32* dropped = number.limbs.data;
    Value zeros = TRY(skip_while(vm, 0, u32(bits / 32), [=](u32 index) { return !dropped[index]; }));
    if (zeros != small_int(bits / 32) || any_bit_below(kept, bits % 32)) CHECK(increment(vm, result));
  }
  return end_integer(vm, result, number.negative);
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
  Value result = TRY(begin_integer(vm, length));
  u32* limbs = limbs_of(vm, result);
  bool negative = combine_bits(op, first.negative, second.negative);
  Complement from_first(first.negative), from_second(second.negative), back(negative);
  u32 plain = first.negative || second.negative ? 0 : smaller(first.limbs.length, second.limbs.length);
  auto combine = [&](u32 index, u32 stop) {
    if (u32 end = smaller(stop, plain); index < end && is_worth_vectorizing(end - index)) {
      const u32 *ours = first.limbs.data + index, *theirs = second.limbs.data + index;
      u32 *results = limbs + index, shared = 0 - u32(op != BinaryOp::Xor), sole = 0 - u32(op != BinaryOp::And);
      run_in_vectors(end - index, [=](u64 at) {
        results[at] = (ours[at] & theirs[at] & shared) | ((ours[at] ^ theirs[at]) & sole);
      });
      index = end;
    }
    NO_UNROLL
    for (; index < stop; index++) {
      u32 limb = combine_bits(op, from_first.next(first.limbs.at(index)), from_second.next(second.limbs.at(index)));
      limbs[index] = back.next(limb);
    }
  };
  CHECK(for_each_range(vm, length, LIMBS_A_UNIT, combine, from_first.carry, from_second.carry, back.carry));
  return end_integer(vm, result, negative);
}

FN Value check_budget_for_product(Vm& vm, u128 bits) {
  u32 half = u32(smaller(bits / 64, u128(1) << 28));
  return half < 1024 ? none() : check_budget(vm, multiplication_steps(half, half) / 4);
}

FN Value integer_power(Vm& vm, Value base, u64 exponent) {
  if (base == small_int(2)) return integer_shift_left(vm, small_int(1), exponent);
  CHECK(check_budget_for_product(vm, u128(larger(integer_bit_length(vm, base), u64(1)) - 1) * (exponent & ~u64(1))));
  Value result = small_int(1);
  u32 bits = 64 - leading_zeros(exponent);
  auto take_bit = [&](u32 index) {
    Value power = TRY(integer_multiply(vm, result, result));
    result = exponent >> (bits - 1 - index) & 1 ? TRY(integer_multiply(vm, power, base)) : power;
    return none();
  };
  CHECK(for_each_index(vm, bits, take_bit, result));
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
