// What the forms of an instruction are written with.
//
// The other files of this folder give each opcode its meaning, in one of two ways.
//   SIMPLE_FORM   It cannot fail and calls nothing, so the dispatch loop runs it as it is.
//   GENERIC_FORM  It handles every case, by calling the core. It gives None, or a failure with nothing changed.
// Beside a generic form there may be a FAST_FORM, which tries the fast paths of vm/ops/ first. That calls no function,
// since on a GPU one call anywhere in the loop would make every instruction spill registers. Both count the same steps.
#pragma once

#include "vm/call.h"
#include "vm/hot_state.h"

namespace snek {

// Chooses among the overloads that the macros below define.
template <Op OP>
struct Opcode {};

// The running instruction's operands. The Place has the frame and the pc, which is past the instruction.
template <class Place>
struct Step {
  Vm& vm;
  Place& place;
  Instruction instruction;

  INLINE Value& reg(u32 index) const { return at(place.frame, i32(index)); }
  INLINE Value& a(i32 further = 0) const { return at(&reg(instruction.a()), further); }
  INLINE Value& b(i32 further = 0) const { return at(&reg(instruction.b()), further); }
  INLINE Value& c() const { return reg(instruction.c()); }
  INLINE Value constant(i32 further = 0) const { return {place.word(instruction.wide() + further)}; }
  INLINE Value near_constant() const { return {place.word(instruction.near_constant())}; }
  INLINE Value function() const { return at(place.frame, FUNCTION_SLOT); }

  INLINE void jump_if(bool condition) const {
    if (condition) place.jump(instruction.jump());
  }
  INLINE Destination into_a(Continuation continuation, bool flag = false) const {
    return {continuation, instruction.a(), flag};
  }
};

// The Place of an interpreter whose state is all in its Vm.
struct StoredPlace {
  Value* frame;
  const Instruction*& pc;

  INLINE u64 word(i32 distance) const { return pc[distance].bits; }
  INLINE void jump(i32 distance) const { pc += distance; }
};

// Does with an instruction's result what its continuation says. Where that is a truth, the result is a Bool by now.
template <class Place>
INLINE void deliver_to(const Step<Place>& step, Value result, Destination destination) {
  Value& target = step.reg(destination.target());
  switch (destination.continuation()) {
    case Continuation::Discard: break;
    case Continuation::Branch: step.jump_if(result.as_bool() == destination.flag()); break;
    case Continuation::Truth: target = boolean(result.as_bool() == destination.flag()); break;
    case Continuation::Callee: at(&target, -1) = result, target = empty(); break;
    case Continuation::Unpack: {
      // The prelude gives the right Tuple, but a program can tamper with the prelude.
      Items items = tuple_items(step.vm, result.is(Kind::Tuple) ? result : empty_tuple());
      for (u32 index = 0; index < step.instruction.c(); index++)
        at(&target, i32(index)) = index < items.length ? items[index] : none();
      break;
    }
    case Continuation::Next: target = result, step.jump_if(true); break;
    case Continuation::Redo: target = result, step.place.jump(-1); break;
    case Continuation::Repeat: step.place.jump(-1); break;
    default: target = result;
  }
}

// A generic form is compiled twice. The dispatch loop inlines it as far as its OUT_OF_LINE, which spares storing the
// HotState and a layer of calls. If that copy fails in any way, the instruction starts afresh in generic_step().
template <class Place, bool INLINED>
struct GenericStep : Step<Place> {
  static constexpr bool IS_INLINED = INLINED;

  INLINE Value globals() const { return view<Function>(this->vm, this->function())->globals; }

