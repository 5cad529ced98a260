// Turns `sum(x for x in items)` and similar calls into inline loops. That saves a function, a generator, a switch of
// frames for each item, and the cells of the variables that the expression reads.
//
// Other code may rebind the callee's name, so a copy of the generator expression is kept as a fallback. To spare the
// loop the cells, the fallback gets copies of the variables when it is made.
#include "compiler/compilation.h"

namespace snek::compiler {

// Whether the callee is, as far as the source tells, a builtin that drains its argument at once.
static FN bool find_reducer(const Node* callee, Reducer& reducer) {
  reducer = Reducer::Gather;
  if (callee->is(Form::Attribute))
    return callee->interned->spelling == SPELLING("join") && callee->first->is(Form::Constant);
  if (!callee->is(Form::Name) || callee->interned->is_bound) return false;
  switch (callee->interned->spelling) {
    case SPELLING("sum"): reducer = Reducer::Sum; break;
    case SPELLING("min"): reducer = Reducer::Min; break;
    case SPELLING("max"): reducer = Reducer::Max; break;
    case SPELLING("any"): reducer = Reducer::Any; break;
    case SPELLING("all"): reducer = Reducer::All; break;
    case SPELLING("list"):
    case SPELLING("tuple"):
    case SPELLING("sorted"): break;
    default: return false;
  }
  return true;
}

// Whether evaluating the other arguments first or last makes no difference.
static FN bool have_no_effects(const Node* argument) {
  for (; argument; argument = argument->next) {
    if (!argument->is(Form::Keyword)) return false;
    const Node* value = argument->first;
    bool is_lambda = value->is(Form::Function) && value->first->is(Form::Absent) && value->second()->is(Form::Absent);
    if (!is_lambda && !value->is(Form::Constant) && !value->is(Form::Name)) return false;
  }
  return true;
}

// Undoes what the parser made of a generator expression, and gives its outermost For.
static FN Node* restore_loop(const Node* generator) {
  Node* loop = generator->first->fourth()->next;
  Node* iterable = generator->second()->first;
  iterable->next = loop->second();
  loop->first = iterable;
  Node* innermost = loop;
  while (!innermost->is(Form::Discard)) innermost = innermost->is(Form::For) ? innermost->third() : innermost->second();
  innermost->form = Form::Collect;
  innermost->op = u8(Form::Reduction);
  innermost->first = innermost->first->first;
  return loop;
}

// Copies a tree whose names are not yet resolved. Returns null if it is large, since this cannot pause.
static FN Node* copy_tree(Compilation& shared, const Node* root) {
  constexpr u32 MAX_NODES = 1000;
  Node* top = shared.create<Node>();
  if (!top) return nullptr;
  *top = *root, top->next = nullptr;
  ScratchStack<Node*> copies = {};
  shared.push(copies, top);
  for (u32 index = 0; index < copies.count; index++) {
    Node* node = copies[index];
    if (node->is(Form::Function) || node->is(Form::Comprehension)) {
      Scope* scope = shared.create<Scope>();
      if (!scope) return nullptr;
      *scope = *node->scope, node->scope = scope;
    }
    for (Node** link = &node->first; *link; link = &(*link)->next) {
      Node* child = shared.create<Node>();
      if (!child || copies.count == MAX_NODES || !shared.push(copies, child)) return nullptr;
      *child = **link, *link = child;
    }
  }
  return top;
}

FN void inline_generator(Compilation& shared, Node* call) {
  Node *callee = call->first, *generator = callee->next;
  Reducer reducer;
  if (!generator || !generator->is(Form::Call) || !generator->op || shared.has_async || shared.has_star_import) return;
  // Inlined, eval() and locals() would see the variables of the enclosing function.
  if (generator->first->scope->reads_frame) return;
  if (!find_reducer(callee, reducer) ||
      (reducer == Reducer::Gather ? !have_no_effects(generator->next) : !!generator->next))
    return;
  bool is_checked = callee->is(Form::Name) && !shared.options.hidden;
  Node* fallback = is_checked ? copy_tree(shared, generator->first) : shared.make(Form::Absent, call->position());
  Node* reduction = call;
  if (reducer == Reducer::Gather) {
    reduction = generator;
    callee = is_checked ? shared.make_with_string(Form::Name, callee->position(), callee->interned)
                        : shared.make(Form::Absent, call->position());
  }
  if (!fallback || shared.failed()) return;
  if (is_checked) fallback->scope->is_fallback = true;
  Scope* scope = generator->first->scope;
  scope->kind = ScopeKind::Comprehension;
  scope->description = "generator expression";
  fallback->next = restore_loop(generator);
  callee->next = fallback;
  reduction->form = Form::Reduction;
  reduction->op = u8(reducer);
  reduction->first = callee;
  reduction->scope = scope;
}

}  // namespace snek::compiler
