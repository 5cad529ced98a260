// Writes builtin data as JSON. patches/stdlib/json/encoder.py first converts any other data to builtin types.
#include "modules/json/options.h"
#include "modules/json/patching.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"
#include "objects/containers/sequence.h"
#include "objects/containers/sort.h"
#include "objects/numbers/integer.h"
#include "objects/text/strings.h"

namespace snek {

namespace json {

// A container that is being written.
struct Level {
  Value container;
  Value keys;       // of a Dict whose keys are sorted, a List of them; else None
  Value place;      // a small int
  Value has_items;  // a Bool: whether any have been written

  INLINE void keep(Keeper& keeper) { keeper(container), keeper(keys), keeper(place), keeper(has_items); }
};
using Levels = KeptStack<Level, 4>;

struct Writer {
  Vm& vm;
  TextBuilder out;
  u32 options;
  Text item_separator, key_separator;
  Value indent;  // a Str or None

  FN void write_escape(u32 character);
  FN Value write_string(Text text);
  FN Value write_leaf(Value value);
  FN Value write_key(Value key);
  FN Value start_line(u32 depth);
  INLINE Value open(Levels& levels, Value container);
  FN Value next_item(Level& level, u32 depth, Value& key);
  FN Value write(Value value);
};

FN void Writer::write_escape(u32 character) {
  out.put('\\');
  NO_UNROLL
  for (u32 index = 0; index < 7; index++) {
    if (character == u32("\"\\\b\f\n\r\t"[index])) return out.put(u32("\"\\bfnrt"[index]));
  }
  out.put('u');
  if (character > 0xffff) {
    write_hex(out, 0xd800 + ((character - 0x10000) >> 10), 4);
    out.put("\\u");
    character = 0xdc00 | (character & 1023);
  }
  write_hex(out, character, 4);
}

FN Value Writer::write_string(Text text) {
  CHECK(charge(vm, text.length / 4));
  u32 highest = options & ENSURE_ASCII ? '~' : ~u32(0);
  out.put('"');
  auto write_range = [&](u32 done, u32 stop) {
    NO_UNROLL
    for (u32 index = done; index < stop; index++) {
      u32 character = text[index];
      if (LIKELY(character >= ' ' && character <= highest && character != '"' && character != '\\')) continue;
      out.put(text.slice(done, index));
      write_escape(character);
      done = index + 1;
    }
    out.put(text.slice(done, stop));
  };
  CHECK(for_each_range(vm, text.length, 2, write_range, out));
  out.put('"');
  return none();
}

FN Value Writer::write_leaf(Value value) {
  if (value.is(Kind::Str)) return write_string(text_of(vm, value));
  if (value.is_none() || value.is(Kind::Bool)) {
    out.put(value.is_none() ? "null" : value.as_bool() ? "true" : "false");
  } else if (value.is_float() && !is_finite(float_of(vm, value))) {
    double number = float_of(vm, value);
    if (!(options & ALLOW_NAN)) {
      const char* spelling = is_nan(number) ? "nan" : number < 0 ? "-inf" : "inf";
      return raise_error(vm, Type::ValueError, "Out of range float values are not JSON compliant: %z", spelling);
    }
    out.put(is_nan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
  } else {
    return value.is_number() ? write_number(vm, out, value) : defer();
  }
  return none();
}

FN Value Writer::write_key(Value key) {
  if (!key.is(Kind::Str)) out.put('"');
  CHECK(write_leaf(key));
  if (!key.is(Kind::Str)) out.put('"');
  out.put(key_separator);
  return none();
}

FN Value Writer::start_line(u32 depth) {
  CHECK(charge(vm, depth * u64(1 + text_of(vm, indent).length / 8)));
  out.put('\n');
  NO_UNROLL
  while (depth--) out.put(text_of(vm, indent));
  return none();
}

INLINE Value Writer::open(Levels& levels, Value container) {
  NO_UNROLL
  for (u32 depth = 0; options & CHECK_CIRCULAR && depth < levels.count; depth++) {
    if (levels[depth].container == container) return raise_error(vm, Type::ValueError, "Circular reference detected");
  }
  if (i64(levels.count) >= vm.recursion_limit) {
    return raise_error(vm, Type::RecursionError, "maximum recursion depth exceeded while encoding a JSON object");
  }
  CHECK(charge(vm, levels.count / 8));
  CHECK(flatten(vm, container));
  Value keys = none();
  if (container.is(Kind::Dict) && options & SORT_KEYS) {
    keys = TRY(list_of_container(vm, container));
    CHECK(sort_list(vm, keys, none(), false));
  }
  out.put(container.is(Kind::Dict) ? '{' : '[');
  return levels.push(vm, {container, keys, small_int(0), boolean(false)});
}

// Writes what goes before the next item and its key, and returns them; or closes the container, and returns Empty.
FN Value Writer::next_item(Level& level, u32 depth, Value& key) {
  Value item = key = empty();
  bool is_dict = level.container.is(Kind::Dict), has_items = level.has_items.as_bool();
  u32 place = u32(level.place.as_int());
  if (is_dict && level.keys.is_none()) {
    for (DictEntries entries = entries_of(vm, level.container); key.is_empty() && place < entries.used; place++) {
      key = entries.data[place].key;
      if (!key.is_empty()) item = entries.data[place].value;
    }
  } else if (Items items = items_of(vm, is_dict ? level.keys : level.container); place < items.length) {
    item = items[place++];
    if (is_dict) key = item, item = TRY(dict_get(vm, level.container, key));
  }
  if (item.is_empty()) {
    if (has_items && !indent.is_none()) CHECK(start_line(depth - 1));
    out.put(is_dict ? '}' : ']');
    return item;
  }
  CHECK(charge(vm, 2 + (item_separator.length + key_separator.length) / 8));
  if (has_items) out.put(item_separator);
  if (!indent.is_none()) CHECK(start_line(depth));
  level.place = small_int(place), level.has_items = boolean(true);
  return item;
}

FN Value Writer::write(Value value) {
  Levels levels;
  Value key = empty();
  auto write_next = [&] {
    if (out.failed()) return retry();
    if (value.is_empty()) {
      value = TRY(next_item(levels.last(), levels.count, key));
      levels.count -= value.is_empty();
      if (levels.count && needs_checkpoint(vm, 0)) return keep_going();
    }
    if (!value.is_empty()) {
      if (!key.is_empty()) CHECK(write_key(unwrap_subclass(vm, key)));
      // A subclass of list or dict may iterate in its own way.
      if (Value inner = unwrap_subclass(vm, value); !inner.is(Kind::List) && !inner.is(Kind::Dict)) value = inner;
      CHECK(value.is(Kind::List) || value.is(Kind::Tuple) || value.is(Kind::Dict) ? open(levels, value)
                                                                                  : write_leaf(value));
      value = empty();
    }
    return levels.count ? keep_going() : none();
  };
  CHECK(run_iterations(vm, 0, 2, write_next, levels, key, value, out));
  return out.finish();
}

static FN Value dumps(Vm& vm, Args args) {
  CHECK(defer_if_patched(vm, Name::original_json_encoder));
  const u8* separators = reinterpret_cast<const u8*>(", : ");
  Writer writer = {
      vm,    TextBuilder(vm), ENSURE_ASCII | CHECK_CIRCULAR | ALLOW_NAN, {separators, 2, 0}, {separators + 2, 2, 0},
      none()};
  return writer.write(args[0]);
}

// (value, options, item separator, key separator, indent) gives None unless the value is plain.
static FN Value encode(Vm& vm, Args args) {
  u32 options = u32(TRY(index_argument(vm, args[1])).as_int());
  Text item_separator = text_of(vm, TRY(kind_argument(vm, args[2], Kind::Str)));
  Text key_separator = text_of(vm, TRY(kind_argument(vm, args[3], Kind::Str)));
  Value indent = args[4].is_none() ? none() : TRY(kind_argument(vm, args[4], Kind::Str));
  Writer writer = {vm, TextBuilder(vm), options, item_separator, key_separator, indent};
  Value text = writer.write(args[0]);
  return text == defer() ? none() : text;
}

static FN Value is_encoder_patched(Vm& vm, Args) {
  Value outcome = defer_if_patched(vm, Name::original_json_encoder);
  return outcome == defer() ? boolean(true) : outcome;
}

}  // namespace json

NATIVE_TABLE(json_writer, {"_json_text.dumps", json::dumps, 1, 1}, {"_json_text.encode", json::encode, 5, 5},
             {"_json_text.is_encoder_patched", json::is_encoder_patched, 0, 0});

}  // namespace snek
