// The operators of Str, Bytes and ByteArray, which this file calls strings.
#pragma once

#include "objects/operators.h"
#include "objects/text.h"

namespace snek {

INLINE bool is_string(Value value) { return value.is(Kind::Str) || value.is(Kind::Bytes) || value.is(Kind::ByteArray); }

// +, * and %, where either operand is a string; NotImplemented if the types do not fit.
FN Value string_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);
FN Value string_get_item(Vm& vm, Value string, Value key);
FN Value bytearray_set_item(Vm& vm, Value array, Value key, Value item);  // an Empty item deletes
FN Value string_contains(Vm& vm, Value string, Value part);
FN Order text_order(Text left, Text right);
FN Value write_string_repr(Vm& vm, TextBuilder& out, Value string);

// Joins Strs that lie `stride` Values apart.
FN Value concatenate(Vm& vm, const Value* parts, u32 count, u32 stride);

// Writes format(value, spec); defers if that needs Python code.
FN Value write_formatted(Vm& vm, TextBuilder& out, Value value, Text spec);

}  // namespace snek
