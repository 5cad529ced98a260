// The pre-scan of the host's data before it is encoded. It finds which parts the encoder can take.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <unordered_map>
#include <vector>

#include "ports/cpython/class_codes.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/common_parts.h"
#include "ports/cpython/inputs/parts.h"
#include "ports/cpython/thread_pool.h"

namespace snek {

// Distinguishes plain objects, which the encoder can copy whole, from foreign ones, which it cannot.
class Prescan {
 public:
  Prescan(PyObject* judge, PyObject* definitions, CommonParts common)
      : judge_(judge), definitions_(definitions), common_(common) {}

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
  struct Verdict {
    Classification classification = Classification::Foreign;
    Reference state_of;
    bool can_be_key = false;
  };
  struct Open {
    Parts parts;
    State* state;
    bool in_key;
  };

  bool has_plain_parts(PyObject* object, u32 depth, bool in_key, bool is_shared, i64& budget) const {
    constexpr u32 DEEPEST = 16;
    if (!in_key && common_.find(object)) return true;
    auto is_plain_part = [&](PyObject* part, bool as_key) {
      if (is_shared && --budget < 0) return false;
      return is_atom(part) ||
             (depth < DEEPEST && has_plain_parts(part, depth + 1, as_key, is_shared || Py_REFCNT(part) > 1, budget));
    };
    if (PyAnySet_CheckExact(object) && is_layout_known()) {
      const HostSet& set = *reinterpret_cast<const HostSet*>(object);
      return std::all_of(set.begin(), set.end(), [&](const HostSet::Entry& entry) {
        return is_plain_part(entry.is_live() ? entry.key : Py_None, true);
      });
    }
    if (!PyList_CheckExact(object) && !PyTuple_CheckExact(object) && !PyDict_CheckExact(object)) {
      auto known = verdicts_.find(Py_TYPE(object));
      if (known == verdicts_.end() || (in_key && !known->second.can_be_key)) return false;
      Classification verdict = known->second.classification;
      if (verdict != Classification::NamedTuple) return verdict == Classification::PlainState;
    }
    return visit_items(object, [&](PyObject* part, bool is_key) { return is_plain_part(part, in_key || is_key); });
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

  const Verdict& classify(PyTypeObject* type) {
    auto [entry, fresh] = verdicts_.try_emplace(type);
    Verdict& verdict = entry->second;
    if (!fresh || judge_ == Py_None) return verdict;
    if (Reference answer{call_with(judge_, reinterpret_cast<PyObject*>(type))}) {
      verdict = {Classification(PyLong_AsLong(PyTuple_GetItem(answer.get(), 0))),
                 Reference::to(PyTuple_GetItem(answer.get(), 1)), PyTuple_GetItem(answer.get(), 2) == Py_True};
    }
    return verdict;
  }

  bool enter(PyObject* object, bool in_key) {
    if (!in_key && common_.find(object)) return true;
    bool is_shared = Py_REFCNT(object) > 1;  // An object with one reference cannot be met twice.
    if (is_container(object)) return descend(object, object, in_key, is_shared);
    if (PyByteArray_CheckExact(object) || PyComplex_CheckExact(object)) return !in_key;
    Reference held = Reference::to(object);  // Python code may run
    const auto& [verdict, state_of, can_be_key] = classify(Py_TYPE(object));
    if (in_key && !can_be_key) return false;
    if (verdict == Classification::PlainState) return true;
    if (verdict == Classification::AnyState) {
      auto met = is_shared ? states_.find(reinterpret_cast<uintptr_t>(object)) : states_.end();
      if (met != states_.end() && met->second != State::Unknown) return descend(object, nullptr, false, true);
      Reference state(call_with(state_of.get(), object));
      // The steps that rebuild an odd instance will succeed, or say what is wrong with it.
      if (!state && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
      return state && state.get() != Py_None && descend(object, state.get(), false, is_shared);
    }
    if (verdict == Classification::Definition) {
      Reference key(PyLong_FromVoidPtr(object));
      return key && PyDict_SetItem(definitions_, key.get(), object) == 0;
    }
    if (verdict == Classification::NamedTuple) return descend(object, object, in_key, is_shared);
    Reference attributes(verdict == Classification::PlainInstance ? PyObject_GenericGetDict(object, nullptr) : nullptr);
    return attributes && PyDict_CheckExact(attributes.get()) && descend(object, attributes.get(), false, is_shared);
  }

  // `container` has the object's parts. It is not used if the object has been met before.
  bool descend(PyObject* object, PyObject* container, bool in_key, bool is_shared) {
    State* state = nullptr;
    if (is_shared) {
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
  CommonParts common_;
  std::vector<Open> path_;
  std::vector<State*> entered_;
  std::unordered_map<uintptr_t, State> states_;
  std::unordered_map<PyTypeObject*, Verdict> verdicts_;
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

static bool has_only_plain_pieces(const Prescan& prescan, Pieces pieces) {
  if (!pieces.count) return false;
  std::atomic<bool> is_plain = true;
  auto test = [&](PyObject* part, bool is_key) { return prescan.is_surely_plain(part, is_key); };
  parallel_for(pieces.count, 1, [&](u64 piece, u64) {
    if (is_plain && !pieces.visit(piece, test)) is_plain = false;
  });
  return is_plain;
}

PyObject* foreign_places(PyObject*, PyObject* args) {
  PyObject *container, *judge = Py_None, *definitions = nullptr;
  BufferView common;
  if (!PyArg_ParseTuple(args, "O|y*OO!", &container, &common, &judge, &PyDict_Type, &definitions)) return nullptr;
  if (!is_container(container) || (judge != Py_None && !definitions))
    return PyErr_Format(PyExc_TypeError, "expected a builtin container, and a dict with a judge");
  Parts parts;
  Reference places(parts.open(container) ? PyList_New(0) : nullptr);
  if (!places) return nullptr;
  Prescan prescan(judge, definitions, CommonParts(common));
  if (PyList_CheckExact(container)) return scan_list(prescan, container, places.get()) ? places.release() : nullptr;
  if (has_only_plain_pieces(prescan, Pieces(container))) return places.release();
  for (Py_ssize_t place = 0; PyObject* part = parts.next(); place++) {
    if (place % 4096 == 4095 && PyErr_CheckSignals() < 0) return nullptr;
    if (!is_atom(part) && !add_if_foreign(prescan, part, parts.gave_key(), place, places.get())) return nullptr;
  }
  return places.release();
}

}  // namespace snek
