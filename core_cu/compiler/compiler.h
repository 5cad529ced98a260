// Turns Python 3.12 source into Code. Like any native, it may fail with retry() and be run again.
#pragma once

#include "objects/errors.h"

namespace snek {

enum class SourceMode : u8 {
  Module,       // statements; returns None
  Script,       // statements; returns the value of a final expression statement, else None
  Expression,   // as for eval()
  Interactive,  // statements; shows the value of each expression statement outside functions and classes
};

struct CompileOptions {
  SourceMode mode;
  bool separate_locals;  // the Code has one parameter: a mapping for its top-level names. Else those are globals.
  bool hidden;           // every Code gets Code::HIDDEN
};

// The source and filename are Strs. Raises SyntaxError with args (message, (filename, line, column, text)).
FN Value compile_source(Vm& vm, Value source, Value filename, CompileOptions options);

namespace compiler {
// Returns the character with this Unicode name, ignoring case, or 0 if it is not in the table of common characters.
FN u32 character_named(Text name);
FN Text name_of_character(u32 character);  // empty if it is not among them
}  // namespace compiler

}  // namespace snek
