// The instructions of subscripts, and `in`.
#pragma once

#include "objects/classes/protocol.h"
#include "vm/generic_forms/step.h"
#include "vm/protocols/operations.h"

namespace snek {

template <class Generic>
INLINE Value generic_get_item(const Generic& step, Value key) {
  Value item = get_item(step.vm, step.b(), key);
  if (item != defer()) return step.store(item);
  OUT_OF_LINE;
  return step.store(get_item_by_protocol(step.vm, step.b(), key));
}

GENERIC_FORM(GetItem) { return generic_get_item(step, step.c()); }
GENERIC_FORM(GetItemConst) { return generic_get_item(step, step.constant()); }

GENERIC_FORM(SetItem) {
  Value done = set_item(vm, step.b(), step.c(), step.a());
  if (done != defer()) return step.discard(done);
  OUT_OF_LINE;
  return step.discard(set_item_by_protocol(vm, step.b(), step.c(), step.a()));
}

GENERIC_FORM(DeleteItem) {
  Value done = delete_item(vm, step.b(), step.c());
  if (done != defer()) return step.discard(done);
  OUT_OF_LINE;
  return step.discard(set_item_by_protocol(vm, step.b(), step.c(), empty()));
}

GENERIC_FORM(Contains) {
  Destination destination = step.into_a(Continuation::Truth, !step.instruction.wide());
  Value found = contains(vm, step.c(), step.b());
  if (found != defer()) return step.deliver(found, destination);
  OUT_OF_LINE;
  return step.deliver(contains_by_protocol(vm, step.c(), step.b()), destination);
}

}  // namespace snek
