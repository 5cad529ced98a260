// Dicts. A function that takes any key defers, with nothing changed, if hashing or comparing it needs Python code.
#pragma once

#include "objects/containers/key.h"
#include "objects/containers/overlaid.h"

namespace snek {

struct DictEntries {
  const DictEntry* data;
  u32 used;
  INLINE const DictEntry* begin() const { return data; }
  INLINE const DictEntry* end() const { return data + used; }
};

// Returns the entries of a Dict or a dict view. Deleted entries are included, and have Empty keys.
INLINE DictEntries entries_of(const Vm& vm, Value dict) {
  const Dict* object = read<Dict>(vm, dict);
  return {reinterpret_cast<const DictEntry*>(view<Array>(vm, object->entries)->items()), object->used};
}

// Makes a dict with room for `capacity` entries, so that this many calls of dict_set() allocate nothing.
FN Value new_dict(Vm& vm, u32 capacity = 0);
FN Value dict_copy(Vm& vm, Value dict);

FN Value dict_get(Vm& vm, Value dict, Value key);  // Empty if absent
FN Value dict_set(Vm& vm, Value dict, Value key, Value value);
FN Value dict_remove(Vm& vm, Value dict, Value key);  // the value that it had, or Empty

// Looks up a key that is a Str. It cannot fail and charges nothing, because keys that are not Strs count as unequal.
FN Value dict_get_name(Vm& vm, Value dict, Value name);

// These are for callers that already have the key's hash.
FN Value dict_find(Vm& vm, Value dict, Key key, Match match);  // the number of its entry, or -1
FN Value dict_store(Vm& vm, Value dict, Key key, Value value, Match match);
FN Value dict_append(Vm& vm, Value dict, Key key, Value value);  // of a key that is absent
FN Value dict_remove_entry(Vm& vm, Value dict, u32 number);      // the value that it had
FN Value dict_move_last_to_front(Vm& vm, Value dict);
INLINE Key key_of(const DictEntry& entry) { return {entry.key, entry.hash.as_int()}; }

// If this defers or must be retried, some of the keys are already set. Setting them again does no harm.
FN Value dict_update(Vm& vm, Value dict, Value other);
FN Value dict_clear(Vm& vm, Value dict);

// Returns the number of the first live entry. While entry 0 is deleted, its value caches that number, so a dict that is
// used as a queue needs no search.
INLINE u32 first_live_entry(DictEntries entries) {
  return entries.used && entries.data[0].key.is_empty() ? u32(entries.data[0].value.as_int()) : 0;
}

// These two serve a dict with an overlay too.
INLINE u32 dict_first_entry(const Vm& vm, Value dict) {
  const Overlay* overlay = overlay_of(vm, dict);
  return UNLIKELY(overlay) ? overlaid_first_entry(vm, overlay) : first_live_entry(entries_of(vm, dict));
}

INLINE DictEntry dict_entry(const Vm& vm, Value dict, u32 number) {
  const Overlay* overlay = overlay_of(vm, dict);
  return UNLIKELY(overlay) ? overlay_item<DictEntry>(vm, overlay, number) : entries_of(vm, dict).data[number];
}

}  // namespace snek
