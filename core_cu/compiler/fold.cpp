// Constant folding. An operation that would raise, or whose result would be large, is left for run time.
#include "compiler/compilation.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"

namespace snek::compiler {

constexpr u64 MAX_FOLDED_BITS = 256;

static FN bool has_only_constants(const Node* node) {
  for (const Node* child = node->first; child; child = child->next) {
    if (!child->is(Form::Constant)) return false;
  }
  return true;
}

static FN u64 size_in_bits(const Vm& vm, Value number) {
  if (number.is(Kind::BigInt)) return u64(view<BigInt>(vm, number)->length) * 32;
  if (!number.is_int()) return 1;
  return 64 - leading_zeros(u64(number.as_int() < 0 ? -number.as_int() : number.as_int()));
}

static FN bool stays_small(const Vm& vm, BinaryOp op, Value left, Value right) {
  u64 bits = size_in_bits(vm, left);
  if (bits > MAX_FOLDED_BITS || size_in_bits(vm, right) > MAX_FOLDED_BITS) return false;
  if ((op != BinaryOp::Power && op != BinaryOp::ShiftLeft) || left.is_float() || right.is_float()) return true;
  if (!right.is_int() || right.as_int() > i64(MAX_FOLDED_BITS)) return false;
  return op == BinaryOp::ShiftLeft || right.as_int() < 0 || bits * u64(right.as_int()) <= MAX_FOLDED_BITS;
}

static FN Value frozenset_of(Vm& vm, Value tuple) {
  Value first = TRY(new_set(vm, Kind::FrozenSet));
  for (Value item : tuple_items(vm, tuple)) CHECK(set_add(vm, first, item));
  // CPython rebuilds a constant frozenset from its own items, which can change their order, so do the same.
  Value second = TRY(new_set(vm, Kind::FrozenSet));
  for (const SetEntry& entry : set_entries(vm, first)) {
    if (!entry.key.is_empty()) CHECK(set_add(vm, second, entry.key));
  }
  return second;
}

// The constant that a node with constant children stands for, or Empty.
static FN Value evaluate(Compilation& shared, const Node* node) {
  Vm& vm = *shared.vm;
  if (node->is(Form::Set) || node->is(Form::Tuple)) {
    Value items = shared.tuple_of_children(node);
    return node->is(Form::Tuple) || shared.failed() ? items : frozenset_of(vm, items);
  }
  Value first = node->first->constant;
  if (node->is(Form::Slice)) return make_slice(vm, first, node->second()->constant, node->third()->constant);
  if (!first.is_number()) return empty();
  if (node->is(Form::Unary)) return number_unary(vm, UnaryOp(node->op), first);
  Value second = node->second()->constant;
  if (!second.is_number() || !stays_small(vm, BinaryOp(node->op), first, second)) return empty();
  return number_binary(vm, BinaryOp(node->op), first, second);
}

static FN bool try_to_fold(Compilation& shared, Node* node) {
  if (!has_only_constants(node) || shared.failed()) return false;
  Value earlier_exception = shared.vm->exception;
  Value value = evaluate(shared, node);
  if (shared.failed()) return false;
  shared.vm->exception = earlier_exception;
  if (value == retry()) shared.failure = value;
  if (value.failed() || value.is_empty() || value == not_implemented()) return false;
  node->form = Form::Constant;
  node->first = nullptr;
  node->constant = value;
  return true;
}

// Makes a constant of a display that is only searched or iterated, since it need not be mutable.
static FN void freeze(Compilation& shared, Node* display) {
  if (display->is(Form::Call) && display->is_folded_set) {
    display->form = Form::Constant;
    display->constant = display->second()->constant;
    display->first = nullptr;
  } else if (display->is(Form::List)) {
    display->form = Form::Tuple;
    try_to_fold(shared, display);
  } else if (display->is(Form::Set)) {
    try_to_fold(shared, display);
  }
}

// A set display of three or more constants is copied from a frozenset. CPython does that, and the order depends on it.
static FN void fold_set(Compilation& shared, Node* display) {
  if (display->child_count() < 3 || !try_to_fold(shared, display)) return;
  Position where = display->position();
  Node* call = shared.make_helper_call("set", where, shared.make_constant(where, display->constant));
  display->form = Form::Call;
  display->first = call->first;
  display->is_folded_set = true;
}

FN void fold(Compilation& shared, Node* node) {
  switch (node->form) {
    case Form::Tuple:
      if (node->op == LOAD) try_to_fold(shared, node);
      break;
    case Form::Binary:
      if (!try_to_fold(shared, node) && BinaryOp(node->op) == BinaryOp::Modulo) join_percent_format(shared, node);
      break;
    case Form::Unary:
    case Form::Slice: try_to_fold(shared, node); break;
    case Form::Set: fold_set(shared, node); break;
    case Form::Comparand:
      if (node->op >= IN && !node->next) freeze(shared, node->first);
      break;
    case Form::For:
    case Form::Iterate: freeze(shared, node->first); break;
    default: break;
  }
}

}  // namespace snek::compiler
