// Reading and writing attributes. Each function returns the result, or a tail_call() of Python code that computes it.
//
// If `self` is not null, a method is returned unbound, and *self is set to the object that it would have been bound to.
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

// Applies the descriptor protocol to an attribute that was found in `cls`. `object` is the instance that it is read
// from, or Empty if it is read from the class itself.
FN Value bind_attribute(Vm& vm, Value attribute, Value object, Value cls, Value* self);

FN Value raise_missing_attribute(Vm& vm, Value object, Value name);

// These delete the attribute if the value is Empty. The first calls any __setattr__ or __delattr__ that the class
// defines. The second is object.__setattr__.
FN Value set_attribute(Vm& vm, Value object, Value name, Value value);
FN Value set_attribute_plainly(Vm& vm, Value object, Value name, Value value);

// Sets a slot or __dict__ entry of an Instance, ignoring any descriptor of that name in its class. It returns Empty if
// the instance cannot have such an attribute, or has none to delete.
FN Value store_in_instance(Vm& vm, Value instance, Value name, Value value);

FN Value new_method(Vm& vm, Value function, Value self);

}  // namespace snek
