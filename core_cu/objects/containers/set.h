// Sets and frozensets, which keep their items where CPython would, so that they iterate in its order.
#pragma once

#include "objects/containers/key.h"
#include "objects/operators.h"

namespace snek {

struct SetEntries {
  const SetEntry* data;
  u32 size;
  INLINE const SetEntry* begin() const { return data; }
  INLINE const SetEntry* end() const { return data + size; }
};

// Free and deleted entries are included, and have keys of Kind::Empty.
FN SetEntries set_entries(const Vm& vm, Value set);

// Removal never shrinks a table, since that would change the order. So skipping a long run of unused entries costs
// steps.
INLINE Value charge_for_gaps(Vm& vm, u32 gaps) { return gaps > 256 ? charge(vm, gaps / 8) : none(); }

// Charges for a scan of the whole table, apart from what the caller already charges for each member.
FN Value charge_for_walk(Vm& vm, Value set);

FN Value new_set(Vm& vm, Kind kind);

// Adds a key to a Set, or to a FrozenSet that is still being built. It defers as dict_set() does.
FN Value set_add(Vm& vm, Value set, Value key);

INLINE bool is_set(Value value) { return value.is(Kind::Set) || value.is(Kind::FrozenSet); }
INLINE u32 set_size(const Vm& vm, Value set) { return read_counts<Set>(vm, set)->count; }

// These are for callers that already have the key's hash.
FN Value set_find(Vm& vm, Value set, Key key, Match match);  // the number of its entry, or -1
FN Value set_insert(Vm& vm, Value set, Key key, Match match);
FN Value set_discard(Vm& vm, Value set, Key key, Match match);  // whether it was there

// Returns the Key with which to search a set. As in CPython, a Set is looked up as if it were a frozenset.
FN Key member_key(Vm& vm, Value value);

FN Value set_pop(Vm& vm, Value set);  // Empty if there is nothing
FN Value set_clear(Vm& vm, Value set);
FN Value set_assign(Vm& vm, Value set, Value fresh);  // takes over the table of a set that is not used again
FN Value set_resize(Vm& vm, Value set, u64 above);    // to the smallest table with more entries than that
FN Value set_merge(Vm& vm, Value set, Value other);   // adds the members of another set
FN Value set_make_room(Vm& vm, Value set, u32 more);
FN Value set_drop_deleted(Vm& vm, Value set);  // if they are many

// set_algebra.cpp. `other` may be any builtin container. An update that defers or must be retried may have done part of
// its work, but repeating that part is harmless.
FN Value set_update(Vm& vm, Value set, Value other);
FN Value set_of(Vm& vm, Kind kind, Value other);
FN Value set_combine(Vm& vm, BinaryOp op, bool in_place, Value set, Value other);  // Or, And, Subtract or Xor
FN Value is_subset(Vm& vm, Value set, Value other_set);

}  // namespace snek
