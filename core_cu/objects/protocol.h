// Python's protocols, for any value, as far as they need no Python code.
//
// Each function defers, with nothing changed, where it meets an instance whose class takes part, or nesting deeper
// than it keeps track of. It also defers for a type that lacks the protocol. The VM then looks the special method up
// in the value's class, which for a builtin type finds the Python body that the prelude gave that method.
#pragma once

#include "objects/errors.h"
#include "objects/operators.h"

namespace snek {

// compare.cpp
FN Value equal(Vm& vm, Value left, Value right);  // a Bool; as within containers, a value equals itself
FN Value compare(Vm& vm, Comparison comparison, Value left, Value right);  // a Bool; NotImplemented for unlike types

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

// left < right, for sorting and the like: it also defers where the types do not fit.
FN Value less_than_slowly(Vm& vm, Value left, Value right);
INLINE Value less_than(Vm& vm, Value left, Value right) {
  if (LIKELY(left.is_int() && right.is_int())) return boolean(i64(left.bits) < i64(right.bits));
  return less_than_slowly(vm, left, right);
}

// Whether Python code may give the value its special methods.
INLINE bool is_customizable(Value value) { return value.is(Kind::Instance) || value.is(Kind::Class); }

// stand_in_for() of class.h, for a Class as well.
FN Value stand_in(Vm& vm, Value customizable, Name method);

}  // namespace snek
