// The CPU's form of the GPU's kernels. A slice has a thread for each lane, and runs while the host goes on.
#include <atomic>
#include <mutex>
#include <optional>

#include "ports/cpython/compiled_lanes.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/thread_pool.h"
#include "runtime/migration.h"

namespace snek {

// A lane looks at the clock after about this many steps, or after a chunk of short tasks.
constexpr i64 STEPS_BETWEEN_CHECKS = 1 << 13;
// Taking a task from a queue that other cores also use costs as much as running a very short one. So while its tasks
// take less than this in all, a lane takes more and more of them at once.
constexpr u64 CHUNK_NANOSECONDS = 20000;

class RunningSlice {
 public:
  RunningSlice(Job& job, u64 threads, bool blocks)
      : job_(job),
        threads_(threads),
        due_(nanoseconds() + job.slice.duration),
        deadline_(due_ + (blocks ? 0 : job.slice.overtime)) {
    // Only the first `threads` of the running lanes take new tasks, and the busy ones count towards that number.
    for (u64 lane = 0; lane < job.lanes.count; lane++) {
      if (!job.slice.number) record_of(job, lane).status = Status::Idle;
      if (record_of(job, lane).status != Status::Idle) lanes_.push_back(lane);
    }
    u64 wanted = smaller(threads, u64(lanes_.size() + job.queue.end));
    for (u64 lane = 0; lane < job.lanes.count && lanes_.size() < wanted; lane++) {
      if (record_of(job, lane).status == Status::Idle) lanes_.push_back(lane);
    }
    work_.emplace(u32(lanes_.size()), blocks, [this](u32 part) { run_lane(lanes_[part], part < threads_); });
    if (blocks) work_->help();
  }
  ~RunningSlice() { stop(); }

  void stop() { is_ending_ = true; }
  bool has_ended() { return work_->wait(0); }
  bool is_overdue() const { return !is_ending_ && nanoseconds() >= due_; }

  // Ends the slice once it is due. The lanes then stop soon, so it waits a little for them even if it was not to wait.
  bool wait(double seconds) {
    constexpr double SECONDS_TO_STOP = 0.0003;
    double until_due = larger(double(i64(due_ - nanoseconds())) / 1e9, 0.0);
    if (until_due > seconds) return work_->wait(seconds);
    if (work_->wait(until_due)) return true;
    return stop(), work_->wait(larger(seconds - until_due, SECONDS_TO_STOP));
  }

 private:
  // The entries of the run queue that a lane has taken, and has yet to start.
  struct Chunk {
    u64 next = 0, end = 0, size = 1;
  };

  bool take_task(Vm& vm, Chunk& chunk, bool was_quick) {
    RunQueue& queue = job_.queue;
    if (chunk.next == chunk.end) {
      if (take_returned_task(vm)) return chunk.size = 1, true;
      // A chunk holds only plain tasks, and none comes near the end, where it would leave other lanes idle.
      u64 next = atomic_read(&queue.next);
      bool is_plain =
          queue.returned && next >= queue.arrival_count && queue.end == queue.arrival_count + queue.plain_count;
      bool has_plenty = next + 4 * MAX_CHUNK * job_.lanes.count < queue.end;
      chunk.size = was_quick && is_plain && has_plenty ? smaller(2 * chunk.size, u64(MAX_CHUNK)) : 1;
      chunk.next = atomic_add(&queue.next, chunk.size);
      chunk.end = larger(chunk.next, smaller(chunk.next + chunk.size, queue.end));
      if (chunk.next == chunk.end) return false;
    }
    return start_task(vm, job_, chunk.next++), true;
  }

  bool take_returned_task(Vm& vm) {
    RunQueue& queue = job_.queue;
    if (!has_returned_tasks_) return false;
    std::lock_guard lock(mutex_);
    if (!queue.returned_count) return has_returned_tasks_ = false;
    return start_plain_task(vm, job_, queue.returned[--queue.returned_count]), true;
  }

  // The rest of a chunk must not wait behind a long task. If lanes have already gone idle, the host deals it out again.
  void return_tasks(Chunk& chunk) {
    RunQueue& queue = job_.queue;
    if (chunk.next == chunk.end) return;
    std::lock_guard lock(mutex_);
    while (chunk.next < chunk.end)
      queue.returned[queue.returned_count++] = queue.first_new + --chunk.end - queue.arrival_count;
    has_returned_tasks_ = true;
    if (atomic_read(&job_.slice.counts.idle_warps)) stop();
  }

  // A job's tasks tend to be alike. So one task in eight is sampled, and its heap grows through each size class. The
  // other heaps, if they grow at all, go straight to the class that the samples reached, and are copied only once.
  static bool is_sampled(const Vm& vm) { return vm.task * 0x9e3779b97f4a7c15 >> 61 == 0; }

  void choose_block(Vm& vm, u64 lane) {
    const u64* samples = job_.lanes.sampled_classes;
    u32 usual = is_sampled(vm) ? 0 : u32(smaller(atomic_read(samples), atomic_read(samples + 1)));
    bool is_larger = usual > vm.next_size_class && capacity_of(vm, usual - 1) < vm.heap_limit;
    if (is_larger && i64(atomic_read(&job_.size_classes[usual].available)) > 0) vm.next_size_class = u8(usual);
    vm.next_block = u32(lane);
  }

