// Fast paths of loops. objects/containers/iteration.h says what a Cursor holds.
#pragma once

#include "vm/ops/functions.h"
#include "vm/ops/sequences.h"

namespace snek {

INLINE bool try_open_cursor(const Heap& heap, Value iterable, Cursor& cursor) {
  if (iterable.is(Kind::Range)) {
    View<Range> range = heap.view<Range>(iterable);
    cursor = {range.load(&Range::step), range.load(&Range::start), range.load(&Range::stop)};
    // All three must be small ints that are far from overflowing.
    constexpr u64 MIDDLE = u64(1) << 61;
    u64 bits = (cursor.source.bits + MIDDLE) | (cursor.position.bits + MIDDLE) | (cursor.limit.bits + MIDDLE);
    return !(bits & (~(2 * MIDDLE - 1) | 1));
  }
  cursor = {iterable, small_int(0), small_int(0)};
  return iterable.is(Kind::List) || iterable.is(Kind::Tuple) || iterable.is(Kind::Str) || iterable.is(Kind::Iterator) ||
         is_plain_generator(heap, iterable);
}

// In a cursor on a range, the source is the step and the position is the next item.
INLINE bool is_range_cursor(Value source) { return source.is_int(); }
INLINE bool has_range_item(Value step, Value position, Value stop) {
  return i64(step.bits) > 0 ? i64(position.bits) < i64(stop.bits) : i64(position.bits) > i64(stop.bits);
}
INLINE Value next_in_range(Value step, Value position) { return {position.bits + step.bits}; }

INLINE Value next_index(Value position) { return {position.bits + small_int(1).bits}; }

// Advances a cursor on a dict view. At the end it returns NO without updating the cursor, which the loop then drops.
INLINE Answer try_next_entry(const Heap& heap, Cursor& cursor, DictEntry& entry) {
  View<Dict> dict = heap.view<Dict>(cursor.source);
  u32 number = entry_number(cursor.position), used = dict.load(&Dict::used);
  i64 limit = cursor.limit.as_int();
  if (!heap.is_current(cursor.source) || dict.load(&Dict::count) != (limit & (ONE_REMAINING - 1))) return UNKNOWN;
  if (number > used) return UNKNOWN;
  View<Array> entries = heap.view<Array>(dict.load(&Dict::entries));
  if (number && dict_position(number, entries.item((number - 1) * WORDS_OF<DictEntry>)) != cursor.position)
    return UNKNOWN;
  if (number == used) return NO;
  // The last of the used entries is always live.
  NO_UNROLL
  while ((entry = entries.item<DictEntry>(number)).key.is_empty()) number++;
  if (limit < ONE_REMAINING) return UNKNOWN;
  cursor.position = dict_position(number + 1, entry.hash), cursor.limit = small_int(limit - ONE_REMAINING);
  return YES;
}

// The next item of a private Iterator that is enumerate() over a sequence, or zip() of two.
INLINE Answer try_next_pair(const Heap& heap, Value value, Value& first, Value& second) {
  constexpr u32 SOURCE = 0, POSITION = 1, SECOND_POSITION = WORDS_OF<Cursor> + POSITION;
  Owned<Iterator> iterator = heap.own<Iterator>(value);
  IteratorVariant variant = IteratorVariant(iterator.load(&Iterator::variant));
  bool counts = variant == IteratorVariant::Enumerate;
  if (!counts && (variant != IteratorVariant::Zip || iterator.load(&Iterator::cursor_count) != 2)) return UNKNOWN;
  second = iterator.load(&Iterator::state);
  NO_UNROLL
  for (u32 column = 0; column < 2u - counts; column++) {
    Cursor cursor = iterator.item<Cursor>(column);
    first = second;
    Answer answer = try_item_at(heap, cursor.source, cursor.position.as_int(), second);
    if (answer == NO && !column) return iterator.set_item(SOURCE, none()), NO;
    if (answer != YES) return UNKNOWN;
  }
  iterator.set_item(POSITION, next_index(iterator.item(POSITION)));
  if (counts) {
    iterator.store(&Iterator::state, next_index(first));
  } else {
    iterator.set_item(SECOND_POSITION, next_index(iterator.item(SECOND_POSITION)));
  }
  return YES;
}

}  // namespace snek
