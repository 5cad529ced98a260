// Truth, length, membership, subscripts and operators, dispatched by kind.
#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/deque.h"
#include "objects/containers/dict.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"
#include "objects/text/narrow.h"
#include "objects/text/strings.h"

namespace snek {

// Returns an instance's payload if its class does not override the method. Otherwise the result has no builtin
// protocol.
static INLINE Value unwrapped(Vm& vm, Value value, Name method) {
  return UNLIKELY(value.is(Kind::Instance)) ? builtin_receiver_for(vm, value, method) : value;
}

static FN Value length_in_general(Vm& vm, Value value) {
  if (is_exact_deque(vm, value)) return deque_length(vm, value);
  if (is_typed(vm, value)) return ndarray_length(vm, value);
  value = unwrapped(vm, value, Name::len_);
  if (value.is(Kind::List) || value.is(Kind::ByteArray)) return small_int(read_counts<List>(vm, value)->length);
  if (value.is(Kind::Str) || value.is(Kind::Bytes)) return small_int(view<Str>(vm, value)->length);
  if (value.is(Kind::Tuple)) return small_int(view<Tuple>(vm, value)->length());
  if (value.is(Kind::Dict) || is_dict_view(value))
    return small_int(read_counts<Dict>(vm, value.viewed_as(Kind::Dict))->count);
  if (is_set(value)) return small_int(set_size(vm, value));
  SmallRange range;
  return value.is(Kind::Range) && read_range(vm, value, range) ? small_int(range.length()) : defer();
}

FN Value length_of(Vm& vm, Value value) {
  Value length = fast_length(vm, value);
  return LIKELY(!length.failed()) ? length : length_in_general(vm, value);
}

static FN Value truth_in_general(Vm& vm, Value value) {
  if (value.is(Kind::Instance)) value = number_in_scalar(vm, value);
  if (is_customizable(value)) {
    if (is_exact_deque(vm, value)) return boolean(TRY(deque_length(vm, value)).as_int() != 0);
    Value found = find_special(vm, value, Name::bool_);
    Name method = found.is_empty() ? Name::len_ : Name::bool_;
    if (found.is_empty() && (found = find_special(vm, value, method)).is_empty()) return boolean(true);
    if (found.is(Kind::Function) && unwrap_subclass(vm, value) == value) return defer();
    value = builtin_operand_for(vm, value, method);
  }
  switch (value.kind()) {
    case Kind::Empty: return defer();
    case Kind::Bool: return value;
    case Kind::None: return boolean(false);
    case Kind::Int: return boolean(value.bits != 0);
    case Kind::Float: return boolean(value.as_tagged_float() != 0);
    case Kind::BoxedFloat: return boolean(float_of(vm, value) != 0);
    case Kind::Str:
    case Kind::Bytes:
    case Kind::ByteArray:
    case Kind::Tuple:
    case Kind::List:
    case Kind::Dict:
    case Kind::DictKeys:
    case Kind::DictValues:
    case Kind::DictItems:
    case Kind::Set:
    case Kind::FrozenSet:
    case Kind::Range: return boolean(TRY(length_of(vm, value)).as_int() != 0);
    default: return boolean(true);
  }
}

FN Value truth_of(Vm& vm, Value value) {
  Value truth = fast_truth(vm, value);
  return LIKELY(!truth.failed()) ? truth : truth_in_general(vm, value);
}

static FN Value range_contains(Vm& vm, Value container, Value item) {
  SmallRange range;
  if (!item.is_int() || !read_range(vm, container, range)) return defer();
  i64 number = item.as_int();
  bool between =
      range.step > 0 ? range.start <= number && number < range.stop : range.stop < number && number <= range.start;
  return boolean(between && (range.step == 1 || (number - range.start) % range.step == 0));
}

static FN Value has_value(Vm& vm, Value dict, Value item) {
  DictEntries entries = entries_of(vm, TRY(flatten(vm, dict)));
  u32 first = first_live_entry(entries);
  Value found = TRY(for_each_index(vm, entries.used - first, [&](u32 index) {
    const DictEntry& entry = entries.data[first + index];
    if (entry.key.is_empty()) return none();
    CHECK(charge(vm, 1));
    return TRY(equal(vm, entry.value, item)).as_bool() ? boolean(true) : none();
  }));
  return boolean(!found.is_none());
}

static FN Value has_pair(Vm& vm, Value dict, Value item) {
  item = unwrap_subclass(vm, item);
  if (!item.is(Kind::Tuple) || tuple_items(vm, item).length != 2) return boolean(false);
  Value value = TRY(dict_get(vm, dict, tuple_items(vm, item)[0]));
  return value.is_empty() ? boolean(false) : equal(vm, value, tuple_items(vm, item)[1]);
}

static FN Value contains_in_general(Vm& vm, Value container, Value item) {
  container = unwrapped(vm, container, Name::contains_);
  if (container.is(Kind::Dict) || container.is(Kind::DictKeys)) {
    return boolean(!TRY(dict_get(vm, container.viewed_as(Kind::Dict), item)).is_empty());
  }
  if (is_set(container)) {
    Key key = TRY_KEY(item.is(Kind::Set) || item.is(Kind::Instance) ? member_key(vm, item) : hashed_key(vm, item));
    return boolean(TRY(set_find(vm, container, key, Match::Equal)).as_int() >= 0);
  }
  if (container.is(Kind::List) || container.is(Kind::Tuple)) {
    return boolean(TRY(sequence_find(vm, items_of(vm, TRY(flatten(vm, container))), item)).as_int() >= 0);
  }
  if (is_string(container)) return string_contains(vm, container, item);
  if (container.is(Kind::Range)) return range_contains(vm, container, item);
  if (container.is(Kind::DictValues)) return has_value(vm, container.viewed_as(Kind::Dict), item);
  if (container.is(Kind::DictItems)) return has_pair(vm, container.viewed_as(Kind::Dict), item);
  return defer();
}

FN Value contains(Vm& vm, Value container, Value item) {
  Narrow text;
  u32 character = text.read(vm, container) ? lone_character(vm, item) : 0;
  if (!character) return contains_in_general(vm, container, item);
  u32 found = text.find(character);
  vm.fuel -= found / 8;
  return boolean(found < text.length);
}

FN Value range_get_item(Vm& vm, Value container, Value key) {
  SmallRange range;
  if (!read_range(vm, container, range)) return defer();
  if (key.is(Kind::Slice)) {
    SmallRange picked;
    CHECK(slice_indices(vm, key, range.length(), picked));
    if (range.step != i32(range.step) || picked.step != i16(picked.step)) return defer();
    return make_range(vm, small_int(range.start + picked.start * range.step),
                      small_int(range.start + picked.stop * range.step), small_int(picked.step * range.step));
  }
  if (!key.is_int()) return defer();
  i64 length = range.length(), index = key.as_int() + (key.as_int() < 0 ? length : 0);
  if (index < 0 || index >= length) return raise_error(vm, Type::IndexError, "range object index out of range");
  return small_int(range.start + index * range.step);
}

// What calling a builtin class with no arguments gives. Defers for the rarer ones and for other callables.
static FN Value default_value(Vm& vm, Value factory) {
  if (factory == vm.type(Type::Int)) return small_int(0);
  if (factory == vm.type(Type::List)) return new_list(vm);
  if (factory == vm.type(Type::Set)) return new_set(vm, Kind::Set);
  if (factory == vm.type(Type::Float)) return tag_float(0);
  if (factory == vm.type(Type::Dict)) return new_dict(vm);
  return factory == vm.type(Type::Deque) ? new_deque(vm) : defer();
}

// Handles a missing key. It has shortcuts for the __missing__ of Counter and of defaultdict, which the prelude defines.
static FN Value missing_item(Vm& vm, Value container, Value key) {
  Value missing = container.is(Kind::Instance) ? find_special(vm, container, Name::missing_) : empty();
  if (missing.is_empty()) return raise_with(vm, Type::KeyError, key);
  if (missing == TRY(runtime_global(vm, Name::zero_if_missing))) return small_int(0);
  if (missing != TRY(runtime_global(vm, Name::fill_missing))) return defer();
  const Instance* instance = read<Instance>(vm, container);
  const Class* cls = read<Class>(vm, instance->cls);
  const ClassEntry* entry = cls->table.is_none() ? nullptr : find_entry(vm, cls, vm.name(Name::default_factory));
  Value dict = builtin_receiver_for(vm, container, Name::setitem_);
  if (!entry || !entry->result.is(Kind::Slot) || !dict.is(Kind::Dict)) return defer();
  Value value = TRY(default_value(vm, instance->slots()[entry->result.payload()]));
  CHECK(dict_set(vm, dict, key, value));
  return value;
}

static FN Value get_item_in_general(Vm& vm, Value container, Value key) {
  if (is_typed(vm, container)) return ndarray_get_item(vm, container, key);
  if (key.is_int() && is_exact_deque(vm, container)) return deque_get_item(vm, container, key.as_int());
  Value source = unwrapped(vm, container, Name::getitem_);
  if (source.is(Kind::Dict)) {
    Value value = dict_get(vm, source, key);
    return LIKELY(!value.is_empty()) ? value : missing_item(vm, container, key);
  }
  if (is_string(source)) return string_get_item(vm, source, key);
  if (source.is(Kind::List) || source.is(Kind::Tuple)) return sequence_get_item(vm, source, key);
  return source.is(Kind::Range) ? range_get_item(vm, source, key) : defer();
}

// Resolves a bound of a slice that has no step. The result is negative if the bound is neither None nor a small int.
INLINE i32 fast_bound(Value bound, u32 otherwise, u32 length) {
  if (!bound.is_int()) return bound.is_none() ? i32(otherwise) : -1;
  return i32(bound.as_int() < 0 ? larger<i64>(bound.as_int() + length, 0) : smaller<i64>(bound.as_int(), length));
}

// Slicing a short narrow Str or a private List takes a fast path that makes no call.
FN Value get_item(Vm& vm, Value container, Value key) {
  Narrow text = {};
  const Slice* slice = view<Slice>(vm, key);
  bool is_list = container.is_private(Kind::List);
  if (key.is(Kind::Slice) && slice->step.is_none() && (is_list || text.read(vm, container))) {
    u32 length = is_list ? own<List>(vm, container)->length : text.length;
    i32 start = fast_bound(slice->start, 0, length), stop = fast_bound(slice->stop, length, length);
    if (start >= 0 && stop >= start && stop - start <= i32(is_list ? 16 : Narrow::LONGEST)) {
      u32 count = u32(stop - start);
      vm.fuel -= is_list ? count : count / 8;
      if (!is_list) return count == length ? container : text.piece(vm, u32(start), u32(stop));
      Value copy = TRY(allocate_list(vm, count, count));
      const Value* items = view<Array>(vm, own<List>(vm, container)->storage)->items() + start;
      NO_UNROLL
      for (Value* to = fresh_items(vm, copy); count--;) *to++ = *items++;
      return copy;
    }
  }
  return get_item_in_general(vm, container, key);
}

FN Value set_item(Vm& vm, Value container, Value key, Value item) {
  if (is_typed(vm, container)) return ndarray_set_item(vm, container, key, item);
  container = unwrapped(vm, container, Name::setitem_);
  if (container.is(Kind::Dict)) return dict_store(vm, container, TRY_KEY(hashed_key(vm, key)), item, Match::Equal);
  if (container.is(Kind::List)) return list_set_item(vm, container, key, item);
  return container.is(Kind::ByteArray) ? bytearray_set_item(vm, container, key, item) : defer();
}

FN Value delete_item(Vm& vm, Value container, Value key) {
  container = unwrapped(vm, container, Name::delitem_);
  if (container.is(Kind::Dict)) {
    return TRY(dict_remove(vm, container, key)).is_empty() ? raise_with(vm, Type::KeyError, key) : none();
  }
  if (container.is(Kind::List)) return list_set_item(vm, container, key, empty());
  return container.is(Kind::ByteArray) ? bytearray_set_item(vm, container, key, empty()) : defer();
}

static INLINE bool is_sequence(Value value) { return value.is(Kind::List) || value.is(Kind::Tuple); }

static FN Value merge_dicts(Vm& vm, bool in_place, Value left, Value right) {
  if (!right.is(Kind::Dict)) return in_place ? defer() : not_implemented();
  Value merged = in_place ? left : TRY(dict_copy(vm, left));
  CHECK(dict_update(vm, merged, right));
  return merged;
}

FN Value container_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  if (op == BinaryOp::Add && in_place && left.is(Kind::List)) {
    CHECK(list_extend(vm, left, right));
    return left;
  }
  if (left.is(Kind::Instance) || right.is(Kind::Instance)) return defer();
  switch (op) {
    case BinaryOp::Add:
      return is_sequence(left) && left.kind() == right.kind() ? sequence_concatenate(vm, left, right)
                                                              : not_implemented();
    case BinaryOp::Multiply:
      if (is_sequence(left) && right.is_integer()) return sequence_repeat(vm, left, right, in_place);
      return is_sequence(right) && left.is_integer() ? sequence_repeat(vm, right, left, false) : not_implemented();
    case BinaryOp::Or:
    case BinaryOp::And:
    case BinaryOp::Subtract:
    case BinaryOp::Xor:
      if (is_set(left) && is_set(right)) return set_combine(vm, op, in_place && left.is(Kind::Set), left, right);
      if (is_dict_view(left) || is_dict_view(right))
        return is_set(left) || left.is(Kind::Dict) ? not_implemented() : defer();
      return op == BinaryOp::Or && left.is(Kind::Dict) ? merge_dicts(vm, in_place, left, right) : not_implemented();
    default: return not_implemented();
  }
}

}  // namespace snek
