// Reductions and running totals of an array, along one axis or over all its elements.
#include "modules/arrays/natives.h"
#include "objects/arrays/planes.h"
#include "vector_loops.h"

namespace snek::arrays {

// Fold applies an Operation. The numbers are those of patches/packages/numpy/_core/ufunc.py.
enum class Reduction : u8 { Fold, Mean, CountNonzero, PlaceOfLargest, PlaceOfSmallest, COUNT };

struct Plan {
  Reduction reduction;
  Loop loop;  // its output is the type of the result
  bool is_pairwise;
  u32 length;
  i32 step;
};

// Sums up to 128 numbers in eight interleaved totals, in the order that NumPy does.
template <class Real>
static FN Real sum_of_block(const Real* numbers, i64 step, u32 count) {
  u32 index = 0;
  Real sum = -0.0;
  if (count >= 8) {
    Real totals[8];
    UNROLL_ALWAYS
    for (u32 lane = 0; lane < 8; lane++) totals[lane] = numbers[lane * step];
    NO_UNROLL
    for (index = 8; index + 8 <= count; index += 8) {
      UNROLL_ALWAYS
      for (u32 lane = 0; lane < 8; lane++) totals[lane] += numbers[(index + lane) * step];
    }
    sum = ((totals[0] + totals[1]) + (totals[2] + totals[3])) + ((totals[4] + totals[5]) + (totals[6] + totals[7]));
  }
  NO_UNROLL
  for (; index < count; index++) sum += numbers[index * step];
  return sum;
}

// Halves the numbers until they fit a block. Each open level has its right half's length, or 0 and its left half's sum.
template <class Real>
static FN Real pairwise_sum(const Real* numbers, i64 step, u32 count) {
  constexpr u32 LONGEST_BLOCK = 128, DEEPEST = 26;
  u32 rights[DEEPEST], depth = 0;
  Real lefts[DEEPEST];
  for (;;) {
    NO_UNROLL
    while (count > LONGEST_BLOCK) {
      u32 half = count / 2 & ~7u;
      rights[depth++] = count - half, count = half;
    }
    Real sum = sum_of_block(numbers, step, count);
    NO_UNROLL
    while (depth && !rights[depth - 1]) sum = lefts[--depth] + sum;
    if (!depth) return sum;
    numbers += count * step;
    lefts[depth - 1] = sum, count = rights[depth - 1], rights[depth - 1] = 0;
  }
}

static FN double sum_of_reals(const Plan& plan, Element type, const u8* data) {
  if (type == Element::Float64 && plan.is_pairwise)
    return 0 + pairwise_sum(reinterpret_cast<const double*>(data), plan.step, plan.length);
  if (plan.is_pairwise) return 0 + pairwise_sum(reinterpret_cast<const float*>(data), plan.step, plan.length);
  double sum = 0;
  NO_UNROLL
  for (i64 index = 0; index < plan.length; index++) {
    sum = type == Element::Float64 ? sum + reinterpret_cast<const double*>(data)[index * plan.step]
                                   : float(sum) + reinterpret_cast<const float*>(data)[index * plan.step];
  }
  return sum;
}

// Whether `candidate` takes the place of the best so far. A NaN beats everything.
INLINE bool is_better(Domain domain, bool wants_largest, Lane candidate, Lane best) {
  if (domain == Domain::Real)
    return !is_nan(best.real) && !(wants_largest ? candidate.real <= best.real : candidate.real >= best.real);
  u64 bias = domain == Domain::Signed ? u64(1) << 63 : 0;
  return wants_largest ? (candidate.word ^ bias) > (best.word ^ bias) : (candidate.word ^ bias) < (best.word ^ bias);
}

INLINE bool has_identity(Operation operation) {
  return operation == Operation::Add || operation == Operation::Multiply || operation == Operation::LogicalAnd ||
         operation == Operation::LogicalOr;
}

INLINE bool counts(const Plan& plan) {
  return plan.reduction == Reduction::CountNonzero || plan.loop.operation == Operation::LogicalAnd ||
         plan.loop.operation == Operation::LogicalOr;
}

INLINE u64 result_of_counting(const Plan& plan, u64 total) {
  if (plan.reduction == Reduction::CountNonzero) return total;
  return plan.loop.operation == Operation::LogicalAnd ? total == plan.length : total != 0;
}

// The sum of term(word) over the Lanes.
template <class Term>
INLINE u64 sum_of_terms(Run run, u32 count, Term term) {
  if (HAS_VECTORS && run.step == 1)
    return sum_in_vectors(count, [&](u64 index) { return term(run.lanes[index].word); });
  return sum_in_vectors(count, [&](i64 index) { return term(run.lanes[index * run.step].word); });
}

static VECTOR_FN Lane count_nonzero(const Plan& plan, Element type, u8* data) {
  Domain domain = domain_of(type);
  u64 significant = domain == Domain::Real ? ~u64(0) >> 1 : ~u64(0), total = 0;
  Lane buffer[BLOCK];
  NO_UNROLL
  for (i64 done = 0; done < plan.length; done += BLOCK) {
    u32 count = smaller(plan.length - u32(done), BLOCK);
    Run run = load_lanes(type, data + done * plan.step * size_of(type), plan.step, domain, buffer, count);
    total += sum_of_terms(run, count, [&](u64 word) { return (word & significant) != 0; });
  }
  return {result_of_counting(plan, total)};
}

// Whether any of the Lanes beats the best so far. Most blocks of a long array have none, which vectors find quickly.
INLINE bool has_better(Domain domain, bool wants_largest, Run run, u32 count, Lane best) {
  if (domain == Domain::Real) {
    double sign = wants_largest ? 1 : -1, bar = sign * best.real;
    return sum_of_terms(run, count, [&](u64 word) { return !(sign * double_from_bits(word) <= bar); });
  }
  u64 flips = (domain == Domain::Signed ? 0 : u64(1) << 63) ^ (wants_largest ? 0 : ~u64(0));
  return sum_of_terms(run, count, [&](u64 word) { return i64(word ^ flips) > i64(best.word ^ flips); });
}

static VECTOR_FN Lane fold(const Plan& plan, Element type, u8* data) {
  Domain domain = domain_of(plan.loop.input);
  Operation operation = plan.loop.operation;
  Lane buffer[BLOCK], total = {operation == Operation::Multiply};
  if (!plan.length) return domain == Domain::Real ? (total.real = double(total.word), total) : total;
  total = load_lane(type, data, domain);
  u32 block = is_real(plan.loop.input) && plan.loop.input != Element::Float64 ? 1 : BLOCK;
  u64 best = 0;
  NO_UNROLL
  for (i64 done = 1; done < plan.length; done += block) {
    u32 count = smaller(plan.length - u32(done), block);
    Run run = load_lanes(type, data + done * plan.step * size_of(type), plan.step, domain, buffer, count);
    if (operation == Operation::Maximum || operation == Operation::Minimum) {
      if (HAS_VECTORS && done > 1 && !has_better(domain, operation == Operation::Maximum, run, count, total)) continue;
      NO_UNROLL
      for (i64 index = 0; index < count; index++) {
        Lane candidate = run.lanes[index * run.step];
        if (is_better(domain, operation == Operation::Maximum, candidate, total))
          total = candidate, best = done + index;
      }
    } else if (operation == Operation::Add) {
      total.word += sum_of_terms(run, count, [](u64 word) { return word; });
    } else {
      Lane running = total;
      run_loop(plan.loop, {&running, 0}, {&running, 0}, run, count);
      total = narrowed(plan.loop.input, running);
    }
  }
  return plan.reduction == Reduction::Fold ? total : Lane{best};
}

static FN Lane reduce_row(const Plan& plan, Element type, u8* data) {
  if (counts(plan)) return count_nonzero(plan, type, data);
  if (plan.loop.operation != Operation::Add || !is_real(plan.loop.input)) return fold(plan, type, data);
  Lane sum;
  sum.real = sum_of_reals(plan, type, data);
  if (plan.reduction == Reduction::Mean) sum.real /= plan.length;
  return sum;
}

// Sums and products of narrow integers are taken in 64 bits.
INLINE Element accumulator_for(Operation operation, Element type) {
  if (is_real(type) || (operation != Operation::Add && operation != Operation::Multiply)) return type;
  return is_unsigned(type) ? Element::UInt64 : Element::Int64;
}

static FN bool plan_types(Plan& plan, Element type) {
  Loop& loop = plan.loop;
  loop.input =
      plan.reduction == Reduction::Mean && !is_real(type) ? Element::Float64 : accumulator_for(loop.operation, type);
  bool is_logical = loop.operation >= Operation::LogicalAnd && loop.operation <= Operation::LogicalXor;
  if (is_logical) loop.input = Element::Bool;
  if (!choose_loop(loop) || loop.input != loop.output) return false;
  if (plan.reduction >= Reduction::CountNonzero) loop.output = Element::Int64;
  return true;
}

// The type to which the source must be converted for reduce_row().
INLINE Element source_type(const Plan& plan, Element type) {
  if (plan.loop.operation == Operation::LogicalXor) return Element::Bool;
  if (plan.loop.operation != Operation::Add || !is_real(plan.loop.input) || counts(plan)) return type;
  return larger(plan.loop.input, Element::Float32);
}

INLINE bool is_dense_in_reverse(const Strided& source) {
  i64 expected = 1;
  NO_UNROLL
  for (u32 axis = 0; axis < source.axes; expected *= source.shape[axis++]) {
    if (source.shape[axis] != 1 && source.strides[axis] != expected) return false;
  }
  return true;
}

static FN Value reduce_all(Vm& vm, Plan& plan, Strided& source, Value dtype) {
  bool keeps_order = plan.loop.operation != Operation::Add || !is_dense_in_reverse(source);
  if (!source.is_contiguous && source.axes > 1 && keeps_order) CHECK(make_temporary(vm, source, source.type));
  plan.length = source.count, plan.step = source.axes == 1 ? source.strides[0] : 1, plan.is_pairwise = true;
  if (!plan.length && (!has_identity(plan.loop.operation) || plan.reduction == Reduction::Mean)) return defer();
  return new_scalar(vm, dtype, narrowed(plan.loop.output, reduce_row(plan, source.type, source.data)));
}

// NumPy sums pairwise only along the axis that it walks innermost, which has the smallest stride.
INLINE bool is_innermost(const Strided& source, u32 axis) {
  NO_UNROLL
  for (u32 other = 0; other < source.axes; other++) {
    u64 ours = magnitude_of(source.strides[axis]), theirs = magnitude_of(source.strides[other]);
    if (other != axis && source.shape[other] > 1 && theirs && (theirs < ours || (theirs == ours && other > axis)))
      return false;
  }
  return true;
}

// Whether reduce_in_order() can do it. Fewer than eight numbers are never summed pairwise.
INLINE bool is_in_order(const Plan& plan, Element type) {
  Operation operation = plan.loop.operation;
  if (counts(plan) || !is_native(type, domain_of(type))) return false;
  if (operation == Operation::Maximum || operation == Operation::Minimum) return true;
  return operation == Operation::Add && plan.length && (!is_real(type) || !plan.is_pairwise || plan.length < 8);
}

// Many short reductions would spend most of their time in the calls of reduce_row(). This loop makes none.
static FN void reduce_in_order(Plan plan, Strided* pair) {
  auto reduce_one = [](Plan plan, const Place* places) INLINE_LAMBDA {
    const Lane* lanes = reinterpret_cast<Lane*>(places[1].address());
    Domain domain = domain_of(places[1].type);
    Lane total = {0};
    u32 best = 0;
    UNROLL_BY_FOUR
    for (u32 index = 0; index < plan.length; index++) {
      Lane next = lanes[i64(index) * plan.step];
      if (plan.loop.operation == Operation::Add) {
        total.word = domain == Domain::Real ? bits_of(total.real + next.real) : total.word + next.word;
      } else if (!index || is_better(domain, plan.loop.operation == Operation::Maximum, next, total)) {
        total = next, best = index;
      }
    }
    if (plan.reduction == Reduction::Mean) total.real /= plan.length;
    return places[0].set_bits(plan.reduction >= Reduction::PlaceOfLargest ? best : total.word), 0u;
  };
  share_planes<2>(pair, 2, plan, each_element(reduce_one));
}

// The same for counts, any() and all() of Bools.
static FN void count_in_order(Plan plan, Strided* pair) {
  auto count_one = [](Plan plan, const Place* places) INLINE_LAMBDA {
    const u8* flags = places[1].address();
    u32 total = 0;
    UNROLL_BY_FOUR
    for (u32 index = 0; index < plan.length; index++) total += flags[i64(index) * plan.step] != 0;
    return places[0].set_bits(result_of_counting(plan, total)), 0u;
  };
  share_planes<2>(pair, 2, plan, each_element(count_one));
}

// Whether add_slices() gives the same sums, and is quicker.
INLINE bool suits_slices(const Plan& plan, const Strided& out, const Strided& slice) {
  bool is_sum = plan.loop.operation == Operation::Add && !counts(plan) && out.type != Element::Float16;
  bool keeps_order = !is_real(out.type) || !plan.is_pairwise || plan.length < 8;
  bool needs_no_rounding = plan.reduction == Reduction::Fold || out.type == Element::Float64;
  return is_worth_vectorizing(out.count) && slice.is_contiguous && is_sum && keeps_order && needs_no_rounding;
}

// Adds whole slices of the source to the totals, one after another, so that the loops are over neighbouring elements.
static FN void add_slices(const Plan& plan, const Strided& out, const Strided& slice) {
  Row totals = {out.data, 1, out.type};
  memset(out.data, 0, u64(out.count) * out.size());
  for (i64 index = 0; index < plan.length; index++)
    run_on_row(plan.loop, totals, totals, {slice.at(index * plan.step), 1, slice.type}, out.count);
  for (u32 index = 0; plan.reduction == Reduction::Mean && index < out.count; index++)
    totals.lanes().lanes[index].real /= plan.length;
}

static FN Value reduce(Vm& vm, Reduction reduction, Operation operation, Value array, Value along, bool is_strict) {
  Strided pair[2];
  Strided &out = pair[0], &source = pair[1];
  Plan plan = {reduction, {operation, Element::Bool, Element::Bool}, true, 0, 0};
  CHECK(open_operand(vm, array, source, is_strict));
  if (source.is_weak() || !is_number(source.type) || !plan_types(plan, source.type)) return defer();
  u32 axis = along.is_none() ? 0 : u32(TRY(read_axis(along, source)).as_int());
  Value dtype = TRY(dtype_for(vm, source.dtype, plan.loop.output));
  CHECK(charge_for_elements(vm, source.count));
  if (source_type(plan, source.type) != source.type) CHECK(make_temporary(vm, source, source_type(plan, source.type)));
  if (along.is_none() || source.axes == 1) return reduce_all(vm, plan, source, dtype);
  plan.length = source.shape[axis], plan.step = source.strides[axis], plan.is_pairwise = is_innermost(source, axis);
  if (!plan.length && (!has_identity(operation) || reduction == Reduction::Mean)) return defer();
  remove_axis(source, axis);
  copy_layout(out, source);
  Value result = TRY(new_ndarray(vm, dtype, out));
  if (suits_slices(plan, out, source)) return add_slices(plan, out, source), result;
  if (counts(plan) && source.type == Element::Bool) return count_in_order(plan, pair), result;
  if (is_in_order(plan, source.type)) return reduce_in_order(plan, pair), result;
  for_each_row<2>(pair, 2, [&](const Row* rows, u32 length) {
    NO_UNROLL
    for (i64 index = 0; index < length; index++) {
      Lane lane = reduce_row(plan, source.type, rows[1].at(index));
      store_bits(out.size(), rows[0].at(index), bits_from_lane(out.type, lane, domain_of(out.type)));
    }
  });
  return result;
}

// reduce_along(reduction, operation, array, axis)
static FN Value reduce_along(Vm& vm, Args args) {
  Operation operation;
  CHECK(read_operation(args[1], Operation::Negative, operation));
  if (!args[0].is_int() || u64(args[0].as_int()) >= u32(Reduction::COUNT)) return defer();
  Reduction reduction = Reduction(args[0].as_int());
  if (reduction != Reduction::Fold) {
    operation = reduction == Reduction::PlaceOfLargest    ? Operation::Maximum
                : reduction == Reduction::PlaceOfSmallest ? Operation::Minimum
                                                          : Operation::Add;
  }
  return reduce(vm, reduction, operation, args[2], args[3], false);
}

template <Reduction REDUCTION, Operation OPERATION>
static FN Value reducer(Vm& vm, Args args) {
  return reduce(vm, REDUCTION, OPERATION, args[0], args.get(1, none()), true);
}

// accumulate_along(operation, array, axis)
static FN Value accumulate_along(Vm& vm, Args args) {
  Strided pair[2];
  Strided &out = pair[0], &source = pair[1];
  Plan plan = {Reduction::Fold, {}, false, 0, 0};
  CHECK(read_operation(args[0], Operation::Negative, plan.loop.operation));
  CHECK(open_numbers(vm, args[1], source));
  u32 axis = u32(TRY(read_axis(args[2], source)).as_int());
  if (!plan_types(plan, source.type)) return defer();
  copy_layout(out, source);
  Value result = TRY(new_ndarray(vm, TRY(dtype_for(vm, source.dtype, plan.loop.output)), out, shape_of(vm, args[1])));
  Element type = out.type;
  Domain domain = domain_of(type);
  u8* data = out.data;
  u32 count = out.count, length = out.shape[axis];
  i32 step = out.strides[axis];
  copy_elements(pair);
  if (is_worth_vectorizing(step)) {
    for (u32 done = 0; done < count; done += step) {
      Row next = {data + u64(done) * size_of(type), 1, type};
      if (done / step % length) run_on_row(plan.loop, next, {next.at(-step), 1, type}, next, step);
    }
    return result;
  }
  NO_UNROLL
  for (u32 row = 0; count && row < count / length; row++) {
    u8* first = data + (u64(row / step) * step * length + row % step) * size_of(type);
    Lane* lanes = reinterpret_cast<Lane*>(first);
    if (is_native(type, domain))
      run_loop(plan.loop, {lanes + step, step}, {lanes, step}, {lanes + step, step}, length - 1);
    NO_UNROLL
    for (u32 index = 1; !is_native(type, domain) && index < length; index++, first += u64(step) * size_of(type)) {
      u8* next = first + u64(step) * size_of(type);
      Lane x = load_lane(type, first, domain), y = load_lane(type, next, domain);
      run_loop(plan.loop, {&x, 0}, {&x, 0}, {&y, 0}, 1);
      store_lanes(type, next, 0, domain, {&x, 0}, 1);
    }
  }
  return result;
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

// clang-format off
NATIVE_TABLE(array_reductions,
  {"_numpy.sum", reducer<Reduction::Fold, Operation::Add>, 1, 2},
  {"_numpy.prod", reducer<Reduction::Fold, Operation::Multiply>, 1, 2},
  {"_numpy.max", reducer<Reduction::Fold, Operation::Maximum>, 1, 2},
  {"_numpy.min", reducer<Reduction::Fold, Operation::Minimum>, 1, 2},
  {"_numpy.any", reducer<Reduction::Fold, Operation::LogicalOr>, 1, 2},
  {"_numpy.all", reducer<Reduction::Fold, Operation::LogicalAnd>, 1, 2},
  {"_numpy.mean", reducer<Reduction::Mean, Operation::Add>, 1, 2},
  {"_numpy.argmax", reducer<Reduction::PlaceOfLargest, Operation::Maximum>, 1, 2},
  {"_numpy.argmin", reducer<Reduction::PlaceOfSmallest, Operation::Minimum>, 1, 2},
  {"_numpy.reduce_along", or_none<reduce_along>, 4, 4},
  {"_numpy.accumulate_along", or_none<accumulate_along>, 3, 3});
// clang-format on

}  // namespace snek
