#include "memory/pausing/checkpoints.h"

namespace snek {

// The start of the Array in Vm::checkpoints. The records follow.
struct Checkpoints : Object {
  Value steps;  // Vm::steps() as the instruction begins, which identifies it
  Value recorded;
  Value allocated;  // by the pieces so far
  Value address;    // where the heap was, for restart_if_moved()
  Value restarts;
  Value is_mid_change;
};

constexpr u32 CHECKPOINT_WORDS = 384, LARGEST_RECORD = 96;

INLINE Checkpoints* checkpoints_of(const Vm& vm) {
  return reinterpret_cast<Checkpoints*>(vm.heap + vm.checkpoints.offset());
}

// Only an instruction can run again, and not the code that drives an interpreter.
FN bool interrupt(Vm& vm) {
  vm.pacing.is_interrupted = vm.status == Status::Running;
  return vm.pacing.is_interrupted;
}

FN Checkpoint* find_checkpoint(Vm& vm) {
  Pacing& pacing = vm.pacing;
  pacing.is_interrupted = false;
  if (pacing.pace == Pace::Direct) return interrupt(vm), nullptr;
  if (pacing.next_record + LARGEST_RECORD > CHECKPOINT_WORDS) pacing.pace = Pace::Uninterrupted;
  if (pacing.pace == Pace::Uninterrupted) return nullptr;
  return reinterpret_cast<Checkpoint*>(vm.heap + vm.checkpoints.offset() + pacing.next_record);
}

// Returns the recorded result, which is keep_going() if the loop has more to do.
FN Value enter_checkpoint(Vm& vm, Checkpoint* checkpoint, Value* end) {
  Pacing& pacing = vm.pacing;
  u16 next = u16(end - reinterpret_cast<Value*>(checkpoints_of(vm)));
  if (has_recorded_next_loop(vm)) {
#ifdef SNEK_STRESS
    // The replay has reached a different loop, which is a bug in the core.
    if (checkpoint->end != small_int(next) || checkpoint->steps.as_int() < vm.steps()) __builtin_trap();
#endif
    vm.fuel -= checkpoint->steps.as_int() - vm.steps();
  } else {
    *checkpoint = {keep_going(), small_int(vm.steps()), small_int(next)};
    pacing.recorded = next;
  }
  pacing.next_record = next;
  return checkpoint->result;
}

FN void leave_checkpoint(Vm& vm, Checkpoint* checkpoint, Value result) {
  if (result == retry()) return;
  checkpoint->result = result, checkpoint->steps = small_int(vm.steps());
  vm.pacing.next_record = vm.pacing.recorded = u16(checkpoint->end.as_int());
}

static FN void clear_records(Vm& vm) {
  Checkpoints* checkpoints = checkpoints_of(vm);
  fill_words(checkpoints + 1, 0, CHECKPOINT_WORDS - WORDS_OF<Checkpoints>);
  checkpoints->recorded = small_int(WORDS_OF<Checkpoints>), checkpoints->allocated = small_int(0);
  checkpoints->is_mid_change = boolean(false);
}

FN Value begin_piece(Vm& vm) {
  Pacing& pacing = vm.pacing;
  pacing.is_interrupted = pacing.is_out_of_memory = pacing.is_within_range = false;
  if (vm.checkpoints.is_none() || checkpoints_of(vm)->steps != small_int(vm.steps())) {
    vm.checkpoints = none();
    Checkpoints* fresh = allocate<Checkpoints>(vm, Kind::Array, CHECKPOINT_WORDS - WORDS_OF<Checkpoints>);
    // A heap that is full to its limit must still be able to run the code that frees some of it.
    if (!fresh) return vm.live + 2 * CHECKPOINT_WORDS > vm.limit ? none() : retry();
    vm.checkpoints = reference_to(vm, fresh, Kind::Array);
    clear_records(vm);
    fresh->steps = small_int(vm.steps()), fresh->address = none(), fresh->restarts = small_int(0);
    // The direct run has left garbage, so a full heap would not yet show that the instruction cannot fit.
    vm.steps_at_collection = -1;
  }
  pacing.next_record = WORDS_OF<Checkpoints>, pacing.recorded = u16(checkpoints_of(vm)->recorded.as_int());
  pacing.work_left = i32(piece_of_work(vm));
  return none();
}

// If the heap fills up, the instruction starts afresh, as any other does. But if that happens during the replay, the
// checkpoints are still good, and a loop that is part of the way through a change needs them.
FN bool end_piece(Vm& vm, Value outcome) {
  Pacing& pacing = vm.pacing;
  bool has_paused = outcome == retry() && pacing.is_interrupted && !pacing.is_out_of_memory;
  if (outcome != retry()) vm.checkpoints = none();
  if (!vm.checkpoints.is_none()) {
    Checkpoints* checkpoints = checkpoints_of(vm);
    vm.consumed = u32(smaller<i64>(checkpoints->allocated.as_int() + vm.consumed, vm.top));
    if (has_paused) {
      checkpoints->recorded = small_int(pacing.recorded), checkpoints->allocated = small_int(vm.consumed);
      checkpoints->is_mid_change = boolean(pacing.is_within_range);
    } else if (pacing.is_out_of_memory || !has_recorded_next_loop(vm)) {
      clear_records(vm);
    }
  }
  pacing.is_interrupted = false;
  set_pace(vm, Pace::Direct);
  return has_paused;
}

FN bool is_mid_change(const Vm& vm) { return !vm.checkpoints.is_none() && checkpoints_of(vm)->is_mid_change.as_bool(); }

FN void restart_if_moved(Vm& vm, bool is_intact) {
  constexpr i64 MAX_RESTARTS = 4;
  if (vm.pacing.pace != Pace::Checkpointed) return;
  Checkpoints* checkpoints = checkpoints_of(vm);
  Value address = small_int(i64(reinterpret_cast<u64>(vm.heap) + 31 * reinterpret_cast<u64>(vm.image)));
  if (has_recorded_next_loop(vm) && (checkpoints->address != address || !is_intact)) {
    vm.pacing.recorded = vm.pacing.next_record;
    checkpoints->restarts = small_int(checkpoints->restarts.as_int() + 1);
  }
  checkpoints->address = address;
  if (checkpoints->restarts.as_int() > MAX_RESTARTS) forbid_pauses(vm);
}

FN void note_move(Vm& vm) { checkpoints_of(vm)->address = none(); }

}  // namespace snek
