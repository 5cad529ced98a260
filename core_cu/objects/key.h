// A value with its hash: what dicts and sets are searched for.
#pragma once

#include "objects/errors.h"

namespace snek {

struct Key {
  Value value;  // a failure, if hashing failed
  i64 hash;
};

// Identical is for Python code that has already compared the keys itself.
enum class Match : bool { Equal, Identical };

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

FN Key hashed_key_slowly(Vm& vm, Value value);
FN i64 hash_of_members(const Vm& vm, Value set);

// Of what hash() gave: the hash itself, and that of a tuple whose items have these.
FN i64 hash_word(const Vm& vm, Value integer);
FN i64 mix_hashes(const Vm& vm, const Value* integers, u32 count, bool with_length);

INLINE Key hashed_key(Vm& vm, Value value) {
  if (value.is(Kind::Str)) return {value, str_hash(vm, value)};
  if (value.is_int() && value.bits < 2 * HASH_MODULUS) return {value, value.as_int()};
  return hashed_key_slowly(vm, value);
}

// The Key for a value, unless hashing fails: then the enclosing function fails in the same way.
#define TRY_KEY(expression)            \
  ({                                   \
    ::snek::Key keyed_ = (expression); \
    CHECK(keyed_.value);               \
    keyed_;                            \
  })

}  // namespace snek
