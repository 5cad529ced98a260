// The most used methods of array.array, and bulk packing and unpacking of items.
#include "modules/binary/item_row.h"
#include "objects/classes/class.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

INLINE Value open_array(Vm& vm, Value self, ItemRow& row) {
  const Instance* array = self.is(Kind::Instance) ? read<Instance>(vm, self) : nullptr;
  if (!array || array->words < WORDS_OF<Instance> + ARRAY_SLOT_COUNT || !array->slots()[ARRAY_DATA].is(Kind::ByteArray))
    return defer();
  return row.open(vm, array->slots()[ARRAY_DATA], array->slots()[ARRAY_TYPECODE]);
}

FN Value array_length(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_array(vm, args[0], row));
  return small_int(row.count);
}

// It defers for an instance of a subclass, whose slices are plain arrays.
static FN Value slice_of(Vm& vm, Value self, ItemRow& row, Value slice) {
  if (tuple_items(vm, view<Class>(vm, class_of(vm, self))->mro).length != 2) return defer();
  Stride picked;
  CHECK(resolve_slice(vm, slice, row.count, picked));
  row.start = picked.start * row.step, row.step *= picked.count > 1 ? picked.step : 1, row.count = picked.count;
  Value data = TRY(row.copy(vm, Kind::ByteArray)), result = TRY(allocate_instance(vm, class_of(vm, self)));
  Instance* made = own<Instance>(vm, result);
  copy_words(made->slots(), read<Instance>(vm, self)->slots(), made->words - WORDS_OF<Instance>);
  made->slots()[ARRAY_DATA] = data;
  return result;
}

static FN Value item_at(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_array(vm, args[0], row));
  return UNLIKELY(args[1].is(Kind::Slice)) ? slice_of(vm, args[0], row, args[1]) : row.load(vm, args[1]);
}

// item_or_none(array, index), for iterating.
static FN Value item_or_none(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_array(vm, args[0], row));
  Value item = row.load(vm, args[1]);
  return item == defer() ? none() : item;
}

static FN Value assign(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_array(vm, args[0], row));
  return row.store(vm, args[1], args[2]);
}

static FN Value append(Vm& vm, Args args) {
  ItemRow row;
  u8 item[8];
  CHECK(open_array(vm, args[0], row));
  if (!TRY(store_item(vm, row.format, item, args[1])).is_none()) return defer();
  return bytearray_splice(vm, row.storage, row.bytes.length, row.bytes.length, {item, row.format.size, 0});
}

static FN Value pop(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_array(vm, args[0], row));
  Value index = args.get(1, small_int(-1));
  u32 place = u32(TRY(row.place_of(index)).as_int());
  Value item = TRY(once(vm, [&] { return row.load(vm, index); }));
  CHECK(bytearray_splice(vm, row.storage, place, place + row.format.size, text_of(vm, empty_str())));
  return item;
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
  {"_arrays.__len__", array_length, 1, 1},
  {"_arrays.__getitem__", item_at, 2, 2},
  {"_arrays.__setitem__", assign, 3, 3},
  {"_arrays.append", append, 2, 2},
  {"_arrays.pop", pop, 1, 2},
  {"_arrays.item_or_none", item_or_none, 2, 2},
  {"pack_items", pack_items, 2, 2},
  {"unpack_items", unpack_items, 2, 2},
  {"item_size", item_size, 1, 1});
// clang-format on

}  // namespace snek
