// Gathers the tables of natives.
#include "objects/classes/native.h"

namespace snek {

#define TABLE_OF(table, ...) extern TABLE NativeRow table##_natives[];
#include "modules/tables.def"
#undef TABLE_OF

TABLE NativeRow* const native_tables[] = {
    nullptr,
#define TABLE_OF(table, ...) table##_natives,
#include "modules/tables.def"
#undef TABLE_OF
    nullptr,
};

TABLE u8 table_traits[] = {
    0,
#define TABLE_OF(table, ...) u8{__VA_ARGS__},
#include "modules/tables.def"
#undef TABLE_OF
};

}  // namespace snek
