// Emits `try` and `with`, and the ways out of them. A `finally` body is emitted only once, and a register records why
// it was entered.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

// Call this before the open_handler() of the code in the region.
FN void Emitter::open_region(Region& region, Region::Kind kind, u32 base) {
  region = {unit.region, nullptr, nullptr, nullptr, unit.handler, kind, u8(base), false, 0};
  unit.region = &region;
}

FN void Emitter::check_exit(Exit exit, Position where) {
  for (const Region* region = unit.region; region; region = region->outer) {
    if (region->kind == Region::Loop && exit != Exit::Return) return;
    if (region->kind == Region::StarHandling) {
      fail(where, "'break', 'continue' and 'return' cannot appear in an except* block");
    }
  }
  if (exit != Exit::Return)
    fail(where, exit == Exit::Break ? "'break' outside loop" : "'continue' not properly in loop");
}

// Calls __exit__(None, None, None).
FN void Emitter::exit_context(const Region& region) {
  u32 result = reserve(CALL_GAP), base = result + CALL_GAP;
  move(base - 1, region.base);
  NO_UNROLL for (u32 count = 0; count < 3; count++) temporary_constant(none());
  close_call(result, base);
  if (region.kind == Region::AsyncWith) await(result, reserve(), "await_exit");
  release(result);
}

// Emits the cleanup of each region, innermost first, as far as the loop or a `finally` body. That body does the rest.
FN void Emitter::leave(Exit exit, u32 returned) {
  Region* const innermost = unit.region;
  const u32 handler = unit.handler;
  Region* region = innermost;
  for (; region; region = region->outer) {
    if (region->kind == Region::Finally || (region->kind == Region::Loop && exit != Exit::Return)) break;
    if (region->kind == Region::Loop) {
      if (region->releases) close_handler(region->outer_handler), emit(Op::DropIterator, region->base);
      continue;
    }
    if (exit == Exit::Return && returned < unit.variable_count) {
      move(reserve(), returned);
      returned = unit.top - 1u;
    }
    unit.region = region->outer;
    unit.handler = region->outer_handler;
    if (region->kind == Region::With || region->kind == Region::AsyncWith) {
      exit_context(*region);
    } else {
      emit(Op::PopHandling, region->base);
      if (region->name) delete_variable(region->name, false);
    }
  }
  if (!region) {
    emit_return(returned);
  } else if (region->kind == Region::Loop) {
    jump(exit == Exit::Break ? *region->end : *region->next);
  } else {
    exit == Exit::Return ? move(region->base + 1, returned) : load_constant(region->base + 1, none());
    load_constant(region->base, small_int(i64(exit)));
    if (unit.reachable) region->exits |= 1 << u32(exit);
    jump(*region->end);
  }
  unit.region = innermost;
  unit.handler = handler;
}

// Emits the cleanup for an exception that escapes from a handler.
FN void Emitter::reraise_after_handling(u32 cleanup, u32 saved, u32 exception) {
  place_handler(cleanup);
  emit(Op::PopHandling, saved);
  emit(Op::Reraise, exception);
}

INLINE const Variable* bound_by(const Node* clause) {
  return clause->second()->is(Form::Name) ? clause->second()->variable : nullptr;
}

FN bool Emitter::try_except(Activation& self) {
  BEGIN(Region region; Label next; Label end; Node * clause; u32 exception; u32 handler; u32 cleanup; u32 cls);
  track_generator(self.node);
  my.exception = unit.top;
  my.handler = open_handler(my.exception);
  CALL(statement(self.node->first));
  close_handler(my.handler);
  CALL(statement(self.node->second()->first));
  jump(my.end);
  place_handler(my.handler);
  emit(Op::PushHandling, reserve(2) + 1, my.exception);
  open_region(my.region, Region::Handling, my.exception + 1);
  my.cleanup = open_handler(my.exception);
  for (my.clause = self.node->third(); my.clause; my.clause = my.clause->next) {
    my.next = {};
    if (!my.clause->first->is(Form::Absent)) {
      CALL(my.cls = operand(my.clause->first));
      line = my.clause->line;
      jump(my.next, Op::JumpIfNotMatch, my.exception, my.cls);
      release(my.exception + 2);
    }
    if ((my.region.name = bound_by(my.clause))) {
      store_variable(my.region.name, my.exception);
      my.handler = open_handler(my.exception);
    }
    CALL(statement(my.clause->third()));
    unit.handler = my.region.outer_handler;
    emit(Op::PopHandling, my.region.base);
    if (my.region.name) delete_variable(my.region.name, false);
    jump(my.end);
    unit.handler = my.cleanup;
    if (my.region.name) {
      place_handler(my.handler);
      delete_variable(my.region.name, false);
      emit(Op::Reraise, my.exception);
    }
    place(my.next);
  }
  unit.region = my.region.outer;
  close_handler(my.cleanup);
  reraise_after_handling(my.cleanup, my.region.base, my.exception);
  place(my.end);
  END;
}

