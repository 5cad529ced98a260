// Subscripts and `in`, and the one search of a dict or set that serves every instruction that needs one.
#pragma once

#include "objects/protocol.h"
#include "vm/instructions/step.h"
#include "vm/operations.h"
#include "vm/ops/protocols.h"

namespace snek {

FAST_FORM(GetItem) {
  Value container = step.b(), key = step.second, item;
  if (key.is_int() && (try_item_at(step.heap, container, key.as_int(), item) == YES ||
                       try_deque_item(step.heap, container, key.as_int(), item)))
    return step.store(item);
  return step.search_for(Search::Load, container, key);
}

template <class Generic>
INLINE Value generic_get_item(const Generic& step, Value key) {
  Value item = get_item(step.vm, step.b(), key);
  if (item != defer()) return step.store(item);
  OUT_OF_LINE;
  return step.store(get_item_by_protocol(step.vm, step.b(), key));
}

GENERIC_FORM(GetItem) { return generic_get_item(step, step.c()); }
GENERIC_FORM(GetItemConst) { return generic_get_item(step, step.constant()); }

FAST_FORM(SetItem) {
  Value container = step.b(), key = step.c();
  if (!key.is_int() || !is_own_list(container)) return step.search_for(Search::Store, container, key);
  return try_set_item_at(step.heap, container, key.as_int(), step.a()) ? Flow::Next : Flow::Generic;
}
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

INLINE Flow store_membership(FastStep& step, Answer found) {
  return step.store(boolean(found != u32(step.instruction.wide())));
}

FAST_FORM(Contains) {
  SequenceView sequence;
  if (!try_view_sequence(step.heap, step.c(), sequence)) return step.search_for(Search::Test, step.c(), step.b());
  u32 passed;
  Answer found = try_find_item(step.heap, sequence, step.b(), passed);
  if (found == UNKNOWN) return Flow::Generic;
  step.place.spend(passed);
  return store_membership(step, found);
}
GENERIC_FORM(Contains) {
  Destination destination = step.into_a(Continuation::Truth, !step.instruction.wide());
  Value found = contains(vm, step.c(), step.b());
  if (found != defer()) return step.deliver(found, destination);
  OUT_OF_LINE;
  return step.deliver(contains_by_protocol(vm, step.c(), step.b()), destination);
}

INLINE Flow give_up_search(Search purpose) {
  return purpose == Search::LoadOrDefault || purpose == Search::AddByCall ? Flow::Native : Flow::Generic;
}

INLINE Flow search_set(FastStep& step, Search purpose, Value set, Key key) {
  bool adds = purpose == Search::Add || purpose == Search::AddByCall;
  Answer found = adds || purpose == Search::Test ? try_find_member(step.heap, set, key, adds) : UNKNOWN;
  if (found == UNKNOWN) return give_up_search(purpose);
  if (purpose == Search::Test) return store_membership(step, found);
  return purpose == Search::Add ? Flow::Next : step.store(none());
}

INLINE Flow search_dict(FastStep& step, Search purpose, Value dict, Key key) {
  DictPlace place;
  Answer found = try_find_key(step.heap, dict, key, place);
  if (found == UNKNOWN) return give_up_search(purpose);
  if (purpose == Search::Test) return store_membership(step, found);
  if (found == YES) {
    if (purpose == Search::LoadMethod) return step.store_method(place.entry().value, empty());
    if (purpose != Search::Replace && purpose != Search::Store) return step.store(place.entry().value);
    if (!dict.is_private()) return Flow::Generic;
    replace_value(step.heap, dict, key, place, step.a());
    return Flow::Next;
  }
  if (purpose == Search::LoadOrDefault) return step.store(step.instruction.c() == 3 ? step.b(2) : none());
  if (purpose == Search::LoadMethod && step.search.method.is(Kind::Function))
    return step.store_method(step.search.method, step.b());
  if (purpose != Search::Store || !can_insert(step.heap, dict)) return Flow::Generic;
  insert(step.heap, dict, key, place, step.a());
  return Flow::Next;
}

// The tail of Flow::Search.
INLINE Flow search(FastStep& step) {
  Search purpose = step.search.purpose;
  Value table = container_in(step.heap, step.search.table);
  bool is_set = table.is(Kind::Set) || table.is(Kind::FrozenSet);
  if (!is_set && !is_current_dict(step.heap, table)) return give_up_search(purpose);
  Key key = {step.search.key, try_hash(step.heap, step.search.key)};
  if (key.hash == NO_HASH) return give_up_search(purpose);
  return is_set ? search_set(step, purpose, table, key) : search_dict(step, purpose, table, key);
}

}  // namespace snek
