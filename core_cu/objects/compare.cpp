// Equality and order.
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/classes/ticks.h"
#include "objects/containers/probe.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"
#include "objects/numbers/number.h"
#include "objects/text/strings.h"

namespace snek {

constexpr u32 DEEPEST_COMPARISON = 6;

FN Value builtin_operand_for(Vm& vm, Value customizable, Name method) {
  if (customizable.is(Kind::Instance)) return builtin_receiver_for(vm, customizable, method);
  Value metaclass = class_of(vm, customizable), type = vm.type(Type::Type), name = vm.name(method);
  bool inherited = metaclass == type || find_in_class(vm, metaclass, name) == find_in_class(vm, type, name);
  return inherited ? customizable : empty();
}

// The kinds that can be equal to each other share a family.
static INLINE Kind family_of(Value value) {
  if (value.is_number()) return Kind::Int;
  Kind kind = value.kind();
  if (kind == Kind::FrozenSet || kind == Kind::DictKeys || kind == Kind::DictItems) return Kind::Set;
  return kind == Kind::ByteArray ? Kind::Bytes : kind;
}

// Comparing short strings is free, since the step of the operation itself covers it.
static INLINE Value charge_for_comparing(Vm& vm, u32 characters) {
  return characters < SHORT_TEXT ? none() : charge(vm, characters / 8);
}

static FN Value long_strs_equal(Vm& vm, Text left, Text right) {
  if (left.length != right.length || left.wide != right.wide) return boolean(false);
  u32 length = left.length, same = u32(TRY(matching_length(vm, left, right)).as_int());
  CHECK(charge_for_comparing(vm, same));
  return boolean(same == length);
}

static INLINE Value strs_equal(Vm& vm, Value left, Value right) {
  if (LIKELY(view<Str>(vm, left)->length < SHORT_TEXT) || left == right) return boolean(str_equal(vm, left, right));
  return long_strs_equal(vm, text_of(vm, left), text_of(vm, right));
}

static FN Value order_of_flat_strings(Vm& vm, Value left, Value right) {
  if (left == right) return small_int(EQUAL);
  Text first = any_text_of(vm, left), second = any_text_of(vm, right);
  u32 shared = smaller(first.length, second.length);
  u32 same = u32(TRY(matching_length(vm, first, second.slice(0, shared))).as_int());
  CHECK(charge_for_comparing(vm, same));
  return small_int(same < shared ? order_of(first[same], second[same]) : order_of(first.length, second.length));
}

static INLINE Value order_of_strings(Vm& vm, Value left, Value right) {
  CHECK(flatten(vm, left));
  CHECK(flatten(vm, right));
  return order_of_flat_strings(vm, left, right);
}

static FN Value order_of_big_ints(Vm& vm, Value left, Value right) {
  const BigInt *first = view<BigInt>(vm, left), *second = view<BigInt>(vm, right);
  if (first->negative != second->negative) return small_int(first->negative ? LESS : GREATER);
  Limbs ours = {first->limbs(), first->length}, theirs = {second->limbs(), second->length};
  return first->negative ? order_of_magnitudes(vm, theirs, ours) : order_of_magnitudes(vm, ours, theirs);
}

static INLINE Value order_of_numbers(Vm& vm, Value left, Value right) {
  if (LIKELY(!left.is(Kind::BigInt) || !right.is(Kind::BigInt))) return small_int(number_order(vm, left, right));
  return order_of_big_ints(vm, left, right);
}

static FN Value ranges_equal(Vm& vm, Value left, Value right) {
  SmallRange first, second;
  if (!read_range(vm, left, first) || !read_range(vm, right, second)) return defer();
  i64 length = first.length();
  return boolean(length == second.length() && (length < 1 || first.start == second.start) &&
                 (length < 2 || first.step == second.step));
}

static INLINE u32 size_of(const Vm& vm, Value container) {
  bool is_fixed = container.is(Kind::Tuple) || container.is(Kind::Slice);
  return is_fixed ? view<Tuple>(vm, container)->length() : read_counts<Counted>(vm, container)->count;
}

// Two values that are being compared, and how far that has come.
struct Pair {
  Value left, right;
  u32 next;

  INLINE void keep(Keeper& keeper) { keeper(left), keeper(right), keeper(next); }
};

// The containers that are being compared, outermost first, and then maybe a pair of their items.
template <u32 DEEPEST>
struct OpenPairs {
  Pair levels[DEEPEST + 1];
  u32 depth;
  bool has_items;

