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

constexpr u64 PCG_HIGH = 0x2360ed051fc65da4, PCG_LOW = 0x4385df649fccf645, PCG_CHEAP = 0xda942042e4dd58b5;

// state = state * multiplier + increment, in 128 bits.
INLINE void step_pcg(u64* words, u64 high, u64 low) {
  u64 product = words[0] * low, sum = product + words[2];
  words[1] = multiply_high(words[0], low) + words[0] * high + words[1] * low + words[3] + (sum < product);
  words[0] = sum;
}

INLINE u64 next_of_pcg(u64* words) {
  step_pcg(words, PCG_HIGH, PCG_LOW);
  u64 folded = words[0] ^ words[1], turn = words[1] >> 58;
  return folded >> turn | folded << (-turn & 63);
}

FN u64 next_word(BitState* state);
FN u32 next_half_word(BitState* state);
FN double next_fraction(BitState* state);
INLINE float next_short_fraction(BitState* state) { return float(next_half_word(state) >> 8) * 0x1p-24f; }

}  // namespace snek
