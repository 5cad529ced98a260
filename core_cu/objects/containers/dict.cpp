// Dicts: entries in the order of insertion, and for all but small ones an index from hashes to entries.
#include "objects/containers/dict.h"

#include "memory/copy_on_write/guards.h"
#include "objects/classes/protocol.h"
#include "objects/containers/probe.h"

namespace snek {

constexpr u32 MAX_SCANNED = 8;

static INLINE DictEntry* writable_entries(Vm& vm, Dict* dict) {
  return reinterpret_cast<DictEntry*>(own<Array>(vm, dict->entries)->items());
}

static INLINE void record_write(Vm& vm, const Dict* dict, DictEntry entry) {
  if (LIKELY(!dict->is_globals)) return;
  vm.written_names |= entry.key.is(Kind::Str) ? u64(1) << name_bit(u32(entry.hash.as_int())) : ~u64(0);
}

// Deletes by backward shifting: later slots of the run move back into the gap, so the index needs no tombstones.
static FN void remove_from_index(u32* slots, IndexShape shape, const DictEntry* entries, u32 number) {
  u32 mask = shape.mask(), inverse = shape.inverse_stride(), gap = shape.home(entries[number].hash);
  while (slots[gap] != number + 1) gap = shape.next(gap);
  for (u32 slot = shape.next(gap); slots[slot]; slot = shape.next(slot)) {
    u32 home = shape.home(entries[slots[slot] - 1].hash);
    if (((slot - home) * inverse & mask) < ((slot - gap) * inverse & mask)) continue;
    slots[gap] = slots[slot];
    gap = slot;
  }
  slots[gap] = 0;
}

INLINE void store_entry(DictEntry& place, DictEntry entry) { store_words(&place, entry.hash, entry.key, entry.value); }

// Appends the live ones of some entries to new storage, whose index may be null.
INLINE void add_entries(DictEntry* entries, u32& used, u32* index, IndexShape shape, DictEntries added) {
  NO_UNROLL
  for (const DictEntry& entry : added) {
    if (entry.key.is_empty()) continue;
    if (index) shape.add(index, entry.hash, used);
    store_entry(entries[used++], entry);
  }
}

INLINE void leave_gap(DictEntry* entries, u32 first, u32 stop, u32 gap) {
  NO_UNROLL
  for (; first < stop; first++) entries[first] = {small_int(0), empty(), small_int(gap)};
}

INLINE Value adopt_storage(Dict* dict, Value storage, Value index, u32 capacity, u32 used, u32 gap) {
  dict->count = used - gap, dict->used = used, dict->capacity = capacity;
  store_words(&dict->entries, storage, index);
  return none();
}

static FN Value rebuild_in_pieces(Vm& vm, Dict* dict, u32 capacity, DictEntries old, u32 gap) {
  return leaving_no_checkpoint(vm, [&] {
    IndexShape shape(capacity);
    Value storage = TRY(allocate_zeroed(vm, Kind::Array, u64(capacity) * WORDS_OF<DictEntry>));
    Value index = TRY(allocate_zeroed(vm, Kind::Buffer, (sizeof(u32) << shape.bits) / 8));
    DictEntry* entries = tail_of<DictEntry>(own<Array>(vm, storage));
    CHECK(for_each_range(vm, gap, 1, [&](u32 first, u32 stop) { leave_gap(entries, first, stop, gap); }));
    u32 used = gap;
    auto add_range = [&](u32 first, u32 stop) {
      add_entries(entries, used, own<Buffer>(vm, index)->data<u32>(), shape, {old.data + first, stop - first});
    };
    CHECK(for_each_range(vm, old.used, 1, add_range, used));
    return adopt_storage(dict, storage, index, capacity, used, gap);
  });
}

// Gives the dict new storage that holds the live ones of these entries, after `gap` deleted ones.
static FN Value rebuild(Vm& vm, Dict* dict, u32 capacity, DictEntries old, u32 gap = 0) {
  if (capacity > MAX_SCANNED && is_long_upkeep(vm, capacity)) return rebuild_in_pieces(vm, dict, capacity, old, gap);
  Array* storage = NEED(allocate<Array>(vm, Kind::Array, u64(capacity) * WORDS_OF<DictEntry>));
  IndexShape shape(capacity);
  Value index = capacity > MAX_SCANNED ? TRY(new_buffer(vm, sizeof(u32) << shape.bits)) : none();
  DictEntry* entries = tail_of<DictEntry>(storage);
  u32 used = gap;
  leave_gap(entries, 0, gap, gap);
  add_entries(entries, used, index.is_none() ? nullptr : own<Buffer>(vm, index)->data<u32>(), shape, old);
  fill_words(entries + used, 0, u64(capacity - used) * WORDS_OF<DictEntry>);
  return adopt_storage(dict, reference_to(vm, storage, Kind::Array), index, capacity, used, gap);
}

FN Value new_dict(Vm& vm, u32 capacity) {
  Value dict = TRY(make_object(vm, Kind::Dict, u64(0), u64(0), empty_tuple(), none()));
  if (capacity) CHECK(rebuild(vm, own<Dict>(vm, dict), capacity, {nullptr, 0}));
  return dict;
}

FN Value dict_copy(Vm& vm, Value dict) {
  u32 count = read<Dict>(vm, TRY(flatten(vm, dict)))->count;
  CHECK(charge(vm, count));
  return once(vm, [&] {
    Value copy = TRY(new_dict(vm));
    if (count) CHECK(rebuild(vm, own<Dict>(vm, copy), count, entries_of(vm, dict)));
    return copy;
  });
}

static INLINE Value find(Vm& vm, const Dict* dict, Key key, Match match) {
  return probe_dict(vm, dict, key.hash, [&](Value stored) {
    return stored == key.value || match == Match::Identical ? boolean(stored == key.value)
                                                            : equal(vm, stored, key.value);
  });
}

static INLINE Value fast_find(const Vm& vm, Value dict, Key key) {
  if (!is_current(vm, dict)) return defer();
  return probe_dict(vm, view<Dict>(vm, dict), key.hash,
                    [&](Value stored) { return fast_match(vm, stored, key.value); });
}

static INLINE Value fast_get(Vm& vm, Value dict, Value key) {
  Key hashed;
  i64 number = TRY(try_hashed_key(vm, key, hashed) ? fast_find(vm, dict, hashed) : defer()).as_int();
  return number < 0 ? empty() : entry_array(vm, view<Dict>(vm, dict))[number].value;
}

FN Value dict_find(Vm& vm, Value dict, Key key, Match match) {
  if (const Overlay* overlay = overlay_of(vm, dict)) return overlaid_dict_find(vm, overlay, key, match);
  return find(vm, read<Dict>(vm, dict), key, match);
}

static FN Value get_from_overlay(Vm& vm, const Overlay* overlay, Key key) {
  i64 number = TRY(overlaid_dict_find(vm, overlay, key, Match::Equal)).as_int();
  return number < 0 ? empty() : overlay_item<DictEntry>(vm, overlay, u64(number)).value;
}

static FN Value get_in_general(Vm& vm, Value dict, Value key) {
  Key hashed = TRY_KEY(hashed_key(vm, key));
  if (const Overlay* overlay = overlay_of(vm, dict)) return get_from_overlay(vm, overlay, hashed);
  const Dict* object = read<Dict>(vm, dict);
  i64 number = TRY(find(vm, object, hashed, Match::Equal)).as_int();
  return number < 0 ? empty() : entry_array(vm, object)[number].value;
}

FN Value dict_get(Vm& vm, Value dict, Value key) {
  Value found = fast_get(vm, dict, key);
  return LIKELY(!found.failed()) ? found : get_in_general(vm, dict, key);
}

static FN Value get_name_in_general(Vm& vm, Value dict, Value name) {
  if (const Overlay* overlay = overlay_of(vm, dict))
    return overlaid_dict_get_name(vm, overlay, name, str_hash(vm, name));
  const Dict* object = read<Dict>(vm, dict);
  auto accepts = [&](Value stored) { return boolean(stored.is(Kind::Str) && str_equal(vm, stored, name)); };
  i64 number = probe_dict(vm, object, str_hash(vm, name), accepts).as_int();
  return number < 0 ? empty() : entry_array(vm, object)[number].value;
}

FN Value dict_get_name(Vm& vm, Value dict, Value name) {
  Value found = fast_get(vm, dict, name);
  return LIKELY(!found.failed()) ? found : get_name_in_general(vm, dict, name);
}

// The dict must have room.
static INLINE Value append_entry(Vm& vm, Dict* dict, Key key, Value value) {
  DictEntry entry = {small_int(key.hash), key.value, value};
  u32 number = dict->used++;
  dict->count++;
  store_entry(writable_entries(vm, dict)[number], entry);
  if (!dict->index.is_none())
    IndexShape(dict->capacity).add(own<Buffer>(vm, dict->index)->data<u32>(), entry.hash, number);
  record_write(vm, dict, entry);
  return none();
}

static INLINE Value replace_value(Vm& vm, Dict* dict, i64 number, Value value) {
  DictEntry& entry = writable_entries(vm, dict)[number];
  entry.value = value;
  record_write(vm, dict, entry);
  return none();
}

static FN Value append_to_overlay(Vm& vm, Overlay* overlay, Key key, Value value) {
  CHECK(overlaid_dict_append(vm, overlay, key, value));
  record_write(vm, own<Dict>(vm, overlay->fields), {small_int(key.hash), key.value, value});
  return none();
}

FN Value dict_append(Vm& vm, Value dict, Key key, Value value) {
  if (UNLIKELY(!dict.is_private())) {
    dict = TRY(copy_or_overlay(vm, dict));
    if (is_overlay(dict)) return append_to_overlay(vm, own<Overlay>(vm, dict), key, value);
  }
  Dict* object = own<Dict>(vm, dict);
  if (UNLIKELY(object->used == object->capacity)) {
    CHECK(rebuild(vm, object, larger(object->count * 2, 4u), {entry_array(vm, object), object->used}));
  }
  return append_entry(vm, object, key, value);
}

// Stores into a dict that has an overlay or a guard. `copy` is what copy_or_overlay() returned: an overlay or a
// failure.
static FN Value store_without_copy(Vm& vm, Value dict, Value copy, Key key, Value value, Match match) {
  if (copy.failed() && !has_stopped_at_guard(vm)) return copy;
  withdraw_write(vm);
  i64 number = TRY(dict_find(vm, dict, key, match)).as_int();
  if (copy.failed())
    return number >= 0 && dict_entry(vm, dict, u32(number)).value == value ? none() : copy_or_overlay(vm, dict);
  if (number < 0) return dict_append(vm, dict, key, value);
  Overlay* overlay = own<Overlay>(vm, copy);
  DictEntry* entry = NEED(overlay_place<DictEntry>(vm, overlay, u64(number)));
  entry->value = value;
  record_write(vm, own<Dict>(vm, overlay->fields), *entry);
  return none();
}

static FN Value store_in_general(Vm& vm, Value dict, Key key, Value value, Match match) {
  if (UNLIKELY(!dict.is_private())) {
    Value copy = copy_or_overlay(vm, dict);
    if (UNLIKELY(!copy.is(Kind::Dict))) return store_without_copy(vm, dict, copy, key, value, match);
    dict = copy;
  }
  Dict* object = own<Dict>(vm, dict);
  i64 number = TRY(find(vm, object, key, match)).as_int();
  return number < 0 ? dict_append(vm, dict, key, value) : replace_value(vm, object, number, value);
}

FN Value dict_store(Vm& vm, Value dict, Key key, Value value, Match match) {
  Value found = dict.is_private() && match == Match::Equal ? fast_find(vm, dict, key) : defer();
  if (UNLIKELY(found.failed())) return store_in_general(vm, dict, key, value, match);
  Dict* object = own<Dict>(vm, dict);
  if (found.as_int() >= 0) return replace_value(vm, object, found.as_int(), value);
  return object->used == object->capacity ? dict_append(vm, dict, key, value) : append_entry(vm, object, key, value);
}

static FN Value set_in_general(Vm& vm, Value dict, Value key, Value value) {
  return store_in_general(vm, dict, TRY_KEY(hashed_key(vm, key)), value, Match::Equal);
}

FN Value dict_set(Vm& vm, Value dict, Value key, Value value) {
  Key hashed;
  if (!try_hashed_key(vm, key, hashed)) return set_in_general(vm, dict, key, value);
  return dict_store(vm, dict, hashed, value, Match::Equal);
}

INLINE bool is_sparse(u32 used, u32 count) { return used / 16 > count + 16; }

// Compacts, in place, a dict whose entries are mostly deleted, so that iterating takes time in proportion to its
// length.
static FN void close_gaps(Vm& vm, Dict* dict) {
  DictEntry* entries = writable_entries(vm, dict);
  u32* slots = own<Buffer>(vm, dict->index)->data<u32>();
  dict->capacity = larger(dict->count, MAX_SCANNED) * 2;
  IndexShape shape(dict->capacity);
  fill_words(slots, 0, (sizeof(u32) << shape.bits) / 8);
  u32 used = 0;
  NO_UNROLL
  for (u32 number = 0; number < dict->used; number++) {
    if (entries[number].key.is_empty()) continue;
    shape.add(slots, entries[number].hash, used);
    entries[used++] = entries[number];
  }
  fill_words(entries + used, 0, u64(dict->used - used) * WORDS_OF<DictEntry>);
  dict->used = used;
}

static FN Value remove_from_overlay(Vm& vm, Overlay* overlay, u32 number) {
  record_write(vm, own<Dict>(vm, overlay->fields), overlay_item<DictEntry>(vm, overlay, number));
  return overlaid_dict_remove(vm, overlay, number);
}

FN Value dict_remove_entry(Vm& vm, Value dict, u32 number) {
  if (UNLIKELY(!dict.is_private())) {
    dict = TRY(copy_or_overlay(vm, dict));
    if (is_overlay(dict)) return remove_from_overlay(vm, own<Overlay>(vm, dict), number);
  }
  Dict* object = own<Dict>(vm, dict);
  if (UNLIKELY(is_sparse(object->used, object->count - 1))) CHECK(expect_unbroken_work(vm, object->used));
  DictEntry* entries = writable_entries(vm, object);
  Value value = entries[number].value;
  u32 first = first_live_entry({entries, object->used});
  record_write(vm, object, entries[number]);
  if (!object->index.is_none()) {
    remove_from_index(own<Buffer>(vm, object->index)->data<u32>(), IndexShape(object->capacity), entries, number);
  }
  entries[number].key = empty();
  entries[number].value = small_int(0);
  object->count--;
  // The last of the used entries is always live.
  while (object->used && entries[object->used - 1].key.is_empty()) object->used--;
  if (number == first && object->count) {
    while (entries[first].key.is_empty()) first++;
    entries[0].value = small_int(first);
  }
  if (UNLIKELY(is_sparse(object->used, object->count))) close_gaps(vm, object);
  return value;
}

FN Value dict_move_last_to_front(Vm& vm, Value dict) {
  Dict* object = NEED(writable<Dict>(vm, dict));
  if (object->count < 2) return none();
  if (!first_live_entry(entries_of(vm, dict))) {
    u32 room = object->count / 2 + 1;
    CHECK(rebuild(vm, object, object->count + 2 * room, entries_of(vm, dict), room));
  }
  DictEntry* entries = writable_entries(vm, object);
  u32 last = object->used - 1, first = first_live_entry({entries, object->used}) - 1;
  entries[0].value = small_int(first);
  entries[first] = entries[last];
  if (!object->index.is_none()) {
    u32* slots = own<Buffer>(vm, object->index)->data<u32>();
    remove_from_index(slots, IndexShape(object->capacity), entries, last);
    IndexShape(object->capacity).add(slots, entries[first].hash, first);
  }
  entries[last].key = empty(), entries[last].value = small_int(0);
  while (entries[object->used - 1].key.is_empty()) object->used--;
  return none();
}

FN Value dict_remove(Vm& vm, Value dict, Value key) {
  i64 number = TRY(dict_find(vm, dict, TRY_KEY(hashed_key(vm, key)), Match::Equal)).as_int();
  return number < 0 ? empty() : dict_remove_entry(vm, dict, u32(number));
}

FN Value dict_update(Vm& vm, Value dict, Value other) {
  u32 count = read_counts<Dict>(vm, other)->count;
  if (!count || dict == other) return none();
  CHECK(flatten(vm, other));
  CHECK(charge(vm, count));
  const Dict* object = read_counts<Dict>(vm, dict);
  if (!object->count && !object->is_globals)
    return rebuild(vm, NEED(writable<Dict>(vm, dict)), count, entries_of(vm, other));
  DictEntries entries = entries_of(vm, other);
  return for_each_index(vm, entries.used, [&](u32 number) {
    const DictEntry& entry = entries.data[number];
    return entry.key.is_empty() ? none() : dict_store(vm, dict, key_of(entry), entry.value, Match::Equal);
  });
}

FN Value dict_clear(Vm& vm, Value dict) {
  if (!dict.is_private() && !read_counts<Dict>(vm, dict)->count) return none();
  Dict* object = NEED(writable<Dict>(vm, dict));
  if (object->is_globals) vm.written_names = ~u64(0);
  return adopt_storage(object, empty_tuple(), none(), 0, 0, 0);
}

}  // namespace snek
