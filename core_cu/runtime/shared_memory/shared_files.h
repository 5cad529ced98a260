// The memory of the files that a group shares. pysnek/_runtime/host/shared_files.py reads and compacts it.
//
// Links are addresses kept as integers, since lanes change them with atomic operations.
#pragma once

#include "runtime/waiting/arena.h"

namespace snek {

// This lies just before Group::file_buckets.
struct FileStore {
  Arena arena;
  u64 has_garbage;  // whether anything may have been overwritten or removed since the host last looked
  u64 creations;
};

// A SharedFile is followed by its name, and a Write by its data, each padded to whole words.
struct SharedFile {
  u64 next;  // in its bucket
  u64 name_length;
  u64 creation;  // its creation number, or 0 if it does not exist
  u64 last_write;
};
struct Write {
  u64 earlier;  // the previous write; it is UNLINKED for a moment after this one has become the last
  u64 offset;   // or APPENDS; for a truncation, the new size
  u64 length;   // or TRUNCATES
};
constexpr u64 UNLINKED = 1, APPENDS = ~u64(0), TRUNCATES = ~u64(0);

}  // namespace snek
