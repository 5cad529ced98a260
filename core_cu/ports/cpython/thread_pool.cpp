// The thread pool behind parallel_for(). Starting a thread costs as much as copying a megabyte, so idle threads wait a
// moment for more work before they exit.
#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "ports/cpython/threads.h"

namespace snek {

class ThreadPool {
 public:
  // Runs the work on this thread, and on up to `others` pool threads that join in before it returns.
  void run(u32 others, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (work_) return lock.unlock(), work();
    for (; members_ < others; members_++) std::thread([this] { serve(); }).detach();
    work_ = &work, places_ = others;
    lock.unlock();
    called_.notify_all();
    work();
    lock.lock();
    places_ = 0;
    done_.wait(lock, [&] { return !working_; });
    work_ = nullptr;
  }

  const pid_t process = getpid();

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (called_.wait_for(lock, std::chrono::milliseconds(50), [&] { return places_ > 0; })) {
      const std::function<void()>& work = *work_;
      places_--, working_++;
      lock.unlock();
      work();
      lock.lock();
      if (!--working_) done_.notify_all();
    }
    members_--;
  }

  std::mutex mutex_;
  std::condition_variable called_, done_;
  const std::function<void()>* work_ = nullptr;
  u32 members_ = 0, places_ = 0, working_ = 0;
};

// Never destroyed, since its threads may outlast the interpreter. A forked process has none of them, and starts anew.
static ThreadPool& thread_pool() {
  static std::atomic<ThreadPool*> current;
  if (!current || current.load()->process != getpid()) current = new ThreadPool;
  return *current;
}

void parallel_for(u64 count, u64 piece, const std::function<void(u64, u64)>& work) {
  constexpr u64 MAX_THREADS = 16;
  if (count <= piece) return work(0, count);
  static const u64 cores = smaller(larger(u64(std::thread::hardware_concurrency()), u64(1)), MAX_THREADS);
  std::atomic<u64> next = 0;
  thread_pool().run(u32(smaller((count - 1) / piece + 1, cores) - 1), [&] {
    for (u64 first; (first = next.fetch_add(piece)) < count;) work(first, smaller(first + piece, count));
  });
}

}  // namespace snek
