// Bulk operations on arrays of millions of words. They use several cores, since page faults dominate their cost.
#include <algorithm>
#include <atomic>

#include "ports/cpython/functions.h"
#include "ports/cpython/thread_pool.h"

namespace snek {

// The size of a huge page, so that no two threads wait for the same page fault.
constexpr u64 PIECE_BYTES = 2 << 20;
// Getting the GIL back from a busy thread takes far longer than such a copy.
constexpr u64 BYTES_COPIED_WITH_GIL = 64 << 10;

PyObject* count_usable_threads(PyObject*, PyObject*) { return PyLong_FromUnsignedLong(usable_threads()); }

PyObject* limit_threads(PyObject*, PyObject* args) {
  unsigned int count;
  if (!PyArg_ParseTuple(args, "I", &count)) return nullptr;
  return PyLong_FromUnsignedLong(limit_threads_of_call(count));
}

PyObject* set_core_quota(PyObject*, PyObject* args) {
  unsigned int count;
  if (!PyArg_ParseTuple(args, "I", &count)) return nullptr;
  return limit_threads_of_process(count), Py_NewRef(Py_None);
}

PyObject* copy_memory(PyObject*, PyObject* args) {
  unsigned long long destination, source, size;
  if (!PyArg_ParseTuple(args, "KKK", &destination, &source, &size)) return nullptr;
  if (size <= BYTES_COPIED_WITH_GIL) {
    if (size) memcpy(reinterpret_cast<u8*>(destination), reinterpret_cast<const u8*>(source), size);
  } else {
    GilRelease without_gil;
    parallel_for(size, PIECE_BYTES, [&](u64 first, u64 end) {
      memcpy(reinterpret_cast<u8*>(destination) + first, reinterpret_cast<const u8*>(source) + first, end - first);
    });
  }
  return Py_NewRef(Py_None);
}

PyObject* relocate_results(PyObject*, PyObject* args) {
  BufferView outcomes, summaries, starts, shifts;
  if (!PyArg_ParseTuple(args, "w*y*y*y*", &outcomes, &summaries, &starts, &shifts)) return nullptr;
  if (summaries.len != outcomes.len || starts.len != shifts.len || !starts.len || starts.words()[0])
    return PyErr_Format(PyExc_ValueError, "the arrays do not match");
  const u64 *first = starts.words(), *end = first + starts.size(), *piece = first;
  for (u64 task = 0; task < outcomes.size(); task++) {
    if (Ending(summaries.words()[task] & ENDING_MASK) <= Ending::Immediate) continue;
    u64& offset = static_cast<u64*>(outcomes.buf)[task];
    if (offset < *piece || (piece + 1 < end && offset >= piece[1])) piece = std::upper_bound(first, end, offset) - 1;
    offset += shifts.words()[piece - first];
  }
  return Py_NewRef(Py_None);
}

template <class Number, class Test, class Convert>
static bool convert_all(const BufferView& outcomes, const BufferView& summaries, Number* numbers, Test is_fit,
                        Convert convert) {
  std::atomic<bool> all_fit = true;
  GilRelease without_gil;
  parallel_for(outcomes.size(), PIECE_BYTES / 8, [&](u64 first, u64 end) {
    bool fit = all_fit;
    for (u64 task = first; fit && task < end; task++) {
      Value value = {outcomes.words()[task]};
      fit = Ending(summaries.words()[task] & ENDING_MASK) == Ending::Immediate && is_fit(value);
      numbers[task] = convert(value);
    }
    if (!fit) all_fit = false;
  });
  return all_fit;
}

PyObject* convert_immediates(PyObject*, PyObject* args) {
  BufferView outcomes, summaries, numbers;
  int kind;
  if (!PyArg_ParseTuple(args, "y*y*Cw*", &outcomes, &summaries, &kind, &numbers)) return nullptr;
  if (summaries.len != outcomes.len || u64(numbers.len) != outcomes.size() * (kind == 'b' ? 1 : 8))
    return PyErr_Format(PyExc_ValueError, "the arrays differ in length");
  if (kind == 'i') {
    return PyBool_FromLong(convert_all(
        outcomes, summaries, static_cast<i64*>(numbers.buf), [](Value value) { return value.is_int(); },
        [](Value value) { return value.as_int(); }));
  }
  if (kind == 'f') {
    return PyBool_FromLong(convert_all(
        outcomes, summaries, static_cast<double*>(numbers.buf), [](Value value) { return value.is_tagged_float(); },
        [](Value value) { return value.as_tagged_float(); }));
  }
  return PyBool_FromLong(convert_all(
      outcomes, summaries, static_cast<bool*>(numbers.buf), [](Value value) { return value.is(Kind::Bool); },
      [](Value value) { return value.as_bool(); }));
}

}  // namespace snek
