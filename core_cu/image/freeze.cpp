#include "image/freeze.h"

#include "image/link.h"
#include "image/pages.h"
#include "image/string_table.h"
#include "memory/copy_on_write/copies.h"
#include "objects/containers/key.h"

namespace snek {

constexpr u64 MAX_FLATTENED_WORDS = u64(1) << 28;

// Appends objects to an image. The vector moves as it grows, so objects are known by offset.
class Freezer {
 public:
  Freezer(std::vector<u64>& words, u64* heap)
      : words_(words), heap_(heap), scanned_(u32(words.size())), strings_(words) {}

  ImageHeader& header() { return *object<ImageHeader>(0); }

  template <class T>
  T* object(u32 offset) {
    return reinterpret_cast<T*>(words_.data() + offset);
  }

  u32 append(const Object* source) {
    const u64* first = reinterpret_cast<const u64*>(source);
    words_.insert(words_.end(), first, first + source->words);
    return u32(words_.size() - source->words);
  }

  // The image holds no Prefix, so this stores one as a flat Str. Many may share one buffer, so the total size is
  // limited.
  u32 append_flattened(const Prefix* source) {
    Text text = {tail_of<const u8>(reinterpret_cast<const AppendBuffer*>(heap_ + source->buffer.offset())),
                 source->length, source->wide};
    u32 count = content_words(source);
    if ((flattened_words_ += count) > MAX_FLATTENED_WORDS) throw std::bad_alloc();
    std::vector<u64> flat(WORDS_OF<Str> + count);
    Str* str = reinterpret_cast<Str*>(flat.data());
    *str = *source, str->words = u32(flat.size());
    copy_characters(str->data(), text.wide, text);
    return append_string(str);
  }

  u32 append_string(Str* source) {
    if (source->is_prefix()) return append_flattened(static_cast<Prefix*>(source));
    source->hash = compute_hash(source);
    if (u32 known = strings_.find(source)) return known;
    u32 offset = append(source);
    strings_.add(offset);
    return offset;
  }

  void forward_word(u32 index) {
    Value value = {words_[index]};
    if (!value.is_private()) return;
    Object* source = reinterpret_cast<Object*>(heap_ + value.offset());
    if (source->kind() != Kind::Forwarded) {
      if (source->kind() == Kind::Bytes) static_cast<Str*>(source)->hash = compute_hash(static_cast<Str*>(source));
      u32 offset = source->kind() == Kind::Str ? append_string(static_cast<Str*>(source)) : append(source);
      *source = {offset, u32(Kind::Forwarded)};
    }
    words_[index] = reference(value.kind(), Space::Image, source->words).bits;
  }

  void trace(u32 offset) {
    Traced traced = traced_words(object<Object>(offset));
    for (u32 index = traced.first; index < traced.end; index += traced.step) forward_word(offset + index);
    if (object<Object>(offset)->kind() != Kind::FrozenSet) return;
    Set* set = object<Set>(offset);
    set->hash = hash_of_entries(tail_of<SetEntry>(object<Object>(set->table.offset())), set->mask + 1, set->count);
  }

  void finish() {
    for (; scanned_ < words_.size(); scanned_ += object<Object>(scanned_)->words) trace(scanned_);
    strings_.store();
  }

 private:
  std::vector<u64>& words_;
  u64* heap_;
  u32 scanned_;
  StringTable strings_;
  u64 flattened_words_ = 0;
};

constexpr u32 FIRST_HEADER_VALUE = offsetof(ImageHeader, strings) / 8;

std::shared_ptr<std::vector<u64>> first_image() {
  auto image = std::make_shared<std::vector<u64>>(WORDS_OF<ImageHeader>, none().bits);
  std::fill_n(image->begin(), FIRST_HEADER_VALUE, 0);
  Freezer freezer(*image, nullptr);
  freezer.header().recursion_limit = 1000;
  Object tuple = {WORDS_OF<Tuple>, u32(Kind::Tuple)};
  freezer.append(&tuple);
  for (i32 character = -1; character < 256; character++) {
    u64 length = character >= 0;
    u64 words[] = {u64(Kind::Str) << 32 | (WORDS_OF<Str> + length), length, u64(character)};
    freezer.append_string(reinterpret_cast<Str*>(words));
  }
  freezer.finish();
  return image;
}

std::shared_ptr<std::vector<u64>> freeze_heap(Vm& vm, Value classes, Value programs) {
  auto image = std::make_shared<std::vector<u64>>();
  image->reserve(size_t(vm.header().words) + vm.top);
  prefer_huge_pages(image->data(), image->capacity());
  image->assign(vm.image, vm.image + vm.header().words);
  Freezer freezer(*image, vm.heap);
  ImageHeader& header = freezer.header();
  header.generation++;
  header.next_serial = vm.next_serial, header.recursion_limit = u32(vm.recursion_limit);
  header.classes = classes, header.programs = programs;
  for (u32 index = FIRST_HEADER_VALUE; index < WORDS_OF<ImageHeader>; index++) freezer.forward_word(index);
  const Array* copies = view<Array>(vm, vm.copies.is_none() ? empty_tuple() : vm.copies);
  for (u32 index = 0; index < copies->length() / 2; index++) {
    CopyEntry entry = copy_entries(copies)[index];
    if (entry.copy.is_empty()) continue;
    u32 offset = u32(entry.original.as_int());
    memcpy(freezer.object<u64>(offset), own<u64>(vm, entry.copy), own<Object>(vm, entry.copy)->words * size_t(8));
    freezer.trace(offset);
  }
  freezer.finish();
  link_image(image->data());
  return image;
}

}  // namespace snek
