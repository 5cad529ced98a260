// The loops of ufuncs, for a thread that works alone.
#include "fused.h"
#include "objects/arrays/arithmetic.h"
#include "objects/arrays/planes.h"
#include "vector_loops.h"

namespace snek::arrays {

INLINE u32 run_pairs(Loop loop, bool is_real, Run out, Run first, Run second, u32 count) {
  u32 troubles = 0;
  NO_UNROLL
  for (; count; count--, out.lanes += out.step, first.lanes += first.step, second.lanes += second.step)
    *out.lanes = result_of(loop, is_real, *first.lanes, *second.lanes, troubles);
  return troubles;
}

FUSED_FN u32 run_functions(Operation operation, Run out, Run first, Run second, u32 count) {
  return run_pairs({operation, Element::Float64, Element::Float64}, true, out, first, second, count);
}

#define OWN_LOOP(id) \
  case Operation::id: return run_pairs({Operation::id, loop.input, loop.output}, IS_REAL, out, first, second, count);

static FN u32 run_real_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  constexpr bool IS_REAL = true;
  switch (loop.operation) {
    COMMON_OPERATIONS(OWN_LOOP)
    COMMON_ON_REALS(OWN_LOOP)
    default: return run_functions(loop.operation, out, first, second, count);
  }
}

// For signed numbers and one positive divisor. A power of two needs no division.
INLINE void divide_by(i64 divisor, bool wants_remainder, Run out, Run first, u32 count) {
  int shift = trailing_zeros(divisor);
  bool is_power = divisor >> shift == 1;
  if (is_power && is_worth_vectorizing(count) && out.step == 1 && first.step == 1) {
    return run_in_vectors(count, [&](u64 index) {
      out.lanes[index].word =
          wants_remainder ? first.lanes[index].word & (divisor - 1) : first.lanes[index].integer >> shift;
    });
  }
  NO_UNROLL
  for (; count; count--, out.lanes += out.step, first.lanes += first.step) {
    i64 x = first.lanes->integer, sign = x >> 63;
    u64 quotient = is_power ? x >> shift : u64(x ^ sign) / divisor ^ sign;
    out.lanes->word = wants_remainder ? x - quotient * divisor : quotient;
  }
}

static FN u32 run_integer_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  constexpr bool IS_REAL = false;
  bool divides = loop.operation == Operation::FloorDivide || loop.operation == Operation::Remainder;
  if (divides && count && !second.step && second.lanes->integer > 0 && loop.input != Element::UInt64)
    return divide_by(second.lanes->integer, loop.operation == Operation::Remainder, out, first, count), 0;
  switch (loop.operation) {
    COMMON_OPERATIONS(OWN_LOOP)
    COMMON_ON_INTEGERS(OWN_LOOP)
    default: return run_pairs(loop, IS_REAL, out, first, second, count);
  }
}

// The output is contiguous, and each input is too or is one number. Returns whether a result may mean a Trouble.
template <bool IS_REAL, Operation OPERATION>
INLINE bool run_vector_pairs(Loop given, Lane* out, Run first, Run second, u32 count) {
  Loop loop = {OPERATION, given.input, given.output};
  auto run = [&](auto x_at, auto y_at) INLINE_LAMBDA {
    return sum_in_vectors(count, [&](u64 index) INLINE_LAMBDA {
      u32 unused = 0;
      u64 result = out[index].word = result_of(loop, IS_REAL, {x_at(index)}, {y_at(index)}, unused).word;
      return IS_REAL && rule_of(OPERATION) != Rule::Test && !is_finite(double_from_bits(result));
    });
  };
  auto each = [](Run run) { return [lanes = run.lanes](u64 index) { return lanes[index].word; }; };
  auto single = [](Run run) { return [word = run.lanes->word](u64) { return word; }; };
  if (is_unary(OPERATION)) return run(each(first), each(first));
  return !first.step    ? run(single(first), each(second))
         : !second.step ? run(each(first), single(second))
                        : run(each(first), each(second));
}

#define VECTOR_LOOP(id) \
  case Operation::id: return !run_vector_pairs<IS_REAL, Operation::id>(loop, out, first, second, count) || is_in_place;

