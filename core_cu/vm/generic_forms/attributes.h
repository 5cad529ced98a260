// The instructions that read and write attributes.
#pragma once

#include "vm/generic_forms/step.h"
#include "vm/protocols/attributes.h"

namespace snek {

GENERIC_FORM(GetAttribute) { return step.store(get_attribute(vm, step.b(), step.constant(), nullptr)); }

template <class Generic>
INLINE Value store_method(const Generic& step, Value found, Value self) {
  if (found.failed()) return step.deliver(found, step.into_a(Continuation::Callee));
  step.a(-1) = found, step.a() = self;
  return none();
}

GENERIC_FORM(LoadMethod) {
  Value self = empty(), found = get_attribute(vm, step.b(), step.constant(), &self);
  return store_method(step, found, self);
}

GENERIC_FORM(LoadSuperMethod) {
  OUT_OF_LINE;
  Value self = empty(), name = step.constant(), found = find_super_attribute(vm, step.a(-1), step.a(), name, &self);
  if (found.is_empty()) return raise_error(vm, Type::AttributeError, "'super' object has no attribute '%s'", name);
  return store_method(step, found, self);
}

GENERIC_FORM(SetAttribute) {
  OUT_OF_LINE;
  return step.discard(set_attribute(vm, step.b(), step.constant(), step.a()));
}

GENERIC_FORM(DeleteAttribute) {
  OUT_OF_LINE;
  return step.discard(set_attribute(vm, step.b(), step.constant(), empty()));
}

}  // namespace snek
