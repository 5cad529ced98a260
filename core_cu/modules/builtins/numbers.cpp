// The constructors and methods of int, bool and float, and the builtin functions of numbers. Their Python bodies are
// in patches/prelude/builtins/numbers.py.
#include "modules/math.h"
#include "modules/text/fast_text.h"
#include "objects/arrays/numpy.h"
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/complex.h"
#include "objects/numbers/float_text.h"
#include "objects/numbers/modular.h"
#include "objects/text/strings.h"
#include "objects/text/unicode.h"

namespace snek {

// In bytes, values above ASCII are neither digits nor spaces, though the characters with those code points may be.
INLINE Value may_be_number(Vm& vm, Value string) {
  Text text = any_text_of(vm, string);
  return boolean(string.is(Kind::Str) || TRY(ascii_length(vm, text)) == small_int(text.length));
}

static FN Value int_from_string(Vm& vm, Value string, u32 base) {
  CHECK(flatten(vm, string));
  Value number = TRY(may_be_number(vm, string)).as_bool() ? parse_int(vm, any_text_of(vm, string), base) : empty();
  if (!number.is_empty()) return number;
  return raise_error(vm, Type::ValueError, "invalid literal for int() with base %d: %r", base, string);
}

static FN Value construct_int(Vm& vm, Args args) {
  Value value = args.get(0, small_int(0)), base = args.get(1, small_int(10));
  if (value.is(Kind::Instance)) value = number_in_scalar(vm, value);
  if (args.count < 2 && value.is_float()) return integer_from_double(vm, float_of(vm, value));
  if (args.count < 2 && value.is_integer()) return bool_to_int(value);
  if (!is_string(value) || !base.is_int() || u64(base.as_int()) > 36 || base.as_int() == 1) return defer();
  return int_from_string(vm, value, u32(base.as_int()));
}

static FN Value construct_float(Vm& vm, Args args) {
  Value value = args.get(0, small_int(0));
  if (value.is(Kind::Instance)) value = number_in_scalar(vm, value);
  if (value.is_int()) return make_float(vm, double(value.as_int()));
  if (value.is_float()) return value;
  if (value.is_integer()) {
    double number;
    CHECK(integer_to_double(vm, value, number));
    return make_float(vm, number);
  }
  if (!is_string(value)) return defer();
  CHECK(flatten(vm, value));
  Value number = TRY(may_be_number(vm, value)).as_bool() ? parse_float(vm, any_text_of(vm, value)) : empty();
  return number.is_empty() ? raise_error(vm, Type::ValueError, "could not convert string to float: %r", value) : number;
}

static FN Value construct_complex(Vm& vm, Args args) {
  double parts[2];
  for (u32 index = 0; index < 2; index++) {
    Value part = args.get(index, small_int(0));
    if (!part.is_int() && !part.is_float()) return defer();
    parts[index] = part.is_int() ? double(part.as_int()) : float_of(vm, part);
  }
  return make_complex(vm, parts[0], parts[1]);
}

static FN Value construct_bool(Vm& vm, Args args) { return args.count ? truth_of(vm, args[0]) : boolean(false); }

static FN Value absolute(Vm& vm, Args args) {
  Value value = args[0];
  if (value.is_tagged_float()) return tag_float(fabs(value.as_tagged_float()));
  if (value.is_int()) return make_int(vm, i64(magnitude_of(value.as_int())));
  if (is_exact_complex(vm, value)) {
    const Value* parts = read<Instance>(vm, value)->slots();
    bool everyday = parts[0].is_tagged_float() && parts[1].is_tagged_float();
    if (everyday && fabs(parts[0].as_tagged_float()) + fabs(parts[1].as_tagged_float()) < 1e300)
      return math_hypot(vm, {parts, 2, 1});
  }
  return value.is_number() ? number_unary(vm, UnaryOp::Absolute, value) : ndarray_unary(vm, UnaryOp::Absolute, value);
}

static FN Value divide_with_remainder(Vm& vm, Args args) {
  Value left = args[0], right = args[1], quotient, remainder;
  if (!left.is_number() || !right.is_number()) return defer();
  bool real = left.is_float() || right.is_float();
  if (real && number_order(vm, right, small_int(0)) == EQUAL) {
    return raise_error(vm, Type::ZeroDivisionError, "float divmod()");
  }
  if (left.is_int() && right.is_int() && !((left.bits | right.bits) >> 33) && right != small_int(0)) {
    quotient = small_int(u32(left.as_int()) / u32(right.as_int()));
    remainder = small_int(left.as_int() - quotient.as_int() * right.as_int());
  } else if (!real && left.is(Kind::BigInt) && bool_to_int(right) != small_int(0)) {
    quotient = TRY(integer_divide(vm, left, right, remainder));
  } else {
    quotient = TRY(number_binary(vm, BinaryOp::FloorDivide, left, right));
    remainder = TRY(number_binary(vm, BinaryOp::Modulo, left, right));
  }
  return make_pair(vm, quotient, remainder);
}

INLINE u64 multiply_modulo(u64 left, u64 right, u64 modulus) {
  return divide_by_word(u128(left) * right, modulus).remainder;
}

// Leaves a negative operand or a modulus of more than a word to Python code, which can pause.
static FN Value modular_power(Vm& vm, Value base, Value exponent, Value modulus) {
  Integer power(vm, exponent), divisor(vm, modulus);
  if (power.negative || divisor.negative || !divisor.limbs.length) return defer();
  if (divisor.limbs.length > 2) return long_modular_power(vm, base, exponent, modulus);
  u64 bits = bit_length(power.limbs), word = bits_from(divisor.limbs, 0), result = word > 1;
  CHECK(charge(vm, bits));
  u64 factor = bits_from(Integer(vm, TRY(number_binary(vm, BinaryOp::Modulo, base, modulus))).limbs, 0);
  auto take_limb = [&] {
    NO_UNROLL
    while (bits) {
      result = multiply_modulo(result, result, word), bits--;
      if (power.limbs.data[bits / 32] >> bits % 32 & 1) result = multiply_modulo(result, factor, word);
      if (bits % 32 == 0) break;
    }
    return bits ? keep_going() : none();
  };
  CHECK(run_iterations(vm, 2 * bits, 64, take_limb, bits, result));
  return make_unsigned(vm, result);
}

static FN Value power(Vm& vm, Args args) {
  Value base = args[0], exponent = args[1], modulus = args.get(2, none());
  if (modulus.is_none() && base.is_number() && exponent.is_number()) {
    return number_binary(vm, BinaryOp::Power, base, exponent);
  }
  if (!base.is_integer() || !exponent.is_integer() || !modulus.is_integer()) return defer();
  return modular_power(vm, base, exponent, modulus);
}

static FN Value round_integer(Vm& vm, Value integer, i64 places) {
  if (places >= 0) return bool_to_int(integer);
  if (u64(-places) > integer_bit_length(vm, integer)) return small_int(0);
  Value unit = TRY(integer_power(vm, small_int(10), -places)), remainder;
  Value quotient = TRY(integer_divide(vm, integer, unit, remainder));
  Order order = number_order(vm, TRY(integer_add(vm, remainder, remainder)), unit);
  bool up = order == GREATER || (order == EQUAL && Integer(vm, quotient).limbs.at(0) & 1);
  return integer_multiply(vm, TRY(integer_add(vm, quotient, small_int(up))), unit);
}

static FN Value round_number(Vm& vm, Args args) {
  Value value = args[0], places = args.get(1, none());
  if (!value.is_number()) return defer();
  if (places.is_none())
    return value.is_float() ? integer_from_double(vm, rint(float_of(vm, value))) : bool_to_int(value);
  i64 count = TRY(index_argument(vm, places)).as_int();
  return value.is_float() ? round_float(vm, float_of(vm, value), count) : round_integer(vm, value, count);
}

static FN Value spell_in_base(Vm& vm, Value argument, u32 base, const char* prefix) {
  Value integer = TRY(integer_argument(vm, argument));
  TextBuilder out(vm);
  if (is_negative(vm, integer)) out.put('-');
  out.put(prefix);
  CHECK(write_magnitude(vm, out, integer, base));
  return out.finish();
}

static FN Value binary(Vm& vm, Args args) { return spell_in_base(vm, args[0], 2, "0b"); }
static FN Value octal(Vm& vm, Args args) { return spell_in_base(vm, args[0], 8, "0o"); }
static FN Value hexadecimal(Vm& vm, Args args) { return spell_in_base(vm, args[0], 16, "0x"); }

static FN Value itself(Vm&, Args args) { return bool_to_int(args[0]); }
static FN Value zero(Vm&, Args args) { return args[0].is_float() ? tag_float(0) : small_int(0); }
static FN Value one(Vm&, Args) { return small_int(1); }

static FN Value int_bit_length(Vm& vm, Args args) {
  Value value = args[0];
  return small_int(value.is_int() ? 64 - leading_zeros(magnitude_of(value.as_int())) : integer_bit_length(vm, value));
}

static FN Value int_bit_count(Vm& vm, Args args) {
  if (args[0].is_int()) return small_int(count_ones(magnitude_of(args[0].as_int())));
  Integer number(vm, args[0]);
  CHECK(charge(vm, number.limbs.length / 4));
  u64 count = 0;
  auto count_bits = [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) count += count_ones(number.limbs.data[index]);
  };
  CHECK(for_each_range(vm, number.limbs.length, LIMBS_A_UNIT, count_bits, count));
  return small_int(i64(count));
}

