// Records what the caller's containers hold, so that a pool can capture them later as they are now.
//
// A record is a dict from the id of each container to a shallow copy of it. The copy of a plain instance is that of its
// __dict__, and a tuple is its own copy. See pysnek/_api/snapshots/records.py.
#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "ports/cpython/class_codes.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/host_layout.h"
#include "ports/cpython/thread_pool.h"

namespace snek {
namespace {

constexpr Py_ssize_t ITEMS_FOR_A_CONTAINER = 8, LONGEST_UNRECORDED_TUPLE = 16;

bool is_atom(PyObject* value) {
  return PyLong_CheckExact(value) || PyUnicode_CheckExact(value) || PyFloat_CheckExact(value) || value == Py_None ||
         PyBool_Check(value) || PyBytes_CheckExact(value);
}

bool is_container(PyObject* value) {
  return PyList_CheckExact(value) || PyDict_CheckExact(value) || PyTuple_CheckExact(value) ||
         PyAnySet_CheckExact(value) || PyByteArray_CheckExact(value);
}

Reference shallow_copy(PyObject* container) {
  if (PyList_Check(container)) return Reference(PyList_GetSlice(container, 0, PY_SSIZE_T_MAX));
  if (PyDict_Check(container)) return Reference(PyDict_Copy(container));
  if (PySet_Check(container)) return Reference(PySet_New(container));
  return PyByteArray_Check(container) ? Reference(PyByteArray_FromObject(container)) : Reference::to(container);
}

// Whether the test holds for an item of a list or a tuple, or for a value of a dict. It is also given the index or key.
template <class Test>
bool any_item(PyObject* container, Test test) {
  PyObject *key, *value;
  if (PyDict_Check(container)) {
    for (Py_ssize_t place = 0; PyDict_Next(container, &place, &key, &value);) {
      if (test(value, 0, key)) return true;
    }
  } else if (bool is_list = PyList_Check(container); is_list || PyTuple_Check(container)) {
    for (Py_ssize_t index = 0, size = Py_SIZE(container); index < size; index++) {
      if (test((is_list ? PyList_GetItem : PyTuple_GetItem)(container, index), index, nullptr)) return true;
    }
  }
  return false;
}

bool holds_container(PyObject* container) {
  return any_item(container, [](PyObject* item, Py_ssize_t, PyObject*) { return is_container(item); });
}

// Its methods return false with an exception set. It goes breadth first, so that the nearest containers get the room.
struct Recorder {
  PyObject *copies, *originals, *treatments;
  Py_ssize_t largest, room;
  Reference others{PyDict_New()};  // by id, the objects that are left to the caller, and the classes that were met
  std::vector<Reference> waiting = {};
  PyTypeObject* last_class = nullptr;
  Treatment last_treatment = Treatment::Unknown;

  void add(PyObject* value) {
    if (value && !is_atom(value)) waiting.push_back(Reference::to(value));
  }

  bool add_parts(PyObject* container) {
    Reference parts = PyAnySet_Check(container) ? Reference(PySequence_List(container)) : Reference::to(container);
    if (parts)
      any_item(parts.get(), [&](PyObject* item, Py_ssize_t, PyObject* key) { return add(key), add(item), false; });
    return bool(parts);
  }

  bool leave(PyObject* value) {
    Reference id(PyLong_FromVoidPtr(value));
    return id && PyDict_SetItem(others.get(), id.get(), value) == 0;
  }

  bool record(PyObject* value, PyObject* container) {
    Reference id(PyLong_FromVoidPtr(value));
    if (!id || PyDict_GetItem(copies, id.get())) return bool(id);
    Py_ssize_t size = PyByteArray_Check(container) ? PyByteArray_Size(container) / 8 : PyObject_Size(container);
    if (size > smaller(largest, room)) return leave(value);
    room -= size + ITEMS_FOR_A_CONTAINER;
    Reference copy = shallow_copy(container);
    return copy && PyDict_SetItem(copies, id.get(), copy.get()) == 0 && PyList_Append(originals, value) == 0 &&
           add_parts(copy.get());
  }

