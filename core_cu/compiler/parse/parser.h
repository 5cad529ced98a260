// The parser: recursive descent, in routines that leave their node in `result`.
#pragma once

#include "compiler/parse/lexer.h"

namespace snek::compiler {

// clang-format off
#define SNEK_PARSER_RULES(X)                                                                                    \
  X(expression) X(expression_list) X(yield_expression) X(parenthesized) X(list_display) X(brace_display)        \
  X(comprehension) X(arguments) X(subscript) X(strings) X(field)                                                \
  X(module) X(block) X(simple_statements) X(expression_statement) X(annotated_assignment) X(keyword_statement)  \
  X(if_statement) X(loop_statement) X(try_statement) X(with_statement)                                          \
  X(definition) X(function) X(class_definition) X(lambda) X(parameters) X(annotation) X(type_parameters)        \
  X(type_alias) X(match_statement) X(pattern) X(closed_pattern) X(sequence_pattern) X(mapping_pattern)          \
  X(class_pattern)
// clang-format on

enum class Rule : u8 {
#define RULE(name) name,
  SNEK_PARSER_RULES(RULE)
#undef RULE
};

// The loosest operator that an expression may contain, and whether it may be starred.
// clang-format off
enum Level : u32 {
  NAMED, TEST, OR, AND, NOT, COMPARE, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, TERM, UNARY, POWER, PRIMARY,
  LEVEL_MASK = 15, STARRED = 16,
  MAY_YIELD = 32,  // only of an expression list
};
// clang-format on

struct Parser : Lexer {
  Token token;
  u32 token_index;
  Node* result;

  Scope* scope;                // of the innermost def, class or module
  InternedString* class_name;  // for mangling
  u32 last_frame_reader_line;  // of the latest name that is_frame_reader()
  bool annotations_as_text;
  bool past_future_imports;
  ScratchStack<Node*> pending_targets;

  // The state of the `case` that is being parsed.
  Builder captures;
  u64 captured;  // a bit for each of the captures that the pattern binds so far
  InternedString* irrefutable_name;

  FN void begin();
  FN bool run_some();

 private:
#define RULE(name) FN bool name(Activation& self);
  SNEK_PARSER_RULES(RULE)
#undef RULE

  INLINE void start(Rule rule, u32 argument = 0, Node* node = nullptr) { start_routine(u8(rule), node, argument); }
  INLINE bool finish(Node* node) {
    result = node;
    return true;
  }
  INLINE bool at(Symbol symbol) const { return token.symbol == symbol; }
  INLINE bool at_soft_keyword(u64 spelling) const { return at(Symbol::Name) && token.interned->spelling == spelling; }
  INLINE bool at_comprehension() const { return at(Symbol::For) || at(Symbol::Async); }
  INLINE Position where() const { return token.position(); }
  INLINE Node* absent() { return make(Form::Absent, where()); }

  // parser.cpp
  FN void advance();
  FN Symbol peek(u32 ahead = 1);
  FN bool accept(Symbol symbol);
  FN void expect(Symbol symbol, const char* message = nullptr);
  FN void expect_closing(Symbol closer, const Node* last);
  FN void fail_here();
  FN InternedString* expect_name();
  FN bool at_expression() const;
  FN InternedString* mangled(InternedString* name);
  FN Node* make_name(Position where, InternedString* name, Use use = LOAD);
  FN Node* make_assignment(const char* name, Node* value);
  FN Node* make_scoped(Form form, ScopeKind kind, Position where, InternedString* name);
  FN void bind_name(Node* name, Use use);
  FN Node* as_target(Node* target, Use use, bool may_be_comparison = false);
  FN const char* describe(const Node* node);

  // expressions.cpp and displays.cpp
  FN void start_expression(u32 level);
  FN Node* simple_atom();
  FN i32 accept_comparison();
  FN void check_argument(Builder& call, Node* argument, u32& seen);
  FN void check_keywords(const Node* call);
  FN Node* make_comprehension(Form form, Position where, Node* loop);
  FN void add_text(Builder& joined);
  FN u8 read_conversion();
  FN void reject_assignment(const Node* left);

  // statements.cpp and imports.cpp
  FN void start_statement();
  FN void start_block(const char* after, u32 line);
  FN void start_clause(const char* description);
  FN void return_final_expression(Node* last);
  FN bool at_statement_end() const;
  FN bool at_parenthesized_items();
  FN Node* declaration();
  FN InternedString* dotted_name();
  FN void list_import(Position where, u32 level, InternedString* module, Value names);
  FN Node* import_call(Position where, u32 level, InternedString* module, Value names);
  FN Node* import_statement();
  FN Node* from_import_statement();
  FN void enable_feature(InternedString* feature);
  FN Node* finish_namespace_body(Node* body, Builder prologue);

  // definitions.cpp
  FN u16 column_in_bytes();
  FN InternedString* docstring_of(const Node* body);
  FN Node* make_function(Node* function, Node* parameters, Node* body);
  FN Node* make_lazy_type(InternedString* name, Node* value);
  FN Node* type_parameter_tuple(const Node* generic);
  FN Node* finish_generic(Node* generic, Node* value);
  FN InternedString* text_of_tokens(u32 first, u32 end);
  FN void add_entry(Builder& dict, InternedString* key, Node* value);
  FN void complete_class_call(Node* call, Node* body, const Node* generic);

  // patterns.cpp
  FN Node* capture(Position where, InternedString* name, Node* pattern);
  FN Node* number_pattern();
  FN Node* dotted_value();
  FN void check_refutable(const Node* pattern);
  FN void check_distinct_key(const Node* keys, const Node* key);
  FN Builder begin_parts(const char* helper);
  FN Node* finish_parts(Builder parts, Node* a, Node* b, Node* c);
};

}  // namespace snek::compiler
