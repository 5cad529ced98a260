// Iteration that needs no Python code.
//
// A Cursor's source says what it walks. The VM steps the first two kinds itself.
//   a small int   a range: the source is the step, the position the next item, and the limit the stop. All three
//                 are below 2**61 in size.
//   List, Tuple   the position is the next index
//   Generator, Instance   an iterator that needs Python code: the VM resumes it, or calls its __next__
//   anything else is private to iteration.cpp
#pragma once

#include "objects/sequence.h"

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

// Calls `visit` on each item of a builtin container, and charges for each, until it gives something other than None.
// Gives that, or None. Defers as list_of_container() does.
template <class Visit>
INLINE Value for_each_item(Vm& vm, Value container, Visit visit) {
  Cursor cursor;
  bool indexed = container.is(Kind::List) || container.is(Kind::Tuple);
  if (!indexed) {
    CHECK(open_cursor(vm, container, cursor));
    if (cursor.source.is(Kind::Iterator) || cursor.source.is(Kind::Generator)) return defer();
  }
  Items items = indexed ? items_of(vm, container) : Items{nullptr, 0};
  NO_UNROLL
  for (u32 i = 0; !indexed || i < items.length; i++) {
    Value item = indexed ? items[i] : TRY(advance(vm, cursor));
    if (item.is_empty()) break;
    CHECK(charge(vm, 1));
    Value outcome = visit(item);
    if (!outcome.is_none()) return outcome;
  }
  return none();
}

// What an Iterator does with its cursors. So that no step recurses, the cursors of a Zip walk only containers and
// Forward or Backward iterators, and that of an Enumerate walks those or a Zip.
enum class Flavour : u32 {
  Forward,
  Backward,   // the position is the count of items, or dict entries, that are left
  Zip,        // a cursor for each column
  Enumerate,  // the state is the next number
};

// An Iterator whose cursors the caller sets at once, or null.
FN Iterator* allocate_iterator(Vm& vm, Type type, Flavour flavour, u32 cursor_count);
FN Value make_reversed(Vm& vm, Value container);  // defers for all but builtin sequences, dicts and their views

// A List of an Iterator's state and of an iterator that goes on from each of its cursors. The state of a Forward or
// Backward iterator is its cursor, as a Tuple.
FN Value take_apart(Vm& vm, Value iterator);

// How many items a Forward or Backward iterator has left.
FN Value items_left(Vm& vm, Value iterator);

}  // namespace snek
