#include "memory/copy_on_write/overlay.h"

#include "memory/copy_on_write/guards.h"
#include "memory/dict_index.h"
#include "memory/pausing/bulk.h"

namespace snek {

// Storage of fewer words is copied whole. The stress build gives nearly every container an overlay, to test them.
#ifdef SNEK_STRESS
constexpr u32 SMALLEST_OVERLAID = 2;
#else
constexpr u32 SMALLEST_OVERLAID = 1024;
#endif
constexpr u32 PAGE_WORDS = Overlay::PAGE_WORDS;

INLINE void add_to_overlay_count(Vm& vm, i32 change) {
  i64 count = (has_overlays(vm) ? vm.overlay_count.as_int() : 0) + change;
  vm.overlay_count = count ? small_int(count) : none();
}

FN void count_overlays(Vm& vm) {
  vm.overlay_count = none();
  if (vm.copies.is_none()) return;
  const Array* copies = view<Array>(vm, vm.copies);
  NO_UNROLL
  for (u32 index = 0; index < copies->length() / 2; index++)
    add_to_overlay_count(vm, is_overlay(copy_entries(copies)[index].copy));
}

FN const Overlay* find_overlay(const Vm& vm, Value container) {
  if (!has_overlays(vm)) return nullptr;
  Value copy = copy_of(vm, container);
  return is_overlay(copy) ? view<Overlay>(vm, copy) : nullptr;
}

FN const Object* find_fields(const Vm& vm, Value container) {
  Value copy = copy_of(vm, container);
  return view<Object>(vm, copy.is_empty() ? container : is_overlay(copy) ? view<Overlay>(vm, copy)->fields : copy);
}

FN const u64* page_to_read(const Vm& vm, const Overlay* overlay, u32 page) {
  Value copy = find_copy(view<Array>(vm, overlay->pages), page)->copy;
  return copy.is_empty() ? view<u64>(vm, overlay->base) + 1 + u64(page) * PAGE_WORDS : view<u64>(vm, copy) + 1;
}

FN u64* page_to_write(Vm& vm, Overlay* overlay, u32 page) {
  Value known = find_copy(own<Array>(vm, overlay->pages), page)->copy;
  if (!known.is_empty()) return own<u64>(vm, known) + 1;
  Value pages = with_room_for_copy(vm, overlay->pages, u32(overlay->page_count.as_int()));
  if (pages.failed()) return nullptr;
  overlay->pages = pages;
  Object* copy = allocate<Object>(vm, overlay->base.kind(), PAGE_WORDS);
  if (!copy) return nullptr;
  const Object* base = view<Object>(vm, overlay->base);
  u64 start = u64(page) * PAGE_WORDS, *words = tail_of<u64>(copy);
  NO_UNROLL
  for (u32 index = 0; index < PAGE_WORDS; index++)
    words[index] = start + index + 1 < base->words ? tail_of<const u64>(base)[start + index] : 0;
  *find_copy(own<Array>(vm, pages), page) = {small_int(page), reference_to(vm, copy, overlay->base.kind())};
  overlay->page_count = small_int(overlay->page_count.as_int() + 1);
  return words;
}

FN Value copy_overlaid_words(Vm& vm, const Overlay* overlay, u64* destination, u64 count) {
  const Object* base = view<Object>(vm, overlay->base);
  u64 shared = smaller(count, u64(base->words) - 1);
  CHECK(copy_many(vm, destination, base + 1, u32(shared)));
  CHECK(fill_many(vm, destination + shared, 0, u32(count - shared)));
  const Array* pages = view<Array>(vm, overlay->pages);
  return for_each_range(vm, pages->length() / 2, 1, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      CopyEntry page = copy_entries(pages)[index];
      u64 start = page.copy.is_empty() ? count : u64(page.original.as_int()) * PAGE_WORDS;
      if (start < count)
        copy_words(destination + start, view<u64>(vm, page.copy) + 1, smaller<u64>(count - start, PAGE_WORDS));
    }
  });
}

INLINE Value whole_storage(Vm& vm, const Overlay* overlay, u64 words) {
  Value storage = TRY(allocate_unset(vm, overlay->base.kind(), words));
  CHECK(copy_overlaid_words(vm, overlay, tail_of<u64>(own<Object>(vm, storage)), words));
  return storage;
}

