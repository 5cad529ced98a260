// Allocating, filling and copying any amount of memory, in loops that can pause (memory/pausing/checkpoints.h).
#pragma once

#include "memory/pausing/checkpoints.h"

namespace snek {

FN Value allocate_in_pieces(Vm& vm, Kind kind, u64 words);
FN Value fill_in_pieces(Vm& vm, void* destination, u64 word, u32 count);
FN Value copy_in_pieces(Vm& vm, void* destination, const void* source, u64 bytes);

// An object with this many words after its header, for a loop to fill. The collector may see it before it is full.
INLINE Value allocate_unset(Vm& vm, Kind kind, u64 words) {
  if (UNLIKELY(needs_checkpoint(vm, words / WORDS_A_UNIT))) return allocate_in_pieces(vm, kind, words);
  return reference_to(vm, NEED(allocate<Object>(vm, kind, words)), kind);
}

INLINE Value fill_many(Vm& vm, void* destination, u64 word, u32 count) {
  if (UNLIKELY(needs_checkpoint(vm, count / WORDS_A_UNIT))) return fill_in_pieces(vm, destination, word, count);
  return fill_words(destination, word, count), none();
}

// The same, with zeros in those words.
FN Value allocate_zeroed(Vm& vm, Kind kind, u64 words);

// The ranges may overlap only if the destination comes first.
INLINE Value copy_many_bytes(Vm& vm, void* destination, const void* source, u64 count) {
  if (UNLIKELY(needs_checkpoint(vm, count / 8 / WORDS_A_UNIT))) return copy_in_pieces(vm, destination, source, count);
  return copy_bytes(destination, source, count), none();
}
INLINE Value copy_many(Vm& vm, void* destination, const void* source, u32 words) {
  if (UNLIKELY(needs_checkpoint(vm, words / WORDS_A_UNIT)))
    return copy_in_pieces(vm, destination, source, words * u64(8));
  return copy_words(destination, source, words), none();
}

// How much of a heap or an input a lane copies before it can be suspended.
constexpr u32 WORDS_COPIED_AT_A_TIME = PIECE_OF_WORK_IN_A_WARP * WORDS_A_UNIT;

// For a whole heap or result, outside any instruction. It cannot pause, but on a GPU it is several times as fast as
// copy_words(). The ranges must not overlap.
FN void copy_long_heap(void* destination, const void* source, u64 words);
INLINE void copy_heap(void* destination, const void* source, u64 words) {
  LIKELY(words < FEW_ITEMS) ? copy_words(destination, source, words) : copy_long_heap(destination, source, words);
}

// Fills `count` items of `item_size` bytes with repetitions of a pattern of `period` items.
FN Value fill_with_pattern(Vm& vm, void* destination, u32 count, const void* pattern, u32 period, u32 item_size);

// Moves items to higher places in the same array.
template <class T>
INLINE Value move_up(Vm& vm, T* items, u32 count, u32 distance) {
  return for_each_range(vm, count, WORDS_A_UNIT, [&](u32 first, u32 stop) {
    for (u32 index = count - first; index-- > count - stop;) items[index + distance] = items[index];
  });
}

// A new Array or Buffer of `words` words, which begins with a copy of these and then has zeros.
FN Value enlarged_copy(Vm& vm, Kind kind, u64 words, const void* source, u64 bytes);

// A stack for a loop that can pause, which starts in the native's own memory. An item must consist of Values.
template <class T, u32 LOCAL>
struct KeptStack {
  T local[LOCAL];
  T* items = local;
  Value storage = none();  // an Array, once `local` is full
  u32 count = 0, capacity = LOCAL;

  INLINE Value push(Vm& vm, const T& item) {
    if (UNLIKELY(count == capacity)) {
      storage = TRY(enlarged_copy(vm, Kind::Array, 2 * u64(count) * WORDS_OF<T>, items, u64(count) * sizeof(T)));
      adopt_storage(vm);
    }
    items[count++] = item;
    return none();
  }
  INLINE T pop() { return items[--count]; }
  INLINE T& last() { return items[count - 1]; }
  INLINE T& operator[](u32 index) { return items[index]; }

  INLINE void keep(Keeper& keeper) {
    keeper(storage), keeper(count), keeper.keep_first(local, storage.is_none() ? count : 0, WORDS_OF<T>);
    if (keeper.action == Keeper::Load && !storage.is_none()) adopt_storage(keeper.vm);
  }

 private:
  INLINE void adopt_storage(Vm& vm) {
    items = tail_of<T>(own<Array>(vm, storage)), capacity = own<Array>(vm, storage)->length() / WORDS_OF<T>;
  }
};

}  // namespace snek
