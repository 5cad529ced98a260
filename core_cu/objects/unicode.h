// Properties of characters, from the Unicode database of Python 3.12.
#pragma once

#include "platform.h"

namespace snek {

FN bool starts_identifier(u32 character);
FN bool continues_identifier(u32 character);
FN bool is_printable(u32 character);
FN bool is_space(u32 character);

}  // namespace snek
