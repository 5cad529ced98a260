// Exact conversion of floats to decimal.
#pragma once

#include "objects/numbers/integer.h"

namespace snek {

struct FloatStyle {
  char type;        // 'e', 'f', 'g', or 'r' for the fewest digits that read back the same
  u32 precision;    // not for 'r'
  bool keep_point;  // a whole number ends in ".0"
  bool alternate;   // there is always a point, and 'g' keeps its zeros
  bool upper;
};

// Writes the number without its sign. The result is a Bool: whether it was rounded to zero.
FN Value write_float_magnitude(Vm& vm, TextBuilder& out, double number, FloatStyle style);

// round(number, places)
FN Value round_float(Vm& vm, double number, i64 places);

}  // namespace snek
