// Interpreters that outlive their stay on a lane: those of a group, and tasks that wait for the host or for each other.
//
// In such a job, what a lane takes from the counter is a visit. The lane copies a saved interpreter into its own heap,
// and runs it until it ends or must wait. Then it saves it again and tells the host in an Event; the host's answer
// comes as a later Visit, to any lane. A saved interpreter holds no lane and no block of the pool, so no wait can keep
// another interpreter from running. One whose answer is sure to come before the next slice may stay where it is, with a
// ticket.
#pragma once

#include "tasks/job.h"

namespace snek {

constexpr u64 FIRST_SUBTASK = u64(1) << 32;

// `who` has the Arrival in its top byte. A span has the first of some words in its high half, and their count below.
struct Visit {
  u64 who;
  u64 place;    // for a subtask, the span of the parcel of its surroundings
  Value value;  // for a subtask, the steps that it may take
  u64 span;
};

// `who` has the Reason in its top byte, and below it a byte with the Ending and whether there is a ticket.
struct Event {
  u64 who;
  u64 place;    // or the ticket
  u64 outcome;  // a value, or an offset in the outbox
  u64 steps_left;
};
constexpr u64 HAS_TICKET = 8;

// Which running interpreters give up their lanes.
#define YIELDINGS(YIELDING) YIELDING(Nobody) YIELDING(Small) YIELDING(All) YIELDING(ForGood)
enum class Yielding : u8 {
#define YIELDING(name) name,
  YIELDINGS(YIELDING)
#undef YIELDING
};

// The places of the root stack that last from one visit to the next.
enum KeptRoot { KEPT_NAMESPACE, KEPT_DUTIES, KEPT_ROOTS };

// What start_task(), resume_lane() and serve_lane() do in such a job.
FN void start_visit(Vm& vm, const Job& job, u64 number);
FN void resume_visit(Vm& vm, const Job& job);
FN void serve_visit(Vm& vm, Job& job);

// saving.cpp. Each returns whether it is done; if not, the status says what the interpreter needs first.
constexpr u32 PLACE_CLASSES = 32;
FN bool load_interpreter(Vm& vm, const Job& job);
FN bool save_interpreter(Vm& vm, Job& job);
FN void free_place(Vm& vm, const Job& job);

INLINE bool is_member(const Vm& vm, const Job& job) { return job.places && vm.errand.who < FIRST_SUBTASK; }
INLINE bool has_ended(const Vm& vm) { return vm.errand.reason >= Reason::Returned; }
INLINE u64*& member_place(const Vm& vm, const Job& job) { return reinterpret_cast<u64**>(job.places)[vm.input_index]; }

// Until the next slice, when the interpreter will try again to leave.
INLINE bool wait_for_room(Vm& vm) { return vm.status = Status::Waiting, false; }

}  // namespace snek
