// Interpreters that can leave their lane: tasks that wait for the host or for each other, and the members of a group.
//
// A task begins as a plain task, which pays nothing for any of this. It becomes resumable when it first has to wait.
// Its lane then saves it in a slot, reports an Event to the host, and takes other work. The host's answer comes later
// as a Resumption in the run queue, which any lane may take. A saved interpreter holds neither a lane nor a block of
// the pool, so a waiting interpreter can never keep another from running. If the answer is sure to come before the next
// slice, the interpreter may instead keep its lane and take a ticket.
#pragma once

#include "memory/pausing/bulk.h"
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

// A long copy would hold up a GPU's launch, and cannot pause either, since the host reads the destination after each
// slice. So the host makes it then. If this gives true, the source must stay as it is until the next slice.
INLINE bool copy_or_defer(Job& job, void* destination, const void* source, u64 words) {
  DeferredCopies& copies = job.deferred_copies;
  if (LIKELY(!copies.min_words || words < copies.min_words)) return copy_heap(destination, source, words), false;
  copies.rows[atomic_add(&copies.count, 1)] = {static_cast<u64*>(destination), static_cast<const u64*>(source), words};
  return true;
}

// For a plain task that has recorded its result, and has deferred the copy of it. It keeps its heap until then.
FN void end_after_copy(Vm& vm);

}  // namespace snek
