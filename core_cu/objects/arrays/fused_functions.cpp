// Compiles functions.cpp and the elementary functions again, for x86 processors that have fused multiply-add. The plain
// build calls the C library for each fma(), which takes most of its time. Both give the same bits.
#include "objects/arrays/loops.h"

#ifdef HAS_FUSED_FUNCTIONS
#pragma GCC target("fma")

namespace snek::arrays::fused {
// The copy has its own DoubleDouble, so loops.h must not lead to elementary.h.
#include "objects/arrays/functions.cpp"
#include "objects/numbers/elementary/exponential.cpp"
#include "objects/numbers/elementary/trigonometry.cpp"
}  // namespace snek::arrays::fused

namespace snek::arrays {

__attribute__((flatten)) u32 run_fused_functions(Operation operation, Run out, Run first, Run second, u32 count) {
  return fused::snek::arrays::run_plain_functions(operation, out, first, second, count);
}

}  // namespace snek::arrays
#endif
