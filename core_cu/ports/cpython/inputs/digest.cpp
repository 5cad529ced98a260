// The digest of plain data, which shows whether the data has changed since an image was made of it.
#include <atomic>
#include <cstring>
#include <unordered_map>
#include <vector>

#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/parts.h"
#include "ports/cpython/thread_pool.h"

namespace snek {
namespace {

constexpr u64 END = 1, MET_BEFORE = 2, LEFT_FOR_LATER = 3;
// The sharing of longer texts is part of the digest.
constexpr Py_ssize_t LONGEST_UNSHARED_TEXT = 4096;

struct Hash {
  // For any one word this is a permutation of the state, so a difference is lost only by chance.
  void mix(u64 word) {
    u64 first = (state[0] ^ word) * 0x9e3779b97f4a7c15, second = state[1] * 0xd6e8feb86659fd93;
    first ^= first >> 29;
    state[0] = (second ^ second >> 32) + first * 0xbf58476d1ce4e5b9, state[1] = first;
  }

  bool mix_bytes(const void* bytes, size_t size) {
    const u8* data = static_cast<const u8*>(bytes);
    mix(size);
    u64 word;
    for (; size >= 8; data += 8, size -= 8) memcpy(&word, data, 8), mix(word);
    for (word = 0; size--;) word = word << 8 | data[size];
    return mix(word), true;
  }

  // False, with an exception set, if it fails.
  bool mix_utf8(PyObject* text) {
    Py_ssize_t size;
    if (const char* utf8 = PyUnicode_AsUTF8AndSize(text, &size)) return mix_bytes(utf8, size);
    PyErr_Clear();
    Reference bytes(PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass"));
    return bytes && mix_bytes(PyBytes_AsString(bytes.get()), PyBytes_Size(bytes.get()));
  }

  // Mixes a short text, a number of one word or a constant, on any thread. For another object it only returns false.
  bool mix_small_atom(PyObject* object) {
    PyTypeObject* type = Py_TYPE(object);
    u64 label = reinterpret_cast<uintptr_t>(type);
    if (type == &PyUnicode_Type) {
      HostText text = host_text(object);
      return text.data && text.length <= LONGEST_UNSHARED_TEXT &&
             (mix(label + text.width), mix_bytes(text.data, text.length * text.width));
    }
    if (type == &PyLong_Type) {
      int overflow;
      i64 number = PyLong_AsLongLongAndOverflow(object, &overflow);
      return !overflow && (mix(label), mix(number), true);
    }
    if (type == &PyFloat_Type) return mix(label), mix(bits_of(PyFloat_AsDouble(object))), true;
    if (type == &PyBytes_Type)
      return Py_SIZE(object) <= LONGEST_UNSHARED_TEXT &&
             (mix(label), mix_bytes(PyBytes_AsString(object), Py_SIZE(object)));
    return is_atom(object) && (mix(label), mix(object == Py_True), true);
  }

  u64 state[2] = {0x243f6a8885a308d3, 0x13198a2e03707344};
};

// The hash of one piece of a large container, which any thread can compute. It covers the parts that are small.
class alignas(64) PieceDigest {
 public:
  void add(PyObject* part) {
    constexpr i64 MAX_PARTS = 128;
    Hash before = hash;
    size_t shared_before = shared.size();
    if (i64 budget = MAX_PARTS; add_small(part, budget)) return;
    hash = before, shared.resize(shared_before);
    hash.mix(LEFT_FOR_LATER), left.push_back(part);
  }

  Hash hash;
  u64 count = 0;                                  // of the containers that it has met
  std::vector<std::pair<PyObject*, u64>> shared;  // those that may be met again, with their numbers
  std::vector<PyObject*> left;

 private:
  // The budget also bounds the depth of the recursion.
  bool add_small(PyObject* object, i64& budget) {
    if (--budget < 0) return false;
    if (hash.mix_small_atom(object)) return true;
    if (!PyTuple_CheckExact(object) && !PyList_CheckExact(object) && !PyDict_CheckExact(object)) return false;
    hash.mix(reinterpret_cast<uintptr_t>(Py_TYPE(object))), count++;
    if (Py_REFCNT(object) > 1) shared.emplace_back(object, count);
    return visit_items(object, [&](PyObject* part, bool) { return add_small(part, budget); }) && (hash.mix(END), true);
  }
};

// A 128-bit hash of plain data, which covers its types, values, order and sharing.
class Digest : public Hash {
 public:
  // False, with an exception set, if it fails.
  bool add_all(PyObject* root) {
    if (!add(root)) return false;
    while (!path_.empty()) {
      if (PyObject* part = path_.back().next()) {
        if (!add(part)) return false;
      } else {
        mix(END);
        path_.pop_back();
      }
    }
    return true;
  }

