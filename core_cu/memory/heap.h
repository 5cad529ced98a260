// Allocating objects, and getting from a reference to the object in memory.
//
// The collector runs only between instructions. An allocation that does not fit fails with retry(). The VM then
// collects, grows the heap if it must, and runs the instruction again. So nothing moves during one native, and Values
// and pointers need not be rooted.
//
// In exchange, every native must be restartable: it makes NO VISIBLE CHANGE BEFORE ITS LAST ALLOCATION, and none before
// it returns defer(). Changes that a program cannot see, such as spare capacity, a private copy or a cached hash, are
// allowed. Note that raising an exception allocates too.
#pragma once

#include "memory/collection/pool.h"
#include "memory/copy_on_write/copies.h"
#include "memory/interpreter.h"

namespace snek {

INLINE u32 capacity_of(const Vm& vm, u32 size_class) {
  return capacity_of_class(vm.initial_heap_words, vm.heap_limit, size_class);
}

INLINE u64* other_half(const Vm& vm) {
  return vm.heap == vm.block_base ? vm.heap + half_block_words(capacity_of(vm, vm.size_class)) : vm.block_base;
}

// Allocates raw words with no object header, or returns null. They become garbage once the native returns.
INLINE u64* allocate_words(Vm& vm, u64 words) {
  bool fits = words <= vm.limit - vm.top;
#ifdef SNEK_STRESS
  fits = fits && vm.allocations++ < vm.allocation_quota && !vm.has_injected_fault(vm.top + words);
#endif
  if (UNLIKELY(!fits)) {
    vm.wanted = words;
    return nullptr;
  }
  u64* memory = vm.heap + vm.top;
  vm.top += u32(words);
  return memory;
}

INLINE u64 words_for_bytes(u64 bytes) { return bytes / 8 + (bytes % 8 != 0); }

template <class T>
INLINE T* allocate_scratch(Vm& vm, u64 count) {
  return reinterpret_cast<T*>(allocate_words(vm, words_for_bytes(count * sizeof(T))));
}

// Allocates an object and sets its header, or returns null. The caller must fill every field before the object becomes
// reachable.
template <class T>
INLINE T* allocate(Vm& vm, Kind kind, u64 extra_words = 0) {
  u64 words = WORDS_OF<T> + extra_words;
  u64* memory = allocate_words(vm, words);
  if (LIKELY(memory)) *memory = header_word(kind, words);
  return reinterpret_cast<T*>(memory);
}

// Evaluates to the result of an allocation. If that is null, the enclosing function returns retry() instead.
#define NEED(allocation)                            \
  ({                                                \
    auto* needed_ = (allocation);                   \
    if (UNLIKELY(!needed_)) return ::snek::retry(); \
    needed_;                                        \
  })

INLINE Value reference_to(const Vm& vm, const Object* fresh, Kind kind) {
  return reference(kind, Space::Private, u32(reinterpret_cast<const u64*>(fresh) - vm.heap));
}

// An object that is a header and these words. This takes fewer stores than setting its fields one by one.
template <class... Fields>
INLINE Value make_object(Vm& vm, Kind kind, Fields... fields) {
  u64* memory = NEED(allocate_words(vm, 1 + sizeof...(fields)));
  store_words(memory, header_word(kind, 1 + sizeof...(fields)), fields...);
  return reference_to(vm, reinterpret_cast<Object*>(memory), kind);
}

// Makes sure that later allocations of this native, of at most `words` in all, succeed.
INLINE Value reserve_words(Vm& vm, u64 words) {
  NEED(allocate_words(vm, words));
  vm.top -= u32(words);
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0), vm.reserved_top = vm.top + u32(words);
#endif
  return none();
}

// Gives read access to an immutable object, or to the storage of an object that read() returned.
template <class T>
INLINE const T* view(const Vm& vm, Value value) {
  return reinterpret_cast<const T*>((value.label() & 4 ? vm.heap : vm.image) + value.offset());
}

