// The products of vectors and matrices.
#include "fused.h"
#include "objects/arrays/operations.h"
#include "objects/arrays/parts.h"
#include "objects/arrays/planes.h"

namespace snek::arrays {

// How the terms of each sum lie in the two factors.
struct Terms {
  u32 count;
  i32 first_step, second_step;
};

INLINE u64 bits_of_sum(Element type, Lane sum) { return bits_from_lane(type, sum, domain_of(type)); }

// Each term is added with one rounding, as the BLAS kernels of current processors do.
INLINE Lane sum_of_products(Terms terms, bool is_real, const Lane* first, const Lane* second) {
  Lane sum = {0};
  if (is_real) {
    UNROLL_BY_FOUR
    for (i64 term = 0; term < terms.count; term++)
      sum.real = fma(first[term * terms.first_step].real, second[term * terms.second_step].real, sum.real);
  } else {
    NO_UNROLL
    for (i64 term = 0; term < terms.count; term++)
      sum.word += first[term * terms.first_step].word * second[term * terms.second_step].word;
  }
  return sum;
}

// Multiplies one vector with each of those that start at `columns`.
static FUSED_FN void multiply_row(Terms terms, Row out, const Lane* row, Run columns, u32 length) {
  const Lane* column = columns.lanes;
  i64 along = terms.first_step, down = terms.second_step, across = columns.step, depth = terms.count, place = 0;
  // Several sums at once keep the processor busy, since each term waits for the one before it.
  constexpr u32 TOGETHER = 4;
  NO_UNROLL
  for (; is_real(out.type) && place + TOGETHER <= length; place += TOGETHER, column += TOGETHER * across) {
    double sums[TOGETHER] = {};
    NO_UNROLL
    for (i64 term = 0; term < depth; term++) {
      UNROLL_ALWAYS
      for (u32 next = 0; next < TOGETHER; next++)
        sums[next] = fma(row[term * along].real, column[term * down + next * across].real, sums[next]);
    }
    UNROLL_ALWAYS
    for (u32 next = 0; next < TOGETHER; next++)
      store_bits(size_of(out.type), out.at(place + next), bits_of_sum(out.type, {bits_of(sums[next])}));
  }
  NO_UNROLL
  for (; place < length; place++, column += across)
    store_bits(size_of(out.type), out.at(place),
               bits_of_sum(out.type, sum_of_products(terms, is_real(out.type), row, column)));
}

// Sets an element of a product, from the places where its row and its column start.
struct MultiplyOne {
  INLINE u32 operator()(Terms terms, const Place* places) const {
    Place out = places[0], row = places[1], column = places[2];
    Lane sum = sum_of_products(terms, is_real(out.type), reinterpret_cast<Lane*>(row.address()),
                               reinterpret_cast<Lane*>(column.address()));
    return out.set_bits(bits_of_sum(out.type, sum)), 0;
  }
};

// The factors are Lanes, and the product has so many rows and columns.
static FN void multiply_lanes(const Strided& out, const Strided& left, const Strided& right, u32 rows, u32 columns) {
  Terms terms = {right.shape[0], left.strides[left.axes - 1], right.strides[0]};
  Run row_starts = {reinterpret_cast<Lane*>(left.data), left.axes == 2 ? left.strides[0] : 0};
  Run column_starts = {reinterpret_cast<Lane*>(right.data), right.axes == 2 ? right.strides[1] : 0};
  if (is_worth_sharing(out.count)) {
    Plane<3, Terms> plane;
    plane.length = columns, plane.height = rows, plane.detail = terms;
    plane.set(0, out, 1, i32(columns));
    plane.set(1, left, 0, row_starts.step), plane.set(2, right, column_starts.step, 0);
    share_plane(plane, each_element(MultiplyOne()));
    return;
  }
  // A matrix times a vector is that vector times the transpose, which is one long row.
  if (columns == 1) swap(rows, columns), swap(row_starts, column_starts), swap(terms.first_step, terms.second_step);
  NO_UNROLL
  for (i64 row = 0; columns && row < rows; row++)
    multiply_row(terms, {out.at(row * columns), 1, out.type}, row_starts.lanes + row * row_starts.step, column_starts,
                 columns);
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

static FUSED_FN void multiply_each(Terms terms, Strided* operands) {
  if (is_number(operands[0].type)) return void(share_planes<3>(operands, 3, terms, each_element(MultiplyOne())));
  auto multiply_one = [](Terms terms, const Place* places) INLINE_LAMBDA {
    const Parts *row = reinterpret_cast<Parts*>(places[1].address()),
                *column = reinterpret_cast<Parts*>(places[2].address());
    Parts total = {0, 0};
    NO_UNROLL
    for (i64 term = 0; term < terms.count; term++)
      total = total + row[term * terms.first_step] * column[term * terms.second_step];
    return *reinterpret_cast<Parts*>(places[0].address()) = total, 0u;
  };
  share_planes<3>(operands, 3, terms, each_element(multiply_one));
}

FN Value multiply_stacks(Vm& vm, Value first, Value second, bool is_strict) {
  Strided operands[3];
  Strided &out = operands[0], &left = operands[1], &right = operands[2];
  CHECK(open_operand(vm, first, left, is_strict));
  CHECK(open_operand(vm, second, right, is_strict));
  if (left.axes < 2 || right.axes < 2) return defer();
  u32 across = left.axes - 1, down = right.axes - 2;
  if (left.shape[across] != right.shape[down]) return defer();
  Value dtype = left.dtype;
  if (left.type != Element::TwoWords || right.type != Element::TwoWords) {
    if (!is_number(left.type) || !is_number(right.type)) return defer();
    Element type = promote(left.type, right.type);
    dtype = TRY(dtype_for(vm, dtype, type));
    if (!is_native(left.type, domain_of(type))) CHECK(make_temporary(vm, left, widest(domain_of(type))));
    if (!is_native(right.type, domain_of(type))) CHECK(make_temporary(vm, right, widest(domain_of(type))));
  }
  // The starts of the rows and those of the columns broadcast to the product.
  Terms terms = {left.shape[across], left.strides[across], right.strides[down]};
  left.shape[across] = right.shape[down] = 1, out.axes = 0;
  settle_layout(left), settle_layout(right);
  if (!broadcast_shape(out, left) || !broadcast_shape(out, right)) return defer();
  make_contiguous(out);
  CHECK(charge_for_elements(vm, u64(out.count) * terms.count));
  Value result = TRY(new_ndarray(vm, dtype, out));
  multiply_each(terms, operands);
  return result;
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
  Value dtype = TRY(dtype_for(vm, left.dtype, type));
  if (!is_native(left.type, domain)) CHECK(make_temporary(vm, left, widest(domain)));
  if (!is_native(right.type, domain)) CHECK(make_temporary(vm, right, widest(domain)));
  if (!out.axes) {
    Row single = {reinterpret_cast<u8*>(&out.number), 0, widest(domain)};
    Terms terms = {depth, left.strides[0], right.strides[0]};
    multiply_row(terms, single, reinterpret_cast<Lane*>(left.data), {reinterpret_cast<Lane*>(right.data), 0}, 1);
    return new_scalar(vm, dtype, narrowed(type, out.number));
  }
  Value result = TRY(new_ndarray(vm, dtype, out));
  multiply_lanes(out, left, right, rows, columns);
  return result;
}

}  // namespace snek::arrays
