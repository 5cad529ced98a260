// Writes neighbouring words, or bytes, with as few stores as it can.
//
// The heaps of a warp's lanes lie far apart, so each store of each lane is a request of its own to a GPU's L2 cache.
// Those requests limit most programs, and one for 16 aligned bytes costs no more than one for a single byte.
#pragma once

#include "memory/value.h"

namespace snek {

// A CPU joins its stores by itself. The stress build takes the GPU's paths, in order to test them.
#ifdef SNEK_STRESS
constexpr bool JOINS_STORES = true;
#else
constexpr bool JOINS_STORES = IS_GPU;
#endif

INLINE u64 word_of(u64 word) { return word; }
INLINE u64 word_of(Value value) { return value.bits; }
INLINE u64 word_of(u32 low, u32 high) { return u64(high) << 32 | low; }

INLINE bool starts_pair(const u64* word) { return reinterpret_cast<u64>(word) % 16 == 0; }

// Each of the items is a u64 or a Value.
template <class... Items>
INLINE void store_words(void* destination, Items... items) {
  constexpr u32 COUNT = sizeof...(items);
  const u64 words[] = {word_of(items)...};
  u64* to = static_cast<u64*>(destination);
  if constexpr (!JOINS_STORES || COUNT == 1) {
    UNROLL_ALWAYS
    for (u32 index = 0; index < COUNT; index++) to[index] = words[index];
  } else {
    bool lags = !starts_pair(to);
    UNROLL_ALWAYS
    for (u32 index = 0; index + 2 < COUNT; index += 2)
      store_pair(to + lags + index, lags ? words[index + 1] : words[index], lags ? words[index + 2] : words[index + 1]);
    if (COUNT % 2) {
      to[lags ? 0 : COUNT - 1] = lags ? words[0] : words[COUNT - 1];
    } else if (lags) {
      to[0] = words[0], to[COUNT - 1] = words[COUNT - 1];
    } else {
      store_pair(to + COUNT - 2, words[COUNT - 2], words[COUNT - 1]);
    }
  }
}

// Sets each of the words to item_at(index), in order. That must not read a word that has just been set.
template <class ItemAt>
INLINE void store_each(void* destination, u32 count, ItemAt item_at) {
  u64 *to = static_cast<u64*>(destination), held = 0;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    u64 word = word_of(item_at(index));
    if (JOINS_STORES && index && !starts_pair(to + index)) {
      store_pair(to + index - 1, held, word);
    } else if (!JOINS_STORES || index + 1 == count || !starts_pair(to + index)) {
      to[index] = word;
    }
    held = word;
  }
}

// Appends bytes to a text that only this lane uses. Unless it is told to keep it, it may clear the rest of the last
// word.
class ByteWriter {
 public:
  INLINE explicit ByteWriter(u8* next, bool keeps_rest = false) : next_(next), keeps_rest_(keeps_rest) {
    if (JOINS_STORES && filled()) pending_ = *word() & ~(~u64(0) << filled());
  }
  INLINE ~ByteWriter() {
    if (JOINS_STORES && filled())
      *word() = UNLIKELY(keeps_rest_) ? pending_ | *word() >> filled() << filled() : pending_;
  }

  INLINE void put(u8 byte) {
    if (!JOINS_STORES) return void(*next_++ = byte);
    pending_ |= u64(byte) << filled();
    if (filled() == 56) *word() = pending_, pending_ = 0;
    next_++;
  }

 private:
  INLINE u32 filled() const { return u32(reinterpret_cast<u64>(next_)) % 8 * 8; }  // bits of the word
  INLINE u64* word() const { return reinterpret_cast<u64*>(next_ - filled() / 8); }

  u8* next_;
  u64 pending_ = 0;
  bool keeps_rest_;
};

}  // namespace snek
