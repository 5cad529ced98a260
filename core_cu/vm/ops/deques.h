// Fast paths of collections.deque.
#pragma once

#include "objects/containers/ring.h"
#include "vm/ops/sequences.h"

namespace snek {

INLINE bool is_own_deque(const Heap& heap, Value value) {
  return value.is_private(Kind::Instance) && heap.own<Instance>(value).load(&Instance::cls) == heap.type(Type::Deque);
}

struct DequeView {
  Owned<Instance> deque;
  Owned<Array> items;
  Ring ring;

  INLINE void store_ring() const {
    deque.set_item(DEQUE_HEAD, small_int(ring.head)), deque.set_item(DEQUE_COUNT, small_int(ring.count));
    deque.set_item(DEQUE_VERSION, small_int(deque.item(DEQUE_VERSION).as_int() + 1));
  }
};

INLINE bool try_view_deque(const Heap& heap, Value value, DequeView& view) {
  if (!is_own_deque(heap, value)) return false;
  Owned<Instance> deque = heap.own<Instance>(value);
  Value list = deque.item(DEQUE_RING), head = deque.item(DEQUE_HEAD), count = deque.item(DEQUE_COUNT);
  if (!is_own_list(list) || !head.is_int() || !count.is_int()) return false;
  Owned<List> object = heap.own<List>(list);
  view = {deque, storage_of(heap, object), {list, object.load(&List::length), u32(head.as_int()), u32(count.as_int())}};
  return view.ring.is_sound();
}

INLINE bool try_deque_item(const Heap& heap, Value deque, i64 index, Value& item) {
  DequeView view;
  if (!try_view_deque(heap, deque, view) || u64(index += index < 0 ? view.ring.count : 0) >= view.ring.count)
    return false;
  item = view.items.item(view.ring.place(u32(index)));
  return true;
}

INLINE bool can_push_right(const DequeView& view) {
  return view.ring.count != view.ring.size && view.deque.item(DEQUE_MAXLEN) != small_int(view.ring.count);
}
INLINE void push_right(DequeView& view, Value item) {
  view.items.set_item(view.ring.place(view.ring.count++), item);
  view.store_ring();
}

INLINE bool can_pop_left(const DequeView& view) { return view.ring.count != 0; }
INLINE Value pop_left(DequeView& view) {
  u32 place = view.ring.release(End::Left);
  Value item = view.items.item(place);
  view.items.set_item(place, small_int(0));
  view.store_ring();
  return item;
}

}  // namespace snek
