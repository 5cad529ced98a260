// Emits the loops that compiler/inlining.cpp makes of generator expressions.
//
// The source does not rebind the callee's name, but other code may have. So the loop runs only if the callee is the
// builtin. Any other callee gets a real generator.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

FN void Emitter::begin_reduction(ReductionLoop& loop_state) {
  Reducer reducer = loop_state.reducer;
  if (reducer == Reducer::Gather) return emit(Op::BuildList, loop_state.result);
  load_constant(loop_state.in_consumer, boolean(false));
  if (reducer == Reducer::Min || reducer == Reducer::Max) {
    loop_state.missing = u8(reserve());
    emit(Op::Unbind, loop_state.missing, 0, 1);
    emit(Op::Unbind, loop_state.result, 0, 1);
  } else {
    load_constant(loop_state.result, reducer == Reducer::Sum ? small_int(0) : boolean(reducer == Reducer::All));
  }
}

FN void Emitter::reduce(u32 item) {
  ReductionLoop& loop_state = *unit.loop_state;
  Reducer reducer = loop_state.reducer;
  if (reducer == Reducer::Gather) return emit(Op::ListAppend, item, loop_state.result);
  Label better = {}, next = {};
  loop_state.consumer_handler = open_handler(loop_state.result);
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
  close_handler(loop_state.consumer_handler);
  place(next);
}

FN void Emitter::end_reduction(ReductionLoop& loop_state, u32 callee) {
  if (loop_state.reducer == Reducer::Sum) call_helper(loop_state.result, "sum_total", loop_state.result);
  if (loop_state.reducer != Reducer::Min && loop_state.reducer != Reducer::Max) return;
  Label found = {};
  jump(found, Op::JumpIfIs, loop_state.result, loop_state.missing, false);
  call_helper(loop_state.result, "call_with", callee, temporary_constant(empty_tuple()));
  place(found);
}

// A StopIteration that escapes the loop must become a RuntimeError, as it would have in the generator. One that the
// builtin's own work raises must not.
FN void Emitter::wrap_stop_iteration(const ReductionLoop& loop_state, u32 handler) {
  Label other = {};
  u32 exception = loop_state.result, outside = unit.handler;
  if (loop_state.consumer_handler) {
    close_handler(loop_state.consumer_handler);
    place_handler(loop_state.consumer_handler);
    load_constant(loop_state.in_consumer, boolean(true));
    emit(Op::Reraise, exception);
    unit.handler = outside;
  }
  place_handler(handler);
  if (loop_state.consumer_handler) jump(other, Op::JumpIf, loop_state.in_consumer, 0, true);
  u32 cls = reserve();
  emit_named(Op::LoadRuntime, cls, 0, interned("StopIteration")->text);
  jump(other, Op::JumpIfNotMatch, exception, cls);
  call_helper(cls, "raise_leaked_stop", exception);
  place(other);
  emit(Op::Reraise, exception);
}

// Makes a Cell in a temporary for each of the fallback's free variables that has none.
FN void Emitter::copy_variables(Scope* fallback) {
  fallback->first_copy = unit.top;
  for (const Variable* variable = fallback->variables; variable; variable = variable->next) {
    if (!is_copied(variable)) continue;
    u32 copy = unit.top, source = load_owner(variable->owner);
    if (source != copy) move(reserve(), source);
    emit(Op::MakeCell, copy);
  }
}

FN bool Emitter::reduction(Activation& self) {
  Node *const callee = self.node->first, *const fallback = callee->next, *const loop = fallback->next;
  BEGIN(ReductionLoop loop_state; ReductionLoop * outer; Label replaced; Label end; u32 callee; u32 iterable;
        u32 handler; u32 base);
  my.loop_state.reducer = Reducer(self.node->op);
  my.loop_state.result = u8(reserve());
  if (callee->is(Form::Name)) value(callee, my.callee = reserve());
  if (my.loop_state.reducer != Reducer::Gather) my.loop_state.in_consumer = u8(reserve());
  CALL(my.iterable = operand(loop->first));
  if (fallback->is(Form::Function)) {
    emit_named(Op::LoadRuntime, my.loop_state.result, 0, callee->variable->name->text);
    jump(my.replaced, Op::JumpIfIs, my.callee, my.loop_state.result, false);
  }
  begin_reduction(my.loop_state);
  open_inlined_scope(self.node->scope);
  my.outer = unit.loop_state;
  unit.loop_state = &my.loop_state;
  my.handler = open_handler(my.loop_state.result);
  CALL(start(Routine::for_loop, loop, 0, &my.iterable));
  close_handler(my.handler);
  unit.loop_state = my.outer;
  jump(my.loop_state.decided);
  wrap_stop_iteration(my.loop_state, my.handler);
  if (fallback->is(Form::Function)) {
    place(my.replaced);
    my.base = reserve(CALL_GAP + 1) + CALL_GAP;
    emit(Op::GetIterator, my.base, my.iterable);
    copy_variables(fallback->scope);
    CALL(start(Routine::function, fallback, my.base - 1));
    release(my.base + 1);
    close_call(my.loop_state.result, my.base);
    if (my.loop_state.reducer != Reducer::Gather)
      call_helper(my.loop_state.result, "call_with", my.callee, my.loop_state.result);
    jump(my.end);
  }
  place(my.loop_state.decided);
  close_inlined_scope(self.node->scope);
  if (my.loop_state.reducer == Reducer::Any || my.loop_state.reducer == Reducer::All) {
    if (loop->first->is(Form::Call) && may_abandon(loop->first)) emit(Op::DropIterator, my.loop_state.result, 0, true);
  }
  end_reduction(my.loop_state, my.callee);
  place(my.end);
  move(self.argument, my.loop_state.result);
  END;
}

}  // namespace snek::compiler
