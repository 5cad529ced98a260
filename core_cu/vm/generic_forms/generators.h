// The instructions that start, suspend, resume and finish generators.
#pragma once

#include "vm/finalizers/finalizers.h"
#include "vm/generic_forms/step.h"

namespace snek {

GENERIC_FORM(StartGenerator) {
  OUT_OF_LINE;
  return start_generator(vm, step.instruction.c());
}

GENERIC_FORM(Yield) {
  OUT_OF_LINE;
  return yield_from_frame(vm, step.b(), step.instruction.c());
}

GENERIC_FORM(FinishGenerator) {
  OUT_OF_LINE;
  return finish_generator(vm, step.a());
}

GENERIC_FORM(Send) {
  OUT_OF_LINE;
  Value iterator = step.b(), sent = step.c();
  Destination destination = step.into_a(Continuation::Send);
  if (iterator.is(Kind::Generator)) return resume_generator(vm, iterator, sent, false, destination);
  Value call = sent.is_none() ? call_special(vm, Name::next_, iterator) : empty();
  return step.deliver(call.is_empty() ? call_runtime(vm, Name::send_to_iterator, iterator, sent) : call, destination);
}

GENERIC_FORM(TrackGenerator) {
  OUT_OF_LINE;
  Value generator = at(step.place.frame, OWNER_SLOT);
  if (!generator.is_private() || view<Generator>(vm, generator)->flags & Generator::WATCHED) return none();
  return step.discard(call_runtime(vm, Name::watch_object, generator));
}

// These two refund their step, since they do nothing for a task that has no finalizers.
GENERIC_FORM(SaveIterator) {
  OUT_OF_LINE;
  return vm.fuel++, step.store(step.b());
}

GENERIC_FORM(DropIterator) {
  OUT_OF_LINE;
  vm.fuel++;
  return has_finalizers(vm) ? step.discard(release_iterator(vm, step.a(), step.instruction.c())) : none();
}

}  // namespace snek
