// The steps of numpy.linalg that work on real and complex matrices alike: Householder's reflections, and Cholesky's.
//
// A reflection is I - weight * v * v', where v begins with 1. It is kept as v, with the weight in place of that 1.
#include "fused.h"
#include "modules/arrays/matrices.h"
#include "objects/numbers/elementary/double_double.h"
#include "shared_loops.h"

namespace snek::arrays {

INLINE double conjugate(double x) { return x; }
INLINE Parts parts_in(double x) { return {x, 0}; }
INLINE Parts parts_in(Parts x) { return x; }
template <class Number>
INLINE Number from_real(double x) {
  Number number = {};
  *reinterpret_cast<double*>(&number) = x;
  return number;
}

// Rounded once, and free of overflow. `largest` is the size of the largest part.
template <class Number>
static FUSED_FN double length_of(Line<Number> vector, u32 count, double largest) {
  double scale = scale_for_squares(largest), total = 0, lost = 0;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    UNROLL_ALWAYS
    for (u32 which = 0; which < sizeof(Number) / 8; which++) {
      double part = reinterpret_cast<const double*>(&vector[index])[which] * scale;
      DoubleDouble square = exact_product(part, part), sum = exact_sum(total, square.high);
      total = sum.high, lost += sum.low + square.low;
    }
  }
  return square_root(ordered_sum(total, lost)).high / scale;
}

// Makes the reflection whose adjoint maps the vector to a real multiple of the first axis, and so maps it.
template <class Number>
static FN void make_reflection(Line<Number> vector, u32 count, Number* reflection) {
  Number head = vector[0];
  double largest = fabs(parts_in(head).imaginary), image = parts_in(head).real;
  NO_UNROLL
  for (u32 index = 1; index < count; index++) {
    Parts item = parts_in(vector[index]);
    double size = fabs(item.real) + fabs(item.imaginary);
    if (!(size <= largest)) largest = size;
  }
  Number scale = reflection[0] = {};
  if (largest != 0) {
    image = -copysign(length_of(vector, count, larger(largest, fabs(image))), image);
    reflection[0] = (from_real<Number>(image) - head) / from_real<Number>(image);
    scale = from_real<Number>(1) / (head - from_real<Number>(image));
  }
  vector[0] = from_real<Number>(image);
  NO_UNROLL
  for (u32 index = 1; index < count; index++) reflection[index] = vector[index] * scale, vector[index] = {};
}

enum class Form : u8 { Plain, Adjoint, Transposed };

// Multiplies the first `count` rows from the left.
template <class Number>
static FN void apply_reflection(Matrix<Number> matrix, const Number* reflection, u32 count, Form form) {
  Number weight = form == Form::Adjoint ? conjugate(reflection[0]) : reflection[0];
  if (parts_in(weight).real == 0 && parts_in(weight).imaginary == 0) return;
  struct Entries {
    Number axis, item;
  };
  constexpr u32 AHEAD = sizeof(Number) == 8 ? 4 : 2;
  auto axis = [&](u32 row) { return form == Form::Transposed ? conjugate(reflection[row]) : reflection[row]; };
  NO_UNROLL
  for (u32 index = 0; index < matrix.width; index++) {
    Line<Number> column = matrix.column(index);
    auto entries = [&](u32 row) { return Entries{axis(row), column[row]}; };
    Number amount = column[0];
    load_ahead<AHEAD>(count, {1, 1}, entries,
                      [&](u32, Entries each) { return amount = amount + conjugate(each.axis) * each.item, 0u; });
    amount = weight * amount, column[0] = column[0] - amount;
    load_ahead<AHEAD>(count, {1, 1}, entries,
                      [&](u32 row, Entries each) { return column[row] = each.item - amount * each.axis, 0u; });
  }
}

// clear_below(matrix, row, column) reflects this column and the later ones so that this one ends at the row. It gives
// the reflection.
template <class Number>
static FN Value clear_below(Vm& vm, Args args) {
  Matrix<Number> matrix;
  Strided out;
  u32 row, column;
  CHECK(open_matrix(vm, args[0], matrix));
  CHECK(read_place(args[1], matrix.height, row));
  CHECK(read_place(args[2], matrix.width, column));
  out.axes = 1, out.shape[0] = matrix.height - row;
  Value result = TRY(new_ndarray(vm, Typed(vm, args[0]).dtype, out));
  Number* reflection = reinterpret_cast<Number*>(out.data);
  make_reflection(matrix.column(column, row), out.count, reflection);
  apply_reflection(matrix.corner(row, column + 1), reflection, out.count, Form::Adjoint);
  return result;
}

