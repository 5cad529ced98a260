// How the natives of decimal read and make instances of the host's _pydecimal.Decimal, and read its Context.
//
// They handle finite numbers of everyday length, and return None if Python code must do the work. Their first argument
// is the tuple that Classes describes. An operand may also be a small int.
#pragma once

#include "modules/decimal/digits.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"

namespace snek::decimal {

// The orders of the slots of a Decimal and of a Context, which patches/stdlib/decimal checks.
enum Slot { EXPONENT, COEFFICIENT, SIGN, IS_SPECIAL, SLOT_COUNT };
enum ContextSlot { PRECISION, ROUNDING, LOWEST, HIGHEST, CAPITALS, CLAMP, IGNORED, TRAPS, FLAGS, CONTEXT_SLOT_COUNT };
constexpr i64 FARTHEST_EXPONENT = 1 << 30;
constexpr u32 WORD_DIGITS = 18;

// The tuple that the natives take first.
struct Classes {
  Value decimal, context, rounded, inexact;
  Value variable;  // an instance whose first slot has the current context, or None if there is none yet
};

INLINE const Classes* classes_in(const Vm& vm, Value tuple) {
  if (!tuple.is(Kind::Tuple) || tuple_items(vm, tuple).length != 5) return nullptr;
  return reinterpret_cast<const Classes*>(tuple_items(vm, tuple).data);
}

INLINE bool is_digit(u32 character) { return character - '0' < 10; }

struct Operand {
  Text digits;
  u64 word;  // the coefficient, if it has at most WORD_DIGITS digits
  i64 exponent;
  bool negative;
  u8 spelled[20];

  INLINE bool is_zero() const { return digits.data[0] == '0'; }
  INLINE Scaled at_exponent(i64 lower) const { return {digits, u32(exponent - lower)}; }

  // The number, if it is written as a whole one of at most nine digits. Otherwise `otherwise`.
  INLINE i64 as_count(i64 otherwise) const {
    if (exponent || digits.length > 9) return otherwise;
    return negative ? -i64(word) : i64(word);
  }

  // The signed coefficient at a lower exponent, where it must have at most WORD_DIGITS digits.
  INLINE i64 word_at(i64 lower) const {
    i64 scaled = negative ? -i64(word) : i64(word);
    NO_UNROLL
    for (; lower < exponent; lower++) scaled *= 10;
    return scaled;
  }

  INLINE bool read_from(const Vm& vm, const Classes* classes, Value value) {
    if (!classes) return false;
    if (value.is_int()) {
      u8 *end = spelled + sizeof spelled, *first = end;
      u64 rest = word = magnitude_of(value.as_int());
      NO_UNROLL
      do *--first = u8('0' + rest % 10);
      while (rest /= 10);
      digits = {first, u32(end - first), 0}, exponent = 0, negative = value.as_int() < 0;
      return true;
    }
    if (!value.is(Kind::Instance)) return false;
    const Instance* number = read<Instance>(vm, value);
    if (number->cls != classes->decimal || number->words < WORDS_OF<Instance> + SLOT_COUNT) return false;
    const Value* slots = number->slots();
    if (slots[IS_SPECIAL] != boolean(false) || !slots[EXPONENT].is_int() || !slots[COEFFICIENT].is(Kind::Str))
      return false;
    digits = text_of(vm, slots[COEFFICIENT]), exponent = slots[EXPONENT].as_int();
    negative = slots[SIGN] == small_int(1) || slots[SIGN] == boolean(true);
    if (digits.wide || digits.length - 1 >= LONGEST_OPERAND || magnitude_of(exponent) > FARTHEST_EXPONENT) return false;
    u64 total = 0;
    NO_UNROLL
    for (u32 index = 0; index < digits.length; index++) {
      if (!is_digit(digits.data[index])) return false;
      if (digits.length <= WORD_DIGITS) total = total * 10 + (digits.data[index] - u32('0'));
    }
    word = total;
    return digits.length == 1 || !is_zero();
  }
};

enum class Rounding : u8 { Up, Down, Floor, Ceiling, HalfUp, HalfDown, HalfEven, FiveUp };

static TABLE char ROUNDING_NAMES[][16] = {"ROUND_UP",      "ROUND_DOWN",      "ROUND_FLOOR",     "ROUND_CEILING",
                                          "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN", "ROUND_05UP"};

// The only mode that a name of at least seven characters could stand for.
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
  const Value* slots;
  i64 precision, lowest, highest;
  Rounding rounding = Rounding::HalfEven;

