// Emits operators and conditions. The argument of an expression's routine is its destination register.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

static FN Routine routine_for_expression(Form form) {
  switch (form) {
    case Form::Subscript: return Routine::subscript;
    case Form::Binary: return Routine::binary;
    case Form::And:
    case Form::Or: return Routine::short_circuit;
    case Form::Compare: return Routine::comparison;
    case Form::Conditional: return Routine::conditional;
    case Form::Named: return Routine::named;
    case Form::Call: return Routine::call;
    case Form::Slice:
    case Form::Tuple:
    case Form::List: return Routine::sequence;
    case Form::Set:
    case Form::Dict: return Routine::set_or_dict;
    case Form::Joined: return Routine::joined;
    case Form::Field: return Routine::field;
    case Form::Function: return Routine::function;
    case Form::Reduction: return Routine::reduction;
    case Form::Comprehension:
    case Form::Generic: return Routine::inlined_scope;
    default: return Routine::unary_form;
  }
}

FN void Emitter::value(Node* node, u32 destination) {
  u32 outer_line = line;
  line = node->line;
  switch (node->form) {
    case Form::Constant: load_constant(destination, node->constant); break;
    case Form::Name: load(destination, node->variable); break;
    case Form::Runtime: emit_named(Op::LoadRuntime, destination, 0, node->interned->text); break;
    case Form::Namespace: load_namespace(destination); break;
    case Form::Qualname: load_constant(destination, unit.scope->qualname); break;
    case Form::Starred: fail(node->position(), "can't use starred expression here"); break;
    default:
      start(routine_for_expression(node->form), node, destination);
      if (destination + 1 == unit.top && destination >= unit.variable_count) release(destination);
  }
  line = outer_line;
}

// Starts evaluating an operand, and returns the register that will hold it. That is a new temporary, or the operand's
// own variable if the running routine cannot reassign it.
FN u32 Emitter::operand(Node* node) {
  u32 index = register_of(node);
  if (index == NO_REGISTER || (running->node->has_walrus && (node->variable->owner->flags & Variable::WALRUS))) {
    index = reserve();
  }
  value(node, index);
  return index;
}

// The forms that have one child.
FN bool Emitter::unary_form(Activation& self) {
  Node* const node = self.node;
  const u32 destination = self.argument;
  BEGIN(u32 source);
  if (node->is(Form::Attribute) && node->first->is_super) {
    my.source = open_helper_call("read_through_super");
    CALL(value(node->first->second(), reserve()));
    CALL(value(node->first->third(), reserve()));
    temporary_constant(node->interned->text);
    close_call(destination, my.source);
    return true;
  }
  CALL(my.source = operand(node->first));
  switch (node->form) {
    case Form::Attribute: emit_named(Op::GetAttribute, destination, my.source, node->interned->text); break;
    case Form::Unary: emit(Op::Unary, destination, my.source, node->op); break;
    case Form::Not: emit(Op::Not, destination, my.source); break;
    case Form::Iterate: emit(Op::GetIterator, destination, my.source); break;
    case Form::Yield: emit_yield(destination, my.source); break;
    case Form::Await: await(destination, my.source); break;
    default:
      emit(Op::GetIterator, reserve(), my.source);
      track_delegator(node->first, my.source, unit.top - 1);
      delegate(destination, unit.top - 1);
  }
  END;
}

INLINE bool is_swappable(BinaryOp op) {
  return op == BinaryOp::Add || op == BinaryOp::Multiply || (op >= BinaryOp::And && op <= BinaryOp::Xor);
}

// This also emits an Augment, whose left operand is passed as the context unless it is a Name.
FN bool Emitter::binary(Activation& self) {
  Node *const left = self.node->first, *const right = left->next;
  const BinaryOp op = BinaryOp(self.node->op);
  const u32 destination = self.argument, in_place = self.node->is(Form::Augment) ? IN_PLACE : 0;
  BEGIN(u32 left; u32 right);
  if (left->is(Form::Constant) && is_swappable(op)) {
    CALL(my.right = operand(right));
    emit_with(opcode_of(op, true), destination, my.right, SWAPPED, left->constant);
    return true;
  }
  if (self.context) {
    my.left = *static_cast<const u32*>(self.context);
  } else {
    CALL(my.left = operand(left));
  }
  if (right->is(Form::Constant)) {
    emit_with(opcode_of(op, true), destination, my.left, in_place, right->constant);
    return true;
  }
  CALL(my.right = operand(right));
  emit(opcode_of(op, false), destination, my.left, my.right, i32(in_place));
  END;
}

FN bool Emitter::subscript(Activation& self) {
  Node* const key = self.node->second();
  BEGIN(u32 object; u32 key);
  CALL(my.object = operand(self.node->first));
  if (key->is(Form::Constant)) {
    emit_with(Op::GetItemConst, self.argument, my.object, 0, key->constant);
    return true;
  }
  CALL(my.key = operand(key));
  emit(Op::GetItem, self.argument, my.object, my.key);
  END;
}

FN bool Emitter::short_circuit(Activation& self) {
  BEGIN(Label end; Node * child; u32 work);
  my.work = reserve();
  for (my.child = self.node->first; my.child; my.child = my.child->next) {
    CALL(value(my.child, my.work));
    if (my.child->next) jump(my.end, Op::JumpIf, my.work, 0, self.node->is(Form::Or));
  }
  place(my.end);
  move(self.argument, my.work);
  END;
}

