// heapq and bisect. A heap operation makes the same comparisons as CPython, but makes them all before it moves
// anything, since any of them may defer.
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"

namespace snek {

static INLINE u32 parent_of(u32 place) { return (place - 1) / 2; }

static INLINE Value heap_argument(Vm& vm, Value argument) {
  Value heap = unwrap_subclass(vm, argument);
  return heap.is(Kind::List) ? heap : defer();
}

template <bool FAST>
INLINE Value precedes(Vm& vm, Value left, Value right) {
  return FAST ? fast_less_than(vm, left, right) : less_than(vm, left, right);
}

// Drops the item at `top`, and puts this one where it belongs below there.
template <bool FAST>
INLINE Value sift(Vm& vm, Value* items, u32 length, u32 top, Value item) {
  u32 place = top;
  NO_UNROLL
  while (place < length / 2) {
    place = 2 * place + 1;
    if (place + 1 < length) place += !TRY(precedes<FAST>(vm, items[place], items[place + 1])).as_bool();
  }
  NO_UNROLL
  while (place > top && TRY(precedes<FAST>(vm, item, items[place])).as_bool()) place = parent_of(place);
  NO_UNROLL
  for (; place > top; place = parent_of(place)) {
    Value displaced = items[place];
    items[place] = item;
    item = displaced;
  }
  items[top] = item;
  return none();
}

static FN Value replace_at(Vm& vm, Value* items, u32 length, u32 top, Value item) {
  return sift<false>(vm, items, length, top, item);
}

template <bool FAST>
INLINE Value push(Vm& vm, Value heap, const List* before, Value item) {
  const Value* parents = view<Array>(vm, before->storage)->items();
  u32 length = before->length, place = length;
  NO_UNROLL
  while (place && TRY(precedes<FAST>(vm, item, parents[parent_of(place)])).as_bool()) place = parent_of(place);
  if (!FAST) CHECK(list_append(vm, heap, item));
  List* list = FAST ? own<List>(vm, heap) : writable<List>(vm, heap);
  Value* items = writable_items(vm, list);
  list->length = length + 1;
  NO_UNROLL
  for (u32 hole = length; hole > place; hole = parent_of(hole)) items[hole] = items[parent_of(hole)];
  items[place] = item;
  return none();
}

INLINE Value fast_push(Vm& vm, Args args) {
  const List* list = own<List>(vm, args[0]);
  return args[0].is_private(Kind::List) && list->length < list->capacity ? push<true>(vm, args[0], list, args[1])
                                                                         : defer();
}

static FN Value heappush(Vm& vm, Args args) {
  Value heap = TRY(heap_argument(vm, args[0]));
  // Appending would only give a shared list an overlay, and copying it after that could fail.
  return push<false>(vm, heap, NEED(writable<List>(vm, heap)), args[1]);
}

// Implements heappop(), or with a second argument, heapreplace().
template <bool FAST>
INLINE Value pop_least(Vm& vm, List* heap, Args args) {
  Value* items = writable_items(vm, heap);
  u32 length = heap->length - (args.count == 1);
  Value least = items[0], item = args.count == 1 ? items[length] : args[1];
  CHECK(FAST ? sift<true>(vm, items, length, 0, item) : replace_at(vm, items, length, 0, item));
  if (args.count == 1) items[length] = small_int(0);
  heap->length = length;
  return least;
}

INLINE Value fast_pop(Vm& vm, Args args) {
  List* heap = own<List>(vm, args[0]);
  return args[0].is_private(Kind::List) && heap->length ? pop_least<true>(vm, heap, args) : defer();
}

static FN Value heappop(Vm& vm, Args args) {
  List* heap = NEED(writable<List>(vm, TRY(heap_argument(vm, args[0]))));
  return heap->length ? pop_least<false>(vm, heap, args) : raise_error(vm, Type::IndexError, "index out of range");
}

static FN Value heappushpop(Vm& vm, Args args) {
  Items items = list_items(vm, TRY(heap_argument(vm, args[0])));
  return items.length && TRY(less_than(vm, items[0], args[1])).as_bool() ? heappop(vm, args) : args[1];
}

static FN Value heapify(Vm& vm, Args args) {
  List* heap = NEED(writable<List>(vm, TRY(heap_argument(vm, args[0]))));
  Value* items = fresh_items(vm, TRY(copy_sequence(vm, Kind::List, {writable_items(vm, heap), heap->length})));
  u32 length = heap->length, top = length / 2;
  auto sift_next = [&] {
    if (!top) return none();
    CHECK(replace_at(vm, items, length, top - 1, items[top - 1]));
    return top--, keep_going();
  };
  CHECK(run_iterations(vm, length, 8, sift_next, top));
  return copy_many(vm, writable_items(vm, heap), items, length);
}

static FN Value bisect(Vm& vm, Args args, bool right) {
  if (!args[0].is(Kind::List) && !args[0].is(Kind::Tuple)) return defer();
  Items items = items_of(vm, args[0]);
  Value item = args[1], from = args.get(2, small_int(0)), to = args.get(3, small_int(items.length));
  if (!from.is_int() || !to.is_int() || u64(from.as_int()) > items.length || u64(to.as_int()) > items.length)
    return defer();
  u32 low = u32(from.as_int());
  for (u32 high = u32(to.as_int()); low < high;) {
    u32 middle = low + (high - low) / 2;
    Value probed = items[middle];
    bool before = TRY(less_than(vm, right ? item : probed, right ? probed : item)).as_bool() == right;
    high = before ? middle : high;
    low = before ? low : middle + 1;
  }
  return small_int(low);
}

static FN Value bisect_left(Vm& vm, Args args) { return bisect(vm, args, false); }
static FN Value bisect_right(Vm& vm, Args args) { return bisect(vm, args, true); }

// clang-format off
NATIVE_TABLE(heapq,
  {"_heapq.heapify", heapify, 1, 1},
  {"_heapq.heappop", fast_path_or<fast_pop, heappop>, 1, 1},
  {"_heapq.heappush", fast_path_or<fast_push, heappush>, 2, 2},
  {"_heapq.heappushpop", heappushpop, 2, 2},
  {"_heapq.heapreplace", fast_path_or<fast_pop, heappop>, 2, 2},
  {"_bisect.bisect_left", bisect_left, 2, 4},
  {"_bisect.bisect_right", bisect_right, 2, 4});
// clang-format on

}  // namespace snek
