// The instructions that call and return.
#pragma once

#include "vm/generic_forms/step.h"

namespace snek {

// A LoadMethod that found no method leaves Empty in place of the self.
template <class Place>
INLINE bool lacks_self(const Step<Place>& step) {
  return step.instruction.op() == Op::CallMethod && step.b().is_empty();
}

template <class Generic>
INLINE Value generic_call(const Generic& step, u32 skipped, Value keyword_names) {
  OUT_OF_LINE;
  Args args = {&step.b(), step.instruction.c(), REGISTER_STRIDE};
  return invoke(step.vm, {step.b(-1), args.from(skipped), keyword_names}, step.into_a(Continuation::Store));
}

GENERIC_FORM(Call) { return generic_call(step, 0, empty_tuple()); }

GENERIC_FORM(CallMethod) { return generic_call(step, step.b().is_empty(), empty_tuple()); }

GENERIC_FORM(CallKeywords) { return generic_call(step, 0, step.constant()); }

GENERIC_FORM(CallSpread) {
  OUT_OF_LINE;
  Call call = {step.b(-1), {}, empty_tuple()};
  CHECK(spread_arguments(vm, step.b(0), step.b(1), call));
  return invoke(vm, call, step.into_a(Continuation::Store));
}

// Handles Exit::Native by calling the native directly, without invoke(). If it fails, it has changed nothing.
template <class Generic>
INLINE Value try_native_call(const Generic& step) {
  Vm& vm = step.vm;
  Value callee = step.b(-1);
  Args args = Args{&step.b(), step.instruction.c(), REGISTER_STRIDE}.from(lacks_self(step));
  Value direct = callee.is(Kind::Class) ? view<Class>(vm, callee)->constructor : callee;
  const Builtin* builtin = view<Builtin>(vm, direct);
  bool is_direct = direct.is(Kind::Builtin) && can_call_natively(builtin, args.count) &&
                   (builtin->receiver == Kind::Empty || (args.count && args[0].is(builtin->receiver)));
  if (UNLIKELY(step.place.window_limit & Heap::DIRTY) && has_overlays(vm)) is_direct = false;
  return step.store(is_direct ? ASK_ONCE(run_native(vm, args, builtin->native))
                              : call_native_in_place(vm, callee, args));
}

GENERIC_FORM(Return) {
  OUT_OF_LINE;
  return return_from_frame(vm, step.a(), step.instruction.a());
}

}  // namespace snek
