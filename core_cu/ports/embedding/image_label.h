// What pysnek/_api/embedding.py puts before an image, so that a wrong or damaged file is refused.
#pragma once

#include "platform.h"

namespace snek {

struct ImageLabel {
  u64 magic, build, bytes, unused;
};

constexpr u64 IMAGE_MAGIC = 0x0a0d6b656e737970;  // "pysnek\r\n"

}  // namespace snek
