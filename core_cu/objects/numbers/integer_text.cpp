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
  u32* rest =
      own<Buffer>(vm, TRY(allocate_unset(vm, Kind::Buffer, (length + 1) / 2 + words_for_bytes(room))))->data<u32>();
  u8* digits = reinterpret_cast<u8*>(rest + length);
  CHECK(copy_many_bytes(vm, rest, number.data, u64(length) * 4));
  u32 start = room, group = room;
  auto spell_group = [&] {
    while (start > group) digits[--start] = '0';
    start = u32(spell_word(digits + group, divide_by_limb(rest, length, BILLION)) - digits);
    group -= 9, length -= !rest[length - 1];
    return length ? keep_going() : none();
  };
  CHECK(run_iterations(vm, u64(length) * length / 4, length / 2 + 1, spell_group, start, group, length));
  if (room - start > limit) return raise_digit_limit(vm, limit);
  return out.put_long(Text{digits + start, room - start, 0});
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
  u64 count = width == 3 ? (bits + 2) / 3 : width == 4 ? (bits + 3) / 4 : bits;
  if (count > MAX_TEXT_LENGTH) return out.put_many('0', count);
  if (count >= FEW_ITEMS) CHECK(out.reserve_once(count, false));
  auto spell = [&](u32 first, u32 stop) {
    out.put_each(stop - first, [=, limbs = number.limbs](u32 index) {
      u64 place = (count - 1 - first - index) * width;
      u32 digit = u32((u64(limbs.at(place / 32 + 1)) << 32 | limbs.at(place / 32)) >> place % 32) & (base - 1);
      return digit + (digit < 10 ? '0' : upper ? 'A' - 10 : 'a' - 10);
    });
  };
  return for_each_range(vm, u32(count), 2, spell, out);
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
  Value number = TRY(begin_integer(vm, u64(text.length) * width / 32 + 2));
  u32* limbs = limbs_of(vm, number);
  u64 position = 0;
  auto read_digits = [&](u32 first, u32 stop) {
    for (u32 index = text.length - first; index-- > text.length - stop;) {
      if (text[index] == '_') continue;
      u64 bits = u64(digit_value(text[index])) << position % 32;
      limbs[position / 32] |= u32(bits), limbs[position / 32 + 1] |= u32(bits >> 32);
      position += width;
    }
  };
  CHECK(for_each_range(vm, text.length, 2, read_digits, position));
  return end_integer(vm, number, negative);
}

static FN Value parse_digits(Vm& vm, Text text, u32 count, u32 base, bool negative) {
  u32 limit = u32(TRY(digit_limit(vm, count)).as_int());
  if (count > limit) return raise_digit_limit(vm, limit, count);
  CHECK(charge(vm, u64(count) * count / 512));
  Value number = TRY(begin_integer(vm, count / 6 + 1));
  u32* limbs = limbs_of(vm, number);
  u32 length = 0, index = 0;
  auto read_group = [&] {
    u32 group = 0, scale = 1;
    for (; index < text.length && !(u64(scale) * base >> 32); index++) {
      if (text[index] != '_') group = group * base + digit_value(text[index]), scale *= base;
    }
    if (u32 carry = multiply_add_limb(limbs, length, scale, group)) limbs[length++] = carry;
    return index < text.length ? keep_going() : none();
  };
  CHECK(run_iterations(vm, u64(count) * count / 512, count / 32 + 1, read_group, length, index));
  return end_integer(vm, number, negative);
}

INLINE u32 base_of_prefix(Text text) {
  u32 letter = text.length > 2 && text[0] == '0' ? text[1] | 32 : 0;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

FN Value parse_int(Vm& vm, Text text, u32 base) {
  CHECK(charge(vm, text.length / 8));
  CHECK(expect_unbroken_work(vm, text.length / CHARACTERS_A_UNIT));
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
  auto check_digits = [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) {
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
    return none();
  };
  if (TRY(search_ranges(vm, text.length, 4, check_digits, word, count, after_digit, overflowed)).is_empty())
    return empty();
  if (!after_digit || (must_be_zero && (word || overflowed))) return empty();
  if (!overflowed && count <= LOWEST_LIMIT) return make_int(vm, negative ? -i64(word) : i64(word));
  if (base & (base - 1)) return parse_digits(vm, text, count, base, negative);
  return parse_binary_digits(vm, text, base, negative);
}

}  // namespace snek
