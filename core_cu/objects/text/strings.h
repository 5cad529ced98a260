// The operators of Str, Bytes and ByteArray, which this file calls strings.
#pragma once

#include "objects/operators.h"
#include "objects/text/text.h"

namespace snek {

INLINE bool is_string(Value value) { return value.is(Kind::Str) || value.is(Kind::Bytes) || value.is(Kind::ByteArray); }

INLINE bool is_bytes_like(Value value) { return value.is(Kind::Bytes) || value.is(Kind::ByteArray); }

// Whether a value that is not bytes-like has __buffer__, as a Bool.
FN Value exports_buffer(Vm& vm, Value value);

// +, * and %, where either operand is a string; NotImplemented if the types do not fit.
FN Value string_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right);
FN Value string_get_item(Vm& vm, Value string, Value key);
FN Value bytearray_set_item(Vm& vm, Value array, Value key, Value item);  // an Empty item deletes
FN Value string_contains(Vm& vm, Value string, Value part);
FN Value write_string_repr(Vm& vm, TextBuilder& out, Value string);

// Joins Strs that lie `stride` Values apart.
FN Value concatenate(Vm& vm, const Value* parts, u32 count, u32 stride, Value separator = empty_str());

// Narrow text moves four words at a time.
INLINE u64 steps_to_join(u64 length, bool wide, u32 count) { return length / (wide ? 8 : 32) + count / 4; }

FN Value append_to_str(Vm& vm, Value left, Value right);

INLINE Value add_strs(Vm& vm, Value left, Value right) {
  u32 length = view<Str>(vm, left)->length;
  if (length >= Str::SHORTEST_PREFIX && view<Str>(vm, right)->length <= length) return append_to_str(vm, left, right);
  Value parts[] = {left, right};
  return left == empty_str() ? right : right == empty_str() ? left : concatenate(vm, parts, 2, 1);
}

// Writes format(value, spec); defers if that needs Python code.
FN Value write_formatted(Vm& vm, TextBuilder& out, Value value, Text spec);

// A Str, Bytes or ByteArray, as `kind` says.
FN Value make_string(Vm& vm, Kind kind, Text text);
FN Value finish_string(Vm& vm, Kind kind, TextBuilder& out);

// Returns the index of the first or last occurrence of `part` in the text, or -1, as a small int.
FN Value find_text(Vm& vm, Text text, Text part, bool last = false);

// How many characters at the start two texts share, as a small int. The first must not be the shorter.
FN Value matching_length(Vm& vm, Text text, Text part);
// How many characters at the start are ASCII, as a small int.
FN Value ascii_length(Vm& vm, Text text);
// Writes the text with escapes in place of what is not ASCII.
FN Value write_ascii(Vm& vm, TextBuilder& out, Text text);
FN void write_hex(TextBuilder& out, u32 number, u32 digits);

// The place that an index stands for, as a small int. Defers for an instance with __index__.
FN Value string_position(Vm& vm, Value string, Value key);

// Replaces a run of a ByteArray.
FN Value bytearray_splice(Vm& vm, Value array, u32 start, u32 stop, Text replacement);

// An int from 0 to 255, and the Bytes of a List or Tuple of them. They defer for an instance with __index__.
FN Value byte_of(Vm& vm, Value value, const char* out_of_range = "byte must be in range(0, 256)");
FN Value bytes_of_items(Vm& vm, Value sequence, const char* out_of_range = "byte must be in range(0, 256)");

}  // namespace snek
