// Schoolbook arithmetic on limbs, and Karatsuba's multiplication for long operands.
#include "objects/numbers/limbs.h"

namespace snek {

FN Order limbs_order(Limbs left, Limbs right) {
  if (left.length != right.length) return order_of(left.length, right.length);
  NO_UNROLL
  for (u32 index = left.length; index--;) {
    if (left.data[index] != right.data[index]) return order_of(left.data[index], right.data[index]);
  }
  return EQUAL;
}

FN bool any_bit_below(Limbs number, u64 position) {
  u32 whole = u32(smaller<u64>(position / 32, number.length));
  NO_UNROLL
  for (u32 index = 0; index < whole; index++) {
    if (number.data[index]) return true;
  }
  return number.at(whole) & ((u32(1) << position % 32) - 1);
}

FN u64 bits_from(Limbs number, u64 position) {
  u64 index = position / 32;
  u128 window = u128(number.at(index + 2)) << 64 | u64(number.at(index + 1)) << 32 | number.at(index);
  return u64(window >> position % 32);
}

FN void copy_limbs(u32* target, u32 length, Limbs source) {
  for (u32 index = 0; index < length; index++) target[index] = source.at(index);
}

FN void add_limbs(u32* target, u32 length, Limbs addend) {
  u64 carry = 0;
  u32 index = 0;
  for (; index < addend.length; index++) {
    carry += u64(target[index]) + addend.data[index];
    target[index] = u32(carry);
    carry >>= 32;
  }
  for (; carry && index < length; index++) carry = ++target[index] == 0;
}

FN void subtract_limbs(u32* target, u32 length, Limbs subtrahend) {
  i64 borrow = 0;
  u32 index = 0;
  for (; index < subtrahend.length; index++) {
    borrow += i64(target[index]) - subtrahend.data[index];
    target[index] = u32(borrow);
    borrow >>= 32;
  }
  for (; borrow && index < length; index++) borrow = target[index]-- == 0;
}

FN u32 multiply_add_limb(u32* target, u32 length, u32 factor, u32 addend) {
  u64 carry = addend;
  for (u32 index = 0; index < length; index++) {
    carry += u64(target[index]) * factor;
    target[index] = u32(carry);
    carry >>= 32;
  }
  return u32(carry);
}

// One true division gives a reciprocal, with which each estimate is at most one too small.
FN u32 divide_by_limb(u32* target, u32 length, u32 divisor) {
  u64 reciprocal = ~u64(0) / divisor, remainder = 0;
  NO_UNROLL
  for (u32 index = length; index--;) {
    u64 numerator = remainder << 32 | target[index];
    u64 quotient = multiply_high(numerator, reciprocal);
    remainder = numerator - quotient * divisor;
    bool too_small = remainder >= divisor;
    remainder -= too_small ? divisor : 0;
    target[index] = u32(quotient) + too_small;
  }
  return u32(remainder);
}

FN u32 shift_limbs_left(u32* target, Limbs source, u32 bits) {
  u64 carry = 0;
  for (u32 index = 0; index < source.length; index++) {
    carry |= u64(source.data[index]) << bits;
    target[index] = u32(carry);
    carry >>= 32;
  }
  return u32(carry);
}

constexpr u32 KARATSUBA_THRESHOLD = 40;
constexpr u32 KARATSUBA_DEPTH = 28;
constexpr u32 LIMBS_WORTH_A_POLL = 256;  // between checks of the timeout

// A pending Karatsuba multiplication of two operands of equal length, and how many of its three products have begun.
struct Multiplication {
  const u32 *left, *right;
  u32 *product, *scratch;
  u32 length, started;
};

// The low longer.length limbs of the product start as zeros.
static FN void multiply_by_rows(u32* product, Limbs longer, Limbs shorter) {
  NO_UNROLL
  for (u32 row = 0; row < shorter.length; row++) {
    u64 factor = shorter.data[row], carry = 0;
    u32* target = product + row;
    for (u32 index = 0; index < longer.length; index++) {
      carry += factor * longer.data[index] + target[index];
      target[index] = u32(carry);
      carry >>= 32;
    }
    target[longer.length] = u32(carry);
  }
}

static FN void add_halves(u32* sum, const u32* number, u32 length, u32 half) {
  copy_limbs(sum, half + 1, {number, half});
  add_limbs(sum, half + 1, {number + half, length - half});
}

// Carries out the multiplication at the bottom of the stack.
static FN bool multiply_by_halves(Multiplication* stack, Alarm alarm) {
  for (u32 depth = 1; depth;) {
    Multiplication job = stack[depth - 1];
    if (job.length < KARATSUBA_THRESHOLD) {
      copy_limbs(job.product, job.length, {});
      multiply_by_rows(job.product, {job.left, job.length}, {job.right, job.length});
      depth--;
      continue;
    }
    if (job.length >= LIMBS_WORTH_A_POLL && alarm.has_expired()) return false;
    stack[depth - 1].started++;
    u32 half = (job.length + 1) / 2, upper = job.length - half, sum = half + 1;
    u32* middle = job.scratch + 2 * sum;
    if (job.started == 0) {
      stack[depth++] = {job.left, job.right, job.product, job.scratch, half, 0};
    } else if (job.started == 1) {
      stack[depth++] = {job.left + half, job.right + half, job.product + 2 * half, job.scratch, upper, 0};
    } else if (job.started == 2) {
      add_halves(job.scratch, job.left, job.length, half);
      add_halves(job.scratch + sum, job.right, job.length, half);
      stack[depth++] = {job.scratch, job.scratch + sum, middle, middle + 2 * sum, sum, 0};
    } else {
      subtract_limbs(middle, 2 * sum, {job.product, 2 * half});
      subtract_limbs(middle, 2 * sum, {job.product + 2 * half, 2 * upper});
      add_limbs(job.product + half, 2 * job.length - half, {middle, 2 * sum});
      depth--;
    }
  }
  return true;
}

FN u64 multiplication_steps(u32 longer, u32 shorter) {
  u64 steps = longer;
  for (; shorter >= KARATSUBA_THRESHOLD; shorter = shorter / 2 + 1) steps += steps / 2;
  return steps * shorter;
}

// The scratch memory holds the stack, a padded piece, its product, and at each level four limbs per limb of a half.
FN u64 multiplication_scratch_words(u32 shorter) {
  if (shorter < KARATSUBA_THRESHOLD) return 0;
  return KARATSUBA_DEPTH * sizeof(Multiplication) / 8 + (u64(shorter) * 7 + KARATSUBA_DEPTH * 12) / 2 + 1;
}

FN bool multiply_limbs(u32* product, Limbs longer, Limbs shorter, u64* scratch, Alarm alarm) {
  u32 length = shorter.length;
  if (length < KARATSUBA_THRESHOLD) return multiply_by_rows(product, longer, shorter), true;
  Multiplication* stack = reinterpret_cast<Multiplication*>(scratch);
  u32* padded = reinterpret_cast<u32*>(stack + KARATSUBA_DEPTH);
  u32* partial = padded + length;
  for (u32 start = 0; start < longer.length; start += length) {
    Limbs piece = {longer.data + start, smaller(length, longer.length - start)};
    if (piece.length < KARATSUBA_THRESHOLD) {
      copy_limbs(partial, length, {});
      multiply_by_rows(partial, shorter, piece);
    } else {
      copy_limbs(padded, length, piece);
      stack[0] = {padded, shorter.data, partial, partial + 2 * length, length, 0};
      if ((start && alarm.has_expired()) || !multiply_by_halves(stack, alarm)) return false;
    }
    add_limbs(product + start, longer.length + length - start, {partial, piece.length + length});
  }
  return true;
}

// The next limb of a quotient, from the numerator's top three limbs and the divisor's top two, whose top bit is set.
static FN u32 estimate_quotient(u64 top, u32 third, u64 divisor) {
  u64 high = divisor >> 32, estimate = top / high, rest = top - estimate * high;
  while (estimate >> 32 || estimate * u32(divisor) > (rest << 32 | third)) {
    estimate--;
    rest += high;
    if (rest >> 32) break;
  }
  return u32(estimate);
}

FN bool divide_limbs(u32* quotient, u32* numerator, u32 length, Limbs divisor, Alarm alarm) {
  u32 size = divisor.length;
  u64 leading = u64(divisor.data[size - 1]) << 32 | divisor.data[size - 2];
  for (u32 position = length - size; position--;) {
    bool looks = size >= LIMBS_WORTH_A_POLL || (position + 1) % LIMBS_WORTH_A_POLL == 0;
    if (looks && alarm.has_expired()) return false;
    u32* window = numerator + position;
    u32 estimate = estimate_quotient(u64(window[size]) << 32 | window[size - 1], window[size - 2], leading);
    u64 carry = 0;
    for (u32 index = 0; index < size; index++) {
      carry += u64(estimate) * divisor.data[index];
      u32 low = u32(carry), limb = window[index];
      window[index] = limb - low;
      carry = (carry >> 32) + (limb < low);
    }
    if (window[size] < carry) {
      estimate--;
      add_limbs(window, size, divisor);
    }
    window[size] = 0;
    quotient[position] = estimate;
  }
  return true;
}

FN WordDivision divide_by_word(u128 numerator, u64 divisor) {
  if (!(numerator >> 64)) {
    u64 quotient = u64(numerator) / divisor;
    return {quotient, u64(numerator) - quotient * divisor};
  }
  int shift = leading_zeros(divisor);
  divisor <<= shift;
  numerator <<= shift;
  u64 top = u64(numerator >> 64), low = u64(numerator);
  u64 first = estimate_quotient(top, u32(low >> 32), divisor);
  top = (top << 32 | low >> 32) - first * divisor;
  u64 second = estimate_quotient(top, u32(low), divisor);
  return {first << 32 | second, ((top << 32 | u32(low)) - second * divisor) >> shift};
}

}  // namespace snek
