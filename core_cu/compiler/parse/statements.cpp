// Modules, blocks, and the statements other than definitions, imports and `match`.
#include "compiler/parse/parser.h"

namespace snek::compiler {

// Builds a module or class body: the prologue, then the setup of __annotations__ and __doc__, then the statements.
FN Node* Parser::finish_namespace_body(Node* body, Builder prologue) {
  Position start = prologue.node->position();
  if (scope->has_annotations) {
    add(prologue,
        make(Form::Discard, start, make_helper_call("set_up_annotations", start, make(Form::Namespace, start))));
  }
  if (InternedString* doc = docstring_of(body))
    add(prologue, make_assignment("__doc__", make_constant(start, doc->text)));
  add(prologue, body);
  return prologue.node;
}

FN bool Parser::module(Activation& self) {
  const Position top = {1, 0};
  BEGIN(Node * function; Builder body);
  my.function = make_scoped(Form::Function, ScopeKind::Module, top, interned("<module>"));
  if (failed()) return true;
  scope = my.function->scope;
  scope->positional_count = options.separate_locals;
  if (options.mode == SourceMode::Expression) {
    CALL(start(Rule::expression_list, TEST));
    expect(Symbol::Newline);
    expect(Symbol::End);
    result = make(Form::Return, result->position(), result);
  } else {
    my.body = build(Form::Block, top);
    while (!at(Symbol::End)) {
      if (!at(Symbol::From) && (my.body.last || !at(Symbol::String))) past_future_imports = true;
      CALL(start_statement());
      add(my.body, result);
    }
    result = finish_namespace_body(my.body.node, build(Form::Block, top));
    if (options.mode == SourceMode::Script) return_final_expression(my.body.last);
  }
  {
    Node* parameter = options.separate_locals ? make_name(top, interned(".namespace"), PARAMETER) : nullptr;
    result = make_function(my.function, make(Form::Group, top, parameter), result);
  }
  END;
}

FN void Parser::return_final_expression(Node* last) {
  if (!last || failed()) return;
  if (last->is(Form::Block) && last->op) {
    for (last = last->first; last->next;) last = last->next;
  }
  if (last->is(Form::Discard) && last->op) last->form = Form::Return;
}

FN void Parser::start_statement() {
  switch (at(Symbol::Async) ? peek() : token.symbol) {
    case Symbol::If: return start(Rule::if_statement);
    case Symbol::While:
    case Symbol::For: return start(Rule::loop_statement);
    case Symbol::Try: return start(Rule::try_statement);
    case Symbol::With: return start(Rule::with_statement);
    case Symbol::At:
    case Symbol::Def:
    case Symbol::Class: return start(Rule::definition);
    default: break;
  }
  // No simple statement ends with a colon.
  while (has_more_tokens && at_soft_keyword(SPELLING("match"))) read_tokens();
  bool is_match = at_soft_keyword(SPELLING("match")) && tokens.count - token_index > 3 &&
                  tokens[tokens.count - 2].symbol == Symbol::Colon;
  start(is_match ? Rule::match_statement : Rule::simple_statements);
}

FN void Parser::start_block(const char* after, u32 line) { start_routine(u8(Rule::block), nullptr, line, after); }

// Parses a block, starting at its colon.
FN bool Parser::block(Activation& self) {
  BEGIN(Builder body);
  expect(Symbol::Colon, at(Symbol::Newline) ? "expected ':'" : nullptr);
  if (!accept(Symbol::Newline)) {
    CALL(start(Rule::simple_statements));
    return finish(make(Form::Block, result->position(), result));
  }
  if (!accept(Symbol::Indent)) {
    fail_as(Type::IndentationError, where(), "expected an indented block after %z on line %d",
            static_cast<const char*>(self.context), self.argument);
  }
  my.body = build(Form::Block, where());
  do {
    CALL(start_statement());
    add(my.body, result);
  } while (!accept(Symbol::Dedent));
  result = my.body.node;
  END;
}

FN bool Parser::at_statement_end() const { return at(Symbol::Newline) || at(Symbol::Semicolon); }

FN Node* Parser::declaration() {
  Use use = at(Symbol::Global) ? DECLARE_GLOBAL : DECLARE_NONLOCAL;
  Builder names = build(Form::Declare, where());
  advance();
  do {
    Node* name = make_name(names.node->position(), expect_name());
    name->op = use;
    add(names, name);
  } while (accept(Symbol::Comma));
  return names.node;
}

FN bool Parser::simple_statements(Activation& self) {
  BEGIN(Builder line);
  for (;;) {
    if (at(Symbol::Pass) || at(Symbol::Break) || at(Symbol::Continue)) {
      result = make(at(Symbol::Pass) ? Form::Block : at(Symbol::Break) ? Form::Break : Form::Continue, where());
      advance();
    } else if (at(Symbol::Global) || at(Symbol::Nonlocal)) {
      result = declaration();
    } else if (at(Symbol::Import)) {
      result = import_statement();
    } else if (at(Symbol::From)) {
      result = from_import_statement();
    } else if (at(Symbol::Return) || at(Symbol::Raise) || at(Symbol::Assert) || at(Symbol::Del)) {
      CALL(start(Rule::keyword_statement));
    } else if (at_soft_keyword(SPELLING("type")) && peek() == Symbol::Name) {
      CALL(start(Rule::type_alias));
    } else if (at_soft_keyword(SPELLING("lazy")) && (peek() == Symbol::Import || peek() == Symbol::From)) {
      fail(where(), "lazy imports need Python 3.15, and tasks run Python 3.12");
      result = spare_node;
    } else {
      CALL(start(Rule::expression_statement));
    }
    if (my.line.node) add(my.line, result);
    if (!accept(Symbol::Semicolon) || at(Symbol::Newline)) break;
    if (!my.line.node) my.line = build(Form::Block, result->position(), result);
    my.line.node->op = 1;
  }
  expect(Symbol::Newline);
  if (my.line.node) result = my.line.node;
  END;
}

FN bool Parser::keyword_statement(Activation& self) {
  BEGIN(Position start; Node * first);
  my.start = where();
  if (accept(Symbol::Return)) {
    if (scope->kind != ScopeKind::Function) fail(my.start, "'return' outside function");
    if (at_statement_end()) return finish(make(Form::Return, my.start));
    CALL(start(Rule::expression_list, TEST | STARRED));
    result = make(Form::Return, my.start, result);
  } else if (accept(Symbol::Del)) {
    CALL(start(Rule::expression_list, TEST | STARRED));
    result = make(Form::Delete, my.start, as_target(result, DELETE));
  } else if (accept(Symbol::Raise)) {
    if (at_statement_end()) return finish(make(Form::Raise, my.start));
    CALL(start_expression(TEST));
    my.first = result;
    result = nullptr;
    if (accept(Symbol::From)) CALL(start_expression(TEST));
    result = make(Form::Raise, my.start, my.first, result);
  } else {
    advance();
    CALL(start_expression(TEST));
    my.first = make(Form::Not, result->position(), result);
    result = nullptr;
    if (accept(Symbol::Comma)) CALL(start_expression(TEST));
    result = make(Form::Raise, my.start, make_helper_call("AssertionError", my.start, result));
    result = make(Form::If, my.start, my.first, result);
  }
  END;
}

INLINE bool is_single_target(const Node* node) {
  return node->is(Form::Name) || node->is(Form::Attribute) || node->is(Form::Subscript);
}

FN bool Parser::expression_statement(Activation& self) {
  const u32 anything = TEST | STARRED | MAY_YIELD;
  BEGIN(Position start; Node * target; Builder assignment; u8 op);
  my.start = where();
  CALL(start(Rule::expression_list, anything));
  my.target = result;
  if (at(Symbol::Colon)) {
    CALL(start(Rule::annotated_assignment, 0, my.target));
  } else if (at(Symbol::Augment)) {
    if (!is_single_target(my.target)) {
      fail(my.start, "'%z' is an illegal expression for augmented assignment", describe(my.target));
    }
    my.op = u8(token.constant.as_int());
    advance();
    CALL(start(Rule::expression_list, anything));
    result = make(Form::Augment, my.start, as_target(my.target, STORE), result);
    result->op = my.op;
  } else if (at(Symbol::Assign)) {
    my.assignment = build(Form::Assign, my.start);
    while (accept(Symbol::Assign)) {
      my.target = result;
      if (my.target->is(Form::Yield) && !my.target->parenthesized) {
        fail(my.target->position(), "assignment to yield expression not possible");
      }
      CALL(start(Rule::expression_list, anything));
      add(my.assignment, as_target(my.target, STORE, !my.assignment.last && !at(Symbol::Assign)));
    }
    if (failed()) return true;
    result->next = my.assignment.node->first;
    my.assignment.node->first = result;
    result = my.assignment.node;
  } else {
    if (result->is(Form::Name) && at_expression() &&
        (result->interned->spelling == SPELLING("print") || result->interned->spelling == SPELLING("exec"))) {
      fail(my.start, "Missing parentheses in call to '%s'. Did you mean %s(...)?", result->interned->text,
           result->interned->text);
    }
    if (options.mode == SourceMode::Interactive && scope->kind == ScopeKind::Module) {
      result = make_helper_call("display_value", my.start, result);
    }
    result = make(Form::Discard, my.start, result);
    result->op = 1;
  }
  END;
}

FN bool Parser::annotated_assignment(Activation& self) {
  Node* const target = self.node;
  const Position start_of_target = target->position();
  BEGIN(Builder steps; Node * annotation);
  if (target->is_sequence()) fail(start_of_target, "only single target (not %z) can be annotated", describe(target));
  advance();
  CALL(start(Rule::annotation, TEST));
  if (!is_single_target(target)) fail(start_of_target, "illegal target for annotation");
  my.annotation = result;
  my.steps = build(Form::Block, start_of_target);
  if (accept(Symbol::Assign)) {
    CALL(start(Rule::expression_list, TEST | STARRED | MAY_YIELD));
    add(my.steps, make(Form::Assign, start_of_target, result, as_target(target, STORE)));
  } else if (!target->is(Form::Name)) {
    add(my.steps, make(Form::Discard, start_of_target, make(Form::Tuple, start_of_target, target->first)));
  } else if (!target->parenthesized) {
    add(my.steps, make(Form::Declare, start_of_target, as_target(target, STORE)));
  }
  if (scope->kind == ScopeKind::Function || options.hidden) return finish(my.steps.node);
  scope->has_annotations = true;
  if (target->is(Form::Name) && !target->parenthesized) {
    Node* entry = make(Form::Subscript, start_of_target, make_name(start_of_target, interned("__annotations__")),
                       make_constant(start_of_target, target->interned->text));
    add(my.steps, make(Form::Assign, start_of_target, my.annotation, as_target(entry, STORE)));
  } else {
    add(my.steps, make(Form::Discard, start_of_target, my.annotation));
  }
  result = my.steps.node;
  END;
}

// Reports an error if `=` appears where an expression should end.
FN void Parser::reject_assignment(const Node* left) {
  if (!at(Symbol::Assign)) return;
  if (left->is(Form::Name))
    return fail(left->position(), "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
  fail(left->position(), "cannot assign to %z here. Maybe you meant '==' instead of '='?", describe(left));
}

FN bool Parser::if_statement(Activation& self) {
  BEGIN(Builder branches; u32 line; bool is_first);
  my.branches = build(Form::If, where());
  do {
    my.line = token.line;
    my.is_first = !my.branches.last;
    if (at(Symbol::Async)) fail_here();
    advance();
    CALL(start_expression(NAMED));
    reject_assignment(result);
    add(my.branches, result);
    CALL(start_block(my.is_first ? "'if' statement" : "'elif' statement", my.line));
    add(my.branches, result);
  } while (at(Symbol::Elif));
  if (at(Symbol::Else)) {
    CALL(start_clause("'else' statement"));
    add(my.branches, result);
  }
  result = my.branches.node;
  END;
}

// A keyword, a colon and a block.
FN void Parser::start_clause(const char* description) {
  u32 line = token.line;
  advance();
  if (!at(Symbol::Colon)) fail(where(), "expected ':'");
  start_block(description, line);
}

FN bool Parser::loop_statement(Activation& self) {
  BEGIN(Builder loop; Node * target);
  my.loop = build(Form::For, where());
  my.loop.node->op = accept(Symbol::Async);
  if (!my.loop.node->op && accept(Symbol::While)) {
    my.loop.node->form = Form::While;
    CALL(start_expression(NAMED));
    reject_assignment(result);
    add(my.loop, result);
  } else {
    expect(Symbol::For);
    CALL(start(Rule::expression_list, BIT_OR | STARRED));
    my.target = as_target(result, STORE);
    expect(Symbol::In);
    CALL(start(Rule::expression_list, TEST | STARRED));
    add(my.loop, result);
    add(my.loop, my.target);
  }
  CALL(start_block(my.target ? "'for' statement" : "'while' statement", my.loop.node->line));
  add(my.loop, result);
  if (at(Symbol::Else)) {
    CALL(start_clause("'else' statement"));
    add(my.loop, result);
  }
  result = my.loop.node;
  END;
}

FN bool Parser::try_statement(Activation& self) {
  BEGIN(Builder statement; Builder clause; Node * otherwise; Node * body; Position start; bool starred);
  my.start = where();
  if (at(Symbol::Async)) fail_here();
  CALL(start_clause("'try' statement"));
  my.body = result;
  if (!at(Symbol::Except) && !at(Symbol::Finally)) fail(where(), "expected 'except' or 'finally' block");
  if (at(Symbol::Except)) {
    my.statement = build(peek() == Symbol::Star ? Form::TryStar : Form::Try, my.start, my.body);
    add(my.statement, my.otherwise = make(Form::Block, my.start));
    my.body = my.statement.node;
  }
  while (at(Symbol::Except) && !failed()) {
    if (my.clause.node && my.clause.node->first->is(Form::Absent)) {
      fail(my.clause.node->position(), "default 'except:' must be last");
    }
    my.clause = build(Form::Except, where());
    advance();
    my.starred = accept(Symbol::Star);
    if (my.starred != my.body->is(Form::TryStar)) {
      fail(my.clause.node->position(), "cannot have both 'except' and 'except*' on the same 'try'");
    }
    if (at(Symbol::Colon) || at(Symbol::Newline)) {
      if (my.starred) fail(where(), "expected one or more exception types");
      result = absent();
    } else {
      CALL(start_expression(TEST));
      if (at(Symbol::Comma)) fail(result->position(), "multiple exception types must be parenthesized");
    }
    add(my.clause, result);
    add(my.clause, accept(Symbol::As) ? make_name(my.clause.node->position(), expect_name(), STORE) : absent());
    CALL(start_block(my.starred ? "'except*' statement" : "'except' statement", my.clause.node->line));
    add(my.clause, result);
    add(my.statement, my.clause.node);
  }
  if (my.otherwise && at(Symbol::Else)) {
    CALL(start_clause("'else' statement"));
    my.otherwise->first = result;
  }
  if (!at(Symbol::Finally)) return finish(my.body);
  CALL(start_clause("'finally' statement"));
  result = make(Form::Finally, my.start, my.body, result);
  END;
}

// Whether the parenthesis here encloses all the items of a `with`, rather than starting the first one's expression.
FN bool Parser::at_parenthesized_items() {
  if (!at(Symbol::OpenParen) || peek() == Symbol::CloseParen || peek() == Symbol::Yield) return false;
  u32 open = 1, ahead = 1;
  for (; open; ahead++) {
    Symbol symbol = peek(ahead);
    if (symbol == Symbol::End || (open == 1 && (symbol == Symbol::For || symbol == Symbol::Walrus))) return false;
    open += symbol >= Symbol::OpenParen && symbol <= Symbol::OpenBrace;
    open -= symbol >= Symbol::CloseParen && symbol <= Symbol::CloseBrace;
  }
  return peek(ahead) == Symbol::Colon;
}

// Several items become nested statements.
FN bool Parser::with_statement(Activation& self) {
  BEGIN(Node * outermost; Builder innermost; Node * manager; Position start; bool is_async; bool enclosed);
  my.start = where();
  my.is_async = accept(Symbol::Async);
  advance();
  if ((my.enclosed = at_parenthesized_items())) advance();
  do {
    CALL(start_expression(TEST));
    my.manager = result;
    if (accept(Symbol::As)) {
      CALL(start_expression(BIT_OR | STARRED));
      as_target(result, STORE);
    } else {
      result = absent();
    }
    Node* item = make(Form::With, my.start, my.manager, result);
    item->op = my.is_async;
    if (my.outermost) {
      add(my.innermost, item);
    } else {
      my.outermost = item;
    }
    my.innermost = {item, result};
  } while (accept(Symbol::Comma) && !(my.enclosed && at(Symbol::CloseParen)));
  if (my.enclosed) expect(Symbol::CloseParen);
  CALL(start_block("'with' statement", my.start.line));
  add(my.innermost, result);
  result = my.outermost;
  END;
}

}  // namespace snek::compiler