FN void Emitter::compare_into(u32 destination, u32 relation, u32 left, u32 right) {
  if (relation < IS) return emit(Op::Compare, destination, left, right, i32(condition(Comparison(relation), true)));
  bool searches_new_value = relation >= IN && !options.hidden && right >= unit.variable_count && ir.count &&
                            info_of(ir.last().op).flags & CALLS;
  emit(relation < IN ? Op::Is : Op::Contains, destination, left, right, relation == IS_NOT || relation == NOT_IN);
  if (searches_new_value) emit(Op::DropIterator, destination, 0, true);
}

FN bool Emitter::comparison(Activation& self) {
  const bool is_chain = self.node->third();
  BEGIN(Label end; Node * link; u32 work; u32 left; u32 right);
  my.work = is_chain ? reserve() : self.argument;
  CALL(my.left = operand(self.node->first));
  for (my.link = self.node->second(); my.link; my.link = my.link->next) {
    CALL(my.right = operand(my.link->first));
    compare_into(my.work, my.link->op, my.left, my.right);
    if (my.link->next) jump(my.end, Op::JumpIf, my.work, 0, false);
    my.left = my.right;
  }
  place(my.end);
  move(self.argument, my.work);
  END;
}

FN bool Emitter::conditional(Activation& self) {
  BEGIN(Label otherwise; Label end);
  CALL(start_branch(self.node->first, false, my.otherwise));
  CALL(value(self.node->second(), self.argument));
  jump(my.end);
  place(my.otherwise);
  CALL(value(self.node->third(), self.argument));
  place(my.end);
  END;
}

FN bool Emitter::named(Activation& self) {
  Node* const target = self.node->second();
  BEGIN(u32 work);
  my.work = register_of(target);
  if (my.work == NO_REGISTER) my.work = reserve();
  CALL(value(self.node->first, my.work));
  store_variable(target->variable, my.work);
  move(self.argument, my.work);
  END;
}

// Jumps to the label if the truth of the test is `truth`, and else goes on.
FN void Emitter::start_branch(Node* test, bool truth, Label& label) {
  for (; test->is(Form::Not); test = test->first) truth = !truth;
  if (test->is(Form::Constant) && (test->constant.is_int() || test->constant.is(Kind::Bool))) {
    if ((test->constant.is_int() ? test->constant.as_int() != 0 : test->constant.as_bool()) == truth) jump(label);
    return;
  }
  start(test->is(Form::Compare) ? Routine::comparison_branch : Routine::branch, test, truth, &label);
}

INLINE Label& label_of(const Activation& self) { return *static_cast<Label*>(const_cast<void*>(self.context)); }

FN bool Emitter::branch(Activation& self) {
  Node* const test = self.node;
  const bool truth = self.argument, decisive = test->is(Form::Or);
  BEGIN(Label skip; Label otherwise; Node * child; u32 source);
  if (test->is(Form::And) || test->is(Form::Or)) {
    for (my.child = test->first; my.child->next; my.child = my.child->next) {
      CALL(start_branch(my.child, decisive, truth == decisive ? label_of(self) : my.skip));
    }
    CALL(start_branch(my.child, truth, label_of(self)));
  } else if (test->is(Form::Conditional)) {
    CALL(start_branch(test->first, false, my.otherwise));
    CALL(start_branch(test->second(), truth, label_of(self)));
    jump(my.skip);
    place(my.otherwise);
    CALL(start_branch(test->third(), truth, label_of(self)));
  } else {
    my.source = test->is(Form::Named) ? register_of(test->second()) : NO_REGISTER;
    if (my.source == NO_REGISTER) {
      CALL(my.source = operand(test));
    } else {
      CALL(value(test, my.source));
    }
    jump(label_of(self), Op::JumpIf, my.source, 0, truth);
  }
  place(my.skip);
  END;
}

FN void Emitter::compare_and_jump(Label& label, bool truth, u32 relation, u32 left, u32 right) {
  if (relation < IS) return jump(label, Op::JumpCompare, left, right, condition(Comparison(relation), truth));
  if (relation < IN) return jump(label, Op::JumpIfIs, left, right, truth == (relation == IS));
  u32 found = reserve();
  compare_into(found, IN, left, right);
  jump(label, Op::JumpIf, found, 0, truth == (relation == IN));
  release(found);
}

// Emits a branch that needs no register for a constant right operand, if there is one. Returns whether it did.
FN bool Emitter::try_constant_branch(Label& label, bool truth, u32 relation, u32 left, const Node* right) {
  if (!right->is(Form::Constant) || relation >= IN || (relation >= IS && !right->constant.is_none())) return false;
  if (relation < IS) {
    jump_comparing_constant(label, left, right->constant, condition(Comparison(relation), truth));
  } else {
    jump(label, Op::JumpIfNone, left, 0, truth == (relation == IS));
  }
  return true;
}

FN bool Emitter::comparison_branch(Activation& self) {
  const bool truth = self.argument;
  BEGIN(Label skip; Node * link; u32 left; u32 right);
  CALL(my.left = operand(self.node->first));
  for (my.link = self.node->second(); my.link->next; my.link = my.link->next) {
    CALL(my.right = operand(my.link->first));
    compare_and_jump(truth ? my.skip : label_of(self), false, my.link->op, my.left, my.right);
    my.left = my.right;
  }
  if (!try_constant_branch(label_of(self), truth, my.link->op, my.left, my.link->first)) {
    CALL(my.right = operand(my.link->first));
    compare_and_jump(label_of(self), truth, my.link->op, my.left, my.right);
  }
  place(my.skip);
  END;
}

}  // namespace snek::compiler
