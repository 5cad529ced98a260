#include "runtime/lifecycle.h"

#include "objects/classes/class.h"
#include "vm/calls/call.h"
#include "vm/finalizers/finalizers.h"
#include "vm/frames/dead_registers.h"
#include "vm/hot_state.h"

namespace snek {

constexpr i64 STEPS_TO_DESCRIBE = 1000000;

INLINE void grant_steps(Vm& vm, i64 steps) { vm.step_limit = vm.reserve = steps, vm.fuel = 0; }

FN void reset_interpreter(Vm& vm, Limits limits) {
  fill_words(static_cast<Roots*>(&vm), none().bits, WORDS_OF<Roots>);
  vm.heap = vm.block_base = vm.initial_heap;
  vm.heap_limit = limits.heap_words;
  vm.size_class = vm.next_size_class = 0, vm.next_block = 0;
  vm.top = vm.live = vm.copy_count = vm.root_count = vm.consumed = vm.thrashing_collections = vm.peak_words = 0;
  vm.limit = capacity_of(vm, 0);
  vm.dirty = vm.written_names = vm.printed = 0, vm.signal_step = 0;
  vm.frame = nullptr, vm.window_limit = vm.window;
  vm.recursion_limit = i32(vm.header().recursion_limit);
  vm.next_serial = vm.header().next_serial;
  vm.is_session = vm.has_deferred = vm.passes_guards = vm.missed_overlay = false, vm.guarded_object = none();
  vm.can_move_to_cpu = false;
  vm.describing = vm.answered = vm.has_finalized_at_end = false, vm.finalizing = Finalizing::Idle;
  vm.steps_at_collection = -1, vm.pacing = {}, vm.pacing.piece_on_a_core = PIECE_OF_WORK_ON_A_CORE;
  grant_steps(vm, limits.steps);
  refuel(vm);
#ifdef SNEK_STRESS
  vm.allocations = vm.reserved_top = 0, vm.allocation_quota = ~u32(0);
  vm.failed_in_turn = 8, vm.stress_budget = i64(1) << 62, vm.will_inject_fault = false;
#endif
}

FN void leave_block(Vm& vm, SizeClass* size_classes) {
  if (vm.size_class) return_block(size_classes[vm.size_class], vm.block, vm.block_base);
  vm.size_class = 0;
}

static FN void collect_into(Vm& vm, u64* destination) {
  if (!vm.checkpoints.is_none()) note_move(vm);
  if (vm.frame) vm.collection.saved_pc = save_pc(vm);
  begin_collection(vm, destination, vm.frame ? registers_top(vm) : vm.window);
  vm.status = Status::Collecting;
}

// The error and its traceback may use the emergency words. If those are used up too, the result is the class itself.
FN void raise_memory_error(Vm& vm) {
  u32 limit = vm.limit;
  vm.limit = larger(vm.top, capacity_of(vm, vm.size_class) + EMERGENCY_WORDS);
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0);
#endif
  Status interrupted = vm.resume_status;
  bool fatal = interrupted == Status::Unwinding && has_type(vm, vm.exception, Type::Fatal);
  bool spent = vm.steps() > vm.step_limit;
  if (!fatal && (spent ? raise_step_limit(vm) : raise_with(vm, Type::MemoryError, empty())) != error()) {
    vm.result = vm.type(Type::MemoryError), vm.status = Status::Raised;
  } else if (fatal || (interrupted != Status::Running && interrupted != Status::Unwinding)) {
    vm.result = vm.exception, vm.status = Status::Raised;
  } else {
    if (interrupted == Status::Running) vm.pc++, vm.fuel--;
    unwind(vm);
  }
  vm.limit = larger(limit, vm.top);
}

// An allocation that no heap could hold is refused without a collection. Any other has cost a collection, and is
// charged for it, so that a loop which catches the error runs out of steps. The charge does not depend on the size of
// the live data, which is not quite deterministic.
static FN void run_out_of_memory(Vm& vm, bool has_collected) {
  if (has_collected) vm.fuel -= vm.heap_limit / 8;
  if (vm.steps() > vm.step_limit || !finalize_for_memory(vm)) raise_memory_error(vm);
}

static FN void refuse_impossible_request(Vm& vm) {
  constexpr u32 ROOM_FOR_AN_ERROR = 64;
  if (vm.limit - vm.top >= ROOM_FOR_AN_ERROR) return run_out_of_memory(vm, false);
  vm.wanted = ROOM_FOR_AN_ERROR;
}

// Collections cost no steps, so those that free next to nothing are allowed only in proportion to the steps taken.
static FN bool allow_poor_collection(Vm& vm) {
  constexpr u64 FREE_COLLECTIONS = 128, WORDS_PER_STEP = 16;
  if (vm.thrashing_collections >= FREE_COLLECTIONS + u64(vm.steps()) * WORDS_PER_STEP / vm.heap_limit) return false;
  vm.thrashing_collections++;
  return true;
}

