// The host's threads, which run the CPU's lanes and the host's own bulk work.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>

#include "platform.h"

namespace snek {

class ThreadPool;

// Calls work(part) for each part, every one on a thread of its own if there are enough. The work must not throw.
class ParallelWork {
 public:
  // With `will_help`, one part is left for the caller, which must then call help().
  ParallelWork(u32 parts, bool will_help, std::function<void(u32)> work);
  ~ParallelWork();

  // Runs the parts that no other thread has taken, and waits for the rest.
  void help();

  // Whether all parts finished within this time.
  bool wait(double seconds);

 private:
  friend class ThreadPool;
  ThreadPool& pool_;
  const std::function<void(u32)> work_;
  const u32 parts_;
  u32 taken_ = 0;
  std::atomic<u32> finished_ = 0;
  std::condition_variable all_finished_;
};

// Has so many threads get ready for work that will come within a fraction of a millisecond.
void expect_parallel_work(u32 threads);

// How many threads may share the calling thread's bulk work, itself included. It follows the affinity and both limits.
u32 usable_threads();
void limit_threads_of_process(u32 count);
// This limit holds for the calling thread alone. It returns the one that it replaces.
u32 limit_threads_of_call(u32 count);

// Calls work(first, end) for each piece of [0, count), on several cores. It must not throw.
void parallel_for(u64 count, u64 piece, const std::function<void(u64, u64)>& work);

}  // namespace snek
