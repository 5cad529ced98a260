// Emits the loops that compiler/inlining.cpp makes of generator expressions.
//
// The source does not rebind the callee's name, but other code may have. So the loop checks that the callee is the
// builtin. If it is not, the loop gathers the items and passes the callee an iterator over them.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

FN void Emitter::begin_reduction(Reducing& reducing, u32 callee, Value name) {
  Label genuine = {};
  reducing.gathered = u8(temporary_constant(none()));
  emit_named(Op::LoadRuntime, reducing.result, 0, name);
  jump(genuine, Op::JumpIfIs, callee, reducing.result, true);
  emit(Op::BuildList, reducing.gathered);
  place(genuine);
  if (reducing.reducer == Reducer::Min || reducing.reducer == Reducer::Max) {
    reducing.missing = u8(reserve());
    emit(Op::Unbind, reducing.missing, 0, 1);
    emit(Op::Unbind, reducing.result, 0, 1);
  } else {
    load_constant(reducing.result,
                  reducing.reducer == Reducer::Sum ? small_int(0) : boolean(reducing.reducer == Reducer::All));
  }
}

FN void Emitter::reduce(u32 item) {
  Reducing& reducing = *unit.reducing;
  Reducer reducer = reducing.reducer;
  if (reducer == Reducer::Gather) return emit(Op::ListAppend, item, reducing.result);
  Label genuine = {}, better = {}, next = {};
  jump(genuine, Op::JumpIfNone, reducing.gathered, 0, true);
  emit(Op::ListAppend, item, reducing.gathered);
  jump(next);
  place(genuine);
  if (reducer == Reducer::Sum) {
    call_helper(reducing.result, "add_to_sum", reducing.result, item);
  } else if (reducer == Reducer::Min || reducer == Reducer::Max) {
    jump(better, Op::JumpIfIs, reducing.result, reducing.missing, true);
    jump(next, Op::JumpCompare, item, reducing.result,
         condition(reducer == Reducer::Min ? Comparison::Less : Comparison::Greater, false));
    place(better);
    move(reducing.result, item);
  } else {
    jump(next, Op::JumpIf, item, 0, reducer == Reducer::All);
    load_constant(reducing.result, boolean(reducer == Reducer::Any));
    jump(reducing.decided);
  }
  place(next);
}

FN void Emitter::end_reduction(Reducing& reducing, u32 callee) {
  Label gathered = {}, end = {};
  if (reducing.reducer == Reducer::Min || reducing.reducer == Reducer::Max) {
    jump(end, Op::JumpIfIs, reducing.result, reducing.missing, false);
  } else if (reducing.reducer == Reducer::Sum) {
    jump(gathered, Op::JumpIfNone, reducing.gathered, 0, false);
    call_helper(reducing.result, "sum_total", reducing.result);
    jump(end);
  } else {
    jump(end, Op::JumpIfNone, reducing.gathered, 0, true);
  }
  place(gathered);
  call_helper(reducing.result, "call_with_items", callee, reducing.gathered);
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
  BEGIN(Reducing reducing; Reducing * outer; u32 callee; u32 iterable; u32 handler);
  my.reducing.reducer = Reducer(self.node->op);
  my.reducing.result = u8(reserve());
  if (is_call) value(callee, my.callee = reserve());
  CALL(my.iterable = operand(loop->first));
  if (is_call) {
    begin_reduction(my.reducing, my.callee, callee->variable->name->text);
  } else {
    emit(Op::BuildList, my.reducing.result);
  }
  open_inlined_scope(self.node->scope);
  my.outer = unit.reducing;
  unit.reducing = &my.reducing;
  my.handler = open_handler(my.reducing.result);
  CALL(start(Routine::for_loop, loop, 0, &my.iterable));
  close_handler(my.handler);
  unit.reducing = my.outer;
  jump(my.reducing.decided);
  wrap_stop_iteration(my.handler, my.reducing.result);
  place(my.reducing.decided);
  close_inlined_scope(self.node->scope);
  bool stops_early = my.reducing.reducer == Reducer::Any || my.reducing.reducer == Reducer::All;
  if (stops_early && loop->first->is(Form::Call) && may_abandon(loop->first))
    emit(Op::DropIterator, my.reducing.result, 0, true);
  if (is_call) end_reduction(my.reducing, my.callee);
  move(self.argument, my.reducing.result);
  END;
}

}  // namespace snek::compiler
