// The warm forms that take more than one call of the core.
#include "vm/warm_step.h"

namespace snek {

// The native's first argument takes its place in the registers for the time of the call.
FN Value call_any_native(Vm& vm, Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  Value* first = above(frame, i32(instruction.b()));
  Value called = at(first, -1);
  u32 count = instruction.c();
  if (instruction.op() == Op::CallMethod && first->is_empty()) first = above(first, 1), count--;
  Value self = count ? *first : none();
  if (called.is(Kind::Method)) {
    self = view<Method>(vm, called)->self, called = view<Method>(vm, called)->function;
    first = above(first, -1), count++;
  }
  const Builtin* builtin = view<Builtin>(vm, called);
  if (!called.is(Kind::Builtin) || !is_warm(builtin, count)) return defer();
  if (!accepts_receiver(builtin->receiver, self) && !accepts_receiver(builtin->receiver, self = plain(vm, self)))
    return defer();
  Value covered = count ? *first : self;
  if (covered != self) *first = self;
  Value result = run_native(vm, {first, count, REGISTER_STRIDE}, builtin->native);
  if (UNLIKELY(result.failed()) && count) *first = covered;
  return result;
}

FN Value find_method(Vm& vm, Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  Value self = empty(), name = {pc[instruction.wide()].bits};
  Value found = TRY(get_attribute(vm, at(frame, i32(instruction.b())), name, &self));
  at(frame, i32(instruction.a()) - 1) = found, at(frame, i32(instruction.a())) = self;
  return found;
}

FN Value step_loop(Vm& vm, Value* frame, const Instruction* pc) {
  Instruction instruction = pc[-1];
  Value* state = above(frame, i32(instruction.b()));
  Cursor cursor = {at(state, 0), at(state, 1), at(state, 2)};
  Value second = empty();
  Value item = TRY(instruction.op() == Op::NextPair ? advance_pair(vm, cursor, second) : advance(vm, cursor));
  at(state, 0) = cursor.source, at(state, 1) = cursor.position, at(state, 2) = cursor.limit;
  if (item.is_empty()) return small_int(0);
  Value* target = above(frame, i32(second.is_empty() ? instruction.a() : pc[instruction.jump()].a()));
  *target = item;
  if (second.is_empty()) return small_int(instruction.jump());
  at(target, 1) = second;
  vm.fuel--;
  return small_int(instruction.jump() + 1);
}

FN Value find_global(Vm& vm, Value globals, Value name) {
  Value found = dict_get_name(vm, globals, name);
  return found.is_empty() ? dict_get_name(vm, vm.header().builtins, name) : found;
}

}  // namespace snek
