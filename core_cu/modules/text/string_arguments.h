// Helpers for the methods that str, bytes and bytearray share.
#pragma once

#include "objects/classes/native.h"
#include "objects/text/strings.h"

namespace snek {

FN Value string_argument_slowly(Vm& vm, Value self, Value argument, const char* not_a_str);

// A Str if `self` is one, else a Bytes or ByteArray.
INLINE Value string_argument(Vm& vm, Value self, Value argument, const char* not_a_str = "must be str, not %t") {
  return LIKELY(self.is(Kind::Str) && argument.is(Kind::Str)) ? argument
                                                              : string_argument_slowly(vm, self, argument, not_a_str);
}

// A run of a string, as a string of the same type.
FN Value part_of(Vm& vm, Value self, u32 start, u32 stop);

INLINE Value charge_for(Vm& vm, Text text) { return charge(vm, text.length / 8); }

}  // namespace snek
