// Name resolution. One walk of the tree records how every scope uses its names, and folds constants on the way back up.
// Then each variable's storage is decided, from the outermost scope inwards.
#include "bytecode/instruction.h"
#include "compiler/compilation.h"

namespace snek::compiler {

struct Resolver : Compilation {
  static constexpr u32 MAX_SELF_ATTRIBUTES = 128;

  Scope* scope;
  Scope* module;
  Scope* newest;

  INLINE void begin() { start_visit(tree); }
  FN bool run_some();

 private:
  FN bool visit(Activation& self);
  FN void start_visit(Node* node);
  FN void open_scope(Scope* opened);
  FN void close_scope();
  FN Variable* mention(Scope* where, InternedString* name);
  FN void note_name(Node* name);
  FN void note_declaration(const Node* name, Variable* variable);
  FN void note_special_name(InternedString* name);
  FN void note_walrus(Node* target);
  FN void note_attribute(const Node* attribute);
  FN void note_suspension(const Node* node);
  FN void note_before_children(Node* node);
  FN void note_setattr_call(const Node* call);
  FN void note_stored_name(const Node* object, Value name);
  FN void complete_super(Node* call);
  FN bool is_inside_class() const;
  FN bool owns(const Variable* variable) const;
  FN void resolve_owner(Variable* variable);

  ScratchStack<Node*> nonlocals;
};

FN bool resolve_scopes(Compilation& shared) { return continue_pass<Resolver>(shared); }

// Returns the variable of that name in an open scope, and creates it if necessary. Returns null after a failure.
FN Variable* Resolver::mention(Scope* where, InternedString* name) {
  Variable** link = &name->variable;
  while (*link && (*link)->scope->depth > where->depth) link = &(*link)->shadowed;
  if (*link && (*link)->scope == where) return *link;
  Variable* fresh = create<Variable>();
  if (!fresh) return nullptr;
  fresh->name = name;
  fresh->scope = where;
  fresh->shadowed = *link;
  (where->last_variable ? where->last_variable->next : where->variables) = fresh;
  return *link = where->last_variable = fresh;
}

static FN const Scope* outside_type_parameters(const Scope* scope) {
  while (scope->kind == ScopeKind::TypeParameters) scope = scope->parent;
  return scope;
}

FN void Resolver::open_scope(Scope* opened) {
  opened->parent = scope;
  opened->unit = opened->is_inlined() ? scope->unit : opened;
  opened->in_fallback = opened->is_fallback || (scope && scope->in_fallback);
  opened->depth = scope ? scope->depth + 1 : 0;
  (newest ? newest->next : module) = opened;
  scope = newest = opened;
  if (opened->is_lazy_type && outside_type_parameters(opened->parent)->kind == ScopeKind::Class) {
    opened->class_namespace = mention(opened, interned("__classdict__"));
  }
}

// Hands the parent every name that this scope needs from outside.
FN void Resolver::close_scope() {
  Scope* parent = scope->parent;
  bool only_globals_outside = !parent || (parent == module && !scope->is_inlined());
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    variable->name->variable = variable->shadowed;
    u16 flags = variable->flags;
    bool is_own = (flags & (Variable::BOUND | Variable::GLOBAL)) && !(flags & Variable::NONLOCAL);
    if (scope->kind == ScopeKind::Class && (flags & Variable::INHERITED)) is_own = owns(variable);
    if (is_own || only_globals_outside) continue;
    if (!(variable->outer = mention(parent, variable->name))) return;
    variable->outer->flags |= Variable::INHERITED;
  }
  scope = parent;
}

FN void Resolver::note_declaration(const Node* name, Variable* variable) {
  bool global = name->op == DECLARE_GLOBAL;
  const char* kind = global ? "global" : "nonlocal";
  Value spelled = variable->name->text;
  Position where = name->position();
  u16 flags = variable->flags;
  if (!global && scope == module) fail(where, "nonlocal declaration not allowed at module level");
  if (flags & Variable::IS_PARAMETER) fail(where, "name %r is parameter and %z", spelled, kind);
  if (flags & Variable::USED) fail(where, "name %r is used prior to %z declaration", spelled, kind);
  if (flags & Variable::BOUND) fail(where, "name %r is assigned to before %z declaration", spelled, kind);
  if (flags & (global ? Variable::NONLOCAL : Variable::GLOBAL)) fail(where, "name %r is nonlocal and global", spelled);
  variable->flags |= global ? Variable::GLOBAL : Variable::NONLOCAL;
  if (!global) {
    push(nonlocals, const_cast<Node*>(name));
  } else if (Variable* top = options.separate_locals ? mention(module, variable->name) : nullptr) {
    top->flags |= Variable::GLOBAL;
  }
}

