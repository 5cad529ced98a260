// Runs a compiled regular expression over a text.
#pragma once

#include "modules/regex/program.h"

namespace snek::regex {

enum class Mode : u8 { Search, Match, FullMatch };

// An entry of the backtracking stack. It says how to take a step's other choice, or how to undo what the step did.
struct Trail {
  u32 step;
  i32 first, second;

  INLINE void keep(Keeper& keeper) { keeper(step), keeper(first), keeper(second); }
};

// Typical patterns fit in the matcher's fixed arrays, so matching them allocates nothing.
class Matcher {
 public:
  // The text must be cut off at the position where matching must end.
  FN Value start(Vm& vm, const Program* program, Text text);

  // A Bool. With `must_advance`, an empty match at `from` does not count.
  FN Value find(Vm& vm, u32 from, Mode mode, bool must_advance);

  const Program* program;
  Text text;
  i32* spans;  // the start and end of each group, or -1; then the slots of loops and marks
  i32 last_group;

 private:
  static constexpr u32 LOCAL_SLOTS = 24, LOCAL_TRAIL = 12;

  struct Kept;

  INLINE u32 slot_count() const { return 2 * program->group_count + program->slot_count; }
  FN Value grow_trail(Vm& vm);
  FN Value grow_long_trail(Vm& vm, u32 depth);
  FN void keep(Keeper keeper, u32 depth);
  FN i32 repeat_group(const Step& reference, u32 position) const;
  FN u32 drop_choices(u32 from, u32 depth);
  FN void undo_saves(u32 from, u32 depth);

  Value slot_storage_, trail_storage_;  // a Buffer, or None while the fixed array is in use
  Trail* trail_;
  u32 capacity_;
  i32 local_slots_[LOCAL_SLOTS];
  Trail local_trail_[LOCAL_TRAIL];
};

}  // namespace snek::regex
