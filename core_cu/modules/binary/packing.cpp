// The natives behind the struct module. To raise struct.error, they call that module's Python function `fail`.
#include "modules/binary/packed_item.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

static FN Value fail(Vm& vm, const char* format, Detail a = {}, Detail b = {}, Detail c = {}) {
  Value modules = dict_get_name(vm, vm.header().runtime, TRY(make_str(vm, "native_modules")));
  Value module = dict_get_name(vm, TRY(kind_argument(vm, modules, Kind::Dict)), TRY(make_str(vm, "_packing")));
  Value function = dict_get_name(vm, TRY(kind_argument(vm, module, Kind::Dict)), TRY(make_str(vm, "fail")));
  return function.is_empty() ? defer() : tail_call(vm, function, TRY(format_message(vm, format, a, b, c)));
}

// Goes through the fields of a format: each is `count` items, or one string of that many bytes.
struct Layout {
  Text text;
  u32 first;
  bool native, big_endian;
  u64 size, value_count;

  u32 at;
  ItemFormat item;
  u64 offset, count;

  INLINE bool is_string() const { return item.code == 's' || item.code == 'p'; }
  INLINE u64 values() const { return is_string() ? 1 : item.code == 'x' ? 0 : count; }
  INLINE void rewind() { at = first, offset = count = 0, item = {}; }

  // A Bool: whether there is another.
  FN Value next_field(Vm& vm) {
    offset += count * item.size, count = 0;
    while (at < text.length && (text[at] == ' ' || text[at] - '\t' < 5)) at++;
    if (at == text.length) return boolean(false);
    u32 start = at;
    NO_UNROLL
    for (; at < text.length && text[at] - '0' < 10; at++) count = smaller(count * 10 + text[at] - '0', u64(1) << 59);
    if (at == text.length) return fail(vm, "repeat count given without format specifier");
    if (at == start) count = 1;
    item = item_format(text[at++], native, big_endian);
    if (!item.size || item.code == 'u') return fail(vm, "bad char in struct format");
    if (native) offset = (offset + item.size - 1) & -u64(item.size);
    return (offset + count * item.size) >> 59 ? fail(vm, "total struct size too long") : boolean(true);
  }

  FN Value read(Vm& vm, Value format) {
    if (format = unwrap_subclass(vm, format); !format.is(Kind::Str) && !format.is(Kind::Bytes)) {
      return raise_error(vm, Type::TypeError, "Struct() argument 1 must be a str or bytes object, not %t", format);
    }
    text = text_of(vm, format);
    CHECK(charge(vm, text.length));
    CHECK(expect_unbroken_work(vm, 16 * u64(text.length)));
    u32 order = text.length ? text[0] : 0;
    big_endian = order == '>' || order == '!', native = !big_endian && order != '<' && order != '=';
    first = !native || order == '@', value_count = 0;
    for (rewind(); TRY(next_field(vm)).as_bool();) value_count += values();
    size = offset;
    rewind();
    return none();
  }
};

static FN Value calcsize(Vm& vm, Args args) {
  Layout layout;
  CHECK(layout.read(vm, args[0]));
  return small_int(i64(layout.size));
}

static FN Value pack_string(Vm& vm, const Layout& field, u8* bytes, Value value) {
  if (!is_bytes_like(value)) return fail(vm, "argument for '%c' must be a bytes object", u32(field.item.code));
  Text text = any_text_of(vm, TRY(flatten(vm, value)));
  u64 counted = field.item.code == 'p' && field.count, length = smaller<u64>(text.length, field.count - counted);
  if (counted) *bytes = u8(smaller<u64>(length, 255));
  return copy_many_bytes(vm, bytes + counted, text.data, length);
}

static FN Value pack_item(Vm& vm, ItemFormat item, u8* bytes, Value value) {
  Value outcome = TRY(store_item(vm, item, bytes, value));
  if (outcome.is_none()) return outcome;
  if (item.code == 'c') return fail(vm, "char format requires a bytes object of length 1");
  if (outcome.is_empty()) return fail(vm, "required argument is not %z", item.is_float() ? "a float" : "an integer");
  u64 max_value = ~u64(0) >> (64 - 8 * item.size + item.is_signed());
  if (i64(max_value) < 0) return fail(vm, "'%c' format requires 0 <= number <= 18446744073709551615", u32(item.code));
  return fail(vm, "'%c' format requires %d <= number <= %d", u32(item.code), item.is_signed() ? i64(~max_value) : 0,
              i64(max_value));
}

