// The expressions that gather many values: displays, comprehensions, f-strings and calls.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

// The most values that may be held in registers at once. With more, slower code adds them one at a time.
constexpr u32 MAX_WAITING_ITEMS = 16, MAX_WAITING_ARGUMENTS = 32;
// From this many constants on, copying a tuple is faster than loading each.
constexpr u32 MIN_COPIED_CONSTANTS = 8;

INLINE bool is_keyword(const Node* node) { return node->is(Form::Keyword) || node->is(Form::DoubleStarred); }

static FN u32 count_of(const Node* parent, Form form) {
  u32 count = 0;
  for (const Node* child = parent->first; child; child = child->next) count += child->is(form);
  return count;
}

// A Slice, Tuple or List.
FN bool Emitter::sequence(Activation& self) {
  Node* const node = self.node;
  const Op op = node->is(Form::Slice) ? Op::BuildSlice : node->is(Form::Tuple) ? Op::BuildTuple : Op::BuildList;
  BEGIN(Node * item; u32 base; u32 count);
  my.count = node->child_count();
  if (my.count >= MIN_COPIED_CONSTANTS && count_of(node, Form::Constant) == my.count) {
    my.base = open_helper_call("list");
    temporary_constant(tuple_of_children(node));
    close_call(self.argument, my.base);
  } else if (my.count > MAX_WAITING_ITEMS || count_of(node, Form::Starred)) {
    my.base = node->is(Form::Tuple) ? open_helper_call("tuple") : unit.top;
    CALL(start(Routine::growing_list, node, reserve()));
    node->is(Form::Tuple) ? close_call(self.argument, my.base) : move(self.argument, my.base);
  } else if ((my.base = consecutive_registers(node)) != NO_REGISTER) {
    for (my.item = node->first; my.item; my.item = my.item->next) check_bound(my.item->variable->owner);
    emit(op, self.argument, my.base, my.count);
  } else {
    my.base = unit.top;
    for (my.item = node->first; my.item; my.item = my.item->next) CALL(value(my.item, reserve()));
    emit(op, self.argument, my.base, my.count);
  }
  END;
}

// Builds a List in the topmost temporary, item by item, from a display or from the positional arguments of a Call.
FN bool Emitter::growing_list(Activation& self) {
  const u32 list = self.argument;
  BEGIN(Node * item; u32 source);
  release(list);
  my.item = self.node->is(Form::Call) ? self.node->second() : self.node->first;
  for (; my.item && !my.item->is(Form::Starred) && !is_keyword(my.item) && unit.top - list < MAX_WAITING_ITEMS;
       my.item = my.item->next) {
    CALL(value(my.item, reserve()));
  }
  emit(Op::BuildList, list, list, unit.top - list);
  for (; my.item; my.item = my.item->next) {
    if (is_keyword(my.item)) continue;
    release(list + 1);
    CALL(my.source = operand(my.item->is(Form::Starred) ? my.item->first : my.item));
    if (my.item->is(Form::Starred)) {
      call_helper(list + 1, "extend_starred", list, my.source);
    } else {
      emit(Op::ListAppend, my.source, list);
    }
  }
  END;
}

INLINE bool is_unpacked(const Node* item) { return item->is(Form::Starred) || item->is(Form::DoubleStarred); }

// CPython evaluates up to 30 operands of a display before it hashes any. It takes a longer dict in runs of 17 pairs.
constexpr u32 MAX_UNHASHED = 30, LONG_RUN = 17;

// How many items, from this one on, are to be evaluated before any is added. Gives 0 if they are too many.
static FN u32 count_unhashed(const Node* item, bool is_set) {
  u32 count = 0, most = is_set ? MAX_UNHASHED : MAX_UNHASHED / 2;
  for (; item && !is_unpacked(item) && count <= most; item = item->next) count++;
  return count > most ? 0 : count;
}

static FN bool has_constant_keys(const Node* item, u32 count) {
  for (; count; item = item->next, count--) {
    if (!(item->is(Form::Pair) ? item->first : item)->is(Form::Constant)) return false;
  }
  return true;
}

