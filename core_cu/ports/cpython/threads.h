// The CPU's counterpart of the kernel: a thread for each lane, for one slice of time.
#pragma once

#include "tasks/job.h"

namespace snek {

void run_slice_on_threads(Job& job);

}  // namespace snek
