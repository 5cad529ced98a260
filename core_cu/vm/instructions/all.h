// The forms of every instruction. An opcode that has no generic or simple form fails to compile.
#pragma once

#include "vm/instructions/attributes.h"
#include "vm/instructions/calls.h"
#include "vm/instructions/displays.h"
#include "vm/instructions/exceptions.h"
#include "vm/instructions/generators.h"
#include "vm/instructions/loops.h"
#include "vm/instructions/operators.h"
#include "vm/instructions/subscripts.h"
#include "vm/instructions/variables.h"
