// The quick forms that change or walk containers. Each says whether it applied; if not, it has changed nothing.
#pragma once

#include "objects/iteration.h"
#include "vm/hot_state.h"

namespace snek {

INLINE bool quick_append(Vm& vm, const Hot& hot, Value list, Value item) {
  constexpr u32 LONGEST_MOVED = 64;
  if (!list.is_private(Kind::List)) return false;
  List* object = hot.own<List>(list);
  u32 length = object->length;
  Value storage = object->storage;
  if (UNLIKELY(length == object->capacity)) {
    const Value* old = hot.view<Array>(storage)->items();
    u32 capacity = u32(roomier_than(length));
    storage = length > LONGEST_MOVED ? empty() : hot.allocate(vm, Kind::Array, 1 + capacity);
    if (storage.is_empty()) return false;
    NO_UNROLL
    for (u32 index = 0; index < capacity; index++)
      hot.own<Array>(storage)->items()[index] = index < length ? old[index] : small_int(0);
    object->storage = storage, object->capacity = capacity;
  }
  hot.own<Array>(storage)->items()[length] = item;
  object->length = length + 1;
  return true;
}

INLINE bool quick_pop(const Hot& hot, Value& result) {
  List* list = hot.own<List>(result);
  if (!result.is_private(Kind::List) || list->length == 0) return false;
  Value& last = hot.own<Array>(list->storage)->items()[--list->length];
  result = last, last = small_int(0);
  return true;
}

// The items of a private deque's ring, or null.
INLINE Value* quick_ring(const Hot& hot, Value deque, Ring& ring) {
  if (!deque.is_private(Kind::Instance) || !hot.is_deque(deque)) return nullptr;
  const Value* slots = hot.own<Instance>(deque)->slots();
  Value list = slots[DEQUE_RING], head = slots[DEQUE_HEAD], count = slots[DEQUE_COUNT];
  if (!list.is_private(Kind::List) || !head.is_int() || !count.is_int()) return nullptr;
  ring = {list, hot.own<List>(list)->length, u32(head.as_int()), u32(count.as_int())};
  return ring.is_sound() ? hot.own<Array>(hot.own<List>(list)->storage)->items() : nullptr;
}

INLINE bool quick_deque_item(const Hot& hot, Value deque, i64 index, Value& item) {
  Ring ring;
  const Value* items = quick_ring(hot, deque, ring);
  if (!items || u64(index += index < 0 ? ring.count : 0) >= ring.count) return false;
  item = items[ring.place(u32(index))];
  return true;
}

// Appends the item to the deque in `result`; or if it is Empty, pops from the left.
INLINE bool quick_queue(const Hot& hot, Value item, Value& result) {
  Ring ring;
  Value* items = quick_ring(hot, result, ring);
  Instance* deque = hot.own<Instance>(result);
  if (!items || ring.count == (item.is_empty() ? 0 : ring.size)) return false;
  if (item.is_empty()) {
    result = ring.take(items, End::Left);
  } else {
    if (deque->slots()[DEQUE_MAXLEN] == small_int(ring.count)) return false;
    items[ring.place(ring.count++)] = item, result = none();
  }
  ring.store(deque);
  return true;
}

// After find_key() said NO, and left the free slot of the index, if there is an index.
INLINE bool quick_insert(const Hot& hot, Value dict, DictEntry entry, const u32* slot) {
  Dict* object = hot.own<Dict>(dict);
  if (!dict.is_private()) return false;
  u32 number = object->used;
  if (number == object->capacity || object->is_globals) return false;
  reinterpret_cast<DictEntry*>(hot.own<Array>(object->entries)->items())[number] = entry;
  object->used = number + 1, object->count++;
  if (slot) *const_cast<u32*>(slot) = number + 1;
  return true;
}

// Whether the set has the key. If it `adds`, then NO means that it has it now.
INLINE Answer quick_member(const Vm& vm, const Hot& hot, Value set, Key key, bool adds) {
  if (!(adds ? set.is_private(Kind::Set) : set.is(Kind::FrozenSet) || hot.is_current(vm, set))) return UNKNOWN;
  const Set* object = hot.view<Set>(set);
  const SetEntry* entries = tail_of<const SetEntry>(hot.view<Object>(object->table));
  SetProbe probe(key.hash, object->mask);
  NO_UNROLL
  for (;; probe.next()) {
    SetEntry entry = entries[probe.at];
    if (!entry.key.is_empty()) {
      if (entry.hash == key.hash) return hot.same_key(entry.key, key.value) == YES ? YES : UNKNOWN;
    } else if (entry.hash == FREE_ENTRY) {
      break;
    } else if (adds) {
      return UNKNOWN;
    }
  }
  if (!adds) return NO;
  if (is_crowded(u64(object->fill) + 1, object->mask)) return UNKNOWN;
  const_cast<SetEntry*>(entries)[probe.at] = {key.hash, key.value};
  hot.own<Set>(set)->count++, hot.own<Set>(set)->fill++;
  return NO;
}

// Steps the cursor, in three registers, of a dict's view. NO at the end, which the loop then leaves for good.
INLINE Answer quick_entry(const Vm& vm, const Hot& hot, Value* cursor, const DictEntry*& entry) {
  Value view = at(cursor, 0);
  const Dict* dict = hot.view<Dict>(view);
  u32 number = u32(at(cursor, 1).as_int());
  i64 limit = at(cursor, 2).as_int();
  if (!hot.is_current(vm, view) || dict->count != (limit & (ONE_TO_COME - 1))) return UNKNOWN;
  if (number >= dict->used) return NO;
  entry = reinterpret_cast<const DictEntry*>(hot.view<Array>(dict->entries)->items()) + number;
  if (entry->key.is_empty() || limit < ONE_TO_COME) return UNKNOWN;
  at(cursor, 1) = small_int(number + 1), at(cursor, 2) = small_int(limit - ONE_TO_COME);
  return YES;
}

// The next item of enumerate() over a sequence, or of zip() of two.
INLINE Answer quick_pair(const Vm& vm, const Hot& hot, Iterator* iterator, Value& first, Value& second) {
  Cursor* cursors = iterator->cursors();
  bool counts = Flavour(iterator->flavour) == Flavour::Enumerate;
  if (!counts && (Flavour(iterator->flavour) != Flavour::Zip || iterator->cursor_count != 2)) return UNKNOWN;
  second = iterator->state;
  NO_UNROLL
  for (u32 column = 0; column < 2u - counts; column++) {
    first = second;
    Answer answer = hot.item_at(vm, cursors[column].source, cursors[column].position.as_int(), second);
    if (answer == NO && !column) return cursors->source = none(), NO;
    if (answer != YES) return UNKNOWN;
  }
  cursors[0].position.bits += 2;
  (counts ? iterator->state : cursors[1].position).bits += 2;
  return YES;
}

}  // namespace snek
