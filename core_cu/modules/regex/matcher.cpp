// The backtracking matcher. Its trail is a stack of the choices that remain, and of what must be undone to return to
// them.
#include "modules/regex/matcher.h"

namespace snek::regex {

// Work is counted in characters and steps of the pattern, and charged whenever this much has been done.
constexpr u32 WORK_PER_STEP = 4, WORK_PER_CHARGE = 4096;

// This bit in the Trail::step of a loop means that the entry only restores the loop's counter.
constexpr u32 RESTORES = 1u << 31;

FN Value Matcher::start(Vm& vm, const Program* compiled, Text subject) {
  program = compiled, text = subject;
  trail_ = local_trail_, capacity_ = LOCAL_TRAIL;
  spans = local_slots_, slot_storage_ = trail_storage_ = none();
  if (LIKELY(slot_count() <= LOCAL_SLOTS)) return none();
  Buffer* storage = NEED(allocate<Buffer>(vm, Kind::Buffer, (slot_count() + 1) / 2));
  spans = storage->data<i32>(), slot_storage_ = reference_to(vm, storage, Kind::Buffer);
  return none();
}

FN Value Matcher::grow_trail(Vm& vm) {
  Buffer* storage = NEED(allocate<Buffer>(vm, Kind::Buffer, u64(capacity_) * 4 * sizeof(Trail) / 8));
  copy_bytes(storage->data(), trail_, u64(capacity_) * sizeof(Trail));
  trail_ = storage->data<Trail>(), trail_storage_ = reference_to(vm, storage, Kind::Buffer), capacity_ *= 4;
  return none();
}

// A long trail grows ahead of need, between two charges, where the copying can pause.
FN Value Matcher::grow_long_trail(Vm& vm, u32 depth) {
  trail_storage_ = TRY(leaving_no_checkpoint(vm, [&] {
    Value storage = TRY(allocate_unset(vm, Kind::Buffer, u64(capacity_) * 4 * sizeof(Trail) / 8));
    CHECK(copy_many_bytes(vm, own<Buffer>(vm, storage)->data(), trail_, u64(depth) * sizeof(Trail)));
    return storage;
  }));
  trail_ = own<Buffer>(vm, trail_storage_)->data<Trail>(), capacity_ *= 4;
  return none();
}

struct Matcher::Kept {
  static constexpr u32 SLOTS = 4 + LOCAL_SLOTS + 3 * LOCAL_TRAIL;

  Matcher& matcher;
  const u32& depth;

