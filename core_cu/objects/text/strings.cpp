// The operators, searching and repr of strings.
#include "objects/text/strings.h"

#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"
#include "objects/text/format.h"
#include "objects/text/narrow.h"
#include "objects/text/unicode.h"

namespace snek {

FN Value exports_buffer(Vm& vm, Value value) {
  if (!value.is(Kind::Instance)) return boolean(false);
  return boolean(!find_in_class(vm, class_of(vm, value), TRY(make_str(vm, "__buffer__"))).is_empty());
}

FN Value make_string(Vm& vm, Kind kind, Text text) {
  if (LIKELY(kind == Kind::Str)) return make_str(vm, text);
  if (kind == Kind::Bytes) return make_bytes(vm, text);
  return once(vm, [&] {
    Value result = TRY(once(vm, [&] {
      ByteArray* array = NEED(allocate<ByteArray>(vm, Kind::ByteArray));
      array->length = array->capacity = 0;
      array->storage = empty_tuple();
      return reference_to(vm, array, Kind::ByteArray);
    }));
    CHECK(bytearray_splice(vm, result, 0, 0, text));
    return result;
  });
}

FN Value finish_string(Vm& vm, Kind kind, TextBuilder& out) {
  if (LIKELY(kind == Kind::Str)) return out.finish();
  if (kind == Kind::Bytes) return out.finish_bytes();
  return out.failed() ? retry() : make_string(vm, kind, out.text());
}

// Appends narrow Strs to a fresh one a word at a time. The zeros that pad their last words fill the gaps.
struct WordWriter {
  u64* next;
  u64 pending = 0;
  u32 filled = 0;  // bits of `pending`

  template <bool CALLS>
  INLINE void append(const Vm& vm, Value part) {
    Text text = CALLS ? text_of(vm, part) : text_of(view<Str>(vm, part));
    const u64* words = words_of(text);
    i32 left = text.length;
    if (CALLS && left >= (filled ? 128 : 32)) {
      flush();
      copy_bytes(reinterpret_cast<u8*>(next) + filled / 8, words, left & ~7);
      next += left / 8, words += left / 8, left %= 8;
      pending = filled ? words[-1] >> (64 - filled) : 0;
    }
    NO_UNROLL
    for (; left > 0; left -= 8) {
      u64 word = CALLS && left < 8 ? partial_word(text) : *words++;
      u32 total = filled + 8 * smaller(left, 8);
      pending |= word << filled;
      if (total >= 64) {
        *next++ = pending;
        pending = word >> 1 >> (63 - filled);
      }
      filled = total % 64;
    }
  }
  INLINE void flush() {
    if (filled) *next = pending;
  }
};

static FN Value concatenate_by_parts(Vm& vm, Args parts, Value separator, u64 length, bool wide) {
  TextBuilder out(vm);
  CHECK(out.reserve_once(length, wide));
  auto put_part = [&](u32 index) {
    if (index) CHECK(out.put_long(text_of(vm, separator)));
    return out.failed() ? retry() : out.put_long(text_of(vm, parts[index]));
  };
  CHECK(for_each_index(vm, parts.count, put_part, out));
  return out.finish();
}

template <bool CALLS>
INLINE Value write_parts(Vm& vm, Str* result, Args parts, Value separator) {
  WordWriter writer = {tail_of<u64>(result)};
  NO_UNROLL
  for (u32 index = 1; index < 2 * parts.count; index++)
    writer.append<CALLS>(vm, index % 2 ? parts[index / 2] : separator);
  writer.flush();
  return reference_to(vm, result, Kind::Str);
}

static FN Value concatenate_long(Vm& vm, Args parts, Value separator, u64 length, bool wide) {
  CHECK(charge(vm, steps_to_join(length, wide, parts.count)));
  if (UNLIKELY(wide || length <= 1 || needs_checkpoint(vm, length / 16 + parts.count)))
    return concatenate_by_parts(vm, parts, separator, length, wide);
  return write_parts<true>(vm, NEED(allocate_text(vm, Kind::Str, length, false)), parts, separator);
}

static FN Value concatenate_many(Vm& vm, Args parts, Value separator) {
  u64 length = u64(view<Str>(vm, separator)->length) * (parts.count - 1);
  bool wide = view<Str>(vm, separator)->wide;
  auto measure = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      const Str* part = view<Str>(vm, parts[index]);
      length += part->length, wide |= part->wide;
    }
  };
  CHECK(for_each_range(vm, parts.count, 1, measure, length, wide));
  return concatenate_long(vm, parts, separator, length, wide);
}

