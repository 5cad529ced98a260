// The host's threads.
#pragma once

#include <atomic>
#include <functional>

#include "runtime/lane.h"

namespace snek {

// The CPU's counterpart of the GPU kernel. It runs one time slice, with a thread for each lane.
void run_slice_on_threads(Job& job);

// Calls work(first, end) for each piece of [0, count), on several cores. It must not throw.
void parallel_for(u64 count, u64 piece, const std::function<void(u64, u64)>& work);

}  // namespace snek
