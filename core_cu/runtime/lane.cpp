#include "runtime/lane.h"

#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "runtime/columns.h"
#include "runtime/waiting.h"

namespace snek {

INLINE Vm& record_of(const Job& job, u64 lane) {
  return job.lanes.records[(lane + job.slice.number * job.tuning.rotation) % job.lanes.count];
}

// The first lane to start sets the alarm for all, so that those which start late in the slice do not get more time.
INLINE Alarm alarm_of(Job& job) {
  if (job.slice.time_left && !atomic_read(&job.slice.alarm))
    atomic_exchange(&job.slice.alarm, nanoseconds() + job.slice.time_left);
  return {job.slice.time_left ? atomic_read(&job.slice.alarm) : 0};
}

FN void resume_lane(Vm& vm, Job& job, u64 lane) {
  if (job.slice.number && record_of(job, lane).status != Status::Idle) {
    copy_words(&vm, &record_of(job, lane), WORDS_OF<Vm>);
    vm.alarm = alarm_of(job), vm.clock_offset = job.slice.clock - nanoseconds();
    if (vm.is_resumable || job.waiting.events) resume_after_slice(vm, job);
    return;
  }
  u64 slot = &record_of(job, lane) - job.lanes.records;
  vm.status = Status::Idle, vm.is_resumable = false;
  vm.image = job.image;
  vm.initial_heap_words = job.lanes.initial_heap_words;
  vm.initial_heap = job.lanes.initial_heaps + slot * 2 * half_block_words(vm.initial_heap_words);
  vm.window = job.lanes.windows + slot / REGISTER_STRIDE * REGISTER_STRIDE * WINDOW_WORDS + slot % REGISTER_STRIDE;
  vm.seed = job.seed, vm.alarm = alarm_of(job), vm.output_limit = job.limits.stdout_characters;
  vm.job = &job, vm.clock_offset = job.slice.clock - nanoseconds();
  vm.traces_prelude = false;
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
  atomic_add(&job.slice.busy, 1);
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

FN Value load_input(Vm& vm, const Job& job, u64 input_index) {
  InputForm form = job.inputs.form;
  if (form == InputForm::Range) return small_int(i64(job.inputs.range_start + input_index * job.inputs.range_step));
  u64 index = input_index - job.inputs.first;
  if (form == InputForm::Packed) {
    PackedInput input = job.inputs.packed[index];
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
  if (input.failed()) return request_collection(vm);
  Items program = tuple_items(vm, program_of_task(vm, job));
  start_frames(vm, program[0], program[1], input);
}

INLINE u64 input_of_task(const Job& job, u64 task) {
  u64 index = job.batch.first_task + task, count = job.inputs.per_program;
  return count && index >= count ? index % count : index;
}

FN void start_task(Vm& vm, const Job& job, u64 entry) {
  if (UNLIKELY(entry >= job.queue.plain_count)) return start_resumable(vm, job, entry);
  reset_interpreter(vm, {job.limits.steps, job.limits.heap_words});
  vm.task = job.queue.first_new + entry, vm.input_index = input_of_task(job, vm.task);
  vm.next_serial = FIRST_TASK_SERIAL;
  vm.status = Status::NeedsInput;
#ifdef SNEK_STRESS
  vm.stressed = job.tuning.stress_budget, vm.stress_budget = i64(job.tuning.stress_budget), vm.failed_in_turn = ~u32(0);
  vm.allocations_to_fault = i64(vm.input_index * job.tuning.fault_stride),
  vm.will_inject_fault = vm.allocations_to_fault;
#endif
}

static FN void end_task(Vm& vm, Job& job, u64 outcome, Ending ending) {
  record_result(vm, job, outcome, ending);
  leave_block(vm, job.size_classes);
  vm.status = Status::Idle;
}

// Copies a packed result to the outbox and ends the task. Once one result does not fit, no other does until the host
// has emptied the outbox.
static FN void emit_result(Vm& vm, Job& job) {
  if (vm.resume_status != Status::NeedsHost && drop_if_too_large(vm, *reinterpret_cast<PackedResult*>(vm.heap)))
    vm.top = WORDS_OF<PackedResult>, vm.resume_status = Status::Raised;
  u64 words = vm.top;
  u64 place =
      atomic_read(&job.results.top) > job.results.capacity ? job.results.capacity : atomic_add(&job.results.top, words);
  if (place + words > job.results.capacity) {
    if (words > atomic_read(&job.results.wanted)) atomic_exchange(&job.results.wanted, words);
    return;
  }
  copy_words(job.results.words + place, vm.heap, words);
  Ending ending = vm.resume_status == Status::Raised ? Ending::Raised
                  : vm.collection.has_objects        ? Ending::Objects
                                                     : Ending::Plain;
  if (vm.resume_status == Status::NeedsHost) ending = Ending::Request, atomic_exchange(&job.batch.request, vm.task + 1);
  end_task(vm, job, job.results.drained + place, ending);
}

FN void serve_lane(Vm& vm, Job& job) {
  if (UNLIKELY(vm.is_resumable)) return serve_resumable(vm, job);
  if ((vm.status == Status::Returned || vm.status == Status::Raised) && finalize_result(vm, AtEnd::AllButResult)) {
    if (job.column.cells && write_cell(vm, job)) return end_task(vm, job, none().bits, Ending::Immediate);
    bool immediate = !vm.result.is_private() && vm.result.kind() <= Kind::Bytes;
    if (vm.status == Status::Returned && immediate && vm.output.is_none())
      return end_task(vm, job, vm.result.bits, Ending::Immediate);
    pack_result(vm);
  }
  if (vm.status == Status::NeedsHost) {
    if (vm.resume.reason != Reason::Import || !job.batch.ends_at_import)
      return make_resumable(vm), serve_resumable(vm, job);
    vm.final_steps = 0, pack_result(vm);
  }
  if (vm.status == Status::NeedsInput) begin_program(vm, job);
  bool collects = vm.status >= Status::NeedsMemory && vm.status <= Status::NeedsBlock && vm.frame;
  u64 started = collects ? nanoseconds() : 0;
  maintain(vm, job.size_classes);
  if (collects) atomic_add(&job.slice.collecting, nanoseconds() - started);
  if (vm.status == Status::Packed) emit_result(vm, job);
}

}  // namespace snek
