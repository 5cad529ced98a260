// The instructions that call and return.
#pragma once

#include "vm/instructions/displays.h"
#include "vm/instructions/intrinsics.h"
#include "vm/ops/functions.h"

namespace snek {

// A LoadMethod that found no method leaves Empty in place of the self.
template <class Place>
INLINE bool lacks_self(const Step<Place>& step) {
  return step.instruction.op() == Op::CallMethod && step.b().is_empty();
}

INLINE Flow fast_call(FastStep& step, bool skips_self, bool has_keywords) {
  Value callee = step.b(-1);
  Flow flow = step.enter(callee, empty(), step.instruction.b() + skips_self, step.instruction.c() - skips_self,
                         step.into_a(Continuation::Store));
  return LIKELY(callee.is(Kind::Function)) && !has_keywords ? flow : Flow::CallValue;
}

template <class Generic>
INLINE Value generic_call(const Generic& step, u32 skipped, Value keyword_names) {
  OUT_OF_LINE;
  Args args = {&step.b(), step.instruction.c(), REGISTER_STRIDE};
  return invoke(step.vm, {step.b(-1), args.from(skipped), keyword_names}, step.into_a(Continuation::Store));
}

FAST_FORM(Call) { return fast_call(step, false, false); }
GENERIC_FORM(Call) { return generic_call(step, 0, empty_tuple()); }

FAST_FORM(CallMethod) { return fast_call(step, step.b().is_empty(), false); }
GENERIC_FORM(CallMethod) { return generic_call(step, step.b().is_empty(), empty_tuple()); }

FAST_FORM(CallKeywords) { return fast_call(step, false, true); }
GENERIC_FORM(CallKeywords) { return generic_call(step, 0, step.constant()); }

GENERIC_FORM(CallSpread) {
  OUT_OF_LINE;
  Call call = {step.b(-1), {}, empty_tuple()};
  CHECK(spread_arguments(vm, step.b(0), step.b(1), call));
  return invoke(vm, call, step.into_a(Continuation::Store));
}

// The tail of Flow::CallValue, which finds the Function or Builtin behind a class or a method.
INLINE Flow call_value(FastStep& step) {
  const Heap& heap = step.heap;
  auto& call = step.call;
  bool has_keywords = step.instruction.op() == Op::CallKeywords;
  bool constructs = call.callee.is(Kind::Class) && heap.is_current(call.callee);
  if (constructs) {
    View<Class> cls = heap.view<Class>(call.callee);
    Value initializer = cls.load(&Class::initializer);
    if (initializer.is(Kind::Function))
      call.self = call.callee, call.destination = step.into_a(Continuation::Initialize).bits;
    call.callee = initializer.is(Kind::Function) ? initializer : cls.load(&Class::constructor);
  }
  if (call.callee.is(Kind::Method)) {
    View<Method> method = heap.view<Method>(call.callee);
    call.self = method.load(&Method::self), call.callee = method.load(&Method::function);
    if (!call.callee.is(Kind::Function)) return has_keywords || constructs ? Flow::Generic : Flow::Native;
  }
  if (call.callee.is(Kind::Builtin) && !has_keywords)
    return call_intrinsic(step, heap.view<Builtin>(call.callee), call.base, call.count);
  if (!call.callee.is(Kind::Function)) return Flow::Generic;
  bool is_in_order =
      !has_keywords || has_keywords_in_order(heap, call.callee, step.constant(), call.count + !call.self.is_empty());
  return is_in_order ? Flow::EnterFunction : Flow::Generic;
}

// Fills in defaults, or gathers *args, for a call whose `count` arguments start at the register `base`.
INLINE bool try_bind(const FastStep& step, Value callee, u32 base, u32 count) {
  View<Function> function = step.heap.view<Function>(callee);
  View<Code> code = code_of(step.heap, function);
  u32 positional = code.load(&Code::positional_count);
  if (function.load(&Function::arity) != Function::NOT_SIMPLE) {
    u32 lacking = positional - count;
    if (count > positional || !has_defaults_for(step.heap, callee, lacking)) return false;
    View<Tuple> defaults = step.heap.view<Tuple>(function.load(&Function::defaults));
    step.load_registers(base + count, defaults, lacking, defaults.item_count() - lacking);
    return true;
  }
  Value rest = can_gather(code, count) ? try_gather(step, Kind::Tuple, base + positional, count - positional) : empty();
  if (!rest.is_empty()) step.reg(base + positional) = rest;
  return !rest.is_empty();
}

// Those of a frame that is about to begin, other than its parameters: see vm/reachability.h.
INLINE void clear_variables(const FastStep& step, View<Function> function, u32 base) {
  u32 index = code_of(step.heap, function).load(&Code::positional_count);
  NO_UNROLL
  for (index += function.load(&Function::arity) == Function::NOT_SIMPLE; index < function.load(&Function::frame_size);
       index++)
    step.reg(base + index) = small_int(0);
}

// The tail of Flow::EnterFunction. The new frame begins where the arguments lie, so they need not be copied.
INLINE Flow enter_function(FastStep& step) {
  auto [callee, self, base, count, destination_bits] = step.call;
  Destination destination(destination_bits);
  View<Function> function = step.heap.view<Function>(callee);
  Value code = function.load(&Function::code);
  u32 entry = function.load(&Function::entry), arity = function.load(&Function::arity);
  if (!self.is_empty()) base--, count++;
  if (!code.is_image() || !step.place.can_enter(base + function.load(&Function::frame_size))) return Flow::Generic;
  if (destination.continuation() == Continuation::Initialize) {
    self = try_new_instance(step.heap, self);
    if (self.is_empty()) return Flow::Generic;
    at(&step.reg(base), OWNER_SLOT) = self;
  }
  if (UNLIKELY(arity != count) && !try_bind(step, callee, base, count)) return Flow::Generic;
  if (UNLIKELY(step.heap.has_finalizers())) clear_variables(step, function, base);
  step.place.enter(base, destination, code.offset() + entry);
  at(step.place.frame, FUNCTION_SLOT) = callee;
  if (!self.is_empty()) step.reg(0) = self;
  return Flow::Jumped;
}

// What Flow::Native leads to: a shortcut to what invoke() would do with a native. It fails with nothing changed.
template <class Generic>
INLINE Value try_native_call(const Generic& step) {
  Vm& vm = step.vm;
  Value callee = step.b(-1);
  Args args = Args{&step.b(), step.instruction.c(), REGISTER_STRIDE}.from(lacks_self(step));
  Value direct = callee.is(Kind::Class) ? view<Class>(vm, callee)->constructor : callee;
  const Builtin* builtin = view<Builtin>(vm, direct);
  bool is_direct = direct.is(Kind::Builtin) && can_call_natively(builtin, args.count) &&
                   (builtin->receiver == Kind::Empty || (args.count && args[0].is(builtin->receiver)));
  if (UNLIKELY(step.place.window_limit & Heap::DIRTY) && has_overlays(vm)) is_direct = false;
  return step.store(is_direct ? run_native(vm, args, builtin->native) : call_native_in_place(vm, callee, args));
}

FAST_FORM(Return) {
  HotState& hot = step.place;
  Value result = step.a();
  ReturnAddress address = return_address_of(hot.frame);
  Destination destination = address.destination();
  Continuation continuation = destination.continuation();
  if (address.pc() & PRIVATE_PC) return Flow::Generic;
  if (UNLIKELY(continuation != Continuation::Store)) {
    if (continuation == Continuation::Discard || (continuation == Continuation::Branch && result.is(Kind::Bool))) {
      hot.leave(address);
      if (continuation == Continuation::Branch && result.as_bool() == destination.flag()) hot.jump(hot.last().jump());
      return Flow::Jumped;
    }
    if (continuation == Continuation::Initialize && result.is_none()) {
      result = at(hot.frame, OWNER_SLOT);
    } else if (continuation != Continuation::Operator || result == not_implemented()) {
      return Flow::Generic;
    }
  }
  hot.leave(address);
  step.reg(destination.target()) = result;
  return Flow::Jumped;
}
GENERIC_FORM(Return) {
  OUT_OF_LINE;
  return return_from_frame(vm, step.a(), step.instruction.a());
}

}  // namespace snek
