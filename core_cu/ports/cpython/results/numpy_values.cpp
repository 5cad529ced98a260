// Decodes the commonest of NumPy's values. Only the elements of a view are copied, however large its storage is.
#include "objects/arrays/strided.h"
#include "ports/cpython/results/decoder.h"

namespace snek {

// Sets `made` and returns true for a scalar or a plain array of real numbers. If it fails, `made` is null.
bool Decoder::numpy_value(Value value, Reference& made) {
  using namespace arrays;
  Typed typed(vm_, value);
  if (!is_number(typed.type)) return false;
  if (typed.is_scalar(vm_)) {
    if (!scalar_classes_) scalar_classes_ = Reference(PyObject_GetAttrString(rebuilder_, "real_scalars"));
    Reference number = scalar_classes_ ? leaf(typed.slot(SCALAR_VALUE)) : Reference();
    PyObject* cls = number ? PyTuple_GetItem(scalar_classes_.get(), u32(typed.type)) : nullptr;
    made = Reference(cls ? PyObject_CallFunctionObjArgs(cls, number.get(), nullptr) : nullptr);
    return true;
  }
  Strided pair[2];
  Strided &copy = pair[0], &source = pair[1];
  Value storage = is_exact_array(vm_, typed) ? typed.slot(NDARRAY_DATA) : none();
  if (!storage.is(Kind::ByteArray) || overlay_of(vm_, storage) || open_array(vm_, value, source).failed()) return false;
  u64 bytes = u64(source.count) * source.size();
  if (bytes > read<ByteArray>(vm_, storage)->length) return false;
  if (storage.is_image()) time_.add_words(bytes / 8);
  Reference data(time_.check() ? PyByteArray_FromStringAndSize(nullptr, bytes) : nullptr);
  Reference shape(data ? PyTuple_New(source.axes) : nullptr);
  if (!shape) return true;
  for (u32 axis = 0; axis < source.axes; axis++)
    PyTuple_SetItem(shape.get(), axis, PyLong_FromLong(source.shape[axis]));
  copy_layout(copy, source);
  make_contiguous(copy);
  copy.data = reinterpret_cast<u8*>(PyByteArray_AsString(data.get()));
  copy_elements(pair);
  time_.add_instance();
  made = Reference(call_method(rebuilder_, "real_array", "iOO", int(typed.type), shape.get(), data.get()));
  return true;
}

}  // namespace snek
