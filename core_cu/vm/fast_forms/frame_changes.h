// Entering and leaving frames, for the fast forms. Each try_x() function returns whether it applied. If it did not, it
// has changed nothing.
#pragma once

#include "vm/fast_forms/fast_step.h"
#include "vm/ops/special_results.h"

namespace snek {

// Fills in defaults, or gathers *args, for a call whose `count` arguments start at the register `base`.
INLINE bool try_bind(const FastStep& step, Value callee, u32 base, u32 count) {
  View<Function> function = step.heap.view<Function>(callee);
  View<Code> code = code_of(step.heap, function);
  u32 positional = code.load(&Code::positional_count);
  if (function.load(&Function::arity) != Function::NOT_SIMPLE) {
    u32 lacking = positional - count;
    if (count > positional || !has_defaults_for(step.heap, callee, lacking)) return false;
    View<Tuple> defaults = step.heap.view<Tuple>(function.load(&Function::defaults));
    step.load_registers(base + count, defaults, lacking, defaults.item_count() - lacking);
    return true;
  }
  if (!can_gather(code, count)) return false;
  Value rest = step.try_gather(Kind::Tuple, base + positional, count - positional);
  if (rest.is_empty()) return false;
  step.reg(base + positional) = rest;
  return true;
}

// Clears the registers of a new frame, other than its parameters. vm/finalizers/reachability.h says why.
INLINE void clear_variables(const FastStep& step, View<Function> function, u32 base) {
  bool gathers = function.load(&Function::arity) == Function::NOT_SIMPLE;
  u32 first = code_of(step.heap, function).load(&Code::positional_count) + gathers;
  NO_UNROLL
  for (u32 index = first; index < function.load(&Function::frame_size); index++) step.reg(base + index) = small_int(0);
}

// Calls a Function. Its frame begins at the arguments, so they need not be copied. For a call of __init__ on a new
// instance, `self` is the class to instantiate.
INLINE bool try_enter(const FastStep& step, CallRequest call) {
  auto [callee, self, base, count, bits] = call;
  Destination destination(bits);
  View<Function> function = step.heap.view<Function>(callee);
  Value code = function.load(&Function::code);
  u32 entry = function.load(&Function::entry), arity = function.load(&Function::arity);
  if (!self.is_empty()) base--, count++;
  if (!code.is_image() || !step.place.can_enter(base + function.load(&Function::frame_size))) return false;
  if (destination.continuation() == Continuation::Initialize) {
    self = try_new_instance(step.heap, self);
    if (self.is_empty()) return false;
    at(&step.reg(base), OWNER_SLOT) = self;
  }
  if (UNLIKELY(arity != count || step.heap.has_finalizers())) {
    if (arity != count && !try_bind(step, callee, base, count)) return false;
    if (step.heap.has_finalizers()) clear_variables(step, function, base);
  }
  step.place.enter(base, destination, code.offset() + entry);
  at(step.place.frame, FUNCTION_SLOT) = callee;
  if (!self.is_empty()) step.reg(0) = self;
  return true;
}

INLINE bool try_return(const FastStep& step, Value result) {
  HotState& hot = step.place;
  ReturnAddress address = return_address_of(hot.frame);
  Destination destination = address.destination();
  Continuation continuation = destination.continuation();
  if (address.pc() & PRIVATE_PC) return false;
  if (UNLIKELY(!destination.is_unchecked(Continuation::Store))) {
    if (!is_valid_result(step.heap, destination.special(), result)) return false;
    if (continuation == Continuation::Branch || continuation == Continuation::Truth) {
      if (!result.is(Kind::Bool) && !result.is_int()) return false;
      result = boolean((result.is_int() ? result.bits != 0 : result.as_bool()) == destination.flag());
    } else if (continuation == Continuation::Initialize && result.is_none()) {
      result = at(hot.frame, OWNER_SLOT);
    } else if (continuation == Continuation::Operator ? result == not_implemented()
                                                      : continuation > Continuation::Discard) {
      return false;
    }
    if (continuation == Continuation::Discard || continuation == Continuation::Branch) {
      hot.leave(address);
      if (continuation == Continuation::Branch && result.as_bool()) hot.jump(hot.last().jump());
      return true;
    }
  }
  hot.leave(address);
  step.reg(destination.target()) = result;
  return true;
}

INLINE bool can_leave(const HotState& hot, ReturnAddress address, Continuation continuation) {
  return address.destination().is_unchecked(continuation) && !(address.pc() & PRIVATE_PC) && hot.in_image();
}

// Saves the running frame in a generator, and goes back to the caller with a value.
INLINE void suspend_frame(const FastStep& step, Value generator, ReturnAddress address, Value result) {
  step.save_registers(step.heap.own<Generator>(generator), 0, step.instruction.c());
  step.place.leave(address);
  step.reg(address.destination().target()) = result;
}

INLINE bool try_start_generator(const FastStep& step) {
  ReturnAddress address = return_address_of(step.place.frame);
  u32 flags = code_of(step.heap, step.running()).load(&Code::flags) & (Code::GENERATOR | Code::FINALIZED);
  if (flags != Code::GENERATOR || !can_leave(step.place, address, Continuation::Store)) return false;
  Value generator = try_new_generator(step.heap, step.function(), step.place.pc, step.instruction.c());
  if (generator.is_empty()) return false;
  suspend_frame(step, generator, address, generator);
  return true;
}

// Yields or returns from a generator. The caller must be a `for` loop, which jumps if it gets an item, or a `yield
// from`, which jumps if the generator finishes.
INLINE bool try_leave_generator(const FastStep& step, Value item, bool finishes) {
  HotState& hot = step.place;
  ReturnAddress address = return_address_of(hot.frame);
  Value generator = at(hot.frame, OWNER_SLOT);
  bool was_sent = address.destination().continuation() == Continuation::Send;
  if (!can_leave(hot, address, was_sent ? Continuation::Send : Continuation::Next) || !generator.is_private())
    return false;
  if (finishes) {
    if (!was_sent && !item.is_none()) return false;  // the loop may have to pass the value on
    step.heap.own<Generator>(generator).store(&Generator::state, Generator::Finished);
    hot.leave(address);
    if (was_sent) step.reg(address.destination().target()) = item;
  } else {
    mark_suspended(step.heap, generator, hot.pc, step.instruction.c());
    suspend_frame(step, generator, address, item);
  }
  if (finishes == was_sent) hot.jump(hot.last().jump());
  return true;
}

// Sends None to a private generator.
INLINE bool try_resume(const FastStep& step, Value value, Destination destination) {
  HotState& hot = step.place;
  Owned<Generator> generator = step.heap.own<Generator>(value);
  u32 base = step.free_register(), resume_at = generator.load(&Generator::resume_at);
  Generator::State state = generator.load(&Generator::state);
  if (state > Generator::Suspended || resume_at & PRIVATE_PC || !hot.can_enter(base + generator.item_count()))
    return false;
  hot.enter(base, destination.resuming(), resume_at);
  at(hot.frame, FUNCTION_SLOT) = generator.load(&Generator::function), at(hot.frame, OWNER_SLOT) = value;
  // A new generator has zeros in its unused registers, so loading all of them clears the frame: see
  // vm/finalizers/reachability.h.
  bool clears = step.heap.has_finalizers() && state == Generator::Fresh;
  step.load_registers(0, generator, clears ? generator.item_count() : generator.load(&Generator::live));
  if (state == Generator::Suspended) step.reg(hot.last().a()) = none();
  generator.store(&Generator::state, Generator::Running);
  return true;
}

}  // namespace snek
