// Deep-copies a value out of a heap that stays in use, or into one.
//
// The copy is made in the unused half of the heap's block. The originals get forwarding headers, as in a collection,
// and their headers are restored afterwards.
#pragma once

#include "memory/collection/collector.h"
#include "objects/containers/sequence.h"

namespace snek {

// Copies a piece of what the host's decoder needs. While ResumeState::is_copying stays set, it must be called again,
// and nothing else may use the heap. It then gives the copy, which is valid until the next collection or copy, or null
// if there is no room for it.
FN const PackedResult* copy_for_host(Vm& vm, Value value, Value message, Value output);

// Says what copy_out() should copy for another interpreter. `words` begins with a header of `first` words, and the last
// `roots` of those are the Values to copy.
struct Outgoing {
  static constexpr u32 MAX_ROOTS = 3;
  u64* words;
  u32 first, roots;
  Items shared_objects;  // objects that the receiver also has; each is sent as its index in this list
  Value globals;         // if this is a Dict, only its values that the copied code names are copied
  bool has_copies;       // whether Vm::copies is among the roots
};

// Gives the size of the copy.
FN Value copy_out(Vm& vm, const Outgoing& outgoing);

// Replaces each of the Values with its copy in the heap. It defers if a shared object differs from the sender's.
FN Value copy_in(Vm& vm, Value* roots, u32 root_count, WordSpan source, Items shared_objects);

// The same for a value from the host, outside any instruction. It copies a large one in pieces, and fails with
// Signal::Pause after each. It must then be called again, and nothing else may use the heap.
FN Value receive(Vm& vm, Value value, WordSpan source);

}  // namespace snek
