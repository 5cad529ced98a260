// Runs an embedded interpreter, which has no host to answer requests and no pool of blocks to grow into.
#include "ports/embedding/record.h"
#include "vm/dispatch.h"

namespace snek {

// An embedded heap never grows, so no size class is ever looked at.
INLINE void maintain_without_pool(Vm& vm) { maintain(vm, nullptr); }

FN void collect_now(Vm& vm) {
  for (request_optional_collection(vm); vm.status == Status::NeedsMemory || vm.status == Status::Collecting;)
    maintain_without_pool(vm);
}

// An embedded image handles imports itself and has no host functions, so the only request to serve is a sleep. Its
// steps have already been charged.
static FN void answer_request(Vm& vm) {
  if (vm.result.is(Kind::Tuple) && vm.resume.reason == Reason::Sleep) {
    Value until = tuple_items(vm, vm.result)[1];
    while (until.is_int() && i64(nanoseconds()) < until.as_int()) continue;
  }
  vm.result = none(), vm.answered = true, vm.status = Status::Running;
}

FN void run_to_end(Vm& vm, Value function, Value first, Value second, i64 steps) {
  vm.step_limit = steps, vm.reserve = steps + 1, vm.fuel = -1;
  vm.steps_at_collection = -1, vm.thrashing_collections = 0;
  vm.message = none(), vm.answered = vm.has_finalized_at_end = false;
  start_frames(vm, function, first, second);
  for (;;) {
    maintain_without_pool(vm);
    if (vm.status == Status::Running) {
      run_blocks<false>(vm);
    } else if (vm.status == Status::NeedsHost) {
      answer_request(vm);
    } else if ((vm.status == Status::Returned || vm.status == Status::Raised) && finalize_result(vm, AtEnd::Garbage)) {
      return;
    }
  }
}

}  // namespace snek
