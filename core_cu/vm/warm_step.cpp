// The warm form of instructions: one call of the core, with no frames touched. See hot_loop.h.
#include "objects/class.h"
#include "objects/dict.h"
#include "objects/iteration.h"
#include "objects/protocol.h"
#include "vm/attributes.h"
#include "vm/call.h"
#include "vm/intrinsics.h"
#include "vm/operations.h"

namespace snek {

// The native's first argument takes its place in the registers for the time of the call.
FN i32 warm_call(Vm& vm, Value* frame, Instruction instruction) {
  Value* first = above(frame, i32(instruction.b()));
  Value called = at(first, -1);
  u32 count = instruction.c();
  if (instruction.op() == Op::CallMethod && first->is_empty()) first = above(first, 1), count--;
  Value self = count ? *first : none();
  if (called.is(Kind::Class)) {
    called = view<Class>(vm, called)->constructor;
  } else if (called.is(Kind::Method)) {
    self = view<Method>(vm, called)->self, called = view<Method>(vm, called)->function;
    first = above(first, -1), count++;
  }
  if (!called.is(Kind::Builtin)) return NOT_WARM;
  const Builtin* builtin = view<Builtin>(vm, called);
  if (count < builtin->fewest || count > builtin->most || !builtin->native) return NOT_WARM;
  if (Intrinsic(builtin->intrinsic) == Intrinsic::NeedsFrames) return NOT_WARM;
  if (!accepts_receiver(builtin->receiver, self) && !accepts_receiver(builtin->receiver, self = plain(vm, self)))
    return NOT_WARM;
  Value covered = count ? *first : self;
  if (covered != self) *first = self;
  Value result = run_native(vm, {first, count, REGISTER_STRIDE}, builtin->native);
  if (UNLIKELY(result.failed())) {
    if (count) *first = covered;
    return NOT_WARM;
  }
  at(frame, i32(instruction.a())) = result;
  return 0;
}

static FN i32 warm_next(Vm& vm, Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  Value* state = above(frame, i32(instruction.b()));
  Cursor cursor = {at(state, 0), at(state, 1), at(state, 2)};
  Value second = empty();
  Value item = instruction.op() == Op::NextPair ? advance_pair(vm, cursor, second) : advance(vm, cursor);
  if (item.failed()) return NOT_WARM;
  at(state, 0) = cursor.source, at(state, 1) = cursor.position, at(state, 2) = cursor.limit;
  if (item.is_empty()) return 0;
  Value* target = above(frame, i32(second.is_empty() ? instruction.a() : pc[instruction.jump()].a()));
  *target = item;
  if (second.is_empty()) return instruction.jump();
  at(target, 1) = second;
  vm.fuel--;
  return instruction.jump() + 1;
}

static FN i32 warm_method(Vm& vm, Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  Value self = empty(), name = {pc[instruction.wide()].bits};
  Value found = get_attribute(vm, at(frame, i32(instruction.b())), name, &self);
  if (found.failed()) return NOT_WARM;
  at(frame, i32(instruction.a()) - 1) = found, at(frame, i32(instruction.a())) = self;
  return 0;
}

// After a call, little but the instruction is still needed, so little is saved around it.
FN i32 warm_step(Vm& vm, Value* frame, const Instruction* pc) {
#define R(index) at(frame, i32(instruction.index()))
#define K(distance) (Value{pc[instruction.distance()].bits})
  Instruction instruction = pc[-1];
  Value* target = &R(a);
  Value result;
  switch (instruction.op()) {
    case Op::LoadGlobal:
      result = dict_get_name(vm, function_of(vm, frame)->globals, K(wide));
      if (result.is_empty()) result = dict_get_name(vm, vm.header().builtins, K(wide));
      if (result.is_empty()) return NOT_WARM;
      break;
    case Op::StoreGlobal:
      return dict_set(vm, function_of(vm, frame)->globals, K(wide), *target).failed() ? NOT_WARM : 0;
    case Op::GetAttribute: result = get_attribute(vm, R(b), K(wide), nullptr); break;
    case Op::SetAttribute: return NOT_WARM;
    case Op::LoadMethod: return warm_method(vm, frame, pc);
    case Op::GetItem:
    case Op::GetItemConst: result = get_item(vm, R(b), instruction.op() == Op::GetItem ? R(c) : K(wide)); break;
    case Op::SetItem: return set_item(vm, R(b), R(c), *target).failed() ? NOT_WARM : 0;
    case Op::ListAppend: return list_append(vm, R(b), *target).failed() ? NOT_WARM : 0;
    case Op::Next:
    case Op::NextPair: return warm_next(vm, frame, pc);
    case Op::Not:
    case Op::Contains:
      result = instruction.op() == Op::Not ? truth_of(vm, R(b)) : contains(vm, R(c), R(b));
      if (!result.failed() && (instruction.op() == Op::Not || instruction.wide())) result = boolean(!result.as_bool());
      break;
    case Op::JumpIf:
      result = truth_of(vm, *target);
      return result.failed() ? NOT_WARM : result.payload() == instruction.c() ? instruction.jump() : 0;
    case Op::Compare:
      result = compare(vm, comparison_of(instruction.wide()), R(b), R(c));
      if (!result.is(Kind::Bool)) return NOT_WARM;
      break;
    case Op::JumpCompare:
    case Op::JumpCompareConst:
      result = compare(vm, comparison_of(instruction.c()), *target,
                       instruction.op() == Op::JumpCompare ? R(b) : K(near_constant));
      return !result.is(Kind::Bool)                              ? NOT_WARM
             : result.as_bool() == truth_wanted(instruction.c()) ? instruction.jump()
                                                                 : 0;
    default: result = try_builtin_operator(vm, frame, pc);
  }
  if (result.failed()) return NOT_WARM;
  *target = result;
  return 0;
#undef R
#undef K
}

}  // namespace snek
