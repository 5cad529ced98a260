// The products of vectors and matrices.
#include "fused.h"
#include "objects/arrays/operations.h"
#include "objects/arrays/parts.h"

namespace snek::arrays {

// Each term is added with one rounding, as the BLAS kernels of current processors do.
static FUSED_FN void multiply_row(Domain domain, Lane* out, Run row, const Strided& right, u32 depth, u32 columns) {
  const Lane* column = reinterpret_cast<const Lane*>(right.data);
  i64 down = right.strides[0], across = right.axes == 2 ? right.strides[1] : 0;
  u32 place = 0;
  // Several sums at once keep the processor busy, since each term waits for the one before it.
  constexpr u32 TOGETHER = 4;
  NO_UNROLL
  for (; domain == Domain::Real && place + TOGETHER <= columns; place += TOGETHER, column += TOGETHER * across) {
    double sums[TOGETHER] = {};
    NO_UNROLL
    for (i64 term = 0; term < depth; term++) {
      UNROLL_ALWAYS
      for (u32 next = 0; next < TOGETHER; next++)
        sums[next] = fma(row.lanes[term * row.step].real, column[term * down + next * across].real, sums[next]);
    }
    UNROLL_ALWAYS
    for (u32 next = 0; next < TOGETHER; next++) out[place + next].real = sums[next];
  }
  NO_UNROLL
  for (; place < columns; place++, column += across) {
    Lane sum = {0};
    if (domain == Domain::Real) {
      NO_UNROLL
      for (i64 term = 0; term < depth; term++)
        sum.real = fma(row.lanes[term * row.step].real, column[term * down].real, sum.real);
    } else {
      NO_UNROLL
      for (i64 term = 0; term < depth; term++) sum.word += row.lanes[term * row.step].word * column[term * down].word;
    }
    out[place] = sum;
  }
}

static FN Value open_factor(Vm& vm, Value factor, Strided& opened, bool is_strict) {
  CHECK(open_operand(vm, factor, opened, is_strict));
  bool is_known = is_number(opened.type) || opened.type == Element::TwoWords;
  return is_known && (opened.axes == 1 || opened.axes == 2) ? none() : defer();
}

// For factors of complex128. `out` has the shape of their product.
static FN Value multiply_complex(Vm& vm, const Strided& left, const Strided& right, Strided& out) {
  if (left.type != right.type) return defer();
  Parts single = {0, 0};
  Value result = out.axes ? TRY(new_ndarray(vm, left.dtype, out)) : none();
  u32 columns = right.axes == 2 ? right.shape[1] : 1;
  i64 along = left.strides[left.axes - 1], down = right.strides[0], across = right.axes == 2 ? right.strides[1] : 0;
  NO_UNROLL
  for (u32 index = 0; index < (out.axes ? out.count : 1); index++) {
    const Parts* row = reinterpret_cast<const Parts*>(left.data) + i64(index / columns) * left.strides[0];
    const Parts* column = reinterpret_cast<const Parts*>(right.data) + index % columns * across;
    Parts total = {0, 0};
    NO_UNROLL
    for (i64 term = 0; term < right.shape[0]; term++) total = total + row[term * along] * column[term * down];
    (out.axes ? reinterpret_cast<Parts*>(out.data)[index] : single) = total;
  }
  return out.axes ? result : new_complex_scalar(vm, left.dtype, reinterpret_cast<const u8*>(&single));
}

FN Value multiply_matrices(Vm& vm, Value first, Value second, bool is_strict) {
  Strided left, right, out;
  CHECK(open_factor(vm, first, left, is_strict));
  CHECK(open_factor(vm, second, right, is_strict));
  u32 depth = right.shape[0], rows = left.axes == 2 ? left.shape[0] : 1, columns = right.axes == 2 ? right.shape[1] : 1;
  if (left.shape[left.axes - 1] != depth) return defer();
  CHECK(charge_for_elements(vm, u64(left.count) * columns));
  out.axes = 0;
  if (left.axes == 2) out.shape[out.axes++] = rows;
  if (right.axes == 2) out.shape[out.axes++] = columns;
  if (!is_number(left.type) || !is_number(right.type)) return multiply_complex(vm, left, right, out);
  Element type = promote(left.type, right.type);
  Domain domain = domain_of(type);
  Value dtype = TRY(dtype_for(vm, left.dtype, type)), result = none();
  if (!is_native(left.type, domain)) CHECK(make_temporary(vm, left, widest(domain)));
  if (!is_native(right.type, domain)) CHECK(make_temporary(vm, right, widest(domain)));
  Run row = {reinterpret_cast<Lane*>(left.data), left.strides[left.axes - 1]};
  if (!out.axes) {
    multiply_row(domain, &out.number, row, right, depth, 1);
    return new_scalar(vm, dtype, narrowed(type, out.number));
  }
  result = TRY(new_ndarray(vm, dtype, out));
  // A matrix times a vector is that vector times the transpose, which is one long row.
  if (right.axes == 1 && is_native(type, domain)) {
    Run vector = {reinterpret_cast<Lane*>(right.data), right.strides[0]};
    left.strides[1] = left.strides[0], left.strides[0] = row.step;
    return multiply_row(domain, reinterpret_cast<Lane*>(out.data), vector, left, depth, rows), result;
  }
  Lane* buffer = is_native(type, domain) ? nullptr : NEED(allocate_scratch<Lane>(vm, columns));
  NO_UNROLL
  for (i64 place = 0; columns && place < rows; place++, row.lanes += left.strides[0]) {
    u8* target = out.at(place * columns);
    multiply_row(domain, buffer ? buffer : reinterpret_cast<Lane*>(target), row, right, depth, columns);
    NO_UNROLL
    for (u32 done = 0; buffer && done < columns; done += BLOCK)
      store_lanes(type, target + u64(done) * out.size(), 1, domain, {buffer + done, 1}, smaller(columns - done, BLOCK));
  }
  return result;
}

}  // namespace snek::arrays
