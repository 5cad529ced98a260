// Sliding products and interpolation, on vectors of float64.
#include "modules/arrays/natives.h"

namespace snek::arrays {

static FN Value open_doubles(Vm& vm, Value array, Strided& opened) {
  CHECK(open_numbers(vm, array, opened));
  if (opened.type != Element::Float64) return defer();
  return opened.is_contiguous ? none() : make_temporary(vm, opened, opened.type);
}

INLINE double* doubles(const Strided& opened) { return reinterpret_cast<double*>(opened.data); }

// sliding_products(signal, kernel, start, count) gives the dot products of the kernel with the signal, as far as they
// overlap, for so many consecutive starts.
static FN Value sliding_products(Vm& vm, Args args) {
  Strided signal, kernel, out;
  CHECK(open_doubles(vm, args[0], signal));
  CHECK(open_doubles(vm, args[1], kernel));
  if (!args[2].is_int() || !args[3].is_int() || u64(args[3].as_int()) > MOST_ELEMENTS) return defer();
  out.axes = 1, out.shape[0] = u32(args[3].as_int());
  CHECK(charge_for_elements(vm, u64(out.shape[0]) * kernel.count));
  Value result = TRY(new_ndarray(vm, signal.dtype, out));
  double *totals = doubles(out), *samples = doubles(signal);
  NO_UNROLL
  for (u32 index = 0; index < out.count; index++) totals[index] = 0;
  NO_UNROLL
  for (i64 term = 0; out.count && term < kernel.count; term++) {
    i64 shift = i32(args[2].as_int()) + term, stop = smaller<i64>(out.count, signal.count - shift);
    double weight = doubles(kernel)[term];
    NO_UNROLL
    for (i64 index = larger<i64>(0, -shift); index < stop; index++) totals[index] += samples[index + shift] * weight;
  }
  return result;
}

// For an x within the knots.
INLINE double interpolated(double x, const double* knots, const double* values, u32 count) {
  u32 j = 0;
  NO_UNROLL
  for (u32 left = count; left > 1; left -= left / 2) j += knots[j + left / 2] <= x ? left / 2 : 0;
  if (j == count - 1 || knots[j] == x) return values[j];
  double slope = (values[j + 1] - values[j]) / (knots[j + 1] - knots[j]), y = slope * (x - knots[j]) + values[j];
  if (is_nan(y)) y = slope * (x - knots[j + 1]) + values[j + 1];  // An infinity may give an answer from the other end.
  return is_nan(y) && values[j] == values[j + 1] ? values[j] : y;
}

// interpolate(places, knots, values, left, right)
static FN Value interpolate(Vm& vm, Args args) {
  Strided places, knots, values;
  CHECK(open_doubles(vm, args[0], places));
  CHECK(open_doubles(vm, args[1], knots));
  CHECK(open_doubles(vm, args[2], values));
  if (!knots.count || values.count != knots.count || !args[3].is_float() || !args[4].is_float()) return defer();
  CHECK(charge_for_elements(vm, u64(places.count) * (64 - leading_zeros(knots.count))));
  const double *given = doubles(places), first = doubles(knots)[0], last = doubles(knots)[knots.count - 1];
  Strided& out = places;
  Value result = TRY(new_ndarray(vm, places.dtype, out, shape_of(vm, args[0])));
  NO_UNROLL
  for (u32 index = 0; index < out.count; index++) {
    double x = given[index];
    doubles(out)[index] = x < first  ? float_of(vm, args[3])
                          : x > last ? float_of(vm, args[4])
                          : is_nan(x) && knots.count > 1
                              ? x
                              : interpolated(x, doubles(knots), doubles(values), knots.count);
  }
  return scalar_if_single(vm, result, out);
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

NATIVE_TABLE(array_signals, {"_numpy.sliding_products", or_none<sliding_products>, 4, 4},
             {"_numpy.interpolate", or_none<interpolate>, 5, 5});

}  // namespace snek
