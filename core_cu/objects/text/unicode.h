// Properties of characters, from the Unicode database of Python 3.12.
#pragma once

#include "platform.h"

namespace snek {

FN bool starts_identifier(u32 character);
FN bool continues_identifier(u32 character);
FN bool is_printable(u32 character);
FN bool is_space(u32 character);

// What bytes and numbers count as a space. A Str also counts U+001C to U+001F.
INLINE bool is_ascii_space(u32 character) { return character == ' ' || character - '\t' < 5; }

// After a change to Trait or Case, run tools/generate_unicode_tables.py.
enum Trait : u32 {
  ALPHABETIC = 1,
  DECIMAL = 2,
  DIGIT = 4,
  NUMERIC = 8,
  LOWERCASE = 16,
  UPPERCASE = 32,
  TITLECASE = 64,
  CASE_IGNORABLE = 128,
  PRINTABLE = 256,
  STARTS_IDENTIFIER = 512,
  CONTINUES_IDENTIFIER = 1024,
  CASED = LOWERCASE | UPPERCASE | TITLECASE,
};

FN u32 traits_of(u32 character);

constexpr u32 MAX_CHARACTER = 0x10ffff;
constexpr u32 NOT_A_DIGIT = 99;

// The value of a decimal digit of any script, or NOT_A_DIGIT.
FN u32 decimal_value(u32 character);

enum class Case : u8 { Lower, Upper, Title, Fold };

// The one to three characters that stand for this one, in CHARACTER_BITS each, the first lowest.
constexpr u32 CHARACTER_BITS = 21;
FN u64 change_case(u32 character, Case wanted);

}  // namespace snek
