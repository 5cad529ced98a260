// Looking things up in classes, and making instances. Nothing here raises.
#include "objects/classes/class.h"

#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

FN bool is_subclass(const Vm& vm, Value cls, Value base) {
  if (cls == base) return true;
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, view<Class>(vm, cls)->mro)) {
    if (ancestor == base) return true;
  }
  return false;
}

FN const ClassEntry* find_entry(Vm& vm, const Class* cls, Value name) {
  const ClassEntry* entries = reinterpret_cast<const ClassEntry*>(view<Array>(vm, cls->table)->items());
  NO_UNROLL
  for (u32 index = table_start(str_hash(vm, name), cls->table_mask);; index++) {
    const ClassEntry* entry = entries + (index & cls->table_mask);
    if (entry->name.is_empty()) return nullptr;
    if (str_equal(vm, entry->name, name)) return entry;
  }
}

FN Value find_in_class(Vm& vm, Value cls, Value name) {
  const Class* object = read<Class>(vm, cls);
  if (!object->table.is_none()) {
    const ClassEntry* entry = find_entry(vm, object, name);
    if (!entry) return empty();
    Kind kind = entry->result.kind();
    if (kind != Kind::Empty && kind != Kind::Slot && kind < Kind::Getter) return entry->result;
  }
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, object->mro)) {
    Value found = dict_get_name(vm, view<Class>(vm, ancestor)->attributes, name);
    if (!found.is_empty()) return found;
  }
  return empty();
}

FN Value builtin_receiver_for(Vm& vm, Value instance, Name method) {
  const Instance* object = read<Instance>(vm, instance);
  u32 flags = read<Class>(vm, object->cls)->flags;
  if (flags & flag_for_method(method)) return flags & Class::HAS_PAYLOAD ? object->slots()[0] : instance;
  Value name = vm.name(method);
  Value found = find_in_class(vm, object->cls, name);
  if (flags & Class::HAS_PAYLOAD) {
    Value payload = object->slots()[0];
    if (found == find_in_class(vm, class_of(vm, payload), name)) return payload;
  }
  bool object_lacks_it = flag_for_method(method) == Class::PLAIN_CONTAINER;
  return found == (object_lacks_it ? empty() : find_in_class(vm, vm.type(Type::Object), name)) ? instance : empty();
}

FN Value new_instance(Vm& vm, Value cls, Value payload) {
  if (read<Class>(vm, cls)->table.is_none()) CHECK(prepare_class(vm, cls));
  return allocate_instance(vm, cls, payload);
}

FN u32 assigned_slots(const Instance* instance, const Class* cls, u16 (&slots)[MAX_DICT_SLOTS]) {
  if (!instance->extra.is_int()) return 0;
  u32 count = 0;
  u64 log = instance->extra.bits >> 1;
  NO_UNROLL
  for (i32 shift = 4 * (LOGGED_SLOTS - 1); shift >= 0; shift -= 4) {
    if (u32 entry = log >> shift & 15) slots[count++] = u16(entry - 1);
  }
  NO_UNROLL
  for (u32 slot = larger(u32(cls->member_count), LOGGED_SLOTS); slot < cls->slot_count; slot++) {
    if (!instance->slots()[slot].is_empty()) slots[count++] = u16(slot);
  }
  return count;
}

}  // namespace snek
