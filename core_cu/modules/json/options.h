// The options of the JSON writer, which patches/stdlib/json/encoder.py passes as bits of one int.
#pragma once

#include "platform.h"

namespace snek::json {

enum Option : u32 { ENSURE_ASCII = 1, CHECK_CIRCULAR = 2, ALLOW_NAN = 4, SORT_KEYS = 8 };

}  // namespace snek::json
