// The names of characters that the compiler knows, for unicodedata.
#include "compiler/compiler.h"
#include "objects/classes/native.h"

namespace snek {

constexpr u32 STEPS_OF_A_SEARCH = 1000;

static FN Value character_named(Vm& vm, Args args) {
  CHECK(charge(vm, STEPS_OF_A_SEARCH));
  return small_int(compiler::character_named(text_of(vm, TRY(kind_argument(vm, args[0], Kind::Str)))));
}

static FN Value name_of(Vm& vm, Args args) {
  CHECK(charge(vm, STEPS_OF_A_SEARCH));
  return make_str(vm, compiler::name_of_character(u32(TRY(index_argument(vm, args[0])).as_int())));
}

NATIVE_TABLE(character_names, {"_character_names.character_named", character_named, 1, 1},
             {"_character_names.name_of", name_of, 1, 1});

}  // namespace snek