  INLINE void keep(Keeper& keeper) {
    if (keeper.action != Keeper::Advance) matcher.keep(keeper, depth);
    keeper.place += SLOTS;
  }
};

FN void Matcher::keep(Keeper keeper, u32 depth) {
  keeper(slot_storage_), keeper(trail_storage_), keeper(capacity_), keeper(last_group);
  keeper.keep_first(local_slots_, slot_storage_.is_none() ? slot_count() : 0, 1);
  keeper.keep_first(local_trail_, trail_storage_.is_none() ? depth : 0, 3);
  spans = slot_storage_.is_none() ? local_slots_ : own<Buffer>(keeper.vm, slot_storage_)->data<i32>();
  trail_ = trail_storage_.is_none() ? local_trail_ : own<Buffer>(keeper.vm, trail_storage_)->data<Trail>();
}

INLINE bool is_in_word(u32 character, bool unicode) {
  if (UNLIKELY(character >= 128)) return is_word(character, unicode);
  return (character | 32) - 'a' < 26 || character - '0' < 10 || character == '_';
}

INLINE bool holds(Step assertion, Text text, u32 position) {
  u32 before = position ? text[position - 1] : '\n', after = position < text.length ? text[position] : '\n';
  switch (assertion.op()) {
    case Op::TextStart: return position == 0;
    case Op::LineStart: return before == '\n';
    case Op::TextEnd: return position == text.length;
    case Op::LastLineEnd: return after == '\n' && position + 1 >= text.length;
    case Op::LineEnd: return after == '\n';
    default:
      bool boundary = is_in_word(before, assertion.operand) != is_in_word(after, assertion.operand);
      return text.length && boundary != bool(assertion.min_count);
  }
}

// Matches a backreference. Returns the group's length if it matches, or else the bitwise complement of the number of
// characters that did.
FN i32 Matcher::repeat_group(const Step& reference, u32 position) const {
  i32 start = spans[2 * reference.slot()], length = spans[2 * reference.slot() + 1] - start;
  if (start < 0 || u32(length) > text.length - position) return ~0;
  Folding folding = Folding(reference.operand);
  NO_UNROLL
  for (i32 index = 0; index < length; index++) {
    u32 wanted = text[start + index], found = text[position + index];
    if (wanted != found && fold(wanted, folding) != fold(found, folding)) return ~index;
  }
  return length;
}

// Drops the choices from `from` up, and returns the new depth. Entries that restore groups stay, for the earlier
// choices.
FN u32 Matcher::drop_choices(u32 from, u32 depth) {
  u32 kept = from;
  NO_UNROLL
  for (u32 index = from; from && index < depth; index++) {
    if (program->steps()[trail_[index].step & ~RESTORES].op() == Op::Save) trail_[kept++] = trail_[index];
  }
  return kept;
}

FN void Matcher::undo_saves(u32 from, u32 depth) {
  NO_UNROLL
  while (depth-- > from) {
    const Step& step = program->steps()[trail_[depth].step & ~RESTORES];
    if (step.op() == Op::Save) spans[step.slot()] = trail_[depth].first, last_group = trail_[depth].second;
  }
}

// Where the run of members that starts here ends.
INLINE u32 end_of_run(const CharacterSet& set, Text text, u32 position, u32 limit) {
  NO_UNROLL
  while (position < limit && set.has(text[position])) position++;
  return position;
}

// This is one function so that the matcher's state stays in registers. Its parts give None until there is an outcome.
// It can pause whenever it charges.
FN Value Matcher::find(Vm& vm, u32 from, Mode mode, bool must_advance) {
  const Text subject = text;
  const Step* const steps = program->steps();
  const u64* const sets = program->sets();
  const u32 span_count = 2 * program->group_count;
  if (from > subject.length || program->shortest > subject.length - from) return boolean(false);
  const u32 last_start = mode == Mode::Search && !program->anchored ? subject.length - program->shortest : from;
  u32 start = from, position = 0, index = 0, depth = 0;
  u32 scanned = 0;  // of a long run, so far
  bool saved = true, has_begun = false;
  auto match_some = [&] {
    i32* const ends = spans;
    i32* const slots = ends + span_count;
    u32 work = 0;
    bool is_failing = false;
    auto go_on = [&] { return work++, none(); };
    auto fail = [&] { return is_failing = true, none(); };

    auto begin_attempt = [&] {
      if (program->has_first && start < last_start) {
        u32 skipped_from = start, farthest = start + smaller(last_start - start, WORK_PER_CHARGE);
        NO_UNROLL
        while (start < farthest && subject[start] < 256 && !program->first.has(subject[start])) start++;
        work += start - skipped_from;
      }
      if (saved) {
        NO_UNROLL
        for (u32 end = 2; end < span_count; end++) ends[end] = -1;
        last_group = -1, saved = false, work += span_count / 4;
      }
      position = start, index = 0;
    };

    auto advance = [&] {
      Trail entry;
      if (UNLIKELY(work >= WORK_PER_CHARGE)) {
        CHECK(charge(vm, work / WORK_PER_STEP));
        return keep_going();
      }
      const Step step = steps[index];
      if (step.op() == Op::Character) {
        if (position == subject.length || subject[position] != u32(step.operand)) return fail();
        position++, index++;
        return go_on();
      }
      switch (step.op()) {
        case Op::Set:
          if (position == subject.length || !set_of(sets, step).has(subject[position])) return fail();
          position++, index++;
          return go_on();
        case Op::GreedyRun:
        case Op::LazyRun:
        case Op::PossessiveRun: {
          u32 least = position + step.min_count, limit = position + smaller(step.max_count, subject.length - position);
          if (step.min_count > subject.length - position) return fail();
          u32 first = position + scanned, goal = step.op() == Op::LazyRun ? least : limit;
          u32 end = end_of_run(set_of(sets, step), subject, first, smaller(goal, first + WORK_PER_CHARGE));
          work += end - first;
          scanned = end - first == WORK_PER_CHARGE ? end - position : 0;
          if (scanned) return go_on();
          if (end < least) return fail();
          u32 other_end = step.op() == Op::LazyRun ? limit : least;
          entry = {index++, i32(position = end), i32(other_end)};
          if (step.op() == Op::PossessiveRun || end == other_end) return go_on();
          break;
        }
        case Op::Save:
          entry = {index++, ends[step.slot()], last_group};
          ends[step.slot()] = i32(position), saved = true;
          if (step.slot() & 1) last_group = i32(step.slot() / 2);
          if (!depth) return go_on();
          break;
        case Op::Split:
          if (step.min_count && (position == subject.length || subject[position] != step.min_count - 1)) {
            index += step.operand;
            return go_on();
          }
          entry = {index++, i32(position), 0};
          break;
        case Op::Jump: index += step.operand; return go_on();
        case Op::LoopStart: {
          // A loop's two slots hold how many iterations have begun, and where the last optional one began.
          i32* loop = slots + step.slot();
          entry = {index | RESTORES, loop[0], loop[1]};
          loop[0] = 0, loop[1] = -1, index += step.operand;
          if (!depth) return go_on();
          break;
        }
        case Op::GreedyLoop:
        case Op::LazyLoop: {
          i32* loop = slots + step.slot();
          bool required = u32(loop[0]) < step.min_count;
          if (!required && (u32(loop[0]) >= step.max_count || loop[1] == i32(position))) {
            index++;
            return go_on();
          }
          if (!required && step.op() == Op::LazyLoop) {
            entry = {index++, i32(position), 0};
            break;
          }
          entry = {required ? index | RESTORES : index, loop[0]++, loop[1]};
          if (!required) loop[1] = i32(position);
          index += step.operand;
          if (required && !depth) return go_on();
          break;
        }
        case Op::Mark: slots[step.slot()] = i32(depth), slots[step.slot() + 1] = i32(position), index++; return go_on();
        case Op::Commit:
          work += depth - u32(slots[step.slot()]);
          depth = drop_choices(u32(slots[step.slot()]), depth), index++;
          if (step.operand) position = u32(slots[step.slot() + 1]);
          return go_on();
        case Op::Reject:
          undo_saves(u32(slots[step.slot()]), depth);
          depth = u32(slots[step.slot()]);
          return fail();
        case Op::Back:
          if (position < u32(step.operand)) return fail();
          position -= step.operand, index++;
          return go_on();
        case Op::Reference: {
          const i32* span = ends + 2 * steps[index].slot();
          CHECK(expect_unbroken_work(vm, u32(larger(span[1] - span[0], 0)) / CHARACTERS_A_UNIT));
          i32 length = repeat_group(steps[index++], position);
          work += length < 0 ? ~length : length;
          if (length < 0) return fail();
          position += length;
          return go_on();
        }
        case Op::IfGroup:
          index += ends[2 * step.slot() + 1] >= larger(ends[2 * step.slot()], 0) ? 1 : step.operand;
          return go_on();
        case Op::Accept:
          if ((mode == Mode::FullMatch && position != subject.length) || (must_advance && position == from))
            return fail();
          ends[0] = i32(start), ends[1] = i32(position);
          CHECK(charge(vm, 1 + work / WORK_PER_STEP));
          return boolean(true);
        default:
          if (!holds(steps[index++], subject, position)) return fail();
          return go_on();
      }
      if (UNLIKELY(depth == capacity_)) CHECK(grow_trail(vm));
      trail_[depth++] = entry;
      return go_on();
    };

    auto backtrack = [&] {
      for (work++; depth; depth--) {
        Trail& top = trail_[depth - 1];
        index = top.step & ~RESTORES, position = u32(top.first);
        const Step step = steps[index];
        if (step.op() == Op::Save) {
          ends[step.slot()] = top.first, last_group = top.second;
          continue;
        }
        if (top.step & RESTORES) {
          slots[step.slot()] = top.first, slots[step.slot() + 1] = top.second;
          continue;
        }
        if (step.op() == Op::Split) {
          index += step.operand, depth--;
        } else if (step.op() == Op::GreedyLoop) {
          i32* loop = slots + step.slot();
          position = u32(loop[1]), loop[0] = top.first, loop[1] = top.second;
          index++, depth--;
        } else if (step.op() == Op::LazyLoop) {
          i32* loop = slots + step.slot();
          top = {index | RESTORES, loop[0]++, loop[1]};
          loop[1] = i32(position), index += step.operand;
        } else {
          // If a literal character must follow the run, skip straight to the next position where it does.
          const Step next = steps[++index];
          bool blocked = false;
          NO_UNROLL
          do {
            if (step.op() == Op::LazyRun && (blocked = !set_of(sets, step).has(subject[position]))) break;
            position += step.op() == Op::LazyRun ? 1 : -1, work++;
          } while (position != u32(top.second) && next.op() == Op::Character &&
                   subject[position] != u32(next.operand) && work < WORK_PER_CHARGE);
          if (blocked) continue;
          top.first = i32(position);
          depth -= position == u32(top.second);
        }
        return is_failing = false, none();
      }
      if (start++ < last_start) return begin_attempt(), is_failing = false, none();
      CHECK(charge(vm, 1 + work / WORK_PER_STEP));
      return boolean(false);
    };

    if (LIKELY(!has_begun)) {
      has_begun = true, begin_attempt();
    } else if (depth > WORK_PER_CHARGE && capacity_ - depth <= WORK_PER_CHARGE) {
      CHECK(grow_long_trail(vm, depth));
    }
    Value outcome = none();
    NO_UNROLL
    for (Lockstep lanes; lanes.any(outcome.is_none());) {
      if (outcome.is_none()) outcome = advance();
      if (outcome.is_none() && is_failing) outcome = backtrack();
    }
    return outcome;
  };
  Kept kept = {*this, depth};
  return repeat_until_done(vm, match_some, start, position, index, depth, scanned, saved, has_begun, kept);
}

}  // namespace snek::regex
