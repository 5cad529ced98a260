// Sets and frozensets, which keep their items where CPython would, so that they iterate in its order.
#pragma once

#include "objects/errors.h"

namespace snek {

struct SetEntries {
  const SetEntry* data;
  u32 size;
  INLINE const SetEntry* begin() const { return data; }
  INLINE const SetEntry* end() const { return data + size; }
};

// Free and deleted entries are among them, with keys of Kind::Empty.
FN SetEntries set_entries(const Vm& vm, Value set);

FN Value new_set(Vm& vm, Kind kind);

// To a Set, or to a FrozenSet that is still being made. Defers as a dict does.
FN Value set_add(Vm& vm, Value set, Value key);

}  // namespace snek
