// Blocks, branches, loops and `match`.
//
// Code is laid out in source order, with a loop's test at the bottom. Then the lanes of a warp that diverge at a branch
// reconverge if the one with the lowest pc always runs first.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

static FN Routine routine_for_statement(const Node* node) {
  switch (node->form) {
    case Form::Block: return Routine::block;
    case Form::Assign: return Routine::assignment;
    case Form::Augment: return Routine::augmented_assignment;
    case Form::Delete: return Routine::deletion;
    case Form::ImportFrom: return Routine::import_from;
    case Form::If: return Routine::if_statement;
    case Form::While: return Routine::while_loop;
    case Form::For: return node->op == SYNCHRONOUS ? Routine::for_loop : Routine::async_for_loop;
    case Form::Try: return Routine::try_except;
    case Form::TryStar: return Routine::try_except_star;
    case Form::Finally: return Routine::try_finally;
    case Form::With: return Routine::with_statement;
    case Form::Match: return Routine::match;
    default: return Routine::simple_statement;
  }
}

FN void Emitter::statement(Node* node) {
  if (!node || node->is(Form::Declare) || (node->is(Form::Discard) && node->first->is(Form::Constant))) return;
  start(routine_for_statement(node), node);
}

FN bool Emitter::block(Activation& self) {
  BEGIN(Node * child);
  for (my.child = self.node->first; my.child; my.child = my.child->next) CALL(statement(my.child));
  END;
}

// The statements that have up to two operands.
FN bool Emitter::simple_statement(Activation& self) {
  Node* const node = self.node;
  Node* const first = node->first && node->first->is(Form::Pair) ? node->first->first : node->first;
  BEGIN(u32 first; u32 second);
  if (first) CALL(my.first = operand(first));
  if (first && first->next) CALL(my.second = operand(first->next));
  if (node->is(Form::Collect)) {
    switch (Form(node->op)) {
      case Form::List: emit(Op::ListAppend, my.first, unit.collection); break;
      case Form::Set: emit(Op::SetAdd, my.first, unit.collection); break;
      case Form::Dict: emit(Op::SetItem, my.second, unit.collection, my.first); break;
      default: reduce(my.first);
    }
  } else if (node->is(Form::Raise)) {
    emit(Op::Raise, my.first, my.second, node->child_count());
  } else if (!node->is(Form::Discard)) {
    Exit exit = node->is(Form::Return) ? Exit::Return : node->is(Form::Break) ? Exit::Break : Exit::Continue;
    if (first && (unit.scope->code_flags & Code::ASYNC_GENERATOR)) {
      fail(node->position(), "'return' with value in async generator");
    }
    check_exit(exit, node->position());
    leave(exit, first || exit != Exit::Return ? my.first : temporary_constant(none()));
  }
  END;
}

// If the body is just a `break` or `continue` that needs no cleanup, returns its target. Otherwise returns null.
FN Label* Emitter::direct_exit(const Node* body) const {
  if (!body->is(Form::Block) || !body->first || body->first->next) return nullptr;
  if (!unit.region || unit.region->kind != Region::Loop) return nullptr;
  return body->first->is(Form::Break)      ? unit.region->end
         : body->first->is(Form::Continue) ? unit.region->next
                                           : nullptr;
}

FN bool Emitter::if_statement(Activation& self) {
  BEGIN(Label otherwise; Label end; Label * exit; Node * test);
  for (my.test = self.node->first; my.test && my.test->next; my.test = my.test->next->next) {
    if ((my.exit = direct_exit(my.test->next))) {
      CALL(start_branch(my.test, true, *my.exit));
      continue;
    }
    my.otherwise = {};
    CALL(start_branch(my.test, false, my.otherwise));
    CALL(statement(my.test->next));
    if (my.test->next->next) jump(my.end);
    place(my.otherwise);
  }
  CALL(statement(my.test));
  place(my.end);
  END;
}

FN void Emitter::open_loop(Region& region, Label& end, Label& next) {
  open_region(region, Region::Loop, 0);
  region.end = &end;
  region.next = &next;
}

// The test is emitted twice: before the loop, and at the bottom.
FN bool Emitter::while_loop(Activation& self) {
  Node* const test = self.node->first;
  BEGIN(Region region; Label head; Label next; Label otherwise; Label end);
  CALL(start_branch(test, false, my.otherwise));
  place_loop_head(my.head, Label{});
  open_loop(my.region, my.end, my.next);
  CALL(statement(test->next));
  unit.region = my.region.outer;
  place(my.next);
  CALL(start_branch(test, true, my.head));
  place(my.otherwise);
  CALL(statement(self.node->third()));
  place(my.end);
  END;
}

INLINE bool is_pair(const Node* target) {
  return target->is_sequence() && target->child_count() == 2 && !target->first->is(Form::Starred) &&
         !target->second()->is(Form::Starred);
}

