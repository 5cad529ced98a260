// The constructors and methods of list, tuple, range and slice.
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/iteration.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/containers/sort.h"

namespace snek {

static FN Value construct_list(Vm& vm, Args args) { return args.count ? list_of_container(vm, args[0]) : new_list(vm); }

static FN Value construct_tuple(Vm& vm, Args args) {
  Value source = args.get(0, empty_tuple());
  if (source.is(Kind::Tuple)) return source;
  return copy_sequence(vm, Kind::Tuple, items_of(vm, TRY(sequence_of_container(vm, source))));
}

static FN Value append(Vm& vm, Args args) { return list_append(vm, args[0], args[1]); }
static FN Value extend(Vm& vm, Args args) { return list_extend(vm, args[0], args[1]); }
static FN Value clear(Vm& vm, Args args) { return list_clear(vm, args[0]); }
static FN Value copy(Vm& vm, Args args) {
  return copy_sequence(vm, Kind::List, list_items(vm, TRY(flatten(vm, args[0]))));
}
static FN Value sort(Vm& vm, Args args) { return sort_list(vm, args[0], none(), false); }

static INLINE u32 clamp_index(Value index, u32 length) {
  i64 place = index.as_int() + (index.as_int() < 0 ? length : 0);
  return u32(smaller(larger(place, i64(0)), i64(length)));
}

static FN Value insert(Vm& vm, Args args) {
  u32 place = clamp_index(TRY(index_argument(vm, args[1])), read_counts<List>(vm, args[0])->length);
  Value item = args[2];
  return list_splice(vm, args[0], place, place, {&item, 1});
}

static FN Value pop_slowly(Vm& vm, Value list, u32 place) {
  Value item = TRY(once(vm, [&] { return sequence_get_item(vm, list, small_int(place)); }));
  CHECK(list_splice(vm, list, place, place + 1, {nullptr, 0}));
  return item;
}

static FN Value pop(Vm& vm, Args args) {
  i64 place = args.count > 1 ? TRY(index_argument(vm, args[1])).as_int() : -1;
  u32 length = read_counts<List>(vm, args[0])->length;
  if (place < 0) place += length;
  if (UNLIKELY(u64(place) >= length)) {
    return raise_error(vm, Type::IndexError, length ? "pop index out of range" : "pop from empty list");
  }
  if (UNLIKELY(!args[0].is_private() || needs_checkpoint(vm, (length - u64(place)) / WORDS_A_UNIT)))
    return pop_slowly(vm, args[0], u32(place));
  List* list = own<List>(vm, args[0]);
  Value* items = writable_items(vm, list);
  Value item = items[place];
  if (u32 following = length - 1 - u32(place)) {
    CHECK(charge(vm, following / 8));
    copy_words(items + place, items + place + 1, following);
  }
  items[length - 1] = small_int(0);
  list->length = length - 1;
  return item;
}

static FN Value remove_item(Vm& vm, Args args) {
  Items items = list_items(vm, TRY(flatten(vm, args[0])));
  i64 place = TRY(once(vm, [&] { return sequence_find(vm, items, args[1]); })).as_int();
  if (place < 0) return raise_error(vm, Type::ValueError, "list.remove(x): x not in list");
  return list_splice(vm, args[0], u32(place), u32(place) + 1, {nullptr, 0});
}

static FN Value reverse(Vm& vm, Args args) {
  List* list = NEED(writable<List>(vm, args[0]));
  CHECK(charge(vm, list->length / 2));
  return reverse_items(vm, writable_items(vm, list), list->length);
}

// If the item is absent this defers, and the Python body raises the ValueError that quotes it.
static FN Value index_of(Vm& vm, Args args) {
  Items items = items_of(vm, TRY(flatten(vm, args[0])));
  Value from = args.get(2, small_int(0)), to = args.get(3, small_int(items.length));
  if (!from.is_int() || !to.is_int()) return defer();
  u32 start = clamp_index(from, items.length), stop = larger(start, clamp_index(to, items.length));
  i64 place = TRY(sequence_find(vm, {items.data + start, stop - start}, args[1])).as_int();
  return place < 0 ? defer() : small_int(start + place);
}

static FN Value count_of(Vm& vm, Args args) {
  Items items = items_of(vm, TRY(flatten(vm, args[0])));
  CHECK(charge(vm, items.length));
  Value wanted = args[1];
  u32 count = 0;
  auto tally = [&](u32 index) {
    Value item = items[index];
    count += item.is_int() && wanted.is_int() ? item == wanted : TRY(equal(vm, item, wanted)).as_bool();
    return none();
  };
  CHECK(for_each_index(vm, items.length, tally, count));
  return small_int(count);
}

static FN Value sorted(Vm& vm, Args args) {
  Value list = TRY(list_of_container(vm, args[0]));
  CHECK(sort_list(vm, list, none(), false));
  return list;
}

// sort_by_keys(items, keys or None, reverse)
static FN Value sort_by_keys(Vm& vm, Args args) {
  Value list = TRY(flatten(vm, args[0])), keys = TRY(flatten(vm, args[1]));
  if (!list.is(Kind::List)) return defer();
  if (!keys.is_none() && (!keys.is(Kind::List) || list_items(vm, keys).length != list_items(vm, list).length))
    return defer();
  return sort_list(vm, list, keys, TRY(truth_of(vm, args[2])).as_bool());
}

static FN Value swap_contents(Vm& vm, Args args) {
  if (!args[0].is(Kind::List) || !args[1].is(Kind::List)) return defer();
  List* first = NEED(writable<List>(vm, args[0]));
  List* second = NEED(writable<List>(vm, args[1]));
  List was_first = *first, was_second = *second;
  *first = {*first, was_second.length, was_second.capacity, was_second.storage};
  *second = {*second, was_first.length, was_first.capacity, was_first.storage};
  return none();
}

static FN Value construct_range(Vm& vm, Args args) {
  Value first = TRY(integer_argument(vm, args[0]));
  if (args.count == 1) return make_range(vm, small_int(0), first, small_int(1));
  Value stop = TRY(integer_argument(vm, args[1])), step = TRY(integer_argument(vm, args.get(2, small_int(1))));
  if (step == small_int(0)) return raise_error(vm, Type::ValueError, "range() arg 3 must not be zero");
  return make_range(vm, first, stop, step);
}

static FN Value construct_slice(Vm& vm, Args args) {
  if (args.count == 1) return make_slice(vm, none(), args[0], none());
  return make_slice(vm, args[0], args[1], args.get(2, none()));
}

static FN Value indices(Vm& vm, Args args) {
  if (!args[1].is_int() || args[1].as_int() < 0) return defer();
  SmallRange picked;
  CHECK(slice_indices(vm, args[0], args[1].as_int(), picked));
  Value parts[] = {small_int(picked.start), small_int(picked.stop), small_int(picked.step)};
  return make_tuple(vm, parts, 3);
}

static FN Value start(Vm& vm, Args args) { return view<Range>(vm, args[0])->start; }
static FN Value stop(Vm& vm, Args args) { return view<Range>(vm, args[0])->stop; }
static FN Value step(Vm& vm, Args args) { return view<Range>(vm, args[0])->step; }

// clang-format off
NATIVE_TABLE(sequence_methods,
  {"list", construct_list, 0, 1},
  {"list.append", append, 2, 2},
  {"list.clear", clear, 1, 1},
  {"list.copy", copy, 1, 1},
  {"list.extend", extend, 2, 2},
  {"list.insert", insert, 3, 3},
  {"list.pop", pop, 1, 2},
  {"list.remove", remove_item, 2, 2},
  {"list.reverse", reverse, 1, 1},
  {"list.sort", sort, 1, 1},
  {"list|tuple.count", count_of, 2, 2},
  {"list|tuple.index", index_of, 2, 4},
  {"tuple", construct_tuple, 0, 1},
  {"sorted", sorted, 1, 1},
  {"sort_by_keys", sort_by_keys, 3, 3},
  {"swap_contents", swap_contents, 2, 2},
  {"range", construct_range, 1, 3},
  {"slice", construct_slice, 1, 3},
  {"slice.indices", indices, 2, 2},
  {"range|slice.start?", start, 1, 1},
  {"range|slice.stop?", stop, 1, 1},
  {"range|slice.step?", step, 1, 1});
// clang-format on

}  // namespace snek