FN bool Emitter::set_or_dict(Activation& self) {
  const bool is_set = self.node->is(Form::Set);
  BEGIN(Node * item; u32 work; u32 left; u32 count; bool waits; u8 operands[MAX_UNHASHED]);
  my.work = reserve();
  emit(is_set ? Op::NewSet : Op::NewDict, my.work, 0, 0, i32(count_of(self.node, Form::Pair)));
  for (my.item = self.node->first; my.item; my.item = my.item->next) {
    if (is_unpacked(my.item)) {
      CALL(my.operands[0] = u8(operand(my.item->first)));
      call_helper(my.work + 1, is_set ? "update_starred" : "merge_mapping", my.work, my.operands[0]);
      release(my.work + 1);
      my.left = 0;
      continue;
    }
    if (!my.left) {
      my.left = count_unhashed(my.item, is_set);
      my.waits = !has_constant_keys(my.item, my.left) && unit.top < MAX_REGISTERS / 2;
      if (is_set) my.waits = my.waits && my.item == self.node->first && self.node->child_count() <= MAX_UNHASHED;
      if (!my.left) my.left = LONG_RUN;
    }
    CALL(my.operands[my.count++] = u8(operand(is_set ? my.item : my.item->first)));
    if (!is_set) CALL(my.operands[my.count++] = u8(operand(my.item->second())));
    if (--my.left && my.waits) continue;
    for (u32 index = 0; index < my.count; index += is_set ? 1 : 2) {
      const u8* next = my.operands + index;
      is_set ? emit(Op::SetAdd, next[0], my.work) : emit(Op::SetItem, next[1], my.work, next[0]);
    }
    my.count = 0;
    release(my.work + 1);
  }
  move(self.argument, my.work);
  END;
}

// A Comprehension or a Generic.
FN bool Emitter::inlined_scope(Activation& self) {
  Node* const node = self.node;
  const Form form = Form(node->op);
  BEGIN(Node * child; u32 work; u8 outer_collection);
  my.work = reserve();
  open_inlined_scope(node->scope);
  if (node->is(Form::Comprehension)) {
    emit(form == Form::List ? Op::BuildList : form == Form::Set ? Op::NewSet : Op::NewDict, my.work, my.work);
    my.outer_collection = unit.collection;
    unit.collection = u8(my.work);
    CALL(statement(node->first));
    unit.collection = my.outer_collection;
  } else {
    for (my.child = node->first; my.child->next; my.child = my.child->next) CALL(statement(my.child));
    CALL(value(my.child, my.work));
  }
  close_inlined_scope(node->scope);
  move(self.argument, my.work);
  END;
}

FN bool Emitter::joined(Activation& self) {
  Node* const first = self.node->first;
  BEGIN(Node * part; u32 base);
  if (!first) {
    load_constant(self.argument, empty_str());
  } else if (!first->next) {
    CALL(value(first, self.argument));
  } else {
    my.base = unit.top;
    for (my.part = first; my.part; my.part = my.part->next) {
      if (unit.top - my.base == MAX_WAITING_ITEMS) {
        emit(Op::BuildString, my.base, my.base, MAX_WAITING_ITEMS);
        release(my.base + 1);
      }
      CALL(value(my.part, reserve()));
    }
    emit(Op::BuildString, self.argument, my.base, unit.top - my.base);
  }
  END;
}

FN bool Emitter::field(Activation& self) {
  Node* const spec = self.node->second();
  BEGIN(u32 source; u32 spec);
  CALL(my.source = operand(self.node->first));
  if (spec) CALL(my.spec = operand(spec));
  emit(Op::Format, self.argument, my.source, my.spec, i32(self.node->op | (spec ? HAS_SPEC : 0)));
  END;
}

FN void Emitter::finish_call(const Node* call, u32 destination, u32 base, bool is_method) {
  u32 count = unit.top - base, keyword_count = count_of(call, Form::Keyword);
  if (!keyword_count) return emit(is_method ? Op::CallMethod : Op::Call, destination, base, count);
  Builder names = build(Form::Group, call->position());
  for (const Node* argument = call->second(); argument; argument = argument->next) {
    if (argument->is(Form::Keyword)) add(names, make_constant(call->position(), argument->interned->text));
  }
  emit_with(Op::CallKeywords, destination, base, count, tuple_of_children(names.node));
}

