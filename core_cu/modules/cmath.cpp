// The natives of cmath, for numbers of ordinary size. patches/stdlib/cmath.py has their bodies, which round alike.
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/complex.h"
#include "objects/numbers/elementary/elementary.h"

namespace snek {

// Declares x and y as the parts of the first argument, or defers if a square could overflow or lose bits.
#define ORDINARY_PARTS \
  double x, y;         \
  if (!read_parts(vm, args[0], x, y) || !is_ordinary(x) || !is_ordinary(y)) return defer()

INLINE bool is_ordinary(double part) { return part == 0 || (fabs(part) > 0x1p-390 && fabs(part) < 0x1p390); }
INLINE double size_of(double x, double y) { return square_root(exact_product(x, x) + exact_product(y, y)).high; }

static FN Value cmath_exp(Vm& vm, Args args) {
  ORDINARY_PARTS;
  if (x > 708) return defer();
  double size = x == 0 ? 1 : real_exp(x);
  return make_complex(vm, size * real_cos(y), size * real_sin(y));
}

static FN Value cmath_sqrt(Vm& vm, Args args) {
  ORDINARY_PARTS;
  if (x == 0 && y == 0) return defer();
  double major = sqrt((fabs(x) + size_of(x, y)) / 2), minor = fabs(y) / (2 * major);
  return make_complex(vm, x < 0 ? minor : major, copysign(x < 0 ? major : minor, y));
}

static FN Value cmath_log(Vm& vm, Args args) {
  ORDINARY_PARTS;
  if (x == 0 && y == 0) return defer();
  double size = size_of(x, y), greater = larger(fabs(x), fabs(y)), lesser = smaller(fabs(x), fabs(y));
  bool is_near_one = size >= 0.71 && size <= 1.73;
  double real = is_near_one ? real_log1p((greater - 1) * (greater + 1) + lesser * lesser) / 2 : real_log(size);
  return make_complex(vm, real, real_atan2(y, x));
}

static FN Value cmath_phase(Vm& vm, Args args) {
  ORDINARY_PARTS;
  return make_float(vm, real_atan2(y, x));
}

static FN Value cmath_polar(Vm& vm, Args args) {
  ORDINARY_PARTS;
  Value size = TRY(make_float(vm, size_of(x, y)));
  return make_pair(vm, size, TRY(make_float(vm, real_atan2(y, x))));
}

// clang-format off
#define ROW(name) {"_cmath." #name, cmath_##name, 1, 1}
NATIVE_TABLE(cmath, ROW(exp), ROW(sqrt), ROW(log), ROW(phase), ROW(polar));
// clang-format on

}  // namespace snek
