// Looking things up in classes, and making instances. Nothing here raises.
#include "objects/classes/class.h"

#include "objects/arrays/numpy.h"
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

// Returns the first entry whose name `accepts` takes, or null.
template <class Accepts>
INLINE const ClassEntry* probe_table(const Vm& vm, const Class* cls, u32 hash, Accepts accepts) {
  const ClassEntry* entries = reinterpret_cast<const ClassEntry*>(view<Array>(vm, cls->table)->items());
  NO_UNROLL
  for (u32 index = table_start(hash, cls->table_mask);; index++) {
    const ClassEntry* entry = entries + (index & cls->table_mask);
    if (entry->name.is_empty()) return nullptr;
    if (accepts(entry->name)) return entry;
  }
}

// Needs no call if the names are in the image, where equal Strs are identical.
static INLINE bool try_find_entry(const Vm& vm, const Class* cls, Value name, const ClassEntry*& entry) {
  if (!name.is_image()) return false;
  entry = probe_table(vm, cls, view<Str>(vm, name)->hash, [&](Value own) { return own == name || !own.is_image(); });
  return !entry || entry->name == name;
}

static FN const ClassEntry* find_entry_in_general(Vm& vm, const Class* cls, Value name) {
  return probe_table(vm, cls, str_hash(vm, name), [&](Value own) { return str_equal(vm, own, name); });
}

FN const ClassEntry* find_entry(Vm& vm, const Class* cls, Value name) {
  const ClassEntry* entry;
  return LIKELY(try_find_entry(vm, cls, name, entry)) ? entry : find_entry_in_general(vm, cls, name);
}

// Whether the entry has the class's attribute itself, rather than a way to get an instance's.
static INLINE bool has_attribute_itself(const ClassEntry* entry) {
  Kind kind = entry->result.kind();
  return kind != Kind::Empty && kind != Kind::Slot && kind < Kind::Getter;
}

static FN Value find_in_ancestors(Vm& vm, Value cls, Value name) {
  const Class* object = read<Class>(vm, cls);
  if (!object->table.is_none()) {
    const ClassEntry* entry = find_entry(vm, object, name);
    if (!entry) return empty();
    if (has_attribute_itself(entry)) return entry->result;
  }
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, object->mro)) {
    Value found = dict_get_name(vm, view<Class>(vm, ancestor)->attributes, name);
    if (!found.is_empty()) return found;
  }
  return empty();
}

FN Value find_in_class(Vm& vm, Value cls, Value name) {
  const Class* object = view<Class>(vm, cls);
  const ClassEntry* entry;
  if (LIKELY(is_current(vm, cls) && !object->table.is_none() && try_find_entry(vm, object, name, entry))) {
    if (!entry) return empty();
    if (has_attribute_itself(entry)) return entry->result;
  }
  return find_in_ancestors(vm, cls, name);
}

static INLINE Value payload_or(Value instance, const Instance* object, u32 flags) {
  return flags & Class::HAS_PAYLOAD ? object->slots()[0] : instance;
}

static FN Value look_up_receiver(Vm& vm, Value instance, Name method) {
  const Instance* object = read<Instance>(vm, instance);
  u32 flags = read<Class>(vm, object->cls)->flags;
  if (flags & flag_for_method(method)) return payload_or(instance, object, flags);
  Value name = vm.name(method), number = scalar_receiver_for(vm, instance, method);
  if (!number.is_empty()) return number;
  Value found = find_in_class(vm, object->cls, name);
  if (flags & Class::HAS_PAYLOAD) {
    Value payload = object->slots()[0];
    if (found == find_in_class(vm, class_of(vm, payload), name)) return payload;
  }
  bool object_lacks_it = flag_for_method(method) == Class::PLAIN_CONTAINER;
  return found == (object_lacks_it ? empty() : find_in_class(vm, vm.type(Type::Object), name)) ? instance : empty();
}

FN Value builtin_receiver_for(Vm& vm, Value instance, Name method) {
  const Instance* object = view<Instance>(vm, instance);
  u32 flags = is_current(vm, instance) && is_current(vm, object->cls) ? view<Class>(vm, object->cls)->flags : 0;
  return flags & flag_for_method(method) ? payload_or(instance, object, flags) : look_up_receiver(vm, instance, method);
}

FN Value new_instance(Vm& vm, Value cls, Value payload) {
  if (read<Class>(vm, cls)->table.is_none()) CHECK(prepare_class(vm, cls));
  return allocate_instance(vm, cls, payload);
}

FN Value new_instance_from(Vm& vm, Value cls, const Value* slots, u32 count) {
  Value made = TRY(new_instance(vm, cls));
  if (own<Instance>(vm, made)->words < WORDS_OF<Instance> + count) return defer();
  return copy_words(own<Instance>(vm, made)->slots(), slots, count), made;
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
