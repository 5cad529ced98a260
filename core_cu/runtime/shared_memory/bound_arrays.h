// How the host describes an array that interpreters may use. pysnek/_runtime/host/arrays.py fills these in.
#pragma once

#include "platform.h"

namespace snek {

constexpr u32 MAX_AXES = 8;

struct BoundArray {
  u8* elements;  // each is aligned to its size
  u64 length;
  u8 code;  // the type of the elements, as a format character of Python's struct module
  bool is_writable;
  u32 axes;  // 0 if the elements are contiguous and in C order, and then the shape and the strides are unused
  u64 shape[MAX_AXES];
  i64 strides[MAX_AXES];
};

// The atomic operations of array_change().
enum class Change : u8 { Add, Subtract, Minimum, Maximum, And, Or, Xor, Exchange, CompareExchange };

}  // namespace snek
