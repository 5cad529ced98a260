// Ranges whose numbers fit machine words. Python bodies deal with the others.
#pragma once

#include "objects/errors.h"

namespace snek {

struct SmallRange {
  i64 start, stop, step;

  INLINE i64 length() const {
    i64 span = step > 0 ? stop - start : start - stop;
    if (span <= 0) return 0;
    return step == 1 || step == -1 ? span : (span - 1) / (step > 0 ? step : -step) + 1;
  }
};

// Small enough that the sum of two is a small int.
INLINE bool fits_range(Value number) {
  return number.is_int() && number.as_int() > -(i64(1) << 61) && number.as_int() < i64(1) << 61;
}

// Reads a Range's numbers, and returns whether all three pass fits_range().
INLINE bool read_range(const Vm& vm, Value range, SmallRange& numbers) {
  const Range* object = view<Range>(vm, range);
  numbers = {object->start.as_int(), object->stop.as_int(), object->step.as_int()};
  return fits_range(object->start) && fits_range(object->stop) && fits_range(object->step);
}

// range[key], for an int or a Slice. It defers if a number is too large.
FN Value range_get_item(Vm& vm, Value range, Value key);

// What slice.indices() gives for a length that is not negative. It defers for bounds that fail fits_range().
FN Value slice_indices(Vm& vm, Value slice, i64 length, SmallRange& indices);

}  // namespace snek
