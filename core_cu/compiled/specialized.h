// Fast paths that only compiled code has, since they rely on knowing the types, or would make the interpreter's loop
// too large. They follow the rules of vm/ops/.
#pragma once

#include "memory/copy_on_write/copies.h"
#include "vm/ops/iteration.h"
#include "vm/ops/protocols.h"

namespace snek {

// The object as the task sees it, which is its private copy if it has one. Only ever read or write through the result.
INLINE Value current(const Vm& vm, Value value) {
  if (LIKELY(!value.is_image() || !may_have_copy(vm, value))) return value;
  Value copy = find_copy(reinterpret_cast<const Array*>(vm.heap + vm.copies.offset()), value.offset())->copy;
  return copy.is_empty() ? value : copy;
}

INLINE bool is_taggable(double number) { return tag_float(number).is_tagged_float(); }

// Whatever lies between two such numbers, at a distance that random() can give, needs no box.
INLINE bool is_everyday(double number) { return fabs(number) < 1e15 && (fabs(number) > 1e-5 || number == 0); }

// `//` and `%` by a positive literal, which the C++ compiler turns into a multiplication.
template <BinaryOp OP, u64 DIVISOR>
INLINE Value divide_by_literal(Value dividend) {
  if ((DIVISOR & (DIVISOR - 1)) == 0) {
    return {OP == BinaryOp::Modulo ? dividend.bits & (2 * DIVISOR - 1)
                                   : u64(dividend.as_int() >> trailing_zeros(DIVISOR)) << 1};
  }
  i64 sign = i64(dividend.bits) >> 63;
  u64 quotient = u64(dividend.as_int() ^ sign) / DIVISOR ^ u64(sign);
  return {OP == BinaryOp::Modulo ? dividend.bits - 2 * quotient * DIVISOR : quotient << 1};
}

// The double must be a whole number, or be meant to be truncated.
INLINE bool try_int_from(double number, Value& result) {
  return fabs(number) < 0x1p61 && (result = small_int(i64(number)), true);
}

INLINE bool is_small_range(Value start, Value stop, Value step) {
  constexpr u64 MIDDLE = u64(1) << 61;
  return !(((start.bits + MIDDLE) | (stop.bits + MIDDLE) | (step.bits + MIDDLE)) & (~(2 * MIDDLE - 1) | 1));
}

// Ints from 0 up to 2**128. The core charges no steps for these, as long as the operators below can do them.
INLINE bool try_widen(const Heap& heap, Value value, u128& wide) {
  if (value.is_int()) return wide = value.bits >> 1, i64(value.bits) >= 0;
  if (!value.is(Kind::BigInt)) return false;
  View<BigInt> big = heap.view<BigInt>(value);
  u32 length = big.load(&BigInt::length);
  u64 high = length == 2 ? 0 : length == 3 ? big.item<u32>(2) : big.item<u64>(1);
  return wide = u128(high) << 64 | big.item<u64>(0), length <= 4 && !big.load(&BigInt::negative);
}

INLINE bool is_narrow(u128 wide) { return !(wide >> 62); }

INLINE Value try_box_wide(const Heap& heap, u128 wide) {
  if (is_narrow(wide)) return small_int(i64(wide));
  u64 high = u64(wide >> 64);
  if (!high) return heap.try_make(Kind::BigInt, 0, word_of(2, false), u64(wide));
  return heap.try_make(Kind::BigInt, 0, word_of(high >> 32 ? 4 : 3, false), u64(wide), high);
}

template <BinaryOp OP>
INLINE bool wide_operation(u128 left, u128 right, u128& result) {
  switch (OP) {
    case BinaryOp::Add: return (result = left + right) >= left;
    case BinaryOp::Subtract: return result = left - right, left >= right;
    case BinaryOp::Multiply: return result = u128(u64(left)) * u64(right), !((left | right) >> 64);
    case BinaryOp::And: return result = left & right, true;
    case BinaryOp::Or: return result = left | right, true;
    case BinaryOp::Xor: return result = left ^ right, true;
    case BinaryOp::ShiftLeft: return right < 128 && (result = left << u32(right)) >> u32(right) == left;
    case BinaryOp::ShiftRight: return right < 128 && (result = left >> u32(right), true);
    case BinaryOp::Modulo: return result = left & (right - 1), right && !(right & (right - 1));
    default: return false;
  }
}

// Reads the item that a cursor on a source of this kind is at, without moving it. Kind::Int stands for a range.
template <Kind KIND, bool BACKWARD>
INLINE Answer try_peek(const Heap& heap, Cursor cursor, Value& item) {
  if (KIND == Kind::Int) {
    item = cursor.position;
    return cursor.source.is_int() ? Answer(has_range_item(cursor.source, cursor.position, cursor.limit)) : UNKNOWN;
  }
  if (!cursor.source.is(KIND)) return UNKNOWN;
  u32 index = u32(cursor.position.as_int()) - BACKWARD;
  if (KIND == Kind::Str) return try_character_at(heap, cursor.source, index, item);
  View<Tuple> object = heap.view<Tuple>(cursor.source);
  if (index >= (KIND == Kind::Tuple ? object.item_count() : object.as<Counted>().load(&Counted::count))) return NO;
  item = KIND == Kind::Bytes   ? small_int(object.as<Str>().item<u8>(index))
         : KIND == Kind::Tuple ? object.item(index)
                               : heap.view<Array>(object.as<List>().load(&List::storage)).item(index);
  return YES;
}

// The bytes of a Bytes or of a current ByteArray.
template <Kind KIND>
INLINE bool try_find_byte(const Heap& heap, Value bytes, Value key, Value& holder, u32& place) {
  u32 length = heap.view<Counted>(bytes).load(&Counted::count);
  u64 index = u64(key.as_int() + (i64(key.bits) < 0 ? length : 0));
  holder = bytes, place = u32(index) + 8 * (WORDS_OF<Str> - WORDS_OF<Buffer>);
  if (KIND == Kind::Bytes || index >= length) return index < length;
  View<List> array = heap.view<List>(bytes);
  holder = array.load(&List::storage);
  place = 8 * heap.view<Buffer>(holder).item_count() - array.load(&List::capacity) + u32(index);
  return true;
}

// The sum of floats that sum() has gathered: see sum_total() in modules/builtins/compiling.cpp.
INLINE bool try_total(const Heap& heap, Value state, double& total) {
  View<Array> parts = heap.view<Array>(state);
  if (!state.is(Kind::Array) || !both_floats(parts.item(0), parts.item(1))) return false;
  double error = parts.item(1).as_tagged_float();
  total = parts.item(0).as_tagged_float();
  if (error != 0 && error - error == 0) total += error;
  return true;
}

// The builtin iterators that are written as generators have classes of their own.
INLINE bool is_iterable_generator(const Heap& heap, Value value) {
  if (!value.is(Kind::Generator)) return false;
  Value cls = heap.view<Generator>(value).load(&Generator::cls);
  return cls != heap.type(Type::Coroutine) && cls != heap.type(Type::AsyncGenerator);
}

template <class T>
INLINE Owned<T> as_owned(View<T> view) {
  Owned<T> owned;
  static_cast<View<T>&>(owned) = view;
  return owned;
}

// What a segment keeps in registers of a List or a Tuple, so that reaching an item takes one load.
struct Header {
  View<Array> items;
  u32 length, capacity;
};

INLINE Header tuple_header(const Heap& heap, Value tuple) {
  return {heap.view<Tuple>(tuple), heap.view<Tuple>(tuple).item_count(), 0};
}
INLINE Header list_header(const Heap& heap, Value value) {
  View<List> list = heap.view<List>(value);
  return {heap.view<Array>(list.load(&List::storage)), list.load(&List::length), list.load(&List::capacity)};
}
INLINE Header own_list_header(const Heap& heap, Value value) {
  Owned<List> list = heap.own<List>(value);
  return {storage_of(heap, list), list.load(&List::length), list.load(&List::capacity)};
}

// For a loop, whose position is never negative.
INLINE bool has_item_at(Header header, Value position, Value& item) {
  u32 index = position.label() >> 1;
  return index < header.length && (item = header.items.item(index), true);
}
INLINE bool try_place(Header header, Value key, u32& place) {
  place = (key.label() >> 1 | key.payload() << 31) + (i32(key.payload()) < 0 ? header.length : 0);
  return key.payload() + 1 <= 1 && place < header.length;
}

// These three are for a private List.
INLINE void set_item_at(Header header, u32 place, Value item) { as_owned(header.items).set_item(place, item); }
INLINE bool try_append_to(const Heap& heap, Value list, Header& header, Value item) {
  if (LIKELY(header.length != header.capacity)) {
    set_item_at(header, header.length++, item), heap.own<List>(list).store(&List::length, header.length);
    return true;
  }
  return try_append(heap, list, item) && (header = own_list_header(heap, list), true);
}
INLINE Value pop_from(const Heap& heap, Value list, Header& header) {
  Value item = header.items.item(--header.length);
  set_item_at(header, header.length, small_int(0)), heap.own<List>(list).store(&List::length, header.length);
  return item;
}

// Likewise of a private Iterator. Its cursors are left out unless it has this many.
template <u32 COUNT>
struct IteratorCopy {
  u32 variant, cursor_count;
  Value state;
  Cursor cursors[COUNT];
};

template <u32 COUNT>
INLINE IteratorCopy<COUNT> iterator_copy(const Heap& heap, Value value) {
  Owned<Iterator> iterator = heap.own<Iterator>(value);
  u32 count = iterator.load(&Iterator::cursor_count);
  IteratorCopy<COUNT> copy = {iterator.load(&Iterator::variant), count, iterator.load(&Iterator::state), {}};
  for (u32 column = 0; column < COUNT && count == COUNT; column++) copy.cursors[column] = iterator.item<Cursor>(column);
  return copy;
}

// Hashes a key, whose kind is KIND unless that is Empty.
template <Kind KIND>
INLINE i64 try_hash_as(const Heap& heap, Value key) {
  if (KIND == Kind::Str) {
    u32 hash = try_hash_text(heap, key);
    return hash ? i64(hash) : NO_HASH;
  }
  if (KIND == Kind::Int)
    return key.payload() + (1u << 28) >= 1u << 29 ? try_hash(heap, key) : key == small_int(-1) ? -2 : key.as_int();
  return try_hash(heap, key);
}

// Sets `value` to the key's, or to Empty. Returns false if only the core can tell.
template <Kind KIND>
INLINE bool try_get_key(const Heap& heap, Value dict, Value key, Value& value) {
  Key hashed = {key, try_hash_as<KIND>(heap, key)};
  DictPlace place;
  Answer found = hashed.hash == NO_HASH ? UNKNOWN : try_find_key(heap, dict, hashed, place);
  value = found == YES ? place.entry().value : empty();
  return found != UNKNOWN;
}

// The dict must be private.
template <Kind KIND>
INLINE bool try_set_key(const Heap& heap, Value dict, Value key, Value value) {
  Key hashed = {key, try_hash_as<KIND>(heap, key)};
  if (hashed.hash == NO_HASH || heap.own<Dict>(dict).load(&Dict::is_globals)) return false;
  DictPlace place;
  Answer found = try_find_key(heap, dict, hashed, place);
  if (found == YES) return replace_value(heap, dict, hashed, place, value), true;
  return found == NO && can_insert(heap, dict) && (insert(heap, dict, hashed, place, value), true);
}

template <Kind KIND>
INLINE Answer try_member(const Heap& heap, Value set, Value key, bool adds) {
  Key hashed = {key, try_hash_as<KIND>(heap, key)};
  return hashed.hash == NO_HASH ? UNKNOWN : try_find_member(heap, set, hashed, adds);
}

// A cursor on a Dict or a view of one. `dict` is that Dict as the task sees it. See first_live_entry().
INLINE Cursor open_dict(const Heap& heap, Value source, Value dict) {
  View<Dict> object = heap.view<Dict>(dict);
  Cursor cursor = cursor_on_dict(source, object.load(&Dict::count));
  if (LIKELY(object.load(&Dict::count) == object.load(&Dict::used))) return cursor;
  View<Array> entries = heap.view<Array>(object.load(&Dict::entries));
  DictEntry head = entries.item<DictEntry>(0);
  u32 first = head.key.is_empty() ? u32(head.value.as_int()) : 0;
  if (first) cursor.position = dict_position(first, entries.item<DictEntry>(first - 1).hash);
  return cursor;
}

// Advances a cursor on a set, as far as that charges no steps.
INLINE Answer try_next_member(const Heap& heap, Value set, Value& position, Value size, Value& member) {
  constexpr u32 LONGEST_GAP = 256;
  View<Set> object = heap.view<Set>(set);
  View<Object> table = heap.view<Object>(object.load(&Set::table));
  u32 first = u32(position.as_int()), number = first, mask = object.load(&Set::mask);
  if (small_int(object.load(&Set::count)) != size) return UNKNOWN;
  NO_UNROLL
  for (; number <= mask && (member = table.item<SetEntry>(number).key).is_empty(); number++) {
    if (number - first == LONGEST_GAP) return UNKNOWN;
  }
  return number > mask ? NO : (position = small_int(number + 1), YES);
}

INLINE Value try_new_dict(const Heap& heap) {
  return heap.try_make(Kind::Dict, 0, u64(0), u64(0), empty_tuple(), none());
}

// The caller sets its cells.
INLINE Value try_new_function(const Heap& heap, Value code, Value globals, u32 entry, u32 frame_size, u32 arity,
                              u32 cells) {
  u64 sizes = word_of(entry, frame_size | arity << 16);
  return heap.try_make(Kind::Function, cells, sizes, code, globals, none(), none(), none());
}

}  // namespace snek