  bool visit_instance(PyObject* instance) {
    Reference attributes(PyObject_GenericGetDict(instance, nullptr));
    if (!attributes) return false;
    if (Py_REFCNT(attributes.get()) > 2) add(attributes.get());  // Something else refers to it too.
    return record(instance, attributes.get());
  }

  bool find_treatment(PyTypeObject* type) {
    auto cls = reinterpret_cast<PyObject*>(type);
    Reference code(stopping_at_exit([&] { return PyObject_GetItem(treatments, cls); }));
    if (code) last_class = type, last_treatment = Treatment(PyLong_AsLong(code.get()));
    return code && leave(cls);
  }

  // Tables often hold very many short tuples of atoms, which need no record.
  static bool is_flat(PyObject* tuple) {
    return Py_SIZE(tuple) <= LONGEST_UNRECORDED_TUPLE &&
           !any_item(tuple, [](PyObject* item, Py_ssize_t, PyObject*) { return !is_atom(item); });
  }

  bool visit(PyObject* value) {
    if (is_container(value)) return (PyTuple_Check(value) && is_flat(value)) || record(value, value);
    if (Py_TYPE(value) != last_class && !find_treatment(Py_TYPE(value))) return false;
    if (last_treatment == Treatment::PlainInstance) return visit_instance(value);
    return last_treatment == Treatment::Shared || (last_treatment == Treatment::NamedTuple && is_flat(value)) ||
           leave(value);
  }
};

// Gives 1 if they hold the same objects in the same order, 0 if not, and -1 with an exception set.
int compare(PyObject* now, PyObject* then) {
  if (now == then) return 1;
  if (PyDict_Check(then)) {
    Reference attributes =
        PyDict_CheckExact(now) ? Reference::to(now) : Reference(PyObject_GenericGetDict(now, nullptr));
    if (!attributes) return -1;
    if (PyDict_Size(attributes.get()) != PyDict_Size(then)) return 0;
    Py_ssize_t place = 0;
    return !any_item(then, [&](PyObject* old_value, Py_ssize_t, PyObject* old_key) {
      PyObject *key, *value;
      return !PyDict_Next(attributes.get(), &place, &key, &value) || key != old_key || value != old_value;
    });
  }
  if (!PyList_Check(then)) return stopping_at_exit([&] { return PyObject_RichCompareBool(now, then, Py_EQ); });
  return PyList_Size(now) == PyList_Size(then) && !any_item(then, [&](PyObject* item, Py_ssize_t index, PyObject*) {
           return PyList_GetItem(now, index) != item;
         });
}

// The addresses of all that a record's lists, dicts and instances held, in one array. Comparing with these reads half
// as much memory as comparing with the copies does, and several cores can share the work. It borrows from the record.
class RecordIndex {
 public:
  void add(PyObject* original, PyObject* copy) {
    if (original == copy) return;
    if (!PyList_Check(copy) && !PyDict_Check(copy)) return others_.emplace_back(original, copy), void();
    if (Py_TYPE(original) != Py_TYPE(copy)) instances_.emplace_back(original, containers_.size());
    any_item(copy, [&](PyObject* item, Py_ssize_t, PyObject* key) {
      if (key) items_.push_back(key);
      return items_.push_back(item), false;
    });
    containers_.push_back(original), starts_.push_back(items_.size());
  }

  // Gives what compare() does.
  int compare_all() {
    for (auto [original, copy] : others_) {
      if (int outcome = compare(original, copy); outcome != 1) return outcome;
    }
    std::vector<Reference> attributes;
    for (auto [instance, number] : instances_) {
      if (!attributes.emplace_back(PyObject_GenericGetDict(instance, nullptr))) return -1;
    }
    for (size_t n = 0; n < attributes.size(); n++) containers_[instances_[n].second] = attributes[n].get();
    std::atomic<bool> are_same = true;
    parallel_for(containers_.size(), is_layout_known() ? CONTAINERS_IN_A_PIECE : UINT64_MAX, [&](u64 first, u64 end) {
      while (first < end && is_same(first)) first++;
      if (first < end) are_same = false;
    });
    return are_same;
  }

