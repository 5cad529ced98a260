// The fast path of the decoder. It makes the common results in one pass: builtin data and instances of simple classes,
// with no cycle and little depth. It leaves any other result to the general Decoder.
//
// It needs one more method of the rebuilder:
//   direct_form(cls) gives None if the general decoder must make the class's instances, and otherwise one of:
//   (base, frozenset)   the builtin class whose __new__ makes them, and the attributes that only code can set;
//   (maker, tuple)      for an immutable value such as a date, a function that takes the class and the named slots.
#pragma once

#include "ports/cpython/results/decoder.h"

namespace snek {

class TreeDecoder {
 public:
  // `count` is how many results it is expected to decode. They must all stay in memory while it lives.
  TreeDecoder(const u64* image, PyObject* rebuilder, u64 count);
  ~TreeDecoder() { forget(); }

  // These give null with an exception set if they fail. `steps` is as for Decoder::decode().
  Reference decode(const PackedResult* packed, Value field, u64 steps = 0);
  Reference decode_immediate(Value value) { return Reference(immediate(value)); }

 private:
  // Dicts with the same keys, which are all strings, are copied from one template. They share its keys.
  struct Template {
    Reference dict;
    std::vector<std::pair<const Str*, Reference>> keys;
  };
  struct Form {
    Reference cls, base, maker, names;  // it has a base, a maker, or neither
    std::vector<u32> slots;             // that the maker takes
  };
  struct Constant {
    Value value = none();
    Reference object;
    bool is_known = false;  // as one of the caller's own objects
  };

  // Each of these gives a new reference. It gives null with no exception set for what it leaves to the general decoder.
  PyObject* immediate(Value value);
  PyObject* part(Value value, u32 depth, bool in_key);
  PyObject* constant(Value value);
  PyObject* object(Value value, u32 depth, bool in_key);
  PyObject* sequence(Value value, u32 depth, bool in_key);
  PyObject* dict(Value value, u32 depth);
  PyObject* filled_template(const Template& known, Value dict, u32 depth);
  PyObject* set(Value value, u32 depth);
  PyObject* instance(Value value, u32 depth, bool in_key);
  PyObject* immutable_value(const Instance* source, const Form& form, u32 depth);

  bool has_time();
  bool has_maker(Value instance);
  bool is_constant(Value value, u32 depth = 0);
  Reference key(Value value, u32 depth);
  const Template* template_for(Value dict);
  const Form* form_of(Value cls);
  bool set_attribute(PyObject* instance, const Form& form, Value name, Value value, u32 depth);
  Decoder& general();
  void forget();

  static constexpr u32 DEEPEST = 32;
  static constexpr i64 CACHED_INTS = 1 << 17;

  Vm vm_ = {};
  PyObject* rebuilder_;
  const u64 count_;
  u32 cache_bits_ = 0;
  Decoder general_;
  bool general_has_heap_ = false;
  CpuTimeBudget time_;
  u32 unchecked_calls_ = 0;
  // The objects of the current result by heap offset, and the offsets that are in use.
  std::unique_ptr<PyObject* [], decltype(&free)> made_ { nullptr, free };
  u32 capacity_ = 0;
  std::vector<u32> offsets_;
  // A large batch often returns the same few ints many times, and looking one up is cheaper than allocating it.
  std::vector<Reference> ints_;
  std::vector<Constant> constants_;  // a direct-mapped cache of the image's objects
  std::vector<u64> key_hashes_;      // likewise, of the key sequences that have been seen once
  std::unordered_map<u64, Template> templates_;
  const Template* last_template_ = nullptr;
  std::unordered_map<u32, Form> forms_;
};

}  // namespace snek
