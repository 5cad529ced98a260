// Looks characters up in the generated tables, which are sorted runs of characters with the same properties.
#include "objects/text/unicode.h"

namespace snek {

#include "objects/text/unicode_tables.inc"

// The last entry that does not exceed the key. The first one never does.
static FN u32 search(const u32* entries, u32 count, u32 key) {
  u32 low = 0;
  while (count > 1) {
    u32 half = count / 2;
    if (entries[low + half] <= key) low += half;
    count -= half;
  }
  return low;
}

// A run is encoded as its first character in the high bits, and its traits in the low bits.
INLINE u32 run_of(u32 character) {
  return TRAIT_RUNS[search(TRAIT_RUNS, sizeof TRAIT_RUNS / sizeof(u32), ((character + 1) << TRAIT_BITS) - 1)];
}

FN u32 traits_of(u32 character) {
  return LIKELY(character < 256) ? LATIN_TRAITS[character] : run_of(character) & ((1 << TRAIT_BITS) - 1);
}

FN bool starts_identifier(u32 character) { return traits_of(character) & STARTS_IDENTIFIER; }
FN bool continues_identifier(u32 character) { return traits_of(character) & CONTINUES_IDENTIFIER; }
FN bool is_printable(u32 character) { return traits_of(character) & PRINTABLE; }

FN bool is_space(u32 character) {
  if (character < 128) return character - 0x1c < 5 || character - '\t' < 5;
  return character == 0x85 || character == 0xa0 || character == 0x1680 || character - 0x2000 < 11 ||
         character - 0x2028 < 2 || character == 0x202f || character == 0x205f || character == 0x3000;
}

// Every run of decimal digits starts with a zero.
FN u32 decimal_value(u32 character) {
  u32 run = run_of(character);
  return run & DECIMAL ? (character - (run >> TRAIT_BITS)) % 10 : NOT_A_DIGIT;
}

// A run's key is its Case and first character, then its span in 8 bits, then whether it skips every other character.
// Its change is what to add to a character, or, from CASE_EXPANDS up, a place in CASE_EXPANSIONS.
FN u64 change_case(u32 character, Case wanted) {
  if (LIKELY(character < 128)) {
    bool upwards = wanted == Case::Upper || wanted == Case::Title;
    return character - (upwards ? 'a' : 'A') < 26 ? character ^ 32 : character;
  }
  u32 place = u32(wanted) << CHARACTER_BITS | character;
  u32 index = search(CASE_RUNS, sizeof CASE_RUNS / sizeof(u32), place << 9 | 511);
  u32 run = CASE_RUNS[index], distance = place - (run >> 9);
  if (distance > (run >> 1 & 255) || distance & run & 1) return character;
  i32 change = CASE_CHANGES[index];
  return change >= CASE_EXPANDS ? CASE_EXPANSIONS[change - CASE_EXPANDS] : character + change;
}

}  // namespace snek