FN bool Resolver::is_inside_class() const {
  for (const Scope* outer = scope->unit->parent; outer; outer = outer->parent) {
    if (outer->kind == ScopeKind::Class) return true;
  }
  return false;
}

FN void Resolver::note_special_name(InternedString* name) {
  if (name->spelling == SPELLING("super") && scope->unit->is_function() && is_inside_class())
    mention(scope, interned("__class__"));
  if (is_frame_reader(name)) scope->unit->reads_frame = true;
}

FN void Resolver::note_name(Node* name) {
  InternedString* spelled = name->interned;
  if (name->op == LOAD && !spelled->spelling && text_equals(text(spelled), "__debug__")) {
    name->form = Form::Constant;
    name->constant = boolean(true);
    return;
  }
  Variable* variable = mention(scope, spelled);
  if (!variable) return;
  name->variable = variable;
  if (name->op == LOAD) {
    variable->flags |= Variable::USED;
    return note_special_name(spelled);
  }
  if (name->op >= DECLARE_GLOBAL) return note_declaration(name, variable);
  if (name->op == PARAMETER && (variable->flags & Variable::IS_PARAMETER)) {
    fail(name->position(),
         scope->is_inlined() ? "duplicate type parameter %r" : "duplicate argument %r in function definition",
         spelled->text);
  }
  if (scope->is_comprehension() && (variable->flags & Variable::WALRUS)) {
    fail(name->position(), "comprehension inner loop cannot rebind assignment expression target %r", spelled->text);
  }
  if (!(variable->flags & Variable::BOUND) && (variable->flags & (Variable::USED | Variable::INHERITED))) {
    variable->flags |= Variable::READ_EARLY;
  }
  variable->flags |= Variable::BOUND;
  if (name->op == PARAMETER) variable->flags |= Variable::IS_PARAMETER;
  if (name->op == DELETE) variable->flags |= Variable::DELETED;
}

// In a comprehension, `:=` binds the name in the nearest scope that is not a comprehension.
FN void Resolver::note_walrus(Node* target) {
  InternedString* name = target->interned;
  target->variable = mention(scope, name);
  target->resolved = true;
  Scope* binder = scope;
  for (Variable* variable; (variable = mention(binder, name)); binder = binder->parent) {
    variable->flags |= Variable::WALRUS;
    if (binder->is_comprehension()) {
      if (variable->flags & Variable::BOUND) {
        fail(target->position(), "assignment expression cannot rebind comprehension iteration variable %r", name->text);
      }
      continue;
    }
    if (binder->is_inlined() || binder->is_lazy_type) {
      fail(target->position(), "named expression cannot be used within the definition of a generic");
    }
    if (binder != scope && binder->kind == ScopeKind::Class) {
      fail(target->position(), "assignment expression within a comprehension cannot be used in a class body");
    }
    variable->flags |= binder == module && scope->unit != module ? Variable::GLOBAL : Variable::BOUND;
    return;
  }
}

FN void Resolver::note_attribute(const Node* attribute) {
  if (text_equals(text(attribute->interned), "__class__")) changes_classes = true;
  note_stored_name(attribute->first, attribute->interned->text);
}

// A class that forbids assignment sets its attributes by calls such as object.__setattr__(self, "name", value).
FN void Resolver::note_setattr_call(const Node* call) {
  const Node* callee = call->first;
  if (call->child_count() != 4 || !(callee->is(Form::Attribute) || callee->is(Form::Name))) return;
  const Node* name = call->third();
  if (!name->is(Form::Constant) || !name->constant.is(Kind::Str)) return;
  if (text_equals(text(callee->interned), "__setattr__"))
    note_stored_name(call->second(), interned(text_of(*vm, name->constant))->text);
}

// Lists a name that a method stores in its first parameter, so that instances get a slot for it.
FN void Resolver::note_stored_name(const Node* object, Value name) {
  if (scope->kind != ScopeKind::Function || !scope->positional_count) return;
  if (!object->is(Form::Name) || object->interned != scope->variables->name) return;
  if (!scope->attributes.node) scope->attributes = build(Form::Group, object->position());
  u32 count = 0;
  for (const Node* known = scope->attributes.node->first; known; known = known->next) {
    if (known->constant == name || ++count == MAX_SELF_ATTRIBUTES) return;
  }
  add(scope->attributes, make_constant(object->position(), name));
}

