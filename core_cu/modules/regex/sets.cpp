// The sets of characters of regular expressions, and what it means to ignore case.
#include "modules/regex/program.h"
#include "objects/text/unicode.h"

namespace snek::regex {

// The members of \d, \s and \w up to U+00FF: in ASCII, then in Unicode.
static TABLE Bitmap CATEGORIES[2][3] = {
    {{{0, 0x3ff0000}}, {{0x3e00, 1}}, {{0, 0x3ff0000, 0x87fffffe, 0x7fffffe}}},
    {{{0, 0x3ff0000}},
     {{0xf0003e00, 1, 0, 0, 0x20, 1}},
     {{0, 0x3ff0000, 0x87fffffe, 0x7fffffe, 0, 0x762c0400, 0xff7fffff, 0xff7fffff}}},
};

// Above LAST_IRREGULAR_CASE, a character folds only to its own lower case. The one exception is the ligature LONG_ST.
constexpr u32 LAST_IRREGULAR_CASE = 0x212b, LONG_ST = 0xfb05;

FN bool is_word(u32 character, bool unicode) {
  if (LIKELY(character < 256)) return CATEGORIES[unicode][2].has(character);
  return unicode && traits_of(character) & (ALPHABETIC | DECIMAL | DIGIT | NUMERIC);
}

static FN u32 simple_upper(u32 character) {
  u64 upper = change_case(character, Case::Upper);
  if (upper >> CHARACTER_BITS) upper = change_case(character, Case::Title);
  return upper >> CHARACTER_BITS ? character : u32(upper);
}

FN u32 fold(u32 character, Folding folding) {
  if (folding == Folding::None) return character;
  if (character < 128 || folding == Folding::Ascii) return character - 'A' < 26 ? character | 32 : character;
  if (character == 0x1fd3 || character == 0x1fe3) return character == 0x1fd3 ? 0x390 : 0x3b0;  // duplicates
  if (character == LONG_ST) return LONG_ST + 1;
  return u32(change_case(simple_upper(character), Case::Lower)) & ((1 << CHARACTER_BITS) - 1);
}

// Whether the set lists the character, ignoring its negation.
static FN bool is_listed(const CharacterSet* set, u32 character) {
  if (character < 256) return set->bitmap.has(character) != bool(set->negated);
  const u64* ranges = tail_of<const u64>(set);
  NO_UNROLL
  for (u32 index = 0; index < set->range_count; index++) {
    if (character >= low_half(ranges[index]) && character <= high_half(ranges[index])) return true;
  }
  return false;
}

FN bool CharacterSet::has_wide(u32 character) const {
  bool found = is_listed(this, character);
  if (!found && categories) {
    bool digit = unicode && traits_of(character) & DECIMAL, space = unicode && is_space(character);
    found = categories & ((digit ? 1 : 2) | (space ? 4 : 8) | (is_word(character, unicode) ? 16 : 32));
  }
  if (!found && folding == Folding::Unicode) {
    u32 folded = fold(character, folding);
    found = is_listed(this, folded) || is_listed(this, simple_upper(folded));
  }
  return found != bool(negated);
}

FN Value SetWriter::open(Vm& vm, Folding folding, bool unicode) {
  start_ = words.count;
  NO_UNROLL
  for (u32 index = 0; index < WORDS_OF<CharacterSet>; index++) CHECK(words.push(vm, 0));
  current().folding = folding, current().unicode = unicode;
  return none();
}

FN Value SetWriter::add_exactly(Vm& vm, u32 first, u32 last) {
  NO_UNROLL
  for (; first <= last && first < 256; first++) current().bitmap.add(first);
  if (first > last) return none();
  current().range_count++;
  return words.push(vm, u64(last) << 32 | first);
}

FN Value SetWriter::add_range(Vm& vm, u32 first, u32 last) {
  CHECK(add_exactly(vm, first, last));
  Folding folding = current().folding;
  if (folding == Folding::None) return none();
  if (last == LONG_ST && folding == Folding::Unicode) CHECK(add_exactly(vm, LONG_ST + 1, LONG_ST + 1));
  u32 end = smaller(last, folding == Folding::Ascii ? u32('z') : LAST_IRREGULAR_CASE);
  CHECK(charge(vm, end - smaller(first, end)));
  NO_UNROLL
  for (u32 character = first; character <= end; character++) {
    u32 folded = fold(character, folding), upper = simple_upper(folded);
    if (folded != character && (folded < 256 || upper != character)) CHECK(add_exactly(vm, folded, folded));
    if (upper < 256) current().bitmap.add(upper);
    if (folded == 0x3bc) current().bitmap.add(0xb5);  // the micro sign is a mu
  }
  return none();
}

FN void SetWriter::add_category(u32 letter) {
  CharacterSet& set = current();
  u32 which = (letter | 32) == 'd' ? 0 : (letter | 32) == 's' ? 1 : 2, inverted = letter < 'a';
  set.categories |= u8(1 << (2 * which + inverted));
  NO_UNROLL
  for (u32 index = 0; index < 8; index++)
    set.bitmap.words[index] |= CATEGORIES[set.unicode][which].words[index] ^ -inverted;
}

FN i32 SetWriter::close(bool negated) {
  current().negated = negated;
  NO_UNROLL
  for (u32& word : current().bitmap.words) word ^= -u32(negated);
  return i32(start_);
}

}  // namespace snek::regex
