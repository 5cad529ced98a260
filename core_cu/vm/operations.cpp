#include "vm/operations.h"

#include "objects/class.h"
#include "objects/complex.h"
#include "objects/number.h"
#include "objects/protocol.h"
#include "objects/strings.h"
#include "vm/call.h"

namespace snek {

// Added to an operator's number, for the prelude.
constexpr u32 IN_PLACE_CODE = 16, LEFT_TRIED_CODE = 8;

INLINE bool has_own_methods(Value value) { return value.is(Kind::Instance) || value.is(Kind::Class); }

FN Value primitive_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  if (left.is_number() && right.is_number()) return number_binary(vm, op, left, right);
  if (is_string(left) || (is_string(right) && left.is_number())) return string_binary(vm, op, in_place, left, right);
  return container_binary(vm, op, in_place, left, right);
}

INLINE Operands read_operands(Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  const Value* constants = reinterpret_cast<const Value*>(pc);
  Op op = instruction.op();
  if (op == Op::JumpCompare || op == Op::JumpCompareConst) {
    Value right = op == Op::JumpCompare ? at(frame, instruction.b()) : constants[instruction.near_constant()];
    return {at(frame, instruction.a()), right, u32(comparison_of(instruction.c())), true, false};
  }
  Value first = at(frame, instruction.b());
  if (op == Op::Compare)
    return {first, at(frame, instruction.c()), u32(comparison_of(instruction.wide())), true, false};
  if (op < Op::AddConst) {
    return {first, at(frame, instruction.c()), u32(op) - u32(Op::Add), false, bool(instruction.wide() & IN_PLACE)};
  }
  Value constant = constants[instruction.wide()];
  bool swapped = instruction.c() & SWAPPED;
  return {swapped ? constant : first, swapped ? first : constant, u32(op) - u32(Op::AddConst), false,
          bool(instruction.c() & IN_PLACE)};
}

FN Operands operands_at(Value* frame, const Instruction* pc) { return read_operands(frame, pc); }

// Empty unless this is an augmented assignment for which the left operand has a method of its own.
static FN Value in_place_method(Vm& vm, const Operands& operands) {
  if (!operands.in_place) return empty();
  return find_in_class(vm, class_of(vm, operands.left), vm.name(Name(u32(Name::iadd_) + operands.op)));
}

INLINE Value operator_code(const Operands& operands) {
  return small_int(operands.op + operands.in_place * IN_PLACE_CODE);
}

// The left operand's method, if it is plain that the protocol would try that first; else Empty.
static FN Value first_method(Vm& vm, const Operands& operands) {
  if (!operands.left.is(Kind::Instance)) return empty();
  Value cls = class_of(vm, operands.left), other = class_of(vm, operands.right);
  if (cls != other && is_subclass(vm, other, cls)) return empty();
  Name first = operands.is_comparison ? Name::lt_ : Name::add_;
  Value method = in_place_method(vm, operands);
  if (method.is_empty()) method = find_in_class(vm, cls, vm.name(Name(u32(first) + operands.op)));
  return method.is(Kind::Function) ? method : empty();
}

INLINE Value builtin_binary(Vm& vm, const Operands& operands) {
  // An instance on the right may have its say first, unless it is being formatted.
  bool formats = BinaryOp(operands.op) == BinaryOp::Modulo && is_string(operands.left);
  if (has_own_methods(operands.left) || (has_own_methods(operands.right) && !formats))
    return complex_binary(vm, BinaryOp(operands.op), operands.left, operands.right);
  Value result = primitive_binary(vm, BinaryOp(operands.op), operands.in_place, operands.left, operands.right);
  return result == not_implemented() ? defer() : result;
}

// The number within an instance, such as a member of an IntEnum, whose class leaves this operator to int or float.
INLINE Value inherited_operand(Vm& vm, Value operand, Name first, u32 op) {
  return operand.is(Kind::Instance) ? stand_in_for(vm, operand, Name(u32(first) + op)) : operand;
}

static FN Value inherited_arithmetic(Vm& vm, const Operands& operands) {
  if (operands.in_place && operands.left.is(Kind::Instance)) return defer();
  Value left = inherited_operand(vm, operands.left, Name::add_, operands.op);
  if (!left.is_number()) return defer();
  Value right = inherited_operand(vm, operands.right, Name::radd_, operands.op);
  return right.is_number() ? number_binary(vm, BinaryOp(operands.op), left, right) : defer();
}

