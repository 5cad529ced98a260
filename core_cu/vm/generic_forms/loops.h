// The instructions of `for` loops. A loop keeps its Cursor in three registers.
#pragma once

#include "objects/containers/iteration.h"
#include "vm/generic_forms/step.h"

namespace snek {

GENERIC_FORM(GetIterator) {
  OUT_OF_LINE;
  Value iterator = make_iterator(vm, step.b());
  return step.store(iterator == defer() ? call_runtime(vm, Name::iterate_by_protocol, step.b()) : iterator);
}

GENERIC_FORM(OpenCursor) {
  OUT_OF_LINE;
  Cursor cursor;
  Value opened = open_cursor(vm, step.b(), cursor);
  if (opened == defer())
    return step.deliver(call_runtime(vm, Name::iterate_by_protocol, step.b()), step.into_a(Continuation::Cursor));
  CHECK(opened);
  store_cursor(&step.a(), cursor);
  return none();
}

template <bool PAIRS, class Generic>
INLINE Value generic_next(const Generic& step) {
  Vm& vm = step.vm;
  Cursor cursor = {step.b(0), step.b(1), step.b(2)};
  Destination destination = step.into_a(Continuation::Next);
  Value second = empty(), item = PAIRS ? advance_pair(vm, cursor, second) : advance(vm, cursor);
  if (!item.failed()) {
    store_cursor(&step.b(), cursor);
    if (second.is_empty()) return item.is_empty() ? none() : step.deliver(item, destination);
    u32 target = Instruction{step.place.word(step.instruction.jump())}.a();
    step.reg(target) = item, step.reg(target + 1) = second;
    step.place.jump(step.instruction.jump() + 1), vm.fuel--;
    return none();
  }
  OUT_OF_LINE;
  if (item != defer()) return step.deliver(item, destination);
  if (step.b().is(Kind::Generator)) return resume_generator(vm, step.b(), none(), false, destination);
  Value call = call_special(vm, Name::next_, step.b());
  if (call.is_empty()) return raise_error(vm, Type::TypeError, "'%t' object is not an iterator", step.b());
  return step.deliver(call, destination);
}

GENERIC_FORM(Next) { return generic_next<false>(step); }
GENERIC_FORM(NextPair) { return generic_next<true>(step); }

}  // namespace snek
