// Python's operators, by name. The VM, the compiler and the builtin types share these numbers.
#pragma once

#include "platform.h"

namespace snek {

// clang-format off
enum class BinaryOp : u8 {
  Add, Subtract, Multiply, Divide, FloorDivide, Modulo, And, Or, Xor, ShiftLeft, ShiftRight, Power, MatrixMultiply
};
// clang-format on
enum class UnaryOp : u8 { Negative, Positive, Invert, Absolute };
enum class Comparison : u8 { Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual };

// The outcome of comparing two values, as a bit.
enum Order : u8 { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// The outcomes for which a comparison is true.
INLINE u32 orders_of(Comparison comparison) { return 0x64d231u >> 4 * u32(comparison) & 15; }

template <class T>
INLINE Order order_of(T left, T right) {
  return left < right ? LESS : left == right ? EQUAL : left > right ? GREATER : UNORDERED;
}

}  // namespace snek
