// pysnek._core: the table of its functions, and the numbers that depend on how it was built.
#include "ports/cpython/functions.h"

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
  unsigned int initial_heap_words, heap_words, size_class;
  if (!PyArg_ParseTuple(args, "III", &initial_heap_words, &heap_words, &size_class)) return nullptr;
  return PyLong_FromUnsignedLongLong(2 *
                                     half_block_words(capacity_of_class(initial_heap_words, heap_words, size_class)));
}

#define FUNCTION(name) {#name, guarded<name>, METH_VARARGS, nullptr}
// For one that is called for each result, and cannot throw.
#define FAST_FUNCTION(name) {#name, PyCFunction(reinterpret_cast<void (*)()>(name)), METH_FASTCALL, nullptr}
static PyMethodDef functions[] = {
    FUNCTION(boot_image),
    FUNCTION(image_memory),
    FUNCTION(image_values),
    FUNCTION(open_session),
    FUNCTION(call_in_session),
    FUNCTION(session_result),
    FUNCTION(freeze_session),
    FUNCTION(encode_inputs),
    FUNCTION(decode_values),
    FUNCTION(decode_result),
    FUNCTION(expect_slice),
    FUNCTION(start_slice),
    FUNCTION(wait_for_slice),
    FUNCTION(stop_slice),
    FUNCTION(export_tasks),
    FUNCTION(relocate_results),
    FUNCTION(block_words),
    FUNCTION(foreign_places),
    FUNCTION(repeated_parts),
    FUNCTION(survey_part),
    FUNCTION(digest),
    FUNCTION(name_programs),
    FUNCTION(merge_sessions),
    FUNCTION(profile_slice),
    FUNCTION(copy_memory),
    FUNCTION(convert_immediates),
    FUNCTION(load_image),
    FUNCTION(measure_texts),
    FUNCTION(write_texts),
    FUNCTION(describe_tensor),
    FUNCTION(export_tensor),
    FUNCTION(copy_one),
    FUNCTION(copy_each),
    FUNCTION(record_containers),
    FUNCTION(match_copies),
    FUNCTION(restore_containers),
    FUNCTION(index_copies),
    FUNCTION(match_index),
    FAST_FUNCTION(take_outcome),
    FUNCTION(limit_threads),
    FUNCTION(set_core_quota),
    FUNCTION(count_usable_threads),
    FUNCTION(new_recorder),
    FUNCTION(record_slice),
    FUNCTION(read_recorder),
    FUNCTION(object_fields),
    FUNCTION(decode_instruction),
    FUNCTION(first_entry),
    FUNCTION(native_name),
    FUNCTION(live_registers),
    FUNCTION(index_image),
    FUNCTION(connect_host_module),
    {nullptr, nullptr, 0, nullptr},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "pysnek._core", nullptr, -1, functions, nullptr, nullptr, nullptr, nullptr};

// These differ between builds, so they are not in pysnek/_base/shared.py with the other constants.
static const std::pair<const char*, i64> NUMBERS[] = {
    {"BUILD", SNEK_BUILD},
    {"RECORD_BYTES", sizeof(Vm)},
    {"SEEN_INPUT_WORDS", WORDS_OF<SeenInput>},
};

}  // namespace snek

PyMODINIT_FUNC PyInit__core() {
  snek::Reference module(PyModule_Create(&snek::definition));
  if (!module) return nullptr;
  for (auto [name, number] : snek::NUMBERS) {
    if (PyModule_AddIntConstant(module.get(), name, number) < 0) return nullptr;
  }
  return module.release();
}
