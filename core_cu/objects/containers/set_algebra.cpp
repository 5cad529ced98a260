// Unions, intersections and differences. Each visits its operands as CPython does, since that shapes the result's
// order.
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"

namespace snek {

// Iterates over the keys of a builtin container, and reuses their stored hashes where it can.
class KeyReader {
 public:
  FN Value open(Vm& vm, Value container) {
    source_ = is_set(container) || container.is(Kind::Dict) ? container : TRY(sequence_of_container(vm, container));
    CHECK(flatten(vm, source_));
    if (is_set(source_)) {
      CHECK(charge_for_walk(vm, source_));
      SetEntries entries = set_entries(vm, source_);
      data_ = entries.data;
      end_ = entries.size;
    } else if (source_.is(Kind::Dict)) {
      DictEntries entries = entries_of(vm, source_);
      data_ = entries.data;
      end_ = entries.used;
    } else {
      Items items = items_of(vm, source_);
      data_ = items.data;
      end_ = items.length;
    }
    return none();
  }

  // The key's value is Empty if there is none at this place.
  FN Key key_at(Vm& vm, u32 number) const {
    if (is_set(source_)) {
      const SetEntry& entry = static_cast<const SetEntry*>(data_)[number];
      return {entry.key, entry.hash};
    }
    // A dict entry stores only 63 bits of the hash, and a set's order depends on all 64, so hash the key again.
    Value key = source_.is(Kind::Dict) ? static_cast<const DictEntry*>(data_)[number].key
                                       : static_cast<const Value*>(data_)[number];
    return key.is_empty() ? Key{key, 0} : hashed_key(vm, key);
  }
  INLINE u32 places() const { return end_; }

