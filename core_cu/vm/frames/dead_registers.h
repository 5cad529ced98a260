// Frees what only dead registers keep alive.
//
// The collector takes every register for a root. Which stale values they hold depends on the past: the interpreter
// overwrites a temporary that compiled code never stores. So before a task runs out of memory, they are cleared.
#pragma once

#include "memory/interpreter.h"

namespace snek {

// Call it straight after a collection. Returns whether it dropped a reference, so that another may free more. It cannot
// pause, so it gives up after a fixed amount of work, having begun with the innermost frames and their generators.
FN bool clear_dead_registers(Vm& vm);

}  // namespace snek