  void record_final_heap(const Vm& vm) {
    u64* samples = job_.lanes.sampled_classes;
    atomic_add(&job_.slice.counts.ended_block_words, vm.top);
    if (is_sampled(vm)) atomic_exchange(samples + 1, atomic_exchange(samples, vm.size_class));
  }

  // Runs the task for a short while, and gives the steps that it took.
  u64 run_briefly(Vm& vm, u64 lane, CompiledProgress& compiled) {
    if (vm.status == Status::NeedsBlock) choose_block(vm, lane);
    serve_lane(vm, job_);
    i64 steps = 0;
    if (vm.status == Status::Running && vm.fuel >= 0) {
      i64 before = vm.steps();
      if (job_.compiled.entries) {
        run_with_segments(vm, compiled);
      } else {
        job_.tuning.single_steps ? step_on_host(vm) : run_on_host(vm);
      }
      steps = vm.steps() - before;
    }
    if (vm.size_class && vm.status == Status::Returned) record_final_heap(vm);
    if (vm.status == Status::Returned && !job_.tuning.single_steps) serve_lane(vm, job_);
    return u64(steps);
  }

  void run_lane(u64 lane, bool takes_tasks) {
    Vm vm;
    resume_lane(vm, job_, lane);
    Chunk chunk;
    CompiledProgress compiled;
    u64 started = nanoseconds(), checked = started, steps = 0, steps_when_checked = 0;
    for (bool was_quick = false;;) {
      if (vm.status == Status::Idle && (!takes_tasks || !take_task(vm, chunk, was_quick))) {
        if (takes_tasks && atomic_add(&job_.slice.counts.idle_warps, 1) + 1 == job_.slice.enough_idle_warps) stop();
        break;
      }
      steps += run_briefly(vm, lane, compiled);
      // A lane that needs the host ends the slice for all lanes, so that the host can serve it at once.
      bool needs_host = is_waiting(vm, job_);
      if (needs_host) stop();
      bool is_short = steps - steps_when_checked < STEPS_BETWEEN_CHECKS && !vm.size_class;
      if (chunk.next < chunk.end && is_short && !needs_host) continue;
      return_tasks(chunk);
      u64 now = nanoseconds();
      was_quick = vm.status == Status::Idle && now - checked < CHUNK_NANOSECONDS;
      checked = now, steps_when_checked = steps;
      if (is_ending_ || now >= deadline_ || job_.tuning.single_steps) break;
    }
    atomic_add(&job_.slice.counts.steps, steps);
    atomic_add(&job_.slice.counts.compiled, compiled.steps);
    atomic_add(&job_.slice.counts.working, nanoseconds() - started);
    if (vm.status != Status::Idle && vm.next_size_class)
      atomic_add(&job_.slice.counts.busy_block_words, larger(vm.top, vm.initial_heap_words));
    suspend_lane(vm, job_, lane);
  }

  Job& job_;
  const u64 threads_, due_, deadline_;
  std::vector<u64> lanes_;  // those that have a task or will find one
  std::atomic<bool> is_ending_ = false, has_returned_tasks_ = false;
  std::mutex mutex_;  // for RunQueue::returned
  std::optional<ParallelWork> work_;
};

static RunningSlice* slice_in(PyObject* capsule) {
  return static_cast<RunningSlice*>(PyCapsule_GetPointer(capsule, "slice"));
}

PyObject* expect_slice(PyObject*, PyObject* args) {
  unsigned int threads;
  return PyArg_ParseTuple(args, "I", &threads) ? (expect_parallel_work(threads), Py_NewRef(Py_None)) : nullptr;
}

PyObject* start_slice(PyObject*, PyObject* args) {
  unsigned long long address, threads;
  int blocks;
  if (!PyArg_ParseTuple(args, "KKp", &address, &threads, &blocks)) return nullptr;
  std::unique_ptr<RunningSlice> slice;
  {
    GilRelease without_gil;
    slice = std::make_unique<RunningSlice>(*reinterpret_cast<Job*>(address), threads, blocks);
  }
  PyObject* capsule = PyCapsule_New(slice.get(), "slice", [](PyObject* dropped) { delete slice_in(dropped); });
  if (capsule) slice.release();
  return capsule;
}

PyObject* wait_for_slice(PyObject*, PyObject* args) {
  PyObject* capsule;
  double seconds;
  RunningSlice* slice = PyArg_ParseTuple(args, "Od", &capsule, &seconds) ? slice_in(capsule) : nullptr;
  if (!slice) return nullptr;
  bool has_ended = slice->has_ended();
  if (!has_ended && (seconds > 0 || slice->is_overdue())) {
    GilRelease without_gil;
    has_ended = slice->wait(seconds);
  }
  return PyBool_FromLong(has_ended);
}

PyObject* stop_slice(PyObject*, PyObject* args) {
  PyObject* capsule;
  RunningSlice* slice = PyArg_ParseTuple(args, "O", &capsule) ? slice_in(capsule) : nullptr;
  return slice ? (slice->stop(), Py_NewRef(Py_None)) : nullptr;
}

PyObject* export_tasks(PyObject*, PyObject* args) {
  unsigned long long address;
  if (!PyArg_ParseTuple(args, "K", &address)) return nullptr;
  Job& job = *reinterpret_cast<Job*>(address);
  for (Vm* record = job.lanes.records; record < job.lanes.records + job.lanes.count; record++) {
    if (const Departure* departure = begin_export(*record, job))
      copy_for_export(*record, job, *departure, 0, 1), end_export(*record, job);
  }
  return Py_NewRef(Py_None);
}

}  // namespace snek
