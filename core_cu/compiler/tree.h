// The syntax tree, and the scopes and variables that are attached to it. All of it lives in scratch memory.
//
// The parser desugars much of Python into fewer forms: `def`, `class` and `import` become assignments of calls, and a
// comprehension becomes nested loops. The comment on each Form lists its children, in the order in which they are
// evaluated, with optional ones in square brackets.
#pragma once

#include "memory/layout.h"

namespace snek::compiler {

struct Scope;
struct Variable;

// Up to eight ASCII characters as one number, so that short names can be compared and switched on.
#define SPELLING(literal)                                                                                  \
  (SPELLING_AT(literal, 0) | SPELLING_AT(literal, 1) | SPELLING_AT(literal, 2) | SPELLING_AT(literal, 3) | \
   SPELLING_AT(literal, 4) | SPELLING_AT(literal, 5) | SPELLING_AT(literal, 6) | SPELLING_AT(literal, 7))
#define SPELLING_AT(literal, index) (u64((literal "\0\0\0\0\0\0\0")[index]) << 8 * index)

// An interned name or string constant. Equal strings share one InternedString.
struct InternedString {
  Value text;
  u64 spelling;  // its SPELLING, or 0 if it has none
  InternedString* next_in_bucket;
  Variable* variable;  // in the innermost open scope that mentions it
  u32 hash;
  u32 is_bound : 1;  // whether the source binds this name anywhere
  u32 mark : 31;     // for finding duplicates: see Compilation::fresh_mark()
};

// Whether it is the name of a builtin that reads its caller's variables.
INLINE bool is_frame_reader(const InternedString* name) {
  switch (name->spelling) {
    case SPELLING("dir"):
    case SPELLING("vars"):
    case SPELLING("eval"):
    case SPELLING("exec"):
    case SPELLING("locals"): return true;
    default: return false;
  }
}

enum class Form : u8 {
  Absent,  // stands for an optional child
  // Expressions.
  Constant,       // .constant
  Name,           // .interned, and .variable once scopes are known; op is a Use
  Runtime,        // .interned: a global of the prelude
  Namespace,      // the mapping that holds the names of this module or class body
  Qualname,       // of the class whose body this is
  Attribute,      // object; .interned
  Subscript,      // object, key
  Slice,          // start, stop, step
  Binary,         // left, right; op is a BinaryOp
  Unary,          // operand; op is a UnaryOp
  Not,            // operand
  And,            // operands...
  Or,             // operands...
  Compare,        // left, Comparands...
  Conditional,    // test, then, otherwise
  Named,          // value, target
  Call,           // callee, arguments...; op is 1 if it stands for a generator expression
  Tuple,          // items...
  List,           // items...
  Set,            // items...
  Dict,           // Pairs and DoubleStarreds...
  Joined,         // the Constants and Fields of an f-string...
  Field,          // value, [spec]; op is the conversion
  Function,       // defaults, keyword defaults, annotations, Group of parameters, body; .scope
  Comprehension,  // For; .scope; op is the Form of its result
  Reduction,      // callee or Absent, fallback Function or Absent, For; .scope; op is a Reducer
  Generic,        // Assigns of type parameters..., value; .scope
  Iterate,        // iterable
  Yield,          // value; op is 1 for the item of a generator expression
  YieldFrom,      // iterable
  Await,          // awaitable
  // Parts of other nodes.
  Group,          // anything...
  Comparand,      // right; op is a Comparison or a Relation
  Pair,           // key, value
  Keyword,        // value; .interned
  Starred,        // value
  DoubleStarred,  // value
  Except,         // class, Name, body
  Case,           // Group of the Names that it captures, pattern, guard, body
  // Statements.
  Block,       // statements...; op is 1 if semicolons separate them
  Discard,     // expression; op is 1 if the source has it as a statement
  Assign,      // value, targets...
  Augment,     // target, value; op is a BinaryOp
  Declare,     // Names... whose Use says what is declared
  Delete,      // target
  ImportFrom,  // module, Pairs of a Constant and a Name...
  If,          // test, body, test, body..., [otherwise]
  While,       // test, body, [otherwise]
  For,         // iterable, target, body, [otherwise]; op is an AsyncKind
  Collect,     // an item or Pair for the innermost comprehension; op is the Form of its result
  Break,
  Continue,
  Return,   // [value]
  Raise,    // [exception, [cause]]
  Try,      // body, otherwise, Excepts...
  TryStar,  // likewise
  Finally,  // body, final body
  With,     // manager, target, body; op is an AsyncKind
  Match,    // subject, Cases...
  // Patterns.
  MatchValue,  // value; op is a Comparison or a Relation
  MatchAs,     // [pattern]; op is 0, or 1 + the place of the name among the Case's
  MatchOr,     // patterns...
  MatchParts,  // Group of a Runtime and its further arguments, patterns... for the parts that it returns
};

enum Use : u8 { LOAD, STORE, DELETE, PARAMETER, DECLARE_GLOBAL, DECLARE_NONLOCAL };
enum Relation : u8 { IS = 6, IS_NOT, IN, NOT_IN };           // these follow the Comparisons
enum AsyncKind : u8 { SYNCHRONOUS, ASYNC, ASYNC_ITERATOR };  // the last: __aiter__ was called already

// The builtin that consumes an inlined generator expression. Gather collects the items in a list.
enum class Reducer : u8 { Gather, Sum, Min, Max, Any, All };

struct Position {
  u32 line, column;
};

struct Node {
  Form form;
  u8 op;
  u16 column;
  u32 line : 24;
  u32 parenthesized : 1;
  u32 has_walrus : 1;  // it or a descendant
  u32 suspends : 1;    // it or a descendant is a yield or an await
  u32 resolved : 1;    // its names have their Variables
  u32 irrefutable : 1;
  u32 is_super : 1;       // a Call of super() that was given its two arguments
  u32 is_folded_set : 1;  // a Call of set() on a constant frozenset
  Node* first;
  Node* next;
  union {
    Value constant;
    InternedString* interned;
    Variable* variable;
    Scope* scope;
  };