FN Value try_builtin_operator(Vm& vm, Value* frame, const Instruction* pc) {
  Operands operands = read_operands(frame, pc);
  if (operands.left.is_number() && operands.right.is_number()) {
    Value result = number_binary(vm, BinaryOp(operands.op), operands.left, operands.right);
    return result == not_implemented() ? defer() : result;
  }
  bool joins = BinaryOp(operands.op) == BinaryOp::Add && operands.left.is(Kind::Str) && operands.right.is(Kind::Str);
  return joins ? add_strs(vm, operands.left, operands.right) : builtin_binary(vm, operands);
}

FN Value apply_operator(Vm& vm, const Operands& operands) {
  Value left = operands.left, right = operands.right;
  i64 fuel = vm.fuel;
  Value result =
      operands.is_comparison ? compare(vm, Comparison(operands.op), left, right) : builtin_binary(vm, operands);
  if (result != defer() && result != not_implemented()) return result;
  vm.fuel = fuel;
  Value method = first_method(vm, operands);
  if (!method.is_empty()) return tail_call(vm, method, left, right);
  if (operands.is_comparison) return call_runtime(vm, Name::compare_objects, small_int(operands.op), left, right);
  result = inherited_arithmetic(vm, operands);
  if (result != defer() && result != not_implemented()) return result;
  return call_runtime(vm, Name::binary_operation, operator_code(operands), left, right);
}

FN Value try_other_operand(Vm& vm, Value* frame, const Instruction* pc) {
  Operands operands = operands_at(frame, pc);
  if (!operands.is_comparison) {
    Name rest = in_place_method(vm, operands).is_empty() ? Name::finish_binary : Name::ask_operands;
    return call_runtime(vm, rest, operator_code(operands), operands.left, operands.right);
  }
  return call_runtime(vm, Name::compare_objects, small_int(operands.op + LEFT_TRIED_CODE), operands.left,
                      operands.right);
}

FN Value apply_unary(Vm& vm, UnaryOp op, Value operand) {
  Value result =
      operand.is_number() ? number_unary(vm, op, operand) : call_special(vm, Name(u32(Name::neg_) + u32(op)), operand);
  if (!result.is_empty() && result != not_implemented()) return result;
  return raise_error(vm, Type::TypeError, "bad operand type for unary %c: '%t'", u32("-+~"[u32(op)]), operand);
}

FN Value apply_truth(Vm& vm, Value value) {
  Value truth = truth_of(vm, value);
  return truth == defer() ? call_runtime(vm, Name::truth_by_protocol, value) : truth;
}

FN Value apply_contains(Vm& vm, Value container, Value item) {
  Value found = contains(vm, container, item);
  if (found != defer()) return found;
  Value call = call_special(vm, Name::contains_, container, item);
  return call.is_empty() ? call_runtime(vm, Name::contains_by_protocol, container, item) : call;
}

FN Value apply_get_item(Vm& vm, Value container, Value key) {
  Value item = get_item(vm, container, key);
  if (item == defer()) item = call_special(vm, Name::getitem_, container, key);
  if (!item.is_empty()) return item;
  if (container.is(Kind::Class)) return call_runtime(vm, Name::class_item, container, key);
  return raise_error(vm, Type::TypeError, "'%t' object is not subscriptable", container);
}

FN Value apply_set_item(Vm& vm, Value container, Value key, Value item) {
  Value done = item.is_empty() ? delete_item(vm, container, key) : set_item(vm, container, key, item);
  if (done != defer()) return done;
  done = call_special(vm, item.is_empty() ? Name::delitem_ : Name::setitem_, container, key, item);
  if (!done.is_empty()) return done;
  const char* lacks = item.is_empty() ? "doesn't support item deletion" : "does not support item assignment";
  return raise_error(vm, Type::TypeError, "'%t' object %z", container, lacks);
}

FN Value format_natively(Vm& vm, Value value, u32 conversion, Value spec) {
  if (conversion == 'a') return defer();
  if (conversion) {
    TextBuilder converted(vm);
    CHECK(conversion == 'r' ? write_repr(vm, converted, value) : write_str(vm, converted, value));
    value = TRY(converted.finish());
  }
  Text text = text_of(vm, spec);
  if (value.is(Kind::Str) && text.length == 0) return value;
  TextBuilder out(vm);
  CHECK(write_formatted(vm, out, value, text));
  return out.finish();
}

FN Value apply_format(Vm& vm, Value value, u32 conversion, Value spec) {
  Value text = format_natively(vm, value, conversion, spec);
  return text == defer() ? call_runtime(vm, Name::format_field, value, small_int(conversion), spec) : text;
}

}  // namespace snek
