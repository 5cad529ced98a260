// The state of an interpreter that is embedded in a user's kernel. pysnek/include/pysnek.cuh calls this its record.
#pragma once

#include "../pysnek/include/pysnek.cuh"
#include "runtime/lifecycle.h"

namespace snek {

// The places in the image's programs: see patches/runtime/_embedding.py.
enum class Entry : u32 { Run, Evaluate, Call };

// The places in Vm::root_stack.
enum EmbeddedRoot : u32 { EMERGENCY_RESERVE_ROOT, ERROR_ROOT, EMBEDDED_ROOT_COUNT };

// The two halves of the heap follow it.
struct alignas(32) Embedded {
  u64 mark;  // distinguishes a record from uninitialized memory
  Vm vm;
};

// Calls a function of two parameters, and runs until its result or its error is final.
FN void run_to_end(Vm& vm, Value function, Value first, Value second, i64 steps);

// Runs a full collection. No frames may be running.
FN void collect_now(Vm& vm);

FN pysnek::Result failure(const char* type, const char* message);

// Returns the Result of an interpreter that has Returned or Raised. Its strings lie in the unused half of the heap.
FN pysnek::Result take_result(Vm& vm);

}  // namespace snek
