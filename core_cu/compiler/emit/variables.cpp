// Giving variables their registers, and reading, writing and deleting them wherever they live.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

constexpr u32 NAMESPACE_REGISTER = 0;

INLINE u64 bit_of(u32 index) { return index < 64 ? u64(1) << index : 0; }

// The register in which a Name's value itself lies, or NO_REGISTER for any other node.
FN u32 Emitter::register_of(const Node* node) const {
  if (!node->is(Form::Name) || node->variable->storage != Storage::Local) return NO_REGISTER;
  const Variable* owner = node->variable->owner;
  return owner->flags & Variable::CELL || is_spilled(owner) ? NO_REGISTER : owner->index;
}

FN void Emitter::note_assigned(u32 index) {
  if (index < unit.variable_count) unit.assigned |= bit_of(index);
}

FN void Emitter::check_bound(const Variable* owner) {
  u32 index = owner->index;
  if (owner->scope->is_inlined()) {
    if (owner->flags & Variable::READ_EARLY) emit_with(Op::CheckBound, index, 0, 0, owner->name->text);
    return;
  }
  bool is_parameter = owner->flags & Variable::IS_PARAMETER;
  if ((unit.assigned & bit_of(index)) || (is_parameter && !(owner->flags & Variable::DELETED)) || !unit.reachable)
    return;
  emit_with(Op::CheckBound, index, 0, 0, owner->name->text);
  note_assigned(index);
  if (is_parameter) return;
  unit.first_checked = unit.after_checked ? smaller(unit.first_checked, u8(index)) : u8(index);
  unit.after_checked = larger(unit.after_checked, u8(index + 1));
}

// The register that holds the variable's value or its Cell. For a spilled one, that is a new temporary.
FN u32 Emitter::load_owner(const Variable* owner) {
  if (!is_spilled(owner)) return owner->index;
  emit(Op::LoadSpilled, reserve(), SPILL_REGISTER, 0, owner->index);
  return unit.top - 1u;
}

FN void Emitter::reset_variable(const Variable* variable, bool unbinds, bool makes_cell) {
  if (!unbinds && !makes_cell) return;
  u32 top = unit.top, index = load_owner(variable);
  if (unbinds) emit(Op::Unbind, index, 0, 1);
  if (makes_cell) emit(Op::MakeCell, index);
  if (is_spilled(variable)) emit(Op::StoreSpilled, index, SPILL_REGISTER, 0, variable->index);
  release(top);
}

FN void Emitter::emit_free(Op op, u32 a, const Variable* variable) {
  u32 low = variable->index & 255, high = variable->index >> 8;
  op == Op::LoadFree ? emit_with(op, a, low, high, variable->name->text) : emit(op, a, low, high);
}

FN void Emitter::load(u32 destination, const Variable* variable) {
  const Variable* owner = variable->owner;
  Value name = variable->name->text;
  switch (variable->storage) {
    case Storage::Local: {
      u32 source = is_spilled(owner) ? destination : owner->index;
      if (is_spilled(owner)) emit(Op::LoadSpilled, source, SPILL_REGISTER, 0, owner->index);
      if (owner->flags & Variable::CELL) return emit_with(Op::LoadCell, destination, source, 0, name);
      is_spilled(owner) ? emit_with(Op::CheckBound, source, 0, 0, name) : check_bound(owner);
      return move(destination, source);
    }
    case Storage::Free: return emit_free(Op::LoadFree, destination, variable);
    case Storage::Global: return emit_named(Op::LoadGlobal, destination, 0, name);
    case Storage::Namespace: return emit_with(Op::LoadName, destination, NAMESPACE_REGISTER, 0, name);
    case Storage::NamespaceOrFree: {
      Label found = {};
      u32 absent = reserve(2) + 1;
      load_constant(absent, name);
      call_helper(absent - 1, "find_name", NAMESPACE_REGISTER, absent);
      emit_named(Op::LoadRuntime, absent, 0, interned("MISSING")->text);
      jump(found, Op::JumpIfIs, absent - 1, absent, false);
      emit_free(Op::LoadFree, absent - 1, variable);
      place(found);
      move(destination, absent - 1);
      return release(absent - 1);
    }
    case Storage::EnclosingNamespace: {
      const Variable* mapping = variable->scope->class_namespace;
      u32 temporary = reserve();
      emit_free(Op::LoadFree, temporary, mapping);
      emit_with(Op::LoadName, destination, temporary, 0, name);
      return release(temporary);
    }
  }
}

