#include "vm/finalizers/finalizers.h"

#include "bytecode/liveness.h"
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

// Clears and sets flags of the suspended generators among the latest watched objects. Returns the union of the flags
// that they had, which includes WATCHED if there is any.
static FN u8 flag_latest_generators(Vm& vm, u8 cleared, u8 set) {
  constexpr u32 LATEST = 64;
  Items objects = list_items(vm, watched(vm, WATCHED_OBJECTS));
  u8 found = 0;
  NO_UNROLL
  for (u32 index = objects.length - smaller(objects.length, LATEST); index < objects.length; index++) {
    if (!is_suspended_generator(vm, objects[index])) continue;
    u8& flags = own<Generator>(vm, objects[index])->flags;
    found |= flags, flags = u8((flags & ~cleared) | set);
  }
  return found;
}

FN Value release_iterator(Vm& vm, Value iterator, bool is_source_unknown) {
  if (is_suspended_generator(vm, iterator) && view<Generator>(vm, iterator)->flags & Generator::UNSTORED)
    return call_runtime(vm, Name::finalize_object, iterator);
  if (!is_source_unknown && !may_hold_generator(iterator)) return none();
  return flag_latest_generators(vm, 0, 0) ? call_runtime(vm, Name::finalize_soon) : none();
}

FN void suspect_generators(Vm& vm) { flag_latest_generators(vm, 0, Generator::SUSPECTED); }

// Clears the running frame's temporaries, such as the failed instruction's operands, unless the handler needs them.
static FN Value clear_temporaries(Vm& vm, const Handler* handler) {
  const Code* code = code_of(vm, vm.frame);
  u64* scratch = NEED(allocate_scratch<u64>(vm, liveness_scratch_words(code)));
  NO_UNROLL
  for (u32 index = variable_registers(code, view<Tuple>(vm, code->local_names)); index < code->frame_size; index++) {
    Value& held = at(vm.frame, i32(index));
    if (held.is_private() && !(handler && is_live(vm, {code, handler->target, true}, index, scratch))) held = none();
  }
  return none();
}

FN Value finalize_suspected(Vm& vm, const Handler* handler) {
  Value function = runtime_global(vm, Name::finalize_and_raise), exception = vm.exception;
  bool can_call = function.is(Kind::Function) && vm.calls_left > 0 && !has_type(vm, exception, Type::Fatal) &&
                  !has_type(vm, exception, Type::MemoryError);
  if (!can_call || !(flag_latest_generators(vm, 0, 0) & Generator::SUSPECTED)) return boolean(false);
  CHECK(clear_temporaries(vm, handler));
  Value outcome = again();
  while (outcome == again())
    outcome = enter_function(vm, {function, {&exception, 1, 1}, empty_tuple()}, Continuation::Discard, none());
  if (outcome == retry()) return outcome;
  flag_latest_generators(vm, Generator::SUSPECTED, 0);
  return boolean(!outcome.failed());
}

FN Value check_resize(Vm& vm) {
  Value key = watched(vm, WATCHED_RESIZED), function = runtime_global(vm, Name::check_resize);
  watched(vm, WATCHED_RESIZED) = vm.checkpoints = none();
  if (!function.is(Kind::Function)) return raise_error(vm, Type::TypeError, "the prelude's check_resize was replaced");
  return enter_function(vm, {function, {&key, 1, 1}, empty_tuple()}, Continuation::Repeat, none());
}

FN bool interrupt_with(Vm& vm, Name name) {
#ifdef SNEK_STRESS
  vm.allocation_quota = ~u32(0);
#endif
  vm.pc++;
  // Entering the function directly keeps the natives, and their use of the device's stack, out of this chain of calls.
  Value function = runtime_global(vm, name);
  Value outcome = function.is(Kind::Function) ? again() : error();
  while (outcome == again()) outcome = enter_function(vm, {function, {}, empty_tuple()}, Continuation::Repeat, none());
  if (!outcome.failed()) return vm.status = Status::Running, true;
  vm.pc--, vm.exception = none();
  return false;
}

FN bool finalize_for_memory(Vm& vm) {
  if (!has_finalizers(vm) || vm.finalizing == Finalizing::Busy || vm.resume_status != Status::Running) return false;
  if (vm.finalizing == Finalizing::FreedNothing) return vm.finalizing = Finalizing::Idle, false;
  set_finalizing(vm, Finalizing::Busy);
  if (interrupt_with(vm, Name::finalize_for_memory)) return true;
  set_finalizing(vm, Finalizing::Idle);
  return false;
}

}  // namespace snek
