// An interpreter inside someone else's kernel: what pysnek/include/pysnek.cuh calls its record.
#pragma once

#include "../pysnek/include/pysnek.cuh"
#include "runtime/lifecycle.h"

namespace snek {

// The places in the image's programs: see patches/runtime/_embedding.py.
enum class Entry : u32 { Run, Evaluate, Call };

// The places in Vm::root_stack.
enum EmbeddedRoot : u32 { BALLAST_ROOT, ERROR_ROOT, EMBEDDED_ROOT_COUNT };

// The two halves of the heap follow it.
struct alignas(32) Embedded {
  u64 mark;  // tells a record from memory that holds none
  Vm vm;
};

// Calls a function of two parameters until it has Returned or Raised for good.
FN void run_to_end(Vm& vm, Value function, Value first, Value second, i64 steps);

// A whole collection, while no frames are running.
FN void collect_now(Vm& vm);

FN pysnek::Result failure(const char* type, const char* message);

// Of an interpreter that has Returned or Raised. Its texts lie in the idle half of the heap.
FN pysnek::Result take_result(Vm& vm);

}  // namespace snek
