// The instructions that read and write attributes.
#pragma once

#include "vm/attributes.h"
#include "vm/instructions/step.h"
#include "vm/ops/classes.h"

namespace snek {

INLINE Flow store_attribute(FastStep& step, bool as_method, Value attribute) {
  return as_method ? step.store_method(attribute, empty()) : step.store(attribute);
}

// Also that of LoadMethod.
FAST_FORM(GetAttribute) {
  bool as_method = step.instruction.op() == Op::LoadMethod;
  const Heap& heap = step.heap;
  Value object = step.b(), name = step.second, cls, dict = small_int(0);
  View<Instance> instance = heap.view<Instance>(object);
  if (is_current_instance(heap, object)) {
    cls = instance.load(&Instance::cls), dict = instance.load(&Instance::extra);
  } else if (object.is(Kind::Class)) {
    Value attribute = try_class_attribute(heap, object, name, step.instruction.c());
    return attribute.is_empty() ? Flow::Generic : store_attribute(step, as_method, attribute);
  } else if ((cls = heap.type_of_kind(object.kind())).is_none()) {
    return Flow::Generic;
  }
  Value found = try_look_up(heap, cls, Class::PLAIN_GET, name, step.instruction.c());
  if (LIKELY(found.is(Kind::Slot) && object.is(Kind::Instance))) {
    found = instance.item(found.payload());
    if (LIKELY(!found.is_empty())) return store_attribute(step, as_method, found);
  } else if (found.is(Kind::Getter) && !as_method) {
    Destination destination = step.into_a(Continuation::Store);
    return step.enter(found.viewed_as(Kind::Function), object, step.free_register() + 1, 0, destination);
  } else if (found.is(Kind::Getter) || found.is_empty()) {
    return Flow::Generic;
  }
  if (!dict.is_int()) return step.search_for(as_method ? Search::LoadMethod : Search::Load, dict, name, found);
  if (is_method(heap, found)) return as_method ? step.store_method(found, object) : Flow::Generic;
  return is_plain_attribute(found) ? store_attribute(step, as_method, found) : Flow::Generic;
}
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

FAST_FORM(SetAttribute) {
  Value object = step.b(), name = step.constant();
  if (!object.is_private(Kind::Instance)) return Flow::Generic;
  Owned<Instance> instance = step.heap.own<Instance>(object);
  Value found = try_look_up(step.heap, instance.load(&Instance::cls), Class::PLAIN_SET, name, step.instruction.c());
  if (found.is(Kind::Slot) && try_set_slot(step.heap, object, found.payload(), step.a())) return Flow::Next;
  Value dict = instance.load(&Instance::extra);
  bool is_in_dict = !dict.is_int() && (found.is(Kind::Slot) || found == absent());
  return is_in_dict ? step.search_for(Search::Replace, dict, name) : Flow::Generic;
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