FN bool Emitter::call(Activation& self) {
  Node *const node = self.node, *const callee = node->first;
  BEGIN(Node * argument; u32 base; u32 object; u32 saved; bool is_method);
  if (node->child_count() > MAX_WAITING_ARGUMENTS || count_of(node, Form::Starred) ||
      count_of(node, Form::DoubleStarred)) {
    CALL(start(Routine::spread_call, node, self.argument));
    return true;
  }
  // Reserve two registers and use the second, since the first may be the call's destination.
  my.saved = saves_argument(node) ? reserve(2) + 1 : NO_REGISTER;
  my.base = unit.top + CALL_GAP;
  my.is_method = callee->is(Form::Attribute) && !count_of(node, Form::Keyword);
  if (!my.is_method) {
    reserve(CALL_GAP);
    CALL(value(callee, my.base - 1));
  } else if (callee->first->is_super) {
    reserve(CALL_GAP + 1);
    CALL(value(callee->first->second(), my.base - 1));
    CALL(value(callee->first->third(), my.base));
    emit_named(Op::LoadSuperMethod, my.base, 0, callee->interned->text);
  } else {
    CALL(my.object = operand(callee->first));
    release(my.base - CALL_GAP);
    reserve(CALL_GAP + 1);
    emit_named(Op::LoadMethod, my.base, my.object, callee->interned->text);
  }
  for (my.argument = callee->next; my.argument; my.argument = my.argument->next) {
    CALL(value(my.argument->is(Form::Keyword) ? my.argument->first : my.argument, reserve()));
    if (my.saved != NO_REGISTER && my.argument == callee->next) emit(Op::SaveIterator, my.saved, my.base);
  }
  finish_call(node, self.argument, my.base, my.is_method);
  if (my.saved != NO_REGISTER) emit(Op::DropIterator, my.saved);
  if (consumes_wrapper(node)) emit(Op::DropIterator, self.argument, 0, true);
  END;
}

// The only positional argument, if it is starred.
static FN Node* lone_starred(const Node* call) {
  Node* first = call->second();
  return first && first->is(Form::Starred) && count_of(call, Form::Starred) == 1 &&
                 (!first->next || is_keyword(first->next))
             ? first
             : nullptr;
}

FN bool Emitter::spread_call(Activation& self) {
  Node* const node = self.node;
  BEGIN(Node * argument; u32 base; u32 starred; u32 source; u32 inner_base; bool has_keywords; bool has_merged);
  my.base = reserve(CALL_GAP) + CALL_GAP;
  CALL(value(node->first, my.base - 1));
  if ((my.argument = lone_starred(node))) {
    CALL(my.starred = operand(my.argument->first));
  } else {
    CALL(start(Routine::growing_list, node, reserve()));
  }
  release(my.base);
  reserve(2);
  for (my.argument = node->second(); my.argument; my.argument = my.argument->next) {
    if (!is_keyword(my.argument)) continue;
    if (!count_of(node, Form::Keyword) && count_of(node, Form::DoubleStarred) == 1) {
      CALL(my.source = operand(my.argument->first));
      call_helper(my.base + 1, "spread_keywords", my.base - 1, my.source);
      release(my.base + 2);
      my.has_keywords = true;
      continue;
    }
    if (!my.has_keywords) emit(Op::NewDict, my.base + 1, 0, 0, i32(count_of(node, Form::Keyword)));
    my.has_keywords = true;
    CALL(my.source = operand(my.argument->first));
    if (my.argument->is(Form::DoubleStarred)) {
      call_helper(my.base + 2, "merge_keywords", my.base - 1, my.base + 1, my.source);
      my.has_merged = true;
    } else if (my.has_merged) {
      my.inner_base = open_helper_call("add_keyword");
      move(reserve(), my.base - 1);
      move(reserve(), my.base + 1);
      temporary_constant(my.argument->interned->text);
      move(reserve(), my.source);
      close_call(my.base + 2, my.inner_base);
    } else {
      emit(Op::SetItem, my.source, my.base + 1, temporary_constant(my.argument->interned->text));
    }
    release(my.base + 2);
  }
  if (!my.has_keywords) load_constant(my.base + 1, none());
  // As in CPython, a lone starred argument is unpacked only once the keywords have been evaluated.
  if (lone_starred(node)) call_helper(my.base, "spread_arguments", my.base - 1, my.starred);
  emit(Op::CallSpread, self.argument, my.base, 2);
  END;
}

}  // namespace snek::compiler
