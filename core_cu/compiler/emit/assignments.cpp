// Assignments of every kind, and `del`.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

constexpr u32 MAX_PARALLEL = 8;
constexpr u32 MAX_UNPACKED_AT_ONCE = 32;  // more targets than this take their items from a tuple one at a time

// The first register, if the children are variables in registers that follow each other; else NO_REGISTER.
FN u32 Emitter::consecutive_registers(const Node* targets) const {
  u32 first = targets->first ? register_of(targets->first) : NO_REGISTER, expected = first;
  for (const Node* target = targets->first; target && first != NO_REGISTER; target = target->next) {
    if (register_of(target) != expected++) return NO_REGISTER;
  }
  return first;
}

FN void Emitter::start_store(Node* target, u32 source) {
  if (target->is(Form::Name)) return store_variable(target->variable, source);
  start(Routine::store, target, source);
}

// Stores to an Attribute, a Subscript, or a sequence of targets. For a sequence with no starred target, the first
// instruction emitted is the Unpack.
FN bool Emitter::store(Activation& self) {
  Node* const target = self.node;
  const u32 source = self.argument;
  BEGIN(Node * item; u32 object; u32 key; u32 count; u32 star; u32 base);
  if (!target->is_sequence()) {
    CALL(my.object = operand(target->first));
    if (target->is(Form::Attribute)) {
      emit_named(Op::SetAttribute, source, my.object, target->interned->text);
      return true;
    }
    CALL(my.key = operand(target->second()));
    emit(Op::SetItem, source, my.object, my.key);
    return true;
  }
  for (my.item = target->first; my.item; my.item = my.item->next) {
    my.count++;
    if (my.item->is(Form::Starred)) my.star = my.count;
  }
  my.object = source;
  if (my.star || my.count > MAX_UNPACKED_AT_ONCE) {
    my.object = unit.top;
    my.base = open_helper_call(my.star ? "unpack_starred" : "unpack_iterable");
    move(reserve(), source);
    if (my.star) temporary_constant(small_int(my.star - 1));
    temporary_constant(small_int(my.count - my.star));
    close_call(my.object, my.base);
  }
  if (my.count > MAX_UNPACKED_AT_ONCE) {
    reserve(2);
    for (my.item = target->first; my.item; my.item = my.item->next) {
      emit_with(Op::GetItemConst, my.object + 1, my.object, 0, small_int(my.key++));
      CALL(start_store(my.item->is(Form::Starred) ? my.item->first : my.item, my.object + 1));
    }
    return true;
  }
  if ((my.base = consecutive_registers(target)) == NO_REGISTER) my.base = reserve(my.count);
  emit(Op::Unpack, my.base, my.object, my.count);
  for (my.item = target->first; my.item; my.item = my.item->next) {
    CALL(start_store(my.item->is(Form::Starred) ? my.item->first : my.item, my.base++));
  }
  END;
}

static FN bool is_parallel(const Node* targets, const Node* values) {
  if (!targets->is_sequence() || targets->next) return false;
  u32 count = targets->child_count();
  if (count > MAX_PARALLEL || !values->is_sequence() || values->child_count() != count) return false;
  for (const Node *target = targets->first, *value = values->first; target;
       target = target->next, value = value->next) {
    if (target->is(Form::Starred) || target->is_sequence() || value->is(Form::Starred)) return false;
  }
  return true;
}

// Turns the folded constant in `a, b = 0, 1` back into a tuple display, so that it can be assigned in parallel.
FN void Emitter::unfold_tuple(Node* constant) {
  const Tuple* tuple = view<Tuple>(*vm, constant->constant);
  if (tuple->length() > MAX_PARALLEL) return;
  Builder display = {constant, nullptr};
  constant->form = Form::Tuple;
  NO_UNROLL for (u32 index = 0; index < tuple->length(); index++) {
    add(display, make_constant(constant->position(), tuple->items()[index]));
  }
}

FN bool Emitter::assignment(Activation& self) {
  Node *const source = self.node->first, *const first = source->next;
  BEGIN(Node * target; u32 source);
  if (first->is_sequence() && !first->next && source->is(Form::Constant) && source->constant.is(Kind::Tuple)) {
    CALL(unfold_tuple(source));
  }
  if (is_parallel(first, source)) {
    CALL(start(Routine::parallel_assignment, self.node));
    return true;
  }
  my.source = register_of(first);
  if (first->next) {
    for (my.target = first; my.target; my.target = my.target->next) {
      if (my.target->is_sequence() || self.node->has_walrus || my.source == NO_REGISTER) my.source = unit.top;
    }
    if (my.source == unit.top) reserve();
  }
  if (my.source == NO_REGISTER) {
    CALL(my.source = operand(source));
  } else {
    CALL(value(source, my.source));
  }
  for (my.target = first; my.target; my.target = my.target->next) CALL(start_store(my.target, my.source));
  END;
}

