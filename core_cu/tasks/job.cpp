#include "tasks/job.h"

#include "objects/number.h"
#include "objects/sequence.h"
#include "tasks/columns.h"
#include "tasks/visits.h"

namespace snek {

INLINE Vm& record_of(const Job& job, u64 lane) {
  return reinterpret_cast<Vm*>(job.records)[(lane + job.slice_number * job.rotation) % job.lane_count];
}

// Lanes that start late in a slice take the time from those that started first.
INLINE Alarm alarm_of(Job& job) {
  if (job.nanoseconds_left && !atomic_read(&job.alarm))
    atomic_exchange(&job.alarm, nanoseconds() + job.nanoseconds_left);
  return {job.nanoseconds_left ? atomic_read(&job.alarm) : 0};
}

FN void resume_lane(Vm& vm, Job& job, u64 lane) {
  if (job.slice_number && record_of(job, lane).status != Status::Idle) {
    copy_words(&vm, &record_of(job, lane), WORDS_OF<Vm>);
    vm.alarm = alarm_of(job), vm.clock_offset = job.clock - nanoseconds();
    if (job.starter) resume_visit(vm, job);
    return;
  }
  u64 slot = &record_of(job, lane) - reinterpret_cast<Vm*>(job.records);
  vm.status = Status::Idle;
  vm.image = reinterpret_cast<const u64*>(job.image);
  vm.home_words = u32(job.home_words);
  vm.home = reinterpret_cast<u64*>(job.homes) + slot * 2 * half_block_words(vm.home_words);
  vm.window = reinterpret_cast<Value*>(job.windows) + slot / REGISTER_STRIDE * REGISTER_STRIDE * WINDOW_WORDS +
              slot % REGISTER_STRIDE;
  vm.seed = job.seed, vm.alarm = alarm_of(job), vm.output_limit = job.max_stdout;
  vm.job = &job, vm.clock_offset = job.clock - nanoseconds();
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
  atomic_add(&job.busy, 1);
  if (job.starter && vm.errand.message.count) atomic_add(&job.unread, 1);
  if (vm.status == Status::NeedsBlock) atomic_add(&job.tiers[vm.next_tier].waiting, 1);
}

static FN Value load_element(Vm& vm, const Job& job, u64 index) {
  u64 word = reinterpret_cast<const u64*>(job.inputs)[index];
  switch (InputForm(job.input_form)) {
    case InputForm::Signed: return make_int(vm, i64(word));
    case InputForm::Unsigned: return word <= u64(MAX_SMALL_INT) ? small_int(i64(word)) : make_big_int(vm, word);
    case InputForm::Floats: return make_float(vm, double_from_bits(word));
    default: return boolean(word);
  }
}

FN Value load_input(Vm& vm, const Job& job, u64 input_index) {
  InputForm form = InputForm(job.input_form);
  if (form == InputForm::Range) return small_int(i64(job.inputs + input_index * job.input_detail));
  u64 index = input_index - job.first_input;
  if (form == InputForm::Packed) {
    PackedInput input = reinterpret_cast<const PackedInput*>(job.inputs)[index];
    copy_words(NEED(allocate_words(vm, input.words)), reinterpret_cast<const u64*>(job.input_detail) + input.first_word,
               input.words);
    return input.value;
  }
  if (form == InputForm::Columns) return load_from_columns(vm, job, index);
  if (job.input_detail == 0) return load_element(vm, job, index);
  u64 length = job.input_detail - 1;
  Tuple* row = NEED(allocate<Tuple>(vm, Kind::Tuple, length));
  for (u64 column = 0; column < length; column++)
    row->items()[column] = TRY(load_element(vm, job, index * length + column));
  return reference_to(vm, row, Kind::Tuple);
}

FN Value program_of_task(const Vm& vm, const Job& job) {
  Items programs = tuple_items(vm, vm.header().programs);
  u64 task = job.first_task + vm.task;
  return programs[programs.length == 1 ? 0 : u32(job.input_count ? task / job.input_count : task)];
}

static FN void begin_program(Vm& vm, const Job& job) {
  Value input = load_input(vm, job, vm.input_index);
  if (input.failed()) return request_collection(vm);
  Items program = tuple_items(vm, program_of_task(vm, job));
  start_frames(vm, program[0], program[1], input);
}

FN void start_task(Vm& vm, const Job& job, u64 task) {
  if (job.starter) return start_visit(vm, job, task);
  reset_interpreter(vm, {i64(job.max_steps), u32(job.max_heap_words)});
  vm.task = task, vm.input_index = input_of_task(job, task);
  vm.status = Status::NeedsInput;
#ifdef SNEK_STRESS
  vm.stressed = job.stress_budget, vm.stress_budget = i64(job.stress_budget), vm.failed_in_turn = ~u32(0);
  vm.allocations_to_doom = i64(vm.input_index * job.sweep_stride), vm.will_be_doomed = vm.allocations_to_doom;
#endif
}

static FN void end_task(Vm& vm, Job& job, u64 outcome, Ending ending) {
  reinterpret_cast<u64*>(job.outcomes)[vm.task] = outcome;
  reinterpret_cast<u64*>(job.summaries)[vm.task] = u64(vm.final_steps) << 3 | u64(ending);
  leave_block(vm, job.tiers);
  vm.status = Status::Idle;
}

// Once one result does not fit, none does until the host has drained the arena.
static FN void hand_over(Vm& vm, Job& job) {
  if (vm.resume_status != Status::NeedsHost && drop_if_too_large(vm, *reinterpret_cast<PackedResult*>(vm.heap)))
    vm.top = WORDS_OF<PackedResult>, vm.resume_status = Status::Raised;
  u64 words = vm.top;
  u64 place = atomic_read(&job.arena_top) > job.arena_words ? job.arena_words : atomic_add(&job.arena_top, words);
  if (place + words > job.arena_words) {
    if (words > atomic_read(&job.arena_wanted)) atomic_exchange(&job.arena_wanted, words);
    return;
  }
  copy_words(reinterpret_cast<u64*>(job.arena) + place, vm.heap, words);
  Ending ending = vm.resume_status == Status::Raised ? Ending::Raised
                  : vm.collection.irregular          ? Ending::Irregular
                                                     : Ending::Plain;
  if (vm.resume_status == Status::NeedsHost) ending = Ending::Request, atomic_exchange(&job.request, vm.task + 1);
  end_task(vm, job, job.arena_drained + place, ending);
}

FN void serve_lane(Vm& vm, Job& job) {
  if (job.starter) return serve_visit(vm, job);
  if ((vm.status == Status::Returned || vm.status == Status::Raised) && settle_result(vm, AtEnd::AllButResult)) {
    if (job.cells && write_cell(vm, job)) return end_task(vm, job, none().bits, Ending::Immediate);
    bool immediate = !vm.result.is_private() && vm.result.kind() <= Kind::Bytes;
    if (vm.status == Status::Returned && immediate && vm.output.is_none())
      return end_task(vm, job, vm.result.bits, Ending::Immediate);
    pack_result(vm);
  }
  if (vm.status == Status::NeedsHost) vm.final_steps = 0, pack_result(vm);
  if (vm.status == Status::NeedsInput) begin_program(vm, job);
  bool collects = vm.status >= Status::NeedsMemory && vm.status <= Status::NeedsBlock && vm.frame;
  u64 started = collects ? nanoseconds() : 0;
  maintain(vm, job.tiers);
  if (collects) atomic_add(&job.collecting, nanoseconds() - started);
  if (vm.status == Status::Packed) hand_over(vm, job);
}

}  // namespace snek
