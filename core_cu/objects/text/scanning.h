// Reading and writing runs of bytes a word at a time, wherever they begin. Nothing here pauses or counts steps.
#pragma once

#include "memory/wide_stores.h"

namespace snek {

constexpr u64 EACH_BYTE = 0x0101010101010101, TOP_BITS = 128 * EACH_BYTE;

// For fewer bytes than this, a plain loop is as quick as a call of the functions below.
constexpr u32 FEWEST_SCANNED = 16;

// Sets the top bit of each byte that is 0, and clears all other bits.
INLINE u64 mark_zeros(u64 word) { return ~(((word & ~TOP_BITS) + ~TOP_BITS) | word) & TOP_BITS; }

// The eight bytes from this address on. A GPU can load only aligned words.
INLINE u64 unaligned_word(const u8* bytes) {
  u64 word;
  if (!IS_GPU) return memcpy(&word, bytes, 8), word;
  u32 shift = reinterpret_cast<u64>(bytes) % 8 * 8;
  const u64* words = reinterpret_cast<const u64*>(bytes - shift / 8);
  return words[0] >> shift | words[shift != 0] << 1 << (63 - shift);
}

// These two give the length of the longest start that is ASCII, or that is the same in both.
FN u32 count_leading_ascii(const u8* bytes, u32 count);
FN u32 count_leading_equal(const u8* left, const u8* right, u32 count);

FN u32 count_occurrences(const u8* bytes, u32 count, u8 wanted);

// Two bytes that lie `distance` apart.
struct BytePair {
  u8 first, second;
  u32 distance;
};

// How many of `count` places come before the first at which the pair begins, or after the last. `count` must be
// 8 or more.
FN u32 count_places_without(const u8* bytes, u32 count, BytePair pair, bool backwards);

// Sets each of the bytes to byte_at(index), in order, with a ByteWriter.
template <class ByteAt>
INLINE void write_bytes(u8* bytes, u32 count, ByteAt byte_at, bool keeps_rest = false) {
  if (!count) return;
  ByteWriter out(bytes, keeps_rest);
  NO_UNROLL
  for (u32 index = 0; index < count; index++) out.put(u8(byte_at(index)));
}

}  // namespace snek
