// A merge sort: runs are sorted by binary insertion and then merged in pairs. A list of fewer than 64 items is one run,
// and gets exactly the comparisons that CPython makes. So even keys with no total order, such as NaNs and sets, end up
// as they do there. A longer list is left to patches/prelude/builtins/sorting.py as soon as such a value decides a
// comparison. If none does, the keys have a total order, and every stable sort gives the same result.
#include "objects/containers/sort.h"

#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"

namespace snek {

constexpr u32 SHORTEST_MERGED = 64, RUN = 16;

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

static FN Value allocate_rows(Vm& vm, Rows& rows, u32 count, bool with_items) {
  rows = {own<Array>(vm, TRY(allocate_unset(vm, Kind::Array, u64(count) << with_items)))->items(), nullptr};
  if (with_items) rows.items = rows.keys + count;
  return none();
}

static FN Value reverse_rows(Vm& vm, Rows rows, u32 count) {
  CHECK(reverse_items(vm, rows.keys, count));
  return rows.items ? reverse_items(vm, rows.items, count) : none();
}

INLINE Value copy_rows(Vm& vm, Rows destination, Rows source, u32 count) {
  CHECK(copy_many(vm, destination.keys, source.keys, count));
  return source.items ? copy_many(vm, destination.items, source.items, count) : none();
}

// How many of two or more keys are in order at the start. The count is negative if they strictly descend.
INLINE Value measure_run(Vm& vm, const Value* keys, u32 count, Comparing mode) {
  u32 sorted = 1;
  bool descends = false;
  auto extend = [&] {
    bool falls = TRY(less_than(vm, keys[sorted], keys[sorted - 1], mode)).as_bool();
    if (sorted == 1) descends = falls;
    if (falls == descends && ++sorted < count) return keep_going();
    return small_int(descends ? -i64(sorted) : sorted);
  };
  return repeat_until_done(vm, extend, sorted, descends);
}

static FN Value sort_run(Vm& vm, Rows rows, u32 count, Comparing mode) {
  if (count < 2) return none();
  i64 run = TRY(measure_run(vm, rows.keys, count, mode)).as_int();
  u32 sorted = u32(run < 0 ? -run : run);
  if (run < 0) CHECK(reverse_rows(vm, rows, sorted));
  if (sorted == count) return none();
  auto insert_next = [&] {
    Value key = rows.keys[sorted], item = rows.items ? rows.items[sorted] : key;
    u32 low = 0;
    for (u32 high = sorted; low < high;) {
      u32 middle = (low + high) / 2;
      bool before = TRY(less_than(vm, key, rows.keys[middle], mode)).as_bool();
      high = before ? middle : high;
      low = before ? low : middle + 1;
    }
    NO_UNROLL
    for (u32 place = sorted; place > low; place--) rows.set(place, rows, place - 1);
    rows.set(low, {&key, &item}, 0);
    return ++sorted < count ? keep_going() : none();
  };
  return run_iterations(vm, 0, 4, insert_next, sorted);
}

// The second run is never the longer one, so it is copied aside and the merge works backwards from the end.
static FN Value merge(Vm& vm, Rows rows, u32 first, u32 second, Rows aside) {
  auto overlaps = [&] { return less_than(vm, rows.keys[first], rows.keys[first - 1], Comparing::TotalOrder); };
  if (!TRY(once(vm, overlaps)).as_bool()) return none();
  CHECK(copy_rows(vm, aside, rows.from(first), second));
  auto place_last = [&] {
    bool from_first = TRY(less_than(vm, aside.keys[second - 1], rows.keys[first - 1], Comparing::TotalOrder)).as_bool();
    first -= from_first;
    second -= !from_first;
    rows.set(first + second, from_first ? rows : aside, from_first ? first : second);
    return first && second ? keep_going() : none();
  };
  CHECK(repeat_until_done(vm, place_last, first, second));
  return copy_rows(vm, rows, aside, second);
}

// The first pass sorts each run, and each later one merges pairs of runs that are `width` long.
INLINE Value sort_rows(Vm& vm, Rows rows, u32 count) {
  if (count < SHORTEST_MERGED) return sort_run(vm, rows, count, Comparing::TotalOrder);
  Rows aside;
  CHECK(allocate_rows(vm, aside, count / 2, rows.items));
  u32 width = RUN / 2, start = 0;
  auto sort_next = [&] {
    u32 length = u32(smaller<u64>(2 * u64(width), count - start));
    if (width < RUN) {
      CHECK(sort_run(vm, rows.from(start), length, Comparing::TotalOrder));
    } else if (length > width) {
      CHECK(merge(vm, rows.from(start), width, length - width, aside));
    }
    if ((start += length) < count) return keep_going();
    start = 0, width *= 2;
    return length < count ? keep_going() : none();
  };
  return repeat_until_done(vm, sort_next, width, start);
}

INLINE Value charge_for_sort(Vm& vm, u32 count) { return charge(vm, u64(count) * u32(63 - leading_zeros(count | 1))); }

// If most of the rows are in order already, or in the opposite order, only the rest is sorted.
static FN Value sort_long(Vm& vm, Rows rows, u32 count) {
  i64 run = TRY(measure_run(vm, rows.keys, count, Comparing::TotalOrder)).as_int();
  u32 sorted = u32(run < 0 ? -run : run), rest = sorted < count - sorted ? count : count - sorted;
  CHECK(charge(vm, count - rest));
  CHECK(charge_for_sort(vm, rest));
  CHECK(sort_rows(vm, rows.from(count - rest), rest));
  if (rest == count) return none();
  if (run < 0) CHECK(reverse_rows(vm, rows, sorted));
  if (!rest) return none();
  Rows aside;
  CHECK(allocate_rows(vm, aside, rest, rows.items));
  return merge(vm, rows, sorted, rest, aside);
}

FN Value sort_list(Vm& vm, Value list, Value keys, bool reverse) {
  u32 count = read_counts<List>(vm, list)->length;
  if (count < 2) return none();
  Value* items = writable_items(vm, NEED(writable<List>(vm, list)));
  Rows rows;
  CHECK(allocate_rows(vm, rows, count, !keys.is_none()));
  CHECK(copy_rows(vm, rows,
                  keys.is_none() ? Rows{items, nullptr} : Rows{const_cast<Value*>(list_items(vm, keys).data), items},
                  count));
  if (count < SHORTEST_MERGED) CHECK(charge_for_sort(vm, count));
  // Reversing before and after keeps equal items in their order.
  if (reverse) CHECK(reverse_rows(vm, rows, count));
  CHECK(count < SHORTEST_MERGED ? sort_run(vm, rows, count, Comparing::Operator) : sort_long(vm, rows, count));
  Value* sorted = rows.items ? rows.items : rows.keys;
  if (reverse) CHECK(reverse_items(vm, sorted, count));
  return copy_many(vm, items, sorted, count);
}

}  // namespace snek