INLINE bool is_thrashing(Vm& vm) {
  return vm.live + vm.wanted > usable_heap_limit(vm) - vm.heap_limit / 64 && !allow_poor_collection(vm);
}

// Collects once more if dead registers held any objects. An instruction that fails may fill them again each time.
INLINE void handle_full_heap(Vm& vm, bool stuck) {
  if (!clear_dead_registers(vm) || (stuck && !allow_poor_collection(vm))) return run_out_of_memory(vm, true);
  vm.status = Status::NeedsMemory, vm.steps_at_collection = -1;
}

// `min_limit` lets an instruction that has failed twice get further.
INLINE void measure_heap(Vm& vm, u64 min_limit) {
  u64 needed = vm.live + vm.wanted;
  u64 limit = measured_limit(needed) + 2 * u64(vm.consumed);
  vm.peak_words = larger(vm.peak_words, u32(needed));
  vm.limit = larger(vm.top, u32(smaller(u64(vm.limit), larger(limit, min_limit))));
}

// Decides, after a collection, whether to continue, to grow the heap or to raise MemoryError. Unless the heap is
// thrashing, the error comes only when the live data plus one instruction's allocations exceed the limit, so it does
// not depend on when collections happened to run.
static FN void check_collection(Vm& vm, bool grown) {
  u32 capacity = capacity_of(vm, vm.size_class);
#ifdef SNEK_STRESS
  // Stress mode can also fail an allocation of zero words.
  if (vm.allocations > vm.allocation_quota && !vm.wanted) vm.wanted = 1;
  vm.reserved_top = 0;
  if (vm.will_inject_fault && !vm.allocations_to_fault) return vm.will_inject_fault = false, raise_memory_error(vm);
#endif
  bool stuck = !grown && vm.wanted && vm.steps_at_collection == vm.steps();
#ifdef SNEK_STRESS
  if (vm.stressed) {
    bool starved = vm.allocations > vm.allocation_quota;
    vm.allocation_quota = !stuck                                    ? 1
                          : !starved                                ? vm.allocation_quota
                          : vm.allocation_quota < vm.failed_in_turn ? vm.allocation_quota + 1
                                                                    : vm.allocation_quota * 2;
    vm.stressed = (vm.stress_budget -= vm.live + 256) > 0;
    if (vm.resume_status != Status::Running || !vm.stressed) vm.allocation_quota = ~u32(0);
    stuck &= !starved;
    vm.allocations = 0;
  }
#endif
  vm.steps_at_collection = vm.wanted ? vm.steps() : -1;
  u32 usable = usable_heap_limit(vm);
  u64 min_limit = stuck ? 2 * u64(vm.limit) : 0;
  if (vm.peak_words && vm.limit < smaller(capacity, usable)) stuck = false;
  vm.limit = larger(smaller(capacity, usable), vm.top);
  if (vm.wanted && (vm.live + vm.wanted > usable || (stuck && capacity == vm.heap_limit) || is_thrashing(vm)))
    return handle_full_heap(vm, stuck);
  if (vm.peak_words) measure_heap(vm, min_limit);
  u64 target = larger(target_capacity(vm), stuck ? u64(capacity) + 1 : 0);
  while (capacity_of(vm, vm.next_size_class) < smaller(target, u64(vm.heap_limit))) vm.next_size_class++;
  vm.status = vm.next_size_class == vm.size_class ? vm.resume_status : Status::NeedsBlock;
}

static FN void finish_collection(Vm& vm, SizeClass* size_classes) {
  if (vm.collection.packing) {
    vm.status = Status::Packed;
    return;
  }
  bool grown = vm.next_size_class != vm.size_class;
  if (grown) {
    leave_block(vm, size_classes);
    vm.size_class = vm.next_size_class, vm.block = vm.next_block, vm.block_base = vm.heap;
  }
  if (vm.frame) vm.pc = restore_pc(vm, at(vm.frame, FUNCTION_SLOT), vm.collection.saved_pc);
  check_collection(vm, grown);
}

// An error raised between instructions belongs to the one that would have run next.
static FN void stop_at_step_limit(Vm& vm) {
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0);
#endif
  if (raise_step_limit(vm) == retry()) return request_collection(vm);
  vm.pc++;
  unwind(vm);
}

// An instruction that has begun must finish first, so the alarm may be put off by a step.
INLINE void deliver_alarm(Vm& vm) {
  bool is_midway = vm.answered || !vm.checkpoints.is_none() || vm.pacing.is_interrupted;
  vm.signal_step = !is_midway && interrupt_with(vm, Name::deliver_alarm) ? 0 : vm.steps() + 1;
  refuel(vm);
}

