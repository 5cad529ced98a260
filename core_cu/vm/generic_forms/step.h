// The macros and helpers that define what instructions do. The other files of this folder give each opcode either a
// SIMPLE_FORM or a GENERIC_FORM.
//
// A simple form cannot fail and calls nothing, so the dispatch loop runs it directly. A generic form handles every case
// by calling into the core. It returns None, or fails having changed nothing. An opcode with a generic form may also
// have a fast form in vm/fast_forms/, and both must count the same steps.
#pragma once

#include "vm/calls/call.h"
#include "vm/hot_state.h"

namespace snek {

// Chooses among the overloads that the macros below define.
template <Op OP>
struct Opcode {};

// Gives access to the running instruction's operands. Place is HotState or StoredPlace. It holds the frame and the pc,
// which already points past the instruction.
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

// Applies the destination's Continuation to an instruction's result. For Branch and Truth, the result must be a Bool.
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

// A generic form is compiled twice. The dispatch loop inlines the part before OUT_OF_LINE, which avoids storing the
// HotState and making a call. If that copy fails in any way, generic_step() runs the whole instruction from the start.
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

// Calls the core, unless the inlined copy has just done so in vain. The steps of a call that defers must not count.
#define ASK_ONCE(call)                                                                             \
  ({                                                                                               \
    bool repeats_ = !Generic::IS_INLINED && step.vm.has_deferred && step.vm.checkpoints.is_none(); \
    Value answer_ = repeats_ ? defer() : (call);                                                   \
    if (repeats_ || answer_ == defer()) step.vm.has_deferred = Generic::IS_INLINED;                \
    answer_;                                                                                       \
  })

#define SIMPLE_FORM(name)                                             \
  template <class Place>                                              \
  INLINE void simple_form(Opcode<Op::name>, const Step<Place>& step); \
  GENERIC_FORM(name) {                                                \
    OUT_OF_LINE;                                                      \
    return simple_form(Opcode<Op::name>(), step), none();             \
  }                                                                   \
  template <class Place>                                              \
  INLINE void simple_form(Opcode<Op::name>, const Step<Place>& step)

}  // namespace snek
