// The parser's driver, its reading of tokens, and its handling of names and assignment targets.
#include "compiler/parse/parser.h"

namespace snek::compiler {

FN bool parse(Compilation& shared) { return continue_pass<Parser>(shared); }

FN void Parser::begin() {
  line = 1;
  advance();
  start(Rule::module);
}

FN bool Parser::run_some() {
  while (running && !failed()) {
    if (--calls_left < 0) return false;
    Activation& self = *running;
    bool ended = true;
    switch (Rule(self.routine)) {
#define RULE(name) \
  case Rule::name: ended = name(self); break;
      SNEK_PARSER_RULES(RULE)
#undef RULE
    }
    if (ended) end_routine(self);
  }
  tree = result;
  return true;
}

// After a failure the token is always the End, which stops every loop.
FN void Parser::advance() {
  constexpr u32 LOOKAHEAD = 16;
  if (UNLIKELY(has_more_tokens) && token_index + LOOKAHEAD >= tokens.count) read_tokens();
  if (++token_index >= tokens.count && !failed()) {
    read_line();
    token_index = 0;
  }
  if (failed()) {
    token.symbol = Symbol::End;
  } else {
    token = tokens[token_index];
  }
}

FN Symbol Parser::peek(u32 ahead) {
  return token_index + ahead < tokens.count && !failed() ? tokens[token_index + ahead].symbol : Symbol::End;
}

FN bool Parser::accept(Symbol symbol) {
  if (!at(symbol)) return false;
  advance();
  return true;
}

FN void Parser::fail_here() {
  if (at(Symbol::Indent)) fail_as(Type::IndentationError, {token.line, token.column - 1u}, "unexpected indent");
  if (at(Symbol::Dedent)) fail_as(Type::IndentationError, where(), "unexpected unindent");
  fail(where(), "invalid syntax");
  advance();
}

FN void Parser::expect(Symbol symbol, const char* message) {
  if (accept(symbol)) return;
  if (message) fail(where(), message);
  fail_here();
}

FN void Parser::expect_closing(Symbol closer, const Node* last) {
  if (!at(closer) && last && at_expression()) fail(last->position(), "invalid syntax. Perhaps you forgot a comma?");
  expect(closer);
}

FN InternedString* Parser::expect_name() {
  InternedString* name = at(Symbol::Name) ? token.interned : spare_string;
  expect(Symbol::Name);
  return name;
}

FN bool Parser::at_expression() const {
  switch (token.symbol) {
    case Symbol::Plus:
    case Symbol::Minus:
    case Symbol::Star:
    case Symbol::Ellipsis:
    case Symbol::Tilde:
    case Symbol::OpenParen:
    case Symbol::OpenBracket:
    case Symbol::OpenBrace:
    case Symbol::Name:
    case Symbol::Number:
    case Symbol::Imaginary:
    case Symbol::String:
    case Symbol::FStringStart:
    case Symbol::False:
    case Symbol::None:
    case Symbol::True:
    case Symbol::Await:
    case Symbol::Lambda:
    case Symbol::Not: return true;
    default: return false;
  }
}

FN InternedString* Parser::mangled(InternedString* name) {
  if (!class_name) return name;
  Text plain = text(name), owner = text(class_name);
  if (plain.length < 3 || plain[0] != '_' || plain[1] != '_') return name;
  if (plain[plain.length - 1] == '_' && plain[plain.length - 2] == '_') return name;
  while (owner.length && owner[0] == '_') owner = owner.slice(1, owner.length);
  if (!owner.length) return name;
  TextBuilder out(*vm);
  out.put(u32('_'));
  out.put(owner);
  out.put(plain);
  return interned(out);
}

FN void Parser::bind_name(Node* name, Use use) {
  name->op = use;
  name->interned->is_bound = true;
  if (!name->interned->spelling && text_equals(text(name->interned), "__debug__")) {
    fail(name->position(), use == DELETE ? "cannot delete __debug__" : "cannot assign to __debug__");
  }
}

FN Node* Parser::make_name(Position where, InternedString* name, Use use) {
  Node* node = make_with_string(Form::Name, where, mangled(name));
  if (use != LOAD) bind_name(node, use);
  if (is_frame_reader(name)) last_frame_reader_line = where.line;
  return node;
}

FN Node* Parser::make_assignment(const char* name, Node* value) {
  return make(Form::Assign, value->position(), value, make_name(value->position(), interned(name), STORE));
}

// After a failure the node has no scope.
FN Node* Parser::make_scoped(Form form, ScopeKind kind, Position where, InternedString* name) {
  Node* node = make(form, where);
  Scope* fresh = create<Scope>();
  if (!fresh) return spare_node;
  fresh->kind = kind;
  fresh->name = name;
  fresh->first_line = where.line;
  fresh->first_column = node->column;
  node->scope = fresh;
  return node;
}

static FN const char* describe_constant(Value constant) {
  if (constant.is(Kind::Bool)) return constant.as_bool() ? "True" : "False";
  return constant.is_none() ? "None" : constant.is(Kind::Ellipsis) ? "ellipsis" : "literal";
}

FN const char* Parser::describe(const Node* node) {
  switch (node->form) {
    case Form::Constant: return describe_constant(node->constant);
    case Form::Name: return "name";
    case Form::Attribute: return "attribute";
    case Form::Subscript: return "subscript";
    case Form::Starred: return "starred";
    case Form::Tuple: return "tuple";
    case Form::List: return "list";
    case Form::Set: return "set display";
    case Form::Dict: return "dict literal";
    case Form::Compare: return "comparison";
    case Form::Conditional: return "conditional expression";
    case Form::Named: return "named expression";
    case Form::Joined: return "f-string expression";
    case Form::Function: return "lambda";
    case Form::Yield:
    case Form::YieldFrom: return "yield expression";
    case Form::Await: return "await expression";
    case Form::Call:
      if (node->first && node->first->is(Form::Runtime)) return "literal";
      return node->op ? "generator expression" : "function call";
    case Form::Comprehension:
      if (Form(node->op) == Form::List) return "list comprehension";
      return Form(node->op) == Form::Set ? "set comprehension" : "dict comprehension";
    default: return "expression";
  }
}

// Whether an error about assigning to this node should suggest that `==` was meant.
static FN bool looks_like_operand(const Node* node) {
  if (node->is(Form::Constant)) return !node->constant.is_none() && !node->constant.is(Kind::Bool);
  if (node->is(Form::Call)) return !node->op;
  bool loose = node->is(Form::Compare) || node->is(Form::And) || node->is(Form::Or) || node->is(Form::Not) ||
               node->is(Form::Conditional) || node->is(Form::Function);
  return !loose || node->parenthesized;
}

// Checks an expression that turned out to be a target, and marks its parts as such.
FN Node* Parser::as_target(Node* target, Use use, bool may_be_comparison) {
  if (target->is(Form::Starred) && use == STORE) {
    fail(target->position(), "starred assignment target must be in a list or tuple");
  }
  pending_targets.count = 0;
  push(pending_targets, target);
  for (u32 index = 0; index < pending_targets.count && !failed(); index++) {
    Node* node = pending_targets[index];
    if (node->is(Form::Name)) {
      bind_name(node, use);
    } else if (node->is(Form::Attribute) || node->is(Form::Subscript)) {
      node->op = use;
    } else if (node->is_sequence() || (node->is(Form::Starred) && use == STORE)) {
      node->op = use;
      u32 stars = 0;
      for (Node* item = node->first; item; item = item->next) {
        stars += item->is(Form::Starred);
        push(pending_targets, item);
      }
      if (stars > 1 && use == STORE) fail(node->position(), "multiple starred expressions in assignment");
    } else if (use == DELETE) {
      fail(node->position(), "cannot delete %z", describe(node));
    } else {
      bool last =
          node == target || (index == pending_targets.count - 1 && target->is(Form::Tuple) && !target->parenthesized);
      bool hint = may_be_comparison && last && looks_like_operand(node);
      fail(node->position(), "cannot assign to %z%z", describe(node),
           hint ? " here. Maybe you meant '==' instead of '='?" : "");
    }
  }
  return target;
}

}  // namespace snek::compiler
