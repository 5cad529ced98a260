// Loops over several arrays at once.
//
// A thread that works alone goes a row at a time, with a small loop for each operation and type. The lanes of a warp
// can instead share a loop over single elements. That loop converts types as it goes, since each call would save
// registers to memory.
#pragma once

#include "objects/arrays/elements.h"
#include "shared_loops.h"

namespace snek::arrays {

// Calls body(rows, length) for rows that together cover the operands, which are as for Planes. If there are fewer than
// COUNT, the last stands for the others.
template <u32 COUNT, class Body>
INLINE void for_each_row(Strided* operands, u32 count, Body body) {
  Planes planes(operands, count);
  do {
    NO_UNROLL
    for (i64 number = 0; number < planes.height; number++) {
      Row rows[COUNT];
      UNROLL_ALWAYS
      for (u32 which = 0; which < COUNT; which++) {
        const Strided& operand = operands[smaller(which, count - 1)];
        rows[which] = {operand.at(number * operand.down), operand.step, operand.type};
      }
      body(rows, planes.length);
    }
  } while (planes.advance());
}

// One element. A single number lies on its lane's stack, where other lanes cannot read it, so its bits are carried.
struct Place {
  u64 address_or_bits;
  Element type;
  bool is_carried, is_loaded = false;

  INLINE u8* address() const { return reinterpret_cast<u8*>(address_or_bits); }
  INLINE u64 bits() const { return is_loaded || is_carried ? address_or_bits : load_bits(size_of(type), address()); }
  INLINE void set_bits(u64 bits) const { store_bits(size_of(type), address(), bits); }
  INLINE void copy_from(Place source) const {
    if (size_of(type) <= 8) return set_bits(source.bits());
    for (u32 half = 0; half < 16; half += 8) store_bits(8, address() + half, load_bits(8, source.address() + half));
  }
};

// Two axes of each operand. It is all that one lane needs in order to do a part of another's work.
template <u32 COUNT, class Detail>
struct Plane {
  u64 starts[COUNT];  // as in Place
  i32 steps[COUNT], downs[COUNT];
  u32 length, height;
  u32 operands;  // a byte for each, with its Element and CARRIED
  Packed<Detail> detail;

  static constexpr u32 CARRIED = 128;

  INLINE void set(u32 which, const Strided& operand, i32 step, i32 down) {
    bool is_carried = SHARES_LOOPS && which && operand.holds_number();
    starts[which] = is_carried ? operand.number.word : reinterpret_cast<u64>(operand.data);
    steps[which] = step, downs[which] = down;
    operands = (which ? operands : 0) | (u32(operand.type) | is_carried * CARRIED) << 8 * which;
  }

  INLINE Place place(u32 which, u32 column, u32 row, Element type = Element::Unknown) const {
    u32 byte = afresh(operands) >> 8 * which;
    if (type == Element::Unknown) type = Element(byte & (CARRIED - 1));
    i64 offset = (i64(i32(column)) * steps[which] + i64(i32(row)) * downs[which]) * size_of(type);
    return {starts[which] + offset, type, SHARES_LOOPS && byte & CARRIED};
  }

  // Each element of the first operand must have a place of its own, so that the order of writing cannot matter.
  INLINE bool can_be_shared() const {
    UNROLL_ALWAYS
    for (u32 which = 0; which < COUNT; which++) {
      if (Place first = place(which, 0, 0); !first.is_carried && !is_visible_to_other_lanes(first.address()))
        return false;
    }
    u64 step = magnitude_of(steps[0]), down = magnitude_of(downs[0]);
    return step && (height == 1 || down >= step * length || (down && step >= down * height));
  }

  // Makes the rows run along the axis on which the first operand's elements are nearer to each other.
  INLINE void put_near_axis_last() {
    if (height == 1 || magnitude_of(steps[0]) <= magnitude_of(downs[0])) return;
    swap(length, height);
    UNROLL_ALWAYS
    for (u32 which = 0; which < COUNT; which++) swap(steps[which], downs[which]);
  }