// Whether the byte order is "big".
static FN Value byte_order(Vm& vm, Value argument, const char* function) {
  Value order = unwrap_subclass(vm, argument);
  if (!order.is(Kind::Str)) {
    return raise_error(vm, Type::TypeError, "%z() argument 'byteorder' must be str, not %t", function, argument);
  }
  bool big = text_equals(text_of(vm, order), "big");
  if (big || text_equals(text_of(vm, order), "little")) return boolean(big);
  return raise_error(vm, Type::ValueError, "byteorder must be either 'little' or 'big'");
}

// (integer, length, byteorder, signed)
static FN Value integer_to_bytes(Vm& vm, Args args) {
  Value integer = TRY(integer_argument(vm, args[0]));
  i64 length = TRY(index_argument(vm, args.get(1, small_int(1)))).as_int();
  bool big = args.count < 3 || TRY(byte_order(vm, args[2], "to_bytes")).as_bool();
  bool is_signed = args.count > 3 && args[3] == boolean(true), negative = is_negative(vm, integer);
  if (length < 0) return raise_error(vm, Type::ValueError, "length argument must be non-negative");
  if (negative && !is_signed) return raise_error(vm, Type::OverflowError, "can't convert negative int to unsigned");
  Integer number(vm, negative ? TRY(number_unary(vm, UnaryOp::Invert, integer)) : integer);
  if (number.limbs.length && (bit_length(number.limbs) + is_signed + 7) / 8 > u64(length)) {
    return raise_error(vm, Type::OverflowError, "int too big to convert");
  }
  Value bytes = TRY(allocate_text_once(vm, Kind::Bytes, length, false));
  CHECK(charge(vm, length / 8));
  u8* data = own<Str>(vm, bytes)->data();
  CHECK(for_each_range(vm, u32(length), CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) {
      u8 byte = u8(number.limbs.at(index / 4) >> index % 4 * 8);
      data[big ? length - 1 - index : index] = negative ? ~byte : byte;
    }
  }));
  return bytes;
}

