// Fast paths of dicts and sets.
#pragma once

#include "vm/ops/strings.h"

namespace snek {

constexpr i64 NO_HASH = -1;  // no value has this hash

// Hashes a non-negative int below the hash modulus, a Str, or a short Tuple of small ints and Strs. Else gives NO_HASH.
INLINE i64 try_hash(const Heap& heap, Value key) {
  constexpr u32 LONGEST = 4;
  if (LIKELY(key.is_int())) return key.bits < 2 * HASH_MODULUS ? key.as_int() : NO_HASH;
  if (key.is(Kind::Str)) {
    u32 hash = try_hash_text(heap, key);
    return hash ? i64(hash) : NO_HASH;
  }
  View<Tuple> tuple = heap.view<Tuple>(key);
  if (!key.is(Kind::Tuple) || tuple.item_count() > LONGEST) return NO_HASH;
  Mixer mixer;
  NO_UNROLL
  for (u32 index = 0, count = tuple.item_count(); index < count; index++) {
    Value item = tuple.item(index);
    i64 hash = item.is(Kind::Str) ? try_hash_text(heap, item) : item.as_int();
    if (item.is(Kind::Str) ? !hash : !item.is_int() || item.payload() + (1u << 28) >= 1u << 29) return NO_HASH;
    mixer.add(hash == -1 ? -2 : hash);
  }
  mixer.add_length(tuple.item_count());
  return mixer.result();
}

// Whether two keys are equal. For Tuples it is NO only if small ints or short Strs tell them apart.
INLINE Answer try_same_key(const Heap& heap, Value left, Value right) {
  constexpr u32 LONGEST = 16;
  if (left == right) return YES;
  if (left.is(Kind::Str) && right.is(Kind::Str)) return try_same_text(heap, left, right);
  if (!left.is(Kind::Tuple) || !right.is(Kind::Tuple)) return UNKNOWN;
  View<Tuple> ours = heap.view<Tuple>(left), theirs = heap.view<Tuple>(right);
  u32 count = ours.item_count();
  if (count != theirs.item_count() || count > LONGEST) return UNKNOWN;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    left = ours.item(index), right = theirs.item(index);
    if (left == right) continue;
    if (!left.is(Kind::Str) || !right.is(Kind::Str)) return left.is_int() && right.is_int() ? NO : UNKNOWN;
    if (Answer same = try_same_text(heap, left, right); same != YES) return same;
  }
  return YES;
}

INLINE bool is_current_dict(const Heap& heap, Value value) { return value.is(Kind::Dict) && heap.is_current(value); }

// Where the search of a dict ended.
struct DictPlace {
  View<Array> entries;
  u32 number;  // of the key's entry, if it was found
  u32 slot;    // otherwise the free slot of the index, if there is an index

  INLINE DictEntry entry() const { return entries.item<DictEntry>(number); }
};

// Searches a dict, which must pass is_current_dict().
INLINE Answer try_find_key(const Heap& heap, Value dict, Key key, DictPlace& place) {
  Value hash = small_int(key.hash);
  View<Dict> object = heap.view<Dict>(dict);
  Value index = object.load(&Dict::index);
  place = {heap.view<Array>(object.load(&Dict::entries)), 0, 0};
  if (index.is_none()) {
    u32 used = object.load(&Dict::used);
    NO_UNROLL
    while (place.number != used && (place.entry().hash != hash || place.entry().key.is_empty())) place.number++;
    if (place.number == used) return NO;
  } else {
    IndexShape shape(object.load(&Dict::capacity));
    View<Buffer> slots = heap.view<Buffer>(index);
    NO_UNROLL
    for (place.slot = shape.home(hash);; place.slot = shape.next(place.slot)) {
      u32 listed = slots.item<u32>(place.slot);
      if (!listed) return NO;
      place.number = listed - 1;
      if (place.entry().hash == hash) break;
    }
  }
  return try_same_key(heap, place.entry().key, key.value) == YES ? YES : UNKNOWN;
}

// Replaces a value in a private dict, after try_find_key() has returned YES.
INLINE void replace_value(const Heap& heap, Value dict, Key key, DictPlace place, Value value) {
  Owned<Dict> object = heap.own<Dict>(dict);
  if (object.load(&Dict::is_globals)) heap.note_name_written(name_bit(u32(key.hash)));
  heap.own<Array>(object.load(&Dict::entries)).set_item(place.number * WORDS_OF<DictEntry> + 2, value);
}

INLINE bool can_insert(const Heap& heap, Value dict) {
  Owned<Dict> object = heap.own<Dict>(dict);
  return dict.is_private() && object.load(&Dict::used) != object.load(&Dict::capacity) &&
         !object.load(&Dict::is_globals);
}

// Inserts a key, after try_find_key() has returned NO and can_insert() true.
INLINE void insert(const Heap& heap, Value dict, Key key, DictPlace place, Value value) {
  Owned<Dict> object = heap.own<Dict>(dict);
  u32 number = object.load(&Dict::used), count = object.load(&Dict::count);
  Value index = object.load(&Dict::index);
  Owned<Array> entries = heap.own<Array>(object.load(&Dict::entries));
  entries.set_items(number * WORDS_OF<DictEntry>, small_int(key.hash), key.value, value);
  object.store(&Dict::used, number + 1), object.store(&Dict::count, count + 1);
  if (!index.is_none()) heap.own<Buffer>(index).set_item(place.slot, number + 1);
}

// Whether a Set or FrozenSet has the key. If `adds` is set, a missing key is added, and the answer is still NO.
INLINE Answer try_find_member(const Heap& heap, Value set, Key key, bool adds) {
  if (!(adds ? set.is_private(Kind::Set) : set.is(Kind::FrozenSet) || heap.is_current(set))) return UNKNOWN;
  View<Set> object = heap.view<Set>(set);
  Value table = object.load(&Set::table);
  SetProbe probe(key.hash, object.load(&Set::mask));
  NO_UNROLL
  for (;; probe.next()) {
    SetEntry entry = heap.view<Object>(table).item<SetEntry>(probe.at);
    if (!entry.key.is_empty()) {
      if (entry.hash == key.hash) return try_same_key(heap, entry.key, key.value) == YES ? YES : UNKNOWN;
    } else if (entry.hash == FREE_ENTRY) {
      break;
    } else if (adds) {
      return UNKNOWN;
    }
  }
  if (!adds) return NO;
  u32 count = object.load(&Set::count), fill = object.load(&Set::fill);
  if (is_crowded(u64(fill) + 1, probe.mask)) return UNKNOWN;
  heap.own<Object>(table).set_items(probe.at * WORDS_OF<SetEntry>, u64(key.hash), key.value);
  heap.own<Set>(set).store(&Set::count, count + 1), heap.own<Set>(set).store(&Set::fill, fill + 1);
  return NO;
}

}  // namespace snek
