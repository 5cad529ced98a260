// The most used methods of a memoryview with one dimension. patches/prelude/builtins/memoryview.py has the rest.
#include "modules/binary/item_row.h"
#include "objects/classes/class.h"
#include "objects/containers/range.h"

namespace snek {

// Returns the slots of an instance that has at least this many, or null.
INLINE const Value* slots_of(const Vm& vm, Value value, u32 count) {
  const Instance* instance = value.is(Kind::Instance) ? read<Instance>(vm, value) : nullptr;
  return instance && instance->words >= WORDS_OF<Instance> + count ? instance->slots() : nullptr;
}

// It defers for a view that has been released, or whose bytearray has been resized.
static FN Value open_view(Vm& vm, Value self, ItemRow& row) {
  const Value* slots = slots_of(vm, self, VIEW_SLOT_COUNT);
  SmallRange places;
  if (!slots || slots[VIEW_SHAPE] != empty_tuple() || !slots[VIEW_PLACES].is(Kind::Range) ||
      !read_range(vm, slots[VIEW_PLACES], places))
    return defer();
  CHECK(row.open(vm, unwrap_subclass(vm, slots[VIEW_SOURCE]), slots[VIEW_FORMAT]));
  if (!slots[VIEW_EXPORT].is_none()) {
    const Value* shared = slots_of(vm, slots[VIEW_EXPORT], EXPORT_SLOT_COUNT);
    if (!shared || shared[EXPORT_LENGTH] != small_int(row.bytes.length) || !shared[EXPORT_UNRELEASED].is_int())
      return defer();
  }
  i64 count = places.length(), last = places.start + (count - 1) * places.step;
  if (count > row.count) return defer();
  if (count && (smaller(places.start, last) < 0 || larger(places.start, last) + row.format.size > row.bytes.length))
    return defer();
  row.start = places.start, row.step = places.step, row.count = u32(count);
  return none();
}

FN Value view_length(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_view(vm, args[0], row));
  return small_int(row.count);
}

static FN Value slice_of(Vm& vm, Value self, Value slice) {
  Value shared = read<Instance>(vm, self)->slots()[VIEW_EXPORT];
  Value places = TRY(range_get_item(vm, read<Instance>(vm, self)->slots()[VIEW_PLACES], slice));
  Value result = TRY(allocate_instance(vm, class_of(vm, self)));
  Value* slots = own<Instance>(vm, result)->slots();
  copy_words(slots, read<Instance>(vm, self)->slots(), VIEW_SLOT_COUNT);
  slots[VIEW_PLACES] = places;
  if (!shared.is_none()) {
    Value& unreleased = NEED(writable<Instance>(vm, shared))->slots()[EXPORT_UNRELEASED];
    unreleased = small_int(unreleased.as_int() + 1);
  }
  return result;
}

static FN Value item_at(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_view(vm, args[0], row));
  return args[1].is(Kind::Slice) ? slice_of(vm, args[0], args[1]) : row.load(vm, args[1]);
}

static FN Value assign(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_view(vm, args[0], row));
  bool is_writable = read<Instance>(vm, args[0])->slots()[VIEW_READONLY] == boolean(false);
  bool is_plain = args[2].is_int() || args[2].is_float();
  return is_writable && is_plain && row.storage.is(Kind::ByteArray) ? row.store(vm, args[1], args[2]) : defer();
}

static FN Value to_bytes(Vm& vm, Args args) {
  ItemRow row;
  CHECK(open_view(vm, args[0], row));
  return row.copy(vm, Kind::Bytes);
}

// clang-format off
NATIVE_TABLE(views,
  {"_views.__len__", view_length, 1, 1},
  {"_views.__getitem__", item_at, 2, 2},
  {"_views.__setitem__", assign, 3, 3},
  {"_views.tobytes", to_bytes, 1, 1});
// clang-format on

}  // namespace snek
