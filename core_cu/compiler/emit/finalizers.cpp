// The instructions that close a generator as soon as it is abandoned: see vm/finalizers/finalizers.h.
//
// They take a little time, so they are left out where the source suggests that no generator is involved. If that guess
// is wrong, the generator is only closed later.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

static FN bool is_one_of(Text text, const char* names) {
  for (u32 start = 0, end = 0; names[start]; start = ++end) {
    u32 matched = 0;
    for (; names[end] != ' '; end++) matched += end - start < text.length && text[end - start] == u32(names[end]);
    if (matched == text.length && matched == end - start) return true;
  }
  return false;
}

// Whether the callee is one of these builtins. Each name in `names` ends with a space.
static FN bool calls_builtin(const Emitter& emitter, const Node* call, const char* names) {
  const Node* callee = call->first;
  return callee->is(Form::Name) && !callee->variable->name->is_bound &&
         is_one_of(emitter.text(callee->variable->name), names);
}

static FN bool may_catch_generator_exit(const Emitter& emitter, const Node* clause) {
  const Node* cls = clause->first;
  if (!cls->is(Form::Name) || cls->variable->name->is_bound) return true;
  return is_one_of(emitter.text(cls->variable->name), "GeneratorExit BaseException ");
}

// Emits a TrackGenerator before a `try` or `with` statement in a generator, if closing the generator may have to run
// its code.
FN void Emitter::track_generator(const Node* statement) {
  if (options.hidden || !statement->suspends || !(unit.scope->code_flags & (Code::GENERATOR | Code::COROUTINE))) return;
  bool matters = !statement->is(Form::Try);
  for (const Node* clause = matters ? nullptr : statement->third(); clause; clause = clause->next)
    matters |= may_catch_generator_exit(*this, clause);
  if (!matters) return;
  unit.scope->code_flags |= Code::FINALIZED;
  emit(Op::TrackGenerator);
}

// Closing a generator in a `yield from` closes its delegate. That matters if other code holds the delegate too, so it
// is an iterator already, and not the result of a call.
FN void Emitter::track_delegator(const Node* iterable, u32 source, u32 iterator) {
  if (iterable->is(Form::Call) || !may_abandon(iterable)) return;
  Label is_new = {};
  jump(is_new, Op::JumpIfIs, source, iterator, false);
  emit(Op::TrackGenerator);
  place(is_new);
}

static FN bool may_give_generator(const Emitter& emitter, const Node* node) {
  if (!node->is(Form::Call)) return false;
  const Node* callee = node->first;
  if (callee->is(Form::Attribute))
    return !is_one_of(emitter.text(callee->interned), "items keys values split splitlines ");
  return !calls_builtin(emitter, node, "range sorted list tuple set dict str len reversed ");
}

// Whether the call may wrap a generator that it leaves unfinished even if its own iterator runs to the end.
FN bool Emitter::may_abandon_argument(const Node* call) const {
  if (options.hidden || !may_give_generator(*this, call)) return false;
  for (const Node* argument = call->second(); argument; argument = argument->next) {
    if (may_give_generator(*this, argument)) return true;
  }
  return false;
}

// Whether leaving a loop over this early may abandon a generator.
FN bool Emitter::may_abandon(const Node* iterable) const {
  if (options.hidden) return false;
  if (!iterable->is(Form::Call))
    return iterable->is(Form::Name) || iterable->is(Form::Attribute) || iterable->is(Form::Subscript);
  return calls_builtin(*this, iterable, "enumerate zip ") ? may_abandon_argument(iterable)
                                                          : may_give_generator(*this, iterable);
}

// Whether it is a call of a builtin that may stop before the end of its first argument, which may be a new generator.
FN bool Emitter::saves_argument(const Node* call) const {
  const Node* argument = call->second();
  if (options.hidden || !argument || !may_give_generator(*this, argument)) return false;
  return calls_builtin(*this, call, "next any all ");
}

FN bool Emitter::consumes_wrapper(const Node* call) const {
  const Node* argument = call->second();
  if (!argument || options.hidden) return false;
  const Node* method = call->first->is(Form::Attribute) ? call->first : nullptr;
  // These stop reading as soon as they know the answer.
  if (method && is_one_of(text(method->interned), "isdisjoint issuperset ")) return may_give_generator(*this, argument);
  if (!may_abandon_argument(argument)) return false;
  if (method) return is_one_of(text(method->interned), "join extend update ");
  return calls_builtin(*this, call, "list tuple set frozenset dict sum min max sorted ");
}

// Emit this after the jump to a loop's test, where nothing falls through. Only a task with finalizers enters the
// handler.
FN u32 Emitter::open_loop_handler(u32 cursor) {
  u32 target = ir.count;
  unit.reachable = true;
  emit(Op::DropIterator, cursor);
  emit(Op::Reraise, cursor + 1);
  u32 handler = open_handler(cursor + 1);
  if (!failed()) handlers[handler - 1].target = target, handlers[handler - 1].only_releases = true;
  return handler;
}

// Whether an exception here may lead to code that reads this frame's variables.
FN bool Emitter::is_guarded() const {
  u32 handler = unit.handler;
  while (handler && handlers.items[handler - 1].only_releases) handler = handlers.items[handler - 1].outer;
  return handler;
}

}  // namespace snek::compiler
