#include "ports/cpython/threads.h"

#include <chrono>
#include <thread>

#include "image/session.h"

namespace snek {

using Clock = std::chrono::steady_clock;

// Reading the clock costs as much as a very short task.
constexpr u32 TASKS_BETWEEN_CLOCKS = 16;

// A lane that needs the host ends the slice for all lanes, so that the host can serve it at once.
static void run_lane(Job& job, u64 lane, Clock::time_point deadline, std::atomic<bool>& ending) {
  Vm vm;
  resume_lane(vm, job, lane);
  for (u32 short_tasks = 0;;) {
    if (vm.status == Status::Idle) {
      u64 task = atomic_add(&job.queue.next, 1);
      if (task >= job.queue.end) break;
      start_task(vm, job, task);
    }
    serve_lane(vm, job);
    if (is_waiting(vm, job)) ending = true;
    if (vm.status == Status::Running && vm.fuel >= 0) run_on_host(vm);
    if (vm.status == Status::Returned) serve_lane(vm, job);
    if (vm.status == Status::Idle && vm.final_steps < 1000 && ++short_tasks % TASKS_BETWEEN_CLOCKS) continue;
    if (ending || Clock::now() >= deadline) break;
  }
  suspend_lane(vm, job, lane);
}

void run_slice_on_threads(Job& job) {
  Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(job.slice.duration);
  std::atomic<bool> ending = false;
  std::vector<std::thread> threads;
  for (u64 lane = 1; lane < job.lanes.count; lane++)
    threads.emplace_back(run_lane, std::ref(job), lane, deadline, std::ref(ending));
  run_lane(job, 0, deadline, ending);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace snek
