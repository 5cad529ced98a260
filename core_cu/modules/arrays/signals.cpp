// Sliding products and interpolation, on vectors of float64.
#include "modules/arrays/natives.h"
#include "shared_loops.h"

namespace snek::arrays {

static FN Value open_doubles(Vm& vm, Value array, Strided& opened) {
  CHECK(open_numbers(vm, array, opened));
  if (opened.type != Element::Float64) return defer();
  return opened.is_contiguous ? none() : make_temporary(vm, opened, opened.type);
}

INLINE double* doubles(const Strided& opened) { return reinterpret_cast<double*>(opened.data); }

// The kernel slides along the signal. For the total at an index, its first term meets the sample at start + index.
struct Sliding {
  const double *signal, *kernel;
  double* totals;
  u32 signal_length, kernel_length, count;
  i32 start;

  INLINE i64 first_term(i64 index) const { return larger<i64>(0, -(start + index)); }
  INLINE i64 end_of_terms(i64 index) const { return smaller<i64>(kernel_length, signal_length - (start + index)); }

  INLINE double add_terms(double total, i64 index, i64 term, i64 end) const {
    NO_UNROLL
    for (; term < end; term++) total += signal[start + index + term] * kernel[term];
    return total;
  }
};

// Several totals at once keep the processor busy, since each term waits for the one before it.
INLINE void slide(const Sliding& sliding, Share share) {
  constexpr i64 TOGETHER = IS_GPU ? 4 : 8;
  i64 index = share.first, stride = share.stride, reach = (TOGETHER - 1) * stride;
  NO_UNROLL
  for (; index + reach < sliding.count; index += TOGETHER * stride) {
    i64 first = sliding.first_term(index), end = larger(first, sliding.end_of_terms(index + reach));
    double totals[TOGETHER];
    UNROLL_ALWAYS
    for (i64 next = 0, own = index; next < TOGETHER; next++, own += stride)
      totals[next] = sliding.add_terms(0, own, sliding.first_term(own), smaller(first, sliding.end_of_terms(own)));
    NO_UNROLL
    for (i64 term = first; term < end; term++) {
      const double* samples = sliding.signal + (sliding.start + index + term);
      UNROLL_ALWAYS
      for (i64 next = 0; next < TOGETHER; next++) totals[next] += samples[next * stride] * sliding.kernel[term];
    }
    UNROLL_ALWAYS
    for (i64 next = 0, own = index; next < TOGETHER; next++, own += stride)
      sliding.totals[own] = sliding.add_terms(totals[next], own, end, sliding.end_of_terms(own));
  }
  NO_UNROLL
  for (; index < sliding.count; index += stride)
    sliding.totals[index] = sliding.add_terms(0, index, sliding.first_term(index), sliding.end_of_terms(index));
}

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
  Sliding sliding = {doubles(signal), doubles(kernel), doubles(out),         signal.count,
                     kernel.count,    out.count,       i32(args[2].as_int())};
  bool is_shared = out.count >= FEWEST_SHARED_ITERATIONS;
  share_work(is_shared, sliding, [](Sliding sliding, Share share) { return slide(sliding, share), 0u; });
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
  struct Table {
    const double *places, *knots, *values;
    double *results, left, right;
    u32 count;
  } table = {doubles(places),       doubles(knots),        doubles(values), nullptr,
             float_of(vm, args[3]), float_of(vm, args[4]), knots.count};
  Strided& out = places;
  Value result = TRY(new_ndarray(vm, places.dtype, out, shape_of(vm, args[0])));
  table.results = doubles(out);
  share_indices(out.count, table, [](Table table, u32 index) {
    double x = table.places[index];
    table.results[index] = x < table.knots[0]                 ? table.left
                           : x > table.knots[table.count - 1] ? table.right
                           : is_nan(x) && table.count > 1     ? x
                                                              : interpolated(x, table.knots, table.values, table.count);
    return 0u;
  });
  return scalar_if_single(vm, result, out);
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

NATIVE_TABLE(array_signals, {"_numpy.sliding_products", or_none<sliding_products>, 4, 4},
             {"_numpy.interpolate", or_none<interpolate>, 5, 5});

}  // namespace snek
