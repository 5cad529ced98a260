// Ints of any size, bools and floats. "Integer" is any value that is_integer(), and "number" any that is_number().
#pragma once

#include "objects/operators.h"
#include "objects/text/text.h"

namespace snek {

FN Value box_float(Vm& vm, double number);
FN Value make_big_int(Vm& vm, i128 number);

INLINE Value make_float(Vm& vm, double number) {
  Value tagged = tag_float(number);
  return LIKELY(tagged.is_tagged_float()) ? tagged : box_float(vm, number);
}
INLINE Value make_int(Vm& vm, i64 number) {
  return LIKELY(fits_small_int(number)) ? small_int(number) : make_big_int(vm, number);
}
INLINE double float_of(const Vm& vm, Value value) {
  return LIKELY(value.is_tagged_float()) ? value.as_tagged_float() : view<BoxedFloat>(vm, value)->number;
}

// Rounds an integer to the nearest double, or raises OverflowError.
FN Value integer_to_double(Vm& vm, Value integer, double& number);

// Between an integer and its magnitude as little-endian bytes.
FN Value integer_from_magnitude(Vm& vm, const u8* bytes, u64 count, bool negative);

// The operators of numbers. They return NotImplemented for an operator that the types lack, and defer for a power whose
// result is complex.
FN Value number_binary(Vm& vm, BinaryOp op, Value left, Value right);
FN Value number_unary(Vm& vm, UnaryOp op, Value operand);
FN Order number_order(const Vm& vm, Value left, Value right);
FN i64 number_hash(const Vm& vm, Value number);  // CPython's
FN Value big_int_hash(Vm& vm, Value number);     // the same as a small int, in a loop that can pause
FN Value write_number(Vm& vm, TextBuilder& out, Value number);

// Like int(text, base) and float(text), but they return Empty if the text is not a valid number. Base 0 reads a
// literal.
FN Value parse_int(Vm& vm, Text text, u32 base);
FN Value parse_float(Vm& vm, Text text);

}  // namespace snek
