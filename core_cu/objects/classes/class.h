// Classes and their instances.
//
// A class's table flattens its MRO into one hash table, so an attribute costs one probe and no cache is shared between
// tasks. The result of a lookup is
//   a Slot                              the instance keeps the attribute in that slot
//   a Getter, StaticMethod, ClassMethod the function inside such a descriptor
//   Empty                               search the MRO: another descriptor, or an attribute that is reassigned
//   anything else                       the attribute itself
// Instances have a slot for each name that the class's methods assign to `self`. Any other name moves them all into a
// real __dict__.
#pragma once

#include "objects/errors.h"
#include "objects/hashing.h"

namespace snek {

INLINE Value class_of(const Vm& vm, Value value) {
  switch (value.kind()) {
    case Kind::Instance: return read<Instance>(vm, value)->cls;
    case Kind::Class: return view<Class>(vm, value)->metaclass;
    case Kind::Iterator: return view<Iterator>(vm, value)->cls;
    case Kind::Generator: return view<Generator>(vm, value)->cls;
    default: return vm.header().type_of_kind[u32(value.kind())];
  }
}

FN bool is_subclass(const Vm& vm, Value cls, Value base);
INLINE bool has_type(const Vm& vm, Value value, Type type) {
  return is_subclass(vm, class_of(vm, value), vm.type(type));
}

// For a search through a class or a tuple of them. Tuples of everyday length are free.
INLINE Value charge_for_classes(Vm& vm, Value classes) {
  u32 count = classes.is(Kind::Tuple) ? view<Tuple>(vm, classes)->length() : 0;
  return count > 32 ? charge(vm, count) : none();
}

// The attribute as it stands in the first class of the MRO that has it, or Empty. These cannot fail.
FN Value find_in_class(Vm& vm, Value cls, Value name);
INLINE Value find_special(Vm& vm, Value value, Name name) {
  return find_in_class(vm, class_of(vm, value), vm.name(name));
}

// The value with which the builtin protocol of that name can stand in for an Instance's: its payload if the class
// inherits the method from the builtin type, the instance itself if from object, and Empty if Python code defines it.
FN Value stand_in_for(Vm& vm, Value instance, Name method);

// The flag of a class which says that this method is its builtin base's, or 0.
INLINE u32 flag_for_method(Name method) {
  if (method == Name::eq_ || method == Name::hash_) return Class::PLAIN_KEY;
  bool of_containers = method == Name::getitem_ || method == Name::setitem_ || method == Name::contains_ ||
                       method == Name::len_ || method == Name::bool_ || method == Name::iter_;
  return of_containers ? Class::PLAIN_CONTAINER : 0;
}

// A new instance with every slot Empty but the payload's.
FN Value new_instance(Vm& vm, Value cls, Value payload = empty());

// The same, of a class that has been prepared.
INLINE Value allocate_instance(Vm& vm, Value cls, Value payload = empty()) {
  u32 slot_count = read<Class>(vm, cls)->slot_count;
  Instance* instance = NEED(allocate<Instance>(vm, Kind::Instance, slot_count));
  instance->cls = cls;
  instance->extra = small_int(0);
  NO_UNROLL
  for (u32 slot = 0; slot < slot_count; slot++) instance->slots()[slot] = slot ? empty() : payload;
  return reference_to(vm, instance, Kind::Instance);
}

FN Value new_class(Vm& vm, Value metaclass, Value name, Value bases, Value ancestors, Value attributes);

// Gives the class, and each of its bases, a table if it has none.
FN Value prepare_class(Vm& vm, Value cls);

FN Value drop_table(Vm& vm, Value cls);

// An Empty value deletes.
FN Value set_class_attribute(Vm& vm, Value cls, Value name, Value value);

// The entry for a name in the table of a class that has one, or null.
FN const ClassEntry* find_entry(Vm& vm, const Class* cls, Value name);

// The instance's __dict__, which takes over the attributes in its slots.
FN Value instance_dict(Vm& vm, Value instance);

// Lists the slots that stand for __dict__ entries and are set, in the order of assignment. Returns their count.
constexpr u32 MAX_DICT_SLOTS = 48;
FN u32 assigned_slots(const Instance* instance, const Class* cls, u16 (&slots)[MAX_DICT_SLOTS]);

}  // namespace snek
