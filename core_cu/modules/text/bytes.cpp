// Making bytes and bytearrays, and the methods that str lacks.
#include "modules/text/string_arguments.h"
#include "objects/containers/iteration.h"
#include "objects/containers/sequence.h"

namespace snek {

static FN Value construct(Vm& vm, Kind kind, Value source) {
  if (source.is_int()) {
    if (source.as_int() < 0) return raise_error(vm, Type::ValueError, "negative count");
    u64 length = source.as_int();
    source = TRY(allocate_text_once(vm, Kind::Bytes, length, false));
    CHECK(charge(vm, length / 8));
    CHECK(fill_many(vm, own<Str>(vm, source)->data(), 0, u32(words_for_bytes(length))));
  }
  if (source.is(Kind::Range)) source = TRY(list_of_container(vm, source));
  if (source.is(Kind::List) || source.is(Kind::Tuple)) {
    source = TRY(kind == Kind::Bytes ? bytes_of_items(vm, source, "bytes must be in range(0, 256)")
                                     : bytes_of_items(vm, source));
  }
  if (!is_bytes_like(source)) return defer();
  if (kind == Kind::Bytes && source.is(Kind::Bytes)) return source;
  CHECK(charge_for(vm, any_text_of(vm, TRY(flatten(vm, source)))));
  return make_string(vm, kind, any_text_of(vm, source));
}

static FN Value construct_bytes(Vm& vm, Args args) { return construct(vm, Kind::Bytes, args.get(0, small_int(0))); }
static FN Value construct_array(Vm& vm, Args args) { return construct(vm, Kind::ByteArray, args.get(0, small_int(0))); }

static FN Value hexadecimal(Vm& vm, Value source, Kind kind) {
  Text bytes = any_text_of(vm, TRY(flatten(vm, source)));
  if (!bytes.length) return make_string(vm, kind, bytes);
  CHECK(charge(vm, bytes.length / 4));
  Value result = TRY(allocate_text_once(vm, kind, 2 * u64(bytes.length), false));
  u8* digits = own<Str>(vm, result)->data();
  CHECK(for_each_range(vm, bytes.length, 4, [=](u32 first, u32 stop) {
    write_bytes(digits + 2 * u64(first), 2 * (stop - first), [=](u32 index) {
      u32 digit = bytes.data[first + index / 2] >> (index % 2 ? 0 : 4) & 15;
      return u8(digit + (digit < 10 ? '0' : 'a' - 10));
    });
  }));
  return result;
}

static FN Value hex_str(Vm& vm, Args args) { return hexadecimal(vm, args[0], Kind::Str); }

static FN Value hex_bytes(Vm& vm, Args args) {
  return is_bytes_like(args[0]) ? hexadecimal(vm, args[0], Kind::Bytes) : defer();
}

// Handles a string of nothing but pairs of digits.
static FN Value bytes_from_hex(Vm& vm, Args args) {
  if (!args[0].is(Kind::Str)) return defer();
  Text text = text_of(vm, args[0]);
  if (text.wide || text.length % 2) return defer();
  CHECK(charge(vm, text.length / 4));
  Value result = TRY(allocate_text_once(vm, Kind::Bytes, text.length / 2, false));
  u8* bytes = own<Str>(vm, result)->data();
  Value fault = TRY(search_ranges(vm, text.length / 2, 4, [=](u32 first, u32 stop) {
    bool are_digits = true;
    auto value_at = [&](u32 index) {
      u32 digit = text.data[index];
      are_digits &= (digit - '0' < 10) | ((digit | 32) - 'a' < 6);
      return (digit & 15) + 9 * (digit >> 6);
    };
    write_bytes(bytes + first, stop - first,
                [&](u32 index) { return u8(value_at(2 * (first + index)) * 16 + value_at(2 * (first + index) + 1)); });
    return are_digits ? none() : boolean(true);
  }));
  return fault.is_none() ? result : defer();
}

static FN Value insert_byte(Vm& vm, Value array, i64 index, Value item) {
  u8 byte = u8(TRY(byte_of(vm, TRY(integer_argument(vm, item)))).as_int());
  i64 length = read_counts<ByteArray>(vm, array)->length;
  u32 place = u32(index < 0 ? larger<i64>(index + length, 0) : smaller(index, length));
  return bytearray_splice(vm, array, place, place, text_of(vm, narrow_character(byte)));
}

static FN Value append(Vm& vm, Args args) { return insert_byte(vm, args[0], MAX_SMALL_INT, args[1]); }

static FN Value insert(Vm& vm, Args args) {
  return insert_byte(vm, args[0], TRY(index_argument(vm, args[1])).as_int(), args[2]);
}

static FN Value extend(Vm& vm, Args args) {
  Value source = unwrap_subclass(vm, args[1]);
  if (args[1].is(Kind::List) || args[1].is(Kind::Tuple)) source = TRY(bytes_of_items(vm, source));
  if (!is_bytes_like(source)) return defer();
  u32 length = read_counts<ByteArray>(vm, args[0])->length;
  return bytearray_splice(vm, args[0], length, length, any_text_of(vm, TRY(flatten(vm, source))));
}

static FN Value pop(Vm& vm, Args args) {
  u32 length = read_counts<ByteArray>(vm, args[0])->length;
  i64 index = TRY(index_argument(vm, args.get(1, small_int(-1)))).as_int();
  if (!length) return raise_error(vm, Type::IndexError, "pop from empty bytearray");
  if (index < 0) index += length;
  if (u64(index) >= length) return raise_error(vm, Type::IndexError, "pop index out of range");
  Value byte = TRY(once(vm, [&] { return string_get_item(vm, args[0], small_int(index)); }));
  CHECK(bytearray_set_item(vm, args[0], small_int(index), empty()));
  return byte;
}

// clang-format off
NATIVE_TABLE(bytes,
  {"bytes", construct_bytes, 0, 1},
  {"bytearray", construct_array, 0, 1},
  {"bytes|bytearray.hex", hex_str, 1, 1},
  {"_hexadecimal.hexlify", hex_bytes, 1, 1},
  {"bytes_from_hex", bytes_from_hex, 1, 1},
  {"bytearray.append", append, 2, 2},
  {"bytearray.insert", insert, 3, 3},
  {"bytearray.extend", extend, 2, 2},
  {"bytearray.pop", pop, 1, 2});
// clang-format on

}  // namespace snek
