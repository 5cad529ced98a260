#include "runtime/migration.h"

#include "memory/pausing/bulk.h"
#include "runtime/waiting/waiting.h"
#include "vm/finalizers/finalizers.h"

namespace snek {

// The start of an exported task. The words of its window follow, then those of its heap, and then those that a
// collection in progress has copied. The record's pointers are still addresses on the device that it left.
struct ExportedTask {
  Vm record;
  u32 frame, window_words;  // counted from the start of the window
};

// The host reads a larger heap straight from its block.
constexpr u32 LARGEST_COPIED_HEAP_WORDS = 1 << 16;

INLINE u32 window_words_of(const Vm& vm) { return u32(words_between(vm.window, vm.window_limit)); }
INLINE u32 collected_words_of(const Vm& vm) { return vm.status == Status::Collecting ? vm.collection.filled : 0; }
INLINE bool is_growing(const Vm& vm) {
  return vm.status == Status::NeedsBlock || (vm.status == Status::Collecting && vm.next_size_class != vm.size_class);
}

static FN bool is_chosen(const Vm& record, Job& job) {
  Departures& departures = job.departures;
  if (record.status == Status::Idle || !can_move(record)) return false;
  u32 age_class = age_class_of(record);
  if (age_class > departures.age_class || is_stranded(record, job)) return true;
  return age_class == departures.age_class && i64(atomic_add(&departures.quota, u64(-1))) > 0;
}

FN const Departure* begin_export(const Vm& record, Job& job) {
  if (!is_chosen(record, job)) return nullptr;
  Departures& departures = job.departures;
  u64 heap_words = record.top, collected_words = collected_words_of(record), objects = heap_words + collected_words;
  // A task that has never waited has had no effects, so it may start again if that is quicker than copying it.
  bool is_young = u64(record.steps()) < (objects + WORDS_OF<ExportedTask>)*departures.steps_worth_a_word;
  bool starts_again = is_young && !record.is_resumable;
  bool is_large = objects > LARGEST_COPIED_HEAP_WORDS;
  u64 words = starts_again ? 0 : WORDS_OF<ExportedTask> + window_words_of(record) + (is_large ? 0 : objects);
  u64 place = words ? atomic_add(&departures.top, words) : 0;
  if (place + words > departures.capacity) return nullptr;
  u64 row = atomic_add(&departures.count, 1);
  if (row >= departures.max_count) return nullptr;
  Departure& departure = departures.rows[row];
  departure.id = record.is_resumable ? record.resume.id : record.task;
  departure.place = place, departure.words = words;
  departure.heap = record.heap, departure.collected = record.collection.destination;
  departure.heap_words = words && is_large ? heap_words : 0;
  departure.collected_words = words && is_large ? collected_words : 0;
  return &departure;
}

INLINE u64* copy_share(u64* to, const void* from, u32 count, u32 stride, u32 thread, u32 threads) {
  for (u32 index = thread; index < count; index += threads)
    to[index] = static_cast<const u64*>(from)[u64(index) * stride];
  return to + count;
}

FN void copy_for_export(const Vm& record, const Job& job, const Departure& departure, u32 thread, u32 threads) {
  if (!departure.words) return;
  u64* words = job.departures.words + departure.place;
  copy_share(words, &record, WORDS_OF<Vm>, 1, thread, threads);
  if (thread == 0) {
    ExportedTask* task = reinterpret_cast<ExportedTask*>(words);
    task->frame = record.frame ? u32(words_between(record.window, record.frame)) : 0;
    task->window_words = window_words_of(record);
  }
  words += WORDS_OF<ExportedTask>;
  words = copy_share(words, record.window, window_words_of(record), REGISTER_STRIDE, thread, threads);
  if (departure.heap_words || departure.collected_words) return;
  words = copy_share(words, record.heap, record.top, 1, thread, threads);
  copy_share(words, record.collection.destination, collected_words_of(record), 1, thread, threads);
}

FN void end_export(Vm& record, Job& job) {
  SizeClass& next = job.size_classes[record.next_size_class];
  if (record.status == Status::NeedsBlock) {
    atomic_add(&next.waiting, u64(-1));
  } else if (is_growing(record)) {
    return_block(next, record.next_block, record.collection.destination);
  }
  leave_block(record, job.size_classes);
  if (record.is_resumable) free_slot(record, job);
  record.status = Status::Idle;
}

// Until it is loaded, the task counts as a resumable one that has yet to copy what the host sent it.
FN void start_arrival(Vm& vm, const Job& job, const Arrival& arrival) {
  if (!arrival.words) return start_plain_task(vm, job, arrival.id);
  const Vm& record = reinterpret_cast<const ExportedTask*>(arrival.words)->record;
  reset_interpreter(vm, {record.step_limit, record.heap_limit});
  vm.task = arrival.id, vm.status = Status::NeedsInput, vm.final_steps = 0;
  make_resumable(vm);
  vm.resume.kind = ResumeKind::Arrival, vm.resume.objects = {arrival.words, 1};
  if (arrival.id < FIRST_SUBTASK) clear_result(job, arrival.id);
}

// The pc points into the heap or into the image.
INLINE const Instruction* relocated_pc(const Vm& old, const u64* heap, const u64* image) {
  u64 pc = reinterpret_cast<u64>(old.pc), in_heap = (pc - reinterpret_cast<u64>(old.heap)) / 8;
  u64 address = in_heap <= old.top ? reinterpret_cast<u64>(heap) + 8 * in_heap
                                   : reinterpret_cast<u64>(image) + (pc - reinterpret_cast<u64>(old.image));
  return reinterpret_cast<const Instruction*>(address);
}

// Takes everything from the old record, except what belongs to the lane and its heap.
static FN void adopt_record(Vm& vm, const Vm& old) {
  u64 *heap = vm.heap, *initial_heap = vm.initial_heap, *block_base = vm.block_base;
  const u64* image = vm.image;
  Value* window = vm.window;
  Job* job = vm.job;
  u32 block = vm.block, initial_heap_words = vm.initial_heap_words, heap_limit = vm.heap_limit;
  u8 size_class = vm.size_class;
  Alarm alarm = vm.alarm;
  u64 clock_offset = vm.clock_offset;
  copy_words(&vm, &old, WORDS_OF<Vm>);
  vm.heap = heap, vm.initial_heap = initial_heap, vm.block_base = block_base;
  vm.image = image, vm.window = window, vm.job = job;
  vm.block = block, vm.initial_heap_words = initial_heap_words, vm.heap_limit = heap_limit;
  vm.size_class = vm.next_size_class = size_class;
  vm.alarm = alarm, vm.clock_offset = clock_offset, vm.outbox_room = 0;
}

// A heap that is short of room gets it at once, and one that has grown keeps the room that it grew for. Otherwise a
// task that kept moving might collect for ever.
INLINE u64 room_on_arrival(const Vm& old) {
  bool is_short = is_growing(old) || (old.status == Status::Collecting && !old.collection.packing);
  u64 needed = larger(target_capacity(old), old.top + old.wanted);
  return larger(u64(old.top), is_short ? needed : old.size_class ? smaller(needed, u64(old.limit)) : 0);
}

FN void load_arrival(Vm& vm, const Job& job) {
  const ExportedTask& task = *reinterpret_cast<const ExportedTask*>(vm.resume.objects.words);
  const Vm& old = task.record;
  // Any words beyond the limit fit in the emergency words.
  vm.wanted = smaller(room_on_arrival(old), u64(vm.heap_limit));
  if (vm.wanted > vm.limit) return request_collection(vm);
  adopt_record(vm, old);
  vm.can_move_to_cpu = job.departures.are_possible;
  const u64* words = reinterpret_cast<const u64*>(&task + 1);
  for (u32 index = 0; index < task.window_words; index++) at(vm.window, i32(index)) = {words[index]};
  vm.window_limit = above(vm.window, i32(task.window_words));
  if (old.frame) vm.frame = above(vm.window, i32(task.frame)), vm.pc = relocated_pc(old, vm.heap, job.image);
  words += task.window_words;
  copy_heap(vm.heap, words, vm.top);
  vm.collection.destination = other_half(vm);
  copy_heap(vm.collection.destination, words + vm.top, collected_words_of(old));
  vm.limit = larger(vm.top, smaller(capacity_of(vm, vm.size_class), usable_heap_limit(vm)));
  if (is_growing(old)) vm.steps_at_collection = -1;
  recognize_request_for_cpu(vm);
  if (vm.status == Status::NeedsBlock || vm.status == Status::NeedsCpu) vm.status = vm.resume_status;
  if (vm.status == Status::Waiting) vm.status = Status::Leaving;
  // Its slot stayed behind, so it must be saved afresh before it waits.
  vm.resume.slot = nullptr, vm.resume.saved = false;
}

}  // namespace snek
