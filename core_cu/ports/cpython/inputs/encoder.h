// Builds, in an interpreter's heap, a copy of CPython objects, with their sharing and their cycles.
#pragma once

#include <unordered_map>
#include <vector>

#include "memory/heap.h"
#include "ports/cpython/inputs/common_parts.h"

namespace snek {

class Encoder {
 public:
  // `known` maps the id of a host object to the bits of the Value that stands for it in the image. `classes` maps the
  // id of a class to those bits and a function that gives an instance's payload and attributes. The function is None if
  // all the state is in the items of a tuple, or else in __dict__.
  //
  // A concurrent encoder only reads, so it may run on any thread (see host_layout.h). It defers for what needs more.
  Encoder(PyObject* known, PyObject* classes, CommonParts common = {}, bool is_concurrent = false)
      : known_(known), classes_(classes), common_(common), is_concurrent_(is_concurrent) {}

  // Defers for an object that is not builtin data, in `known`, or an instance of one of `classes`, and for a key whose
  // hash needs Python code. If it returns error(), a Python exception is set.
  Value encode(Vm& vm, PyObject* root);

 private:
  // An object to copy and where its Value goes; or, with no object, a frozenset whose items are now complete.
  struct Work {
    PyObject* object;
    Value* place;
    bool is_shared = false;
  };
  struct Form {
    Value cls = empty();  // Empty if the class is not in `classes`
    PyObject* state_of = Py_None;
  };
  // A container that is filled once its items, which wait in scratch memory, can be hashed.
  struct PendingFill {
    Value container;
    Value* items;
    size_t count;
    PyObject* source;
  };

  Value copy_all(Vm& vm, PyObject* root);
  Value add(Vm& vm, PyObject* object, Value* place);
  Value add_key(Vm& vm, PyObject* key, Value* place);
  Value open_shared(Vm& vm, PyObject* object);
  Value open_instance(Vm& vm, PyObject* object);
  Value encode_str(Vm& vm, PyObject* object);
  Form form_of(PyTypeObject* type);
  Value open_container(Vm& vm, PyObject* object);
  Value open_sequence(Vm& vm, PyObject* object, bool is_list);
  Value open_mapping(Vm& vm, PyObject* dict, Value container);
  Value open_set(Vm& vm, PyObject* object, Kind kind);
  Value open_bounds(Vm& vm, PyObject* object, Kind kind);
  Value fill(Vm& vm, const PendingFill& filling);
  PyObject* keep(PyObject* owned);

  PyObject *known_, *classes_;
  CommonParts common_;
  bool is_concurrent_;
  Value keys_[64] = {};  // a cache of the image's strings, by the address of a key that was equal
  std::unordered_map<PyTypeObject*, Form> forms_;
  std::vector<Work> work_;
  std::vector<PendingFill> fillings_, frozen_sets_;
  std::vector<Reference> kept_;
  std::unordered_map<PyObject*, Value> copies_;
};

}  // namespace snek
