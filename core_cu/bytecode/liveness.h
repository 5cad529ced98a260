// Liveness analysis: finds which registers of a waiting frame still matter. The others may hold stale values that
// earlier frames left behind.
//
// A frame waits inside an instruction: for a callee, or as a suspended generator. These functions search the code's
// control flow for one register at a time.
#pragma once

#include "bytecode/operands.h"
#include "memory/heap.h"

namespace snek {

struct WaitingFrame {
  const Code* code;
  u32 index;         // of the instruction
  bool will_repeat;  // it has not begun, so it still needs all its operands
};

INLINE u32 liveness_scratch_words(const Code* code) { return code->instruction_count / 32 + 2; }

// Whether the register may be read before it is next written.
FN bool is_live(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch);

// Whether every path from the code's start to the instruction writes the register. Parameters count as written.
FN bool is_surely_written(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch);

// Whether any path does.
FN bool may_be_written(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch);

}  // namespace snek