// Gives write access to an object that is known to be in the task's own heap: a new object, or the storage of one that
// writable() returned.
template <class T>
INLINE T* own(Vm& vm, Value value) {
  return reinterpret_cast<T*>(vm.heap + value.offset());
}

// Returns the task's private copy of an image object, or Empty. The table Vm::copies must exist.
INLINE Value copy_of(const Vm& vm, Value original) {
  return find_copy(view<Array>(vm, vm.copies), original.offset())->copy;
}

// Returns a table of copies with room for one more than its `count` entries: the same table, or a larger replacement.
// Pass None to create the first table.
FN Value with_room_for_copy(Vm& vm, Value table, u32 count);
FN Value record_copy(Vm& vm, Value original, Value copy);  // the table must have room
FN Value clone(Vm& vm, Value object);                      // a shallow copy, which shares the original's storage

FN const Object* find_copy_or_original(const Vm& vm, Value value);
FN Object* make_private_copy(Vm& vm, Value value);
FN Object* make_small_private_copy(Vm& vm, Value value);  // the same for an object that is not a container

// Gives read access to a mutable object as this task sees it, which is its private copy if it has one. A later
// writable() on the same object makes the pointer stale. A container may need flatten() first: see
// memory/copy_on_write/overlay.h.
template <class T>
INLINE const T* read(const Vm& vm, Value value) {
  if (value.label() & 4) return reinterpret_cast<const T*>(vm.heap + value.offset());
  if (UNLIKELY(may_have_copy(vm, value))) return static_cast<const T*>(find_copy_or_original(vm, value));
  return reinterpret_cast<const T*>(vm.image + value.offset());
}

// Whether view() shows a mutable object as this task sees it. Unlike read(), this makes no call.
INLINE bool is_current(const Vm& vm, Value value) { return value.label() & 4 || !may_have_copy(vm, value); }

// Gives write access to a mutable object, or null, so wrap the call in NEED. The first write to an image object copies
// it, together with the Arrays, Buffers and SetTables that it refers to directly. References to it do not change.
template <class T>
INLINE T* writable(Vm& vm, Value value) {
  if (LIKELY(value.label() & 4)) return own<T>(vm, value);
  return static_cast<T*>(make_private_copy(vm, value));
}

// Returns the number that id() and the default hash use. It is assigned on first use and kept when the object moves.
FN u64 identity_of(Vm& vm, Value value);

constexpr u32 SERIALS = 1u << (32 - Object::KIND_BITS);
INLINE u64 image_identity(const Vm& vm, Value object) {
  u32 serial = view<Object>(vm, object)->serial();
  return serial ? serial : u64(SERIALS) + object.offset();
}

// The ranges may overlap only if the destination comes first.
FN void copy_words(void* destination, const void* source, u64 count);
FN void copy_many_words(void* destination, const void* source, u64 count);  // quicker for long runs on a GPU
FN void copy_bytes(void* destination, const void* source, u64 count);
FN void fill_words(void* destination, u64 word, u64 count);

// An Array whose items are all `filler`, and a Buffer of zeros.
FN Value new_array(Vm& vm, u64 length, Value filler);
FN Value new_buffer(Vm& vm, u64 bytes);

// A stack that grows in the heap, for work that would otherwise recurse. It lasts for one native.
template <class T>
struct ScratchStack {
  T* items = nullptr;
  u32 count = 0, capacity = 0;

  INLINE Value push(Vm& vm, const T& item) {
    if (UNLIKELY(count == capacity)) {
      u32 doubled = capacity ? capacity * 2 : 8;
      T* moved = NEED(allocate_scratch<T>(vm, doubled));
      copy_words(moved, items, words_for_bytes(u64(count) * sizeof(T)));
      items = moved;
      capacity = doubled;
    }
    items[count++] = item;
    return none();
  }
  INLINE T pop() { return items[--count]; }
  INLINE T& last() { return items[count - 1]; }
  INLINE T& operator[](u32 index) { return items[index]; }
};

}  // namespace snek