// (bytes, byteorder), unsigned.
static FN Value integer_from_bytes(Vm& vm, Args args) {
  if (!is_bytes_like(args[0])) return defer();
  Text bytes = any_text_of(vm, TRY(flatten(vm, args[0])));
  bool big = TRY(byte_order(vm, args[1], "from_bytes")).as_bool();
  CHECK(charge(vm, bytes.length / 8));
  Value number = TRY(begin_integer(vm, (bytes.length + 3) / 4));
  u8* data = reinterpret_cast<u8*>(limbs_of(vm, number));
  CHECK(for_each_range(vm, bytes.length, CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
    for (u32 index = first; index < stop; index++) data[index] = bytes.data[big ? bytes.length - 1 - index : index];
  }));
  return end_integer(vm, number, false);
}

static FN Value is_whole(Vm& vm, Args args) {
  if (!args[0].is_float()) return boolean(true);
  double number = float_of(vm, args[0]);
  return boolean(is_finite(number) && number == floor(number));
}

static FN Value as_integer_ratio(Vm& vm, Args args) {
  if (!args[0].is_float()) return make_pair(vm, bool_to_int(args[0]), small_int(1));
  double number = float_of(vm, args[0]);
  if (is_nan(number)) return raise_error(vm, Type::ValueError, "cannot convert NaN to integer ratio");
  if (is_infinite(number)) return raise_error(vm, Type::OverflowError, "cannot convert Infinity to integer ratio");
  if (number == floor(number)) return make_pair(vm, TRY(integer_from_double(vm, number)), small_int(1));
  FloatParts parts = parts_of(number);
  int twos = trailing_zeros(parts.mantissa);
  i64 size = parts.mantissa >> twos;
  Value denominator = TRY(integer_shift_left(vm, small_int(1), -(parts.exponent + twos)));
  return make_pair(vm, small_int(number < 0 ? -size : size), denominator);
}

