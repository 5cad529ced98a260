// What format() and the % operator share: a field's layout, and writing a value in it.
#pragma once

#include "objects/errors.h"

namespace snek {

struct FormatSpec {
  u32 fill = ' ';
  u32 width = 0;
  i32 precision = -1;  // of an int, the fewest digits
  u32 type = 0;
  char align = 0, sign = 0, grouping = 0;
  bool alternate = false, unsigned_zero = false;
};

FN Value write_text_field(Vm& vm, TextBuilder& out, Text text, const FormatSpec& spec);
FN Value write_integer_field(Vm& vm, TextBuilder& out, Value integer, const FormatSpec& spec);
FN Value write_float_field(Vm& vm, TextBuilder& out, double number, const FormatSpec& spec);

// Reads the digits at `index` and moves past them. The result is -1 if there are none, and above MAX_TEXT_LENGTH if
// they are too many.
FN i64 read_count(Text text, u32& index);

// str(), repr() or ascii() of a value, by its letter. Defers if that needs Python code.
FN Value convert_field(Vm& vm, Value value, u32 letter);

// Computes format % values. If it needs Python code and `answers` is None, it defers. Otherwise it looks for that
// code's result in the Dict `answers`. If the result is not there, it returns a request for it: the tuple (key for the
// answer, conversion letter or 'k' for a lookup, value).
FN Value percent_format(Vm& vm, Value format, Value values, Value answers);

}  // namespace snek