  INLINE bool is(Form wanted) const { return form == wanted; }
  INLINE bool is_sequence() const { return form == Form::Tuple || form == Form::List; }
  INLINE Position position() const { return {line, column}; }
  INLINE Node* second() const { return first->next; }
  INLINE Node* third() const { return first->next->next; }
  INLINE Node* fourth() const { return third()->next; }
  INLINE u32 child_count() const {
    u32 count = 0;
    NO_UNROLL for (const Node* child = first; child; child = child->next) count++;
    return count;
  }
};

// A node that is being given children.
struct Builder {
  Node* node;
  Node* last;
};

enum class Storage : u8 {
  Local,  // the register of its owner, which may hold a Cell
  Free,
  Global,
  Namespace,
  NamespaceOrFree,     // in a class body: read from the namespace if it is there
  EnclosingNamespace,  // of the class around a lazily evaluated type expression
};

// A name, as one scope sees it.
struct Variable {
  InternedString* name;
  Scope* scope;
  Variable* next;      // in its scope, in order of first mention
  Variable* shadowed;  // the same name in the next open scope
  Variable* outer;     // the same name in the parent scope, if that matters
  Variable* owner;     // the variable that owns the register or Cell for this name; null for a global
  u16 flags;
  Storage storage;
  // If the variable is its own owner, this is its register, or its index among the spilled variables. Otherwise it is
  // its index among the function's cells.
  u16 index;

  static constexpr u16 USED = 1, BOUND = 2, IS_PARAMETER = 4, GLOBAL = 8, NONLOCAL = 16, DELETED = 32;
  static constexpr u16 WALRUS = 64;       // an expression may assign it
  static constexpr u16 READ_EARLY = 128;  // used before its first binding
  static constexpr u16 INHERITED = 256;   // an inner scope mentions it
  static constexpr u16 CELL = 512, FREE = 1024;
  static constexpr u16 LISTED = 2048;  // among the Code's local_names
  static constexpr u16 COPIED = 4096;  // its owner is outside a fallback, which may have a copy of it
};

// The last two have no Code of their own: their variables are temporaries of the enclosing one.
enum class ScopeKind : u8 { Module, Class, Function, GeneratorExpression, Comprehension, TypeParameters };

struct Scope {
  Scope* parent;
  Scope* unit;  // the nearest one that has a Code: maybe itself
  Scope* next;  // parents come before their children
  Variable* variables;
  Variable* last_variable;
  Variable* class_namespace;  // of a lazy type expression within a class
  union {
    InternedString* name;     // of a scope that has a Code
    const char* description;  // of an inlined comprehension
  };
  InternedString* doc;
  const Node* target;  // the Name that a `def` or `class` binds
  Value qualname;
  Builder imports;     // Constants
  Builder attributes;  // Constants
  u32 first_line;
  u16 first_column;
  u16 code_flags;
  u16 positional_count, positional_only_count, keyword_only_count;
  u16 depth;
  u16 free_count;
  ScopeKind kind;
  u8 first_copy;         // of a fallback: the parent's register for the first Cell that is made for it
  bool is_fallback : 1;  // the generator expression that a Reduction gives to a callee that is not the builtin
  bool in_fallback : 1;  // it is one, or is inside one
  bool is_lazy_type : 1;
  bool has_annotations : 1;
  bool reads_frame : 1;  // it mentions locals(), eval() or the like

  INLINE bool is_inlined() const { return kind >= ScopeKind::Comprehension; }
  INLINE bool is_function() const { return kind == ScopeKind::Function || kind == ScopeKind::GeneratorExpression; }
  INLINE bool is_comprehension() const {
    return kind == ScopeKind::Comprehension || kind == ScopeKind::GeneratorExpression;
  }
};

}  // namespace snek::compiler
