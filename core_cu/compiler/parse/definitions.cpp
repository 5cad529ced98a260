// Functions, lambdas, classes, annotations, type parameters and type aliases.
#include "compiler/parse/parser.h"
#include "objects/text/strings.h"

namespace snek::compiler {

// Returns the column of the current token in bytes of UTF-8. The scan is bounded, so that a long line of lambdas takes
// linear time.
FN u16 Parser::column_in_bytes() {
  u32 bytes = token.column;
  if (bytes > 4096 || failed()) return u16(bytes);
  NO_UNROLL for (u32 index = token.start - token.column; index < token.start; index++) {
    u32 character = source[index];
    bytes += (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
  }
  return u16(bytes);
}

FN InternedString* Parser::docstring_of(const Node* body) {
  if (options.hidden || failed()) return nullptr;
  const Node* first = body->first;
  if (first && first->is(Form::Block) && first->op) first = first->first;
  if (!first || !first->is(Form::Discard) || !first->op) return nullptr;
  const Node* value = first->first;
  return value->is(Form::Constant) && value->constant.is(Kind::Str) ? interned(text_of(*vm, value->constant)) : nullptr;
}

// Completes a Function that has no defaults or annotations.
FN Node* Parser::make_function(Node* function, Node* parameters, Node* body) {
  Builder parts = {function, nullptr};
  NO_UNROLL for (u32 count = 0; count < 3; count++) add(parts, absent());
  add(parts, parameters);
  add(parts, body);
  return function;
}

// Joins the tokens, with the spacing that CPython uses when it turns an annotation into a string.
FN InternedString* Parser::text_of_tokens(u32 first, u32 end) {
  TextBuilder out(*vm);
  bool after_operand = false, wants_space = false;
  for (u32 index = first; index < end && !failed(); index++) {
    const Token& part = tokens[index];
    Symbol symbol = part.symbol, next = tokens[index + 1].symbol;
    bool closes = symbol >= Symbol::CloseParen && symbol <= Symbol::CloseBrace;
    bool is_keyword = symbol > Symbol::True;
    bool is_infix = after_operand && (symbol <= Symbol::GreaterEqual || is_keyword);
    if (symbol == Symbol::Comma && next == Symbol::CloseBracket && tokens[index + 1].line != part.line) continue;
    if (is_infix || (wants_space && !closes)) out.put(u32(' '));
    if (symbol == Symbol::String) {
      (void)keep(write_string_repr(*vm, out, part.constant));
    } else {
      out.put(source.slice(part.start, part.end));
    }
    wants_space = is_infix || is_keyword || symbol == Symbol::Comma;
    after_operand = closes || symbol == Symbol::Ellipsis || (symbol >= Symbol::Name && !is_keyword);
  }
  return interned(out);
}

FN bool Parser::annotation(Activation& self) {
  BEGIN(u32 first);
  my.first = token_index;
  CALL(start_expression(self.argument));
  if (annotations_as_text) {
    result = make_constant(result->position(), text_of_tokens(my.first, token_index)->text);
  } else if (result->is(Form::Starred)) {
    Position start = result->position();
    result = make(Form::Subscript, start, make(Form::Tuple, start, result), make_constant(start, small_int(0)));
  }
  END;
}

// Parses a parameter list. It adds the defaults and annotations to the Function in self.node, and its result is the
// parameters. The argument is the symbol that ends the list: a lambda's colon, or a parenthesis that a return
// annotation may follow.
FN bool Parser::parameters(Activation& self) {
  const Symbol closer = Symbol(self.argument);
  Scope& function = *self.node->scope;
  BEGIN(Builder defaults; Builder keyword_defaults; Builder annotations; Builder names; Node * name; Node * star;
        Node * double_star; Symbol prefix; bool keywords_only);
  my.names = build(Form::Group, where());
  my.defaults = build(Form::Absent, where());
  my.keyword_defaults = build(Form::Absent, where());
  my.annotations = build(Form::Absent, where());
  while (!at(closer) && !failed()) {
    if (my.double_star) fail(where(), "arguments cannot follow var-keyword argument");
    my.prefix = token.symbol;
    if (at(Symbol::Slash)) {
      if (my.keywords_only) fail(where(), "/ must be ahead of *");
      if (function.positional_only_count) fail(where(), "/ may appear only once");
      if (!function.positional_count) fail(where(), "at least one argument must precede /");
      function.positional_only_count = function.positional_count;
      advance();
      if (!accept(Symbol::Comma)) break;
      continue;
    }
    if (at(Symbol::Star)) {
      if (my.keywords_only) fail(where(), "* argument may appear only once");
      if (peek() == closer || (peek() == Symbol::Comma && peek(2) != Symbol::Name)) {
        fail(where(), "named arguments must follow bare *");
      }
      my.keywords_only = true;
      advance();
      if (accept(Symbol::Comma)) continue;
    } else {
      accept(Symbol::DoubleStar);
    }
    my.name = make_name(where(), at(Symbol::Name) ? token.interned : spare_string, PARAMETER);
    expect(Symbol::Name);
    if (closer != Symbol::Colon && accept(Symbol::Colon)) {
      CALL(start(Rule::annotation, my.prefix == Symbol::Star ? TEST | STARRED : TEST));
      if (!options.hidden) add_entry(my.annotations, my.name->interned, result);
    }
    if (my.prefix != Symbol::Name) {
      (my.prefix == Symbol::Star ? my.star : my.double_star) = my.name;
      function.code_flags |= my.prefix == Symbol::Star ? Code::VAR_POSITIONAL : Code::VAR_KEYWORDS;
      if (at(Symbol::Assign)) {
        fail(where(), "var-%z argument cannot have default value",
             my.prefix == Symbol::Star ? "positional" : "keyword");
      }
    } else {
      add(my.names, my.name);
      (my.keywords_only ? function.keyword_only_count : function.positional_count)++;
      if (accept(Symbol::Assign)) {
        if (at(Symbol::Comma) || at(Symbol::CloseParen)) fail(where(), "expected default value expression");
        CALL(start_expression(TEST));
        if (my.keywords_only) {
          add_entry(my.keyword_defaults, my.name->interned, result);
        } else {
          my.defaults.node->form = Form::Tuple;
          add(my.defaults, result);
        }
      } else if (my.defaults.last && !my.keywords_only) {
        fail(my.name->position(), "parameter without a default follows parameter with a default");
      }
    }
    if (!accept(Symbol::Comma)) break;
  }
  if (my.star) add(my.names, my.star);
  if (my.double_star) add(my.names, my.double_star);
  expect(closer);
  if (closer != Symbol::Colon && accept(Symbol::Arrow)) {
    CALL(start(Rule::annotation, TEST));
    if (!options.hidden) add_entry(my.annotations, interned("return"), result);
  }
  {
    Builder parts = {self.node, nullptr};
    add(parts, my.defaults.node);
    add(parts, my.keyword_defaults.node);
    add(parts, my.annotations.node);
    add(parts, result = my.names.node);
  }
  END;
}

FN void Parser::add_entry(Builder& dict, InternedString* key, Node* value) {
  dict.node->form = Form::Dict;
  add(dict, make(Form::Pair, value->position(), make_constant(value->position(), key->text), value));
}

FN bool Parser::lambda(Activation& self) {
  BEGIN(Builder function);
  my.function.node = make_scoped(Form::Function, ScopeKind::Function, where(), interned("<lambda>"));
  if (failed()) return true;
  my.function.node->scope->first_column = column_in_bytes();
  advance();
  CALL(start(Rule::parameters, u32(Symbol::Colon), my.function.node));
  my.function.last = result;
  CALL(start_expression(TEST));
  add(my.function, make(Form::Return, result->position(), result));
  result = my.function.node;
  END;
}

// A function of no parameters that gives the value.
FN Node* Parser::make_lazy_type(InternedString* name, Node* value) {
  Position start = value->position();
  Node* function = make_scoped(Form::Function, ScopeKind::Function, start, name);
  if (!failed()) function->scope->is_lazy_type = true;
  return make_function(function, make(Form::Group, start), make(Form::Return, start, value));
}

// Parses type parameters. The result is a Generic that still lacks its value, or null if there are no square brackets.
FN bool Parser::type_parameters(Activation& self) {
  BEGIN(Builder generic; Position start; InternedString * name; Node * bound; Symbol prefix);
  if (!at(Symbol::OpenBracket)) return finish(nullptr);
  list_import(where(), 0, interned("typing"), none());
  my.generic.node = make_scoped(Form::Generic, ScopeKind::TypeParameters, where(), nullptr);
  advance();
  do {
    my.start = where();
    my.prefix = token.symbol;
    if (!accept(Symbol::Star)) accept(Symbol::DoubleStar);
    my.name = expect_name();
    my.bound = nullptr;
    if (accept(Symbol::Colon)) {
      if (my.prefix != Symbol::Name) {
        fail(my.start, "cannot use bound with %z", my.prefix == Symbol::Star ? "TypeVarTuple" : "ParamSpec");
      }
      CALL(start_expression(TEST));
      my.bound = make_lazy_type(my.name, result);
    }
    if (at(Symbol::Assign)) fail(where(), "defaults of type parameters need Python 3.13, and tasks run Python 3.12");
    const char* helper = my.prefix == Symbol::Star         ? "make_type_variable_tuple"
                         : my.prefix == Symbol::DoubleStar ? "make_parameter_specification"
                                                           : "make_type_variable";
    Node* constrained = my.bound ? make_constant(my.start, boolean(result->is(Form::Tuple))) : nullptr;
    Node* value = make_helper_call(helper, my.start, make_constant(my.start, my.name->text), my.bound, constrained);
    add(my.generic, make(Form::Assign, my.start, value, make_name(my.start, my.name, PARAMETER)));
  } while (accept(Symbol::Comma) && !at(Symbol::CloseBracket));
  expect(Symbol::CloseBracket);
  result = my.generic.node;
  END;
}

FN Node* Parser::type_parameter_tuple(const Node* generic) {
  Builder tuple = build(Form::Tuple, generic ? generic->position() : where());
  for (const Node* assignment = generic ? generic->first : nullptr; assignment; assignment = assignment->next) {
    add(tuple, make_with_string(Form::Name, generic->position(), assignment->second()->interned));
  }
  return tuple.node;
}

FN Node* Parser::finish_generic(Node* generic, Node* value) {
  if (!generic || failed()) return value;
  Node* last = generic->first;
  while (last->next) last = last->next;
  last->next = value;
  return generic;
}

FN bool Parser::type_alias(Activation& self) {
  BEGIN(Position start; InternedString * name; Node * generic);
  my.start = where();
  list_import(my.start, 0, interned("typing"), none());
  advance();
  my.name = expect_name();
  CALL(start(Rule::type_parameters));
  my.generic = result;
  expect(Symbol::Assign);
  CALL(start_expression(TEST));
  result = make_helper_call("make_type_alias", my.start, make_constant(my.start, my.name->text),
                            type_parameter_tuple(my.generic), make_lazy_type(my.name, result));
  result = make(Form::Assign, my.start, finish_generic(my.generic, result), make_name(my.start, my.name, STORE));
  END;
}

// Parses a `def` from its name on. self.node is its Function, and the result is the value that the name is bound to.
FN bool Parser::function(Activation& self) {
  Node* const function = self.node;
  BEGIN(Node * generic; Node * parameters; Scope * enclosing);
  CALL(start(Rule::type_parameters));
  my.generic = result;
  expect(Symbol::OpenParen, "expected '('");
  CALL(start(Rule::parameters, u32(Symbol::CloseParen), function));
  my.parameters = result;
  my.enclosing = scope;
  scope = function->scope;
  if (!at(Symbol::Colon)) fail(where(), "expected ':'");
  CALL(start_block("function definition", function->line));
  my.parameters->next = result;
  scope->doc = docstring_of(result);
  scope = my.enclosing;
  if (!my.generic) return finish(function);
  result = make_helper_call("with_type_parameters", function->position(), function, type_parameter_tuple(my.generic));
  result = finish_generic(my.generic, result);
  END;
}

// Makes `call`, whose arguments are the bases and keywords, the call that builds the class.
FN void Parser::complete_class_call(Node* call, Node* body, const Node* generic) {
  Position start = call->position();
  Node* name = make_constant(start, body->scope->name->text);
  Node* base = generic ? make_helper_call("generic_base", start, type_parameter_tuple(generic)) : nullptr;
  if (failed()) return;
  name->next = call->second();
  body->next = name;
  call->first->next = body;
  if (!base) return;
  Node* last = name;
  while (last->next && !last->next->is(Form::Keyword) && !last->next->is(Form::DoubleStarred)) last = last->next;
  base->next = last->next;
  last->next = base;
}

// Parses a `class` from its name on, in the same way as function().
FN bool Parser::class_definition(Activation& self) {
  Node* const body = self.node;
  const Position top = body->position();
  BEGIN(Node * generic; Node * call; Scope * enclosing; InternedString * enclosing_name);
  CALL(start(Rule::type_parameters));
  my.generic = result;
  my.call = make_helper_call("build_class", top);
  if (at(Symbol::OpenParen)) CALL(start(Rule::arguments, 0, my.call));
  my.enclosing = scope;
  my.enclosing_name = class_name;
  scope = body->scope;
  scope->positional_count = 1;
  class_name = scope->name;
  CALL(start_block("class definition", top.line));
  {
    Builder prologue = build(Form::Block, top, make_assignment("__module__", make_name(top, interned("__name__"))));
    add(prologue, make_assignment("__qualname__", make(Form::Qualname, top)));
    if (my.generic) add(prologue, make_assignment("__type_params__", make_name(top, interned(".type_params"))));
    make_function(body, make(Form::Group, top, make_name(top, interned(".namespace"), PARAMETER)),
                  finish_namespace_body(result, prologue));
  }
  scope = my.enclosing;
  class_name = my.enclosing_name;
  complete_class_call(my.call, body, my.generic);
  // The body may bind the parameters' own names, so it gets them under one that it cannot spell.
  if (my.generic && !failed()) {
    Node* target = make_name(top, interned(".type_params"), PARAMETER);
    finish_generic(my.generic, make(Form::Assign, top, type_parameter_tuple(my.generic), target));
  }
  result = finish_generic(my.generic, my.call);
  END;
}

// Parses a `def` or `class` into an assignment, whose value is wrapped in calls of the decorators.
FN bool Parser::definition(Activation& self) {
  BEGIN(Builder innermost; Node * assignment; Node * function; Node * target; u32 first_line; bool is_class);
  my.first_line = token.line;
  my.innermost = build(Form::Assign, where());
  my.assignment = my.innermost.node;
  while (accept(Symbol::At)) {
    CALL(start_expression(NAMED));
    expect(Symbol::Newline);
    Builder call = build(Form::Call, result->position(), result);
    add(my.innermost, call.node);
    my.innermost = call;
  }
  my.is_class = at(Symbol::Class);
  my.function = make_scoped(Form::Function, my.is_class ? ScopeKind::Class : ScopeKind::Function, where(), nullptr);
  if (failed()) return true;
  {
    Scope& defined = *my.function->scope;
    defined.first_line = my.first_line;
    defined.first_column = column_in_bytes();
    if (accept(Symbol::Async)) defined.code_flags = Code::COROUTINE;
    expect(my.is_class ? Symbol::Class : Symbol::Def);
    defined.name = expect_name();
    defined.target = my.target = make_name(my.function->position(), defined.name, STORE);
  }
  CALL(start(my.is_class ? Rule::class_definition : Rule::function, 0, my.function));
  add(my.innermost, result);
  my.assignment->first->next = my.target;
  result = my.assignment;
  END;
}

}  // namespace snek::compiler