// reflect(matrix, reflection, is_from_right) multiplies the last rows, or the last columns.
template <class Number>
static FN Value reflect(Vm& vm, Args args) {
  Matrix<Number> matrix, reflection;
  CHECK(open_matrix(vm, args[0], matrix));
  CHECK(open_matrix(vm, args[1], reflection));
  Form form = args[2] == boolean(true) ? Form::Transposed : Form::Plain;
  if (form == Form::Transposed) matrix = matrix.transposed();
  u32 count = reflection.height;
  if (!count || count > matrix.height || reflection.width != 1 || reflection.down != 1) return defer();
  apply_reflection(matrix.corner(matrix.height - count, 0), reflection.data, count, form);
  return none();
}

// chase_bulge(matrix, basis, bulge, top, start, bottom) makes one QR sweep over a block of a Hessenberg matrix. The
// bulge has 2 or 3 entries. The basis is as wide as the matrix, and may have no rows.
template <class Number>
static FN Value chase_bulge(Vm& vm, Args args) {
  Matrix<Number> h, basis, bulge;
  Number reflection[3];
  u32 top, start, bottom;
  CHECK(open_matrix(vm, args[0], h));
  CHECK(open_matrix(vm, args[1], basis));
  CHECK(open_matrix(vm, args[2], bulge));
  CHECK(read_place(args[5], h.height, bottom));
  CHECK(read_place(args[4], bottom, start));
  CHECK(read_place(args[3], start + 1, top));
  if (h.width != h.height || basis.width != h.width || bulge.width != 1 || bulge.height - 2 > 1) return defer();
  CHECK(charge_for_elements(vm, u64(bottom - start) * 4 * (u64(h.height) + basis.height)));
  NO_UNROLL
  for (u32 k = start; k < bottom; k++) {
    u32 count = smaller(bulge.height, bottom + 1 - k);
    make_reflection(k == start ? bulge.column(0) : h.column(k - 1, k), count, reflection);
    if (k == start && start > top) h(k, k - 1) = h(k, k - 1) * (from_real<Number>(1) - reflection[0]);
    // Rows further down are zero here. Without a basis, only the block matters.
    Matrix<Number> rows = h.corner(k, k), columns = h.transposed().corner(k, basis.height ? 0 : top);
    columns.width -= h.height - 1 - smaller(k + count, bottom), rows.width -= basis.height ? 0 : h.width - 1 - bottom;
    apply_reflection(rows, reflection, count, Form::Adjoint);
    apply_reflection(columns, reflection, count, Form::Transposed);
    apply_reflection(basis.transposed().corner(k, 0), reflection, count, Form::Transposed);
  }
  return none();
}

// factor_column(matrix, column) turns the next column into that of Cholesky's factor. False means that there is none.
template <class Number>
static FN Value factor_column(Vm& vm, Args args) {
  Matrix<Number> a;
  u32 j;
  CHECK(open_matrix(vm, args[0], a));
  CHECK(read_place(args[1], smaller(a.height, a.width), j));
  NO_UNROLL
  for (u32 i = j; i < a.height; i++) {
    Number total = {};
    UNROLL_BY_FOUR
    for (u32 k = 0; k < j; k++) total = total + a(i, k) * conjugate(a(j, k));
    a(i, j) = a(i, j) - total;
  }
  double square = parts_in(a(j, j)).real, root = sqrt(square);
  NO_UNROLL
  for (u32 i = 0; i < a.height; i++) a(i, j) = i > j ? a(i, j) * (1 / root) : from_real<Number>(i == j ? root : 0);
  return boolean(!(square <= 0));
}

template <NativeFunction REAL, NativeFunction COMPLEX>
static FN Value by_type(Vm& vm, Args args) {
  return Typed(vm, args[0]).type == Element::Float64 ? REAL(vm, args) : COMPLEX(vm, args);
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

// clang-format off
#define OF_BOTH_TYPES(native) or_error<by_type<native<double>, native<Parts>>>
NATIVE_TABLE(array_reflections,
  {"_numpy.clear_below", OF_BOTH_TYPES(clear_below), 3, 3},
  {"_numpy.reflect", OF_BOTH_TYPES(reflect), 3, 3},
  {"_numpy.chase_bulge", OF_BOTH_TYPES(chase_bulge), 6, 6},
  {"_numpy.factor_column", OF_BOTH_TYPES(arrays::factor_column), 2, 2});
// clang-format on

}  // namespace snek
