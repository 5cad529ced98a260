// The natives with which a task lowers its own limit, sets an alarm, and ends at once.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "runtime/job.h"

namespace snek {

// Has the interpreter stop for fuel after this instruction, when it will see its new limits.
INLINE void empty_tank(Vm& vm, i64 steps) { vm.fuel = -1, vm.reserve = vm.step_limit - steps + 1; }

// begin_measured(max_steps) lowers the task's limit on steps, and has its peak memory measured.
static FN Value begin_measured(Vm& vm, Args args) {
  if (!vm.job || !args[0].is_int() || args[0].as_int() < 0) return defer();
  i64 steps = vm.steps();
  vm.step_limit = smaller(vm.step_limit, args[0].as_int());
  empty_tank(vm, steps);
  vm.peak_words = larger(vm.peak_words, larger(vm.top, 1u));
  vm.limit = u32(smaller(u64(vm.limit), measured_limit(vm.top)));
  return none();
}

// set_alarm(steps) has deliver_alarm() of the prelude called after so many more steps, or never if that is 0. It gives
// the steps that were left until the last alarm, or 0 if there was none.
static FN Value set_alarm(Vm& vm, Args args) {
  if (!args[0].is_int() || args[0].as_int() < 0) return defer();
  i64 steps = vm.steps(), left = vm.signal_step ? larger<i64>(vm.signal_step - steps, 1) : 0;
  vm.signal_step = args[0].as_int() ? steps + args[0].as_int() : 0;
  empty_tank(vm, steps);
  return small_int(left);
}

static FN Value has_alarm(Vm& vm, Args) { return boolean(vm.signal_step); }

// end_task(error) ends the task with that exception, or with no value if it is None. No handler or finalizer runs.
static FN Value end_task(Vm& vm, Args args) {
  bool is_fit = args[0].is_none() ? vm.task < FIRST_SUBTASK : has_type(vm, args[0], Type::BaseException);
  if (!vm.job || !is_fit) return defer();
  vm.result = args[0], vm.status = args[0].is_none() ? Status::Returned : Status::Raised;
  vm.has_finalized_at_end = true;
  return signalling(Signal::Pause);
}

NATIVE_TABLE(task_control, {"begin_measured", begin_measured, 1, 1}, {"set_alarm", set_alarm, 1, 1},
             {"has_alarm", has_alarm, 0, 0}, {"end_task", end_task, 1, 1});

}  // namespace snek