  // None stands for the current context.
  INLINE bool read_from(const Vm& vm, const Classes* classes, Value value) {
    if (value.is_none() && classes->variable.is(Kind::Instance)) {
      const Instance* variable = read<Instance>(vm, classes->variable);
      if (variable->words > WORDS_OF<Instance>) value = variable->slots()[0];
    }
    if (!value.is(Kind::Instance)) return false;
    const Instance* context = read<Instance>(vm, value);
    if (context->cls != classes->context || !context->extra.is_int()) return false;
    if (context->words < WORDS_OF<Instance> + CONTEXT_SLOT_COUNT) return false;
    slots = context->slots();
    if (!slots[PRECISION].is_int() || !slots[LOWEST].is_int() || !slots[HIGHEST].is_int()) return false;
    precision = slots[PRECISION].as_int(), lowest = slots[LOWEST].as_int(), highest = slots[HIGHEST].as_int();
    return precision >= 1 && precision <= FARTHEST_EXPONENT && round_by(vm, slots[ROUNDING], true);
  }

  // Takes the name of a mode, or None, which changes nothing. A Context has checked its own name already.
  INLINE bool round_by(const Vm& vm, Value name, bool is_checked = false) {
    if (!name.is(Kind::Str) || text_of(vm, name).length < 8) return name.is_none();
    rounding = rounding_named(text_of(vm, name));
    return is_checked || text_equals(text_of(vm, name), ROUNDING_NAMES[u32(rounding)]);
  }

  // Whether a number with this exponent is far from underflow, overflow and clamping.
  INLINE bool has_room_for(i64 exponent, i64 length) const {
    return exponent >= lowest && exponent < highest - length - precision;
  }
};

struct Result {
  Digits digits;
  i64 exponent;
  bool negative;
  bool has_remainder = false;  // The exact result is a little larger than the digits say.
  bool is_rounded = false, is_inexact = false;
  u32 earlier_digits = 0;  // those of intermediate results, which cost steps too

  INLINE void assign(const Operand& number) {
    digits.assign({number.digits, 0});
    exponent = number.exponent, negative = number.negative;
  }

  // Returns false if the digits would be too many.
  INLINE bool assign(const Operand& number, i64 wanted_exponent, Rounding rounding) {
    i64 added = number.exponent - wanted_exponent;
    if (added > LONGEST_OPERAND) return false;
    digits.assign({number.digits, u32(larger<i64>(added, 0))});
    exponent = wanted_exponent, negative = number.negative;
    if (added < 0 && !number.is_zero()) drop_digits(u64(-added), rounding);
    return true;
  }

  INLINE void round_to(i64 precision, Rounding rounding) {
    if (digits.length() <= precision) return;
    exponent += digits.length() - precision;
    drop_digits(digits.length() - precision, rounding);
    if (digits.length() > precision) digits.stop--, exponent++;
  }

  // Drops at least one digit, and leaves the exponent to the caller. A carry may add a digit.
  INLINE void drop_digits(u64 count, Rounding rounding) {
    u32 place = digits.stop - u32(smaller<u64>(count, digits.length())), end = digits.stop;
    bool has_more = has_remainder, reaches_digits = count <= digits.length();
    digits.stop = place;
    u32 first_dropped = reaches_digits ? digits.characters[place++] - u32('0') : 0;
    NO_UNROLL
    for (; place < end && !has_more; place++) has_more = digits.characters[place] != '0';
    digits.trim();
    is_rounded = true, has_remainder = false;
    if (!first_dropped && !has_more) return;
    is_inexact = true;
    if (rounds_up(rounding, i32(2 * first_dropped + has_more) - 10)) digits.increment();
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

INLINE Value make(Vm& vm, const Classes* classes, const Result& result) {
  Value cls = classes->decimal;
  if (!cls.is(Kind::Class)) return none();
  Value coefficient = TRY(make_str(vm, result.digits.text()));
  Value made =
      new_instance_with(vm, cls, small_int(result.exponent), coefficient, small_int(result.negative), boolean(false));
  return made == defer() ? none() : made;
}

}  // namespace snek::decimal
