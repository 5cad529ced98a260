// What the rest of the core needs of encodings.
#pragma once

#include "objects/text/text.h"

namespace snek {

// What is not UTF-8 becomes U+FFFD. It counts no steps, and fails only for want of memory.
FN Value str_from_utf8(Vm& vm, Text bytes);

}  // namespace snek
