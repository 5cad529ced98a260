// Ints to text and back.
#include "objects/containers/dict.h"
#include "objects/numbers/integer.h"
#include "objects/text/unicode.h"

namespace snek {

constexpr u32 BILLION = 1000000000;

FN u8* spell_word(u8* end, u64 number) {
  NO_UNROLL
  for (; number >> 32; number /= 10) *--end = u8('0' + number % 10);
  NO_UNROLL
  for (u32 rest = u32(number); rest; rest /= 10) *--end = u8('0' + rest % 10);
  return end;
}

// Python's limit on the digits of an int cannot be set below this, so shorter numbers need not look it up.
constexpr u32 LOWEST_LIMIT = 640;

static FN Value digit_limit(Vm& vm, u64 max_digits) {
  if (max_digits <= LOWEST_LIMIT) return small_int(LOWEST_LIMIT);
  Value limit = dict_get_name(vm, vm.header().runtime, TRY(make_str(vm, "int_max_str_digits")));
  return limit.is_int() && limit.as_int() > 0 ? limit : small_int(UNLIMITED_DIGITS);
}

static FN Value raise_digit_limit(Vm& vm, u32 limit, u32 found = 0) {
  Value detail = found ? TRY(format_message(vm, ": value has %d digits", found)) : empty_str();
  return raise_error(vm, Type::ValueError,
                     "Exceeds the limit (%d digits) for integer string conversion%s; use "
                     "sys.set_int_max_str_digits() to increase the limit",
                     limit, detail);
}

FN Value write_decimal(Vm& vm, TextBuilder& out, Limbs number, u32 limit) {
  u32 length = number.length, room = length * 10 + 9;
  if (length > limit / 9) return raise_digit_limit(vm, limit);
  CHECK(charge(vm, u64(length) * length / 4));
  u32* rest = NEED(allocate_scratch<u32>(vm, length));
  u8* end = NEED(allocate_scratch<u8>(vm, room)) + room;
  u8* start = end;
  copy_limbs(rest, length, number);
  for (u8* group = end; length; group -= 9) {
    if (length > 512 && vm.alarm.has_expired()) return abandon_instruction(vm);
    while (start > group) *--start = '0';
    start = spell_word(group, divide_by_limb(rest, length, BILLION));
    length -= !rest[length - 1];
  }
  if (u64(end - start) > limit) return raise_digit_limit(vm, limit);
  out.put(Text{start, u32(end - start), 0});
  return none();
}

FN Value write_magnitude(Vm& vm, TextBuilder& out, Value integer, u32 base, bool upper) {
  if (base == 10 && !integer.is(Kind::BigInt)) {
    out.put_decimal(i64(magnitude_of(bool_to_int(integer).as_int())));
    return none();
  }
  Integer number(vm, integer);
  if (base == 10)
    return write_decimal(vm, out, number.limbs, u32(TRY(digit_limit(vm, u64(number.limbs.length) * 10)).as_int()));
  CHECK(charge(vm, number.limbs.length));
  u32 width = trailing_zeros(base);
  u64 bits = larger<u64>(bit_length(number.limbs), 1);
  NO_UNROLL
  for (u64 index = width == 3 ? (bits + 2) / 3 : width == 4 ? (bits + 3) / 4 : bits; index-- && !out.failed();) {
    u32 digit = u32(bits_from(number.limbs, index * width)) & (base - 1);
    out.put(digit + (digit < 10 ? '0' : upper ? 'A' - 10 : 'a' - 10));
  }
  return none();
}

FN u32 digit_value_slowly(u32 character) {
  if (character >= 128) return decimal_value(character);
  u32 letter = (character | 32) - 'a';
  return letter < 26 ? letter + 10 : NOT_A_DIGIT;
}

INLINE bool pads_number(u32 character) { return character < 128 ? is_ascii_space(character) : is_space(character); }

FN Text unsigned_part(Text text, bool& negative) {
  u32 start = 0, stop = text.length;
  while (start < stop && pads_number(text[start])) start++;
  while (start < stop && pads_number(text[stop - 1])) stop--;
  negative = start < stop && text[start] == '-';
  return text.slice(start + (negative || (start < stop && text[start] == '+')), stop);
}

// The text is digits and underscores.
static FN Value parse_binary_digits(Vm& vm, Text text, u32 base, bool negative) {
  u32 width = trailing_zeros(base);
  BigInt* number = NEED(allocate_integer(vm, u64(text.length) * width / 32 + 2));
  u64 position = 0;
  for (u32 index = text.length; index--;) {
    if (text[index] == '_') continue;
    u64 bits = u64(digit_value(text[index])) << position % 32;
    number->limbs()[position / 32] |= u32(bits);
    number->limbs()[position / 32 + 1] |= u32(bits >> 32);
    position += width;
  }
  return finish_integer(vm, number, negative);
}

static FN Value parse_digits(Vm& vm, Text text, u32 count, u32 base, bool negative) {
  u32 limit = u32(TRY(digit_limit(vm, count)).as_int());
  if (count > limit) return raise_digit_limit(vm, limit, count);
  CHECK(charge(vm, u64(count) * count / 512));
  BigInt* number = NEED(allocate_integer(vm, count / 6 + 1));
  u32 length = 0, group = 0, scale = 1;
  for (u32 index = 0; index < text.length; index++) {
    if (text[index] == '_') continue;
    group = group * base + digit_value(text[index]);
    scale *= base;
    if (index + 1 < text.length && !(u64(scale) * base >> 32)) continue;
    if (length > 512 && vm.alarm.has_expired()) return abandon_instruction(vm);
    if (u32 carry = multiply_add_limb(number->limbs(), length, scale, group)) number->limbs()[length++] = carry;
    group = 0;
    scale = 1;
  }
  return finish_integer(vm, number, negative);
}

INLINE u32 base_of_prefix(Text text) {
  u32 letter = text.length > 2 && text[0] == '0' ? text[1] | 32 : 0;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

FN Value parse_int(Vm& vm, Text text, u32 base) {
  CHECK(charge(vm, text.length / 8));
  bool negative;
  text = unsigned_part(text, negative);
  u32 prefixed = base_of_prefix(text);
  if (prefixed && (base == 0 || base == prefixed)) {
    base = prefixed;
    text = text.slice(text[2] == '_' ? 3 : 2, text.length);
  }
  bool must_be_zero = base == 0 && text.length && text[0] == '0';
  if (base == 0) base = 10;

  u64 word = 0;
  u32 count = 0;
  bool after_digit = false, overflowed = false;
  for (u32 index = 0; index < text.length; index++) {
    u32 character = text[index], digit = digit_value(character);
    if (digit < base) {
      overflowed |= word >> 57 != 0;
      word = word * base + digit;
      count++;
    } else if (character != '_' || !after_digit) {
      return empty();
    }
    after_digit = digit < base;
  }
  if (!after_digit || (must_be_zero && (word || overflowed))) return empty();
  if (!overflowed && count <= LOWEST_LIMIT) return make_int(vm, negative ? -i64(word) : i64(word));
  if (base & (base - 1)) return parse_digits(vm, text, count, base, negative);
  return parse_binary_digits(vm, text, base, negative);
}

}  // namespace snek
