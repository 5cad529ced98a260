// Code generation.
//
// Registers are allocated as a stack: the variables, and then temporaries up to `unit.top`. A routine's temporaries are
// freed when it ends. An expression is given a destination register, which may be a variable, so only its last
// instruction may write there. A destination that is the topmost temporary counts as free until then, which keeps
// frames small and saves Moves.
//
// Definite assignment is tracked while the code is emitted. Each Label records the registers that are assigned at all
// the jumps to it.
#pragma once

#include "bytecode/instruction.h"
#include "compiler/compilation.h"

namespace snek::compiler {

// clang-format off
#define SNEK_EMITTER_ROUTINES(X)                                                                                  \
  X(unary_form) X(binary) X(subscript) X(short_circuit) X(comparison) X(conditional) X(named) X(field)            \
  X(branch) X(comparison_branch) X(sequence) X(growing_list) X(set_or_dict) X(joined) X(call) X(spread_call)      \
  X(function) X(inlined_scope) X(block) X(simple_statement) X(assignment) X(parallel_assignment) X(store)         \
  X(augmented_assignment) X(deletion) X(import_from) X(if_statement) X(while_loop) X(for_loop) X(async_for_loop)  \
  X(try_except) X(try_except_star) X(try_finally) X(with_statement) X(match) X(pattern) X(reduction)
// clang-format on

enum class Routine : u8 {
#define ROUTINE(name) name,
  SNEK_EMITTER_ROUTINES(ROUTINE)
#undef ROUTINE
};

constexpr u32 NO_REGISTER = ~u32(0);

// A jump target. A zeroed Label has not been placed, and nothing jumps to it yet.
struct Label {
  u64 assigned;  // as Unit::assigned, at every jump so far
  u32 place;     // once it is placed, its instruction; before, 1 + the latest jump to it
  bool placed;
};

// An instruction before assembly. Its constant, if it has one, is still an index.
struct IrInstruction {
  Op op;
  u8 a, b, c;
  i32 wide;
  u32 line : 31;
  u32 has_constant : 1;
  u32 handler;  // 1 + an index into Emitter::handlers, or 0
};

struct IrConstant {
  Value value;
  Op cached_for;  // the load whose cache precedes it; else Move
};

struct IrHandler {
  u64 assigned;  // on entry to the code that it guards
  u32 target;
  u32 outer;
  u8 exception_register;
  bool used;
  bool only_releases;  // it only releases a loop's iterator
};

enum class Exit : u8 { Fall, Raise, Return, Break, Continue };

// A statement that needs cleanup code when `return`, `break` or `continue` leaves it.
struct Region {
  enum Kind : u8 { Loop, Handling, StarHandling, With, AsyncWith, Finally };
  Region* outer;
  Label* end;            // of a loop; or the start of a `finally` body
  Label* next;           // of a loop
  const Variable* name;  // bound by `except ... as`
  u32 outer_handler;
  Kind kind;
  // The register of the saved exception or of __exit__. For Finally it holds the Exit, and the next one holds the value
  // to return.
  u8 base;
  bool releases;  // a loop whose iterator, in `base`, needs a DropIterator when it is left
  u8 exits;       // a bit for each Exit that passes through a `finally` body
};

// The Reduction whose loop is being written.
struct ReductionLoop {
  Label decided;         // by any() or all()
  u32 consumer_handler;  // guards the builtin's own work on an item
  Reducer reducer;
  u8 result;       // so far
  u8 in_consumer;  // whether an exception came from that work
  u8 missing;      // what the result of min() or max() is before the first item
};

// The state of the Code that is being emitted. Its entries on the Emitter's stacks lie above those of enclosing units.
struct Unit {
  Scope* scope;
  Region* region;
  ReductionLoop* loop_state;
  u64 assigned;   // a bit for each of the first 64 registers that surely holds a value here
  u64 deletable;  // those that some statement unbinds
  u32 first_instruction, first_constant, first_handler;
  u32 body_start;  // the instructions before it make cells and the generator
  u32 handler;
  u16 listed_count;
  u8 top, variable_count, frame_size;  // the second counts registers
  u8 first_plain;                      // the register after the parameters and cells
  u8 first_checked, after_checked;     // the registers that must start Empty
  u8 collection;                       // of the innermost comprehension
  bool reachable;
};

INLINE bool is_spilled(const Variable* owner) {
  return owner->flags & Variable::LISTED && owner->scope->unit->code_flags & Code::SPILLS;
}

// Whether a free variable gets a Cell of its own when its function is made. Only those of a fallback can.
INLINE bool is_copied(const Variable* variable) {
  return variable->flags & Variable::FREE && !(variable->owner->flags & Variable::CELL) &&
         variable->owner->scope->unit == variable->scope->parent->unit;
}

struct Emitter : Compilation {
  FN void begin();
  FN bool run_some();

 private:
  bool is_continuing;  // the running routine has stopped only to let compiling pause
  Unit unit;
  u32 line;
  Value finished_code;
  ScratchStack<IrInstruction> ir;
  ScratchStack<IrConstant> constants;
  ScratchStack<IrHandler> handlers;

#define ROUTINE(name) FN bool name(Activation& self);
  SNEK_EMITTER_ROUTINES(ROUTINE)
#undef ROUTINE

