// Fast paths for the natives that take Strs: see fast_path_or() in objects/classes/native.h.
#pragma once

#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/narrow.h"

namespace snek {

INLINE bool is_narrow_space(u32 character) {
  return character <= ' ' ? character >= 0x1c || character - '\t' < 5 : character == 0x85 || character == 0xa0;
}

INLINE u32 count_words(Narrow text) {
  u32 count = 0;
  bool after_space = true;
  NO_UNROLL
  for (u32 index = 0; index < text.length; index++) {
    bool space = is_narrow_space(text[index]);
    count += after_space && !space, after_space = space;
  }
  return count;
}

INLINE Value fast_split(Vm& vm, Args args) {
  Narrow text;
  u32 separator = args.count == 2 ? lone_character(vm, args[1]) : 0;
  if (!text.read(vm, args[0]) || (args.count > 1 && !separator)) return defer();
  u32 count = separator ? text.count(separator) + 1 : count_words(text);
  Value list = TRY(allocate_list(vm, count, count));
  Value* items = fresh_items(vm, list);
  NO_UNROLL
  for (u32 index = 0, start = 0, stop; index < count; index++, start = stop + 1) {
    if (separator) {
      stop = text.find(separator, start);
    } else {
      NO_UNROLL
      while (is_narrow_space(text[start])) start++;
      NO_UNROLL
      for (stop = start + 1; stop < text.length && !is_narrow_space(text[stop]);) stop++;
    }
    items[index] = TRY(text.piece(vm, start, stop));
  }
  vm.fuel -= text.length / 8 + count;
  return list;
}

INLINE Value fast_partition(Vm& vm, Args args) {
  Narrow text;
  u32 separator = lone_character(vm, args[1]);
  if (!separator || !text.read(vm, args[0])) return defer();
  u32 found = text.find(separator), after = smaller(found + 1, text.length);
  Tuple* parts = NEED(allocate<Tuple>(vm, Kind::Tuple, 3));
  NO_UNROLL
  for (u32 index = 0, start = 0; index < 3; index++) {
    u32 stop = index == 0 ? found : index == 1 ? after : text.length;
    parts->items()[index] = TRY(text.piece(vm, start, stop));
    start = stop;
  }
  vm.fuel -= text.length / 8 + 3;
  return reference_to(vm, parts, Kind::Tuple);
}

template <bool LEFT, bool RIGHT>
INLINE Value fast_strip(Vm& vm, Args args) {
  Narrow text, unwanted = {};
  if (!text.read(vm, args[0]) || (args.count > 1 && !(unwanted.read(vm, args[1]) && unwanted.length <= 64)))
    return defer();
  auto is_stripped = [&](u32 character) {
    if (args.count == 1) return is_narrow_space(character);
    u32 place = 0;
    NO_UNROLL
    while (place < unwanted.length && unwanted[place] != character) place++;
    return place < unwanted.length;
  };
  u32 start = 0, stop = text.length;
  NO_UNROLL
  while (LEFT && start < stop && is_stripped(text[start])) start++;
  NO_UNROLL
  while (RIGHT && start < stop && is_stripped(text[stop - 1])) stop--;
  if (stop - start == text.length) return args[0];
  vm.fuel -= text.length / 8;
  return text.piece(vm, start, stop);
}

template <bool AT_END>
INLINE Value fast_affix(Vm& vm, Args args) {
  Narrow text, affix;
  Value given = args[1];
  Items affixes = given.is(Kind::Tuple) ? tuple_items(vm, given) : Items{nullptr, 1};
  if (args.count > 2 || affixes.length > 8 || !text.read(vm, args[0])) return defer();
  NO_UNROLL
  for (u32 index = 0; index < affixes.length; index++) {
    if (!affix.read(vm, affixes.data ? affixes[index] : given) || affix.length >= SHORT_TEXT) return defer();
    if (affix.length <= text.length && text.has_at(AT_END ? text.length - affix.length : 0, affix))
      return boolean(true);
  }
  return boolean(false);
}

INLINE Value fast_find(Vm& vm, Args args) {
  Narrow text;
  Value from = args.get(2, small_int(0));
  u32 sought = lone_character(vm, args[1]);
  if (!sought || args.count > 3 || !text.read(vm, args[0]) || !from.is_int() || from.bits > 2 * text.length)
    return defer();
  u32 found = text.find(sought, u32(from.as_int()));
  vm.fuel -= (found - u32(from.as_int())) / 8;
  return small_int(found < text.length ? i64(found) : -1);
}

INLINE Value fast_replace(Vm& vm, Args args) {
  Narrow text, fresh;
  u32 old = lone_character(vm, args[1]);
  if (!old || args.count > 3 || !text.read(vm, args[0]) || !fresh.read(vm, args[2]) || fresh.length > 16)
    return defer();
  u32 count = text.count(old), length = text.length - count + count * fresh.length;
  if (count && length <= 1) return defer();
  vm.fuel -= text.length / 8 + count;
  if (!count) return args[0];
  Str* result = NEED(allocate_narrow(vm, length));
  if (!JOINS_STORES) tail_of<u64>(result)[(length - 1) / 8] = 0;
  ByteWriter out(result->data());
  NO_UNROLL
  for (u32 index = 0; index < text.length; index++) {
    u32 character = text[index];
    if (character != old) out.put(u8(character));
    NO_UNROLL
    for (u32 place = 0; character == old && place < fresh.length; place++) out.put(u8(fresh[place]));
  }
  return reference_to(vm, result, Kind::Str);
}

// Whether every character is an ASCII digit, letter or space, as the template arguments select.
template <bool DIGITS, bool LETTERS, bool SPACES = false>
INLINE Value fast_class(Vm& vm, Args args) {
  Narrow text;
  if (!text.read(vm, args[0])) return defer();
  u32 index = 0;
  NO_UNROLL
  for (; index < text.length; index++) {
    u32 character = text[index];
    if (character >= 128) return defer();
    bool is_letter = (character | 32) - 'a' < 26;
    if (!((DIGITS && character - '0' < 10) || (LETTERS && is_letter) || (SPACES && is_narrow_space(character)))) break;
  }
  vm.fuel -= text.length / 8;
  return boolean(index && index == text.length);
}

// The fast path of int(), for a small int, a float of moderate size, or a string of up to 18 decimal digits.
INLINE Value fast_int(Vm& vm, Args args) {
  Narrow text;
  if (args.count != 1) return defer();
  Value value = args[0];
  if (value.is_int()) return value;
  if (value.is_tagged_float())
    return fabs(value.as_tagged_float()) < 0x1p62 ? small_int(i64(value.as_tagged_float())) : defer();
  if (!text.read(vm, value) || text.length - 1 >= 18) return defer();
  bool negative = text.length > 1 && text[0] == '-';
  i64 number = 0;
  NO_UNROLL
  for (u32 index = negative; index < text.length; index++) {
    u32 digit = text[index] - '0';
    if (digit >= 10) return defer();
    number = number * 10 + digit;
  }
  return small_int(negative ? -number : number);
}

}  // namespace snek
