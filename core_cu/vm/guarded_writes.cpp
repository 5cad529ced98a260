#include "vm/guarded_writes.h"

#include "vm/calls/call.h"

namespace snek {

FN Value check_guarded_write(Vm& vm) {
  Items guard = tuple_items(vm, find_guard(vm, vm.guarded_object));
  vm.guarded_object = none();
  FrameWalk walk(vm);
  bool is_strict = guard[1] == boolean(true), is_exempt = false;
  // The caller's own functions are those whose globals are guarded.
  const Function* function;
  const Code* code;
  for (;;) {
    function = view<Function>(vm, walk[FUNCTION_SLOT]), code = view<Code>(vm, function->code);
    if (is_guarded(vm, function->globals)) break;
    Value permission = find_guard(vm, walk[FUNCTION_SLOT]);
    if (permission == boolean(true)) return none();
    // The library function that the caller's code called decides, and not its helpers.
    if (function->globals != vm.header().runtime) is_exempt = !is_strict && permission != boolean(false);
    if (!walk.go_to_caller(vm)) {
      if (!is_strict) return none();
      return raise_error(vm, Type::Unsupported, "changing the caller's '%s': %s", guard[0],
                         TRY(runtime_global(vm, Name::LOST_CHANGE)));
    }
  }
  if (is_exempt) return none();
  const Instruction* next = restore_pc(vm, walk[FUNCTION_SLOT], walk.pc);
  bool binds_global = next[-1].op() == Op::StoreGlobal || next[-1].op() == Op::DeleteGlobal;
  Value name = binds_global ? Value{next[next[-1].wide()].bits} : guard[0];
  u32 line = view<Buffer>(vm, code->lines)->data<u32>()[next - 1 - instructions_of(code)];
  return raise_error(vm, Type::Unsupported, "changing the caller's '%s' at line %d of %s: %s", name, line,
                     code->filename, TRY(runtime_global(vm, Name::LOST_CHANGE)));
}

}  // namespace snek
