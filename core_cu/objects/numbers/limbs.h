// Arithmetic on magnitudes: arrays of 32-bit limbs, least significant first. Nothing here allocates. The slow
// operations are done a part at a time, so that their callers can pause.
#pragma once

#include "objects/operators.h"

namespace snek {

struct Limbs {
  const u32* data;
  u32 length;
  INLINE u32 at(u64 index) const { return index < length ? data[index] : 0; }
};

// Compares two magnitudes, whose top limbs must not be 0.
FN Order limbs_order(Limbs left, Limbs right);
INLINE u64 bit_length(Limbs number) {
  return number.length ? u64(number.length) * 32 + 32 - leading_zeros(number.data[number.length - 1]) : 0;
}
FN bool any_bit_below(Limbs number, u64 position);
FN u64 bits_from(Limbs number, u64 position);

// Fills `length` limbs, with zeros above the source.
FN void copy_limbs(u32* target, u32 length, Limbs source);

// These work in place. The target must be at least as long as the operand, and any overflow is dropped.
FN void add_limbs(u32* target, u32 length, Limbs addend);
FN void subtract_limbs(u32* target, u32 length, Limbs subtrahend);

// These work in place. The first returns the carry, and the second the remainder.
FN u32 multiply_add_limb(u32* target, u32 length, u32 factor, u32 addend);
FN u32 divide_by_limb(u32* target, u32 length, u32 divisor, u32 carried = 0);

// Shifts by fewer than 32 bits. Writes as many limbs as the source has, with `carried` in the lowest bits, and returns
// the bits that were shifted out.
FN u32 shift_limbs_left(u32* target, Limbs source, u32 bits, u32 carried);

// Adds a product to the low longer.length limbs of the target, and overwrites the shorter.length limbs above them.
FN void multiply_by_rows(u32* target, Limbs longer, Limbs shorter);

// Karatsuba's multiplication of two operands of the same length. All its state is in one block of memory, and holds no
// pointers, so the block may move between two calls of advance().
struct Karatsuba {
  static constexpr u32 THRESHOLD = 40, DEEPEST = 28;

  // A pending multiplication, and how many of its three products have begun. The places are offsets in limbs().
  struct Level {
    u32 left, right, product, scratch;
    u32 length, started;
  };

  u32 depth, unused;
  Level levels[DEEPEST];

  // The left operand, the right one, their product, and at each level four limbs for each limb of a half.
  INLINE u32* limbs() { return reinterpret_cast<u32*>(this + 1); }
  static INLINE u64 words_for(u32 length) { return sizeof(Karatsuba) / 8 + u64(length) * 4 + DEEPEST * 6 + 1; }

  INLINE void start(u32 length) { depth = 1, levels[0] = {0, length, 2 * length, 4 * length, length, 0}; }
  FN void advance(u32 work);  // does about that many limb products, or until the depth is 0
};

FN u64 multiplication_steps(u32 longer, u32 shorter);

// One row of a long division. The window is one limb longer than the divisor, which has its top bit set and at least
// two limbs, and exceeds the window's top limbs. Leaves the remainder in the window, and returns the quotient.
FN u32 divide_window(u32* window, Limbs divisor);

struct WordDivision {
  u64 quotient, remainder;
};

// The quotient must fit a word.
FN WordDivision divide_by_word(u128 numerator, u64 divisor);

}  // namespace snek
