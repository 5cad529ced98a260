// Finds and measures the large objects that many inputs hold. Sizes are rough numbers of words.
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/parts.h"

namespace snek {
namespace {

// Calls visit(part) for the objects that the garbage collector would reach from this one, while it returns true. It
// runs no Python code, and does not look inside definitions.
template <class Visit>
void visit_referents(PyObject* object, Visit visit) {
  auto flags = PyType_GetFlags(Py_TYPE(object));
  if (!(flags & Py_TPFLAGS_HAVE_GC) || PyType_Check(object) || PyModule_Check(object)) return;
  if (!(flags & Py_TPFLAGS_HEAPTYPE) && PyCallable_Check(object)) return;
  auto traverse = reinterpret_cast<traverseproc>(PyType_GetSlot(Py_TYPE(object), Py_tp_traverse));
  traverse(object, [](PyObject* part, void* given) -> int { return !(*static_cast<Visit*>(given))(part); }, &visit);
}

// The size of the characters or bytes that a builtin object holds.
u64 text_words(PyObject* object) {
  if (PyUnicode_Check(object)) return PyUnicode_GetLength(object) / 8;
  return PyBytes_Check(object) || PyByteArray_Check(object) ? Py_SIZE(object) / 8 : 0;
}

u64 buffer_words(PyObject* object) {
  BufferView view;
  // The buffer of a class that is written in Python would run code.
  if (PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HEAPTYPE || !PyObject_CheckBuffer(object))
    return text_words(object);
  return PyObject_GetBuffer(object, &view, PyBUF_STRIDES) < 0 ? (PyErr_Clear(), 0) : view.size();
}

class UseCounter {
 public:
  UseCounter(Py_ssize_t min_uses, u64 min_words) : min_uses_(min_uses), min_words_(min_words) {}

  // Looks only at the first parts of an input, breadth first. Returns whether one of them is large and shared.
  bool count(PyObject* input) {
    constexpr size_t MAX_PARTS = 128, MAX_PARTS_OF_ONE = 32;
    bool has_found = false;
    near_.assign(1, input);
    for (size_t next = 0, parts = 0; next < near_.size() && parts < MAX_PARTS; next++) {
      size_t end = parts + MAX_PARTS_OF_ONE;
      visit_referents(near_[next], [&](PyObject* part) {
        if (is_atom(part) && text_words(part) < min_words_) return ++parts < end;
        if (Py_REFCNT(part) < min_uses_) return near_.push_back(part), ++parts < end;
        auto [entry, is_new] = uses_.try_emplace(part, SMALL);
        if (is_new && is_large(part)) entry->second = 0, large_.push_back(part);
        if (entry->second != SMALL) entry->second++, has_found = true;
        return ++parts < end;
      });
    }
    return has_found;
  }

  PyObject* to_list() {
    // Making the list may start the garbage collector, and so run any code.
    std::vector<Reference> held;
    for (PyObject* part : large_) held.push_back(Reference::to(part));
    Reference pairs(PyList_New(0));
    for (PyObject* part : large_) {
      if (uses_[part] < min_uses_) continue;
      Reference pair(pairs ? Py_BuildValue("On", part, uses_[part]) : nullptr);
      if (!pair || PyList_Append(pairs.get(), pair.get()) < 0) return nullptr;
    }
    return pairs.release();
  }

 private:
  static constexpr Py_ssize_t SMALL = -1;

  bool is_large(PyObject* root) {
    u64 words = 0;
    for (inner_.assign(1, root); !inner_.empty() && words < min_words_;) {
      PyObject* object = inner_.back();
      inner_.pop_back();
      words += buffer_words(object);
      visit_referents(object, [&](PyObject* part) { return inner_.push_back(part), ++words < min_words_; });
    }
    return words >= min_words_;
  }

  const Py_ssize_t min_uses_;
  const u64 min_words_;
  std::unordered_map<PyObject*, Py_ssize_t> uses_;
  std::vector<PyObject*> large_, near_, inner_;
};

}  // namespace

PyObject* repeated_parts(PyObject*, PyObject* args) {
  constexpr Py_ssize_t SAMPLES = 7;
  PyObject* inputs;
  Py_ssize_t min_uses, min_words;
  if (!PyArg_ParseTuple(args, "O!nn", &PyList_Type, &inputs, &min_uses, &min_words)) return nullptr;
  Py_ssize_t count = PyList_Size(inputs);
  UseCounter trial(min_uses, min_words), whole(min_uses, min_words);
  bool has_any = false;
  for (Py_ssize_t sample = 0; sample < SAMPLES && count >= min_uses; sample++)
    has_any |= trial.count(PyList_GetItem(inputs, sample * (count - 1) / (SAMPLES - 1)));
  for (Py_ssize_t place = 0; has_any && place < count; place++) whole.count(PyList_GetItem(inputs, place));
  return whole.to_list();
}

PyObject* survey_part(PyObject*, PyObject* args) {
  constexpr u64 WORDS_OF_A_CONTAINER = 4, WORDS_OF_AN_INSTANCE = 32;  // that take as long to pack
  PyObject *transparency, *open, *root;
  if (!PyArg_ParseTuple(args, "O!OO", &PyDict_Type, &transparency, &open, &root)) return nullptr;
  Reference pieces(PyList_New(0));
  if (!pieces) return nullptr;
  u64 words = 0;
  std::unordered_set<PyObject*> met;
  std::vector<std::pair<Reference, bool>> waiting;  // with whether the object has a second reference
  auto add = [&](PyObject* part) {
    words += 1 + text_words(part);
    if (bool is_shared = Py_REFCNT(part) > 1; !is_atom(part) && (!is_shared || met.insert(part).second))
      waiting.emplace_back(Reference::to(part), is_shared);
    return true;
  };
  if (add(root), is_atom(root) && PyList_Append(pieces.get(), root) < 0) return nullptr;
  while (!waiting.empty()) {
    auto [held, is_shared] = std::move(waiting.back());
    waiting.pop_back();
    PyObject *object = held.get(), *cls = reinterpret_cast<PyObject*>(Py_TYPE(object));
    Reference is_transparent(is_container(object) ? Py_NewRef(Py_True) : stopping_at_exit([&] {
      return PyObject_GetItem(transparency, cls);
    }));
    if (!is_transparent) return nullptr;
    if (is_transparent.get() == Py_None) continue;
    if (is_shared && PyList_Append(pieces.get(), object) < 0) return nullptr;
    if (is_transparent.get() == Py_True) {
      words += is_container(object) ? WORDS_OF_A_CONTAINER : WORDS_OF_AN_INSTANCE, visit_referents(object, add);
      continue;
    }
    Reference opened(call_with(open, object));
    if (!opened) return nullptr;
    words += PyLong_AsSize_t(PyTuple_GetItem(opened.get(), 0)), add(PyTuple_GetItem(opened.get(), 1));
  }
  return Py_BuildValue("nO", Py_ssize_t(words), pieces.get());
}

}  // namespace snek
