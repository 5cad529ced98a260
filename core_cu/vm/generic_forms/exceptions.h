// The instructions that raise and handle exceptions.
#pragma once

#include "objects/classes/class.h"
#include "vm/generic_forms/step.h"

namespace snek {

INLINE bool is_exception_class(const Vm& vm, Value value) {
  return value.is(Kind::Class) && view<Class>(vm, value)->flags & Class::EXCEPTION;
}

GENERIC_FORM(Raise) {
  OUT_OF_LINE;
  u32 operands = step.instruction.c();
  if (operands == 0) {
    if (vm.handling.is_none()) return raise_error(vm, Type::RuntimeError, "No active exception to reraise");
    return vm.exception = vm.handling, error();
  }
  if (operands == 1 && is_exception_class(vm, class_of(vm, step.a()))) return raise_exception(vm, step.a());
  if (operands == 1 && step.a().is(Kind::Class) && read<Class>(vm, step.a())->flags & Class::PLAIN_EXCEPTION)
    return raise_exception(vm, TRY(new_exception(vm, step.a(), empty_tuple())));
  return step.discard(call_runtime(vm, Name::raise_object, step.a(), operands == 2 ? step.b() : empty()));
}

GENERIC_FORM(Reraise) {
  OUT_OF_LINE;
  return vm.exception = step.a(), error();
}

template <class Place>
INLINE void exchange_handling(const Step<Place>& step, Value handled) {
  Value outer = step.vm.handling;
  step.vm.handling = handled, step.a() = outer;
}

SIMPLE_FORM(PushHandling) { exchange_handling(step, step.b()); }
SIMPLE_FORM(SwapHandling) { exchange_handling(step, step.a()); }
SIMPLE_FORM(PopHandling) { step.vm.handling = step.a(); }

GENERIC_FORM(JumpIfNotMatch) {
  OUT_OF_LINE;
  Value wanted = unwrap_subclass(vm, step.b());
  CHECK(charge_for_classes(vm, wanted));
  bool matches = false;
  for (Value cls : wanted.is(Kind::Tuple) ? tuple_items(vm, wanted) : Items{&wanted, 1}) {
    if (!is_exception_class(vm, cls))
      return raise_error(vm, Type::TypeError, "catching classes that do not inherit from BaseException is not allowed");
    matches |= is_subclass(vm, class_of(vm, step.a()), cls);
  }
  return step.branch(boolean(matches), false);
}

}  // namespace snek
