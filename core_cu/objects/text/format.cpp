// The format-spec language: [[fill]align][sign][z][#][0][width][grouping][.precision][type].
#include "objects/text/format.h"

#include "objects/classes/protocol.h"
#include "objects/numbers/float_text.h"
#include "objects/text/strings.h"
#include "objects/text/unicode.h"

namespace snek {

static FN bool is_one_of(u32 character, const char* letters) {
  while (*letters && u32(*letters) != character) letters++;
  return *letters;
}

INLINE u32 padding_before(u32 padding, char align) { return align == '>' ? padding : align == '^' ? padding / 2 : 0; }

FN Value write_text_field(Vm& vm, TextBuilder& out, Text text, const FormatSpec& spec) {
  if (spec.precision >= 0) text.length = smaller<u32>(text.length, spec.precision);
  u32 width = larger(spec.width, text.length), before = padding_before(width - text.length, spec.align);
  CHECK(charge(vm, width / 8));
  CHECK(out.put_many(spec.fill, before));
  CHECK(out.put_long(text));
  return out.put_many(spec.fill, width - text.length - before);
}

// Returns the length, and writes only if there is a builder.
static FN u32 write_sign_and_prefix(TextBuilder* out, bool negative, const FormatSpec& spec) {
  u32 sign = negative ? '-' : spec.sign == '-' ? 0 : spec.sign;
  bool prefixed = spec.alternate && is_one_of(spec.type, "boxX");
  if (out && sign) out->put(sign);
  if (out && prefixed) {
    out->put('0');
    out->put(spec.type);
  }
  return (sign != 0) + 2 * prefixed;
}

// The body starts with `digits` digits, which get zeros in front to make at least `min_digits`.
static FN Value lay_out_number(Vm& vm, TextBuilder& out, Text body, u32 digits, u32 min_digits, bool negative,
                               const FormatSpec& spec) {
  u32 group = !spec.grouping || !digits ? 0 : is_one_of(spec.type, "boxX") ? 4 : 3;
  u32 others = write_sign_and_prefix(nullptr, negative, spec) + body.length - digits,
      shown = larger(digits, min_digits);
  if (group && spec.fill == '0' && spec.align == '=' && spec.width > others) {
    shown = larger(shown, spec.width - others - (spec.width - others - 1) / (group + 1));
  }
  u64 length = u64(others) + shown + (group ? (shown - 1) / group : 0);
  u32 padding = spec.width > length ? spec.width - u32(length) : 0;
  u32 before = padding_before(padding, spec.align ? spec.align : '>'), inside = spec.align == '=' ? padding : 0;
  CHECK(charge(vm, (length + padding) / 8));
  CHECK(out.put_many(spec.fill, before));
  write_sign_and_prefix(&out, negative, spec);
  CHECK(out.put_many(spec.fill, inside));
  auto put_digits = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 left = shown - first; left > shown - stop && !out.failed(); left--) {
      if (group && left < shown && left % group == 0) out.put(u32(spec.grouping));
      out.put(left > digits ? '0' : body[digits - left]);
    }
  };
  CHECK(for_each_range(vm, shown, 2, put_digits, out));
  CHECK(out.put_long(body.slice(digits, body.length)));
  return out.put_many(spec.fill, padding - before - inside);
}

FN Value write_integer_field(Vm& vm, TextBuilder& out, Value integer, const FormatSpec& spec) {
  u32 base = (spec.type | 32) == 'x' ? 16 : spec.type == 'o' ? 8 : spec.type == 'b' ? 2 : 10;
  TextBuilder body(vm);
  CHECK(write_magnitude(vm, body, integer, base, spec.type == 'X'));
  if (body.failed()) return retry();
  return lay_out_number(vm, out, body.text(), body.length(), larger(spec.precision, 0), is_negative(vm, integer), spec);
}

INLINE FloatStyle style_of(const FormatSpec& spec) {
  u32 type = spec.type;
  char letter = type == '%' ? 'f' : type == 'n' ? 'g' : type ? char(type | 32) : spec.precision < 0 ? 'r' : 'g';
  return {letter, spec.precision < 0 ? 6 : u32(spec.precision), !type, spec.alternate, type - 'A' < 26};
}

FN Value write_float_field(Vm& vm, TextBuilder& out, double number, const FormatSpec& spec) {
  bool negative = has_sign(number) && !is_nan(number);
  bool direct = !spec.width && !spec.grouping && !spec.unsigned_zero;
  TextBuilder apart(vm);
  TextBuilder& body = direct ? out : apart;
  if (direct) write_sign_and_prefix(&out, negative, spec);
  bool zero = TRY(write_float_magnitude(vm, body, spec.type == '%' ? number * 100 : number, style_of(spec))).as_bool();
  if (spec.type == '%') body.put('%');
  if (direct) return none();
  if (apart.failed()) return retry();
  Text text = apart.text();
  u32 digits = 0;
  while (digits < text.length && text.data[digits] - u32('0') < 10) digits++;
  return lay_out_number(vm, out, text, digits, 0, negative && !(zero && spec.unsigned_zero), spec);
}

FN i64 read_count(Text text, u32& index) {
  i64 count = -1;
  for (u32 digit; index < text.length && (digit = digit_value(text[index])) < 10; index++) {
    count = smaller(larger<i64>(count, 0) * 10 + digit, i64(1) << 40);
  }
  return count;
}

INLINE bool is_alignment(u32 character) { return character - '<' < 3 || character == '^'; }

