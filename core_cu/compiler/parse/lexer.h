// Splits source into tokens, one logical line at a time. The parser may look ahead as far as the end of that line.
#pragma once

#include "compiler/compilation.h"

namespace snek::compiler {

// clang-format off
#define SNEK_KEYWORDS(X)                                                                                            \
  X(False, "False") X(None, "None") X(True, "True") X(And, "and") X(As, "as") X(Assert, "assert") X(Async, "async") \
  X(Await, "await") X(Break, "break") X(Class, "class") X(Continue, "continue") X(Def, "def") X(Del, "del")         \
  X(Elif, "elif") X(Else, "else") X(Except, "except") X(Finally, "finally") X(For, "for") X(From, "from")           \
  X(Global, "global") X(If, "if") X(Import, "import") X(In, "in") X(Is, "is") X(Lambda, "lambda")                   \
  X(Nonlocal, "nonlocal") X(Not, "not") X(Or, "or") X(Pass, "pass") X(Raise, "raise") X(Return, "return")           \
  X(Try, "try") X(While, "while") X(With, "with") X(Yield, "yield")

enum class Symbol : u8 {
  // In the order of BinaryOp, then of Comparison.
  Plus, Minus, Star, Slash, DoubleSlash, Percent, Ampersand, Bar, Caret, ShiftLeft, ShiftRight, DoubleStar, At,
  Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual,
  Augment, Assign, Walrus, Arrow, Colon, Comma, Semicolon, Dot, Ellipsis, Tilde, Bang,
  OpenParen, OpenBracket, OpenBrace, CloseParen, CloseBracket, CloseBrace,
  End, Newline, Indent, Dedent, Invalid,
  Name, Number, Imaginary, String, FStringStart, FStringEnd,
#define KEYWORD(id, text) id,
  SNEK_KEYWORDS(KEYWORD)
#undef KEYWORD
};
// clang-format on

struct Token {
  Symbol symbol;
  u16 column;
  u32 line;
  u32 start, end;  // in the source
  union {
    InternedString* interned;  // of a Name
    Value constant;            // of a Number, Imaginary or String; of an Augment, its BinaryOp as an int
  };

  INLINE Position position() const { return {line, column}; }
};

struct Quoting {
  u8 quote;
  bool triple : 1, raw : 1, bytes : 1, formatted : 1;
};

// An open bracket, or an open part of an f-string.
struct Nesting {
  static constexpr u8 FSTRING = 'f', FIELD = 'r', SPEC = 's';
  u8 opener;
  Quoting quoting;
  Position where;
};

// The width of an indentation, measured with tabs of eight columns and with tabs of one. The two measures must order
// the lines in the same way.
struct Indentation {
  u32 columns, characters;
};

struct Lexer : Compilation {
  static constexpr u32 END_OF_SOURCE = ~u32(0);

  u32 cursor, line, line_start;
  ScratchStack<Token> tokens;  // of the current line
  ScratchStack<Nesting> nestings;
  ScratchStack<Indentation> indentations;

  bool has_more_tokens;  // a very long line is read a part at a time

  // Replaces the tokens. The last one of a line is a Newline or the End.
  FN void read_line();
  FN void read_tokens();  // adds more of the same line

  INLINE u32 character(u32 ahead = 0) const {
    return cursor + ahead < source.length ? source[cursor + ahead] : END_OF_SOURCE;
  }
  INLINE Position here() const { return {line, cursor - line_start}; }

 private:
  u32 token_start;
  Position token_position;

  INLINE void begin_token() {
    token_start = cursor;
    token_position = here();
  }
  FN void add_token(Symbol symbol, Value payload = Value{0});
  FN bool skip_line_break();
  FN void skip_comment();
  FN Indentation skip_blank_lines();
  FN void read_indentation(Indentation found);
  FN void read_token();
  FN void read_name();
  FN void read_operator();
  FN void open_nesting(u8 opener, Quoting quoting);
  FN void close_bracket(u32 closer);

  // literals.cpp
  FN void read_number();
  FN bool skip_digits(u32 base);
  FN void read_string(Quoting quoting);
  FN void read_fstring_text();
  FN bool at_closing_quote(Quoting quoting) const;
  FN void read_characters(Quoting quoting, bool in_spec, Position opening);
  FN void read_escape(TextBuilder& out, Quoting quoting);
  FN void read_named_escape(TextBuilder& out);
  FN void read_hex_escape(TextBuilder& out, u32 digits, Quoting quoting);
};

INLINE bool is_digit(u32 character) { return character - '0' < 10; }
INLINE bool is_ascii_letter(u32 character) { return (character | 32) - 'a' < 26; }
INLINE bool is_ascii_name_part(u32 character) {
  return is_ascii_letter(character) || is_digit(character) || character == '_';
}
INLINE bool is_line_break(u32 character) { return character == '\n' || character == '\r'; }

}  // namespace snek::compiler
