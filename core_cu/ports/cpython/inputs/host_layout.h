// What the port knows of CPython's objects beyond the stable interface. On a version that is not listed here, it uses
// that interface alone.
//
// While the calling thread holds the GIL and runs no Python code, no object changes. Other threads may then read
// objects, but only in ways that neither allocate, raise nor touch a reference count: through this file, and through
// the stable functions that give a size, an item or a number of an object of exactly a builtin type.
#pragma once

#include "ports/cpython/reference.h"

namespace snek {

inline bool is_layout_known() { return Py_Version < 0x03100000 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__; }

// The stable interface gives the order of a set's items, but not their places.
struct HostSet {
  PyObject header;
  Py_ssize_t fill, used, mask;
  struct Entry {
    PyObject* key;
    Py_hash_t hash;
    bool is_live() const { return key && hash != -1; }
  }* table;

  const Entry* begin() const { return table; }
  const Entry* end() const { return table + mask + 1; }
};

// The characters of a str, each of 1, 2 or 4 bytes.
struct HostText {
  const u8* data;  // null if they cannot be read in place
  size_t length, width;
};

inline HostText host_text(PyObject* str) {
  struct Header {
    PyObject object;
    Py_ssize_t length;
    Py_hash_t hash;
    u32 interned : 2, width : 3, is_compact : 1, is_ascii : 1;
  };
  const Header* header = reinterpret_cast<const Header*>(str);
  if (!is_layout_known() || !header->is_compact) return {};
  // Fields for other encodings of the text come before its characters.
  size_t fields = Py_Version < 0x030c0000 ? (header->is_ascii ? 1 : 4) : (header->is_ascii ? 0 : 2);
  return {reinterpret_cast<const u8*>(header + 1) + fields * sizeof(void*), size_t(header->length), header->width};
}

// An entry of a dict whose keys are all exactly str.
struct HostDictEntry {
  PyObject *key, *value;
};

// Null unless the dict has a table of its own with exactly so many entries of that kind.
inline HostDictEntry* host_dict_entries(PyObject* dict, Py_ssize_t count) {
  constexpr u8 ONLY_STRINGS = 1;
  struct Table {
    Py_ssize_t references;
    u8 log2_size, log2_index_bytes, kind;
    u32 version;
    Py_ssize_t usable, entries;
  };
  struct Header {
    PyObject object;
    Py_ssize_t used;
    u64 version;
    Table* table;
    void* split_values;
  };
  const Header* header = reinterpret_cast<const Header*>(dict);
  if (!is_layout_known() || header->used != count || header->split_values) return nullptr;
  Table* table = header->table;
  if (table->references != 1 || table->kind != ONLY_STRINGS || table->entries != count) return nullptr;
  return reinterpret_cast<HostDictEntry*>(reinterpret_cast<u8*>(table + 1) + (size_t(1) << table->log2_index_bytes));
}

}  // namespace snek
