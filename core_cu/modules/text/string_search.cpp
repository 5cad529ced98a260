// The methods of str, bytes and bytearray that search for a substring.
#include "modules/text/fast_text.h"
#include "modules/text/string_arguments.h"
#include "objects/classes/class.h"
#include "objects/containers/sequence.h"

namespace snek {

FN Value string_argument_slowly(Vm& vm, Value self, Value argument, const char* not_a_str) {
  Value string = unwrap_subclass(vm, argument);
  if (self.is(Kind::Str) ? string.is(Kind::Str) : is_bytes_like(string)) return flatten(vm, string);
  if (!self.is(Kind::Str) && TRY(exports_buffer(vm, argument)).as_bool())
    return convert_argument(vm, argument, Conversion::Bytes);
  const char* message = self.is(Kind::Str) ? not_a_str : "a bytes-like object is required, not '%t'";
  return raise_error(vm, Type::TypeError, message, argument);
}

FN Value part_of(Vm& vm, Value self, u32 start, u32 stop) {
  Text text = any_text_of(vm, self);
  if (stop - start == text.length && !self.is(Kind::ByteArray)) return self;
  return make_string(vm, self.kind(), text.slice(start, stop));
}

static FN bool is_index(Vm& vm, Value value) {
  return value.is_integer() || !find_special(vm, value, Name::index_).is_empty();
}

static FN Value read_bound(Vm& vm, Value bound, i64 otherwise, i64 length) {
  if (bound.is_none()) return small_int(otherwise);
  if (!is_index(vm, bound)) {
    return raise_error(vm, Type::TypeError, "slice indices must be integers or None or have an __index__ method");
  }
  i64 index = TRY(index_argument(vm, bound)).as_int();
  return small_int(index < 0 ? larger<i64>(index + length, 0) : index);
}

// Narrows the text to the optional start and end arguments of a method. Returns the start, or -1 if that lies beyond
// the end, where not even an empty substring is found.
INLINE Value narrow_to_bounds(Vm& vm, Args args, Text& text) {
  if (LIKELY(args.count < 3)) return small_int(0);
  i64 length = text.length, start = TRY(read_bound(vm, args[2], 0, length)).as_int();
  i64 stop = smaller(TRY(read_bound(vm, args.get(3, none()), length, length)).as_int(), length);
  if (start > stop) return small_int(-1);
  text = text.slice(u32(start), u32(stop));
  return small_int(start);
}

// In bytes, an int stands for one byte.
static FN Value sought_argument(Vm& vm, Value self, Value argument) {
  if (self.is(Kind::Str) || is_bytes_like(unwrap_subclass(vm, argument))) return string_argument(vm, self, argument);
  if (!is_index(vm, argument)) {
    if (TRY(exports_buffer(vm, argument)).as_bool()) return convert_argument(vm, argument, Conversion::Bytes);
    return raise_error(vm, Type::TypeError, "argument should be integer or bytes-like object, not '%t'", argument);
  }
  return narrow_character(u8(TRY(byte_of(vm, TRY(integer_argument(vm, argument)))).as_int()));
}

static FN Value search(Vm& vm, Args args, bool last, bool required) {
  Text text = any_text_of(vm, args[0]), part = any_text_of(vm, TRY(sought_argument(vm, args[0], args[1])));
  i64 start = TRY(narrow_to_bounds(vm, args, text)).as_int();
  i64 found = start < 0 ? -1 : TRY(find_text(vm, text, part, last)).as_int();
  if (found >= 0) return small_int(start + found);
  if (!required) return small_int(-1);
  return raise_error(vm, Type::ValueError, args[0].is(Kind::Str) ? "substring not found" : "subsection not found");
}

static FN Value find(Vm& vm, Args args) { return search(vm, args, false, false); }
static FN Value find_last(Vm& vm, Args args) { return search(vm, args, true, false); }
static FN Value index_of(Vm& vm, Args args) { return search(vm, args, false, true); }
static FN Value last_index_of(Vm& vm, Args args) { return search(vm, args, true, true); }

static FN Value count(Vm& vm, Args args) {
  Text text = any_text_of(vm, args[0]), part = any_text_of(vm, TRY(sought_argument(vm, args[0], args[1])));
  if (TRY(narrow_to_bounds(vm, args, text)).as_int() < 0) return small_int(0);
  if (!part.length) return small_int(text.length + 1);
  CHECK(charge_for(vm, text));
  u32 total = 0;
  if (part.length == 1) {
    auto count_range = [&](u32 first, u32 stop) {
      u32 wanted = part[0];
      if (!text.wide && wanted < 256) total += count_occurrences(text.data + first, stop - first, u8(wanted));
      for (u32 index = first; text.wide && index < stop; index++) total += text[index] == wanted;
    };
    CHECK(for_each_range(vm, text.length, CHARACTERS_A_UNIT, count_range, total));
    return small_int(total);
  }
  u32 start = 0;
  auto count_next = [&] {
    i64 found = TRY(find_text(vm, text.slice(start, text.length), part)).as_int();
    if (found < 0) return small_int(total);
    start += u32(found) + part.length, total++;
    return keep_going();
  };
  return repeat_until_done(vm, count_next, start, total);
}

INLINE Value has_affix(Vm& vm, Text text, Text affix, bool at_end) {
  if (affix.length > text.length) return boolean(false);
  if (at_end) text = text.slice(text.length - affix.length, text.length);
  return boolean(TRY(matching_length(vm, text, affix)) == small_int(affix.length));
}

static FN Value test_affixes(Vm& vm, Args args, bool at_end) {
  Value self = args[0], given = unwrap_subclass(vm, args[1]);
  Text text = any_text_of(vm, self);
  bool possible = TRY(narrow_to_bounds(vm, args, text)).as_int() >= 0, several = given.is(Kind::Tuple);
  bool is_str = self.is(Kind::Str);
  if (!several && !(is_str ? given.is(Kind::Str) : is_bytes_like(given))) {
    if (!is_str && TRY(exports_buffer(vm, given)).as_bool()) return convert_argument(vm, given, Conversion::Bytes);
    const char* type = is_str ? "str" : "bytes";
    return raise_error(vm, Type::TypeError, "%zswith first arg must be %z or a tuple of %z, not %t",
                       at_end ? "end" : "start", type, type, args[1]);
  }
  const char* not_a_str = at_end ? "tuple for endswith must only contain str, not %t"
                                 : "tuple for startswith must only contain str, not %t";
  Value found = TRY(for_each_index(vm, several ? tuple_items(vm, given).length : 1, [&](u32 index) {
    Text affix =
        any_text_of(vm, several ? TRY(string_argument(vm, self, tuple_items(vm, given)[index], not_a_str)) : given);
    CHECK(charge(vm, smaller(affix.length, text.length) / 8 + several));
    return possible && TRY(has_affix(vm, text, affix, at_end)).as_bool() ? boolean(true) : none();
  }));
  return boolean(!found.is_none());
}

static FN Value starts_with(Vm& vm, Args args) { return test_affixes(vm, args, false); }
static FN Value ends_with(Vm& vm, Args args) { return test_affixes(vm, args, true); }

static FN Value remove_affix(Vm& vm, Args args, bool at_end, const char* not_a_str) {
  Text text = any_text_of(vm, args[0]), affix = any_text_of(vm, TRY(string_argument(vm, args[0], args[1], not_a_str)));
  u32 removed = TRY(has_affix(vm, text, affix, at_end)).as_bool() ? affix.length : 0;
  CHECK(charge(vm, (removed || args[0].is(Kind::ByteArray) ? text.length : smaller(affix.length, text.length)) / 8));
  return at_end ? part_of(vm, args[0], 0, text.length - removed) : part_of(vm, args[0], removed, text.length);
}

static FN Value remove_prefix(Vm& vm, Args args) {
  return remove_affix(vm, args, false, "removeprefix() argument must be str, not %t");
}

static FN Value remove_suffix(Vm& vm, Args args) {
  return remove_affix(vm, args, true, "removesuffix() argument must be str, not %t");
}

// All three are narrow.
static FN Value replace_character(Vm& vm, Kind kind, Text text, u8 old, u8 fresh) {
  CHECK(charge_for(vm, text));
  TextBuilder out(vm);
  CHECK(out.reserve_once(text.length, false));
  auto copy_range = [&](u32 first, u32 stop) {
    out.put_each(stop - first,
                 [=](u32 index) { return text.data[first + index] == old ? fresh : text.data[first + index]; });
  };
  CHECK(for_each_range(vm, text.length, CHARACTERS_A_UNIT, copy_range, out));
  return finish_string(vm, kind, out);
}

static FN Value replace(Vm& vm, Args args) {
  Value self = args[0];
  Text text = any_text_of(vm, self);
  Text old = any_text_of(vm, TRY(string_argument(vm, self, args[1], "replace() argument 1 must be str, not %t")));
  Text fresh = any_text_of(vm, TRY(string_argument(vm, self, args[2], "replace() argument 2 must be str, not %t")));
  u64 limit = TRY(index_argument(vm, args.get(3, small_int(-1)))).as_int(), done = 0;
  if (old.length == 1 && fresh.length == 1 && !(text.wide | old.wide | fresh.wide) && limit >= text.length &&
      TRY(find_text(vm, text, old)).as_int() >= 0)
    return replace_character(vm, self.kind(), text, old.data[0], fresh.data[0]);
  TextBuilder out(vm);
  u32 start = 0;
  auto replace_next = [&] {
    if (done == limit || out.failed()) return none();
    Text rest = text.slice(start, text.length);
    // An empty part is found before each character and at the end.
    i64 found = old.length ? TRY(find_text(vm, rest, old)).as_int() : !done ? 0 : rest.length ? 1 : -1;
    if (found < 0) return none();
    CHECK(charge(vm, 1 + fresh.length / 8));
    CHECK(out.put_long(rest.slice(0, u32(found))));
    CHECK(out.put_long(fresh));
    start += u32(found) + old.length, done++;
    return keep_going();
  };
  CHECK(repeat_until_done(vm, replace_next, start, done, out));
  if (!done && !self.is(Kind::ByteArray)) return self;
  Text rest = text.slice(start, text.length);
  CHECK(charge_for(vm, rest));
  CHECK(out.put_long(rest));
  return finish_string(vm, self.kind(), out);
}

// clang-format off
NATIVE_TABLE(string_search,
  {"str|bytes|bytearray.find", fast_path_or<fast_find, find>, 2, 4},
  {"str|bytes|bytearray.rfind", find_last, 2, 4},
  {"str|bytes|bytearray.index", index_of, 2, 4},
  {"str|bytes|bytearray.rindex", last_index_of, 2, 4},
  {"str|bytes|bytearray.count", count, 2, 4},
  {"str|bytes|bytearray.startswith", fast_path_or<fast_affix<false>, starts_with>, 2, 4},
  {"str|bytes|bytearray.endswith", fast_path_or<fast_affix<true>, ends_with>, 2, 4},
  {"str|bytes|bytearray.removeprefix", remove_prefix, 2, 2},
  {"str|bytes|bytearray.removesuffix", remove_suffix, 2, 2},
  {"str|bytes|bytearray.replace", fast_path_or<fast_replace, replace>, 3, 4});
// clang-format on

}  // namespace snek
