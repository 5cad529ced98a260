// Fast paths of Strs.
#pragma once

#include "objects/hashing.h"
#include "vm/ops/heap.h"

namespace snek {

// Returns the length, with the top bit set if the Str is wide, so that one comparison tests for narrow and short.
INLINE u32 shape_of(View<Str> str) { return str.as<Counted>().load(&Counted::count); }

INLINE u32 words_of_short(u32 shape) { return shape >> 31 ? ((shape & MAX_TEXT_LENGTH) + 1) / 2 : (shape + 7) / 8; }
INLINE bool is_short(u32 shape) { return (shape & MAX_TEXT_LENGTH) < SHORT_TEXT; }

// Comparing long Strs counts steps, which is left to the generic form.
INLINE Answer try_same_text(const Heap& heap, Value left, Value right) {
  if (left == right) return YES;
  if (left.is_image() && right.is_image()) return NO;
  View<Str> ours = heap.view<Str>(left), theirs = heap.view<Str>(right);
  u32 shape = shape_of(ours);
  if (!is_short(shape)) return UNKNOWN;
  if (shape != shape_of(theirs)) return NO;
  u32 index = 0, count = words_of_short(shape);
  NO_UNROLL
  while (index < count && ours.item<u64>(index) == theirs.item<u64>(index)) index++;
  return Answer(index == count);
}

// Returns the hash, or 0 for a long Str that has not been hashed yet.
INLINE u32 try_hash_text(const Heap& heap, Value text) {
  View<Str> str = heap.view<Str>(text);
  u32 hash = str.load(&Str::hash), shape = shape_of(str);
  if (LIKELY(hash) || !is_short(shape)) return hash;
  TextHasher hasher;
  NO_UNROLL
  for (u32 index = 0, count = words_of_short(shape); index < count; index++) hasher.add(str.item<u64>(index));
  hash = hasher.short_result(shape & MAX_TEXT_LENGTH);
  heap.own<Str>(text).store(&Str::hash, hash);
  return hash;
}

// Returns NO if the index is out of range.
INLINE Answer try_character_at(const Heap& heap, Value text, i64 index, Value& character) {
  View<Str> str = heap.view<Str>(text);
  u32 length = shape_of(str);
  // A Prefix has one item, its buffer.
  if (UNLIKELY(length >= Str::SHORTEST_PREFIX) && (length > MAX_TEXT_LENGTH || str.item_count() == 1)) return UNKNOWN;
  if (index < 0) index += length;
  if (u64(index) >= length) return NO;
  character = narrow_character(str.item<u8>(u32(index)));
  return YES;
}

// float("inf") is how programs write infinity.
INLINE bool try_parse_infinity(const Heap& heap, Value text, Value& result) {
  constexpr u64 INF = 'i' | 'n' << 8 | 'f' << 16, MINUS_INF = '-' | INF << 8, INFINITY_BITS = u64(0x7ff) << 52;
  View<Str> str = heap.view<Str>(text);
  u32 length = shape_of(str);
  if (length != 3 && length != 4) return false;
  result = tag_float(length == 3 ? double_from_bits(INFINITY_BITS) : -double_from_bits(INFINITY_BITS));
  return str.item<u64>(0) == (length == 3 ? INF : MINUS_INF);
}

}  // namespace snek
