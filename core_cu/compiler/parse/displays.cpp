// Atoms in brackets, comprehensions, and adjacent strings and f-strings.
#include "compiler/parse/parser.h"

namespace snek::compiler {

FN bool Parser::parenthesized(Activation& self) {
  BEGIN(Position start; Builder tuple);
  my.start = where();
  advance();
  if (at(Symbol::CloseParen)) {
    result = make(Form::Tuple, my.start);
  } else if (at(Symbol::Yield)) {
    CALL(start(Rule::yield_expression));
  } else {
    if (at(Symbol::DoubleStar)) fail(where(), "cannot use double starred expression here");
    CALL(start_expression(NAMED | STARRED));
    if (at_comprehension()) {
      CALL(start(Rule::comprehension, u32(Form::Yield), result));
    } else if (at(Symbol::Comma)) {
      my.tuple = build(Form::Tuple, my.start, result);
      while (accept(Symbol::Comma) && !at(Symbol::CloseParen)) {
        CALL(start_expression(NAMED | STARRED));
        add(my.tuple, result);
      }
      result = my.tuple.node;
    } else if (result->is(Form::Starred)) {
      fail(result->position(), "cannot use starred expression here");
    }
  }
  reject_assignment(my.tuple.node ? my.tuple.last : result);
  expect_closing(Symbol::CloseParen, my.tuple.node ? my.tuple.last : result);
  result->parenthesized = true;
  END;
}

FN bool Parser::list_display(Activation& self) {
  BEGIN(Builder list);
  my.list = build(Form::List, where());
  advance();
  while (!at(Symbol::CloseBracket)) {
    CALL(start_expression(NAMED | STARRED));
    if (at_comprehension()) {
      if (my.list.last)
        fail(my.list.node->first->position(), "did you forget parentheses around the comprehension target?");
      CALL(start(Rule::comprehension, u32(Form::List), result));
      expect(Symbol::CloseBracket);
      return true;
    }
    reject_assignment(result);
    add(my.list, result);
    if (!accept(Symbol::Comma)) break;
  }
  expect_closing(Symbol::CloseBracket, my.list.last);
  result = my.list.node;
  END;
}

FN bool Parser::brace_display(Activation& self) {
  BEGIN(Builder display; Node * key; Position start);
  my.display = build(Form::Dict, where());
  advance();
  while (!at(Symbol::CloseBrace)) {
    my.start = where();
    if (my.display.node->is(Form::Dict) && accept(Symbol::DoubleStar)) {
      CALL(start_expression(BIT_OR));
      result = make(Form::DoubleStarred, my.start, result);
    } else {
      CALL(start_expression(NAMED | STARRED));
      if (!my.display.last && !at(Symbol::Colon)) my.display.node->form = Form::Set;
      if (my.display.node->is(Form::Dict)) {
        my.key = result;
        expect(Symbol::Colon, "':' expected after dictionary key");
        if (at(Symbol::Star)) fail(where(), "cannot use a starred expression in a dictionary value");
        if (at(Symbol::Comma) || at(Symbol::CloseBrace))
          fail(where(), "expression expected after dictionary key and ':'");
        CALL(start_expression(TEST));
        result = make(Form::Pair, my.start, my.key, result);
      }
    }
    if (at_comprehension() && !my.display.last) {
      CALL(start(Rule::comprehension, u32(my.display.node->form), result));
      expect(Symbol::CloseBrace);
      return true;
    }
    add(my.display, result);
    if (!accept(Symbol::Comma)) break;
  }
  expect_closing(Symbol::CloseBrace, my.display.last);
  result = my.display.node;
  END;
}

// A generator expression is a call of a function, whose argument is the outermost iterator.
FN Node* Parser::make_comprehension(Form form, Position where, Node* loop) {
  if (form != Form::Yield) {
    Node* node = make_scoped(Form::Comprehension, ScopeKind::Comprehension, where, nullptr);
    node->op = u8(form);
    if (failed()) return spare_node;
    node->first = loop;
    node->scope->description = describe(node);
    return node;
  }
  Node* function = make_scoped(Form::Function, ScopeKind::GeneratorExpression, where, interned("<genexpr>"));
  Node* iterator = make_name(where, interned(".0"));
  Node* parameters = make(Form::Group, where, make_name(where, interned(".0"), PARAMETER));
  if (failed()) return spare_node;
  function->scope->positional_count = 1;
  function->scope->reads_frame = last_frame_reader_line >= where.line;
  Node* iterable = loop->first;
  iterator->next = iterable->next;
  iterable->next = nullptr;
  loop->first = iterator;
  Node* argument =
      loop->op ? make_helper_call("async_iterator", where, iterable) : make(Form::Iterate, where, iterable);
  if (loop->op) loop->op = ASYNC_ITERATOR;
  Node* call = make(Form::Call, where, make_function(function, parameters, loop), argument);
  call->op = 1;
  return call;
}

// Parses the clauses that follow the item in self.node. The argument is the Form of the result, or Yield for a
// generator.
FN bool Parser::comprehension(Activation& self) {
  const Form form = Form(self.argument);
  Node* const item = self.node;
  BEGIN(Node * outermost; Builder innermost; Node * target; Position start; bool is_async);
  if (item->is(Form::Starred)) fail(item->position(), "iterable unpacking cannot be used in comprehension");
  if (item->is(Form::DoubleStarred)) fail(item->position(), "dict unpacking cannot be used in dict comprehension");
  while (at_comprehension() || at(Symbol::If)) {
    my.start = where();
    if (accept(Symbol::If)) {
      CALL(start_expression(OR));
      result = make(Form::If, my.start, my.target = result);
    } else {
      my.is_async = accept(Symbol::Async);
      expect(Symbol::For);
      CALL(start(Rule::expression_list, BIT_OR | STARRED));
      my.target = as_target(result, STORE);
      expect(Symbol::In);
      CALL(start_expression(OR));
      result = make(Form::For, my.start, result, my.target);
      result->op = my.is_async;
    }
    if (my.outermost) {
      add(my.innermost, result);
    } else {
      my.outermost = result;
    }
    my.innermost = {result, my.target};
  }
  if (form == Form::Yield) {
    result = make(Form::Yield, item->position(), item);
    result->op = 1;
    result = make(Form::Discard, item->position(), result);
  } else {
    result = make(Form::Collect, item->position(), item);
    result->op = u8(form);
  }
  add(my.innermost, result);
  result = make_comprehension(form, item->position(), my.outermost);
  END;
}

// Adds one Constant for a run of String tokens.
FN void Parser::add_text(Builder& joined) {
  Position start = where();
  Value text = token.constant;
  advance();
  if (at(Symbol::String)) {
    TextBuilder out(*vm);
    out.put(text_of(*vm, text));
    for (; at(Symbol::String); advance()) {
      if (token.constant.kind() != text.kind()) fail(start, "cannot mix bytes and nonbytes literals");
      out.put(text_of(*vm, token.constant));
    }
    text = text.is(Kind::Bytes) ? keep(out.finish_bytes()) : interned(out)->text;
  }
  add(joined, make_constant(start, text));
}

FN bool Parser::strings(Activation& self) {
  BEGIN(Builder joined; bool formatted; bool inside; bool has_bytes);
  my.joined = build(Form::Joined, where());
  for (;;) {
    if (at(Symbol::String)) {
      my.has_bytes |= token.constant.is(Kind::Bytes);
      add_text(my.joined);
    } else if (accept(Symbol::FStringStart)) {
      my.formatted = my.inside = true;
    } else if (my.inside && accept(Symbol::FStringEnd)) {
      my.inside = false;
    } else if (my.inside && at(Symbol::OpenBrace)) {
      CALL(start_routine(u8(Rule::field), nullptr, 0, &my.joined));
    } else {
      break;
    }
  }
  if (my.formatted && my.has_bytes) fail(my.joined.node->position(), "cannot mix bytes and nonbytes literals");
  result = my.formatted ? my.joined.node : my.joined.last;
  END;
}

FN u8 Parser::read_conversion() {
  if (at(Symbol::Colon) || at(Symbol::CloseBrace))
    fail(where(), "f-string: conversion type must come right after the exclamanation mark");
  if (!at(Symbol::Name)) fail(where(), "f-string: invalid conversion character");
  Position start = where();
  InternedString* name = expect_name();
  if (name->spelling != 's' && name->spelling != 'r' && name->spelling != 'a') {
    fail(start, "f-string: invalid conversion character %r: expected 's', 'r', or 'a'", name->text);
  }
  return u8(name->spelling);
}

// Adds a replacement field to the Builder that is its context.
FN bool Parser::field(Activation& self) {
  Builder& joined = *static_cast<Builder*>(const_cast<void*>(self.context));
  BEGIN(Builder field; Builder spec; u32 text_start; bool shows_itself);
  my.text_start = token.end;
  advance();
  if (at(Symbol::CloseBrace) || at(Symbol::Bang) || at(Symbol::Colon) || at(Symbol::Assign)) {
    fail(where(), "f-string: valid expression required before '%c'", source[token.start]);
  }
  if (at(Symbol::Lambda)) fail(where(), "f-string: lambda expressions are not allowed without parentheses");
  CALL(start(Rule::expression_list, TEST | STARRED | MAY_YIELD));
  my.field = build(Form::Field, result->position(), result);
  if ((my.shows_itself = accept(Symbol::Assign)) && !failed()) {
    add(joined, make_constant(where(), interned(source.slice(my.text_start, token.start))->text));
  }
  if (accept(Symbol::Bang)) {
    my.field.node->op = read_conversion();
  } else if (my.shows_itself && !at(Symbol::Colon)) {
    my.field.node->op = 'r';
  }
  if (accept(Symbol::Colon)) {
    my.spec = build(Form::Joined, where());
    while (at(Symbol::String) || at(Symbol::OpenBrace)) {
      if (at(Symbol::String)) {
        add_text(my.spec);
      } else {
        CALL(start_routine(u8(Rule::field), nullptr, 0, &my.spec));
      }
    }
    add(my.field, my.spec.node);
  }
  if (at_expression()) expect_closing(Symbol::CloseBrace, my.field.last);
  expect(Symbol::CloseBrace, "f-string: expecting '}'");
  add(joined, my.field.node);
  END;
}

}  // namespace snek::compiler
