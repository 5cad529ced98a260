// The steps of numpy.linalg that make a real bidiagonal or tridiagonal matrix diagonal, by Givens' rotations.
#include "modules/arrays/matrices.h"
#include "objects/arrays/operations.h"
#include "shared_loops.h"

namespace snek::arrays {

constexpr double EPSILON = 0x1p-53, SMALLEST = 0x1p-1022, TOLERANCE = 1.0958066990042004e-14;  // EPSILON ** (7 / 8)

struct Rotation {
  double cosine, sine;
};

static FN double hypotenuse(double x, double y) {
  Lane first = {bits_of(x)}, second = {bits_of(y)};
  run_functions(Operation::Hypotenuse, {&first, 0}, {&first, 0}, {&second, 0}, 1);
  return first.real;
}

// Turns (f, g) to (image, 0).
INLINE Rotation rotation_of(double f, double g, double& image) {
  if (g == 0) return image = f, Rotation{1, 0};
  if (f == 0) return image = fabs(g), Rotation{0, copysign(1.0, g)};
  double sum = fabs(f) + fabs(g), size = sum > 1e-150 && sum < 1e150 ? sqrt(f * f + g * g) : hypotenuse(f, g);
  image = copysign(size, f);
  return {fabs(f) / size, g / image};
}

INLINE void turn(double& x, double& y, Rotation by) {
  double first = by.cosine * x + by.sine * y;
  y = by.cosine * y - by.sine * x, x = first;
}

static FN void turn_columns(const Matrix<double>& vectors, i64 first, i64 second, Rotation by) {
  Line<double> x = vectors.column(first), y = vectors.column(second);
  load_ahead<4>(
      vectors.height, {0, 1}, [&](u32 row) { return Parts{x[row], y[row]}; },
      [&](u32 row, Parts pair) {
        return turn(pair.real, pair.imaginary, by), x[row] = pair.real, y[row] = pair.imaginary, 0u;
      });
}

// A diagonal, the `last` entries beside it, and the vectors that turn with its rows and with its columns.
struct Band {
  Line<double> d, e;
  Matrix<double> left, right;
  u32 last;

  // The first three arguments are a matrix with those entries in two rows, and the vectors.
  FN Value open(Vm& vm, Args args) {
    Matrix<double> entries;
    CHECK(open_matrix(vm, args[0], entries));
    CHECK(open_matrix(vm, args[1], left));
    CHECK(open_matrix(vm, args[2], right));
    if (entries.height != 2 || !entries.width || left.width != entries.width || right.width != left.width)
      return defer();
    d = entries.transposed().column(0), e = entries.transposed().column(1), last = entries.width - 1;
    return charge_for_elements(vm, 16 * u64(last));
  }

