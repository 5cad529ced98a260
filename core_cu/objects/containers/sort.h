// A stable sort that needs no Python code.
#pragma once

#include "objects/errors.h"

namespace snek {

// Sorts a List by its items, or by a List of as many keys if that is not None. Nothing changes if it defers.
FN Value sort_list(Vm& vm, Value list, Value keys, bool reverse);

}  // namespace snek
