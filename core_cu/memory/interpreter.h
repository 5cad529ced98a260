// Vm, the record of one interpreter. Together with its heap and its window of frames, it is all the state of a task.
#pragma once

#include "memory/image.h"
#include "memory/pausing/resume_state.h"

namespace snek {

struct Instruction;
struct Job;

enum class Status : u8 {
  Idle,
  Running,
  Unwinding,    // an exception is looking for its handler
  NeedsMemory,  // an allocation failed
  Collecting,   // part of the way through a collection
  NeedsBlock,   // waits for a larger heap
  NeedsHost,    // waits for the answer to the request in Vm::result
  Returned,     // Vm::result is the task's value
  Raised,       // Vm::result is the task's error
  Packed,       // the heap holds only the packed result
  NeedsInput,   // waits for a heap that its input fits in
  Leaving,      // is being saved, or is reporting its result: see runtime/waiting/waiting.h
  Waiting,      // waits for the next time slice
  NeedsCpu,     // waits to be moved off a GPU: see expect_unbroken_work()
};

// See vm/finalizers/finalizers.h.
enum class Finalizing : u8 {
  Idle,
  Busy,
  FreedNothing,  // finalizers ran because memory was short, but freed none
};

// The references that an interpreter holds outside its frames.
struct Roots {
  Value exception;                          // the exception being raised, or None
  Value handling;                           // what a bare `raise` would raise, or None
  Value copies;                             // None, or the table of private copies of image objects
  Value overlay_count;                      // None, or how many of those are overlays: see copy_on_write/
  Value spilled;                            // None, or the frames that were spilled from the window to the heap
  Value output;                             // None, or a List of the strings that were printed
  Value classes;                            // None, or a List of the classes that this task made
  Value watched;                            // None, or the objects with finalizers: see vm/finalizers/
  Value reassigned_class, reassigned_name;  // a reassigned class attribute that no lookup table caches, or None
  Value checkpoints;                        // None, or the progress of a paused instruction: see pausing/
  Value result;
  Value message;  // None, or str() of the error in `result`
};

// A call that a native asks the VM to make in its place. No collection comes between the request and the call.
struct PendingCall {
  static constexpr u32 MOST = 4;
  Value callee;
  Value arguments[MOST];
  u32 count;
};

// The progress of a collection, which lets it pause at the end of a time slice.
struct Collection {
  u64* destination;
  u32 scanned;   // the offset of the object being scanned
  u32 progress;  // within that object: the words copied, plus the words traced after that
  u32 source;    // that object's old offset, if it is copied in pieces
  u32 filled;
  u32 saved_pc;
  u32 shared_words;  // words that Prefixes save by sharing buffers, and that the host will need; saturates
  bool packing;      // whether it keeps only what the host needs to rebuild the result
  bool has_objects;  // whether packing met anything other than builtin data in the task's own heap
  // These are for copy_for_host() of runtime/waiting/transfer.h.
  bool needs_copies, is_full;
  u32 marked;
};

// How the running instruction deals with long work. See memory/pausing/checkpoints.h.
enum class Pace : u8 { Direct, Checkpointed, Uninterrupted };

struct Pacing {
  u32 piece_on_a_core;  // see piece_of_work(); tests lower it
  u32 longest_plain_loop;
  i32 work_left;              // in this piece
  u16 next_record, recorded;  // offsets in Vm::checkpoints
  Pace pace;
  bool is_within_range;   // see is_mid_change()
  bool is_interrupted;    // retry() means that a loop is long, and not that the heap is full
  bool is_out_of_memory;  // the heap is full after all, because a checkpoint could not be completed
};

// The counts from which a GPU's lanes decide when to take new tasks (see ports/cuda/warp_scheduler.h). They are
// measured in scheduling turns, and are kept from one time slice to the next.
struct RefillStatistics {
  u32 age;      // how long the lane's task has run
  u32 longest;  // the age of the oldest task that has ended since the warp last took new tasks
  u64 wasted;   // the total time that the warp's lanes have spent idle
};

struct Vm : Roots {
  static constexpr u32 ROOT_STACK_SIZE = 4;

  // The heap: the half of a block that is in use. Offsets and sizes are in words.
  u64* heap;
  const u64* image;
  u32 top, limit;
  u64 dirty;          // a Bloom filter of the image objects that have private copies: see dirty_bit()
  u64 written_names;  // a Bloom filter of the global names that were bound or deleted: see name_bit()

  // The running frame.
  const Instruction* pc;
  Value* frame;
  Value* window;
  Value* window_limit;  // every word of the window below this is a valid Value
  i32 calls_left;       // before the recursion limit is next checked: see vm/frames/depth.h
  i32 recursion_limit;
  i32 checked_depth;          // the depth at which calls_left reaches 0
  u32 thrashing_collections;  // collections that left a heap of the largest size nearly full

