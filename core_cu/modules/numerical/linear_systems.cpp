// Gaussian elimination for numpy.linalg. A matrix is a bytearray of doubles, one column after another.
//
// The order of the operations is that of the usual builds of NumPy on small matrices, so most last digits agree.
#include "fused.h"
#include "modules/numerical/buffers.h"
#include "shared_loops.h"

namespace snek {

// The factors L and U in one square matrix, and the row that each step took as its pivot.
struct Factors {
  double* entries;
  u64* pivots;
  u32 size;

  INLINE double* column(u32 index) const { return entries + u64(index) * size; }

  FN Value open(Vm& vm, Value matrix, Value rows) {
    size = u32(TRY(open_items(vm, rows, pivots)).as_int());
    bool is_square = u64(TRY(open_items(vm, matrix, entries)).as_int()) == u64(size) * size;
    return is_square ? none() : raise_error(vm, Type::ValueError, "the matrix is not square");
  }

  INLINE void exchange(double* vector, u32 row) const {
    u32 other = u32(smaller<u64>(pivots[row], size - 1));
    double entry = vector[other];
    vector[other] = vector[row], vector[row] = entry;
  }
};

static FN Value expect_columns(Vm& vm, u64 count, u32 size) {
  CHECK(charge(vm, count * size * size / 4));
  return expect_unbroken_work(vm, count * size * size / 4);
}

static FUSED_FN void factor_column(const Factors& factors, u32 index) {
  double* column = factors.column(index);
  u32 pivot = index;
  NO_UNROLL
  for (u32 row = 0; row < index; row++) factors.exchange(column, row);
  NO_UNROLL
  for (u32 row = 0; row < factors.size; row++) {
    double total = 0;
    UNROLL_BY_FOUR
    for (u32 inner = 0; inner < smaller(row, index); inner++)
      total = fma(factors.column(inner)[row], column[inner], total);
    column[row] -= total;
    if (row > index && fabs(column[row]) > fabs(column[pivot])) pivot = row;
  }
  factors.pivots[index] = pivot;
  if (column[pivot] == 0) return;
  NO_UNROLL
  for (u32 earlier = 0; earlier <= index; earlier++) factors.exchange(factors.column(earlier), index);
  double inverse = 1 / column[index];
  NO_UNROLL
  for (u32 row = index + 1; row < factors.size; row++) column[row] *= inverse;
}

// factor(matrix, pivots, first, stop). Factors those columns in place, once the earlier ones have been.
static FN Value factor(Vm& vm, Args args) {
  Factors factors;
  CHECK(factors.open(vm, args[0], args[1]));
  u32 stop = u32(smaller<u64>(args[3].as_int(), factors.size)), first = u32(smaller<u64>(args[2].as_int(), stop));
  CHECK(expect_columns(vm, stop - first, factors.size));
  for (u32 index = first; index < stop; index++) factor_column(factors, index);
  return none();
}

// Takes a multiple of the column from some rows of the vector.
INLINE void eliminate(double* vector, const double* column, double multiple, u32 first, u32 stop) {
  struct Entries {
    double ours, theirs;
  };
  load_ahead<4>(
      stop, {first, 1}, [&](u32 row) { return Entries{vector[row], column[row]}; },
      [&](u32 row, Entries each) { return vector[row] = fma(-each.theirs, multiple, each.ours), 0u; });
}

static FUSED_FN void solve_column(const Factors& factors, double* vector, bool is_alone) {
  NO_UNROLL
  for (u32 row = 0; row < factors.size; row++) factors.exchange(vector, row);
  NO_UNROLL
  for (u32 index = 0; index < factors.size; index++)
    eliminate(vector, factors.column(index), vector[index], index + 1, factors.size);
  NO_UNROLL
  for (u32 index = factors.size; index--;) {
    const double* column = factors.column(index);
    vector[index] = is_alone ? vector[index] / column[index] : vector[index] * (1 / column[index]);
    eliminate(vector, column, vector[index], 0, index);
  }
}

// substitute(factors, pivots, right sides, first, stop). Solves for those sides in place. False means singular.
static FN Value substitute(Vm& vm, Args args) {
  Factors factors;
  double* sides;
  CHECK(factors.open(vm, args[0], args[1]));
  u32 count = u32(TRY(open_items(vm, args[2], sides)).as_int()) / larger(factors.size, 1u);
  u32 stop = u32(smaller<u64>(args[4].as_int(), count)), first = u32(smaller<u64>(args[3].as_int(), stop));
  CHECK(expect_columns(vm, stop - first, factors.size));
  NO_UNROLL
  for (u32 index = 0; index < factors.size; index++) {
    if (factors.column(index)[index] == 0) return boolean(false);
  }
  for (u32 index = first; index < stop; index++) solve_column(factors, sides + u64(index) * factors.size, count == 1);
  return boolean(true);
}

NATIVE_TABLE(linear_systems, {"_linear_systems.factor", factor, 4, 4},
             {"_linear_systems.substitute", substitute, 5, 5});

}  // namespace snek