FN void Emitter::store_variable(const Variable* variable, u32 source) {
  const Variable* owner = variable->owner;
  switch (variable->storage) {
    case Storage::Local:
      if (owner->flags & Variable::CELL) {
        emit(Op::StoreCell, source, load_owner(owner));
        return release(unit.top - is_spilled(owner));
      }
      if (is_spilled(owner)) return emit(Op::StoreSpilled, source, SPILL_REGISTER, 0, owner->index);
      move(owner->index, source);
      return note_assigned(owner->index);
    case Storage::Free:
    case Storage::NamespaceOrFree: return emit_free(Op::StoreFree, source, variable);
    case Storage::Global: return emit_named(Op::StoreGlobal, source, 0, variable->name->text);
    default:
      emit(Op::SetItem, source, NAMESPACE_REGISTER, temporary_constant(variable->name->text));
      return release(unit.top - 1);
  }
}

FN void Emitter::delete_variable(const Variable* variable, bool must_be_bound) {
  const Variable* owner = variable->owner;
  Value name = variable->name->text;
  if (variable->storage == Storage::Local && !(owner->flags & Variable::CELL) && !is_spilled(owner)) {
    if (must_be_bound) check_bound(owner);
    emit(Op::Unbind, owner->index, 0, 1);
    unit.assigned &= ~bit_of(owner->index);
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
  if (unit.listed_count == MAX_VARIABLES) return unsupported("a function with more than 65,520 variables");
  variable->index = unit.listed_count++;
  variable->flags |= Variable::LISTED;
  if (variable->flags & Variable::DELETED) unit.deletable |= bit_of(variable->index);
}

template <class Visit>
INLINE void for_each_listable(Scope* scope, bool has_inlined_scopes, Visit visit) {
  for (Scope* part = scope; part; part = part->next) {
    if (part != scope && (!has_inlined_scopes || part->depth <= scope->depth)) break;
    for (Variable* variable = part->unit == scope ? part->variables : nullptr; variable; variable = variable->next)
      visit(variable);
  }
}

// The parameters get the first registers, then the cells, then the other variables. If locals() may be called, the
// variables of inlined comprehensions are listed too.
FN void Emitter::assign_registers() {
  Scope* scope = unit.scope;
  bool lists_all = scope->reads_frame && scope->is_function();
  // The scope may have been emitted before, since the test of a `while` loop is emitted twice.
  for_each_listable(scope, lists_all, [](Variable* variable) { variable->flags &= ~Variable::LISTED; });
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!(variable->flags & Variable::IS_PARAMETER)) continue;
    list_variable(variable);
    unit.assigned |= bit_of(variable->index);
  }
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if ((variable->flags & (Variable::CELL | Variable::LISTED)) == Variable::CELL) list_variable(variable);
  }
  u32 first_plain = unit.listed_count;
  for_each_listable(scope, lists_all, [&](Variable* variable) {
    if (variable->owner == variable && !(variable->flags & (Variable::CELL | Variable::LISTED)))
      list_variable(variable);
  });
  bool spills = unit.listed_count > MAX_VARIABLES_IN_REGISTERS;
  if (spills) scope->code_flags |= Code::SPILLS;
  reserve(spills ? 1 : unit.listed_count);
  unit.variable_count = unit.top, unit.first_plain = u8(spills ? 1 : first_plain);
  if (!(lists_all || (inspects_frames && !options.hidden)) || unit.top == unit.first_plain) return;
  unit.first_checked = unit.first_plain;
  unit.after_checked = unit.top;
}

FN void Emitter::open_inlined_scope(Scope* scope) {
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->owner != variable) continue;
    if (!(variable->flags & Variable::LISTED)) variable->index = u8(reserve());
    reset_variable(variable, variable->flags & (Variable::CELL | Variable::READ_EARLY),
                   variable->flags & Variable::CELL);
  }
}

FN void Emitter::close_inlined_scope(const Scope* scope) {
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    reset_variable(variable, variable->flags & Variable::LISTED, false);
  }
}

}  // namespace snek::compiler
