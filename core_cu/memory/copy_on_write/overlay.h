// Overlays are page-level copy-on-write. They let a task change a few items of a large List, ByteArray, Dict or Set of
// the image without copying all of it.
//
// An overlay takes the place of a private copy in Vm::copies. It holds a copy of the container's fields, and of each
// page of the storage that the task has written to. Operations on single items understand overlays. All other code must
// first call flatten(), which makes an ordinary private copy. writable() does that itself, but read() cannot, because
// read() may not fail. Items keep their positions and operations count the same steps either way, so a program cannot
// tell whether a container has an overlay.
#pragma once

#include "memory/copy_on_write/copies.h"
#include "memory/heap.h"

namespace snek {

// An overlay has Kind::Array, which distinguishes it from the ordinary copies in the table.
struct Overlay : Object {
  Value fields;      // the container as it is now, except that its storage is still the image's
  Value base;        // the storage in the image
  Value pages;       // a table like Vm::copies, from the number of a page to its copy
  Value page_count;  // a small int
  Value added;       // of a Dict: None, or a Buffer that indexes the entries which were appended
  Value added_count;

  static constexpr u32 PAGE_WORDS = 12;  // so that no item or entry lies in two pages
};

INLINE bool has_overlays(const Vm& vm) { return !vm.overlay_count.is_none(); }

FN const Overlay* find_overlay(const Vm& vm, Value container);

// Returns the overlay of an object, or null if it has none. The value must be a reference.
INLINE const Overlay* overlay_of(const Vm& vm, Value object) {
  return UNLIKELY(!(object.label() & 4) && may_have_copy(vm, object)) ? find_overlay(vm, object) : nullptr;
}

FN const Object* find_fields(const Vm& vm, Value container);

// Like read(), but the container may have an overlay. The caller may use its counts, but not its storage.
template <class T>
INLINE const T* read_counts(const Vm& vm, Value container) {
  if (container.label() & 4) return reinterpret_cast<const T*>(vm.heap + container.offset());
  if (UNLIKELY(may_have_copy(vm, container))) return static_cast<const T*>(find_fields(vm, container));
  return reinterpret_cast<const T*>(vm.image + container.offset());
}

FN Value flatten_overlay(Vm& vm, Value container);

// Replaces the value's overlay, if it has one, with a full private copy, so that read() is safe. Returns the value.
INLINE Value flatten(Vm& vm, Value value) {
  return UNLIKELY(value.is_image() && has_overlays(vm)) ? flatten_overlay(vm, value) : value;
}

// Turns an overlay into the private copy that it stands for, for make_private_copy().
FN Value replace_overlay(Vm& vm, CopyEntry* entry);

FN Value copy_or_overlay(Vm& vm, Value container);

// Like writable(), but for a change to only a few items. Returns a private container or an overlay.
INLINE Value writable_or_overlay(Vm& vm, Value container) {
  return LIKELY(container.label() & 4) ? container : copy_or_overlay(vm, container);
}
INLINE bool is_overlay(Value copy) { return copy.is(Kind::Array); }

// Whether a change to this many of a container's items is better made in an overlay than in a full copy.
INLINE bool is_small_change(u64 items, u32 length) { return items <= 64 + length / 16; }

// Gives an image container the contents of `source`, which is also in the image. It uses an overlay if that is large.
FN Value copy_contents(Vm& vm, Value container, Value source);

// Recomputes Vm::overlay_count. Call it after replacing Vm::copies.
FN void count_overlays(Vm& vm);

FN const u64* page_to_read(const Vm& vm, const Overlay* overlay, u32 page);
FN u64* page_to_write(Vm& vm, Overlay* overlay, u32 page);

// The item at an index of the storage.
template <class Item>
INLINE Item overlay_item(const Vm& vm, const Overlay* overlay, u64 index) {
  constexpr u32 ITEMS = Overlay::PAGE_WORDS * 8 / sizeof(Item);
  return reinterpret_cast<const Item*>(page_to_read(vm, overlay, u32(index / ITEMS)))[index % ITEMS];
}

// Returns a writable pointer to that item, or null, so wrap the call in NEED. Once it has succeeded for an index, it
// cannot fail for that index again. The index may lie beyond the end of the base storage.
template <class Item>
INLINE Item* overlay_place(Vm& vm, Overlay* overlay, u64 index) {
  constexpr u32 ITEMS = Overlay::PAGE_WORDS * 8 / sizeof(Item);
  Item* items = reinterpret_cast<Item*>(page_to_write(vm, overlay, u32(index / ITEMS)));
  return items ? items + index % ITEMS : nullptr;
}

// Copies the first `count` words of the storage, with the overlay's changes, to the destination.
FN Value copy_overlaid_words(Vm& vm, const Overlay* overlay, u64* destination, u64 count);

// Where the bytes of an overlaid ByteArray begin in its storage.
INLINE size_t first_byte(const Vm& vm, const Overlay* overlay) {
  return first_byte(view<ByteArray>(vm, overlay->fields), view<Buffer>(vm, overlay->base));
}

}  // namespace snek
