// What the rest of the core needs of encodings.
#pragma once

#include "objects/text/text.h"

namespace snek {

// Decodes UTF-8, and replaces invalid bytes with U+FFFD. It counts no steps, and fails only if memory runs out.
FN Value str_from_utf8(Vm& vm, Text bytes);

// The same, but it defers if the bytes are invalid.
FN Value str_from_valid_utf8(Vm& vm, Text bytes);

// Returns false if the text has a surrogate. It counts no steps, and cannot pause.
FN bool write_utf8(TextBuilder& out, Text text);

}  // namespace snek
