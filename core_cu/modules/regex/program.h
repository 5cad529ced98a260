// A compiled regular expression: the steps of a backtracking machine, and the sets of characters that they test.
#pragma once

#include "objects/errors.h"

namespace snek::regex {

// The values of re.RegexFlag.
enum Flag : u32 { IGNORECASE = 2, LOCALE = 4, MULTILINE = 8, DOTALL = 16, UNICODE = 32, VERBOSE = 64, ASCII = 256 };

enum class Op : u8 {
  Character,      // `operand` itself
  Set,            // a member of the set at `operand`
  GreedyRun,      // from `min_count` to `max_count` members of it
  LazyRun,        //
  PossessiveRun,  //
  Save,           // notes the position as end `slot` of the groups' spans
  Split,          // tries the next step, and jumps if that fails; `min_count` is 0, or 1 + the character it needs
  Jump,           // by `operand` steps
  LoopStart,      // clears the counter in `slot`, and jumps to the loop's end
  GreedyLoop,     // jumps back, so that the body runs from `min_count` to `max_count` times
  LazyLoop,       //
  Mark,           // notes the position and the open choices in `slot`
  Commit,         // drops the choices since the Mark; if `operand`, also returns to its position
  Reject,         // undoes all since the Mark, and fails
  Back,           // moves `operand` characters back
  Reference,      // the text of group `slot`, compared with the Folding in `operand`
  IfGroup,        // jumps unless group `slot` has matched
  TextStart,
  LineStart,
  TextEnd,
  LastLineEnd,
  LineEnd,
  Boundary,  // by Unicode's words if `operand`; inverted if `min_count`
  Accept,
};

struct alignas(8) Step {
  u32 head;
  i32 operand;
  u32 min_count, max_count;

  INLINE Op op() const { return Op(head & 255); }
  INLINE u32 slot() const { return head >> 8; }
  INLINE void become(Op other) { head = (head & ~255u) | u32(other); }
};

constexpr u32 UNBOUNDED = ~u32(0);
constexpr u32 LONGEST_PATTERN = 1 << 22;  // so that every slot fits in a Step

enum class Folding : u8 { None, Ascii, Unicode };

// Case folding: returns the one character that represents all those equal to this one when case is ignored.
FN u32 fold(u32 character, Folding folding);
FN bool is_word(u32 character, bool unicode);

struct Bitmap {
  u32 words[8];
  INLINE bool has(u32 character) const { return words[character >> 5] >> (character & 31) & 1; }
  INLINE void add(u32 character) { words[character >> 5] |= 1u << (character & 31); }
};

// The bitmap decides for characters up to U+00FF. The other fields and the ranges that follow are for the rest.
struct CharacterSet {
  Bitmap bitmap;
  u32 range_count;
  u8 negated;
  Folding folding;
  u8 categories;  // a bit for each letter of "dDsSwW"
  u8 unicode;

  INLINE bool may_have_wide() const { return range_count || negated || categories || folding == Folding::Unicode; }
  FN bool has_wide(u32 character) const;
  INLINE bool has(u32 character) const { return LIKELY(character < 256) ? bitmap.has(character) : has_wide(character); }
};

// Lays sets out one after another, in words.
class SetWriter {
 public:
  FN Value open(Vm& vm, Folding folding, bool unicode);
  FN Value add_range(Vm& vm, u32 first, u32 last);
  FN void add_category(u32 letter);
  FN i32 close(bool negated);  // where the set lies

  ScratchStack<u64> words;

 private:
  FN Value add_exactly(Vm& vm, u32 first, u32 last);
  INLINE CharacterSet& current() { return *reinterpret_cast<CharacterSet*>(&words[start_]); }
  u32 start_ = 0;
};

// A Buffer. The steps follow, and then the sets.
struct Program : Object {
  static constexpr u32 SIGNATURE = 0xfe9e8a11;  // tells it from the Buffers of other modules
  u32 signature;
  u32 step_count;
  u32 group_count;  // the whole match is one
  u32 slot_count;   // of loops and marks, which take two each
  u32 shortest;     // no match has fewer characters
  u8 for_bytes;
  u8 anchored;    // it matches only at the start of the text
  u16 has_first;  // whether every match starts with a character of `first`, or one above U+00FF
  Bitmap first;

  INLINE Step* steps() { return tail_of<Step>(this); }
  INLINE const Step* steps() const { return tail_of<const Step>(this); }
  INLINE const u64* sets() const { return reinterpret_cast<const u64*>(steps() + step_count); }
};

INLINE const CharacterSet& set_of(const u64* sets, const Step& step) {
  return *reinterpret_cast<const CharacterSet*>(sets + step.operand);
}

// (program, flags, number of groups, their numbers by name), or (message, position) if the pattern is wrong.
FN Value compile(Vm& vm, Value pattern, u32 flags);

// Finds the shortcuts of a fresh program.
FN Value optimize(Vm& vm, Program* program);

}  // namespace snek::regex
