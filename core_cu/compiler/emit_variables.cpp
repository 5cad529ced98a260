// Giving variables their registers, and reading, writing and deleting them wherever they live.
#include "compiler/emitter.h"

namespace snek::compiler {

constexpr u32 NAMESPACE_REGISTER = 0;

INLINE u64 bit_of(u32 index) { return index < 64 ? u64(1) << index : 0; }

// The register in which a Name's value itself lies, or NO_REGISTER for any other node.
FN u32 Emitter::register_of(const Node* node) const {
  if (!node->is(Form::Name) || node->variable->storage != Storage::Local) return NO_REGISTER;
  const Variable* home = node->variable->home;
  return home->flags & Variable::CELL ? NO_REGISTER : home->index;
}

FN void Emitter::note_assigned(u32 index) {
  if (index < unit.variable_count) unit.assigned |= bit_of(index);
}

FN void Emitter::check_bound(const Variable* home) {
  u32 index = home->index;
  if (home->scope->is_inlined()) {
    if (home->flags & Variable::READ_EARLY) emit_with(Op::CheckBound, index, 0, 0, home->name->text);
    return;
  }
  bool is_parameter = home->flags & Variable::IS_PARAMETER;
  if ((unit.assigned & bit_of(index)) || (is_parameter && !(home->flags & Variable::DELETED)) || !unit.reachable)
    return;
  emit_with(Op::CheckBound, index, 0, 0, home->name->text);
  note_assigned(index);
  if (is_parameter) return;
  unit.first_checked = unit.after_checked ? smaller(unit.first_checked, u8(index)) : u8(index);
  unit.after_checked = larger(unit.after_checked, u8(index + 1));
}

FN void Emitter::load(u32 destination, const Variable* variable) {
  const Variable* home = variable->home;
  Value name = variable->name->text;
  switch (variable->storage) {
    case Storage::Local:
      if (home->flags & Variable::CELL) return emit_with(Op::LoadCell, destination, home->index, 0, name);
      check_bound(home);
      return move(destination, home->index);
    case Storage::Free: return emit_with(Op::LoadFree, destination, variable->index, 0, name);
    case Storage::Global: return emit_named(Op::LoadGlobal, destination, 0, name);
    case Storage::Namespace: return emit_with(Op::LoadName, destination, NAMESPACE_REGISTER, 0, name);
    case Storage::NamespaceOrFree: {
      Label found = {};
      u32 absent = reserve(2) + 1;
      emit_with(Op::LoadName, absent - 1, NAMESPACE_REGISTER, 1, name);
      emit(Op::Unbind, absent, 0, 1);
      jump(found, Op::JumpIfIs, absent - 1, absent, false);
      emit_with(Op::LoadFree, absent - 1, variable->index, 0, name);
      place(found);
      move(destination, absent - 1);
      return release(absent - 1);
    }
    case Storage::EnclosingNamespace: {
      const Variable* mapping = variable->scope->class_namespace;
      u32 temporary = reserve();
      emit_with(Op::LoadFree, temporary, mapping->index, 0, mapping->name->text);
      emit_with(Op::LoadName, destination, temporary, 0, name);
      return release(temporary);
    }
  }
}

FN void Emitter::store_variable(const Variable* variable, u32 source) {
  const Variable* home = variable->home;
  switch (variable->storage) {
    case Storage::Local:
      if (home->flags & Variable::CELL) return emit(Op::StoreCell, source, home->index);
      move(home->index, source);
      return note_assigned(home->index);
    case Storage::Free:
    case Storage::NamespaceOrFree: return emit(Op::StoreFree, source, variable->index);
    case Storage::Global: return emit_named(Op::StoreGlobal, source, 0, variable->name->text);
    default:
      emit(Op::SetItem, source, NAMESPACE_REGISTER, temporary_constant(variable->name->text));
      return release(unit.top - 1);
  }
}

FN void Emitter::delete_variable(const Variable* variable, bool must_be_bound) {
  const Variable* home = variable->home;
  Value name = variable->name->text;
  if (variable->storage == Storage::Local && !(home->flags & Variable::CELL)) {
    if (must_be_bound) check_bound(home);
    emit(Op::Unbind, home->index, 0, 1);
    unit.assigned &= ~bit_of(home->index);
    return;
  }
  u32 temporary = reserve();
  if (variable->storage == Storage::Global || variable->storage == Storage::Namespace) {
    if (!must_be_bound) {
      load_constant(temporary, none());
      store_variable(variable, temporary);
    }
    emit_named(variable->storage == Storage::Global ? Op::DeleteGlobal : Op::DeleteName, 0, NAMESPACE_REGISTER, name);
  } else {
    if (must_be_bound) load(temporary, variable);
    emit(Op::Unbind, temporary, 0, 1);
    store_variable(variable, temporary);
  }
  release(temporary);
}

FN void Emitter::load_namespace(u32 destination) {
  if (unit.scope->positional_count) return move(destination, NAMESPACE_REGISTER);
  call_helper(destination, "globals");
}

FN void Emitter::list_variable(Variable* variable) {
  variable->index = u8(reserve());
  variable->flags |= Variable::LISTED;
  if (variable->flags & Variable::DELETED) unit.deletable |= bit_of(variable->index);
}

// Parameters, then cells, then the rest. Where locals() may be called, those of comprehensions are listed too.
FN void Emitter::assign_registers() {
  Scope* scope = unit.scope;
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!(variable->flags & Variable::IS_PARAMETER)) continue;
    list_variable(variable);
    unit.assigned |= bit_of(variable->index);
  }
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if ((variable->flags & (Variable::CELL | Variable::LISTED)) == Variable::CELL) list_variable(variable);
  }
  unit.first_plain = unit.top;
  bool lists_all = scope->reads_frame && scope->is_function();
  for (Scope* part = scope; part; part = part->next) {
    if (part != scope && (!lists_all || part->depth <= scope->depth)) break;
    for (Variable* variable = part->unit == scope ? part->variables : nullptr; variable; variable = variable->next) {
      if (variable->home == variable && !(variable->flags & (Variable::CELL | Variable::LISTED)))
        list_variable(variable);
    }
  }
  unit.variable_count = unit.top;
  if (!lists_all || unit.top == unit.first_plain) return;
  unit.first_checked = unit.first_plain;
  unit.after_checked = unit.top;
}

FN void Emitter::open_inlined_scope(Scope* scope) {
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->home != variable) continue;
    if (!(variable->flags & Variable::LISTED)) variable->index = u8(reserve());
    if (variable->flags & (Variable::CELL | Variable::READ_EARLY)) emit(Op::Unbind, variable->index, 0, 1);
    if (variable->flags & Variable::CELL) emit(Op::MakeCell, variable->index);
  }
}

FN void Emitter::close_inlined_scope(const Scope* scope) {
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->flags & Variable::LISTED) emit(Op::Unbind, variable->index, 0, 1);
  }
}

}  // namespace snek::compiler
