// The elements of an array as natives reach them, and the loops that every operation is built from.
//
// An array's storage is a ByteArray, a Bytes, a List of objects, or the number of a bound array. Opening an array
// checks that all of its elements lie within that. Arithmetic is done on Lanes of 64 bits, to which elements of other
// types are converted a block at a time, so there are loops for three Domains and not for twelve types.
#pragma once

#include "memory/pausing/checkpoints.h"
#include "objects/arrays/numpy.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"

namespace snek::arrays {

constexpr u32 MOST_AXES = 12;
constexpr u64 MOST_ELEMENTS = 0x7fffffff;
constexpr u32 BLOCK = IS_GPU ? 8 : 256;  // a GPU's stack is small

union Lane {
  u64 word;
  i64 integer;
  double real;
};

enum class Domain : u8 { Signed, Unsigned, Real };

INLINE u32 size_of(Element type) {
  return type >= Element::Record ? 0 : 1u << (0x3343321332211000 >> 4 * u32(type) & 15);
}
INLINE bool is_unsigned(Element type) { return is_integral(type) && type != Element::Bool && !(u32(type) & 1); }
INLINE bool holds_values(Element type) { return type == Element::Object || type == Element::Text; }
INLINE Domain domain_of(Element type) {
  return is_real(type) ? Domain::Real : type == Element::UInt64 ? Domain::Unsigned : Domain::Signed;
}
INLINE Element widest(Domain domain) {
  return domain == Domain::Real ? Element::Float64 : domain == Domain::Signed ? Element::Int64 : Element::UInt64;
}
// Whether the elements are Lanes already.
INLINE bool is_native(Element type, Domain domain) {
  return domain == Domain::Real ? type == Element::Float64 : type == Element::Int64 || type == Element::UInt64;
}

// Where the elements of an array lie. It is also an operand that is a single number, which has no axes.
struct Strided {
  u8* data;
  Value dtype;    // None for a Python number
  Value storage;  // None for any number
  Lane number;    // the element of a number, to which `data` points
  u32 count;
  i32 step, down;  // along a row, and from one row to the next: see Planes
  u8 axes;
  Element type;
  bool is_contiguous;
  u32 shape[MOST_AXES];
  i32 strides[MOST_AXES];

  INLINE u32 size() const { return size_of(type); }
  INLINE u8* at(i64 index) const { return data + index * i64(size()); }
  INLINE bool holds_number() const { return data == reinterpret_cast<const u8*>(&number); }
  INLINE bool is_weak() const { return dtype.is_none(); }
};

// An entry of the registry to which a dtype leads, or None.
INLINE Value registered(const Vm& vm, Value dtype, u32 entry) {
  Value registry = view<Instance>(vm, dtype)->slots()[DTYPE_REGISTRY];
  bool is_whole = registry.is(Kind::Tuple) && view<Tuple>(vm, registry)->length() == REGISTRY_LENGTH;
  return is_whole ? view<Tuple>(vm, registry)->items()[entry] : none();
}

// The dtype of a number type, found through any other. It defers if the registry has been spoiled.
INLINE Value dtype_for(const Vm& vm, Value any_dtype, Element type) {
  Value dtype = registered(vm, any_dtype, u32(type));
  return element_of(vm, dtype) == type ? dtype : defer();
}

INLINE bool is_exact_array(const Vm& vm, const Typed& typed) {
  return typed.is_array() && typed.object->cls == registered(vm, typed.dtype, NDARRAY_CLASS);
}

struct Storage {
  u8* data;
  u64 length;  // in elements
};

// Each of these defers if the array is malformed, or is read-only and `writes` is set.
FN Value open_storage(Vm& vm, const Typed& array, bool writes, Storage& storage);
FN Value read_layout(const Vm& vm, const Typed& array, Strided& layout);  // gives the offset, and leaves `data` unset
FN Value place_in_storage(Vm& vm, const Typed& array, i64 offset, bool writes, Strided& layout);
FN Value open_array(Vm& vm, Value array, Strided& opened, bool writes = false);
FN Value open_numbers(Vm& vm, Value array, Strided& opened);

// Also accepts a scalar or a Python number. It refuses a subclass of ndarray if `is_strict` is set.
FN Value open_operand(Vm& vm, Value operand, Strided& opened, bool is_strict);

FN void settle_layout(Strided& layout);    // sets `count`, which saturates, and `is_contiguous`
FN void make_contiguous(Strided& layout);  // sets the strides too
FN void copy_layout(Strided& to, const Strided& from);
FN void remove_axis(Strided& layout, u32 axis);

// Makes a contiguous array of the shape that `made` has, and opens it. Its numbers are not yet set, and its objects are
// None. `shape` is a Tuple that may be shared if it is equal.
FN Value new_ndarray(Vm& vm, Value dtype, Strided& made, Value shape = none());
FN Value new_dense_array(Vm& vm, Value dtype, Value shape, u32 count, u8*& data);  // the same, for numbers
FN Value new_view(Vm& vm, Value array, Value dtype, i64 offset, const Strided& layout);
FN Value shape_of(const Vm& vm, Value operand);  // the Tuple of an array, or else None

// Replaces an operand with a contiguous copy of another type, which lasts for this native.
FN Value make_temporary(Vm& vm, Strided& operand, Element type);

FN Value new_scalar(Vm& vm, Value dtype, Lane lane);  // the Lane is in the type's Domain, and in its range
FN Value python_number(Vm& vm, Element type, Lane lane);
FN bool read_number(const Vm& vm, Value number, Lane& lane, Element& type);  // of Python, in 64 bits

// Gives the first array's result, or the scalar in it if it has no axes.
FN Value scalar_if_single(Vm& vm, Value array, const Strided& opened);

// Call this before a loop over so many elements.
FN Value charge_for_elements(Vm& vm, u64 count);

// Lanes that lie `step` apart.
struct Run {
  Lane* lanes;
  i32 step;
};

// Elements that lie `step` apart.
struct Row {
  u8* data;
  i32 step;
  Element type;

