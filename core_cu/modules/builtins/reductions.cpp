// The builtins that reduce a container to one value: len, min, max, sum, any and all.
#include "modules/binary/item_row.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/deque.h"
#include "objects/containers/iteration.h"
#include "objects/containers/range.h"
#include "objects/numbers/number.h"

namespace snek {

static FN Value length_of_instance(Vm& vm, Args args) {
  Value length = length_of(vm, args[0]);
  Value method = length == defer() ? find_special(vm, args[0], Name::len_) : empty();
  u32 number = method.is(Kind::Builtin) ? view<Builtin>(vm, method)->native : 0;
  NativeFunction native = number ? native_tables[number >> 8][number & 255].function : nullptr;
  return native == array_length ? array_length(vm, args) : native == view_length ? view_length(vm, args) : length;
}

static FN Value len(Vm& vm, Args args) {
  Value value = args[0];
  if (value.is(Kind::Instance)) return length_of_instance(vm, args);
  return value.is(Kind::List) ? small_int(read_counts<List>(vm, value)->length) : length_of(vm, value);
}

// Gives what for_each_item() should walk, for an operation that will visit every item. It lists a deque, and applies
// the step limit in advance to a range.
static FN Value prepare_walk(Vm& vm, Value container) {
  if (is_exact_deque(vm, container)) return deque_to_list(vm, container);
  SmallRange range;
  if (!container.is(Kind::Range) || !read_range(vm, container, range)) return container;
  CHECK(check_budget(vm, range.length()));
  CHECK(expect_work(vm, range.length()));
  return container;
}

// The one of the two to keep; the earlier one if neither beats the other.
static INLINE Value better(Vm& vm, Value best, Value item, bool greatest) {
  Value low = greatest ? best : item, high = greatest ? item : best;
  if (low.is_tagged_float() && high.is_tagged_float())
    return low.as_tagged_float() < high.as_tagged_float() ? item : best;
  return TRY(less_than(vm, low, high)).as_bool() ? item : best;
}

static FN Value extreme_of_container(Vm& vm, Value container, bool greatest) {
  Value best = empty();
  container = TRY(prepare_walk(vm, container));
  CHECK(for_each_item(
      vm, container,
      [&](Value item) {
        best = best.is_empty() ? item : TRY(better(vm, best, item, greatest));
        return none();
      },
      best));
  return best.is_empty() ? defer() : best;
}

static INLINE Value extreme(Vm& vm, Args args, bool greatest) {
  Value best = args[0];
  if (args.count == 1) return extreme_of_container(vm, best, greatest);
  if (args.count == 2) return better(vm, best, args[1], greatest);
  CHECK(for_each_index(
      vm, args.count - 1, [&](u32 index) { return best = TRY(better(vm, best, args[index + 1], greatest)), none(); },
      best));
  return best;
}

// The fast path for a short private list or dict whose items are all small ints, or all tagged floats.
template <bool GREATEST>
INLINE Value fast_extreme_of(Vm& vm, Args args) {
  constexpr u32 LONGEST = 256;
  Value container = args[0], best = empty();
  if (container.is_private(Kind::Instance)) {
    Value cls = own<Instance>(vm, container)->cls;
    if (cls.is_private() || may_have_copy(vm, cls) || !is_plain_container(view<Class>(vm, cls)->flags)) return defer();
    container = own<Instance>(vm, container)->slots()[0];
  }
  bool is_dict = container.is_private(Kind::Dict);
  if (args.count > 1 || !(is_dict || container.is_private(Kind::List))) return defer();
  const Dict* dict = own<Dict>(vm, container);
  const List* list = own<List>(vm, container);
  u32 places = is_dict ? dict->used : list->length, count = is_dict ? dict->count : places;
  if (!count || places > LONGEST) return defer();
  const Value* item = view<Array>(vm, is_dict ? dict->entries : list->storage)->items() + is_dict;
  NO_UNROLL
  for (; places; places--, item += is_dict ? WORDS_OF<DictEntry> : 1) {
    Value other = *item;
    if (other.is_empty()) continue;
    if (best.is_empty()) best = other;
    Value low = GREATEST ? best : other, high = GREATEST ? other : best;
    bool of_ints = low.is_int() && high.is_int();
    if (!of_ints && !(low.is_tagged_float() && high.is_tagged_float())) return defer();
    if (of_ints ? i64(low.bits) < i64(high.bits) : low.as_tagged_float() < high.as_tagged_float()) best = other;
  }
  vm.fuel -= count;
  return best;
}

static FN Value least(Vm& vm, Args args) { return extreme(vm, args, false); }
static FN Value greatest(Vm& vm, Args args) { return extreme(vm, args, true); }

// Adds integers exactly until it meets a float. From then on it uses compensated summation.
struct Total {
  Value exact;  // Empty once the total is a float
  double rounded, error;

