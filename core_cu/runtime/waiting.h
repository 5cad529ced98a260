// Interpreters that can leave their lane: tasks that wait for the host or for each other, and the members of a group.
//
// A task begins as a plain task, which pays nothing for any of this. It becomes resumable when it first has to wait.
// Its lane then saves it in a slot, reports an Event to the host, and takes other work. The host's answer comes later
// as a Resumption in the run queue, which any lane may take. A saved interpreter holds neither a lane nor a block of
// the pool, so a waiting interpreter can never keep another from running. If the answer is sure to come before the next
// slice, the interpreter may instead keep its lane and take a ticket.
#pragma once

#include "runtime/lane.h"

namespace snek {

// The entries of a resumable interpreter's root stack, which are saved with it.
enum KeptRoot { KEPT_NAMESPACE, KEPT_EXIT_HOOKS, KEPT_ROOTS };

// A running task calls this before it waits or sets a KeptRoot. It does nothing the second time.
FN void make_resumable(Vm& vm);

// These are start_task(), resume_lane() and serve_lane() for resumable interpreters. `entry` does not count arrivals.
FN void start_resumable(Vm& vm, const Job& job, u64 entry);
FN void resume_after_slice(Vm& vm, const Job& job);
FN void serve_resumable(Vm& vm, Job& job);

// The size of a slot is a power of two words, and its class is the exponent.
constexpr u32 SMALLEST_SLOT_CLASS = 6, SLOT_CLASSES = 32;

// These two return whether they are done. If not, the status says what the interpreter needs first.
FN bool load_interpreter(Vm& vm, const Job& job);
FN bool save_interpreter(Vm& vm, Job& job);
FN void free_slot(Vm& vm, const Job& job);

INLINE bool is_member(const Vm& vm, const Job& job) { return job.group.slots && vm.resume.id < FIRST_SUBTASK; }
INLINE bool has_ended(const Vm& vm) { return vm.resume.reason >= Reason::Returned; }
INLINE u64*& member_slot(const Vm& vm, const Job& job) { return job.group.slots[vm.input_index]; }

// The interpreter stays on its lane until the next slice, when it tries again to leave.
INLINE bool wait_for_room(Vm& vm) { return vm.status = Status::Waiting, false; }

}  // namespace snek
