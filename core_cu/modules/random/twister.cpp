// Seeding and twisting the state of the Mersenne Twister.
#include "modules/random/twister.h"

namespace snek {

constexpr u32 SIZE = Twister::SIZE, FIRST_SEED = 19650218;

FN void twist_batch(u32* words, u32 start) { twist_four(words, start); }

// Seeding makes three passes, in each of which a word depends on the one before it.
INLINE u32 fold(u32 word) { return word ^ word >> 30; }
INLINE u32 first_pass(u32 previous, u32 index) { return fold(previous) * 1812433253 + index; }
INLINE u32 second_pass(u32 word, u32 previous, u32 term) { return (word ^ fold(previous) * 1664525) + term; }
INLINE u32 third_pass(u32 word, u32 previous, u32 index) { return (word ^ fold(previous) * 1566083941) - index; }

// The first two passes, run together in registers.
struct Passes {
  u32 first = FIRST_SEED, second = FIRST_SEED;
  INLINE u32 next(u32 index, u32 term) {
    first = first_pass(first, index);
    return second = second_pass(first, second, term);
  }
};

// The third pass starts from where the second ends, so the first two are run twice rather than stored. `Terms` gives
// what the second pass adds to each word, in turn.
template <class Terms>
INLINE void seed_in_registers(u32* words, Terms terms) {
  Passes passes;
  u32 start = passes.next(1, terms.next());
  Passes dry_run = passes;
  Terms dry_terms = terms;
  for (u32 index = 2; index < SIZE; index += 2) {
    dry_run.next(index, dry_terms.next());
    dry_run.next(index + 1, dry_terms.next());
  }
  start = second_pass(start, dry_run.second, dry_terms.next());
  u64* pairs = reinterpret_cast<u64*>(words);
  u32 odd = start;
  store_each(pairs + 1, SIZE / 2 - 1, [&](u32 pair) {
    u32 index = 2 * pair + 2, even = third_pass(passes.next(index, terms.next()), odd, index);
    odd = third_pass(passes.next(index + 1, terms.next()), even, index + 1);
    return word_of(even, odd);
  });
  pairs[0] = u64(third_pass(start, odd, 1)) << 32 | TOP_BIT;
}

struct TermsOfWord {
  u32 now, later;
  INLINE u32 next() {
    u32 term = now;
    return now = later, later = term;
  }
};

struct TermsOfKey {
  const u32* key;
  u32 length, place;
  INLINE u32 next() {
    u32 term = key[place] + place;
    if (++place == length) place = 0;
    return term;
  }
};

FN void seed_from_word(u32* words, u64 seed) {
  seed_in_registers(words, TermsOfWord{u32(seed), seed >> 32 ? u32(seed >> 32) + 1 : u32(seed)});
}

FN void seed_from_key(u32* words, const u32* key, u32 length) {
  TermsOfKey terms = {key, length, 0};
  if (length <= SIZE) return seed_in_registers(words, terms);
  u32 previous = FIRST_SEED, index = 1;
  NO_UNROLL
  for (u32 place = 1; place < SIZE; place++) words[place] = previous = first_pass(previous, place);
  previous = FIRST_SEED;
  NO_UNROLL
  for (u32 count = length; count--; index = index % (SIZE - 1) + 1)
    words[index] = previous = second_pass(words[index], previous, terms.next());
  NO_UNROLL
  for (u32 count = SIZE - 1; count--; index = index % (SIZE - 1) + 1) {
    words[index] = previous = third_pass(words[index], previous, index);
  }
  words[0] = TOP_BIT;
}

}  // namespace snek
