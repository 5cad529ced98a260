// The constructors and methods of set and frozenset.
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/iteration.h"
#include "objects/containers/set.h"

namespace snek {

static FN Value construct_set(Vm& vm, Args args) {
  return args.count ? set_of(vm, Kind::Set, args[0]) : new_set(vm, Kind::Set);
}

static FN Value construct_frozenset(Vm& vm, Args args) {
  if (!args.count) return new_set(vm, Kind::FrozenSet);
  return args[0].is(Kind::FrozenSet) ? args[0] : set_of(vm, Kind::FrozenSet, args[0]);
}

// Makes a frozenset that takes over a set's table, and leaves the set empty.
static FN Value freeze_set(Vm& vm, Args args) {
  if (!args[0].is_private(Kind::Set)) return defer();
  Value frozen = TRY(new_set(vm, Kind::FrozenSet));
  CHECK(set_assign(vm, frozen, args[0]));
  CHECK(set_clear(vm, args[0]));
  return frozen;
}

// take_table(set, fresh) moves the table of a temporary set into another set, which therefore has the same order.
static FN Value take_table(Vm& vm, Args args) {
  if (!args[0].is(Kind::Set) || !args[1].is_private(Kind::Set)) return defer();
  return set_assign(vm, args[0], args[1]);
}

static FN Value add(Vm& vm, Args args) { return set_add(vm, args[0], args[1]); }
static FN Value clear(Vm& vm, Args args) { return set_clear(vm, args[0]); }
static FN Value copy(Vm& vm, Args args) { return args[0].is(Kind::Set) ? set_of(vm, Kind::Set, args[0]) : args[0]; }

static FN Value discard(Vm& vm, Args args) {
  CHECK(set_discard(vm, args[0], TRY_KEY(member_key(vm, args[1])), Match::Equal));
  return none();
}

static FN Value remove_member(Vm& vm, Args args) {
  bool found = TRY(set_discard(vm, args[0], TRY_KEY(member_key(vm, args[1])), Match::Equal)).as_bool();
  return found ? none() : raise_with(vm, Type::KeyError, args[1]);
}

static FN Value pop(Vm& vm, Args args) {
  Value key = set_pop(vm, args[0]);
  return key.is_empty() ? raise_error(vm, Type::KeyError, "pop from an empty set") : key;
}

static FN Value combine_all(Vm& vm, BinaryOp op, Args args) {
  Value result = args[0];
  if (args.count == 1) return set_of(vm, result.kind(), result);
  auto combine = [&](u32 index) {
    return result = TRY(set_combine(vm, op, index > 0, result, args[index + 1])), none();
  };
  CHECK(for_each_index(vm, args.count - 1, combine, result));
  return result;
}

static FN Value update_all(Vm& vm, BinaryOp op, Args args) {
  // Starting again after one argument could change the order, so decide now whether the work is long.
  u64 work = 0;
  NO_UNROLL
  for (u32 i = 0; i < args.count && args.count > 2 && !needs_checkpoint(vm, work); i++) {
    Value length = length_of(vm, args[i]);
    work += length.is_int() ? 8 * u64(length.as_int()) : 0;
  }
  CHECK(expect_work(vm, work));
  return for_each_index(vm, args.count - 1, [&](u32 index) {
    CHECK(set_combine(vm, op, true, args[0], args[index + 1]));
    return none();
  });
}

static FN Value union_of(Vm& vm, Args args) { return combine_all(vm, BinaryOp::Or, args); }
static FN Value intersection(Vm& vm, Args args) { return combine_all(vm, BinaryOp::And, args); }
static FN Value difference(Vm& vm, Args args) { return combine_all(vm, BinaryOp::Subtract, args); }
static FN Value symmetric_difference(Vm& vm, Args args) { return combine_all(vm, BinaryOp::Xor, args); }
static FN Value update(Vm& vm, Args args) { return update_all(vm, BinaryOp::Or, args); }
static FN Value difference_update(Vm& vm, Args args) { return update_all(vm, BinaryOp::Subtract, args); }
static FN Value symmetric_difference_update(Vm& vm, Args args) { return update_all(vm, BinaryOp::Xor, args); }

static FN Value intersection_update(Vm& vm, Args args) {
  return set_assign(vm, args[0], TRY(combine_all(vm, BinaryOp::And, args)));
}

static FN Value as_set(Vm& vm, Value other) { return is_set(other) ? other : set_of(vm, Kind::Set, other); }
static FN Value issubset(Vm& vm, Args args) { return is_subset(vm, args[0], TRY(as_set(vm, args[1]))); }
static FN Value issuperset(Vm& vm, Args args) { return is_subset(vm, TRY(as_set(vm, args[1])), args[0]); }

static FN Value isdisjoint(Vm& vm, Args args) {
  bool swapped = is_set(args[1]) && set_size(vm, args[1]) > set_size(vm, args[0]);
  Value searched = args[swapped];
  Value shared = TRY(for_each_item(vm, args[!swapped], [&](Value item) {
    Key key = TRY_KEY(hashed_key(vm, item));
    return TRY(set_find(vm, searched, key, Match::Equal)).as_int() < 0 ? none() : boolean(true);
  }));
  return boolean(shared.is_none());
}

// clang-format off
NATIVE_TABLE(set_methods,
  {"set", construct_set, 0, 1},
  {"frozenset", construct_frozenset, 0, 1},
  {"freeze_set", freeze_set, 1, 1},
  {"take_table", take_table, 2, 2},
  {"set.add", add, 2, 2},
  {"set.clear", clear, 1, 1},
  {"set.difference_update", difference_update, 1, MANY},
  {"set.discard", discard, 2, 2},
  {"set.intersection_update", intersection_update, 1, MANY},
  {"set.pop", pop, 1, 1},
  {"set.remove", remove_member, 2, 2},
  {"set.symmetric_difference_update", symmetric_difference_update, 2, 2},
  {"set.update", update, 1, MANY},
  {"set|frozenset.copy", copy, 1, 1},
  {"set|frozenset.difference", difference, 1, MANY},
  {"set|frozenset.intersection", intersection, 1, MANY},
  {"set|frozenset.isdisjoint", isdisjoint, 2, 2},
  {"set|frozenset.issubset", issubset, 2, 2},
  {"set|frozenset.issuperset", issuperset, 2, 2},
  {"set|frozenset.symmetric_difference", symmetric_difference, 2, 2},
  {"set|frozenset.union", union_of, 1, MANY});
// clang-format on

}  // namespace snek
