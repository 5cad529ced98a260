// Iteration that needs no Python code.
//
// A Cursor's source says what it iterates over. The VM has fast paths for the first three kinds.
// - A small int: a range. The source is the step, the position is the next item, and the limit is the stop. All three
// are below 2**61 in magnitude.
// - A List or Tuple: the position is the next index.
// - A dict view: the position is the dict_position() of the next entry. The limit is the size that the dict must keep,
// plus ONE_REMAINING for each item that remains.
// - A Generator or Instance: an iterator that needs Python code. The VM resumes it or calls its __next__.
//
// Any other source is private to iteration.cpp.
#pragma once

#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

// Starts on a builtin iterable, an Iterator or a Generator. Defers for anything else.
FN Value open_cursor(Vm& vm, Value iterable, Cursor& cursor);

// The next item, or Empty at the end. Defers for a Generator or an Instance. Nothing changes if it fails.
FN Value advance(Vm& vm, Cursor& cursor);

// The same for `for a, b in ...`. Where the item would be a new pair (dict items, enumerate, zip of two), this gives
// its first half and sets `second`, with no allocation. Else it gives the item and sets `second` to Empty.
FN Value advance_pair(Vm& vm, Cursor& cursor, Value& second);

// iter(iterable), deferring as open_cursor does.
FN Value make_iterator(Vm& vm, Value iterable);

// A new List of the items of a builtin container. Defers for anything that iterating would change.
FN Value list_of_container(Vm& vm, Value container);

// The same items as a List or Tuple, which may be the container itself.
FN Value sequence_of_container(Vm& vm, Value container);

// Calls `visit` on each item of a builtin container, and charges for each. It stops at the first result that is not
// None, and returns that, or else None. It defers as list_of_container() does. The loop can pause, and keeps `kept` as
// run_iterations() does.
template <class Visit, class... Kept>
INLINE Value for_each_item(Vm& vm, Value container, Visit visit, Kept&... kept) {
  Cursor cursor = {};
  bool is_dict = container.is(Kind::Dict) || container.is(Kind::DictKeys) || container.is(Kind::DictValues);
  bool indexed = is_dict || container.is(Kind::List) || container.is(Kind::Tuple);
  Items items = {nullptr, 0};
  CHECK(flatten(vm, container));
  if (is_dict) {
    DictEntries entries = entries_of(vm, container.viewed_as(Kind::Dict));
    u32 first = first_live_entry(entries);
    items = {&entries.data[first].key, entries.used - first};
  } else if (indexed) {
    items = items_of(vm, container);
  } else {
    CHECK(open_cursor(vm, container, cursor));
    if (cursor.source.is(Kind::Iterator) || cursor.source.is(Kind::Generator)) return defer();
  }
  u32 stride = is_dict ? WORDS_OF<DictEntry> : indexed ? 1 : 0;  // A null pointer may have no offset.
  bool is_checkpointed = needs_checkpoint(vm, 0);
  Cursor before = cursor;
  auto visit_one = [&](u32 index) {
    const Value* place = items.data + u64(index) * stride;
    if (UNLIKELY(is_checkpointed)) before = cursor;
    Value item = indexed ? *place : TRY(advance(vm, cursor));
    if (item.is_empty()) return indexed ? none() : item;
    if (container.is(Kind::DictValues)) item = place[1];
    CHECK(charge(vm, 1));
    Value outcome = visit(item);
    if (UNLIKELY(outcome.failed())) cursor = before;
    return outcome;
  };
  Value outcome =
      for_each_index(vm, indexed ? items.length : UNBOUNDED, visit_one, cursor.position, cursor.limit, kept...);
  return outcome.is_empty() ? none() : outcome;
}

// Allocates an Iterator, or returns null. The caller must set its cursors at once.
FN Iterator* allocate_iterator(Vm& vm, Type type, IteratorVariant variant, u32 cursor_count);
FN Value make_reversed(Vm& vm, Value container);  // defers for all but builtin sequences, dicts and their views

// Returns a List of an Iterator's state and of one iterator for each of its cursors, which continues from that cursor.
// The state of a Forward or Backward iterator is its cursor, as a Tuple.
FN Value decompose_iterator(Vm& vm, Value iterator);

// How many items a Forward or Backward iterator has left.
FN Value items_left(Vm& vm, Value iterator);

}  // namespace snek
