// Classes and their instances.
//
// Each class has a lookup table that flattens its MRO into one hash table. An attribute then costs one probe, and tasks
// need no shared cache. A lookup gives one of these:
// - A Slot: the instance keeps the attribute in that slot.
// - A Getter, StaticMethod or ClassMethod: the function inside that kind of descriptor.
// - Empty: the MRO must be searched, because the attribute is another descriptor or has been reassigned.
// - Anything else: the attribute itself.
//
// Instances have a slot for each name that the class's methods assign to `self`. Assigning any other name moves all of
// those attributes into a real __dict__.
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

// Charges steps for searching a class or a tuple of classes. Short tuples are free.
INLINE Value charge_for_classes(Vm& vm, Value classes) {
  u32 count = classes.is(Kind::Tuple) ? view<Tuple>(vm, classes)->length() : 0;
  return count > 32 ? charge(vm, count) : none();
}

// Returns the attribute from the first class of the MRO that has it, without binding it, or Empty. These cannot fail.
FN Value find_in_class(Vm& vm, Value cls, Value name);
INLINE Value find_special(Vm& vm, Value value, Name name) {
  return find_in_class(vm, class_of(vm, value), vm.name(name));
}

// Returns the value to which the builtin version of a special method applies in place of an Instance. That is its
// payload if the class inherits the method from a builtin type, and the instance itself if it inherits it from object.
// It is Empty if Python code defines the method.
FN Value builtin_receiver_for(Vm& vm, Value instance, Name method);

// Returns the class flag which says that this method is inherited from the builtin base, or 0 if there is none.
INLINE u32 flag_for_method(Name method) {
  if (method == Name::eq_ || method == Name::hash_) return Class::PLAIN_KEY;
  bool of_containers = method == Name::getitem_ || method == Name::setitem_ || method == Name::contains_ ||
                       method == Name::len_ || method == Name::bool_ || method == Name::iter_;
  return of_containers ? Class::PLAIN_CONTAINER : 0;
}

// The same for __eq__ and __hash__, with no call. It gives any other value as it is, and Empty if it cannot tell.
INLINE Value try_plain_key(const Vm& vm, Value value) {
  if (!value.is(Kind::Instance)) return value.is(Kind::Class) ? empty() : value;
  const Instance* object = view<Instance>(vm, value);
  u32 flags = is_current(vm, value) && is_current(vm, object->cls) ? view<Class>(vm, object->cls)->flags : 0;
  return !(flags & Class::PLAIN_KEY) ? empty() : flags & Class::HAS_PAYLOAD ? object->slots()[0] : value;
}

// A new instance with every slot Empty but the payload's.
FN Value new_instance(Vm& vm, Value cls, Value payload = empty());

// The same, of a class that has been prepared.
INLINE Value allocate_instance(Vm& vm, Value cls, Value payload = empty()) {
  u32 slot_count = read<Class>(vm, cls)->slot_count;
  Object* instance = reinterpret_cast<Object*>(NEED(allocate_words(vm, WORDS_OF<Instance> + slot_count)));
  store_words(instance, header_word(Kind::Instance, WORDS_OF<Instance> + slot_count), cls, small_int(0));
  store_each(static_cast<Instance*>(instance)->slots(), slot_count, [=](u32 slot) { return slot ? empty() : payload; });
  return reference_to(vm, instance, Kind::Instance);
}

// A new instance whose first slots have these values. It defers if the class has too few.
FN Value new_instance_from(Vm& vm, Value cls, const Value* slots, u32 count);
template <class... Slots>
INLINE Value new_instance_with(Vm& vm, Value cls, Slots... slots) {
  const Class* object = view<Class>(vm, cls);
  if (LIKELY(!object->table.is_none() && object->slot_count == sizeof...(slots) && is_current(vm, cls)))
    return make_object(vm, Kind::Instance, cls, small_int(0), slots...);
  const Value values[] = {slots...};
  return new_instance_from(vm, cls, values, sizeof...(slots));
}

FN Value new_class(Vm& vm, Value metaclass, Value name, Value bases, Value ancestors, Value attributes);

// Builds the lookup table of the class, and of each of its bases, if it has none.
FN Value prepare_class(Vm& vm, Value cls);

FN Value drop_table(Vm& vm, Value cls);

// An Empty value deletes.
FN Value set_class_attribute(Vm& vm, Value cls, Value name, Value value);

// The entry for a name in the table of a class that has one, or null.
FN const ClassEntry* find_entry(Vm& vm, const Class* cls, Value name);

// Returns the instance's __dict__. The first call creates it, and moves the attributes from the slots into it.
FN Value instance_dict(Vm& vm, Value instance);

// Lists the slots that stand for __dict__ entries and are set, in the order of assignment. Returns their count.
constexpr u32 MAX_DICT_SLOTS = 48;
FN u32 assigned_slots(const Instance* instance, const Class* cls, u16 (&slots)[MAX_DICT_SLOTS]);

}  // namespace snek
