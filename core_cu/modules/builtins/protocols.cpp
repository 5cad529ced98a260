// The special methods of the builtin types. extend() in the prelude gives each class its own copies of these.
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"
#include "objects/numbers/number.h"
#include "objects/text/strings.h"
#include "vm/calls/call.h"
#include "vm/protocols/operations.h"

namespace snek {

// Evaluates to the receiver's payload. An instance without one is an error, since it would only lead back to the same
// special method.
#define SELF                                                                                       \
  ({                                                                                               \
    Value self_ = unwrap_subclass(vm, args[0]);                                                    \
    if (self_.is(Kind::Instance))                                                                  \
      return raise_error(vm, Type::TypeError, "descriptor doesn't apply to a '%t' object", self_); \
    self_;                                                                                         \
  })

INLINE Value none_unless_failed(Value outcome) { return outcome.failed() ? outcome : none(); }

static FN Value protocol_len(Vm& vm, Args args) { return length_of(vm, SELF); }
static FN Value protocol_bool(Vm& vm, Args args) { return truth_of(vm, SELF); }
static FN Value protocol_contains(Vm& vm, Args args) { return contains(vm, SELF, args[1]); }
static FN Value protocol_setitem(Vm& vm, Args args) { return none_unless_failed(set_item(vm, SELF, args[1], args[2])); }
static FN Value protocol_delitem(Vm& vm, Args args) { return none_unless_failed(delete_item(vm, SELF, args[1])); }

static FN Value protocol_getitem(Vm& vm, Args args) {
  Value self = SELF;
  if (!self.is(Kind::Dict) || self == args[0]) return get_item(vm, self, args[1]);
  Value found = dict_get(vm, self, args[1]);
  if (found.is_empty()) found = call_special(vm, Name::missing_, args[0], args[1]);
  return found.is_empty() ? raise_with(vm, Type::KeyError, args[1]) : found;
}

static FN Value protocol_iter(Vm& vm, Args args) {
  Value self = SELF;
  return self.is(Kind::Iterator) || self.is(Kind::Generator) ? args[0] : make_iterator(vm, self);
}

static FN Value protocol_next(Vm& vm, Args args) {
  Value self = SELF;
  if (self.is(Kind::Generator)) return tail_call(vm, self, none());
  if (!self.is(Kind::Iterator)) return defer();
  Cursor cursor;
  CHECK(open_cursor(vm, self, cursor));
  Value item = advance(vm, cursor);
  return item.is_empty() ? raise_with(vm, Type::StopIteration, empty()) : item;
}

static FN Value protocol_hash(Vm& vm, Args args) {
  i64 hash;
  CHECK(hash_of(vm, SELF, hash));
  return make_int(vm, hash);
}

static FN Value protocol_repr(Vm& vm, Args args) {
  Value self = SELF;
  // These show the name of their class.
  if (self != args[0] && (self.is(Kind::Set) || self.is(Kind::FrozenSet) || self.is(Kind::ByteArray))) return defer();
  TextBuilder out(vm);
  CHECK(write_repr(vm, out, self));
  return out.finish();
}

static FN Value protocol_str(Vm& vm, Args args) {
  Value self = SELF;
  return self.is(Kind::Str) ? self : protocol_repr(vm, args);
}

static FN Value protocol_format(Vm& vm, Args args) {
  Value self = SELF, spec = unwrap_subclass(vm, args[1]);
  if (!spec.is(Kind::Str)) return raise_error(vm, Type::TypeError, "__format__() argument must be str, not %t", spec);
  if (self != args[0] && text_of(vm, spec).length == 0) return tail_call(vm, vm.type(Type::Str), args[0]);
  TextBuilder out(vm);
  CHECK(write_formatted(vm, out, self, text_of(vm, spec)));
  return out.finish();
}

static FN Value unary_method(Vm& vm, Args args, UnaryOp op) {
  Value self = SELF;
  return self.is_number() ? number_unary(vm, op, self) : defer();
}

// Whether a number's method returns NotImplemented for this operand. For example, an int does so for a float.
INLINE bool defers_to_operand(Value self, Value other) {
  return self.is_number() && (self.is_integer() ? !other.is_integer() : !other.is_number());
}

static FN Value comparison_method(Vm& vm, Args args, Comparison comparison) {
  Value self = SELF, other = unwrap_subclass(vm, args[1]);
  if (other.is(Kind::Class) || defers_to_operand(self, other)) return not_implemented();
  bool is_view = self.is(Kind::DictKeys) || self.is(Kind::DictItems);
  return other.is(Kind::Instance) && !is_view ? not_implemented()
                                              : compare(vm, comparison, self, other, Comparing::Method);
}

enum class Form : u8 { Forward, Reflected, InPlace };

static FN Value binary_method(Vm& vm, Args args, BinaryOp op, Form form) {
  Value self = SELF, other = unwrap_subclass(vm, args[1]);
  if (defers_to_operand(self, other)) return not_implemented();
  if (op == BinaryOp::Multiply && is_string(self) && other.is(Kind::Instance) && form != Form::InPlace) return defer();
  if (form == Form::Reflected)
    return other.is(Kind::Instance) && op != BinaryOp::Multiply && self.kind() < Kind::DictKeys
               ? not_implemented()
               : primitive_binary(vm, op, false, other, self);
  // These take the other operand as it is: its own __str__ or __iter__ counts.
  if ((op == BinaryOp::Modulo && is_string(self) && !other.is(Kind::Tuple)) ||
      (form == Form::InPlace && self.is(Kind::List)))
    other = args[1];
  Value result = primitive_binary(vm, op, form == Form::InPlace, self, other);
  return form == Form::InPlace && result == self ? args[0] : result;
}

template <UnaryOp OP>
static FN Value unary(Vm& vm, Args args) {
  return unary_method(vm, args, OP);
}
template <Comparison COMPARISON>
static FN Value comparing(Vm& vm, Args args) {
  return comparison_method(vm, args, COMPARISON);
}
template <BinaryOp OP, Form FORM>
static FN Value binary(Vm& vm, Args args) {
  return binary_method(vm, args, OP, FORM);
}

// clang-format off
#define PLAIN(name, count) {"_protocol." #name, protocol_##name, count, count}
#define UNARY(name, op) {"_protocol." #name, unary<UnaryOp::op>, 1, 1}
#define COMPARING(name, op) {"_protocol." #name, comparing<Comparison::op>, 2, 2}
#define BINARY(name, op) \
  {"_protocol." #name, binary<BinaryOp::op, Form::Forward>, 2, 2}, {"_protocol.r" #name, binary<BinaryOp::op, Form::Reflected>, 2, 2}
#define IN_PLACE_TOO(name, op) BINARY(name, op), {"_protocol.i" #name, binary<BinaryOp::op, Form::InPlace>, 2, 2}

NATIVE_TABLE(protocols,
  PLAIN(len, 1), PLAIN(bool, 1), PLAIN(contains, 2), PLAIN(getitem, 2), PLAIN(setitem, 3), PLAIN(delitem, 2),
  PLAIN(iter, 1), PLAIN(next, 1), PLAIN(hash, 1), PLAIN(repr, 1), PLAIN(str, 1), PLAIN(format, 2),
  UNARY(neg, Negative), UNARY(pos, Positive), UNARY(invert, Invert), UNARY(abs, Absolute),
  COMPARING(lt, Less), COMPARING(le, LessEqual), COMPARING(eq, Equal), COMPARING(ne, NotEqual), COMPARING(gt, Greater),
  COMPARING(ge, GreaterEqual),
  IN_PLACE_TOO(add, Add), IN_PLACE_TOO(sub, Subtract), IN_PLACE_TOO(mul, Multiply), IN_PLACE_TOO(and, And),
  IN_PLACE_TOO(or, Or), IN_PLACE_TOO(xor, Xor), BINARY(truediv, Divide), BINARY(floordiv, FloorDivide),
  BINARY(mod, Modulo), BINARY(lshift, ShiftLeft), BINARY(rshift, ShiftRight), BINARY(pow, Power));
// clang-format on

}  // namespace snek