// Records a yield, an await, an `async for` or an `async with` in the enclosing scope.
FN void Resolver::note_suspension(const Node* node) {
  Position where = node->position();
  Scope* unit = scope->unit;
  u16& flags = unit->code_flags;
  bool is_async = flags & (Code::COROUTINE | Code::ASYNC_GENERATOR);
  if (node->is(Form::Yield) || node->is(Form::YieldFrom)) {
    if (scope->is_comprehension() && !node->op) {
      fail(where, "'yield' inside %z", scope->is_inlined() ? scope->description : "generator expression");
    }
    if (scope->kind == ScopeKind::TypeParameters || scope->is_lazy_type) {
      fail(where, "yield expression cannot be used within the definition of a generic");
    }
    if (!unit->is_function())
      fail(where, node->is(Form::Yield) ? "'yield' outside function" : "'yield from' outside function");
    if (is_async && node->is(Form::YieldFrom)) fail(where, "'yield from' inside async function");
    flags = is_async ? (flags & ~Code::COROUTINE) | Code::ASYNC_GENERATOR : flags | Code::GENERATOR;
  } else if (unit->kind == ScopeKind::GeneratorExpression) {
    flags = (flags & ~Code::GENERATOR) | Code::ASYNC_GENERATOR;
  } else if (!is_async) {
    fail(where, scope->is_comprehension() ? "asynchronous comprehension outside of an asynchronous function"
                : node->is(Form::For)     ? "'async for' outside async function"
                : node->is(Form::With)    ? "'async with' outside async function"
                : unit->is_function()     ? "'await' outside async function"
                                          : "'await' outside function");
  }
}

// Gives super() the arguments that it would find in its caller's frame, and marks a call whose two arguments are names.
FN void Resolver::complete_super(Node* call) {
  Node* callee = call->first;
  if (!callee->is(Form::Name) || callee->interned->spelling != SPELLING("super") || callee->interned->is_bound) return;
  Scope* method = scope->unit;
  if (call->child_count() == 3) call->is_super = callee->next->is(Form::Name) && call->third()->is(Form::Name);
  if (callee->next || method->kind != ScopeKind::Function || !method->positional_count || !is_inside_class()) return;
  Builder arguments = {call, callee};
  add(arguments, make_with_string(Form::Name, call->position(), interned("__class__")));
  add(arguments, make_with_string(Form::Name, call->position(), method->variables->name));
  call->is_super = true;
}

FN void Resolver::note_before_children(Node* node) {
  switch (node->form) {
    case Form::Call:
      complete_super(node);
      note_setattr_call(node);
      // Do not inline where names live in a mapping, since the loop would see names that a generator expression cannot.
      if (!scope->in_fallback && (scope->unit->is_function() || !scope->unit->positional_count))
        inline_generator(*this, node);
      return;
    case Form::Named: node->has_walrus = true; return note_walrus(node->second());
    case Form::Return:
      if (node->first && !(node->first->is(Form::Constant) && node->first->constant.is_none()))
        scope->unit->code_flags |= Code::HAS_RESULT;
      return;
    case Form::Except:
      if (node->second()->is(Form::Name)) node->second()->op = DELETE;
      return;
    case Form::Attribute:
      if (node->op == STORE) note_attribute(node);
      if (node->interned->spelling == SPELLING("f_locals")) inspects_frames = true;
      return;
    case Form::For:
    case Form::With:
      if (node->op != SYNCHRONOUS) note_suspension(node);
      return;
    case Form::Yield:
    case Form::YieldFrom:
    case Form::Await: node->suspends = true; return note_suspension(node);
    default: return;
  }
}

FN void Resolver::start_visit(Node* node) {
  if (node->resolved) return;
  node->resolved = true;
  if (node->is(Form::Name)) return note_name(node);
  if (node->first || node->is(Form::Tuple)) start_routine(0, node);
}

// The Function of a Generic that is a `def`, or else null.
static FN Node* function_of_generic(const Node* generic) {
  const Node* value = generic->first;
  while (value->next) value = value->next;
  Node* function = value->second();
  return function->is(Form::Function) && function->scope->kind == ScopeKind::Function ? function : nullptr;
}

