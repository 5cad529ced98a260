// Moves a running task from one device to another, as the bytes of its interpreter.
//
// Between two slices, the host has tasks exported from their lanes. It gives them to the other device's run queue as
// Arrivals, and the lane that takes one goes on exactly where the task stopped, even in the middle of a collection.
// The task cannot tell: nothing is allocated or collected for the move.
#pragma once

#include "runtime/lane.h"

namespace snek {

// A task cannot move while it depends on memory of its device: a ticket, a slot, or a copy that is not finished.
INLINE bool can_move(const Vm& vm) {
  const ResumeState& resume = vm.resume;
  if (!vm.is_resumable) return vm.status != Status::NeedsInput || !vm.top;  // not while it is loading a long input
  if (resume.is_copying || resume.awaits_copy || resume.reported) return false;
  return resume.loaded && !resume.ticket && !resume.objects.count && !resume.context.count;
}

// Whether the task should wait to be moved: it needs memory that this device cannot supply, or has long work that
// cannot pause.
INLINE bool is_stranded(const Vm& vm, const Job& job) {
  if (!job.departures.are_possible || !can_move(vm)) return false;
  if (vm.status == Status::NeedsBlock) return job.size_classes[vm.next_size_class].refused;
  if (vm.status == Status::NeedsCpu) return true;
  return vm.status == Status::Waiting && job.waiting.arena.refused;
}

// A task's age class is the number of bits in its count of steps.
INLINE u32 age_class_of(const Vm& vm) { return u32(64 - leading_zeros(u64(larger(vm.steps(), i64(0))))); }

// Exporting a lane's record has three parts, so that a whole warp can share the copying. begin_export() gives null if
// the task is not chosen or there is no room for it. Each of `threads` threads then copies its share.
FN const Departure* begin_export(const Vm& record, Job& job);
FN void copy_for_export(const Vm& record, const Job& job, const Departure& departure, u32 thread, u32 threads);
FN void end_export(Vm& record, Job& job);

// Gives an Idle lane a task from the other device.
FN void start_arrival(Vm& vm, const Job& job, const Arrival& arrival);

// Replaces the interpreter with the one that start_arrival() gave it, or asks for a heap that is large enough.
FN void load_arrival(Vm& vm, const Job& job);

}  // namespace snek
