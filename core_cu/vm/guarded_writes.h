// Decides whether a write that was stopped at a guard is allowed: see memory/copy_on_write/guards.h.
#pragma once

#include "memory/copy_on_write/guards.h"

namespace snek {

// Raises the error, or gives None if the write is allowed.
FN Value check_guarded_write(Vm& vm);

}  // namespace snek
