#include "modules/tables.h"

#include "vm/call.h"

namespace snek {

#define TABLE_OF(table) extern TABLE NativeRow table##_natives[];
#include "modules/tables.def"
#undef TABLE_OF

TABLE NativeRow* const native_tables[] = {
    nullptr,
#define TABLE_OF(table) table##_natives,
#include "modules/tables.def"
#undef TABLE_OF
    nullptr,
};

FN Value run_native(Vm& vm, Args args, u32 native) {
  return native_tables[native >> 8][native & 255].function(vm, args);
}

}  // namespace snek
