// The loops of ufuncs. The commonest operations have loops of their own, and the others share one.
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

// clang-format off
#define COMMON_OPERATIONS(X) \
  X(Add) X(Subtract) X(Multiply) X(Square) X(Maximum) X(Minimum) \
  X(Less) X(LessEqual) X(Equal) X(NotEqual) X(Greater) X(GreaterEqual)
#define COMMON_ON_REALS(X) X(Divide) X(SquareRoot) X(Negative) X(Absolute) X(IsNan) X(IsFinite)
#define COMMON_ON_INTEGERS(X) X(And) X(Or) X(Xor) X(Invert) X(ShiftLeft) X(ShiftRight)
// clang-format on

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

FN u32 run_loop(Loop loop, Run out, Run first, Run second, u32 count) {
  if (is_real(loop.input)) return run_real_loop(loop, out, first, second, count);
  return run_integer_loop(loop, out, first, second, count);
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

// The inputs are arrays of this type, or carried Lanes. The output has the same type, unless the operation is a test.
template <Element TYPE, Operation OPERATION>
INLINE u32 run_share(const Plane<3, Operation>& plane, Share share) {
  constexpr Element OUTPUT = is_test(OPERATION) ? Element::Bool : TYPE;
  auto run_one = [](Operation, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    auto load = [](Place place) {
      return place.is_carried ? Lane{place.bits()} : lane_from_bits(TYPE, place.bits(), domain_of(TYPE));
    };
    Lane result = result_of({OPERATION, TYPE, OUTPUT}, is_real(TYPE), load(places[1]), load(places[2]), troubles);
    places[0].set_bits(bits_from_lane(OUTPUT, result, domain_of(OUTPUT)));
    return troubles;
  };
  return plane.run(share, run_one, OUTPUT, TYPE);
}

#define OWN_SHARE(id) \
  case Operation::id: return run_share<TYPE, Operation::id>(plane, share);

// These loops are short and straight. A GPU's warps run different code, so each jump is likely to miss its cache.
template <Element TYPE>
static FN u32 share_common_loop(Operation operation, Strided* operands, u32 count) {
  return share_planes<3>(operands, count, operation, [](const Plane<3, Operation>& plane, Share share) INLINE_LAMBDA {
    Operation operation = plane.detail.unpack();
    if constexpr (TYPE == Element::Float64) {
      switch (operation) {
        COMMON_OPERATIONS(OWN_SHARE)
        COMMON_ON_REALS(OWN_SHARE)
        default: return 0u;
      }
    } else {
      switch (operation) {
        COMMON_OPERATIONS(OWN_SHARE)
        COMMON_ON_INTEGERS(OWN_SHARE)
        default: return 0u;
      }
    }
  });
}

#define BIT_OF(id) | u64(1) << u32(Operation::id)

// The type for share_common_loop(), or Unknown if that will not do. It turns single numbers into Lanes.
static FN Element prepare_common_loop(Loop loop, Strided* operands, u32 count) {
  constexpr u64 ON_REALS = 0 COMMON_OPERATIONS(BIT_OF) COMMON_ON_REALS(BIT_OF);
  constexpr u64 ON_INTEGERS = 0 COMMON_OPERATIONS(BIT_OF) COMMON_ON_INTEGERS(BIT_OF);
  bool is_common =
      u32(loop.operation) < 64 && (is_real(loop.input) ? ON_REALS : ON_INTEGERS) >> u32(loop.operation) & 1;
  Element type = operands[operands[1].holds_number() ? count - 1 : 1].type;
  if (!is_common || domain_of(type) != domain_of(loop.input) || operands[0].type != loop.output ||
      (loop.output != type && !is_test(loop.operation)))
    return Element::Unknown;
  NO_UNROLL
  for (u32 which = 1; which < count; which++) {
    Strided& operand = operands[which];
    if (!operand.holds_number() && operand.type != type) return Element::Unknown;
    if (operand.holds_number())
      operand.number = load_lane(operand.type, operand.data, domain_of(type)), operand.type = widest(domain_of(type));
  }
  return type;
}

static FN u32 share_any_loop(Loop loop, Strided* operands, u32 count) {
  auto run_one = [](Loop loop, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    Domain domain = domain_of(loop.input);
    u64 first = places[1].bits(), second = places[2].bits();
    Lane x = lane_from_bits(places[1].type, first, domain), y = lane_from_bits(places[2].type, second, domain);
    Lane result = result_of(loop, is_real(loop.input), x, y, troubles);
    places[0].set_bits(bits_from_lane(places[0].type, result, domain_of(loop.output)));
    return troubles;
  };
  return share_planes<3>(operands, count, loop, each_element(run_one));
}

// Each operand is contiguous doubles, or one. With no strides or types to keep, the loop's registers outlast a call.
static FN u32 share_function(Operation operation, const Strided& out, const Strided& first, const Strided& second) {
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

FN u32 run_on_rows(Loop loop, Strided* operands, u32 count) {
  u32 troubles = 0;
  for_each_row<3>(operands, count, [&](const Row* rows, u32 length) {
    troubles |= run_on_row(loop, rows[0], rows[1], rows[2], length);
  });
  return troubles;
}

FN u32 share_loop(Loop loop, Strided* operands, u32 count) {
  switch (prepare_common_loop(loop, operands, count)) {
    case Element::Float64: return share_common_loop<Element::Float64>(loop.operation, operands, count);
    case Element::Int64: return share_common_loop<Element::Int64>(loop.operation, operands, count);
    case Element::UInt8: return share_common_loop<Element::UInt8>(loop.operation, operands, count);
    case Element::Bool: return share_common_loop<Element::Bool>(loop.operation, operands, count);
    default: break;
  }
  NO_UNROLL
  for (u32 which = 0; which < count; which++) {
    const Strided& operand = operands[which];
    bool is_flat = operand.count == 1 || (operand.count == operands[0].count && operand.is_contiguous);
    if (operand.type != Element::Float64 || !is_flat) return share_any_loop(loop, operands, count);
  }
  return share_function(loop.operation, operands[0], operands[1], operands[count - 1]);
}

}  // namespace snek::arrays
