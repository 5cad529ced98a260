#include "vm/finalizers/finalizers.h"

#include "objects/classes/class.h"
#include "vm/calls/call.h"

namespace snek {

FN void set_finalizing(Vm& vm, Finalizing state) {
  bool was_at_limit = vm.limit >= usable_heap_limit(vm);
  vm.finalizing = state;
  u32 room = was_at_limit ? smaller(capacity_of(vm, vm.size_class), usable_heap_limit(vm)) : vm.limit;
  vm.limit = larger(vm.top, room);
}

FN Value watch_if_finalized(Vm& vm, Value instance) {
  bool is_finalized = read<Class>(vm, class_of(vm, instance))->flags & Class::FINALIZED;
  return is_finalized ? call_runtime(vm, Name::watch_object, instance) : instance;
}

INLINE bool is_suspended_generator(const Vm& vm, Value value) {
  return value.is_private(Kind::Generator) && view<Generator>(vm, value)->state == Generator::Suspended;
}

FN Value release_iterator(Vm& vm, Value iterator, bool is_source_unknown) {
  constexpr u32 LATEST_SEARCHED = 64;
  if (is_suspended_generator(vm, iterator) && view<Generator>(vm, iterator)->flags & Generator::UNSTORED)
    return call_runtime(vm, Name::finalize_object, iterator);
  if (!is_source_unknown && !may_hold_generator(iterator)) return none();
  Items objects = list_items(vm, watched(vm, WATCHED_OBJECTS));
  NO_UNROLL
  for (u32 index = objects.length; index-- > objects.length - smaller(objects.length, LATEST_SEARCHED);) {
    if (is_suspended_generator(vm, objects[index])) return call_runtime(vm, Name::finalize_soon);
  }
  return none();
}

FN Value check_resize(Vm& vm) {
  Value key = watched(vm, WATCHED_RESIZED), function = runtime_global(vm, Name::check_resize);
  watched(vm, WATCHED_RESIZED) = vm.checkpoints = none();
  if (!function.is(Kind::Function)) return raise_error(vm, Type::TypeError, "the prelude's check_resize was replaced");
  return enter_function(vm, {function, {&key, 1, 1}, empty_tuple()}, Continuation::Repeat, none());
}

FN bool finalize_for_memory(Vm& vm) {
  if (!has_finalizers(vm) || vm.finalizing == Finalizing::Busy || vm.resume_status != Status::Running) return false;
  if (vm.finalizing == Finalizing::FreedNothing) return vm.finalizing = Finalizing::Idle, false;
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0);
#endif
  set_finalizing(vm, Finalizing::Busy);
  vm.pc++;
  // Entering the function directly keeps the natives, and their use of the device's stack, out of this chain of calls.
  Value function = runtime_global(vm, Name::finalize_for_memory);
  Value outcome = function.is(Kind::Function) ? again() : error();
  while (outcome == again()) outcome = enter_function(vm, {function, {}, empty_tuple()}, Continuation::Repeat, none());
  if (!outcome.failed()) return vm.status = Status::Running, true;
  vm.pc--, vm.exception = none();
  set_finalizing(vm, Finalizing::Idle);
  return false;
}

}  // namespace snek
