// The Mersenne Twister, with CPython's seeding, arranged to touch little memory.
#pragma once

#include "platform.h"

namespace snek {

// The words are twisted a few at a time, as they are drawn: those below `twisted` are a round ahead of the rest.
struct Twister {
  static constexpr u32 SIZE = 624;

  u32* words;  // aligned to 8 bytes
  u32 position, twisted;

  INLINE u32 next();
  INLINE double next_fraction() {
    u64 high = next() >> 5;
    return double(high << 26 | next() >> 6) * 0x1p-53;
  }

  // Up to 64 of them.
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
};

constexpr u32 TWIST_BATCH = 4;
FN void twist_batch(u32* words, u32 start);

// After either, the next draw starts a round.
FN void seed_from_word(u32* words, u64 seed);
FN void seed_from_key(u32* words, const u32* key, u32 length);

INLINE u32 Twister::next() {
  if (position >= SIZE) position = twisted = 0;
  if (position >= twisted) {
    twist_batch(words, twisted);
    twisted += TWIST_BATCH;
  }
  u32 word = words[position++];
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680;
  word ^= word << 15 & 0xefc60000;
  return word ^ word >> 18;
}

}  // namespace snek
