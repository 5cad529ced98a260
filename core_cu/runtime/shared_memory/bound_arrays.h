// How the host describes an array that interpreters may use. pysnek/_runtime/host/arrays.py fills these in.
#pragma once

#include "platform.h"

namespace snek {

// The memory from an array's lowest element to its highest. A task's ndarray has the shape and the strides.
struct BoundArray {
  u8* elements;  // each is aligned to its size
  u64 length;
  u8 code;  // the type of the elements, as a format character of Python's struct module
  bool is_writable;
};

// The atomic operations of array_change().
enum class Change : u8 { Add, Subtract, Minimum, Maximum, And, Or, Xor, Exchange, CompareExchange };

}  // namespace snek
