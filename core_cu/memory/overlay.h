// Overlays: how a task changes a few items of a large List, ByteArray, Dict or Set of the image without copying it.
//
// An overlay stands in the table of copies. It has its own copy of the container's fields, and of each page of the
// storage that the task has written to. Operations on single items understand overlays. Any other code must first call
// flatten(), which makes the ordinary private copy; writable() does so itself, but read() cannot, since it cannot fail.
// Items keep their places either way, and both count the same steps, so no program can tell which it has.
#pragma once

#include "memory/copies.h"
#include "memory/heap.h"

namespace snek {

// It is of Kind::Array, which no other copy is.
struct Overlay : Object {
  Value fields;      // the container as it is now, except that its storage is still the image's
  Value base;        // that storage
  Value pages;       // a table like Vm::copies, from the number of a page to its copy
  Value page_count;  // a small int
  Value added;       // of a Dict: None, or a Buffer that indexes the entries which were appended
  Value added_count;

  static constexpr u32 PAGE_WORDS = 12;  // so that no item or entry lies in two pages
};

INLINE bool has_overlays(const Vm& vm) { return !vm.overlay_count.is_none(); }

FN const Overlay* find_overlay(const Vm& vm, Value container);

// Of a reference to an object, or null.
INLINE const Overlay* overlay_of(const Vm& vm, Value object) {
  return UNLIKELY(!(object.label() & 4) && may_have_copy(vm, object)) ? find_overlay(vm, object) : nullptr;
}

FN const Object* find_fields(const Vm& vm, Value container);

// Like read(), for a container that may have an overlay. Its storage must not be looked at.
template <class T>
INLINE const T* read_counts(const Vm& vm, Value container) {
  if (container.label() & 4) return reinterpret_cast<const T*>(vm.heap + container.offset());
  if (UNLIKELY(may_have_copy(vm, container))) return static_cast<const T*>(find_fields(vm, container));
  return reinterpret_cast<const T*>(vm.image + container.offset());
}

FN Value flatten_overlay(Vm& vm, Value container);

// Gives any value back, ready for read().
INLINE Value flatten(Vm& vm, Value value) {
  return UNLIKELY(value.is_image() && has_overlays(vm)) ? flatten_overlay(vm, value) : value;
}

// Turns an overlay into the private copy that it stands for, for make_private_copy().
FN Value replace_overlay(Vm& vm, CopyEntry* entry);

FN Value copy_or_overlay(Vm& vm, Value container);

// Like writable(), for a change to a few items. Gives a private container, or an overlay.
INLINE Value writable_or_overlay(Vm& vm, Value container) {
  return LIKELY(container.label() & 4) ? container : copy_or_overlay(vm, container);
}
INLINE bool is_overlay(Value copy) { return copy.is(Kind::Array); }

// Whether a change to so many of a container's items is better made in an overlay than in a whole copy.
INLINE bool is_small_change(u64 items, u32 length) { return items <= 64 + length / 16; }

// Makes a container of the image look like another that is there too, which it does by an overlay if that is large.
FN Value assume_contents(Vm& vm, Value container, Value source);

// After Vm::copies has been replaced.
FN void count_overlays(Vm& vm);

FN const u64* page_to_read(const Vm& vm, const Overlay* overlay, u32 page);
FN u64* page_to_write(Vm& vm, Overlay* overlay, u32 page);

// The item at an index of the storage.
template <class Item>
INLINE Item overlay_item(const Vm& vm, const Overlay* overlay, u64 index) {
  constexpr u32 ITEMS = Overlay::PAGE_WORDS * 8 / sizeof(Item);
  return reinterpret_cast<const Item*>(page_to_read(vm, overlay, u32(index / ITEMS)))[index % ITEMS];
}

// Its place, or null: use NEED. It cannot fail a second time. The index may lie beyond the end of the base.
template <class Item>
INLINE Item* overlay_place(Vm& vm, Overlay* overlay, u64 index) {
  constexpr u32 ITEMS = Overlay::PAGE_WORDS * 8 / sizeof(Item);
  Item* items = reinterpret_cast<Item*>(page_to_write(vm, overlay, u32(index / ITEMS)));
  return items ? items + index % ITEMS : nullptr;
}

// Writes the first `count` words of the storage.
FN void copy_overlaid_words(const Vm& vm, const Overlay* overlay, u64* destination, u64 count);

// Where the bytes of an overlaid ByteArray begin in its storage.
INLINE size_t first_byte(const Vm& vm, const Overlay* overlay) {
  return first_byte(view<ByteArray>(vm, overlay->fields), view<Buffer>(vm, overlay->base));
}

}  // namespace snek
