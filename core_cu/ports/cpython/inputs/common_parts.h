// The objects that many inputs hold, and that are therefore in the image. See pysnek/_serialize/common_parts.py.
#pragma once

#include <algorithm>

#include "memory/value.h"
#include "ports/cpython/reference.h"

namespace snek {

// A view of a table that is sorted by address. It may be read on any thread.
class CommonParts {
 public:
  struct Entry {
    PyObject* object;
    Value copy;
  };

  CommonParts() = default;
  explicit CommonParts(const Py_buffer& table)
      : first_(static_cast<const Entry*>(table.buf)), end_(first_ + table.len / sizeof(Entry)) {}

  // Null if the object is not among them.
  const Entry* find(PyObject* object) const {
    if (first_ == end_) return nullptr;
    auto is_before = [](const Entry& entry, PyObject* sought) { return std::less<>()(entry.object, sought); };
    const Entry* entry = std::lower_bound(first_, end_, object, is_before);
    return entry != end_ && entry->object == object ? entry : nullptr;
  }

 private:
  const Entry *first_ = nullptr, *end_ = nullptr;
};

}  // namespace snek
