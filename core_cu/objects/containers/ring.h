// The ring buffer of collections.deque. Python code can change a deque's slots (see memory/well_known/slots.h), so
// every use validates them.
#pragma once

#include "memory/layout.h"
#include "memory/well_known/slots.h"

namespace snek {

enum class End : bool { Left, Right };

// The items lie in a List from the head on, wrapping at its end. The List's other items are 0.
struct Ring {
  Value list;
  u32 size, head, count;

  INLINE bool is_sound() const { return head <= size && count <= size; }
  INLINE u32 place(u32 index) const { return index < size - head ? head + index : index - (size - head); }

  // Removes the item at one end, and returns its index in the List. The caller must clear that item.
  INLINE u32 release(End end) {
    u32 released = place(end == End::Left ? 0 : count - 1);
    if (end == End::Left) head = released + 1;
    count--;
    return released;
  }
};

}  // namespace snek
