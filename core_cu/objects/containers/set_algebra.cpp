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

  // Returns the next key. At the end, the Key's value is Empty.
  FN Key next(Vm& vm) {
    while (at_ < end_) {
      u32 number = at_++;
      Key key;
      if (is_set(source_)) {
        const SetEntry& entry = static_cast<const SetEntry*>(data_)[number];
        key = {entry.key, entry.hash};
      } else if (source_.is(Kind::Dict)) {
        // A dict entry stores only 63 bits of the hash, and a set's order depends on all 64, so hash the key again.
        key.value = static_cast<const DictEntry*>(data_)[number].key;
        if (!key.value.is_empty()) key = hashed_key(vm, key.value);
      } else {
        key = hashed_key(vm, static_cast<const Value*>(data_)[number]);
      }
      if (key.value.is_empty()) continue;
      Value charged = key.value.failed() ? none() : charge(vm, 1);
      return charged.failed() ? Key{charged, 0} : key;
    }
    return {empty(), 0};
  }

 private:
  Value source_;
  const void* data_;
  u32 at_ = 0, end_;
};

template <class Visit>
static INLINE Value for_each_key(Vm& vm, Value container, Visit visit) {
  KeyReader reader;
  CHECK(reader.open(vm, container));
  for (;;) {
    Key key = TRY_KEY(reader.next(vm));
    if (key.value.is_empty()) return none();
    CHECK(visit(key));
  }
}

// An instance of a subclass of set counts as a set, whatever it overrides.
static INLINE Value operand(const Vm& vm, Value other) {
  return is_set(unwrap_subclass(vm, other)) ? unwrap_subclass(vm, other) : other;
}

FN Value set_update(Vm& vm, Value set, Value other) {
  other = operand(vm, other);
  if (is_set(other)) return set_merge(vm, set, other);
  if (other.is(Kind::Dict)) CHECK(set_make_room(vm, set, read_counts<Dict>(vm, other)->count));
  return for_each_key(vm, other, [&](Key key) { return set_insert(vm, set, key, Match::Equal); });
}

FN Value set_of(Vm& vm, Kind kind, Value other) {
  Value set = TRY(new_set(vm, kind));
  CHECK(set_update(vm, set, other));
  return set;
}

// A new set of the keys of `source` that are, or are not, in a set or dict.
static FN Value select_keys(Vm& vm, Kind kind, Value source, Value filter, bool present) {
  Value result = TRY(new_set(vm, kind));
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
  if (is_set(other) && set_size(vm, other) >> 3 > set_size(vm, set)) other = TRY(intersection(vm, set, other));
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
  if ((u64(object->fill) + set_size(vm, distinct)) * 5 < u64(object->mask) * 3) return toggle(vm, set, other);
  Value copy = TRY(new_set(vm, Kind::Set));
  CHECK(set_assign(vm, copy, reference_to(vm, object, Kind::Set)));
  const Object* table = own<Object>(vm, object->table);
  Object* copied_table = NEED(allocate<Object>(vm, Kind::SetTable, table->words - 1));
  copy_words(copied_table + 1, table + 1, table->words - 1);
  own<Set>(vm, copy)->table = reference_to(vm, copied_table, Kind::SetTable);
  CHECK(toggle(vm, copy, other));
  return set_assign(vm, set, copy);
}

static FN Value combine_in_place(Vm& vm, BinaryOp op, Value set, Value other) {
  switch (op) {
    case BinaryOp::Or: return set_update(vm, set, other);
    case BinaryOp::And: return set_assign(vm, set, TRY(intersection(vm, set, other)));
    case BinaryOp::Subtract: return difference_update(vm, set, other);
    default: return symmetric_difference_update(vm, set, other);
  }
}

FN Value set_combine(Vm& vm, BinaryOp op, bool in_place, Value set, Value other) {
  other = operand(vm, other);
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

FN Value is_subset(Vm& vm, Value set, Value other_set) {
  if (set_size(vm, set) > set_size(vm, other_set)) return boolean(false);
  CHECK(charge(vm, set_size(vm, set)));
  CHECK(charge_for_walk(vm, set));
  NO_UNROLL
  for (const SetEntry& entry : set_entries(vm, TRY(flatten(vm, set)))) {
    if (entry.key.is_empty()) continue;
    if (TRY(set_find(vm, other_set, {entry.key, entry.hash}, Match::Equal)).as_int() < 0) return boolean(false);
  }
  return boolean(true);
}

}  // namespace snek
