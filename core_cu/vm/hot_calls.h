// The quick forms of calls, returns and generators. Each says whether it applied; if not, it has changed nothing.
#pragma once

#include "objects/number.h"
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

// Or None.
INLINE Value quick_class_of(const Vm& vm, const Hot& hot, Value value) {
  if (value.is(Kind::Instance)) return hot.is_current(vm, value) ? hot.view<Instance>(value)->cls : none();
  return value.is(Kind::Class) ? hot.view<Class>(value)->metaclass : hot.header().type_of_kind[u32(value.kind())];
}

INLINE bool quick_isinstance(const Hot& hot, Value cls, Value wanted, Value& result) {
  constexpr u32 MOST_CLASSES = 8;
  const Tuple* several = wanted.is(Kind::Tuple) ? hot.view<Tuple>(wanted) : nullptr;
  u32 count = several ? several->length() : 1;
  bool found = false;
  NO_UNROLL
  for (u32 index = 0; index < count && !found; index++) {
    if (several) wanted = several->items()[index];
    if ((found = wanted == cls)) break;
    if (!wanted.is(Kind::Class) || hot.view<Class>(wanted)->metaclass != hot.header().types[u32(Type::Type)])
      return false;
    found = hot.inherits(cls, wanted);
  }
  result = boolean(found);
  return count <= MOST_CLASSES && (found || !(hot.view<Class>(cls)->flags & Class::DISGUISED));
}

// A running total of floats is a private Array of the sum and its error: see modules/compiling.cpp.
INLINE bool quick_add_to_sum(const Hot& hot, Value item, Value& total) {
  if (item.is(Kind::Bool)) item = small_int(item.payload());
  if (both_ints(total, item)) return integer_arithmetic<BinaryOp::Add>(total, item, total);
  Value* parts = hot.own<Array>(total)->items();
  if (!total.is_private(Kind::Array) || !both_floats(parts[0], parts[1]) || !item.is_tagged_float()) return false;
  double sum = parts[0].as_tagged_float(), error = parts[1].as_tagged_float();
  add_with_error(sum, error, item.as_tagged_float());
  if (!both_floats(tag_float(sum), tag_float(error))) return false;
  parts[0] = tag_float(sum), parts[1] = tag_float(error);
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
    case Intrinsic::Type:
    case Intrinsic::IsInstance:
      result = quick_class_of(vm, hot, result);
      return !result.is_none() && (count == 1 || quick_isinstance(hot, result, at(args, 1), result));
    case Intrinsic::Payload:
      if (!result.is(Kind::Instance)) return true;
      if (!hot.is_current(vm, result)) return false;
      if (hot.view<Class>(hot.view<Instance>(result)->cls)->flags & Class::HAS_PAYLOAD)
        result = hot.view<Instance>(result)->slots()[0];
      return true;
    case Intrinsic::Ord: return is_narrow_character(result) && (result = small_int(number_of_character(result)), true);
    case Intrinsic::Chr:
      return result.is_int() && result.bits < 2 * 256 && (result = narrow_character(u8(result.as_int())), true);
    case Intrinsic::Float: return count == 1 && quick_float(hot, result);
    case Intrinsic::AddToSum: return quick_add_to_sum(hot, at(args, 1), result);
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

// Whether a call's keywords only name the parameters that their values would go to without them.
INLINE bool keywords_are_in_order(const Vm& vm, const Hot& hot, Value callee, Value names, u32 count) {
  const Function* function = hot.view<Function>(callee);
  const Code* code = hot.view<Code>(function->code);
  const Tuple *given = hot.view<Tuple>(names), *parameters = hot.view<Tuple>(code->local_names);
  u32 first = count - given->length();
  if (function->arity == Function::NOT_SIMPLE || count > function->arity || first < code->positional_only_count)
    return false;
  bool in_order = hot.is_current(vm, callee) && !function->keyword_defaults.is(Kind::Function);
  NO_UNROLL
  for (u32 index = first; index < count; index++)
    in_order &= given->items()[index - first] == parameters->items()[index];
  return in_order;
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
  if (cls == hot.header().types[u32(Type::Complex)]) return empty();
  // object's __ne__ is Python code, which compare() does without.
  if (name == Name::ne_ && hot.view<Class>(cls)->flags & Class::PLAIN_KEY) return empty();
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

// To a `for` loop or a `yield from`.
INLINE bool quick_yield(Hot& hot, Value item, u32 live, bool ends) {
  Link link = link_of(hot.frame);
  Value generator = at(hot.frame, OWNER_SLOT);
  bool is_sent = link.destination().use() == Use::Send;
  if (!can_leave(hot, link, is_sent ? Use::Send : Use::Next) || !generator.is_private()) return false;
  if (ends) {
    hot.own<Generator>(generator)->state = Generator::Finished;
    hot.leave(link);
    if (is_sent) at(hot.frame, i32(link.destination().target())) = item;
  } else {
    suspend_frame(hot, generator, Generator::Suspended, live, link, item);
  }
  if (ends == is_sent) hot.jump(hot.last().jump());
  return true;
}

// Sends it None.
INLINE bool quick_resume(Hot& hot, Value generator, Destination destination) {
  Generator* object = hot.own<Generator>(generator);
  u32 base = hot.free_register(), resume_at = object->resume_at;
  Generator::State state = object->state;
  if (state > Generator::Suspended || resume_at & PRIVATE_PC) return false;
  if (!hot.can_enter(base + object->words - WORDS_OF<Generator>)) return false;
  hot.enter(base, destination.resuming(), resume_at);
  at(hot.frame, FUNCTION_SLOT) = object->function, at(hot.frame, OWNER_SLOT) = generator;
  hot.load_registers(0, object->registers(), object->live);
  if (state == Generator::Suspended) at(hot.frame, i32(hot.last().a())) = none();
  object->state = Generator::Running;
  return true;
}

}  // namespace snek
