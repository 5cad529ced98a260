// The instructions of arithmetic, comparison and truth, and the branches on them.
#pragma once

#include "objects/arrays/numpy.h"
#include "objects/classes/protocol.h"
#include "vm/generic_forms/step.h"
#include "vm/protocols/operations.h"

namespace snek {

template <class Place>
INLINE Operands binary_operands(Op op, const Step<Place>& step) {
  u32 code = u32(operator_of(op)), flags = step.instruction.c();
  if (!has_constant_operand(op)) return {step.b(), step.c(), code, false, bool(step.instruction.wide() & IN_PLACE)};
  if (flags & SWAPPED) return {step.constant(), step.b(), code, false, false};
  return {step.b(), step.constant(), code, false, bool(flags & IN_PLACE)};
}

template <class Generic>
INLINE Value generic_binary(Op op, const Generic& step) {
  Vm& vm = step.vm;
  Operands operands = binary_operands(op, step);
  i64 fuel = vm.fuel;
  Value result = ASK_ONCE(builtin_binary(vm, BinaryOp(operands.op), operands.in_place, operands.left, operands.right));
  if (result != defer()) return step.store(result);
  OUT_OF_LINE;
  vm.fuel = fuel;
  return step.deliver(operator_by_protocol(vm, operands), step.into_a(Continuation::Operator));
}

#define OPERATOR_FORMS(name)                                    \
  GENERIC_FORM(name) { return generic_binary(Op::name, step); } \
  GENERIC_FORM(name##Const) { return generic_binary(Op::name##Const, step); }
BINARY_OPERATORS(OPERATOR_FORMS)
#undef OPERATOR_FORMS

GENERIC_FORM(Unary) {
  OUT_OF_LINE;
  return step.store(apply_unary(vm, UnaryOp(step.instruction.c()), step.b()));
}

template <class Generic>
INLINE Value deliver_truth(const Generic& step, Value value, Destination destination) {
  Value truth = ASK_ONCE(truth_of(step.vm, value));
  if (truth != defer()) return step.deliver(truth, destination);
  OUT_OF_LINE;
  Value called = call_for_truth(step.vm, value, destination);
  return called.failed() ? step.deliver(called, destination) : called;
}

GENERIC_FORM(Not) { return deliver_truth(step, step.b(), step.into_a(Continuation::Truth, false)); }

GENERIC_FORM(JumpIf) { return deliver_truth(step, step.a(), {Continuation::Branch, 0, step.instruction.c() != 0}); }

SIMPLE_FORM(Is) { step.a() = boolean((step.b() == step.c()) != bool(step.instruction.wide())); }
SIMPLE_FORM(Jump) { step.jump_if(true); }
SIMPLE_FORM(JumpIfNone) { step.jump_if(step.a().is_none() == bool(step.instruction.c())); }
SIMPLE_FORM(JumpIfIs) { step.jump_if((step.a() == step.b()) == bool(step.instruction.c())); }

// The three instructions that compare.
INLINE constexpr bool is_comparison(Op op) {
  return op == Op::Compare || op == Op::JumpCompare || op == Op::JumpCompareConst;
}

INLINE u32 condition_of(Op op, Instruction instruction) {
  return op == Op::Compare ? u32(instruction.wide()) : instruction.c();
}

template <class Place>
INLINE Operands compared_operands(Op op, const Step<Place>& step) {
  u32 code = u32(comparison_of(condition_of(op, step.instruction)));
  if (op == Op::Compare) return {step.b(), step.c(), code, true, false};
  return {step.a(), op == Op::JumpCompare ? step.b() : step.near_constant(), code, true, false};
}

template <class Place>
INLINE Destination operator_destination(Op op, const Step<Place>& step) {
  if (op != Op::JumpCompare && op != Op::JumpCompareConst) return step.into_a(Continuation::Operator);
  return {Continuation::Branch, 0, truth_wanted(step.instruction.c())};
}

template <class Generic>
INLINE Value generic_comparison(Op op, const Generic& step) {
  Vm& vm = step.vm;
  Operands operands = compared_operands(op, step);
  i64 fuel = vm.fuel;
  Comparison comparison = Comparison(operands.op);
  Value result = ASK_ONCE(op == Op::Compare ? compare_for_value(vm, comparison, operands.left, operands.right)
                                            : compare(vm, comparison, operands.left, operands.right));
  if (result != defer() && result != not_implemented()) return step.deliver(result, operator_destination(op, step));
  OUT_OF_LINE;
  vm.fuel = fuel;
  return step.deliver(operator_by_protocol(vm, operands), operator_destination(op, step));
}

GENERIC_FORM(Compare) { return generic_comparison(Op::Compare, step); }

GENERIC_FORM(JumpCompare) { return generic_comparison(Op::JumpCompare, step); }

GENERIC_FORM(JumpCompareConst) { return generic_comparison(Op::JumpCompareConst, step); }

}  // namespace snek
