#include "ports/cpython/thread_pool.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace snek {

using Lock = std::unique_lock<std::mutex>;

// Waking a thread that sleeps can take longer than a small job does, above all in a virtual machine. So a thread polls
// for a moment before it sleeps, if what it waits for is about to come. It does not yield meanwhile, since on a busy
// machine that would cost it a whole turn of the system's scheduler.
constexpr u64 NANOSECONDS_FOR_WORK = 300'000, NANOSECONDS_FOR_OTHER_PARTS = 100'000;

// Releases the lock until the condition holds or the time has come.
template <class Condition>
static void poll_until(Lock& lock, u64 time, Condition holds) {
  lock.unlock();
  while (nanoseconds() < time) {
    if (holds() && lock.try_lock()) return;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  lock.lock();
}

static int current_core() {
#ifdef __linux__
  return sched_getcpu();
#else
  return -1;
#endif
}

// Starting a thread costs as much as copying a megabyte, so idle threads wait a moment for more work before they exit.
class ThreadPool {
 public:
  // Returns whether some thread will come for the work.
  bool add(ParallelWork& work, u32 threads) {
    Lock lock(mutex);
    queue_.push_back(&work), wanted_ += threads, has_work_ = true, expected_ = 0;
    bool has_threads = !threads || idle_ >= wanted_ || start_thread() || idle_;
    u32 sleepers = smaller(threads, wanted_ - smaller(wanted_, polling_));
    lock.unlock();
    wake(sleepers);
    return has_threads;
  }

  void expect(u32 threads) {
    Lock lock(mutex);
    expected_ = threads, expected_until_ = nanoseconds() + NANOSECONDS_FOR_WORK, callers_core_ = current_core();
    if (idle_ < threads) start_thread();
    lock.unlock();
    // That thread wakes the others, which would cost the caller a little for each.
    wake(1);
  }

  void run_part(ParallelWork& work, Lock& lock) {
    u32 part = work.taken_++;
    if (work.taken_ == work.parts_) queue_.erase(std::find(queue_.begin(), queue_.end(), &work));
    if (queue_.empty()) wanted_ = 0, has_work_ = false;
    lock.unlock();
    work.work_(part);
    lock.lock();
    if (++work.finished_ == work.parts_) work.all_finished_.notify_all();
  }

  const pid_t process = getpid();
  std::mutex mutex;

 private:
  void wake(u32 threads) { threads > 1 ? work_added_.notify_all() : threads ? work_added_.notify_one() : void(); }

  bool start_thread() {
    try {
      std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return false;
    }
    return idle_++, true;
  }

  // New threads start each other, so that the caller does not have to wait for that.
  void start_more(u32 wanted) {
    for (u32 started = 0; started < 2 && idle_ < wanted && start_thread();) started++;
  }

  // A thread that polled on the caller's core would only hold up the work.
  bool should_poll() const {
    return polling_ < expected_ && nanoseconds() < expected_until_ && current_core() != callers_core_;
  }

  void poll_for_work(Lock& lock) {
    start_more(expected_);
    if (++polling_ == 1) wake(expected_ - 1);
    poll_until(lock, expected_until_, [&] { return has_work_.load(std::memory_order_relaxed); });
    polling_--;
  }

  void serve() {
    Lock lock(mutex);
    while (work_added_.wait_for(lock, std::chrono::milliseconds(50), [&] { return has_work_ || should_poll(); })) {
      if (!has_work_) poll_for_work(lock);
      if (!has_work_) continue;
      idle_--, wanted_ -= wanted_ > 0;
      start_more(wanted_);
      run_part(*queue_.front(), lock);
      idle_++;
    }
    idle_--;
  }

  std::condition_variable work_added_;
  std::vector<ParallelWork*> queue_;    // the work that has parts left to take
  std::atomic<bool> has_work_ = false;  // whether there is any, for threads that poll without the lock
  u32 idle_ = 0, wanted_ = 0;           // the threads that have no part, and the parts that wait for one
  u32 polling_ = 0, expected_ = 0;      // the idle threads that are awake, and how many should be
  u64 expected_until_ = 0;
  int callers_core_ = -1;
};

// Never destroyed, since its threads may outlast the interpreter. A forked process has none of them, and starts anew.
static ThreadPool& thread_pool() {
  static std::atomic<ThreadPool*> current;
  if (!current || current.load()->process != getpid()) current = new ThreadPool;
  return *current;
}

ParallelWork::ParallelWork(u32 parts, bool will_help, std::function<void(u32)> work)
    : pool_(thread_pool()), work_(std::move(work)), parts_(parts) {
  if (parts && !pool_.add(*this, parts - will_help)) help();
}

ParallelWork::~ParallelWork() {
  if (pool_.process == getpid()) help();
}

void ParallelWork::help() {
  Lock lock(pool_.mutex);
  while (taken_ < parts_) pool_.run_part(*this, lock);
  auto has_finished = [&] { return finished_ == parts_; };
  if (!has_finished()) poll_until(lock, nanoseconds() + NANOSECONDS_FOR_OTHER_PARTS, has_finished);
  all_finished_.wait(lock, has_finished);
}

void expect_parallel_work(u32 threads) {
  if (threads) thread_pool().expect(threads);
}

bool ParallelWork::wait(double seconds) {
  Lock lock(pool_.mutex);
  auto has_finished = [&] { return finished_ == parts_; };
  return seconds > 0 ? all_finished_.wait_for(lock, std::chrono::duration<double>(seconds), has_finished)
                     : has_finished();
}

static std::atomic<u32> process_limit = ~0u;
static thread_local u32 call_limit = ~0u;

void limit_threads_of_process(u32 count) { process_limit = count; }
u32 limit_threads_of_call(u32 count) { return std::exchange(call_limit, count); }

u32 usable_threads() {
  constexpr u32 MAX_THREADS = 16;
  static const u32 installed = std::thread::hardware_concurrency();
  u32 cores = installed;
#ifdef CPU_COUNT
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  return larger(std::min({cores, MAX_THREADS, process_limit.load(), call_limit}), 1u);
}

void parallel_for(u64 count, u64 piece, const std::function<void(u64, u64)>& work) {
  if (count <= piece) return work(0, count);
  u64 cores = usable_threads();
  std::atomic<u64> next = 0;
  ParallelWork(u32(smaller((count - 1) / piece + 1, cores)), true, [&](u32) {
    for (u64 first; (first = next.fetch_add(piece)) < count;) work(first, smaller(first + piece, count));
  }).help();
}

}  // namespace snek
