// The pre-scan of the host's data before it is encoded. It finds which parts the encoder can take, and computes a
// digest that shows whether the data has changed.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <unordered_map>
#include <vector>

#include "ports/cpython/class_codes.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/host_layout.h"
#include "ports/cpython/thread_pool.h"

namespace snek {

static bool is_atom(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  return type == &PyLong_Type || type == &PyUnicode_Type || type == &PyFloat_Type || type == &PyBool_Type ||
         object == Py_None || type == &PyBytes_Type || object == Py_Ellipsis;
}

static bool is_container(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  return type == &PyTuple_Type || type == &PyList_Type || type == &PyDict_Type || type == &PySet_Type ||
         type == &PyFrozenSet_Type || type == &PyRange_Type || type == &PySlice_Type;
}

// Iterates over the contents of one builtin container.
class Parts {
 public:
  // False, with an exception set, if it fails.
  bool open(PyObject* container) {
    is_set_ = PyAnySet_Check(container);
    if (is_set_) {
      held_ = Reference(PySequence_List(container));
    } else if (PyRange_Check(container) || PySlice_Check(container)) {
      held_ = Reference(Py_BuildValue("NNN", PyObject_GetAttrString(container, "start"),
                                      PyObject_GetAttrString(container, "stop"),
                                      PyObject_GetAttrString(container, "step")));
    } else {
      held_ = Reference::to(container);
    }
    return bool(held_);
  }

  // Null at the end.
  PyObject* next() {
    PyObject *held = held_.get(), *key;
    if (value_) return std::exchange(value_, nullptr);
    if (PyDict_CheckExact(held)) return PyDict_Next(held, &position_, &key, &value_) ? key : nullptr;
    if (position_ >= Py_SIZE(held)) return nullptr;
    return PyList_CheckExact(held) ? PyList_GetItem(held, position_++) : PyTuple_GetItem(held, position_++);
  }

  bool gave_key() const { return is_set_ || value_; }

 private:
  Reference held_;
  Py_ssize_t position_ = 0;
  PyObject* value_ = nullptr;
  bool is_set_ = false;
};

// Distinguishes plain objects, which the encoder can copy whole, from foreign ones, which it cannot.
class Prescan {
 public:
  Prescan(PyObject* judge, PyObject* definitions) : judge_(judge), definitions_(definitions) {}

  // It also returns false if it fails, and then an exception is set.
  bool is_plain(PyObject* root, bool as_key) {
    if (is_surely_plain(root, as_key)) return true;
    entered_.clear(), met_cycle_ = false;
    bool plain = enter(root, as_key);
    while (plain && !path_.empty()) {
      Open& open = path_.back();
      if (PyObject* part = open.parts.next()) {
        plain = is_atom(part) || enter(part, open.in_key || open.parts.gave_key());
      } else {
        if (open.state) *open.state = State::Plain;
        path_.pop_back();
      }
    }
    if (!plain) give_up();
    return plain;
  }

  // A quick test that keeps no memo, and so gives up on data that is deep or has large shared parts. It only reads, so
  // it may run on any thread (see host_layout.h).
  bool is_surely_plain(PyObject* root, bool as_key) const {
    constexpr i64 MAX_SHARED_PARTS = 256;
    i64 budget = MAX_SHARED_PARTS;
    return is_atom(root) || has_plain_parts(root, 0, as_key, Py_REFCNT(root) > 2, budget);
  }

 private:
  enum class State { Unknown, Open, Plain, Foreign };
  struct Open {
    Parts parts;
    State* state;
    bool in_key;
  };

