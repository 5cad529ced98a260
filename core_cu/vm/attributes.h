// Reading and writing attributes. Each function gives the result, or a tail_call() of the Python code that will.
//
// Where `self` is not null, a method comes back unbound, and *self is what it would have been bound to.
#pragma once

#include "objects/classes/native.h"

namespace snek {

// object.name, with __getattribute__ and __getattr__.
FN Value get_attribute(Vm& vm, Value object, Value name, Value* self);

// The same, but Empty where it would raise AttributeError.
FN Value find_attribute(Vm& vm, Value object, Value name, Value* self);

// object.__getattribute__ and type.__getattribute__; Empty if there is no such attribute.
FN Value find_attribute_plainly(Vm& vm, Value object, Value name, Value* self);

// super(cls, object).name; Empty if there is no such attribute.
FN Value find_super_attribute(Vm& vm, Value cls, Value object, Value name, Value* self);

// An attribute found in `cls`, as seen from `object`, or from the class itself if that is Empty.
FN Value bind_attribute(Vm& vm, Value attribute, Value object, Value cls, Value* self);

FN Value raise_missing_attribute(Vm& vm, Value object, Value name);

// An Empty value deletes. The first goes through __setattr__ and __delattr__; the second is object's.
FN Value set_attribute(Vm& vm, Value object, Value name, Value value);
FN Value set_attribute_plainly(Vm& vm, Value object, Value name, Value value);

// Sets an Instance's slot or __dict__ entry, whatever its class has by that name. It gives Empty if there is no room
// for such an attribute, or none to delete.
FN Value store_in_instance(Vm& vm, Value instance, Value name, Value value);

FN Value new_method(Vm& vm, Value function, Value self);

}  // namespace snek
