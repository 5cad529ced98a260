#include "runtime/lane.h"

#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "runtime/columns.h"
#include "runtime/migration.h"
#include "runtime/waiting/waiting.h"

namespace snek {

// The first lane to start sets the alarm for all, so that those which start late in the slice do not get more time.
INLINE Alarm alarm_of(Job& job) {
  if (job.slice.time_left && !atomic_read(&job.slice.counts.alarm))
    atomic_exchange(&job.slice.counts.alarm, nanoseconds() + job.slice.time_left);
  return {job.slice.time_left ? atomic_read(&job.slice.counts.alarm) : 0};
}

FN void resume_lane(Vm& vm, Job& job, u64 lane) {
  if (job.slice.number && record_of(job, lane).status != Status::Idle) {
    copy_words(&vm, &record_of(job, lane), WORDS_OF<Vm>);
    vm.alarm = alarm_of(job), vm.clock_offset = job.slice.clock - nanoseconds(), vm.outbox_room = 0;
    if (vm.is_resumable || job.waiting.events) resume_after_slice(vm, job);
    return;
  }
  u64 slot = &record_of(job, lane) - job.lanes.records;
  vm.status = Status::Idle, vm.is_resumable = false;
  vm.image = job.image;
  vm.initial_heap_words = job.lanes.initial_heap_words;
  vm.initial_heap = job.lanes.initial_heaps + slot * 2 * half_block_words(vm.initial_heap_words);
  vm.window = job.lanes.windows + slot / REGISTER_STRIDE * REGISTER_STRIDE * WINDOW_WORDS + slot % REGISTER_STRIDE;
  vm.alarm = alarm_of(job), vm.output_limit = job.limits.stdout_characters;
  vm.job = &job, vm.clock_offset = job.slice.clock - nanoseconds();
  vm.traces_prelude = false, vm.outbox_room = 0;
#ifdef SNEK_STRESS
  vm.stressed = false, vm.lost_root = 0;
#endif
}

FN void suspend_lane(const Vm& vm, Job& job, u64 lane) {
  if (vm.status == Status::Idle) {
    record_of(job, lane).status = Status::Idle;
    return;
  }
  copy_words(&record_of(job, lane), &vm, WORDS_OF<Vm>);
  SliceCounts& counts = job.slice.counts;
  atomic_add(&counts.busy, 1);
  if (~vm.task > atomic_read(&counts.first_busy)) atomic_max(&counts.first_busy, ~vm.task);
  if (job.departures.are_possible && can_move(vm))
    atomic_add(is_stranded(vm, job) ? &counts.stranded : &counts.by_age[age_class_of(vm)], 1);
  if (vm.is_resumable && vm.resume.objects.count) atomic_add(&job.waiting.unread, 1);
  if (vm.status == Status::NeedsBlock) atomic_add(&job.size_classes[vm.next_size_class].waiting, 1);
}

static FN Value load_element(Vm& vm, const Job& job, u64 index) {
  u64 word = job.inputs.elements[index];
  switch (job.inputs.form) {
    case InputForm::Signed: return make_int(vm, i64(word));
    case InputForm::Unsigned: return word <= u64(MAX_SMALL_INT) ? small_int(i64(word)) : make_big_int(vm, word);
    case InputForm::Floats: return make_float(vm, double_from_bits(word));
    default: return boolean(word);
  }
}

// Copies the next piece of an input to the top of the heap, which held nothing else, and pauses if there is more.
static FN Value load_long_input(Vm& vm, const Job& job, PackedInput input) {
  u32 loaded = vm.top;
  CHECK(reserve_words(vm, input.words - loaded));
  u64 count = smaller<u64>(input.words - loaded, WORDS_COPIED_AT_A_TIME);
  copy_heap(NEED(allocate_words(vm, count)), job.inputs.packed_words + input.first_word + loaded, count);
  return vm.top < input.words ? signalling(Signal::Pause) : input.value;
}

FN Value load_input(Vm& vm, const Job& job, u64 input_index) {
  InputForm form = job.inputs.form;
  if (form == InputForm::Range) return small_int(i64(job.inputs.range_start + input_index * job.inputs.range_step));
  u64 index = input_index - job.inputs.first;
  if (form == InputForm::Packed) {
    PackedInput input = job.inputs.packed[index];
    if (UNLIKELY(input.words > WORDS_COPIED_AT_A_TIME)) return load_long_input(vm, job, input);
    copy_words(NEED(allocate_words(vm, input.words)), job.inputs.packed_words + input.first_word, input.words);
    return input.value;
  }
  if (form == InputForm::Columns) return load_from_columns(vm, job, index);
  if (!job.inputs.has_rows) return load_element(vm, job, index);
  u64 length = job.inputs.row_length;
  Tuple* row = NEED(allocate<Tuple>(vm, Kind::Tuple, length));
  for (u64 column = 0; column < length; column++)
    row->items()[column] = TRY(load_element(vm, job, index * length + column));
  return reference_to(vm, row, Kind::Tuple);
}

FN Value program_of_task(const Vm& vm, const Job& job) {
  Items programs = tuple_items(vm, vm.header().programs);
  u64 task = job.batch.first_task + vm.task;
  return programs[programs.length == 1 ? 0 : u32(job.inputs.per_program ? task / job.inputs.per_program : task)];
}

static FN void begin_program(Vm& vm, const Job& job) {
  Value input = load_input(vm, job, vm.input_index);
  if (input == signalling(Signal::Pause)) return;
  if (input.failed()) return request_collection(vm);
  Items program = tuple_items(vm, program_of_task(vm, job));
  start_frames(vm, program[0], program[1], input);
}

INLINE u64 input_of_task(const Job& job, u64 task) {
  u64 index = job.batch.first_task + task, count = job.inputs.per_program;
  return count && index >= count ? index % count : index;
}

FN void start_plain_task(Vm& vm, const Job& job, u64 task) {
  reset_interpreter(vm, {job.limits.steps, job.limits.heap_words});
  clear_result(job, task);
  vm.task = task, vm.input_index = input_of_task(job, task), vm.seed = job.seed;
  vm.next_serial = FIRST_TASK_SERIAL, vm.can_move_to_cpu = job.departures.are_possible;
  vm.status = Status::NeedsInput;
#ifdef SNEK_STRESS
  vm.stressed = job.tuning.stress_budget, vm.stress_budget = i64(job.tuning.stress_budget), vm.failed_in_turn = ~u32(0);
  vm.allocations_to_fault = i64(vm.input_index * job.tuning.fault_stride),
  vm.will_inject_fault = vm.allocations_to_fault;
#endif
}

FN void start_task(Vm& vm, const Job& job, u64 entry) {
  const RunQueue& queue = job.queue;
  u64 place = entry - queue.arrival_count;
  if (LIKELY(place < queue.plain_count)) return start_plain_task(vm, job, queue.first_new + place);
  entry < queue.arrival_count ? start_arrival(vm, job, queue.arrivals[entry]) : start_resumable(vm, job, place);
}

static FN void end_task(Vm& vm, Job& job, u64 outcome, Ending ending) {
  record_result(vm, job, outcome, ending);
  leave_block(vm, job.size_classes);
  vm.status = Status::Idle;
}

// Once one result does not fit, no other reservation does until the host has emptied the outbox.
INLINE bool reserve_in_outbox(Vm& vm, Outbox& outbox, u64 words) {
  u64 size = larger(words, outbox.grain);
  u64 place = atomic_read(&outbox.top) > outbox.capacity ? outbox.capacity : atomic_add(&outbox.top, size);
  if (place + size <= outbox.capacity) return vm.outbox_place = u32(place), vm.outbox_room = u32(size), true;
  if (size > atomic_read(&outbox.wanted)) atomic_exchange(&outbox.wanted, size);
  return false;
}

// Copies a packed result to the outbox and ends the task.
static FN void emit_result(Vm& vm, Job& job) {
  if (vm.resume_status != Status::NeedsHost && drop_if_too_large(vm, *reinterpret_cast<PackedResult*>(vm.heap)))
    vm.top = WORDS_OF<PackedResult>, vm.resume_status = Status::Raised;
  u32 words = vm.top;
  if (words > vm.outbox_room && !reserve_in_outbox(vm, job.results, words)) return;
  u64 place = vm.outbox_place;
  vm.outbox_place += words, vm.outbox_room -= words;
  bool is_deferred = copy_or_defer(job, job.results.words + place, vm.heap, words);
  Ending ending = vm.resume_status == Status::Raised ? Ending::Raised
                  : vm.collection.has_objects        ? Ending::Objects
                                                     : Ending::Plain;
  if (vm.resume_status == Status::NeedsHost) ending = Ending::Request, atomic_exchange(&job.batch.request, vm.task + 1);
  if (UNLIKELY(is_deferred)) return record_result(vm, job, job.results.drained + place, ending), end_after_copy(vm);
  end_task(vm, job, job.results.drained + place, ending);
}

FN void serve_lane(Vm& vm, Job& job) {
  if (UNLIKELY(vm.is_resumable)) {
    serve_resumable(vm, job);
    // A task that has just arrived from another device may turn out to be a plain one.
    if (vm.is_resumable || vm.status == Status::Idle) return;
  }
  if ((vm.status == Status::Returned || vm.status == Status::Raised) && finalize_result(vm, AtEnd::AllButResult)) {
    if (job.column.cells && write_cell(vm, job)) return end_task(vm, job, none().bits, Ending::Immediate);
    bool immediate = !vm.result.is_private() && vm.result.kind() <= Kind::Bytes;
    if (vm.status == Status::Returned && immediate && vm.output.is_none() && !vm.peak_words)
      return end_task(vm, job, vm.result.bits, Ending::Immediate);
    pack_result(vm);
  }
  if (vm.status == Status::NeedsHost) {
    if (vm.resume.reason != Reason::Import || !job.batch.ends_at_import)
      return make_resumable(vm), serve_resumable(vm, job);
    vm.final_steps = 0, pack_result(vm);
  }
  if (vm.status == Status::NeedsInput) begin_program(vm, job);
  if (UNLIKELY(vm.status == Status::NeedsBlock) && is_stranded(vm, job)) return;
  bool collects = vm.status >= Status::NeedsMemory && vm.status <= Status::NeedsBlock && vm.frame;
  u64 started = collects ? nanoseconds() : 0;
  maintain(vm, job.size_classes);
  if (collects) atomic_add(&job.slice.counts.collecting, nanoseconds() - started);
  if (vm.status == Status::Packed) emit_result(vm, job);
}

}  // namespace snek
