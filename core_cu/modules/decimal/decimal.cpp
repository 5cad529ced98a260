// Arithmetic on finite decimals of everyday length, which are instances of the host's _pydecimal.Decimal.
//
// Most natives take that class first, and all return None if Python code must do the work. The arithmetic ones take
// (cls, left, right, prec, Emin, Emax, rounding), where an operand may also be an int. They return a Decimal, or the
// pair (Decimal, is_inexact) if they have dropped digits, so that their caller can signal that.
#include "modules/decimal/digits.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"

namespace snek::decimal {

// The order of Decimal.__slots__, which patches/stdlib/decimal checks.
enum Slot { EXPONENT, COEFFICIENT, SIGN, IS_SPECIAL, SLOT_COUNT };
constexpr i64 FARTHEST_EXPONENT = 1 << 30;

INLINE bool is_digit(u32 character) { return character - '0' < 10; }

struct Operand {
  Text digits;
  i64 exponent;
  bool negative;
  u8 spelled[20];

  INLINE bool is_zero() const { return digits.data[0] == '0'; }
  INLINE Scaled at_exponent(i64 lower) const { return {digits, u32(exponent - lower)}; }

  INLINE bool read_from(const Vm& vm, Value cls, Value value) {
    if (value.is_int()) {
      u8 *end = spelled + sizeof spelled, *first = end;
      u64 rest = magnitude_of(value.as_int());
      NO_UNROLL
      do *--first = u8('0' + rest % 10);
      while (rest /= 10);
      digits = {first, u32(end - first), 0}, exponent = 0, negative = value.as_int() < 0;
      return true;
    }
    if (!value.is(Kind::Instance)) return false;
    const Instance* number = read<Instance>(vm, value);
    if (number->cls != cls || number->words < WORDS_OF<Instance> + SLOT_COUNT) return false;
    const Value* slots = number->slots();
    if (slots[IS_SPECIAL] != boolean(false) || !slots[EXPONENT].is_int() || !slots[COEFFICIENT].is(Kind::Str))
      return false;
    digits = text_of(vm, slots[COEFFICIENT]), exponent = slots[EXPONENT].as_int();
    negative = slots[SIGN] == small_int(1) || slots[SIGN] == boolean(true);
    if (digits.wide || digits.length - 1 >= LONGEST_OPERAND || magnitude_of(exponent) > FARTHEST_EXPONENT) return false;
    NO_UNROLL
    for (u32 index = 0; index < digits.length; index++) {
      if (!is_digit(digits.data[index])) return false;
    }
    return digits.length == 1 || !is_zero();
  }
};

enum class Rounding : u8 { Up, Down, Floor, Ceiling, HalfUp, HalfDown, HalfEven, FiveUp };

// The name must be that of a rounding mode, such as "ROUND_HALF_UP".
INLINE Rounding rounding_named(Text name) {
  switch (name[6]) {
    case 'U': return Rounding::Up;
    case 'D': return Rounding::Down;
    case 'F': return Rounding::Floor;
    case 'C': return Rounding::Ceiling;
    case '0': return Rounding::FiveUp;
    default: return name.length < 15 ? Rounding::HalfUp : name[11] == 'D' ? Rounding::HalfDown : Rounding::HalfEven;
  }
}

struct Context {
  i64 precision, lowest, highest;
  Rounding rounding;

  INLINE bool read_from(const Vm& vm, Args args) {
    if (!args[0].is_int() || !args[1].is_int() || !args[2].is_int() || !args[3].is(Kind::Str)) return false;
    precision = args[0].as_int(), lowest = args[1].as_int(), highest = args[2].as_int();
    if (precision < 1 || precision > FARTHEST_EXPONENT || text_of(vm, args[3]).length < 8) return false;
    rounding = rounding_named(text_of(vm, args[3]));
    return true;
  }
};

struct Result {
  Digits digits;
  i64 exponent;
  bool negative;
  bool has_remainder = false;  // The exact result is a little larger than the digits say.

  // Returns whether that has changed the value. A carry may add a digit.
  INLINE bool drop_digits(u64 count, Rounding rounding) {
    u32 first_dropped = 0;
    bool has_more = has_remainder;
    NO_UNROLL
    for (u64 dropped = 0, most = smaller<u64>(count, digits.length() + 1); dropped < most; dropped++) {
      has_more |= first_dropped != 0;
      first_dropped = digits.length() ? digits.characters[--digits.stop] - u32('0') : 0;
    }
    digits.trim();
    exponent += i64(count);
    if (!first_dropped && !has_more) return false;
    if (rounds_up(rounding, i32(2 * first_dropped + has_more) - 10)) digits.increment();
    return true;
  }

