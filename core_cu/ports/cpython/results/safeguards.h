// Checks that stop a result from hanging or crashing the host's CPython as it is rebuilt.
//
// Each check returns false with a ValueError set if the result must be refused.
#pragma once

#include <unordered_map>
#include <vector>

#include "ports/cpython/reference.h"

namespace snek {

// Shared parts, colliding hashes and the constructors of standard classes can each make rebuilding take far longer than
// a result's size suggests. So the thread's CPU time is limited in proportion to that size.
class CpuTimeBudget {
 public:
  void begin(u64 words, u64 steps);
  void add_words(u64 words) { allowed_ += NANOSECONDS_PER_WORD * words; }
  void add_instance() { allowed_ += NANOSECONDS_PER_INSTANCE; }
  // Call this before each piece of work that may be slow.
  bool check();

 private:
  // Each is several times what an ordinary result takes.
  static constexpr u64 NANOSECONDS_AT_LEAST = 1'000'000'000, NANOSECONDS_PER_WORD = 500;
  static constexpr u64 NANOSECONDS_PER_INSTANCE = 30'000, NANOSECONDS_PER_STEP = 10;

  u64 allowed_ = 0, next_look_ = 0, started_ = 0;
  Py_ssize_t modules_ = 0;
};

// Limits the depth and the size of a dict or set key. CPython hashes and compares a key recursively, with no check on
// its stack and no memo of shared parts.
class KeyCheck {
 public:
  void begin(u64 steps) { max_parts_ = MAX_PARTS + 4 * smaller(steps, u64(1) << 60), counts_sets_ = false; }
  // Frozensets in keys normally do not count, since they cache their hashes and the task has already compared them.
  // That is not so if a class's own code told them apart. Call this once the result has an instance that may have lost
  // its __hash__.
  void count_frozensets() { counts_sets_ = true; }
  bool check(PyObject* key);

 private:
  static constexpr u64 MAX_PARTS = 1 << 25;
  static constexpr u32 DEEPEST = 5000;

  u64 max_parts_ = 0;
  bool counts_sets_ = false;
  std::vector<std::pair<PyObject*, u32>> waiting_;
};

// Limits the nesting of a result, since CPython frees an object's parts recursively. Only some types, such as list and
// dict, guard against a stack overflow as they do so.
class DeallocationDepth {
 public:
  // `python_class` is any class written in Python. It serves as a sample of how such classes free their instances.
  explicit DeallocationDepth(PyTypeObject* python_class) : python_class_(python_class) {}

  void begin() {
    if (!depths_.empty()) depths_.clear();
  }
  bool is_in_use() const { return !depths_.empty(); }
  // Returns the greatest depth among these parts. Call it before making an object from them.
  u32 depth_of(const Reference* parts, size_t count) const;
  // Call this once the object is made.
  bool check(PyObject* object, u32 depth_of_parts);

 private:
  static constexpr u32 DEEPEST = 5000;

  bool is_unguarded(PyObject* object) const;

  PyTypeObject* python_class_;
  // For each object, how many times an unguarded object holds another on a path down from it. Zeros are not stored.
  std::unordered_map<PyObject*, u32> depths_;
};

}  // namespace snek
