// The loops of ufuncs that the lanes of a warp share.
#include "objects/arrays/arithmetic.h"
#include "objects/arrays/planes.h"

namespace snek::arrays {

// The inputs are arrays of this type, or carried Lanes. The output has the same type, unless the operation is a test.
template <Element TYPE, Operation OPERATION>
INLINE u32 run_share(const Plane<3, Operation>& plane, Share share) {
  constexpr Element OUTPUT = rule_of(OPERATION) == Rule::Test ? Element::Bool : TYPE;
  auto run_one = [](Operation, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    auto load = [](Place place) {
      return place.is_carried ? Lane{place.bits()} : lane_from_bits(TYPE, place.bits(), domain_of(TYPE));
    };
    Lane result = result_of({OPERATION, TYPE, OUTPUT}, is_real(TYPE), load(places[1]), load(places[2]), troubles);
    places[0].set_bits(bits_from_lane(OUTPUT, result, domain_of(OUTPUT)));
    return troubles;
  };
  return plane.template run_ahead<4>(share, run_one, OUTPUT, TYPE);
}

#define OWN_SHARE(id) \
  case Operation::id: return run_share<TYPE, Operation::id>(plane, share);

// Constant types and operations keep these loops short and straight. Among other warps' work, one loop that chose them
// for each element took several times as long.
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
      (loop.output != type && rule_of(loop.operation) != Rule::Test))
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
    u32 count;
    Operation operation;
    bool is_first_single, is_second_single;
  };
  auto start_of = [](const Strided& operand) {
    return operand.count == 1 ? load_bits(8, operand.data) : reinterpret_cast<u64>(operand.data);
  };
  Doubles doubles = {reinterpret_cast<Lane*>(out.data),
                     start_of(first),
                     start_of(second),
                     out.count,
                     operation,
                     first.count == 1,
                     second.count == 1};
  return share_work(out.count >= FEWEST_SHARED_ITERATIONS, doubles, [](Doubles given, Share share) INLINE_LAMBDA {
    Packed<Doubles> packed = given;
    auto number = [](u64 start, bool is_single, u32 index) {
      return is_single ? double_from_bits(start) : reinterpret_cast<const Lane*>(start)[index].real;
    };
    // The next operands are on their way while the function runs.
    u32 troubles = 0;
    double next_x = 0, next_y = 0;
    NO_UNROLL
    for (u32 index = share.first; index < given.count + share.stride; index += share.stride) {
      Doubles each = packed.unpack();
      double x = next_x, y = next_y;
      if (index < each.count)
        next_x = number(each.first, each.is_first_single, index),
        next_y = number(each.second, each.is_second_single, index);
      if (index == share.first) continue;
      double result = each.results[index - share.stride].real = real_function(each.operation, x, y);
      troubles |= LIKELY(is_finite(result)) ? 0 : trouble_of(each.operation, x, y, result);
    }
    return troubles;
  });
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
