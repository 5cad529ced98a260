// The kernel for a job that has compiled code. It is linked with that code at run time.
//
// A group of lanes is in one of two loops. While any lane is in the interpreter, those lanes run, each warp by itself,
// until all have reached the start of a segment. Then the group runs segments, until a lane leaves for the interpreter.
#include "compiled/entry.h"
#include "ports/cuda/warp_scheduler.h"
#include "vm/dispatch.h"

namespace snek {

extern TABLE Segment segments[];
SEGMENT_ABI FN Position run_generic_site(Vm& vm, Value* frame, i64 fuel, i32 calls_left, u32 site);

struct CompiledLane : Lane {
  u32 segment;
  u64 compiled_steps;
};

// Each of the two loops returns whether the period goes on.
static FN bool interpret(CompiledLane& lane, const CompiledCode& code, Period& shared_period) {
  Vm& vm = lane.vm;
  Period period = shared_period;
  HotState hot = {};
  hot.image = vm.image, hot.heap = vm.heap;
  bool loaded = can_run(vm) && lane.segment == INTERPRETER;
  if (loaded) hot.reload(vm);
  u32 rank = loaded ? rank_of(hot) : INACTIVE, leader = WANTS_SERVICE;
  for (; period.has_turns_left(); period.end_turn()) {
    leader = warp_minimum(rank);
    if (leader == WANTS_SERVICE || leader == INACTIVE) break;
    if (!period.picks(rank, leader) || rank == INACTIVE) continue;
    Exit exit = run_block(vm, hot);
    bool is_running = LIKELY(exit == Exit::Jumped) || finish_block(vm, hot, exit);
    rank = is_running ? rank_of(hot) : has_finished(vm) ? INACTIVE : WANTS_SERVICE;
    if (is_running && hot.has_fuel() && (lane.segment = find_usable_segment(vm, code, hot))) rank = INACTIVE;
  }
  if (loaded) hot.store(vm);
  shared_period = period;
  return leader == INACTIVE;
}

// Segments are numbered in the order of the code, so this ranks lanes as rank_of() does.
INLINE u32 rank_at(Position position) {
  if (!is_segment(position.segment) || position.fuel < 0) return WANTS_SERVICE;
  return u32(position.calls_left) << 23 | position.segment << 2 | 2;
}

static FN bool run_segments(CompiledLane& lane, const CompiledCode& code, LaneGroup group, Period& shared_period) {
  Vm& vm = lane.vm;
  Period period = shared_period;
  bool loaded = can_run(vm) && lane.segment != INTERPRETER;
  Position position = load_position(vm, lane.segment);
  u32 rank = loaded ? rank_at(position) : INACTIVE, leader = INACTIVE;
  lane.compiled_steps -= loaded ? vm.steps() : 0;
  for (; period.has_turns_left(); period.end_turn()) {
    leader = group.minimum(rank);
    if (leader == WANTS_SERVICE || leader == INACTIVE) break;
    if (!period.picks(rank, leader) || rank == INACTIVE) continue;
    position = run_segment(vm, position, segments, run_generic_site);
    rank = rank_at(position);
  }
  if (loaded) lane.segment = store_position(vm, code, position), lane.compiled_steps += vm.steps();
  shared_period = period;
  return leader == WANTS_SERVICE && !group.any(loaded && !can_run(vm) && !has_finished(vm));
}

// Returns the number of turns. A block's turns can take much longer than a warp's, so it has fewer.
INLINE u32 run_period(CompiledLane& lane, const CompiledCode& code, LaneGroup group, Plan plan) {
  u32 omitted = group.warps() > 1 ? LONGEST_PERIOD / 4 * 3 : 0;
  Period period(plan, omitted);
  for (bool goes_on = true; goes_on;) {
    goes_on = !LaneGroup().any(can_run(lane.vm) && lane.segment == INTERPRETER) || interpret(lane, code, period);
    goes_on = !group.any(!goes_on);
    period.catch_up(group);
    // If a lane is starving, segments run even though others are still being interpreted.
    if (!goes_on && plan == Plan::AllAtOnce) {
      Period extra(plan, omitted);
      run_segments(lane, code, group, extra);
    }
    goes_on = goes_on && run_segments(lane, code, group, period);
  }
  return period.turns() - omitted;
}

extern "C" __global__ void run_compiled_slice(Job* job, u32 first_block) {
  constexpr u32 STEPS_IN_A_TURN = PIECE_OF_WORK_IN_A_WARP / LONGEST_PERIOD;  // since one turn can run a whole loop
  CompiledLane lane;
  Vm& vm = lane.vm;
  const CompiledCode code = job->compiled;
  const LaneGroup group(blockDim.x > SMALL_BLOCK_LANES);
  begin_slice(lane, *job, group, first_block);
  lane.segment = INTERPRETER, lane.compiled_steps = 0;
  u32 turns = 0, turns_passed_over = 0;
  for (Plan plan; (plan = serve_lanes(lane, *job, group, turns, turns_passed_over)) != Plan::Stop;) {
    bool loaded = can_run(vm);
    if (loaded) refuel(vm), lane.segment = renew_segment(vm, code, lane.segment);
    i64 steps_before = vm.steps();
    turns = run_period(lane, code, group, plan);
    u64 steps = loaded ? vm.steps() - steps_before : 0;
    u32 length = group.maximum(larger(turns, u32(smaller<u64>(steps / STEPS_IN_A_TURN, LONGEST_PERIOD))));
    turns_passed_over = loaded && !steps ? length : 0;
    lane.steps += steps;
  }
  if (lane.takes_tasks) atomic_add(&job->slice.counts.compiled, lane.compiled_steps);
  end_slice(lane, *job);
}

}  // namespace snek