  INLINE void keep(Keeper& keeper) {
    keeper(depth), keeper(has_items), keeper.keep_first(levels, depth + has_items, 3);
  }
};

// Compares two values without looking at their items. Returns a Bool, or Empty for containers of the same size, whose
// items must decide. It replaces the values in the pair with their builtin_operand_for() values.
static FN Value equal_on_the_surface(Vm& vm, Pair& pair, bool is_outermost) {
  if (pair.left.is(Kind::Instance) && pair.right.is(Kind::Instance)) reduce_to_ticks(vm, pair.left, pair.right);
  if (is_customizable(pair.left)) pair.left = builtin_operand_for(vm, pair.left, Name::eq_);
  if (is_customizable(pair.right)) pair.right = builtin_operand_for(vm, pair.right, Name::eq_);
  Value left = pair.left, right = pair.right;
  if (left.is_empty() || right.is_empty()) return defer();
  Kind family = family_of(left);
  if (family != family_of(right)) return boolean(false);
  switch (family) {
    case Kind::Int: return boolean(TRY(order_of_numbers(vm, left, right)).as_int() == EQUAL);
    case Kind::Str: return strs_equal(vm, left, right);
    case Kind::Bytes: return boolean(TRY(order_of_strings(vm, left, right)).as_int() == EQUAL);
    case Kind::Range: return ranges_equal(vm, left, right);
    case Kind::Method: {
      const Method *first = view<Method>(vm, left), *second = view<Method>(vm, right);
      return boolean(first->function == second->function && first->self == second->self);
    }
    case Kind::Set:
      if (!is_set(left) || !is_set(right)) return defer();
      [[fallthrough]];
    case Kind::Tuple:
    case Kind::List:
    case Kind::Slice:
    case Kind::Dict: {
      u32 size = size_of(vm, left);
      if (size != size_of(vm, right)) return boolean(false);
      if (!is_outermost || family != Kind::Tuple || size > SHORT_TUPLE) CHECK(charge(vm, size));
      CHECK(flatten(vm, left));
      CHECK(flatten(vm, right));
      return empty();
    }
    default: return boolean(left == right);
  }
}

// Compares what try_plain_key() gave for two distinct values, if that is quick and costs no steps. Otherwise it defers.
INLINE Value fast_equal_leaves(const Vm& vm, Value left, Value right) {
  if (left.is_empty() || right.is_empty()) return defer();
  if (left.is_int() && right.is_int()) return boolean(left == right);
  if (left.is(Kind::Str) && right.is(Kind::Str)) {
    if (view<Str>(vm, left)->length >= SHORT_TEXT) return defer();
    if (left.is_image() && right.is_image()) return boolean(left == right);
    return boolean(contents_match(view<Str>(vm, left), view<Str>(vm, right)));
  }
  auto equals_no_other_kind = [](Value value) {
    return value.is_none() || value.is(Kind::Instance) || value.is(Kind::Str);
  };
  return equals_no_other_kind(left) || equals_no_other_kind(right) ? boolean(false) : defer();
}

// The same for any two values, among them short tuples and named tuples. It makes no call.
INLINE Value fast_equal(const Vm& vm, Value left, Value right) {
  if (left == right) return boolean(true);
  left = try_plain_key(vm, left), right = try_plain_key(vm, right);
  Items first = {nullptr, 0}, second = first;
  if (left.is(Kind::Tuple) && right.is(Kind::Tuple)) {
    first = tuple_items(vm, left), second = tuple_items(vm, right);
    if (first.length != second.length || !first.length) return boolean(first.length == second.length);
    if (first.length > SHORT_TUPLE) return defer();
  }
  NO_UNROLL
  for (u32 index = 0;;) {
    if (first.length) left = first[index], right = second[index];
    Value verdict = first.length && left == right
                        ? boolean(true)
                        : fast_equal_leaves(vm, try_plain_key(vm, left), try_plain_key(vm, right));
    if (verdict != boolean(true) || ++index >= first.length) return verdict;
  }
}

// Comparing sets and dicts means comparing their keys. To avoid recursion, the keys are compared by the instantiation
// with TABLES false, which defers if it meets a set or a dict.
template <bool TABLES>
static FN Value equal_nested(Vm& vm, Value left, Value right);

static FN Value equal_keys(Vm& vm, Value left, Value right) {
  Value verdict = fast_equal(vm, left, right);
  return LIKELY(!verdict.failed()) ? verdict : equal_nested<false>(vm, left, right);
}

// Each of these advances to the next two values that must be equal, and returns Empty. If there are no more, it returns
// the result as a Bool. It returns None if it has yet to find out.
static INLINE Value next_of_sequences(const Vm& vm, Pair& level, Pair& inner) {
  Items left = items_of(vm, level.left), right = items_of(vm, level.right);
  u32 next = level.next, stop = next + smaller(left.length - next, 32u);
  while (next < stop && left[next] == right[next]) next++;
  if (next == left.length) return boolean(true);
  inner = {left[next], right[next], 0};
  level.next = next + 1;
  return empty();
}

static FN Value next_of_dicts(Vm& vm, Pair& level, Pair& inner) {
  DictEntries entries = entries_of(vm, level.left);
  const Dict* other = read<Dict>(vm, level.right);
  if (level.next == entries.used) return boolean(true);
  const DictEntry& entry = entries.data[level.next];
  if (entry.key.is_empty()) return level.next++, none();
  auto accepts = [&](Value stored) { return equal_keys(vm, stored, entry.key); };
  i64 number = TRY(probe_dict(vm, other, entry.hash.as_int(), accepts)).as_int();
  if (number < 0) return boolean(false);
  inner = {entry.value, entry_array(vm, other)[number].value, 0};
  level.next++;
  return empty();
}

static FN Value same_members(Vm& vm, Value left, Value right) {
  const Set* other = read<Set>(vm, right);
  CHECK(charge_for_walk(vm, left));
  SetEntries entries = set_entries(vm, left);
  Value missing = TRY(for_each_index(vm, entries.size, [&](u32 number) {
    const SetEntry& entry = entries.data[number];
    if (entry.key.is_empty()) return none();
    auto accepts = [&](Value stored) { return equal_keys(vm, stored, entry.key); };
    return TRY(probe_set(vm, other, entry.hash, accepts)).as_int() < 0 ? boolean(true) : none();
  }));
  return boolean(missing.is_none());
}

template <bool TABLES>
static FN Value equal_nested(Vm& vm, Value left, Value right) {
  if (left == right) return boolean(true);
  constexpr u32 DEEPEST = TABLES ? DEEPEST_COMPARISON : DEEPEST_COMPARISON / 2;
  OpenPairs<DEEPEST> open;
  Pair* levels = open.levels;
  u32& depth = open.depth;
  levels[0] = {left, right, 0}, depth = 0, open.has_items = true;
  auto go_on = [&] {
    if (open.has_items) {
      Value verdict = TRY(equal_on_the_surface(vm, levels[depth], !depth));
      if (verdict == boolean(false)) return verdict;
      if (verdict.is_empty() && depth == DEEPEST) return defer();
      depth += verdict.is_empty(), open.has_items = false;
      return depth ? keep_going() : boolean(true);
    }
    Pair &level = levels[depth - 1], &inner = levels[depth];
    Value verdict = defer();
    if (!level.left.is(Kind::Dict) && !is_set(level.left)) {
      verdict = next_of_sequences(vm, level, inner);
    } else if constexpr (TABLES) {
      verdict = is_set(level.left) ? same_members(vm, level.left, level.right) : next_of_dicts(vm, level, inner);
    }
    if (verdict == boolean(true)) return --depth ? keep_going() : verdict;
    if (!verdict.is_empty() && !verdict.is_none()) return verdict;
    open.has_items = verdict.is_empty() && inner.left != inner.right;
    return keep_going();
  };
  return run_iterations(vm, 0, 2, go_on, open);
}

static FN Value equal_in_general(Vm& vm, Value left, Value right) {
  if (left.is(Kind::Str) && right.is(Kind::Str)) return strs_equal(vm, left, right);
  // Any number of big keys can share a hash, and a lookup compares them all.
  if (left.is_number() && right.is_number() && (left.is(Kind::BigInt) || right.is(Kind::BigInt))) CHECK(charge(vm, 1));
  return equal_nested<true>(vm, left, right);
}

FN Value equal(Vm& vm, Value left, Value right) {
  Value verdict = fast_equal(vm, left, right);
  return LIKELY(!verdict.failed()) ? verdict : equal_in_general(vm, left, right);
}

static INLINE Comparison reflected(Comparison comparison) { return Comparison(0x103254u >> 4 * u32(comparison) & 15); }

static FN Value comparison_receiver(Vm& vm, Value value, Comparison comparison) {
  Value found = builtin_operand_for(vm, value, Name(u32(Name::lt_) + u32(comparison)));
  // object.__ne__ calls __eq__, which the class may override.
  if (comparison == Comparison::NotEqual && found == value && builtin_operand_for(vm, value, Name::eq_) != value)
    return empty();
  return found;
}

INLINE Value compare_sets(Vm& vm, Comparison comparison, Value left, Value right) {
  if (!is_set(left) || !is_set(right)) return defer();
  u32 orders = orders_of(comparison);
  if (!(orders & EQUAL) && set_size(vm, left) == set_size(vm, right)) return boolean(false);
  return orders & LESS ? is_subset(vm, left, right) : is_subset(vm, right, left);
}

static INLINE bool compares_by_contents(Kind family) {
  return family == Kind::Str || family == Kind::Tuple || family == Kind::List || family == Kind::Dict ||
         family == Kind::Set || family == Kind::Range || family == Kind::Slice || family == Kind::Method;
}

// Gives Empty unless the ticks of the two instances decide.
static FN Value compare_ticks(Vm& vm, u32 orders, Value left, Value right) {
  reduce_to_ticks(vm, left, right);
  return left.is_int() ? boolean(orders & order_of(left.as_int(), right.as_int())) : empty();
}

// Two sequences are ordered as their first unequal items are, so the loop goes on with those and needs no stack.
static FN Value compare_in_general(Vm& vm, Comparison comparison, Value left, Value right, Comparing mode) {
  u32 orders = orders_of(comparison);
  bool is_equality = comparison == Comparison::Equal || comparison == Comparison::NotEqual;
  Value mismatch =
      is_equality && mode != Comparing::Method ? boolean(comparison == Comparison::NotEqual) : not_implemented();
  for (;; mismatch = defer()) {
    if (left.is_int() && right.is_int()) return boolean(orders & order_of(left.as_int(), right.as_int()));
    if (is_customizable(left)) left = comparison_receiver(vm, left, comparison);
    if (is_customizable(right)) right = comparison_receiver(vm, right, reflected(comparison));
    if (left.is_empty() || right.is_empty()) return defer();
    Kind family = family_of(left);
    if (family != family_of(right)) return mismatch;
    if (family == Kind::Int) {
      i64 order = TRY(order_of_numbers(vm, left, right)).as_int();
      return order == UNORDERED && mode == Comparing::TotalOrder ? defer() : boolean(orders & order);
    }
    if (family == Kind::Bytes || (family == Kind::Str && !is_equality)) {
      return boolean(orders & TRY(order_of_strings(vm, left, right)).as_int());
    }
    if (is_equality) {
      if (left != right && !compares_by_contents(family)) return mismatch;
      return boolean(TRY(equal(vm, left, right)).as_bool() == (comparison == Comparison::Equal));
    }
    if (family == Kind::Set) return mode == Comparing::TotalOrder ? defer() : compare_sets(vm, comparison, left, right);
    if (family != Kind::Tuple && family != Kind::List && family != Kind::Slice) return mismatch;
    Items first = items_of(vm, TRY(flatten(vm, left))), second = items_of(vm, TRY(flatten(vm, right)));
    u32 shared = smaller(first.length, second.length);
    Value differs = TRY(for_each_index(vm, shared, [&](u32 index) {
      return TRY(equal(vm, first[index], second[index])).as_bool() ? none() : small_int(index);
    }));
    u32 same = differs.is_none() ? shared : u32(differs.as_int());
    CHECK(charge(vm, same));
    if (same == shared) return boolean(orders & order_of(first.length, second.length));
    left = first[same];
    right = second[same];
    if (left.is(Kind::Instance) && right.is(Kind::Instance)) {
      if (Value verdict = compare_ticks(vm, orders, left, right); !verdict.is_empty()) return verdict;
    }
  }
}

FN Value compare(Vm& vm, Comparison comparison, Value left, Value right, Comparing mode) {
  u32 orders = orders_of(comparison);
  if (comparison != Comparison::Equal && comparison != Comparison::NotEqual) {
    bool is_swapped = orders == GREATER || orders == (LESS | EQUAL);
    Value is_less = fast_less_than(vm, is_swapped ? right : left, is_swapped ? left : right);
    if (!is_less.failed()) return boolean(is_less.as_bool() != bool(orders & EQUAL));
  }
  return compare_in_general(vm, comparison, left, right, mode);
}

static FN Value less_than_in_general(Vm& vm, Value left, Value right, Comparing mode) {
  Value verdict = left.is(Kind::Instance) && right.is(Kind::Instance) ? compare_ticks(vm, LESS, left, right) : empty();
  if (verdict.is_empty()) verdict = compare_in_general(vm, Comparison::Less, left, right, mode);
  return verdict.is(Kind::NotImplemented) ? defer() : verdict;
}

FN Value less_than_slowly(Vm& vm, Value left, Value right, Comparing mode) {
  Value verdict = fast_less_than(vm, left, right);
  return LIKELY(!verdict.failed()) ? verdict : less_than_in_general(vm, left, right, mode);
}

}  // namespace snek
