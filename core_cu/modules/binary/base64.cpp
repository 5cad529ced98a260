// Regroups bits between bytes and the digits of base 64. patches/stdlib/binascii.py deals with padding and stray
// characters.
#include "modules/binary/packed_item.h"
#include "objects/classes/native.h"

namespace snek {

static FN Value encode(Vm& vm, Args args) {
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[0])));
  Value encoded = TRY(allocate_text_once(vm, Kind::Bytes, u64((data.length + 2) / 3) * 4, false));
  CHECK(charge(vm, data.length / 2));
  u8* digits = own<Str>(vm, encoded)->data();
  u32 bits = 0, held = 0, taken = 0;
  auto encode_range = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      if (held < 6) bits = bits << 8 | (taken < data.length ? data.data[taken] : 0), taken++, held += 8;
      u32 digit = u64(index) * 6 < u64(data.length) * 8 ? bits >> (held - 6) & 63 : 64;
      digits[index] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="[digit];
      held -= 6;
    }
  };
  CHECK(for_each_range(vm, own<Str>(vm, encoded)->length, 4, encode_range, bits, held, taken));
  return encoded;
}

// 64 for a character that is no digit.
INLINE u32 digit_of(u32 character) {
  if (character - 'A' < 26) return character - 'A';
  if (character - 'a' < 26) return character - 'a' + 26;
  return character - '0' < 10 ? character - '0' + 52 : character == '+' ? 62 : character == '/' ? 63 : 64;
}

// Skips characters that are not digits, and stops at padding that completes a group. If the last group is incomplete,
// it returns the number of digits instead of the bytes.
static FN Value decode(Vm& vm, Args args) {
  Text text = any_text_of(vm, TRY(buffer_argument(vm, args[0])));
  CHECK(charge(vm, text.length / 2));
  TextBuilder out(vm);
  u32 bits = 0, count = 0, padding = 0;
  auto decode_range = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      if (text.data[index] == '=' && count % 4 >= 2 && count % 4 + ++padding == 4) return boolean(true);
      u32 digit = digit_of(text.data[index]);
      if (digit == 64) continue;
      bits = bits << 6 | digit, padding = 0;
      if (u32 place = count++ % 4) out.put(bits >> (6 - 2 * place) & 255);
    }
    return none();
  };
  bool is_padded = !TRY(search_ranges(vm, text.length, 2, decode_range, bits, count, padding, out)).is_none();
  return count % 4 && !is_padded ? small_int(count) : out.finish_bytes();
}

NATIVE_TABLE(base64, {"_base64.encode", encode, 1, 1}, {"_base64.decode", decode, 1, 1});

}  // namespace snek
