// UTF-8, ASCII and Latin-1, up to the first error. patches/prelude/builtins/encodings.py handles errors and other
// encodings.
#include "modules/text/encodings.h"

#include "modules/text/string_arguments.h"
#include "objects/containers/sequence.h"
#include "objects/text/unicode.h"

namespace snek {

// An encoding is identified here by the number of characters that it can represent.
constexpr u32 ASCII = 128, LATIN_1 = 256, UTF_8 = MAX_CHARACTER + 1;

// The range that could not be converted. If there is no error, it is an empty range at the end.
struct Fault {
  u32 start, stop;
};

INLINE bool can_encode(u32 character, u32 encoding) { return character < encoding && character - 0xd800 >= 0x800; }

// Each of these converts from `first` until a fault, or until it has reached `end`. Then it returns an empty range.
static FN Fault encode_into(TextBuilder& out, Text text, u32 first, u32 end, u32 encoding) {
  u32 index = first;
  while (index < end && text[index] < 128) index++;
  out.put(text.slice(first, index));
  for (; index < end; index++) {
    u32 character = text[index];
    if (!can_encode(character, encoding)) return {index, index + 1};
    u32 following = encoding != UTF_8 || character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    out.put(following ? (0xff80 >> following & 0xff) | character >> 6 * following : character);
    while (following--) out.put(0x80 | (character >> 6 * following & 63));
  }
  return {index, index};
}

static FN Fault decode_into(TextBuilder& out, Text bytes, u32 first, u32 end, u32 encoding) {
  u32 index = encoding == LATIN_1 ? end : first;
  while (index < end && bytes.data[index] < 128) index++;
  out.put(bytes.slice(first, index));
  while (index < end) {
    u32 start = index, lead = bytes.data[index++];
    if (lead >= 0x80 && (encoding != UTF_8 || lead < 0xc2 || lead > 0xf4)) return {start, index};
    u32 following = lead < 0x80 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    u32 character = following ? lead & 63 >> following : lead;
    // The second byte's range rules out long forms, surrogates and what lies beyond Unicode.
    u32 low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80, high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (; following; following--, low = 0x80, high = 0xbf) {
      if (index == bytes.length || bytes.data[index] < low || bytes.data[index] > high) return {start, index};
      character = character << 6 | (bytes.data[index++] & 63);
    }
    out.put(character);
  }
  return {index, index};
}

FN Value str_from_utf8(Vm& vm, Text bytes) {
  // Most texts are ASCII, so they are copied first, and checked by words.
  u32 top = vm.top;
  Value copy = TRY(make_str(vm, bytes));
  const Str* str = view<Str>(vm, copy);
  u64 joined = 0;
  NO_UNROLL
  for (u32 word = content_words(str); word--;) joined |= tail_of<const u64>(str)[word];
  if (!(joined & 0x8080808080808080)) return copy;
  vm.top = top;
  TextBuilder out(vm);
  while (bytes.length) {
    Fault fault = decode_into(out, bytes, 0, bytes.length, UTF_8);
    if (fault.start != fault.stop) out.put(u32(0xfffd));
    bytes = bytes.slice(fault.stop, bytes.length);
  }
  return out.finish();
}

// Encodes a Str or decodes bytes, from `start` on.
static FN Value convert(Vm& vm, Value string, u32 start, u32 encoding, Fault& fault) {
  Text text = any_text_of(vm, string);
  text = text.slice(start, text.length);
  TextBuilder out(vm);
  bool encodes = string.is(Kind::Str);
  fault = {0, 0};
  auto convert_range = [&](u32, u32 end) {
    if (fault.stop < end)
      fault = encodes ? encode_into(out, text, fault.stop, end, encoding)
                      : decode_into(out, text, fault.stop, end, encoding);
    return fault.start == fault.stop ? none() : boolean(true);
  };
  if (TRY(search_ranges(vm, text.length, 4, convert_range, fault.start, fault.stop, out)) != none() && encodes) {
    auto is_refused = [=](u32 index) { return !can_encode(text[index], encoding); };
    fault.stop = u32(TRY(skip_while(vm, fault.start, text.length, is_refused)).as_int());
  }
  CHECK(charge(vm, fault.stop / 8));
  return string.is(Kind::Str) ? out.finish_bytes() : out.finish();
}

static FN u32 encoding_named(const Vm& vm, Value name) {
  if (!name.is(Kind::Str)) return 0;
  Text text = text_of(vm, name);
  if (text_equals(text, "utf-8") || text_equals(text, "utf8")) return UTF_8;
  return text_equals(text, "ascii") ? ASCII : text_equals(text, "latin-1") || text_equals(text, "latin1") ? LATIN_1 : 0;
}

static FN Value convert_whole(Vm& vm, Args args) {
  u32 encoding = args.count > 1 ? encoding_named(vm, args[1]) : UTF_8;
  if (!encoding || !args.get(2, empty_str()).is(Kind::Str)) return defer();
  Fault fault;
  Value result = TRY(convert(vm, args[0], 0, encoding, fault));
  return fault.start == fault.stop ? result : defer();
}

// (string, start, encoding) to (what was converted, the start of the fault, its end).
static FN Value convert_until_fault(Vm& vm, Args args) {
  u32 encoding = encoding_named(vm, args[2]);
  if (!is_string(args[0]) || !args[1].is_int() || !encoding) return defer();
  u32 start = u32(smaller<u64>(args[1].as_int(), any_text_of(vm, args[0]).length));
  Fault fault;
  Value result = TRY(convert(vm, args[0], start, encoding, fault));
  Value parts[] = {result, small_int(start + fault.start), small_int(start + fault.stop)};
  return make_tuple(vm, parts, 3);
}

// clang-format off
NATIVE_TABLE(encodings,
  {"str.encode", convert_whole, 1, 3},
  {"bytes|bytearray.decode", convert_whole, 1, 3},
  {"convert_until_fault", convert_until_fault, 3, 3});
// clang-format on

}  // namespace snek
