// A batch of tasks, and the work of a lane on it. The host fills a Job, and reads it between slices.
#pragma once

#include "tasks/lifecycle.h"
#include "tasks/visit_fields.h"

namespace snek {

// Addresses are those of the machine that runs the lanes.
#define JOB_FIELDS(FIELD)                                                                                      \
  FIELD(image)                                                                                                 \
  FIELD(records) /* a Vm for each lane */                                                                      \
  FIELD(windows) /* WINDOW_WORDS for each lane */                                                              \
  FIELD(homes)   /* for each lane, two halves of `home_words` and their margins */                             \
  FIELD(home_words)                                                                                            \
  FIELD(lane_count)                                                                                            \
  FIELD(lanes_per_warp) /* how many of each 32 take tasks */                                                   \
  FIELD(max_steps)                                                                                             \
  FIELD(max_heap_words)                                                                                        \
  FIELD(max_stdout)                                                                                            \
  FIELD(max_result_words)                                                                                      \
  FIELD(seed)                                                                                                  \
  FIELD(first_stream) /* of a captured generator, for the call's task 0 */                                     \
  FIELD(variables)    /* of the caller's environment: see job_variable() */                                    \
  FIELD(variable_bytes)                                                                                        \
  FIELD(lacks_variables) /* whether the caller may have others */                                              \
  FIELD(first_task)      /* of the batch, among all the call's tasks */                                        \
  FIELD(task_count)                                                                                            \
  FIELD(input_count) /* for each program; 0 pairs programs with inputs */                                      \
  FIELD(first_input) /* the index of the first input at `inputs` */                                            \
  FIELD(input_form)                                                                                            \
  FIELD(inputs)       /* the elements, Columns or PackedInputs; for a range, its start */                      \
  FIELD(input_detail) /* a range's step; 1 + the length of a row, or 0; where packed words lie */              \
  FIELD(outcomes)     /* a value for each task of the batch... */                                              \
  FIELD(summaries)    /* ...and its steps, times 8, plus its Ending */                                         \
  FIELD(cells)        /* if not 0, each value is also written here: see tasks/columns.h */                     \
  FIELD(sorts)                                                                                                 \
  FIELD(sorts_seen) /* a flag for each Sort, with one for all texts */                                         \
  FIELD(reals)      /* if not 0, numbers are written here too, as doubles */                                   \
  FIELD(texts)      /* if not 0, room for the Strs that cells do not hold */                                   \
  FIELD(text_words)                                                                                            \
  FIELD(text_top)                                                                                              \
  FIELD(arena) /* for PackedResults */                                                                         \
  FIELD(arena_words)                                                                                           \
  FIELD(arena_drained) /* words that the host has taken before */                                              \
  FIELD(arena_top)                                                                                             \
  FIELD(arena_wanted) /* the size of a result that waits for room */                                           \
  FIELD(request)      /* 1 + a task that ended with a request to the host */                                   \
  FIELD(next_task)                                                                                             \
  FIELD(busy)         /* lanes that ended the slice with a task */                                             \
  FIELD(steps)        /* roughly how many a GPU took in the slice */                                           \
  FIELD(collecting)   /* the nanoseconds of the slice that lanes spent on that */                              \
  FIELD(slice_number) /* 0 finds the records uninitialized */                                                  \
  FIELD(slice_nanoseconds)                                                                                     \
  FIELD(nanoseconds_left) /* until the timeout, or 0 */                                                        \
  FIELD(alarm)            /* 0 until a lane has worked it out from that */                                     \
  FIELD(rotation)         /* for tests: each slice, lanes take the record this much further on */              \
  FIELD(stress_budget)    /* for the stress build: if not 0, see Vm::stress_budget */                          \
  FIELD(sweep_stride)     /* likewise: a task is doomed after this many allocations times its input's index */ \
  FIELD(regrouping)       /* whether the lanes of a warp run the same program */                               \
  FIELD(patience)         /* idle lanes are refilled once they have wasted this many tasks' turns */           \
  VISIT_FIELDS(FIELD)

struct Job {
#define FIELD(name) u64 name;
  JOB_FIELDS(FIELD)
#undef FIELD
  Tier tiers[TIER_COUNT];
};

#define INPUT_FORMS(FORM) FORM(Range) FORM(Signed) FORM(Unsigned) FORM(Floats) FORM(Bools) FORM(Packed) FORM(Columns)
enum class InputForm : u8 {
#define FORM(name) name,
  INPUT_FORMS(FORM)
#undef FORM
};

// An input with the words that it refers to, as they will lie at the start of the task's heap.
struct PackedInput {
  Value value;
  u64 first_word, words;
};

// Unless the ending is Immediate, the outcome is the offset of a PackedResult among all that the arena has held.
#define ENDINGS(ENDING) \
  ENDING(Unfinished) ENDING(Immediate) ENDING(Plain) ENDING(Irregular) ENDING(Raised) ENDING(Request)
enum class Ending : u8 {
#define ENDING(name) name,
  ENDINGS(ENDING)
#undef ENDING
};

// A result past the limit leaves only the class MemoryError, with its size for a message.
INLINE bool drop_if_too_large(const Vm& vm, PackedResult& packed) {
  u64 words = packed.words;
  if (words <= vm.job->max_result_words) return false;
  packed.words = WORDS_OF<PackedResult>;
  packed.value = vm.type(Type::MemoryError), packed.output = packed.copies = none(),
  packed.message = small_int(i64(8 * words));
  return true;
}

// Takes up the record that this lane has in this slice, and puts it back.
FN void resume_lane(Vm& vm, Job& job, u64 lane);
FN void suspend_lane(const Vm& vm, Job& job, u64 lane);

INLINE u64 input_of_task(const Job& job, u64 task) {
  u64 index = job.first_task + task;
  return job.input_count && index >= job.input_count ? index % job.input_count : index;
}

// One of the image's programs: a pair of a function of two parameters, and what it is given before the input.
FN Value program_of_task(const Vm& vm, const Job& job);

// A Packed input needs an empty heap.
FN Value load_input(Vm& vm, const Job& job, u64 input_index);

// Gives an Idle lane this task of the batch.
FN void start_task(Vm& vm, const Job& job, u64 task);

// Does a bounded piece of whatever the lane needs besides running instructions and taking a task.
FN void serve_lane(Vm& vm, Job& job);

// Whether, after serve_lane(), only another lane or the host can help it on.
INLINE bool is_waiting(const Vm& vm, const Job& job) {
  if (vm.status == Status::NeedsBlock) return i64(atomic_read(&job.tiers[vm.next_tier].available)) <= 0;
  return vm.status == Status::Packed || vm.status == Status::Waiting;
}

}  // namespace snek
