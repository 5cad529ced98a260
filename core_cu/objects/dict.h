// Dicts. A function that takes any key defers, with nothing changed, if hashing or comparing it needs Python code.
#pragma once

#include "objects/errors.h"

namespace snek {

// The bit of Vm::written_names for a name with this hash.
INLINE u32 name_bit(u32 hash) { return hash & 63; }

struct DictEntries {
  const DictEntry* data;
  u32 used;
  INLINE const DictEntry* begin() const { return data; }
  INLINE const DictEntry* end() const { return data + used; }
};

// Deleted entries are among them, with Empty keys. Of a Dict or a view of one.
INLINE DictEntries entries_of(const Vm& vm, Value dict) {
  const Dict* object = read<Dict>(vm, dict);
  return {reinterpret_cast<const DictEntry*>(view<Array>(vm, object->entries)->items()), object->used};
}

// With room for that many entries: so many dict_set() calls then allocate nothing.
FN Value new_dict(Vm& vm, u32 capacity = 0);
FN Value dict_copy(Vm& vm, Value dict);

FN Value dict_get(Vm& vm, Value dict, Value key);  // Empty if absent
FN Value dict_set(Vm& vm, Value dict, Value key, Value value);
FN Value dict_remove(Vm& vm, Value dict, Value key);  // the value that it had, or Empty

// For a key that is a Str. It cannot fail and charges nothing: keys that are not Strs count as unequal.
FN Value dict_get_name(Vm& vm, Value dict, Value name);

}  // namespace snek
