// Emits the loops that compiler/inlining.cpp makes of generator expressions.
//
// The source does not rebind the callee's name, but other code may have. So the loop checks that the callee is the
// builtin. If it is not, the loop gathers the items and passes the callee an iterator over them.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

FN void Emitter::begin_reduction(ReductionLoop& loop_state, u32 callee, Value name) {
  Label is_builtin = {};
  loop_state.gathered = u8(temporary_constant(none()));
  emit_named(Op::LoadRuntime, loop_state.result, 0, name);
  jump(is_builtin, Op::JumpIfIs, callee, loop_state.result, true);
  emit(Op::BuildList, loop_state.gathered);
  place(is_builtin);
  if (loop_state.reducer == Reducer::Min || loop_state.reducer == Reducer::Max) {
    loop_state.missing = u8(reserve());
    emit(Op::Unbind, loop_state.missing, 0, 1);
    emit(Op::Unbind, loop_state.result, 0, 1);
  } else {
    load_constant(loop_state.result,
                  loop_state.reducer == Reducer::Sum ? small_int(0) : boolean(loop_state.reducer == Reducer::All));
  }
}

FN void Emitter::reduce(u32 item) {
  ReductionLoop& loop_state = *unit.loop_state;
  Reducer reducer = loop_state.reducer;
  if (reducer == Reducer::Gather) return emit(Op::ListAppend, item, loop_state.result);
  Label is_builtin = {}, better = {}, next = {};
  jump(is_builtin, Op::JumpIfNone, loop_state.gathered, 0, true);
  emit(Op::ListAppend, item, loop_state.gathered);
  jump(next);
  place(is_builtin);
  if (reducer == Reducer::Sum) {
    call_helper(loop_state.result, "add_to_sum", loop_state.result, item);
  } else if (reducer == Reducer::Min || reducer == Reducer::Max) {
    jump(better, Op::JumpIfIs, loop_state.result, loop_state.missing, true);
    jump(next, Op::JumpCompare, item, loop_state.result,
         condition(reducer == Reducer::Min ? Comparison::Less : Comparison::Greater, false));
    place(better);
    move(loop_state.result, item);
  } else {
    jump(next, Op::JumpIf, item, 0, reducer == Reducer::All);
    load_constant(loop_state.result, boolean(reducer == Reducer::Any));
    jump(loop_state.decided);
  }
  place(next);
}

FN void Emitter::end_reduction(ReductionLoop& loop_state, u32 callee) {
  Label gathered = {}, end = {};
  if (loop_state.reducer == Reducer::Min || loop_state.reducer == Reducer::Max) {
    jump(end, Op::JumpIfIs, loop_state.result, loop_state.missing, false);
  } else if (loop_state.reducer == Reducer::Sum) {
    jump(gathered, Op::JumpIfNone, loop_state.gathered, 0, false);
    call_helper(loop_state.result, "sum_total", loop_state.result);
    jump(end);
  } else {
    jump(end, Op::JumpIfNone, loop_state.gathered, 0, true);
  }
  place(gathered);
  call_helper(loop_state.result, "call_with_items", callee, loop_state.gathered);
  place(end);
}

// A StopIteration that escapes the loop must become a RuntimeError, as it would have in the generator.
FN void Emitter::wrap_stop_iteration(u32 handler, u32 exception) {
  Label other = {};
  place_handler(handler);
  u32 cls = reserve();
  emit_named(Op::LoadRuntime, cls, 0, interned("StopIteration")->text);
  jump(other, Op::JumpIfNotMatch, exception, cls);
  call_helper(cls, "raise_leaked_stop", exception);
  place(other);
  emit(Op::Reraise, exception);
}

FN bool Emitter::reduction(Activation& self) {
  Node *const callee = self.node->first, *const loop = callee->next;
  const bool is_call = callee->is(Form::Name);
  BEGIN(ReductionLoop loop_state; ReductionLoop * outer; u32 callee; u32 iterable; u32 handler);
  my.loop_state.reducer = Reducer(self.node->op);
  my.loop_state.result = u8(reserve());
  if (is_call) value(callee, my.callee = reserve());
  CALL(my.iterable = operand(loop->first));
  if (is_call) {
    begin_reduction(my.loop_state, my.callee, callee->variable->name->text);
  } else {
    emit(Op::BuildList, my.loop_state.result);
  }
  open_inlined_scope(self.node->scope);
  my.outer = unit.loop_state;
  unit.loop_state = &my.loop_state;
  my.handler = open_handler(my.loop_state.result);
  CALL(start(Routine::for_loop, loop, 0, &my.iterable));
  close_handler(my.handler);
  unit.loop_state = my.outer;
  jump(my.loop_state.decided);
  wrap_stop_iteration(my.handler, my.loop_state.result);
  place(my.loop_state.decided);
  close_inlined_scope(self.node->scope);
  bool stops_early = my.loop_state.reducer == Reducer::Any || my.loop_state.reducer == Reducer::All;
  if (stops_early && loop->first->is(Form::Call) && may_abandon(loop->first))
    emit(Op::DropIterator, my.loop_state.result, 0, true);
  if (is_call) end_reduction(my.loop_state, my.callee);
  move(self.argument, my.loop_state.result);
  END;
}

}  // namespace snek::compiler
