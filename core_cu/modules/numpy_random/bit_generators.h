// The bit generators of numpy.random. The state of one is a bytearray, whose layout Python code knows too.
#pragma once

#include "modules/random/header.h"
#include "objects/classes/native.h"

namespace snek {

enum class BitAlgorithm : u8 { Pcg64, Pcg64Dxsm, Sfc64, Philox, Mt19937 };

// The words of the algorithm's own state follow.
// - PCG64: the state and the increment, with the low word of each first.
// - SFC64: three words and a counter.
// - Philox: a counter of four words, a key of two, and four outputs, of which `position` have been used.
// - MT19937: the words of a Twister.
struct BitState : RandomHeader {
  u32 half;  // the unused half of an output of 64 bits
  u8 has_half;
  BitAlgorithm algorithm;
  u16 unused;

  INLINE u64* words() { return tail_of<u64>(this); }
};

INLINE u32 words_of_state(BitAlgorithm algorithm) {
  return algorithm == BitAlgorithm::Mt19937 ? 312 : algorithm == BitAlgorithm::Philox ? 10 : 4;
}

// Finds the state in a bytearray, and makes it private. With `will_draw`, it also moves to the task's own stream.
FN Value open_bit_state(Vm& vm, Value storage, BitState*& state, bool will_draw = true);

FN u64 next_word(BitState* state);
FN u32 next_half_word(BitState* state);
FN double next_fraction(BitState* state);
INLINE float next_short_fraction(BitState* state) { return float(next_half_word(state) >> 8) * 0x1p-24f; }

}  // namespace snek
