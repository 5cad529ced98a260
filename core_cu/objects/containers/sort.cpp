// A merge sort: runs are sorted by binary insertion and then merged in pairs. A list of fewer than 64 items is one run,
// and gets exactly the comparisons that CPython makes. So even keys with no total order, such as NaNs and sets, end up
// as they do there. A longer list with such keys is left to patches/prelude/sorting.py.
#include "objects/containers/sort.h"

#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"

namespace snek {

constexpr u32 SHORTEST_MERGED = 64, RUN = 16;
constexpr u32 ITEMS_BETWEEN_POLLS = 4096;  // between checks of Vm::alarm

// Keys, and the items that move with them; those are null if the keys are the items.
struct Rows {
  Value* keys;
  Value* items;

  INLINE Rows from(u32 start) const { return {keys + start, items ? items + start : nullptr}; }
  INLINE void set(u32 place, Rows source, u32 source_place) const {
    keys[place] = source.keys[source_place];
    if (items) items[place] = source.items[source_place];
  }
};

static FN void reverse_rows(Rows rows, u32 count) {
  reverse_items(rows.keys, count);
  if (rows.items) reverse_items(rows.items, count);
}

static FN void copy_rows(Rows destination, Rows source, u32 count) {
  copy_words(destination.keys, source.keys, count);
  if (source.items) copy_words(destination.items, source.items, count);
}

static FN Value sort_run(Vm& vm, Rows rows, u32 count) {
  if (count < 2) return none();
  Value descending = TRY(less_than(vm, rows.keys[1], rows.keys[0]));
  u32 sorted = 2;
  while (sorted < count && TRY(less_than(vm, rows.keys[sorted], rows.keys[sorted - 1])) == descending) sorted++;
  if (descending.as_bool()) reverse_rows(rows, sorted);
  for (; sorted < count; sorted++) {
    Value key = rows.keys[sorted], item = rows.items ? rows.items[sorted] : key;
    u32 low = 0;
    for (u32 high = sorted; low < high;) {
      u32 middle = (low + high) / 2;
      bool before = TRY(less_than(vm, key, rows.keys[middle])).as_bool();
      high = before ? middle : high;
      low = before ? low : middle + 1;
    }
    NO_UNROLL
    for (u32 place = sorted; place > low; place--) rows.set(place, rows, place - 1);
    rows.set(low, {&key, &item}, 0);
  }
  return none();
}

// The second run is never the longer one, so it is copied aside and the merge works backwards from the end.
static FN Value merge(Vm& vm, Rows rows, u32 first, u32 second, Rows aside) {
  if (!TRY(less_than(vm, rows.keys[first], rows.keys[first - 1])).as_bool()) return none();
  copy_rows(aside, rows.from(first), second);
  while (first && second) {
    if ((first + second) % ITEMS_BETWEEN_POLLS == 0 && vm.alarm.has_expired()) return abandon_instruction(vm);
    bool from_first = TRY(less_than(vm, aside.keys[second - 1], rows.keys[first - 1])).as_bool();
    first -= from_first;
    second -= !from_first;
    rows.set(first + second, from_first ? rows : aside, from_first ? first : second);
  }
  copy_rows(rows, aside, second);
  return none();
}

static FN Value sort_rows(Vm& vm, Rows rows, u32 count) {
  if (count < SHORTEST_MERGED) return sort_run(vm, rows, count);
  Rows aside = {NEED(allocate_scratch<Value>(vm, count / 2)), nullptr};
  if (rows.items) aside.items = NEED(allocate_scratch<Value>(vm, count / 2));
  for (u64 start = 0; start < count; start += RUN) {
    if (start && start % ITEMS_BETWEEN_POLLS == 0 && vm.alarm.has_expired()) return abandon_instruction(vm);
    CHECK(sort_run(vm, rows.from(u32(start)), smaller(RUN, u32(count - start))));
  }
  for (u64 width = RUN; width < count; width *= 2) {
    for (u64 start = 0; start + width < count; start += 2 * width) {
      if (start && start % ITEMS_BETWEEN_POLLS == 0 && vm.alarm.has_expired()) return abandon_instruction(vm);
      CHECK(merge(vm, rows.from(u32(start)), u32(width), u32(smaller(width, count - start - width)), aside));
    }
  }
  return none();
}

INLINE bool is_unordered(const Vm& vm, Value key) {
  if (!key.is_float()) return key.is(Kind::Set) || key.is(Kind::FrozenSet);
  double number = key.is_tagged_float() ? key.as_tagged_float() : view<BoxedFloat>(vm, key)->number;
  return number != number;
}

// Whether a key, or one of the first items of a key, is a NaN or a set.
static FN bool has_unordered(Vm& vm, const Value* keys, u32 count) {
  constexpr u32 FIRST_ITEMS = 8;
  NO_UNROLL
  for (Value key : Items{keys, count}) {
    if (is_unordered(vm, key)) return true;
    if (!key.is(Kind::Tuple)) continue;
    Items items = tuple_items(vm, key);
    NO_UNROLL
    for (u32 index = 0; index < smaller(items.length, FIRST_ITEMS); index++) {
      if (is_unordered(vm, items[index])) return true;
    }
  }
  return false;
}

INLINE Value charge_for_sort(Vm& vm, u32 count) { return charge(vm, u64(count) * u32(63 - leading_zeros(count | 1))); }

// If most of the rows are in order already, or in the opposite order, only the rest is sorted.
static FN Value sort_long(Vm& vm, Rows rows, u32 count) {
  if (has_unordered(vm, rows.keys, count)) return defer();
  Value descending = TRY(less_than(vm, rows.keys[1], rows.keys[0]));
  u32 sorted = 2;
  while (sorted < count && TRY(less_than(vm, rows.keys[sorted], rows.keys[sorted - 1])) == descending) sorted++;
  u32 rest = sorted < count - sorted ? count : count - sorted;
  CHECK(charge(vm, count - rest));
  CHECK(charge_for_sort(vm, rest));
  CHECK(sort_rows(vm, rows.from(count - rest), rest));
  if (rest == count) return none();
  if (descending.as_bool()) reverse_rows(rows, sorted);
  if (!rest) return none();
  Rows aside = {NEED(allocate_scratch<Value>(vm, rest)), nullptr};
  if (rows.items) aside.items = NEED(allocate_scratch<Value>(vm, rest));
  return merge(vm, rows, sorted, rest, aside);
}

FN Value sort_list(Vm& vm, Value list, Value keys, bool reverse) {
  u32 count = read_counts<List>(vm, list)->length;
  if (count < 2) return none();
  Value* items = writable_items(vm, NEED(writable<List>(vm, list)));
  Value* sorted = NEED(allocate_scratch<Value>(vm, count));
  Rows rows = {sorted, nullptr};
  copy_words(sorted, items, count);
  if (!keys.is_none()) {
    rows = {NEED(allocate_scratch<Value>(vm, count)), sorted};
    copy_words(rows.keys, list_items(vm, keys).data, count);
  }
  if (count < SHORTEST_MERGED) CHECK(charge_for_sort(vm, count));
  // Reversing before and after keeps equal items in their order.
  if (reverse) reverse_rows(rows, count);
  CHECK(count < SHORTEST_MERGED ? sort_run(vm, rows, count) : sort_long(vm, rows, count));
  if (reverse) reverse_items(sorted, count);
  copy_words(items, sorted, count);
  return none();
}

}  // namespace snek
