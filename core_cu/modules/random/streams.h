// Decides when a task must leave a generator's sequence for one of its own, and which.
#pragma once

#include "modules/random/header.h"
#include "objects/containers/sequence.h"
#include "runtime/job.h"

namespace snek {

// The image may grow while a task runs, and that must not restart the task's random numbers.
INLINE u32 generation_of(const Vm& vm) { return vm.job ? ~u32(0) : vm.header().generation; }

INLINE bool is_in_setup(const Vm& vm) { return !vm.job && vm.input_index == ~u64(0); }

INLINE Origin origin_when_seeded(const Vm& vm, const RandomHeader* state) {
  return state->shared ? Origin::Unseeded : is_in_setup(vm) ? Origin::Setup : Origin::Own;
}

INLINE bool is_ready(const Vm& vm, const RandomHeader* state) {
  return state->origin == Origin::Own || state->generation == generation_of(vm);
}

INLINE u64 scramble(u64 word) {
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27) * 0x94d049bb133111eb;
  return word ^ word >> 31;
}

// The task's stream of a generator that was seeded before it began. Stream 0 continues the generator. A subtask has a
// seed of its own.
FN u64 stream_of_task(const Vm& vm, const RandomHeader* state);

// The seed of a generator that has been given none. No two tasks of a run share one.
INLINE u64 seed_of_task(const Vm& vm, const RandomHeader* state) {
  return scramble(scramble(vm.seed) + state->stream) + vm.input_index;
}

}  // namespace snek