// Whether the variable may be named in a node from `first` up to `end`. A large tree is assumed to name it.
static FN bool may_mention(const Node* first, const Node* end, const Variable* owner) {
  constexpr u32 DEPTH = 10;
  const Node* resume[DEPTH];
  u32 depth = 0;
  NO_UNROLL for (u32 budget = 96; budget; budget--) {
    if (!depth && first == end) return false;
    if (!first) {
      first = resume[--depth];
      continue;
    }
    if ((first->is(Form::Name) && first->variable->owner == owner) || depth == DEPTH) return true;
    if (first->first) resume[depth++] = first->next;
    first = first->first ? first->first : first->next;
  }
  return true;
}

static FN bool may_assign(const Node* first, const Node* end, const Variable* owner) {
  for (; first != end; first = first->next) {
    if (first->is(Form::Name) && first->variable->owner == owner) return true;
  }
  return false;
}

// Each value is computed directly into its variable, unless the rest of the statement or a handler could notice that.
FN bool Emitter::parallel_assignment(Activation& self) {
  Node *const values = self.node->first->first, *const targets = self.node->second()->first;
  BEGIN(Node * value; Node * target; u32 index; u32 work; u64 read_in_place; u8 sources[MAX_PARALLEL]);
  my.value = values;
  for (my.target = targets; my.target; my.target = my.target->next, my.value = my.value->next) {
    my.work = register_of(my.target);
    if (my.work != NO_REGISTER && my.work < 64 && !(my.read_in_place >> my.work & 1) && !is_guarded() &&
        !unit.scope->reads_frame && !may_mention(my.value->next, nullptr, my.target->variable->owner) &&
        !may_mention(targets, my.target, my.target->variable->owner)) {
      CALL(value(my.value, my.work));
    } else if (register_of(my.value) < 64 && !self.node->has_walrus &&
               !may_assign(targets, my.target, my.value->variable->owner)) {
      my.work = operand(my.value);
      my.read_in_place |= u64(1) << my.work;
    } else {
      CALL(value(my.value, my.work = reserve()));
    }
    my.sources[my.index++] = u8(my.work);
  }
  my.index = 0;
  for (my.target = targets; my.target; my.target = my.target->next)
    CALL(start_store(my.target, my.sources[my.index++]));
  END;
}

FN bool Emitter::augmented_assignment(Activation& self) {
  Node *const node = self.node, *const target = node->first;
  BEGIN(u32 object; u32 key; u32 work);
  if (target->is(Form::Name)) {
    if ((my.work = register_of(target)) == NO_REGISTER) my.work = reserve();
    CALL(start(Routine::binary, node, my.work));
    store_variable(target->variable, my.work);
    return true;
  }
  CALL(my.object = operand(target->first));
  if (target->is(Form::Attribute)) {
    emit_named(Op::GetAttribute, my.work = reserve(), my.object, target->interned->text);
  } else {
    CALL(my.key = operand(target->second()));
    emit(Op::GetItem, my.work = reserve(), my.object, my.key);
  }
  CALL(start(Routine::binary, node, my.work, &my.work));
  if (target->is(Form::Attribute)) {
    emit_named(Op::SetAttribute, my.work, my.object, target->interned->text);
  } else {
    emit(Op::SetItem, my.work, my.object, my.key);
  }
  END;
}

// Emits a Delete, or one of its targets.
FN bool Emitter::deletion(Activation& self) {
  Node* const target = self.node;
  BEGIN(Node * item; u32 object; u32 key);
  if (target->is(Form::Name)) {
    delete_variable(target->variable, true);
  } else if (target->is(Form::Attribute)) {
    CALL(my.object = operand(target->first));
    emit_named(Op::DeleteAttribute, 0, my.object, target->interned->text);
  } else if (target->is(Form::Subscript)) {
    CALL(my.object = operand(target->first));
    CALL(my.key = operand(target->second()));
    emit(Op::DeleteItem, 0, my.object, my.key);
  } else {
    for (my.item = target->first; my.item; my.item = my.item->next) CALL(start(Routine::deletion, my.item));
  }
  END;
}

FN bool Emitter::import_from(Activation& self) {
  BEGIN(u32 module);
  CALL(my.module = operand(self.node->first));
  for (const Node* pair = self.node->second(); pair; pair = pair->next) {
    u32 base = open_helper_call("import_from");
    move(reserve(), my.module);
    temporary_constant(pair->first->constant);
    close_call(my.module + 1, base);
    store_variable(pair->second()->variable, reserve());
    release(my.module + 1);
  }
  END;
}

}  // namespace snek::compiler
