// Probing the hash tables of dicts and sets. A search passes each key with the right hash to `accepts`, which returns a
// Bool or fails. The search returns the number of the entry that was accepted, or -1.
#pragma once

#include "objects/containers/dict.h"
#include "objects/containers/set.h"

namespace snek {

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
  for (u32 slot = shape.home(hash); slots[slot]; slot = shape.next(slot)) {
    u32 number = slots[slot] - 1;
    if (entries[number].hash == hash && TRY(accepts(entries[number].key)).as_bool()) return small_int(number);
  }
  return small_int(-1);
}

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
