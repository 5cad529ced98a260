// Numbers as C lays them out in memory, for struct, array and memoryview.
#pragma once

#include "objects/errors.h"

namespace snek {

// One of struct's format characters, or array's 'u'.
struct ItemFormat {
  u8 code;
  u8 size;  // 0 if there is no such code
  bool big_endian;
  bool native;

  INLINE bool is_float() const { return u32(code - 'd') < 3; }
  INLINE bool is_signed() const { return code >= 'a'; }
};

FN ItemFormat item_format(u32 code, bool native = true, bool big_endian = false);

FN Value load_item(Vm& vm, ItemFormat format, const u8* bytes);

// Returns None on success, False if the value is out of range, or Empty if it has the wrong type. It writes only on
// success.
FN Value store_item(Vm& vm, ItemFormat format, u8* bytes, Value value);

// A Bytes or ByteArray with the contents of anything that has a buffer.
FN Value buffer_argument(Vm& vm, Value argument);

}  // namespace snek
