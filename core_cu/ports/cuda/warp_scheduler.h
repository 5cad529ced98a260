// Decides what the lanes of a LaneGroup do. Lanes that take the same path share the cost of each instruction, so the
// scheduler keeps them together: they run in an agreed order, collect at the same time, and take new tasks in groups.
//
// In a turn, some of the lanes run one block of instructions. A period is up to 512 turns. Between periods,
// serve_lanes() collects garbage, reports results and hands out new tasks.
#pragma once

#include "ports/cuda/lane_group.h"
#include "runtime/lane.h"
#include "runtime/ranks.h"

namespace snek {

constexpr u32 LONGEST_PERIOD = 512, TURNS_TO_STARVE = 8 * LONGEST_PERIOD;

INLINE bool has_finished(const Vm& vm) { return vm.status == Status::Returned || vm.status == Status::Raised; }

// Gives consecutive tasks to the warp's idle lanes. Returns whether any tasks remain in the queue.
INLINE bool take_tasks(Vm& vm, Job& job, bool takes_tasks) {
  u32 lane = threadIdx.x % WARP_LANES, idle = __ballot_sync(ALL_LANES, takes_tasks && vm.status == Status::Idle);
  u64 first = lane == 0 && idle ? atomic_add(&job.queue.next, __popc(idle)) : 0;
  first = __shfl_sync(ALL_LANES, first, 0);
  u64 task = first + __popc(idle & ((1u << lane) - 1));
  if (idle >> lane & 1 && task < job.queue.end) start_task(vm, job, task);
  return !idle || first + __popc(idle) < job.queue.end;
}

// What a lane keeps from one period to the next.
struct Lane {
  Vm vm;
  u64 number, deadline, steps;
  RefillStatistics refill;
  u32 turns_starved;
  bool takes_tasks;  // whether it takes tasks at all
  bool is_idle, tasks_left;
};

enum class Plan { Stop, InOrder, AllAtOnce };

// Runs after a period of `turns` turns. It does the lanes' work other than instructions, and plans the next period.
static FN Plan serve_lanes(Lane& lane, Job& job, LaneGroup group, u32 turns, u32 turns_passed_over) {
  Vm& vm = lane.vm;
  lane.turns_starved = turns_passed_over ? lane.turns_starved + turns_passed_over : 0;
  RefillStatistics& refill = lane.refill;
  if (!lane.is_idle) refill.age += turns;
  refill.wasted += turns * group.count(lane.takes_tasks && lane.is_idle);
  if (job.slice.enough_idle_warps && atomic_read(&job.slice.counts.idle_warps) >= job.slice.enough_idle_warps)
    lane.deadline = smaller(lane.deadline, nanoseconds() + job.slice.grace);
  bool last = turns && group.any(nanoseconds() >= lane.deadline);
  // A lane that starts a task alone stays out of step with the others. So finished lanes wait, until the waiting has
  // cost as much as running out of step would.
  bool is_idle = has_finished(vm) || vm.status == Status::Idle;
  refill.longest = group.maximum(larger(refill.longest, is_idle ? refill.age : 0));
  bool refills = last || !group.any(!is_idle && !is_waiting(vm, job)) ||
                 refill.wasted > u64(job.tuning.refill_threshold * group.warps()) * refill.longest;
  if (group.any(vm.status == Status::NeedsMemory) && vm.status == Status::Running && is_mostly_full(vm))
    request_optional_collection(vm);
  __syncwarp();
  if (vm.status != Status::Idle && (refills || !is_idle) && !can_run(vm)) serve_lane(vm, job);
  if (last) return Plan::Stop;
  if (refills) {
    if (vm.status == Status::Idle) refill.age = 0;
    refill.wasted = refill.longest = 0;
    if (lane.tasks_left) lane.tasks_left = take_tasks(vm, job, lane.takes_tasks);
    __syncwarp();
    if (vm.status == Status::NeedsInput) serve_lane(vm, job);
  }
  lane.is_idle = has_finished(vm) || vm.status == Status::Idle;
  if (!group.any(vm.status == Status::Idle ? lane.takes_tasks && lane.tasks_left : !is_waiting(vm, job)))
    return Plan::Stop;
  // In rank order, a lane in an endless loop could starve the others, so once a lane has waited too long, all run.
  bool starving = group.any(lane.turns_starved >= TURNS_TO_STARVE);
  return job.lanes.run_same_program && !starving ? Plan::InOrder : Plan::AllAtOnce;
}

// Counts the turns of a period and picks the lanes for each, using a single machine register. Its low bits are a mask
// of the bits in which a lane's rank must match the leader's, and its high bits count the turns.
class Period {
 public:
  // It is so many turns shorter than the longest, and turns() includes those.
  INLINE explicit Period(Plan plan, u32 omitted = 0)
      : bits_((plan == Plan::InOrder ? RANK_PC | 1 : 1) + ONE_TURN * (1 + omitted)) {}

  INLINE bool has_turns_left() const { return bits_ < -ONE_TURN; }
  INLINE void end_turn() { bits_ += ONE_TURN; }
  INLINE void catch_up(LaneGroup group) { bits_ = group.maximum(bits_); }
  INLINE u32 turns() const { return bits_ / ONE_TURN; }
  INLINE bool picks(u32 rank, u32 leader) const { return ((rank ^ leader) & bits_) % ONE_TURN == 0; }

 private:
  static constexpr u32 ONE_TURN = (u64(1) << 32) / LONGEST_PERIOD;
  u32 bits_;
};

INLINE void begin_slice(Lane& lane, Job& job, LaneGroup group, u32 first_block) {
  Vm& vm = lane.vm;
  lane.number = (u64(first_block + blockIdx.x) * blockDim.x + threadIdx.x) / WARP_LANES * job.lanes.per_warp +
                threadIdx.x % WARP_LANES;
  lane.takes_tasks = threadIdx.x % WARP_LANES < job.lanes.per_warp && lane.number < job.lanes.count;
  lane.deadline = nanoseconds() + job.slice.duration;
  lane.steps = lane.turns_starved = 0;
  lane.is_idle = lane.tasks_left = true;
  vm.status = Status::Idle;
  if (lane.takes_tasks) resume_lane(vm, job, lane.number);
  lane.refill = vm.status == Status::Idle ? RefillStatistics{} : vm.refill;
  lane.refill.wasted = group.maximum(u32(smaller(lane.refill.wasted, u64(~0u))));
}

INLINE void end_slice(Lane& lane, Job& job) {
  if (!lane.takes_tasks) return;
  if (threadIdx.x % WARP_LANES == 0) atomic_add(&job.slice.counts.idle_warps, 1);
  atomic_add(&job.slice.counts.steps, lane.steps);
  lane.vm.refill = lane.refill;
  suspend_lane(lane.vm, job, lane.number);
}

}  // namespace snek
