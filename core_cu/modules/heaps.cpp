// heapq and bisect. A heap operation makes all its comparisons, which are CPython's, before it moves anything, since
// any of them may defer.
#include "objects/native.h"
#include "objects/protocol.h"
#include "objects/sequence.h"

namespace snek {

static INLINE u32 parent_of(u32 place) { return (place - 1) / 2; }

static INLINE Value heap_argument(Vm& vm, Value argument) {
  Value heap = plain(vm, argument);
  return heap.is(Kind::List) ? heap : defer();
}

// Drops the item at `top`, and puts this one where it belongs below there.
static FN Value replace_at(Vm& vm, Value* items, u32 length, u32 top, Value item) {
  u32 place = top;
  while (place < length / 2) {
    place = 2 * place + 1;
    if (place + 1 < length) place += !TRY(less_than(vm, items[place], items[place + 1])).as_bool();
  }
  while (place > top && TRY(less_than(vm, item, items[place])).as_bool()) place = parent_of(place);
  for (; place > top; place = parent_of(place)) {
    Value displaced = items[place];
    items[place] = item;
    item = displaced;
  }
  items[top] = item;
  return none();
}

static FN Value heappush(Vm& vm, Args args) {
  Value heap = TRY(heap_argument(vm, args[0])), item = args[1];
  Items before = list_items(vm, heap);
  u32 place = before.length;
  while (place && TRY(less_than(vm, item, before[parent_of(place)])).as_bool()) place = parent_of(place);
  CHECK(list_append(vm, heap, item));
  Value* items = writable_items(vm, writable<List>(vm, heap));
  for (u32 hole = before.length; hole > place; hole = parent_of(hole)) items[hole] = items[parent_of(hole)];
  items[place] = item;
  return none();
}

// With a second argument it is heapreplace().
static FN Value heappop(Vm& vm, Args args) {
  List* heap = NEED(writable<List>(vm, TRY(heap_argument(vm, args[0]))));
  if (!heap->length) return raise_error(vm, Type::IndexError, "index out of range");
  Value* items = writable_items(vm, heap);
  Value least = items[0];
  u32 length = heap->length - (args.count == 1);
  CHECK(replace_at(vm, items, length, 0, args.count == 1 ? items[length] : args[1]));
  if (args.count == 1) items[length] = small_int(0);
  heap->length = length;
  return least;
}

static FN Value heappushpop(Vm& vm, Args args) {
  Items items = list_items(vm, TRY(heap_argument(vm, args[0])));
  return items.length && TRY(less_than(vm, items[0], args[1])).as_bool() ? heappop(vm, args) : args[1];
}

static FN Value heapify(Vm& vm, Args args) {
  List* heap = NEED(writable<List>(vm, TRY(heap_argument(vm, args[0]))));
  Value* items = fresh_items(vm, TRY(copy_sequence(vm, Kind::List, {writable_items(vm, heap), heap->length})));
  for (u32 top = heap->length / 2; top--;) CHECK(replace_at(vm, items, heap->length, top, items[top]));
  copy_words(writable_items(vm, heap), items, heap->length);
  return none();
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
NATIVE_TABLE(heaps,
  {"_heapq.heapify", heapify, 1, 1},
  {"_heapq.heappop", heappop, 1, 1},
  {"_heapq.heappush", heappush, 2, 2},
  {"_heapq.heappushpop", heappushpop, 2, 2},
  {"_heapq.heapreplace", heappop, 2, 2},
  {"_bisect.bisect_left", bisect_left, 2, 4},
  {"_bisect.bisect_right", bisect_right, 2, 4});
// clang-format on

}  // namespace snek
