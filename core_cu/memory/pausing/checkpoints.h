// Loops that can pause, so that an instruction's work can be spread over many launches of a kernel.
//
// An instruction first runs directly, and its loops are plain loops. If one of them turns out to be long, it interrupts
// the instruction, which runs again with checkpoints: each loop then has a record in Vm::checkpoints, in the order in
// which the loops begin. After a piece of work the innermost loop pauses, and it and the loops around it record their
// variables. To go on, the VM replays the instruction from its start. A loop that had finished returns its recorded
// result at once, and one that had paused takes up where it left off. The heap may be collected or moved in between.
// Steps are counted as if nothing had paused.
//
// An interruption and a pause both look like a full heap to the caller: they fail with retry(). So the code around a
// loop is run many times, and must follow these rules.
// - It must reach the same loops each time, so it must not decide by anything that a later loop changes.
// - A mutable object that it makes for a loop to fill must be the same each time.
// - It must not change anything twice.
// Wrapping the code in once() meets all three. Code that has not been written with them in mind never pauses: see
// modules/tables.def.
#pragma once

#include "memory/heap.h"

namespace snek {

// Work is measured in units of about one step. These many items make a unit.
constexpr u32 WORDS_A_UNIT = 4, CHARACTERS_A_UNIT = 8, LIMBS_A_UNIT = 4;

// A loop over fewer items than this is never worth a checkpoint, if it can safely be repeated.
constexpr u32 FEW_ITEMS = 256;

// How much work an interpreter does between two chances to be suspended. Neither values nor steps depend on it.
constexpr u32 PIECE_OF_WORK_IN_A_WARP = 1 << 14, PIECE_OF_WORK_ON_A_CORE = 1 << 24;
INLINE u32 piece_of_work(const Vm& vm) { return IS_GPU ? PIECE_OF_WORK_IN_A_WARP : vm.pacing.piece_on_a_core; }

// What an iteration returns if the loop should go on.
INLINE Value keep_going() { return signalling(Signal::KeepGoing); }

// Whether a loop with this much work needs a checkpoint. While the instruction has checkpoints, every loop does.
INLINE bool needs_checkpoint(const Vm& vm, u64 work) { return work >= vm.pacing.longest_plain_loop; }

INLINE void set_pace(Vm& vm, Pace pace) {
  vm.pacing.pace = pace;
  vm.pacing.longest_plain_loop = pace == Pace::Uninterrupted ? ~u32(0)
                                 : vm.checkpoints.is_none()  ? piece_of_work(vm)
                                                             : 0;
}

// Copies a loop's variables to or from its checkpoint. A class can be kept if it has a method keep(Keeper&).
struct Keeper {
  enum Action : u8 {
    Load,
    Save,
    Advance,  // an iteration has ended
  };

  Vm& vm;
  Value* place;
  Action action;

  INLINE void operator()(Value& value) {
    if (action == Load) value = *place;
    if (action == Save) *place = value;
    place++;
  }
  INLINE void operator()(u32& number) { keep_number(number); }
  INLINE void operator()(i32& number) { keep_number(number); }
  INLINE void operator()(bool& flag) { keep_number(flag); }
  INLINE void operator()(u64& word) {
    u32 low = u32(word), high = u32(word >> 32);
    keep_number(low), keep_number(high);
    if (action == Load) word = u64(high) << 32 | low;
  }
  INLINE void operator()(double& number) {
    u64 bits = bits_of(number);
    (*this)(bits);
    if (action == Load) number = double_from_bits(bits);
  }
  template <class T>
  INLINE void operator()(T& object) {
    object.keep(*this);
  }

  // Keeps the first `used` items of an array. Each takes `slots` slots.
  template <class T, u32 CAPACITY>
  INLINE void keep_first(T (&items)[CAPACITY], u32 used, u32 slots) {
    Value* end = place + CAPACITY * slots;
    NO_UNROLL
    for (u32 index = 0; action != Advance && index < used; index++) (*this)(items[index]);
    place = end;
  }

 private:
  template <class T>
  INLINE void keep_number(T& number) {
    if (action == Load) number = T(place->as_int());
    if (action == Save) *place = small_int(number);
    place++;
  }
};

// The record of one loop. Its variables follow.
struct Checkpoint {
  Value result;  // keep_going() until the loop has finished
  Value steps;   // Vm::steps() at the end of the last whole iteration
  Value end;     // where the next record begins

