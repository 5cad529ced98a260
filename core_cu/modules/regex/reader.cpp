// Names, numbers and escapes in patterns, and replacement templates.
#include "modules/regex/reader.h"

#include "compiler/compiler.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/integer.h"
#include "objects/text/unicode.h"

namespace snek::regex {

FN u32 Reader::character_at(u32 index) const { return index < text.length ? text[index] : END; }
FN u32 Reader::next() { return at < text.length ? text[at++] : END; }

FN bool Reader::take(u32 character) {
  bool found = peek() == character;
  at += found;
  return found;
}

FN Value Reader::fail(u32 position, const char* format, Detail detail) {
  Value message = TRY(format_message(vm, format, detail));
  problem = TRY(make_pair(vm, message, position == END ? none() : small_int(position)));
  return defer();
}

FN Value Reader::fail(u32 position, const char* format) {
  return fail(position, format, TRY(make_str(vm, text.slice(smaller(position, at), at))));
}

FN Value Reader::read_name(u32 terminator, const char* what) {
  u32 start = at;
  while (peek() != terminator && peek() != END) at++;
  if (at == start) return fail(start, "missing %z", what);
  if (next() == END) return fail(start, "missing %c, unterminated name", terminator);
  return intern(vm, TRY(make_str(vm, text.slice(start, at - 1))));
}

FN Value Reader::check_group_name(Value name, u32 position) {
  Text letters = text_of(vm, name);
  NO_UNROLL
  for (u32 index = 0; index < letters.length; index++) {
    bool fits = traits_of(letters[index]) & (index ? CONTINUES_IDENTIFIER : STARTS_IDENTIFIER);
    if (!fits || (for_bytes && letters[index] > 127)) return fail(position, "bad character in group name %r", name);
  }
  return name;
}

FN i64 Reader::read_number(u32 base, u32 max_digits) {
  i64 number = 0;
  NO_UNROLL
  for (; max_digits && peek() < 128 && digit_value(peek()) < base; max_digits--) {
    number = smaller(number * base + digit_value(next()), i64(1) << 56);
  }
  return number;
}

FN i64 number_in(Vm& vm, Value name) {
  Reader digits = {vm, text_of(vm, name), false};
  i64 number = digits.read_number(10, UNBOUNDED);
  return digits.peek() == Reader::END ? number : -1;
}

FN Value Reader::read_simple_escape(bool any_octal) {
  u32 start = at - 1, letter = peek();
  if (letter == END) return fail(start, "bad escape (end of pattern)");
  if (letter == '0' || (letter - '0' < 8 && (any_octal || (peek(1) - '0' < 8 && peek(2) - '0' < 8)))) {
    i64 code = read_number(8, 3);
    return code < 256 ? small_int(code) : fail(start, "octal escape value %s outside of range 0-0o377");
  }
  NO_UNROLL
  for (u32 index = 0; index < 8; index++) {
    if (take(u32("abtnvfr\\"[index]))) return small_int(index < 7 ? '\a' + index : '\\');
  }
  return empty();
}

FN Value Reader::read_character_escape(bool in_set) {
  u32 start = at - 1;
  Value simple = TRY(read_simple_escape(in_set));
  if (!simple.is_empty() || (!in_set && is_digit(peek()))) return simple;
  u32 letter = next(), digits = letter == 'x' ? 2 : for_bytes ? 0 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits) {
    i64 code = read_number(16, digits);
    if (at != start + 2 + digits) return fail(start, "incomplete escape %s");
    if (code <= MAX_CHARACTER) return small_int(code);
  } else if (letter == 'N' && !for_bytes) {
    if (!take('{')) return fail(at, "missing {");
    Value name = TRY(read_name('}', "character name"));
    CHECK(charge(vm, 1000));
    u32 code = compiler::character_named(text_of(vm, name));
    return code ? small_int(code) : fail(start, "undefined character name %r", name);
  }
  return is_letter(letter) || is_digit(letter) ? fail(start, "bad escape %s") : small_int(letter);
}

// Reads the group reference that follows "\g" in a template.
static FN Value read_group(Reader& reader, Value names) {
  if (!reader.take('<')) return reader.fail(reader.at, "missing <");
  u32 start = reader.at;
  Value name = TRY(reader.read_name('>', "group name"));
  if (i64 number = number_in(reader.vm, name); number >= 0) return small_int(number);
  Value number = dict_get_name(reader.vm, names, TRY(reader.check_group_name(name, start)));
  return number.is_int() ? number : raise_error(reader.vm, Type::IndexError, "unknown group name %r", name);
}

FN Value read_template(Reader& reader, u32 group_count, Value names, ScratchStack<TemplatePiece>& pieces) {
  CHECK(charge(reader.vm, reader.text.length / 4));
  u32 start = 0;
  for (u32 character; (character = reader.next()) != Reader::END;) {
    if (character != '\\') continue;
    u32 stop = reader.at - 1;
    Value simple = TRY(reader.read_simple_escape(false));
    i64 then = simple.as_int();
    if (simple.is_empty()) {
      bool named = reader.take('g');
      if (!named && !is_digit(reader.peek())) {
        if (is_letter(reader.next())) return reader.fail(stop, "bad escape %s");
        continue;
      }
      i64 group = named ? TRY(read_group(reader, names)).as_int() : reader.read_number(10, 2);
      if (u64(group) >= group_count) return reader.fail(stop + (named ? 3 : 1), "invalid group reference %d", group);
      then = ~group;
    }
    CHECK(pieces.push(reader.vm, {start, stop, i32(then)}));
    start = reader.at;
  }
  return small_int(start);
}

}  // namespace snek::regex
