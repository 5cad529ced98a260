// Turns an interpreter's objects into CPython's, with their sharing and their cycles.
//
// Builtin data is built here. The rest is left to a rebuilder, a Python object with
//   known                                   a dict from an offset in the image to the host's object
//   make_class(name, qualname, module, ancestors, is_in_image)
//   begin_instance(cls)                     an empty instance; or if it can only be made from its parts, None or a
//                                           frozenset with the names of the only attributes that are needed
//   finish_instance(cls, begun, payload, attributes, is_in_cycle)
//   find_function(module, code)             for a function of the image: the host's, or None
//   bind_method(function or name, owner)    a bound method, or None
//   real_scalars, real_array(element, shape, data)   make the NumPy values that hold real numbers
//   refuse(type_name, attribute, holders)   raises for a value that cannot travel, or gives a substitute
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "memory/collection/collector.h"
#include "objects/containers/sequence.h"
#include "objects/text/text.h"
#include "ports/cpython/reference.h"
#include "ports/cpython/results/safeguards.h"

namespace snek {

// These two give a new reference.
PyObject* decode_big_int(const BigInt* number);
inline PyObject* decode_str(Text text) {
  static_assert(sizeof(wchar_t) == 4);
  return text.wide ? PyUnicode_FromWideChar(reinterpret_cast<const wchar_t*>(text.data), text.length)
                   : PyUnicode_DecodeLatin1(reinterpret_cast<const char*>(text.data), text.length, nullptr);
}

class Decoder {
 public:
  Decoder(const u64* image, PyObject* rebuilder);
  ~Decoder() { forget_private_objects(); }

  // Sets the heap that later calls decode from, and the table of private copies through which they see the image.
  void set_heap(const u64* heap, u64 words, Value copies);
  // The same, for a decoder that decodes only one small value. Its cost does not grow with the size of the heap.
  void set_heap_sparse(const u64* heap, u64 words, Value copies);
  // `steps` is what the task took. The more steps, the more time its result may take to rebuild.
  Reference decode(Value value, u64 steps = 0);
  bool numpy_value(Value value, Reference& made);

 private:
  // An object whose parts are being decoded. They start at parts_[first_part], and their results at
  // built_[first_built].
  struct Open {
    Value value;
    size_t first_part, first_built, count;
    Reference begun;
  };

  template <class Item>
  struct Span {
    const Item* data;
    size_t count;
    const Item* begin() const { return data; }
    const Item* end() const { return data + count; }
  };

  // These return a container's contents, even if it has an overlay. Each call invalidates the last one's result.
  template <class Item>
  Span<Item> overlaid_items(const Overlay* overlay, size_t count);
  Span<DictEntry> dict_entries(Value dict);
  Span<SetEntry> members(Value set);
  Items items(Value sequence);

  Reference leaf(Value value);
  Reference text(Value value);
  Reference refuse(const char* what, size_t depth);
  bool visit(Value value);
  bool begin_instance(Open& open);
  void add_instance_parts(Value value);
  void keep_attributes(Open& open, PyObject* names);
  bool add_function_parts(Value value);
  bool add_method_parts(Value value);
  bool fill(PyObject* container, const Reference* parts, size_t count, bool is_dict);
  Reference close_function(const char* how, Reference* parts);
  Reference close_and_check(Open& open);
  Reference decode_graph(Value value);
  Reference close(Open& open, Reference* parts);
  Reference close_instance(Open& open, Reference* parts);
  void forget_private_objects();
  std::unordered_map<u32, Reference>& map_for(Value value);
  PyObject* recall(Value value);
  void remember(Value value, PyObject* object);

  Vm vm_ = {};
  PyObject* rebuilder_;
  Reference known_, scalar_classes_;
  CpuTimeBudget time_;
  KeyCheck keys_;
  DeallocationDepth freeing_;
  std::vector<u64> flattened_;
  std::vector<Open> open_;
  std::vector<Value> parts_;
  std::vector<Reference> built_;
  // The decoded objects, indexed by heap offset. After set_heap_sparse() this is null, and sparse_objects_ is used
  // instead.
  std::unique_ptr<PyObject* [], decltype(&free)> private_objects_ { nullptr, free };
  u32 private_capacity_ = 0;
  std::vector<u32> remembered_;
  std::unordered_map<u32, Reference> image_objects_, image_constants_, sparse_objects_;
};

}  // namespace snek
