// The instructions of arithmetic, comparison and truth, and the branches on them.
#pragma once

#include "objects/protocol.h"
#include "vm/instructions/step.h"
#include "vm/operations.h"
#include "vm/ops/protocols.h"

namespace snek {

template <class Place>
INLINE Operands binary_operands(Op op, const Step<Place>& step) {
  u32 code = u32(operator_of(op)), flags = step.instruction.c();
  if (!has_constant_operand(op)) return {step.b(), step.c(), code, false, bool(step.instruction.wide() & IN_PLACE)};
  if (flags & SWAPPED) return {step.constant(), step.b(), code, false, false};
  return {step.b(), step.constant(), code, false, bool(flags & IN_PLACE)};
}

template <BinaryOp OPERATOR>
INLINE Flow fast_binary(FastStep& step) {
  // Numbers may be swapped freely, since only commutative operators are.
  Value left = step.b(), right = step.second, result;
  if (OPERATOR == BinaryOp::Power && has_constant_operand(step.instruction.op()) && right == small_int(2) &&
      try_square(left, result))
    return step.store(result);
  if (OPERATOR == BinaryOp::Power || OPERATOR == BinaryOp::MatrixMultiply) return Flow::Generic;
  if (LIKELY(both_ints(left, right)) && OPERATOR != BinaryOp::Divide)
    return LIKELY(integer_operation<OPERATOR>(left, right, result)) ? step.store(result) : Flow::Generic;
  if (LIKELY(mixed_operation<OPERATOR>(left, right, result))) return step.store(result);
  step.operation = {left, right, 0, method_of(OPERATOR)};
  return Flow::OperatorMethod;
}

template <class Generic>
INLINE Value generic_binary(Op op, const Generic& step) {
  Vm& vm = step.vm;
  Operands operands = binary_operands(op, step);
  i64 fuel = vm.fuel;
  Value result = builtin_binary(vm, BinaryOp(operands.op), operands.in_place, operands.left, operands.right);
  if (result != defer()) return step.store(result);
  OUT_OF_LINE;
  vm.fuel = fuel;
  return step.deliver(operator_by_protocol(vm, operands), step.into_a(Continuation::Operator));
}

#define OPERATOR_FORMS(name)                                    \
  FAST_FORM(name) { return fast_binary<BinaryOp::name>(step); } \
  GENERIC_FORM(name) { return generic_binary(Op::name, step); } \
  GENERIC_FORM(name##Const) { return generic_binary(Op::name##Const, step); }
BINARY_OPERATORS(OPERATOR_FORMS)
#undef OPERATOR_FORMS

FAST_FORM(Unary) {
  Value result;
  bool applies = UnaryOp(step.instruction.c()) == UnaryOp::Negative && try_negate(step.b(), result);
  return applies ? step.store(result) : Flow::Generic;
}
GENERIC_FORM(Unary) {
  OUT_OF_LINE;
  return step.store(apply_unary(vm, UnaryOp(step.instruction.c()), step.b()));
}

template <class Generic>
INLINE Value deliver_truth(const Generic& step, Value value, Destination destination) {
  Value truth = truth_of(step.vm, value);
  if (truth != defer()) return step.deliver(truth, destination);
  OUT_OF_LINE;
  return step.deliver(call_runtime(step.vm, Name::truth_by_protocol, value), destination);
}

FAST_FORM(Not) {
  Answer truth = try_truth(step.heap, step.b());
  return truth == UNKNOWN ? Flow::Generic : step.store(boolean(truth == NO));
}
GENERIC_FORM(Not) { return deliver_truth(step, step.b(), step.into_a(Continuation::Truth, false)); }

FAST_FORM(JumpIf) {
  Answer truth = try_truth(step.heap, step.a());
  return truth == UNKNOWN ? Flow::Generic : step.branch(truth == step.instruction.c());
}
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

INLINE Flow deliver_order(Op op, FastStep& step, u32 order, u32 condition) {
  return op == Op::Compare ? step.store(boolean(order & condition)) : step.branch(order & condition);
}

INLINE Flow fast_comparison(Op op, FastStep& step) {
  Operands operands = compared_operands(op, step);
  u32 order = order_of_numbers(operands.left, operands.right), condition = condition_of(op, step.instruction);
  if (LIKELY(order)) return deliver_order(op, step, order, condition);
  step.operation = {operands.left, operands.right, condition, Name()};
  return Flow::CompareObjects;
}

// The tail of Flow::CompareObjects.
INLINE Flow compare_objects(FastStep& step) {
  Op op = step.instruction.op();
  Comparison comparison = comparison_of(step.operation.condition);
  if (step.operation.left.is(Kind::Instance)) {
    step.operation.method = method_of(comparison);
    return Flow::OperatorMethod;
  }
  u32 order = try_order_of_objects(step.heap, comparison, step.operation.left, step.operation.right);
  return order ? deliver_order(op, step, order, step.operation.condition) : Flow::Generic;
}

// The tail of Flow::OperatorMethod.
INLINE Flow call_operator_method(FastStep& step) {
  Op op = step.instruction.op();
  bool is_binary = is_binary_operator(op);
  // Operands that are swapped or changed in place have other methods.
  if (is_binary && (has_constant_operand(op) ? step.instruction.c() : u32(step.instruction.wide())))
    return Flow::Generic;
  Value method = try_operator_method(step.heap, step.operation.left, step.operation.right, step.operation.method);
  u32 base = step.free_register() + 1;
  if (method.is_empty() || !step.place.can_enter(base + 1)) return Flow::Generic;
  step.reg(base) = step.operation.right;
  return step.enter(method, step.operation.left, base, 1, operator_destination(op, step));
}

template <class Generic>
INLINE Value generic_comparison(Op op, const Generic& step) {
  Vm& vm = step.vm;
  Operands operands = compared_operands(op, step);
  i64 fuel = vm.fuel;
  Value result = compare(vm, Comparison(operands.op), operands.left, operands.right);
  if (result != defer() && result != not_implemented()) return step.deliver(result, operator_destination(op, step));
  OUT_OF_LINE;
  vm.fuel = fuel;
  return step.deliver(operator_by_protocol(vm, operands), operator_destination(op, step));
}

FAST_FORM(Compare) { return fast_comparison(Op::Compare, step); }
GENERIC_FORM(Compare) { return generic_comparison(Op::Compare, step); }

FAST_FORM(JumpCompare) { return fast_comparison(Op::JumpCompare, step); }
GENERIC_FORM(JumpCompare) { return generic_comparison(Op::JumpCompare, step); }

FAST_FORM(JumpCompareConst) { return fast_comparison(Op::JumpCompareConst, step); }
GENERIC_FORM(JumpCompareConst) { return generic_comparison(Op::JumpCompareConst, step); }

}  // namespace snek
