// Encodes a batch's inputs, and decodes its results.
#include "ports/cpython/decoder.h"
#include "ports/cpython/encoder.h"
#include "ports/cpython/functions.h"

namespace snek {

// Builds each input in an empty heap, so that a task takes it by copying the words.
class InputPacker {
 public:
  InputPacker(const Image& image, PyObject* known, PyObject* classes, u64 first_word, const BufferView& seen)
      : encoder_(known, classes),
        first_word_(first_word),
        seen_(static_cast<SeenInput*>(seen.buf)),
        seen_count_(seen.len / sizeof(SeenInput)) {
    vm_.image = image.data();
  }

  Value pack(PyObject* object, PackedInput& packed) {
    SeenInput* seen = nullptr;
    if (Py_REFCNT(object) > 1 && seen_count_) {
      seen = seen_ + ((reinterpret_cast<uintptr_t>(object) * 0x9e3779b97f4a7c15 >> 32) * seen_count_ >> 32);
      if (seen->object == object) return (packed = seen->packed).value;
    }
    for (;; heap_.resize(larger(heap_.size() * 4, size_t(smaller(vm_.wanted, u64(LARGEST_HEAP_WORDS)))))) {
      if (heap_.size() > 4 * u64(LARGEST_HEAP_WORDS)) return PyErr_NoMemory(), error();
      vm_.initial_heap = heap_.data(), vm_.initial_heap_words = u32(smaller(heap_.size(), size_t(LARGEST_HEAP_WORDS)));
      reset_interpreter(vm_, {UNLIMITED_STEPS, LARGEST_HEAP_WORDS});
      vm_.next_serial = FIRST_SERIAL;
      Value value = encoder_.encode(vm_, object);
      if (value == retry()) continue;
      CHECK(value);
      packed = {value, first_word_ + words.size(), vm_.top};
      words.insert(words.end(), heap_.data(), heap_.data() + vm_.top);
      if (vm_.top && seen) *seen = {object, packed};
      return value;
    }
  }

  std::vector<u64> words;

 private:
  // The serial numbers of input objects start far above those that the task itself will assign.
  static constexpr u32 FIRST_SERIAL = 3u << 24;

  Vm vm_ = {};
  Encoder encoder_;
  std::vector<u64> heap_ = std::vector<u64>(1 << 12);
  u64 first_word_;
  SeenInput* seen_;
  u64 seen_count_;
};

PyObject* encode_inputs(PyObject*, PyObject* args) {
  constexpr Py_ssize_t LOOK_AHEAD = 8;
  PyObject *capsule, *inputs, *known, *classes;
  Py_ssize_t first = 0, count = PY_SSIZE_T_MAX;
  unsigned long long first_word = 0;
  BufferView seen;
  if (!PyArg_ParseTuple(args, "OO!O!O!|nnKw*", &capsule, &PyList_Type, &inputs, &PyDict_Type, &known, &PyDict_Type,
                        &classes, &first, &count, &first_word, &seen))
    return nullptr;
  const auto* image = image_in(capsule);
  count = larger(smaller(count, PyList_Size(inputs) - first), Py_ssize_t(0));
  Reference index(image ? PyBytes_FromStringAndSize(nullptr, count * sizeof(PackedInput)) : nullptr);
  Reference foreign(index ? PyList_New(0) : nullptr);
  if (!foreign) return nullptr;
  PackedInput* packed = reinterpret_cast<PackedInput*>(PyBytes_AsString(index.get()));
  InputPacker packer(**image, known, classes, first_word, seen);
  for (Py_ssize_t number = 0; number < count; number++) {
    if (number % 4096 == 0 && PyErr_CheckSignals() < 0) return nullptr;
    if (first + count > PyList_Size(inputs)) return PyErr_Format(PyExc_RuntimeError, "the inputs changed size");
    if (number + LOOK_AHEAD < count) __builtin_prefetch(PyList_GetItem(inputs, first + number + LOOK_AHEAD));
    if (!packer.pack(PyList_GetItem(inputs, first + number), packed[number]).failed()) continue;
    packed[number] = {none(), 0, 0};
    Reference position(PyErr_Occurred() ? nullptr : PyLong_FromSsize_t(first + number));
    if (!position || PyList_Append(foreign.get(), position.get()) < 0) return nullptr;
  }
  Reference words(
      PyBytes_FromStringAndSize(reinterpret_cast<const char*>(packer.words.data()), packer.words.size() * 8));
  return words ? PyTuple_Pack(3, index.get(), words.get(), foreign.get()) : nullptr;
}

static const PackedResult* select_result(Decoder& decoder, const BufferView& arena, u64 offset) {
  const PackedResult* packed = reinterpret_cast<const PackedResult*>(arena.words() + offset);
  if (offset >= arena.size() || packed->words > arena.size() - offset) {
    PyErr_SetString(PyExc_ValueError, "a result lies outside the arena");
    return nullptr;
  }
  decoder.set_heap(arena.words() + offset, packed->words, packed->copies);
  return packed;
}

// A large batch often returns the same few ints many times, and looking one up is cheaper than allocating it.
class IntCache {
 public:
  explicit IntCache(Py_ssize_t results) : known_(results > 1 << 18 ? SIZE : 0) {}

