// The GPU's kernels. The main one runs one interpreter in each lane for one time slice, as ports/cuda/warp_scheduler.h
// directs.
#include "ports/cuda/warp_scheduler.h"
#include "runtime/migration.h"
#include "vm/dispatch.h"

namespace snek {

// Runs a block of the lane's instructions if it is picked, and gives its rank afterwards.
INLINE u32 take_turn(Vm& vm, HotState& hot, u32 rank, bool is_picked) {
  Exit exit = Exit::Jumped;
  if (is_picked) {
    exit = run_block(vm, hot);
    rank = rank_of(hot);
  }
  if (LIKELY(exit == Exit::Jumped)) return rank;
  return finish_block(vm, hot, exit) ? rank_of(hot) : has_finished(vm) ? INACTIVE : WANTS_SERVICE;
}

// The dispatch loop is inlined in the kernel itself, where it has the most registers and saves none.
extern "C" __global__ void run_slice(Job* job, const u64* image, u32 first_block) {
  Lane lane;
  Vm& vm = lane.vm;
  begin_slice(lane, *job, LaneGroup(), first_block);
  HotState hot = {};
  hot.image = image;
  u32 turns = 0;
  bool passed_over = false;
  for (Plan plan; (plan = serve_lanes(lane, *job, LaneGroup(), turns, passed_over * LONGEST_PERIOD)) != Plan::Stop;) {
    bool loaded = can_run(vm);
    if (loaded) hot.load(vm);
    u32 rank = loaded ? rank_of(hot) : INACTIVE, fuel_mark = u32(hot.fuel());
    Period period(plan);
    for (; period.has_turns_left(); period.end_turn()) {
      u32 leader = warp_minimum(rank);
      if (leader == WANTS_SERVICE || leader == INACTIVE) break;
      rank = take_turn(vm, hot, rank, period.picks(rank, leader));
    }
    turns = period.turns();
    passed_over = loaded && u32(hot.fuel()) == fuel_mark;
    if (loaded) hot.store(vm), lane.steps += fuel_mark - u32(hot.fuel());
  }
  end_slice(lane, *job);
}

// Runs between slices, with a warp for each lane's record.
extern "C" __global__ void export_tasks(Job* job) {
  u64 lane = (u64(blockIdx.x) * blockDim.x + threadIdx.x) / WARP_LANES;
  u32 thread = threadIdx.x % WARP_LANES;
  if (lane >= job->lanes.count) return;
  Vm& record = job->lanes.records[lane];
  u64 departure = thread == 0 ? reinterpret_cast<u64>(begin_export(record, *job)) : 0;
  __syncwarp();
  if (!(departure = __shfl_sync(ALL_LANES, departure, 0))) return;
  copy_for_export(record, *job, *reinterpret_cast<const Departure*>(departure), thread, WARP_LANES);
  __syncwarp();
  if (thread == 0) end_export(record, *job);
}

}  // namespace snek
