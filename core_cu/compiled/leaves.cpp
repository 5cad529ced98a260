// Small operations that compiled code calls, because they are too long to repeat in every segment.
#include "compiled/linkage.h"
#include "objects/numbers/limbs.h"
#include "objects/text/narrow.h"
#include "objects/text/strings.h"

namespace snek {

FN u128 divide_wide(u128 dividend, u64 divisor, bool gives_remainder) {
  u64 high = u64(dividend >> 64), upper = high < divisor ? 0 : high / divisor;
  WordDivision lower = divide_by_word(u128(high - upper * divisor) << 64 | u64(dividend), divisor);
  return gives_remainder ? lower.remainder : u128(upper) << 64 | lower.quotient;
}

FN Value store_in_cell(Vm& vm, Value cell, Value value) {
  return NEED(writable<Cell>(vm, cell))->value = value, none();
}

static FN Value add_by_parts(Vm& vm, Value left, Value right) { return add_strs(vm, left, right); }

// add_strs(), where the left one is shorter than a Prefix. Only a Prefix shares its buffer, so this has no effects.
FN Value add_to_short_str(Vm& vm, Value left, Value right) {
  Narrow first, second;
  if (!first.read(vm, left) || !second.read(vm, right) || steps_to_join(first.length + second.length, false, 2))
    return add_by_parts(vm, left, right);
  if (!first.length || !second.length) return first.length ? left : right;
  u32 length = first.length + second.length, whole = first.length / 8, shift = first.length % 8 * 8;
  u64 carried = shift ? first.words[whole] : 0;
  return make_narrow(vm, length, [&](u32 index) {
    if (index < whole) return first.words[index];
    u64 word = (index - whole) * 8 < second.length ? second.words[index - whole] : 0, joined = carried | word << shift;
    return carried = shift ? word >> (64 - shift) : 0, joined;
  });
}

}  // namespace snek
