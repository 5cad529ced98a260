// The loops of ufuncs. On a CPU the commonest operations have loops of their own, and the others share one.
#include "fused.h"
#include "objects/arrays/arithmetic.h"
#include "objects/arrays/planes.h"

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
  case Operation::id: return run_pairs({Operation::id, loop.input, loop.output}, IS_REAL, out, first, second, count)

static FN u32 run_real_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  constexpr bool IS_REAL = true;
  switch (loop.operation) {
    OWN_LOOP(Add);
    OWN_LOOP(Subtract);
    OWN_LOOP(Multiply);
    OWN_LOOP(Square);
    OWN_LOOP(Divide);
    OWN_LOOP(SquareRoot);
    OWN_LOOP(Negative);
    OWN_LOOP(Absolute);
    OWN_LOOP(Maximum);
    OWN_LOOP(Minimum);
    OWN_LOOP(Less);
    OWN_LOOP(LessEqual);
    OWN_LOOP(Equal);
    OWN_LOOP(NotEqual);
    OWN_LOOP(Greater);
    OWN_LOOP(GreaterEqual);
    OWN_LOOP(IsNan);
    OWN_LOOP(IsFinite);
    default: return run_functions(loop.operation, out, first, second, count);
  }
}

static FN u32 run_integer_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  constexpr bool IS_REAL = false;
  switch (SHARES_LOOPS ? Operation::COUNT : loop.operation) {
    OWN_LOOP(Add);
    OWN_LOOP(Subtract);
    OWN_LOOP(Multiply);
    OWN_LOOP(Square);
    OWN_LOOP(And);
    OWN_LOOP(Or);
    OWN_LOOP(Xor);
    OWN_LOOP(Maximum);
    OWN_LOOP(Minimum);
    OWN_LOOP(Less);
    OWN_LOOP(LessEqual);
    OWN_LOOP(Equal);
    OWN_LOOP(NotEqual);
    OWN_LOOP(Greater);
    OWN_LOOP(GreaterEqual);
    default: return run_pairs(loop, IS_REAL, out, first, second, count);
  }
}

FN u32 run_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  if (!is_real(loop.input)) return run_integer_loop(loop, out, first, second, count);
  return SHARES_LOOPS ? run_functions(loop.operation, out, first, second, count)
                      : run_real_loop(loop, out, first, second, count);
}

INLINE u32 run_on_row(Loop loop, Row out, Row first, Row second, u32 length) {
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

// A loop that calls nothing stays in a GPU's registers, and so waits for memory only once for each element.
template <bool CALLS>
static FN u32 run_on_elements(Loop loop, Strided* operands, u32 count) {
  return for_each_element<3>(operands, count, loop, [](Loop loop, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    Domain domain = domain_of(loop.input);
    u64 first = places[1].bits(), second = places[2].bits();
    Lane x = lane_from_bits<CALLS>(places[1].type, first, domain),
         y = lane_from_bits<CALLS>(places[2].type, second, domain);
    Lane result = result_of<CALLS>(loop, is_real(loop.input), x, y, troubles);
    places[0].set_bits(bits_from_lane<CALLS>(places[0].type, result, domain_of(loop.output)));
    return troubles;
  });
}

// So does one that calls a function, if it has no strides or types to keep: each operand is contiguous doubles, or one.
static FN u32 run_on_doubles(Operation operation, const Strided& out, const Strided& first, const Strided& second) {
  struct Doubles {
    Lane* results;
    u64 first, second;  // an address, or the bits of a single number
    Operation operation;
    bool is_first_single, is_second_single;
  };
  auto start_of = [](const Strided& operand) {
    return operand.count == 1 ? load_bits(8, operand.data) : reinterpret_cast<u64>(operand.data);
  };
  Doubles doubles = {reinterpret_cast<Lane*>(out.data),
                     start_of(first),
                     start_of(second),
                     operation,
                     first.count == 1,
                     second.count == 1};
  return share_indices(out.count, doubles, [](Doubles each, u32 index) INLINE_LAMBDA {
    auto number = [index](u64 start, bool is_single) {
      return is_single ? double_from_bits(start) : reinterpret_cast<const Lane*>(start)[index].real;
    };
    double x = number(each.first, each.is_first_single), y = number(each.second, each.is_second_single);
    double result = each.results[index].real = real_function(each.operation, x, y);
    return LIKELY(is_finite(result)) ? 0 : trouble_of(each.operation, x, y, result);
  });
}

FN u32 run_on_arrays(Loop loop, Strided* operands) {
  u32 count = 3 - is_unary(loop.operation), troubles = 0;
  if (!SHARES_LOOPS) {
    for_each_row<3>(operands, count, [&](const Row* rows, u32 length) {
      troubles |= run_on_row(loop, rows[0], rows[1], rows[2], length);
    });
    return troubles;
  }
  bool has_halves = false, are_flat_doubles = true;
  NO_UNROLL
  for (u32 which = 0; which < count; which++) {
    const Strided& operand = operands[which];
    has_halves |= operand.type == Element::Float16;
    are_flat_doubles &= operand.type == Element::Float64 &&
                        (operand.count == 1 || (operand.count == operands[0].count && operand.is_contiguous));
  }
  if (is_simple(loop) && !has_halves) return run_on_elements<false>(loop, operands, count);
  if (are_flat_doubles) return run_on_doubles(loop.operation, operands[0], operands[1], operands[count - 1]);
  return run_on_elements<true>(loop, operands, count);
}

}  // namespace snek::arrays
