// The functions of pysnek._core, which pysnek/_core.pyi describes.
#pragma once

#include "image/session.h"
#include "ports/cpython/reference.h"
#include "runtime/lane.h"

namespace snek {

// Null, with an exception set, if the object is not an image.
const std::shared_ptr<const Image>* image_in(PyObject* capsule);
PyObject* enclose_image(std::shared_ptr<const Image> image);

// Takes the session out of its capsule. Returns null, with an exception set, if the capsule holds no session.
std::unique_ptr<Session> take_session(PyObject* capsule);

// An input that was packed lately. A large object that is given many times is packed once.
struct SeenInput {
  PyObject* object;
  PackedInput packed;
};

// sessions.cpp
PyObject* boot_image(PyObject*, PyObject* args);
PyObject* load_image(PyObject*, PyObject* args);
PyObject* image_memory(PyObject*, PyObject* args);
PyObject* image_values(PyObject*, PyObject* args);
PyObject* open_session(PyObject*, PyObject* args);
PyObject* call_in_session(PyObject*, PyObject* args);
PyObject* session_result(PyObject*, PyObject* args);
PyObject* freeze_session(PyObject*, PyObject* args);

// merging.cpp
PyObject* merge_sessions(PyObject*, PyObject* args);

// digest.cpp
PyObject* name_programs(PyObject*, PyObject* args);
PyObject* digest(PyObject*, PyObject* args);

// prescan.cpp
PyObject* foreign_places(PyObject*, PyObject* args);

// common_parts.cpp
PyObject* repeated_parts(PyObject*, PyObject* args);
PyObject* survey_part(PyObject*, PyObject* args);

// copying.cpp
PyObject* copy_one(PyObject*, PyObject* args);
PyObject* copy_each(PyObject*, PyObject* args);

// recording.cpp
PyObject* record_containers(PyObject*, PyObject* args);
PyObject* match_copies(PyObject*, PyObject* args);
PyObject* index_copies(PyObject*, PyObject* args);
PyObject* match_index(PyObject*, PyObject* args);
PyObject* restore_containers(PyObject*, PyObject* args);

// queues.cpp
PyObject* take_outcome(PyObject*, PyObject* const* args, Py_ssize_t count);

// profiler.cpp
PyObject* profile_slice(PyObject*, PyObject* args);

// feedback.cpp
PyObject* new_recorder(PyObject*, PyObject* args);
PyObject* record_slice(PyObject*, PyObject* args);
PyObject* read_recorder(PyObject*, PyObject* args);

// inspection.cpp
PyObject* object_fields(PyObject*, PyObject* args);
PyObject* decode_instruction(PyObject*, PyObject* args);
PyObject* first_entry(PyObject*, PyObject* args);
PyObject* native_name(PyObject*, PyObject* args);
PyObject* live_registers(PyObject*, PyObject* args);
PyObject* index_image(PyObject*, PyObject* args);

// compiled_lanes.cpp
PyObject* connect_host_module(PyObject*, PyObject* args);

// bulk.cpp
PyObject* count_usable_threads(PyObject*, PyObject* args);
PyObject* limit_threads(PyObject*, PyObject* args);
PyObject* set_core_quota(PyObject*, PyObject* args);
PyObject* copy_memory(PyObject*, PyObject* args);
PyObject* relocate_results(PyObject*, PyObject* args);
PyObject* convert_immediates(PyObject*, PyObject* args);

// texts.cpp
PyObject* measure_texts(PyObject*, PyObject* args);
PyObject* write_texts(PyObject*, PyObject* args);

// dlpack.cpp
PyObject* describe_tensor(PyObject*, PyObject* args);
PyObject* export_tensor(PyObject*, PyObject* args);

// packing.cpp
PyObject* encode_inputs(PyObject*, PyObject* args);

// batches.cpp
PyObject* decode_values(PyObject*, PyObject* args);
PyObject* decode_result(PyObject*, PyObject* args);

// slices.cpp
PyObject* expect_slice(PyObject*, PyObject* args);
PyObject* start_slice(PyObject*, PyObject* args);
PyObject* wait_for_slice(PyObject*, PyObject* args);
PyObject* stop_slice(PyObject*, PyObject* args);
PyObject* export_tasks(PyObject*, PyObject* args);

}  // namespace snek
