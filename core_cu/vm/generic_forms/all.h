// The forms of every instruction. An opcode that has no generic or simple form fails to compile.
#pragma once

#include "vm/generic_forms/attributes.h"
#include "vm/generic_forms/calls.h"
#include "vm/generic_forms/displays.h"
#include "vm/generic_forms/exceptions.h"
#include "vm/generic_forms/generators.h"
#include "vm/generic_forms/loops.h"
#include "vm/generic_forms/operators.h"
#include "vm/generic_forms/subscripts.h"
#include "vm/generic_forms/variables.h"
