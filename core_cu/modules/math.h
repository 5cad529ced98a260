// The parts of the math module that other natives use.
#pragma once

#include "objects/classes/native.h"

namespace snek {

FN Value math_hypot(Vm& vm, Args args);

}  // namespace snek
