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

// Allocates a narrow Str of at least two characters, or returns null. The caller must pad the last word with zeros.
INLINE Str* allocate_narrow(Vm& vm, u32 length) {
  u32 words = WORDS_OF<Str> + (length + 7) / 8;
  u64* str = allocate_words(vm, words);
  if (LIKELY(str)) store_words(str, header_word(Kind::Str, words), u64(length));
  return reinterpret_cast<Str*>(str);
}

// The same with its characters, which are in word_at(0), word_at(1) and so on.
template <class WordAt>
INLINE Value make_narrow(Vm& vm, u32 length, WordAt word_at) {
  u32 words = WORDS_OF<Str> + (length + 7) / 8;
  u64* str = NEED(allocate_words(vm, words));
  store_words(str, header_word(Kind::Str, words), u64(length), word_at(0));
  store_each(str + WORDS_OF<Str> + 1, words - WORDS_OF<Str> - 1, [&](u32 index) { return word_at(index + 1); });
  return reference_to(vm, reinterpret_cast<Str*>(str), Kind::Str);
}

INLINE Value Narrow::piece(Vm& vm, u32 start, u32 stop) const {
  u32 length = stop - start, shift = start % 8 * 8;
  if (length <= 1) return length ? narrow_character(u8((*this)[start])) : empty_str();
  return make_narrow(vm, length, [=, from = words + start / 8](u32 index) {
    u32 left = length - 8 * index;
    u64 word = from[index] >> shift;
    if (shift && left * 8 > 64 - shift) word |= from[index + 1] << (64 - shift);
    return left < 8 ? word & ~(~u64(0) << left * 8) : word;
  });
}

}  // namespace snek
