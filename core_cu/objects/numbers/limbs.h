// Arithmetic on magnitudes: arrays of 32-bit limbs, least significant first. Nothing here allocates. The slow
// operations return false, with their work half done, if the timeout passes.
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
FN u32 divide_by_limb(u32* target, u32 length, u32 divisor);

// Shifts by fewer than 32 bits. Writes as many limbs as the source has, and returns the bits that were shifted out.
FN u32 shift_limbs_left(u32* target, Limbs source, u32 bits);

// The product has room for both lengths, and starts as zeros.
FN u64 multiplication_steps(u32 longer, u32 shorter);
FN u64 multiplication_scratch_words(u32 shorter);
FN bool multiply_limbs(u32* product, Limbs longer, Limbs shorter, u64* scratch, Alarm alarm);

// The divisor has its top bit set and at least two limbs, and exceeds the numerator's top limbs. The remainder takes
// the numerator's place, and the quotient has length - divisor.length limbs.
FN bool divide_limbs(u32* quotient, u32* numerator, u32 length, Limbs divisor, Alarm alarm);

struct WordDivision {
  u64 quotient, remainder;
};

// The quotient must fit a word.
FN WordDivision divide_by_word(u128 numerator, u64 divisor);

}  // namespace snek
