// hash(), and the steps with which Python code searches a dict or set for a key that has its own __hash__ or __eq__.
// That code hashes the key, asks for the stored keys with that hash, and compares them itself. It then passes the
// matching key to a new search by identity, which is safe even if the container has changed meanwhile.
#include "objects/classes/native.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/probe.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"

namespace snek {

static FN Value hash(Vm& vm, Args args) {
  Key key = TRY_KEY(hashed_key(vm, args[0]));
  return make_int(vm, key.hash);
}

// hash_of_hashes(list of hashes, with_length)
static FN Value hash_of_hashes(Vm& vm, Args args) {
  if (!args[0].is(Kind::List)) return defer();
  Items hashes = list_items(vm, TRY(flatten(vm, args[0])));
  CHECK(charge(vm, hashes.length));
  return make_int(vm, mix_hashes(vm, hashes.data, hashes.length, args[1].as_bool()));
}

// keys_with_hash(dict or set, hash)
static FN Value keys_with_hash(Vm& vm, Args args) {
  Value container = unwrap_subclass(vm, args[0]);
  if (!is_set(container) && !container.is(Kind::Dict)) return defer();
  i64 hash = hash_word(vm, args[1]);
  forbid_pauses(vm);
  if (const Overlay* overlay = overlay_of(vm, container)) return overlaid_keys_with_hash(vm, overlay, hash);
  Value found = TRY(new_list(vm, 1));
  auto collect = [&](Value stored) {
    CHECK(list_append(vm, found, stored));
    return boolean(false);
  };
  if (is_set(container)) {
    CHECK(probe_set(vm, read<Set>(vm, container), hash, collect));
  } else {
    CHECK(probe_dict(vm, read<Dict>(vm, container), hash, collect));
  }
  return found;
}

// Each of these takes (container, key, hash, value). A set's values are all True.

static INLINE Key given_key(const Vm& vm, Args args) { return {args[1], hash_word(vm, args[2])}; }

static FN Value get_identical(Vm& vm, Args args) {
  Value container = unwrap_subclass(vm, args[0]);
  Key key = given_key(vm, args);
  if (is_set(container)) return set_find(vm, container, key, Match::Identical).as_int() < 0 ? args[3] : boolean(true);
  if (!container.is(Kind::Dict)) return defer();
  i64 number = dict_find(vm, container, key, Match::Identical).as_int();
  return number < 0 ? args[3] : dict_entry(vm, container, u32(number)).value;
}

static FN Value store_identical(Vm& vm, Args args) {
  Value container = unwrap_subclass(vm, args[0]);
  Key key = given_key(vm, args);
  if (container.is(Kind::Set)) return set_insert(vm, container, key, Match::Identical);
  return container.is(Kind::Dict) ? dict_store(vm, container, key, args[3], Match::Identical) : defer();
}

static FN Value pop_identical(Vm& vm, Args args) {
  Value container = unwrap_subclass(vm, args[0]);
  Key key = given_key(vm, args);
  if (container.is(Kind::Set)) {
    return TRY(set_discard(vm, container, key, Match::Identical)).as_bool() ? boolean(true) : args[3];
  }
  if (!container.is(Kind::Dict)) return defer();
  i64 number = dict_find(vm, container, key, Match::Identical).as_int();
  return number < 0 ? args[3] : dict_remove_entry(vm, container, u32(number));
}

// clang-format off
NATIVE_TABLE(hashing,
  {"hash", hash, 1, 1},
  {"hash_of_hashes", hash_of_hashes, 2, 2},
  {"keys_with_hash", keys_with_hash, 2, 2},
  {"get_identical", get_identical, 4, 4},
  {"store_identical", store_identical, 4, 4},
  {"pop_identical", pop_identical, 4, 4});
// clang-format on

}  // namespace snek
