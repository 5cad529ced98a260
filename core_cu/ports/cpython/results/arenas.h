// Takes the page faults of CPython's new objects off the calling thread. Where faults are slow, as in a virtual
// machine, they cost as much as making the objects does.
#pragma once

#include <memory>
#include <vector>

#include "ports/cpython/thread_pool.h"

namespace snek {

// While one lives, the arenas that CPython's object allocator takes on this thread have been allocated ahead of time,
// and other threads have touched their pages. They still come from the usual arena allocator, which also frees them.
// It must be made and destroyed with the GIL held.
class ArenaPrefetch {
 public:
  ArenaPrefetch();
  ~ArenaPrefetch();

 private:
  static void* allocate(void* context, size_t size);
  void* next_arena();
  void prefetch();

  std::vector<char*> ready_, coming_;
  std::unique_ptr<ParallelWork> touching_;  // the pages of coming_
  size_t used_ = 0;
};

}  // namespace snek
