// The interpreter's inner loop, which each port inlines. It is put together from opcodes.def, vm/fast_forms/
// and vm/generic_forms/.
//
// Instructions run in blocks. A block ends at a jump or a call, where paths join, or where no fast path applies.
#pragma once

#include "vm/fast_forms/frame_changes.h"
#include "vm/generic_forms/all.h"

namespace snek {

// Runs fast forms until the block ends, or for one instruction if ONE_STEP is set. Unless it returns Exit::Jumped, the
// caller must then call finish_block().
template <bool ONE_STEP = false>
INLINE Exit run_block(Vm& vm, HotState& hot) {
  Instruction instruction = hot.fetch();
  for (Op op = instruction.op();; instruction = hot.fetch(), op = instruction.marked_op()) {
    FastStep step(vm, hot, instruction);  // If it were const, GCC would keep it and `hot` in memory.
    const Heap& heap = step.heap;
    Value second;
    SearchRequest search;
    OperatorRequest operation;
    CallRequest call;
    search.method = empty();
    switch (op) {
#define OPCODE(...)
#define SIMPLE_OPCODE(name, ...)           \
  case Op::name:                           \
    simple_form(Opcode<Op::name>(), step); \
    if (jumps(Op::name)) JUMPED;           \
    NEXT
#include "bytecode/opcodes.def"
#undef OPCODE

#include "vm/fast_forms/attributes.inc"
#include "vm/fast_forms/calls.inc"
#include "vm/fast_forms/displays.inc"
#include "vm/fast_forms/exceptions.inc"
#include "vm/fast_forms/generators.inc"
#include "vm/fast_forms/loops.inc"
#include "vm/fast_forms/operators.inc"
#include "vm/fast_forms/subscripts.inc"
#include "vm/fast_forms/variables.inc"

      default:
        if (u32(op) < Instruction::JOIN) GENERIC;
        hot.pc--;  // It begins the next block.
        JUMPED;
    }
  }
}

// Runs the inlined part of a generic form. All binary operators share one copy of the code.
INLINE Value run_inlined_generic_form(Vm& vm, const GenericStep<HotState, true>& step) {
  switch (step.instruction.op()) {
#define OPCODE(name, ...)                    \
  case Op::name:                             \
    if (is_binary_operator(Op::name)) break; \
    return generic_form(Opcode<Op::name>(), vm, step);
#include "bytecode/opcodes.def"
#undef OPCODE
    default: return defer();
  }
  return generic_binary(step.instruction.op(), step);
}

// Runs the instruction that run_block() could not. Returns whether the interpreter is still running.
INLINE bool finish_block(Vm& vm, HotState& hot, Exit exit) {
  GenericStep<HotState, true> step = {{vm, hot, hot.last()}};
  hot.store_fuel(vm);
  if (LIKELY(!(exit == Exit::Native ? try_native_call(step) : run_inlined_generic_form(vm, step)).failed())) {
    hot.load_fuel(vm);
    return true;
  }
  hot.store(vm);
  generic_step(vm);
  hot.reload(vm);
  return vm.status == Status::Running;
}

// The loop for an interpreter that runs alone, and not as part of a warp. It runs until the fuel is gone or the status
// changes, or for one instruction if ONE_STEP is set.
template <bool ONE_STEP>
static FN void run_blocks(Vm& vm) {
  HotState hot;
  hot.image = vm.image;
  hot.load(vm);
  for (bool running = true; running;) {
    Exit exit = run_block<ONE_STEP>(vm, hot);
    running = (LIKELY(exit == Exit::Jumped) || finish_block(vm, hot, exit)) && hot.has_fuel() && !ONE_STEP;
  }
  hot.store(vm);
}

}  // namespace snek
