// Decodes a batch's results.
#include <optional>

#include "ports/cpython/functions.h"
#include "ports/cpython/results/arenas.h"
#include "ports/cpython/results/tree_decoder.h"

namespace snek {

static const PackedResult* result_at(const BufferView& arena, u64 offset) {
  const PackedResult* packed = reinterpret_cast<const PackedResult*>(arena.words() + offset);
  if (offset < arena.size() && packed->words <= arena.size() - offset) return packed;
  PyErr_SetString(PyExc_ValueError, "a result lies outside the arena");
  return nullptr;
}

// Fetches the start of a result that is expected to have about so many words. A GPU's results lie in no order, so the
// processor cannot foresee them. It must be inlined, since GCC drops calls of a function that only prefetches.
INLINE void prefetch(const BufferView& arena, u64 offset, u64 words) {
  constexpr u64 LINE_WORDS = 8, MAX_WORDS = 128;
  for (u64 end = smaller(offset + smaller(words + LINE_WORDS, MAX_WORDS), arena.size()); offset < end;
       offset += LINE_WORDS)
    __builtin_prefetch(arena.words() + offset);
}

// Left alone, CPython's cycle collector would walk the new objects again and again as their number grows. It is turned
// off instead, and shown each piece of them once, while they are still in the processor's cache.
class CollectorPause {
 public:
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

  // Moves the young objects that are alive to the oldest generation. False, with an exception set, if it fails.
  bool collect_young() {
    if (!was_enabled_) return true;
    if (!module_ && !(module_ = Reference(PyImport_ImportModule("gc")))) return false;
    return bool(Reference(call_method(module_.get(), "collect", "i", 1)));
  }

 private:
  bool was_enabled_ = PyGC_Disable();
  Reference module_;
};

PyObject* decode_values(PyObject*, PyObject* args) {
  constexpr u64 PIECE_WORDS = 1 << 15, LOOK_AHEAD = 8;
  PyObject *capsule, *values, *rebuilder;
  BufferView outcomes, summaries, arena;
  unsigned long long max_words;
  if (!PyArg_ParseTuple(args, "Oy*y*y*O!KO", &capsule, &outcomes, &summaries, &arena, &PyList_Type, &values, &max_words,
                        &rebuilder))
    return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  u64 count = smaller(outcomes.size(), summaries.size()), words = 0, collected_words = 0;
  auto is_packed = [&](u64 task) { return Ending(summaries.words()[task] & ENDING_MASK) != Ending::Immediate; };
  CollectorPause collector;
  std::optional<ArenaPrefetch> arenas;
  TreeDecoder decoder((*image)->data(), rebuilder, count);
  // Dropping a reference just after CPython has added one stalls the processor, so each is kept for a moment.
  Reference recent[16];
  for (u64 task = 0; task < count && words < max_words; task++) {
    if (task % 4096 == 0 && PyErr_CheckSignals() < 0) return nullptr;
    Reference& value = recent[task % std::size(recent)];
    if (is_packed(task)) {
      const PackedResult* packed = result_at(arena, outcomes.words()[task]);
      if (!packed) return nullptr;
      if (task + LOOK_AHEAD < count) prefetch(arena, outcomes.words()[task + LOOK_AHEAD], packed->words);
      words += packed->words;
      if (words > 4 * PIECE_WORDS && !arenas) arenas.emplace();
      value = decoder.decode(packed, packed->value, summaries.words()[task] >> ENDING_BITS);
    } else {
      if (++words > PIECE_WORDS && !arenas) arenas.emplace();
      value = decoder.decode_immediate({outcomes.words()[task]});
    }
    if (!value || PyList_Append(values, value.get()) < 0) return nullptr;
    if (words - collected_words < PIECE_WORDS) continue;
    collected_words = words;
    if (!collector.collect_young() || PyErr_CheckSignals() < 0) return nullptr;
  }
  return !collected_words || collector.collect_young() ? Py_NewRef(Py_None) : nullptr;
}

PyObject* decode_result(PyObject*, PyObject* args) {
  PyObject *capsule, *rebuilder;
  unsigned long long offset;
  unsigned int part;
  BufferView arena;
  if (!PyArg_ParseTuple(args, "Oy*KIO", &capsule, &arena, &offset, &part, &rebuilder)) return nullptr;
  const auto* image = image_in(capsule);
  if (!image) return nullptr;
  const PackedResult* packed = result_at(arena, offset);
  if (!packed) return nullptr;
  if (part == 0 || part >= WORDS_OF<PackedResult>)
    return PyErr_Format(PyExc_ValueError, "a result has no part %u", part);
  CollectorPause collector;
  TreeDecoder decoder((*image)->data(), rebuilder, 1);
  return decoder.decode(packed, reinterpret_cast<const Value*>(packed)[part]).release();
}

}  // namespace snek
