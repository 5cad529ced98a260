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

  INLINE void set(u32 which, Row row, i32 down, bool is_number) {
    bool is_carried = SHARES_LOOPS && which && is_number;
    starts[which] = is_carried ? reinterpret_cast<const Lane*>(row.data)->word : reinterpret_cast<u64>(row.data);
    steps[which] = row.step, downs[which] = down;
    operands = (which ? operands : 0) | (u32(row.type) | is_carried * CARRIED) << 8 * which;
  }
  INLINE void set(u32 which, const Strided& operand, i32 step, i32 down) {
    set(which, {operand.data, step, operand.type}, down, operand.holds_number());
  }

  INLINE Place place(u32 which, u32 offset = 0, Element type = Element::Unknown) const {
    u32 byte = (type == Element::Unknown ? afresh(operands) : operands) >> 8 * which;
    if (type == Element::Unknown) type = Element(byte & (CARRIED - 1));
    return {starts[which] + i64(i32(offset)) * size_of(type), type, SHARES_LOOPS && byte & CARRIED};
  }

  // Each element of the first operand must have a place of its own, so that the order of writing cannot matter.
  INLINE bool can_be_shared() const {
    UNROLL_ALWAYS
    for (u32 which = 0; which < COUNT; which++) {
      if (Place first = place(which); !first.is_carried && !is_visible_to_other_lanes(first.address())) return false;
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

  // Calls body(detail, places) for each element of the share, and gives the union of its results. If the types of the
  // first operand and of the others are constants, the loop is far shorter.
  template <class Body>
  INLINE u32 run(Share share, Body body, Element first = Element::Unknown, Element others = Element::Unknown) const {
    u32 flags = 0;
    NO_UNROLL
    for (Walk walk(*this, share); walk.left > 0; walk.advance()) {
      Place places[COUNT];
      UNROLL_ALWAYS
      for (u32 which = 0; which < COUNT; which++)
        places[which] = place(which, walk.offsets[which], which ? others : first);
      flags |= body(detail.unpack(), places);
    }
    return flags;
  }

  // The same for a body that reads only the bits() of its inputs, which are loaded early as in load_ahead().
  template <u32 WANTED, class Body>
  INLINE u32 run_ahead(Share share, Body body, Element first = Element::Unknown,
                       Element others = Element::Unknown) const {
    constexpr u32 AHEAD = SHARES_LOOPS ? WANTED : 1;
    u32 flags = 0;
    NO_UNROLL
    for (Walk walk(*this, share); walk.left > 0;) {
      u64 loaded[AHEAD][COUNT];  // and the first operand's offset
      i32 left = walk.left;
      UNROLL_ALWAYS
      for (u32 turn = 0; turn < AHEAD; turn++, walk.advance()) {
        loaded[turn][0] = walk.offsets[0];
        UNROLL_ALWAYS
        for (u32 which = 1; which < COUNT; which++) {
          Place input = place(which, walk.offsets[which], others);
          loaded[turn][which] = walk.left > 0 && !input.is_carried ? input.bits() : starts[which];
        }
      }
      UNROLL_ALWAYS
      for (u32 turn = 0; turn < AHEAD; turn++, left -= share.stride) {
        Place places[COUNT] = {place(0, u32(loaded[turn][0]), first)};
        UNROLL_ALWAYS
        for (u32 which = 1; which < COUNT; which++)
          places[which] = place(which, 0, others), places[which].address_or_bits = loaded[turn][which],
          places[which].is_loaded = true;
        if (left > 0) flags |= body(detail.unpack(), places);
      }
    }
    return flags;
  }

 private:
  // Goes through a share's elements by adding to their offsets, which takes a few instructions for each operand. The
  // offsets wrap around, and are right wherever an element is.
  struct Walk {
    i32 left;  // the elements from here on, of all shares
    u32 stride, column, across, length;
    u32 offsets[COUNT], moves[COUNT], wraps[COUNT];

    INLINE Walk(const Plane& plane, Share share)
        : left(i32(plane.length * plane.height - share.first)),
          stride(share.stride),
          column(share.first),
          across(share.stride),
          length(plane.length) {
      u32 row = 0, down = 0;
      if (plane.height > 1)
        row = column / length, column -= row * length, down = across / length, across -= down * length;
      UNROLL_ALWAYS
      for (u32 which = 0; which < COUNT; which++) {
        u32 step = plane.steps[which], next_row = plane.downs[which];
        offsets[which] = column * step + row * next_row;
        moves[which] = across * step + down * next_row, wraps[which] = next_row - length * step;
      }
    }

    INLINE void advance() {
      left -= stride, column += across;
      bool has_wrapped = column >= length;
      if (has_wrapped) column -= length;
      UNROLL_ALWAYS
      for (u32 which = 0; which < COUNT; which++) offsets[which] += moves[which] + (has_wrapped ? wraps[which] : 0);
    }
  };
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

// Calls body(plane) for planes that together cover the operands, which are as for_each_row() takes them. It gives the
// union of the results.
template <u32 COUNT, class Detail, class Body>
INLINE u32 for_each_plane(Strided* operands, u32 count, Detail detail, Body body) {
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
    flags |= body(plane);
  } while (planes.advance());
  return flags;
}

template <u32 COUNT, class Detail, class Turn>
INLINE u32 share_planes(Strided* operands, u32 count, Detail detail, Turn turn) {
  return for_each_plane<COUNT>(operands, count, detail,
                               [&](const auto& plane) INLINE_LAMBDA { return share_plane(plane, turn); });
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
