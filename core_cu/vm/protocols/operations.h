// Operators on any values, for the generic forms. The functions whose names end in _by_protocol handle operands that
// the builtin types cannot. Each raises an error, or returns a tail_call() of the Python code that does the operation.
#pragma once

#include "objects/operators.h"
#include "vm/frames/frames.h"

namespace snek {

// These rely on the order of names.def.
INLINE constexpr Name method_of(BinaryOp op) { return Name(u32(Name::add_) + u32(op)); }
INLINE constexpr Name reflected_method_of(BinaryOp op) { return Name(u32(Name::radd_) + u32(op)); }
INLINE constexpr Name in_place_method_of(BinaryOp op) { return Name(u32(Name::iadd_) + u32(op)); }
INLINE constexpr Name method_of(UnaryOp op) { return Name(u32(Name::neg_) + u32(op)); }
INLINE constexpr Name method_of(Comparison comparison) { return Name(u32(Name::lt_) + u32(comparison)); }
static_assert(method_of(BinaryOp::MatrixMultiply) == Name::matmul_ && method_of(UnaryOp::Absolute) == Name::abs_);
static_assert(reflected_method_of(BinaryOp::MatrixMultiply) == Name::rmatmul_);
static_assert(in_place_method_of(BinaryOp::MatrixMultiply) == Name::imatmul_);
static_assert(method_of(Comparison::NotEqual) == Name::ne_ && method_of(Comparison::GreaterEqual) == Name::ge_);

// Applies an operator of the builtin types, or returns NotImplemented if the types do not fit. It may defer.
FN Value primitive_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);

// The same, but it defers whenever a special method of an operand might take precedence.
FN Value builtin_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);

struct Operands {
  Value left, right;
  u32 op;  // a BinaryOp or a Comparison
  bool is_comparison, in_place;
};

// Returns the operands of the binary operator or comparison whose instruction lies before `pc`.
FN Operands operands_at(Vm& vm, Value* frame, const Instruction* pc);

// This may call the left operand's special method directly, so its result must go to Continuation::Operator or Branch.
// If that method returns NotImplemented, try_other_operand() runs the rest of the protocol.
FN Value operator_by_protocol(Vm& vm, const Operands& operands);
FN Value try_other_operand(Vm& vm, Value* frame, const Instruction* pc);

FN Value apply_unary(Vm& vm, UnaryOp op, Value operand);
FN Value contains_by_protocol(Vm& vm, Value container, Value item);
FN Value get_item_by_protocol(Vm& vm, Value container, Value key);
FN Value set_item_by_protocol(Vm& vm, Value container, Value key, Value item);  // an Empty item deletes

// A field of an f-string. It defers where that needs Python code.
FN Value format_natively(Vm& vm, Value value, u32 conversion, Value spec);

}  // namespace snek
