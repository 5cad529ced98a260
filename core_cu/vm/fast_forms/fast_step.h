// The macros and helpers that the fast forms use.
//
// A fast form takes an instruction's operands from the frame, tries the fast paths of vm/ops/ on them, and stores the
// result. It calls no function, since on a GPU one call anywhere in the loop would make every instruction spill.
//
// The .inc files of this folder are cases of the switch in vm/dispatch.h, and each case ends with one of the macros
// below. They are not functions that return what to do next, because nvcc does not turn such a result back into a
// direct jump, and testing the result slows the whole interpreter by a seventh. Initialize every variable that a
// try_x() function may leave unset, or nvcc will keep it in a register throughout the loop.
#pragma once

#include "vm/fast_forms/intrinsics.h"
#include "vm/generic_forms/step.h"
#include "vm/ops/iteration.h"
#include "vm/ops/protocols.h"

// clang-format off
#define NEXT { if (ONE_STEP) return Exit::Jumped; continue; }  // it is done, and the block goes on
#define JUMPED return Exit::Jumped                             // it is done, and ends the block
#define GENERIC return Exit::Generic                           // no fast path applies
#define NATIVE return Exit::Native                             // likewise, for a call whose callee may be a native

#define STORE(value) { step.a() = (value); NEXT }
#define STORE_UNLESS_EMPTY(value) { Value stored = (value); if (stored.is_empty()) GENERIC; STORE(stored) }
#define JUMP_IF(condition) { step.jump_if(condition); JUMPED; }

// Begins the form of an opcode and of its Const variant, in which `second` is R[c] or K.
#define WITH_SECOND_OPERAND(name) \
  case Op::name##Const: second = step.constant(); goto name##_form; \
  case Op::name: second = step.c(); name##_form:

// These jump to code that several opcodes share, which keeps the loop's machine code small.
#define SEARCH(why, where, what) { search.purpose = Search::why, search.table = where, search.key = what; goto search_table; }
#define CALL_OPERATOR(name, first, second) \
  { operation.method = name, operation.left = first, operation.right = second; goto call_operator_method; }
#define ENTER(function, receiver, first, given, destination) { \
  call.callee = function, call.self = receiver, call.base = first, call.count = given, call.bits = (destination).bits; \
  goto enter_function; }
#define RESUME(generator, continuation) \
  { call.callee = generator, call.bits = step.into_a(Continuation::continuation).bits; goto resume_generator; }
// clang-format on

namespace snek {

// How a block ended. Unless it is Jumped, the instruction before the pc has still to be run.
enum class Exit : u32 { Jumped, Generic, Native };

// Why a dict or set is searched.
enum class Search : u32 {
  Load,           // R[a] = the value
  LoadMethod,     // R[a - 1] = the value and R[a] = Empty; if the key is absent, load the class's method
  LoadOrDefault,  // dict.get()
  Replace,        // the value = R[a]
  Store,          // the same, and an absent key is inserted
  Test,           // Contains
  Add,            // SetAdd
  AddByCall,      // set.add()
};

// The arguments of the shared code that SEARCH, CALL_OPERATOR, ENTER and RESUME jump to.
struct SearchRequest {
  Search purpose;
  Value table, key;
  Value method;  // for LoadMethod
};
struct OperatorRequest {
  Value left, right;
  Name method;
};
struct CallRequest {
  Value callee, self;  // a `self` that is not Empty goes before the arguments
  u32 base, count;     // of the arguments
  u32 bits;            // of the Destination
};

struct FastStep : Step<HotState> {
  Heap heap;

  INLINE FastStep(Vm& vm, HotState& hot, Instruction instruction)
      : Step{vm, hot, instruction}, heap(vm, hot.heap, hot.image, hot.window_limit) {}

  INLINE View<Function> running() const { return heap.view<Function>(function()); }
  INLINE Value free_cell() const { return running().item(instruction.free_index()); }
  // The first register at which another frame may begin.
  INLINE u32 free_register() const { return running().load(&Function::frame_size) + HEADER_WORDS; }

  template <class T>
  INLINE void save_registers(Owned<T> object, u32 first, u32 count) const {
    object.set_each_item(0, count, [&](u32 index) INLINE_LAMBDA { return reg(first + index); });
  }
  template <class T>
  INLINE void load_registers(u32 first, View<T> object, u32 count, u32 skipped = 0) const {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) reg(first + index) = object.item(skipped + index);
  }

  // Returns a new Tuple or Array of the values in `count` registers, or Empty if the heap is full.
  INLINE Value try_gather(Kind kind, u32 first, u32 count) const {
    Value items = try_new_items(heap, kind, count);
    if (!items.is_empty()) save_registers(heap.own<Tuple>(items), first, count);
    return items;
  }
};

}  // namespace snek