  PyObject* object_for(i64 number) {
    if (u64(number + SIZE / 2) >= known_.size()) return PyLong_FromLongLong(number);
    Reference& known = known_[number + SIZE / 2];
    if (!known) known = Reference(PyLong_FromLongLong(number));
    return Py_XNewRef(known.get());
  }

 private:
  static constexpr i64 SIZE = 1 << 17;
  std::vector<Reference> known_;
};

PyObject* decode_values(PyObject*, PyObject* args) {
  PyObject *capsule, *rebuilder;
  BufferView outcomes, summaries, arena;
  if (!PyArg_ParseTuple(args, "Oy*y*y*O", &capsule, &outcomes, &summaries, &arena, &rebuilder)) return nullptr;
  const auto* image = image_in(capsule);
  Reference values(image ? PyList_New(smaller(outcomes.size(), summaries.size())) : nullptr);
  if (!values) return nullptr;
  Decoder decoder((*image)->data(), rebuilder);
  // The cycle collector would walk the growing list again and again.
  bool collected = PyGC_Disable();
  Py_ssize_t task = 0, count = PyList_Size(values.get());
  IntCache ints(count);
  for (; task < count && (task % 4096 || PyErr_CheckSignals() == 0); task++) {
    Value value = {outcomes.words()[task]};
    if (Ending(summaries.words()[task] & ENDING_MASK) != Ending::Immediate) {
      const PackedResult* packed = select_result(decoder, arena, value.bits);
      if (!packed) break;
      value = packed->value;
    }
    Reference object = value.is_int() ? Reference(ints.object_for(value.as_int()))
                                      : decoder.decode(value, summaries.words()[task] >> ENDING_BITS);
    if (!object) break;
    PyList_SetItem(values.get(), task, object.release());
  }
  if (collected) PyGC_Enable();
  return task == count ? values.release() : nullptr;
}

PyObject* decode_result(PyObject*, PyObject* args) {
  PyObject *capsule, *rebuilder;
  unsigned long long offset;
  unsigned int part;
  BufferView arena;
  if (!PyArg_ParseTuple(args, "Oy*KIO", &capsule, &arena, &offset, &part, &rebuilder)) return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  Decoder decoder((*image)->data(), rebuilder);
  const PackedResult* packed = select_result(decoder, arena, offset);
  if (!packed) return nullptr;
  if (part == 0 || part >= WORDS_OF<PackedResult>)
    return PyErr_Format(PyExc_ValueError, "a result has no part %u", part);
  return decoder.decode(reinterpret_cast<const Value*>(packed)[part]).release();
}

}  // namespace snek
