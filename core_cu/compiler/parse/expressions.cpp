// Operators, calls and subscripts, by precedence climbing.
#include "compiler/parse/parser.h"
#include "objects/numbers/number.h"

namespace snek::compiler {

// The parser converts a Symbol to an operator by its number, and the Relations follow the Comparisons.
INLINE constexpr bool stands_for(Symbol symbol, BinaryOp op) { return u32(symbol) == u32(op); }
INLINE constexpr bool stands_for(Symbol symbol, Comparison op) { return u32(symbol) - u32(Symbol::Less) == u32(op); }
static_assert(stands_for(Symbol::Plus, BinaryOp::Add) && stands_for(Symbol::Minus, BinaryOp::Subtract) &&
              stands_for(Symbol::Star, BinaryOp::Multiply) && stands_for(Symbol::Slash, BinaryOp::Divide) &&
              stands_for(Symbol::DoubleSlash, BinaryOp::FloorDivide) && stands_for(Symbol::Percent, BinaryOp::Modulo) &&
              stands_for(Symbol::Ampersand, BinaryOp::And) && stands_for(Symbol::Bar, BinaryOp::Or) &&
              stands_for(Symbol::Caret, BinaryOp::Xor) && stands_for(Symbol::ShiftLeft, BinaryOp::ShiftLeft) &&
              stands_for(Symbol::ShiftRight, BinaryOp::ShiftRight) && stands_for(Symbol::DoubleStar, BinaryOp::Power) &&
              stands_for(Symbol::At, BinaryOp::MatrixMultiply));
static_assert(stands_for(Symbol::Less, Comparison::Less) && stands_for(Symbol::LessEqual, Comparison::LessEqual) &&
              stands_for(Symbol::Equal, Comparison::Equal) && stands_for(Symbol::NotEqual, Comparison::NotEqual) &&
              stands_for(Symbol::Greater, Comparison::Greater) &&
              stands_for(Symbol::GreaterEqual, Comparison::GreaterEqual));
static_assert(IS == u32(Comparison::GreaterEqual) + 1);

// Returns a binary operator's precedence. For any other symbol it returns NAMED, which is lower than every operator's.
static FN Level level_of(Symbol symbol) {
  switch (symbol) {
    case Symbol::Plus:
    case Symbol::Minus: return SUM;
    case Symbol::Ampersand: return BIT_AND;
    case Symbol::Bar: return BIT_OR;
    case Symbol::Caret: return BIT_XOR;
    case Symbol::ShiftLeft:
    case Symbol::ShiftRight: return SHIFT;
    case Symbol::DoubleStar: return POWER;
    default: return symbol <= Symbol::At ? TERM : NAMED;
  }
}

// An atom of one token, or null.
FN Node* Parser::simple_atom() {
  Node* atom;
  switch (token.symbol) {
    case Symbol::Name: atom = make_name(where(), token.interned); break;
    case Symbol::Number: atom = make_constant(where(), token.constant); break;
    case Symbol::None: atom = make_constant(where(), none()); break;
    case Symbol::True: atom = make_constant(where(), boolean(true)); break;
    case Symbol::False: atom = make_constant(where(), boolean(false)); break;
    case Symbol::Ellipsis: atom = make_constant(where(), ellipsis()); break;
    case Symbol::Imaginary:
      atom = make_constant(where(), keep(make_float(*vm, 0.0)));
      atom = make_helper_call("complex", where(), atom, make_constant(where(), token.constant));
      break;
    case Symbol::String:
      if (peek() == Symbol::String || peek() == Symbol::FStringStart) return nullptr;
      atom = make_constant(where(), token.constant);
      break;
    default: return nullptr;
  }
  advance();
  return atom;
}

// Most expressions are one token, and need no routine.
FN void Parser::start_expression(u32 level) {
  Symbol next = peek();
  bool alone = next == Symbol::Comma || (next >= Symbol::CloseParen && next <= Symbol::Newline) ||
               next == Symbol::Colon || next == Symbol::Assign;
  if (!alone || !(result = simple_atom())) start(Rule::expression, level);
}

// Consumes a comparison operator and returns its Comparison or Relation, or returns -1.
FN i32 Parser::accept_comparison() {
  Symbol symbol = token.symbol;
  if (symbol >= Symbol::Less && symbol <= Symbol::GreaterEqual) {
    advance();
    return i32(symbol) - i32(Symbol::Less);
  }
  if (accept(Symbol::In)) return IN;
  if (accept(Symbol::Is)) return accept(Symbol::Not) ? IS_NOT : IS;
  if (symbol != Symbol::Not || peek() != Symbol::In) return -1;
  advance();
  advance();
  return NOT_IN;
}

FN bool Parser::expression(Activation& self) {
  const u32 level = self.argument & LEVEL_MASK;
  BEGIN(Position start; Node * left; Node * test; Builder chain; Symbol symbol; i32 relation);
  my.start = where();
  my.symbol = token.symbol;
  if (at(Symbol::Star) && (self.argument & STARRED)) {
    advance();
    CALL(start_expression(BIT_OR));
    return finish(make(Form::Starred, my.start, result));
  }
  if (at(Symbol::Lambda) && level <= TEST) {
    CALL(start(Rule::lambda));
    return true;
  }
  if (level <= NOT && accept(Symbol::Not)) {
    CALL(start_expression(NOT));
    my.left = make(Form::Not, my.start, result);
  } else if (level <= UNARY && (accept(Symbol::Minus) || accept(Symbol::Plus) || accept(Symbol::Tilde))) {
    CALL(start_expression(UNARY));
    my.left = make(Form::Unary, my.start, result);
    my.left->op = u8(my.symbol == Symbol::Minus  ? UnaryOp::Negative
                     : my.symbol == Symbol::Plus ? UnaryOp::Positive
                                                 : UnaryOp::Invert);
  } else if (level < PRIMARY && accept(Symbol::Await)) {
    CALL(start_expression(PRIMARY));
    my.left = make(Form::Await, my.start, result);
  } else {
    if (!(my.left = simple_atom())) {
      if (at(Symbol::String) || at(Symbol::FStringStart)) {
        CALL(start(Rule::strings));
      } else if (my.symbol >= Symbol::OpenParen && my.symbol <= Symbol::OpenBrace) {
        CALL(start(at(Symbol::OpenParen)     ? Rule::parenthesized
                   : at(Symbol::OpenBracket) ? Rule::list_display
                                             : Rule::brace_display));
      } else {
        fail_here();
        return true;
      }
      my.left = result;
    }
    for (;;) {
      if (accept(Symbol::Dot)) {
        my.left = make(Form::Attribute, {token.line, my.start.column}, my.left);
        my.left->interned = mangled(expect_name());
      } else if (at(Symbol::OpenParen)) {
        CALL(start(Rule::arguments, 0,
                   make(Form::Call, my.left->is(Form::Attribute) ? my.left->position() : my.start, my.left)));
        my.left = result;
      } else if (at(Symbol::OpenBracket)) {
        CALL(start(Rule::subscript));
        my.left = make(Form::Subscript, my.start, my.left, result);
      } else {
        break;
      }
    }
  }

  while (level_of(token.symbol) >= larger(level, u32(BIT_OR))) {
    my.symbol = token.symbol;
    advance();
    CALL(start_expression(my.symbol == Symbol::DoubleStar ? u32(UNARY) : level_of(my.symbol) + 1));
    my.left = make(Form::Binary, my.start, my.left, result);
    my.left->op = u8(my.symbol);
  }
  if (level <= COMPARE && (my.relation = accept_comparison()) >= 0) {
    my.chain = build(Form::Compare, my.start, my.left);
    do {
      CALL(start_expression(BIT_OR));
      add(my.chain, make(Form::Comparand, my.start, result));
      my.chain.last->op = u8(my.relation);
    } while ((my.relation = accept_comparison()) >= 0);
    my.left = my.chain.node;
  }
  while ((level <= AND && at(Symbol::And)) || (level <= OR && at(Symbol::Or))) {
    my.symbol = token.symbol;
    my.chain = build(at(Symbol::And) ? Form::And : Form::Or, my.start, my.left);
    while (accept(my.symbol)) {
      CALL(start_expression(my.symbol == Symbol::And ? NOT : AND));
      add(my.chain, result);
    }
    my.left = my.chain.node;
  }
  if (level <= TEST && accept(Symbol::If)) {
    CALL(start_expression(OR));
    my.test = result;
    if (!at(Symbol::Else) && !at(Symbol::Colon)) fail(my.start, "expected 'else' after 'if' expression");
    expect(Symbol::Else);
    CALL(start_expression(TEST));
    my.left = make(Form::Conditional, my.start, my.test, my.left, result);
  }
  if (level == NAMED && accept(Symbol::Walrus)) {
    if (!my.left->is(Form::Name) || my.left->parenthesized) {
      fail(my.start, "cannot use assignment expressions with %z", describe(my.left));
    }
    CALL(start_expression(TEST));
    my.left = make(Form::Named, my.start, result, as_target(my.left, STORE));
  }
  result = my.left;
  END;
}

// One expression, or a Tuple of several.
FN bool Parser::expression_list(Activation& self) {
  BEGIN(Position start; Builder tuple);
  if (at(Symbol::Yield) && (self.argument & MAY_YIELD)) {
    CALL(start(Rule::yield_expression));
    return true;
  }
  my.start = where();
  CALL(start_expression(self.argument));
  if (!at(Symbol::Comma)) return true;
  my.tuple = build(Form::Tuple, my.start, result);
  while (accept(Symbol::Comma) && at_expression()) {
    CALL(start_expression(self.argument));
    add(my.tuple, result);
  }
  result = my.tuple.node;
  END;
}

FN bool Parser::yield_expression(Activation& self) {
  BEGIN(Position start);
  my.start = where();
  advance();
  if (accept(Symbol::From)) {
    CALL(start_expression(TEST));
    return finish(make(Form::YieldFrom, my.start, result));
  }
  if (!at_expression()) return finish(make(Form::Yield, my.start, make_constant(my.start, none())));
  CALL(start(Rule::expression_list, TEST | STARRED));
  result = make(Form::Yield, my.start, result);
  END;
}

constexpr u32 SEEN_KEYWORD = 1, SEEN_MAPPING = 2;

FN void Parser::check_argument(Builder& call, Node* argument, u32& seen) {
  if (argument->is(Form::Keyword)) {
    seen |= SEEN_KEYWORD;
  } else if (argument->is(Form::DoubleStarred)) {
    seen |= SEEN_MAPPING;
  } else if (argument->is(Form::Starred)) {
    if (seen & SEEN_MAPPING)
      fail(argument->position(), "iterable argument unpacking follows keyword argument unpacking");
  } else if (at(Symbol::Assign)) {
    bool named = argument->is(Form::Constant) && (argument->constant.is_none() || argument->constant.is(Kind::Bool));
    fail(argument->position(),
         named ? "cannot assign to %z" : "expression cannot contain assignment, perhaps you meant \"==\"?",
         describe(argument));
  } else if (seen) {
    fail(where(), "positional argument follows keyword argument%z", seen & SEEN_MAPPING ? " unpacking" : "");
  }
  add(call, argument);
}

FN void Parser::check_keywords(const Node* call) {
  if (failed()) return;
  u32 mark = fresh_mark();
  for (Node* argument = call->second(); argument; argument = argument->next) {
    if (!argument->is(Form::Keyword)) continue;
    if (argument->interned->mark == mark)
      fail(argument->position(), "keyword argument repeated: %s", argument->interned->text);
    argument->interned->mark = mark;
  }
}

// Adds the arguments in parentheses to a Call that has only its callee.
FN bool Parser::arguments(Activation& self) {
  BEGIN(Builder call; Position start; InternedString * keyword; u32 seen; Form form);
  my.call = {self.node, self.node->first};
  advance();
  while (!at(Symbol::CloseParen)) {
    my.start = where();
    if (at(Symbol::Star) || at(Symbol::DoubleStar)) {
      my.form = at(Symbol::Star) ? Form::Starred : Form::DoubleStarred;
      advance();
      CALL(start_expression(TEST));
      result = make(my.form, my.start, result);
      if (at(Symbol::For)) fail(my.start, "iterable unpacking cannot be used in comprehension");
    } else if (at(Symbol::Name) && peek() == Symbol::Assign) {
      my.keyword = expect_name();
      advance();
      if (at(Symbol::Comma) || at(Symbol::CloseParen)) fail(my.start, "expected argument value expression");
      CALL(start_expression(TEST));
      result = make_with_string(Form::Keyword, my.start, my.keyword, result);
    } else {
      CALL(start_expression(NAMED));
      if (at_comprehension()) {
        CALL(start(Rule::comprehension, u32(Form::Yield), result));
        if (self.node->second() || at(Symbol::Comma)) fail(my.start, "Generator expression must be parenthesized");
      }
    }
    check_argument(my.call, result, my.seen);
    if (!accept(Symbol::Comma)) break;
  }
  expect_closing(Symbol::CloseParen, my.call.last);
  check_keywords(self.node);
  result = self.node;
  END;
}

// The key in square brackets.
FN bool Parser::subscript(Activation& self) {
  BEGIN(Builder keys; Builder slice; Position start; u32 bounds);
  advance();
  do {
    my.start = where();
    if (at(Symbol::Colon)) {
      result = make_constant(my.start, none());
    } else {
      CALL(start_expression(NAMED | STARRED));
    }
    if (at(Symbol::Colon)) {
      my.slice = build(Form::Slice, my.start, result);
      for (my.bounds = 1; my.bounds < 3; my.bounds++) {
        if (accept(Symbol::Colon) && at_expression()) {
          CALL(start_expression(TEST));
        } else {
          result = make_constant(my.start, none());
        }
        add(my.slice, result);
      }
      result = my.slice.node;
    }
    if (!my.keys.node && (at(Symbol::Comma) || result->is(Form::Starred))) my.keys = build(Form::Tuple, my.start);
    if (my.keys.node) add(my.keys, result);
  } while (accept(Symbol::Comma) && !at(Symbol::CloseBracket));
  expect_closing(Symbol::CloseBracket, result);
  if (my.keys.node) result = my.keys.node;
  END;
}

}  // namespace snek::compiler
