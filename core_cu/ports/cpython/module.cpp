// pysnek._core: its functions, and the layouts and numbers that the host package shares with the core.
#include "ports/cpython/functions.h"
#include "tasks/columns.h"
#include "tasks/visits.h"

namespace snek {

// The C++ library throws when the host runs out of memory or threads.
template <PyCFunction FUNCTION>
static PyObject* guarded(PyObject* self, PyObject* args) {
  try {
    return FUNCTION(self, args);
  } catch (const std::exception& problem) {
    return PyErr_Format(PyExc_MemoryError, "%s", problem.what());
  }
}

static PyObject* block_words(PyObject*, PyObject* args) {
  unsigned int home_words, heap_words, tier;
  if (!PyArg_ParseTuple(args, "III", &home_words, &heap_words, &tier)) return nullptr;
  return PyLong_FromUnsignedLongLong(2 * half_block_words(tier_capacity(home_words, heap_words, tier)));
}

#define FUNCTION(name) {#name, guarded<name>, METH_VARARGS, nullptr}
static PyMethodDef functions[] = {
    FUNCTION(boot_image),         FUNCTION(image_memory),
    FUNCTION(image_values),       FUNCTION(open_session),
    FUNCTION(call_in_session),    FUNCTION(session_result),
    FUNCTION(freeze_session),     FUNCTION(encode_inputs),
    FUNCTION(decode_values),      FUNCTION(decode_result),
    FUNCTION(run_slice),          FUNCTION(block_words),
    FUNCTION(foreign_places),     FUNCTION(digest),
    FUNCTION(name_programs),      FUNCTION(graft_sessions),
    FUNCTION(profile_slice),      FUNCTION(copy_memory),
    FUNCTION(convert_immediates), FUNCTION(load_image),
    FUNCTION(measure_texts),      FUNCTION(write_texts),
    FUNCTION(describe_tensor),    FUNCTION(lend_tensor),
    FUNCTION(copy_each),          {nullptr, nullptr, 0, nullptr},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "pysnek._core", nullptr, -1, functions, nullptr, nullptr, nullptr, nullptr};

#define WORD(name) #name " "
static const std::pair<const char*, const char*> NAME_LISTS[] = {
    {"JOB_FIELDS", JOB_FIELDS(WORD)}, {"TIER_FIELDS", TIER_FIELDS(WORD)}, {"INPUT_FORMS", INPUT_FORMS(WORD)},
    {"ENDINGS", ENDINGS(WORD)},       {"ARRIVALS", ARRIVALS(WORD)},       {"REASONS", REASONS(WORD)},
    {"YIELDINGS", YIELDINGS(WORD)},   {"CELL_SORTS", CELL_SORTS(WORD)},
};

static const std::pair<const char*, i64> NUMBERS[] = {
    {"BUILD", SNEK_BUILD},
    {"TIER_COUNT", TIER_COUNT},
    {"RECORD_BYTES", sizeof(Vm)},
    {"PLACE_CLASSES", PLACE_CLASSES},
    {"WINDOW_WORDS", WINDOW_WORDS},
    {"UNLIMITED_STEPS", UNLIMITED_STEPS},
    {"LARGEST_HEAP_WORDS", LARGEST_HEAP_WORDS},
    {"SEEN_INPUT_WORDS", WORDS_OF<SeenInput>},
};

}  // namespace snek

PyMODINIT_FUNC PyInit__core() {
  snek::Reference module(PyModule_Create(&snek::definition));
  if (!module) return nullptr;
  for (auto [name, words] : snek::NAME_LISTS) {
    if (PyModule_AddStringConstant(module.get(), name, words) < 0) return nullptr;
  }
  for (auto [name, number] : snek::NUMBERS) {
    if (PyModule_AddIntConstant(module.get(), name, number) < 0) return nullptr;
  }
  return module.release();
}
