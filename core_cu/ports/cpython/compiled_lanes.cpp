#include "ports/cpython/compiled_lanes.h"

#include "compiled/entry.h"
#include "ports/cpython/functions.h"
#include "vm/dispatch.h"

namespace snek {

static u32 interpret_up_to_segment(Vm& vm, const CompiledCode& code) {
  HotState hot;
  hot.image = vm.image, hot.heap = vm.heap;
  hot.reload(vm);
  u32 segment = INTERPRETER;
  while (segment == INTERPRETER) {
    Exit exit = run_block(vm, hot);
    if ((exit != Exit::Jumped && !finish_block(vm, hot, exit)) || !hot.has_fuel()) break;
    segment = find_usable_segment(vm, code, hot);
  }
  hot.store(vm);
  return segment;
}

void run_with_segments(Vm& vm, CompiledProgress& progress) {
  auto& [segment, steps] = progress;
  const CompiledCode& code = vm.job->compiled;
  const HostModule module = *reinterpret_cast<const HostModule*>(code.host_module);
  refuel(vm);
  segment = renew_segment(vm, code, segment);
  while (vm.status == Status::Running && vm.fuel >= 0) {
    if (segment == INTERPRETER && (segment = interpret_up_to_segment(vm, code)) == INTERPRETER) break;
    Position position = load_position(vm, segment);
    steps -= vm.steps();
    do {
      position = run_segment(vm, position, module.segments, module.run_generic_site);
    } while (is_segment(position.segment) && position.fuel >= 0);
    segment = store_position(vm, code, position), steps += vm.steps();
  }
}

PyObject* connect_host_module(PyObject*, PyObject* args) {
  unsigned long long address;
  if (!PyArg_ParseTuple(args, "K", &address)) return nullptr;
  *reinterpret_cast<const HostModule*>(address)->core = {
#define CORE_CALL(result, name, parameters) name,
#include "compiled/core_calls.def"
#undef CORE_CALL
  };
  return Py_NewRef(Py_None);
}

}  // namespace snek
