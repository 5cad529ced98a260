// Saves an interpreter in a slot, and loads it again. A slot holds a few fields of the record, and then the heap.
#include "objects/errors.h"
#include "runtime/waiting/arena.h"
#include "runtime/waiting/waiting.h"
#include "vm/finalizers/finalizers.h"
#include "vm/frames/depth.h"

namespace snek {

struct Saved {
  u32 slot_class, top;
  u32 live, copy_count;
  u32 next_serial, peak_words;
  i32 recursion_limit;
  u64 dirty, written_names;
  Roots roots;
  Value kept[KEPT_ROOTS];
  // These matter only in the middle of a task or a command.
  i32 depth;
  bool describing, answered, has_finalized_at_end;
  Finalizing finalizing;
  i64 steps, step_limit, final_steps, signal_step;
  u64 task, input_index, seed, printed;
};

constexpr u32 ROOM_TO_BEGIN = 1024;

INLINE Saved* saved_at(u64* slot) { return reinterpret_cast<Saved*>(slot); }
INLINE u64 words_to_save(const Vm& vm) { return WORDS_OF<Saved> + u64(vm.top); }
INLINE bool fits_its_slot(const Vm& vm) {
  return vm.resume.slot && words_to_save(vm) <= u64(1) << saved_at(vm.resume.slot)->slot_class;
}

INLINE void load_progress(Vm& vm, const Saved& saved) {
  vm.describing = saved.describing, vm.answered = saved.answered;
  vm.has_finalized_at_end = saved.has_finalized_at_end, vm.finalizing = saved.finalizing;
  vm.step_limit = saved.step_limit, vm.final_steps = saved.final_steps, vm.peak_words = saved.peak_words;
  vm.fuel = -1, vm.reserve = saved.step_limit - saved.steps + 1, vm.signal_step = saved.signal_step;
  vm.task = saved.task, vm.input_index = saved.input_index, vm.seed = saved.seed, vm.printed = saved.printed;
  unpark_frames(vm);
  restart_depth(vm, saved.depth);
}

FN bool load_interpreter(Vm& vm, const Job& job) {
  const Saved& saved = *saved_at(vm.resume.slot);
  // Raise the limit so that an interpreter with a full heap can still run a command that frees memory. This must be
  // done before the heap first grows.
  if (vm.size_class == 0 && saved.top + ROOM_TO_BEGIN > vm.heap_limit && is_member(vm, job)) {
    vm.heap_limit = u32(smaller(u64(saved.top) + ROOM_TO_BEGIN, u64(job.limits.heap_words)));
    vm.limit = capacity_of_class(vm.initial_heap_words, vm.heap_limit, 0);
  }
  // Any saved words beyond the limit fit in the emergency words.
  u32 needed = smaller(saved.top, vm.heap_limit);
  if (needed > vm.limit) return vm.wanted = needed, request_collection(vm), false;
  // Vm::top counts the words that have been loaded.
  u32 piece = smaller(saved.top - vm.top, WORDS_COPIED_AT_A_TIME);
  copy_heap(vm.heap + vm.top, tail_of<const u64>(&saved) + vm.top, piece);
  if ((vm.top += piece) < saved.top) return false;
  vm.limit = larger(vm.limit, vm.top), vm.live = saved.live;
  vm.copy_count = saved.copy_count, vm.next_serial = saved.next_serial, vm.recursion_limit = saved.recursion_limit;
  vm.dirty = saved.dirty, vm.written_names = saved.written_names;
  copy_words(static_cast<Roots*>(&vm), &saved.roots, WORDS_OF<Roots>);
  for (u32 index = 0; index < KEPT_ROOTS; index++) vm.root_stack[index] = saved.kept[index];
  vm.steps_at_collection = -1;
  // A command that was stopped has left its frames behind.
  if (vm.resume.kind == ResumeKind::Command) {
    vm.exception = vm.handling = vm.spilled = vm.output = vm.result = vm.message = none();
  } else {
    load_progress(vm, saved);
  }
  if (vm.peak_words) vm.limit = u32(smaller(u64(vm.limit), measured_limit(vm.top)));
  vm.limit = larger(vm.top, smaller(vm.limit, usable_heap_limit(vm)));
  return true;
}

// Each lane has its own lists of free slots, so they need no locks. The second word of a free slot points to the next.
INLINE u64*& first_free(const Vm& vm, const Job& job, u32 slot_class) {
  u64 lane = u64(vm.initial_heap - job.lanes.initial_heaps) / (2 * half_block_words(vm.initial_heap_words));
  return job.waiting.free_slots[lane * SLOT_CLASSES + slot_class];
}

FN void free_slot(Vm& vm, const Job& job) {
  u64* slot = vm.resume.slot;
  if (!slot || is_member(vm, job)) return;
  u64*& first = first_free(vm, job, saved_at(slot)->slot_class);
  slot[1] = reinterpret_cast<u64>(first);
  first = slot, vm.resume.slot = nullptr;
}

// Raises MemoryError when there is no slot to be had. What the interpreter has done since it was last saved is lost.
static FN void fail_for_want_of_room(Vm& vm) {
  i64 kilobytes = vm.top / 128 + 1;
  fill_words(static_cast<Roots*>(&vm), none().bits, WORDS_OF<Roots>);
  vm.top = vm.live = vm.root_count = vm.copy_count = 0, vm.dirty = 0;
  vm.resume.loaded = vm.describing = false;
  Value raised =
      raise_error(vm, Type::MemoryError,
                  "the backend has no memory left to keep this interpreter's %d KB; use fewer interpreters", kilobytes);
  vm.result = raised == error() ? vm.exception : vm.type(Type::MemoryError), vm.status = Status::Raised;
}

// A group member's old slots are not reused. Each slot is at least twice as large as the one before, so together they
// take at most twice the size of the largest.
static FN bool find_slot(Vm& vm, Job& job) {
  u32 slot_class = larger(u32(64 - leading_zeros(words_to_save(vm) - 1)), SMALLEST_SLOT_CLASS);
  bool lasts = is_member(vm, job);
  Arena& arena = lasts ? job.group.arena : job.waiting.arena;
  u64* slot = lasts ? nullptr : first_free(vm, job, slot_class);
  if (slot) {
    first_free(vm, job, slot_class) = reinterpret_cast<u64*>(slot[1]);
  } else if (!(slot = take_from(arena, u64(1) << slot_class))) {
    return arena.refused && !job.departures.are_possible ? (fail_for_want_of_room(vm), false) : wait_for_room(vm);
  }
  free_slot(vm, job);
  vm.resume.slot = slot, saved_at(slot)->slot_class = slot_class;
  if (lasts) member_slot(vm, job) = slot;
  return true;
}

FN bool save_interpreter(Vm& vm, Job& job) {
  if (vm.frame && park_frames(vm).failed()) return vm.steps_at_collection = -1, request_collection(vm), false;
  bool is_compact = vm.resume.collected || (fits_its_slot(vm) && vm.top - vm.live <= vm.live / 4);
  vm.resume.collected = true;
  if (!is_compact) return request_optional_collection(vm), false;
  if (!fits_its_slot(vm) && !find_slot(vm, job)) return false;
  Saved& saved = *saved_at(vm.resume.slot);
  saved.top = vm.top, saved.live = vm.live, saved.copy_count = vm.copy_count;
  saved.next_serial = vm.next_serial, saved.recursion_limit = vm.recursion_limit;
  saved.dirty = vm.dirty, saved.written_names = vm.written_names;
  copy_words(&saved.roots, static_cast<Roots*>(&vm), WORDS_OF<Roots>);
  for (u32 index = 0; index < KEPT_ROOTS; index++) saved.kept[index] = vm.root_stack[index];
  vm.resume.awaits_copy = copy_or_defer(job, &saved + 1, vm.heap, vm.top);
  if (has_ended(vm)) return true;
  saved.depth = frame_depth(vm), saved.describing = vm.describing, saved.answered = vm.answered;
  saved.has_finalized_at_end = vm.has_finalized_at_end, saved.finalizing = vm.finalizing;
  saved.steps = vm.steps(), saved.step_limit = vm.step_limit, saved.final_steps = vm.final_steps;
  saved.peak_words = vm.peak_words, saved.signal_step = vm.signal_step;
  saved.task = vm.task, saved.input_index = vm.input_index, saved.seed = vm.seed, saved.printed = vm.printed;
  return true;
}

}  // namespace snek
