// What other natives need of those of the math module.
#pragma once

#include "objects/classes/native.h"

namespace snek {

FN Value math_hypot(Vm& vm, Args args);

}  // namespace snek
