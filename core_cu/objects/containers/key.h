// A value with its hash: what dicts and sets are searched for.
#pragma once

#include "objects/errors.h"
#include "objects/hashing.h"
#include "objects/text/text.h"

namespace snek {

// How a search compares keys. Identical is for Python code that has already compared the keys itself.
enum class Match : bool { Equal, Identical };

FN Key hashed_key_slowly(Vm& vm, Value value);
FN i64 hash_of_entries(const SetEntry* entries, u32 size, u32 count);  // of a set's table, with that many members
FN i64 hash_of_members(const Vm& vm, Value set);

// These take ints that hash() returned. The first converts one to a machine word. The second computes the hash of a
// tuple whose items have these hashes.
FN i64 hash_word(const Vm& vm, Value integer);
FN i64 mix_hashes(const Vm& vm, const Value* integers, u32 count, bool with_length);

INLINE Key hashed_text(Vm& vm, Value text) {
  u32 hash = view<Str>(vm, text)->hash;
  return LIKELY(hash) ? Key{text, hash} : hash_text(vm, text);
}

INLINE Key hashed_key(Vm& vm, Value value) {
  if (value.is(Kind::Str)) return hashed_text(vm, value);
  if (value.is_int() && value.bits < 2 * HASH_MODULUS) return {value, value.as_int()};
  return hashed_key_slowly(vm, value);
}

// The next two make no call, and count no steps. They serve the fast paths of tables: see fast_path_or().
INLINE bool try_hashed_key(Vm& vm, Value value, Key& key) {
  key = {value, value.as_int()};
  if (!value.is(Kind::Str)) return value.is_int() && value.bits < 2 * HASH_MODULUS;
  const Str* str = view<Str>(vm, value);
  if (!(key.hash = str->hash) && str->length < SHORT_TEXT) key.hash = own<Str>(vm, value)->hash = hash_contents(str);
  return key.hash;
}

// True if the keys are plainly equal. Otherwise it defers.
INLINE Value fast_match(const Vm& vm, Value stored, Value key) {
  bool are_short_strs =
      stored.is(Kind::Str) && key.is(Kind::Str) && stored != key && view<Str>(vm, key)->length < SHORT_TEXT;
  bool is_equal = are_short_strs ? contents_match(view<Str>(vm, key), view<Str>(vm, stored)) : stored == key;
  return is_equal ? boolean(true) : defer();
}

// Evaluates to the Key of an expression. If hashing failed, the enclosing function returns that failure instead.
#define TRY_KEY(expression)            \
  ({                                   \
    ::snek::Key keyed_ = (expression); \
    CHECK(keyed_.value);               \
    keyed_;                            \
  })

}  // namespace snek
