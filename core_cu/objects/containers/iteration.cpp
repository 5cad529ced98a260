// Cursors and Iterators. Besides the sources that iteration.h lists, a cursor may have these:
// - A string: the position is the next index.
// - A set: the position is the next entry, and the limit is the size that the set must keep.
// - An Iterator, which keeps its own position.
// - None: the cursor is exhausted, and stays so even if its container grows.
#include "objects/containers/iteration.h"

#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "objects/containers/overlaid.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/text/narrow.h"
#include "objects/text/strings.h"

namespace snek {

// The result of advancing a cursor. If `second` is not Empty, the item is the pair (first, second), not yet allocated.
struct Step {
  Value first, second;
};

static INLINE Step single(Value item) { return {item, empty()}; }

static INLINE Value joined(Vm& vm, Step step) {
  return step.second.is_empty() ? step.first : make_pair(vm, step.first, step.second);
}

static INLINE i64 kept_size(const Cursor& cursor) { return cursor.limit.as_int() & (ONE_REMAINING - 1); }

// No step of a container allocates more than a pair or a wide character.
constexpr u32 WORDS_OF_A_STEP = 3;

static FN Value iterated_payload(Vm& vm, Value instance) {
  Value payload = builtin_receiver_for(vm, instance, Name::iter_);
  return payload.is(Kind::Iterator) || payload.is(Kind::Generator) ? builtin_receiver_for(vm, instance, Name::next_)
                                                                   : payload;
}

static FN Value position_in_dict(const Vm& vm, Value dict, u32 number) {
  return dict_position(number, number ? dict_entry(vm, dict, number - 1).hash : small_int(0));
}

static FN Value open_in_general(Vm& vm, Value iterable, Cursor& cursor) {
  if (iterable.is(Kind::Instance)) iterable = iterated_payload(vm, iterable);
  Cursor opened = {iterable, small_int(0), small_int(0)};
  switch (iterable.kind()) {
    case Kind::Range: {
      SmallRange range;
      if (!read_range(vm, iterable, range)) return defer();
      opened = {small_int(range.step), small_int(range.start), small_int(range.stop)};
      break;
    }
    case Kind::Dict:
    case Kind::DictKeys:
    case Kind::DictValues:
    case Kind::DictItems:
      opened = cursor_on_dict(iterable, read_counts<Dict>(vm, iterable.viewed_as(Kind::Dict))->count);
      opened.position = position_in_dict(vm, iterable.viewed_as(Kind::Dict), dict_first_entry(vm, iterable));
      break;
    case Kind::Set:
    case Kind::FrozenSet: opened.limit = small_int(set_size(vm, iterable)); break;
    case Kind::Generator: {
      Value cls = class_of(vm, iterable);
      if (cls == vm.type(Type::Coroutine) || cls == vm.type(Type::AsyncGenerator)) return defer();
      break;
    }
    case Kind::List:
    case Kind::Tuple:
    case Kind::Str:
    case Kind::Bytes:
    case Kind::ByteArray:
    case Kind::Iterator: break;
    default: return defer();
  }
  cursor = opened;
  return none();
}

FN Value open_cursor(Vm& vm, Value iterable, Cursor& cursor) {
  if (iterable.is(Kind::List) || iterable.is(Kind::Tuple) || iterable.is(Kind::Str) || iterable.is(Kind::Iterator))
    return cursor = {iterable, small_int(0), small_int(0)}, none();
  if ((iterable.is(Kind::Dict) || is_dict_view(iterable)) && is_current(vm, iterable)) {
    const Dict* dict = view<Dict>(vm, iterable);
    if (dict->count == dict->used) return cursor = cursor_on_dict(iterable, dict->count), none();
  }
  return open_in_general(vm, iterable, cursor);
}

// The item at an index of a sequence or string, or Empty beyond its end.
static INLINE Value item_at(Vm& vm, Value source, u32 index) {
  if (const Overlay* overlay = overlay_of(vm, source)) return overlaid_item(vm, overlay, index);
  if (source.is(Kind::List) || source.is(Kind::Tuple)) {
    Items items = items_of(vm, source);
    return index < items.length ? items[index] : empty();
  }
  Text text = any_text_of(vm, source);
  if (index >= text.length) return empty();
  if (!source.is(Kind::Str)) return small_int(text[index]);
  return text.wide ? make_character(vm, text[index]) : narrow_character(text.data[index]);
}

// The number of the entry at which a cursor on a dict goes on. If the dict has dropped its deleted entries meanwhile,
// the place is found again by counting. Gives -1 if that fails, because keys that came before it have been replaced.
static FN i64 find_place_in_dict(const Vm& vm, Value dict, const Cursor& cursor, bool backward) {
  u32 used = read_counts<Dict>(vm, dict)->used, number = entry_number(cursor.position);
  if (LIKELY(number <= used && position_in_dict(vm, dict, number) == cursor.position)) return number;
  u32 remaining = u32(cursor.limit.as_int() / ONE_REMAINING);
  u32 before = backward ? remaining : u32(kept_size(cursor)) - remaining, moved = dict_first_entry(vm, dict) + before;
  if (!before) return moved;
  return dict_position(number, dict_entry(vm, dict, moved - 1).hash) == cursor.position ? i64(moved) : -1;
}

static FN Step step_dict(Vm& vm, Cursor& cursor, bool backward) {
  Value dict = cursor.source.viewed_as(Kind::Dict);
  const Dict* object = read_counts<Dict>(vm, dict);
  if (UNLIKELY(object->count != kept_size(cursor))) {
    return single(raise_error(vm, Type::RuntimeError, "dictionary changed size during iteration"));
  }
  const char* keys_changed = "dictionary keys changed during iteration";
  i64 place = find_place_in_dict(vm, dict, cursor, backward);
  if (UNLIKELY(place < 0)) return single(raise_error(vm, Type::RuntimeError, keys_changed));
  const Overlay* overlay = overlay_of(vm, dict);
  const DictEntry* entries = tail_of<const DictEntry>(view<Array>(vm, object->entries));
  u32 direction = backward ? ~0u : 1;
  for (u32 number = u32(place) - backward; number < object->used; number += direction) {
    DictEntry entry = UNLIKELY(overlay) ? overlay_item<DictEntry>(vm, overlay, number) : entries[number];
    if (entry.key.is_empty()) continue;
    if (UNLIKELY(cursor.limit.as_int() < ONE_REMAINING))
      return single(raise_error(vm, Type::RuntimeError, keys_changed));
    cursor.limit = small_int(cursor.limit.as_int() - ONE_REMAINING);
    // Going backwards, the fingerprint must be that of a live entry, since only those survive renumbering.
    while (backward && number && dict_entry(vm, dict, number - 1).key.is_empty()) number--;
    cursor.position = backward ? position_in_dict(vm, dict, number) : dict_position(number + 1, entry.hash);
    if (cursor.source.is(Kind::DictItems)) return {entry.key, entry.value};
    return single(cursor.source.is(Kind::DictKeys) ? entry.key : entry.value);
  }
  cursor.source = none();
  return single(empty());
}

static FN Value step_overlaid_set(Vm& vm, Cursor& cursor, const Overlay* overlay) {
  u32 start = u32(cursor.position.as_int()), number = overlaid_next_member(vm, overlay, start);
  CHECK(charge_for_gaps(vm, number - start));
  if (number > view<Set>(vm, overlay->fields)->mask) return cursor.source = none(), empty();
  cursor.position = small_int(number + 1);
  return overlay_item<SetEntry>(vm, overlay, number).key;
}

static FN Value step_set(Vm& vm, Cursor& cursor) {
  if (UNLIKELY(small_int(set_size(vm, cursor.source)) != cursor.limit)) {
    return raise_error(vm, Type::RuntimeError, "Set changed size during iteration");
  }
  if (const Overlay* overlay = overlay_of(vm, cursor.source)) return step_overlaid_set(vm, cursor, overlay);
  SetEntries entries = set_entries(vm, cursor.source);
  u32 start = u32(cursor.position.as_int()), number = start;
  while (number < entries.size && entries.data[number].key.is_empty()) number++;
  CHECK(charge_for_gaps(vm, number - start));
  if (number < entries.size) {
    cursor.position = small_int(number + 1);
    return entries.data[number].key;
  }
  cursor.source = none();
  return empty();
}

static FN Step step_in_general(Vm& vm, Cursor& cursor, bool backward) {
  Value source = cursor.source, position = cursor.position;
  if (source.is(Kind::List) || source.is(Kind::Tuple) || is_string(source)) {
    Value item = item_at(vm, source, u32(position.as_int()) - backward);
    if (item.is_empty()) {
      cursor.source = none();
    } else if (!item.failed()) {
      cursor.position = small_int(position.as_int() + (backward ? -1 : 1));
    }
    return single(item);
  }
  if (is_dict_view(source)) return step_dict(vm, cursor, backward);
  if (is_set(source)) return single(step_set(vm, cursor));
  return single(source.is_none() ? empty() : defer());
}

// The next two make no call: see fast_path_or(). They defer, with nothing changed, for all but the commonest cases.
static INLINE Step fast_step_dict(const Vm& vm, Cursor& cursor) {
  const Dict* dict = view<Dict>(vm, cursor.source);
  const DictEntry* entries = tail_of<const DictEntry>(view<Array>(vm, dict->entries));
  u32 number = entry_number(cursor.position);
  if (dict->count != kept_size(cursor) || number > dict->used) return single(defer());
  if (number && dict_position(number, entries[number - 1].hash) != cursor.position) return single(defer());
  NO_UNROLL
  while (number < dict->used && entries[number].key.is_empty()) number++;
  if (number == dict->used) return cursor.source = none(), single(empty());
  if (cursor.limit.as_int() < ONE_REMAINING) return single(defer());
  DictEntry entry = entries[number];
  cursor.position = dict_position(number + 1, entry.hash),
  cursor.limit = small_int(cursor.limit.as_int() - ONE_REMAINING);
  if (cursor.source.is(Kind::DictItems)) return {entry.key, entry.value};
  return single(cursor.source.is(Kind::DictKeys) ? entry.key : entry.value);
}

static INLINE Step fast_step(const Vm& vm, Cursor& cursor, bool backward) {
  Value source = cursor.source, position = cursor.position;
  if (source.is_int()) {
    bool more =
        source.as_int() > 0 ? position.as_int() < cursor.limit.as_int() : position.as_int() > cursor.limit.as_int();
    if (more) cursor.position = {position.bits + source.bits};
    return single(more ? position : empty());
  }
  if (backward || !source.is_reference() || !is_current(vm, source)) return single(defer());
  if (is_dict_view(source)) return fast_step_dict(vm, cursor);
  u32 index = u32(position.as_int());
  Value item = empty();
  if (source.is(Kind::List) || source.is(Kind::Tuple)) {
    Items items = items_as_viewed(vm, source);
    if (index < items.length) item = items[index];
  } else if (Narrow text; text.read(vm, source)) {
    if (index < text.length) item = narrow_character(u8(text[index]));
  } else {
    return single(defer());
  }
  item.is_empty() ? cursor.source = none() : cursor.position = small_int(index + i64(1));
  return single(item);
}

static FN Step step_container(Vm& vm, Cursor& cursor, bool backward) {
  Step step = fast_step(vm, cursor, backward);
  return LIKELY(step.first != defer()) ? step : step_in_general(vm, cursor, backward);
}

// Advances a cursor on a container, or on a Forward or Backward iterator.
static INLINE Step step_simple(Vm& vm, Cursor& cursor) {
  if (!cursor.source.is(Kind::Iterator)) return step_container(vm, cursor, false);
  Iterator* iterator = writable<Iterator>(vm, cursor.source);
  if (!iterator) return single(retry());
  return step_container(vm, iterator->cursors()[0], IteratorVariant(iterator->variant) == IteratorVariant::Backward);
}

// The cursor that step_simple() would advance.
static INLINE const Cursor& innermost(const Vm& vm, const Cursor& cursor, bool& backward) {
  const Iterator* iterator = cursor.source.is(Kind::Iterator) ? read<Iterator>(vm, cursor.source) : nullptr;
  backward = iterator && IteratorVariant(iterator->variant) == IteratorVariant::Backward;
  return iterator ? iterator->cursors()[0] : cursor;
}

// Whether it may raise because its dict or set has changed.
static FN bool may_raise(const Vm& vm, const Cursor& outer) {
  bool backward;
  const Cursor& cursor = innermost(vm, outer, backward);
  if (is_set(cursor.source)) return small_int(set_size(vm, cursor.source)) != cursor.limit;
  if (!is_dict_view(cursor.source)) return false;
  Value dict = cursor.source.viewed_as(Kind::Dict);
  return read_counts<Dict>(vm, dict)->count != kept_size(cursor) || cursor.limit.as_int() < ONE_REMAINING ||
         find_place_in_dict(vm, dict, cursor, backward) < 0;
}

// Advances copies of the cursors, and fails if one of them does before any has ended.
static INLINE Value rehearse_row(Vm& vm, const Iterator* zip) {
  i64 fuel = vm.fuel;
  Value item = none();
  NO_UNROLL
  for (u32 i = 0; i < zip->cursor_count && !item.is_empty(); i++) {
    bool backward;
    Cursor copy = innermost(vm, zip->cursors()[i], backward);
    item = step_container(vm, copy, backward).first;
    if (item.failed()) return item;
  }
  return vm.fuel = fuel, none();
}

// Makes sure that nothing fails once the first cursor has moved, since the instruction would then run again.
static INLINE Value prepare_zip(Vm& vm, Iterator* zip) {
  bool is_doubtful = false;
  NO_UNROLL
  for (u32 i = 0; i < zip->cursor_count; i++) {
    Value source = zip->cursors()[i].source;
    if (source.is(Kind::Iterator)) NEED(writable<Iterator>(vm, source));
    if (i && (source.is(Kind::Iterator) || is_dict_view(source) || is_set(source)))
      is_doubtful |= may_raise(vm, zip->cursors()[i]);
  }
  if (UNLIKELY(is_doubtful)) CHECK(rehearse_row(vm, zip));
  return reserve_words(vm, (u64(zip->cursor_count) + 2) * (WORDS_OF_A_STEP + 1));
}

static FN Step step_zip(Vm& vm, Iterator* zip) {
  u32 count = zip->cursor_count;
  Value prepared = count ? prepare_zip(vm, zip) : empty();
  if (!prepared.is_none()) return single(prepared);
  vm.fuel -= count / 16 * 16;  // a wide row counts its items
  Tuple* row = count == 2 ? nullptr : allocate<Tuple>(vm, Kind::Tuple, count);
  Step pair = single(empty());
  NO_UNROLL
  for (u32 i = 0; i < count; i++) {
    Value item = joined(vm, step_simple(vm, zip->cursors()[i]));
    if (item.is_empty() || item.failed()) return single(item);
    if (row) row->items()[i] = item;
    pair = {pair.second, item};
  }
  return row ? single(reference_to(vm, row, Kind::Tuple)) : pair;
}

static INLINE bool is_zip(const Vm& vm, Value source) {
  return source.is(Kind::Iterator) && IteratorVariant(view<Iterator>(vm, source)->variant) == IteratorVariant::Zip;
}

static FN Step step_iterator(Vm& vm, Value source) {
  Iterator* iterator = writable<Iterator>(vm, source);
  if (!iterator) return single(retry());
  IteratorVariant variant = IteratorVariant(iterator->variant);
  if (variant == IteratorVariant::Zip) return step_zip(vm, iterator);
  Cursor& cursor = iterator->cursors()[0];
  if (cursor.source.is(Kind::Iterator) && !writable<Iterator>(vm, cursor.source)) return single(retry());
  if (reserve_words(vm, 2 * WORDS_OF_A_STEP).failed()) return single(retry());
  if (variant != IteratorVariant::Enumerate) return step_container(vm, cursor, variant == IteratorVariant::Backward);
  Step inner =
      is_zip(vm, cursor.source) ? step_zip(vm, writable<Iterator>(vm, cursor.source)) : step_simple(vm, cursor);
  Value item = joined(vm, inner), number = iterator->state;
  if (item.is_empty() || item.failed()) return single(item);
  iterator->state = small_int(number.as_int() + 1);
  return {number, item};
}

static INLINE Step step_any(Vm& vm, Cursor& cursor) {
  return cursor.source.is(Kind::Iterator) ? step_iterator(vm, cursor.source) : step_container(vm, cursor, false);
}

static FN Value advance_in_general(Vm& vm, Cursor& cursor) {
  if (cursor.source.is(Kind::DictItems)) CHECK(reserve_words(vm, WORDS_OF_A_STEP));
  return joined(vm, step_any(vm, cursor));
}

FN Value advance(Vm& vm, Cursor& outer) {
  Iterator* iterator = own<Iterator>(vm, outer.source);
  bool is_wrapped =
      outer.source.is_private(Kind::Iterator) && IteratorVariant(iterator->variant) == IteratorVariant::Forward;
  Cursor& cursor = is_wrapped ? iterator->cursors()[0] : outer;
  Value item = cursor.source.is(Kind::DictItems) ? defer() : fast_step(vm, cursor, false).first;
  return LIKELY(item != defer()) ? item : advance_in_general(vm, outer);
}

FN Value advance_pair(Vm& vm, Cursor& cursor, Value& second) {
  Step step = step_any(vm, cursor);
  second = step.second;
  return step.first;
}

FN Iterator* allocate_iterator(Vm& vm, Type type, IteratorVariant variant, u32 cursor_count) {
  Iterator* iterator = allocate<Iterator>(vm, Kind::Iterator, u64(cursor_count) * WORDS_OF<Cursor>);
  if (!iterator) return nullptr;
  iterator->variant = u32(variant);
  iterator->cursor_count = cursor_count;
  iterator->cls = vm.type(type);
  iterator->state = none();
  return iterator;
}

static INLINE Type iterator_type(Value source) {
  switch (source.kind()) {
    case Kind::Int: return Type::RangeIterator;
    case Kind::List: return Type::ListIterator;
    case Kind::Tuple: return Type::TupleIterator;
    case Kind::Str: return Type::StrIterator;
    case Kind::DictKeys: return Type::DictKeyIterator;
    case Kind::DictValues: return Type::DictValueIterator;
    case Kind::DictItems: return Type::DictItemIterator;
    default: return is_set(source) ? Type::SetIterator : Type::BytesIterator;
  }
}

static FN Value wrap_cursor(Vm& vm, const Cursor& cursor, IteratorVariant variant) {
  Type type = iterator_type(cursor.source);
  if (variant == IteratorVariant::Backward && !is_dict_view(cursor.source))
    type = type == Type::ListIterator ? Type::ListReverseIterator : Type::Reversed;
  Iterator* iterator = NEED(allocate_iterator(vm, type, variant, 1));
  iterator->cursors()[0] = cursor;
  return reference_to(vm, iterator, Kind::Iterator);
}

FN Value make_iterator(Vm& vm, Value iterable) {
  Cursor cursor;
  CHECK(open_cursor(vm, iterable, cursor));
  if (cursor.source.is(Kind::Iterator) || cursor.source.is(Kind::Generator)) return cursor.source;
  return wrap_cursor(vm, cursor, IteratorVariant::Forward);
}

FN Value make_reversed(Vm& vm, Value container) {
  if (container.is(Kind::Instance)) return defer();
  Cursor cursor;
  CHECK(open_cursor(vm, container, cursor));
  Value source = cursor.source;
  if (source.is_int()) {
    SmallRange range = {cursor.position.as_int(), cursor.limit.as_int(), source.as_int()};
    i64 length = range.length(), direction = range.step > 0 ? 1 : -1;
    Value stop = small_int(range.start - direction);
    if (!fits_range(stop)) return defer();
    cursor = {small_int(-range.step), length ? small_int(range.start + (length - 1) * range.step) : stop, stop};
    return wrap_cursor(vm, cursor, IteratorVariant::Forward);
  }
  if (is_set(source)) return defer();
  cursor.position = is_dict_view(source)
                        ? position_in_dict(vm, source.viewed_as(Kind::Dict), read_counts<Dict>(vm, source)->used)
                        : TRY(length_of(vm, source));
  return wrap_cursor(vm, cursor, IteratorVariant::Backward);
}

FN Value decompose_iterator(Vm& vm, Value iterator) {
  const Iterator* object = read<Iterator>(vm, iterator);
  const Cursor* cursors = object->cursors();
  bool is_simple = object->variant < u32(IteratorVariant::Zip);
  Value parts = TRY(allocate_sequence(vm, Kind::List, u64(object->cursor_count) + 1));
  Value* items = fresh_items(vm, parts);
  items[0] = object->state;
  if (is_simple) {
    Value fields[] = {cursors->source, cursors->position, cursors->limit};
    items[0] = TRY(make_tuple(vm, fields, 3));
  }
  NO_UNROLL
  for (u32 i = 0; i < object->cursor_count; i++) {
    items[i + 1] = cursors[i].source;
    if (cursors[i].source.is(Kind::Iterator)) continue;
    items[i + 1] =
        TRY(wrap_cursor(vm, cursors[i], is_simple ? IteratorVariant(object->variant) : IteratorVariant::Forward));
  }
  return parts;
}

FN Value items_left(Vm& vm, Value iterator) {
  const Iterator* object = read<Iterator>(vm, iterator);
  Cursor cursor = object->cursors()[0];
  bool backward = IteratorVariant(object->variant) == IteratorVariant::Backward;
  i64 position = cursor.position.as_int();
  if (cursor.source.is_none()) return small_int(0);
  if (cursor.source.is_int())
    return small_int(SmallRange{position, cursor.limit.as_int(), cursor.source.as_int()}.length());
  i64 length = TRY(length_of(vm, cursor.source)).as_int();
  if (!is_set(cursor.source) && !is_dict_view(cursor.source)) {
    return small_int(position > length ? 0 : backward ? position : length - position);
  }
  if (length != kept_size(cursor)) return small_int(0);
  if (is_dict_view(cursor.source)) return small_int(cursor.limit.as_int() / ONE_REMAINING);
  CHECK(charge(vm, u64(length)));
  i64 left = 0;
  while (!step_set(vm, cursor).is_empty()) left++;
  return small_int(left);
}

static FN Value list_in_general(Vm& vm, Value container) {
  if (container.is(Kind::Instance)) container = builtin_receiver_for(vm, container, Name::iter_);
  if (container.is(Kind::List) || container.is(Kind::Tuple))
    return copy_sequence(vm, Kind::List, items_of(vm, TRY(flatten(vm, container))));
  Cursor cursor;
  CHECK(open_cursor(vm, container, cursor));
  i64 length = TRY(length_of(vm, container)).as_int();
  Value list = TRY(allocate_sequence(vm, Kind::List, u64(length)));
  Value* items = fresh_items(vm, list);
  if (cursor.source.is_int()) {
    CHECK(for_each_range(vm, u32(length), WORDS_A_UNIT, [&](u32 first, u32 stop) {
      for (u32 i = first; i < stop; i++) items[i] = {cursor.position.bits + u64(i) * cursor.source.bits};
    }));
    return list;
  }
  auto take_item = [&](u32 index) {
    items[index] = TRY(joined(vm, step_container(vm, cursor, false)));
    return none();
  };
  CHECK(for_each_index(vm, u32(length), take_item, cursor.source, cursor.position, cursor.limit));
  return list;
}

FN Value list_of_container(Vm& vm, Value container) {
  if (!container.is(Kind::Tuple) && !container.is_private(Kind::List)) return list_in_general(vm, container);
  return copy_sequence(vm, Kind::List, items_as_viewed(vm, container));
}

FN Value sequence_of_container(Vm& vm, Value container) {
  return container.is(Kind::List) || container.is(Kind::Tuple) ? flatten(vm, container)
                                                               : list_of_container(vm, container);
}

}  // namespace snek
