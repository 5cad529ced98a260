// Runs one instruction by its whole generic form, and deals with its failure.
#include "vm/generic_forms/all.h"
#include "vm/guarded_writes.h"

namespace snek {

template <Op OP>
INLINE Value run_generic_form(Vm& vm) {
  StoredPlace place = {vm.frame, vm.pc};
  return generic_form(Opcode<OP>(), vm, GenericStep<StoredPlace, false>{{vm, place, vm.pc[-1]}});
}

INLINE Value run_generic_form(Vm& vm, Op op) {
  switch (op) {
#define OPCODE(name, ...) \
  case Op::name: return run_generic_form<Op::name>(vm);
#include "bytecode/opcodes.def"
#undef OPCODE
    default: return defer();
  }
}

// Whether the generic form follows the rules of memory/pausing/checkpoints.h. A call leaves that to the native that it
// reaches.
INLINE bool can_pause(Op op) {
  switch (op) {
    case Op::Unary:
    case Op::Contains:
    case Op::GetItem:
    case Op::GetItemConst:
    case Op::SetItem:
    case Op::DeleteItem:
    case Op::ListAppend:
    case Op::SetAdd:
    case Op::BuildString:
    case Op::CallSpread:
    case Op::Format: return true;
    default: return is_binary_operator(op) || is_comparison(op);
  }
}

INLINE bool is_call(Op op) { return op == Op::Call || op == Op::CallMethod || op == Op::CallKeywords; }

// Prepares to run an instruction that has been interrupted. A write that has passed a guard cannot pause, since it
// would stop at the guard again.
static FN Value choose_pace(Vm& vm) {
  Op op = vm.pc[-1].op();
  if (vm.passes_guards || !(can_pause(op) || is_call(op))) {
    vm.checkpoints = none(), vm.pacing.is_interrupted = false;
  } else {
    CHECK(begin_piece(vm));
  }
  set_pace(vm, can_pause(op) && !vm.checkpoints.is_none() ? Pace::Checkpointed : Pace::Uninterrupted);
  return none();
}

FN void generic_step(Vm& vm) {
  i64 fuel = vm.fuel;
  u32 top = vm.top;
#ifdef SNEK_STRESS
  vm.allocations = 0;
  if (vm.stressed && vm.steps() != vm.steps_at_collection + 1) vm.allocation_quota = 0;
#endif
  Value outcome;
  for (;; vm.fuel = fuel) {
    bool is_long = vm.pacing.is_interrupted || !vm.checkpoints.is_none();
    outcome = UNLIKELY(is_long) ? choose_pace(vm) : none();
    if (LIKELY(!outcome.failed())) outcome = run_generic_form(vm, vm.pc[-1].op());
    vm.has_deferred = false;
    if (UNLIKELY(vm.pacing.is_interrupted) && !is_long && outcome == retry()) continue;
    vm.passes_guards = false;
    if (LIKELY(!outcome.failed() && !is_long)) return;
    vm.consumed = vm.top - smaller(top, vm.top);
    if (is_long && end_piece(vm, outcome)) {
      // Handing back the fuel lets the lane be suspended.
      vm.pc--, vm.reserve += fuel + 2, vm.fuel = -1;
      return;
    }
    if (!outcome.failed()) return;
    if (UNLIKELY(has_stopped_at_export(vm))) {
      vm.fuel = fuel, outcome = check_resize(vm);
      if (!outcome.failed()) return;
      break;
    }
    if (LIKELY(!has_stopped_at_guard(vm)) || (outcome = check_guarded_write(vm)).failed()) break;
    vm.passes_guards = true;
  }
  if (outcome == defer()) outcome = raise_error(vm, Type::Unsupported, "a namespace whose keys are not all strings");
  if (outcome == error()) return unwind(vm);
  vm.pc--, vm.fuel = fuel + 1;
  if (outcome == retry()) vm.status = Status::NeedsMemory, vm.resume_status = Status::Running;
}

FN void deliver(Vm& vm, Value result, Destination destination) {
  StoredPlace place = {vm.frame, vm.pc};
  deliver_to(Step<StoredPlace>{vm, place, vm.pc[-1]}, result, destination);
}

FN Operands operands_at(Vm& vm, Value* frame, const Instruction* pc) {
  StoredPlace place = {frame, pc};
  Step<StoredPlace> step = {vm, place, pc[-1]};
  Op op = step.instruction.op();
  return is_comparison(op) ? compared_operands(op, step) : binary_operands(op, step);
}

}  // namespace snek
