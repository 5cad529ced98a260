// The instructions that start, suspend, resume and finish generators.
#pragma once

#include "vm/finalizers.h"
#include "vm/instructions/step.h"
#include "vm/ops/functions.h"

namespace snek {

INLINE bool can_leave(const HotState& hot, ReturnAddress address, Continuation continuation) {
  return address.destination().continuation() == continuation && !(address.pc() & PRIVATE_PC) && hot.in_image();
}

// Saves the running frame in a generator, and goes back to the caller with a value.
INLINE void suspend_frame(FastStep& step, Value generator, Generator::State state, ReturnAddress address,
                          Value result) {
  Owned<Generator> object = step.heap.own<Generator>(generator);
  u32 live = step.instruction.c();
  object.store(&Generator::resume_at, step.place.pc);
  object.store(&Generator::state, state), object.store(&Generator::live, live);
  step.save_registers(object, 0, live);
  step.place.leave(address);
  step.reg(address.destination().target()) = result;
}

FAST_FORM(StartGenerator) {
  ReturnAddress address = return_address_of(step.place.frame);
  u32 flags = code_of(step.heap, step.running()).load(&Code::flags) & (Code::GENERATOR | Code::FINALIZED);
  if (flags != Code::GENERATOR || !can_leave(step.place, address, Continuation::Store)) return Flow::Generic;
  Value generator = try_new_generator(step.heap, step.function(), step.instruction.c());
  if (generator.is_empty()) return Flow::Generic;
  suspend_frame(step, generator, Generator::Fresh, address, generator);
  return Flow::Jumped;
}
GENERIC_FORM(StartGenerator) {
  OUT_OF_LINE;
  return start_generator(vm, step.instruction.c());
}

// To a `for` loop, which jumps if it gets an item, or to a `yield from`, which jumps if it does not.
template <bool FINISHES>
INLINE Flow leave_generator(FastStep& step, Value item) {
  HotState& hot = step.place;
  ReturnAddress address = return_address_of(hot.frame);
  Value generator = at(hot.frame, OWNER_SLOT);
  bool was_sent = address.destination().continuation() == Continuation::Send;
  if (!can_leave(hot, address, was_sent ? Continuation::Send : Continuation::Next) || !generator.is_private())
    return Flow::Generic;
  if (FINISHES) {
    step.heap.own<Generator>(generator).store(&Generator::state, Generator::Finished);
    hot.leave(address);
    if (was_sent) step.reg(address.destination().target()) = item;
  } else {
    suspend_frame(step, generator, Generator::Suspended, address, item);
  }
  if (FINISHES == was_sent) hot.jump(hot.last().jump());
  return Flow::Jumped;
}

FAST_FORM(Yield) { return leave_generator<false>(step, step.b()); }
GENERIC_FORM(Yield) {
  OUT_OF_LINE;
  return yield_from_frame(vm, step.b(), step.instruction.c());
}

FAST_FORM(FinishGenerator) { return leave_generator<true>(step, step.a()); }
GENERIC_FORM(FinishGenerator) {
  OUT_OF_LINE;
  return finish_generator(vm, step.a());
}

INLINE Flow request_resumption(FastStep& step, Value generator, Continuation continuation) {
  step.call.callee = generator, step.call.destination = step.into_a(continuation).bits;
  return Flow::Resume;
}

// The tail of Flow::Resume, which sends None to a private generator.
INLINE Flow resume(FastStep& step) {
  HotState& hot = step.place;
  Owned<Generator> generator = step.heap.own<Generator>(step.call.callee);
  u32 base = step.free_register(), resume_at = generator.load(&Generator::resume_at);
  Generator::State state = generator.load(&Generator::state);
  if (state > Generator::Suspended || resume_at & PRIVATE_PC || !hot.can_enter(base + generator.item_count()))
    return Flow::Generic;
  hot.enter(base, Destination(step.call.destination).resuming(), resume_at);
  at(hot.frame, FUNCTION_SLOT) = generator.load(&Generator::function), at(hot.frame, OWNER_SLOT) = step.call.callee;
  // A fresh one has zeros for its other registers, which clear the frame: see vm/reachability.h.
  bool clears = step.heap.has_finalizers() && state == Generator::Fresh;
  step.load_registers(0, generator, clears ? generator.item_count() : generator.load(&Generator::live));
  if (state == Generator::Suspended) step.reg(hot.last().a()) = none();
  generator.store(&Generator::state, Generator::Running);
  return Flow::Jumped;
}

FAST_FORM(Send) {
  if (!step.b().is_private(Kind::Generator) || !step.c().is_none()) return Flow::Generic;
  return request_resumption(step, step.b(), Continuation::Send);
}
GENERIC_FORM(Send) {
  OUT_OF_LINE;
  Value iterator = step.b(), sent = step.c();
  Destination destination = step.into_a(Continuation::Send);
  if (iterator.is(Kind::Generator)) return resume_generator(vm, iterator, sent, false, destination);
  Value call = sent.is_none() ? call_special(vm, Name::next_, iterator) : empty();
  return step.deliver(call.is_empty() ? call_runtime(vm, Name::send_to_iterator, iterator, sent) : call, destination);
}

FAST_FORM(Watch) {
  Value generator = at(step.place.frame, OWNER_SLOT);
  return step.heap.view<Generator>(generator).load(&Generator::flags) & Generator::WATCHED ? Flow::Next : Flow::Generic;
}
GENERIC_FORM(Watch) {
  OUT_OF_LINE;
  Value generator = at(step.place.frame, OWNER_SLOT);
  if (!generator.is_private() || view<Generator>(vm, generator)->flags & Generator::WATCHED) return none();
  return step.discard(call_runtime(vm, Name::watch_object, generator));
}

// These two count no step, since they do nothing for a task that has no finalizers.
FAST_FORM(Lend) { return step.place.spend(u32(-1)), step.store(step.b()); }
GENERIC_FORM(Lend) {
  OUT_OF_LINE;
  return vm.fuel++, step.store(step.b());
}

FAST_FORM(Release) {
  if (UNLIKELY(step.heap.has_finalizers()) && (step.instruction.c() || may_hold_generator(step.a())))
    return Flow::Generic;
  return step.place.spend(u32(-1)), Flow::Next;
}
GENERIC_FORM(Release) {
  OUT_OF_LINE;
  vm.fuel++;
  return has_finalizers(vm) ? step.discard(release_iterator(vm, step.a(), step.instruction.c())) : none();
}

}  // namespace snek