 private:
  Value source_;
  const void* data_;
  u32 end_;
};

template <class Visit>
static INLINE Value for_each_key(Vm& vm, Value container, Visit visit) {
  KeyReader reader;
  CHECK(reader.open(vm, container));
  CHECK(expect_work(vm, reader.places()));
  return for_each_index(vm, reader.places(), [&](u32 number) {
    Key key = TRY_KEY(reader.key_at(vm, number));
    if (key.value.is_empty()) return none();
    CHECK(charge(vm, 1));
    CHECK(visit(key));
    return none();
  });
}

static INLINE Value new_set_once(Vm& vm, Kind kind) {
  return once(vm, [&] { return new_set(vm, kind); });
}

// An instance of a subclass of set counts as a set, whatever it overrides.
static INLINE Value operand(const Vm& vm, Value other) {
  return is_set(unwrap_subclass(vm, other)) ? unwrap_subclass(vm, other) : other;
}

FN Value set_update(Vm& vm, Value set, Value other) {
  other = operand(vm, other);
  if (is_set(other)) return set_merge(vm, set, other);
  auto insert_all = [&] {
    return for_each_key(vm, other, [&](Key key) { return set_insert(vm, set, key, Match::Equal); });
  };
  if (!other.is(Kind::Dict)) return insert_all();
  const Dict* dict = read_counts<Dict>(vm, other);
  CHECK(expect_work(vm, dict->used));
  CHECK(once(vm, [&] { return set_make_room(vm, set, dict->count); }));
  return without_restart(vm, 0, insert_all);
}

FN Value set_of(Vm& vm, Kind kind, Value other) {
  return once(vm, [&] {
    Value set = TRY(new_set_once(vm, kind));
    CHECK(set_update(vm, set, other));
    return set;
  });
}

// A new set of the keys of `source` that are, or are not, in a set or dict.
static FN Value select_keys(Vm& vm, Kind kind, Value source, Value filter, bool present) {
  Value result = TRY(new_set_once(vm, kind));
  CHECK(for_each_key(vm, source, [&](Key key) {
    Value found = is_set(filter) ? set_find(vm, filter, key, Match::Equal) : dict_find(vm, filter, key, Match::Equal);
    return (TRY(found).as_int() >= 0) == present ? set_insert(vm, result, key, Match::Equal) : none();
  }));
  return result;
}

static FN Value intersection(Vm& vm, Value set, Value other) {
  if (set == other) return set_of(vm, set.kind(), set);
  bool swapped = is_set(other) && set_size(vm, other) > set_size(vm, set);
  return select_keys(vm, set.kind(), swapped ? set : other, swapped ? other : set, true);
}

static FN Value difference_update(Vm& vm, Value set, Value other) {
  if (set == other) return set_clear(vm, set);
  other = TRY(once(vm, [&] {
    return is_set(other) && set_size(vm, other) >> 3 > set_size(vm, set) ? intersection(vm, set, other) : other;
  }));
  CHECK(for_each_key(vm, other, [&](Key key) { return set_discard(vm, set, key, Match::Equal); }));
  return set_drop_deleted(vm, set);
}

static FN Value difference(Vm& vm, Value set, Value other) {
  if (is_set(other) || other.is(Kind::Dict)) {
    u32 other_size = is_set(other) ? set_size(vm, other) : read_counts<Dict>(vm, other)->count;
    if (set_size(vm, set) >> 2 <= other_size) return select_keys(vm, set.kind(), set, other, false);
  }
  Value result = TRY(set_of(vm, set.kind(), set));
  CHECK(difference_update(vm, result, other));
  return result;
}

static FN Value toggle(Vm& vm, Value set, Value distinct_keys) {
  return for_each_key(vm, distinct_keys, [&](Key key) {
    return TRY(set_discard(vm, set, key, Match::Equal)).as_bool() ? none() : set_insert(vm, set, key, Match::Equal);
  });
}

// This cannot safely be restarted half-way, since a key would be toggled twice. So it first makes sure that it can
// finish.
static FN Value symmetric_difference_update(Vm& vm, Value set, Value other) {
  if (set == other) return set_clear(vm, set);
  // Making a set of the other keys also compares them with each other, so any comparison that defers does so now.
  Value distinct = is_set(other) ? other : TRY(set_of(vm, Kind::Set, other));
  if (is_set(other)) CHECK(is_subset(vm, other, other));
  if (!other.is(Kind::Dict)) other = distinct;
  CHECK(for_each_key(vm, other, [&](Key key) { return set_find(vm, set, key, Match::Equal); }));
  Set* object = NEED(writable<Set>(vm, set));
  Value target = TRY(once(vm, [&] {
    if ((u64(object->fill) + set_size(vm, distinct)) * 5 < u64(object->mask) * 3) return set;
    const Object* table = own<Object>(vm, object->table);
    Value copy_table = TRY(allocate_unset(vm, Kind::SetTable, table->words - 1));
    CHECK(copy_many(vm, own<Object>(vm, copy_table) + 1, table + 1, table->words - 1));
    Value copy = TRY(new_set(vm, Kind::Set));
    CHECK(set_assign(vm, copy, reference_to(vm, object, Kind::Set)));
    own<Set>(vm, copy)->table = copy_table;
    return copy;
  }));
  if (target == set) return without_restart(vm, set_size(vm, distinct), [&] { return toggle(vm, set, other); });
  CHECK(toggle(vm, target, other));
  return set_assign(vm, set, target);
}

static FN Value combine_in_place(Vm& vm, BinaryOp op, Value set, Value other) {
  switch (op) {
    case BinaryOp::Or: return set_update(vm, set, other);
    case BinaryOp::And: return set_assign(vm, set, TRY(intersection(vm, set, other)));
    case BinaryOp::Subtract: return difference_update(vm, set, other);
    default: return symmetric_difference_update(vm, set, other);
  }
}

static FN Value combine(Vm& vm, BinaryOp op, bool in_place, Value set, Value other) {
  if (in_place) {
    CHECK(combine_in_place(vm, op, set, other));
    return set;
  }
  if (op == BinaryOp::And) return intersection(vm, set, other);
  if (op == BinaryOp::Subtract) return difference(vm, set, other);
  Value result = TRY(set_of(vm, set.kind(), op == BinaryOp::Or ? set : other));
  CHECK(op == BinaryOp::Xor ? toggle(vm, result, set) : set == other ? none() : set_update(vm, result, other));
  return result;
}

FN Value set_combine(Vm& vm, BinaryOp op, bool in_place, Value set, Value other) {
  return once(vm, [&] { return combine(vm, op, in_place, set, operand(vm, other)); });
}

FN Value is_subset(Vm& vm, Value set, Value other_set) {
  if (set_size(vm, set) > set_size(vm, other_set)) return boolean(false);
  CHECK(charge(vm, set_size(vm, set)));
  CHECK(charge_for_walk(vm, set));
  SetEntries entries = set_entries(vm, TRY(flatten(vm, set)));
  Value missing = TRY(for_each_index(vm, entries.size, [&](u32 number) {
    const SetEntry& entry = entries.data[number];
    if (entry.key.is_empty()) return none();
    return TRY(set_find(vm, other_set, {entry.key, entry.hash}, Match::Equal)).as_int() < 0 ? boolean(true) : none();
  }));
  return boolean(missing.is_none());
}

}  // namespace snek
