// Natives that let the copy module read and copy plain instances without moving their slots into a __dict__.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "vm/finalizers/finalizers.h"

namespace snek {

static FN Value copy_instance(Vm& vm, Args args) {
  if (!args[0].is(Kind::Instance)) return defer();
  const Instance* original = read<Instance>(vm, args[0]);
  u32 slot_count = original->words - WORDS_OF<Instance>;
  i64 fuel = vm.fuel;
  Value extra = original->extra.is_int() ? original->extra : TRY(dict_copy(vm, original->extra));
  vm.fuel = fuel;
  CHECK(charge(vm, extra.is_int() ? 0 : read<Dict>(vm, extra)->count / 64));
  Instance* copy = NEED(allocate<Instance>(vm, Kind::Instance, slot_count));
  copy->cls = original->cls, copy->extra = extra;
  copy_words(copy->slots(), original->slots(), slot_count);
  return watch_if_finalized(vm, reference_to(vm, copy, Kind::Instance));
}

// A list of what __dict__.items() would give.
static FN Value instance_items(Vm& vm, Args args) {
  if (!args[0].is(Kind::Instance)) return defer();
  const Instance* instance = read<Instance>(vm, args[0]);
  Value items = TRY(new_list(vm));
  if (!instance->extra.is_int()) {
    for (const DictEntry& entry : entries_of(vm, TRY(flatten(vm, instance->extra)))) {
      if (!entry.key.is_empty()) CHECK(list_append(vm, items, TRY(make_pair(vm, entry.key, entry.value))));
    }
    return items;
  }
  const Class* cls = read<Class>(vm, instance->cls);
  u16 slots[MAX_DICT_SLOTS];
  u32 count = assigned_slots(instance, cls, slots);
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    Value name = tuple_items(vm, cls->slot_names)[slots[index]];
    CHECK(list_append(vm, items, TRY(make_pair(vm, name, instance->slots()[slots[index]]))));
  }
  return items;
}

NATIVE_TABLE(instances, {"copy_instance", copy_instance, 1, 1}, {"instance_items", instance_items, 1, 1});

}  // namespace snek
