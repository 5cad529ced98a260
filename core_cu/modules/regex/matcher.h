// Runs a compiled regular expression over a text.
#pragma once

#include "modules/regex/program.h"

namespace snek::regex {

enum class Mode : u8 { Search, Match, FullMatch };

// An entry of the backtracking stack. It says how to take a step's other choice, or how to undo what the step did.
struct Trail {
  u32 step;
  i32 first, second;
};

// Typical patterns fit in the matcher's fixed arrays, so matching them allocates nothing.
class Matcher {
 public:
  // The text must be cut off at the position where matching must end.
  FN Value start(Vm& vm, const Program* program, Text text);

  // A Bool. With `must_advance`, an empty match at `from` does not count.
  FN Value find(Vm& vm, u32 from, Mode mode, bool must_advance);

  // Goes on from the end of the last match, or from `from` if there was none.
  INLINE Value find_next(Vm& vm, u32 from, bool is_first) {
    return find(vm, is_first ? from : spans[1], Mode::Search, !is_first && spans[0] == spans[1]);
  }

  const Program* program;
  Text text;
  i32* spans;  // the start and end of each group, or -1; then the slots of loops and marks
  i32 last_group;

 private:
  static constexpr u32 LOCAL_SLOTS = 24, LOCAL_TRAIL = 12;

  FN Value grow_trail(Vm& vm);
  FN bool holds(const Step& assertion, u32 position) const;
  FN i32 repeat_group(const Step& reference, u32 position) const;
  FN u32 drop_choices(u32 from, u32 depth);
  FN void undo_saves(u32 from, u32 depth);

  Trail* trail_;
  u32 capacity_;
  i32 local_slots_[LOCAL_SLOTS];
  Trail local_trail_[LOCAL_TRAIL];
};

}  // namespace snek::regex