// The host could not allocate a block of the size class that the task wanted, so the task's heap limit is lowered to
// the class below. That does not change the capacity of that class or of the smaller ones.
static FN void do_without_block(Vm& vm) {
  vm.heap_limit = capacity_of(vm, vm.next_size_class - 1u), vm.next_size_class = vm.size_class;
  check_collection(vm, true);
}

FN void maintain(Vm& vm, SizeClass* size_classes) {
  recognize_request_for_cpu(vm);
  if (vm.status == Status::NeedsBlock && size_classes[vm.next_size_class].refused) do_without_block(vm);
  if (vm.status == Status::NeedsMemory && vm.wanted > vm.heap_limit && vm.resume_status == Status::Running)
    refuse_impossible_request(vm);
  if (vm.status == Status::NeedsMemory) collect_into(vm, other_half(vm));
  if (vm.status == Status::NeedsBlock) {
    if (u64* block = take_block(size_classes[vm.next_size_class], vm.next_block)) collect_into(vm, block);
  }
  if (vm.status == Status::Collecting && continue_collection(vm, COLLECTION_BUDGET))
    finish_collection(vm, size_classes);
  if (vm.status == Status::Unwinding) unwind(vm);
  if (vm.status == Status::Running && vm.fuel < 0) {
    refuel(vm);
    if (vm.fuel < 0) vm.fuel + vm.reserve < 0 ? stop_at_step_limit(vm) : deliver_alarm(vm);
  }
}

// Whether the task must work out the exception's message itself, because that takes code which the host does not run.
static FN bool needs_description(Vm& vm, Value exception) {
  if (!exception.is(Kind::Instance)) return false;
  Value name = vm.name(Name::str_), args = read<Instance>(vm, exception)->slots()[EXCEPTION_ARGS];
  if (find_special(vm, exception, Name::str_) != find_in_class(vm, vm.type(Type::BaseException), name)) return true;
  if (!args.is(Kind::Tuple)) return true;
  for (Value argument : tuple_items(vm, args)) {
    if (argument.kind() > Kind::Bytes) return true;
  }
  return false;
}

// Starts the prelude's function that runs the exit hooks and finalizers, and then ends as the interpreter just did.
static FN bool finalize_at_end(Vm& vm, AtEnd finalized) {
  if (finalized == AtEnd::Nothing || vm.has_finalized_at_end || vm.steps() > vm.step_limit) return false;
  Value function = runtime_global(vm, Name::finalize_at_end), outcome = vm.result;
  if (function.failed()) return false;
  vm.has_finalized_at_end = true, vm.result = vm.exception = none();
  u32 flags = (vm.status == Status::Raised) * END_RAISED | (finalized >= AtEnd::AllButResult) * END_IS_LAST |
              has_finalizers(vm) * END_HAS_FINALIZERS;
  start_frames(vm, function, outcome, small_int(flags));
  return true;
}

FN bool finalize_result(Vm& vm, AtEnd finalized) {
  vm.frame = nullptr, vm.window_limit = vm.window, vm.spilled = vm.handling = none(), vm.signal_step = 0;
  if (vm.describing) {
    // If str() failed, the message is False. That tells the host not to call str() either, since it may never return.
    Value message = vm.status == Status::Returned && vm.result.is(Kind::Str) ? vm.result : boolean(false);
    vm.result = vm.message, vm.message = message, vm.status = Status::Raised;
    vm.describing = false;
    return true;
  }
  vm.final_steps = smaller(vm.steps(), vm.step_limit);
  // Up to a third of a measured heap may be garbage.
  if (vm.peak_words) vm.peak_words = larger(vm.peak_words, vm.top - vm.top / 3);
  bool fatal = vm.status == Status::Raised && (vm.result.is(Kind::Class) || has_type(vm, vm.result, Type::Fatal));
  if (UNLIKELY(has_finalizers(vm) || finalized == AtEnd::HooksAndAll) && !fatal && finalize_at_end(vm, finalized))
    return false;
  if (vm.steps() > vm.step_limit && !fatal) {
#ifdef SNEK_STRESS
    vm.allocation_quota = ~u32(0);
#endif
    vm.result = none();
    if (raise_step_limit(vm) == retry()) return request_collection(vm), false;
    vm.result = vm.exception, vm.status = Status::Raised;
  }
  if (vm.status == Status::Returned || !needs_description(vm, vm.result)) return true;
  Value describe = runtime_global(vm, Name::describe_failure);
  if (describe.failed()) return true;
  vm.message = vm.result, vm.describing = true;
  grant_steps(vm, STEPS_TO_DESCRIBE);
  refuel(vm);
  start_frames(vm, describe, vm.result, none());
  return false;
}

FN void pack_result(Vm& vm) {
  vm.resume_status = vm.status, vm.status = Status::Collecting;
  begin_packing(vm, other_half(vm));
}

}  // namespace snek
