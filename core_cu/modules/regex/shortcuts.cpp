// Works out which characters can come next at each step, so that the matcher can skip attempts that must fail.
#include "modules/regex/program.h"

namespace snek::regex {

// Collects the narrow characters with which the steps from `start` on can begin. Returns false if any character might
// match, because the steps may match nothing or the search gave up. `wide` is set if a wider character might match.
static FN bool find_first(const Program* program, u32 start, Bitmap& first, bool& wide) {
  constexpr u32 MAX_VISITS = 200, MAX_PENDING = 16;
  u32 pending[MAX_PENDING] = {start}, count = 1;
  first = {}, wide = false;
  NO_UNROLL
  for (u32 visits = 0; count; visits++) {
    if (visits == MAX_VISITS || count == MAX_PENDING) return false;
    u32 index = pending[--count];
    const Step& step = program->steps()[index];
    switch (step.op()) {
      case Op::Character:
        if (step.operand < 256) first.add(step.operand);
        wide |= step.operand >= 256;
        break;
      case Op::Set:
      case Op::GreedyRun:
      case Op::LazyRun:
      case Op::PossessiveRun: {
        const CharacterSet& set = set_of(program->sets(), step);
        NO_UNROLL
        for (u32 word = 0; word < 8; word++) first.words[word] |= set.bitmap.words[word];
        wide |= set.may_have_wide();
        if (step.op() != Op::Set && !step.min_count) pending[count++] = index + 1;
        break;
      }
      case Op::LoopStart:
        if (!(&step)[step.operand].min_count) pending[count++] = index + step.operand + 1;
        pending[count++] = index + 1;
        break;
      case Op::GreedyLoop:
      case Op::LazyLoop:
      case Op::Split: pending[count++] = index + step.operand; [[fallthrough]];
      case Op::Save:
      case Op::LineStart:
      case Op::Boundary: pending[count++] = index + 1; break;
      case Op::Jump: pending[count++] = index + step.operand; break;
      default: return false;
    }
  }
  return true;
}

// Whether backtracking into this run cannot help, because what follows needs a character that is not in the run's set.
static FN bool never_gives_back(const Program* program, u32 index) {
  const Step& run = program->steps()[index];
  if (run.min_count == run.max_count) return true;
  Bitmap first;
  bool wide;
  if (!find_first(program, index + 1, first, wide)) return false;
  const CharacterSet& set = set_of(program->sets(), run);
  NO_UNROLL
  for (u32 word = 0; word < 8; word++) {
    if (first.words[word] & set.bitmap.words[word]) return false;
  }
  return !wide || !set.may_have_wide();
}

static FN const Step& skip_saves(const Step* step) {
  while (step->op() == Op::Save) step++;
  return *step;
}

FN Value optimize(Vm& vm, Program* program) {
  CHECK(charge(vm, 4 * u64(program->step_count)));
  Step* steps = program->steps();
  bool wide;
  program->has_first = find_first(program, 0, program->first, wide);
  program->anchored = skip_saves(steps).op() == Op::TextStart;
  NO_UNROLL
  for (u32 index = 0; index < program->step_count; index++) {
    Step& step = steps[index];
    if (step.op() == Op::GreedyRun && never_gives_back(program, index)) step.become(Op::PossessiveRun);
    if (step.op() != Op::Split) continue;
    const Step& next = skip_saves(&step + 1);
    if (next.op() == Op::Character) step.min_count = u32(next.operand) + 1;
  }
  return none();
}

}  // namespace snek::regex