  INLINE void add_float(double number) {
    double sum = rounded + number;
    error += fabs(rounded) >= fabs(number) ? (rounded - sum) + number : (number - sum) + rounded;
    rounded = sum;
  }
  INLINE double compensated() const { return error != 0 && error - error == 0 ? rounded + error : rounded; }

  INLINE Value add(Vm& vm, Value item) {
    if (exact.is_int() && item.is_int() && fits_small_int(exact.as_int() + item.as_int())) {
      exact = {exact.bits + item.bits};
    } else if (exact.is_empty() && item.is_float()) {
      add_float(float_of(vm, item));
    } else if (!item.is_number() || (exact.is_empty() && item.is(Kind::BigInt))) {
      return defer();
    } else if (exact.is_empty()) {
      rounded += item.is_int() ? double(item.as_int()) : item.as_bool();
    } else {
      start(vm, TRY(number_binary(vm, BinaryOp::Add, exact, item)));
    }
    return none();
  }

  INLINE void start(const Vm& vm, Value number) {
    exact = number.is_float() ? empty() : number;
    rounded = number.is_float() ? float_of(vm, number) : 0;
    error = 0;
  }

  INLINE Value result(Vm& vm) const {
    if (!exact.is_empty()) return exact;
    return make_float(vm, compensated());
  }
};

// The fast path for a short private list whose items are all small ints, or all tagged floats.
INLINE Value fast_sum(Vm& vm, Args args) {
  const List* list = own<List>(vm, args[0]);
  if (args.count > 1 || !args[0].is_private(Kind::List) || list->length - 1 >= FEW_ITEMS) return defer();
  Items items = {view<Array>(vm, list->storage)->items(), list->length};
  bool of_ints = items[0].is_int();
  i64 exact = 0;
  Total total = {empty(), 0, 0};
  NO_UNROLL
  for (Value item : items) {
    if (of_ints ? !item.is_int() || !fits_small_int(exact += item.as_int()) : !item.is_tagged_float()) return defer();
    if (!of_ints) total.add_float(item.as_tagged_float());
  }
  Value result = of_ints ? small_int(exact) : tag_float(total.compensated());
  if (!of_ints && !result.is_tagged_float()) return defer();
  vm.fuel -= items.length;
  return result;
}

static FN Value sum(Vm& vm, Args args) {
  Value start = args.get(1, small_int(0));
  if (!start.is_number()) return defer();
  Value container = TRY(prepare_walk(vm, args[0]));
  Total total;
  total.start(vm, start);
  CHECK(for_each_item(
      vm, container, [&](Value item) { return total.add(vm, item); }, total.exact, total.rounded, total.error));
  return total.result(vm);
}

static FN Value has_item_of_truth(Vm& vm, Value container, bool wanted) {
  Value found = TRY(for_each_item(vm, container, [&](Value item) {
    Value truth = item.is(Kind::Bool) ? item : TRY(truth_of(vm, item));
    return truth.as_bool() == wanted ? truth : none();
  }));
  return found.is_none() ? boolean(!wanted) : found;
}

static FN Value any(Vm& vm, Args args) { return has_item_of_truth(vm, args[0], true); }
static FN Value all(Vm& vm, Args args) { return has_item_of_truth(vm, args[0], false); }

// clang-format off
NATIVE_TABLE(reductions,
  {"len", len, 1, 1},
  {"min", fast_path_or<fast_extreme_of<false>, least>, 1, MANY},
  {"max", fast_path_or<fast_extreme_of<true>, greatest>, 1, MANY},
  {"sum", fast_path_or<fast_sum, sum>, 1, 2},
  {"any", any, 1, 1},
  {"all", all, 1, 1});
// clang-format on

}  // namespace snek
