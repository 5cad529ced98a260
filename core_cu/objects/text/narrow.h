// Fast access to Strs that are narrow and not very long. They are read a word at a time, and made without any call: see
// fast_path_or() in objects/classes/native.h.
#pragma once

#include "objects/text/text.h"

namespace snek {

struct Narrow {
  // Work on a Str of this length is so brief that it is charged without checking the limits.
  static constexpr u32 LONGEST = 4096;

  const u64* words;
  u32 length;

  INLINE bool read(const Vm& vm, Value value) {
    if (!value.is(Kind::Str)) return false;
    const u64* str = view<u64>(vm, value);
    // The length of a wide Str has its top bit set, so it fails both tests.
    words = str + WORDS_OF<Str>, length = low_half(str[1]);
    return length < Str::SHORTEST_PREFIX || (length <= LONGEST && low_half(str[0]) != WORDS_OF<Prefix>);
  }

  INLINE u32 operator[](u32 index) const { return reinterpret_cast<const u8*>(words)[index]; }

  // Returns a mask with the top bit set in each byte of the word that equals this character.
  INLINE u64 marks(u32 word, u32 character) const { return mark_zeros(words[word] ^ character * EACH_BYTE); }

  // Returns the next index of the character, or the length if it is absent. It must not be 0, which pads the last word.
  INLINE u32 find(u32 character, u32 from = 0) const {
    NO_UNROLL
    for (; from < length; from = (from | 7) + 1) {
      if (u64 found = marks(from / 8, character) >> from % 8 * 8) return from + trailing_zeros(found) / 8;
    }
    return length;
  }

  INLINE u32 count(u32 character) const {
    u32 total = 0;
    NO_UNROLL
    for (u32 word = 0; word * 8 < length; word++) total += count_ones(marks(word, character));
    return total;
  }

  INLINE bool has_at(u32 start, Narrow part) const {
    u32 same = 0;
    NO_UNROLL
    while (same < part.length && (*this)[start + same] == part[same]) same++;
    return same == part.length;
  }

  INLINE Value piece(Vm& vm, u32 start, u32 stop) const;
};

// Returns the character of a narrow Str of length 1, for Narrow::find(). Returns 0 for any other value.
INLINE u32 lone_character(const Vm& vm, Value value) {
  Narrow text;
  return text.read(vm, value) && text.length == 1 ? text[0] : 0;
}

// Allocates a narrow Str of at least two characters, with its last word cleared, or returns null.
INLINE Str* allocate_narrow(Vm& vm, u32 length) {
  u32 words = (length + 7) / 8;
  Str* str = allocate<Str>(vm, Kind::Str, words);
  if (LIKELY(str)) reinterpret_cast<u64*>(str)[1] = length, tail_of<u64>(str)[words - 1] = 0;
  return str;
}

INLINE Value Narrow::piece(Vm& vm, u32 start, u32 stop) const {
  u32 left = stop - start, shift = start % 8 * 8;
  if (left <= 1) return left ? narrow_character(u8((*this)[start])) : empty_str();
  Str* str = NEED(allocate_narrow(vm, left));
  const u64* from = words + start / 8;
  NO_UNROLL
  for (u64* to = tail_of<u64>(str);; left -= 8, from++) {
    u64 word = from[0] >> shift;
    if (shift && left * 8 > 64 - shift) word |= from[1] << (64 - shift);
    *to++ = left < 8 ? word & ~(~u64(0) << left * 8) : word;
    if (left <= 8) return reference_to(vm, str, Kind::Str);
  }
}

}  // namespace snek
