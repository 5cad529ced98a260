// The fast forms of calls of the builtins in vm/intrinsics.h.
#pragma once

#include "vm/frames/frames.h"
#include "vm/intrinsics.h"
#include "vm/ops/protocols.h"

namespace snek {

// The fast path of min() and max(). On entry, `best` is the first argument.
INLINE bool try_extreme(Value* args, u32 count, Order better, Value& best) {
  NO_UNROLL
  for (u32 index = 1; index < count; index++) {
    Value other = at(args, i32(index));
    u32 order = order_of_numbers(other, best);
    if (!order) return false;
    if (order == better) best = other;
  }
  return count > 1;
}

INLINE bool try_range(const Heap& heap, Value* args, u32 count, Value& result) {
  Value start = count > 1 ? *args : small_int(0), stop = count > 1 ? at(args, 1) : *args;
  if (count > 2 || !both_ints(start, stop)) return false;
  result = try_new_range(heap, Kind::Range, start, stop, small_int(1));
  return !result.is_empty();
}

// deque.append() has two arguments, and deque.popleft() one.
INLINE bool try_queue(const Heap& heap, Value* args, u32 count, Value& result) {
  DequeView deque;
  if (!try_view_deque(heap, *args, deque) || !(count == 2 ? can_push_right(deque) : can_pop_left(deque))) return false;
  result = count == 2 ? (push_right(deque, at(args, 1)), none()) : pop_left(deque);
  return true;
}

// type() has one argument, and isinstance() two.
INLINE bool try_class_test(const Heap& heap, Value* args, u32 count, Value& result) {
  result = try_class_of(heap, *args);
  if (result.is_none() || count == 1) return !result.is_none();
  Answer answer = try_is_instance(heap, result, at(args, 1));
  result = boolean(answer == YES);
  return answer != UNKNOWN;
}

// The caller has checked that the native accepts this number of arguments.
INLINE bool try_intrinsic(const Heap& heap, Intrinsic intrinsic, Value* args, u32 count, Value& result) {
  Value first = result = *args;
  switch (intrinsic) {
    case Intrinsic::Len: return result = small_int(try_length(heap, first)), i64(result.bits) >= 0;
    case Intrinsic::Min:
    case Intrinsic::Max: return try_extreme(args, count, intrinsic == Intrinsic::Min ? LESS : GREATER, result);
    case Intrinsic::Abs: return try_absolute(first, result);
    case Intrinsic::Range: return try_range(heap, args, count, result);
    case Intrinsic::Append: return result = none(), is_own_list(first) && try_append(heap, first, at(args, 1));
    case Intrinsic::Pop: return count == 1 && can_pop(heap, first) && (result = pop(heap, first), true);
    case Intrinsic::Enqueue:
    case Intrinsic::Dequeue: return try_queue(heap, args, count, result);
    case Intrinsic::Type:
    case Intrinsic::IsInstance: return try_class_test(heap, args, count, result);
    case Intrinsic::Payload: return try_payload(heap, first, result);
    case Intrinsic::Ord: return result = small_int(number_of_character(first)), is_narrow_character(first);
    case Intrinsic::Chr: return result = narrow_character(u8(first.as_int())), first.is_int() && first.bits < 2 * 256;
    case Intrinsic::Float:
      if (count == 1 && is_exact_double(first)) return result = tag_float(as_double(first)), true;
      return count == 1 && first.is(Kind::Str) && try_parse_infinity(heap, first, result);
    case Intrinsic::AddToSum: return try_add_to_sum(heap, at(args, 1), result);
    case Intrinsic::SumTotal: return first.is_int();
    default: return false;
  }
}

}  // namespace snek
