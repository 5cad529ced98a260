#include "objects/containers/overlaid.h"

#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"

namespace snek {

INLINE Value matches(Vm& vm, Value stored, Value key, Match match) {
  return stored == key || match == Match::Identical ? boolean(stored == key) : equal(vm, stored, key);
}

// Nothing is ever removed from an overlaid dict's two indexes: the one in the image, and the one for appended entries.
// So a slot may lead to an entry that has since been deleted, or reused for another key.
INLINE IndexShape shape_of_added(const Vm& vm, Value added) {
  return IndexShape(u32(view<Buffer>(vm, added)->size() / sizeof(u32) / 2));
}

template <class Accepts>
INLINE Value probe_overlaid_dict(const Vm& vm, const Overlay* overlay, i64 full_hash, Accepts accepts) {
  const Dict* dict = view<Dict>(vm, overlay->fields);
  Value hash = small_int(full_hash), index = dict->index;
  IndexShape shape(dict->capacity);
  NO_UNROLL
  for (;; index = overlay->added, shape = shape_of_added(vm, index)) {
    const u32* slots = view<Buffer>(vm, index)->data<u32>();
    for (u32 slot = shape.home(hash); slots[slot]; slot = shape.next(slot)) {
      DictEntry entry = overlay_item<DictEntry>(vm, overlay, slots[slot] - 1);
      if (entry.hash == hash && !entry.key.is_empty() && TRY(accepts(entry.key)).as_bool())
        return small_int(slots[slot] - 1);
    }
    if (index == overlay->added || overlay->added.is_none()) return small_int(-1);
  }
}

template <class Accepts>
INLINE Value probe_overlaid_set(const Vm& vm, const Overlay* overlay, i64 hash, Accepts accepts) {
  for (SetProbe probe(hash, view<Set>(vm, overlay->fields)->mask);; probe.next()) {
    SetEntry entry = overlay_item<SetEntry>(vm, overlay, probe.at);
    if (entry.key.is_empty() && entry.hash == FREE_ENTRY) return small_int(-1);
    if (!entry.key.is_empty() && entry.hash == hash && TRY(accepts(entry.key)).as_bool()) return small_int(probe.at);
  }
}

FN Value overlaid_dict_find(Vm& vm, const Overlay* overlay, Key key, Match match) {
  return probe_overlaid_dict(vm, overlay, key.hash,
                             [&](Value stored) { return matches(vm, stored, key.value, match); });
}

FN Value overlaid_set_find(Vm& vm, const Overlay* overlay, Key key, Match match) {
  return probe_overlaid_set(vm, overlay, key.hash, [&](Value stored) { return matches(vm, stored, key.value, match); });
}

FN Value overlaid_dict_get_name(const Vm& vm, const Overlay* overlay, Value name, i64 hash) {
  auto accepts = [&](Value stored) { return boolean(stored.is(Kind::Str) && str_equal(vm, stored, name)); };
  i64 number = probe_overlaid_dict(vm, overlay, hash, accepts).as_int();
  return number < 0 ? empty() : overlay_item<DictEntry>(vm, overlay, u64(number)).value;
}

FN Value overlaid_keys_with_hash(Vm& vm, const Overlay* overlay, i64 hash) {
  Value found = TRY(new_list(vm, 1));
  auto collect = [&](Value stored) {
    CHECK(list_append(vm, found, stored));
    return boolean(false);
  };
  CHECK(overlay->fields.is(Kind::Set) ? probe_overlaid_set(vm, overlay, hash, collect)
                                      : probe_overlaid_dict(vm, overlay, hash, collect));
  return found;
}

// Whether a search of an index for this hash would meet the entry.
static FN bool leads_to(const Vm& vm, Value index, IndexShape shape, Value hash, u32 number) {
  const u32* slots = view<Buffer>(vm, index)->data<u32>();
  for (u32 slot = shape.home(hash); slots[slot]; slot = shape.next(slot)) {
    if (slots[slot] == number + 1) return true;
  }
  return false;
}

// Adds the entry to the index of appended entries, unless a search for its hash would already find it.
static FN void index_entry(Vm& vm, Overlay* overlay, Value hash, u32 number) {
  const Dict* dict = own<Dict>(vm, overlay->fields);
  IndexShape shape = shape_of_added(vm, overlay->added);
  if (leads_to(vm, dict->index, IndexShape(dict->capacity), hash, number)) return;
  if (leads_to(vm, overlay->added, shape, hash, number)) return;
  shape.add(own<Buffer>(vm, overlay->added)->data<u32>(), hash, number);
  overlay->added_count = small_int(overlay->added_count.as_int() + 1);
}

static FN Value make_room_in_index(Vm& vm, Overlay* overlay) {
  Value old = overlay->added;
  u32 size = old.is_none() ? 0 : shape_of_added(vm, old).mask() + 1, live = 0;
  if (overlay->added_count.as_int() * 2 < size) return none();
  const u32* slots = size ? own<Buffer>(vm, old)->data<u32>() : nullptr;
  auto is_live = [&](u32 slot) {
    return slots[slot] && !overlay_item<DictEntry>(vm, overlay, slots[slot] - 1).key.is_empty();
  };
  NO_UNROLL
  for (u32 slot = 0; slot < size; slot++) live += is_live(slot);
  overlay->added = TRY(new_buffer(vm, sizeof(u32) << IndexShape(2 * live + 4).bits));
  overlay->added_count = small_int(0);
  NO_UNROLL
  for (u32 slot = 0; slot < size; slot++) {
    if (!is_live(slot)) continue;
    index_entry(vm, overlay, overlay_item<DictEntry>(vm, overlay, slots[slot] - 1).hash, slots[slot] - 1);
  }
  return none();
}

FN Value overlaid_dict_append(Vm& vm, Overlay* overlay, Key key, Value value) {
  Dict* dict = own<Dict>(vm, overlay->fields);
  CHECK(make_room_in_index(vm, overlay));
  *NEED(overlay_place<DictEntry>(vm, overlay, dict->used)) = {small_int(key.hash), key.value, value};
  index_entry(vm, overlay, small_int(key.hash), dict->used);
  dict->used++, dict->count++;
  return none();
}

FN u32 overlaid_first_entry(const Vm& vm, const Overlay* overlay) {
  DictEntry entry = overlay_item<DictEntry>(vm, overlay, 0);
  return view<Dict>(vm, overlay->fields)->used && entry.key.is_empty() ? u32(entry.value.as_int()) : 0;
}

FN Value overlaid_dict_remove(Vm& vm, Overlay* overlay, u32 number) {
  Dict* dict = own<Dict>(vm, overlay->fields);
  u32 first = overlaid_first_entry(vm, overlay);
  DictEntry* entry = NEED(overlay_place<DictEntry>(vm, overlay, number));
  DictEntry* entry_zero = number == first ? NEED(overlay_place<DictEntry>(vm, overlay, 0)) : nullptr;
  Value value = entry->value;
  entry->key = empty(), entry->value = small_int(0);
  dict->count--;
  while (dict->used && overlay_item<DictEntry>(vm, overlay, dict->used - 1).key.is_empty()) dict->used--;
  if (entry_zero && dict->count) {
    while (overlay_item<DictEntry>(vm, overlay, first).key.is_empty()) first++;
    entry_zero->value = small_int(first);
  }
  return value;
}

FN Value overlaid_set_insert(Vm& vm, Overlay* overlay, Key key, Match match) {
  Set* set = own<Set>(vm, overlay->fields);
  SetProbe probe(key.hash, set->mask);
  i64 reusable = -1;
  for (;; probe.next()) {
    SetEntry entry = overlay_item<SetEntry>(vm, overlay, probe.at);
    if (entry.key.is_empty()) {
      if (entry.hash == FREE_ENTRY) break;
      reusable = probe.at;
    } else if (entry.hash == key.hash && TRY(matches(vm, entry.key, key.value, match)).as_bool()) {
      return none();
    }
  }
  if (reusable < 0 && is_crowded(u64(set->fill) + 1, set->mask)) return empty();
  *NEED(overlay_place<SetEntry>(vm, overlay, reusable < 0 ? probe.at : u64(reusable))) = {key.hash, key.value};
  set->count++, set->fill += reusable < 0;
  return none();
}

FN Value overlaid_set_remove(Vm& vm, Overlay* overlay, u32 number) {
  SetEntry* entry = NEED(overlay_place<SetEntry>(vm, overlay, number));
  Value key = entry->key;
  *entry = {DELETED_ENTRY, empty()};
  own<Set>(vm, overlay->fields)->count--;
  return key;
}

FN u32 overlaid_next_member(const Vm& vm, const Overlay* overlay, u32 number) {
  u32 mask = view<Set>(vm, overlay->fields)->mask;
  while (number <= mask && overlay_item<SetEntry>(vm, overlay, number).key.is_empty()) number++;
  return number;
}

// The sequence begins at `first` in its storage.
template <class Item>
INLINE Value splice(Vm& vm, Overlay* overlay, u64 first, u32 start, u32 stop, const Item* items, u32 count) {
  constexpr u32 ITEMS = Overlay::PAGE_WORDS * 8 / sizeof(Item);
  List* list = own<List>(vm, overlay->fields);
  u32 old_length = list->length, tail = old_length - stop, length = start + count + tail;
  u32 end = length == old_length ? stop : larger(length, old_length);
  if (end == start) return none();
  NO_UNROLL
  for (u64 page = (first + start) / ITEMS; page <= (first + end - 1) / ITEMS; page++)
    NEED(page_to_write(vm, overlay, u32(page)));
  auto item = [&](u32 index) -> Item& { return *overlay_place<Item>(vm, overlay, first + index); };
  NO_UNROLL
  for (u32 moved = 0; length != old_length && moved < tail; moved++) {
    u32 index = length < old_length ? moved : tail - 1 - moved;
    item(start + count + index) = item(stop + index);
  }
  NO_UNROLL
  for (u32 index = 0; index < count; index++) item(start + index) = items[index];
  NO_UNROLL
  for (u32 index = length; index < old_length; index++) item(index) = Item{};
  list->length = length;
  return none();
}

FN Value overlaid_splice(Vm& vm, Overlay* overlay, u32 start, u32 stop, const Value* items, u32 count) {
  return splice(vm, overlay, 0, start, stop, items, count);
}

FN Value overlaid_splice(Vm& vm, Overlay* overlay, u32 start, u32 stop, const u8* items, u32 count) {
  return splice(vm, overlay, first_byte(vm, overlay), start, stop, items, count);
}

FN Value overlaid_item(const Vm& vm, const Overlay* overlay, u64 index) {
  if (index >= view<List>(vm, overlay->fields)->length) return empty();
  if (overlay->fields.is(Kind::List)) return overlay_item<Value>(vm, overlay, index);
  return small_int(overlay_item<u8>(vm, overlay, first_byte(vm, overlay) + index));
}

}  // namespace snek
