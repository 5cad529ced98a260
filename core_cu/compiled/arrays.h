// The fast paths of compiled code for NumPy's scalars, and for single elements of its arrays.
#pragma once

#include "compiled/specialized.h"
#include "objects/arrays/slots.h"

namespace snek {

// The number in a scalar is a double, or a small int. These accept what its slot holds.
INLINE bool try_read_number(const Heap& heap, Value held, double& number) {
  if (LIKELY(held.is_tagged_float())) return number = held.as_tagged_float(), true;
  return held.is(Kind::BoxedFloat) && (number = heap.view<BoxedFloat>(held).load(&BoxedFloat::number), true);
}
INLINE bool try_read_number(const Heap&, Value held, Value& number) { return number = held, held.is_int(); }

template <class Number>
INLINE bool try_unbox_scalar(const Vm& vm, const Heap& heap, Value value, Value cls, Value dtype, Number& number) {
  if (!value.is(Kind::Instance)) return false;
  View<Instance> scalar = heap.view<Instance>(current(vm, value));
  return scalar.load(&Instance::cls) == cls && scalar.item(arrays::SLOT_OF_DTYPE) == dtype &&
         try_read_number(heap, scalar.item(arrays::SCALAR_VALUE), number);
}

INLINE Value try_box_scalar(const Heap& heap, Value cls, Value dtype, Value number) {
  return heap.try_make(Kind::Instance, 0, cls, small_int(0), number, dtype);
}
INLINE Value try_box_scalar(const Heap& heap, Value cls, Value dtype, double number) {
  if (LIKELY(is_taggable(number))) return try_box_scalar(heap, cls, dtype, tag_float(number));
  Value box = heap.try_make(Kind::BoxedFloat, 0, bits_of(number));
  return box.is_empty() ? box : try_box_scalar(heap, cls, dtype, box);
}

// Stores a number in a scalar that nothing else holds yet. One for a double must have been made with a BoxedFloat.
INLINE Value fill_scalar(const Heap& heap, Value scalar, Value number) {
  return heap.own<Instance>(scalar).set_item(arrays::SCALAR_VALUE, number), scalar;
}
INLINE Value fill_scalar(const Heap& heap, Value scalar, double number) {
  if (is_taggable(number)) return fill_scalar(heap, scalar, tag_float(number));
  heap.own<BoxedFloat>(heap.own<Instance>(scalar).item(arrays::SCALAR_VALUE)).store(&BoxedFloat::number, number);
  return scalar;
}

// Whether NumPy has nothing to report about this result of arithmetic. A NaN is left to the core.
INLINE bool is_untroubled(double left, double right, double result) {
  return LIKELY(result - result == 0) || (result == result && (left - left != 0 || right - right != 0));
}

// What a segment keeps in registers of an array of numbers.
template <u32 AXES>
struct ArrayHeader {
  View<Buffer> buffer;
  i64 origin;
  u32 first, readable, writable;  // where the storage begins in the buffer, and its length, in elements
  u32 shape[AXES];
  i32 strides[AXES];
};

// Gives the header of an instance. It has no elements unless that is a sound array with this dtype and so many axes.
template <u32 AXES, class Element>
struct OpenArray {
  const Vm& vm;
  Value dtype;

  INLINE ArrayHeader<AXES> operator()(const Heap& heap, Value value) const {
    ArrayHeader<AXES> header = {View<Buffer>(), 0, 0, 0, 0, {}, {}};
    View<Instance> array = heap.view<Instance>(current(vm, value));
    if (array.item_count() < arrays::NDARRAY_SLOTS || array.item(arrays::SLOT_OF_DTYPE) != dtype) return header;
    Value data = current(vm, array.item(arrays::NDARRAY_DATA)), offset = array.item(arrays::NDARRAY_OFFSET);
    Value shape = array.item(arrays::NDARRAY_SHAPE), strides = array.item(arrays::NDARRAY_STRIDES);
    if (!data.is(Kind::ByteArray) || !offset.is_int() || !has_axes(heap, shape)) return header;
    if (!strides.is_none() && !has_axes(heap, strides)) return header;
    u64 count = 1;
    for (u32 axis = AXES; axis--; count *= header.shape[axis]) {
      Value length = heap.view<Tuple>(shape).item(axis);
      Value stride = strides.is_none() ? small_int(i64(count)) : heap.view<Tuple>(strides).item(axis);
      header.shape[axis] = u32(length.as_int()), header.strides[axis] = i32(stride.as_int());
      if (length != small_int(header.shape[axis] & 0x7fffffff) || stride != small_int(header.strides[axis]))
        return header;
    }
    View<List> bytes = heap.view<List>(data);
    header.buffer = heap.view<Buffer>(bytes.load(&List::storage));
    u32 first_byte = 8 * header.buffer.item_count() - bytes.load(&List::capacity);
    header.origin = offset.as_int() < 0 ? ~offset.as_int() : offset.as_int();
    header.first = first_byte / sizeof(Element);
    header.readable = first_byte % 8 ? 0 : bytes.load(&List::length) / sizeof(Element);
    header.writable = offset.as_int() >= 0 && data.is_private() ? header.readable : 0;
    return header;
  }

  static INLINE bool has_axes(const Heap& heap, Value numbers) {
    return numbers.is(Kind::Tuple) && heap.view<Tuple>(numbers).item_count() == AXES;
  }
};

// Finds an element's place in the buffer, from a small int for each axis.
template <bool WRITES, u32 AXES, class... Indices>
INLINE bool try_place_in(const ArrayHeader<AXES>& header, u32& place, Indices... given) {
  const Value indices[] = {given...};
  u64 offset = u64(header.origin);
  for (u32 axis = 0; axis < AXES; axis++) {
    i64 index = indices[axis].as_int() + (i64(indices[axis].bits) < 0 ? header.shape[axis] : 0);
    if (u64(index) >= header.shape[axis]) return false;
    offset += u64(i64(i32(index)) * header.strides[axis]);
  }
  return place = header.first + u32(offset), offset < (WRITES ? header.writable : header.readable);
}

}  // namespace snek
