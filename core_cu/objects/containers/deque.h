// The operations of collections.deque.
#pragma once

#include "objects/containers/ring.h"
#include "objects/errors.h"

namespace snek {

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
FN Value deque_rotate(Vm& vm, Value deque, i64 steps);
FN Value deque_contains(Vm& vm, Value deque, Value item);
FN Value deque_to_list(Vm& vm, Value deque, u64 spare = 0);  // followed by `spare` zeros

}  // namespace snek