// The context, if there is one, is the register that holds the iterable already.
FN bool Emitter::for_loop(Activation& self) {
  Node* const target = self.node->second();
  BEGIN(Region region; Label head; Label next; Label end; u32 cursor; u32 item; u32 handler);
  my.cursor = unit.top;
  if (self.context) {
    my.item = *static_cast<const u32*>(self.context);
  } else {
    CALL(my.item = operand(self.node->first));
  }
  release(my.cursor);
  emit(Op::OpenCursor, reserve(3), my.item);
  jump(my.next);
  if (my.next.place && may_abandon(self.node->first)) my.handler = open_loop_handler(my.cursor);
  place_loop_head(my.head, my.next);
  if ((my.item = register_of(target)) == NO_REGISTER) my.item = reserve();
  CALL(start_store(target, my.item));
  release(my.cursor + 3);
  open_loop(my.region, my.end, my.next);
  my.region.base = u8(my.cursor), my.region.releases = my.handler;
  CALL(statement(self.node->third()));
  unit.region = my.region.outer;
  place(my.next);
  jump(my.head, is_pair(target) ? Op::NextPair : Op::Next, my.item, my.cursor);
  if (my.handler) close_handler(my.handler);
  if (may_abandon_argument(self.node->first)) emit(Op::DropIterator, my.cursor);
  release(my.cursor);
  CALL(statement(self.node->fourth()));
  my.next = {};
  if (my.handler && my.end.place && self.node->fourth()) jump(my.next);
  my.handler = my.handler && my.end.place;
  place(my.end);
  if (my.handler) emit(Op::DropIterator, my.cursor);
  place(my.next);
  END;
}

FN bool Emitter::async_for_loop(Activation& self) {
  BEGIN(Region region; Label head; Label next; Label end; u32 iterator; u32 item; u32 handler);
  CALL(value(self.node->first, my.iterator = reserve()));
  if (self.node->op == ASYNC) call_helper(my.iterator, "async_iterator", my.iterator);
  place_loop_head(my.head, Label{});
  my.item = reserve();
  my.handler = open_handler(my.item);
  await(my.item, my.iterator, "await_next");
  close_handler(my.handler);
  CALL(start_store(self.node->second(), my.item));
  open_loop(my.region, my.end, my.next);
  CALL(statement(self.node->third()));
  unit.region = my.region.outer;
  place(my.next);
  jump(my.head);
  place_handler(my.handler);
  my.head = my.next = {};
  emit_named(Op::LoadRuntime, my.iterator, 0, interned("StopAsyncIteration")->text);
  jump(my.head, Op::JumpIfNotMatch, my.item, my.iterator);
  jump(my.next);
  place(my.head);
  emit(Op::Reraise, my.item);
  place(my.next);
  CALL(statement(self.node->fourth()));
  place(my.end);
  END;
}

// A pattern's captures are held in temporaries until the whole pattern has matched.
struct MatchState {
  Label* mismatch;
  u32 first_capture;
};

FN bool Emitter::match(Activation& self) {
  BEGIN(Label next; Label end; MatchState matching; Node * clause; u32 subject);
  CALL(value(self.node->first, my.subject = reserve()));
  for (my.clause = self.node->second(); my.clause; my.clause = my.clause->next) {
    my.next = {};
    my.matching = {&my.next, reserve(my.clause->first->child_count())};
    CALL(start(Routine::pattern, my.clause->second(), my.subject, &my.matching));
    for (const Node* name = my.clause->first->first; name; name = name->next) {
      store_variable(name->variable, my.matching.first_capture++);
    }
    release(my.subject + 1);
    if (!my.clause->third()->is(Form::Absent)) CALL(start_branch(my.clause->third(), false, my.next));
    CALL(statement(my.clause->fourth()));
    if (my.clause->next) jump(my.end);
    place(my.next);
  }
  place(my.end);
  END;
}

// The argument is the register of the subject, and the context a Matching.
FN bool Emitter::pattern(Activation& self) {
  Node *const node = self.node, *const first = node->first;
  const u32 subject = self.argument;
  const MatchState& outer = *static_cast<const MatchState*>(self.context);
  BEGIN(Label next; Label matched; MatchState alternative; Node * child; u32 work; u32 base);
  if (node->is(Form::MatchValue)) {
    if (try_constant_branch(*outer.mismatch, false, node->op, subject, first)) return true;
    CALL(my.work = operand(first));
    compare_and_jump(*outer.mismatch, false, node->op, subject, my.work);
  } else if (node->is(Form::MatchAs)) {
    if (first) CALL(start(Routine::pattern, first, subject, &outer));
    if (node->op) move(outer.first_capture + node->op - 1, subject);
  } else if (node->is(Form::MatchOr)) {
    my.alternative = {&my.next, outer.first_capture};
    for (my.child = first; my.child->next; my.child = my.child->next) {
      my.next = {};
      CALL(start(Routine::pattern, my.child, subject, &my.alternative));
      jump(my.matched);
      place(my.next);
    }
    CALL(start(Routine::pattern, my.child, subject, &outer));
    place(my.matched);
  } else {
    my.work = reserve(CALL_GAP);
    value(first->first, my.work + CALL_GAP - 1);
    move(my.base = reserve(), subject);
    for (my.child = first->second(); my.child; my.child = my.child->next) CALL(value(my.child, reserve()));
    close_call(my.work, my.base);
    jump(*outer.mismatch, Op::JumpIfNone, my.work, 0, true);
    if (first->next) emit(Op::Unpack, reserve(node->child_count() - 1), my.work, node->child_count() - 1);
    for (my.child = first->next; my.child; my.child = my.child->next) {
      CALL(start(Routine::pattern, my.child, my.work++, &outer));
    }
  }
  END;
}

}  // namespace snek::compiler
