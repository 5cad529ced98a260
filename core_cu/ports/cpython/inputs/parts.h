// Ways to go through the contents of the host's builtin containers.
#pragma once

#include "ports/cpython/inputs/host_layout.h"

namespace snek {

inline bool is_atom(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  return type == &PyLong_Type || type == &PyUnicode_Type || type == &PyFloat_Type || type == &PyBool_Type ||
         object == Py_None || type == &PyBytes_Type || object == Py_Ellipsis;
}

inline bool is_container(PyObject* object) {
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

// Calls visit(part, is_key) for the items of a list, tuple or dict from `first` up to `end`, while it returns true. It
// may run on any thread (see host_layout.h). A dict's deleted entries count as items.
template <class Visit>
bool visit_items(PyObject* container, Py_ssize_t first, Py_ssize_t end, Visit visit) {
  if (PyDict_CheckExact(container)) {
    for (PyObject *key, *value; PyDict_Next(container, &first, &key, &value) && first <= end;) {
      if (!visit(key, true) || !visit(value, false)) return false;
    }
    return true;
  }
  auto item = PyList_CheckExact(container) ? PyList_GetItem : PyTuple_GetItem;
  for (end = smaller(end, Py_SIZE(container)); first < end; first++) {
    if (!visit(item(container, first), false)) return false;
  }
  return true;
}

template <class Visit>
bool visit_items(PyObject* container, Visit visit) {
  return visit_items(container, 0, PY_SSIZE_T_MAX, visit);
}

// A large list, tuple or dict, divided so that several threads can read it. Any other object has no pieces.
struct Pieces {
  static constexpr Py_ssize_t ITEMS = 4096, MIN_COUNT = 4;

  explicit Pieces(PyObject* object) : container(object) {
    bool is_sequence = PyList_CheckExact(object) || PyTuple_CheckExact(object);
    Py_ssize_t items = is_sequence ? Py_SIZE(object) : PyDict_CheckExact(object) ? PyDict_Size(object) : 0;
    count = items >= MIN_COUNT * ITEMS && is_layout_known() ? items / ITEMS : 0;
  }

  template <class Visit>
  bool visit(u64 piece, Visit visit) const {
    return visit_items(container, piece * ITEMS, piece + 1 < count ? (piece + 1) * ITEMS : PY_SSIZE_T_MAX, visit);
  }

  PyObject* container;
  u64 count;
};

}  // namespace snek
