// Reads JSON. patches/stdlib/json/decoder.py raises the errors and applies the hooks.
#include "modules/json/patching.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"

namespace snek {

namespace json {

constexpr u32 END = ~u32(0);
constexpr u32 LONGEST_SKIP = 1024;
constexpr u32 KNOWN_KEYS = 8, LOCAL_VALUES = 24;

// On a syntax error, a method sets `problem`, leaves `at` at the error, and defers.
struct Reader {
  Vm& vm;
  Text text;
  u32 at;
  bool strict;  // control characters in strings must be escaped
  bool raw;     // for hooks: an object is a Tuple of keys and values in turn, and a number is the Bytes that spell it
  const char* problem = nullptr;
  Value known_keys[KNOWN_KEYS] = {};

  INLINE u32 peek() const { return LIKELY(at < text.length) ? text[at] : END; }
  INLINE Value fail(const char* message) {
    problem = message;
    return defer();
  }

  INLINE void keep(Keeper& keeper) { keeper(at), keeper.keep_first(known_keys, KNOWN_KEYS, 1); }

  FN u32 skip_spaces();
  FN u32 skip_ordinary();
  FN u32 read_code_unit(u32 start) const;
  FN Value read_escape(TextBuilder& out);
  FN Value read_escaped_string(u32 start);
  FN Value make_key(Text letters);
  FN Value read_string(bool is_key);
  FN bool take(const char* word);
  FN bool skip_digits();
  FN Value read_number();
  FN Value read_word();
  FN Value make_container(const Value* items, u32 count, bool is_object);
  FN Value read_value();
};

// Skips whitespace, and returns the next character.
FN u32 Reader::skip_spaces() {
  NO_UNROLL
  for (u32 place = at;; place++) {
    u32 character = place < text.length ? text[place] : END;
    if (character > ' ' || (character != ' ' && character != '\n' && character != '\t' && character != '\r')) {
      at = place;
      return character;
    }
  }
}

// Goes to the next quote, backslash or control character, and returns it. It stops short of one that is far away.
// A narrow Str is read by words.
FN u32 Reader::skip_ordinary() {
  constexpr u64 ONES = 0x0101010101010101;
  u32 place = at, stop = at + smaller(text.length - at, LONGEST_SKIP);
  NO_UNROLL
  while (place < stop && !text.wide) {
    u64 word = words_of(text)[place / 8] | ((u64(1) << place % 8 * 8) - 1);
    u64 special = ((word ^ ONES * '"') - ONES) | ((word ^ ONES * '\\') - ONES) | (word - ONES * ' ');
    special &= ~word & ONES * 0x80;
    place = (place & ~7u) + u32(trailing_zeros(special)) / 8;
    if (special) break;
  }
  NO_UNROLL
  while (text.wide && place < stop && text[place] >= ' ' && text[place] != '"' && text[place] != '\\') place++;
  at = smaller(place, text.length);
  return peek();
}

// Four hexadecimal digits with something after them, or END.
FN u32 Reader::read_code_unit(u32 start) const {
  if (start + 4 >= text.length) return END;
  u32 code = 0;
  NO_UNROLL
  for (u32 index = start; index < start + 4; index++) {
    if (text[index] > 127 || digit_value(text[index]) > 15) return END;
    code = code << 4 | digit_value(text[index]);
  }
  return code;
}

// Reads an escape, starting at its backslash, which must not be the last character.
FN Value Reader::read_escape(TextBuilder& out) {
  NO_UNROLL
  for (u32 index = 0; index < 8; index++) {
    if (text[at + 1] != u32("\"\\/bfnrt"[index])) continue;
    out.put(u32("\"\\/\b\f\n\r\t"[index]));
    at += 2;
    return none();
  }
  if (text[at + 1] != 'u') return fail("Invalid \\escape");
  u32 code = read_code_unit(++at + 1);
  if (code == END) return fail("Invalid \\uXXXX escape");
  at += 5;
  if (code >> 10 == 0x36 && peek() == '\\') {
    u32 low = read_code_unit(at + 2);
    if (low >> 10 == 0x37 && text[at + 1] == 'u') code = 0x10000 + ((code & 1023) << 10 | (low & 1023)), at += 6;
  }
  out.put(code);
  return none();
}

FN Value Reader::read_escaped_string(u32 start) {
  TextBuilder out(vm);
  at = start;
  auto read_run = [&] {
    u32 first = at, character = skip_ordinary();
    if (character == END || (character == '\\' && at + 1 == text.length)) {
      at = start - 1;
      return fail("Unterminated string starting at");
    }
    if (character < ' ' && strict) return fail("Invalid control character at");
    at += character < ' ';
    out.put(text.slice(first, at));
    if (character == '\\') CHECK(read_escape(out));
    return character == '"' ? (at++, none()) : keep_going();
  };
  CHECK(run_iterations(vm, 0, LONGEST_SKIP / 32, read_run, at, out));
  return out.finish();
}

// Interns a key. Keys often repeat or are constants of the program, and then they take no new memory.
FN Value Reader::make_key(Text letters) {
  if (letters.length >= FEW_ITEMS) return make_str(vm, letters);
  u32 top = vm.top;
  Value key = TRY(make_str(vm, letters));
  if (key.is_image()) return key;
  Value& known = known_keys[str_hash(vm, key) % KNOWN_KEYS];
  if (known.is_int() || !same_contents(view<Str>(vm, known), own<Str>(vm, key))) known = intern(vm, key);
  if (known != key) vm.top = top;
  return known;
}

// Reads a string, starting after its opening quote.
FN Value Reader::read_string(bool is_key) {
  u32 start = at;
  if (UNLIKELY(skip_ordinary() != '"')) return read_escaped_string(start);
  Text letters = text.slice(start, at++);
  return is_key ? make_key(letters) : make_str(vm, letters);
}

FN bool Reader::take(const char* word) {
  u32 place = at;
  NO_UNROLL
  for (; *word; word++, place++) {
    if (place == text.length || text[place] != u32(*word)) return false;
  }
  at = place;
  return true;
}

FN bool Reader::skip_digits() {
  u32 start = at;
  while (peek() - '0' < 10) at++;
  return at > start;
}

// For digits that int() refuses, it defers without setting `problem`.
FN Value Reader::read_number() {
  u32 start = at, number = 0;
  bool negative = peek() == '-';
  at += negative;
  if (peek() - '0' >= 10) {
    at = start;
    return read_word();
  }
  NO_UNROLL
  do number = number * 10 + (text[at++] - '0');
  while (text[start + negative] != '0' && peek() - '0' < 10);
  u32 whole_end = at, end = at;
  if (peek() == '.' && (at++, skip_digits())) end = at;
  if (at = end; (peek() | 32) == 'e') {
    at++;
    at += peek() == '+' || peek() == '-';
    if (!skip_digits()) at = end;
  }
  Text spelling = text.slice(start, at);
  if (raw) return make_bytes(vm, spelling);
  if (at != whole_end) return parse_float(vm, spelling);
  return spelling.length < 10 ? small_int(negative ? -i64(number) : number) : parse_int(vm, spelling, 10);
}

FN Value Reader::read_word() {
  u32 start = at;
  if (take("null")) return none();
  if (take("true")) return boolean(true);
  if (take("false")) return boolean(false);
  if (!take("NaN") && !take("Infinity") && !take("-Infinity")) return fail("Expecting value");
  return raw ? make_bytes(vm, text.slice(start, at)) : parse_float(vm, text.slice(start, at));
}

FN Value Reader::make_container(const Value* items, u32 count, bool is_object) {
  if (is_object && !raw) {
    Value dict = TRY(once(vm, [&] { return new_dict(vm, count / 2); }));
    CHECK(for_each_index(vm, count / 2,
                         [&](u32 index) { return dict_set(vm, dict, items[2 * index], items[2 * index + 1]); }));
    return dict;
  }
  if (LIKELY(count < FEW_ITEMS)) return is_object ? make_tuple(vm, items, count) : make_list(vm, items, count);
  Value sequence = TRY(allocate_long_sequence(vm, is_object ? Kind::Tuple : Kind::List, count));
  CHECK(copy_many(vm, fresh_items(vm, sequence), items, count));
  return sequence;
}

// The items of the open containers wait on one stack, so that each container is made once, at its final size. Below a
// container's items is the saved `open` of the enclosing container.
FN Value Reader::read_value() {
  KeptStack<Value, LOCAL_VALUES> waiting;
  u32 open = 0;  // 2 * the index of its first item, plus 1 for an object; 0 at the top level
  i32 depth = 0;
  Value value = empty();  // one that has been read but not yet pushed
  bool is_closing = false;

  auto begin_value = [&] {
    u32 character = peek(), start = at;
    bool is_key = open & 1 && (waiting.count - open / 2) % 2 == 0;
    if (is_key && character != '"') return fail("Expecting property name enclosed in double quotes");
    if ((character | 32) != '{') {
      Value scalar = character == '"' ? (at++, read_string(is_key)) : read_number();
      if (scalar == retry()) at = start;
      return value = TRY(scalar), keep_going();
    }
    if (depth >= vm.recursion_limit) {
      const char* format = "maximum recursion depth exceeded while decoding a JSON %z from a unicode string";
      return raise_error(vm, Type::RecursionError, format, character == '{' ? "object" : "array");
    }
    CHECK(waiting.push(vm, small_int(open)));
    open = 2 * waiting.count + (character == '{'), at++, depth++;
    is_closing = skip_spaces() == character + 2;
    return keep_going();
  };
  auto end_value = [&] {
    if (!open) return value;
    CHECK(waiting.push(vm, value));
    value = empty();
    bool is_key = open & 1 && (waiting.count - open / 2) % 2;
    u32 character = skip_spaces();
    if (character == (is_key ? ':' : ',')) return at++, skip_spaces(), keep_going();
    if (is_key) return fail("Expecting ':' delimiter");
    if (character != (open & 1 ? '}' : ']')) return fail("Expecting ',' delimiter");
    return is_closing = true, keep_going();
  };
  auto close = [&] {
    u32 first = open / 2;
    value = TRY(make_container(&waiting[first], waiting.count - first, open & 1));
    waiting.count = first, at++, depth--, is_closing = false;
    open = u32(waiting.pop().as_int());
    return keep_going();
  };
  // With checkpoints, each of the three is an iteration of its own.
  bool joins = !needs_checkpoint(vm, 0);
  auto go_on = [&] {
    if (!is_closing && value.is_empty()) {
      if (Value outcome = begin_value(); outcome != keep_going() || !joins) return outcome;
    }
    if (!value.is_empty()) {
      if (Value outcome = end_value(); outcome != keep_going() || !joins) return outcome;
    }
    return is_closing ? close() : keep_going();
  };
  return run_iterations(vm, 0, 2, go_on, waiting, open, depth, value, is_closing, *this);
}

// Parses a whole Str. For anything but valid JSON it defers, and the Python body reports the error.
static FN Value loads(Vm& vm, Args args) {
  if (!args[0].is(Kind::Str)) return defer();
  CHECK(defer_if_patched(vm, Name::original_json_decoder));
  Reader reader = {vm, text_of(vm, args[0]), 0, true, false};
  CHECK(charge(vm, reader.text.length / 4));
  CHECK(expect_unbroken_work(vm, reader.text.length / CHARACTERS_A_UNIT));
  reader.skip_spaces();
  Value value = TRY(reader.read_value());
  return reader.skip_spaces() == END ? value : defer();
}

// (text, position, strict, raw) gives (value, its end, None) or (None, position, problem). If `raw` is None, the
// position is just inside a string.
static FN Value scan(Vm& vm, Args args) {
  Text text = text_of(vm, TRY(kind_argument(vm, args[0], Kind::Str)));
  i64 start = TRY(index_argument(vm, args[1])).as_int();
  if (start < 0) return raise_error(vm, Type::ValueError, "idx cannot be negative");
  Reader reader = {vm, text, u32(smaller<i64>(start, text.length)), args[2] == boolean(true), args[3] == boolean(true)};
  u32 first = reader.at;
  CHECK(expect_unbroken_work(vm, (text.length - first) / CHARACTERS_A_UNIT));
  if (args[3].is_none() && !first) return raise_error(vm, Type::ValueError, "end is out of bounds");
  Value value = args[3].is_none() ? reader.read_string(false) : reader.read_value();
  if (!reader.problem) CHECK(value);
  CHECK(charge(vm, ((reader.problem ? text.length : reader.at) - first) / 4));
  Value parts[] = {value, small_int(reader.at), none()};
  if (reader.problem) parts[0] = none(), parts[2] = TRY(make_str(vm, reader.problem));
  return make_tuple(vm, parts, 3);
}

}  // namespace json

NATIVE_TABLE(json_reader, {"_json_text.loads", json::loads, 1, 1}, {"_json_text.scan", json::scan, 4, 4});

}  // namespace snek