// Returns whether that is all there is to do. Troubles are found by running the plain loop afterwards, except that an
// operation in place reports none.
static VECTOR_FN bool run_vector_loop(Loop loop, Lane* out, Run first, Run second, u32 count) {
  bool is_in_place = out == first.lanes || out == second.lanes;
  if (is_real(loop.input)) {
    constexpr bool IS_REAL = true;
    switch (loop.operation) {
      COMMON_OPERATIONS(VECTOR_LOOP)
      COMMON_ON_REALS(VECTOR_LOOP)
      default: return false;
    }
  }
  constexpr bool IS_REAL = false;
  switch (loop.operation) {
    COMMON_OPERATIONS(VECTOR_LOOP)
    COMMON_ON_INTEGERS(VECTOR_LOOP)
    default: return false;
  }
}

// A running total reads what the loop has just written, and so does not.
INLINE bool suits_vectors(Run out, Run input, u32 count) {
  u64 distance = magnitude_of(i64(reinterpret_cast<u64>(out.lanes) - reinterpret_cast<u64>(input.lanes))) / 8;
  return input.step == 1 ? !distance || distance >= count : !input.step && distance >= count;
}

FN u32 run_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  if constexpr (HAS_VECTORS) {
    bool is_dense = is_worth_vectorizing(count) && out.step == 1 && (first.step || !is_unary(loop.operation)) &&
                    (first.step || second.step) && suits_vectors(out, first, count) &&
                    suits_vectors(out, second, count);
    if (is_dense && run_vector_loop(loop, out.lanes, first, second, count)) return 0;
  }
  if (is_real(loop.input)) return run_real_loop(loop, out, first, second, count);
  return run_integer_loop(loop, out, first, second, count);
}

// And, Or, Xor or Invert of contiguous Bools, which need not be widened to Lanes.
static VECTOR_FN void combine_flags(Operation operation, u8* out, const u8* first, const u8* second, u32 count) {
  u8 if_both = operation == Operation::And || operation == Operation::Or, if_neither = operation == Operation::Invert;
  u8 if_one = operation == Operation::Or || operation == Operation::Xor;
  run_in_vectors(count, [=](u64 index) {
    u8 x = first[index] != 0, y = second[index] != 0;
    out[index] = (x & y & if_both) | ((x ^ y) & if_one) | (((x | y) ^ 1) & if_neither);
  });
}

INLINE bool are_flags(Row row) { return row.type == Element::Bool && row.step == 1; }

INLINE u32 run_in_blocks(Loop loop, Row out, Row first, Row second, u32 length) {
  if (is_worth_vectorizing(length) && rule_of(loop.operation) == Rule::Bits && are_flags(out) && are_flags(first) &&
      are_flags(second))
    return combine_flags(loop.operation, out.data, first.data, second.data, length), 0;
  Domain domain = domain_of(loop.input), given = domain_of(loop.output);
  bool is_direct = out.type == loop.output && is_native(out.type, given);
  if (is_direct && is_native(first.type, domain) && is_native(second.type, domain))
    return run_loop(loop, out.lanes(), first.lanes(), second.lanes(), length);
  Lane buffers[3][BLOCK];
  u32 troubles = 0;
  NO_UNROLL
  for (i64 done = 0; done < length; done += BLOCK) {
    u32 count = smaller(length - u32(done), BLOCK);
    Run x = load_lanes(first.type, first.at(done), first.step, domain, buffers[1], count), y = x;
    if (!is_unary(loop.operation)) y = load_lanes(second.type, second.at(done), second.step, domain, buffers[2], count);
    Run result = is_direct ? Run{reinterpret_cast<Lane*>(out.at(done)), out.step} : Run{buffers[0], 1};
    troubles |= run_loop(loop, result, x, y, count);
    if (!is_direct) store_lanes(out.type, out.at(done), out.step, given, result, count);
  }
  return troubles;
}

FN u32 run_on_row(Loop loop, Row out, Row first, Row second, u32 length) {
  return run_in_blocks(loop, out, first, second, length);
}

FN u32 run_on_rows(Loop loop, Strided* operands, u32 count) {
  u32 troubles = 0;
  for_each_row<3>(operands, count, [&](const Row* rows, u32 length) {
    troubles |= run_in_blocks(loop, rows[0], rows[1], rows[2], length);
  });
  return troubles;
}

}  // namespace snek::arrays