FN Value concatenate(Vm& vm, const Value* first, u32 count, u32 stride, Value separator) {
  constexpr u32 SHORT = 128;
  Args parts = {first, count, stride};
  if (count <= 1) return count ? parts[0] : empty_str();
  if (count > SHORT) return concatenate_many(vm, parts, separator);
  const Str* between = view<Str>(vm, separator);
  u64 length = u64(between->length) * (count - 1);
  bool wide = between->wide;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    const Str* part = view<Str>(vm, parts[index]);
    length += part->length;
    wide |= part->wide;
  }
  if (wide || length - 2 > SHORT) return concatenate_long(vm, parts, separator, length, wide);
  vm.fuel -= steps_to_join(length, false, count);
  return write_parts<false>(vm, NEED(allocate_narrow(vm, u32(length))), parts, separator);
}

static FN Value add_bytes(Vm& vm, bool in_place, Value left, Value right) {
  Text second = any_text_of(vm, TRY(flatten(vm, right)));
  if (in_place && left.is(Kind::ByteArray)) {
    u32 length = read_counts<ByteArray>(vm, left)->length;
    CHECK(bytearray_splice(vm, left, length, length, second));
    return left;
  }
  Text first = any_text_of(vm, TRY(flatten(vm, left)));
  if (left.is(Kind::Bytes) && !second.length) return left;
  if (left.is(Kind::Bytes) && right.is(Kind::Bytes) && !first.length) return right;
  CHECK(charge(vm, (u64(first.length) + second.length) / 8));
  TextBuilder out(vm);
  CHECK(out.reserve_once(u64(first.length) + second.length, false));
  CHECK(out.put_long(first));
  CHECK(out.put_long(second));
  return finish_string(vm, left.kind(), out);
}

static FN Value repeat(Vm& vm, bool in_place, Value string, Value times) {
  if (times.is(Kind::BigInt) && integer_bit_length(vm, times) > 63) {
    return raise_error(vm, Type::OverflowError, "cannot fit 'int' into an index-sized integer");
  }
  Text text = any_text_of(vm, TRY(flatten(vm, string)));
  u64 count = larger<i64>(TRY(index_argument(vm, times)).as_int(), 0);
  u64 length = text.length * smaller<u64>(count, u64(1) << 31);
  Kind kind = string.kind();
  if (count == 1 && (in_place || kind != Kind::ByteArray)) return string;
  if (length == 0 && kind == Kind::Str) return empty_str();
  Value repeated = TRY(allocate_text_once(vm, kind == Kind::Str ? kind : Kind::Bytes, length, text.wide));
  Str* result = own<Str>(vm, repeated);
  CHECK(charge(vm, length / 8));
  CHECK(fill_with_pattern(vm, result->data(), u32(length), text.data, text.length, text.wide ? 4 : 1));
  if (kind != Kind::ByteArray) return repeated;
  if (!in_place) return make_string(vm, kind, text_of(result));
  CHECK(bytearray_splice(vm, string, 0, text.length, text_of(result)));
  return string;
}

FN Value string_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  if (op == BinaryOp::Add && left.is(Kind::Str) && right.is(Kind::Str)) return add_strs(vm, left, right);
  if (op == BinaryOp::Add && is_bytes_like(left) && is_bytes_like(right)) return add_bytes(vm, in_place, left, right);
  if (op == BinaryOp::Add && is_bytes_like(left) && TRY(exports_buffer(vm, right)).as_bool()) return defer();
  if (op == BinaryOp::Multiply && right.is_integer()) return repeat(vm, in_place, left, right);
  if (op == BinaryOp::Multiply && left.is_integer()) return repeat(vm, false, right, left);
  if (op == BinaryOp::Modulo && is_string(left)) return percent_format(vm, TRY(flatten(vm, left)), right, none());
  return not_implemented();
}

static FN Value slice_string(Vm& vm, Value string, Value slice) {
  Text text = any_text_of(vm, string);
  Stride picked;
  CHECK(resolve_slice(vm, slice, text.length, picked));
  if (picked.step == 1 && picked.count == text.length && !string.is(Kind::ByteArray)) return string;
  CHECK(charge(vm, picked.count / 8));
  if (picked.step == 1) {
    u32 start = picked.count ? u32(picked.start) : 0;
    return make_string(vm, string.kind(), text.slice(start, start + picked.count));
  }
  TextBuilder out(vm);
  auto character_at = [=](u32 index) { return text[u32(picked.start) + index * u32(picked.step)]; };
  auto is_narrow = [=](u32 index) { return character_at(index) < 256; };
  bool wide = text.wide && TRY(skip_while(vm, 0, picked.count, is_narrow)) != small_int(picked.count);
  if (wide || picked.count >= FEW_ITEMS) CHECK(out.reserve_once(picked.count, wide));
  auto pick = [&](u32 first, u32 stop) {
    out.put_each(stop - first, [=](u32 index) { return character_at(first + index); });
  };
  CHECK(for_each_range(vm, picked.count, 4, pick, out));
  return finish_string(vm, string.kind(), out);
}

