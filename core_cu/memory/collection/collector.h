// The garbage collector. It copies the live objects, breadth first, into the other half of the heap's block or into a
// new block.
//
// All roots are explicit: the fields of Roots, the root stack, and the registers below a given top. The collector needs
// no stack of its own, and it can pause after any amount of work.
#pragma once

#include "memory/heap.h"

namespace snek {

constexpr i32 COLLECTION_BUDGET = 1 << 14;  // the words that are copied and traced at a time

// A larger object is copied later, in pieces, when the scan reaches it. Until then its second word holds its old
// offset.
constexpr u32 LARGEST_COPIED_AT_ONCE = 64;

// The header of a packed result. The objects that it refers to follow it, and their offsets count from its first word.
struct PackedResult {
  u32 words;
  u32 peak_words;  // see Vm::peak_words
  Value value, message, output, copies;
};

// Whether the value is either outside the image, or an image object that refers to no other objects.
INLINE bool is_plain_or_private(Value value) {
  return !value.is_image() || value.kind() <= Kind::Bytes || value == empty_tuple();
}

// The fields of an object that the host needs in order to rebuild it. The others are not traced, or a result would
// carry its class's code and globals with it.
FN Traced packed_words(Vm& vm, const Object* object);

// Registers from `registers_top` up to the window's limit are dead, and are cleared.
FN void begin_collection(Vm& vm, u64* destination, Value* registers_top);

// Starts a task's final collection, which keeps only its result and leaves a PackedResult at the destination.
FN void begin_packing(Vm& vm, u64* destination);

// Starts to append to the heap the objects that `root` reaches, which lie in the block's other half. Gives the root as
// it will be. continue_import() is then called until it returns true, and the heap must have room for them all.
FN Value begin_import(Vm& vm, Value root);
FN bool continue_import(Vm& vm, i32 budget);

// Copies and traces about `budget` words. When it returns true, the destination has become the heap.
FN bool continue_collection(Vm& vm, i32 budget);

}  // namespace snek