  // Narrows it to a block, and turns that over if `to` comes before `from`.
  FN void narrow(u32 from, u32 to) {
    d.data = &d[from], e.data = &e[to < from ? from - 1 : from], last = to < from ? from - to : to - from;
    left.data = left.column(from).data, right.data = right.column(from).data;
    if (to >= from) return;
    Matrix<double> other = left;
    left = right, right = other;
    d.step = -d.step, e.step = -e.step, left.across = i32(-i64(left.across)), right.across = i32(-i64(right.across));
  }
};

// Diagonalizes [[f, g], [0, h]]. It leaves the signed singular values in f and h, with the larger first.
static FN void solve_triangle(double& f, double g, double& h, Rotation& left, Rotation& right) {
  bool swaps = fabs(h) > fabs(f);
  double large = swaps ? h : f, small = swaps ? f : h;
  Rotation first = {1, small / g}, second = {large / g, 1};
  if (fabs(large) < EPSILON * fabs(g)) {
    f = g, h = large / g * small;
  } else {
    double gap = (fabs(large) - fabs(small)) / fabs(large), slope = g / large;
    double outer = sqrt((2 - gap) * (2 - gap) + slope * slope), inner = hypotenuse(gap, slope);
    double growth = 0.5 * (outer + inner),
           tangent = (slope / (outer + (2 - gap)) + slope / (inner + gap)) * (1 + growth);
    double size = sqrt(tangent * tangent + 4);
    second = {2 / size, tangent / size};
    first = {(second.cosine + second.sine * slope) / growth, small / large * second.sine / growth};
    f = large * growth, h = small / growth;
  }
  left = swaps ? Rotation{second.sine, second.cosine} : first;
  right = swaps ? Rotation{first.sine, first.cosine} : second;
}

static FN void sweep_without_shift(const Band& band) {
  auto& [d, e, left, right, last] = band;
  Rotation inner = {1, 0}, outer = {1, 0};
  NO_UNROLL
  for (u32 i = 0; i < last; i++) {
    double size = 0;
    inner = rotation_of(d[i] * inner.cosine, e[i], size);
    if (i) e[i - 1] = outer.sine * size;
    outer = rotation_of(outer.cosine * size, d[i + 1] * inner.sine, d[i]);
    turn_columns(right, i, i + 1, inner), turn_columns(left, i, i + 1, outer);
  }
  double corner = d[last] * inner.cosine;
  d[last] = corner * outer.cosine, e[last - 1] = corner * outer.sine;
}

static FN void sweep_with_shift(const Band& band, double shift) {
  auto& [d, e, left, right, last] = band;
  double f = (fabs(d[0]) - shift) * (copysign(1.0, d[0]) + shift / d[0]), g = e[0];
  NO_UNROLL
  for (u32 i = 0; i < last; i++) {
    double size = 0;
    Rotation by = rotation_of(f, g, size);
    if (i) e[i - 1] = size;
    turn(f = d[i], e[i], by), g = by.sine * d[i + 1], d[i + 1] *= by.cosine;
    turn_columns(right, i, i + 1, by);
    by = rotation_of(f, g, d[i]);
    turn(f = e[i], d[i + 1], by);
    if (i + 1 < last) g = by.sine * e[i + 1], e[i + 1] *= by.cosine;
    turn_columns(left, i, i + 1, by);
  }
  e[last - 1] = f;
}

// Demmel and Kahan's method. It drops a negligible entry of a block, or else makes one sweep from top to bottom.
static FN void improve_block(const Band& band, u32 order) {
  auto& [d, e, left, right, last] = band;
  if (fabs(e[last - 1]) <= TOLERANCE * fabs(d[last])) return void(e[last - 1] = 0);
  double bound = fabs(d[0]), least = bound, largest = bound, shift = 0;
  NO_UNROLL
  for (u32 i = 0; i < last; i++) {
    if (fabs(e[i]) <= TOLERANCE * bound) return void(e[i] = 0);
    bound = fabs(d[i + 1]) * (bound / (bound + fabs(e[i])));
    least = smaller(least, bound), largest = larger(largest, larger(fabs(d[i + 1]), fabs(e[i])));
  }
  if (order * TOLERANCE * (least / largest) > EPSILON) {
    double above = d[last - 1];
    Rotation unused;
    solve_triangle(above, e[last - 1], shift = d[last], unused, unused);
  }
  shift != 0 && shift / d[0] * (shift / d[0]) >= EPSILON ? sweep_with_shift(band, fabs(shift))
                                                         : sweep_without_shift(band);
}

// bidiagonal_step(band, left, right, negligible, first, last) works on the last block that is not yet diagonal. It
// takes and gives the ends of the block that was last swept, in the order of the sweep. None means that all is done.
static FN Value bidiagonal_step(Vm& vm, Args args) {
  Band band;
  u32 from, to;
  CHECK(band.open(vm, args));
  CHECK(read_place(args[4], band.last + 1, from));
  CHECK(read_place(args[5], band.last + 1, to));
  if (!args[3].is_float()) return defer();
  double negligible = float_of(vm, args[3]);
  u32 order = band.last + 1, end = band.last;
  NO_UNROLL
  while (end && fabs(band.e[end - 1]) <= negligible) end--;
  if (!end) return none();
  u32 start = end - 1;
  NO_UNROLL
  while (start && fabs(band.e[start - 1]) > negligible) start--;
  if (end - start == 1) {
    Value same = TRY(make_pair(vm, args[4], args[5]));
    Rotation left, right;
    solve_triangle(band.d[start], band.e[start], band.d[end], left, right), band.e[start] = 0;
    return turn_columns(band.left, start, end, left), turn_columns(band.right, start, end, right), same;
  }
  // A new block is swept from its larger end.
  bool is_new = from == to || start > larger(from, to) || end < smaller(from, to);
  bool goes_down = is_new ? fabs(band.d[start]) >= fabs(band.d[end]) : from < to;
  from = goes_down ? start : end, to = goes_down ? end : start;
  Value ends = TRY(make_pair(vm, small_int(from), small_int(to)));
  band.narrow(from, to), improve_block(band, order);
  return ends;
}

// Diagonalizes [[a, b], [b, c]]. It leaves the eigenvalue of larger magnitude in a, and gives that one's eigenvector.
static FN Rotation solve_symmetric(double& a, double b, double& c) {
  double total = a + c, gap = a - c, root = hypotenuse(gap, b + b), across = gap >= 0 ? gap + root : gap - root;
  double large = fabs(a) > fabs(c) ? a : c, small = fabs(a) > fabs(c) ? c : a;
  a = 0.5 * (total < 0 ? total - root : total + root), c = total != 0 ? large / a * small - b / a * b : -a;
  bool is_steep = fabs(across) > fabs(b + b);
  double slope = is_steep ? -(b + b) / across : -across / (b + b), most = 1 / sqrt(1 + slope * slope);
  Rotation by = is_steep ? Rotation{slope * most, most} : Rotation{most, slope * most};
  return (total < 0) == (gap < 0) ? Rotation{-by.sine, by.cosine} : by;
}

// The implicit QL method with Wilkinson's shift. It chases a bulge from the bottom to the top.
static FN void sweep_symmetric(const Band& band) {
  auto& [d, e, vectors, same_vectors, last] = band;
  double g = (d[1] - d[0]) / (2 * e[0]), change = 0;
  g = d[last] - d[0] + e[0] / (g + copysign(hypotenuse(g, 1), g));
  Rotation by = {1, 1};
  NO_UNROLL
  for (u32 i = last; i--;) {
    double b = by.cosine * e[i], size = 0;
    by = rotation_of(g, by.sine * e[i], size);
    if (i + 1 < last) e[i + 1] = size;
    g = d[i + 1] - change;
    double r = (d[i] - g) * by.sine + 2 * by.cosine * b;
    change = by.sine * r, d[i + 1] = g + change, g = by.cosine * r - b;
    turn_columns(vectors, i + 1, i, by);
  }
  d[0] -= change, e[0] = g;
}

// tridiagonal_step(band, vectors, vectors, first, last) works towards the eigenvalue at the first end of a block. It
// gives how many eigenvalues are done there.
static FN Value tridiagonal_step(Vm& vm, Args args) {
  Band band;
  u32 from, to, bottom = 0;
  CHECK(band.open(vm, args));
  CHECK(read_place(args[3], band.last + 1, from));
  CHECK(read_place(args[4], band.last + 1, to));
  band.narrow(from, to);
  auto& [d, e, vectors, same_vectors, last] = band;
  NO_UNROLL
  while (bottom < last && e[bottom] * e[bottom] > EPSILON * EPSILON * fabs(d[bottom]) * fabs(d[bottom + 1]) + SMALLEST)
    bottom++;
  if (bottom < last) e[bottom] = 0;
  if (bottom > 1) return last = bottom, sweep_symmetric(band), small_int(0);
  u32 first = to < from, second = 1 - first;
  if (bottom) turn_columns(vectors, first, second, solve_symmetric(d[first], e[0], d[second]));
  return small_int(bottom + 1);
}

// rotate(matrix, column, cosine, sine) turns that column and the next.
static FN Value rotate(Vm& vm, Args args) {
  Matrix<double> matrix;
  u32 column;
  CHECK(open_matrix(vm, args[0], matrix));
  CHECK(read_place(args[1], larger(matrix.width, 1u) - 1, column));
  if (!args[2].is_float() || !args[3].is_float()) return defer();
  return turn_columns(matrix, column, column + 1, {float_of(vm, args[2]), float_of(vm, args[3])}), none();
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

// clang-format off
NATIVE_TABLE(array_rotations,
  {"_numpy.bidiagonal_step", or_error<bidiagonal_step>, 6, 6},
  {"_numpy.tridiagonal_step", or_error<tridiagonal_step>, 5, 5},
  {"_numpy.rotate", or_error<rotate>, 4, 4});
// clang-format on

}  // namespace snek