FN Value string_position(Vm& vm, Value string, Value key) {
  if (key.is(Kind::Instance) && !unwrap_subclass(vm, key).is_integer()) {
    if (!find_special(vm, key, Name::index_).is_empty()) return defer();
  }
  bool is_str = string.is(Kind::Str), is_array = string.is(Kind::ByteArray);
  if (!unwrap_subclass(vm, key).is_integer()) {
    if (is_str) return raise_error(vm, Type::TypeError, "string indices must be integers, not '%t'", key);
    return raise_error(vm, Type::TypeError, "%z indices must be integers or slices, not %t",
                       is_array ? "bytearray" : "byte", key);
  }
  if (key.is(Kind::BigInt) && integer_bit_length(vm, key) > 63) {
    return raise_error(vm, Type::IndexError, "cannot fit 'int' into an index-sized integer");
  }
  i64 index = TRY(index_argument(vm, key)).as_int();
  i64 length = is_array ? read_counts<ByteArray>(vm, string)->length : text_of(vm, string).length;
  if (index >= -length && index < length) return small_int(index < 0 ? index + length : index);
  return raise_error(vm, Type::IndexError, "%zindex out of range", is_str ? "string " : is_array ? "bytearray " : "");
}

static FN Value overlaid_get_item(Vm& vm, const Overlay* overlay, Value array, Value key) {
  if (!key.is(Kind::Slice)) return overlaid_item(vm, overlay, u64(TRY(string_position(vm, array, key)).as_int()));
  Stride picked;
  CHECK(resolve_slice(vm, key, view<ByteArray>(vm, overlay->fields)->length, picked));
  CHECK(charge(vm, picked.count / 8));
  TextBuilder out(vm);
  auto pick = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++)
      out.put(u32(overlaid_item(vm, overlay, u64(picked.start + index * picked.step)).as_int()));
  };
  CHECK(for_each_range(vm, picked.count, 1, pick, out));
  return finish_string(vm, Kind::ByteArray, out);
}

FN Value string_get_item(Vm& vm, Value string, Value key) {
  const Overlay* overlay = string.is(Kind::ByteArray) ? overlay_of(vm, string) : nullptr;
  if (UNLIKELY(overlay)) return overlaid_get_item(vm, overlay, string, key);
  if (key.is(Kind::Slice)) return slice_string(vm, string, key);
  Text text = any_text_of(vm, string);
  i64 index = key.as_int() < 0 ? key.as_int() + text.length : key.as_int();
  if (UNLIKELY(!key.is_int() || u64(index) >= text.length)) index = TRY(string_position(vm, string, key)).as_int();
  u32 item = text[u32(index)];
  if (!string.is(Kind::Str)) return small_int(item);
  return item < 256 ? narrow_character(u8(item)) : make_character(vm, item);
}

static FN Value long_matching_length(Vm& vm, Text text, Text part) {
  return skip_ranges(vm, 0, part.length, [=](u32 first, u32 count) {
    u64 start = u64(first) << 2 * text.wide;
    return count_leading_equal(text.data + start, part.data + start, count << 2 * text.wide) >> 2 * text.wide;
  });
}

FN Value matching_length(Vm& vm, Text text, Text part) {
  if (part.length >= SHORT_TEXT && text.wide == part.wide) return long_matching_length(vm, text, part);
  return skip_while(vm, 0, part.length, [=](u32 index) { return text[index] == part[index]; });
}

// A search for a part that is not empty. It numbers the places in the order in which it tries them.
struct Search {
  Text text, part;
  u32 places;
  bool backwards;

  INLINE u32 place(u32 number) const { return backwards ? places - 1 - number : number; }

  // The first of these places at which the part's first and last characters match, or `stop`.
  INLINE u32 next_candidate(u32 number, u32 stop) const {
    u32 first = part[0], final = part[part.length - 1];
    if (stop - number >= FEWEST_SCANNED && !text.wide && (first | final) < 256) {
      const u8* lowest = text.data + place(backwards ? stop - 1 : number);
      return number + count_places_without(lowest, stop - number, {u8(first), u8(final), part.length - 1}, backwards);
    }
    NO_UNROLL
    while (number < stop && (text[place(number)] != first || text[place(number) + part.length - 1] != final)) number++;
    return number;
  }
};

static FN Value find_far(Vm& vm, Search search, u32 tried) {
  Text text = search.text, part = search.part;
  auto try_next = [&] {
    u32 stop = tried + smaller(search.places - tried, (text.wide ? 1 : 16) * FEW_ITEMS),
        number = search.next_candidate(tried, stop), matched = 0;
    if (number < stop) {
      matched = u32(TRY(matching_length(vm, text.slice(search.place(number), text.length), part)).as_int());
      stop = number + 1;
    }
    CHECK(charge(vm, matched / 8 + stop / 8 - tried / 8));
    tried = stop;
    return matched == part.length  ? small_int(search.place(number))
           : tried < search.places ? keep_going()
                                   : small_int(-1);
  };
  return repeat_until_done(vm, try_next, tried);
}