  // emitter.cpp
  FN void start(Routine routine, Node* node, u32 argument = 0, const void* context = nullptr);
  FN u32 reserve(u32 count = 1);
  INLINE void release(u32 first) { unit.top = u8(first); }
  FN void emit(Op op, u32 a = 0, u32 b = 0, u32 c = 0, i32 wide = 0);
  FN u32 constant_index(Value value, Op cached_for);
  FN void emit_with(Op op, u32 a, u32 b, u32 c, Value constant);
  FN void emit_named(Op op, u32 a, u32 b, Value name);
  FN void move(u32 destination, u32 source);
  FN void load_constant(u32 destination, Value value);
  FN u32 temporary_constant(Value value);
  FN void jump(Label& label, Op op = Op::Jump, u32 a = 0, u32 b = 0, u32 c = 0);
  FN void jump_comparing_constant(Label& label, u32 left, Value right, u32 condition);
  FN void place(Label& label);
  FN void place_loop_head(Label& label, const Label& entry);
  FN u32 open_handler(u32 exception_register);
  FN void close_handler(u32 handler);
  FN void place_handler(u32 handler);
  FN u32 open_helper_call(const char* helper);
  FN void close_call(u32 destination, u32 base);
  FN void call_helper(u32 destination, const char* helper, u32 a = NO_REGISTER, u32 b = NO_REGISTER,
                      u32 c = NO_REGISTER);

  // variables.cpp
  FN u32 register_of(const Node* node) const;
  FN void note_assigned(u32 index);
  FN u32 load_owner(const Variable* owner);
  FN void reset_variable(const Variable* variable, bool unbinds, bool makes_cell);
  FN void emit_free(Op op, u32 a, const Variable* variable);
  FN void check_bound(const Variable* owner);
  FN void load(u32 destination, const Variable* variable);
  FN void store_variable(const Variable* variable, u32 source);
  FN void delete_variable(const Variable* variable, bool must_be_bound);
  FN void load_namespace(u32 destination);
  FN void list_variable(Variable* variable);
  FN void assign_registers();
  FN void open_inlined_scope(Scope* scope);
  FN void close_inlined_scope(const Scope* scope);

  // expressions.cpp and displays.cpp
  FN void value(Node* node, u32 destination);
  FN u32 operand(Node* node);
  FN void start_branch(Node* test, bool truth, Label& label);
  FN void compare_into(u32 destination, u32 relation, u32 left, u32 right);
  FN void compare_and_jump(Label& label, bool truth, u32 relation, u32 left, u32 right);
  FN bool try_constant_branch(Label& label, bool truth, u32 relation, u32 left, const Node* right);
  FN void finish_call(const Node* call, u32 destination, u32 base, bool is_method);

  // reductions.cpp
  FN void begin_reduction(ReductionLoop& loop_state);
  FN void reduce(u32 item);
  FN void end_reduction(ReductionLoop& loop_state, u32 callee);
  FN void wrap_stop_iteration(const ReductionLoop& loop_state, u32 handler);
  FN void copy_variables(Scope* fallback);

  // functions.cpp
  FN void open_unit(Scope* scope);
  FN Value qualified_name(const Scope* scope);
  FN void begin_body();
  FN void end_body();
  FN void emit_return(u32 source);
  FN u32 begin_suspension();
  FN void end_suspension(u32 handler);
  FN void emit_yield(u32 destination, u32 source);
  FN void delegate(u32 destination, u32 iterator);
  FN void await(u32 destination, u32 awaitable, const char* helper = "await_iterator");

  // assemble.cpp
  FN Value assemble();
  FN Value listed_names(u16 wanted_flags);
  FN Value free_names();
  FN Value capture_table();
  FN Value handler_table(u32 shift);
  FN void write_instructions(Code* code, u32* lines);

  // finalizers.cpp
  FN void track_generator(const Node* statement);
  FN void track_delegator(const Node* iterable, u32 source, u32 iterator);
  FN bool may_abandon(const Node* iterable) const;
  FN bool saves_argument(const Node* call) const;
  FN bool may_abandon_argument(const Node* call) const;
  FN bool consumes_wrapper(const Node* call) const;
  FN u32 open_loop_handler(u32 cursor);
  FN bool is_guarded() const;

  // assignments.cpp
  FN void start_store(Node* target, u32 source);
  FN u32 consecutive_registers(const Node* targets) const;
  FN void unfold_tuple(Node* constant);

  // statements.cpp and exceptions.cpp
  FN void statement(Node* node);
  FN Label* direct_exit(const Node* body) const;
  FN void open_region(Region& region, Region::Kind kind, u32 base);
  FN void open_loop(Region& region, Label& end, Label& next);
  FN void check_exit(Exit exit, Position where);
  FN void leave(Exit exit, u32 returned = 0);
  FN void exit_context(const Region& region);
  FN void reraise_after_handling(u32 cleanup, u32 saved, u32 exception);
  FN void dispatch_exits(const Region& region, Label& end);
};

}  // namespace snek::compiler
