// Hashes. Those of numbers, tuples, ranges and frozensets are CPython's, because the order of sets shows them.
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/classes/ticks.h"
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

static FN u64 mix_entries(SetEntries entries) {
  u64 mixed = 0;
  NO_UNROLL
  for (const SetEntry& entry : entries) {
    if (!entry.key.is_empty()) mixed ^= (u64(entry.hash) ^ 89869747 ^ u64(entry.hash) << 16) * 3644798167u;
  }
  return mixed;
}

INLINE i64 finish_set_hash(u64 mixed, u32 count) {
  u64 hash = mixed ^ (u64(count) + 1) * 1927868237;
  hash ^= hash >> 11 ^ hash >> 25;
  hash = hash * 69069 + 907133923;
  return i64(hash) == -1 ? 590923713 : i64(hash);
}

FN i64 hash_of_entries(const SetEntry* entries, u32 size, u32 count) {
  return finish_set_hash(mix_entries({entries, size}), count);
}

FN i64 hash_of_members(const Vm& vm, Value set) {
  SetEntries entries = set_entries(vm, set);
  return hash_of_entries(entries.data, entries.size, set_size(vm, set));
}

// This charges nothing. As with a Str, the steps for making the set also pay for hashing it once.
static FN Key hashed_frozenset(Vm& vm, Value set) {
  if (!set.is_private() || own<Set>(vm, set)->hash) return {set, view<Set>(vm, set)->hash};
  SetEntries entries = set_entries(vm, set);
  u64 mixed = 0;
  auto mix_range = [&](u32 first, u32 stop) { mixed ^= mix_entries({entries.data + first, stop - first}); };
  Value outcome = leaving_no_checkpoint(vm, [&] { return for_each_range(vm, entries.size, 2, mix_range, mixed); });
  if (outcome.failed()) return {outcome, 0};
  return {set, own<Set>(vm, set)->hash = finish_set_hash(mixed, set_size(vm, set))};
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
    Value hash = charged.failed() ? charged : big_int_hash(vm, value);
    return {hash.failed() ? hash : value, hash.as_int()};
  }
  if (value.is_number()) return {value, number_hash(vm, value)};
  switch (value.kind()) {
    case Kind::Empty:
      value = original.is(Kind::Instance) ? hash_of_ticks(vm, original) : value;
      return {value.is_empty() ? defer() : original, value.as_int()};
    case Kind::Str:
    case Kind::Bytes: return hashed_text(vm, value);
    case Kind::None: return {value, HASH_OF_NONE};
    case Kind::Tuple:
    case Kind::Slice: return {value, 0};
    case Kind::Range: return hash_range(vm, value);
    case Kind::FrozenSet: return hashed_frozenset(vm, value);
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

// The tuples that are being hashed, outermost first.
struct OpenTuples {
  struct Level {
    Value tuple;
    Mixer mixer;
    u32 next;

    INLINE void keep(Keeper& keeper) { keeper(tuple), keeper(mixer.state), keeper(next); }
  };
  Level levels[DEEPEST_HASH];
  u32 depth;

  INLINE void keep(Keeper& keeper) { keeper(depth), keeper.keep_first(levels, depth, 4); }
};

static FN Key hash_nested(Vm& vm, Value value) {
  Key key = hash_leaf(vm, value);
  if (!has_hashed_items(key.value)) return {key.value.failed() ? key.value : value, key.hash};
  OpenTuples open;
  open.levels[0] = {key.value, Mixer(), 0}, open.depth = 1;
  u64 hash = 0;
  auto take_item = [&] {
    OpenTuples::Level& level = open.levels[open.depth - 1];
    Items items = tuple_items(vm, level.tuple);
    bool is_free = open.depth == 1 && level.tuple.is(Kind::Tuple) && items.length <= SHORT_TUPLE;
    if (!level.next && !is_free) CHECK(charge(vm, items.length));
    if (level.next == items.length) {
      if (level.tuple.is(Kind::Tuple)) level.mixer.add_length(items.length);
      hash = level.mixer.result();
      if (!--open.depth) return none();
      return open.levels[open.depth - 1].mixer.add(hash), keep_going();
    }
    Key item = TRY_KEY(hash_leaf(vm, items[level.next]));
    level.next++;
    if (!has_hashed_items(item.value)) return level.mixer.add(item.hash), keep_going();
    if (open.depth == DEEPEST_HASH) return defer();
    open.levels[open.depth++] = {item.value, Mixer(), 0};
    return keep_going();
  };
  Value outcome = repeat_until_done(vm, take_item, open, hash);
  return {outcome.failed() ? outcome : value, i64(hash)};
}

// Hashes the commonest results of try_plain_key() with no call, and gives -1 for any other.
static INLINE i64 fast_hash_leaf(Vm& vm, Value value) {
  if (value.is_int()) {
    if (u64(value.as_int() + i64(HASH_MODULUS) - 1) >= 2 * HASH_MODULUS - 1) return -1;
    return value.as_int() == -1 ? -2 : value.as_int();
  }
  if (Key key; value.is(Kind::Str)) return try_hashed_key(vm, value, key) ? key.hash : -1;
  if (value.is(Kind::Instance)) {
    if (value.is_image()) return i64(image_identity(vm, value));
    return own<Object>(vm, value)->serial() ? i64(own<Object>(vm, value)->serial()) : -1;
  }
  return value.is_none() ? HASH_OF_NONE : value.is(Kind::Bool) ? value.as_bool() : -1;
}

INLINE i64 fast_hash(Vm& vm, Value value) {
  value = try_plain_key(vm, value);
  if (!value.is(Kind::Tuple)) return fast_hash_leaf(vm, value);
  Items items = tuple_items(vm, value);
  if (items.length > SHORT_TUPLE) return -1;
  Mixer mixer;
  NO_UNROLL
  for (Value item : items) {
    i64 hash = fast_hash_leaf(vm, try_plain_key(vm, item));
    if (hash == -1) return hash;
    mixer.add(hash);
  }
  mixer.add_length(items.length);
  return mixer.result();
}

FN Key hashed_key_slowly(Vm& vm, Value value) {
  i64 hash = fast_hash(vm, value);
  return LIKELY(hash != -1) ? Key{value, hash} : hash_nested(vm, value);
}

FN Value hash_of(Vm& vm, Value value, i64& hash) {
  Key key = TRY_KEY(hashed_key(vm, value));
  hash = key.hash;
  return none();
}

}  // namespace snek
