// Lines, indentation, names, operators and brackets.
#include "compiler/parse/lexer.h"

#include "objects/text/unicode.h"

namespace snek::compiler {

constexpr u32 MAX_NESTINGS = 200, MAX_INDENTATIONS = 99, MAX_LINES = (1 << 24) - 1;

FN void Lexer::add_token(Symbol symbol, Value payload) {
  Token token;
  token.symbol = symbol;
  token.column = u16(smaller(token_position.column, u32(0xffff)));
  token.line = token_position.line;
  token.start = token_start;
  token.end = cursor;
  token.constant = payload;
  push(tokens, token);
}

FN bool Lexer::skip_line_break() {
  u32 first = character();
  if (!is_line_break(first)) return false;
  cursor += first == '\r' && character(1) == '\n' ? 2 : 1;
  line_start = cursor;
  if (++line == MAX_LINES) unsupported("a source of more than 16 million lines");
  return true;
}

FN void Lexer::skip_comment() {
  while (cursor < source.length && !is_line_break(source[cursor]) && source[cursor] != 0) cursor++;
}

FN Indentation Lexer::skip_blank_lines() {
  Indentation found = {0, 0};
  for (;;) {
    u32 next = character();
    if (next == ' ' || next == '\t') {
      found.columns = next == ' ' ? found.columns + 1 : (found.columns / 8 + 1) * 8;
      found.characters++;
      cursor++;
    } else if (next == '\f') {
      found = {0, 0};
      cursor++;
    } else if (next == '#') {
      skip_comment();
    } else if (skip_line_break()) {
      found = {0, 0};
    } else {
      return next == END_OF_SOURCE ? Indentation{0, 0} : found;
    }
  }
}

FN void Lexer::read_indentation(Indentation found) {
  Indentation level = indentations.count ? indentations.last() : Indentation{0, 0};
  bool consistent;
  if (found.columns > level.columns) {
    if (indentations.count == MAX_INDENTATIONS)
      fail_as(Type::IndentationError, here(), "too many levels of indentation");
    consistent = found.characters > level.characters;
    push(indentations, found);
    add_token(Symbol::Indent);
  } else {
    while (found.columns < level.columns) {
      indentations.count--;
      level = indentations.count ? indentations.last() : Indentation{0, 0};
      add_token(Symbol::Dedent);
    }
    if (found.columns != level.columns) {
      fail_as(Type::IndentationError, here(), "unindent does not match any outer indentation level");
    }
    consistent = found.characters == level.characters;
  }
  if (!consistent) fail_as(Type::TabError, {line, 0}, "inconsistent use of tabs and spaces in indentation");
}

FN void Lexer::read_line() {
  tokens.count = 0;
  Indentation found = skip_blank_lines();
  begin_token();
  if (cursor == source.length && cursor == line_start && line > 1) token_position.line--;
  read_indentation(found);
  if (cursor == source.length) return add_token(Symbol::End);
  read_tokens();
}

FN void Lexer::read_tokens() {
  constexpr u32 TOKENS_AT_A_TIME = 1024;
  has_more_tokens = false;
  for (u32 stop = tokens.count + TOKENS_AT_A_TIME; !failed();) {
    if (tokens.count >= stop) return void(has_more_tokens = true);
    u8 opener = nestings.count ? nestings.last().opener : 0;
    if (opener == Nesting::FSTRING || opener == Nesting::SPEC) {
      read_fstring_text();
      continue;
    }
    u32 next = character();
    while (next == ' ' || next == '\t' || next == '\f') next = (cursor++, character());
    begin_token();
    if (next == '#') {
      skip_comment();
    } else if (next == '\\') {
      cursor++;
      if (character() != END_OF_SOURCE && !skip_line_break()) {
        fail(here(), "unexpected character after line continuation character");
      }
      if (character() == END_OF_SOURCE) fail(token_position, "unexpected EOF while parsing");
    } else if (next != END_OF_SOURCE && !skip_line_break()) {
      read_token();
    } else if (!opener) {
      return add_token(Symbol::Newline);
    } else if (next == END_OF_SOURCE) {
      fail(nestings.last().where, "'%c' was never closed", opener == Nesting::FIELD ? '{' : opener);
    }
  }
}

FN void Lexer::read_token() {
  u32 first = character();
  if (is_digit(first) || (first == '.' && is_digit(character(1)))) return read_number();
  if (is_ascii_name_part(first) || first >= 128) return read_name();
  if (first == '"' || first == '\'') return read_string(Quoting{});
  read_operator();
}

static FN Symbol keyword_spelled(u64 spelling) {
  switch (spelling) {
#define KEYWORD(id, text) \
  case SPELLING(text): return Symbol::id;
    SNEK_KEYWORDS(KEYWORD)
#undef KEYWORD
    default: return Symbol::Name;
  }
}

static FN bool read_prefix(u64 spelling, Quoting& quoting) {
  if (spelling >> 16) return false;
  u32 first = u32(spelling) & 0xdf, second = u32(spelling) >> 8 & 0xdf;
  quoting.raw = first == 'R' || second == 'R';
  u32 other = first == 'R' ? second : first;
  quoting.bytes = other == 'B';
  quoting.formatted = other == 'F';
  if (second) return quoting.raw && (quoting.bytes || quoting.formatted);
  return quoting.raw || quoting.bytes || quoting.formatted || other == 'U';
}

INLINE bool is_template_prefix(u64 spelling) {
  u64 capitals = spelling & ~u64(0x2020);
  return capitals == SPELLING("T") || capitals == SPELLING("TR") || capitals == SPELLING("RT");
}

static FN void fail_at_character(Lexer& lexer, u32 character) {
  if (character == 0) return lexer.fail(lexer.here(), "source code string cannot contain null bytes");
  TextBuilder code(*lexer.vm);
  NO_UNROLL for (i32 shift = character >> 20 ? 20 : character >> 16 ? 16 : 12; shift >= 0; shift -= 4) {
    code.put(u32("0123456789ABCDEF"[character >> shift & 15]));
  }
  Value digits = lexer.interned(code)->text;
  if (!is_printable(character)) return lexer.fail(lexer.here(), "invalid non-printable character U+%s", digits);
  lexer.fail(lexer.here(), "invalid character '%c' (U+%s)", character, digits);
}

FN void Lexer::read_name() {
  u64 spelling = 0;
  bool ascii = true;
  u32 next = character();
  for (; is_ascii_name_part(next) || (next >= 128 && next != END_OF_SOURCE); next = (cursor++, character())) {
    spelling |= u64(next) << 8 * ((cursor - token_start) & 7);
    if (LIKELY(next < 128)) continue;
    ascii = false;
    if (!(cursor == token_start ? starts_identifier(next) : continues_identifier(next))) {
      return fail_at_character(*this, next);
    }
  }
  if (ascii && cursor - token_start <= 8) {
    Quoting quoting = {};
    if ((next == '"' || next == '\'') && read_prefix(spelling, quoting)) return read_string(quoting);
    if (UNLIKELY(next == '"' || next == '\'') && is_template_prefix(spelling))
      return fail(here(), "template strings need Python 3.14, and tasks run Python 3.12");
    Symbol keyword = keyword_spelled(spelling);
    has_async |= keyword == Symbol::Async || keyword == Symbol::Await;
    if (keyword != Symbol::Name) return add_token(keyword);
  }
  InternedString* name = interned(source.slice(token_start, cursor));
  add_token(Symbol::Name);
  if (!failed()) tokens.last().interned = name;
}

FN void Lexer::open_nesting(u8 opener, Quoting quoting) {
  if (nestings.count == MAX_NESTINGS) fail(token_position, "too many nested parentheses");
  push(nestings, Nesting{opener, quoting, token_position});
}

FN void Lexer::close_bracket(u32 closer) {
  if (!nestings.count) return fail(token_position, "unmatched '%c'", closer);
  Nesting open = nestings.pop();
  if (open.opener == Nesting::FIELD) {
    if (closer != '}') fail(token_position, "f-string: unmatched '%c'", closer);
  } else if (closer != (open.opener == '(' ? u32(')') : open.opener + 2u)) {
    fail_as(Type::SyntaxError, token_position,
            open.where.line == line ? "closing parenthesis '%c' does not match opening parenthesis '%c'"
                                    : "closing parenthesis '%c' does not match opening parenthesis '%c' on line %d",
            closer, open.opener, open.where.line);
  }
}

static FN Symbol operator_of(u32 first, bool doubled) {
  switch (first) {
    case '+': return Symbol::Plus;
    case '-': return Symbol::Minus;
    case '*': return doubled ? Symbol::DoubleStar : Symbol::Star;
    case '/': return doubled ? Symbol::DoubleSlash : Symbol::Slash;
    case '%': return Symbol::Percent;
    case '&': return Symbol::Ampersand;
    case '|': return Symbol::Bar;
    case '^': return Symbol::Caret;
    case '<': return doubled ? Symbol::ShiftLeft : Symbol::Less;
    case '>': return doubled ? Symbol::ShiftRight : Symbol::Greater;
    case '@': return Symbol::At;
    case '=': return Symbol::Assign;
    case '!': return Symbol::Bang;
    case ':': return Symbol::Colon;
    case ',': return Symbol::Comma;
    case ';': return Symbol::Semicolon;
    case '.': return Symbol::Dot;
    case '~': return Symbol::Tilde;
    case '(': return Symbol::OpenParen;
    case '[': return Symbol::OpenBracket;
    case '{': return Symbol::OpenBrace;
    case ')': return Symbol::CloseParen;
    case ']': return Symbol::CloseBracket;
    case '}': return Symbol::CloseBrace;
    default: return Symbol::Invalid;
  }
}

// What the operator becomes when `=` follows it, or itself.
static FN Symbol with_equals_sign(Symbol symbol) {
  switch (symbol) {
    case Symbol::Less: return Symbol::LessEqual;
    case Symbol::Greater: return Symbol::GreaterEqual;
    case Symbol::Assign: return Symbol::Equal;
    case Symbol::Bang: return Symbol::NotEqual;
    case Symbol::Colon: return Symbol::Walrus;
    default: return symbol <= Symbol::At ? Symbol::Augment : symbol;
  }
}

FN void Lexer::read_operator() {
  u32 first = character();
  if (first < ' ' || first == 127) return fail_at_character(*this, first);
  bool doubled = character(1) == first && (first == '*' || first == '/' || first == '<' || first == '>');
  Symbol symbol = operator_of(first, doubled);
  Value bare = small_int(i64(symbol));
  cursor += 1 + doubled;
  if (symbol >= Symbol::OpenParen && symbol <= Symbol::OpenBrace) {
    open_nesting(u8(first), {});
  } else if (symbol >= Symbol::CloseParen && symbol <= Symbol::CloseBrace) {
    close_bracket(first);
  } else if (symbol == Symbol::Colon && nestings.count && nestings.last().opener == Nesting::FIELD) {
    open_nesting(Nesting::SPEC, nestings.last().quoting);
  } else if (character() == '=' && with_equals_sign(symbol) != symbol) {
    symbol = with_equals_sign(symbol);
    cursor++;
  } else if (first == '-' && character() == '>') {
    symbol = Symbol::Arrow;
    cursor++;
  } else if (first == '.' && character() == '.' && character(1) == '.') {
    symbol = Symbol::Ellipsis;
    cursor += 2;
  }
  add_token(symbol, bare);
}

}  // namespace snek::compiler
