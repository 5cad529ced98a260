// The collector: a breadth-first copy of what is live into the other half of the heap's block, or into a new block.
//
// Its roots are all explicit: the Roots, the root stack, and the registers below a given top. It needs no stack of its
// own, and it can stop after any amount of work.
#pragma once

#include "memory/heap.h"

namespace snek {

// The words that begin a packed result. The objects that they refer to follow, at offsets from the first word.
struct PackedResult {
  u64 words;
  Value value, message, output, copies;
};

// Whether the host can take this value from the image without a look at what it holds.
INLINE bool is_plain_or_private(Value value) {
  return !value.is_image() || value.kind() <= Kind::Bytes || value == empty_tuple();
}

// What the host reads of an object. The rest stays behind, or a result would drag its class's code and globals along.
FN Traced packed_words(Vm& vm, const Object* object);

// Registers from `registers_top` up to the window's limit are dead, and are cleared.
FN void begin_collection(Vm& vm, u64* destination, Value* registers_top);

// A last collection, which leaves a PackedResult at the destination.
FN void begin_packing(Vm& vm, u64* destination);

// Copies and traces about `budget` words. When it returns true, the destination has become the heap.
FN bool continue_collection(Vm& vm, i32 budget);

}  // namespace snek
