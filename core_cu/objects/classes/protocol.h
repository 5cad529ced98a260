// Python's protocols, for any value, as far as they need no Python code.
//
// Each function defers, with nothing changed, if it meets an instance whose class overrides the protocol, or data that
// is nested too deeply. It also defers for a type that lacks the protocol. The VM then looks up the special method in
// the value's class. For a builtin type, that finds the method's Python body in the prelude.
#pragma once

#include "objects/errors.h"
#include "objects/operators.h"

namespace snek {

// Comparing or hashing a tuple of up to so many items costs no steps, unless it lies within another container.
constexpr u32 SHORT_TUPLE = 16;

// compare.cpp
FN Value equal(Vm& vm, Value left, Value right);  // a Bool; identical values are equal, as in containers
enum class Comparing : u8 {
  Operator,    // for == and !=, values of unrelated types are simply unequal
  Method,      // as __eq__ and __ne__ do
  TotalOrder,  // it defers if a NaN or a set would decide the order, at any depth
};
// Returns a Bool, or NotImplemented for unrelated types.
FN Value compare(Vm& vm, Comparison comparison, Value left, Value right, Comparing mode = Comparing::Operator);

// hash.cpp. Raises TypeError for a builtin type that is unhashable.
FN Value hash_of(Vm& vm, Value value, i64& hash);

// container.cpp
FN Value truth_of(Vm& vm, Value value);   // a Bool
FN Value length_of(Vm& vm, Value value);  // an int
FN Value contains(Vm& vm, Value container, Value item);
FN Value get_item(Vm& vm, Value container, Value key);
FN Value set_item(Vm& vm, Value container, Value key, Value item);
FN Value delete_item(Vm& vm, Value container, Value key);

// The operators of lists, tuples, dicts, their views and sets; NotImplemented if the types do not fit.
FN Value container_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);

// repr.cpp. They write numbers, strings, None and the builtin containers. After a failure the text is incomplete.
FN Value write_repr(Vm& vm, TextBuilder& out, Value value);
FN Value write_str(Vm& vm, TextBuilder& out, Value value);

// The fast paths of length_of() and truth_of(), which make no call and may defer.
INLINE Value fast_length(const Vm& vm, Value value) {
  if (value.is(Kind::Tuple)) return small_int(view<Tuple>(vm, value)->length());
  bool is_mutable = value.is(Kind::List) || value.is(Kind::Dict) || value.is(Kind::Set);
  if (!value.is(Kind::Str) && !(is_mutable && is_current(vm, value))) return defer();
  return small_int(view<Counted>(vm, value)->count & MAX_TEXT_LENGTH);
}
INLINE Value fast_truth(const Vm& vm, Value value) {
  if (value.is_int()) return boolean(value.bits != 0);
  if (value.is(Kind::Bool) || value.is_none()) return boolean(value.as_bool());
  if (!value.is(Kind::Instance)) return boolean(TRY(fast_length(vm, value)).as_int() != 0);
  Value cls = view<Instance>(vm, value)->cls;
  u32 flags = is_current(vm, value) && is_current(vm, cls) ? view<Class>(vm, cls)->flags : 0;
  return (flags & (Class::HAS_PAYLOAD | Class::PLAIN_CONTAINER)) == Class::PLAIN_CONTAINER ? boolean(true) : defer();
}

// The fast path of `<` for sorts and heaps, whose keys are mostly numbers, short strings, or tuples that differ in an
// early item. It makes no call, counts no steps, and defers for anything else.
INLINE Value fast_less_than(const Vm& vm, Value left, Value right) {
  constexpr u32 FIRST_FEW = 4;
  bool is_nested = left.is(Kind::Tuple);
  NO_UNROLL
  for (u32 depth = 0; left.is(Kind::Tuple) && right.is(Kind::Tuple); depth++) {
    const Tuple *first = view<Tuple>(vm, left), *second = view<Tuple>(vm, right);
    u32 index = 0, shared = depth < FIRST_FEW ? smaller(smaller(first->length(), second->length()), FIRST_FEW) : 0;
    NO_UNROLL
    do {
      if (index == shared) return defer();
      left = first->items()[index], right = second->items()[index++];
    } while (left == right);
  }
  if (left.is_int() && right.is_int()) return boolean(i64(left.bits) < i64(right.bits));
  // Rounding an int to a double may make it equal to a float, but cannot carry it past one.
  if ((left.is_int() || left.is_tagged_float()) && (right.is_int() || right.is_tagged_float())) {
    double first = left.is_int() ? double(left.as_int()) : left.as_tagged_float();
    double second = right.is_int() ? double(right.as_int()) : right.as_tagged_float();
    return first < second || second < first ? boolean(first < second) : defer();
  }
  if (!left.is(Kind::Str) || !right.is(Kind::Str)) return defer();
  Text first = text_of(vm, left), second = text_of(vm, right);
  u32 index = 0, shared = smaller(first.length, second.length);
  if (first.wide || second.wide || shared >= SHORT_TEXT) return defer();
  NO_UNROLL
  for (; index < shared; index += 8) {
    u64 ours = words_of(first)[index / 8], theirs = words_of(second)[index / 8];
    if (ours == theirs) continue;
    u32 byte = trailing_zeros(ours ^ theirs) / 8;
    if (index + byte < shared) return boolean(u8(ours >> 8 * byte) < u8(theirs >> 8 * byte));
  }
  return first.length == second.length && is_nested ? defer() : boolean(first.length < second.length);
}

// Computes left < right, for sorting and the like. It defers if the types cannot be compared.
FN Value less_than_slowly(Vm& vm, Value left, Value right, Comparing mode);
INLINE Value less_than(Vm& vm, Value left, Value right, Comparing mode = Comparing::Operator) {
  if (LIKELY(left.is_int() && right.is_int())) return boolean(i64(left.bits) < i64(right.bits));
  return less_than_slowly(vm, left, right, mode);
}

// Whether Python code may give the value its special methods.
INLINE bool is_customizable(Value value) { return value.is(Kind::Instance) || value.is(Kind::Class); }

// Like builtin_receiver_for() in objects/classes/class.h, but it also accepts a Class.
FN Value builtin_operand_for(Vm& vm, Value customizable, Name method);

}  // namespace snek
