// The linker. It marks the instructions where control flow joins, and fills the inline cache beside each name that
// LoadGlobal or LoadRuntime reads.
//
// A task uses a cache until it binds or deletes a global with the same name_bit(), in any module. What can be cached
// depends on the globals that the code runs with, which Code::bound_globals records:
// - A Dict: every function of this code, or of the code around it, has these globals.
// - None: there is no such function, as for a script. Only builtins are cached.
// - True: the code may run with different globals. Nothing is cached.
#pragma once

#include "platform.h"

namespace snek {

void link_image(u64* image);

// Links only the objects from `first` up to `end`. The code of every function among them must be in that range too.
void link_part(u64* image, u32 first, u32 end);

}  // namespace snek
