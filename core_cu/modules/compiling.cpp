// The compiler, as compile(), eval() and exec() reach it.
#include "compiler/compiler.h"
#include "objects/native.h"

namespace snek {

// compile_text(source, filename, the number of a SourceMode, separate_locals)
static FN Value compile_text(Vm& vm, Args args) {
  Value source = TRY(kind_argument(vm, args[0], Kind::Str)), filename = TRY(kind_argument(vm, args[1], Kind::Str));
  i64 mode = TRY(index_argument(vm, args[2])).as_int();
  if (mode < 0 || mode > i64(SourceMode::Interactive)) return defer();
  return compile_source(vm, source, filename, {SourceMode(mode), args[3] == boolean(true), false});
}

NATIVE_TABLE(compiling, {"compile_text", compile_text, 4, 4});

}  // namespace snek
