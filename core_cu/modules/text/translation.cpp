// translate() and maketrans() of str, bytes and bytearray.
#include "modules/text/string_arguments.h"
#include "objects/containers/dict.h"
#include "objects/text/unicode.h"

namespace snek {

// What becomes of each narrow character.
struct NarrowTable : Object {
  u8 images[256];
  u64 dropped[4];  // a bit for each

  INLINE void drop(u32 character) { dropped[character / 64] |= u64(1) << character % 64; }
  INLINE bool drops(u32 character) const { return dropped[character / 64] >> character % 64 & 1; }
  INLINE bool drops_any() const { return dropped[0] | dropped[1] | dropped[2] | dropped[3]; }
};

// The table that leaves every character as it is, or null.
static FN NarrowTable* new_narrow_table(Vm& vm) {
  NarrowTable* table = allocate<NarrowTable>(vm, Kind::Buffer);
  if (!table) return nullptr;
  write_bytes(table->images, 256, [](u32 index) { return u8(index); });
  for (u64& word : table->dropped) word = 0;
  return table;
}

// Gives None unless each key is a small int, and each narrow one has None or one narrow character for its value.
static FN Value narrow_table_of(Vm& vm, DictEntries entries) {
  NarrowTable* table = NEED(new_narrow_table(vm));
  NO_UNROLL
  for (u32 number = 0; number < entries.used; number++) {
    Value key = entries.data[number].key, value = entries.data[number].value;
    if (key.is_empty() || (key.is_int() && u64(key.as_int()) > 255)) continue;
    if (!key.is_int()) return none();
    if (value.is(Kind::Str) && text_of(vm, value).length == 1) value = small_int(text_of(vm, value)[0]);
    if (value.is_none()) {
      table->drop(u32(key.as_int()));
    } else if (value.is_int() && u64(value.as_int()) < 256) {
      table->images[key.as_int()] = u8(value.as_int());
    } else {
      return none();
    }
  }
  return reference_to(vm, table, Kind::Buffer);
}

static FN Value translate_narrow(Vm& vm, Kind kind, Text text, const u8* images, const NarrowTable* dropping) {
  TextBuilder out(vm);
  CHECK(out.reserve_once(text.length, false));
  auto translate_range = [&](u32 first, u32 stop) {
    if (!dropping) return out.put_each(stop - first, [=](u32 index) { return images[text.data[first + index]]; });
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      if (!dropping->drops(text.data[index])) out.put(u32(images[text.data[index]]));
    }
  };
  CHECK(for_each_range(vm, text.length, 2, translate_range, out));
  return finish_string(vm, kind, out);
}

static FN Value translate_str(Vm& vm, Args args) {
  if (!args[1].is(Kind::Dict)) return defer();
  Text text = text_of(vm, args[0]);
  CHECK(charge(vm, text.length));
  // A table pays once the text is as long as what it takes to make one.
  DictEntries entries = entries_of(vm, args[1]);
  if (!text.wide && entries.used <= FEW_ITEMS && text.length >= 16 + entries.used / 2) {
    Value made = TRY(once(vm, [&] { return narrow_table_of(vm, entries); }));
    if (const NarrowTable* table = made.is_none() ? nullptr : view<NarrowTable>(vm, made))
      return translate_narrow(vm, Kind::Str, text, table->images, table->drops_any() ? table : nullptr);
  }
  TextBuilder out(vm);
  auto translate_one = [&](u32 index) {
    Value found = unwrap_subclass(vm, TRY(dict_get(vm, args[1], small_int(text[index]))));
    if (found.is_empty()) {
      out.put(text[index]);
    } else if (found.is(Kind::Str)) {
      CHECK(charge_for(vm, text_of(vm, found)));
      CHECK(out.put_long(text_of(vm, found)));
    } else if (found.is_integer()) {
      u64 code = TRY(index_argument(vm, found)).as_int();
      if (code > MAX_CHARACTER)
        return raise_error(vm, Type::ValueError, "character mapping must be in range(0x110000)");
      out.put(u32(code));
    } else if (!found.is_none()) {
      return raise_error(vm, Type::TypeError, "character mapping must return integer, None or str");
    }
    return none();
  };
  CHECK(for_each_index(vm, text.length, translate_one, out));
  return out.finish();
}

// What str.maketrans() gives for two or three strings.
static FN Value translation_table(Vm& vm, Args args) {
  Value unwanted = args.get(2, empty_str());
  if (!args[0].is(Kind::Str) || !args[1].is(Kind::Str) || !unwanted.is(Kind::Str)) return defer();
  Text from = text_of(vm, args[0]), to = text_of(vm, args[1]), dropped = text_of(vm, unwanted);
  if (from.length != to.length) return defer();
  u32 count = from.length + dropped.length;
  CHECK(charge(vm, count));
  Value table = TRY(once(vm, [&] { return new_dict(vm, smaller(count, FEW_ITEMS)); }));
  CHECK(for_each_index(vm, count, [&](u32 index) {
    bool is_kept = index < from.length;
    Value key = small_int(is_kept ? from[index] : dropped[index - from.length]);
    CHECK(dict_set(vm, table, key, is_kept ? small_int(to[index]) : none()));
    return none();
  }));
  return table;
}

static FN Value translate_bytes(Vm& vm, Args args) {
  Value self = args[0];
  bool mapped = !args[1].is_none();
  Text text = any_text_of(vm, self), table = mapped ? any_text_of(vm, TRY(string_argument(vm, self, args[1]))) : text;
  Text unwanted = any_text_of(vm, args.count > 2 ? TRY(string_argument(vm, self, args[2])) : empty_str());
  if (mapped && table.length != 256)
    return raise_error(vm, Type::ValueError, "translation table must be 256 characters long");
  CHECK(charge_for(vm, text));
  if (mapped && !unwanted.length) return translate_narrow(vm, self.kind(), text, table.data, nullptr);
  CHECK(charge_for(vm, unwanted));
  NarrowTable* dropping =
      own<NarrowTable>(vm, TRY(once(vm, [&] { return reference_to(vm, NEED(new_narrow_table(vm)), Kind::Buffer); })));
  CHECK(for_each_range(vm, unwanted.length, 2, [=](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++) dropping->drop(unwanted.data[index]);
  }));
  return translate_narrow(vm, self.kind(), text, mapped ? table.data : dropping->images, dropping);
}

// clang-format off
NATIVE_TABLE(translation,
  {"translation_table", translation_table, 2, 3},
  {"str.translate", translate_str, 2, 2},
  {"bytes|bytearray.translate", translate_bytes, 2, 3});
// clang-format on

}  // namespace snek