static FN Value parse_spec(Vm& vm, Text text, Value value, FormatSpec& spec) {
  u32 index = 0;
  auto next = [&] { return index < text.length ? text[index] : 0; };
  auto accept = [&](u32 character) { return next() == character && ++index; };
  bool has_fill = text.length > 1 && is_alignment(text[1]);
  if (has_fill) spec.fill = text[index++];
  if (is_alignment(next())) spec.align = char(text[index++]);
  if (next() == '+' || next() == '-' || next() == ' ') spec.sign = char(text[index++]);
  spec.unsigned_zero = accept('z');
  spec.alternate = accept('#');
  if (!has_fill && accept('0')) {
    spec.fill = '0';
    if (!spec.align && !value.is(Kind::Str)) spec.align = '=';
  }
  i64 width = read_count(text, index), precision = -1;
  if (next() == ',' || next() == '_') {
    spec.grouping = char(text[index++]);
    if (next() == (',' ^ '_' ^ u32(spec.grouping)))
      return raise_error(vm, Type::ValueError, "Cannot specify both ',' and '_'.");
  }
  if (accept('.') && (precision = read_count(text, index)) < 0) {
    return raise_error(vm, Type::ValueError, "Format specifier missing precision");
  }
  if (larger(width, precision) > MAX_TEXT_LENGTH) {
    return raise_error(vm, Type::ValueError, "Too many decimal digits in format string");
  }
  if (index + 1 < text.length) {
    return raise_error(vm, Type::ValueError, "Invalid format specifier '%s' for object of type '%t'",
                       TRY(make_str(vm, text)), value);
  }
  spec.width = u32(larger<i64>(width, 0));
  spec.precision = i32(precision);
  spec.type = index < text.length ? next() : value.is(Kind::Str) ? 's' : value.is_float() ? 0 : 'd';
  if (spec.grouping && spec.type && !is_one_of(spec.type, spec.grouping == '_' ? "deEfFgG%boxX" : "deEfFgG%")) {
    return raise_error(vm, Type::ValueError, "Cannot specify '%c' with '%c'.", u32(spec.grouping), spec.type);
  }
  return none();
}

static FN Value raise_unknown_type(Vm& vm, Value value, u32 type) {
  return raise_error(vm, Type::ValueError, "Unknown format code '%c' for object of type '%t'", type, value);
}

static FN Value format_str(Vm& vm, TextBuilder& out, Value value, const FormatSpec& spec) {
  if (spec.type != 's') return raise_unknown_type(vm, value, spec.type);
  const char* refused = spec.sign == ' '     ? "Space"
                        : spec.sign          ? "Sign"
                        : spec.unsigned_zero ? "Negative zero coercion (z)"
                        : spec.alternate     ? "Alternate form (#)"
                        : spec.align == '='  ? "'=' alignment"
                                             : nullptr;
  if (refused) return raise_error(vm, Type::ValueError, "%z not allowed in string format specifier", refused);
  return write_text_field(vm, out, text_of(vm, value), spec);
}

static FN Value format_integer(Vm& vm, TextBuilder& out, Value value, FormatSpec& spec) {
  if (spec.precision >= 0 || spec.unsigned_zero) {
    return raise_error(vm, Type::ValueError, "%z not allowed in integer format specifier",
                       spec.precision >= 0 ? "Precision" : "Negative zero coercion (z)");
  }
  if (spec.type != 'c') return write_integer_field(vm, out, value, spec);
  if (spec.sign || spec.alternate) {
    return raise_error(vm, Type::ValueError, "%z not allowed with integer format specifier 'c'",
                       spec.sign ? "Sign" : "Alternate form (#)");
  }
  if (integer_bit_length(vm, value) > 63) {
    return raise_error(vm, Type::OverflowError, "Python int too large to convert to C long");
  }
  value = bool_to_int(value);
  if (!value.is_int() || u64(value.as_int()) > MAX_CHARACTER) {
    return raise_error(vm, Type::OverflowError, "%%c arg not in range(0x110000)");
  }
  if (!spec.align || spec.align == '=') spec.align = '>';
  return write_text_field(vm, out, text_of(vm, TRY(make_character(vm, u32(value.as_int())))), spec);
}

FN Value write_formatted(Vm& vm, TextBuilder& out, Value value, Text text) {
  if (!text.length) return value.is(Kind::Instance) || value.is(Kind::Class) ? defer() : write_str(vm, out, value);
  if (!value.is_number() && !value.is(Kind::Str)) return defer();
  FormatSpec spec;
  CHECK(parse_spec(vm, text, value, spec));
  if (value.is(Kind::Str)) return format_str(vm, out, value, spec);
  if (!value.is_float() && is_one_of(spec.type, "dxXbocn")) return format_integer(vm, out, value, spec);
  if (spec.type && !is_one_of(spec.type, "fegFEG%n")) return raise_unknown_type(vm, value, spec.type);
  double number;
  CHECK(number_to_double(vm, value, number));
  return write_float_field(vm, out, number, spec);
}

FN Value convert_field(Vm& vm, Value value, u32 letter) {
  if (letter == 's' && value.is(Kind::Str)) return value;
  if (value.is_int()) return make_decimal(vm, value.as_int());
  TextBuilder out(vm);
  CHECK(letter == 's' ? write_str(vm, out, value) : write_repr(vm, out, value));
  if (letter != 'a' || out.failed()) return out.finish();
  TextBuilder escaped(vm);
  CHECK(write_ascii(vm, escaped, out.text()));
  return escaped.finish();
}

}  // namespace snek
