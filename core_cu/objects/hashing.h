// Hash functions, and the probe sequences of the tables of dicts, sets and classes. Nothing here reads an object.
#pragma once

#include "memory/dict_index.h"
#include "memory/value.h"

namespace snek {

struct Key {
  Value value;  // a failure, if hashing failed
  i64 hash;
};

// Ints from 0 up to this are their own hashes.
constexpr u64 HASH_MODULUS = (u64(1) << 61) - 1;

// A tuple's hash is a variant of xxHash over those of its items.
struct Mixer {
  static constexpr u64 PRIME_1 = 11400714785074694791u, PRIME_2 = 14029467366897019727u, PRIME_5 = 2870177450012600261u;
  u64 state = PRIME_5;

  INLINE void add(i64 hash) {
    u64 sum = state + u64(hash) * PRIME_2;
    state = (sum << 31 | sum >> 33) * PRIME_1;
  }
  INLINE void add_length(u32 length) { state += length ^ (PRIME_5 ^ 3527539); }
  INLINE i64 result() const { return i64(state) == -1 ? 1546275796 : i64(state); }
};

// Comparing strings that are shorter than this counts no steps.
constexpr u32 SHORT_TEXT = 64;

// Computes the hash of a Str or Bytes from its words and then its length. The hash is never 0. For a long string it
// also records whether any byte has its top bit set, so that str.isascii() need not scan it again.
struct TextHasher {
  static constexpr u32 NOT_ASCII = 1u << 31;
  u64 state = 0x243f6a8885a308d3, bits = 0;

  INLINE void add(u64 word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    state ^= state >> 32, bits |= word;
  }
  INLINE u32 short_result(u32 length) const { return larger(u32((state ^ length) * 0xd6e8feb86659fd93 >> 33), 1u); }
  INLINE u32 result(u32 length) const {
    return short_result(length) | (length >= SHORT_TEXT && bits & 0x8080808080808080 ? NOT_ASCII : 0);
  }
};

// The hash of a set's entry whose key is Empty.
constexpr i64 FREE_ENTRY = 0, DELETED_ENTRY = -1;

INLINE bool is_crowded(u64 fill, u64 mask) { return fill * 5 >= mask * 3; }

// CPython's probe sequence for sets: short linear runs, joined by jumps that mix in more bits of the hash.
struct SetProbe {
  static constexpr u32 RUN = 9;
  u64 perturbation;
  u32 mask, start, at;

  INLINE SetProbe(i64 hash, u32 mask) : perturbation(u64(hash)), mask(mask), start(u32(hash) & mask), at(start) {}
  INLINE void next() {
    if (start + RUN <= mask && at < start + RUN) {
      at++;
    } else {
      perturbation >>= 5;
      at = start = (start * 5 + 1 + u32(perturbation)) & mask;
    }
  }
};

// The bit of Vm::written_names for a name with this hash.
INLINE u32 name_bit(u32 hash) { return hash & 63; }

// Where in a class's table the search for a name begins.
INLINE u32 table_start(u32 hash) { return hash & 255; }

// A large table spreads its names by their whole hash. The fast paths then miss them, and leave them to find_entry().
INLINE u32 table_start(u32 hash, u32 mask) { return mask < 1024 ? table_start(hash) : hash; }

}  // namespace snek
