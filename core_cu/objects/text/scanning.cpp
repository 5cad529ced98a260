#include "objects/text/scanning.h"

#include "vector_loops.h"

namespace snek {

// From this length on, the C library's functions are quicker on a CPU.
constexpr u32 FEWEST_FOR_THE_LIBRARY = 128;

// How many of `count` places come before the first marked one, or after the last. marks_at(place) gives a word whose
// bytes are not 0 for those of the eight places from there on that are marked. There must be eight places or more.
template <class MarksAt>
INLINE u32 count_unmarked(u32 count, bool backwards, MarksAt marks_at) {
  constexpr u32 BLOCK_WORDS = 32, BLOCK = 8 * BLOCK_WORDS, NEAR = 32;
  u32 done = 0;
  NO_UNROLL
  for (; done < count; done += 8) {
    // Once a mark has proved not to be near, a CPU passes over whole blocks that have none.
    for (bool skips = HAS_VECTORS && done == NEAR; skips && count - done > BLOCK; done += skips * BLOCK) {
      u64 block = backwards ? count - done - BLOCK : done;
      skips = !sum_in_vectors(BLOCK_WORDS, [&](u64 word) INLINE_LAMBDA { return marks_at(block + 8 * word) != 0; });
    }
    done = smaller(done, count - 8);
    if (u64 marks = marks_at(backwards ? count - 8 - done : done))
      return done + (backwards ? leading_zeros(marks) : trailing_zeros(marks)) / 8;
  }
  return count;
}

VECTOR_FN u32 count_leading_ascii(const u8* bytes, u32 count) {
  if (count >= 8)
    return count_unmarked(count, false, [=](u64 place) { return unaligned_word(bytes + place) & TOP_BITS; });
  u32 index = 0;
  NO_UNROLL
  while (index < count && bytes[index] < 128) index++;
  return index;
}

VECTOR_FN u32 count_leading_equal(const u8* left, const u8* right, u32 count) {
  if constexpr (HAS_VECTORS) {
    if (count >= FEWEST_FOR_THE_LIBRARY && !memcmp(left, right, count)) return count;
  }
  if (count >= 8)
    return count_unmarked(count, false,
                          [=](u64 place) { return unaligned_word(left + place) ^ unaligned_word(right + place); });
  u32 index = 0;
  NO_UNROLL
  while (index < count && left[index] == right[index]) index++;
  return index;
}

VECTOR_FN u32 count_occurrences(const u8* bytes, u32 count, u8 wanted) {
  // Multiplying by EACH_BYTE adds up a word's bytes in its top one.
  u64 total = sum_in_vectors(count / 8, [=](u64 word) {
    return (mark_zeros(unaligned_word(bytes + 8 * word) ^ wanted * EACH_BYTE) >> 7) * EACH_BYTE >> 56;
  });
  NO_UNROLL
  for (u32 index = count & ~7u; index < count; index++) total += bytes[index] == wanted;
  return u32(total);
}

VECTOR_FN u32 count_places_without(const u8* bytes, u32 count, BytePair pair, bool backwards) {
  if constexpr (HAS_VECTORS) {
    if (count >= FEWEST_FOR_THE_LIBRARY && !pair.distance && !backwards) {
      const void* found = memchr(bytes, pair.first, count);
      return found ? u32(static_cast<const u8*>(found) - bytes) : count;
    }
  }
  u64 firsts = pair.first * EACH_BYTE, seconds = pair.second * EACH_BYTE;
  if (!pair.distance)
    return count_unmarked(count, backwards,
                          [=](u64 place) { return mark_zeros(unaligned_word(bytes + place) ^ firsts); });
  return count_unmarked(count, backwards, [=](u64 place) {
    return mark_zeros((unaligned_word(bytes + place) ^ firsts) |
                      (unaligned_word(bytes + place + pair.distance) ^ seconds));
  });
}

}  // namespace snek
