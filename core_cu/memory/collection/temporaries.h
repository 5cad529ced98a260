// Frees a native's temporary objects at once, so that the next native reuses the same memory while it is still cached.
#pragma once

#include "memory/heap.h"

namespace snek {

// Frees everything that was allocated from the offset `start` on, except what `kept` reaches, and returns the new value
// of `kept`. No older object may refer to the newer ones. If there is no room to work in, it frees nothing.
FN Value compact_since(Vm& vm, u32 start, Value kept);

}  // namespace snek
