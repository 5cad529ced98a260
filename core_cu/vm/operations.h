// Operators on any values. Each gives the result, or a tail_call() of the Python code that will.
#pragma once

#include "objects/operators.h"
#include "vm/frames.h"

namespace snek {

// The operators of the builtin types alone; NotImplemented if the types do not fit. It may defer.
FN Value primitive_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);

// The operands of a binary operator's or a comparison's instruction, which lies before `pc`.
struct Operands {
  Value left, right;
  u32 op;  // a BinaryOp or a Comparison
  bool is_comparison, in_place;
};
FN Operands operands_at(Value* frame, const Instruction* pc);

// The binary operator before `pc`, if the builtin types settle it alone; else it defers.
FN Value try_builtin_operator(Vm& vm, Value* frame, const Instruction* pc);

// This may call one special method directly, so its result is for Use::Operator or Use::Branch...
FN Value apply_operator(Vm& vm, const Operands& operands);
// ...and if that is NotImplemented, this is the rest of the protocol.
FN Value try_other_operand(Vm& vm, Value* frame, const Instruction* pc);

FN Value apply_unary(Vm& vm, UnaryOp op, Value operand);
FN Value apply_truth(Vm& vm, Value value);
FN Value apply_contains(Vm& vm, Value container, Value item);
FN Value apply_get_item(Vm& vm, Value container, Value key);
FN Value apply_set_item(Vm& vm, Value container, Value key, Value item);    // an Empty item deletes
FN Value format_natively(Vm& vm, Value value, u32 conversion, Value spec);  // defers where apply_format() calls
FN Value apply_format(Vm& vm, Value value, u32 conversion, Value spec);

}  // namespace snek
