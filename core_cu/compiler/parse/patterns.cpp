// The `match` statement and its patterns.
#include "bytecode/instruction.h"
#include "compiler/parse/parser.h"
#include "objects/classes/protocol.h"

namespace snek::compiler {

FN void Parser::check_refutable(const Node* pattern) {
  if (!pattern->irrefutable) return;
  if (irrefutable_name->spelling == '_')
    return fail(pattern->position(), "wildcard makes remaining patterns unreachable");
  fail(pattern->position(), "name capture %r makes remaining patterns unreachable", irrefutable_name->text);
}

FN bool Parser::match_statement(Activation& self) {
  BEGIN(Builder statement; Builder clause; Node * unguarded; InternedString * unguarded_name);
  my.statement = build(Form::Match, where());
  advance();
  CALL(start(Rule::expression_list, NAMED | STARRED));
  add(my.statement, result);
  expect(Symbol::Colon);
  expect(Symbol::Newline);
  if (!accept(Symbol::Indent)) {
    fail_as(Type::IndentationError, where(), "expected an indented block after 'match' statement on line %d",
            u32(my.statement.node->line));
  }
  do {
    if (!at_soft_keyword(SPELLING("case"))) fail_here();
    irrefutable_name = my.unguarded_name;
    if (my.unguarded) check_refutable(my.unguarded);
    captures = build(Form::Group, where());
    captured = 0;
    my.clause = build(Form::Case, where(), captures.node);
    advance();
    CALL(start(Rule::sequence_pattern, u32(Symbol::Colon)));
    add(my.clause, result);
    my.unguarded = at(Symbol::If) ? nullptr : result;
    my.unguarded_name = irrefutable_name;
    if (accept(Symbol::If)) {
      CALL(start_expression(NAMED));
    } else {
      result = absent();
    }
    add(my.clause, result);
    CALL(start_block("'case' statement", my.clause.node->line));
    add(my.clause, result);
    add(my.statement, my.clause.node);
  } while (!accept(Symbol::Dedent));
  result = my.statement.node;
  END;
}

// The pattern may be null.
FN Node* Parser::capture(Position where, InternedString* name, Node* pattern) {
  Node* node = make(Form::MatchAs, where, pattern);
  node->irrefutable = !pattern || pattern->irrefutable;
  if (!pattern) irrefutable_name = name;
  if (name->spelling == '_' || failed()) return node;
  Node* target = make_name(where, name, STORE);
  Node* known = captures.node->first;
  u32 index = 0;
  for (; known && known->interned != target->interned; known = known->next) index++;
  if (!known) add(captures, target);
  if (index >= 64) {
    unsupported("a pattern that binds more than 64 names");
    return node;
  }
  if (captured >> index & 1) fail(where, "multiple assignments to name %r in pattern", name->text);
  captured |= u64(1) << index;
  node->op = u8(index + 1);
  return node;
}

FN bool Parser::pattern(Activation& self) {
  BEGIN(Builder alternatives; u64 before; u64 after_first; Position start);
  my.start = where();
  my.before = captured;
  CALL(start(Rule::closed_pattern));
  if (at(Symbol::Bar)) {
    my.alternatives = build(Form::MatchOr, my.start, result);
    my.after_first = captured;
    while (accept(Symbol::Bar)) {
      check_refutable(result);
      captured = my.before;
      CALL(start(Rule::closed_pattern));
      if (captured != my.after_first) fail(my.start, "alternative patterns bind different names");
      add(my.alternatives, result);
    }
    my.alternatives.node->irrefutable = result->irrefutable;
    result = my.alternatives.node;
  }
  if (accept(Symbol::As)) {
    if (at_soft_keyword('_')) fail(where(), "cannot use '_' as a target");
    if (!at(Symbol::Name)) fail(where(), "invalid pattern target");
    result = capture(my.start, expect_name(), result);
  }
  END;
}

// A signed number, or a complex one.
FN Node* Parser::number_pattern() {
  Position start = where();
  bool negative = accept(Symbol::Minus), real = at(Symbol::Number);
  if (!real && !at(Symbol::Imaginary)) {
    fail_here();
    return spare_node;
  }
  Node* number = simple_atom();
  if (negative) number = make(Form::Unary, start, number);
  if (!at(Symbol::Plus) && !at(Symbol::Minus)) return number;
  Symbol sign = token.symbol;
  advance();
  if (!real) fail(start, "real number required in complex literal");
  if (!at(Symbol::Imaginary)) fail(where(), "imaginary number required in complex literal");
  number = make(Form::Binary, start, number, simple_atom());
  number->op = u8(sign);
  return number;
}

FN Node* Parser::dotted_value() {
  Position start = where();
  Node* value = make_name(start, expect_name());
  while (accept(Symbol::Dot)) value = make_with_string(Form::Attribute, start, mangled(expect_name()), value);
  return value;
}

FN bool Parser::closed_pattern(Activation& self) {
  BEGIN(Position start; Symbol first);
  my.start = where();
  my.first = token.symbol;
  if (accept(Symbol::OpenParen) || accept(Symbol::OpenBracket)) {
    CALL(start(Rule::sequence_pattern, u32(my.first == Symbol::OpenParen ? Symbol::CloseParen : Symbol::CloseBracket)));
    return true;
  }
  if (at(Symbol::OpenBrace)) {
    CALL(start(Rule::mapping_pattern));
    return true;
  }
  if (at(Symbol::Name)) {
    if (peek() != Symbol::Dot && peek() != Symbol::OpenParen) return finish(capture(my.start, expect_name(), nullptr));
    result = dotted_value();
    if (at(Symbol::OpenParen)) {
      CALL(start(Rule::class_pattern, 0, result));
      return true;
    }
  } else if (at(Symbol::String) || at(Symbol::FStringStart)) {
    CALL(start(Rule::strings));
    if (result->is(Form::Joined)) fail(my.start, "patterns may only match literals and attribute lookups");
  } else {
    result = my.first >= Symbol::False && my.first <= Symbol::True ? simple_atom() : number_pattern();
  }
  result = make(Form::MatchValue, my.start, result);
  result->op = my.first >= Symbol::False ? u8(IS) : u8(Comparison::Equal);
  END;
}

// Begins a MatchParts node that calls this function of the prelude.
FN Builder Parser::begin_parts(const char* helper) {
  return build(Form::MatchParts, where(), make_helper_call(helper, where()));
}

FN Node* Parser::finish_parts(Builder parts, Node* a, Node* b, Node* c) {
  if (failed()) return spare_node;
  Node* group = parts.node->first;
  group->form = Form::Group;
  Builder arguments = {group, group->first};
  add(arguments, a);
  add(arguments, b);
  if (c) add(arguments, c);
  return parts.node;
}

// Parses patterns up to the symbol in the argument. Outside square brackets, a single pattern with no comma is not a
// sequence.
FN bool Parser::sequence_pattern(Activation& self) {
  const Symbol closer = Symbol(self.argument);
  BEGIN(Builder parts; u32 count; u32 star; Position start; bool skips);
  my.start = where();
  if (closer == Symbol::Colon && (at(closer) || at(Symbol::If))) fail_here();
  while (!at(closer) && !at(Symbol::If)) {
    my.count++;
    if (accept(Symbol::Star)) {
      if (my.star) fail(my.start, "multiple starred names in sequence pattern");
      my.star = my.count;
      InternedString* name = expect_name();
      my.skips = !failed() && name->spelling == '_';
      result = capture(my.start, name, nullptr);
    } else {
      CALL(start(Rule::pattern));
    }
    if (my.count == 1 && closer != Symbol::CloseBracket && !at(Symbol::Comma)) {
      if (my.star) fail_here();
      if (closer != Symbol::Colon) expect(closer);
      return true;
    }
    if (!my.parts.node) my.parts = begin_parts("match_sequence");
    add(my.parts, result);
    if (!accept(Symbol::Comma)) break;
  }
  if (!my.parts.node) my.parts = begin_parts("match_sequence");
  if (closer != Symbol::Colon) expect(closer);
  result = finish_parts(my.parts, make_constant(my.start, small_int(my.count)),
                        make_constant(my.start, my.star ? small_int(my.star - 1) : none()),
                        my.skips ? make_constant(my.start, boolean(true)) : nullptr);
  END;
}

FN void Parser::check_distinct_key(const Node* keys, const Node* key) {
  if (!key->is(Form::Constant) || failed()) return;
  u32 count = 0;
  for (const Node* earlier = keys->first; earlier; earlier = earlier->next) {
    if (++count > MAX_REGISTERS) return unsupported("a mapping pattern with so many keys");
    if (earlier->is(Form::Constant) && keep(equal(*vm, earlier->constant, key->constant)) == boolean(true)) {
      fail(keys->position(), "mapping pattern checks duplicate key (%r)", key->constant);
    }
  }
}

FN bool Parser::mapping_pattern(Activation& self) {
  BEGIN(Builder parts; Builder keys; bool has_rest);
  my.parts = begin_parts("match_mapping");
  my.keys = build(Form::Tuple, where());
  advance();
  while (!at(Symbol::CloseBrace) && !my.has_rest) {
    if ((my.has_rest = accept(Symbol::DoubleStar))) {
      if (at_soft_keyword('_')) fail_here();
      result = capture(my.keys.node->position(), expect_name(), nullptr);
    } else {
      CALL(start(Rule::closed_pattern));
      if (!result->is(Form::MatchValue)) {
        fail_here();
        return true;
      }
      check_distinct_key(my.keys.node, result->first);
      add(my.keys, result->first);
      expect(Symbol::Colon);
      CALL(start(Rule::pattern));
    }
    add(my.parts, result);
    if (!accept(Symbol::Comma)) break;
  }
  expect(Symbol::CloseBrace);
  result = finish_parts(my.parts, my.keys.node, make_constant(where(), boolean(my.has_rest)), nullptr);
  END;
}

// The class is self.node.
FN bool Parser::class_pattern(Activation& self) {
  BEGIN(Builder parts; Builder keywords; u32 positional_count);
  my.parts = begin_parts("match_class");
  my.keywords = build(Form::Tuple, where());
  advance();
  while (!at(Symbol::CloseParen) && !failed()) {
    if (at(Symbol::Name) && peek() == Symbol::Assign) {
      u32 count = 0;
      for (const Node* earlier = my.keywords.node->first; earlier; earlier = earlier->next) {
        if (++count > MAX_REGISTERS) unsupported("a class pattern with so many keywords");
        if (earlier->constant == token.interned->text)
          fail(where(), "attribute name repeated in class pattern: %s", earlier->constant);
      }
      add(my.keywords, make_constant(where(), token.interned->text));
      advance();
      advance();
    } else {
      if (my.keywords.last) fail(where(), "positional patterns follow keyword patterns");
      my.positional_count++;
    }
    CALL(start(Rule::pattern));
    add(my.parts, result);
    if (!accept(Symbol::Comma)) break;
  }
  expect(Symbol::CloseParen);
  result = finish_parts(my.parts, self.node, make_constant(where(), small_int(my.positional_count)), my.keywords.node);
  END;
}

}  // namespace snek::compiler
