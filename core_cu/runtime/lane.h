// What a lane does for a Job besides running instructions: it takes tasks, serves them, and reports their results.
#pragma once

#include "runtime/job.h"
#include "runtime/lifecycle.h"

namespace snek {

// The first serial number of a task's objects. Those of the image start at 0, and the image may grow while tasks run.
constexpr u32 FIRST_TASK_SERIAL = 1u << 24;

// Replaces a result that is over the limit with the class MemoryError. The message is the size that the result had.
INLINE bool drop_if_too_large(const Vm& vm, PackedResult& packed) {
  u64 words = larger(packed.words, vm.collection.shared_words);
  if (words <= vm.job->limits.result_words) return false;
  packed.words = WORDS_OF<PackedResult>;
  packed.value = vm.type(Type::MemoryError), packed.output = packed.copies = none(),
  packed.message = small_int(i64(8 * words));
  return true;
}

INLINE Vm& record_of(const Job& job, u64 lane) {
  return job.lanes.records[(lane + job.slice.number * job.tuning.rotation) % job.lanes.count];
}

// These load the lane's record at the start of a slice, and store it at the end.
FN void resume_lane(Vm& vm, Job& job, u64 lane);
FN void suspend_lane(const Vm& vm, Job& job, u64 lane);

// The task's program, which is a pair: a function of two parameters, and its first argument. The input is the second.
FN Value program_of_task(const Vm& vm, const Job& job);

// If the input is Packed, the heap must be empty.
FN Value load_input(Vm& vm, const Job& job, u64 input_index);

// Gives an Idle lane this entry of the run queue.
FN void start_task(Vm& vm, const Job& job, u64 entry);

// Gives an Idle lane the task with this index in the batch.
FN void start_plain_task(Vm& vm, const Job& job, u64 task);

// Does a bounded amount of the lane's other work, such as loading an input, collecting garbage or reporting a result.
FN void serve_lane(Vm& vm, Job& job);

// The host reads the summaries only of tasks that a device has taken, so they need no clearing beforehand.
INLINE void clear_result(const Job& job, u64 task) { job.batch.summaries[task] = u64(Ending::Unfinished); }

INLINE void record_result(const Vm& vm, Job& job, u64 outcome, Ending ending) {
  job.batch.outcomes[vm.task] = outcome;
  job.batch.summaries[vm.task] = u64(vm.final_steps) << ENDING_BITS | u64(ending);
}

// Whether, after serve_lane(), the lane can go on only with the help of another lane or of the host.
INLINE bool is_waiting(const Vm& vm, const Job& job) {
  if (vm.status == Status::NeedsBlock) return i64(atomic_read(&job.size_classes[vm.next_size_class].available)) <= 0;
  return vm.status == Status::Packed || vm.status >= Status::Waiting;
}

}  // namespace snek
