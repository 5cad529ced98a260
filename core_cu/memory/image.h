// The image: the frozen objects that all tasks share and none changes. It only grows, so a reference into an image is
// valid in every image made from it.
#pragma once

#include "memory/layout.h"

namespace snek {

enum class Name : u16 {
#define NAME(text) text,
#define DUNDER(text) text##_,
#include "memory/well_known/names.def"
#undef NAME
#undef DUNDER
  COUNT
};

enum class Type : u8 {
#define NATIVE_TYPE(id, ...) id,
#define SLOTTED_TYPE(id, ...) id,
#define EXCEPTION_TYPE(id, ...) id,
#include "memory/well_known/types.def"
#undef NATIVE_TYPE
#undef SLOTTED_TYPE
#undef EXCEPTION_TYPE
  COUNT
};

// The first words of an image. Objects follow: the empty tuple, the empty string, then the 256 narrow characters.
struct ImageHeader {
  u32 words;
  u32 generation;  // how many times it has been frozen
  u32 next_serial;
  u32 string_count;
  u32 recursion_limit;
  u32 unused;
  Value strings;   // a Buffer: a hash table of the offsets of the image's Strs, which are all distinct
  Value runtime;   // the prelude's globals
  Value builtins;  // a Dict
  Value classes;   // a List of every class
  Value guards;    // a Cell: see memory/copy_on_write/guards.h
  Value programs;  // the value that was passed to the last Session::freeze()
  Value names[u32(Name::COUNT)];
  Value types[u32(Type::COUNT)];
  Value type_of_kind[u32(Kind::Forwarded)];
};

constexpr u32 EMPTY_TUPLE_OFFSET = WORDS_OF<ImageHeader>;
constexpr u32 EMPTY_STR_OFFSET = EMPTY_TUPLE_OFFSET + WORDS_OF<Tuple>;
constexpr u32 CHARACTERS_OFFSET = EMPTY_STR_OFFSET + WORDS_OF<Str>;
constexpr u32 CHARACTER_WORDS = WORDS_OF<Str> + 1;

INLINE Value empty_tuple() { return reference(Kind::Tuple, Space::Image, EMPTY_TUPLE_OFFSET); }
INLINE Value empty_str() { return reference(Kind::Str, Space::Image, EMPTY_STR_OFFSET); }
INLINE bool is_narrow_character(Value value) {
  return value.label() == reference(Kind::Str, Space::Image, 0).label() &&
         value.offset() - CHARACTERS_OFFSET < 256 * CHARACTER_WORDS;
}
INLINE u32 number_of_character(Value narrow) { return (narrow.offset() - CHARACTERS_OFFSET) / CHARACTER_WORDS; }
INLINE Value narrow_character(u8 character) {
  return reference(Kind::Str, Space::Image, CHARACTERS_OFFSET + character * CHARACTER_WORDS);
}

}  // namespace snek
