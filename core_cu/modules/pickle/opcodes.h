// The opcodes with which protocols 4 and 5 of pickle write builtin data.
#pragma once

#include "platform.h"

namespace snek::pickle {

// clang-format off
enum Opcode : u8 {
  PROTO = 0x80, FRAME = 0x95, STOP = '.', MARK = '(', MEMOIZE = 0x94, BINGET = 'h', LONG_BINGET = 'j',
  NONE = 'N', NEWTRUE = 0x88, NEWFALSE = 0x89,
  BININT1 = 'K', BININT2 = 'M', BININT = 'J', LONG1 = 0x8a, BINFLOAT = 'G',
  SHORT_BINUNICODE = 0x8c, BINUNICODE = 'X', SHORT_BINBYTES = 'C', BINBYTES = 'B',
  EMPTY_TUPLE = ')', TUPLE1 = 0x85, TUPLE2 = 0x86, TUPLE3 = 0x87, TUPLE = 't',
  EMPTY_LIST = ']', APPEND = 'a', APPENDS = 'e',
  EMPTY_DICT = '}', SETITEM = 's', SETITEMS = 'u',
  EMPTY_SET = 0x8f, ADDITEMS = 0x90, FROZENSET = 0x91,
};
// clang-format on

}  // namespace snek::pickle
