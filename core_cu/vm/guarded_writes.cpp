#include "vm/guarded_writes.h"

#include "bytecode/liveness.h"
#include "vm/calls/call.h"

namespace snek {

INLINE Value name_operand(const Instruction* next) { return {next[next[-1].wide()].bits}; }

static FN bool begins_with_underscores(const Vm& vm, Value name, u32 count) {
  Text text = text_of(vm, name);
  return text.length >= count && text[0] == '_' && text[count - 1] == '_';
}

// Whether a library's frame is doing what a cache does: computing an attribute, or setting a private one.
static FN bool may_fill_cache(Vm& vm, const FrameWalk& walk) {
  const Instruction* next = next_instruction(vm, walk);
  if (next[-1].op() == Op::SetAttribute) return begins_with_underscores(vm, name_operand(next), 1);
  return next[-1].op() == Op::GetAttribute || next[-1].op() == Op::LoadMethod;
}

// Whether the frame is storing the result of an augmented assignment, such as `self.total += x`, in a public attribute.
static FN bool accumulates(Vm& vm, const FrameWalk& walk) {
  const Instruction* next = next_instruction(vm, walk);
  if (next[-1].op() != Op::SetAttribute || next - 1 == instructions_of(code_in(vm, walk))) return false;
  Instruction before = next[-2];
  if (!is_binary_operator(before.op()) || before.a() != next[-1].a()) return false;
  bool has_constant = before.op() == opcode_of(operator_of(before.op()), true);
  return (has_constant ? before.c() : u32(before.wide())) & IN_PLACE;
}

static FN bool has_written(const Vm& vm, Value object) {
  return may_have_copy(vm, object) && !find_copy(view<Array>(vm, vm.copies), object.offset())->copy.is_empty();
}

// Whether the frame has called this code for its effect, since the code has no result or the frame drops it. Inside a
// `try`, the call may instead be a check that raises.
static FN Value calls_for_effect(Vm& vm, const FrameWalk& walk, const Code* callee) {
  const Code* code = code_in(vm, walk);
  const Instruction *first = instructions_of(code), *call = next_instruction(vm, walk) - 1;
  if (!(info_of(call->op()).flags & CALLS) || callee->flags & Code::SUSPENDS ||
      begins_with_underscores(vm, callee->name, 2))
    return boolean(false);
  if (!(callee->flags & Code::HAS_RESULT)) return boolean(true);
  Handlers handlers = handlers_of(view<Str>(vm, code->handlers));
  const Handler* handler = skip_releasing(code, handlers, find_handler(handlers, u32(call - first)));
  if (handler || call->a() < variable_registers(code, view<Tuple>(vm, code->local_names))) return boolean(false);
  u64* scratch = NEED(allocate_scratch<u64>(vm, liveness_scratch_words(code)));
  return boolean(!is_live(vm, {code, u32(call + 1 - first), true}, call->a(), scratch));
}

FN Value check_guarded_write(Vm& vm) {
  Items guard = tuple_items(vm, find_guard(vm, vm.guarded_object));
  GuardLevel level = GuardLevel(guard[1].as_int());
  FrameWalk walk(vm);
  // An object that the task has already written to may have been reset, as a parser resets its position.
  bool is_visible = level == GuardLevel::Exposed || (accumulates(vm, walk) && !has_written(vm, vm.guarded_object));
  bool is_strict = level == GuardLevel::Strict, is_exempt = false, is_cache = level == GuardLevel::Internal;
  bool only_asks = false;
  vm.guarded_object = none();
  const Code* library = nullptr;  // The function that the caller's code called decides, and not its helpers.
  // The caller's own functions are those whose globals are guarded.
  for (Value globals; !is_guarded(vm, globals = function_in(vm, walk)->globals);) {
    Value permission = find_guard(vm, walk[FUNCTION_SLOT]);
    if (permission == boolean(true)) return none();
    if (globals != vm.header().runtime) {
      is_visible &= !library;
      only_asks = permission.is_none();
      library = code_in(vm, walk), is_exempt = !is_strict && permission != boolean(false);
      is_cache |= may_fill_cache(vm, walk);
    }
    if (!walk.go_to_caller(vm)) {
      if (!is_strict) return none();
      return raise_error(vm, Type::Unsupported, "changing the caller's '%s': %s", guard[0],
                         TRY(runtime_global(vm, Name::LOST_CHANGE)));
    }
  }
  if (is_exempt && is_cache) return none();
  if (is_exempt && !is_visible && (only_asks || TRY(calls_for_effect(vm, walk, library)) == boolean(false)))
    return none();
  const Code* code = code_in(vm, walk);
  const Instruction* next = next_instruction(vm, walk);
  bool binds_global = next[-1].op() == Op::StoreGlobal || next[-1].op() == Op::DeleteGlobal;
  Value name = binds_global ? name_operand(next) : guard[0];
  u32 line = view<Buffer>(vm, code->lines)->data<u32>()[next - 1 - instructions_of(code)];
  return raise_error(vm, Type::Unsupported, "changing the caller's '%s' at line %d of %s: %s", name, line,
                     code->filename, TRY(runtime_global(vm, Name::LOST_CHANGE)));
}

}  // namespace snek
