// The hot loop for an interpreter that keeps in step with no other.
#pragma once

#include "vm/hot_loop.h"

namespace snek {

// Runs instructions until the fuel is gone or the status changes, or just one.
template <bool ONE_STEP>
static FN void run_blocks(Vm& vm) {
  Hot hot;
  hot.image = vm.image;
  hot.load(vm);
  for (bool running = true; running;) {
    Exit exit = run_block<ONE_STEP>(vm, hot);
    running = (LIKELY(exit == Exit::Jumped) || finish_block(vm, hot, exit)) && hot.has_fuel() && !ONE_STEP;
  }
  hot.store(vm);
}

}  // namespace snek
