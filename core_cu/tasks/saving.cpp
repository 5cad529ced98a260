// An interpreter as it lies between visits: a few words of its record, and then its heap.
#include "objects/errors.h"
#include "tasks/shelf.h"
#include "tasks/visits.h"
#include "vm/depth.h"
#include "vm/finalizers.h"

namespace snek {

struct Saved {
  u32 size_class, top;
  u32 live, copy_count;
  u32 next_serial;
  i32 recursion_limit;
  u64 dirty, written_names;
  Roots roots;
  Value kept[KEPT_ROOTS];
  // These matter only in the middle of a task or a command.
  i32 depth;
  bool describing, answered, has_finalized_at_end;
  Finalizing finalizing;
  i64 steps, step_limit, final_steps;
  u64 task, input_index, seed, printed;
};

constexpr u32 SMALLEST_CLASS = 6;
constexpr u32 ROOM_TO_BEGIN = 1024;

INLINE Saved* saved_at(u64* place) { return reinterpret_cast<Saved*>(place); }
INLINE u64 words_to_save(const Vm& vm) { return WORDS_OF<Saved> + u64(vm.top); }
INLINE bool fits_its_place(const Vm& vm) {
  return vm.errand.place && words_to_save(vm) <= u64(1) << saved_at(vm.errand.place)->size_class;
}

INLINE void load_progress(Vm& vm, const Saved& saved) {
  vm.describing = saved.describing, vm.answered = saved.answered;
  vm.has_finalized_at_end = saved.has_finalized_at_end, vm.finalizing = saved.finalizing;
  vm.step_limit = saved.step_limit, vm.final_steps = saved.final_steps;
  vm.fuel = -1, vm.reserve = saved.step_limit - saved.steps + 1;
  vm.task = saved.task, vm.input_index = saved.input_index, vm.seed = saved.seed, vm.printed = saved.printed;
  unpark_frames(vm);
  restart_depth(vm, saved.depth);
}

FN bool load_interpreter(Vm& vm, const Job& job) {
  const Saved& saved = *saved_at(vm.errand.place);
  // A full heap must still be able to run the command that empties it. This is settled before the heap first grows.
  if (vm.tier == 0 && saved.top + ROOM_TO_BEGIN > vm.heap_limit && is_member(vm, job)) {
    vm.heap_limit = u32(smaller(u64(saved.top) + ROOM_TO_BEGIN, job.max_heap_words));
    vm.limit = tier_capacity(vm.home_words, vm.heap_limit, 0);
  }
  // What lies beyond the limit fits in the emergency words.
  u32 needed = smaller(saved.top, vm.heap_limit);
  if (needed > vm.limit) return vm.wanted = needed, request_collection(vm), false;
  copy_words(vm.heap, &saved + 1, saved.top);
  vm.top = saved.top, vm.limit = larger(vm.limit, vm.top), vm.live = saved.live;
  vm.copy_count = saved.copy_count, vm.next_serial = saved.next_serial, vm.recursion_limit = saved.recursion_limit;
  vm.dirty = saved.dirty, vm.written_names = saved.written_names;
  copy_words(static_cast<Roots*>(&vm), &saved.roots, WORDS_OF<Roots>);
  for (u32 index = 0; index < KEPT_ROOTS; index++) vm.root_stack[index] = saved.kept[index];
  vm.steps_at_collection = -1;
  // A command that was stopped has left its frames behind.
  if (vm.errand.arrival == Arrival::Fresh) {
    vm.exception = vm.handling = vm.spilled = vm.output = vm.result = vm.message = none();
  } else {
    load_progress(vm, saved);
  }
  vm.limit = larger(vm.top, smaller(vm.limit, usable_heap_limit(vm)));
  return true;
}

// Only its own lane touches a list, so none needs a lock. A freed place has the next in its second word.
INLINE u64*& first_spare(const Vm& vm, const Job& job, u32 size_class) {
  u64 slot = u64(vm.home - reinterpret_cast<u64*>(job.homes)) / (2 * half_block_words(vm.home_words));
  return reinterpret_cast<u64**>(job.spare_places)[slot * PLACE_CLASSES + size_class];
}

FN void free_place(Vm& vm, const Job& job) {
  u64* place = vm.errand.place;
  if (!place || is_member(vm, job)) return;
  u64*& first = first_spare(vm, job, saved_at(place)->size_class);
  place[1] = reinterpret_cast<u64>(first);
  first = place, vm.errand.place = nullptr;
}

// What the interpreter has done since it was last saved is lost.
static FN void fail_for_want_of_room(Vm& vm) {
  i64 kilobytes = vm.top / 128 + 1;
  fill_words(static_cast<Roots*>(&vm), none().bits, WORDS_OF<Roots>);
  vm.top = vm.live = vm.root_count = vm.copy_count = 0, vm.dirty = 0;
  vm.errand.loaded = vm.describing = false;
  Value raised =
      raise_error(vm, Type::MemoryError,
                  "the backend has no memory left to keep this interpreter's %d KB; use fewer interpreters", kilobytes);
  vm.result = raised == error() ? vm.exception : vm.type(Type::MemoryError), vm.status = Status::Raised;
}

// A member's places double and are not reused, so together they take at most twice the largest.
static FN bool find_place(Vm& vm, Job& job) {
  u32 size_class = larger(u32(64 - leading_zeros(words_to_save(vm) - 1)), SMALLEST_CLASS);
  bool lasts = is_member(vm, job);
  Shelf& shelf = lasts ? lasting_shelf(job) : passing_shelf(job);
  u64* place = lasts ? nullptr : first_spare(vm, job, size_class);
  if (place) {
    first_spare(vm, job, size_class) = reinterpret_cast<u64*>(place[1]);
  } else if (!(place = take_from(shelf, u64(1) << size_class))) {
    return shelf.refused ? (fail_for_want_of_room(vm), false) : wait_for_room(vm);
  }
  free_place(vm, job);
  vm.errand.place = place, saved_at(place)->size_class = size_class;
  if (lasts) member_place(vm, job) = place;
  return true;
}

FN bool save_interpreter(Vm& vm, Job& job) {
  if (vm.frame && park_frames(vm).failed()) return vm.steps_at_collection = -1, request_collection(vm), false;
  bool is_tidy = vm.errand.tidied || (fits_its_place(vm) && vm.top - vm.live <= vm.live / 4);
  vm.errand.tidied = true;
  if (!is_tidy) return volunteer_collection(vm), false;
  if (!fits_its_place(vm) && !find_place(vm, job)) return false;
  Saved& saved = *saved_at(vm.errand.place);
  saved.top = vm.top, saved.live = vm.live, saved.copy_count = vm.copy_count;
  saved.next_serial = vm.next_serial, saved.recursion_limit = vm.recursion_limit;
  saved.dirty = vm.dirty, saved.written_names = vm.written_names;
  copy_words(&saved.roots, static_cast<Roots*>(&vm), WORDS_OF<Roots>);
  for (u32 index = 0; index < KEPT_ROOTS; index++) saved.kept[index] = vm.root_stack[index];
  copy_words(&saved + 1, vm.heap, vm.top);
  if (has_ended(vm)) return true;
  saved.depth = frame_depth(vm), saved.describing = vm.describing, saved.answered = vm.answered;
  saved.has_finalized_at_end = vm.has_finalized_at_end, saved.finalizing = vm.finalizing;
  saved.steps = vm.steps(), saved.step_limit = vm.step_limit, saved.final_steps = vm.final_steps;
  saved.task = vm.task, saved.input_index = vm.input_index, saved.seed = vm.seed, saved.printed = vm.printed;
  return true;
}

}  // namespace snek
