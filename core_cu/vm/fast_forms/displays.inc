// The fast forms that build and unpack containers.

case Op::BuildList:
case Op::BuildTuple: {
  u32 count = step.instruction.c();
  Value items = step.try_gather(op == Op::BuildList ? Kind::Array : Kind::Tuple, step.instruction.b(), count);
  if (items.is_empty()) GENERIC;
  if (op == Op::BuildTuple) STORE(items)
  STORE_UNLESS_EMPTY(try_new_list(heap, items, count))
}

case Op::BuildSlice: STORE_UNLESS_EMPTY(try_new_range(heap, Kind::Slice, step.b(0), step.b(1), step.b(2)))

case Op::ListAppend:
  if (!is_own_list(step.b()) || !try_append(heap, step.b(), step.a())) GENERIC;
  NEXT

case Op::SetAdd:
  if (!step.b().is(Kind::Set)) GENERIC;
  SEARCH(Add, step.b(), step.a())

case Op::Format:
  if (step.instruction.wide() || !step.b().is(Kind::Str)) GENERIC;
  STORE(step.b())

case Op::Unpack: {
  SequenceView sequence = {View<Array>(), 0};
  if (!try_view_sequence(heap, step.b(), sequence) || sequence.length != step.instruction.c()) GENERIC;
  step.load_registers(step.instruction.a(), sequence.storage, sequence.length);
  NEXT
}
