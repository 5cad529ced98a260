// The tokens of numbers, strings and f-strings.
#include "compiler/parse/lexer.h"
#include "objects/numbers/number.h"

namespace snek::compiler {

INLINE u32 digit_value(u32 character) {
  return is_digit(character) ? character - '0' : is_ascii_letter(character) ? (character | 32) - 'a' + 10 : 99;
}

// Whether there was a digit, and every underscore had one after it.
FN bool Lexer::skip_digits(u32 base) {
  do {
    if (character() == '_') cursor++;
    if (digit_value(character()) >= base) return false;
    while (digit_value(character()) < base) cursor++;
  } while (character() == '_');
  return true;
}

// Whether these two characters begin a keyword that may directly follow a number, as in `1if x else 2`.
static FN bool keyword_may_follow_number(u32 first, u32 second) {
  switch (first | second << 8) {
    case SPELLING("an"):
    case SPELLING("el"):
    case SPELLING("fo"):
    case SPELLING("if"):
    case SPELLING("in"):
    case SPELLING("is"):
    case SPELLING("no"):
    case SPELLING("or"): return true;
    default: return false;
  }
}

static FN Value integer_literal(Vm& vm, Text digits) {
  if (digits.length > 18 || (digits[0] == '0' && digits.length > 1)) return parse_int(vm, digits, 0);
  i64 number = 0;
  NO_UNROLL for (u32 index = 0; index < digits.length; index++) {
    if (digits[index] != '_') number = number * 10 + (digits[index] - '0');
  }
  return small_int(number);
}

FN void Lexer::read_number() {
  u32 marker = character() == '0' ? character(1) | 32 : 0;
  u32 base = marker == 'x' ? 16 : marker == 'o' ? 8 : marker == 'b' ? 2 : 10;
  const char* system = base == 16 ? "hexadecimal" : base == 8 ? "octal" : base == 2 ? "binary" : "decimal";
  if (base != 10) cursor += 2;
  bool valid = (base == 10 && character() == '.') || skip_digits(base), is_float = false;
  if (base < 10 && is_digit(character())) return fail(here(), "invalid digit '%c' in %z literal", character(), system);
  if (base == 10 && valid && character() == '.') {
    cursor++;
    is_float = true;
    if (is_digit(character())) valid = skip_digits(10);
  }
  u32 sign = character(1) == '+' || character(1) == '-';
  if (base == 10 && valid && (character() | 32) == 'e' && is_digit(character(1 + sign))) {
    cursor += 1 + sign;
    is_float = true;
    valid = skip_digits(10);
  }
  Text digits = source.slice(token_start, cursor);
  bool imaginary = base == 10 && (character() | 32) == 'j';
  cursor += imaginary;
  if (!valid || (is_ascii_name_part(character()) && !keyword_may_follow_number(character(), character(1)))) {
    return fail({line, cursor - line_start - 1}, "invalid %z literal", imaginary ? "imaginary" : system);
  }
  Value number = keep(is_float || imaginary ? parse_float(*vm, digits) : integer_literal(*vm, digits));
  if (number.is_empty()) {
    fail(token_position,
         "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers");
  }
  add_token(imaginary ? Symbol::Imaginary : Symbol::Number, number);
}

FN bool Lexer::at_closing_quote(Quoting quoting) const {
  u32 quote = quoting.quote;
  return character() == quote && (!quoting.triple || (character(1) == quote && character(2) == quote));
}

FN void Lexer::read_hex_escape(TextBuilder& out, u32 digits, Quoting quoting) {
  u32 code = 0, start = out.length();
  NO_UNROLL for (u32 index = 0; index < digits; index++, cursor++) {
    u32 digit = digit_value(character());
    if (digit < 16) {
      code = code << 4 | digit;
    } else if (quoting.bytes) {
      return fail(token_position, "(value error) invalid \\x escape at position %d", start);
    } else {
      return fail_as(Type::SyntaxError, token_position,
                     "(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: truncated %z escape",
                     start, start + 1 + index,
                     digits == 2   ? "\\xXX"
                     : digits == 4 ? "\\uXXXX"
                                   : "\\UXXXXXXXX");
    }
  }
  if (code <= 0x10ffff) return out.put(code);
  fail(token_position,
       "(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: illegal Unicode character", start,
       start + 9);
}

#include "compiler/parse/character_names.inc"

FN u32 character_named(Text name) {
  const char* known = CHARACTER_NAMES;
  NO_UNROLL for (u32 character : NAMED_CHARACTERS) {
    u32 index = 0;
    while (index < name.length && known[index] != ';' &&
           u32(known[index]) == (is_ascii_letter(name[index]) ? name[index] & ~32u : name[index])) {
      index++;
    }
    if (index == name.length && known[index] == ';') return character;
    while (*known++ != ';') continue;
  }
  return 0;
}

FN Text name_of_character(u32 wanted) {
  const u8* known = reinterpret_cast<const u8*>(CHARACTER_NAMES);
  NO_UNROLL for (u32 character : NAMED_CHARACTERS) {
    u32 length = 0;
    while (known[length] != ';') length++;
    if (character == wanted) return {known, length, 0};
    known += length + 1;
  }
  return {known, 0, 0};
}

FN void Lexer::read_named_escape(TextBuilder& out) {
  u32 end = 2;
  while (is_ascii_name_part(character(end)) || character(end) == ' ' || character(end) == '-') end++;
  if (character(1) != '{' || character(end) != '}' || end == 2) {
    return fail(token_position,
                "(unicode error) 'unicodeescape' codec can't decode bytes: malformed \\N character escape");
  }
  u32 named = character_named(source.slice(cursor + 2, cursor + end));
  if (!named) unsupported("\\N{name} for this character; write the character itself, or its \\u escape");
  cursor += end + 1;
  out.put(named);
}

static FN u32 simple_escape(u32 letter) {
  switch (letter) {
    case 'a': return '\a';
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case '\\':
    case '\'':
    case '"': return letter;
    default: return 0;
  }
}

// The cursor is past the backslash.
FN void Lexer::read_escape(TextBuilder& out, Quoting quoting) {
  u32 letter = character();
  if (quoting.raw) {
    out.put(u32('\\'));
    if (skip_line_break()) return out.put(u32('\n'));
    if (letter != '\\' && letter != quoting.quote) return;
    cursor++;
    return out.put(letter);
  }
  if (skip_line_break()) return;
  if (u32 meaning = simple_escape(letter)) {
    cursor++;
    out.put(meaning);
  } else if (digit_value(letter) < 8) {
    u32 code = 0;
    NO_UNROLL for (u32 count = 0; count < 3 && digit_value(character()) < 8; count++, cursor++) {
      code = code * 8 + digit_value(character());
    }
    out.put(quoting.bytes ? code & 255 : code);
  } else if (letter == 'x' || (!quoting.bytes && (letter == 'u' || letter == 'U'))) {
    cursor++;
    read_hex_escape(out, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, quoting);
  } else if (letter == 'N' && !quoting.bytes) {
    read_named_escape(out);
  } else {
    out.put(u32('\\'));
  }
}

// Adds a String token for the text up to the closing quote, or in an f-string up to a brace that is not doubled.
FN void Lexer::read_characters(Quoting quoting, bool in_spec, Position opening) {
  TextBuilder out(*vm);
  u32 pending = cursor;  // the start of literal source text that has not been copied yet
  bool copied = false;
  while (!failed()) {
    u32 next = character();
    bool brace = quoting.formatted && (next == '{' || next == '}');
    if (brace ? in_spec || character(1) != next : next == quoting.quote && at_closing_quote(quoting)) break;
    if (next == END_OF_SOURCE || (is_line_break(next) && !quoting.triple)) {
      if (in_spec && next != END_OF_SOURCE) break;
      return fail_as(Type::SyntaxError, opening, "unterminated %z%zstring literal (detected at line %d)",
                     quoting.triple ? "triple-quoted " : "", quoting.formatted ? "f-" : "",
                     line - (cursor == line_start));
    }
    if (next == 0) return fail(here(), "source code string cannot contain null bytes");
    if (next >= 128 && quoting.bytes) return fail(opening, "bytes can only contain ASCII literal characters");
    if (!brace && next != '\\' && next != '\r') {
      if (next != '\n' || !skip_line_break()) cursor++;
      continue;
    }
    out.put(source.slice(pending, cursor));
    if (skip_line_break()) {
      out.put(u32('\n'));
    } else if (brace) {
      out.put(next);
      cursor += 2;
    } else {
      cursor++;
      read_escape(out, quoting);
    }
    pending = cursor;
    copied = true;
  }
  Text text = source.slice(pending, cursor);
  if (copied) {
    out.put(text);
    if (out.failed()) (void)keep(retry());
    text = out.text();
  }
  if (failed() || (quoting.formatted && !text.length)) return;
  add_token(Symbol::String, quoting.bytes ? keep(make_bytes(*vm, text)) : interned(text)->text);
}

FN void Lexer::read_string(Quoting quoting) {
  quoting.quote = u8(character());
  quoting.triple = character(1) == quoting.quote && character(2) == quoting.quote;
  u32 quotes = quoting.triple ? 3 : 1;
  cursor += quotes;
  if (quoting.formatted) {
    open_nesting(Nesting::FSTRING, quoting);
    return add_token(Symbol::FStringStart);
  }
  if (nestings.count && nestings.last().opener == Nesting::FIELD && nestings.last().quoting.quote == quoting.quote &&
      (is_line_break(character()) || character() == ')' || character() == END_OF_SOURCE) && !quoting.triple) {
    u32 ahead = 0;
    while (character(ahead) == ')') ahead++;
    if (is_line_break(character(ahead)) || character(ahead) == END_OF_SOURCE) {
      return fail(token_position, "f-string: expecting '}'");
    }
  }
  read_characters(quoting, false, token_position);
  if (failed()) return;
  cursor += quotes;
  tokens.last().end = cursor;
}

FN void Lexer::read_fstring_text() {
  Nesting open = nestings.last();
  bool in_spec = open.opener == Nesting::SPEC;
  begin_token();
  read_characters(open.quoting, in_spec, open.where);
  if (failed()) return;
  begin_token();
  if (character() == '{') {
    cursor++;
    open_nesting(Nesting::FIELD, open.quoting);
    add_token(Symbol::OpenBrace);
  } else if (in_spec) {
    if (character() == open.quoting.quote) fail(here(), "f-string: expecting '}'");
    nestings.count--;
  } else if (character() == '}') {
    fail(here(), "f-string: single '}' is not allowed");
  } else {
    cursor += open.quoting.triple ? 3 : 1;
    nestings.count--;
    add_token(Symbol::FStringEnd);
  }
}

}  // namespace snek::compiler
