// Import statements, which become calls of the prelude and are listed in their scope.
#include "compiler/parse/parser.h"
#include "objects/containers/sequence.h"

namespace snek::compiler {

FN InternedString* Parser::dotted_name() {
  InternedString* first = expect_name();
  if (!at(Symbol::Dot)) return first;
  TextBuilder out(*vm);
  out.put(text(first));
  while (accept(Symbol::Dot)) {
    out.put(u32('.'));
    out.put(text(expect_name()));
  }
  return interned(out);
}

FN void Parser::list_import(Position where, u32 level, InternedString* module, Value names) {
  Value entry[] = {small_int(level), module->text, names};
  if (!scope->imports.node) scope->imports = build(Form::Group, where);
  add(scope->imports, make_constant(where, keep(make_tuple(*vm, entry, 3))));
}

FN Node* Parser::import_call(Position where, u32 level, InternedString* module, Value names) {
  list_import(where, level, module, names);
  Builder call = build(Form::Call, where, make_with_string(Form::Runtime, where, interned("import_module")));
  add(call, make_constant(where, module->text));
  add(call, make_helper_call("globals", where));
  add(call, make_constant(where, names));
  add(call, make_constant(where, small_int(level)));
  return call.node;
}

FN Node* Parser::import_statement() {
  Position start = where();
  Builder steps = build(Form::Block, start);
  advance();
  do {
    u32 first = token_index;
    Node* value = import_call(start, 0, dotted_name(), none());
    if (failed()) break;
    InternedString* name = tokens[first].interned;
    if (at(Symbol::As)) {
      for (u32 part = first + 2; part < token_index; part += 2) {
        value = make_helper_call("import_from", start, value, make_constant(start, tokens[part].interned->text));
      }
      advance();
      name = expect_name();
    }
    add(steps, make(Form::Assign, start, value, make_name(start, name, STORE)));
  } while (accept(Symbol::Comma));
  return steps.node;
}

FN void Parser::enable_feature(InternedString* feature) {
  Text name = text(feature);
  if (text_equals(name, "annotations")) {
    annotations_as_text = true;
  } else if (text_equals(name, "braces")) {
    fail(where(), "not a chance");
  } else if (text_equals(name, "barry_as_FLUFL")) {
    unsupported("from __future__ import barry_as_FLUFL");
  } else if (!text_equals(name, "division") && !text_equals(name, "print_function") &&
             !text_equals(name, "absolute_import") && !text_equals(name, "unicode_literals") &&
             !text_equals(name, "with_statement") && !text_equals(name, "generators") &&
             !text_equals(name, "nested_scopes") && !text_equals(name, "generator_stop")) {
    fail(where(), "future feature %s is not defined", feature->text);
  }
}

FN Node* Parser::from_import_statement() {
  Position start = where();
  advance();
  u32 level = 0;
  for (; at(Symbol::Dot) || at(Symbol::Ellipsis); advance()) level += at(Symbol::Dot) ? 1 : 3;
  InternedString* module = level && at(Symbol::Import) ? interned("") : dotted_name();
  bool is_future = !level && text_equals(text(module), "__future__");
  if (is_future && past_future_imports) fail(start, "from __future__ imports must occur at the beginning of the file");
  past_future_imports |= !is_future;
  expect(Symbol::Import);

  Builder names = build(Form::Group, start);
  if (at(Symbol::Star)) {
    if (scope->kind != ScopeKind::Module) fail(where(), "import * only allowed at module level");
    advance();
    has_star_import = true;
    add(names, make_constant(start, interned("*")->text));
    Node* imported = import_call(start, level, module, tuple_of_children(names.node));
    return make(Form::Discard, start, make_helper_call("import_star", start, imported, make(Form::Namespace, start)));
  }
  Builder statement = build(Form::ImportFrom, start);
  bool enclosed = accept(Symbol::OpenParen);
  do {
    if (names.last && at(Symbol::Newline)) fail(where(), "trailing comma not allowed without surrounding parentheses");
    InternedString* name = expect_name();
    if (is_future) enable_feature(name);
    add(names, make_constant(start, name->text));
    Node* target = make_name(start, accept(Symbol::As) ? expect_name() : name, STORE);
    add(statement, make(Form::Pair, start, make_constant(start, mangled(name)->text), target));
  } while (accept(Symbol::Comma) && !(enclosed && at(Symbol::CloseParen)));
  if (enclosed) expect(Symbol::CloseParen);
  Node* imported = import_call(start, level, module, tuple_of_children(names.node));
  if (failed()) return spare_node;
  imported->next = statement.node->first;
  statement.node->first = imported;
  return statement.node;
}

}  // namespace snek::compiler
