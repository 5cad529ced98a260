// The builtin encodings, with the error handlers that need no exception. patches/prelude/builtins/encodings.py has the
// other encodings and handlers, and raises the errors.
#include "modules/text/encodings.h"

#include "modules/text/string_arguments.h"
#include "objects/containers/sequence.h"
#include "objects/text/unicode.h"

namespace snek {

// Each encoding that works on single bytes is identified by the number of characters that it can represent.
constexpr u32 ASCII = 128, LATIN_1 = 256, UTF_8 = MAX_CHARACTER + 1;

// These are the size of a code unit, to which the flags may be added.
constexpr u32 UTF_16 = 2, UTF_32 = 4, BIG_UNITS = 8, MARKED = 16;
INLINE bool has_wide_units(u32 encoding) { return encoding < ASCII; }
INLINE u32 unit_size(u32 encoding) { return encoding & (UTF_16 | UTF_32); }

enum class Handler : u8 { Other, Ignore, Replace, SurrogateEscape, BackslashReplace, XmlCharRefReplace };

// The range that could not be converted. If there is no error, it is an empty range at the end.
struct Fault {
  u32 start, stop;
};

INLINE bool can_encode(u32 character, u32 encoding) { return character < encoding && character - 0xd800 >= 0x800; }

// Each of these converts from `first` until a fault, or until it has reached `end`. Then it returns an empty range.
static FN Fault encode_into(TextBuilder& out, Text text, u32 first, u32 end, u32 encoding) {
  u32 index = first + (text.wide ? 0 : count_leading_ascii(text.data + first, end - first));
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
  u32 index = encoding == LATIN_1 ? end : first + count_leading_ascii(bytes.data + first, end - first);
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

INLINE void put_unit(TextBuilder& out, u32 unit, u32 encoding) {
  NO_UNROLL
  for (u32 byte = 0, size = unit_size(encoding); byte < size; byte++)
    out.put(unit >> 8 * (encoding & BIG_UNITS ? size - 1 - byte : byte) & 255);
}

INLINE u32 unit_at(const u8* bytes, u32 encoding) {
  u32 unit = 0;
  NO_UNROLL
  for (u32 byte = 0, size = unit_size(encoding); byte < size; byte++)
    unit = unit << 8 | bytes[encoding & BIG_UNITS ? byte : size - 1 - byte];
  return unit;
}

static FN Fault encode_units_into(TextBuilder& out, Text text, u32 index, u32 end, u32 encoding) {
  NO_UNROLL
  for (; index < end; index++) {
    u32 character = text[index];
    if (!can_encode(character, UTF_8)) return {index, index + 1};
    if (character > 0xffff && encoding & UTF_16)
      put_unit(out, 0xd7c0 + (character >> 10), encoding), character = 0xdc00 | (character & 0x3ff);
    put_unit(out, character, encoding);
  }
  return {index, index};
}

// Only the start of a fault is exact.
static FN Fault decode_units_into(TextBuilder& out, Text bytes, u32 index, u32 end, u32 encoding) {
  NO_UNROLL
  for (u32 size = unit_size(encoding); index < end; index += size) {
    if (index + size > bytes.length) return {index, bytes.length};
    u32 character = unit_at(bytes.data + index, encoding);
    if (size == 2 && character - 0xd800 < 0x400 && index + 4 <= bytes.length) {
      u32 low = unit_at(bytes.data + index + 2, encoding) - 0xdc00;
      if (low < 0x400) character = (character - 0xd7c0) << 10 | low, index += 2;
    }
    if (!can_encode(character, UTF_8)) return {index, index + size};
    out.put(character);
  }
  return {index, index};
}

// Writes what the handler puts in place of a fault, which is one character when encoding. Returns whether it could.
static FN bool mend(TextBuilder& out, Text text, Fault fault, Handler handler, bool encodes) {
  u32 item = text[fault.start];
  if (handler == Handler::Replace) {
    out.put(encodes ? u32('?') : 0xfffd);
  } else if (handler == Handler::SurrogateEscape && (!encodes || item - 0xdc80 < 0x80)) {
    NO_UNROLL
    for (u32 index = fault.start; index < fault.stop; index++) out.put(text[index] ^ 0xdc00);
  } else if (handler == Handler::BackslashReplace && encodes) {
    out.put(item < 0x100 ? "\\x" : item < 0x10000 ? "\\u" : "\\U");
    write_hex(out, item, item < 0x100 ? 2 : item < 0x10000 ? 4 : 8);
  } else if (handler == Handler::XmlCharRefReplace && encodes) {
    out.put("&#"), out.put_decimal(item), out.put(u32(';'));
  } else {
    return handler == Handler::Ignore;
  }
  return true;
}

FN bool write_utf8(TextBuilder& out, Text text) {
  Fault fault = encode_into(out, text, 0, text.length, UTF_8);
  return fault.start == fault.stop;
}

// The text must be narrow.
INLINE bool is_ascii(Text text) { return count_leading_ascii(text.data, text.length) == text.length; }

FN Value str_from_valid_utf8(Vm& vm, Text bytes) {
  if (is_ascii(bytes)) return make_str(vm, bytes);
  TextBuilder out(vm);
  Fault fault = decode_into(out, bytes, 0, bytes.length, UTF_8);
  return fault.start == fault.stop ? out.finish() : defer();
}

FN Value str_from_utf8(Vm& vm, Text bytes) {
  // Most texts are ASCII, so they are copied first, and checked by words.
  u32 top = vm.top;
  Value copy = TRY(make_str(vm, bytes));
  const Str* str = view<Str>(vm, copy);
  u64 joined = 0;
  NO_UNROLL
  for (u32 word = content_words(str); word--;) joined |= tail_of<const u64>(str)[word];
  if (!(joined & TOP_BITS)) return copy;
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
static FN Value convert(Vm& vm, Value string, u32 start, u32 encoding, Handler handler, Fault& fault) {
  Text text = any_text_of(vm, string);
  text = text.slice(start, text.length);
  TextBuilder out(vm);
  bool encodes = string.is(Kind::Str), is_marked = has_wide_units(encoding) && encoding & MARKED;
  fault = {0, 0};
  if (is_marked && !encodes && text.length >= unit_size(encoding)) {
    if (unit_at(text.data, encoding | BIG_UNITS) == 0xfeff) encoding |= BIG_UNITS;
    if (unit_at(text.data, encoding) == 0xfeff) text = text.slice(unit_size(encoding), text.length);
  }
  auto convert_range = [&](u32 first, u32 end) {
    if (is_marked && encodes && !first) put_unit(out, 0xfeff, encoding);
    NO_UNROLL
    while (fault.stop < end) {
      fault = has_wide_units(encoding) ? (encodes ? encode_units_into(out, text, fault.stop, end, encoding)
                                                  : decode_units_into(out, text, fault.stop, end, encoding))
              : encodes                ? encode_into(out, text, fault.stop, end, encoding)
                                       : decode_into(out, text, fault.stop, end, encoding);
      if (fault.start != fault.stop && !mend(out, text, fault, handler, encodes)) return boolean(true);
      fault.start = fault.stop;
    }
    return none();
  };
  if (TRY(search_ranges(vm, text.length, 4, convert_range, fault.start, fault.stop, out)) != none() && encodes &&
      !has_wide_units(encoding)) {
    auto is_refused = [=](u32 index) { return !can_encode(text[index], encoding); };
    fault.stop = u32(TRY(skip_while(vm, fault.start, text.length, is_refused)).as_int());
  }
  CHECK(charge(vm, fault.stop / (has_wide_units(encoding) ? 2 : 8)));
  return encodes ? out.finish_bytes() : out.finish();
}

// Packs up to eight letters and digits into a word.
INLINE constexpr u64 spelling(const char* name) {
  u64 word = 0;
  while (*name) word = word << 8 | u8(*name++);
  return word;
}

// Returns 0 for an encoding that has no native. It ignores case, hyphens and underscores, as find_encoding() does.
static FN u32 encoding_named(const Vm& vm, Value name) {
  if (!name.is(Kind::Str) || text_of(vm, name).wide || text_of(vm, name).length > 10) return 0;
  Text text = text_of(vm, name);
  u64 word = 0;
  NO_UNROLL
  for (u32 index = 0; index < text.length; index++) {
    u32 letter = text.data[index];
    if (letter == '-' || letter == '_') continue;
    if (letter < '0' || word >> 56) return 0;
    word = word << 8 | letter | 32;
  }
  switch (word) {
    case spelling("utf8"): return UTF_8;
    case spelling("ascii"):
    case spelling("usascii"): return ASCII;
    case spelling("latin1"):
    case spelling("iso88591"): return LATIN_1;
    case spelling("utf16"): return UTF_16 | MARKED;
    case spelling("utf16le"): return UTF_16;
    case spelling("utf16be"): return UTF_16 | BIG_UNITS;
    case spelling("utf32"): return UTF_32 | MARKED;
    case spelling("utf32le"): return UTF_32;
    case spelling("utf32be"): return UTF_32 | BIG_UNITS;
    default: return 0;
  }
}

static FN Handler handler_named(Text name) {
  if (text_equals(name, "ignore")) return Handler::Ignore;
  if (text_equals(name, "replace")) return Handler::Replace;
  if (text_equals(name, "surrogateescape")) return Handler::SurrogateEscape;
  if (text_equals(name, "backslashreplace")) return Handler::BackslashReplace;
  return text_equals(name, "xmlcharrefreplace") ? Handler::XmlCharRefReplace : Handler::Other;
}

static FN Value convert_whole(Vm& vm, Args args) {
  u32 encoding = args.count > 1 ? encoding_named(vm, args[1]) : UTF_8;
  if (!encoding || !is_string(args[0]) || !args.get(2, empty_str()).is(Kind::Str)) return defer();
  // A short text in ASCII is the same in each encoding that works on single bytes.
  Text text = any_text_of(vm, args[0]);
  if (text.length < FEW_ITEMS && !text.wide && !has_wide_units(encoding) && is_ascii(text)) {
    CHECK(charge(vm, text.length / 8));
    return args[0].is(Kind::Str) ? make_bytes(vm, text) : make_str(vm, text);
  }
  bool has_handler = args.count > 2 && !has_wide_units(encoding);
  Fault fault;
  Value result =
      TRY(convert(vm, args[0], 0, encoding, has_handler ? handler_named(text_of(vm, args[2])) : Handler::Other, fault));
  return fault.start == fault.stop ? result : defer();
}

// (string, start, encoding) to (what was converted, the start of the fault, its end).
static FN Value convert_until_fault(Vm& vm, Args args) {
  u32 encoding = encoding_named(vm, args[2]);
  if (!is_string(args[0]) || !args[1].is_int() || !encoding) return defer();
  u32 start = u32(smaller<u64>(args[1].as_int(), any_text_of(vm, args[0]).length));
  Fault fault;
  Value result = TRY(convert(vm, args[0], start, encoding, Handler::Other, fault));
  Value parts[] = {result, small_int(start + fault.start), small_int(start + fault.stop)};
  return make_tuple(vm, parts, 3);
}

// clang-format off
NATIVE_TABLE(encodings,
  {"str.encode", convert_whole, 1, 3},
  {"bytes|bytearray.decode", convert_whole, 1, 3},
  {"encode_text", convert_whole, 3, 3},
  {"decode_bytes", convert_whole, 3, 3},
  {"convert_until_fault", convert_until_fault, 3, 3});
// clang-format on

}  // namespace snek