  // If the types of the first operand and of the others are constants, the loop is far shorter.
  template <class Body>
  INLINE u32 run(Share share, Body body, Element first = Element::Unknown, Element others = Element::Unknown) const {
    u32 row = share.first / length, column = share.first % length, flags = 0;
    u32 further_down = share.stride / length, further_across = share.stride % length;
    NO_UNROLL
    while (row < height) {
      Place places[COUNT];
      UNROLL_ALWAYS
      for (u32 which = 0; which < COUNT; which++) places[which] = place(which, column, row, which ? others : first);
      flags |= body(detail.unpack(), places);
      row += further_down, column += further_across;
      if (column >= length) column -= length, row++;
    }
    return flags;
  }

  // The same for a body that reads only the bits() of its inputs, which are loaded early as in load_ahead().
  template <u32 WANTED, class Body>
  INLINE u32 run_ahead(Share share, Body body, Element first = Element::Unknown,
                       Element others = Element::Unknown) const {
    constexpr u32 AHEAD = SHARES_LOOPS ? WANTED : 1;
    u32 row = share.first / length, column = share.first % length, flags = 0;
    u32 further_down = share.stride / length, further_across = share.stride % length;
    NO_UNROLL
    while (row < height) {
      Place places[AHEAD][COUNT];
      u32 count = 0;
      UNROLL_ALWAYS
      for (u32 turn = 0; turn < AHEAD; turn++) {
        bool is_inside = row < height;
        UNROLL_ALWAYS
        for (u32 which = 0; which < COUNT; which++) {
          Place& each = places[turn][which] = place(which, column, row, which ? others : first);
          if (which && is_inside) each.address_or_bits = each.bits();
          each.is_loaded = which;
        }
        count += is_inside, row += further_down, column += further_across;
        if (column >= length) column -= length, row++;
      }
      UNROLL_ALWAYS
      for (u32 turn = 0; turn < AHEAD; turn++) flags |= turn < count ? body(detail.unpack(), places[turn]) : 0;
    }
    return flags;
  }
};

// Has turn(plane, share) run shares that together cover a plane, as share_work() does. It writes only the first
// operand.
template <u32 COUNT, class Detail, class Turn>
INLINE u32 share_plane(Plane<COUNT, Detail> plane, Turn turn) {
  if (!plane.length || !plane.height) return 0;
  bool is_shared = SHARES_LOOPS && plane.length * plane.height >= FEWEST_SHARED_ITERATIONS && plane.can_be_shared();
  if (is_shared) plane.put_near_axis_last();
  return share_work(is_shared, plane, turn);
}

// The same for whole operands, as for_each_row() takes them.
template <u32 COUNT, class Detail, class Turn>
INLINE u32 share_planes(Strided* operands, u32 count, Detail detail, Turn turn) {
  Planes planes(operands, count);
  u32 flags = 0;
  do {
    Plane<COUNT, Detail> plane;
    plane.length = planes.length, plane.height = planes.height, plane.detail = detail;
    UNROLL_ALWAYS
    for (u32 which = 0; which < COUNT; which++) {
      const Strided& operand = operands[smaller(which, count - 1)];
      plane.set(which, operand, operand.step, operand.down);
    }
    flags |= share_plane(plane, turn);
  } while (planes.advance());
  return flags;
}

// The turn that calls body(detail, places) for each element, and gives the union of its results.
template <class Body>
INLINE auto each_element(Body body) {
  return [body](const auto& plane, Share share) INLINE_LAMBDA { return plane.run(share, body); };
}

// The same by Plane::run_ahead(), for elements of at most 8 bytes.
template <u32 AHEAD, class Body>
INLINE auto each_element_ahead(Body body) {
  return [body](const auto& plane, Share share) INLINE_LAMBDA { return plane.template run_ahead<AHEAD>(share, body); };
}

}  // namespace snek::arrays
