// The general form of each instruction: what runs when the hot loop's quick form does not apply.
#include "objects/class.h"
#include "objects/dict.h"
#include "objects/iteration.h"
#include "objects/protocol.h"
#include "objects/set.h"
#include "objects/strings.h"
#include "vm/attributes.h"
#include "vm/call.h"
#include "vm/operations.h"
#include "vm/warm_step.h"

namespace snek {

INLINE Value& reg(Vm& vm, u32 index) { return at(vm.frame, i32(index)); }
INLINE Value constant(const Vm& vm, Instruction instruction) { return {vm.pc[instruction.wide()].bits}; }
INLINE Destination into(Instruction instruction, Use use = Use::Store) { return {use, instruction.a()}; }
INLINE Value globals_of(const Vm& vm) { return function_of(vm, vm.frame)->globals; }

static FN Value raise_undefined(Vm& vm, Value name) {
  return raise_error(vm, Type::NameError, "name '%s' is not defined", name);
}

static FN Value raise_unbound(Vm& vm, Value name, bool free) {
  if (!free) {
    return raise_error(vm, Type::UnboundLocalError,
                       "cannot access local variable '%s' where it is not associated with a value", name);
  }
  return raise_error(vm, Type::NameError,
                     "cannot access free variable '%s' where it is not associated with a value in enclosing scope",
                     name);
}

static FN Value load_global(Vm& vm, Value name) {
  Value found = find_global(vm, globals_of(vm), name);
  return found.is_empty() ? raise_undefined(vm, name) : found;
}

// Python code cannot give Empty, so a name that may be a free variable is looked up in a dict subclass's payload.
static FN Value load_name(Vm& vm, Value mapping, Value name, bool only_mapping) {
  if (only_mapping) return plain(vm, mapping).is(Kind::Dict) ? dict_get_name(vm, plain(vm, mapping), name) : empty();
  Value found = mapping.is(Kind::Dict) ? dict_get_name(vm, mapping, name) : empty();
  if (found.is_empty()) found = find_global(vm, globals_of(vm), name);
  if (!mapping.is(Kind::Dict)) return call_runtime(vm, Name::load_name, mapping, name, found);
  return found.is_empty() ? raise_undefined(vm, name) : found;
}

static FN Value delete_name(Vm& vm, Value mapping, Value name) {
  if (!mapping.is(Kind::Dict)) return call_runtime(vm, Name::delete_name, mapping, name);
  return TRY(dict_remove(vm, mapping, name)).is_empty() ? raise_undefined(vm, name) : none();
}

static FN Value run_variable(Vm& vm, Instruction instruction) {
  Op op = instruction.op();
  Value& first = reg(vm, instruction.a());
  switch (op) {
    case Op::CheckBound: return raise_unbound(vm, constant(vm, instruction), false);
    case Op::LoadGlobal: return first = TRY(load_global(vm, constant(vm, instruction)));
    case Op::LoadRuntime: {
      Value found = dict_get_name(vm, vm.header().runtime, constant(vm, instruction));
      return found.is_empty() ? raise_undefined(vm, constant(vm, instruction)) : first = found;
    }
    case Op::StoreGlobal: return dict_set(vm, globals_of(vm), constant(vm, instruction), first);
    case Op::DeleteGlobal: return delete_name(vm, globals_of(vm), constant(vm, instruction));
    case Op::LoadName:
      return conclude(vm, load_name(vm, reg(vm, instruction.b()), constant(vm, instruction), instruction.c()),
                      into(instruction));
    case Op::DeleteName:
      return conclude(vm, delete_name(vm, reg(vm, instruction.b()), constant(vm, instruction)), Use::Discard);
    case Op::MakeCell: {
      Cell* cell = NEED(allocate<Cell>(vm, Kind::Cell));
      cell->value = first;
      return first = reference_to(vm, cell, Kind::Cell);
    }
    default: break;
  }
  bool free = op == Op::LoadFree || op == Op::StoreFree;
  Value cell = free ? function_of(vm, vm.frame)->cells()[instruction.b()] : reg(vm, instruction.b());
  if (op == Op::StoreCell || op == Op::StoreFree) return NEED(writable<Cell>(vm, cell))->value = first;
  Value value = read<Cell>(vm, cell)->value;
  return value.is_empty() ? raise_unbound(vm, constant(vm, instruction), free) : first = value;
}

static FN Value make_function(Vm& vm, Instruction instruction) {
  Value code = constant(vm, instruction), function = TRY(new_function(vm, code, globals_of(vm)));
  Function* object = own<Function>(vm, function);
  u32 part = instruction.b();
  if (instruction.c() & HAS_DEFAULTS) object->defaults = reg(vm, part++);
  if (instruction.c() & HAS_KEYWORD_DEFAULTS) object->keyword_defaults = reg(vm, part++);
  if (instruction.c() & HAS_ANNOTATIONS) {
    object->attributes = TRY(new_dict(vm, 1));
    CHECK(dict_set(vm, object->attributes, vm.name(Name::annotations_), reg(vm, part)));
  }
  const Capture* captures = reinterpret_cast<const Capture*>(view<Str>(vm, view<Code>(vm, code)->captures)->data());
  NO_UNROLL
  for (u32 index = 0; index < object->words - WORDS_OF<Function>; index++) {
    Capture capture = captures[index];
    object->cells()[index] =
        capture.from_register ? reg(vm, capture.index) : function_of(vm, vm.frame)->cells()[capture.index];
  }
  return reg(vm, instruction.a()) = function;
}

static FN Value load_method(Vm& vm, Instruction instruction) {
  Value name = constant(vm, instruction), self = empty(), found;
  Value* base = &reg(vm, instruction.a());
  if (instruction.op() == Op::LoadMethod) {
    found = get_attribute(vm, reg(vm, instruction.b()), name, &self);
  } else {
    found = find_super_attribute(vm, at(base, -1), *base, name, &self);
    if (found.is_empty()) return raise_error(vm, Type::AttributeError, "'super' object has no attribute '%s'", name);
  }
  if (found.failed()) return conclude(vm, found, into(instruction, Use::Callee));
  at(base, -1) = found, *base = self;
  return none();
}

// Lays the arguments and the keywords' values side by side.
static FN Value spread_arguments(Vm& vm, Value sequence, Value keywords, Call& call) {
  if (!sequence.is(Kind::List)) sequence = TRY(kind_argument(vm, sequence, Kind::Tuple));
  if (!keywords.is_none()) keywords = TRY(kind_argument(vm, keywords, Kind::Dict));
  Items positional = items_of(vm, sequence);
  u32 keyword_count = keywords.is_none() ? 0 : read<Dict>(vm, keywords)->count;
  CHECK(charge(vm, positional.length + keyword_count));
  Value* values = NEED(allocate_scratch<Value>(vm, u64(positional.length) + keyword_count));
  copy_words(values, positional.data, positional.length);
  call.args = {values, positional.length + keyword_count, 1};
  if (keyword_count == 0) return none();
  Tuple* names = NEED(allocate<Tuple>(vm, Kind::Tuple, keyword_count));
  u32 index = 0;
  for (const DictEntry& entry : entries_of(vm, keywords)) {
    if (entry.key.is_empty()) continue;
    Value name = plain(vm, entry.key);
    if (!name.is(Kind::Str)) return raise_error(vm, Type::TypeError, "keywords must be strings");
    names->items()[index] = name, values[positional.length + index++] = entry.value;
  }
  return call.keyword_names = reference_to(vm, names, Kind::Tuple);
}

static FN Value run_call(Vm& vm, Instruction instruction) {
  Value* base = &reg(vm, instruction.b());
  Call call = {at(base, -1), {base, instruction.c(), REGISTER_STRIDE}, empty_tuple()};
  if (instruction.op() == Op::CallMethod && base->is_empty()) call.args = call.args.from(1);
  if (instruction.op() == Op::CallKeywords) call.keyword_names = constant(vm, instruction);
  if (instruction.op() == Op::CallSpread) CHECK(spread_arguments(vm, at(base, 0), at(base, 1), call));
  return invoke(vm, call, into(instruction));
}

static FN Value run_open_cursor(Vm& vm, Instruction instruction) {
  Value iterable = reg(vm, instruction.b());
  Cursor cursor;
  Value opened = open_cursor(vm, iterable, cursor);
  if (opened == defer())
    return conclude(vm, call_runtime(vm, Name::iterate_by_protocol, iterable), into(instruction, Use::Cursor));
  CHECK(opened);
  Value* target = &reg(vm, instruction.a());
  at(target, 0) = cursor.source, at(target, 1) = cursor.position, at(target, 2) = cursor.limit;
  return none();
}

static FN Value run_next(Vm& vm, Instruction instruction) {
  Value source = reg(vm, instruction.b());
  Destination destination = into(instruction, Use::Next);
  if (source.is(Kind::Generator)) return resume_generator(vm, source, none(), false, destination);
  Value distance = step_loop(vm, vm.frame, vm.pc);
  if (distance == defer()) {
    distance = call_special(vm, Name::next_, source);
    if (distance.is_empty()) return raise_error(vm, Type::TypeError, "'%t' object is not an iterator", source);
  }
  if (distance.failed()) return conclude(vm, distance, destination);
  vm.pc += distance.as_int();
  return none();
}

static FN Value run_send(Vm& vm, Instruction instruction) {
  Value iterator = reg(vm, instruction.b()), sent = reg(vm, instruction.c());
  if (iterator.is(Kind::Generator)) return resume_generator(vm, iterator, sent, false, into(instruction, Use::Send));
  Value call = sent.is_none() ? call_special(vm, Name::next_, iterator) : empty();
  return conclude(vm, call.is_empty() ? call_runtime(vm, Name::send_to_iterator, iterator, sent) : call,
                  into(instruction, Use::Send));
}

static FN Value run_unpack(Vm& vm, Instruction instruction) {
  Value source = reg(vm, instruction.b());
  if (source.is(Kind::Instance)) source = stand_in_for(vm, source, Name::iter_);
  if ((source.is(Kind::List) || source.is(Kind::Tuple)) && items_of(vm, source).length == instruction.c()) {
    Items items = items_of(vm, source);
    for (u32 index = 0; index < items.length; index++) reg(vm, instruction.a() + index) = items[index];
    return none();
  }
  Value call = call_runtime(vm, Name::unpack_iterable, reg(vm, instruction.b()), small_int(instruction.c()));
  return conclude(vm, call, into(instruction, Use::Unpack));
}

static FN Value build(Vm& vm, Instruction instruction) {
  Value* parts = &reg(vm, instruction.b());
  switch (instruction.op()) {
    case Op::BuildTuple: return make_tuple(vm, parts, instruction.c(), REGISTER_STRIDE);
    case Op::BuildList: return make_list(vm, parts, instruction.c(), REGISTER_STRIDE);
    case Op::BuildString: return concatenate(vm, parts, instruction.c(), REGISTER_STRIDE);
    case Op::BuildSlice: return make_slice(vm, at(parts, 0), at(parts, 1), at(parts, 2));
    case Op::NewDict: return new_dict(vm, instruction.wide());
    case Op::NewSet: return new_set(vm, Kind::Set);
    case Op::GetIterator: {
      Value iterator = make_iterator(vm, *parts);
      return iterator == defer() ? call_runtime(vm, Name::iterate_by_protocol, *parts) : iterator;
    }
    default: {
      Value spec = instruction.wide() & HAS_SPEC ? reg(vm, instruction.c()) : empty_str();
      return apply_format(vm, *parts, instruction.wide() & 255, spec);
    }
  }
}

INLINE bool is_exception_class(const Vm& vm, Value value) {
  return value.is(Kind::Class) && view<Class>(vm, value)->flags & Class::EXCEPTION;
}

static FN Value run_raise(Vm& vm, Instruction instruction) {
  if (instruction.c() == 0) {
    if (vm.handling.is_none()) return raise_error(vm, Type::RuntimeError, "No active exception to reraise");
    vm.exception = vm.handling;
    return error();
  }
  Value raised = reg(vm, instruction.a());
  if (instruction.c() == 1 && is_exception_class(vm, class_of(vm, raised))) return raise_exception(vm, raised);
  Value cause = instruction.c() == 2 ? reg(vm, instruction.b()) : empty();
  return conclude(vm, call_runtime(vm, Name::raise_object, raised, cause), Use::Discard);
}

static FN Value exception_matches(Vm& vm, Value exception, Value wanted) {
  wanted = plain(vm, wanted);
  CHECK(charge_for_classes(vm, wanted));
  bool matches = false;
  for (Value cls : wanted.is(Kind::Tuple) ? tuple_items(vm, wanted) : Items{&wanted, 1}) {
    if (!is_exception_class(vm, cls)) {
      return raise_error(vm, Type::TypeError, "catching classes that do not inherit from BaseException is not allowed");
    }
    matches |= is_subclass(vm, class_of(vm, exception), cls);
  }
  return boolean(matches);
}

static FN Value run_operator(Vm& vm, Instruction instruction) {
  Operands operands = operands_at(vm.frame, vm.pc);
  bool jumps = instruction.op() == Op::JumpCompare || instruction.op() == Op::JumpCompareConst;
  Destination destination =
      jumps ? Destination(Use::Branch, 0, truth_wanted(instruction.c())) : into(instruction, Use::Operator);
  return conclude(vm, apply_operator(vm, operands), destination);
}

// Instructions that the hot loop always completes have no case here.
INLINE Value run(Vm& vm, Instruction instruction) {
  Op op = instruction.op();
  if (op <= Op::StoreFree) return run_variable(vm, instruction);
  u32 a = instruction.a(), b = instruction.b(), c = instruction.c();
  Value result;
  Destination destination = into(instruction);
  switch (op) {
    case Op::MakeFunction: return make_function(vm, instruction);
    case Op::GetAttribute: result = get_attribute(vm, reg(vm, b), constant(vm, instruction), nullptr); break;
    case Op::SetAttribute:
    case Op::DeleteAttribute:
      result = set_attribute(vm, reg(vm, b), constant(vm, instruction), op == Op::SetAttribute ? reg(vm, a) : empty());
      destination = Use::Discard;
      break;
    case Op::LoadMethod:
    case Op::LoadSuperMethod: return load_method(vm, instruction);
    case Op::GetItem:
    case Op::GetItemConst:
      result = apply_get_item(vm, reg(vm, b), op == Op::GetItem ? reg(vm, c) : constant(vm, instruction));
      break;
    case Op::SetItem:
    case Op::DeleteItem:
      result = apply_set_item(vm, reg(vm, b), reg(vm, c), op == Op::SetItem ? reg(vm, a) : empty());
      destination = Use::Discard;
      break;
    case Op::Unary: result = apply_unary(vm, UnaryOp(c), reg(vm, b)); break;
    case Op::Not: result = apply_truth(vm, reg(vm, b)), destination = {Use::Truth, a, false}; break;
    case Op::Contains:
      result = apply_contains(vm, reg(vm, c), reg(vm, b)), destination = {Use::Truth, a, !instruction.wide()};
      break;
    case Op::JumpIf: result = apply_truth(vm, reg(vm, a)), destination = {Use::Branch, 0, c != 0}; break;
    case Op::Call:
    case Op::CallMethod:
    case Op::CallKeywords:
    case Op::CallSpread: return run_call(vm, instruction);
    case Op::Return: return return_from_frame(vm, reg(vm, a), a);
    case Op::StartGenerator: return start_generator(vm, c);
    case Op::Yield: return yield_from_frame(vm, reg(vm, b), c);
    case Op::Send: return run_send(vm, instruction);
    case Op::FinishGenerator: return finish_generator(vm, reg(vm, a));
    case Op::OpenCursor: return run_open_cursor(vm, instruction);
    case Op::Next:
    case Op::NextPair: return run_next(vm, instruction);
    case Op::Unpack: return run_unpack(vm, instruction);
    case Op::GetIterator:
    case Op::BuildTuple:
    case Op::BuildList:
    case Op::BuildString:
    case Op::BuildSlice:
    case Op::NewDict:
    case Op::NewSet:
    case Op::Format: result = build(vm, instruction); break;
    case Op::ListAppend: return list_append(vm, reg(vm, b), reg(vm, a));
    case Op::SetAdd:
      result = set_add(vm, reg(vm, b), reg(vm, a)), destination = Use::Discard;
      if (result == defer()) result = call_runtime(vm, Name::set_add, reg(vm, b), reg(vm, a));
      break;
    case Op::Raise: return run_raise(vm, instruction);
    case Op::Reraise: vm.exception = reg(vm, a); return error();
    case Op::SwapHandling: result = vm.handling, vm.handling = reg(vm, a); break;
    case Op::JumpIfNotMatch:
      result = exception_matches(vm, reg(vm, a), reg(vm, b)), destination = {Use::Branch, 0, false};
      break;
    default: return run_operator(vm, instruction);
  }
  return conclude(vm, result, destination);
}

FN void slow_step(Vm& vm) {
  i64 fuel = vm.fuel;
  u32 top = vm.top;
#ifdef SNEK_STRESS
  vm.allocations = 0;
  if (vm.stressed && vm.steps() != vm.steps_at_collection + 1) vm.allocation_quota = 0;
#endif
  Value outcome = run(vm, vm.pc[-1]);
  if (LIKELY(!outcome.failed())) return;
  if (outcome == defer()) outcome = raise_error(vm, Type::Unsupported, "a namespace whose keys are not all strings");
  if (outcome == error()) return unwind(vm);
  vm.pc--, vm.fuel = fuel + 1;
  if (outcome == retry()) {
    vm.status = Status::NeedsMemory, vm.resume_status = Status::Running;
    vm.consumed = vm.top - smaller(top, vm.top);
  }
}

}  // namespace snek
