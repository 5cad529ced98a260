// Exports and imports arrays as DLPack capsules.
#include <vector>

#include "ports/cpython/functions.h"

namespace snek {

namespace {

constexpr const char* UNCLAIMED = "dltensor";

struct Tensor {
  void* data;
  i32 device_type, device_number, axes;
  u8 kind, bits;
  u16 lanes;
  i64 *shape, *strides;  // in elements; no strides stands for C order
  u64 byte_offset;
  void* context;
  void (*release)(Tensor*);
};

struct ExportedTensor : Tensor {
  std::vector<i64> lengths;
};

// The borrower may call this from any thread, and after Python has ended.
void delete_exported(Tensor* tensor) {
  if (Py_IsInitialized()) {
    GilAcquire with_gil;
    Py_DECREF(static_cast<PyObject*>(tensor->context));
  }
  delete static_cast<ExportedTensor*>(tensor);
}

PyObject* tuple_of(const i64* numbers, i32 count) {
  Reference tuple(PyTuple_New(count));
  for (i32 index = 0; tuple && index < count; index++) {
    PyObject* number = PyLong_FromLongLong(numbers[index]);
    if (!number || PyTuple_SetItem(tuple.get(), index, number) < 0) return nullptr;
  }
  return tuple.release();
}

}  // namespace

PyObject* describe_tensor(PyObject*, PyObject* args) {
  PyObject* capsule;
  if (!PyArg_ParseTuple(args, "O", &capsule)) return nullptr;
  const Tensor* tensor = static_cast<const Tensor*>(PyCapsule_GetPointer(capsule, UNCLAIMED));
  if (!tensor) return nullptr;
  unsigned long long address = reinterpret_cast<u64>(tensor->data) + tensor->byte_offset;
  return Py_BuildValue("KiiNN", address, int(tensor->kind), tensor->bits * tensor->lanes,
                       tuple_of(tensor->shape, tensor->axes),
                       tuple_of(tensor->strides, tensor->strides ? tensor->axes : 0));
}

PyObject* export_tensor(PyObject*, PyObject* args) {
  unsigned long long address;
  int device_type, device_number, kind, bits;
  BufferView shape;
  PyObject* owner;
  if (!PyArg_ParseTuple(args, "K(ii)iiy*O", &address, &device_type, &device_number, &kind, &bits, &shape, &owner))
    return nullptr;
  // The shape, and then the strides, which some borrowers insist on.
  ExportedTensor* exported = new ExportedTensor{{}, {shape.words(), shape.words() + shape.size()}};
  i32 axes = i32(shape.size() / 2);
  i64* lengths = exported->lengths.data();
  *static_cast<Tensor*>(exported) = {reinterpret_cast<void*>(address),
                                     device_type,
                                     device_number,
                                     axes,
                                     u8(kind),
                                     u8(bits),
                                     1,
                                     lengths,
                                     lengths + axes,
                                     0,
                                     Py_NewRef(owner),
                                     delete_exported};
  PyObject* made = PyCapsule_New(static_cast<Tensor*>(exported), UNCLAIMED, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, UNCLAIMED))
      delete_exported(static_cast<Tensor*>(PyCapsule_GetPointer(capsule, UNCLAIMED)));
  });
  if (!made) delete_exported(exported);
  return made;
}

}  // namespace snek
