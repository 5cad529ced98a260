// The operations on single items of containers that have overlays: see memory/copy_on_write/overlay.h. Each does what
// its namesake does for an ordinary container, and counts the same steps.
#pragma once

#include "memory/copy_on_write/overlay.h"
#include "objects/containers/key.h"

namespace snek {

FN Value overlaid_dict_find(Vm& vm, const Overlay* overlay, Key key, Match match);
FN Value overlaid_dict_get_name(const Vm& vm, const Overlay* overlay, Value name, i64 hash);
FN Value overlaid_dict_append(Vm& vm, Overlay* overlay, Key key, Value value);
FN Value overlaid_dict_remove(Vm& vm, Overlay* overlay, u32 number);
FN u32 overlaid_first_entry(const Vm& vm, const Overlay* overlay);

// A List of the keys of a Dict or Set that have this hash.
FN Value overlaid_keys_with_hash(Vm& vm, const Overlay* overlay, i64 hash);

FN Value overlaid_set_find(Vm& vm, const Overlay* overlay, Key key, Match match);
FN Value overlaid_set_insert(Vm& vm, Overlay* overlay, Key key, Match match);  // Empty if the table must grow
FN Value overlaid_set_remove(Vm& vm, Overlay* overlay, u32 number);            // gives the key

// The first entry from `number` on that has a key, or the size of the table.
FN u32 overlaid_next_member(const Vm& vm, const Overlay* overlay, u32 number);

// Replaces [start:stop] of a List or ByteArray with the items. The caller has already charged for it.
FN Value overlaid_splice(Vm& vm, Overlay* overlay, u32 start, u32 stop, const Value* items, u32 count);
FN Value overlaid_splice(Vm& vm, Overlay* overlay, u32 start, u32 stop, const u8* items, u32 count);

// Returns an item of a List or ByteArray, or Empty if the index is beyond its end.
FN Value overlaid_item(const Vm& vm, const Overlay* overlay, u64 index);

}  // namespace snek
