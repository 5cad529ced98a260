// Turns an interpreter's objects into CPython's, with their sharing and their cycles.
//
// Builtin data is built here. The rest is left to a rebuilder, a Python object with
//   known                                   a dict from an offset in the image to the host's object
//   make_class(name, qualname, module, ancestors)
//   begin_instance(cls)                     an empty instance, or None if it can only be made from its parts
//   finish_instance(cls, begun, payload, attributes)
//   make_slice(start, stop, step)
//   refuse(type_name, attribute)            raises for a value that cannot travel, or gives a substitute
#pragma once

#include <bitset>
#include <memory>
#include <unordered_map>
#include <vector>

#include "memory/collector.h"
#include "ports/cpython/reference.h"

namespace snek {

class Decoder {
 public:
  Decoder(const u64* image, PyObject* rebuilder);
  ~Decoder() { forget_private_objects(); }

  // What follows refers to this heap, and sees the image through this table of copies.
  void look_at(const u64* heap, u64 words, Value copies);
  // The same for a decoder's only value, which is a small part of the heap: the cost does not grow with the rest.
  void glance_at(const u64* heap, u64 words, Value copies);
  Reference decode(Value value);

 private:
  // An object whose parts are being decoded: they are parts_[first...], and their results lie in built_ likewise.
  struct Open {
    Value value;
    size_t first_part, first_built, count;
    Reference begun;
  };

  Reference small_tree(Value value, u32 depth);
  Reference small_sequence(Value value, u32 depth);
  Reference leaf(Value value);
  Reference text(Value value);
  bool refuse(const char* what);
  bool check_key(Value key);
  bool visit(Value value);
  bool begin_instance(Open& open);
  void add_instance_parts(Value value);
  Reference close(Open& open, Reference* parts);
  Reference close_instance(Open& open, Reference* parts);
  void forget_private_objects();
  std::unordered_map<u32, Reference>& map_for(Value value);
  PyObject* recall(Value value);
  void remember(Value value, PyObject* object);

  static constexpr u32 SMALL_WORDS = 1024, SMALL_DEPTH = 8;

  Vm vm_ = {};
  std::bitset<SMALL_WORDS> met_;
  PyObject* rebuilder_;
  Reference known_;
  std::vector<Open> open_;
  std::vector<Value> parts_;
  std::vector<Reference> built_;
  // By offset. After glance_at() there is none, and glanced_objects_ serves.
  std::unique_ptr<PyObject* [], decltype(&free)> private_objects_ { nullptr, free };
  u32 private_capacity_ = 0;
  std::vector<u32> remembered_;
  std::unordered_map<u32, Reference> image_objects_, image_constants_, glanced_objects_;
};

}  // namespace snek
