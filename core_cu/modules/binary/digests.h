// The hash functions that have natives. patches/stdlib/hashlib.py chooses one by its number.
#pragma once

#include "platform.h"

namespace snek {

enum Algorithm : u32 { MD5, SHA1, SHA224, SHA256, SHA384, SHA512 };

}  // namespace snek