  // The steps taken so far are step_limit - fuel - reserve. The dispatch loop spends fuel, and pauses when it runs out
  // so that more can be moved over from the reserve.
  i64 fuel, reserve, step_limit;
  i64 signal_step;  // the count of steps after which the alarm of signal.alarm() goes off, or 0
  Pacing pacing;

  Status status;
  Status resume_status;  // what it was doing when it ran out of memory
  bool describing;       // the task has failed, and is computing its error's message
  bool traces_prelude;   // for developers: tracebacks show hidden frames
  bool is_session;       // its heap will be frozen, so it makes no overlays and ignores guards
  bool passes_guards;    // set while an allowed write runs again: see memory/copy_on_write/guards.h
  bool missed_overlay;   // read() was given a container with an overlay, which is a bug in the core
  bool has_deferred;     // the instruction's inlined generic form has found that the core defers
  bool answered;         // Vm::result is the host's answer
  Finalizing finalizing;
  bool has_finalized_at_end;
  bool can_move_to_cpu;            // it is on a GPU that shares its job with the CPU
  bool is_resumable;               // see runtime/waiting/waiting.h
  u8 size_class, next_size_class;  // of its current block and the one it wants; class 0 is the initial heap
  u32 block, next_block;
  u64* initial_heap;
  u64* block_base;
  u32 initial_heap_words;  // of each half of its initial heap
  u32 heap_limit;          // the max_heap setting, in words
  u64 wanted;              // the size of the allocation that failed
  u32 consumed;            // what the same instruction had allocated before it failed
  u32 live;                // the size of the heap after the last collection
  u32 peak_words;          // the most that it has needed, or 0 if that is not measured: see measured_limit()
  u32 copy_count;
  u32 accepted_copies;  // the copy_count that compiled code was last checked against: see compiled/entry.h
  u32 next_serial;
  i64 steps_at_collection;

  i64 final_steps;
  u64 task;  // its index in the batch
  u64 input_index;
  u64 seed;
  Alarm alarm;
  u64 printed, output_limit;  // in characters; a limit of 0 is none

  Job* job;            // null in a session
  u64 clock_offset;    // added to nanoseconds(), this gives the host's clock
  ResumeState resume;  // unless is_resumable is set, only `reason` is valid

  u32 outbox_place, outbox_room;  // what the lane has reserved in the outbox for its next results

  Value guarded_object;  // the image object whose guard has just stopped a write, or None
  RefillStatistics refill;
  PendingCall pending;
  Collection collection;
  u32 root_count;
  Value root_stack[ROOT_STACK_SIZE];

#ifdef SNEK_STRESS
  u32 allocations, allocation_quota;  // of the current instruction
  bool stressed;
  u32 lost_root;       // 1 + the index of a root that the collector skips on purpose, or 0
  u32 failed_in_turn;  // this many allocations of an instruction each fail once; later failures are spaced by doubling
  i64 stress_budget;   // words that collections may still copy before stress mode ends
  // Fault injection: after this many allocations, every allocation fails until a MemoryError has been raised.
  i64 allocations_to_fault;
  bool will_inject_fault;
  u32 reserved_top;  // see reserve_words()

  INLINE bool has_injected_fault(u64 new_top) {
    if (!will_inject_fault || new_top <= reserved_top) return false;
    return allocations_to_fault == 0 || --allocations_to_fault == 0;
  }
#endif

  INLINE const ImageHeader& header() const { return *reinterpret_cast<const ImageHeader*>(image); }
  INLINE Value name(Name which) const { return header().names[u32(which)]; }
  INLINE Value type(Type which) const { return header().types[u32(which)]; }
  INLINE i64 steps() const { return step_limit - fuel - reserve; }
};

// Only a collection tells how much is live. So a task whose peak is measured collects whenever its heap has grown by
// half, however large its block is.
INLINE u64 measured_limit(u64 live_words) {
  constexpr u64 LEAST_GROWTH = 2048;
  return live_words + larger(live_words / 2, LEAST_GROWTH);
}

INLINE u32 dirty_bit(Value value) { return value.offset() * 0x9e3779b1u >> 26; }
INLINE bool may_have_copy(const Vm& vm, Value value) { return vm.dirty >> dirty_bit(value) & 1; }

// A scoped handle that keeps a Value valid across collections, for code that drives an interpreter. Natives do not need
// one: see memory/heap.h.
class Root {
 public:
  INLINE Root(Vm& vm, Value value) : vm_(vm), index_(vm.root_count++) { vm.root_stack[index_] = value; }
  INLINE ~Root() { vm_.root_count--; }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;
  INLINE Value get() const { return vm_.root_stack[index_]; }

 private:
  Vm& vm_;
  u32 index_;
};

}  // namespace snek
