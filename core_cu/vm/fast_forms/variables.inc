// The fast forms of globals and closures.

case Op::CheckBound:
  if (step.a().is_empty()) GENERIC;
  NEXT

case Op::LoadGlobal: {
  Value linked = step.constant(1);
  if (LIKELY(!heap.is_name_written(step.instruction.c()) && !linked.is_empty())) STORE(linked)
  SEARCH(Load, step.running().load(&Function::globals), step.constant())
}

case Op::StoreGlobal: SEARCH(Replace, step.running().load(&Function::globals), step.constant())

case Op::LoadRuntime: STORE_UNLESS_EMPTY(step.constant(1))

case Op::MakeCell: STORE_UNLESS_EMPTY(try_new_cell(heap, step.a()))

case Op::LoadCell: STORE_UNLESS_EMPTY(try_load_cell(heap, step.b()))

case Op::LoadFree: STORE_UNLESS_EMPTY(try_load_cell(heap, step.free_cell()))

case Op::StoreCell:
case Op::StoreFree: {
  Value cell = op == Op::StoreCell ? step.b() : step.free_cell();
  if (!can_store_cell(cell)) GENERIC;
  store_cell(heap, cell, step.a());
  NEXT
}
