// pickle.dumps() for builtin data, with the bytes that CPython's pickler writes. It gives None for anything else.
#include "modules/pickle/opcodes.h"
#include "modules/text/encodings.h"
#include "objects/classes/native.h"
#include "objects/containers/iteration.h"
#include "objects/containers/set.h"
#include "objects/numbers/integer.h"

namespace snek {
namespace pickle {

constexpr u32 BATCH = 1000, FRAME_TARGET = 1 << 16, SHORTEST_FRAME = 4, DEEPEST = 200;

// A container that is being written. A dict's keys and values count as separate items.
struct Open {
  Value container, items;  // `items` is a List or Tuple, or the Dict itself
  u32 count, done, entry;
};

// The end of a run of the output. The run is a frame, unless it is one long string.
struct Run {
  u32 stop, is_frame;
};

static FN void put_number(TextBuilder& out, u32 opcode, u64 number, u32 size) {
  out.put(opcode);
  NO_UNROLL
  for (; size; size--, number >>= 8) out.put(u32(number & 255));
}

struct Writer {
  Vm& vm;
  TextBuilder out;
  Value memo;  // a Dict from an object's place in memory to its number
  ScratchStack<Open> open;
  ScratchStack<Run> runs;

  INLINE u32 run_length() { return out.length() - (runs.count ? runs.last().stop : 0); }
  INLINE Value end_run(bool is_frame) { return runs.push(vm, {out.length(), is_frame}); }
  static INLINE Value key_of(Value object) { return small_int(i64(object.offset()) << 1 | object.is_private()); }

  // It defers for a tuple that has met itself among its items.
  FN Value memoize(Value object) {
    u32 count = own<Dict>(vm, memo)->count;
    out.put(MEMOIZE);
    CHECK(dict_set(vm, memo, key_of(object), small_int(count)));
    return own<Dict>(vm, memo)->count > count ? none() : defer();
  }

  FN Value put_integer(Value value) {
    i64 number = value.as_int();
    if (value.is_int() && number == i32(number)) {
      u32 size = u64(number) < 256 ? 1 : u64(number) < 65536 ? 2 : 4;
      return put_number(out, size == 1 ? BININT1 : size == 2 ? BININT2 : BININT, u64(number), size), none();
    }
    // The complement of a negative number has the bits that its two's complement needs, all inverted.
    u32 flip = is_negative(vm, value) ? 255 : 0;
    if (flip) value = TRY(integer_add(vm, small_int(-1), value, true));
    u64 size = integer_bit_length(vm, value) / 8 + 1;
    if (size > 255) return defer();
    put_number(out, LONG1, size, 1);
    Integer integer(vm, value);
    NO_UNROLL
    for (u32 byte = 0; byte < size; byte++)
      out.put((byte / 4 < integer.limbs.length ? integer.limbs.data[byte / 4] >> byte % 4 * 8 & 255 : 0) ^ flip);
    return none();
  }

  FN Value put_string(Value value) {
    Text text = text_of(vm, value);
    bool is_str = value.is(Kind::Str);
    CHECK(charge(vm, text.length / 4));
    CHECK(expect_unbroken_work(vm, text.length));
    u64 size = text.length;
    NO_UNROLL
    for (u32 index = 0; is_str && index < text.length; index++)
      size += (text[index] >= 0x80) + (text[index] >= 0x800) + (text[index] >= 0x10000);
    if (size >= FRAME_TARGET) CHECK(end_run(true));
    if (size < 256) put_number(out, is_str ? SHORT_BINUNICODE : SHORT_BINBYTES, size, 1);
    if (size >= 256) put_number(out, is_str ? BINUNICODE : BINBYTES, size, 4);
    if (size == text.length) out.put(text);
    if (size != text.length && !write_utf8(out, text)) return defer();
    if (size >= FRAME_TARGET) CHECK(end_run(false));
    return memoize(value);
  }