FN bool Resolver::visit(Activation& self) {
  Node* const node = self.node;
  BEGIN(Node * child; Node * first_inside);
  note_before_children(node);
  if (node->is(Form::Function)) my.first_inside = node->fourth();
  if (node->is(Form::Generic)) {
    my.first_inside = node->first;
    // A function's defaults do not see its type parameters.
    if ((my.child = function_of_generic(node))) {
      CALL(start_visit(my.child->first));
      CALL(start_visit(my.child->second()));
    }
  }
  if (node->is(Form::Comprehension) || node->is(Form::Reduction)) {
    my.first_inside = node->is(Form::Reduction) ? node->third() : node->first;
    CALL(start_visit(my.first_inside->first));
  }
  for (my.child = node->first; my.child; my.child = my.child->next) {
    if (my.child == my.first_inside) open_scope(node->scope);
    CALL(start_visit(my.child));
    node->has_walrus |= my.child->has_walrus;
    node->suspends |= my.child->suspends && !node->is(Form::Function);
  }
  if ((node->is(Form::Iterate) || (node->is(Form::For) && scope->is_comprehension())) && node->first->has_walrus) {
    fail(node->first->position(), "assignment expression cannot be used in a comprehension iterable expression");
  }
  if (my.first_inside) close_scope();
  fold(*this, node);
  END;
}

// Whether the variable has a register. A class body has them for its namespace and the cells that it provides.
FN bool Resolver::owns(const Variable* variable) const {
  u16 flags = variable->flags;
  if (flags & Variable::IS_PARAMETER) return true;
  if (variable->scope->kind == ScopeKind::Class) {
    Text name = text(variable->name);
    return (flags & Variable::INHERITED) && (text_equals(name, "__class__") || text_equals(name, "__classdict__"));
  }
  return variable->scope != module && (flags & Variable::BOUND) && !(flags & (Variable::GLOBAL | Variable::NONLOCAL));
}

static FN bool is_bound_by_enclosing_class(const Variable* variable) {
  const Variable* outer = variable->outer;
  while (outer && outer->scope->kind == ScopeKind::TypeParameters) outer = outer->outer;
  return outer && outer->scope->kind == ScopeKind::Class && (outer->flags & Variable::BOUND);
}

static FN Storage storage_of(const Variable* variable, bool separate_locals) {
  const Scope* scope = variable->scope;
  const Variable* owner = variable->owner;
  u16 flags = variable->flags;
  if (flags & Variable::GLOBAL) return Storage::Global;
  if (scope->kind == ScopeKind::Module) return separate_locals ? Storage::Namespace : Storage::Global;
  if (scope->kind == ScopeKind::Class) {
    bool is_own = (flags & Variable::BOUND) && !(flags & Variable::NONLOCAL);
    return is_own || !owner || owner == variable ? Storage::Namespace : Storage::NamespaceOrFree;
  }
  if (owner == variable) return Storage::Local;
  bool skips_class = scope->kind == ScopeKind::Comprehension &&
                     (scope->unit->kind == ScopeKind::Class || scope->unit->class_namespace);
  if (scope->is_inlined() && !skips_class) return variable->outer->storage;
  if (scope->class_namespace && is_bound_by_enclosing_class(variable)) return Storage::EnclosingNamespace;
  return !owner ? Storage::Global : owner->scope->unit == scope->unit ? Storage::Local : Storage::Free;
}

// Decides where a variable is stored. That has already been done for its outer variable.
FN void Resolver::resolve_owner(Variable* variable) {
  Scope* where = variable->scope;
  Variable* owner = owns(variable) ? variable : variable->outer ? variable->outer->owner : nullptr;
  variable->owner = owner;
  variable->storage = storage_of(variable, options.separate_locals);
  if (!owner || owner == variable) return;
  if (owner->scope->unit == where->unit) return;
  if (where->is_fallback || variable->outer->flags & Variable::COPIED) variable->flags |= Variable::COPIED;
  if (!(variable->flags & Variable::COPIED) || variable->flags & Variable::WALRUS) owner->flags |= Variable::CELL;
  if (where->is_inlined()) {
    variable->index = variable->outer->index;
    return;
  }
  variable->flags |= Variable::FREE;
  variable->index = where->free_count++;
  if (where->free_count > MAX_VARIABLES)
    unsupported("a function that uses more than 65,520 variables of enclosing ones");
}

FN bool Resolver::run_some() {
  while (running && !failed()) {
    if (--calls_left < 0) return false;
    Activation& self = *running;
    if (visit(self)) end_routine(self);
  }
  for (Scope* next = module; next && !failed(); next = next->next) {
    for (Variable* variable = next->variables; variable; variable = variable->next) resolve_owner(variable);
  }
  for (u32 index = 0; index < nonlocals.count && !failed(); index++) {
    const Variable* variable = nonlocals[index]->variable;
    if (!variable->owner) fail(nonlocals[index]->position(), "no binding for nonlocal %r found", variable->name->text);
  }
  return true;
}

}  // namespace snek::compiler
