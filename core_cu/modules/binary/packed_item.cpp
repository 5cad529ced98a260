#include "modules/binary/packed_item.h"

#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/numbers/integer.h"
#include "objects/text/strings.h"
#include "objects/text/unicode.h"

namespace snek {

FN ItemFormat item_format(u32 code, bool native, bool big_endian) {
  // The string lists the size for each letter, from 'a' on.
  u32 size = (code | 32) - 'a' < 26 ? "01182402400808018010400100"[(code | 32) - 'a'] - '0' : code == '?';
  bool has_capital =
      code == 'B' || code == 'H' || code == 'I' || code == 'L' || code == 'N' || code == 'P' || code == 'Q';
  if (code - 'A' < 26 && !has_capital) size = 0;
  if (code == 'P') size = 8;
  if (!native && size == 8 && (code | 32) != 'q' && code != 'd') size = (code | 32) == 'l' ? 4 : 0;
  return {u8(code), u8(size), big_endian, native};
}

// The format of IEEE 754's binary16 or binary32.
struct FloatShape {
  i32 fraction_bits, bias;
  INLINE explicit FloatShape(u32 size) : fraction_bits(size == 2 ? 10 : 23), bias(size == 2 ? 15 : 127) {}
  INLINE u64 infinite() const { return u64(2 * bias + 1) << fraction_bits; }
};

static FN double widen(u64 bits, u32 size) {
  FloatShape shape(size);
  u64 sign = u64(1) << (8 * size - 1), rest = bits & (sign - 1);
  i32 above_least = larger(i32(rest >> shape.fraction_bits) - 1, 0);
  double number = ldexp(double(rest - (u64(above_least) << shape.fraction_bits)),
                        above_least + 1 - shape.bias - shape.fraction_bits);
  if (rest >= shape.infinite()) number = rest == shape.infinite() ? infinity() : not_a_number();
  return copysign(number, bits & sign ? -1.0 : 1.0);
}

// The bits of the magnitude: those of infinity if it is too large.
static FN u64 narrow(double number, FloatShape shape) {
  if (!is_finite(number)) return shape.infinite() | u64(is_nan(number)) << (shape.fraction_bits - 1);
  i32 exponent = larger(i32(bits_of(number) >> 52 & 0x7ff) - 1023, 1 - shape.bias);
  u64 mantissa = u64(rint(ldexp(fabs(number), shape.fraction_bits - exponent)));
  return smaller((u64(exponent + shape.bias - 1) << shape.fraction_bits) + mantissa, shape.infinite());
}

FN Value load_item(Vm& vm, ItemFormat format, const u8* bytes) {
  u64 bits = 0;
  NO_UNROLL
  for (u32 index = 0; index < format.size; index++)
    bits = bits << 8 | bytes[format.big_endian ? index : format.size - 1 - index];
  if (format.is_float()) return make_float(vm, format.size == 8 ? double_from_bits(bits) : widen(bits, format.size));
  if (format.code == '?') return boolean(bits);
  if (format.code == 'c') return make_bytes(vm, {bytes, 1, 0});
  if (format.code == 'u') {
    return bits <= MAX_CHARACTER ? make_character(vm, u32(bits))
                                 : raise_error(vm, Type::ValueError, "character is out of range");
  }
  u32 spare = 64 - 8 * format.size;
  return format.is_signed() ? make_int(vm, i64(bits << spare) >> spare) : make_unsigned(vm, bits);
}

static FN Value float_bits(Vm& vm, ItemFormat format, Value value, u64& bits) {
  if (!unwrap_subclass(vm, value).is_number() && find_special(vm, value, Name::float_).is_empty() &&
      find_special(vm, value, Name::index_).is_empty()) {
    return empty();
  }
  double number;
  CHECK(float_argument(vm, value, number));
  bits = bits_of(number);
  if (format.size == 8) return none();
  FloatShape shape(format.size);
  bits = narrow(number, shape);
  if (bits == shape.infinite() && is_finite(number) && (format.size == 2 || !format.native)) {
    return raise_error(vm, Type::OverflowError, "float too large to pack with %c format", u32(format.code));
  }
  bits |= u64(has_sign(number)) << (8 * format.size - 1);
  return none();
}

static FN Value integer_bits(Vm& vm, ItemFormat format, Value value, u64& bits) {
  if (!value.is_integer() && find_special(vm, value, Name::index_).is_empty()) return empty();
  Integer integer(vm, TRY(integer_argument(vm, value)));
  if (integer.limbs.length > 2) return boolean(false);
  u64 magnitude = 0, max_value = ~u64(0) >> (64 - 8 * format.size + format.is_signed());
  for (u32 index = 0; index < integer.limbs.length; index++) magnitude |= u64(integer.limbs.data[index]) << 32 * index;
  bits = integer.negative ? 0 - magnitude : magnitude;
  bool fits = integer.negative ? format.is_signed() && magnitude - 1 <= max_value : magnitude <= max_value;
  return fits ? none() : boolean(false);
}

FN Value store_item(Vm& vm, ItemFormat format, u8* bytes, Value value) {
  u64 bits = 0;
  if (format.code == '?') {
    bits = TRY(truth_of(vm, value)).as_bool();
  } else if (format.code == 'c' || format.code == 'u') {
    value = unwrap_subclass(vm, value);
    if (!value.is(format.code == 'c' ? Kind::Bytes : Kind::Str) || text_of(vm, value).length != 1) return empty();
    bits = text_of(vm, value)[0];
  } else {
    Value outcome = format.is_float() ? float_bits(vm, format, value, bits) : integer_bits(vm, format, value, bits);
    if (!outcome.is_none()) return outcome;
  }
  NO_UNROLL
  for (u32 index = 0; index < format.size; index++, bits >>= 8)
    bytes[format.big_endian ? format.size - 1 - index : index] = u8(bits);
  return none();
}

FN Value buffer_argument(Vm& vm, Value argument) {
  if (is_bytes_like(unwrap_subclass(vm, argument))) return flatten(vm, unwrap_subclass(vm, argument));
  if (TRY(exports_buffer(vm, argument)).as_bool()) return convert_argument(vm, argument, Conversion::Bytes);
  return raise_error(vm, Type::TypeError, "a bytes-like object is required, not '%t'", argument);
}

}  // namespace snek
