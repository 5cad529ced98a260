// Linking: marks where paths join, and fills the cache beside each name that LoadGlobal or LoadRuntime reads.
//
// A task uses the cache until it binds or deletes a global of that name's name_bit(), in any module. The cache depends
// on the globals that the code runs with, which Code::bound_globals records:
//   a Dict  every function of this code, or of the code around it, has these globals
//   None    there is no such function, as for a script; only builtins are cached
//   True    there is no one answer; nothing is cached
#pragma once

#include "platform.h"

namespace snek {

void link_image(u64* image);

// The same for a run of its objects, whose functions have their code among them.
void link_part(u64* image, u32 first, u32 end);

}  // namespace snek
