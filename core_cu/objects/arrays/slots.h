// The types of NumPy's elements, and the slots of its dtypes, scalars and arrays. Compiled code reads these too.
#pragma once

#include "platform.h"

namespace snek {
namespace arrays {

// The types up to Float64 are numbers. Natives only move elements of the others.
// clang-format off
enum class Element : u8 {
  Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float16, Float32, Float64,
  Word,     // complex64, and times
  TwoWords, // complex128
  Object,   // a Value in a List
  Text,     // likewise, but Python code converts it as it is read or written
  Record,   // each field has a storage of its own, so natives can only make views
  Unknown,
};
// clang-format on

constexpr u32 NUMBER_TYPES = u32(Element::Float64) + 1;
constexpr i64 DTYPE_MARK = i64(0x4e554d5059) << 8;

enum DtypeSlot { DTYPE_CODE, DTYPE_SCALAR_CLASS, DTYPE_REGISTRY, DTYPE_SLOTS };
enum ScalarSlot { SCALAR_VALUE, SLOT_OF_DTYPE, SCALAR_SLOTS };
// The offset and the strides count elements. The offset of a read-only array is inverted, and the strides of one that
// is contiguous in C order are None.
enum NdarraySlot { NDARRAY_DATA, NDARRAY_OFFSET = 2, NDARRAY_SHAPE, NDARRAY_STRIDES, NDARRAY_BASE, NDARRAY_SLOTS };
// The dtypes of the real numbers come first. The last entry is a List of one int: the Troubles that are not ignored.
enum RegistryEntry {
  NDARRAY_CLASS = NUMBER_TYPES,
  FALSE_SCALAR,
  TRUE_SCALAR,
  COMPLEX_DTYPE,
  WATCHED_TROUBLES,
  REGISTRY_LENGTH
};

}  // namespace arrays
}  // namespace snek
