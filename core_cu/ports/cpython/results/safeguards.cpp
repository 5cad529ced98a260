#include "ports/cpython/results/safeguards.h"

#include <time.h>

namespace snek {

static u64 read_clock(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return u64(now.tv_sec) * 1'000'000'000 + u64(now.tv_nsec);
}

void CpuTimeBudget::begin(u64 words, u64 steps) {
  allowed_ = NANOSECONDS_AT_LEAST + NANOSECONDS_PER_WORD * words + NANOSECONDS_PER_STEP * smaller(steps, u64(1) << 56);
  next_look_ = 0, modules_ = -1;
}

// The thread's CPU clock is slow to read, so it is read only once a result has taken some time.
bool CpuTimeBudget::check() {
  constexpr u64 BETWEEN_POLLS = 10'000'000;
  u64 now = read_clock(CLOCK_MONOTONIC);
  if (now < next_look_) return true;
  bool is_first = !next_look_;
  next_look_ = now + BETWEEN_POLLS;
  if (is_first) return true;
  if (stopping_at_exit(PyErr_CheckSignals) < 0) return false;
  u64 spent = read_clock(CLOCK_THREAD_CPUTIME_ID);
  // Importing the module of a result's class is not that result's work.
  Py_ssize_t modules = PyDict_Size(PyImport_GetModuleDict());
  if (std::exchange(modules_, modules) != modules) started_ = spent;
  if (spent - started_ <= allowed_) return true;
  return PyErr_Format(PyExc_ValueError,
                      "it takes far longer than its size suggests: its keys collide or are slow to hash, or many of "
                      "its objects share one large part");
}

// Calls the function with each object that this one holds.
template <class Visit>
static void visit_parts(PyObject* object, Visit visit) {
  auto traverse = reinterpret_cast<traverseproc>(PyType_GetSlot(Py_TYPE(object), Py_tp_traverse));
  traverse(object, [](PyObject* part, void* visit) { return (*static_cast<Visit*>(visit))(part), 0; }, &visit);
}

bool KeyCheck::check(PyObject* key) {
  u64 parts = 0;
  u32 depth = 0;
  auto meet = [&](PyObject* part) {
    parts++;
    if (PyTuple_Check(part) || PySlice_Check(part) || (counts_sets_ && PyFrozenSet_Check(part))) {
      waiting_.emplace_back(part, depth + 1);
    } else if (PyUnicode_Check(part) || PyBytes_Check(part)) {
      parts += (PyBytes_Check(part) ? PyBytes_Size(part) : PyUnicode_GetLength(part)) / 64;
    }
  };
  waiting_.clear();
  for (meet(key); !waiting_.empty();) {
    PyObject* container = waiting_.back().first;
    depth = waiting_.back().second;
    waiting_.pop_back();
    if (depth > DEEPEST) return PyErr_Format(PyExc_ValueError, "a key is nested more than %u deep", DEEPEST);
    if (parts > max_parts_) return PyErr_Format(PyExc_ValueError, "a key shares its parts too much to be hashed");
    visit_parts(container, meet);
  }
  return true;
}

static void* deallocator(void* type) { return PyType_GetSlot(static_cast<PyTypeObject*>(type), Py_tp_dealloc); }

bool DeallocationDepth::is_unguarded(PyObject* object) const {
  PyTypeObject* type = Py_TYPE(object);
  if (!PyType_IS_GC(type) || PyType_Check(object)) return false;
  void* frees = deallocator(type);
  for (void* guarded : std::initializer_list<void*>{python_class_, &PyList_Type, &PyTuple_Type, &PyDict_Type,
                                                    &PySet_Type, PyExc_Exception}) {
    if (frees == deallocator(guarded)) return false;
  }
  if (!PyDict_Check(object)) return true;
  Reference name(PyType_GetName(type));
  return !name || PyUnicode_CompareWithASCIIString(name.get(), "OrderedDict") != 0;
}

u32 DeallocationDepth::depth_of(const Reference* parts, size_t count) const {
  u32 deepest = 0;
  for (size_t index = 0; is_in_use() && index < count; index++) {
    if (auto found = depths_.find(parts[index].get()); found != depths_.end()) deepest = larger(deepest, found->second);
  }
  return deepest;
}

// CPython's guard only acts after many levels, so a guarded object on the path does not reset the count.
bool DeallocationDepth::check(PyObject* object, u32 depth_of_parts) {
  bool holds_unguarded = false;
  if (is_unguarded(object)) {
    visit_parts(object, [&](PyObject* part) { holds_unguarded = holds_unguarded || is_unguarded(part); });
  }
  u32 depth = depth_of_parts + holds_unguarded;
  if (depth) depths_[object] = depth;
  if (depth <= DEEPEST) return true;
  return PyErr_Format(PyExc_ValueError, "%R and the like are nested more than %u deep, which CPython cannot free",
                      Py_TYPE(object), DEEPEST);
}

}  // namespace snek
