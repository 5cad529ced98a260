// The methods of str, bytes and bytearray that split, join, strip and pad.
#include "modules/text/fast_text.h"
#include "modules/text/string_arguments.h"
#include "objects/containers/sequence.h"
#include "objects/text/unicode.h"

namespace snek {

constexpr u32 DEFAULT_PIECES = 6;

INLINE bool is_blank(u32 character, bool is_str) {
  if (LIKELY(character - '!' < 0x85 - '!')) return false;
  return is_ascii_space(character) || (is_str && is_space(character));
}

// A text as it is read from one end or the other.
struct DirectedText {
  Text text;
  bool backwards;
  INLINE u32 operator[](u32 index) const { return text[backwards ? text.length - 1 - index : index]; }
  INLINE Text slice(u32 start, u32 stop) const {
    return backwards ? text.slice(text.length - stop, text.length - start) : text.slice(start, stop);
  }
};

static FN Value append_piece(Vm& vm, Value list, Kind kind, Text piece) {
  CHECK(charge(vm, 1));
  return list_append(vm, list, TRY(make_string(vm, kind, piece)));
}

static FN Value new_list_of_pieces(Vm& vm) {
  return once(vm, [&] { return new_list(vm, DEFAULT_PIECES); });
}

// Appends the next word of a narrow Str with no call, and gives its end. It defers unless the word ends soon.
INLINE Value take_short_word(Vm& vm, List* list, Narrow text, u32 start) {
  constexpr u32 FARTHEST = 32;
  if (text.length - start <= FARTHEST || list->length == list->capacity || vm.fuel < 1) return defer();
  u32 last = start + FARTHEST;
  NO_UNROLL
  while (start < last && is_narrow_space(text[start])) start++;
  u32 stop = start;
  NO_UNROLL
  while (stop < last && !is_narrow_space(text[stop])) stop++;
  if (stop == last) return defer();
  writable_items(vm, list)[list->length] = TRY(text.piece(vm, start, stop));
  list->length++, vm.fuel--;
  return small_int(stop);
}

static FN Value split_at_blanks(Vm& vm, Value list, Kind kind, DirectedText text, u64 limit) {
  u32 length = text.text.length, done = 0;
  bool is_str = kind == Kind::Str;
  auto take_word = [&] {
    if (is_str && !text.text.wide && !text.backwards && limit) {
      Value end = take_short_word(vm, own<List>(vm, list), {words_of(text.text), length}, done);
      if (end != defer()) return done = u32(TRY(end).as_int()), limit--, keep_going();
    }
    u32 start = u32(TRY(skip_while(vm, done, length, [=](u32 at) { return is_blank(text[at], is_str); })).as_int());
    if (start == length) return none();
    u32 stop = length;
    if (limit)
      stop = u32(TRY(skip_while(vm, start, length, [=](u32 at) { return !is_blank(text[at], is_str); })).as_int());
    CHECK(append_piece(vm, list, kind, text.slice(start, stop)));
    done = stop, limit--;
    return keep_going();
  };
  return repeat_until_done(vm, take_word, done, limit);
}

static FN Value split_at_separator(Vm& vm, Value list, Kind kind, DirectedText text, Text separator, u64 limit) {
  if (!separator.length) return raise_error(vm, Type::ValueError, "empty separator");
  u32 length = text.text.length, done = 0;
  auto take_piece = [&] {
    Text rest = text.slice(done, length);
    i64 found = limit ? TRY(find_text(vm, rest, separator, text.backwards)).as_int() : -1;
    u32 taken = found < 0 ? rest.length : text.backwards ? rest.length - u32(found) - separator.length : u32(found);
    CHECK(append_piece(vm, list, kind, text.slice(done, done + taken)));
    done += taken + separator.length, limit--;
    return found < 0 ? none() : keep_going();
  };
  return repeat_until_done(vm, take_piece, done, limit);
}

static FN Value split_from(Vm& vm, Args args, bool backwards) {
  Value self = args[0], separator = args.get(1, none());
  DirectedText text = {any_text_of(vm, self), backwards};
  u64 limit = TRY(index_argument(vm, args.get(2, small_int(-1)))).as_int();
  CHECK(charge_for(vm, text.text));
  Value list = TRY(new_list_of_pieces(vm));
  if (separator.is_none()) {
    CHECK(split_at_blanks(vm, list, self.kind(), text, limit));
  } else {
    separator = TRY(string_argument(vm, self, separator, "must be str or None, not %t"));
    CHECK(split_at_separator(vm, list, self.kind(), text, any_text_of(vm, separator), limit));
  }
  if (backwards) CHECK(reverse_items(vm, fresh_items(vm, list), own<List>(vm, list)->length));
  return list;
}

static FN Value split(Vm& vm, Args args) { return split_from(vm, args, false); }
static FN Value split_backwards(Vm& vm, Args args) { return split_from(vm, args, true); }

INLINE bool ends_line(u32 character, bool is_str) {
  if (LIKELY(character - ' ' < 0x85 - ' ')) return false;
  if (!is_str) return character == '\n' || character == '\r';
  return character - '\n' < 4 || character - 0x1c < 3 || character == 0x85 || character - 0x2028 < 2;
}

static FN Value split_lines(Vm& vm, Args args) {
  Value self = args[0], keep = args.get(1, boolean(false));
  if (!keep.is(Kind::Bool)) return defer();
  Text text = any_text_of(vm, self);
  CHECK(charge_for(vm, text));
  Value list = TRY(new_list_of_pieces(vm));
  bool is_str = self.is(Kind::Str);
  u32 start = 0;
  auto take_line = [&] {
    if (start == text.length) return none();
    u32 stop =
        u32(TRY(skip_while(vm, start, text.length, [=](u32 at) { return !ends_line(text[at], is_str); })).as_int());
    u32 next = stop + (stop + 1 < text.length && text[stop] == '\r' && text[stop + 1] == '\n' ? 2 : stop < text.length);
    CHECK(append_piece(vm, list, self.kind(), text.slice(start, keep.as_bool() ? next : stop)));
    start = next;
    return keep_going();
  };
  CHECK(repeat_until_done(vm, take_line, start));
  return list;
}

static FN Value partition_at(Vm& vm, Args args, bool last) {
  Value self = args[0];
  Text text = any_text_of(vm, self), separator = any_text_of(vm, TRY(string_argument(vm, self, args[1])));
  if (!separator.length) return raise_error(vm, Type::ValueError, "empty separator");
  CHECK(charge_for(vm, text));
  i64 found = TRY(find_text(vm, text, separator, last)).as_int();
  u32 start = found >= 0 ? u32(found) : last ? 0 : text.length, stop = start + (found >= 0 ? separator.length : 0);
  Value parts = TRY(allocate_sequence(vm, Kind::Tuple, 3));
  fresh_items(vm, parts)[0] = TRY(part_of(vm, self, 0, start));
  fresh_items(vm, parts)[1] = TRY(part_of(vm, self, start, stop));
  fresh_items(vm, parts)[2] = TRY(part_of(vm, self, stop, text.length));
  return parts;
}

static FN Value partition(Vm& vm, Args args) { return partition_at(vm, args, false); }
static FN Value partition_last(Vm& vm, Args args) { return partition_at(vm, args, true); }

static FN Value join_any(Vm& vm, Value self, Items items) {
  if (items.length == 1 && self.is(Kind::Bytes) && items[0].is(Kind::Bytes)) return items[0];
  TextBuilder out(vm);
  Text separator = any_text_of(vm, self);
  bool is_str = self.is(Kind::Str);
  auto put_item = [&](u32 index) {
    Value item = TRY(flatten(vm, unwrap_subclass(vm, items[index])));
    if (is_str ? !item.is(Kind::Str) : !is_bytes_like(item)) {
      if (!is_str && TRY(exports_buffer(vm, item)).as_bool()) return defer();
      return raise_error(vm, Type::TypeError, "sequence item %d: expected %z, %t found", index,
                         is_str ? "str instance" : "a bytes-like object", items[index]);
    }
    CHECK(charge(vm, 1 + (u64(any_text_of(vm, item).length) + separator.length) / 8));
    if (index) CHECK(out.put_long(separator));
    return out.put_long(any_text_of(vm, item));
  };
  CHECK(for_each_index(vm, items.length, put_item, out));
  return finish_string(vm, self.kind(), out);
}

static FN Value join(Vm& vm, Args args) {
  if (args[1].is_number() || args[1].is_none()) return raise_error(vm, Type::TypeError, "can only join an iterable");
  Items items = items_of(vm, TRY(sequence_argument(vm, args[1])));
  auto is_str = [=](u32 index) { return items[index].is(Kind::Str); };
  bool exact = args[0].is(Kind::Str) && TRY(skip_while(vm, 0, items.length, is_str)) == small_int(items.length);
  return exact ? concatenate(vm, items.data, items.length, 1, args[0]) : join_any(vm, args[0], items);
}

static FN Value strip_sides(Vm& vm, Args args, bool left, bool right, const char* not_a_str) {
  Value self = args[0], given = args.get(1, none());
  Text text = any_text_of(vm, self);
  Text unwanted = given.is_none() ? text : any_text_of(vm, TRY(string_argument(vm, self, given, not_a_str)));
  u32 start = 0, stop = text.length;
  auto strip_one = [&] {
    if (start == stop || !(left || right)) return none();
    u32 place = left ? start : stop - 1;
    bool stripped = given.is_none() ? is_blank(text[place], self.is(Kind::Str))
                                    : TRY(find_text(vm, unwanted, text.slice(place, place + 1))).as_int() >= 0;
    if (left) {
      start += left = stripped;
    } else {
      stop -= right = stripped;
    }
    return keep_going();
  };
  CHECK(repeat_until_done(vm, strip_one, start, stop, left, right));
  if (stop - start < text.length || self.is(Kind::ByteArray)) CHECK(charge_for(vm, text));
  return part_of(vm, self, start, stop);
}

static FN Value strip(Vm& vm, Args args) { return strip_sides(vm, args, true, true, "strip arg must be None or str"); }
static FN Value strip_left(Vm& vm, Args args) {
  return strip_sides(vm, args, true, false, "lstrip arg must be None or str");
}
static FN Value strip_right(Vm& vm, Args args) {
  return strip_sides(vm, args, false, true, "rstrip arg must be None or str");
}

static FN Value fill_argument(Vm& vm, Value self, Value argument, const char* method) {
  Value fill = unwrap_subclass(vm, argument);
  if (!self.is(Kind::Str)) {
    if (is_bytes_like(fill) && any_text_of(vm, fill).length == 1) return fill;
    return raise_error(vm, Type::TypeError, "%z() argument 2 must be a byte string of length 1, not %t", method,
                       argument);
  }
  CHECK(string_argument(vm, self, argument, "The fill character must be a unicode character, not %t"));
  if (text_of(vm, fill).length == 1) return fill;
  return raise_error(vm, Type::TypeError, "The fill character must be exactly one character long");
}

// Implements ljust, rjust, center and zfill, which it tells apart by the first letter of `method`.
static FN Value pad(Vm& vm, Args args, const char* method) {
  Text text = any_text_of(vm, args[0]);
  i64 width = larger<i64>(TRY(index_argument(vm, args[1])).as_int(), text.length), padding = width - text.length;
  u32 fill = *method == 'z' ? '0' : ' ';
  if (args.count > 2) fill = any_text_of(vm, TRY(fill_argument(vm, args[0], args[2], method)))[0];
  if (!padding && !args[0].is(Kind::ByteArray)) return args[0];
  i64 before = *method == 'l' ? 0 : *method == 'c' ? padding / 2 + (padding & width & 1) : padding;
  u32 sign = *method == 'z' && text.length && (text[0] == '-' || text[0] == '+');
  CHECK(charge(vm, smaller<i64>(width, MAX_TEXT_LENGTH) / 8));
  TextBuilder out(vm);
  CHECK(out.reserve_once(width, text.wide || fill > 255));
  out.put(text.slice(0, sign));
  CHECK(out.put_many(fill, before));
  CHECK(out.put_long(text.slice(sign, text.length)));
  CHECK(out.put_many(fill, padding - before));
  return finish_string(vm, args[0].kind(), out);
}

static FN Value justify_left(Vm& vm, Args args) { return pad(vm, args, "ljust"); }
static FN Value justify_right(Vm& vm, Args args) { return pad(vm, args, "rjust"); }
static FN Value center(Vm& vm, Args args) { return pad(vm, args, "center"); }
static FN Value fill_with_zeros(Vm& vm, Args args) { return pad(vm, args, "zfill"); }

static FN Value expand_tabs(Vm& vm, Args args) {
  Text text = any_text_of(vm, args[0]);
  i64 size = TRY(index_argument(vm, args.get(1, small_int(8)))).as_int();
  CHECK(charge_for(vm, text));
  TextBuilder out(vm);
  u32 line_start = 0;
  auto put_character = [&](u32 index) {
    u32 character = text[index];
    if (character != '\t') out.put(character);
    if (character == '\n' || character == '\r') line_start = out.length();
    if (character != '\t' || size <= 0) return none();
    CHECK(charge(vm, size / 8));
    return out.put_many(' ', size - (out.length() - line_start) % size);
  };
  CHECK(for_each_index(vm, text.length, put_character, line_start, out));
  return finish_string(vm, args[0].kind(), out);
}

// clang-format off
NATIVE_TABLE(string_pieces,
  {"str|bytes|bytearray.split", fast_path_or<fast_split, split>, 1, 3},
  {"str|bytes|bytearray.rsplit", split_backwards, 1, 3},
  {"str|bytes|bytearray.splitlines", split_lines, 1, 2},
  {"str|bytes|bytearray.partition", fast_path_or<fast_partition, partition>, 2, 2},
  {"str|bytes|bytearray.rpartition", partition_last, 2, 2},
  {"str|bytes|bytearray.join", join, 2, 2},
  {"str|bytes|bytearray.strip", fast_path_or<fast_strip<true, true>, strip>, 1, 2},
  {"str|bytes|bytearray.lstrip", fast_path_or<fast_strip<true, false>, strip_left>, 1, 2},
  {"str|bytes|bytearray.rstrip", fast_path_or<fast_strip<false, true>, strip_right>, 1, 2},
  {"str|bytes|bytearray.ljust", justify_left, 2, 3},
  {"str|bytes|bytearray.rjust", justify_right, 2, 3},
  {"str|bytes|bytearray.center", center, 2, 3},
  {"str|bytes|bytearray.zfill", fill_with_zeros, 2, 2},
  {"str|bytes|bytearray.expandtabs", expand_tabs, 1, 2});
// clang-format on

}  // namespace snek
