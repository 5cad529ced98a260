// Takes results from a queue without running any Python code. See pysnek/_api/pools/pool.py.
#include "ports/cpython/functions.h"

namespace snek {

PyObject* pop_first(PyObject*, PyObject* args) {
  PyObject *queue, *unusual, *otherwise;
  if (!PyArg_UnpackTuple(args, "pop_first", 3, 3, &queue, &unusual, &otherwise)) return nullptr;
  Reference first(PySequence_Size(queue) > 0 ? PySequence_GetItem(queue, 0) : nullptr);
  if (first && reinterpret_cast<PyObject*>(Py_TYPE(first.get())) != unusual)
    return PySequence_DelItem(queue, 0) < 0 ? nullptr : first.release();
  return PyErr_Occurred() ? nullptr : stopping_at_exit([&] { return PyObject_CallNoArgs(otherwise); });
}

}  // namespace snek