  INLINE Value* variables() { return tail_of<Value>(this); }
};

// The steps of run_iterations(). The first gives null if the loop runs plainly, or if it must interrupt the
// instruction, which it tells by Pacing::is_interrupted.
FN Checkpoint* find_checkpoint(Vm& vm);
FN Value enter_checkpoint(Vm& vm, Checkpoint* checkpoint, Value* end);
FN void leave_checkpoint(Vm& vm, Checkpoint* checkpoint, Value result);
FN bool interrupt(Vm& vm);  // unless the instruction may not pause

INLINE bool has_recorded_next_loop(const Vm& vm) { return vm.pacing.next_record < vm.pacing.recorded; }

// Forgets the loops inside an iteration that has ended, and returns whether the piece of work is over.
INLINE bool end_iteration(Vm& vm, Checkpoint* checkpoint, u32 weight) {
  Pacing& pacing = vm.pacing;
  i64 steps = vm.steps(), work = weight + steps - checkpoint->steps.as_int();
  checkpoint->steps = small_int(steps);
  pacing.next_record = pacing.recorded = u16(checkpoint->end.as_int());
  pacing.work_left = i32(larger<i64>(pacing.work_left - work, -1));
  pacing.pace = Pace::Checkpointed;  // in case the records had run out
  pacing.is_interrupted = pacing.work_left < 0;
  return pacing.is_interrupted;
}

// Calls `iterate` until it returns anything but keep_going(), and returns that. `work` is what the loop is sure to
// take, and `weight` what an iteration takes besides the steps that it charges. `kept` are the variables that last from
// one iteration to the next. An iteration that is interrupted runs again, so it must not change them, or anything else
// that it reads, before the last of its own loops has finished.
template <class Iterate, class... Kept>
INLINE Value run_iterations(Vm& vm, u64 work, u32 weight, Iterate iterate, Kept&... kept) {
  Checkpoint* checkpoint = nullptr;
  u32 longest = vm.pacing.longest_plain_loop;
  if (UNLIKELY(work >= longest)) {
    checkpoint = find_checkpoint(vm);
    if (vm.pacing.is_interrupted) return retry();
    if (checkpoint) {
      Keeper keeper = {vm, checkpoint->variables(), has_recorded_next_loop(vm) ? Keeper::Load : Keeper::Advance};
      (keeper(kept), ...);
      Value recorded = enter_checkpoint(vm, checkpoint, keeper.place);
      if (recorded != keep_going()) return recorded;
    }
  }
  Value result;
  NO_UNROLL
  for (u32 done = 0; (result = iterate()) == keep_going();) {
    done += weight;
    if (LIKELY(done < longest && vm.fuel >= -i64(piece_of_work(vm)))) continue;
    if (checkpoint) {
      Keeper keeper = {vm, checkpoint->variables(), Keeper::Advance};
      (keeper(kept), ...);
    }
    if (checkpoint ? end_iteration(vm, checkpoint, weight) : vm.pacing.pace == Pace::Direct && interrupt(vm)) {
      result = retry();
      break;
    }
  }
  if (UNLIKELY(checkpoint)) {
    Keeper finisher = {vm, checkpoint->variables(), Keeper::Advance}, saver = {vm, finisher.place, Keeper::Save};
    if (result != retry()) (finisher(kept), ...);
    (saver(kept), ...);
    leave_checkpoint(vm, checkpoint, result);
  }
  return result;
}

// The same, for a loop whose length is not known and whose iterations are light.
template <class Iterate, class... Kept>
INLINE Value repeat_until_done(Vm& vm, Iterate iterate, Kept&... kept) {
  return run_iterations(vm, 0, 1, iterate, kept...);
}

// Runs `body` only once, however often the instruction is replayed after it has returned.
template <class Body, class... Kept>
INLINE Value once(Vm& vm, Body body, Kept&... kept) {
  Checkpoint* checkpoint = nullptr;
  if (UNLIKELY(needs_checkpoint(vm, 0))) {
    checkpoint = find_checkpoint(vm);
    if (vm.pacing.is_interrupted) return retry();
    if (checkpoint) {
      bool has_finished = has_recorded_next_loop(vm) && checkpoint->result != keep_going();
      Keeper keeper = {vm, checkpoint->variables(), has_finished ? Keeper::Load : Keeper::Advance};
      (keeper(kept), ...);
      Value recorded = enter_checkpoint(vm, checkpoint, keeper.place);
      if (recorded != keep_going()) return recorded;
    }
  }
  Value result = body();
  if (UNLIKELY(checkpoint)) {
    Keeper finisher = {vm, checkpoint->variables(), Keeper::Advance}, saver = {vm, finisher.place, Keeper::Save};
    if (result != retry()) ((finisher(kept), saver(kept)), ...);
    (void)saver;
    leave_checkpoint(vm, checkpoint, result);
  }
  return result;
}

// How many items an iteration should take. Without checkpoints, taking several saves most of the checks.
INLINE u32 items_an_iteration(const Vm& vm) { return needs_checkpoint(vm, 0) ? 1 : 8; }

constexpr u32 UNBOUNDED = ~u32(0);  // as a count: the loop goes on until its body stops it, and the index means nothing

// Calls body(index) for each index below `count`. It stops at the first result that is not None, and returns that.
template <class Body, class... Kept>
INLINE Value for_each_index(Vm& vm, u32 count, Body body, Kept&... kept) {
  u32 index = 0, batch = items_an_iteration(vm);
  auto iterate = [&] {
    NO_UNROLL
    for (u32 stop = index + smaller(count - index, batch); index < stop; index++) {
      Value outcome = body(index);
      if (!outcome.is_none()) return outcome;
    }
    if (count == UNBOUNDED) index = 0;
    return index == count ? none() : keep_going();
  };
  return run_iterations(vm, 0, batch, iterate, index, kept...);
}

// The work of one iteration of a loop over ranges.
INLINE u32 work_of_range(const Vm& vm) { return piece_of_work(vm) / 64 + 1; }

// Calls body(first, stop) on consecutive ranges that cover the indexes below `count`, of which `per_unit` make a unit
// of work. The body returns nothing, and has no loops that can pause. It runs just once in a direct run, so it may
// change what a program can see.
template <class Body, class... Kept>
INLINE Value for_each_range(Vm& vm, u32 count, u32 per_unit, Body body, Kept&... kept) {
  u32 first = 0;
  auto iterate = [&] {
    u32 stop = count;
    if (UNLIKELY(needs_checkpoint(vm, 0))) {
      stop = first + smaller(count - first, work_of_range(vm) * per_unit);
      vm.pacing.is_within_range = stop < count;
    }
    body(first, stop);
    return (first = stop) == count ? none() : keep_going();
  };
  return run_iterations(vm, count / per_unit, work_of_range(vm), iterate, first, kept...);
}

// The same for a loop that may end early: it stops at the first result of the body that is not None, and returns that.
template <class Body, class... Kept>
INLINE Value search_ranges(Vm& vm, u32 count, u32 per_unit, Body body, Kept&... kept) {
  u32 first = 0;
  auto iterate = [&] {
    u32 stop = first + smaller(count - first, work_of_range(vm) * per_unit);
    Value outcome = body(first, stop);
    return !outcome.is_none() || (first = stop) == count ? outcome : keep_going();
  };
  return run_iterations(vm, 0, work_of_range(vm), iterate, first, kept...);
}

// Returns the first index from `start` on that fails a test, or else `end`, as a small int. count_passing(first, count)
// says how many of those from `first` on pass it.
template <class CountPassing>
INLINE Value skip_ranges(Vm& vm, u32 start, u32 end, CountPassing count_passing) {
  Value found = TRY(search_ranges(vm, end - start, CHARACTERS_A_UNIT, [&](u32 first, u32 stop) {
    u32 passed = count_passing(start + first, stop - first);
    return first + passed < stop ? small_int(start + first + passed) : none();
  }));
  return found.is_none() ? small_int(end) : found;
}

template <class Test>
static FN Value skip_many(Vm& vm, u32 start, u32 end, Test test) {
  return skip_ranges(vm, start, end, [&](u32 first, u32 count) {
    u32 passed = 0;
    NO_UNROLL
    while (passed < count && test(first + passed)) passed++;
    return passed;
  });
}

// The same for test(index). It should capture by value, so that a short search keeps its variables in registers.
template <class Test>
INLINE Value skip_while(Vm& vm, u32 start, u32 end, Test test) {
  u32 near = start + smaller(end - start, FEW_ITEMS);
  NO_UNROLL
  while (start < near && test(start)) start++;
  return LIKELY(start < near || start == end) ? small_int(start) : skip_many(vm, start, end, test);
}

// Interrupts a direct run now if this much work is long, rather than after part of it has been done.
INLINE Value expect_work(Vm& vm, u64 work) {
  return UNLIKELY(needs_checkpoint(vm, work)) && vm.pacing.pace == Pace::Direct && interrupt(vm) ? retry() : none();
}

constexpr u64 LONGEST_UNBROKEN_WORK = 1 << 18;
constexpr u64 WANTS_CPU = ~u64(0);  // in place of a size in Vm::wanted

// Call this before work that cannot pause, at a place where an allocation could fail. If the work is too long for a
// GPU's lane and the CPU shares the job, it fails with retry(). The task then moves, and runs the instruction there.
INLINE Value expect_unbroken_work(Vm& vm, u64 work) {
  if (LIKELY(work <= LONGEST_UNBROKEN_WORK) || vm.status != Status::Running || !vm.can_move_to_cpu) return none();
  return vm.wanted = WANTS_CPU, retry();
}

// Makes the rest of a native run without pausing, for one that does not follow the rules above.
INLINE void forbid_pauses(Vm& vm) {
  if (UNLIKELY(vm.pacing.pace == Pace::Checkpointed)) set_pace(vm, Pace::Uninterrupted);
}

// Runs code that must be neither paused nor interrupted.
template <class Body>
INLINE Value without_pause(Vm& vm, Body body) {
  Pace pace = vm.pacing.pace;
  u32 longest = vm.pacing.longest_plain_loop;
  set_pace(vm, Pace::Uninterrupted);
  Value result = body();
  vm.pacing.pace = pace, vm.pacing.longest_plain_loop = longest;
  return result;
}

// For work that would go wrong if it were abandoned half-way and begun again. It may still pause.
template <class Body>
INLINE Value without_restart(Vm& vm, u64 work, Body body) {
  CHECK(expect_work(vm, work));
  bool is_direct = vm.pacing.pace == Pace::Direct;
  if (is_direct) set_pace(vm, Pace::Uninterrupted);
  Value result = body();
  if (is_direct) set_pace(vm, Pace::Direct);
  return result;
}

// For work that a replay will not repeat, because its effect remains: growing a container, or caching a hash. It must
// fail, if at all, before it has that effect. Its loops leave no checkpoints.
template <class Body>
INLINE Value leaving_no_checkpoint(Vm& vm, Body body) {
  u16 first = vm.pacing.next_record;
  Value result = TRY(body());
  if (vm.pacing.pace == Pace::Checkpointed) vm.pacing.next_record = vm.pacing.recorded = first;
  return result;
}

// Whether work of that kind should be done in pieces.
INLINE bool is_long_upkeep(const Vm& vm, u64 work) {
#ifdef SNEK_STRESS
  constexpr u32 SHORT_UPKEEP = 2;
#else
  constexpr u32 SHORT_UPKEEP = 64;
#endif
  return UNLIKELY(work > SHORT_UPKEEP) && needs_checkpoint(vm, work);
}

// generic_step() calls these around each run of an instruction that has been interrupted. The second returns
// whether the instruction has paused, and adds what the earlier pieces allocated to Vm::consumed.
FN Value begin_piece(Vm& vm);
FN bool end_piece(Vm& vm, Value outcome);

// Whether the instruction has paused in a for_each_range(), which may have left a container half moved. If the
// interpreter is to be used again, it must not be stopped for good there.
FN bool is_mid_change(const Vm& vm);

// A native whose state has raw pointers in it calls this before its first loop. If the heap has moved while it was
// paused, or `is_intact` is false, it starts afresh. After a few such restarts it no longer pauses.
FN void restart_if_moved(Vm& vm, bool is_intact = true);
FN void note_move(Vm& vm);  // for a collection while the instruction is paused

}  // namespace snek
