// Copies small inputs as they are read, since their iterable may go on to change them. See pysnek/_serialize/copies.py.
#include <algorithm>
#include <vector>

#include "ports/cpython/class_codes.h"
#include "ports/cpython/functions.h"

namespace snek {
namespace {

constexpr Py_ssize_t MAX_PARTS = 128;

// Its private methods give null, with no exception, for a value that is large, holds a part twice, or has a part that
// it cannot copy.
class Copier {
 public:
  explicit Copier(PyObject* treatments) : treatments_(treatments) {}

  // `otherwise` copies what this class cannot. Gives null with an exception set if either fails.
  Reference copy_whole(PyObject* value, PyObject* otherwise) {
    parts_left_ = MAX_PARTS, seen_.clear();
    Reference made = copy(value);
    return made || PyErr_Occurred() ? std::move(made) : Reference(call_method(otherwise, "__call__", "(O)", value));
  }

 private:
  Reference copy(PyObject* value) {
    if (PyLong_CheckExact(value) || PyFloat_CheckExact(value) || PyUnicode_CheckExact(value) || value == Py_None ||
        PyBool_Check(value) || PyBytes_CheckExact(value))
      return Reference::to(value);
    if (PyTuple_CheckExact(value)) return copy_tuple(value);
    if (PyList_CheckExact(value)) return is_new(value) ? copy_list(value) : Reference();
    if (PyDict_CheckExact(value)) return is_new(value) ? copy_dict(value) : Reference();
    if (PyAnySet_CheckExact(value)) return PyFrozenSet_Check(value) || is_new(value) ? copy_set(value) : Reference();
    auto type = reinterpret_cast<PyObject*>(Py_TYPE(value));
    Reference treatment(stopping_at_exit([&] { return PyObject_GetItem(treatments_, type); }));
    switch (treatment ? Treatment(PyLong_AsLong(treatment.get())) : Treatment::Unknown) {
      case Treatment::Shared: return Reference::to(value);
      case Treatment::PlainInstance: return is_new(value) ? copy_instance(value) : Reference();
      case Treatment::NamedTuple: return copy_tuple(value).get() == value ? Reference::to(value) : Reference();
      default: return Reference();
    }
  }

  bool is_new(PyObject* value) {
    if (std::find(seen_.begin(), seen_.end(), value) != seen_.end()) return false;
    seen_.push_back(value);
    return true;
  }

  // Also bounds the depth of the recursion.
  bool has_room(Py_ssize_t parts) { return (parts_left_ -= parts) >= 0; }

  Reference copy_tuple(PyObject* tuple) {
    Py_ssize_t size = PyTuple_Size(tuple);
    if (!has_room(size)) return Reference();
    Reference made;
    for (Py_ssize_t i = 0; i < size; i++) {
      Reference item = copy(PyTuple_GetItem(tuple, i));
      if (!item) return item;
      if (!made && item.get() != PyTuple_GetItem(tuple, i)) {
        if (!(made = Reference(PyTuple_New(size)))) return made;
        for (Py_ssize_t j = 0; j < size; j++) PyTuple_SetItem(made.get(), j, Py_NewRef(PyTuple_GetItem(tuple, j)));
      }
      if (made) PyTuple_SetItem(made.get(), i, item.release());
    }
    return made ? std::move(made) : Reference::to(tuple);
  }

  Reference copy_list(PyObject* list) {
    if (!has_room(PyList_Size(list))) return Reference();
    Reference made(PyList_GetSlice(list, 0, PY_SSIZE_T_MAX));
    for (Py_ssize_t i = 0; made && i < PyList_Size(made.get()); i++) {
      Reference item = copy(PyList_GetItem(made.get(), i));
      if (!item) return item;
      PyList_SetItem(made.get(), i, item.release());
    }
    return made;
  }

  Reference copy_dict(PyObject* dict) {
    if (!has_room(PyDict_Size(dict))) return Reference();
    Reference made(PyDict_Copy(dict));
    PyObject *key, *value;
    for (Py_ssize_t place = 0; made && PyDict_Next(made.get(), &place, &key, &value);) {
      if (copy(key).get() != key) return Reference();
      Reference item = copy(value);
      if (!item || (item.get() != value && PyDict_SetItem(made.get(), key, item.get()) < 0)) return Reference();
    }
    return made;
  }

  Reference copy_set(PyObject* set) {
    if (!has_room(PySet_Size(set))) return Reference();
    Reference members(PySequence_List(set));
    if (!members) return members;
    for (Py_ssize_t i = 0; i < PyList_Size(members.get()); i++) {
      if (PyObject* member = PyList_GetItem(members.get(), i); copy(member).get() != member) return Reference();
    }
    return PyFrozenSet_Check(set) ? Reference::to(set) : Reference(PySet_New(set));
  }

  Reference copy_instance(PyObject* instance) {
    Reference attributes(PyObject_GenericGetDict(instance, nullptr));
    if (!attributes || !is_new(attributes.get()) || !(attributes = copy_dict(attributes.get()))) return Reference();
    Reference made(PyType_GenericAlloc(Py_TYPE(instance), 0));
    if (made && PyObject_GenericSetDict(made.get(), attributes.get(), nullptr) < 0) return Reference();
    return made;
  }

  PyObject* treatments_;
  Py_ssize_t parts_left_ = 0;
  std::vector<PyObject*> seen_;
};

}  // namespace

PyObject* copy_one(PyObject*, PyObject* args) {
  PyObject *value, *treatments, *otherwise;
  if (!PyArg_UnpackTuple(args, "copy_one", 3, 3, &value, &treatments, &otherwise)) return nullptr;
  return Copier(treatments).copy_whole(value, otherwise).release();
}

PyObject* copy_each(PyObject*, PyObject* args) {
  PyObject *iterable, *treatments, *otherwise;
  if (!PyArg_ParseTuple(args, "OOO", &iterable, &treatments, &otherwise)) return nullptr;
  Reference copies(PyList_New(0));
  Reference iterator(stopping_at_exit([&] { return PyObject_GetIter(iterable); }));
  if (!copies || !iterator) return nullptr;
  Copier copier(treatments);
  while (Reference item{stopping_at_exit([&] { return PyIter_Next(iterator.get()); })}) {
    Reference copy = copier.copy_whole(item.get(), otherwise);
    if (!copy || PyList_Append(copies.get(), copy.get()) < 0 || PyErr_CheckSignals() < 0) return nullptr;
  }
  return PyErr_Occurred() ? nullptr : copies.release();
}

}  // namespace snek