  // Writes a value, or the start of a container, which it opens.
  INLINE Value begin(Value value) {
    if (run_length() >= FRAME_TARGET) CHECK(end_run(true));
    if (value.is_none()) return out.put(NONE), none();
    if (value.is(Kind::Bool)) return out.put(value.as_bool() ? NEWTRUE : NEWFALSE), none();
    if (value.is_integer()) return put_integer(value);
    if (value.is_float()) {
      out.put(BINFLOAT);
      NO_UNROLL
      for (u64 bits = bits_of(float_of(vm, value)), shift = 64; shift;) out.put(u32(bits >> (shift -= 8) & 255));
      return none();
    }
    bool is_text = value.is(Kind::Str) || value.is(Kind::Bytes), is_dict = value.is(Kind::Dict);
    if (!is_text && !is_dict && !is_set(value) && !value.is(Kind::List) && !value.is(Kind::Tuple)) return defer();
    if (Value known = TRY(dict_get(vm, memo, key_of(value))); known.is_int()) {
      bool is_short = known.as_int() < 256;
      return put_number(out, is_short ? BINGET : LONG_BINGET, u64(known.as_int()), is_short ? 1 : 4), none();
    }
    if (is_text) return put_string(value);
    if (open.count == DEEPEST) return defer();
    Value items = TRY(is_dict ? flatten(vm, value) : sequence_of_container(vm, value));
    u32 count = is_dict ? 2 * read<Dict>(vm, value)->count : items_of(vm, items).length;
    if (value.is(Kind::Tuple) && !count) return out.put(EMPTY_TUPLE), none();
    if (value.is(Kind::Tuple) || value.is(Kind::FrozenSet)) {
      if (count > 3 || value.is(Kind::FrozenSet)) out.put(MARK);
    } else {
      out.put(is_dict ? EMPTY_DICT : value.is(Kind::List) ? EMPTY_LIST : EMPTY_SET);
      CHECK(memoize(value));
      if (!count) return none();
      if (count > 1u + is_dict || value.is(Kind::Set)) out.put(MARK);
    }
    return open.push(vm, {value, items, count, 0, 0});
  }

  // Returns the next item of the innermost container. If there is none, it closes the container and returns Empty.
  INLINE Value next_item() {
    Open& top = open.last();
    Value container = top.container;
    bool is_dict = container.is(Kind::Dict), is_list = container.is(Kind::List), has_ended = top.done == top.count;
    if (container.is(Kind::Tuple) || container.is(Kind::FrozenSet)) {
      if (has_ended) {
        out.put(u32(container.is(Kind::FrozenSet) ? FROZENSET
                    : top.count > 3               ? TUPLE
                                                  : Opcode(TUPLE1 + top.count - 1)));
        CHECK(memoize(container));
      }
    } else {
      Opcode ending = is_dict ? SETITEMS : is_list ? APPENDS : ADDITEMS;
      // After a full batch, a dict or a set begins another even if it has no more items.
      if (top.done && top.done % (BATCH << is_dict) == 0 && !(is_list && has_ended)) out.put(ending), out.put(MARK);
      if (has_ended) out.put(is_dict && top.count == 2 ? SETITEM : is_list && top.count == 1 ? APPEND : ending);
    }
    if (has_ended) return open.count--, empty();
    if (!is_dict) return items_of(vm, top.items)[top.done++];
    const DictEntry* entries = entries_of(vm, container).data;
    if (top.done++ % 2) return entries[top.entry++].value;
    NO_UNROLL
    while (entries[top.entry].key.is_empty()) top.entry++;
    return entries[top.entry].key;
  }

  INLINE Value write(Value root) {
    i64 fuel = vm.fuel;
    NO_UNROLL
    for (Value value = root; !value.is_empty() || open.count; value = open.count ? TRY(next_item()) : empty()) {
      CHECK(charge(vm, 2));
      CHECK(expect_unbroken_work(vm, 4 * u64(fuel - vm.fuel)));
      if (!value.is_empty()) CHECK(begin(value));
      if (out.failed()) return retry();
    }
    out.put(STOP);
    return out.failed() ? retry() : end_run(true);
  }
};

// dump(value, protocol)
static FN Value dump(Vm& vm, Args args) {
  Writer writer = {vm, TextBuilder(vm), TRY(new_dict(vm, 10)), {}, {}};
  i64 fuel = vm.fuel;
  if (Value outcome = writer.write(args[0]); outcome.failed())
    return outcome == defer() ? (vm.fuel = fuel, none()) : outcome;
  TextBuilder framed(vm);
  put_number(framed, PROTO, u64(args[1].as_int()), 1);
  NO_UNROLL
  for (u32 index = 0, start = 0; index < writer.runs.count; start = writer.runs[index++].stop) {
    Text run = writer.out.text().slice(start, writer.runs[index].stop);
    if (writer.runs[index].is_frame && run.length >= SHORTEST_FRAME) put_number(framed, FRAME, run.length, 8);
    framed.put(run);
  }
  return framed.finish_bytes();
}

}  // namespace pickle

NATIVE_TABLE(pickle_writer, {"_pickling.dump", pickle::dump, 2, 2});

}  // namespace snek
