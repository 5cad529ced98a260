// Turns `sum(x for x in items)` and similar calls into inline loops. That saves a function, a generator, a switch of
// frames for each item, and the cells of the variables that the expression reads.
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

FN void inline_generator(Compilation& shared, Node* call) {
  Node *callee = call->first, *generator = callee->next;
  Reducer reducer;
  if (!generator || !generator->is(Form::Call) || !generator->op || shared.has_async || shared.has_star_import) return;
  // Inlined, eval() and locals() would see the variables of the enclosing function.
  if (generator->first->scope->reads_frame) return;
  if (!find_reducer(callee, reducer) ||
      (reducer == Reducer::Gather ? !have_no_effects(generator->next) : !!generator->next))
    return;
  Node* reduction = call;
  if (reducer == Reducer::Gather) {
    reduction = generator;
    callee = shared.make(Form::Absent, call->position());
    if (shared.failed()) return;
  }
  Scope* scope = generator->first->scope;
  scope->kind = ScopeKind::Comprehension;
  scope->description = "generator expression";
  callee->next = restore_loop(generator);
  reduction->form = Form::Reduction;
  reduction->op = u8(reducer);
  reduction->first = callee;
  reduction->scope = scope;
}

}  // namespace snek::compiler
