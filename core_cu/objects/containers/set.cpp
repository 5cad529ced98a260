// The table of a set. Where a key goes and when the table grows decide the order of iteration, so both are CPython's.
#include "objects/containers/set.h"

#include "memory/copy_on_write/guards.h"
#include "objects/classes/native.h"
#include "objects/containers/overlaid.h"

#include "objects/classes/protocol.h"
#include "objects/containers/probe.h"

namespace snek {

constexpr u32 SMALLEST_TABLE = 8;

static INLINE SetEntry* writable_entries(Vm& vm, Value table) { return tail_of<SetEntry>(own<Object>(vm, table)); }
static INLINE u64 grown_size(u64 count) { return count * (count > 50000 ? 2 : 4); }

static INLINE u64 table_size(u64 above) {
  return above < SMALLEST_TABLE ? SMALLEST_TABLE : u64(1) << (64 - leading_zeros(above));
}

INLINE void clear_entries(SetEntry* entries, u64 first, u64 stop) {
  store_each(entries + first, u32(2 * (stop - first)), [](u32 index) { return index % 2 ? empty().bits : FREE_ENTRY; });
}

static FN Value new_table(Vm& vm, u64 size) {
  Object* table = NEED(allocate<Object>(vm, Kind::SetTable, size * WORDS_OF<SetEntry>));
  clear_entries(tail_of<SetEntry>(table), 0, size);
  return reference_to(vm, table, Kind::SetTable);
}

// The keys to put in a new table: those of an old table, and maybe one more, in place of one of its free entries.
struct Members {
  SetEntries old;
  SetEntry added = {FREE_ENTRY, empty()};
  u32 added_at = ~0u;
};

// Returns how many keys it has put in the table.
INLINE u32 place_members(Vm& vm, Value table, const Members& members, u32 first, u32 stop) {
  SetEntry* entries = writable_entries(vm, table);
  u32 mask = own<Object>(vm, table)->words / WORDS_OF<SetEntry> - 1, count = 0;
  NO_UNROLL
  for (u32 number = first; number < stop; number++) {
    SetEntry entry = number == members.added_at ? members.added : members.old.data[number];
    if (entry.key.is_empty()) continue;
    SetProbe probe(entry.hash, mask);
    while (!entries[probe.at].key.is_empty()) probe.next();
    store_words(entries + probe.at, u64(entry.hash), entry.key);
    count++;
  }
  return count;
}

INLINE Value adopt_table(Set* set, Value table, u64 size, u32 count) {
  set->table = table, set->mask = u32(size) - 1, set->count = set->fill = count;
  return none();
}

static FN Value rehash_in_pieces(Vm& vm, Set* set, u64 size, Members members) {
  return leaving_no_checkpoint(vm, [&] {
    Value table = TRY(allocate_unset(vm, Kind::SetTable, size * WORDS_OF<SetEntry>));
    CHECK(for_each_range(vm, u32(size), 2,
                         [&](u32 first, u32 stop) { clear_entries(writable_entries(vm, table), first, stop); }));
    u32 count = 0;
    auto place_range = [&](u32 first, u32 stop) { count += place_members(vm, table, members, first, stop); };
    CHECK(for_each_range(vm, members.old.size, 1, place_range, count));
    return adopt_table(set, table, size, count);
  });
}

// Gives the set a new table of this size, with these distinct keys.
static FN Value rehash(Vm& vm, Set* set, u64 size, Members members) {
  if (is_long_upkeep(vm, (size + members.old.size) / 4)) return rehash_in_pieces(vm, set, size, members);
  Value table = TRY(new_table(vm, size));
  return adopt_table(set, table, size, place_members(vm, table, members, 0, members.old.size));
}

FN SetEntries set_entries(const Vm& vm, Value set) {
  const Set* object = read<Set>(vm, set);
  return {entry_array(vm, object), object->mask + 1};
}

FN Value new_set(Vm& vm, Kind kind) {
  Value table = TRY(new_table(vm, SMALLEST_TABLE));
  return make_object(vm, kind, u64(0), word_of(SMALLEST_TABLE - 1, 0), u64(0), table);
}

FN Value set_resize(Vm& vm, Value set, u64 above) {
  Set* object = NEED(writable<Set>(vm, set));
  if (above < SMALLEST_TABLE && object->mask < SMALLEST_TABLE && object->fill == object->count) return none();
  return rehash(vm, object, table_size(above), {set_entries(vm, set)});
}

FN Value set_make_room(Vm& vm, Value set, u32 more) {
  const Set* object = read_counts<Set>(vm, set);
  if (!is_crowded(u64(object->fill) + more, object->mask)) return none();
  return set_resize(vm, set, (u64(object->count) + more) * 2);
}

FN Value set_drop_deleted(Vm& vm, Value set) {
  const Set* object = read_counts<Set>(vm, set);
  return object->fill - object->count > object->mask / 4 ? set_resize(vm, set, grown_size(object->count)) : none();
}

static INLINE Value matches(Vm& vm, Value stored, Value key, Match match) {
  return stored == key || match == Match::Identical ? boolean(stored == key) : equal(vm, stored, key);
}

FN Value set_find(Vm& vm, Value set, Key key, Match match) {
  if (const Overlay* overlay = overlay_of(vm, set)) return overlaid_set_find(vm, overlay, key, match);
  return probe_set(vm, read<Set>(vm, set), key.hash,
                   [&](Value stored) { return matches(vm, stored, key.value, match); });
}

// Inserts into a set that has an overlay or a guard. Returns None if that is done, or else the private copy that the
// caller must insert into.
static FN Value insert_without_copy(Vm& vm, Value set, Key key, Match match) {
  Value copy = copy_or_overlay(vm, set);
  if (copy.failed() && has_stopped_at_guard(vm)) {
    withdraw_write(vm);
    return TRY(set_find(vm, set, key, match)).as_int() < 0 ? copy_or_overlay(vm, set) : none();
  }
  if (!is_overlay(copy)) return copy;
  i64 fuel = vm.fuel;
  if (TRY(overlaid_set_insert(vm, own<Overlay>(vm, copy), key, match)).is_none()) return none();
  vm.fuel = fuel;
  return reference_to(vm, NEED(writable<Set>(vm, set)), Kind::Set);
}

// Inserts into a private set. `accepts` is as in probe.h. If the table is too crowded, `grow` gets its new members.
template <class Accepts, class Grow>
INLINE Value insert(Vm& vm, Set* set, Key key, Accepts accepts, Grow grow) {
  SetEntry* entries = writable_entries(vm, set->table);
  SetEntry* reusable = nullptr;
  SetProbe probe(key.hash, set->mask);
  for (;; probe.next()) {
    SetEntry entry = entries[probe.at];
    if (entry.key.is_empty()) {
      if (entry.hash == FREE_ENTRY) break;
      reusable = entries + probe.at;
    } else if (entry.hash == key.hash && TRY(accepts(entry.key)).as_bool()) {
      return none();
    }
  }
  if (UNLIKELY(!reusable && is_crowded(u64(set->fill) + 1, set->mask)))
    return grow(Members{{entries, set->mask + 1}, {key.hash, key.value}, probe.at});
  *(reusable ? reusable : entries + probe.at) = {key.hash, key.value};
  set->count++;
  set->fill += !reusable;
  return none();
}

static FN Value insert_in_general(Vm& vm, Value set, Key key, Match match) {
  if (UNLIKELY(!set.is_private()) && (set = TRY(insert_without_copy(vm, set, key, match))).is_none()) return none();
  Set* object = own<Set>(vm, set);
  auto accepts = [&](Value stored) { return matches(vm, stored, key.value, match); };
  auto grow = [&](Members members) {
    return rehash(vm, object, table_size(grown_size(u64(object->count) + 1)), members);
  };
  return insert(vm, object, key, accepts, grow);
}

FN Value set_insert(Vm& vm, Value set, Key key, Match match) {
  auto accepts = [&](Value stored) { return fast_match(vm, stored, key.value); };
  bool is_done = set.is_private() && match == Match::Equal &&
                 !insert(vm, own<Set>(vm, set), key, accepts, [](Members) { return defer(); }).failed();
  return LIKELY(is_done) ? none() : insert_in_general(vm, set, key, match);
}

FN Value set_add(Vm& vm, Value set, Value key) {
  return set_insert(vm, set, TRY_KEY(hashed_key(vm, key)), Match::Equal);
}

FN Value set_discard(Vm& vm, Value set, Key key, Match match) {
  i64 number = TRY(set_find(vm, set, key, match)).as_int();
  if (number < 0) return boolean(false);
  set = TRY(writable_or_overlay(vm, set));
  if (UNLIKELY(is_overlay(set))) {
    CHECK(overlaid_set_remove(vm, own<Overlay>(vm, set), u32(number)));
    return boolean(true);
  }
  Set* object = own<Set>(vm, set);
  writable_entries(vm, object->table)[number] = {DELETED_ENTRY, empty()};
  object->count--;
  return boolean(true);
}

FN Key member_key(Vm& vm, Value value) {
  if (value.is(Kind::Instance) && unwrap_subclass(vm, value).is(Kind::Set)) return {defer(), 0};
  if (flatten(vm, value).failed()) return {retry(), 0};
  return value.is(Kind::Set) ? Key{value, hash_of_members(vm, value)} : hashed_key(vm, value);
}

FN Value charge_for_walk(Vm& vm, Value set) {
  const Set* object = read_counts<Set>(vm, set);
  return object->mask / 16 > object->count ? charge_for_gaps(vm, object->mask) : none();
}

static FN Value pop_from_overlay(Vm& vm, Overlay* overlay) {
  Set* object = own<Set>(vm, overlay->fields);
  u32 number = overlaid_next_member(vm, overlay, object->finger & object->mask);
  if (number > object->mask) number = overlaid_next_member(vm, overlay, 0);
  CHECK(charge_for_gaps(vm, (number - object->finger) & object->mask));
  Value key = TRY(overlaid_set_remove(vm, overlay, number));
  object->finger = number + 1;
  return key;
}

FN Value set_pop(Vm& vm, Value set) {
  if (!set_size(vm, set)) return empty();
  set = TRY(writable_or_overlay(vm, set));
  if (UNLIKELY(is_overlay(set))) return pop_from_overlay(vm, own<Overlay>(vm, set));
  Set* object = own<Set>(vm, set);
  SetEntry* entries = writable_entries(vm, object->table);
  u32 number = object->finger & object->mask;
  while (entries[number].key.is_empty()) number = (number + 1) & object->mask;
  CHECK(charge_for_gaps(vm, (number - object->finger) & object->mask));
  Value key = entries[number].key;
  entries[number] = {DELETED_ENTRY, empty()};
  object->count--;
  object->finger = number + 1;
  return key;
}

FN Value set_clear(Vm& vm, Value set) {
  Set* object = NEED(writable<Set>(vm, set));
  return adopt_table(object, TRY(new_table(vm, SMALLEST_TABLE)), SMALLEST_TABLE, 0);
}

FN Value set_assign(Vm& vm, Value set, Value fresh) {
  Set* object = NEED(writable<Set>(vm, set));
  const Set* source = own<Set>(vm, fresh);
  object->count = source->count;
  object->fill = source->fill;
  object->mask = source->mask;
  object->table = source->table;
  return none();
}

FN Value set_merge(Vm& vm, Value set, Value other) {
  const Set* source = read<Set>(vm, TRY(flatten(vm, other)));
  if (set == other || !source->count) return none();
  CHECK(charge(vm, source->count));
  CHECK(charge_for_walk(vm, other));
  SetEntries entries = set_entries(vm, other);
  CHECK(expect_work(vm, entries.size));
  Value was_empty = TRY(once(vm, [&] {
    CHECK(set_make_room(vm, set, source->count));
    return boolean(!read_counts<Set>(vm, set)->fill);
  }));
  auto insert = [&](u32 number) {
    const SetEntry& entry = entries.data[number];
    return entry.key.is_empty() ? none() : set_insert(vm, set, {entry.key, entry.hash}, Match::Equal);
  };
  // Making room a second time would change the order.
  if (!was_empty.as_bool()) return without_restart(vm, 0, [&] { return for_each_index(vm, entries.size, insert); });
  Set* object = NEED(writable<Set>(vm, set));
  if (object->mask == source->mask && source->fill == source->count) {
    CHECK(copy_many(vm, writable_entries(vm, object->table), entries.data, entries.size * WORDS_OF<SetEntry>));
  } else {
    CHECK(for_each_range(vm, entries.size, 1,
                         [&](u32 first, u32 stop) { place_members(vm, object->table, {entries}, first, stop); }));
  }
  object->count = object->fill = source->count;
  return none();
}

}  // namespace snek
