// Runs one instruction by its whole generic form, and deals with its failure.
#include "vm/guarded_writes.h"
#include "vm/instructions/all.h"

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

FN void generic_step(Vm& vm) {
  i64 fuel = vm.fuel;
  u32 top = vm.top;
#ifdef SNEK_STRESS
  vm.allocations = 0;
  if (vm.stressed && vm.steps() != vm.steps_at_collection + 1) vm.allocation_quota = 0;
#endif
  Value outcome;
  for (;; vm.passes_guards = true, vm.fuel = fuel) {
    outcome = run_generic_form(vm, vm.pc[-1].op());
    vm.passes_guards = false;
    if (LIKELY(!outcome.failed())) return;
    if (LIKELY(!has_stopped_at_guard(vm)) || (outcome = check_guarded_write(vm)).failed()) break;
  }
  if (outcome == defer()) outcome = raise_error(vm, Type::Unsupported, "a namespace whose keys are not all strings");
  if (outcome == error()) return unwind(vm);
  vm.pc--, vm.fuel = fuel + 1;
  if (outcome == retry()) {
    vm.status = Status::NeedsMemory, vm.resume_status = Status::Running;
    vm.consumed = vm.top - smaller(top, vm.top);
  }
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