// The entries keep their numbers, since an iterator may hold one.
INLINE Value flatten_dict(Vm& vm, const Overlay* overlay, Dict* dict) {
  u32 capacity = dict->used > dict->capacity ? dict->used + dict->used / 8 : dict->capacity;
  IndexShape shape(capacity);
  Value index = TRY(allocate_zeroed(vm, Kind::Buffer, (sizeof(u32) << shape.bits) / 8));
  Value storage = TRY(whole_storage(vm, overlay, u64(capacity) * WORDS_OF<DictEntry>));
  const DictEntry* entries = tail_of<DictEntry>(own<Array>(vm, storage));
  CHECK(for_each_range(vm, dict->used, 1, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 number = first; number < stop; number++) {
      if (!entries[number].key.is_empty()) shape.add(own<Buffer>(vm, index)->data<u32>(), entries[number].hash, number);
    }
  }));
  dict->entries = storage, dict->index = index, dict->capacity = capacity;
  return none();
}

INLINE Value flatten_entry(Vm& vm, CopyEntry* entry) {
  const Overlay* overlay = own<Overlay>(vm, entry->copy);
  Value copy = overlay->fields;
  List* list = own<List>(vm, copy);
  u64 words = view<Object>(vm, overlay->base)->words - 1;
  if (copy.is(Kind::Dict)) {
    CHECK(flatten_dict(vm, overlay, own<Dict>(vm, copy)));
  } else if (copy.is(Kind::Set)) {
    own<Set>(vm, copy)->table = TRY(whole_storage(vm, overlay, words));
  } else if (copy.is(Kind::List)) {
    list->storage = TRY(whole_storage(vm, overlay, larger(list->length, list->capacity)));
    list->capacity = larger(list->length, list->capacity);
  } else {
    u64 more = words_for_bytes(list->length - smaller(list->length, list->capacity));
    list->storage = TRY(whole_storage(vm, overlay, words + more));
    list->capacity += u32(more * 8);
  }
  add_to_overlay_count(vm, -1);
  return entry->copy = copy;
}

FN Value replace_overlay(Vm& vm, CopyEntry* entry) {
  return leaving_no_checkpoint(vm, [&] { return flatten_entry(vm, entry); });
}

FN Value flatten_overlay(Vm& vm, Value container) {
  if (overlay_of(vm, container)) CHECK(replace_overlay(vm, find_copy(own<Array>(vm, vm.copies), container.offset())));
  return container;
}

// The storage of an object of the image that is large enough for an overlay; else Empty.
static FN Value large_storage(const Vm& vm, Value object) {
  Value storage = empty();
  if (object.is(Kind::List) || object.is(Kind::ByteArray)) storage = view<List>(vm, object)->storage;
  if (object.is(Kind::Set)) storage = view<Set>(vm, object)->table;
  if (object.is(Kind::Dict) && !view<Dict>(vm, object)->index.is_none()) storage = view<Dict>(vm, object)->entries;
  return vm.is_session || storage.is_empty() || view<Object>(vm, storage)->words < SMALLEST_OVERLAID ? empty()
                                                                                                     : storage;
}

// Adds an overlay for a container that has no copy yet. It starts with the contents of `source`, whose storage is
// `base`.
static FN Value add_overlay(Vm& vm, Value container, Value source, Value base) {
  vm.copies = TRY(with_room_for_copy(vm, vm.copies, vm.copy_count));
  Value fields = TRY(clone(vm, source)), pages = TRY(with_room_for_copy(vm, none(), 0));
  Overlay* overlay = NEED(allocate<Overlay>(vm, Kind::Array));
  *own<Object>(vm, fields) = *view<Object>(vm, container);
  *overlay = {*overlay, fields, base, pages, small_int(0), none(), small_int(0)};
  add_to_overlay_count(vm, 1);
  return record_copy(vm, container, reference_to(vm, overlay, Kind::Array));
}

// Whether the overlay's pages and their table take about a quarter of the space of a full copy, which is faster to use.
INLINE bool should_flatten(const Vm& vm, const Overlay* overlay) {
  return overlay->page_count.as_int() > 8 + view<Object>(vm, overlay->base)->words / (8 * PAGE_WORDS);
}

FN Value copy_or_overlay(Vm& vm, Value container) {
  if (UNLIKELY(stops_at_guard(vm, container))) return retry();
  Value known = may_have_copy(vm, container) ? copy_of(vm, container) : empty();
  if (known.is_empty()) {
    Value base = large_storage(vm, container);
    if (!base.is_empty()) return add_overlay(vm, container, container, base);
  } else if (!is_overlay(known) || !should_flatten(vm, own<Overlay>(vm, known))) {
    return known;
  }
  return reference_to(vm, NEED(make_private_copy(vm, container)), container.kind());
}

FN Value copy_contents(Vm& vm, Value container, Value source) {
  Value base = large_storage(vm, source);
  if (!base.is_empty() && (!may_have_copy(vm, container) || copy_of(vm, container).is_empty()))
    return add_overlay(vm, container, source, base);
  const Object* copy = NEED(make_private_copy(vm, source));
  copy_words(NEED(make_private_copy(vm, container)) + 1, copy + 1, copy->words - 1);
  return none();
}

}  // namespace snek