 private:
  static constexpr u64 CONTAINERS_IN_A_PIECE = 4096;

  // It may run on any thread (see host_layout.h).
  bool is_same(u64 number) const {
    PyObject *container = containers_[number], *const *then = items_.data() + starts_[number];
    Py_ssize_t count = starts_[number + 1] - starts_[number], place = 0;
    if (PyList_Check(container))
      return Py_SIZE(container) == count &&
             !any_item(container, [&](PyObject* item, Py_ssize_t index, PyObject*) { return item != then[index]; });
    if (2 * PyDict_Size(container) != count) return false;
    for (PyObject *key, *value; count > 0; count -= 2, then += 2) {
      if (!PyDict_Next(container, &place, &key, &value) || key != then[0] || value != then[1]) return false;
    }
    return true;
  }

  std::vector<PyObject*> containers_, items_;
  std::vector<size_t> starts_ = {0};                     // of each container's items
  std::vector<std::pair<PyObject*, size_t>> instances_;  // with the places of their dicts among the containers
  std::vector<std::pair<PyObject*, PyObject*>> others_;  // sets and bytearrays, with their copies
};

RecordIndex* index_in(PyObject* capsule) {
  return static_cast<RecordIndex*>(PyCapsule_GetPointer(capsule, "record index"));
}

// Makes the restored form of each recorded container: a copy that holds the restored forms of the containers in it.
// Its methods return false with an exception set.
struct Restorer {
  PyObject* copies;
  Reference restored;

  // The entry that this table has for a container, or null.
  static PyObject* entry(PyObject* table, PyObject* item) {
    Reference id(is_container(item) ? PyLong_FromVoidPtr(item) : nullptr);
    return id ? PyDict_GetItem(table, id.get()) : nullptr;
  }

  // `made` is a list or a dict with the same items as `copy`.
  bool fill(PyObject* made, PyObject* copy) {
    return !any_item(copy, [&](PyObject* item, Py_ssize_t index, PyObject* key) {
      PyObject* part = entry(restored.get(), item);
      if (!part) return PyErr_Occurred() != nullptr;
      if (!key) return PyList_SetItem(made, index, Py_NewRef(part)) < 0;
      return stopping_at_exit([&] { return PyDict_SetItem(made, key, part); }) < 0;
    });
  }

  // A tuple cannot be filled later, so the tuples in it are restored first.
  bool restore_tuple(PyObject* outermost) {
    for (std::vector<PyObject*> open = {outermost}; !open.empty();) {
      PyObject* tuple = open.back();
      size_t depth = open.size();
      if (!entry(restored.get(), tuple)) {
        any_item(tuple, [&](PyObject* item, Py_ssize_t, PyObject*) {
          if (PyTuple_Check(item) && entry(copies, item) && !entry(restored.get(), item)) open.push_back(item);
          return false;
        });
        if (open.size() > depth) continue;
        Reference id(PyLong_FromVoidPtr(tuple)), items(PySequence_List(tuple));
        Reference made(id && items && fill(items.get(), tuple) ? PyList_AsTuple(items.get()) : nullptr);
        if (!made || PyDict_SetItem(restored.get(), id.get(), made.get()) < 0) return false;
      }
      open.pop_back();
    }
    return true;
  }

