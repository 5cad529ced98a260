// Converts floats to text and back. Typical values need only 128-bit arithmetic, and the rest use big ints.
#include "objects/numbers/float_text.h"

namespace snek {

constexpr i32 MAX_WORD_POWER = 27;   // the largest power of 5 that fits in 63 bits
constexpr i32 MAX_EXACT_POWER = 22;  // the largest power of 10 that a double holds exactly
constexpr i32 MAX_PLACES = 1074;     // no double has digits further right

static FN u64 power_of_five(u32 exponent) {
  u64 result = 1;
  NO_UNROLL
  for (u64 square = 5; exponent; exponent >>= 1, square *= square) result *= exponent & 1 ? square : 1;
  return result;
}

INLINE double power_of_ten(u32 exponent) { return double(power_of_five(exponent)) * double(1u << exponent); }

// The floor of the decimal logarithm of a double that is not 0, or one less.
INLINE i32 estimate_magnitude(FloatParts parts) {
  return (parts.exponent + 63 - leading_zeros(parts.mantissa)) * 78913 >> 18;
}

static FN Value scale_slowly(Vm& vm, FloatParts parts, i32 places, bool& exact) {
  Value numerator = small_int(parts.mantissa), denominator = small_int(1), remainder;
  Value& by_five = places < 0 ? denominator : numerator;
  by_five = TRY(integer_multiply(vm, by_five, TRY(integer_power(vm, small_int(5), magnitude_of(places)))));
  Value& by_two = parts.exponent + places < 0 ? denominator : numerator;
  by_two = TRY(integer_shift_left(vm, by_two, magnitude_of(parts.exponent + places)));
  Value quotient = TRY(integer_divide(vm, numerator, denominator, remainder));
  exact = remainder == small_int(0);
  return quotient;
}

// The floor of a number times 10**places, as an int.
static FN Value scale(Vm& vm, FloatParts parts, i32 places, bool& exact) {
  i32 shift = -(parts.exponent + places);
  if (places < 0 || places > MAX_WORD_POWER || shift < -8 || shift > 127) return scale_slowly(vm, parts, places, exact);
  u128 product = u128(parts.mantissa) * power_of_five(places), whole = shift < 0 ? product << -shift : product >> shift;
  exact = shift <= 0 || whole << shift == product;
  return make_signed(vm, whole, false);
}

// A number times 10**places, rounded to the nearest int and to even.
static FN Value scale_and_round(Vm& vm, FloatParts parts, i32 places) {
  if (!parts.mantissa) return small_int(0);
  bool exact;
  Value doubled = TRY(scale(vm, {parts.mantissa, parts.exponent + 1}, places, exact));
  u32 low = doubled.is_int() ? u32(doubled.as_int()) : view<BigInt>(vm, doubled)->limbs()[0];
  bool up = low & 1 && (!exact || low & 2);
  if (doubled.is_int()) return small_int((doubled.as_int() >> 1) + up);
  return integer_add(vm, TRY(integer_shift_right(vm, doubled, 1)), small_int(up));
}

// Finds the shortest decimal that lies between the midpoints to the neighbouring doubles, and the nearest one if there
// are several. That decimal is the returned int divided by 10**places.
static FN Value shortest_digits(Vm& vm, FloatParts parts, i32& places) {
  bool closed = parts.mantissa % 2 == 0, crowded = parts.mantissa == u64(1) << 52 && parts.exponent > -1074;
  bool low_exact, high_exact, exact;
  u64 quarters = parts.mantissa * 4;
  // So scaled, the number lies between 10**16 and 2 * 10**17, and the midpoints are more than 1 apart.
  places = 16 - estimate_magnitude(parts);
  u64 low = TRY(scale(vm, {quarters - 2 + crowded, parts.exponent - 2}, places, low_exact)).as_int();
  u64 high = TRY(scale(vm, {quarters + 2, parts.exponent - 2}, places, high_exact)).as_int();
  u64 doubled = TRY(scale(vm, {quarters, parts.exponent - 1}, places, exact)).as_int();
  low += !(low_exact && closed);
  high -= high_exact && !closed;
  NO_UNROLL
  while ((low + 9) / 10 <= high / 10) {
    low = (low + 9) / 10;
    high /= 10;
    exact &= doubled % 10 == 0;
    doubled /= 10;
    places--;
  }
  u64 nearest = doubled / 2 + (doubled & 1 && (!exact || doubled & 2));
  return small_int(larger(low, smaller(nearest, high)));
}

// A string of digits with the decimal point after `point` of them. It is implicitly padded with zeros on both sides.
struct Decimal {
  const u8* digits;
  i32 count, point;
  u8 room[20];
};

static FN Value spell(Vm& vm, Value integer, i32 places, Decimal& decimal) {
  if (integer.is_int()) {
    u8* end = decimal.room + sizeof decimal.room;
    decimal.digits = spell_word(end, integer.as_int());
    decimal.count = i32(end - decimal.digits);
  } else {
    TextBuilder digits(vm);
    CHECK(write_decimal(vm, digits, Integer(vm, integer).limbs, UNLIMITED_DIGITS));
    Text text = text_of(vm, TRY(digits.finish()));
    decimal.digits = text.data;
    decimal.count = text.length;
  }
  decimal.point = decimal.count ? decimal.count - places : 1;
  return none();
}

static FN Value spell_significant(Vm& vm, FloatParts parts, u32 wanted, Decimal& decimal) {
  i32 count = i32(smaller<u32>(wanted, MAX_PLACES));
  // A second round follows if the estimate was low, and a third if rounding carried into a new digit.
  for (i32 places = count - 1 - estimate_magnitude(parts);; places--) {
    CHECK(spell(vm, TRY(scale_and_round(vm, parts, places)), places, decimal));
    if (decimal.count <= count) return none();
  }
}

static FN Value find_digits(Vm& vm, FloatParts parts, FloatStyle style, Decimal& decimal) {
  if (!parts.mantissa) return spell(vm, small_int(0), 0, decimal);
  if (style.type == 'e' || style.type == 'g') {
    return spell_significant(vm, parts, style.precision + (style.type == 'e'), decimal);
  }
  i32 places = i32(smaller<u32>(style.precision, MAX_PLACES));
  Value digits = TRY(style.type == 'f' ? scale_and_round(vm, parts, places) : shortest_digits(vm, parts, places));
  return spell(vm, digits, places, decimal);
}

static FN Value put_digits(TextBuilder& out, const Decimal& decimal, i64 start, i64 stop) {
  NO_UNROLL
  for (; start < smaller<i64>(stop, decimal.count); start++) out.put(u32(start < 0 ? '0' : decimal.digits[start]));
  return start < stop ? out.put_many('0', stop - start) : none();
}

FN Value write_float_magnitude(Vm& vm, TextBuilder& out, double number, FloatStyle style) {
  if (!is_finite(number)) {
    out.put(is_nan(number) ? (style.upper ? "NAN" : "nan") : (style.upper ? "INF" : "inf"));
    return boolean(false);
  }
  if (style.type == 'g' && !style.precision) style.precision = 1;
  Decimal decimal;
  CHECK(find_digits(vm, parts_of(number), style, decimal));

  bool general = style.type == 'g' || style.type == 'r';
  i64 widest = style.type == 'r' ? 16 : i64(style.precision) - style.keep_point;
  bool scientific = general ? decimal.point < -3 || decimal.point > widest : style.type == 'e';
  i64 point = scientific ? 1 : decimal.point, places = style.precision;
  if (style.type == 'g' && style.alternate) {
    places -= point;
  } else if (general) {
    while (decimal.count && decimal.digits[decimal.count - 1] == '0') decimal.count--;
    places = decimal.count - point;
  }
  places = larger<i64>(places, style.keep_point && !scientific);
  CHECK(charge(vm, places / 8));

  CHECK(put_digits(out, decimal, smaller<i64>(point - 1, 0), point));
  if (places || style.alternate) out.put('.');
  CHECK(put_digits(out, decimal, point, point + places));
  if (scientific) {
    out.put(style.upper ? 'E' : 'e');
    out.put(decimal.point < 1 ? '-' : '+');
    if (magnitude_of(decimal.point - 1) < 10) out.put('0');
    out.put_decimal(magnitude_of(decimal.point - 1));
  }
  return boolean(!decimal.count);
}

FN Value write_number(Vm& vm, TextBuilder& out, Value number) {
  if (number.is_int()) {
    out.put_decimal(number.as_int());
  } else if (number.is(Kind::Bool)) {
    out.put(number.as_bool() ? "True" : "False");
  } else if (number.is_float()) {
    double real = float_of(vm, number);
    if (has_sign(real) && !is_nan(real)) out.put('-');
    CHECK(write_float_magnitude(vm, out, real, {'r', 0, true, false, false}));
  } else {
    if (is_negative(vm, number)) out.put('-');
    CHECK(write_magnitude(vm, out, number, 10));
  }
  return none();
}

// The double nearest to digits * 10**exponent.
static FN Value decimal_to_double(Vm& vm, Value digits, i32 exponent, double& number) {
  u32 size = u32(magnitude_of(exponent));
  u64 word = digits.as_int();
  if (digits.is_int() && !(word >> 53) && size <= MAX_EXACT_POWER) {
    number = exponent < 0 ? double(word) / power_of_ten(size) : double(word) * power_of_ten(size);
    return none();
  }
  if (digits.is_int() && word && exponent < 0 && size <= MAX_WORD_POWER) {
    u64 divisor = power_of_five(size);
    i32 shift = 63 + leading_zeros(word) - leading_zeros(divisor);
    WordDivision division = divide_by_word(u128(word) << shift, divisor);
    number = round_to_double(division.quotient, division.remainder != 0, exponent - shift);
    return none();
  }
  Value power = TRY(integer_power(vm, small_int(10), size));
  if (exponent < 0) return integer_ratio(vm, digits, power, number);
  return integer_ratio(vm, TRY(integer_multiply(vm, digits, power)), small_int(1), number);
}

FN Value round_float(Vm& vm, double number, i64 places) {
  if (!is_finite(number) || places > 323) return make_float(vm, number);
  double size = 0;
  if (places >= -308) {
    CHECK(decimal_to_double(vm, TRY(scale_and_round(vm, parts_of(number), i32(places))), i32(-places), size));
  }
  if (is_infinite(size)) return raise_error(vm, Type::OverflowError, "rounded value too large to represent");
  return make_float(vm, copysign(size, number));
}

static FN bool spells(Text text, const char* word) {
  u32 index = 0;
  while (index < text.length && word[index] && (text[index] | 32) == u32(word[index])) index++;
  return index == text.length && !word[index];
}

// Where a run of digits ends, which may have single underscores between them.
static FN u32 skip_digits(Text text, u32 start) {
  u32 index = start;
  for (; index < text.length; index++) {
    bool joins = text[index] == '_' && index > start && index + 1 < text.length && digit_value(text[index + 1]) < 10;
    if (!joins && digit_value(text[index]) >= 10) break;
  }
  return index;
}

// What follows the digits of a float, as a small int; or Empty if it is no exponent.
static FN Value parse_exponent(Text text) {
  if (!text.length) return small_int(0);
  if ((text[0] | 32) != 'e' || text.length < 2) return empty();
  u32 start = text[1] == '-' || text[1] == '+' ? 2 : 1;
  if (start == text.length || skip_digits(text, start) != text.length) return empty();
  i64 exponent = 0;
  for (u32 index = start; index < text.length; index++) {
    if (text[index] != '_') exponent = smaller(exponent * 10 + digit_value(text[index]), i64(1) << 40);
  }
  return small_int(text[1] == '-' ? -exponent : exponent);
}

// The text is digits, underscores and at most one point.
static FN Value parse_decimal(Vm& vm, Text text, i64 exponent, double& number) {
  // No midpoint between doubles has this many digits, so it only matters whether the later ones are all 0.
  constexpr i32 DECIDING_DIGITS = 770, GROUP = 18;
  Value digits = small_int(0);
  u64 group = 0;
  i32 count = 0, grouped = 0;
  bool after_point = false;
  for (u32 index = 0; index <= text.length; index++) {
    bool ended = index == text.length;
    if (ended || grouped == GROUP) {
      Value factor = count > grouped ? small_int(power_of_five(grouped) << grouped) : empty();
      digits = factor.is_empty() ? small_int(group)
                                 : TRY(integer_add(vm, TRY(integer_multiply(vm, digits, factor)), small_int(group)));
      group = grouped = 0;
    }
    u32 digit = ended ? 10 : digit_value(text[index]);
    after_point |= !ended && text[index] == '.';
    if (digit >= 10) continue;
    exponent -= after_point;
    if (count < DECIDING_DIGITS ? count || digit : count == DECIDING_DIGITS && digit) {
      group = group * 10 + digit;
      count++, grouped++;
    } else if (count) {
      exponent++;
    }
  }
  if (count && exponent + count >= -324 && exponent + count <= 310)
    return decimal_to_double(vm, digits, exponent, number);
  number = count && exponent + count > 0 ? infinity() : 0;
  return none();
}

FN Value parse_float(Vm& vm, Text text) {
  CHECK(charge(vm, text.length / 8));
  CHECK(expect_unbroken_work(vm, text.length));
  bool negative;
  text = unsigned_part(text, negative);
  u32 end = skip_digits(text, 0);
  bool has_point = end < text.length && text[end] == '.';
  if (has_point) end = skip_digits(text, end + 1);
  double size;
  if (end > u32(has_point)) {
    Value exponent = parse_exponent(text.slice(end, text.length));
    if (exponent.is_empty()) return exponent;
    CHECK(parse_decimal(vm, text.slice(0, end), exponent.as_int(), size));
  } else if (spells(text, "inf") || spells(text, "infinity")) {
    size = infinity();
  } else if (spells(text, "nan")) {
    size = not_a_number();
  } else {
    return empty();
  }
  return make_float(vm, double_from_bits(bits_of(size) | u64(negative) << 63));
}

}  // namespace snek