// A StarDispatch of the prelude splits the exception, and gathers what the clauses raise.
FN bool Emitter::try_except_star(Activation& self) {
  const u32 exception = self.first_free_register, saved = exception + 1, dispatch = exception + 2;
  BEGIN(Region region; Label next; Label end; Node * clause; u32 handler; u32 cleanup; u32 cls);
  track_generator(self.node);
  my.handler = open_handler(exception);
  CALL(statement(self.node->first));
  close_handler(my.handler);
  CALL(statement(self.node->second()->first));
  jump(my.end);
  place_handler(my.handler);
  reserve(3);
  emit(Op::PushHandling, saved, exception);
  open_region(my.region, Region::StarHandling, saved);
  my.cleanup = open_handler(exception);
  call_helper(dispatch, "StarDispatch", exception);
  for (my.clause = self.node->third(); my.clause; my.clause = my.clause->next) {
    CALL(my.cls = operand(my.clause->first));
    call_helper(exception, "take_star_match", dispatch, my.cls);
    release(dispatch + 1);
    my.next = {};
    jump(my.next, Op::JumpIfNone, exception, 0, true);
    emit(Op::PopHandling, exception);
    if (bound_by(my.clause)) store_variable(bound_by(my.clause), exception);
    my.handler = open_handler(exception);
    CALL(statement(my.clause->third()));
    close_handler(my.handler);
    load_constant(exception, none());
    place_handler(my.handler);
    call_helper(exception, "note_star_outcome", dispatch, exception);
    if (bound_by(my.clause)) delete_variable(bound_by(my.clause), false);
    place(my.next);
  }
  call_helper(exception, "finish_star_dispatch", dispatch);
  unit.region = my.region.outer;
  close_handler(my.cleanup);
  place_handler(my.cleanup);
  emit(Op::PopHandling, saved);
  jump(my.end, Op::JumpIfNone, exception, 0, true);
  emit(Op::Reraise, exception);
  place(my.end);
  END;
}

// After a `finally` body, continues with the exit that led into it.
FN void Emitter::dispatch_exits(const Region& region, Label& end) {
  if (region.exits & 1 << u32(Exit::Fall)) jump(end, Op::JumpIf, region.base, 0, false);
  NO_UNROLL for (u32 exit = u32(Exit::Return); exit <= u32(Exit::Continue); exit++) {
    if (!(region.exits >> exit & 1)) continue;
    Label other = {};
    jump_comparing_constant(other, region.base, small_int(exit), condition(Comparison::Equal, false));
    leave(Exit(exit), region.base + 1);
    place(other);
  }
  emit(Op::Reraise, region.base + 1);
}

FN bool Emitter::try_finally(Activation& self) {
  const u32 reason = self.first_free_register, pending = reason + 1, saved = reason + 2;
  BEGIN(Region region; Label entry; Label end; u64 assigned; u32 handler; u8 exits);
  track_generator(self.node);
  reserve(2);
  open_region(my.region, Region::Finally, reason);
  my.region.end = &my.entry;
  my.handler = open_handler(pending);
  CALL(statement(self.node->first));
  close_handler(my.handler);
  unit.region = my.region.outer;
  my.exits = my.region.exits | u8(unit.reachable) << u32(Exit::Fall);
  my.assigned = unit.assigned & ~unit.deletable;
  // The Reraise after the `finally` body makes `pending` live, so it must not be left stale.
  load_constant(pending, none());
  load_constant(reason, small_int(i64(Exit::Fall)));
  place(my.entry);
  // With no exception, save the one that is being handled and leave it current, so that the body can end in the same
  // way.
  emit(Op::PushHandling, reserve(), reason);
  emit(Op::PopHandling, saved);
  my.entry = {};
  jump(my.entry);
  place_handler(my.handler);
  emit(Op::PushHandling, saved, pending);
  load_constant(reason, small_int(i64(Exit::Raise)));
  place(my.entry);
  open_region(my.region, Region::Handling, saved);
  my.handler = open_handler(pending);
  CALL(statement(self.node->second()));
  close_handler(my.handler);
  unit.region = my.region.outer;
  emit(Op::PopHandling, saved);
  my.region.base = u8(reason);
  my.region.exits = my.exits;
  dispatch_exits(my.region, my.end);
  reraise_after_handling(my.handler, saved, pending);
  place(my.end);
  unit.assigned |= my.assigned;
  END;
}

FN bool Emitter::with_statement(Activation& self) {
  Node* const target = self.node->second();
  const bool is_async = self.node->op != SYNCHRONOUS;
  const u32 exit = self.first_free_register, entered = exit + 1, exception = exit + 1, saved = exit + 2;
  BEGIN(Region region; Label suppressed; Label end; u32 handler; u32 base);
  track_generator(self.node);
  my.base = open_helper_call(is_async ? "enter_async_context" : "enter_context");
  CALL(value(self.node->first, reserve()));
  close_call(exit, my.base);
  emit(Op::Unpack, reserve(2), exit, 2);
  if (is_async) await(entered, entered, "await_entry");
  open_region(my.region, is_async ? Region::AsyncWith : Region::With, exit);
  my.handler = open_handler(exception);
  if (!target->is(Form::Absent)) CALL(start_store(target, entered));
  release(entered);
  CALL(statement(self.node->third()));
  close_handler(my.handler);
  unit.region = my.region.outer;
  exit_context(my.region);
  jump(my.end);

  place_handler(my.handler);
  reserve(2);
  emit(Op::PushHandling, saved, exception);
  open_region(my.region, Region::Handling, saved);
  my.handler = open_handler(exception);
  call_helper(exit, "exit_with_exception", exit, exception);
  if (is_async) await(exit, exit, "await_exit");
  jump(my.suppressed, Op::JumpIf, exit, 0, true);
  close_handler(my.handler);
  unit.region = my.region.outer;
  reraise_after_handling(my.handler, saved, exception);
  place(my.suppressed);
  emit(Op::PopHandling, saved);
  place(my.end);
  END;
}

}  // namespace snek::compiler