  // `excess` is positive, 0 or negative as the dropped part is above, at or below a half.
  INLINE bool rounds_up(Rounding rounding, i32 excess) const {
    u32 last = digits.characters[digits.stop - 1] - u32('0');
    switch (rounding) {
      case Rounding::Up: return true;
      case Rounding::Down: return false;
      case Rounding::Floor: return negative;
      case Rounding::Ceiling: return !negative;
      case Rounding::HalfUp: return excess >= 0;
      case Rounding::HalfDown: return excess > 0;
      case Rounding::HalfEven: return excess + i32(last & 1) > 0;
      default: return last % 5 == 0;
    }
  }
};

static FN Value make(Vm& vm, Value cls, const Result& result) {
  if (!cls.is(Kind::Class)) return none();
  Value coefficient = TRY(make_str(vm, result.digits.text())), made = TRY(new_instance(vm, cls));
  Instance* number = own<Instance>(vm, made);
  if (number->words < WORDS_OF<Instance> + SLOT_COUNT) return none();
  Value* slots = number->slots();
  slots[EXPONENT] = small_int(result.exponent), slots[COEFFICIENT] = coefficient;
  slots[SIGN] = small_int(result.negative), slots[IS_SPECIAL] = boolean(false);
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
  i32 order = cancels ? compare_magnitudes(first, second) : 1;
  sum.negative = order ? left.negative != (order < 0) : context.rounding == Rounding::Floor;
  add_magnitudes(sum.digits, order < 0 ? second : first, order < 0 ? first : second, cancels);
  return true;
}

INLINE bool multiply(Result& product, const Operand& left, const Operand& right, const Context&) {
  product.exponent = left.exponent + right.exponent, product.negative = left.negative != right.negative;
  multiply_magnitudes(product.digits, {left.digits, 0}, {right.digits, 0});
  return true;
}

// The quotient gets at least one digit more than the precision. If it is exact, it loses the zeros that this added.
INLINE bool divide(Result& quotient, const Operand& left, const Operand& right, const Context& context) {
  if (right.is_zero() || context.precision > LONGEST_OPERAND) return false;
  u32 shift = u32(larger<i64>(0, context.precision + 1 + right.digits.length - left.digits.length));
  Digits& digits = quotient.digits;
  quotient.has_remainder = divide_magnitudes(digits, {left.digits, shift}, {right.digits, 0});
  if (left.is_zero()) shift = 0;
  NO_UNROLL
  while (shift && !quotient.has_remainder && digits.characters[digits.stop - 1] == '0') shift--, digits.stop--;
  quotient.exponent = left.exponent - right.exponent - shift, quotient.negative = left.negative != right.negative;
  return true;
}

template <Operation OPERATE>
static FN Value arithmetic(Vm& vm, Args args) {
  Operand left, right;
  Context context;
  Result result;
  if (!left.read_from(vm, args[0], args[1]) || !right.read_from(vm, args[0], args[2])) return none();
  if (!context.read_from(vm, args.from(3)) || !OPERATE(result, left, right, context)) return none();
  i64 length = result.digits.length();
  if (result.exponent < context.lowest || result.exponent >= context.highest - length - context.precision)
    return none();
  CHECK(charge(vm, length / 4));
  if (length <= context.precision) return make(vm, args[0], result);
  bool is_inexact = result.drop_digits(length - context.precision, context.rounding);
  if (result.digits.length() > context.precision) result.digits.stop--, result.exponent++;
  return make_pair(vm, TRY(make(vm, args[0], result)), boolean(is_inexact));
}

// The result has the exponent of the right operand.
static FN Value quantize(Vm& vm, Args args) {
  Operand number, model;
  Context context;
  Result result;
  if (!number.read_from(vm, args[0], args[1]) || !model.read_from(vm, args[0], args[2])) return none();
  if (!context.read_from(vm, args.from(3))) return none();
  i64 added = number.exponent - model.exponent;
  // One digit must be spare, so that a carry from rounding fits too.
  if (number.digits.length + added >= context.precision || added > LONGEST_OPERAND) return none();
  if (model.exponent < context.lowest || model.exponent >= context.highest - 2 * context.precision) return none();
  result.negative = number.negative, result.exponent = model.exponent;
  result.digits.assign({number.digits, u32(larger<i64>(added, 0))});
  if (added >= 0 || number.is_zero()) return make(vm, args[0], result);
  result.exponent = number.exponent;
  bool is_inexact = result.drop_digits(u64(-added), context.rounding);
  return make_pair(vm, TRY(make(vm, args[0], result)), boolean(is_inexact));
}

INLINE Value sign_of(i64 number) { return small_int((number > 0) - (number < 0)); }

// order(cls, left, right) is -1, 0 or 1.
static FN Value order(Vm& vm, Args args) {
  Operand left, right;
  if (!left.read_from(vm, args[0], args[1]) || !right.read_from(vm, args[0], args[2])) return none();
  i64 sign = left.is_zero() ? 0 : 1 - 2 * left.negative, other = right.is_zero() ? 0 : 1 - 2 * right.negative;
  if (sign != other || !sign) return sign_of(sign - other);
  i64 longer = left.digits.length + left.exponent - right.digits.length - right.exponent;
  if (longer) return sign_of(sign * longer);
  i64 lower = smaller(left.exponent, right.exponent);
  return sign_of(sign * compare_magnitudes(left.at_exponent(lower), right.at_exponent(lower)));
}

// convert(cls, value) accepts an int, or digits with an optional minus sign and point.
static FN Value convert(Vm& vm, Args args) {
  Result result;
  result.exponent = 0;
  if (args[1].is_int()) {
    Operand number;
    number.read_from(vm, args[0], args[1]);
    result.negative = number.negative, result.digits.assign({number.digits, 0});
    return make(vm, args[0], result);
  }
  if (!args[1].is(Kind::Str)) return none();
  Text text = text_of(vm, args[1]);
  if (text.wide || text.length - 1 >= LONGEST_RESULT) return none();
  bool has_point = false;
  result.negative = text.data[0] == '-';
  NO_UNROLL
  for (u32 index = text.length; index-- > result.negative;) {
    if (is_digit(text.data[index])) {
      result.digits.prepend(text.data[index] - u32('0'));
    } else if (text.data[index] == '.' && !has_point) {
      has_point = true, result.exponent = -i64(result.digits.length());
    } else {
      return none();
    }
  }
  if (!result.digits.length()) return none();
  result.digits.trim();
  return make(vm, args[0], result);
}

// The value of a key that hashes by its identity, in a private dict that is as small as a context's flags. Else null.
static FN Value* place_of_signal(Vm& vm, Value dict, Value signal) {
  if (!dict.is_private(Kind::Dict) || !own<Dict>(vm, dict)->entries.is_private()) return nullptr;
  if (entries_of(vm, dict).used > 16) return nullptr;
  NO_UNROLL
  for (const DictEntry& entry : entries_of(vm, dict)) {
    if (entry.key == signal) return const_cast<Value*>(&entry.value);
  }
  return nullptr;
}

// signal(outcome, traps, flags, Rounded, Inexact) sets the flags for a pair that another native has returned, and
// returns its Decimal. It returns None if either signal is trapped.
static FN Value signal(Vm& vm, Args args) {
  if (!args[0].is(Kind::Tuple) || tuple_items(vm, args[0]).length != 2) return none();
  Value* flags[2];
  for (u32 index = 0; index < 2; index++) {
    Value* trap = place_of_signal(vm, args[1], args[3 + index]);
    flags[index] = place_of_signal(vm, args[2], args[3 + index]);
    if (!trap || !flags[index] || (*trap != small_int(0) && *trap != boolean(false))) return none();
  }
  *flags[0] = boolean(true);
  if (tuple_items(vm, args[0])[1] == boolean(true)) *flags[1] = boolean(true);
  return tuple_items(vm, args[0])[0];
}

}  // namespace snek::decimal

namespace snek {

// clang-format off
NATIVE_TABLE(decimals,
  {"_decimals.add", decimal::arithmetic<decimal::add<false>>, 7, 7},
  {"_decimals.sub", decimal::arithmetic<decimal::add<true>>, 7, 7},
  {"_decimals.mul", decimal::arithmetic<decimal::multiply>, 7, 7},
  {"_decimals.truediv", decimal::arithmetic<decimal::divide>, 7, 7},
  {"_decimals.quantize", decimal::quantize, 7, 7},
  {"_decimals.signal", decimal::signal, 5, 5},
  {"_decimals.order", decimal::order, 3, 3},
  {"_decimals.convert", decimal::convert, 2, 2});
// clang-format on

}  // namespace snek
