// repr() and str() of numbers, strings and the builtin containers.
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"
#include "objects/text/strings.h"

namespace snek {

constexpr u32 DEEPEST_REPR = 8;

// A container that is being written. A dict has two places for each entry: its key and its value.
struct OpenContainer {
  Value container;
  u32 place, written;

  INLINE void keep(Keeper& keeper) { keeper(container), keeper(place), keeper(written); }
};

struct OpenContainers {
  OpenContainer levels[DEEPEST_REPR];
  u32 depth;

  INLINE void keep(Keeper& keeper) { keeper(depth), keeper.keep_first(levels, depth, 3); }
};

struct Brackets {
  const char *open, *close;
};

static FN Brackets brackets_of(const Vm& vm, Value value) {
  switch (value.kind()) {
    case Kind::List: return {"[", "]"};
    case Kind::Tuple: return {"(", tuple_items(vm, value).length == 1 ? ",)" : ")"};
    case Kind::Dict: return {"{", "}"};
    case Kind::Set: return set_size(vm, value) ? Brackets{"{", "}"} : Brackets{"set(", ")"};
    case Kind::FrozenSet: return set_size(vm, value) ? Brackets{"frozenset({", "})"} : Brackets{"frozenset(", ")"};
    case Kind::Range: return {"range(", ")"};
    case Kind::Slice: return {"slice(", ")"};
    default: return {nullptr, nullptr};
  }
}

// Returns the container's next item, key or value, or Empty at the end.
static FN Value next_part(const Vm& vm, OpenContainer& open) {
  Value container = open.container;
  if (container.is(Kind::Dict)) {
    for (DictEntries entries = entries_of(vm, container); open.place / 2 < entries.used; open.place += 2) {
      const DictEntry& entry = entries.data[open.place / 2];
      if (!entry.key.is_empty()) return open.place++ % 2 ? entry.value : entry.key;
    }
    return empty();
  }
  if (is_set(container)) {
    for (SetEntries entries = set_entries(vm, container); open.place < entries.size;) {
      Value key = entries.data[open.place++].key;
      if (!key.is_empty()) return key;
    }
    return empty();
  }
  Items items = items_of(vm, container);
  if (container.is(Kind::Range) && items[2] == small_int(1)) items.length--;
  return open.place < items.length ? items[open.place++] : empty();
}

static FN Value write_leaf(Vm& vm, TextBuilder& out, Value value) {
  if (is_string(value)) return write_string_repr(vm, out, value);
  switch (value.kind()) {
    case Kind::Bool: out.put(value.as_bool() ? "True" : "False"); break;
    case Kind::None: out.put("None"); break;
    case Kind::Ellipsis: out.put("Ellipsis"); break;
    case Kind::NotImplemented: out.put("NotImplemented"); break;
    default: return value.is_number() ? write_number(vm, out, value) : defer();
  }
  return none();
}

// Writes a value, or only opens it if it is a container.
static INLINE Value begin_value(Vm& vm, TextBuilder& out, Value value, OpenContainer* levels, u32& depth) {
  if (value.is(Kind::Instance)) {
    value = builtin_operand_for(vm, value, Name::repr_);
    if (is_set(value) || value.is(Kind::ByteArray)) return defer();  // these show the name of their class
  }
  CHECK(flatten(vm, value));
  const char* opening = brackets_of(vm, value).open;
  if (!opening) return write_leaf(vm, out, value);
  for (u32 i = 0; i < depth; i++) {
    if (levels[i].container != value) continue;
    out.put(value.is(Kind::List) ? "[...]" : value.is(Kind::Dict) ? "{...}" : "(...)");
    return none();
  }
  if (depth == DEEPEST_REPR) return defer();
  out.put(opening);
  levels[depth++] = {value, 0, 0};
  return none();
}

FN Value write_repr(Vm& vm, TextBuilder& out, Value value) {
  OpenContainers open;
  OpenContainer* levels = open.levels;
  u32& depth = open.depth = 0;
  auto write_next = [&] {
    if (value.is(Kind::Set)) CHECK(charge_for_walk(vm, value));
    CHECK(begin_value(vm, out, value, levels, depth));
    for (; depth && (value = next_part(vm, levels[depth - 1])).is_empty(); depth--) {
      out.put(brackets_of(vm, levels[depth - 1].container).close);
    }
    if (!depth) return none();
    if (out.failed()) return retry();
    CHECK(charge(vm, 1));
    OpenContainer& last = levels[depth - 1];
    if (last.written++) out.put(last.container.is(Kind::Dict) && last.place % 2 == 0 ? ": " : ", ");
    return keep_going();
  };
  return run_iterations(vm, 0, 4, write_next, open, value, out);
}

FN Value write_str(Vm& vm, TextBuilder& out, Value value) {
  Value source = value.is(Kind::Instance) ? builtin_operand_for(vm, value, Name::str_) : value;
  if (source.is_empty()) return defer();
  if (!source.is(Kind::Str)) return write_repr(vm, out, value);
  return out.put_long(text_of(vm, source));
}

}  // namespace snek
