// Unicode normalization (UAX #15), by the tables of patches/stdlib/unicodedata.py.
#include "objects/classes/native.h"
#include "objects/containers/dict.h"

namespace snek {

// A Hangul syllable's code is computed from its leading consonant, its vowel and its trailing consonant. Trailing
// consonant number 0 means that there is none.
constexpr u32 SYLLABLES = 0xac00, LEADING = 0x1100, VOWELS = 0x1161, TRAILING = 0x11a7;
constexpr u32 LEADING_COUNT = 19, VOWEL_COUNT = 21, TRAILING_COUNT = 28;
constexpr u32 SYLLABLE_COUNT = LEADING_COUNT * VOWEL_COUNT * TRAILING_COUNT;

// No character before the first of these decomposes, and none before the second is a mark or ends a pair.
constexpr u32 FIRST_DECOMPOSED = 0xa0, FIRST_MARK = 0x300;

// A character, with its combining class in the top byte.
using Ranked = u32;
constexpr u32 RANK_SHIFT = 24;

// Appends a character, and keeps each run of marks in the order of their classes.
static FN Value append_in_order(Vm& vm, ScratchStack<Ranked>& done, u32 character, Value ranks) {
  Value found = character < FIRST_MARK ? empty() : TRY(dict_get(vm, ranks, small_int(character)));
  u32 rank = found.is_int() ? u8(found.as_int()) : 0, place = done.count;
  CHECK(done.push(vm, 0));
  NO_UNROLL
  for (; rank && place && done[place - 1] >> RANK_SHIFT > rank; place--) done[place] = done[place - 1];
  done[place] = rank << RANK_SHIFT | character;
  return charge(vm, (done.count - place) / 2);
}

// The character that a starter and a later one compose to, or Empty.
INLINE Value composed(Vm& vm, u32 first, u32 second, Value pairs) {
  if (second < FIRST_MARK) return empty();
  if (first - LEADING < LEADING_COUNT && second - VOWELS < VOWEL_COUNT)
    return small_int(SYLLABLES + ((first - LEADING) * VOWEL_COUNT + second - VOWELS) * TRAILING_COUNT);
  bool is_open = first - SYLLABLES < SYLLABLE_COUNT && (first - SYLLABLES) % TRAILING_COUNT == 0;
  if (is_open && second - TRAILING - 1 < TRAILING_COUNT - 1) return small_int(first + second - TRAILING);
  return dict_get(vm, pairs, small_int(i64(first) << RANK_SHIFT | second));
}

// normalize(text, full decompositions, combining classes, composed pairs or None). The keys of the dicts are codes.
static FN Value normalize(Vm& vm, Args args) {
  Value pairs = args[3];
  if (!args[0].is(Kind::Str) || !args[1].is(Kind::Dict) || !args[2].is(Kind::Dict)) return defer();
  Text text = text_of(vm, args[0]);
  i64 fuel = vm.fuel;
  CHECK(charge(vm, text.length));
  ScratchStack<Ranked> done;
  NO_UNROLL
  for (u32 index = 0; index < text.length; index++) {
    CHECK(expect_unbroken_work(vm, 8 * u64(fuel - vm.fuel)));
    u32 character = text[index], syllable = character - SYLLABLES;
    u32 jamo[] = {LEADING + syllable / TRAILING_COUNT / VOWEL_COUNT, VOWELS + syllable / TRAILING_COUNT % VOWEL_COUNT,
                  TRAILING + syllable % TRAILING_COUNT};
    Value mapping = character < FIRST_DECOMPOSED ? empty() : TRY(dict_get(vm, args[1], small_int(character)));
    Text parts = mapping.is(Kind::Str) ? text_of(vm, mapping) : text.slice(index, index + 1);
    if (syllable < SYLLABLE_COUNT) parts = {reinterpret_cast<const u8*>(jamo), jamo[2] == TRAILING ? 2u : 3u, 1};
    NO_UNROLL
    for (u32 part = 0; part < parts.length; part++) CHECK(append_in_order(vm, done, parts[part], args[2]));
  }
  // `starter` is one more than the place of the latest character of class 0.
  u32 length = 0, starter = 0, last_rank = 0;
  NO_UNROLL
  for (u32 index = 0; index < done.count; index++) {
    u32 rank = done[index] >> RANK_SHIFT, character = done[index] ^ rank << RANK_SHIFT;
    bool reaches = pairs.is(Kind::Dict) && starter && (starter == length || last_rank < rank);
    Value joined = reaches ? TRY(composed(vm, done[starter - 1], character, pairs)) : empty();
    if (joined.is_int()) {
      done[starter - 1] = u32(joined.as_int());
    } else {
      done[length++] = character, last_rank = rank;
      if (!rank) starter = length;
    }
  }
  return length ? make_str(vm, {reinterpret_cast<const u8*>(done.items), length, 1}) : empty_str();
}

NATIVE_TABLE(normalization, {"_normalization.normalize", normalize, 4, 4});

}  // namespace snek
