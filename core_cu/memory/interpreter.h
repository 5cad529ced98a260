// The record of one interpreter. With its heap and its window of frames, this is all the state that a task has.
#pragma once

#include "memory/image.h"
#include "memory/resume_state.h"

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
  Packed,       // the heap holds the result alone
  NeedsInput,   // waits for a heap that its input fits in
  Leaving,      // is being saved, or is reporting its result: see runtime/waiting.h
  Waiting,      // for the next slice
};

// See vm/finalizers.h.
enum class Finalizing : u8 {
  Idle,
  Busy,
  Fruitless,  // they ran for want of memory, and freed none
};

// The references that an interpreter holds outside its frames.
struct Roots {
  Value exception;                          // being raised
  Value handling;                           // what a bare `raise` would raise, or None
  Value copies;                             // None, or the table of private copies of image objects
  Value overlay_count;                      // None, or how many of those are overlays: see memory/overlay.h
  Value spilled;                            // None, or the frames that left the window
  Value output;                             // None, or a List of the strings that were printed
  Value classes;                            // None, or a List of the classes that this task made
  Value watched;                            // None, or what has finalizers: see vm/finalizers.h
  Value reassigned_class, reassigned_name;  // an attribute that no table holds, or None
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

// Where a collection stands, so that it can stop at the end of a slice.
struct Collection {
  u64* destination;
  u32 scanned;   // the offset of the object being scanned
  u32 progress;  // within it: first the words copied, then that many more for the words traced
  u32 source;    // where that object came from, if it is copied in pieces
  u32 filled;
  u32 saved_pc;
  u32 shared_words;  // that packing spared since Prefixes share buffers, and that the host will need; it saturates
  bool packing;      // it keeps only what the host needs to rebuild the result
  bool irregular;    // packing met something other than private plain data
};

// What a lane of a GPU knows of when its warp should take new tasks, in turns. It lasts from one slice to the next.
struct Pace {
  u32 age;      // of the lane's task
  u32 longest;  // the greatest age at which a task of the warp has ended, since it last took some
  u64 wasted;   // by the warp's lanes, with nothing to do
};

struct Vm : Roots {
  static constexpr u32 ROOT_STACK_SIZE = 4;

  // The heap: the half of a block that is in use. Offsets and sizes are in words.
  u64* heap;
  const u64* image;
  u32 top, limit;
  u64 dirty;          // a bit for each image object that has a private copy, by dirty_bit()
  u64 written_names;  // a bit for each global name that was bound or deleted, by name_bit()

  // The running frame.
  const Instruction* pc;
  Value* frame;
  Value* window;
  Value* window_limit;  // every word of the window below this is a valid Value
  i32 calls_left;       // before the depth is judged: see vm/depth.h
  i32 recursion_limit;
  i32 judged_depth;        // the depth at which no calls are left
  u32 futile_collections;  // those that left the largest heap nearly full

  // Steps taken are step_limit - fuel - reserve. The VM pauses when the fuel is gone.
  i64 fuel, reserve, step_limit;

  Status status;
  Status resume_status;  // what it was doing when it ran out of memory
  bool describing;       // it has failed, and is working out its error's message
  bool traces_prelude;   // for developers: tracebacks show hidden frames
  bool is_session;       // its heap will be frozen, so it makes no overlays and heeds no guards
  bool passes_guards;    // while an instruction that was allowed to runs again: see memory/guards.h
  bool missed_overlay;   // read() was given a container that has one, which is a fault of the core
  bool answered;         // Vm::result is the host's answer
  Finalizing finalizing;
  bool has_finalized_at_end;
  bool is_resumable;               // see runtime/waiting.h
  u8 size_class, next_size_class;  // size classes of its block and of the one that it wants; 0 is its initial heap
  u32 block, next_block;
  u64* initial_heap;
  u64* block_base;
  u32 initial_heap_words;  // of each half of its initial heap
  u32 heap_limit;          // max_heap
  u64 wanted;              // by the allocation that failed
  u32 consumed;            // by the same instruction before it
  u32 live;                // after the last collection
  u32 copy_count;
  u32 next_serial;
  i64 steps_at_collection;

  i64 final_steps;
  u64 task;  // its place in the batch
  u64 input_index;
  u64 seed;
  Alarm alarm;
  u64 printed, output_limit;  // in characters; a limit of 0 is none

  Job* job;            // null in a session
  u64 clock_offset;    // from nanoseconds() to the host's clock
  ResumeState resume;  // if it is not resumable, only the reason of a request is valid

  Value guarded_object;  // a reference into the image, if a write has just been stopped at it
  Pace pace;
  PendingCall pending;
  Collection collection;
  u32 root_count;
  Value root_stack[ROOT_STACK_SIZE];

#ifdef SNEK_STRESS
  u32 allocations, allocation_quota;  // of the current instruction
  bool stressed;
  u32 lost_root;       // 1 + the index in Roots of one that the collector forgets, to test the tests
  u32 failed_in_turn;  // how many of an instruction's allocations; the later ones fail at doubling distances
  i64 stress_budget;   // words that collections may yet copy before the stress ends
  // The sweep: after so many allocations all fail, until that has been a MemoryError.
  i64 allocations_to_doom;
  bool will_be_doomed;
  u32 reserved_top;  // see reserve_words()

  INLINE bool is_doomed(u64 new_top) {
    if (!will_be_doomed || new_top <= reserved_top) return false;
    return allocations_to_doom == 0 || --allocations_to_doom == 0;
  }
#endif

  INLINE const ImageHeader& header() const { return *reinterpret_cast<const ImageHeader*>(image); }
  INLINE Value name(Name which) const { return header().names[u32(which)]; }
  INLINE Value type(Type which) const { return header().types[u32(which)]; }
  INLINE i64 steps() const { return step_limit - fuel - reserve; }
};

INLINE u32 dirty_bit(Value value) { return value.offset() * 0x9e3779b1u >> 26; }
INLINE bool may_have_copy(const Vm& vm, Value value) { return vm.dirty >> dirty_bit(value) & 1; }

// Keeps a Value current across collections, for code that drives an interpreter. Natives need none: see heap.h.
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
