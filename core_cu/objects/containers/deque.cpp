#include "objects/containers/deque.h"

#include "objects/classes/class.h"
#include "objects/containers/sequence.h"

namespace snek {

INLINE Value take(Ring& ring, Value* items, End end) {
  Value& place = items[ring.release(end)];
  Value item = place;
  place = small_int(0);
  return item;
}

INLINE void put(Ring& ring, Value* items, End end, Value item) {
  if (end == End::Left) ring.head = (ring.head ? ring.head : ring.size) - 1;
  items[ring.place(end == End::Left ? 0 : ring.count)] = item;
  ring.count++;
}

INLINE void store(const Ring& ring, Instance* deque) {
  Value* slots = deque->slots();
  slots[DEQUE_RING] = ring.list, slots[DEQUE_HEAD] = small_int(ring.head), slots[DEQUE_COUNT] = small_int(ring.count);
  slots[DEQUE_VERSION] = small_int(slots[DEQUE_VERSION].as_int() + 1);
}

static FN Value reject(Vm& vm, Value deque) {
  return raise_error(vm, Type::TypeError, "expected an initialized deque, not '%t'", deque);
}

static INLINE Value read_ring(Vm& vm, Value deque, Ring& ring) {
  if (UNLIKELY(!is_exact_deque(vm, deque)) && !has_type(vm, deque, Type::Deque)) return reject(vm, deque);
  const Value* slots = read<Instance>(vm, deque)->slots();
  Value list = slots[DEQUE_RING], head = slots[DEQUE_HEAD], count = slots[DEQUE_COUNT];
  if (UNLIKELY(!list.is(Kind::List) || !head.is_int() || !count.is_int())) return reject(vm, deque);
  ring = {list, read<List>(vm, TRY(flatten(vm, list)))->length, u32(head.as_int()), u32(count.as_int())};
  return LIKELY(ring.is_sound()) ? none() : reject(vm, deque);
}

FN Value new_deque(Vm& vm) {
  Value list = TRY(new_list(vm));
  Value deque = TRY(new_instance(vm, vm.type(Type::Deque)));
  Instance* object = own<Instance>(vm, deque);
  object->slots()[DEQUE_MAXLEN] = none();
  object->slots()[DEQUE_VERSION] = small_int(0);
  store({list, 0, 0, 0}, object);
  return deque;
}

FN Value deque_length(Vm& vm, Value deque) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  return small_int(ring.count);
}

FN Value deque_get_item(Vm& vm, Value deque, i64 index) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  if (index < 0) index += ring.count;
  if (u64(index) >= ring.count) return raise_error(vm, Type::IndexError, "deque index out of range");
  return list_items(vm, ring.list)[ring.place(u32(index))];
}

FN Value deque_to_list(Vm& vm, Value deque, u64 spare) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  u64 length = ring.count + spare;
  const Value* items = list_items(vm, ring.list).data;
  u32 unwrapped = smaller(ring.count, ring.size - ring.head);
  Value list =
      TRY(length && needs_checkpoint(vm, length / WORDS_A_UNIT) ? allocate_long_sequence(vm, Kind::List, length)
                                                                : allocate_list(vm, length, length));
  CHECK(copy_many(vm, fresh_items(vm, list), items + ring.head, unwrapped));
  CHECK(copy_many(vm, fresh_items(vm, list) + unwrapped, items, ring.count - unwrapped));
  CHECK(fill_many(vm, fresh_items(vm, list) + ring.count, 0, u32(spare)));
  return list;
}

FN Value deque_push(Vm& vm, Value deque, End end, Value item) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  Instance* object = NEED(writable<Instance>(vm, deque));
  bool is_full = object->slots()[DEQUE_MAXLEN] == small_int(ring.count);
  if (is_full && !ring.count) return none();
  if (UNLIKELY(ring.count == ring.size) && !is_full) {
    u32 spare = larger(ring.count, 4u);
    ring = {TRY(deque_to_list(vm, deque, spare)), ring.count + spare, 0, ring.count};
  }
  Value* items = writable_items(vm, NEED(writable<List>(vm, ring.list)));
  if (is_full) (void)take(ring, items, end == End::Left ? End::Right : End::Left);
  put(ring, items, end, item);
  store(ring, object);
  return none();
}

FN Value deque_pop(Vm& vm, Value deque, End end) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  if (!ring.count) return raise_error(vm, Type::IndexError, "pop from an empty deque");
  Instance* object = NEED(writable<Instance>(vm, deque));
  Value item = take(ring, writable_items(vm, NEED(writable<List>(vm, ring.list))), end);
  store(ring, object);
  return item;
}

// It moves items one at a time from one end to the other, in the direction that takes fewer moves.
FN Value deque_rotate(Vm& vm, Value deque, i64 steps) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  if (ring.count < 2) return none();
  u32 right = u32(u64(steps) < ring.count ? steps : (steps % ring.count + ring.count) % ring.count);
  u32 moves = smaller(right, ring.count - right);
  CHECK(charge(vm, moves / 2));
  Instance* object = NEED(writable<Instance>(vm, deque));
  Value* items = writable_items(vm, NEED(writable<List>(vm, ring.list)));
  auto move = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (; first < stop; first++) {
      Value item = take(ring, items, moves == right ? End::Right : End::Left);
      put(ring, items, moves == right ? End::Left : End::Right, item);
    }
  };
  CHECK(for_each_range(vm, moves, 1, move, ring.head));
  return store(ring, object), none();
}

FN Value deque_contains(Vm& vm, Value deque, Value item) {
  Ring ring = {};
  CHECK(read_ring(vm, deque, ring));
  const Value* items = list_items(vm, ring.list).data;
  u32 unwrapped = smaller(ring.count, ring.size - ring.head);
  // Each search that fails charges a step for each item, so the sum does not depend on where the ring wraps.
  return boolean(TRY(sequence_find(vm, {items + ring.head, unwrapped}, item)).as_int() >= 0 ||
                 TRY(sequence_find(vm, {items, ring.count - unwrapped}, item)).as_int() >= 0);
}

}  // namespace snek
