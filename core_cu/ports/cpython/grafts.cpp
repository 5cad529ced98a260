// Adds to an image the programs that several sessions compiled at once, each on a core of its own.
//
// The sessions began from an ancestor of the image, and made only code, functions and their globals. So each one's heap
// can be appended as it lies, and only the strings must be gone through in turn.
#include "image/link.h"
#include "image/pages.h"
#include "image/string_table.h"
#include "memory/collector.h"
#include "objects/sequence.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/threads.h"

namespace snek {

struct Graft {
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

  // The original of each Str is overwritten with the offset of the one that stands for it.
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

static std::shared_ptr<Image> graft_all(const Image& stock, std::vector<Graft>& grafts) {
  auto for_each_graft = [&](auto work) { share_out(grafts.size(), 1, [&](u64 number, u64) { work(grafts[number]); }); };
  for (Graft& graft : grafts) graft.live.reset(new u64[graft.vm->top]);
  for_each_graft([](Graft& graft) { prefer_huge_pages(graft.live.get(), graft.vm->top), graft.compact(); });
  u64 size = stock.size();
  for (Graft& graft : grafts) graft.first = u32(size), size += graft.vm->top;
  if (size > LARGEST_HEAP_WORDS) throw std::bad_alloc();

  auto image = std::make_shared<Image>();
  image->reserve(size + size / 8);
  prefer_huge_pages(image->data(), image->capacity());
  // Each core brings in the pages that it will fill.
  for_each_graft([&](Graft& graft) { memset(image->data() + graft.first, 0, graft.vm->top * size_t(8)); });
  image->assign(stock.begin(), stock.end());
  image->resize(size);
  for_each_graft([&](Graft& graft) { graft.copy_to(image->data()); });
  StringTable strings(*image);
  for (Graft& graft : grafts) graft.share_strings(image->data(), strings);
  strings.store();
  for_each_graft([&](Graft& graft) { graft.relocate(image->data()); });
  for_each_graft([&](Graft& graft) { link_part(image->data(), graft.first, graft.first + graft.vm->top); });
  return image;
}

// Each session has left a Tuple for the next run of the image's programs, with a target of None where it made none.
static void take_programs(Image& image, const std::vector<Graft>& grafts) {
  Vm frozen = {};
  frozen.image = image.data();
  Items places = tuple_items(frozen, frozen.header().programs);
  Value* place = const_cast<Value*>(places.data);
  for (const Graft& graft : grafts) {
    for (Value program : tuple_items(frozen, graft.moved(graft.vm->result))) {
      if (place != places.end() && !tuple_items(frozen, program)[1].is_none()) *place = program;
      place += place != places.end();
    }
  }
}

PyObject* graft_sessions(PyObject*, PyObject* args) {
  PyObject *capsule, *list;
  const auto* stock = PyArg_ParseTuple(args, "OO!", &capsule, &PyList_Type, &list) ? image_in(capsule) : nullptr;
  if (!stock) return nullptr;
  std::vector<std::unique_ptr<Session>> sessions;
  std::vector<Graft> grafts;
  for (Py_ssize_t number = 0; number < PyList_Size(list); number++) {
    if (!sessions.emplace_back(take_session(PyList_GetItem(list, number)))) return nullptr;
    grafts.push_back({&sessions.back()->vm, nullptr, 0});
  }
  std::shared_ptr<Image> image = graft_all(**stock, grafts);
  take_programs(*image, grafts);
  share_out(sessions.size(), 1, [&](u64 number, u64) { sessions[number].reset(), grafts[number].live.reset(); });
  return enclose_image(image);
}

}  // namespace snek