 private:
  bool met_before(PyObject* object, u64 number) {
    auto [entry, fresh] = numbers_.try_emplace(object, number);
    if (!fresh) mix(MET_BEFORE), mix(number), mix(entry->second);
    return !fresh;
  }

  bool add_pieces(Pieces pieces) {
    std::vector<PieceDigest> digests(pieces.count);
    Reference left(PyList_New(0));
    if (!left) return false;
    std::atomic<bool> has_memory = true;
    parallel_for(pieces.count, 1, [&](u64 piece, u64) {
      try {
        pieces.visit(piece, [&](PyObject* part, bool) { return digests[piece].add(part), true; });
      } catch (const std::bad_alloc&) {
        has_memory = false;
      }
    });
    if (!has_memory) return PyErr_NoMemory();
    for (const PieceDigest& piece : digests) {
      mix(piece.hash.state[0]), mix(piece.hash.state[1]);
      for (auto [object, number] : piece.shared) met_before(object, count_ + number);
      count_ += piece.count;
      for (PyObject* part : piece.left) {
        if (PyList_Append(left.get(), part) < 0) return false;
      }
    }
    return path_.emplace_back().open(left.get());
  }

  bool add(PyObject* object) {
    if (mix_small_atom(object)) return true;
    PyTypeObject* type = Py_TYPE(object);
    bool is_short_text = type == &PyUnicode_Type && PyUnicode_GetLength(object) <= LONGEST_UNSHARED_TEXT;
    count_++;
    if (type != &PyLong_Type && !is_short_text && Py_REFCNT(object) > 1 && met_before(object, count_)) return true;
    mix(~reinterpret_cast<uintptr_t>(type));
    if (type == &PyLong_Type) {
      Reference digits(PyNumber_ToBase(object, 16));
      return digits && mix_utf8(digits.get());
    }
    if (type == &PyUnicode_Type) return mix_utf8(object);
    if (type == &PyBytes_Type) return mix_bytes(PyBytes_AsString(object), PyBytes_Size(object));
    if (Pieces pieces(object); pieces.count) return add_pieces(pieces);
    if (is_container(object)) return path_.emplace_back().open(object);
    if (type == &PyByteArray_Type) return mix_bytes(PyByteArray_AsString(object), PyByteArray_Size(object));
    if (type != &PyComplex_Type) return PyErr_Format(PyExc_TypeError, "%R is not plain data", type);
    mix(bits_of(PyComplex_RealAsDouble(object))), mix(bits_of(PyComplex_ImagAsDouble(object)));
    return true;
  }

  u64 count_ = 0;
  std::vector<Parts> path_;
  std::unordered_map<PyObject*, u64> numbers_;
};

}  // namespace

PyObject* name_programs(PyObject*, PyObject* args) {
  PyObject* texts;
  Reference names(PyArg_ParseTuple(args, "O!", &PyList_Type, &texts) ? PyList_New(PyList_Size(texts)) : nullptr);
  for (Py_ssize_t number = 0; names && number < PyList_Size(texts); number++) {
    Hash hash;
    char name[] = "<program 0123456789>";
    if (!hash.mix_utf8(PyList_GetItem(texts, number))) return nullptr;
    hash.mix(END);
    for (int digit = 0; digit < 10; digit++)
      name[9 + digit] = "0123456789abcdef"[hash.state[0] >> (60 - 4 * digit) & 15];
    if (PyList_SetItem(names.get(), number, PyUnicode_FromString(name)) < 0 || PyErr_Occurred()) return nullptr;
  }
  return names.release();
}

PyObject* digest(PyObject*, PyObject* args) {
  PyObject* data;
  Digest digest;
  if (!PyArg_ParseTuple(args, "O", &data) || !digest.add_all(data)) return nullptr;
  return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(digest.state), sizeof digest.state);
}

}  // namespace snek
