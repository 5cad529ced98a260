// Reading the text of a pattern or of a replacement template.
#pragma once

#include "modules/regex/program.h"

namespace snek::regex {

// On a syntax error, a method sets `problem` and defers.
struct Reader {
  static constexpr u32 END = ~u32(0);

  Vm& vm;
  Text text;
  bool for_bytes;
  u32 at = 0;
  Value problem = none();  // (message, position or None)

  INLINE u32 peek(u32 ahead = 0) const { return character_at(at + ahead); }
  FN u32 character_at(u32 index) const;
  FN u32 next();
  FN bool take(u32 character);

  // The detail is any one that format_message() takes, or else the text from `position` to here, as a Str.
  FN Value fail(u32 position, const char* format, Detail detail);
  FN Value fail(u32 position, const char* format);

  // The Str up to the terminator, which is skipped.
  FN Value read_name(u32 terminator, const char* what);
  FN Value check_group_name(Value name, u32 position);

  // Reads at most `max_digits` digits, and clamps the number to a small int.
  FN i64 read_number(u32 base, u32 max_digits);

  // These start after the backslash. The first gives Empty unless the escape is octal or stands for a control
  // character.
  FN Value read_simple_escape(bool any_octal);
  FN Value read_character_escape(bool in_set);
};

INLINE bool is_digit(u32 character) { return character - '0' < 10; }
INLINE bool is_letter(u32 character) { return (character | 32) - 'a' < 26; }

// The number that a Str of ASCII digits spells, or -1.
FN i64 number_in(Vm& vm, Value name);

// A run of a template's literal characters, followed by `then`. That is a character, or if negative, the complement of
// a group's number.
struct TemplatePiece {
  u32 start, stop;
  i32 then;
};

// The template's text after the last piece is plain. Returns where that starts.
FN Value read_template(Reader& reader, u32 group_count, Value names, ScratchStack<TemplatePiece>& pieces);

}  // namespace snek::regex
