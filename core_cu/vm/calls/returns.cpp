// Leaving a frame with a value, and the suspending and resuming of generators.
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/iteration.h"
#include "vm/calls/call.h"
#include "vm/ops/special_results.h"
#include "vm/protocols/operations.h"

namespace snek {

INLINE void take_jump(Vm& vm) { vm.pc += vm.pc[-1].jump(); }

static FN Value open_iterator(Vm& vm, Value iterator, ReturnAddress address) {
  Cursor cursor = {iterator, small_int(0), small_int(0)};
  if (!iterator.is(Kind::Instance)) {
    Value opened = open_cursor(vm, iterator, cursor);
    if (opened == defer())
      return raise_error(vm, Type::TypeError, "iter() returned non-iterator of type '%t'", iterator);
    CHECK(opened);
  }
  pop_frame(vm, address);
  store_cursor(above(vm.frame, address.destination().target()), cursor);
  return none();
}

// If the result needs more work, such as a test of its truth, Python code is called above the returning frame. The
// return then runs again, with that code's result in `spare_register`.
FN Value return_from_frame(Vm& vm, Value result, u32 spare_register) {
  ReturnAddress address = reach_caller(vm);
  Destination destination = address.destination(), redo(Continuation::Redo, spare_register);
  Continuation continuation = destination.continuation();
  u32 flags = Heap::DIRTY;
  Special method = destination.special();
  Value checked = method == Special::Repr ? unwrap_subclass(vm, result) : result;
  if (!is_valid_result(Heap(vm, vm.heap, vm.image, flags), method, checked))
    return deliver_or_call(vm, call_runtime(vm, Name::check_result, small_int(i64(method)), result), redo);
  if (continuation == Continuation::Finish) {
    vm.result = result, vm.status = Status::Returned;
    return none();
  }
  if (continuation == Continuation::Cursor) return open_iterator(vm, result, address);
  if (continuation == Continuation::Initialize) {
    if (!result.is_none()) return raise_error(vm, Type::TypeError, "__init__() should return None, not '%t'", result);
    result = at(vm.frame, OWNER_SLOT);
  } else if (result == not_implemented() &&
             (continuation == Continuation::Operator || continuation == Continuation::Branch)) {
    Value* caller = above(vm.frame, -address.distance());
    return deliver_or_call(vm, try_other_operand(vm, caller, restore_pc(vm, at(caller, FUNCTION_SLOT), address.pc())),
                           redo);
  } else if ((continuation == Continuation::Branch || continuation == Continuation::Truth) && !result.is(Kind::Bool)) {
    Value truth = truth_of(vm, result);
    if (truth == defer()) return deliver_or_call(vm, call_runtime(vm, Name::truth_by_protocol, result), redo);
    result = TRY(truth);
  }
  pop_frame(vm, address);
  deliver(vm, result, destination);
  return none();
}

static FN void suspend(Vm& vm, Generator* generator, Generator::State state, u32 live) {
  generator->resume_at = save_pc(vm), generator->state = state, generator->live = u8(live);
  NO_UNROLL
  for (u32 index = 0; index < live; index++) generator->registers()[index] = at(vm.frame, index);
}

// Whether the running frame's result goes, through a temporary, straight to a loop or to a builtin that will not keep
// it.
static FN bool is_for_one_consumer(Vm& vm) {
  FrameWalk caller(vm);
  Destination destination = caller.return_address(vm).destination();
  if (destination.continuation() != Continuation::Store || !caller.go_to_caller(vm)) return false;
  const Code* code = code_in(vm, caller);
  Instruction next = *next_instruction(vm, caller);
  if (next.b() != destination.target() || next.b() < variable_registers(code, view<Tuple>(vm, code->local_names)))
    return false;
  return next.op() == Op::OpenCursor || (next.op() == Op::SaveIterator && caller[i32(next.b()) - 1].is(Kind::Builtin));
}

FN Value start_generator(Vm& vm, u32 live) {
  const Code* code = code_of(vm, vm.frame);
  Generator* generator = NEED(allocate<Generator>(vm, Kind::Generator, code->frame_size));
  generator->transparent = 0;
  generator->flags = code->flags & Code::FINALIZED && is_for_one_consumer(vm) ? Generator::UNSTORED : 0;
  generator->function = at(vm.frame, FUNCTION_SLOT);
  generator->cls = vm.type(code->flags & Code::COROUTINE         ? Type::Coroutine
                           : code->flags & Code::ASYNC_GENERATOR ? Type::AsyncGenerator
                                                                 : Type::Generator);
  suspend(vm, generator, Generator::Fresh, live);
  fill_words(generator->registers() + live, small_int(0).bits, code->frame_size - live);
  return return_from_frame(vm, reference_to(vm, generator, Kind::Generator), 0);
}

FN bool end_iteration(Vm& vm, Value result, Destination destination) {
  if (destination.continuation() == Continuation::Send) at(vm.frame, destination.target()) = result, take_jump(vm);
  return destination.continuation() == Continuation::Send || destination.continuation() == Continuation::Next;
}

// Whether the running frame is a builtin iterator that passes on its source's StopIteration.
INLINE bool asks_again(Vm& vm) {
  Value owner = at(vm.frame, OWNER_SLOT);
  return code_of(vm, vm.frame)->flags & Code::GENERATOR && owner.is(Kind::Generator) &&
         read<Generator>(vm, owner)->transparent & Generator::ASKS_AGAIN;
}

// The `value` of a StopIteration: what has been assigned to that attribute, or else its first argument.
static FN Value value_of_stop(Vm& vm, Value stop) {
  const Instance* object = read<Instance>(vm, stop);
  Value name = vm.name(Name::value), args = object->slots()[EXCEPTION_ARGS];
  Items names = tuple_items(vm, read<Class>(vm, object->cls)->slot_names);
  Value assigned = object->extra.is_int() ? empty() : dict_get_name(vm, object->extra, name);
  NO_UNROLL
  for (u32 slot = EXCEPTION_SUPPRESS + 1; slot < names.length && assigned.is_empty(); slot++) {
    if (names[slot].is(Kind::Str) && str_equal(vm, names[slot], name)) assigned = object->slots()[slot];
  }
  if (!assigned.is_empty()) return assigned;
  return args.is(Kind::Tuple) && tuple_items(vm, args).length ? tuple_items(vm, args)[0] : none();
}

FN bool absorb_stop_iteration(Vm& vm, Destination destination) {
  if (destination.continuation() != Continuation::Send && destination.continuation() != Continuation::Next)
    return false;
  if (!has_type(vm, vm.exception, Type::StopIteration) || asks_again(vm)) return false;
  Value result = destination.continuation() == Continuation::Send ? value_of_stop(vm, vm.exception) : none();
  vm.exception = none();
  return end_iteration(vm, result, destination);
}

INLINE Value raise_stop_iteration(Vm& vm, Value result) {
  return raise_with(vm, Type::StopIteration, result.is_none() ? empty() : result);
}

static FN Value refuse_resumption(Vm& vm, Value generator, Value sent, bool throwing, Destination destination) {
  Generator::State state = read<Generator>(vm, generator)->state;
  if (state == Generator::Running) return raise_error(vm, Type::ValueError, "%t already executing", generator);
  if (state == Generator::Fresh) {
    return raise_error(vm, Type::TypeError, "can't send non-None value to a just-started %t", generator);
  }
  if (throwing) return raise_exception(vm, sent);
  if (class_of(vm, generator) == vm.type(Type::Coroutine)) {
    return raise_error(vm, Type::RuntimeError, "cannot reuse already awaited coroutine");
  }
  return end_iteration(vm, none(), destination) ? none() : raise_stop_iteration(vm, none());
}

FN Value resume_generator(Vm& vm, Value generator, Value sent, bool throwing, Destination destination) {
  Generator* object = NEED(writable<Generator>(vm, generator));
  if (object->state >= Generator::Running || (object->state == Generator::Fresh && !throwing && !sent.is_none())) {
    return refuse_resumption(vm, generator, sent, throwing, destination);
  }
  Value* frame;
  CHECK(place_frame(vm, view<Function>(vm, object->function)->frame_size, frame));
  NO_UNROLL
  for (u32 index = 0; index < object->live; index++) at(frame, index) = object->registers()[index];
  push_frame(vm, frame, object->function, destination.resuming(), generator, nullptr);
  // A generator that was created in a heap and later frozen has a saved pc with PRIVATE_PC set, which is still valid.
  vm.pc = restore_pc(vm, at(frame, FUNCTION_SLOT), object->resume_at);
  bool started = object->state == Generator::Suspended;
  object->state = Generator::Running;
  if (!throwing) {
    if (started) at(frame, vm.pc[-1].a()) = sent;
    return none();
  }
  if (started && vm.pc->op() == Op::SwapHandling) {
    Value& saved = at(frame, vm.pc++->a());
    Value outer = vm.handling;
    vm.handling = saved, saved = outer;
  }
  vm.exception = sent;
  return error();
}

INLINE Generator* running_generator(Vm& vm) {
  return const_cast<Generator*>(read<Generator>(vm, at(vm.frame, OWNER_SLOT)));
}

FN Value yield_from_frame(Vm& vm, Value item, u32 live) {
  ReturnAddress address = reach_caller(vm);
  suspend(vm, running_generator(vm), Generator::Suspended, live);
  pop_frame(vm, address);
  deliver(vm, item, address.destination());
  return none();
}

FN void close_generator(Vm& vm) {
  Generator* generator = running_generator(vm);
  generator->state = Generator::Finished;
  fill_words(generator->registers(), small_int(0).bits, generator->words - WORDS_OF<Generator>);
}

FN Value finish_generator(Vm& vm, Value result) {
  ReturnAddress address = reach_caller(vm);
  Continuation continuation = address.destination().continuation();
  // A loop gets a StopIteration only if there is a value, which a builtin iterator such as map passes on.
  bool is_silent = continuation == Continuation::Send || (continuation == Continuation::Next && result.is_none());
  Value outcome = is_silent ? none() : raise_stop_iteration(vm, result);
  if (outcome == retry()) return outcome;
  close_generator(vm);
  pop_frame(vm, address);
  if (!is_silent) return absorb_stop_iteration(vm, address.destination()) ? none() : outcome;
  end_iteration(vm, result, address.destination());
  return none();
}

}  // namespace snek
