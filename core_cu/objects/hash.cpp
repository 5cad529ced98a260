// Hashes. Those of numbers, tuples, ranges and frozensets are CPython's, because the order of sets shows them.
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/key.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"

namespace snek {

constexpr u32 DEEPEST_HASH = 6;
constexpr i64 HASH_OF_NONE = 0xfca86420;

FN i64 hash_word(const Vm& vm, Value integer) {
  if (!integer.is(Kind::BigInt)) return integer.as_int();
  const BigInt* big = view<BigInt>(vm, integer);
  u64 magnitude = u64(big->limbs()[1]) << 32 | big->limbs()[0];
  return i64(big->negative ? -magnitude : magnitude);
}

FN i64 mix_hashes(const Vm& vm, const Value* integers, u32 count, bool with_length) {
  Mixer mixer;
  NO_UNROLL
  for (u32 i = 0; i < count; i++) mixer.add(hash_word(vm, integers[i]));
  if (with_length) mixer.add_length(count);
  return mixer.result();
}

FN i64 hash_of_entries(const SetEntry* entries, u32 size, u32 count) {
  u64 hash = (u64(count) + 1) * 1927868237;
  NO_UNROLL
  for (const SetEntry& entry : SetEntries{entries, size}) {
    if (!entry.key.is_empty()) hash ^= (u64(entry.hash) ^ 89869747 ^ u64(entry.hash) << 16) * 3644798167u;
  }
  hash ^= hash >> 11 ^ hash >> 25;
  hash = hash * 69069 + 907133923;
  return i64(hash) == -1 ? 590923713 : i64(hash);
}

FN i64 hash_of_members(const Vm& vm, Value set) {
  SetEntries entries = set_entries(vm, set);
  return hash_of_entries(entries.data, entries.size, set_size(vm, set));
}

// This charges nothing. As with a Str, the steps for making the set also pay for hashing it once.
static FN i64 frozenset_hash(Vm& vm, Value set) {
  if (set.is_private() && !own<Set>(vm, set)->hash) own<Set>(vm, set)->hash = hash_of_members(vm, set);
  return view<Set>(vm, set)->hash;
}

static FN Key hash_range(Vm& vm, Value value) {
  SmallRange range;
  if (!read_range(vm, value, range)) return {defer(), 0};
  i64 length = range.length();
  Mixer mixer;
  mixer.add(number_hash(vm, small_int(length)));
  mixer.add(length > 0 ? number_hash(vm, small_int(range.start)) : HASH_OF_NONE);
  mixer.add(length > 1 ? number_hash(vm, small_int(range.step)) : HASH_OF_NONE);
  mixer.add_length(3);
  return {value, mixer.result()};
}

static INLINE i64 identity_hash(Vm& vm, Value value) {
  return i64((value.is_reference() ? identity_of(vm, value) : value.bits) & HASH_MODULUS);
}

static INLINE bool has_hashed_items(Value value) { return value.is(Kind::Tuple) || value.is(Kind::Slice); }

// Hashes a value that has no items to hash. The Key's value is the builtin_operand_for() of the original. If that
// passes has_hashed_items(), the caller must compute the hash.
static FN Key hash_leaf(Vm& vm, Value original) {
  Value value = is_customizable(original) ? builtin_operand_for(vm, original, Name::hash_) : original;
  if (value.is(Kind::BigInt)) {
    Value charged = charge(vm, view<BigInt>(vm, value)->length / 4);
    if (charged.failed()) return {charged, 0};
  }
  if (value.is_number()) return {value, number_hash(vm, value)};
  switch (value.kind()) {
    case Kind::Empty: return {defer(), 0};
    case Kind::Str:
    case Kind::Bytes: return {value, str_hash(vm, value)};
    case Kind::None: return {value, HASH_OF_NONE};
    case Kind::Tuple:
    case Kind::Slice: return {value, 0};
    case Kind::Range: return hash_range(vm, value);
    case Kind::FrozenSet: return {value, frozenset_hash(vm, value)};
    case Kind::Method: {
      const Method* method = view<Method>(vm, value);
      return {value, identity_hash(vm, method->function) ^ identity_hash(vm, method->self) >> 1};
    }
    case Kind::List:
    case Kind::ByteArray:
    case Kind::Dict:
    case Kind::Set:
    case Kind::DictKeys:
    case Kind::DictItems: return {raise_error(vm, Type::TypeError, "unhashable type: '%t'", original), 0};
    default: return {value, identity_hash(vm, value)};
  }
}

static FN Key hash_nested(Vm& vm, Value value) {
  struct Level {
    Value tuple;
    Mixer mixer;
    u32 next;
  };
  Level levels[DEEPEST_HASH];
  u32 depth = 0;
  for (Key key = hash_leaf(vm, value);;) {
    if (key.value.failed()) return key;
    if (has_hashed_items(key.value)) {
      Value charged = depth == DEEPEST_HASH ? defer() : charge(vm, tuple_items(vm, key.value).length);
      if (charged.failed()) return {charged, 0};
      levels[depth++] = {key.value, Mixer(), 0};
    } else if (depth) {
      levels[depth - 1].mixer.add(key.hash);
    } else {
      return {value, key.hash};
    }
    Level& level = levels[depth - 1];
    Items items = tuple_items(vm, level.tuple);
    if (level.next < items.length) {
      key = hash_leaf(vm, items[level.next++]);
    } else {
      if (level.tuple.is(Kind::Tuple)) level.mixer.add_length(items.length);
      key = {none(), level.mixer.result()};
      depth--;
    }
  }
}

// Returns the hash of a Str, or of an int that is smaller than the hash modulus. Otherwise returns -1.
static INLINE i64 simple_hash(Vm& vm, Value value) {
  if (value.is_int() && u64(value.as_int() + i64(HASH_MODULUS) - 1) < 2 * HASH_MODULUS - 1) {
    return value.as_int() == -1 ? -2 : value.as_int();
  }
  return value.is(Kind::Str) ? i64(str_hash(vm, value)) : -1;
}

FN Key hashed_key_slowly(Vm& vm, Value value) {
  constexpr u32 SHORT_TUPLE = 16;
  if (!value.is(Kind::Tuple)) {
    i64 hash = simple_hash(vm, value);
    return hash == -1 ? hash_nested(vm, value) : Key{value, hash};
  }
  Items items = tuple_items(vm, value);
  if (items.length > SHORT_TUPLE) return hash_nested(vm, value);
  Mixer mixer;
  NO_UNROLL
  for (Value item : items) {
    i64 hash = simple_hash(vm, item);
    if (hash == -1) return hash_nested(vm, value);
    mixer.add(hash);
  }
  mixer.add_length(items.length);
  return {value, mixer.result()};
}

FN Value hash_of(Vm& vm, Value value, i64& hash) {
  Key key = TRY_KEY(hashed_key(vm, value));
  hash = key.hash;
  return none();
}

}  // namespace snek
