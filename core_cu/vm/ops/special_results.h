// The special methods that truth tests and builtins call with no frame in between, and what each of them may return.
#pragma once

#include "vm/frames/frame_layout.h"
#include "vm/ops/classes.h"

namespace snek {

// Whether the value is an int that has 64 bits, and so is too large to be tagged.
INLINE bool is_boxed_word(const Heap& heap, Value value, bool may_be_negative) {
  View<BigInt> number = heap.view<BigInt>(value);
  if (!value.is(Kind::BigInt) || number.load(&BigInt::length) != 2) return false;
  u32 negative = number.load(&BigInt::negative);
  return (may_be_negative || !negative) && number.item<u64>(0) - negative < u64(1) << 63;
}

// Any other result goes to check_result() of the prelude, which converts it to a valid one or raises an error.
INLINE bool is_valid_result(const Heap& heap, Special method, Value result) {
  switch (method) {
    case Special::Bool: return result.is(Kind::Bool);
    case Special::Len: return result.is_int() ? result.as_int() >= 0 : is_boxed_word(heap, result, false);
    case Special::Hash: return result.is_int() ? result != small_int(-1) : is_boxed_word(heap, result, true);
    case Special::Str:
    case Special::Repr: return result.is(Kind::Str);
    default: return true;
  }
}

}  // namespace snek
