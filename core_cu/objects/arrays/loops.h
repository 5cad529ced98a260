// What the loops of ufuncs are written with.
#pragma once

#include "objects/arrays/operations.h"

namespace snek::arrays {

INLINE u32 trouble_of(Operation operation, double x, double y, double result) {
  if (is_nan(result)) return is_nan(x) || is_nan(y) ? 0u : INVALID;
  if (!is_finite(x) || !is_finite(y)) return 0;
  bool has_pole = operation == Operation::Log1p || operation == Operation::Atanh;
  return x == 0 || y == 0 || has_pole ? DIVISION : OVERFLOWED;
}

// `x` and `y` are the operands, as the field of a Lane that is named.
#define FOR_EACH_PAIR(field, statement)                                                                   \
  NO_UNROLL                                                                                               \
  for (; count; count--, out.lanes += out.step, first.lanes += first.step, second.lanes += second.step) { \
    [[maybe_unused]] auto x = first.lanes->field;                                                         \
    [[maybe_unused]] auto y = second.lanes->field;                                                        \
    statement;                                                                                            \
  }                                                                                                       \
  return troubles

#define REAL_LOOP(expression)                                                          \
  FOR_EACH_PAIR(real, {                                                                \
    double result = out.lanes->real = (expression);                                    \
    if (UNLIKELY(!is_finite(result))) troubles |= trouble_of(operation, x, y, result); \
  })

// The loop of the real operations that have none of their own.
FN u32 run_functions(Operation operation, Run out, Run first, Run second, u32 count);

}  // namespace snek::arrays