  // The result may be a failure, or a tail_call() whose own result is then delivered.
  INLINE Value deliver(Value result, Destination destination) const {
    if (LIKELY(!result.failed())) return deliver_to(*this, result, destination), none();
    return INLINED || result != signalling(Signal::TailCall) ? result : invoke_pending(this->vm, destination);
  }
  INLINE Value store(Value result) const { return deliver(result, this->into_a(Continuation::Store)); }
  INLINE Value discard(Value result) const { return deliver(result, Continuation::Discard); }
  INLINE Value branch(Value truth, bool wanted) const { return deliver(truth, {Continuation::Branch, 0, wanted}); }
};

#define GENERIC_FORM(name) \
  template <class Generic> \
  INLINE Value generic_form(Opcode<Op::name>, [[maybe_unused]] Vm& vm, [[maybe_unused]] const Generic& step)

// What follows this in a generic form is rare, or reads or moves frames, and is left out of the inlined copy.
#define OUT_OF_LINE \
  if (Generic::IS_INLINED) return defer()

// How a fast form ends.
enum class Flow : u32 {
  Next,     // it is done, and the block goes on
  Jumped,   // it is done, and ends the block
  Generic,  // no fast path applies
  Native,   // it is a call, and the callee may be a native
  // The rest is done by one of the tails that several opcodes share, which keeps the loop's machine code small.
  CallValue,
  Search,
  CompareObjects,
  OperatorMethod,
  EnterFunction,
  Resume,
};

// Why a dict or set is searched.
enum class Search : u32 {
  Load,           // R[a] = the value
  LoadMethod,     // as LoadMethod leaves a callable with no self; if it is absent, the class's method
  LoadOrDefault,  // dict.get()
  Replace,        // the value = R[a]
  Store,          // the same, and an absent key is inserted
  Test,           // Contains
  Add,            // SetAdd
  AddByCall,      // set.add()
};

struct FastStep : Step<HotState> {
  Heap heap;

  Value second;  // K or R[c], whichever the opcode has, so that a VARIANT can share a fast form

  // What a form hands to the tail that it names. Each field is set one by one, since nvcc would carry one that is
  // left unset round the loop in a register, and would load a whole struct's zeros from memory.
  struct {
    Search purpose;
    Value table, key, method;
  } search;
  struct {
    Value left, right;
    u32 condition;
    Name method;
  } operation;
  struct {
    Value callee, self;  // a `self` that is not Empty goes before the arguments
    u32 base, count;     // of the arguments
    u32 destination;
  } call;

  INLINE FastStep(Vm& vm, HotState& hot, Instruction instruction)
      : Step{vm, hot, instruction}, heap(vm, hot.heap, hot.image, hot.window_limit) {
    second.bits = search.table.bits = search.key.bits = search.method.bits = 0, search.purpose = Search::Load;
    operation.left.bits = operation.right.bits = operation.condition = 0, operation.method = Name();
    call.callee.bits = call.self.bits = call.base = call.count = call.destination = 0;
  }

  template <Op OP>
  INLINE void fetch_second() {
    if (info_of(OP).wide == WideRole::Constant) second = constant();
    if (info_of(OP).c == Role::In) second = c();
  }

  INLINE View<Function> running() const { return heap.view<Function>(function()); }
  // The first register at which another frame may begin.
  INLINE u32 free_register() const { return running().load(&Function::frame_size) + HEADER_WORDS; }

  INLINE Flow store(Value result) const { return a() = result, Flow::Next; }
  INLINE Flow store_unless_empty(Value result) const { return result.is_empty() ? Flow::Generic : store(result); }
  INLINE Flow store_method(Value method, Value self) const { return a(-1) = method, store(self); }
  INLINE Flow branch(bool jumps) const { return jump_if(jumps), Flow::Jumped; }

  INLINE Flow search_for(Search purpose, Value table, Value key, Value method = empty()) {
    return search = {purpose, table, key, method}, Flow::Search;
  }
  INLINE Flow enter(Value function, Value self, u32 base, u32 count, Destination destination) {
    return call = {function, self, base, count, destination.bits}, Flow::EnterFunction;
  }

  template <class T>
  INLINE void save_registers(Owned<T> object, u32 first, u32 count) const {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) object.set_item(index, reg(first + index));
  }
  template <class T>
  INLINE void load_registers(u32 first, View<T> object, u32 count, u32 skipped = 0) const {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) reg(first + index) = object.item(skipped + index);
  }
};

#define FAST_FORM(name) INLINE Flow fast_form(Opcode<Op::name>, FastStep& step)

// For the opcodes that have none.
template <Op OP>
INLINE Flow fast_form(Opcode<OP>, FastStep&) {
  return Flow::Generic;
}

#define SIMPLE_FORM(name)                                                                                        \
  template <class Place>                                                                                         \
  INLINE void simple_form(Opcode<Op::name>, const Step<Place>& step);                                            \
  FAST_FORM(name) { return simple_form(Opcode<Op::name>(), step), jumps(Op::name) ? Flow::Jumped : Flow::Next; } \
  GENERIC_FORM(name) {                                                                                           \
    OUT_OF_LINE;                                                                                                 \
    return simple_form(Opcode<Op::name>(), step), none();                                                        \
  }                                                                                                              \
  template <class Place>                                                                                         \
  INLINE void simple_form(Opcode<Op::name>, const Step<Place>& step)

}  // namespace snek