  bool run() {
    std::vector<PyObject*> tuples;
    std::vector<std::pair<PyObject*, PyObject*>> unfilled;
    PyObject *id, *copy;
    for (Py_ssize_t place = 0; PyDict_Next(copies, &place, &id, &copy);) {
      if (PyDict_GetItem(restored.get(), id)) continue;
      bool is_nested = holds_container(copy);
      if (is_nested && PyTuple_Check(copy)) {
        tuples.push_back(copy);
        continue;
      }
      Reference made = is_nested ? shallow_copy(copy) : Reference::to(copy);
      if (!made || PyDict_SetItem(restored.get(), id, made.get()) < 0) return false;
      if (is_nested) unfilled.emplace_back(made.get(), copy);
    }
    return std::all_of(tuples.begin(), tuples.end(), [&](PyObject* tuple) { return restore_tuple(tuple); }) &&
           std::all_of(unfilled.begin(), unfilled.end(), [&](auto pair) { return fill(pair.first, pair.second); });
  }
};

}  // namespace

PyObject* record_containers(PyObject*, PyObject* args) {
  PyObject* roots;
  Recorder recorder = {};
  if (!PyArg_ParseTuple(args, "O!O!O!Onn", &PyList_Type, &roots, &PyDict_Type, &recorder.copies, &PyList_Type,
                        &recorder.originals, &recorder.treatments, &recorder.largest, &recorder.room))
    return nullptr;
  if (!recorder.others || !recorder.add_parts(roots)) return nullptr;
  // The cycle collector would walk the growing record again and again.
  bool collected = PyGC_Disable(), succeeded = true;
  for (size_t next = 0; succeeded && next < recorder.waiting.size(); next++)
    succeeded = recorder.visit(recorder.waiting[next].get());
  if (collected) PyGC_Enable();
  return succeeded ? Py_BuildValue("Nn", PyDict_Values(recorder.others.get()), recorder.room) : nullptr;
}

PyObject* match_copies(PyObject*, PyObject* args) {
  PyObject *originals, *copies, *id, *copy;
  if (!PyArg_ParseTuple(args, "O!O!", &PyList_Type, &originals, &PyDict_Type, &copies)) return nullptr;
  int outcome = 1;
  for (Py_ssize_t place = 0, index = 0; outcome == 1 && PyDict_Next(copies, &place, &id, &copy); index++) {
    PyObject* original = PyList_GetItem(originals, index);
    outcome = original ? compare(original, copy) : -1;
  }
  return outcome < 0 ? nullptr : PyBool_FromLong(outcome);
}

PyObject* index_copies(PyObject*, PyObject* args) {
  PyObject *originals, *copies, *id, *copy;
  if (!PyArg_ParseTuple(args, "O!O!", &PyList_Type, &originals, &PyDict_Type, &copies)) return nullptr;
  auto index = std::make_unique<RecordIndex>();
  for (Py_ssize_t place = 0, number = 0; PyDict_Next(copies, &place, &id, &copy); number++) {
    PyObject* original = PyList_GetItem(originals, number);
    if (!original) return nullptr;
    index->add(original, copy);
  }
  PyObject* capsule = PyCapsule_New(index.get(), "record index", [](PyObject* dropped) { delete index_in(dropped); });
  if (capsule) index.release();
  return capsule;
}

PyObject* match_index(PyObject*, PyObject* args) {
  PyObject* capsule;
  RecordIndex* index = PyArg_ParseTuple(args, "O", &capsule) ? index_in(capsule) : nullptr;
  int outcome = index ? index->compare_all() : -1;
  return outcome < 0 ? nullptr : PyBool_FromLong(outcome);
}

PyObject* restore_containers(PyObject*, PyObject* args) {
  PyObject *copies, *known;
  if (!PyArg_ParseTuple(args, "O!O!", &PyDict_Type, &copies, &PyDict_Type, &known)) return nullptr;
  Restorer restorer = {copies, Reference(PyDict_Copy(known))};
  if (!restorer.restored) return nullptr;
  bool collected = PyGC_Disable(), succeeded = restorer.run();
  if (collected) PyGC_Enable();
  return succeeded ? restorer.restored.release() : nullptr;
}

}  // namespace snek