  bool has_plain_parts(PyObject* object, u32 depth, bool in_key, bool is_shared, i64& budget) const {
    constexpr u32 DEEPEST = 16;
    auto is_plain_part = [&](PyObject* part, bool as_key) {
      if (is_shared && --budget < 0) return false;
      return is_atom(part) ||
             (depth < DEEPEST && has_plain_parts(part, depth + 1, as_key, is_shared || Py_REFCNT(part) > 1, budget));
    };
    if (PyDict_CheckExact(object)) {
      PyObject *key, *value;
      for (Py_ssize_t position = 0; PyDict_Next(object, &position, &key, &value);) {
        if (!is_plain_part(key, true) || !is_plain_part(value, in_key)) return false;
      }
      return true;
    }
    if (PyAnySet_CheckExact(object) && is_layout_known()) {
      const HostSet& set = *reinterpret_cast<const HostSet*>(object);
      return std::all_of(set.begin(), set.end(), [&](const HostSet::Entry& entry) {
        return is_plain_part(entry.is_live() ? entry.key : Py_None, true);
      });
    }
    bool is_list = PyList_CheckExact(object);
    if (!is_list && !PyTuple_CheckExact(object)) {
      auto known = in_key || !PyTuple_Check(object) ? classifications_.end() : classifications_.find(Py_TYPE(object));
      if (known == classifications_.end() || known->second != Classification::NamedTuple) return false;
    }
    for (Py_ssize_t index = 0; index < Py_SIZE(object); index++) {
      if (!is_plain_part(is_list ? PyList_GetItem(object, index) : PyTuple_GetItem(object, index), in_key))
        return false;
    }
    return true;
  }

  // Called when a foreign object is found. An object that seemed plain may lead through a cycle to a container that is
  // now known to be foreign, so those verdicts are dropped.
  void give_up() {
    if (met_cycle_) {
      for (State* state : entered_) *state = State::Unknown;
    }
    for (Open& open : path_) {
      if (open.state) *open.state = State::Foreign;
    }
    path_.clear();
  }

  Classification classify(PyTypeObject* type) {
    if (judge_ == Py_None) return Classification::Foreign;
    auto [entry, fresh] = classifications_.try_emplace(type, Classification::Foreign);
    if (!fresh) return entry->second;
    Reference answer(PyObject_CallFunctionObjArgs(judge_, type, nullptr));
    return entry->second = answer ? Classification(PyLong_AsLong(answer.get())) : Classification::Foreign;
  }

  bool enter(PyObject* object, bool in_key) {
    if (is_container(object)) return descend(object, object, in_key);
    if (in_key) return false;  // its hash needs Python code
    if (PyByteArray_CheckExact(object) || PyComplex_CheckExact(object)) return true;
    Classification verdict = classify(Py_TYPE(object));
    if (verdict == Classification::Definition) {
      Reference key(PyLong_FromVoidPtr(object));
      return key && PyDict_SetItem(definitions_, key.get(), object) == 0;
    }
    if (verdict == Classification::NamedTuple) return descend(object, object, false);
    Reference attributes(verdict == Classification::PlainInstance ? PyObject_GenericGetDict(object, nullptr) : nullptr);
    return attributes && PyDict_CheckExact(attributes.get()) && descend(object, attributes.get(), false);
  }

  bool descend(PyObject* object, PyObject* container, bool in_key) {
    State* state = nullptr;
    // An object with one reference cannot be met twice.
    if (Py_REFCNT(object) > 1) {
      state = &states_[reinterpret_cast<uintptr_t>(object) | in_key];
      met_cycle_ |= *state == State::Open;
      if (*state != State::Unknown) return *state != State::Foreign;
      *state = State::Open;
      entered_.push_back(state);
    }
    path_.push_back({Parts(), state, in_key});
    return path_.back().parts.open(container);
  }

