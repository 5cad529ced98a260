// Arithmetic on the coefficient of a decimal, which is text. Products and quotients go through limbs of nine digits.
#pragma once

#include "objects/text/text.h"

namespace snek::decimal {

constexpr u32 LONGEST_OPERAND = 63, LONGEST_RESULT = 2 * LONGEST_OPERAND + 2;

// A coefficient that is followed by some zeros.
struct Scaled {
  Text digits;
  u32 zeros;

  INLINE u32 length() const { return digits.length + zeros; }
  // The digit that counts 10**power. It is 0 outside the number.
  INLINE u32 at(u32 power) const {
    return power - zeros < digits.length ? digits.data[length() - 1 - power] - u32('0') : 0;
  }
};

// The digits of a result, which are written from the last to the first.
struct Digits {
  static constexpr u32 ROOM = LONGEST_RESULT + 18;
  u8 characters[ROOM];
  u32 start = ROOM, stop = ROOM;

  INLINE u32 length() const { return stop - start; }
  INLINE Text text() const { return {characters + start, length(), 0}; }
  INLINE void prepend(u32 digit) { characters[--start] = u8('0' + digit); }
  INLINE bool is_zero() const { return characters[start] == '0'; }
  INLINE void clear() { start = stop = ROOM; }

  // Leaves no leading zero, unless the number is 0.
  INLINE void trim() {
    if (start == stop) prepend(0);
    NO_UNROLL
    while (length() > 1 && characters[start] == '0') start++;
  }

  INLINE void assign(Scaled number) {
    u32 length = number.length();
    u8* first = characters + ROOM - length;
    NO_UNROLL
    for (u32 place = 0; place < length; place++)
      first[place] = place < number.digits.length ? number.digits.data[place] : '0';
    start = ROOM - length, stop = ROOM;
    trim();
  }

  INLINE void assign(u64 word) {
    u32 place = stop = ROOM;
    NO_UNROLL
    do characters[--place] = u8('0' + word % 10);
    while (word /= 10);
    start = place;
  }

  INLINE void increment() {
    u32 place = stop;
    NO_UNROLL
    while (place > start && characters[place - 1] == '9') characters[--place] = '0';
    place == start ? prepend(1) : void(characters[place - 1]++);
  }
};

// Returns a negative number, 0 or a positive number.
INLINE i32 compare_magnitudes(Scaled left, Scaled right) {
  NO_UNROLL
  for (u32 power = larger(left.length(), right.length()); power--;) {
    if (i32 difference = i32(left.at(power) - right.at(power))) return difference;
  }
  return 0;
}

// To subtract, `left` must not be the smaller.
INLINE void add_magnitudes(Digits& sum, Scaled left, Scaled right, bool subtracts) {
  i32 carry = 0;
  NO_UNROLL
  for (u32 power = 0, length = larger(left.length(), right.length()); power < length; power++) {
    i32 digit = carry + i32(left.at(power)) + (subtracts ? -i32(right.at(power)) : i32(right.at(power)));
    carry = (digit > 9) - (digit < 0);
    sum.prepend(u32(digit - 10 * carry));
  }
  sum.prepend(u32(carry));
  sum.trim();
}

struct DecimalLimbs {
  static constexpr u32 BASE = 1000000000, ROOM = LONGEST_RESULT / 9 + 2;
  u32 limbs[ROOM];  // the least significant first
  u32 length;

  INLINE explicit DecimalLimbs(Scaled number) : length((number.length() + 8) / 9) {
    u32 place = limbs[0] = 0;
    NO_UNROLL
    for (u32 index = length; index--;) {
      u32 limb = 0, end = number.length() - 9 * index;
      NO_UNROLL
      for (; place < smaller(end, number.digits.length); place++)
        limb = limb * 10 + (number.digits.data[place] - u32('0'));
      NO_UNROLL
      for (; limb && place < end; place++) limb *= 10;
      limbs[index] = limb, place = end;
    }
  }

