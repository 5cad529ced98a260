// iter(), next(), and the iterators that need no Python code: enumerate, zip and reversed.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/iteration.h"
#include "objects/containers/range.h"

namespace snek {

static FN Value iter(Vm& vm, Args args) { return make_iterator(vm, args[0]); }

// Returns what a single `for` loop that starts later should iterate over. A sequence serves as well as its iterator,
// and the loop is faster on it.
static FN Value loop_source(Vm& vm, Args args) {
  Value source = args[0];
  bool is_sequence = source.is(Kind::List) || source.is(Kind::Tuple) || source.is(Kind::Range) || source.is(Kind::Str);
  return is_sequence ? source : make_iterator(vm, source);
}

static FN Value next(Vm& vm, Args args) {
  Value source = args[0];
  if (source.is(Kind::Iterator)) {
    Cursor cursor = {source, none(), none()};
    Value item = advance(vm, cursor);
    if (!item.is_empty()) return item;
    return args.count > 1 ? args[1] : raise_with(vm, Type::StopIteration, empty());
  }
  if (args.count > 1 || !source.is(Kind::Generator)) return defer();
  return tail_call(vm, TRY(make_iterator(vm, source)), none());
}

// Opens a cursor for an iterator of that variant to hold. Defers if the iterator could not advance it natively.
static FN Value open_inner(Vm& vm, Value iterable, IteratorVariant outer, Cursor& cursor) {
  CHECK(open_cursor(vm, iterable, cursor));
  if (cursor.source.is(Kind::Generator)) return defer();
  bool too_deep = cursor.source.is(Kind::Iterator) && view<Iterator>(vm, cursor.source)->variant >= u32(outer);
  return too_deep ? defer() : none();
}

static FN Value construct_enumerate(Vm& vm, Args args) {
  Value start = args.get(1, small_int(0));
  if (!fits_range(start)) return defer();
  Iterator* iterator = NEED(allocate_iterator(vm, Type::Enumerate, IteratorVariant::Enumerate, 1));
  CHECK(open_inner(vm, args[0], IteratorVariant::Enumerate, iterator->cursors()[0]));
  iterator->state = start;
  return reference_to(vm, iterator, Kind::Iterator);
}

static FN Value construct_zip(Vm& vm, Args args) {
  CHECK(expect_unbroken_work(vm, 16 * u64(args.count)));
  Iterator* iterator = NEED(allocate_iterator(vm, Type::Zip, IteratorVariant::Zip, args.count));
  NO_UNROLL
  for (u32 i = 0; i < args.count; i++) CHECK(open_inner(vm, args[i], IteratorVariant::Zip, iterator->cursors()[i]));
  return reference_to(vm, iterator, Kind::Iterator);
}

static FN Value construct_reversed(Vm& vm, Args args) { return make_reversed(vm, args[0]); }

static FN Value count_left(Vm& vm, Args args) {
  Value iterator = unwrap_subclass(vm, args[0]);
  bool is_simple = iterator.is(Kind::Iterator) && view<Iterator>(vm, iterator)->variant < u32(IteratorVariant::Zip);
  return is_simple ? items_left(vm, iterator) : not_implemented();
}

static FN Value iterator_parts(Vm& vm, Args args) {
  Value iterator = unwrap_subclass(vm, args[0]);
  return iterator.is(Kind::Iterator) ? decompose_iterator(vm, iterator) : none();
}

// (iterable, how many targets come before the star, how many after it), for a short list or tuple.
static FN Value unpack_starred(Vm& vm, Args args) {
  constexpr u32 LONGEST = 64;
  if (!args[0].is(Kind::List) && !args[0].is(Kind::Tuple)) return defer();
  Items items = items_of(vm, TRY(flatten(vm, args[0])));
  u64 before = u64(args[1].as_int()), after = u64(args[2].as_int());
  if (items.length > LONGEST || before > items.length || after > items.length - before) return defer();
  u32 starred = items.length - u32(before + after);
  Value rest = TRY(allocate_list(vm, starred, starred));
  Value parts = TRY(allocate_list(vm, before + 1 + after, before + 1 + after));
  Value *outer = fresh_items(vm, parts), *inner = fresh_items(vm, rest);
  outer[before] = rest;
  NO_UNROLL
  for (u32 index = 0; index < items.length; index++)
    (index < before             ? outer[index]
     : index - before < starred ? inner[index - before]
                                : outer[index - starred + 1]) = items[index];
  vm.fuel -= items.length;
  return parts;
}

// clang-format off
NATIVE_TABLE(iterators,
  {"iter", iter, 1, 1},
  {"iterator_of", iter, 1, 1},
  {"loop_source", loop_source, 1, 1},
  {"next", next, 1, 2},
  {"enumerate", construct_enumerate, 1, 2},
  {"zip", construct_zip, 0, MANY},
  {"reversed", construct_reversed, 1, 1},
  {"unpack_starred", unpack_starred, 3, 3},
  {"iterator_parts", iterator_parts, 1, 1},
  {"count_left", count_left, 1, 1});
// clang-format on

}  // namespace snek
