// Takes results from a queue without running any Python code. See pysnek/_api/pools/pool.py.
#include "ports/cpython/functions.h"

namespace snek {

PyObject* take_outcome(PyObject*, PyObject* const* args, Py_ssize_t count) {
  if (count != 3) return PyErr_Format(PyExc_TypeError, "take_outcome() takes 3 arguments");
  PyObject *pop = args[0], *failure = args[1], *wait = args[2];
  Reference outcome(PyObject_CallNoArgs(pop));
  if (!outcome) {
    if (!PyErr_ExceptionMatches(PyExc_IndexError)) return nullptr;
    PyErr_Clear();
    return stopping_at_exit([&] { return PyObject_CallNoArgs(wait); });
  }
  bool has_failed = reinterpret_cast<PyObject*>(Py_TYPE(outcome.get())) == failure;
  return has_failed ? call_method(outcome.get(), "raise_error", nullptr) : outcome.release();
}

}  // namespace snek
