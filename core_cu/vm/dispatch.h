// The interpreter's inner loop, which each port inlines. It is put together from opcodes.def and vm/instructions/.
//
// Instructions run in blocks. A block ends at a jump or a call, where paths join, or where no fast path applies.
#pragma once

#include "vm/instructions/all.h"

namespace snek {

// Goes where a form's Flow leads. Each form gives only constants, so the compiler turns this into direct jumps.
#define FOLLOW(form)                                         \
  {                                                          \
    Flow flow = form;                                        \
    if (flow == Flow::Next && ONE_STEP) return Flow::Jumped; \
    if (flow == Flow::Next) continue;                        \
    if (flow == Flow::CallValue) goto CallValue;             \
    if (flow == Flow::Search) goto Search;                   \
    if (flow == Flow::CompareObjects) goto CompareObjects;   \
    if (flow == Flow::OperatorMethod) goto OperatorMethod;   \
    if (flow == Flow::EnterFunction) goto EnterFunction;     \
    if (flow == Flow::Resume) goto Resume;                   \
    return flow;                                             \
  }

// Runs fast forms to the end of the block, or just one. If it gives Generic or Native, the instruction before the pc
// is still to be done, by finish_block().
template <bool ONE_STEP = false>
INLINE Flow run_block(Vm& vm, HotState& hot) {
  Instruction instruction = hot.fetch();
  for (Op op = instruction.op();; instruction = hot.fetch(), op = instruction.marked_op()) {
    FastStep step(vm, hot, instruction);
    switch (op) {
#define OPCODE(name, ...)          \
  case Op::name:                   \
    step.fetch_second<Op::name>(); \
    [[maybe_unused]] name##_form : FOLLOW(fast_form(Opcode<Op::name>(), step));
#define VARIANT(other, name, ...) \
  case Op::name: step.fetch_second<Op::name>(); goto other##_form;
#include "bytecode/opcodes.def"
#undef OPCODE
      default:  // It has the mark JOIN, and so begins the next block.
        hot.pc--;
        return Flow::Jumped;
    }
  CallValue:
    FOLLOW(call_value(step));
  Search:
    FOLLOW(search(step));
  CompareObjects:
    FOLLOW(compare_objects(step));
  OperatorMethod:
    FOLLOW(call_operator_method(step));
  EnterFunction:
    FOLLOW(enter_function(step));
  Resume:
    FOLLOW(resume(step));
  }
}
#undef FOLLOW

// The binary operators share one copy.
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

// Does the instruction that a block left undone. Returns whether the interpreter is still running.
INLINE bool finish_block(Vm& vm, HotState& hot, Flow flow) {
  GenericStep<HotState, true> step = {{vm, hot, hot.last()}};
  hot.store_fuel(vm);
  if (LIKELY(!(flow == Flow::Native ? try_native_call(step) : run_inlined_generic_form(vm, step)).failed())) {
    hot.load_fuel(vm);
    return true;
  }
  hot.store(vm);
  generic_step(vm);
  hot.reload(vm);
  return vm.status == Status::Running;
}

// For an interpreter that keeps in step with no other. Runs instructions until the fuel is gone or the status changes,
// or just one.
template <bool ONE_STEP>
static FN void run_blocks(Vm& vm) {
  HotState hot;
  hot.image = vm.image;
  hot.load(vm);
  for (bool running = true; running;) {
    Flow flow = run_block<ONE_STEP>(vm, hot);
    running = (LIKELY(flow == Flow::Jumped) || finish_block(vm, hot, flow)) && hot.has_fuel() && !ONE_STEP;
  }
  hot.store(vm);
}

}  // namespace snek
