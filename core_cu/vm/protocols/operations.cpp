#include "vm/protocols/operations.h"

#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/numbers/complex.h"
#include "objects/numbers/number.h"
#include "objects/text/strings.h"
#include "vm/calls/call.h"

namespace snek {

// operations.h finds an operator's methods by their places in names.def.
#define HAS_METHODS(op, name)                                                                                        \
  static_assert(method_of(BinaryOp::op) == Name::name##_ && reflected_method_of(BinaryOp::op) == Name::r##name##_ && \
                in_place_method_of(BinaryOp::op) == Name::i##name##_)

HAS_METHODS(Add, add);
HAS_METHODS(Subtract, sub);
HAS_METHODS(Multiply, mul);
HAS_METHODS(Divide, truediv);
HAS_METHODS(FloorDivide, floordiv);
HAS_METHODS(Modulo, mod);
HAS_METHODS(And, and);
HAS_METHODS(Or, or);
HAS_METHODS(Xor, xor);
HAS_METHODS(ShiftLeft, lshift);
HAS_METHODS(ShiftRight, rshift);
HAS_METHODS(Power, pow);

INLINE bool has_own_methods(Value value) { return value.is(Kind::Instance) || value.is(Kind::Class); }

FN Value primitive_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  if (left.is_number() && right.is_number()) return number_binary(vm, op, left, right);
  if (is_string(left) || (is_string(right) && left.is_number())) return string_binary(vm, op, in_place, left, right);
  return container_binary(vm, op, in_place, left, right);
}

// For an augmented assignment, returns the left operand's in-place method if it has one. Otherwise returns Empty.
static FN Value in_place_method(Vm& vm, const Operands& operands) {
  if (!operands.in_place) return empty();
  return find_in_class(vm, class_of(vm, operands.left), vm.name(in_place_method_of(BinaryOp(operands.op))));
}

INLINE Value operator_code(const Operands& operands) {
  return small_int(operands.op + operands.in_place * IN_PLACE_CODE);
}

// Returns the left operand's method if Python would certainly try that first, or else Empty.
static FN Value first_method(Vm& vm, const Operands& operands) {
  if (!operands.left.is(Kind::Instance)) return empty();
  Value cls = class_of(vm, operands.left), other = class_of(vm, operands.right);
  if (cls != other && is_subclass(vm, other, cls)) return empty();
  Name name = operands.is_comparison ? method_of(Comparison(operands.op)) : method_of(BinaryOp(operands.op));
  Value method = in_place_method(vm, operands);
  if (method.is_empty()) method = find_in_class(vm, cls, vm.name(name));
  return method.is(Kind::Function) ? method : empty();
}

// Whether the right operand of `%` is of a subclass of the left one's type that has an __rmod__ of its own.
static FN bool overrides_formatting(Vm& vm, Value left, Value right) {
  return right.is(Kind::Instance) && unwrap_subclass(vm, right).kind() == left.kind() &&
         find_special(vm, right, Name::rmod_).is(Kind::Function) &&
         find_special(vm, right, Name::rmod_) != find_special(vm, left, Name::rmod_);
}

// The operators of the classes that are written in Python, but whose commonest cases are native.
static FN Value instance_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  Value result = ndarray_binary(vm, op, in_place, left, right);
  return result == defer() ? complex_binary(vm, op, left, right) : result;
}

FN Value builtin_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  if (op == BinaryOp::Add && left.is(Kind::Str) && right.is(Kind::Str)) return add_strs(vm, left, right);
  // The method of an instance on the right may take precedence, unless the instance is being formatted with %.
  bool formats = op == BinaryOp::Modulo && is_string(left) && !overrides_formatting(vm, left, right);
  Value result = left.is_number() && right.is_number() ? number_binary(vm, op, left, right)
                 : has_own_methods(left) || (has_own_methods(right) && !formats)
                     ? instance_binary(vm, op, in_place, left, right)
                     : primitive_binary(vm, op, in_place, left, right);
  return result == not_implemented() ? defer() : result;
}

// If an instance's class inherits this operator from int or float, as an IntEnum does, returns the number that it
// wraps.
INLINE Value inherited_operand(Vm& vm, Value operand, Name method) {
  return operand.is(Kind::Instance) ? builtin_receiver_for(vm, operand, method) : operand;
}

static FN Value inherited_arithmetic(Vm& vm, const Operands& operands) {
  if (operands.in_place && operands.left.is(Kind::Instance)) return defer();
  Value left = inherited_operand(vm, operands.left, method_of(BinaryOp(operands.op)));
  if (!left.is_number()) return defer();
  Value right = inherited_operand(vm, operands.right, reflected_method_of(BinaryOp(operands.op)));
  return right.is_number() ? number_binary(vm, BinaryOp(operands.op), left, right) : defer();
}

FN Value operator_by_protocol(Vm& vm, const Operands& operands) {
  Value left = operands.left, right = operands.right;
  Value method = first_method(vm, operands);
  if (!method.is_empty()) return tail_call(vm, method, left, right);
  if (operands.is_comparison) return call_runtime(vm, Name::compare_objects, small_int(operands.op), left, right);
  Value result = inherited_arithmetic(vm, operands);
  if (result != defer() && result != not_implemented()) return result;
  return call_runtime(vm, Name::binary_operation, operator_code(operands), left, right);
}

FN Value try_other_operand(Vm& vm, Value* frame, const Instruction* pc) {
  Operands operands = operands_at(vm, frame, pc);
  if (!operands.is_comparison) {
    Name rest = in_place_method(vm, operands).is_empty() ? Name::finish_binary : Name::ask_operands;
    return call_runtime(vm, rest, operator_code(operands), operands.left, operands.right);
  }
  return call_runtime(vm, Name::compare_objects, small_int(operands.op + LEFT_TRIED_CODE), operands.left,
                      operands.right);
}

FN Value apply_unary(Vm& vm, UnaryOp op, Value operand) {
  Value result = operand.is_number() ? number_unary(vm, op, operand) : ndarray_unary(vm, op, operand);
  if (result == defer()) result = call_special(vm, method_of(op), operand);
  if (!result.is_empty() && result != not_implemented()) return result;
  return raise_error(vm, Type::TypeError, "bad operand type for unary %c: '%t'", u32("-+~"[u32(op)]), operand);
}

FN Value contains_by_protocol(Vm& vm, Value container, Value item) {
  Value call = call_special(vm, Name::contains_, container, item);
  return call.is_empty() ? call_runtime(vm, Name::contains_by_protocol, container, item) : call;
}

FN Value get_item_by_protocol(Vm& vm, Value container, Value key) {
  Value item = call_special(vm, Name::getitem_, container, key);
  if (!item.is_empty()) return item;
  if (container.is(Kind::Class)) return call_runtime(vm, Name::class_item, container, key);
  return raise_error(vm, Type::TypeError, "'%t' object is not subscriptable", container);
}

FN Value set_item_by_protocol(Vm& vm, Value container, Value key, Value item) {
  Value done = call_special(vm, item.is_empty() ? Name::delitem_ : Name::setitem_, container, key, item);
  if (!done.is_empty()) return done;
  const char* lacks = item.is_empty() ? "doesn't support item deletion" : "does not support item assignment";
  return raise_error(vm, Type::TypeError, "'%t' object %z", container, lacks);
}

FN Value format_natively(Vm& vm, Value value, u32 conversion, Value spec) {
  if (conversion == 'a') return defer();
  if (value.is_int() && spec == empty_str()) return make_decimal(vm, value.as_int());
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

}  // namespace snek