FN Value find_text(Vm& vm, Text text, Text part, bool last) {
  constexpr u32 SHORT_PART = 32;
  if (part.length > text.length) return small_int(-1);
  if (!part.length) return small_int(last ? text.length : 0);
  Search search = {text, part, text.length - part.length + 1, last};
  u32 near = part.length <= SHORT_PART ? smaller(search.places, FEW_ITEMS) : 0, tried = 0, steps = 0;
  i64 found = -1;
  NO_UNROLL
  for (; found < 0 && (tried = search.next_candidate(tried, near)) < near; tried++) {
    u32 place = search.place(tried), matched = part.length <= 2 ? part.length : 1;
    NO_UNROLL
    while (matched < part.length && text[place + matched] == part[matched]) matched++;
    if (matched == part.length) found = place;
    steps += matched / 8;
  }
  if (steps += tried / 8) CHECK(charge(vm, steps));
  return found >= 0 || near == search.places ? small_int(found) : find_far(vm, search, tried);
}

FN Value string_contains(Vm& vm, Value string, Value part) {
  Value wanted = unwrap_subclass(vm, part);
  if (string.is(Kind::Str)) {
    if (!wanted.is(Kind::Str)) {
      return raise_error(vm, Type::TypeError, "'in <string>' requires string as left operand, not %t", part);
    }
  } else if (!is_bytes_like(wanted)) {
    if (TRY(exports_buffer(vm, part)).as_bool()) return defer();
    if (find_special(vm, part, Name::index_).is_empty() && !wanted.is_integer()) {
      return raise_error(vm, Type::TypeError, "a bytes-like object is required, not '%t'", part);
    }
    wanted = narrow_character(u8(TRY(byte_of(vm, wanted)).as_int()));
  }
  CHECK(flatten(vm, string));
  CHECK(flatten(vm, wanted));
  return boolean(TRY(find_text(vm, any_text_of(vm, string), any_text_of(vm, wanted))).as_int() >= 0);
}

FN Value ascii_length(Vm& vm, Text text) {
  if (text.wide) return skip_while(vm, 0, text.length, [=](u32 index) { return text[index] < 128; });
  return skip_ranges(vm, 0, text.length,
                     [=](u32 first, u32 count) { return count_leading_ascii(text.data + first, count); });
}

FN void write_hex(TextBuilder& out, u32 number, u32 digits) {
  NO_UNROLL
  while (digits--) {
    u32 digit = number >> 4 * digits & 15;
    out.put(digit + (digit < 10 ? '0' : 'a' - 10));
  }
}

static FN void write_escape(TextBuilder& out, u32 character) {
  out.put(character < 0x100 ? "\\x" : character < 0x10000 ? "\\u" : "\\U");
  write_hex(out, character, character < 0x100 ? 2 : character < 0x10000 ? 4 : 8);
}

FN Value write_ascii(Vm& vm, TextBuilder& out, Text text) {
  auto write = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++)
      text[index] < 128 ? out.put(text[index]) : write_escape(out, text[index]);
  };
  return for_each_range(vm, text.length, 2, write, out);
}

FN Value write_string_repr(Vm& vm, TextBuilder& out, Value string) {
  Text text = any_text_of(vm, string);
  CHECK(charge(vm, text.length / 8));
  bool is_str = string.is(Kind::Str), is_array = string.is(Kind::ByteArray), has_single = false, has_double = false;
  auto find_quotes = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) has_single |= text[index] == '\'', has_double |= text[index] == '"';
  };
  CHECK(for_each_range(vm, text.length, CHARACTERS_A_UNIT, find_quotes, has_single, has_double));
  u32 quote = has_single && !has_double ? '"' : '\'';
  if (!is_str) out.put(is_array ? "bytearray(b" : "b");
  out.put(quote);
  auto write = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      u32 character = text[index];
      u32 letter = character == '\n' ? 'n' : character == '\t' ? 't' : character == '\r' ? 'r' : 0;
      if (letter || character == (is_array ? '\'' : quote) || character == '\\') out.put('\\');
      if (letter || character - ' ' < 95 || (is_str && is_printable(character))) {
        out.put(letter ? letter : character);
      } else {
        write_escape(out, character);
      }
    }
  };
  CHECK(for_each_range(vm, text.length, 2, write, out));
  out.put(quote);
  if (is_array) out.put(')');
  return none();
}

}  // namespace snek
