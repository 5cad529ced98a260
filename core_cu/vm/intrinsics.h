// The builtins whose most common cases have fast forms: INTRINSIC(id, its name in a NATIVE_TABLE).
#pragma once

#include "platform.h"

namespace snek {

// clang-format off
#define INTRINSICS(INTRINSIC) \
  INTRINSIC(Len, "len") INTRINSIC(Min, "min") INTRINSIC(Max, "max") INTRINSIC(Abs, "abs") INTRINSIC(Range, "range") \
  INTRINSIC(Append, "list.append") INTRINSIC(Pop, "list.pop") INTRINSIC(Get, "dict.get") \
  INTRINSIC(Add, "set.add") INTRINSIC(Enqueue, "deque.append") INTRINSIC(Dequeue, "deque.popleft") \
  INTRINSIC(IsInstance, "isinstance") INTRINSIC(Float, "float") \
  INTRINSIC(Type, "type") INTRINSIC(Payload, "payload") INTRINSIC(Ord, "ord") INTRINSIC(Chr, "chr") \
  INTRINSIC(AddToSum, "add_to_sum") INTRINSIC(SumTotal, "sum_total")

enum class Intrinsic : u8 {
  None,
  NeedsFrames,  // not an intrinsic: the native uses state that the dispatch loop keeps in HotState
#define INTRINSIC(id, name) id,
  INTRINSICS(INTRINSIC)
#undef INTRINSIC
};
// clang-format on

}  // namespace snek