static FN Value float_hex(Vm& vm, Args args) {
  double number = float_of(vm, args[0]);
  TextBuilder out(vm);
  if (!is_finite(number)) {
    CHECK(write_number(vm, out, args[0]));
    return out.finish();
  }
  FloatParts parts = parts_of(number);
  if (has_sign(number)) out.put('-');
  out.put(parts.mantissa >> 52 ? "0x1." : "0x0.");
  if (number != 0) write_hex(out, u32(parts.mantissa >> 32), 5);
  write_hex(out, u32(parts.mantissa), number != 0 ? 8 : 1);
  i32 exponent = number != 0 ? parts.exponent + 52 : 0;
  out.put(exponent < 0 ? "p" : "p+");
  out.put_decimal(exponent);
  return out.finish();
}

static FN Value round_down(Vm& vm, Args args) {
  return args[0].is_float() ? integer_from_double(vm, floor(float_of(vm, args[0]))) : bool_to_int(args[0]);
}

static FN Value round_up(Vm& vm, Args args) {
  return args[0].is_float() ? integer_from_double(vm, ceil(float_of(vm, args[0]))) : bool_to_int(args[0]);
}

// clang-format off
NATIVE_TABLE(numbers,
  {"int", fast_path_or<fast_int, construct_int>, 0, 2},
  {"float", construct_float, 0, 1},
  {"complex", construct_complex, 0, 2},
  {"bool", construct_bool, 0, 1},
  {"abs", absolute, 1, 1},
  {"divmod", divide_with_remainder, 2, 2},
  {"pow", power, 2, 3},
  {"round", round_number, 1, 2},
  {"bin", binary, 1, 1},
  {"oct", octal, 1, 1},
  {"hex", hexadecimal, 1, 1},
  {"integer_to_bytes", integer_to_bytes, 4, 4},
  {"integer_from_bytes", integer_from_bytes, 2, 2},
  {"int.__index__", itself, 1, 1},
  {"int.numerator?", itself, 1, 1},
  {"int.denominator?", one, 1, 1},
  {"int.bit_length", int_bit_length, 1, 1},
  {"int.bit_count", int_bit_count, 1, 1},
  {"int.to_bytes", integer_to_bytes, 1, 3},
  {"float.hex", float_hex, 1, 1},
  {"int|float.real?", itself, 1, 1},
  {"int|float.imag?", zero, 1, 1},
  {"int|float.conjugate", itself, 1, 1},
  {"int|float.is_integer", is_whole, 1, 1},
  {"int|float.as_integer_ratio", as_integer_ratio, 1, 1},
  {"int|float.__int__", construct_int, 1, 1},
  {"int|float.__trunc__", construct_int, 1, 1},
  {"int|float.__float__", construct_float, 1, 1},
  {"int|float.__floor__", round_down, 1, 1},
  {"int|float.__ceil__", round_up, 1, 1},
  {"int|float.__round__", round_number, 1, 2});
// clang-format on

}  // namespace snek