  // Returns the carry.
  INLINE u32 multiply(u32 factor) {
    u64 carry = 0;
    NO_UNROLL
    for (u32 index = 0; index < length; index++, carry /= BASE)
      limbs[index] = u32((carry += u64(limbs[index]) * factor) % BASE);
    return u32(carry);
  }
};

INLINE void prepend_limb(Digits& digits, u32 limb) {
  u8* end = digits.characters + digits.start;
  UNROLL_ON_HOST
  for (u32 count = 0; count < 3; count++, limb /= 1000) {
    u32 three = limb % 1000;
    *--end = u8('0' + three % 10), *--end = u8('0' + three / 10 % 10), *--end = u8('0' + three / 100);
  }
  digits.start -= 9;
}

// A column has at most seven products, so its sum fits a word.
INLINE void multiply_magnitudes(Digits& product, const DecimalLimbs& first, const DecimalLimbs& second) {
  product.clear();
  u64 sum = 0;
  NO_UNROLL
  for (u32 column = 0; column + 1 < first.length + second.length || sum; column++, sum /= DecimalLimbs::BASE) {
    NO_UNROLL
    for (u32 index = 0; index < first.length; index++) {
      if (column - index < second.length) sum += u64(first.limbs[index]) * second.limbs[column - index];
    }
    prepend_limb(product, u32(sum % DecimalLimbs::BASE));
  }
  product.trim();
}

// One row of a long division, as divide_window() of objects/numbers/limbs.h, but in base 10**9. The divisor's top limb
// is at least half the base, so the estimate is at most 2 too large.
INLINE u32 divide_row(u32* window, const DecimalLimbs& divisor) {
  constexpr u32 BASE = DecimalLimbs::BASE;
  u32 size = divisor.length;
  u64 estimate = smaller<u64>((u64(window[size]) * BASE + window[size - 1]) / divisor.limbs[size - 1], BASE - 1);
  u64 owed = 0;
  NO_UNROLL
  for (u32 index = 0; index < size; index++) {
    owed += estimate * divisor.limbs[index];
    u32 low = u32(owed % BASE), borrow = window[index] < low;
    window[index] += borrow * BASE - low, owed = owed / BASE + borrow;
  }
  NO_UNROLL
  for (i64 top = i64(window[size]) - i64(owed); top < 0; estimate--) {
    u32 carry = 0;
    NO_UNROLL
    for (u32 index = 0; index < size; index++) {
      u32 sum = window[index] + divisor.limbs[index] + carry;
      carry = sum >= BASE, window[index] = sum - carry * BASE;
    }
    top += carry;
  }
  return u32(estimate);
}

// The divisor has no leading zero, and is not the longer.
class LongDivision {
 public:
  INLINE LongDivision(Scaled left, Scaled right) : rest_(left), divisor_(right) {
    if (divisor_.length <= 1) {
      u64 carry = 0;
      NO_UNROLL
      for (u32 index = rest_.length; index--; carry %= divisor_.limbs[0])
        rest_.limbs[index + 1] = u32((carry = carry * DecimalLimbs::BASE + rest_.limbs[index]) / divisor_.limbs[0]);
      rest_.limbs[0] = u32(carry);
      return;
    }
    scale_ = DecimalLimbs::BASE / (divisor_.limbs[divisor_.length - 1] + 1);
    divisor_.multiply(scale_);
    rest_.limbs[rest_.length] = rest_.multiply(scale_);
    // Each limb of the quotient takes the place of the limb that its row has cleared.
    NO_UNROLL
    for (u32 row = rest_.length - divisor_.length + 1; row--;)
      rest_.limbs[row + divisor_.length] = divide_row(rest_.limbs + row, divisor_);
  }

  // Returns whether there is a remainder.
  INLINE bool write_quotient(Digits& quotient) const {
    u32 remainder = 0;
    NO_UNROLL
    for (u32 index = 0; index <= rest_.length; index++)
      index < divisor_.length ? void(remainder |= rest_.limbs[index]) : prepend_limb(quotient, rest_.limbs[index]);
    quotient.trim();
    return remainder != 0;
  }

  // This can be called only once.
  INLINE void write_remainder(Digits& remainder) {
    u64 carry = 0;
    NO_UNROLL
    for (u32 index = divisor_.length; index--; carry %= scale_)
      rest_.limbs[index] = u32((carry = carry * DecimalLimbs::BASE + rest_.limbs[index]) / scale_);
    remainder.clear();
    NO_UNROLL
    for (u32 index = 0; index < divisor_.length; index++) prepend_limb(remainder, rest_.limbs[index]);
    remainder.trim();
  }

 private:
  DecimalLimbs rest_, divisor_;
  u32 scale_ = 1;
};

}  // namespace snek::decimal
