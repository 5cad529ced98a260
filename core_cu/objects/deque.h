// The ring buffer of collections.deque. Its slots, which types.def names, are open to Python code, so each use checks
// them.
#pragma once

#include "objects/errors.h"

namespace snek {

enum DequeSlot { DEQUE_RING, DEQUE_HEAD, DEQUE_COUNT, DEQUE_MAXLEN, DEQUE_VERSION };

enum class End : bool { Left, Right };

// The items lie in a List from the head on, wrapping at its end. The List's other items are 0.
struct Ring {
  Value list;
  u32 size, head, count;

  INLINE bool is_sound() const { return head <= size && count <= size; }
  INLINE u32 place(u32 index) const { return index < size - head ? head + index : index - (size - head); }

  INLINE Value take(Value* items, End end) {
    u32 taken = place(end == End::Left ? 0 : count - 1);
    Value item = items[taken];
    items[taken] = small_int(0);
    if (end == End::Left) head = taken + 1;
    count--;
    return item;
  }

  INLINE void store(Instance* deque) const {
    Value* slots = deque->slots();
    slots[DEQUE_RING] = list, slots[DEQUE_HEAD] = small_int(head), slots[DEQUE_COUNT] = small_int(count);
    slots[DEQUE_VERSION] = small_int(slots[DEQUE_VERSION].as_int() + 1);
  }
};

INLINE bool is_exact_deque(const Vm& vm, Value value) {
  return value.is(Kind::Instance) && read<Instance>(vm, value)->cls == vm.type(Type::Deque);
}

// An empty one with no maxlen.
FN Value new_deque(Vm& vm);

// These raise TypeError for anything but an instance of deque or of a subclass.
FN Value deque_length(Vm& vm, Value deque);
FN Value deque_get_item(Vm& vm, Value deque, i64 index);
FN Value deque_push(Vm& vm, Value deque, End end, Value item);
FN Value deque_pop(Vm& vm, Value deque, End end);
FN Value deque_to_list(Vm& vm, Value deque, u64 spare = 0);  // followed by so many zeros

}  // namespace snek
