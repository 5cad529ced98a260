// The fast forms of subscripts and `in`, and the one search of a dict or set that serves every instruction.

WITH_SECOND_OPERAND(GetItem) {
  Value container = step.b(), item = none();
  if (second.is_int() && (try_item_at(heap, container, second.as_int(), item) == YES ||
                          try_deque_item(heap, container, second.as_int(), item)))
    STORE(item)
  SEARCH(Load, container, second)
}

case Op::SetItem: {
  Value container = step.b(), key = step.c();
  if (!key.is_int() || !is_own_list(container)) SEARCH(Store, container, key)
  if (!try_set_item_at(heap, container, key.as_int(), step.a())) GENERIC;
  NEXT
}

case Op::Contains: {
  Value container = step.c(), item = step.b();
  SequenceView sequence = {View<Array>(), 0};
  if (!try_view_sequence(heap, container, sequence)) SEARCH(Test, container, item)
  u32 passed = 0;
  Answer found = try_find_item(heap, sequence, item, passed);
  if (found == UNKNOWN) GENERIC;
  hot.spend(passed);
  STORE(boolean(found != u32(step.instruction.wide())))
}

search_table: {
  Search purpose = search.purpose;
  Value table = container_in(heap, search.table);
  Key key = {search.key, try_hash(heap, search.key)};
  DictPlace place = {View<Array>(), 0, 0};
  Answer found = UNKNOWN;
  bool adds = purpose == Search::Add || purpose == Search::AddByCall;
  if (table.is(Kind::Set) || table.is(Kind::FrozenSet)) {
    if (key.hash != NO_HASH && (adds || purpose == Search::Test)) found = try_find_member(heap, table, key, adds);
  } else if (key.hash != NO_HASH && is_current_dict(heap, table)) {
    found = try_find_key(heap, table, key, place);
  }
  if (found == UNKNOWN) return purpose == Search::LoadOrDefault || purpose == Search::AddByCall ? Exit::Native : Exit::Generic;
  if (purpose == Search::Test) STORE(boolean(found != u32(step.instruction.wide())))
  if (purpose == Search::Add) NEXT
  if (purpose == Search::AddByCall) STORE(none())
  if (found == YES) {
    if (purpose == Search::Replace || purpose == Search::Store) {
      if (!table.is_private()) GENERIC;
      replace_value(heap, table, key, place, step.a());
      NEXT
    }
    if (purpose != Search::LoadMethod) STORE(place.entry().value)
    step.a(-1) = place.entry().value;
    STORE(empty())
  }
  if (purpose == Search::LoadOrDefault) STORE(step.instruction.c() == 3 ? step.b(2) : none())
  if (purpose == Search::LoadMethod && search.method.is(Kind::Function)) {
    Value self = step.b();
    step.a(-1) = search.method;
    STORE(self)
  }
  if (purpose != Search::Store || !can_insert(heap, table)) GENERIC;
  insert(heap, table, key, place, step.a());
  NEXT
}
