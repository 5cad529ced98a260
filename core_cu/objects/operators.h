// Python's operators, by name. The VM, the compiler and the builtin types share these numbers.
#pragma once

#include "platform.h"

namespace snek {

// clang-format off
#define BINARY_OPERATORS(X) \
  X(Add) X(Subtract) X(Multiply) X(Divide) X(FloorDivide) X(Modulo) X(And) X(Or) X(Xor) X(ShiftLeft) X(ShiftRight) \
  X(Power) X(MatrixMultiply)
// clang-format on
enum class BinaryOp : u8 {
#define OPERATOR(name) name,
  BINARY_OPERATORS(OPERATOR)
#undef OPERATOR
};
enum class UnaryOp : u8 { Negative, Positive, Invert, Absolute };
enum class Comparison : u8 { Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual };

// Flags that are added to an operator's number when it is passed to the prelude.
constexpr u32 IN_PLACE_CODE = 16, LEFT_TRIED_CODE = 8;
static_assert(u32(BinaryOp::MatrixMultiply) < IN_PLACE_CODE && u32(Comparison::GreaterEqual) < LEFT_TRIED_CODE);

// The outcome of comparing two values, as a bit.
enum Order : u8 { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// Returns the set of Orders for which a comparison is true.
INLINE u32 orders_of(Comparison comparison) { return 0x64d231u >> 4 * u32(comparison) & 15; }

template <class T>
INLINE Order order_of(T left, T right) {
  return left < right ? LESS : left == right ? EQUAL : left > right ? GREATER : UNORDERED;
}

// One step of compensated summation, which sum() uses as CPython's does.
INLINE void add_with_error(double& total, double& error, double added) {
  double rounded = total + added;
  error += fabs(total) >= fabs(added) ? (total - rounded) + added : (added - rounded) + total;
  total = rounded;
}

}  // namespace snek
