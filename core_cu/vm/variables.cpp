#include "vm/variables.h"

#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"

namespace snek {

FN Value builtins_of(Vm& vm, Value globals) {
  Value given = unwrap_subclass(vm, dict_get_name(vm, globals, vm.name(Name::builtins_)));
  return given.is(Kind::Dict) ? given : vm.header().builtins;
}

FN Value find_global(Vm& vm, Value globals, Value name) {
  Value found = dict_get_name(vm, globals, name);
  return found.is_empty() ? dict_get_name(vm, builtins_of(vm, globals), name) : found;
}

FN Value load_name(Vm& vm, Value mapping, Value globals, Value name) {
  Value found = mapping.is(Kind::Dict) ? dict_get_name(vm, mapping, name) : empty();
  if (found.is_empty()) found = find_global(vm, globals, name);
  if (!mapping.is(Kind::Dict)) return call_runtime(vm, Name::load_name, mapping, name, found);
  return found.is_empty() ? raise_undefined(vm, name) : found;
}

FN Value delete_name(Vm& vm, Value mapping, Value name) {
  if (!mapping.is(Kind::Dict)) return call_runtime(vm, Name::delete_name, mapping, name);
  return TRY(dict_remove(vm, mapping, name)).is_empty() ? raise_undefined(vm, name) : none();
}

FN Value raise_undefined(Vm& vm, Value name) {
  return raise_error(vm, Type::NameError, "name '%s' is not defined", name);
}

FN Value raise_unbound_local(Vm& vm, Value name) {
  return raise_error(vm, Type::UnboundLocalError,
                     "cannot access local variable '%s' where it is not associated with a value", name);
}

FN Value raise_unbound_free(Vm& vm, Value name) {
  return raise_error(vm, Type::NameError,
                     "cannot access free variable '%s' where it is not associated with a value in enclosing scope",
                     name);
}

FN Value make_closure(Vm& vm, Value code, Value* parts, u32 present) {
  const Function* running = function_of(vm, vm.frame);
  Value function = TRY(new_function(vm, code, running->globals));
  Function* object = own<Function>(vm, function);
  i32 part = 0;
  if (present & HAS_DEFAULTS) object->defaults = at(parts, part++);
  if (present & HAS_KEYWORD_DEFAULTS) object->keyword_defaults = at(parts, part++);
  if (present & HAS_ANNOTATIONS) {
    object->attributes = TRY(new_dict(vm, 1));
    CHECK(dict_set(vm, object->attributes, vm.name(Name::annotations_), at(parts, part)));
  }
  const Capture* captures = reinterpret_cast<const Capture*>(view<Str>(vm, view<Code>(vm, code)->captures)->data());
  NO_UNROLL
  for (u32 index = 0; index < object->words - WORDS_OF<Function>; index++) {
    Capture capture = captures[index];
    object->cells()[index] = capture.source == Capture::Free ? running->cells()[capture.index]
                             : capture.source == Capture::Register
                                 ? at(vm.frame, capture.index)
                                 : view<Array>(vm, at(vm.frame, SPILL_REGISTER))->items()[capture.index];
  }
  return function;
}

}  // namespace snek
