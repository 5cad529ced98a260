// What the two halves of compression share: repeats.cpp finds repeats, and deflate.cpp writes them as blocks.
#pragma once

#include "platform.h"

namespace snek {

constexpr u32 LONGEST_REPEAT = 258;

struct Repeat {
  u16 length, distance;
  static INLINE Repeat literal() { return {1, 0}; }
};

}  // namespace snek
