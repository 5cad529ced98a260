// What the passes of the compiler share: error handling, scratch memory, interned names, tree nodes, and routines that
// nest without using the C++ stack.
//
// The first failure is recorded. After that, every function still returns something harmless, such as a spare node or
// word, and the pass stops at its next CALL. So call sites need not check for errors.
#pragma once

#include "compiler/compiler.h"
#include "compiler/tree.h"

namespace snek::compiler {

// The frame of one call of a routine. It does not move until the routine ends, so others may point into its locals.
struct Activation {
  static constexpr u32 LOCAL_WORDS = 14;
  Activation* caller;
  Node* node;
  const void* context;
  u32 argument;
  u16 resume_at;
  u8 routine;
  u8 first_free_register;
  u64 locals[LOCAL_WORDS];
};

// The core may not recurse, so a pass is made of routines: stackless coroutines that read like recursive functions.
//
//   FN bool Pass::routine(Activation& self) {
//     BEGIN(Node* item);                  // my.item is zeroed, and survives a CALL; C++ locals do not
//     CALL(expression(...));              // starts another routine, and goes on here once that has ended
//     END;
//   }
//
// A routine returns whether it has ended. A CALL may not appear inside a switch, or in the scope of an initialized
// local.
#define BEGIN(...)                                      \
  struct Locals {                                       \
    __VA_ARGS__;                                        \
  };                                                    \
  static_assert(sizeof(Locals) <= sizeof self.locals);  \
  Locals& my = *reinterpret_cast<Locals*>(self.locals); \
  switch (self.resume_at) {                             \
    case 0: my = Locals {                               \
      }
#define BEGIN_WITHOUT_LOCALS \
  switch (self.resume_at) {  \
    case 0:
#define END \
  }         \
  return true
#define CALL(...) CALL_NUMBERED(__COUNTER__ + 1, __VA_ARGS__)
#define CALL_NUMBERED(number, ...)                          \
  do {                                                      \
    __VA_ARGS__;                                            \
    if (running != &self || failed() || --calls_left < 0) { \
      self.resume_at = number;                              \
      return false;                                         \
      case number:;                                         \
    }                                                       \
  } while (false)

struct Compilation {
  static constexpr u32 MAX_DEPTH = 6000;

  Vm* vm;
  Text source;
  Value filename;
  CompileOptions options;
  Value failure;  // a Signal, once there is one
  // Whether the source assigns to any __class__. If so, its instances keep their attributes in dicts, so that their
  // class can be changed to any other.
  bool changes_classes;
  // Whether the source mentions f_locals. If so, its functions unbind all their variables as they start.
  bool inspects_frames;

  InternedString** buckets;
  u32 bucket_count, interned_count;
  u32 last_mark;

  // The pass that has begun but not ended, which has its own copy of this struct; and what the passes have made.
  Compilation* pass;
  Node* tree;
  Value code;

  i32 calls_left;  // before the pass lets compiling pause

  Activation* running;
  Activation* unused_activations;
  u32 depth;

  bool has_star_import, has_async;  // anywhere in the source

  Node* spare_node;
  InternedString* spare_string;

  INLINE bool failed() const { return failure.failed(); }

  // Returns the value. If that is a failure, it records it and returns None.
  FN Value keep(Value value);
  FN void fail_as(Type type, Position where, const char* format, Detail a = {}, Detail b = {}, Detail c = {});
  FN void fail(Position where, const char* format, Detail a = {}, Detail b = {});
  FN void unsupported(const char* what);

  // Zeroed, or null after a failure.
  FN void* allocate_zeroed(u64 bytes);
  template <class T>
  INLINE T* create(u64 count = 1) {
    return static_cast<T*>(allocate_zeroed(count * sizeof(T)));
  }
  template <class T>
  INLINE bool push(ScratchStack<T>& stack, const T& item) {
    if (UNLIKELY(stack.count == stack.capacity)) {
      void* moved = enlarge(stack.items, stack.capacity, sizeof(T));
      if (!moved) return false;
      stack.items = static_cast<T*>(moved);
    }
    stack.items[stack.count++] = item;
    return true;
  }

  FN InternedString* interned(Text text);
  FN InternedString* interned(const char* literal);
  FN InternedString* interned(TextBuilder& built);
  INLINE Text text(const InternedString* interned) const { return text_of(*vm, interned->text); }

  // A number that no InternedString::mark has yet.
  INLINE u32 fresh_mark() { return ++last_mark; }

  // Null children are left out.
  FN Node* make(Form form, Position where, Node* a = nullptr, Node* b = nullptr, Node* c = nullptr, Node* d = nullptr);
  FN Node* make_constant(Position where, Value value);
  FN Node* make_with_string(Form form, Position where, InternedString* interned, Node* child = nullptr);
  FN Node* make_helper_call(const char* helper, Position where, Node* a = nullptr, Node* b = nullptr,
                            Node* c = nullptr);
  FN Builder build(Form form, Position where, Node* child = nullptr);
  FN void add(Builder& parent, Node* child);

  // A Tuple of the constants of the children. A null parent has none.
  FN Value tuple_of_children(const Node* parent);

  FN void start_routine(u8 routine, Node* node, u32 argument = 0, const void* context = nullptr);
  FN void end_routine(Activation& ended);

 private:
  FN void* enlarge(const void* items, u32& capacity, u32 item_size);
  FN void rehash_strings();
};

// The passes, in order. Each call runs a few routines, so that compiling can pause, and returns whether the pass has
// ended. A pass leaves its failure in the Compilation.
constexpr i32 CALLS_AT_A_TIME = 64;
FN bool parse(Compilation& shared);
FN bool resolve_scopes(Compilation& shared);
FN bool generate(Compilation& shared);

// Replaces a node by a simpler one where its children, which are folded already, are constants.
FN void fold(Compilation& shared, Node* node);

// Replaces a `%` of a literal format and a tuple by an f-string, where that gives the same text.
FN void join_percent_format(Compilation& shared, Node* node);

// If this Call consumes a generator expression at once, replaces the generator with an inline loop.
FN void inline_generator(Compilation& shared, Node* call);

// Runs part of a pass, which has the methods begin() and run_some(). The pass lives in scratch memory, since it is too
// large for the device's stack.
template <class Pass>
INLINE bool continue_pass(Compilation& shared) {
  Pass* pass = static_cast<Pass*>(shared.pass);
  if (!pass) {
    if (!(pass = shared.create<Pass>())) return true;
    copy_words(static_cast<Compilation*>(pass), &shared, WORDS_OF<Compilation>);
    shared.pass = pass;
    pass->begin();
  }
  pass->vm = shared.vm, pass->calls_left = CALLS_AT_A_TIME;
  if (!pass->run_some()) return false;
  copy_words(&shared, static_cast<Compilation*>(pass), WORDS_OF<Compilation>);
  return true;
}

}  // namespace snek::compiler