  PyObject *judge_, *definitions_;
  std::vector<Open> path_;
  std::vector<State*> entered_;
  std::unordered_map<uintptr_t, State> states_;
  std::unordered_map<PyTypeObject*, Classification> classifications_;
  bool met_cycle_ = false;
};

static bool add_if_foreign(Prescan& prescan, PyObject* part, bool is_key, Py_ssize_t place, PyObject* places) {
  if (prescan.is_plain(part, is_key)) return true;
  Reference number(PyErr_Occurred() ? nullptr : PyLong_FromSsize_t(place));
  return number && PyList_Append(places, number.get()) == 0;
}

// Goes through a list in rounds. In each, several threads try the quick test, and this one decides what they leave
// open. A round's time shows how many items the next should have.
static bool scan_list(Prescan& prescan, PyObject* list, PyObject* places) {
  using namespace std::chrono_literals;
  constexpr std::chrono::microseconds PIECE = 200us, LONGEST_ROUND = 20ms;
  constexpr Py_ssize_t LOOK_AHEAD = 16, MAX_ROUND = 1 << 20;
  std::vector<u8> is_plain;
  for (Py_ssize_t first = 0, count = 16, piece = count; (count = smaller(count, PyList_Size(list) - first)) > 0;) {
    is_plain.resize(count);
    auto start = std::chrono::steady_clock::now();
    parallel_for(count, is_layout_known() ? piece : count, [&](Py_ssize_t index, Py_ssize_t end) {
      for (; index < end; index++) {
        if (index + LOOK_AHEAD < end) __builtin_prefetch(PyList_GetItem(list, first + index + LOOK_AHEAD));
        is_plain[index] = prescan.is_surely_plain(PyList_GetItem(list, first + index), false);
      }
    });
    auto took = std::chrono::steady_clock::now() - start + 1ns;
    if (count <= piece) piece = larger(Py_ssize_t(count * PIECE / took), Py_ssize_t(1));
    for (auto open = is_plain.begin(); (open = std::find(open, is_plain.end(), false)) != is_plain.end(); open++) {
      Py_ssize_t place = first + (open - is_plain.begin());
      if (place % 4096 == 4095 && PyErr_CheckSignals() < 0) return false;
      if (place >= PyList_Size(list)) return true;
      if (!add_if_foreign(prescan, PyList_GetItem(list, place), false, place, places)) return false;
    }
    if (PyErr_CheckSignals() < 0) return false;
    first += count;
    count = std::min({16 * count, Py_ssize_t(count * LONGEST_ROUND / took) + 1, MAX_ROUND});
  }
  return true;
}

PyObject* foreign_places(PyObject*, PyObject* args) {
  PyObject *container, *judge = Py_None, *definitions = nullptr;
  if (!PyArg_ParseTuple(args, "O|OO!", &container, &judge, &PyDict_Type, &definitions)) return nullptr;
  if (!is_container(container) || (judge != Py_None && !definitions))
    return PyErr_Format(PyExc_TypeError, "expected a builtin container, and a dict with a judge");
  Parts parts;
  Reference places(parts.open(container) ? PyList_New(0) : nullptr);
  if (!places) return nullptr;
  Prescan prescan(judge, definitions);
  if (PyList_CheckExact(container)) return scan_list(prescan, container, places.get()) ? places.release() : nullptr;
  for (Py_ssize_t place = 0; PyObject* part = parts.next(); place++) {
    if (place % 4096 == 4095 && PyErr_CheckSignals() < 0) return nullptr;
    if (!is_atom(part) && !add_if_foreign(prescan, part, parts.gave_key(), place, places.get())) return nullptr;
  }
  return places.release();
}

// A 128-bit hash of plain data, which covers its types, values, order and sharing.
class Digest {
 public:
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

  bool add_text(PyObject* text) { return add_str(text) && (mix(END), true); }
  u64 word() const { return state_[0]; }
  PyObject* result() const { return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(state_), sizeof state_); }

 private:
  static constexpr u64 END = 1, MET_BEFORE = 2;

  // For any one word this is a permutation of the state, so a difference is lost only by chance.
  void mix(u64 word) {
    u64 first = (state_[0] ^ word) * 0x9e3779b97f4a7c15, second = state_[1] * 0xd6e8feb86659fd93;
    first ^= first >> 29;
    state_[0] = (second ^ second >> 32) + first * 0xbf58476d1ce4e5b9, state_[1] = first;
  }

