// The kernel: one interpreter in each lane, for one slice of time.
//
// A warp alternates between running instructions and serving its lanes. Lanes that take the same path share the cost of
// each instruction, so everything here tries to keep them together: they run in an agreed order, collect at the same
// time, and take new tasks in groups.
#include "tasks/job.h"
#include "vm/hot_loop.h"

namespace snek {

constexpr u32 ALL_LANES = ~0u;
constexpr u32 WANTS_SERVICE = 0, SITS_OUT = ~0u;  // in place of a lane's rank
constexpr u32 TURNS_BETWEEN_SERVICES = 512;
constexpr u32 PERIODS_TO_STARVE = 8;

INLINE u64 nanoseconds() {
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

INLINE u32 warp_minimum(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(ALL_LANES, value);
#else
  for (int distance = 16; distance; distance /= 2) value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
#endif
}

INLINE bool any_lane(bool condition) { return __any_sync(ALL_LANES, condition); }
INLINE bool has_finished(const Vm& vm) { return vm.status == Status::Returned || vm.status == Status::Raised; }

// Lanes that are deeper in calls, and then those earlier in the code, go first: the others wait where paths rejoin.
INLINE u32 rank_of(const Hot& hot, u32 depth_mask) {
  return ((u32(511 - smaller(hot.depth, 511)) << 22 & depth_mask) | (hot.pc_bits() >> 3 & 0x3fffff)) + 1;
}

// Returns the number of turns. `ran` says whether this lane had one.
static __device__ __noinline__ u32 run_period(Vm& vm, bool in_step, u32 depth_mask, bool& ran) {
  Hot hot = {};
  u32 rank = SITS_OUT, turn = 0;
  bool loaded = vm.status == Status::Running && vm.fuel >= 0, had_turn = false;
  if (loaded) hot.load(vm), rank = rank_of(hot, depth_mask);
  for (; turn < TURNS_BETWEEN_SERVICES; turn++) {
    u32 first = warp_minimum(rank);
    if (first == WANTS_SERVICE || first == SITS_OUT) break;
    if (rank == first || (!in_step && rank != SITS_OUT)) {
      had_turn = true;
      rank = run_block(vm, hot) ? rank_of(hot, depth_mask) : has_finished(vm) ? SITS_OUT : WANTS_SERVICE;
    }
  }
  if (loaded) hot.store(vm);
  ran = had_turn || !loaded;
  return turn;
}

// Gives the warp's idle lanes neighbouring tasks. Returns whether any are left after them.
INLINE bool take_tasks(Vm& vm, Job& job, bool employed) {
  u32 lane = threadIdx.x % 32, idle = __ballot_sync(ALL_LANES, employed && vm.status == Status::Idle);
  u64 first = lane == 0 && idle ? atomic_add(&job.next_task, __popc(idle)) : 0;
  first = __shfl_sync(ALL_LANES, first, 0);
  u64 task = first + __popc(idle & ((1u << lane) - 1));
  if (idle >> lane & 1 && task < job.task_count) start_task(vm, job, task);
  return !idle || first + __popc(idle) < job.task_count;
}

extern "C" __global__ void run_slice(Job* shared_job) {
  Job& job = *shared_job;
  u64 warp = (u64(blockIdx.x) * blockDim.x + threadIdx.x) / 32, lane = warp * job.lanes_per_warp + threadIdx.x % 32;
  bool employed = threadIdx.x % 32 < job.lanes_per_warp && lane < job.lane_count;
  u64 deadline = nanoseconds() + job.slice_nanoseconds;
  Vm vm;
  vm.status = Status::Idle;
  if (employed) resume_lane(vm, job, lane);
#ifdef LOCAL_WINDOW
  Value window[WINDOW_WORDS];
  Value* saved = vm.window;
  if (employed && vm.status != Status::Idle) {
    for (int i = 0; i < vm.window_limit - saved; i++) window[i] = saved[i];
    if (vm.frame) vm.frame = window + (vm.frame - saved);
    vm.window_limit = window + (vm.window_limit - saved);
  }
  vm.window = window;
#endif

  bool tasks_left = true, last = false;
  u32 age = 0;     // turns that this lane's task has taken
  u32 wasted = 0;  // turns that lanes have spent with nothing to do
  u32 periods_starved = 0;
  for (;;) {
    // A lane that starts alone runs alone, so finished lanes wait until waiting has cost as much as that would.
    bool resting = has_finished(vm) || vm.status == Status::Idle;
    u32 longest_task = ~warp_minimum(resting ? ~age : ~0u);
    bool refills = last || !any_lane(vm.status == Status::Running) || wasted / u32(job.patience) > longest_task;
    if (any_lane(vm.status == Status::NeedsMemory) && vm.status == Status::Running && is_mostly_full(vm))
      volunteer_collection(vm);
    __syncwarp();
    if (vm.status != Status::Idle && (refills || !resting) && (vm.status != Status::Running || vm.fuel < 0))
      serve_lane(vm, job);
    if (last) break;
    if (refills) {
      if (vm.status == Status::Idle) age = 0;
      wasted = 0;
      if (tasks_left) tasks_left = take_tasks(vm, job, employed);
      __syncwarp();
      if (vm.status == Status::NeedsInput) serve_lane(vm, job);
    }
    if (!any_lane(vm.status != Status::Idle && !is_waiting(vm, job)) &&
        !(tasks_left && any_lane(employed && vm.status == Status::Idle)))
      break;

    // Going in order could keep a lane behind an endless loop for ever, so now and then all go at once.
    bool ran, starving = any_lane(periods_starved >= PERIODS_TO_STARVE);
    u32 turns = run_period(vm, job.regrouping && !starving, job.regrouping == 1 ? ~0u : 0, ran);
    periods_starved = ran ? 0 : periods_starved + 1;
    if (!resting) age += turns;
    wasted += turns * __popc(__ballot_sync(ALL_LANES, employed && resting));
    last = any_lane(nanoseconds() >= deadline);
  }
#ifdef LOCAL_WINDOW
  if (employed && vm.status != Status::Idle) {
    for (int i = 0; i < vm.window_limit - window; i++) saved[i] = window[i];
    if (vm.frame) vm.frame = saved + (vm.frame - window);
    vm.window_limit = saved + (vm.window_limit - window);
    vm.window = saved;
  }
#endif
  if (employed) suspend_lane(vm, job, lane);
}

}  // namespace snek
