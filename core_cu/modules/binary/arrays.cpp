// The most used methods of array.array, and bulk packing and unpacking of items.
#include "modules/binary/packed_item.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

static FN ItemFormat format_named(const Vm& vm, Value code) {
  return code.is(Kind::Str) && text_of(vm, code).length == 1 ? item_format(text_of(vm, code)[0]) : ItemFormat{};
}

struct Row {
  Value storage;
  ItemFormat format;
  Text bytes;  // with no data if it has an overlay
  const Overlay* overlay;

  INLINE u32 length() const { return bytes.length >> trailing_zeros(format.size); }

  FN Value open(Vm& vm, Value self) {
    const Instance* array = self.is(Kind::Instance) ? read<Instance>(vm, self) : nullptr;
    if (!array || array->words < WORDS_OF<Instance> + ARRAY_SLOT_COUNT) return defer();
    storage = array->slots()[ARRAY_DATA], format = format_named(vm, array->slots()[ARRAY_TYPECODE]);
    if (!storage.is(Kind::ByteArray) || !format.size) return defer();
    overlay = overlay_of(vm, storage);
    bytes =
        UNLIKELY(overlay) ? Text{nullptr, view<ByteArray>(vm, overlay->fields)->length, 0} : any_text_of(vm, storage);
    return none();
  }

  // The item's first byte.
  FN Value place_of(Vm& vm, Value self, Value index) {
    CHECK(open(vm, self));
    if (!index.is_int()) return defer();
    u64 place = u64(index.as_int() + (index.as_int() < 0 ? length() : 0));
    return place < length() ? small_int(i64(place * format.size)) : defer();
  }
};

static FN Value length(Vm& vm, Args args) {
  Row row;
  CHECK(row.open(vm, args[0]));
  return small_int(row.length());
}

static FN Value item_at(Vm& vm, Args args) {
  Row row;
  i64 place = TRY(row.place_of(vm, args[0], args[1])).as_int();
  if (LIKELY(!row.overlay)) return load_item(vm, row.format, row.bytes.data + place);
  alignas(8) u8 item[8];
  NO_UNROLL
  for (u32 index = 0; index < row.format.size; index++)
    item[index] = overlay_item<u8>(vm, row.overlay, first_byte(vm, row.overlay) + u64(place) + index);
  return load_item(vm, row.format, item);
}

static FN Value assign(Vm& vm, Args args) {
  Row row;
  i64 place = TRY(row.place_of(vm, args[0], args[1])).as_int();
  if (UNLIKELY(!row.storage.is_private())) {
    alignas(8) u8 item[8];
    if (!TRY(store_item(vm, row.format, item, args[2])).is_none()) return defer();
    i64 fuel = vm.fuel;
    CHECK(bytearray_splice(vm, row.storage, u32(place), u32(place) + row.format.size, {item, row.format.size, 0}));
    return vm.fuel = fuel, none();
  }
  u8* bytes = writable_bytes(vm, own<ByteArray>(vm, row.storage));
  return TRY(store_item(vm, row.format, bytes + place, args[2])).is_none() ? none() : defer();
}

static FN Value append(Vm& vm, Args args) {
  Row row;
  u8 item[8];
  CHECK(row.open(vm, args[0]));
  if (!TRY(store_item(vm, row.format, item, args[1])).is_none()) return defer();
  return bytearray_splice(vm, row.storage, row.bytes.length, row.bytes.length, {item, row.format.size, 0});
}

// pack_items(code, items): their Bytes, or the index of the first that does not fit or that needs converting.
static FN Value pack_items(Vm& vm, Args args) {
  ItemFormat format = format_named(vm, args[0]);
  Items items = items_of(vm, TRY(sequence_argument(vm, args[1])));
  if (!format.size) return defer();
  Value packed = TRY(allocate_text_once(vm, Kind::Bytes, u64(items.length) * format.size, false));
  CHECK(charge(vm, items.length));
  u8* bytes = own<Str>(vm, packed)->data();
  Value refused = for_each_index(vm, items.length, [&](u32 index) {
    Value item = unwrap_subclass(vm, items[index]);
    bool fits = !item.is(Kind::Instance) && TRY(store_item(vm, format, bytes + index * format.size, item)).is_none();
    return fits ? none() : small_int(index);
  });
  return refused.is_none() ? packed : refused;
}

// unpack_items(code, bytes): a List.
static FN Value unpack_items(Vm& vm, Args args) {
  ItemFormat format = format_named(vm, args[0]);
  Text bytes = any_text_of(vm, TRY(buffer_argument(vm, args[1])));
  if (!format.size) return defer();
  u32 count = bytes.length / format.size;
  Value list = TRY(allocate_sequence(vm, Kind::List, count));
  Value* items = fresh_items(vm, list);
  CHECK(for_each_index(vm, count, [&](u32 index) {
    items[index] = TRY(load_item(vm, format, bytes.data + index * format.size));
    return none();
  }));
  return list;
}

static FN Value item_size(Vm& vm, Args args) { return small_int(format_named(vm, args[0]).size); }

// clang-format off
NATIVE_TABLE(arrays,
  {"_arrays.__len__", length, 1, 1},
  {"_arrays.__getitem__", item_at, 2, 2},
  {"_arrays.__setitem__", assign, 3, 3},
  {"_arrays.append", append, 2, 2},
  {"pack_items", pack_items, 2, 2},
  {"unpack_items", unpack_items, 2, 2},
  {"item_size", item_size, 1, 1});
// clang-format on

}  // namespace snek
