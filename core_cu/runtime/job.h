// The Job: everything that the host and the lanes share about a batch of tasks.
//
// The host writes the Job before each slice and reads it back afterwards. Its pointers are addresses on the device that
// runs the lanes. tools/generate_shared.py makes the Python side of these declarations, so run it after a change.
#pragma once

#include "memory/collection/pool.h"
#include "memory/interpreter.h"
#include "runtime/waiting/arena.h"

namespace snek {

struct BoundArray;
struct Column;
enum class CellType : u8;

constexpr u32 WARP_LANES = 32;
// In compiled code, the warps of a larger thread block keep in step: see ports/cuda/lane_group.h.
constexpr u32 SMALL_BLOCK_LANES = 64;

// The memory of the lanes, and how they are spread over warps.
struct Lanes {
  Vm* records;             // one for each lane, which holds its interpreter between slices
  Value* windows;          // WINDOW_WORDS of frames for each lane
  u64* initial_heaps;      // for each lane, two halves of `initial_heap_words` and their margins
  u32 initial_heap_words;  // of each half
  u32 count;
  u32 per_warp;            // how many of a warp's threads take tasks
  bool run_same_program;   // if so, the lanes of a warp wait for each other where their paths join
  u64 sampled_classes[2];  // on the CPU, the size classes that the last two sampled tasks ended in
};

// The limits of each task.
struct TaskLimits {
  i64 steps;
  u32 heap_words;
  u32 heap_slack;  // the part of `heap_words` that is kept for a command that finds its heap full
  u64 stdout_characters;
  u64 result_words;
};

// The caller's environment variables. Each entry is NAME=value, or NAME if it is not set, and ends with a zero byte.
struct Environment {
  const u8* entries;
  u64 bytes;
  bool is_partial;  // if so, a task must ask the host about any other name
  u64 was_lacking;  // a lane sets this when it finds that its task must
};

enum class InputForm : u8 { Range, Signed, Unsigned, Floats, Bools, Packed, Columns };

// An input, and where the objects that it refers to are. They are laid out as the start of the task's heap.
struct PackedInput {
  Value value;
  u64 first_word, words;
};

// Where the tasks find their inputs. The form says which of the other fields are in use.
struct InputSource {
  InputForm form;
  bool has_rows;    // if so, an input is a tuple of `row_length` elements, or of that many columns' values
  u64 row_length;   // see `has_rows`
  u64 per_program;  // how many inputs each program is run on, or 0 if each task has an input of its own
  u64 first;        // the index, among the call's inputs, of the first one that is on the device
  u64 range_start, range_step;
  const u64* elements;
  const PackedInput* packed;
  const u64* packed_words;
  const Column* columns;
};

// How a task ended. For Immediate, the task's outcome is its value. Otherwise it is the offset of a PackedResult.
enum class Ending : u8 {
  Unfinished,
  Immediate,
  Plain,    // The value is made of builtin data.
  Objects,  // The value has other objects, which the host may be unable to rebuild.
  Raised,
  Request,  // The task needs a module or a variable that the job lacks. The value is its name.
};

// A task's summary is one word, with its Ending in these low bits and its steps above them.
constexpr u32 ENDING_BITS = 3, ENDING_MASK = (1 << ENDING_BITS) - 1;

// The tasks that are on the device together. A large call has several batches.
struct Batch {
  u64 first_task;  // the index of the batch's first task among the call's
  u64* outcomes;   // one for each task; see Ending
  u64* summaries;  // one for each task; see ENDING_BITS
  // If this is set, a task that needs a module or a variable ends as a Request. Otherwise it waits for the answer.
  bool ends_at_import;
  u64 request;  // 1 + the index of a task that ended as a Request, or 0
};

// The tasks' values as one column, which the lanes write beside the outcomes if `cells` is set. See runtime/columns.h.
struct ColumnOutput {
  u64* cells;
  CellType* types;
  u8* types_seen;  // a flag for each CellType, where one flag stands for all the kinds of text
  double* reals;   // if this is set, every number is also written here as a double
  u64* texts;      // if this is set, it takes the strings that are too long for a cell
  u64 text_capacity, text_top;
};

// A buffer that lanes append PackedResults to. The host empties it between slices. Sizes are in words.
struct Outbox {
  u64* words;
  u64 capacity;
  u64 top;      // it may exceed the capacity, which means that the buffer is full
  u64 drained;  // how much the host has taken out before, so that offsets count from the start of the call
  u64 wanted;   // the size of a PackedResult that did not fit
  u64 grain;    // a lane reserves at least this much at once, so that the CPU's cores seldom contend for `top`
};

// A task's age class is the number of bits in its count of steps.
constexpr u32 AGE_CLASSES = 64;

// What the lanes count during a slice.
struct SliceCounts {
  u64 alarm;       // the timeout on the device's clock, which the first lane to start works out
  u64 idle_warps;  // those that have run out of work; on the CPU, a warp is a thread
  u64 steps;       // roughly how many they took
  u64 compiled;    // how many of those were in compiled code
  u64 working;     // on the CPU, the time that all lanes together spent on tasks
  u64 collecting;  // the part of that which went on collecting garbage
  // On the CPU, the size of the heaps that have grown: those of the tasks that ended, and those of the others.
  u64 ended_block_words, busy_block_words;
  // These describe the lanes that still have a task when the slice ends.
  u64 busy;
  u64 first_busy;           // the lowest index of their tasks, with its bits inverted
  u64 stranded;             // see is_stranded() in runtime/migration.h
  u64 by_age[AGE_CLASSES];  // if tasks may depart, how many of each age class can
};

// One launch of the kernel. Times are in nanoseconds.
struct TimeSlice {
  u64 number;  // in slice 0 the lanes' records are uninitialized
  u64 duration;
  u64 overtime;  // how much longer the CPU's lanes may go on, while the host is too busy to start another slice
  // Once this many warps have run out of work, the others get only `grace` more time. With 0 they get the whole slice.
  u64 enough_idle_warps, grace;
  u64 time_left;    // until the call's timeout, or 0 if it has none
  u64 clock;        // the host's monotonic clock as the slice starts
  u64 clock_epoch;  // what must be added to that to give the time of day
  SliceCounts counts;
};

// The host's order to resume an interpreter, or to start a subtask.
struct Resumption {
  u64 id;       // as in ResumeState, with the ResumeKind in the top byte
  u64 slot;     // where the interpreter is saved; for a subtask, the span of its parent's context
  Value value;  // the answer; for a subtask, the steps that it may take
  u64 span;     // of the objects that the value refers to
};

// A span has the index of its first word in its high half, and its length in its low half.
constexpr u32 SPAN_SHIFT = 32;

// A lane's report that an interpreter waits for something, or that a subtask has ended.
struct Event {
  u64 id;       // as in ResumeState, with the Reason in the top byte, and the Ending and HAS_TICKET in the next
  u64 slot;     // where the interpreter is saved, or its ticket
  u64 outcome;  // the request, as a value or as an offset in Waiting::requests
  u64 steps_left;
};

constexpr u32 ID_BITS = 48, TOP_BYTE_SHIFT = 56, HAS_TICKET = 1 << ENDING_BITS;
constexpr u64 FIRST_SUBTASK = u64(1) << 32;

// A task that comes from another device. See runtime/migration.h.
struct Arrival {
  u64 id;            // as in ResumeState
  const u64* words;  // its interpreter, or null if it starts from its beginning
};

// The work that idle lanes take during a slice: first the arrivals, then `new_count` new tasks, then the resumptions.
struct RunQueue {
  u64 next, end;  // lanes add to `next`, so it may pass `end`
  const Arrival* arrivals;
  u64 arrival_count;
  u64 first_new, new_count;
  u64 plain_count;  // the same as `new_count`, or 0 if the new tasks are commands for a group
  const Resumption* resumptions;
  const u64* resumption_words;  // what their spans refer to
  // If this is set, a CPU's lane may take several short tasks at once. It lists here those that it then did not start.
  u64* returned;
  u64 returned_count;
};

// The most tasks that a CPU's lane takes at once.
constexpr u32 MAX_CHUNK = 64;

// A task that has been exported. Sizes are in words.
struct Departure {
  u64 id;            // as in ResumeState
  u64 place, words;  // where its interpreter is in Departures::words; it has none if it should start again
  // A large heap is left where it is, and the host appends it: first the heap, then what a collection has copied.
  const u64* heap;
  u64 heap_words;
  const u64* collected;
  u64 collected_words;
};

// The tasks that leave the device between two slices. See runtime/migration.h.
struct Departures {
  bool are_possible;  // whether another device shares the job
  // Every stranded task leaves, as does every task above this age class, and `quota` of those in it.
  u64 age_class, quota;
  u64 steps_worth_a_word;  // a task with fewer steps for each word of its heap starts again instead of being copied
  Departure* rows;
  u64 count, max_count;  // `count` may exceed the maximum, which means that there were no more rows
  u64* words;
  u64 top, capacity;  // likewise
};

struct DeferredCopy {
  u64* destination;
  const u64* source;
  u64 words;
};

// The copies that a GPU's lanes leave to the host, which makes them as the slice ends. See runtime/waiting/waiting.h.
struct DeferredCopies {
  u64 min_words;       // 0 if the lanes make every copy themselves
  DeferredCopy* rows;  // it has room for one from each lane
  u64 count;
};

// Which running interpreters must give up their lanes in this slice.
enum class Preemption : u8 {
  Nobody,
  SmallHeaps,
  All,
  Final,  // All do, and the host will not resume them.
};

// What tasks need in order to wait. The host supplies it once a task first has to, and until then `events` is null.
struct Waiting {
  Event* events;  // it has room for one from each lane, and one for each entry of the run queue
  u64 event_count;
  u64 is_wanted;    // a lane sets this when its task must wait and there is no `events`
  Outbox requests;  // the values of the events
  Preemption preemption;
  // An interpreter that keeps its lane while it waits takes a ticket, which is the index of its answer.
  u64 tickets;
  const Resumption* answers;  // for the tickets of the last slice, or null
  const u64* answer_words;    // what their spans refer to
  u64 unread;                 // lanes that ended the slice before they had copied what the host sent them
  Arena arena;                // for the slots in which tasks and subtasks are saved
  u64** free_slots;           // for each lane, a list of freed slots of each of the SLOT_CLASSES sizes
  Value subtask_starter;      // the prelude's function that runs a subtask
};

// A group of interpreters that live on between commands. In any other job `slots` is null.
struct Group {
  u64** slots;                    // where each member is saved
  u64 first_member, member_step;  // task n runs on member first_member + n * member_step
  Value starter, command;         // the prelude's function that runs a command, and its first argument
  Arena arena;                    // for the members' slots
  u64* file_buckets;              // the hash table of the files that the members share
  u64 file_bucket_count;          // a power of two
};

// Settings that only tests and measurements change.
struct Tuning {
  u32 refill_threshold;  // idle lanes get new tasks once their total wait is this many times the longest task
  u32 rotation;          // each slice shifts the records by this many lanes, so that tasks change lanes
  bool single_steps;     // a slice on the CPU ends after one instruction of each lane
  u64 stress_budget;     // for the stress build; see Vm::stress_budget
  u64 fault_stride;      // for the stress build: a task's allocations fail after this many times its input's index
};

// Where the interpreter can enter a segment of compiled code. A segment that starts at the right pc is always correct.
// The callers' return addresses only tell which of several was compiled for this chain of calls.
struct SegmentEntry {
  u32 pc;  // 0 in a free entry
  u32 segment;
  u32 caller_pc, outer_pc;
};

// The job's compiled code, if `entries` is set, and what it assumes about a task. See compiled/entry.h.
struct CompiledCode {
  const SegmentEntry* entries;  // a hash table by pc
  u32 entry_mask;
  u32 window_words;      // how much of the window its frames need
  const u32* pcs;        // where each segment starts
  u64 unwritten_names;   // the bits that must be clear in Vm::written_names
  u64 copied_kinds;      // a bit for each Kind of which a task may have private copies
  const u32* unchanged;  // the sorted offsets of image objects of which it may have none
  u32 unchanged_count;
  bool allows_finalizers;
  const u64* constants;    // on a GPU these are in the code's own constant memory instead
  const u64* host_module;  // on the CPU, the HostModule
};

struct Job {
  const u64* image;
  u64 member_count;  // the interpreters of the group, or the tasks of the whole call
  u64 seed;
  u64 first_stream;  // the random stream that the call's task 0 draws from a captured generator
  u64 signing_key;   // for the messages between interpreters
  const BoundArray* arrays;
  u64 array_count;
  Lanes lanes;
  TaskLimits limits;
  Tuning tuning;
  CompiledCode compiled;
  Environment environment;
  InputSource inputs;
  Batch batch;
  ColumnOutput column;
  Outbox results;
  RunQueue queue;
  TimeSlice slice;
  Group group;
  Waiting waiting;
  Departures departures;
  DeferredCopies deferred_copies;
  SizeClass size_classes[SIZE_CLASS_COUNT];
};

}  // namespace snek
