// The operations of ufuncs: which types they work in, and their loops.
#pragma once

#include "objects/arrays/parts.h"
#include "objects/arrays/strided.h"

namespace snek::arrays {

enum class Operation : u8 {
#define OPERATION(id, name, rule) id,
#include "objects/arrays/operations.def"
#undef OPERATION
  COUNT
};

INLINE bool is_unary(Operation operation) { return operation >= Operation::Negative; }
INLINE bool compares(Operation operation) {
  return operation >= Operation::Less && operation <= Operation::GreaterEqual;
}

// How an operation's types follow from the common type of its operands.
enum class Rule : u8 {
  Same,
  NotBool,   // likewise, but it has no loop for bools
  Widened,   // bools become Int8
  Bits,      // bools and integers only
  Integer,   // likewise, and bools become Int8
  Quotient,  // integers become Float64
  Real,      // integers become the smallest float that holds them
  Test,      // the result is a Bool
};

INLINE constexpr Rule rule_of(Operation operation) {
  switch (operation) {
#define OPERATION(id, name, rule) \
  case Operation::id: return Rule::rule;
#include "objects/arrays/operations.def"
#undef OPERATION
    default: return Rule::Same;
  }
}

// What went wrong in a loop, as bits. The first three are those that np.errstate() names.
enum Trouble : u32 { DIVISION = 1, OVERFLOWED = 2, INVALID = 4, NEGATIVE_POWER = 8 };
constexpr u32 RAISED_TROUBLES = 4;  // in the registry, the Troubles that raise are repeated this many bits higher

struct Loop {
  Operation operation;
  Element input, output;
};

FN Element promote(Element first, Element second);
FN Element promote_operands(const Strided& first, const Strided& second);

// Chooses the types for operands whose common type is `loop.input`. Returns false if the operation has no such loop.
FN bool choose_loop(Loop& loop);

// Converts a Python number to a loop's type. Returns false if it is an int that does not fit.
FN bool adopt_type(Strided& operand, Element type);

// Applies the operation to Lanes, one after another, so `out` may be an input or trail it. A test gives integers.
// Returns the Troubles.
FN u32 run_loop(Loop loop, Run out, Run first, Run second, u32 count);
FN u32 run_functions(Operation operation, Run out, Run first, Run second, u32 count);  // the same, for doubles
FN u32 run_on_row(Loop loop, Row out, Row first, Row second, u32 length);              // the same, for any types

// run_on_row() with the lanes of a warp. An input that lies on the stack is the `number`.
FN u32 share_row(Loop loop, Row out, Row first, Row second, u32 length, const Lane& number);

// The same for whole arrays, alone or with the lanes of a warp. operands[0] is the output, and the inputs
// follow. They use up their layouts.
FN u32 run_on_rows(Loop loop, Strided* operands, u32 count);
FN u32 share_loop(Loop loop, Strided* operands, u32 count);

// Applies a ufunc to arrays, scalars and Python numbers. `second` is Empty for a unary one, and `any_dtype` is needed
// only if no operand has one. A strict call defers for a subclass, and for a Trouble that is not ignored.
struct Application {
  bool is_strict, is_operator;
  u32 troubles;
};
FN Value apply(Vm& vm, Operation operation, Value first, Value second, Value any_dtype, Application& application);

FN u32 watched_troubles(const Vm& vm, Value dtype);

// single_rows.cpp. A strict call of apply(), or an operation in place, in its commonest cases. It gives Empty for
// others.
FN Value apply_to_rows(Vm& vm, Operation operation, Value first, Value second, bool in_place);

// complex_numbers.cpp. The first two defer unless they work in complex128, and the result is finite.
FN Value complex_arithmetic(Vm& vm, BinaryOp op, Value left, Value right, Value any_dtype);
FN Value complex_function(Vm& vm, Operation operation, Value operand, Value any_dtype);
FN bool read_complex(const Vm& vm, Value number, Value dtype, Parts& parts);  // a complex, or a scalar of the dtype
FN Value new_complex_scalar(Vm& vm, Value dtype, const u8* element);

// The matrix product of arrays with one or two axes.
FN Value multiply_matrices(Vm& vm, Value left, Value right, bool is_strict);
FN Value multiply_stacks(Vm& vm, Value left, Value right, bool is_strict);  // with two or more, as matmul() does

// indexing.cpp. `indices` is an array of integers, or a Python int for take().
FN Value take(Vm& vm, Value array, Value indices);
FN Value put(Vm& vm, Value array, Value indices, Value values, bool is_strict);
FN Value nonzero_places(Vm& vm, Value array);
FN Value index_basically(Vm& vm, Value array, Value key);  // a view, even of no axes

// Opens indices as contiguous Int64 from 0 to below `length`. It defers if one is out of range.
FN Value open_indices(Vm& vm, Value indices, u32 length, Strided& opened);

}  // namespace snek::arrays
