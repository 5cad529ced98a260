// Lets the lanes of a warp help each other with long loops whose iterations are independent.
//
// If each lane walks its own array, every access of the warp touches 32 places that lie far apart, and a GPU's memory
// delivers a small part of its speed. So the lanes that reach such a loop together take their loops in turn, and each
// does every 32nd iteration. Neighbouring lanes then touch neighbouring words. A CPU's thread runs its loop alone.
//
// It is stores that gain, far more than loads. A shared loop should call little, or saving registers undoes the gain.
#pragma once

#include "platform.h"

namespace snek {

// The stress build has no warps, so it pretends: it divides even short loops, and runs their shares last first.
#ifdef SNEK_STRESS
constexpr u32 PRETEND_LANES = IS_GPU ? 0 : 7;
#else
constexpr u32 PRETEND_LANES = 0;
#endif
constexpr bool SHARES_LOOPS = IS_GPU || PRETEND_LANES;

// With fewer, taking turns costs more than it saves.
constexpr u32 FEWEST_SHARED_ITERATIONS = PRETEND_LANES ? 2 : 48, FEWEST_SHARING_LANES = 8;

// A lane's part of a loop: the iterations first, first + stride, and so on.
struct Share {
  u32 first, stride;
};

// How many would share a loop that began here.
INLINE u32 sharing_lanes() {
  u32 count = count_ones(Lockstep().lanes);
  return count >= FEWEST_SHARING_LANES ? count : 1;
}

// Chooses between a shared loop and one that is quicker for a lane alone. The lanes vote, so that they stay together.
INLINE bool is_worth_sharing(u32 iterations) {
  constexpr u32 FEWEST = 2 * FEWEST_SHARED_ITERATIONS;
  if (PRETEND_LANES) return iterations >= FEWEST;
  Lockstep team;
  u32 votes = count_ones(team.lanes_where(iterations >= FEWEST));
  return votes >= FEWEST_SHARING_LANES && 2 * votes >= u32(count_ones(team.lanes));
}

// A struct as whole words. A loop that unpacks it at each use needs no register for each of its small fields.
template <class Plain>
struct Packed {
  u32 words[(sizeof(Plain) + 3) / 4] = {};

  Packed() = default;
  INLINE Packed(const Plain& plain) { memcpy(words, &plain, sizeof plain); }

  template <class Change>
  INLINE Plain unpack(Change change) const {
    Packed changed;
    UNROLL_ALWAYS
    for (u32 index = 0; index < sizeof words / 4; index++) changed.words[index] = change(words[index]);
    Plain plain;
    memcpy(static_cast<void*>(&plain), changed.words, sizeof plain);
    return plain;
  }
  INLINE Plain unpack() const {
    return unpack([](u32 word) { return afresh(word); });
  }
};

// Has body(work, share) called for shares that together cover this lane's work, and returns the union of the bits that
// those calls return. The body may run in another lane. So it must capture nothing, and `own` must not point into the
// stack.
template <class Work, class Body>
INLINE u32 share_work(bool may_share, const Work& own, Body body) {
  static_assert(sizeof body == 1, "the body would use the captures of the lane that helps");
  Lockstep team;
  u32 lane = team.own_lane(), size = count_ones(team.lanes), flags = 0;
  if (PRETEND_LANES && may_share) {
    for (u32 rank = PRETEND_LANES; rank--;) flags |= body(own, Share{rank, PRETEND_LANES});
    return flags;
  }
  bool shares = may_share && size >= FEWEST_SHARING_LANES;
  u32 owners = team.lanes_where(shares);
  if (!shares) flags = body(own, Share{0, 1});
  if (!owners) return flags;
  Share share = {u32(count_ones(team.lanes & ((1u << lane) - 1))), size};
  Packed<Work> packed = own;
  team.meet();
  NO_UNROLL
  for (; owners; owners &= owners - 1) {
    u32 owner = trailing_zeros(owners);
    u32 found = body(packed.unpack([&](u32 word) { return team.from_lane(word, owner); }), share);
    NO_UNROLL
    for (u32 finders = team.lanes_where(found); finders; finders &= finders - 1) {
      u32 theirs = team.from_lane(found, trailing_zeros(finders));
      flags |= lane == owner ? theirs : 0;
    }
  }
  team.meet();
  return flags;
}

// Calls use(index, load(index)) for the share's indices below `count`, and returns the union of the results. A GPU's
// lane waits no longer for several loads than for one, so it issues WANTED of them before it uses the first. Nothing
// that use() writes may be loaded for a later index.
template <u32 WANTED, class Load, class Use>
INLINE u32 load_ahead(u32 count, Share share, Load load, Use use) {
  constexpr u32 AHEAD = SHARES_LOOPS ? WANTED : 1;
  u32 flags = 0;
  NO_UNROLL
  for (u32 first = share.first; first < count; first += AHEAD * share.stride) {
    decltype(load(first)) loaded[AHEAD];
    UNROLL_ALWAYS
    for (u32 turn = 0, index = first; turn < AHEAD; turn++, index += share.stride)
      loaded[turn] = load(index < count ? index : first);
    UNROLL_ALWAYS
    for (u32 turn = 0, index = first; turn < AHEAD; turn++, index += share.stride)
      flags |= index < count ? use(index, loaded[turn]) : 0;
  }
  return flags;
}

// share_work() for a body(work, index) that is called once for each index below `count`.
template <class Work, class Body>
INLINE u32 share_indices(u32 count, const Work& own, Body body) {
  struct Counted {
    Packed<Work> work;
    u32 count;
  };
  return share_work(count >= FEWEST_SHARED_ITERATIONS, Counted{own, count}, [body](Counted loop, Share share) {
    u32 flags = 0;
    NO_UNROLL
    for (u32 index = share.first; index < loop.count; index += share.stride) flags |= body(loop.work.unpack(), index);
    return flags;
  });
}

}  // namespace snek
