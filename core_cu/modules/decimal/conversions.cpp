// Decimals from and to text and ints, and their hashes.
#include "modules/decimal/number.h"
#include "objects/text/format.h"

namespace snek::decimal {

// The character at an index, or 0 past the end.
INLINE u32 peek(Text text, u32 index) { return index < text.length ? text.data[index] : 0; }

// convert(classes, value) accepts an int, or ASCII digits with an optional sign, point and exponent.
static FN Value convert(Vm& vm, Args args) {
  const Classes* classes = classes_in(vm, args[0]);
  Result result;
  if (Operand number; number.read_from(vm, classes, args[1])) {
    result.assign(number);
    return args[1].is_int() ? make(vm, classes, result) : args[1];
  }
  if (!classes || !args[1].is(Kind::Str)) return none();
  Text text = text_of(vm, args[1]);
  if (text.wide || text.length - 1 >= LONGEST_RESULT) return none();
  result.negative = text.data[0] == '-';
  u32 index = result.negative || text.data[0] == '+', count = 0, whole = 0;
  bool has_point = false;
  NO_UNROLL
  for (; index < text.length; index++) {
    u8 character = text.data[index];
    if (is_digit(character)) {
      result.digits.characters[count++] = character;
    } else if (character == '.' && !has_point) {
      has_point = true, whole = count;
    } else {
      break;
    }
  }
  result.exponent = has_point ? i64(whole) - count : 0;
  if ((peek(text, index) | 32) == 'e') {
    u32 sign = peek(text, ++index);
    index += sign == '-' || sign == '+';
    i64 written = read_count(text, index);
    if (written < 0 || written > 999999) return none();
    result.exponent += sign == '-' ? -written : written;
  }
  if (!count || index < text.length) return none();
  result.digits.start = 0, result.digits.stop = count;
  result.digits.trim();
  return make(vm, classes, result);
}

// to_int(classes, number, rounding)
static FN Value to_int(Vm& vm, Args args) {
  Operand number;
  Context context;
  Result result;
  if (!number.read_from(vm, classes_in(vm, args[0]), args[1]) || !context.round_by(vm, args[2])) return none();
  if (!result.assign(number, 0, context.rounding) || result.digits.length() > 18) return none();
  i64 whole = 0;
  NO_UNROLL
  for (u32 place = result.digits.start; place < result.digits.stop; place++)
    whole = whole * 10 + (result.digits.characters[place] - '0');
  return small_int(number.negative ? -whole : whole);
}

constexpr u64 HASH_MODULUS = (u64(1) << 61) - 1, INVERSE_OF_TEN = HASH_MODULUS - HASH_MODULUS / 10;
static_assert(HASH_MODULUS % 10 == 1);

// Returns (left * right + addend) % HASH_MODULUS, for operands that are less than the modulus.
INLINE u64 hash_product(u64 left, u64 right, u64 addend = 0) {
  u128 product = u128(left) * right + addend;
  u64 sum = (u64(product) & HASH_MODULUS) + u64(product >> 61);
  return sum >= HASH_MODULUS ? sum - HASH_MODULUS : sum;
}

// hash(classes, number)
static FN Value hash(Vm& vm, Args args) {
  Operand number;
  if (!number.read_from(vm, classes_in(vm, args[0]), args[1])) return none();
  u64 hashed = 0, factor = number.exponent < 0 ? INVERSE_OF_TEN : 10;
  NO_UNROLL
  for (u32 place = 0; place < number.digits.length; place++)
    hashed = hash_product(hashed, 10, number.digits.data[place] - u32('0'));
  NO_UNROLL
  for (u64 count = magnitude_of(number.exponent); count; count >>= 1, factor = hash_product(factor, factor)) {
    if (count & 1) hashed = hash_product(hashed, factor);
  }
  return small_int(!number.negative ? i64(hashed) : hashed == 1 ? -2 : -i64(hashed));
}

// Reads [[fill]align][sign][width][,][.precision][type], where the type is f, F or %, and a precision needs a type.
INLINE bool read_spec(Text text, FormatSpec& spec) {
  auto is_alignment = [](u32 character) { return character == '<' || character == '>' || character == '^'; };
  u32 index = 0;
  if (is_alignment(peek(text, 1))) spec.fill = text.data[index++];
  spec.align = is_alignment(peek(text, index)) ? char(text.data[index++]) : '>';
  if (u32 sign = peek(text, index); sign == '+' || sign == '-' || sign == ' ') spec.sign = char(text.data[index++]);
  if (peek(text, index) == '0') return false;
  i64 width = read_count(text, index), precision = -1;
  if (peek(text, index) == ',') spec.grouping = char(text.data[index++]);
  if (peek(text, index) == '.') {
    if (peek(text, ++index) == '0' && is_digit(peek(text, index + 1))) return false;
    if ((precision = read_count(text, index)) < 0) return false;
  }
  if (u32 type = peek(text, index); (type | 32) == 'f' || type == '%') spec.type = text.data[index++];
  spec.width = u32(larger<i64>(width, 0)), spec.precision = i32(precision);
  return index == text.length && spec.fill && width < 256 && precision < (spec.type ? 256 : 0);
}

// Writes the digits, with the point after `whole` of them. If that is negative, zeros follow the point.
INLINE void put_digits(TextBuilder& out, Text digits, i32 whole, bool has_groups) {
  NO_UNROLL
  for (i32 place = smaller(whole - 1, 0); place < i32(digits.length); place++) {
    if (place == whole) out.put('.');
    if (has_groups && place > 0 && place < whole && (whole - place) % 3 == 0) out.put(',');
    out.put(place < 0 ? u32('0') : digits.data[place]);
  }
}

// format(classes, number, spec, context). The empty spec gives str().
static FN Value format(Vm& vm, Args args) {
  const Classes* classes = classes_in(vm, args[0]);
  Operand number;
  Context context;
  FormatSpec spec;
  Result result;
  if (!number.read_from(vm, classes, args[1]) || !context.read_from(vm, classes, args[3])) return none();
  if (!args[2].is(Kind::Str)) return none();
  if (Text text = text_of(vm, args[2]); text.wide || text.length > 16 || !read_spec(text, spec)) return none();
  if (spec.type == '%') number.exponent += 2;
  i64 exponent = spec.precision >= 0 ? -spec.precision : spec.type ? smaller<i64>(number.exponent, 0) : number.exponent;
  if (!result.assign(number, exponent, context.rounding) || (spec.type && exponent < -256)) return none();
  i64 whole = result.digits.length() + exponent;
  bool is_scientific = !spec.type && (exponent > 0 || whole <= -6);
  CHECK(charge(vm, result.digits.length() / 4));
  TextBuilder out(vm);
  if (number.negative || spec.sign == '+' || spec.sign == ' ') out.put(u32(number.negative ? '-' : spec.sign));
  put_digits(out, result.digits.text(), is_scientific ? 1 : i32(whole), spec.grouping);
  if (is_scientific) {
    out.put(context.slots[CAPITALS] == small_int(1) || context.slots[CAPITALS] == boolean(true) ? 'E' : 'e');
    if (whole > 0) out.put('+');
    out.put_decimal(whole - 1);
  }
  if (spec.type == '%') out.put('%');
  Value written = TRY(out.finish());
  if (text_of(vm, written).length >= spec.width) return written;
  TextBuilder padded(vm);
  spec.precision = -1;
  CHECK(write_text_field(vm, padded, text_of(vm, written), spec));
  return padded.finish();
}

}  // namespace snek::decimal

namespace snek {

// clang-format off
NATIVE_TABLE(decimal_conversions,
  {"_decimals.convert", decimal::convert, 2, 2},
  {"_decimals.to_int", decimal::to_int, 3, 3},
  {"_decimals.hash", decimal::hash, 2, 2},
  {"_decimals.format", decimal::format, 4, 4});
// clang-format on

}  // namespace snek
