// Making classes and changing them, and giving an instance its __dict__.
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

constexpr u32 CLASSES_SEARCHED_FREELY = 256;

// Returns the flags that a class inherits from its ancestors, which describe the layout of its instances.
static FN u32 inherited_flags(const Vm& vm, Value ancestors) {
  u32 flags = 0;
  for (Value ancestor : tuple_items(vm, ancestors)) {
    u32 theirs = read<Class>(vm, ancestor)->flags;
    flags |=
        theirs & (Class::HAS_PAYLOAD | Class::HAS_DICT | Class::EXCEPTION | Class::METACLASS | Class::OVERRIDES_CLASS);
    if (theirs & Class::NATIVE_INSTANCES)
      flags |= theirs & Class::METACLASS ? Class::NATIVE_INSTANCES : Class::HAS_PAYLOAD;
  }
  return flags;
}

FN Value new_class(Vm& vm, Value metaclass, Value name, Value bases, Value ancestors, Value attributes) {
  Items inherited = tuple_items(vm, ancestors);
  Tuple* mro = NEED(allocate<Tuple>(vm, Kind::Tuple, inherited.length + 1));
  Class* object = NEED(allocate<Class>(vm, Kind::Class));
  Value cls = reference_to(vm, object, Kind::Class);
  mro->items()[0] = cls;
  copy_words(mro->items() + 1, inherited.data, inherited.length);
  object->flags = u16(inherited_flags(vm, ancestors));
  object->table_mask = object->slot_count = object->member_count = 0;
  object->name = object->qualname = name, object->module = vm.name(Name::builtins);
  object->mro = reference_to(vm, mro, Kind::Tuple), object->bases = bases, object->metaclass = metaclass;
  object->attributes = attributes;
  object->slot_names = object->table = object->initializer = object->constructor = none();
  if (vm.classes.is_none()) vm.classes = TRY(new_list(vm));
  CHECK(list_append(vm, vm.classes, cls));
  return cls;
}

FN Value drop_table(Vm& vm, Value cls) {
  Class* object = NEED(writable<Class>(vm, cls));
  object->table = object->initializer = none();
  object->flags &= u16(~Class::TABLE_FLAGS);
  return none();
}

// Invalidates the name in the tables of the classes that derive from `cls`. Newer classes go first, so subclasses
// precede their bases. Then, even if this fails half-way, every class with a table still has bases with tables.
static FN Value forget_in_subclasses(Vm& vm, Items classes, Value cls, Value name, bool whole) {
  NO_UNROLL
  for (u32 index = classes.length; index--;) {
    Value other = classes[index];
    if (read<Class>(vm, other)->table.is_none() || !is_subclass(vm, other, cls)) continue;
    Class* object = NEED(writable<Class>(vm, other));
    if (whole || !find_entry(vm, object, name)) {
      CHECK(drop_table(vm, other));
    } else {
      const_cast<ClassEntry*>(find_entry(vm, object, name))->result = empty();
      object->flags |= Class::REASSIGNED;
    }
  }
  return none();
}

// Whether assigning this name can invalidate unrelated classes. Their tables record which attributes are descriptors,
// and whether the metaclass overrides __call__.
static FN bool affects_other_tables(Vm& vm, Value cls, Value name) {
  const Class* object = read<Class>(vm, cls);
  if (object->flags & Class::BUILTIN) return false;
  if (object->flags & Class::METACLASS && str_equal(vm, name, vm.name(Name::call_))) return true;
  return str_equal(vm, name, vm.name(Name::get_)) || str_equal(vm, name, vm.name(Name::set_));
}

static FN Value drop_tables(Vm& vm, Items classes) {
  NO_UNROLL
  for (u32 index = classes.length; index--;) {
    const Class* object = read<Class>(vm, classes[index]);
    if (!object->table.is_none() && !(object->flags & Class::BUILTIN)) CHECK(drop_table(vm, classes[index]));
  }
  return none();
}

static FN Value mark_overriding_class(Vm& vm, Items classes, Value cls) {
  NO_UNROLL
  for (Value other : classes) {
    if (is_subclass(vm, other, cls)) NEED(writable<Class>(vm, other))->flags |= Class::OVERRIDES_CLASS;
  }
  return none();
}

FN Value set_class_attribute(Vm& vm, Value cls, Value name, Value value) {
  // Always charge for the search. Whether it happens depends on the classes' tables, but step counts must not.
  u32 made = vm.classes.is_none() ? 0 : list_items(vm, vm.classes).length;
  if (made > CLASSES_SEARCHED_FREELY) CHECK(charge(vm, made / 4));
  if (affects_other_tables(vm, cls, name)) {
    if (!vm.classes.is_none()) CHECK(drop_tables(vm, list_items(vm, vm.classes)));
    if (cls.is_image()) CHECK(drop_tables(vm, list_items(vm, vm.header().classes)));
  }
  if (str_equal(vm, name, vm.name(Name::getattribute_)) && !(read<Class>(vm, cls)->flags & Class::BUILTIN)) {
    if (!vm.classes.is_none()) CHECK(mark_overriding_class(vm, list_items(vm, vm.classes), cls));
    if (cls.is_image()) CHECK(mark_overriding_class(vm, list_items(vm, vm.header().classes), cls));
  }
  bool constructs = str_equal(vm, name, vm.name(Name::new_)) || str_equal(vm, name, vm.name(Name::init_));
  if (constructs && read<Class>(vm, cls)->flags & Class::HAS_PAYLOAD && !(read<Class>(vm, cls)->flags & Class::BUILTIN))
    NEED(writable<Class>(vm, cls))->constructor = none();
  const Class* object = read<Class>(vm, cls);
  Value attributes = object->attributes;
  if (!object->table.is_none()) {
    Text text = text_of(vm, name);
    bool whole = !find_entry(vm, object, name) || (text.length > 4 && text[0] == '_' && text[1] == '_');
    // A class that keeps a counter in an attribute pays for this only once, since the Vm remembers the last name.
    if (whole || vm.reassigned_class != cls || vm.reassigned_name != name) {
      if (!vm.classes.is_none()) CHECK(forget_in_subclasses(vm, list_items(vm, vm.classes), cls, name, whole));
      if (cls.is_image()) CHECK(forget_in_subclasses(vm, list_items(vm, vm.header().classes), cls, name, whole));
      vm.reassigned_class = cls, vm.reassigned_name = name;
    }
  }
  return value.is_empty() ? dict_remove(vm, attributes, name) : dict_set(vm, attributes, name, value);
}

FN Value instance_dict(Vm& vm, Value instance) {
  Value existing = read<Instance>(vm, instance)->extra;
  if (!existing.is_int()) return existing;
  // No program can see this change, so no guard stops it.
  bool passed = vm.passes_guards;
  vm.passes_guards = true;
  Instance* object = writable<Instance>(vm, instance);
  vm.passes_guards = passed;
  if (!object) return retry();
  const Class* cls = read<Class>(vm, object->cls);
  u16 slots[MAX_DICT_SLOTS];
  u32 count = assigned_slots(object, cls, slots);
  Value dict = TRY(new_dict(vm, count));
  // Refund the steps, since they must not depend on whether the instance already has its dict.
  i64 fuel = vm.fuel;
  for (u32 index = 0; index < count; index++) {
    CHECK(dict_set(vm, dict, tuple_items(vm, cls->slot_names)[slots[index]], object->slots()[slots[index]]));
  }
  vm.fuel = fuel;
  for (u32 index = 0; index < count; index++) object->slots()[slots[index]] = empty();
  object->extra = dict;
  return dict;
}

}  // namespace snek
