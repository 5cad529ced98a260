// Looking names up in globals and namespaces, the errors of unbound names, and making closures.
#pragma once

#include "memory/heap.h"

namespace snek {

// The Dict in which code with these globals finds builtins: their own __builtins__, or else the usual ones.
FN Value builtins_of(Vm& vm, Value globals);
FN Value find_global(Vm& vm, Value globals, Value name);  // or the builtin; else Empty

// The namespace of a class body or of exec() may be any mapping, so these may give a tail_call().
FN Value load_name(Vm& vm, Value mapping, Value globals, Value name);
FN Value delete_name(Vm& vm, Value mapping, Value name);

FN Value raise_undefined(Vm& vm, Value name);
FN Value raise_unbound_local(Vm& vm, Value name);
FN Value raise_unbound_free(Vm& vm, Value name);

// Makes a function that has the running frame's globals and captures its cells. The bits of `present`, such as
// HAS_DEFAULTS, say which optional parts are in the registers from `parts` on.
FN Value make_closure(Vm& vm, Value code, Value* parts, u32 present);

}  // namespace snek
