#include "memory/pausing/bulk.h"

namespace snek {

INLINE bool holds_references(Kind kind) { return kind >= Kind::Tuple; }

FN Value fill_in_pieces(Vm& vm, void* destination, u64 word, u32 count) {
  return for_each_range(vm, count, WORDS_A_UNIT, [&](u32 first, u32 stop) {
    fill_words(static_cast<u64*>(destination) + first, word, stop - first);
  });
}

// An object that holds references is a Buffer until it has been cleared, so that the collector does not look inside.
FN Value allocate_in_pieces(Vm& vm, Kind kind, u64 words) {
  CHECK(expect_work(vm, words / WORDS_A_UNIT));
  return once(vm, [&] {
    Value buffer =
        TRY(once(vm, [&] { return reference_to(vm, NEED(allocate<Object>(vm, Kind::Buffer, words)), kind); }));
    Object* object = own<Object>(vm, buffer);
    if (holds_references(kind)) CHECK(fill_in_pieces(vm, object + 1, 0, u32(words)));
    object->tag = u32(kind);
    return buffer;
  });
}

FN Value allocate_zeroed(Vm& vm, Kind kind, u64 words) {
  Value object = TRY(allocate_unset(vm, kind, words));
  bool is_cleared = holds_references(kind) && needs_checkpoint(vm, words / WORDS_A_UNIT);
  if (!is_cleared) CHECK(fill_many(vm, own<Object>(vm, object) + 1, 0, u32(words)));
  return object;
}

FN Value copy_in_pieces(Vm& vm, void* destination, const void* source, u64 bytes) {
  return for_each_range(vm, u32(words_for_bytes(bytes)), WORDS_A_UNIT, [&](u64 first, u64 stop) {
    copy_bytes(static_cast<u8*>(destination) + first * 8, static_cast<const u8*>(source) + first * 8,
               smaller(stop * 8, bytes) - first * 8);
  });
}

FN void copy_long_heap(void* destination, const void* source, u64 words) {
  constexpr u32 AT_A_TIME = 16, AHEAD = 32 * AT_A_TIME, SECTOR_WORDS = 4;
  u64* to = static_cast<u64*>(destination);
  const u64* from = static_cast<const u64*>(source);
  NO_UNROLL
  for (; words >= AT_A_TIME; words -= AT_A_TIME, to += AT_A_TIME, from += AT_A_TIME) {
    for (u32 index = 0; words >= AHEAD + AT_A_TIME && index < AT_A_TIME; index += SECTOR_WORDS)
      prefetch(from + AHEAD + index);
    u64 loaded[AT_A_TIME];
    for (u32 index = 0; index < AT_A_TIME; index++) loaded[index] = from[index];
    for (u32 index = 0; index < AT_A_TIME; index++) to[index] = loaded[index];
  }
  copy_words(to, from, words);
}

// After the first repetition, each copy doubles what has been filled.
FN Value fill_with_pattern(Vm& vm, void* destination, u32 count, const void* pattern, u32 period, u32 item_size) {
  u8* filled = static_cast<u8*>(destination);
  return for_each_range(vm, count, 8 * WORDS_A_UNIT / item_size, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 length, phase = first ? first % period : 0; first < stop; first += length) {
      length = smaller(stop - first, larger(first, period) - phase);
      const u8* source = first < period ? static_cast<const u8*>(pattern) : filled;
      copy_bytes(filled + u64(first) * item_size, source + u64(phase) * item_size, u64(length) * item_size);
      if (first < period) phase = 0;
    }
  });
}

FN Value enlarged_copy(Vm& vm, Kind kind, u64 words, const void* source, u64 bytes) {
  if (is_long_upkeep(vm, words / WORDS_A_UNIT)) {
    return leaving_no_checkpoint(vm, [&] {
      Value storage = TRY(allocate_zeroed(vm, kind, words));
      CHECK(copy_in_pieces(vm, own<Object>(vm, storage) + 1, source, bytes));
      return storage;
    });
  }
  Object* storage = NEED(allocate<Object>(vm, kind, words));
  fill_words(tail_of<u64>(storage) + bytes / 8, 0, words - bytes / 8);
  copy_bytes(storage + 1, source, bytes);
  return reference_to(vm, storage, kind);
}

}  // namespace snek
