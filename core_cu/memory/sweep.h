// Gives back at once the scratch that a native used, so that the next one finds the same memory in the cache.
#pragma once

#include "memory/heap.h"

namespace snek {

// Drops all that was allocated from the word `start` on, except what `kept` reaches, and gives `kept` as it has moved.
// Nothing older may refer to any of it. Without room to work in, it leaves the garbage to the collector.
FN Value sweep_since(Vm& vm, u32 start, Value kept);

}  // namespace snek
