// The hot parts of the collections module: the ends of a deque, and counting.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/deque.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"

namespace snek {

static FN Value construct_deque(Vm& vm, Args args) {
  Value deque = TRY(new_deque(vm));
  if (!args.count) return deque;
  Value list = TRY(list_of_container(vm, args[0]));
  Value* slots = own<Instance>(vm, deque)->slots();
  slots[DEQUE_RING] = list;
  slots[DEQUE_COUNT] = small_int(own<List>(vm, list)->length);
  return deque;
}

static FN Value append(Vm& vm, Args args) { return deque_push(vm, args[0], End::Right, args[1]); }
static FN Value appendleft(Vm& vm, Args args) { return deque_push(vm, args[0], End::Left, args[1]); }
static FN Value pop(Vm& vm, Args args) { return deque_pop(vm, args[0], End::Right); }
static FN Value popleft(Vm& vm, Args args) { return deque_pop(vm, args[0], End::Left); }
static FN Value length(Vm& vm, Args args) { return deque_length(vm, args[0]); }

static FN Value contains_item(Vm& vm, Args args) { return deque_contains(vm, args[0], args[1]); }

static FN Value rotate(Vm& vm, Args args) {
  Value steps = args.get(1, small_int(1));
  return steps.is_int() ? deque_rotate(vm, args[0], steps.as_int()) : defer();
}

static FN Value subscript(Vm& vm, Args args) {
  Value index = TRY(plain_index(vm, args[1]));
  return index.is_empty() ? defer() : deque_get_item(vm, args[0], index.as_int());
}

static FN Value deque_items(Vm& vm, Args args) {
  CHECK(charge(vm, u64(TRY(deque_length(vm, args[0])).as_int())));
  return deque_to_list(vm, args[0]);
}

// A new dict of how often each item occurs.
static FN Value tally(Vm& vm, Args args) {
  Value counts = TRY(once(vm, [&] { return new_dict(vm); }));
  CHECK(for_each_item(vm, args[0], [&](Value item) {
    Key key = TRY_KEY(hashed_key(vm, item));
    i64 number = TRY(dict_find(vm, counts, key, Match::Equal)).as_int();
    if (number < 0) return dict_append(vm, counts, key, small_int(1));
    Value& count = reinterpret_cast<DictEntry*>(own<Array>(vm, own<Dict>(vm, counts)->entries)->items())[number].value;
    count = small_int(count.as_int() + 1);
    return none();
  }));
  return counts;
}

// clang-format off
NATIVE_TABLE(collections,
  {"deque", construct_deque, 0, 1},
  {"deque.__contains__", contains_item, 2, 2},
  {"deque.__getitem__", subscript, 2, 2},
  {"deque.__len__", length, 1, 1},
  {"deque.append", append, 2, 2},
  {"deque.appendleft", appendleft, 2, 2},
  {"deque.pop", pop, 1, 1},
  {"deque.popleft", popleft, 1, 1},
  {"deque.rotate", rotate, 1, 2},
  {"deque_items", deque_items, 1, 1},
  {"_counting.tally", tally, 1, 1});
// clang-format on

}  // namespace snek
