// The start and end of each Code, and the points at which a generator or coroutine is suspended.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

INLINE bool suspends(const Scope* scope) { return scope->code_flags & Code::SUSPENDS; }

FN Value Emitter::qualified_name(const Scope* scope) {
  const Scope* parent = scope->parent ? scope->parent->unit : nullptr;
  if (!parent || parent->kind == ScopeKind::Module) return scope->name->text;
  if (scope->target && (scope->target->variable->flags & Variable::GLOBAL)) return scope->name->text;
  TextBuilder out(*vm);
  out.put(text_of(*vm, parent->qualname));
  out.put(parent->kind == ScopeKind::Function ? ".<locals>." : ".");
  out.put(text(scope->name));
  return interned(out)->text;
}

FN void Emitter::open_unit(Scope* scope) {
  unit = Unit{};
  unit.scope = scope;
  unit.first_instruction = ir.count;
  unit.first_constant = constants.count;
  unit.first_handler = handlers.count;
  unit.reachable = true;
  scope->qualname = qualified_name(scope);
  assign_registers();
}

FN void Emitter::begin_body() {
  for (const Variable* variable = unit.scope->variables; variable; variable = variable->next) {
    if (!(variable->flags & Variable::CELL)) continue;
    bool is_namespace = unit.scope->kind == ScopeKind::Class && text_equals(text(variable->name), "__classdict__");
    if (is_namespace) load_namespace(variable->index);
    reset_variable(variable, !is_namespace && !(variable->flags & Variable::IS_PARAMETER), true);
  }
  if (suspends(unit.scope)) emit(Op::StartGenerator, 0, 0, unit.first_plain);
  unit.body_start = ir.count - unit.first_instruction;
}

FN void Emitter::end_body() {
  if (!failed() && ir.count > unit.first_instruction) line = ir.last().line;
  for (const Variable* variable = unit.scope->variables; variable; variable = variable->next) {
    if (unit.scope->kind != ScopeKind::Class || !(variable->flags & Variable::CELL)) continue;
    if (!text_equals(text(variable->name), "__class__")) continue;
    emit(Op::SetItem, variable->index, 0, temporary_constant(interned("__classcell__")->text));
  }
  if (unit.reachable) emit_return(temporary_constant(none()));
}

// A return can raise on its caller's behalf, as when a result has no truth. The function must not catch that.
FN void Emitter::emit_return(u32 source) {
  if (suspends(unit.scope)) return emit(Op::FinishGenerator, source);
  u32 handler = unit.handler;
  unit.handler = 0;
  emit(Op::Return, source);
  unit.handler = handler;
}

FN bool Emitter::function(Activation& self) {
  Node* const node = self.node;
  BEGIN(Unit outer; Node * part; u32 base; u32 parts; u32 bit);
  my.base = unit.top;
  for (my.part = node->first, my.bit = HAS_DEFAULTS; my.bit <= HAS_ANNOTATIONS; my.part = my.part->next, my.bit *= 2) {
    if (my.part->is(Form::Absent)) continue;
    my.parts |= my.bit;
    CALL(value(my.part, reserve()));
  }
  my.outer = unit;
  open_unit(node->scope);
  begin_body();
  CALL(statement(my.part->next));
  end_body();
  finished_code = failed() ? none() : keep(assemble());
  ir.count = unit.first_instruction;
  constants.count = unit.first_constant;
  handlers.count = unit.first_handler;
  unit = my.outer;
  line = node->line;
  emit_with(Op::MakeFunction, self.argument, my.base, my.parts, finished_code);
  END;
}

static FN const Region* outermost_handling(const Region* region) {
  const Region* found = nullptr;
  for (; region; region = region->outer) {
    if (region->kind == Region::Handling || region->kind == Region::StarHandling) found = region;
  }
  return found;
}

// A generator that yields inside an `except` clause must restore the exception that its caller was handling. This emits
// that swap and returns a handler for end_suspension(), or returns 0 outside such a clause.
FN u32 Emitter::begin_suspension() {
  const Region* handling = outermost_handling(unit.region);
  if (!handling) return 0;
  u32 thrown = reserve();
  emit(Op::SwapHandling, handling->base);
  return open_handler(thrown);
}

// The swap is undone also when an exception is thrown in.
FN void Emitter::end_suspension(u32 handler) {
  if (!handler) return;
  u32 saved = outermost_handling(unit.region)->base, thrown = unit.top - 1;
  Label resumed = {};
  close_handler(handler);
  jump(resumed);
  place_handler(handler);
  emit(Op::SwapHandling, saved);
  call_helper(thrown, "chain_to_handled", thrown);
  emit(Op::Reraise, thrown);
  place(resumed);
  emit(Op::SwapHandling, saved);
  release(thrown);
}

FN void Emitter::emit_yield(u32 destination, u32 source) {
  if (unit.scope->code_flags & Code::ASYNC_GENERATOR) {
    u32 wrapped = reserve();
    call_helper(wrapped, "AsyncYield", source);
    source = wrapped;
  }
  // The item need not be saved, unless it lies in a variable.
  u32 live = unit.top - (source + 1 == unit.top && register_of(running->node->first) != source);
  u32 handler = begin_suspension();
  emit(Op::Yield, destination, source, live);
  end_suspension(handler);
}

// The loop of `yield from` and `await`. The iterator is in a temporary.
FN void Emitter::delegate(u32 destination, u32 iterator) {
  Label again = {}, done = {};
  u32 passed = temporary_constant(none());
  place(again);
  jump(done, Op::Send, passed, iterator, passed);
  u32 handler = begin_suspension();
  emit(Op::Yield, passed, passed, passed + 1, handler ? 2 : 1);
  end_suspension(handler);
  jump(again);
  place(done);
  move(destination, passed);
  release(passed);
}

// `helper` names the function of the prelude that turns the awaitable into an iterator.
FN void Emitter::await(u32 destination, u32 awaitable, const char* helper) {
  u32 iterator = reserve();
  call_helper(iterator, helper, awaitable);
  delegate(destination, iterator);
  release(iterator);
}

}  // namespace snek::compiler