INLINE Value pack_fields(Vm& vm, Layout& layout, Args args) {
  Value packed = TRY(allocate_text_once(vm, Kind::Bytes, layout.size, false));
  CHECK(charge(vm, 1 + args.count + layout.size / 8));
  u8* start = own<Str>(vm, packed)->data();
  CHECK(fill_many(vm, start, 0, u32(words_for_bytes(layout.size))));
  for (u32 taken = 0; TRY(layout.next_field(vm)).as_bool(); taken += u32(layout.values())) {
    CHECK(for_each_index(vm, u32(layout.values()), [&](u32 index) {
      u8* bytes = start + layout.offset + u64(index) * layout.item.size;
      return layout.is_string() ? pack_string(vm, layout, bytes, unwrap_subclass(vm, args[taken]))
                                : pack_item(vm, layout.item, bytes, args[taken + index]);
    }));
  }
  return packed;
}

static FN Value pack(Vm& vm, Args args, Value format) {
  Layout layout;
  CHECK(layout.read(vm, format));
  if (layout.value_count != args.count - 1) {
    return fail(vm, "pack expected %d items for packing (got %d)", i64(layout.value_count), args.count - 1);
  }
  return pack_fields(vm, layout, args.from(1));
}

// It handles a bytearray with room at the offset, and the right number of values.
static FN Value pack_into(Vm& vm, Args args, Value format) {
  if (!args[1].is(Kind::ByteArray) || !args[2].is_int() || args[2].as_int() < 0) return defer();
  Layout layout;
  CHECK(layout.read(vm, format));
  u64 start = u64(args[2].as_int()), stop = start + layout.size;
  if (layout.value_count != args.count - 3 || stop > read_counts<ByteArray>(vm, args[1])->length) return defer();
  Value packed = TRY(pack_fields(vm, layout, args.from(3)));
  return bytearray_splice(vm, args[1], u32(start), u32(stop), text_of(vm, packed));
}

static FN Value unpack_fields(Vm& vm, Layout& layout, const u8* start) {
  Value tuple = TRY(allocate_sequence(vm, Kind::Tuple, layout.value_count));
  CHECK(charge(vm, layout.size / 8));
  for (u32 made = 0; TRY(layout.next_field(vm)).as_bool(); made += u32(layout.values())) {
    const u8* bytes = start + layout.offset;
    Text string = {bytes, u32(layout.count), 0};
    if (layout.item.code == 'p' && layout.count) string = string.slice(1, smaller(1u + *bytes, string.length));
    CHECK(for_each_index(vm, u32(layout.values()), [&](u32 index) {
      fresh_items(vm, tuple)[made + index] =
          TRY(layout.is_string() ? make_bytes(vm, string)
                                 : load_item(vm, layout.item, bytes + u64(index) * layout.item.size));
      return none();
    }));
  }
  return tuple;
}

static FN Value unpack(Vm& vm, Args args, Value format) {
  Layout layout;
  CHECK(layout.read(vm, format));
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[1])));
  if (data.length != layout.size) return fail(vm, "unpack requires a buffer of %d bytes", i64(layout.size));
  return unpack_fields(vm, layout, data.data);
}

// It defers for an offset that does not fit, so that the Python body raises the error. It also defers for other kinds
// of buffer, of which the body reads a part without copying the rest.
static FN Value unpack_from(Vm& vm, Args args, Value format) {
  if (!is_bytes_like(unwrap_subclass(vm, args[1]))) return defer();
  Layout layout;
  CHECK(layout.read(vm, format));
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[1])));
  i64 offset = TRY(index_argument(vm, args.get(2, small_int(0)))).as_int();
  return offset < 0 || offset + layout.size > data.length ? defer() : unpack_fields(vm, layout, data.data + offset);
}

// Each of those natives is both a function, whose first argument is the format, and a method of Struct.
using Operation = Value (*)(Vm&, Args, Value);

template <Operation OPERATION>
static FN Value as_function(Vm& vm, Args args) {
  return OPERATION(vm, args, args[0]);
}

template <Operation OPERATION>
static FN Value as_method(Vm& vm, Args args) {
  const Instance* self = args[0].is(Kind::Instance) ? read<Instance>(vm, args[0]) : nullptr;
  if (!self || self->words < WORDS_OF<Instance> + STRUCT_SLOT_COUNT || self->slots()[STRUCT_FORMAT].is_empty())
    return defer();
  return OPERATION(vm, args, self->slots()[STRUCT_FORMAT]);
}

// clang-format off
#define BOTH_FORMS(name, least, most) \
  {"_packing." #name, as_function<name>, least, most}, {"_packing_methods." #name, as_method<name>, least, most}

NATIVE_TABLE(packing,
  {"_packing.calcsize", calcsize, 1, 1},
  BOTH_FORMS(pack, 1, MANY),
  BOTH_FORMS(pack_into, 3, MANY),
  BOTH_FORMS(unpack, 2, 2),
  BOTH_FORMS(unpack_from, 2, 3));
// clang-format on

}  // namespace snek
