// All the tables of natives.
#pragma once

#include "objects/native.h"

namespace snek {

// Indexed by the high byte of a native's number. The first and the last are null.
extern TABLE NativeRow* const native_tables[];

}  // namespace snek
