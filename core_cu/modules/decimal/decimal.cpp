// Arithmetic on decimals. Most of the natives take (classes, left, right, context), and the unary ones ignore `right`.
#include "modules/decimal/number.h"
#include "objects/containers/dict.h"

namespace snek::decimal {

// The state of a signal in a context's traps or flags, or null.
INLINE const Value* state_of(const Vm& vm, Value dict, Value signal) {
  if (entries_of(vm, dict).used > 16) return nullptr;
  NO_UNROLL
  for (const DictEntry& entry : entries_of(vm, dict)) {
    if (entry.key == signal) return &entry.value;
  }
  return nullptr;
}

// Makes the Decimal, and sets the flags for its rounding. It returns None if one of those signals is trapped, or if a
// flag must change in a dict that is still the image's.
static FN Value conclude(Vm& vm, const Classes* classes, const Result& result, const Context& context) {
  Value made = TRY(make(vm, classes, result));
  if (!result.is_rounded) return made;
  Value traps = context.slots[TRAPS], flags = context.slots[FLAGS], ignored = context.slots[IGNORED];
  if (!traps.is(Kind::Dict) || !flags.is(Kind::Dict) || !ignored.is(Kind::List)) return none();
  if (list_items(vm, TRY(flatten(vm, ignored))).length) return none();
  CHECK(flatten(vm, traps));
  CHECK(flatten(vm, flags));
  NO_UNROLL
  for (u32 index = 0; index < 2; index++) {
    const Value* trap = state_of(vm, traps, index ? classes->inexact : classes->rounded);
    if (!trap || (*trap != small_int(0) && *trap != boolean(false))) return none();
  }
  NO_UNROLL
  for (u32 index = 0; index <= u32(result.is_inexact); index++) {
    const Value* flag = state_of(vm, flags, index ? classes->inexact : classes->rounded);
    if (flag && *flag == boolean(true)) continue;
    if (!flag || !read<Dict>(vm, flags)->entries.is_private()) return none();
    *const_cast<Value*>(flag) = boolean(true);
  }
  return made;
}

// These return false if the operands do not suit them.
using Operation = bool (*)(Result&, const Operand&, const Operand&, const Context&);

template <bool SUBTRACTS>
INLINE bool add(Result& sum, const Operand& left, const Operand& right, const Context& context) {
  if (magnitude_of(left.exponent - right.exponent) > LONGEST_OPERAND) return false;
  sum.exponent = smaller(left.exponent, right.exponent);
  Scaled first = left.at_exponent(sum.exponent), second = right.at_exponent(sum.exponent);
  bool cancels = left.negative != (right.negative != SUBTRACTS);
  if (larger(first.length(), second.length()) <= WORD_DIGITS) {
    i64 total = left.word_at(sum.exponent) + (SUBTRACTS ? -1 : 1) * right.word_at(sum.exponent);
    sum.negative = total ? total < 0 : cancels ? context.rounding == Rounding::Floor : left.negative;
    return sum.digits.assign(magnitude_of(total)), true;
  }
  i32 order = cancels ? compare_magnitudes(first, second) : 1;
  sum.negative = order ? left.negative != (order < 0) : context.rounding == Rounding::Floor;
  add_magnitudes(sum.digits, order < 0 ? second : first, order < 0 ? first : second, cancels);
  return true;
}

INLINE bool multiply(Result& product, const Operand& left, const Operand& right, const Context&) {
  product.exponent = left.exponent + right.exponent, product.negative = left.negative != right.negative;
  if (left.digits.length + right.digits.length <= WORD_DIGITS)
    return product.digits.assign(left.word * right.word), true;
  multiply_magnitudes(product.digits, DecimalLimbs({left.digits, 0}), DecimalLimbs({right.digits, 0}));
  return true;
}

// The quotient gets at least one digit more than the precision. If it is exact, it loses the zeros that this added.
INLINE bool divide(Result& quotient, const Operand& left, const Operand& right, const Context& context) {
  if (right.is_zero() || context.precision > LONGEST_OPERAND) return false;
  u32 shift = u32(larger<i64>(0, context.precision + 1 + right.digits.length - left.digits.length));
  Digits& digits = quotient.digits;
  quotient.has_remainder = LongDivision({left.digits, shift}, {right.digits, 0}).write_quotient(digits);
  if (left.is_zero()) shift = 0;
  NO_UNROLL
  while (shift && !quotient.has_remainder && digits.characters[digits.stop - 1] == '0') shift--, digits.stop--;
  quotient.exponent = left.exponent - right.exponent - shift, quotient.negative = left.negative != right.negative;
  return true;
}

template <bool WANTS_REMAINDER>
INLINE bool divide_whole(Result& result, const Operand& left, const Operand& right, const Context& context) {
  if (right.is_zero() || magnitude_of(left.exponent - right.exponent) > LONGEST_OPERAND) return false;
  i64 lower = smaller(left.exponent, right.exponent);
  Scaled dividend = left.at_exponent(lower), divisor = right.at_exponent(lower);
  result.exponent = WANTS_REMAINDER ? lower : 0;
  result.negative = left.negative != (right.negative && !WANTS_REMAINDER);
  if (dividend.length() < divisor.length()) {
    WANTS_REMAINDER ? result.digits.assign(dividend) : result.digits.trim();
    return true;
  }
  LongDivision division(dividend, divisor);
  division.write_quotient(result.digits);
  if (result.digits.length() > context.precision) return false;
  if (WANTS_REMAINDER) division.write_remainder(result.digits);
  return true;
}

// A whole power. Like CPython's, it squares with a few extra digits, and so may not be correctly rounded.
INLINE bool power(Result& result, const Operand& base, const Operand& right, const Context& context) {
  i64 count = right.as_count(0);
  Context working = context;
  working.precision += right.digits.length + 2 + (count < 0);
  if (!count || base.is_zero() || working.precision > LONGEST_OPERAND) return false;
  // The powers of 1 have a rule of their own.
  Operand one = {{reinterpret_cast<const u8*>("1"), 1, 0}, 1, 0, false, {}};
  if (base.exponent + base.digits.length == 1 && !compare_magnitudes({base.digits, 0}, one.at_exponent(base.exponent)))
    return false;
  if (count > 0) {
    result.assign(base);
  } else {
    divide(result, one, base, working);
    result.round_to(working.precision, Rounding::HalfEven);
  }
  DecimalLimbs factor({result.digits.text(), 0});
  i64 scale = result.exponent;
  // Each bit below the top one has two turns: a squaring, and a multiplication if the bit is set.
  NO_UNROLL
  for (u32 turn = 2 * (63 - leading_zeros(magnitude_of(count))); turn--;) {
    bool squares = turn & 1;
    if (!squares && !(magnitude_of(count) >> turn / 2 & 1)) continue;
    DecimalLimbs so_far({result.digits.text(), 0});
    multiply_magnitudes(result.digits, so_far, squares ? so_far : factor);
    result.earlier_digits += result.digits.length();
    result.exponent += squares ? result.exponent : scale;
    result.round_to(working.precision, Rounding::HalfEven);
  }
  result.negative = base.negative && count & 1;
  return true;
}

// The sign becomes (sign & KEPT) ^ FLIPPED, but only rounding towards the floor leaves a negative zero.
template <bool KEPT, bool FLIPPED>
INLINE bool change_sign(Result& result, const Operand& number, const Operand&, const Context& context) {
  result.assign(number);
  result.negative = (number.negative && KEPT) != FLIPPED && (!number.is_zero() || context.rounding == Rounding::Floor);
  return true;
}

INLINE bool normalize(Result& result, const Operand& number, const Operand&, const Context& context) {
  if (!context.has_room_for(number.exponent, number.digits.length)) return false;
  result.assign(number);
  result.round_to(context.precision, context.rounding);
  if (number.is_zero()) return result.exponent = 0, true;
  NO_UNROLL
  while (result.digits.characters[result.digits.stop - 1] == '0') result.digits.stop--, result.exponent++;
  return true;
}

INLINE bool scale(Result& result, const Operand& number, const Operand& right, const Context& context) {
  i64 places = right.as_count(MAX_SMALL_INT);
  if (i64(magnitude_of(places)) > context.highest) return false;
  result.assign(number);
  result.exponent += places;
  return true;
}

INLINE bool quantize_at(Result& result, const Operand& number, i64 exponent, const Context& context) {
  return context.has_room_for(exponent, context.precision) && result.assign(number, exponent, context.rounding) &&
         result.digits.length() <= context.precision;
}

INLINE bool quantize(Result& result, const Operand& number, const Operand& model, const Context& context) {
  return quantize_at(result, number, model.exponent, context);
}

INLINE bool round_places(Result& result, const Operand& number, const Operand& places, const Context& context) {
  return places.digits.length < 9 && quantize_at(result, number, -places.as_count(0), context);
}

// A fifth argument overrides the context's rounding.
template <Operation OPERATE>
static FN Value arithmetic(Vm& vm, Args args) {
  const Classes* classes = classes_in(vm, args[0]);
  Operand left, right;
  Context context;
  Result result;
  if (!left.read_from(vm, classes, args[1]) || !right.read_from(vm, classes, args[2])) return none();
  if (!context.read_from(vm, classes, args[3]) || !context.round_by(vm, args.get(4, none()))) return none();
  if (!OPERATE(result, left, right, context) || !context.has_room_for(result.exponent, result.digits.length()))
    return none();
  CHECK(charge(vm, (result.digits.length() + result.earlier_digits) / 4));
  result.round_to(context.precision, context.rounding);
  return conclude(vm, classes, result, context);
}

// to_integral(classes, number, context, rounding) signals nothing, and ignores the precision.
static FN Value to_integral(Vm& vm, Args args) {
  const Classes* classes = classes_in(vm, args[0]);
  Operand number;
  Context context;
  Result result;
  if (!number.read_from(vm, classes, args[1]) || !context.read_from(vm, classes, args[2])) return none();
  if (!context.round_by(vm, args[3])) return none();
  result.assign(number, larger<i64>(number.exponent, 0), context.rounding);
  return make(vm, classes, result);
}

INLINE Value sign_of(i64 number) { return small_int((number > 0) - (number < 0)); }

// order(classes, left, right) is -1, 0 or 1.
static FN Value order(Vm& vm, Args args) {
  const Classes* classes = classes_in(vm, args[0]);
  Operand left, right;
  if (!left.read_from(vm, classes, args[1]) || !right.read_from(vm, classes, args[2])) return none();
  i64 sign = left.is_zero() ? 0 : 1 - 2 * left.negative, other = right.is_zero() ? 0 : 1 - 2 * right.negative;
  if (sign != other || !sign) return sign_of(sign - other);
  i64 longer = left.digits.length + left.exponent - right.digits.length - right.exponent;
  if (longer) return sign_of(sign * longer);
  i64 lower = smaller(left.exponent, right.exponent);
  return sign_of(sign * compare_magnitudes(left.at_exponent(lower), right.at_exponent(lower)));
}

// slot_names(instance) lets Python code check the orders that the natives rely on.
static FN Value slot_names(Vm& vm, Args args) { return read<Class>(vm, class_of(vm, args[0]))->slot_names; }

}  // namespace snek::decimal

namespace snek {

// clang-format off
#define ROW(name, ...) {"_decimals." name, decimal::arithmetic<decimal::__VA_ARGS__>, 4, 5}
NATIVE_TABLE(decimals,
  ROW("add", add<false>), ROW("sub", add<true>), ROW("mul", multiply), ROW("truediv", divide),
  ROW("floordiv", divide_whole<false>), ROW("mod", divide_whole<true>), ROW("power", power),
  ROW("pos", change_sign<true, false>), ROW("neg", change_sign<true, true>), ROW("abs", change_sign<false, false>),
  ROW("normalize", normalize), ROW("scaleb", scale), ROW("quantize", quantize), ROW("round_places", round_places),
  {"_decimals.to_integral", decimal::to_integral, 4, 4},
  {"_decimals.order", decimal::order, 3, 3},
  {"_decimals.slot_names", decimal::slot_names, 1, 1});
// clang-format on

}  // namespace snek
