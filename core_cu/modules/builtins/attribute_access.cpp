// getattr() and the related builtins.
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"
#include "vm/protocols/attributes.h"

namespace snek {

static FN Value name_argument(Vm& vm, Value argument) {
  Value name = unwrap_subclass(vm, argument);
  if (!name.is(Kind::Str)) return raise_error(vm, Type::TypeError, "attribute name must be string, not '%t'", argument);
  return intern(vm, name);
}

// Empty if there is no such attribute. Python code may raise AttributeError, which only a Python body can catch.
static FN Value probe(Vm& vm, Args args) {
  Value found = find_attribute(vm, args[0], TRY(name_argument(vm, args[1])), nullptr);
  return found == signalling(Signal::TailCall) ? defer() : found;
}

static FN Value builtin_getattr(Vm& vm, Args args) {
  if (args.count == 2) return get_attribute(vm, args[0], TRY(name_argument(vm, args[1])), nullptr);
  Value found = probe(vm, args);
  return found.is_empty() ? args[2] : found;
}

static FN Value builtin_hasattr(Vm& vm, Args args) { return boolean(!TRY(probe(vm, args)).is_empty()); }

// Handles an instance whose __dict__ is the one that `object` gives it.
static FN Value builtin_vars(Vm& vm, Args args) {
  if (!args[0].is(Kind::Instance)) return defer();
  Value cls = class_of(vm, args[0]), name = vm.name(Name::dict_);
  constexpr u32 NEEDED = Class::HAS_DICT | Class::PLAIN_GET;
  if ((read<Class>(vm, cls)->flags & NEEDED) != NEEDED) return defer();
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, view<Class>(vm, cls)->mro)) {
    if (ancestor != vm.type(Type::Object) && !dict_get_name(vm, view<Class>(vm, ancestor)->attributes, name).is_empty())
      return defer();
  }
  return instance_dict(vm, args[0]);
}

static FN Value builtin_setattr(Vm& vm, Args args) {
  return set_attribute(vm, args[0], TRY(name_argument(vm, args[1])), args.get(2, empty()));
}

static FN Value object_getattribute(Vm& vm, Args args) {
  Value name = TRY(name_argument(vm, args[1])), found = find_attribute_plainly(vm, args[0], name, nullptr);
  return found.is_empty() ? raise_missing_attribute(vm, args[0], name) : found;
}

static FN Value object_setattr(Vm& vm, Args args) {
  return set_attribute_plainly(vm, args[0], TRY(name_argument(vm, args[1])), args.get(2, empty()));
}

// store_attribute(instance, name[, value]) bypasses descriptors, and returns whether it succeeded.
static FN Value store_attribute(Vm& vm, Args args) {
  if (!args[0].is(Kind::Instance)) return boolean(false);
  return boolean(
      !TRY(store_in_instance(vm, args[0], TRY(name_argument(vm, args[1])), args.get(2, empty()))).is_empty());
}

// super_attribute(cls, object, name, otherwise)
static FN Value super_attribute(Vm& vm, Args args) {
  Value found = find_super_attribute(vm, args[0], args[1], TRY(name_argument(vm, args[2])), nullptr);
  return found.is_empty() ? args[3] : found;
}

// read_through_super(cls, object, name) is super(cls, object).name. It defers if the super object itself must answer.
static FN Value read_through_super(Vm& vm, Args args) {
  Value name = TRY(name_argument(vm, args[2]));
  if (args[1].is_none() || name == vm.name(Name::class_)) return defer();
  Value found = find_super_attribute(vm, args[0], args[1], name, nullptr);
  return found.is_empty() ? defer() : found;
}

// class_lookup(cls, name[, otherwise]) returns the attribute from the MRO, without binding it.
static FN Value class_lookup(Vm& vm, Args args) {
  Value found = find_in_class(vm, TRY(kind_argument(vm, args[0], Kind::Class)), TRY(name_argument(vm, args[1])));
  return found.is_empty() ? args.get(2, none()) : found;
}

static FN Value special(Vm& vm, Args args) {
  Value cls = class_of(vm, args[0]), found = find_in_class(vm, cls, TRY(name_argument(vm, args[1])));
  if (!found.is_empty()) found = bind_attribute(vm, found, args[0], cls, nullptr);
  return found.is_empty() ? none() : found;
}

static FN Value builtin_callable(Vm& vm, Args args) {
  return boolean(!find_special(vm, args[0], Name::call_).is_empty());
}

NATIVE_TABLE(attribute_access, {"getattr", builtin_getattr, 2, 3}, {"hasattr", builtin_hasattr, 2, 2},
             {"setattr", builtin_setattr, 3, 3}, {"delattr", builtin_setattr, 2, 2},
             {"object.__getattribute__", object_getattribute, 2, 2}, {"object.__setattr__", object_setattr, 3, 3},
             {"object.__delattr__", object_setattr, 2, 2}, {"store_attribute", store_attribute, 2, 3},
             {"super_attribute", super_attribute, 4, 4}, {"read_through_super", read_through_super, 3, 3},
             {"class_lookup", class_lookup, 2, 3}, {"special", special, 2, 2}, {"callable", builtin_callable, 1, 1},
             {"vars", builtin_vars, 1, 1});

}  // namespace snek
