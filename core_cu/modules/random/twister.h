// The Mersenne Twister, with CPython's seeding, arranged to touch little memory.
#pragma once

#include "memory/wide_stores.h"

namespace snek {

// The words are twisted a few at a time, as they are drawn: those below `twisted` are a round ahead of the rest.
struct Twister {
  static constexpr u32 SIZE = 624;
  static constexpr u32 FAR = 397;  // the distance to the other word that a twist reads

  u32* words;  // aligned to 8 bytes
  u32 position, twisted;

  template <bool CALLS = true>
  INLINE u32 next();

  template <bool CALLS = true>
  INLINE double next_fraction() {
    u64 bits = 0;
    NO_UNROLL
    for (u32 dropped = 5; dropped <= 6; dropped++) bits = bits << 26 | next<CALLS>() >> dropped;
    return double(bits) * 0x1p-53;
  }

  // Returns `count` random bits, at most 64.
  INLINE u64 next_bits(u32 count) {
    u64 low = next();
    return count <= 32 ? low >> (32 - count) : u64(next()) >> (64 - count) << 32 | low;
  }

  INLINE u64 next_below(u64 limit) {
    u64 drawn;
    NO_UNROLL
    do drawn = next_bits(64 - leading_zeros(limit));
    while (drawn >= limit);
    return drawn;
  }

  // The same with no call, for a limit of 32 bits.
  INLINE u32 next_below_fast(u32 limit) {
    u32 drawn;
    NO_UNROLL
    do drawn = next<false>() >> (leading_zeros(limit) - 32);
    while (drawn >= limit);
    return drawn;
  }
};

constexpr u32 TWIST_BATCH = 4, TOP_BIT = 0x80000000;

INLINE u32 twist(u32 word, u32 following, u32 far) {
  return far ^ ((word & TOP_BIT) | (following & ~TOP_BIT)) >> 1 ^ (following & 1 ? 0x9908b0df : 0);
}

// Six loads, none of which waits for another.
INLINE void twist_four(u32* words, u32 start) {
  constexpr u32 PAIRS = Twister::SIZE / 2;
  u64* pairs = reinterpret_cast<u64*>(words);
  auto load = [&](u32 index) { return pairs[index < PAIRS ? index : index - PAIRS]; };
  u32 near = start / 2, far = near + Twister::FAR / 2;
  u64 first = pairs[near], second = pairs[near + 1], third = load(near + 2);
  u64 far_first = load(far), far_second = load(far + 1), far_third = load(far + 2);
  store_words(pairs + near, word_of(twist(first, first >> 32, far_first >> 32), twist(first >> 32, second, far_second)),
              word_of(twist(second, second >> 32, far_second >> 32), twist(second >> 32, third, far_third)));
}

// The same, but not inlined.
FN void twist_batch(u32* words, u32 start);

// After either of these, the next draw begins by twisting the words.
FN void seed_from_word(u32* words, u64 seed);
FN void seed_from_key(u32* words, const u32* key, u32 length);

template <bool CALLS>
INLINE u32 Twister::next() {
  if (position >= SIZE) position = twisted = 0;
  if (position >= twisted) {
    CALLS ? twist_batch(words, twisted) : twist_four(words, twisted);
    twisted += TWIST_BATCH;
  }
  u32 word = words[position++];
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680;
  word ^= word << 15 & 0xefc60000;
  return word ^ word >> 18;
}

}  // namespace snek