  INLINE u8* at(i64 index) const { return data + index * step * i64(size_of(type)); }
  INLINE Run lanes() const { return {reinterpret_cast<Lane*>(data), step}; }  // if that is what they are
};

// These convert up to BLOCK elements. Loading uses the buffer only if they are not Lanes already.
FN void convert_to_lanes(Element type, const u8* data, i32 step, Domain domain, Lane* buffer, u32 count);
FN void store_lanes(Element type, u8* data, i32 step, Domain domain, Run run, u32 count);
INLINE Run load_lanes(Element type, u8* data, i32 step, Domain domain, Lane* buffer, u32 count) {
  if (is_native(type, domain)) return {reinterpret_cast<Lane*>(data), step};
  convert_to_lanes(type, data, step, domain, buffer, step ? count : 1);
  return {buffer, step != 0};
}
INLINE Lane load_lane(Element type, u8* data, Domain domain) {
  Lane buffer;
  return *load_lanes(type, data, 0, domain, &buffer, 1).lanes;
}
FN Lane narrowed(Element type, Lane lane);  // wraps or rounds a Lane of the type's Domain
FN bool fits(Element type, Element source, Lane integer);

// Widens the shape of `result` so that the operand broadcasts to it. Returns false if it cannot.
FN bool broadcast_shape(Strided& result, const Strided& operand);
FN bool broadcasts_to(const Strided& operand, const Strided& target);

// Walks several operands together, in no particular order, two axes at a time. They must broadcast to the first. It
// uses up their layouts: during a plane, each has only its `data`, its `step` and its `down`. See planes.h.
struct Planes {
  Strided* operands;
  u32 operand_count, length, height, outer_axes;
  u32 places[MOST_AXES];

  FN Planes(Strided* operands, u32 count);
  FN bool move_on();
  INLINE bool advance() { return outer_axes && move_on(); }
};

FN void move_elements(u32 size, u8* to, i32 to_step, const u8* from, i32 from_step, u32 count);

// Copies pair[1] to pair[0], converting numbers as a C cast does. Other types must be the same.
FN void copy_elements(Strided* pair);

// Makes a source safe to read while the target is written.
FN Value avoid_overlap(Vm& vm, const Strided& target, Strided& source);

// target[...] = item, for pair[0] as the target. It defers for all but numbers and arrays that need no checks.
FN Value assign_elements(Vm& vm, Strided* pair, Value item, bool is_strict);

}  // namespace snek::arrays
