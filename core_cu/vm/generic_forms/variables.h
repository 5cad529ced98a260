// The instructions of registers, globals, namespaces and closures.
#pragma once

#include "objects/containers/dict.h"
#include "vm/generic_forms/step.h"
#include "vm/variables.h"

namespace snek {

SIMPLE_FORM(Move) { step.a() = step.b(); }
SIMPLE_FORM(LoadConst) { step.a() = step.constant(); }
SIMPLE_FORM(LoadInt) { step.a() = small_int(step.instruction.wide()); }

SIMPLE_FORM(Unbind) {
  NO_UNROLL
  for (u32 index = 0; index < step.instruction.c(); index++) step.a(i32(index)) = empty();
}

GENERIC_FORM(CheckBound) {
  OUT_OF_LINE;
  return step.a().is_empty() ? raise_unbound_local(vm, step.constant()) : none();
}

GENERIC_FORM(LoadSpilled) { return step.a() = view<Array>(vm, step.b())->items()[step.instruction.wide()], none(); }
GENERIC_FORM(StoreSpilled) { return own<Array>(vm, step.b())->items()[step.instruction.wide()] = step.a(), none(); }

GENERIC_FORM(LoadGlobal) {
  Value found = find_global(vm, step.globals(), step.constant());
  if (!found.is_empty()) return step.store(found);
  OUT_OF_LINE;
  return raise_undefined(vm, step.constant());
}

GENERIC_FORM(LoadRuntime) {
  OUT_OF_LINE;
  Value found = dict_get_name(vm, vm.header().runtime, step.constant());
  return found.is_empty() ? raise_undefined(vm, step.constant()) : step.store(found);
}

GENERIC_FORM(StoreGlobal) { return dict_set(vm, step.globals(), step.constant(), step.a()); }

GENERIC_FORM(DeleteGlobal) {
  OUT_OF_LINE;
  return delete_name(vm, step.globals(), step.constant());
}

GENERIC_FORM(LoadName) {
  OUT_OF_LINE;
  return step.store(load_name(vm, step.b(), step.globals(), step.constant()));
}

GENERIC_FORM(DeleteName) {
  OUT_OF_LINE;
  return step.discard(delete_name(vm, step.b(), step.constant()));
}

GENERIC_FORM(MakeCell) {
  OUT_OF_LINE;
  Cell* cell = NEED(allocate<Cell>(vm, Kind::Cell));
  cell->value = step.a();
  return step.store(reference_to(vm, cell, Kind::Cell));
}

template <class Generic>
INLINE Value free_cell(const Generic& step) {
  return view<Function>(step.vm, step.function())->cells()[step.instruction.free_index()];
}

GENERIC_FORM(LoadCell) {
  OUT_OF_LINE;
  Value contents = read<Cell>(vm, step.b())->value;
  return contents.is_empty() ? raise_unbound_local(vm, step.constant()) : step.store(contents);
}

GENERIC_FORM(LoadFree) {
  OUT_OF_LINE;
  Value contents = read<Cell>(vm, free_cell(step))->value;
  return contents.is_empty() ? raise_unbound_free(vm, step.constant()) : step.store(contents);
}

GENERIC_FORM(StoreCell) {
  OUT_OF_LINE;
  return NEED(writable<Cell>(vm, step.b()))->value = step.a();
}

GENERIC_FORM(StoreFree) {
  OUT_OF_LINE;
  return NEED(writable<Cell>(vm, free_cell(step)))->value = step.a();
}

GENERIC_FORM(MakeFunction) {
  OUT_OF_LINE;
  return step.store(make_closure(vm, step.constant(), &step.b(), step.instruction.c()));
}

}  // namespace snek
