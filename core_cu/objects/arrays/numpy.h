// NumPy's arrays and scalars, as the rest of the core sees them. Their classes are in patches/packages/numpy.
//
// Both are Instances whose second slot is a dtype, and a dtype is known by a mark in its first slot. It leads to the
// registry, a Tuple with the other dtypes and the classes. A program can tamper with all of these, so nothing that is
// read from them is trusted further than it has been checked.
#pragma once

#include "objects/arrays/slots.h"
#include "objects/errors.h"
#include "objects/operators.h"

namespace snek {
namespace arrays {

INLINE bool is_number(Element type) { return type <= Element::Float64; }
INLINE bool is_integral(Element type) { return type <= Element::UInt64; }
INLINE bool is_real(Element type) { return type >= Element::Float16 && type <= Element::Float64; }

// A dtype never changes once it is made, so it is not read through the table of private copies.
INLINE Element element_of(const Vm& vm, Value dtype) {
  if (!dtype.is(Kind::Instance)) return Element::Unknown;
  const Instance* object = view<Instance>(vm, dtype);
  if (object->words < WORDS_OF<Instance> + DTYPE_SLOTS) return Element::Unknown;
  u64 code = object->slots()[DTYPE_CODE].bits - small_int(DTYPE_MARK).bits;
  return code < 2 * u32(Element::Unknown) && !(code & 1) ? Element(code >> 1) : Element::Unknown;
}

// What a value is, if it has a dtype.
struct Typed {
  const Instance* object;
  Value dtype;
  Element type;

  INLINE Typed(const Vm& vm, Value value) : object(nullptr), dtype(none()), type(Element::Unknown) {
    if (!value.is(Kind::Instance)) return;
    object = read<Instance>(vm, value);
    if (object->words >= WORDS_OF<Instance> + SCALAR_SLOTS) type = element_of(vm, dtype = slot(SLOT_OF_DTYPE));
  }
  INLINE Value slot(u32 index) const { return object->slots()[index]; }
  INLINE bool is_scalar(const Vm& vm) const {
    if (!is_number(type) || object->cls != view<Instance>(vm, dtype)->slots()[DTYPE_SCALAR_CLASS]) return false;
    return is_real(type) ? slot(SCALAR_VALUE).is_float() : slot(SCALAR_VALUE).is_integer();
  }
  INLINE bool is_array() const {
    return type != Element::Unknown && object->words >= WORDS_OF<Instance> + NDARRAY_SLOTS;
  }
};

}  // namespace arrays

// Whether the value may be an array or a scalar. An instance of a subclass of list or dict never is.
INLINE bool is_typed(const Vm& vm, Value value) {
  arrays::Typed typed(vm, value);
  return typed.type != arrays::Element::Unknown &&
         (typed.is_scalar(vm) || !(view<Class>(vm, typed.object->cls)->flags & Class::HAS_PAYLOAD));
}

// The Python number that a NumPy scalar holds. Any other value is returned as it is.
FN Value number_in_scalar(const Vm& vm, Value value);
FN Value index_in_scalar(const Vm& vm, Value value);  // the same, for integers only

// The number that can take the place of a scalar for this special method, or else Empty.
FN Value scalar_receiver_for(const Vm& vm, Value instance, Name method);

// The protocols of arrays and scalars. Each defers for other values, for subclasses, and for the cases that are left
// to Python code.
FN Value ndarray_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);
FN Value ndarray_unary(Vm& vm, UnaryOp op, Value operand);
FN Value ndarray_length(Vm& vm, Value array);
FN Value ndarray_get_item(Vm& vm, Value array, Value key);
FN Value ndarray_set_item(Vm& vm, Value array, Value key, Value item);

// Like compare(), for a result that is kept and not only tested: that of NumPy's operands is not a Python bool.
FN Value compare_for_value(Vm& vm, Comparison comparison, Value left, Value right);

}  // namespace snek
