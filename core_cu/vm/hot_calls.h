// The quick forms of calls, returns and generators. Each says whether it applied; if not, it has changed nothing.
#pragma once

#include "vm/arithmetic.h"
#include "vm/hot_containers.h"
#include "vm/intrinsics.h"

namespace snek {

INLINE bool quick_extreme(Value* args, u32 count, u32 better, Value& best) {
  NO_UNROLL
  for (u32 index = 1; index < count; index++) {
    Value other = at(args, i32(index));
    u32 order = quick_order(other, best);
    if (!order) return false;
    if (order == better) best = other;
  }
  return count > 1;
}

INLINE bool quick_range(Vm& vm, const Hot& hot, Value* args, u32 count, Value& result) {
  Value start = count > 1 ? result : small_int(0), stop = count > 1 ? at(args, 1) : result;
  if (count > 2 || !both_ints(start, stop)) return false;
  result = hot.allocate(vm, Kind::Range, WORDS_OF<Range>);
  if (result.is_empty()) return false;
  Range* range = hot.own<Range>(result);
  range->start = start, range->stop = stop, range->step = small_int(1);
  return true;
}

// float("inf") is how programs write infinity.
INLINE bool quick_float(const Hot& hot, Value& result) {
  constexpr u64 INF = 'i' | 'n' << 8 | 'f' << 16, MINUS_INF = '-' | INF << 8;
  if (is_exact_double(result)) return result = tag_float(as_double(result)), true;
  if (!result.is(Kind::Str)) return false;
  const u64* words = hot.view<u64>(result);
  u32 length = low_half(words[1]);
  if (length != 3 && length != 4) return false;
  result = tag_float(length == 3 ? double(INFINITY) : -double(INFINITY));
  return words[2] == (length == 3 ? INF : MINUS_INF);
}

INLINE bool quick_isinstance(const Vm& vm, const Hot& hot, Value wanted, Value& result) {
  if (!wanted.is(Kind::Class) || hot.view<Class>(wanted)->metaclass != hot.header().types[u32(Type::Type)])
    return false;
  Value cls = hot.header().type_of_kind[u32(result.kind())];
  if (result.is(Kind::Instance) && hot.is_current(vm, result)) cls = hot.view<Instance>(result)->cls;
  if (cls.is_none()) return false;
  result = boolean(hot.inherits(cls, wanted));
  return true;
}

// The count of arguments is one that the native accepts. dict.get and set.add are the loop's, which shares one
// search among its users.
INLINE bool quick_intrinsic(Vm& vm, const Hot& hot, Intrinsic intrinsic, Value* args, u32 count, Value& result) {
  result = *args;
  switch (intrinsic) {
    case Intrinsic::Len: {
      i32 length = hot.length(vm, result);
      result = small_int(length);
      return length >= 0;
    }
    case Intrinsic::Min:
    case Intrinsic::Max: return quick_extreme(args, count, intrinsic == Intrinsic::Min ? LESS : GREATER, result);
    case Intrinsic::Abs:
      if (result.is_tagged_float()) return result = tag_float(fabs(result.as_tagged_float())), true;
      if (!result.is_int()) return false;
      if (i64(result.bits) < 0) result.bits = -result.bits;
      return i64(result.bits) >= 0;
    case Intrinsic::Range: return quick_range(vm, hot, args, count, result);
    case Intrinsic::Append: return quick_append(vm, hot, result, at(args, 1)) && (result = none(), true);
    case Intrinsic::Pop: return count == 1 && quick_pop(hot, result);
    case Intrinsic::Enqueue:
    case Intrinsic::Dequeue: return quick_queue(hot, count == 2 ? at(args, 1) : empty(), result);
    case Intrinsic::IsInstance: return quick_isinstance(vm, hot, at(args, 1), result);
    case Intrinsic::Float: return count == 1 && quick_float(hot, result);
    case Intrinsic::AddToSum: {
      Value item = at(args, 1);
      if (item.is(Kind::Bool)) item = small_int(item.payload());
      return both_ints(result, item) && integer_arithmetic<BinaryOp::Add>(result, item, result);
    }
    case Intrinsic::SettleSum: return result.is_int();
    default: return false;
  }
}

// Fills in defaults, or gathers *args, for a call whose `count` arguments start at register `base`.
INLINE bool quick_binding(Vm& vm, const Hot& hot, Value callee, u32 base, u32 count) {
  const Function* function = hot.view<Function>(callee);
  const Code* code = hot.view<Code>(function->code);
  u32 positional = code->positional_count;
  if (function->arity != Function::NOT_SIMPLE) {
    if (count > positional || function->defaults.is_none() || !hot.is_current(vm, callee)) return false;
    const Tuple* defaults = hot.view<Tuple>(function->defaults);
    u32 lacking = positional - count;
    if (lacking > defaults->length()) return false;
    hot.load_registers(base + count, defaults->items() + (defaults->length() - lacking), lacking);
    return true;
  }
  // With no positional parameter, a `self` that is still to be put in its register would be among those gathered.
  if (code->keyword_only_count || code->flags & Code::VAR_KEYWORDS || count < positional || !positional) return false;
  Value rest = count == positional ? empty_tuple() : hot.allocate(vm, Kind::Tuple, 1 + count - positional);
  if (rest.is_empty()) return false;
  hot.save_registers(hot.own<Tuple>(rest)->items(), base + positional, count - positional);
  at(hot.frame, i32(base + positional)) = rest;
  return true;
}

// Calls a Function. A `self` that is not Empty goes before the arguments; if it is a Class, a new instance does.
INLINE bool quick_call(Vm& vm, Hot& hot, Value callee, Value self, u32 base, u32 count, Destination destination) {
  const Function* function = hot.view<Function>(callee);
  Value code = function->code;
  u32 entry = function->entry, arity = function->arity;
  if (!self.is_empty()) base--, count++;
  if (!code.is_image() || !hot.can_enter(base + function->frame_size)) return false;
  if (destination.use() == Use::Initialize) {
    Value cls = self;
    u32 slot_count = hot.view<Class>(cls)->slot_count;
    self = hot.allocate(vm, Kind::Instance, WORDS_OF<Instance> + slot_count);
    if (self.is_empty()) return false;
    Instance* instance = hot.own<Instance>(self);
    instance->cls = cls, instance->extra = small_int(0);
    NO_UNROLL
    for (u32 slot = 0; slot < slot_count; slot++) instance->slots()[slot] = empty();
    at(hot.frame, i32(base) + OWNER_SLOT) = self;
  }
  if (UNLIKELY(arity != count) && !quick_binding(vm, hot, callee, base, count)) return false;
  hot.enter(base, destination, code.offset() + entry);
  at(hot.frame, FUNCTION_SLOT) = callee;
  if (!self.is_empty()) at(hot.frame, 0) = self;
  return true;
}

// The method of an operator's left operand, if it is plain that the protocol would try that first; else no Function.
INLINE Value quick_operator_method(const Vm& vm, const Hot& hot, Value left, Value right, Name name) {
  if (!left.is_private(Kind::Instance) || right.is(Kind::Class)) return empty();
  Value cls = hot.own<Instance>(left)->cls;
  if (right.is(Kind::Instance)) {
    Value other = hot.view<Instance>(right)->cls;
    if (!hot.is_current(vm, right) || (other != cls && hot.inherits(other, cls))) return empty();
  }
  Value text = hot.header().names[u32(name)];
  return hot.meaning(vm, cls, Class::PLAIN_GET, text, table_start(hot.view<Str>(text)->hash));
}

INLINE bool quick_return(Hot& hot, Value result) {
  Link link = link_of(hot.frame);
  Destination destination = link.destination();
  Use use = destination.use();
  if (link.pc() & PRIVATE_PC) return false;
  if (UNLIKELY(use != Use::Store)) {
    if (use == Use::Discard || (use == Use::Branch && result.is(Kind::Bool))) {
      hot.leave(link);
      if (use == Use::Branch && result.as_bool() == destination.flag()) hot.jump(hot.last().jump());
      return true;
    }
    if (use == Use::Initialize && result.is_none()) {
      result = at(hot.frame, OWNER_SLOT);
    } else if (use != Use::Operator || result == not_implemented()) {
      return false;
    }
  }
  hot.leave(link);
  at(hot.frame, i32(destination.target())) = result;
  return true;
}

// Saves the running frame in a generator, and goes back to the caller with a value.
INLINE void suspend_frame(Hot& hot, Value generator, Generator::State state, u32 live, Link link, Value result) {
  Generator* object = hot.own<Generator>(generator);
  object->resume_at = hot.pc;
  object->state = state, object->live = u8(live);
  hot.save_registers(object->registers(), 0, live);
  hot.leave(link);
  at(hot.frame, i32(link.destination().target())) = result;
}

INLINE bool can_leave(const Hot& hot, Link link, Use use) {
  return link.destination().use() == use && !(link.pc() & PRIVATE_PC) && hot.in_image();
}

INLINE bool quick_start_generator(Vm& vm, Hot& hot, u32 live) {
  Link link = link_of(hot.frame);
  u32 size = hot.function()->frame_size;
  if (!can_leave(hot, link, Use::Store) || !(hot.view<Code>(hot.function()->code)->flags & Code::GENERATOR))
    return false;
  Value generator = hot.allocate(vm, Kind::Generator, WORDS_OF<Generator> + size);
  if (generator.is_empty()) return false;
  Generator* object = hot.own<Generator>(generator);
  object->transparent = object->unused = 0;
  object->function = at(hot.frame, FUNCTION_SLOT), object->cls = hot.header().types[u32(Type::Generator)];
  NO_UNROLL
  for (u32 index = live; index < size; index++) object->registers()[index] = small_int(0);
  suspend_frame(hot, generator, Generator::Fresh, live, link, generator);
  return true;
}

// To a `for` loop. An Empty item ends the generator.
INLINE bool quick_yield(Hot& hot, Value item, u32 live) {
  Link link = link_of(hot.frame);
  Value generator = at(hot.frame, OWNER_SLOT);
  if (!can_leave(hot, link, Use::Next) || !generator.is_private()) return false;
  if (item.is_empty()) {
    hot.own<Generator>(generator)->state = Generator::Finished;
    hot.leave(link);
  } else {
    suspend_frame(hot, generator, Generator::Suspended, live, link, item);
    hot.jump(hot.last().jump());
  }
  return true;
}

INLINE bool quick_resume(Hot& hot, Value generator, u32 target) {
  Generator* object = hot.own<Generator>(generator);
  u32 base = hot.free_register(), resume_at = object->resume_at;
  Generator::State state = object->state;
  if (state > Generator::Suspended || resume_at & PRIVATE_PC) return false;
  if (!hot.can_enter(base + object->words - WORDS_OF<Generator>)) return false;
  hot.enter(base, Destination(Use::Next, target).resuming(), resume_at);
  at(hot.frame, FUNCTION_SLOT) = object->function, at(hot.frame, OWNER_SLOT) = generator;
  hot.load_registers(0, object->registers(), object->live);
  if (state == Generator::Suspended) at(hot.frame, i32(hot.last().a())) = none();
  object->state = Generator::Running;
  return true;
}

}  // namespace snek
