// Runs compiled code on the CPU.
#pragma once

#include "memory/interpreter.h"

namespace snek {

// What a lane keeps from one call to the next.
struct CompiledProgress {
  u32 segment = 0;  // the one that its task is about to run
  u64 steps = 0;    // in compiled code
};

// Like run_on_host(), for a task whose job has compiled code.
void run_with_segments(Vm& vm, CompiledProgress& progress);

}  // namespace snek
