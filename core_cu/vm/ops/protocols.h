// Fast paths of the protocols that many types share: length, truth, comparison, and the running total of sum().
#pragma once

#include "vm/ops/classes.h"
#include "vm/ops/deques.h"
#include "vm/ops/hash_tables.h"
#include "vm/ops/numbers.h"

namespace snek {

// Returns the length of the most common containers, or a negative number for any other value.
INLINE i32 try_length(const Heap& heap, Value value) {
  if (is_own_deque(heap, value)) {
    Value count = heap.own<Instance>(value).item(DEQUE_COUNT);
    return count.is_int() ? i32(count.as_int()) : -1;
  }
  value = container_in(heap, value);
  View<Tuple> object = heap.view<Tuple>(value);
  if (value.is(Kind::Tuple)) return i32(object.item_count());
  bool is_mutable = value.is(Kind::List) || value.is(Kind::Dict) || value.is(Kind::Set);
  if (!value.is(Kind::Str) && !(is_mutable && heap.is_current(value))) return -1;
  return i32(object.as<Counted>().load(&Counted::count) & MAX_TEXT_LENGTH);
}

INLINE Answer try_truth(const Heap& heap, Value value) {
  if (value.is_int()) return Answer(value.bits != 0);
  if (value.is(Kind::Bool) || value.is_none()) return Answer(value.payload());
  if (value.is_tagged_float()) return Answer(value.as_tagged_float() != 0);
  if (value.is_private(Kind::Instance)) {
    Value cls = class_of_instance(heap, value);
    u32 flags = flags_of(heap, cls) & (Class::HAS_PAYLOAD | Class::PLAIN_CONTAINER);
    if (flags == Class::PLAIN_CONTAINER && heap.is_current(cls)) return YES;
  }
  i32 count = try_length(heap, value);
  return count < 0 ? UNKNOWN : Answer(count != 0);
}

// Compares two single characters, or tests two Strs or two Tuples for equality. Returns an Order, or 0 if it cannot.
INLINE u32 try_order_of_objects(const Heap& heap, Comparison comparison, Value left, Value right) {
  if (is_narrow_character(left) && is_narrow_character(right)) return order_of(left.offset(), right.offset());
  bool is_of_equality = comparison == Comparison::Equal || comparison == Comparison::NotEqual;
  if (!is_of_equality || !(left.is(Kind::Str) || left.is(Kind::Tuple))) return 0;
  Answer same = try_same_key(heap, left, right);
  return same == UNKNOWN ? 0 : same == YES ? EQUAL : UNORDERED;
}

// A running total of floats is a private Array of the sum and its error: see modules/builtins/compiling.cpp.
INLINE bool try_add_to_sum(const Heap& heap, Value item, Value& total) {
  if (item.is(Kind::Bool)) item = small_int(item.payload());
  if (both_ints(total, item)) return integer_arithmetic<BinaryOp::Add>(total, item, total);
  Owned<Array> parts = heap.own<Array>(total);
  if (!total.is_private(Kind::Array) || !both_floats(parts.item(0), parts.item(1)) || !item.is_tagged_float())
    return false;
  double sum = parts.item(0).as_tagged_float(), error = parts.item(1).as_tagged_float();
  add_with_error(sum, error, item.as_tagged_float());
  if (!both_floats(tag_float(sum), tag_float(error))) return false;
  parts.set_item(0, tag_float(sum)), parts.set_item(1, tag_float(error));
  return true;
}

}  // namespace snek
