// The matrices that the steps of numpy.linalg's decompositions change in place. Python code drives those steps, each of
// which goes over its matrix only a few times. Their signs follow LAPACK's conventions, so that vectors come out with
// the signs that NumPy gives them.
#pragma once

#include "modules/arrays/natives.h"
#include "objects/arrays/parts.h"

namespace snek::arrays {

template <class Number>
struct Line {
  Number* data;
  i64 step;

  INLINE Number& operator[](i64 index) const { return data[index * step]; }
};

// Number is double or Parts.
template <class Number>
struct Matrix {
  Number* data;
  u32 height, width;
  i32 down, across;

  INLINE Number& operator()(i64 row, i64 column) const { return data[row * down + column * across]; }
  INLINE Line<Number> column(i64 index, i64 top = 0) const { return {data + top * down + index * across, down}; }
  INLINE Matrix transposed() const { return {data, width, height, across, down}; }
  INLINE Matrix corner(u32 top, u32 left) const {
    return {column(left, top).data, height - top, width - left, down, across};
  }
};

// A vector is opened as one column. It charges for one pass over the elements, and defers for another type.
template <class Number>
static FN Value open_matrix(Vm& vm, Value array, Matrix<Number>& matrix) {
  Strided opened;
  CHECK(open_array(vm, array, opened, true));
  if (opened.type != (sizeof(Number) == 8 ? Element::Float64 : Element::TwoWords)) return defer();
  if (opened.axes != 1 && opened.axes != 2) return defer();
  if (opened.axes == 1) opened.shape[1] = 1, opened.strides[1] = 0;
  matrix = {reinterpret_cast<Number*>(opened.data), opened.shape[0], opened.shape[1], opened.strides[0],
            opened.strides[1]};
  if (!opened.count) matrix.down = matrix.across = 0;
  return charge_for_elements(vm, u64(opened.count) + matrix.height + matrix.width);
}

// Reads an int that must be below `end`.
INLINE Value read_place(Value number, u64 end, u32& place) {
  place = u32(number.as_int());
  return number.is_int() && u64(number.as_int()) < end ? none() : defer();
}

// For a native that only spoiled arguments make defer.
template <NativeFunction NATIVE>
static FN Value or_error(Vm& vm, Args args) {
  Value result = NATIVE(vm, args);
  return result == defer() ? raise_error(vm, Type::ValueError, "the matrices do not fit this step") : result;
}

}  // namespace snek::arrays
