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
FN u32 divide_by_limb(u32* target, u32 length, u32 divisor, u32 carried) {
  u64 reciprocal = ~u64(0) / divisor, remainder = carried;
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

FN u32 shift_limbs_left(u32* target, Limbs source, u32 bits, u32 carried) {
  u64 carry = carried;
  for (u32 index = 0; index < source.length; index++) {
    carry |= u64(source.data[index]) << bits;
    target[index] = u32(carry);
    carry >>= 32;
  }
  return u32(carry);
}

// A CPU multiplies whole words as quickly as limbs, and can load them from any address.
constexpr bool TAKES_PAIRS = !IS_GPU;

INLINE u64 pair_at(const u32* limbs) { return limbs[0] | u64(limbs[1]) << 32; }
INLINE void set_pair(u32* limbs, u64 pair) { limbs[0] = u32(pair), limbs[1] = u32(pair >> 32); }

// It takes two rows at a time, which halves the passes over the product.
FN void multiply_by_rows(u32* product, Limbs longer, Limbs shorter) {
  NO_UNROLL
  for (u32 row = 0; row < shorter.length; row += 2) {
    u64 factor = shorter.data[row] | u64(shorter.at(row + 1)) << 32, carry = 0;
    u32 *target = product + row, index = 0;
    for (; TAKES_PAIRS && index + 1 < longer.length; index += 2) {
      u128 total = u128(factor) * pair_at(longer.data + index) + pair_at(target + index) + carry;
      set_pair(target + index, u64(total)), carry = u64(total >> 64);
    }
    for (; index < longer.length; index++) {
      u64 limb = longer.data[index], low = u32(factor) * limb + target[index] + u32(carry);
      target[index] = u32(low), carry = (factor >> 32) * limb + (carry >> 32) + (low >> 32);
    }
    target[index] = u32(carry);
    if (row + 1 < shorter.length) target[index + 1] = u32(carry >> 32);
  }
}

static FN void add_halves(u32* sum, const u32* number, u32 length, u32 half) {
  copy_limbs(sum, half + 1, {number, half});
  add_limbs(sum, half + 1, {number + half, length - half});
}

FN void Karatsuba::advance(u32 work) {
  u32* base = limbs();
  for (u64 done = 0; depth && done <= work;) {
    Level level = levels[depth - 1];
    u32 *product = base + level.product, *scratch = base + level.scratch;
    if (level.length < THRESHOLD) {
      copy_limbs(product, level.length, {});
      multiply_by_rows(product, {base + level.left, level.length}, {base + level.right, level.length});
      depth--, done += level.length * level.length;
      continue;
    }
    levels[depth - 1].started++, done += level.length;
    u32 half = (level.length + 1) / 2, upper = level.length - half, sum = half + 1, middle = level.scratch + 2 * sum;
    if (level.started == 0) {
      levels[depth++] = {level.left, level.right, level.product, level.scratch, half, 0};
    } else if (level.started == 1) {
      levels[depth++] = {level.left + half, level.right + half, level.product + 2 * half, level.scratch, upper, 0};
    } else if (level.started == 2) {
      add_halves(scratch, base + level.left, level.length, half);
      add_halves(scratch + sum, base + level.right, level.length, half);
      levels[depth++] = {level.scratch, level.scratch + sum, middle, middle + 2 * sum, sum, 0};
    } else {
      subtract_limbs(base + middle, 2 * sum, {product, 2 * half});
      subtract_limbs(base + middle, 2 * sum, {product + 2 * half, 2 * upper});
      add_limbs(product + half, 2 * level.length - half, {base + middle, 2 * sum});
      depth--;
    }
  }
}

FN u64 multiplication_steps(u32 longer, u32 shorter) {
  u64 steps = longer;
  for (; shorter >= Karatsuba::THRESHOLD; shorter = shorter / 2 + 1) steps += steps / 2;
  return steps * shorter;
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

FN u32 divide_window(u32* window, Limbs divisor) {
  u32 size = divisor.length;
  u64 leading = u64(divisor.data[size - 1]) << 32 | divisor.data[size - 2];
  u32 estimate = estimate_quotient(u64(window[size]) << 32 | window[size - 1], window[size - 2], leading);
  u64 carry = 0;
  u32 index = 0;
  for (; TAKES_PAIRS && index + 1 < size; index += 2) {
    u128 total = u128(estimate) * pair_at(divisor.data + index);
    u64 pair = pair_at(window + index), rest = pair - u64(total);
    set_pair(window + index, rest - carry);
    carry = u64(total >> 64) + (pair < u64(total)) + (rest < carry);
  }
  for (; index < size; index++) {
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
  return estimate;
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
