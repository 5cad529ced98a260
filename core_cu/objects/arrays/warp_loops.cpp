// The loops of ufuncs that the lanes of a warp share.
#include "objects/arrays/arithmetic.h"
#include "objects/arrays/planes.h"

namespace snek::arrays {

using LoopPlane = Plane<3, Loop>;

// The loop works in TYPE, which is also the output's unless the operation is a test. The inputs are carried Lanes, or
// arrays: of that type too unless IS_MIXED, which is only for the four rules of arithmetic.
template <Element TYPE, bool IS_MIXED, Operation OPERATION>
INLINE u32 run_share(const LoopPlane& plane, Share share) {
  constexpr Element OUTPUT = rule_of(OPERATION) == Rule::Test ? Element::Bool : TYPE;
  auto run_one = [](Loop, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    auto load = [](Place place) INLINE_LAMBDA {
      if (place.type == Element::Float16) __builtin_unreachable();  // It would take a call.
      return !IS_MIXED && place.is_carried ? Lane{place.bits()}
                                           : lane_from_bits(place.type, place.bits(), domain_of(TYPE));
    };
    Lane result = result_of({OPERATION, TYPE, OUTPUT}, is_real(TYPE), load(places[1]), load(places[2]), troubles);
    places[0].set_bits(bits_from_lane(OUTPUT, result, domain_of(OUTPUT)));
    return troubles;
  };
  return plane.run_ahead<IS_MIXED ? 2 : 4>(share, run_one, OUTPUT, IS_MIXED ? Element::Unknown : TYPE);
}

#define OWN_SHARE(id) \
  case Operation::id: return run_share<TYPE, IS_MIXED, Operation::id>(plane, share);

// Constant types and operations keep these loops short and straight. Among other warps' work, one loop that chose them
// for each element took several times as long.
template <Element TYPE, bool IS_MIXED = false>
static FN u32 share_common_loop(const LoopPlane& whole) {
  auto turn = [](const LoopPlane& plane, Share share) INLINE_LAMBDA {
    Operation operation = plane.detail.unpack().operation;
    if constexpr (IS_MIXED) {
      switch (operation) {
        OWN_SHARE(Add)
        OWN_SHARE(Subtract)
        OWN_SHARE(Multiply)
        case Operation::Divide: return is_real(TYPE) ? run_share<TYPE, true, Operation::Divide>(plane, share) : 0u;
        default: return 0u;
      }
    } else if constexpr (TYPE == Element::Float64) {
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
  };
  return share_plane(whole, turn);
}

static FN u32 share_any_loop(const LoopPlane& plane) {
  auto run_one = [](Loop loop, const Place* places) INLINE_LAMBDA {
    u32 troubles = 0;
    Domain domain = domain_of(loop.input);
    u64 first = places[1].bits(), second = places[2].bits();
    Lane x = lane_from_bits(places[1].type, first, domain), y = lane_from_bits(places[2].type, second, domain);
    Lane result = result_of(loop, is_real(loop.input), x, y, troubles);
    places[0].set_bits(bits_from_lane(places[0].type, result, domain_of(loop.output)));
    return troubles;
  };
  return share_plane(plane, each_element(run_one));
}

// Each operand is contiguous doubles, or a carried one. With no strides or types to keep, the loop's registers outlast
// a call.
static FN u32 share_function(const LoopPlane& plane) {
  struct Doubles {
    Lane* results;
    u64 first, second;  // as in Place
    u32 count;
    Operation operation;
    bool is_first_single, is_second_single;
  };
  Doubles doubles = {
      reinterpret_cast<Lane*>(plane.starts[0]), plane.starts[1],           plane.starts[2],          plane.length,
      plane.detail.unpack().operation,          plane.place(1).is_carried, plane.place(2).is_carried};
  return share_work(plane.length >= FEWEST_SHARED_ITERATIONS && plane.can_be_shared(), doubles,
                    [](Doubles given, Share share) INLINE_LAMBDA {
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

#define BIT_OF(id) | u64(1) << u32(Operation::id)

INLINE bool is_common(Loop loop) {
  constexpr u64 ON_REALS = 0 COMMON_OPERATIONS(BIT_OF) COMMON_ON_REALS(BIT_OF);
  constexpr u64 ON_INTEGERS = 0 COMMON_OPERATIONS(BIT_OF) COMMON_ON_INTEGERS(BIT_OF);
  return u32(loop.operation) < 64 && (is_real(loop.input) ? ON_REALS : ON_INTEGERS) >> u32(loop.operation) & 1;
}

// Chooses the quickest loop that will do. It may change the plane.
static FN u32 share_on_plane(LoopPlane& plane) {
  Loop loop = plane.detail.unpack();
  Place out = plane.place(0), x = plane.place(1), y = plane.place(2);
  Element type = x.is_carried ? y.type : x.type, wide = widest(domain_of(loop.input));
  bool are_alike = x.is_carried || y.is_carried || x.type == y.type, is_test = rule_of(loop.operation) == Rule::Test;
  if (out.type != loop.output || x.type == Element::Float16 || y.type == Element::Float16) return share_any_loop(plane);
  bool is_flat = plane.height == 1 && plane.steps[0] == 1 && (x.is_carried || plane.steps[1] == 1) &&
                 (y.is_carried || plane.steps[2] == 1);
  if (!is_common(loop)) {
    bool are_doubles = out.type == Element::Float64 && x.type == out.type && y.type == out.type;
    return is_flat && are_doubles ? share_function(plane) : share_any_loop(plane);
  }
  bool has_own_loop =
      type == Element::Float64 || type == Element::Int64 || type == Element::UInt8 || type == Element::Bool;
  if (are_alike && has_own_loop && domain_of(type) == domain_of(loop.input) && (is_test || out.type == type)) {
    if (x.is_carried) plane.starts[1] = lane_from_bits(x.type, x.bits(), domain_of(type)).word;
    if (y.is_carried) plane.starts[2] = lane_from_bits(y.type, y.bits(), domain_of(type)).word;
    return type == Element::Float64 ? share_common_loop<Element::Float64>(plane)
           : type == Element::Int64 ? share_common_loop<Element::Int64>(plane)
           : type == Element::UInt8 ? share_common_loop<Element::UInt8>(plane)
                                    : share_common_loop<Element::Bool>(plane);
  }
  if (wide == Element::UInt64 || out.type != wide || loop.operation > Operation::Divide) return share_any_loop(plane);
  return wide == Element::Float64 ? share_common_loop<Element::Float64, true>(plane)
                                  : share_common_loop<Element::Int64, true>(plane);
}

FN u32 share_row(Loop loop, Row out, Row first, Row second, u32 length, const Lane& number) {
  auto is_number = [&](Row row) { return row.lanes().lanes == &number; };
  LoopPlane plane;
  plane.length = length, plane.height = 1, plane.detail = loop;
  plane.set(0, out, 0, false);
  plane.set(1, first, 0, is_number(first)), plane.set(2, second, 0, is_number(second));
  return share_on_plane(plane);
}

FN u32 share_loop(Loop loop, Strided* operands, u32 count) {
  return for_each_plane<3>(operands, count, loop, [](LoopPlane& plane) { return share_on_plane(plane); });
}

}  // namespace snek::arrays