  void mix_float(double number) { mix(bits_of(number)); }

  bool mix_bytes(const char* data, Py_ssize_t size) {
    mix(size);
    u64 word;
    for (; size >= 8; data += 8, size -= 8) memcpy(&word, data, 8), mix(word);
    word = 0;
    memcpy(&word, data, size);
    mix(word);
    return true;
  }

  bool add_int(PyObject* number) {
    int overflow;
    i64 small = PyLong_AsLongLongAndOverflow(number, &overflow);
    mix(overflow), mix(small);
    if (!overflow) return true;
    Reference digits(PyNumber_ToBase(number, 16));
    return digits && add_str(digits.get());
  }

  bool add_str(PyObject* text) {
    Py_ssize_t size;
    if (const char* utf8 = PyUnicode_AsUTF8AndSize(text, &size)) return mix_bytes(utf8, size);
    PyErr_Clear();
    Reference bytes(PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass"));
    return bytes && mix_bytes(PyBytes_AsString(bytes.get()), PyBytes_Size(bytes.get()));
  }

  bool met_before(PyObject* object) {
    count_++;
    if (Py_REFCNT(object) == 1) return false;
    auto [entry, fresh] = numbers_.try_emplace(object, count_);
    if (!fresh) mix(MET_BEFORE), mix(entry->second);
    return !fresh;
  }

  bool add(PyObject* object) {
    PyTypeObject* type = Py_TYPE(object);
    bool is_long_text = (type == &PyUnicode_Type && PyUnicode_GetLength(object) > 4096) ||
                        (type == &PyBytes_Type && PyBytes_Size(object) > 4096);
    if ((is_long_text || !is_atom(object)) && met_before(object)) return true;
    mix(reinterpret_cast<uintptr_t>(type));
    if (type == &PyLong_Type) return add_int(object);
    if (type == &PyUnicode_Type) return add_str(object);
    if (type == &PyFloat_Type) return mix_float(PyFloat_AsDouble(object)), true;
    if (type == &PyBytes_Type) return mix_bytes(PyBytes_AsString(object), PyBytes_Size(object));
    if (is_atom(object)) return mix(object == Py_True), true;
    if (is_container(object)) return path_.emplace_back().open(object);
    if (type == &PyByteArray_Type) return mix_bytes(PyByteArray_AsString(object), PyByteArray_Size(object));
    if (type != &PyComplex_Type) return PyErr_Format(PyExc_TypeError, "%R is not plain data", type);
    mix_float(PyComplex_RealAsDouble(object)), mix_float(PyComplex_ImagAsDouble(object));
    return true;
  }

  u64 state_[2] = {0x243f6a8885a308d3, 0x13198a2e03707344}, count_ = 0;
  std::vector<Parts> path_;
  std::unordered_map<PyObject*, u64> numbers_;
};

PyObject* name_programs(PyObject*, PyObject* args) {
  PyObject* texts;
  Reference names(PyArg_ParseTuple(args, "O!", &PyList_Type, &texts) ? PyList_New(PyList_Size(texts)) : nullptr);
  for (Py_ssize_t number = 0; names && number < PyList_Size(texts); number++) {
    Digest digest;
    char name[] = "<program 0123456789>";
    if (!digest.add_text(PyList_GetItem(texts, number))) return nullptr;
    for (int digit = 0; digit < 10; digit++)
      name[9 + digit] = "0123456789abcdef"[digest.word() >> (60 - 4 * digit) & 15];
    if (PyList_SetItem(names.get(), number, PyUnicode_FromString(name)) < 0 || PyErr_Occurred()) return nullptr;
  }
  return names.release();
}

PyObject* digest(PyObject*, PyObject* args) {
  PyObject* data;
  Digest digest;
  return PyArg_ParseTuple(args, "O", &data) && digest.add_all(data) ? digest.result() : nullptr;
}

}  // namespace snek
