// Dates, times and spans as keys. Their classes are written in Python, so sorting, searching and hashing them would
// otherwise leave the natives for Python code.
//
// Such a class has the attribute `_keyed_by_ticks_`, a Tuple of itself, the slot of an instance's zone or 0 if there is
// none, and two ints. Its hash is the ticks divided by the first of those, modulo the second, unless they are 0. The
// ticks are in the first slot. A subclass may override any of this, so it is left to Python code.
#pragma once

#include "memory/heap.h"

namespace snek {

// Replaces two instances with their ticks, if those decide how they compare.
FN void reduce_to_ticks(Vm& vm, Value& left, Value& right);

// Gives the hash as a small int, or else Empty.
FN Value hash_of_ticks(Vm& vm, Value instance);

}  // namespace snek
