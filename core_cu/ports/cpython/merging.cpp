// Adds to an image the programs that several sessions compiled at once, each on a core of its own.
//
// Each session began from an ancestor of the image, and made only code, functions and their globals. So each heap can
// be appended as it is, in parallel. Only the interning of strings must be done one session at a time.
#include "image/link.h"
#include "image/pages.h"
#include "image/string_table.h"
#include "memory/collection/collector.h"
#include "objects/containers/sequence.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/thread_pool.h"

namespace snek {

struct Part {
  Vm* vm;
  std::unique_ptr<u64[]> live;
  u32 first;  // its place in the image

  template <class Visit>
  void for_each_object(u64* words, Visit visit) const {
    for (u32 offset = 0; offset < vm->top; offset += u32(words[offset]))
      visit(offset, reinterpret_cast<Object*>(words + offset));
  }

  void compact() {
    begin_collection(*vm, live.get(), vm->window);
    while (!continue_collection(*vm, 1 << 30)) continue;
  }

  void copy_to(u64* image) const {
    memcpy(image + first, live.get(), vm->top * size_t(8));
    for_each_object(image + first, [](u32, Object* object) {
      if (object->kind() == Kind::Str || object->kind() == Kind::Bytes)
        static_cast<Str*>(object)->hash = compute_hash(static_cast<Str*>(object));
    });
  }

  // Interns the part's strings. Each original Str is overwritten with the offset of its interned copy.
  void share_strings(u64* image, StringTable& strings) const {
    for_each_object(image + first, [&](u32 offset, Object* object) {
      if (object->kind() != Kind::Str) return;
      u32 known = strings.find(static_cast<Str*>(object));
      if (!known) strings.add(first + offset);
      live[offset] = known ? known : first + offset;
    });
  }

  Value moved(Value value) const {
    if (!value.is_private()) return value;
    u32 offset = value.is(Kind::Str) ? u32(live[value.offset()]) : first + value.offset();
    return reference(value.kind(), Space::Image, offset);
  }

  void relocate(u64* image) const {
    for_each_object(image + first, [&](u32, Object* object) {
      Value* fields = reinterpret_cast<Value*>(object);
      Traced traced = traced_words(object);
      for (u32 index = traced.first; index < traced.end; index += traced.step) fields[index] = moved(fields[index]);
    });
  }
};

static std::shared_ptr<Image> merge_all(const Image& base, std::vector<Part>& parts) {
  auto for_each_part = [&](auto work) { parallel_for(parts.size(), 1, [&](u64 number, u64) { work(parts[number]); }); };
  for (Part& part : parts) part.live.reset(new u64[part.vm->top]);
  for_each_part([](Part& part) { prefer_huge_pages(part.live.get(), part.vm->top), part.compact(); });
  u64 size = base.size();
  for (Part& part : parts) part.first = u32(size), size += part.vm->top;
  if (size > LARGEST_HEAP_WORDS) throw std::bad_alloc();

  auto image = std::make_shared<Image>();
  image->reserve(size + size / 8);
  prefer_huge_pages(image->data(), image->capacity());
  // Each core faults in the pages that it will fill.
  for_each_part([&](Part& part) { memset(image->data() + part.first, 0, part.vm->top * size_t(8)); });
  image->assign(base.begin(), base.end());
  image->resize(size);
  for_each_part([&](Part& part) { part.copy_to(image->data()); });
  StringTable strings(*image);
  for (Part& part : parts) part.share_strings(image->data(), strings);
  strings.store();
  for_each_part([&](Part& part) { part.relocate(image->data()); });
  for_each_part([&](Part& part) { link_part(image->data(), part.first, part.first + part.vm->top); });
  return image;
}

// Each session has made a Tuple for the next range of the image's programs. A program that it did not compile has a
// target of None.
static void take_programs(Image& image, const std::vector<Part>& parts) {
  Vm frozen = {};
  frozen.image = image.data();
  Items places = tuple_items(frozen, frozen.header().programs);
  Value* place = const_cast<Value*>(places.data);
  for (const Part& part : parts) {
    for (Value program : tuple_items(frozen, part.moved(part.vm->result))) {
      if (place != places.end() && !tuple_items(frozen, program)[1].is_none()) *place = program;
      place += place != places.end();
    }
  }
}

PyObject* merge_sessions(PyObject*, PyObject* args) {
  PyObject *capsule, *list;
  const auto* base = PyArg_ParseTuple(args, "OO!", &capsule, &PyList_Type, &list) ? image_in(capsule) : nullptr;
  if (!base) return nullptr;
  std::vector<std::unique_ptr<Session>> sessions;
  std::vector<Part> parts;
  for (Py_ssize_t number = 0; number < PyList_Size(list); number++) {
    if (!sessions.emplace_back(take_session(PyList_GetItem(list, number)))) return nullptr;
    parts.push_back({&sessions.back()->vm, nullptr, 0});
  }
  std::shared_ptr<Image> image = merge_all(**base, parts);
  take_programs(*image, parts);
  parallel_for(sessions.size(), 1, [&](u64 number, u64) { sessions[number].reset(), parts[number].live.reset(); });
  return enclose_image(image);
}

}  // namespace snek
