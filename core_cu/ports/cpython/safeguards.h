// Keeps a result that was cheap for its task from holding up, or crashing, the CPython that rebuilds it.
//
// Each check returns false with a ValueError set if the result must be refused.
#pragma once

#include <unordered_map>
#include <vector>

#include "ports/cpython/reference.h"

namespace snek {

// Shared parts, colliding hashes and the constructors of standard classes can each make the work of rebuilding far
// greater than a result's size. So it may take only so much of the thread's time, in proportion to that size.
class TimeAllowance {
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

// CPython hashes and compares a key in one call, by recursion, with no guard on its stack and no memo of shared parts.
class KeyCheck {
 public:
  void begin(u64 steps) { most_parts_ = MOST_PARTS + 4 * smaller(steps, u64(1) << 60), counts_sets_ = false; }
  // A frozenset keeps its hash, and the task has already compared those that CPython will, unless a class of its own
  // told them apart. Call this once the result has an instance that may have lost its __hash__.
  void count_frozensets() { counts_sets_ = true; }
  bool check(PyObject* key);

 private:
  static constexpr u64 MOST_PARTS = 1 << 25;
  static constexpr u32 DEEPEST = 5000;

  u64 most_parts_ = 0;
  bool counts_sets_ = false;
  std::vector<std::pair<PyObject*, u32>> waiting_;
};

// CPython frees an object's parts by recursion. Only some types, such as list and dict, guard the stack as they do.
class FreeingDepth {
 public:
  // Any class that is written in Python shows how those are freed.
  explicit FreeingDepth(PyTypeObject* python_class) : python_class_(python_class) {}

  void begin() {
    if (!depths_.empty()) depths_.clear();
  }
  bool is_in_use() const { return !depths_.empty(); }
  // Before an object is made from these parts: the depth of the deepest.
  u32 depth_of(const Reference* parts, size_t count) const;
  // Once it is made.
  bool check(PyObject* object, u32 depth_of_parts);

 private:
  static constexpr u32 DEEPEST = 5000;

  bool is_unguarded(PyObject* object) const;

  PyTypeObject* python_class_;
  // On the way down from each object, how often one that is unguarded holds another. Zero is left out.
  std::unordered_map<PyObject*, u32> depths_;
};

}  // namespace snek
