// Fast paths of tuples, lists, slices and ranges.
#pragma once

#include "vm/ops/strings.h"

namespace snek {

// The items of a Tuple or a List.
struct SequenceView {
  View<Array> storage;
  u32 length;
};

INLINE bool try_view_sequence(const Heap& heap, Value value, SequenceView& sequence) {
  View<Tuple> tuple = heap.view<Tuple>(value);
  if (value.is(Kind::Tuple)) return sequence = {tuple, tuple.item_count()}, true;
  if (!value.is(Kind::List) || !heap.is_current(value)) return false;
  View<List> list = tuple.as<List>();
  sequence = {heap.view<Array>(list.load(&List::storage)), list.load(&List::length)};
  return true;
}

// Indexes a Tuple, a List or a narrow Str. Returns NO if the index is out of range.
INLINE Answer try_item_at(const Heap& heap, Value container, i64 index, Value& item) {
  SequenceView sequence;
  if (LIKELY(try_view_sequence(heap, container, sequence))) {
    if (index < 0) index += sequence.length;
    if (u64(index) >= sequence.length) return NO;
    item = sequence.storage.item(u32(index));
    return YES;
  }
  return container.is(Kind::Str) ? try_character_at(heap, container, index, item) : UNKNOWN;
}

INLINE bool is_own_list(Value value) { return value.is_private(Kind::List); }
INLINE Owned<Array> storage_of(const Heap& heap, Owned<List> list) {
  return heap.own<Array>(list.load(&List::storage));
}

// The list must pass is_own_list(). Returns false if the index is out of range.
INLINE bool try_set_item_at(const Heap& heap, Value list, i64 index, Value item) {
  Owned<List> object = heap.own<List>(list);
  u32 length = object.load(&List::length);
  u64 place = u64(index + (index < 0 ? length : 0));
  if (UNLIKELY(place >= length)) return false;
  storage_of(heap, object).set_item(u32(place), item);
  return true;
}

// The list must pass is_own_list().
INLINE bool try_append(const Heap& heap, Value list, Value item) {
  constexpr u32 LONGEST_MOVED = 64;
  Owned<List> object = heap.own<List>(list);
  u32 length = object.load(&List::length);
  Value storage = object.load(&List::storage);
  if (UNLIKELY(length == object.load(&List::capacity))) {
    View<Array> old = heap.view<Array>(storage);
    u32 capacity = u32(grown_capacity(length));
    storage = length > LONGEST_MOVED ? empty() : heap.try_make(Kind::Array, capacity);
    if (storage.is_empty()) return false;
    heap.own<Array>(storage).set_each_item(0, capacity, [=](u32 index) INLINE_LAMBDA {
      return index < length ? old.item(index) : index == length ? item : small_int(0);
    });
    heap.own<Object>(list).set_items(0, word_of(length + 1, capacity), storage);
    return true;
  }
  heap.own<Array>(storage).set_item(length, item);
  object.store(&List::length, length + 1);
  return true;
}

INLINE bool can_pop(const Heap& heap, Value list) {
  return is_own_list(list) && heap.own<List>(list).load(&List::length) != 0;
}
INLINE Value pop(const Heap& heap, Value list) {
  Owned<List> object = heap.own<List>(list);
  u32 last = object.load(&List::length) - 1;
  Owned<Array> storage = storage_of(heap, object);
  Value item = storage.item(last);
  storage.set_item(last, small_int(0)), object.store(&List::length, last);
  return item;
}

// Looks for an int among ints, or a Str among Strs. `passed` counts the items before it, each of which costs a step.
INLINE Answer try_find_item(const Heap& heap, SequenceView sequence, Value wanted, u32& passed) {
  constexpr u32 LONGEST = 64;
  if (sequence.length > LONGEST || !(wanted.is_int() || wanted.is(Kind::Str))) return UNKNOWN;
  NO_UNROLL
  for (passed = 0; passed < sequence.length; passed++) {
    Value item = sequence.storage.item(passed);
    if (item == wanted) return YES;
    Answer same = wanted.is_int()      ? item.is_int() ? NO : UNKNOWN
                  : item.is(Kind::Str) ? try_same_text(heap, wanted, item)
                                       : UNKNOWN;
    if (same != NO) return same;
  }
  return NO;
}

// A Tuple or an Array, whose items the caller sets at once.
INLINE Value try_new_items(const Heap& heap, Kind kind, u32 count) {
  return count ? heap.try_make(kind, count) : empty_tuple();
}

// A List that takes over a full Array from try_new_items().
INLINE Value try_new_list(const Heap& heap, Value storage, u32 count) {
  return heap.try_make(Kind::List, 0, word_of(count, count), storage);
}

// A Range or a Slice.
INLINE Value try_new_range(const Heap& heap, Kind kind, Value start, Value stop, Value step) {
  return heap.try_make(kind, 0, start, stop, step);
}

}  // namespace snek
