// The warm form of instructions: one call of the core, with no frames touched. See hot_loop.h.
//
// The choice of that call is inlined in each port, since on the device a function between the two would save and
// restore a dozen registers.
#pragma once

#include "objects/protocol.h"
#include "objects/set.h"
#include "objects/strings.h"
#include "vm/attributes.h"
#include "vm/call.h"
#include "vm/hot_state.h"
#include "vm/intrinsics.h"
#include "vm/operations.h"

namespace snek {

constexpr i32 NOT_WARM = INT32_MIN;

// warm_calls.cpp. Each does the instruction before `pc`, and gives its result, or fails with nothing changed.
FN Value call_any_native(Vm& vm, Value* frame, const Instruction* pc);
FN Value find_method(Vm& vm, Value* frame, const Instruction* pc);
FN Value step_loop(Vm& vm, Value* frame, const Instruction* pc);  // gives the distance to jump
FN Value find_global(Vm& vm, Value globals, Value name);          // or Empty

INLINE bool is_warm(const Builtin* builtin, u32 count) {
  return count >= builtin->fewest && count <= builtin->most && builtin->native &&
         Intrinsic(builtin->intrinsic) != Intrinsic::NeedsFrames;
}

INLINE Value warm_call(Vm& vm, const Hot& hot, Instruction instruction) {
  Value* first = above(hot.frame, i32(instruction.b()));
  Value called = at(first, -1);
  u32 count = instruction.c();
  if (instruction.op() == Op::CallMethod && first->is_empty()) first = above(first, 1), count--;
  if (called.is(Kind::Class)) called = hot.view<Class>(called)->constructor;
  const Builtin* builtin = hot.view<Builtin>(called);
  bool direct = called.is(Kind::Builtin) && is_warm(builtin, count) &&
                (builtin->receiver == Kind::Empty || (count && first->is(builtin->receiver)));
  if (!direct) return call_any_native(vm, hot.frame, hot.next());
  return run_native(vm, {first, count, REGISTER_STRIDE}, builtin->native);
}

// Tries the last instruction, and gives the distance to jump, or NOT_WARM.
INLINE i32 warm_step(Vm& vm, const Hot& hot, bool calls) {
#define R(index) at(hot.frame, i32(instruction.index()))
#define K(distance) (Value{hot.word(instruction.distance())})
#define DONE_BY(call) return (call).failed() ? NOT_WARM : 0;
  Instruction instruction = hot.last();
  Op op = instruction.op();
  Value result;
  switch (calls ? Op::Call : op) {
    case Op::Call: result = warm_call(vm, hot, instruction); break;
    case Op::LoadGlobal:
      result = find_global(vm, hot.function()->globals, K(wide));
      if (result.is_empty()) return NOT_WARM;
      break;
    case Op::StoreGlobal: DONE_BY(dict_set(vm, hot.function()->globals, K(wide), R(a)))
    case Op::GetAttribute: result = get_attribute(vm, R(b), K(wide), nullptr); break;
    case Op::SetAttribute: return NOT_WARM;
    case Op::LoadMethod: DONE_BY(find_method(vm, hot.frame, hot.next()))
    case Op::GetItem:
    case Op::GetItemConst: result = get_item(vm, R(b), op == Op::GetItem ? R(c) : K(wide)); break;
    case Op::SetItem: DONE_BY(set_item(vm, R(b), R(c), R(a)))
    case Op::DeleteItem: DONE_BY(delete_item(vm, R(b), R(c)))
    case Op::ListAppend: DONE_BY(list_append(vm, R(b), R(a)))
    case Op::SetAdd: DONE_BY(set_add(vm, R(b), R(a)))
    case Op::BuildString: result = concatenate(vm, &R(b), instruction.c(), REGISTER_STRIDE); break;
    case Op::Format:
      result = format_natively(vm, R(b), instruction.wide() & 255, instruction.wide() & HAS_SPEC ? R(c) : empty_str());
      break;
    case Op::Next:
    case Op::NextPair:
      result = step_loop(vm, hot.frame, hot.next());
      return result.failed() ? NOT_WARM : i32(result.as_int());
    case Op::Not:
    case Op::Contains:
      result = op == Op::Not ? truth_of(vm, R(b)) : contains(vm, R(c), R(b));
      if (!result.failed() && (op == Op::Not || instruction.wide())) result = boolean(!result.as_bool());
      break;
    case Op::JumpIf:
      result = truth_of(vm, R(a));
      return result.failed() ? NOT_WARM : result.payload() == instruction.c() ? instruction.jump() : 0;
    case Op::Compare:
      result = compare(vm, comparison_of(instruction.wide()), R(b), R(c));
      if (!result.is(Kind::Bool)) return NOT_WARM;
      break;
    case Op::JumpCompare:
    case Op::JumpCompareConst:
      result = compare(vm, comparison_of(instruction.c()), R(a), op == Op::JumpCompare ? R(b) : K(near_constant));
      if (!result.is(Kind::Bool)) return NOT_WARM;
      return result.as_bool() == truth_wanted(instruction.c()) ? instruction.jump() : 0;
    default: result = try_builtin_operator(vm, hot.frame, hot.next());
  }
  if (result.failed()) return NOT_WARM;
  R(a) = result;
  return 0;
#undef R
#undef K
#undef DONE_BY
}

}  // namespace snek
