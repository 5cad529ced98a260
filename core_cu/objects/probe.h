// Searching the tables of dicts and sets. Each search offers the keys that have the right hash to `accepts`, which
// gives a Bool or fails, and returns the number of the entry that it accepted, or -1.
#pragma once

#include "objects/dict.h"
#include "objects/set.h"

namespace snek {

// A dict's index is probed linearly. A slot holds the number of a live entry plus one, or 0.
struct IndexShape {
  u32 bits;

  INLINE explicit IndexShape(u32 capacity) : bits(64 - leading_zeros(u64(capacity) + capacity / 2)) {}
  INLINE u32 mask() const { return ~u32(0) >> (32 - bits); }
  INLINE u32 home(Value hash) const { return (hash.label() >> 1 ^ hash.payload()) * 0x9e3779b1u >> (32 - bits); }
};

INLINE const DictEntry* entry_array(const Vm& vm, const Dict* dict) {
  return reinterpret_cast<const DictEntry*>(view<Array>(vm, dict->entries)->items());
}

template <class Accepts>
INLINE Value probe_dict(const Vm& vm, const Dict* dict, i64 full_hash, Accepts accepts) {
  const DictEntry* entries = entry_array(vm, dict);
  Value hash = small_int(full_hash);
  if (dict->index.is_none()) {
    NO_UNROLL
    for (u32 number = 0, used = dict->used; number < used; number++) {
      if (entries[number].hash != hash || entries[number].key.is_empty()) continue;
      if (TRY(accepts(entries[number].key)).as_bool()) return small_int(number);
    }
    return small_int(-1);
  }
  IndexShape shape(dict->capacity);
  const u32* slots = view<Buffer>(vm, dict->index)->data<u32>();
  for (u32 slot = shape.home(hash); slots[slot]; slot = (slot + 1) & shape.mask()) {
    u32 number = slots[slot] - 1;
    if (entries[number].hash == hash && TRY(accepts(entries[number].key)).as_bool()) return small_int(number);
  }
  return small_int(-1);
}

// The hash of a set's entry whose key is Empty.
constexpr i64 FREE_ENTRY = 0, DELETED_ENTRY = -1;

INLINE bool is_crowded(u64 fill, u64 mask) { return fill * 5 >= mask * 3; }

// The order in which CPython visits a set's entries: short runs, joined by jumps that use up the hash.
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

INLINE const SetEntry* entry_array(const Vm& vm, const Set* set) {
  return tail_of<const SetEntry>(view<Object>(vm, set->table));
}

template <class Accepts>
INLINE Value probe_set(const Vm& vm, const Set* set, i64 hash, Accepts accepts) {
  const SetEntry* entries = entry_array(vm, set);
  for (SetProbe probe(hash, set->mask);; probe.next()) {
    SetEntry entry = entries[probe.at];
    if (entry.key.is_empty()) {
      if (entry.hash == FREE_ENTRY) return small_int(-1);
    } else if (entry.hash == hash && TRY(accepts(entry.key)).as_bool()) {
      return small_int(probe.at);
    }
  }
}

}  // namespace snek
