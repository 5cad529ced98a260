// Unwinds the stack to find the handler of an exception.
//
// An exception's trace is None or a Tuple (code, line, trace of the frames that it called).
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"
#include "vm/finalizers/finalizers.h"

namespace snek {

static FN Value extend_trace(Vm& vm, const Code* code, u32 index) {
  Instruction failed = instructions_of(code)[index];
  if ((code->flags & Code::HIDDEN && !vm.traces_prelude) || failed.op() == Op::Reraise ||
      (failed.op() == Op::Raise && !failed.c()))
    return none();
  if (failed.op() == Op::Return && !has_type(vm, vm.exception, Type::Fatal))
    return none();  // It is the caller's error.
  Value& trace = NEED(writable<Instance>(vm, vm.exception))->slots()[EXCEPTION_TRACE];
  Value entry[] = {function_of(vm, vm.frame)->code, small_int(view<Buffer>(vm, code->lines)->data<u32>()[index]),
                   trace.is(Kind::Tuple) ? trace : none()};
  return trace = TRY(make_tuple(vm, entry, 3));
}

// Turns a StopIteration that escapes from a generator into a RuntimeError, or it would look like the generator's end.
static FN Value wrap_stop_iteration(Vm& vm) {
  const Generator* generator = read<Generator>(vm, at(vm.frame, OWNER_SLOT));
  bool asynchronous = generator->cls == vm.type(Type::AsyncGenerator);
  Value stop = vm.exception;
  bool stops = has_type(vm, stop, Type::StopIteration);
  if (generator->transparent || !(stops || (asynchronous && has_type(vm, stop, Type::StopAsyncIteration))))
    return none();
  const char* kind = asynchronous                                 ? "async generator"
                     : generator->cls == vm.type(Type::Coroutine) ? "coroutine"
                                                                  : "generator";
  Value raised =
      raise_error(vm, Type::RuntimeError, "%z raised %z", kind, stops ? "StopIteration" : "StopAsyncIteration");
  if (raised == retry()) return raised;
  Value* slots = own<Instance>(vm, vm.exception)->slots();
  slots[EXCEPTION_CAUSE] = slots[EXCEPTION_CONTEXT] = stop, slots[EXCEPTION_SUPPRESS] = boolean(true);
  return none();
}

// Whether the instruction at `place` ends a `for` loop that contains the one at `index`.
INLINE bool is_foot_of_loop_around(Instruction instruction, u32 place, u32 index) {
  bool is_foot = instruction.op() == Op::Next || instruction.op() == Op::NextPair;
  return is_foot && place >= index && place + 1 + instruction.jump() <= index;
}

// The instruction from which the running generator goes on after an exception at `index`, or 0 if it does not.
static FN u32 recovery_point(Vm& vm, const Code* code, u32 index) {
  u32 recovery = read<Generator>(vm, at(vm.frame, OWNER_SLOT))->transparent & ~Generator::ASKS_AGAIN;
  if (recovery <= Generator::Finish || has_type(vm, vm.exception, Type::Fatal)) return 0;
  u32 outermost = 0, inner = 0;
  NO_UNROLL
  for (u32 place = 0; place < code->instruction_count; place++) {
    Instruction instruction = instructions_of(code)[place];
    if (recovery == Generator::Restart && instruction.op() == Op::StartGenerator) return place + 1;
    if (is_foot_of_loop_around(instruction, place, index)) inner = outermost, outermost = place;
  }
  return recovery == Generator::Continue ? outermost : inner;
}

// Saves the running generator so that it resumes at that instruction, which expects nothing to be sent.
static FN void suspend_at(Vm& vm, const Code* code, u32 index) {
  Generator* generator = const_cast<Generator*>(read<Generator>(vm, at(vm.frame, OWNER_SLOT)));
  vm.pc = instructions_of(code) + index;
  generator->resume_at = save_pc(vm), generator->state = Generator::Fresh, generator->live = u8(code->frame_size);
  NO_UNROLL
  for (u32 number = 0; number < code->frame_size; number++) generator->registers()[number] = at(vm.frame, number);
}

static FN bool is_in_loop(const Code* code, u32 index) {
  NO_UNROLL
  for (u32 place = index; place < code->instruction_count; place++) {
    if (is_foot_of_loop_around(instructions_of(code)[place], place, index)) return true;
  }
  return false;
}

// Whether the running frame is in a loop, or is an iterator that has failed. A loop's cursor may be dead by now, so it
// cannot tell whether a generator was being read.
static FN bool may_be_reading(Vm& vm, const Code* code, u32 index) {
  bool is_iterator = code->flags & Code::GENERATOR || str_equal(vm, code->name, vm.name(Name::next_));
  return is_iterator ? !has_type(vm, vm.exception, Type::StopIteration) : is_in_loop(code, index);
}

// Whether CPython has the running function in C, so that no traceback would keep its arguments alive.
static FN bool is_running_builtin(Vm& vm, const Code* code) {
  if (code->flags & Code::HIDDEN) return true;
  return !dict_get_name(vm, function_of(vm, vm.frame)->globals, vm.name(Name::_stands_in_for_c)).is_empty();
}

// Unwinds the running frame. If it fails for lack of memory, it can safely be called again.
static FN Value unwind_frame(Vm& vm) {
  ReturnAddress address = reach_caller(vm);
  const Code* code = code_of(vm, vm.frame);
  u32 index = u32(vm.pc - 1 - instructions_of(code));
  Handlers handlers = handlers_of(view<Str>(vm, code->handlers));
  const Handler* handler = has_type(vm, vm.exception, Type::Fatal) ? nullptr : find_handler(handlers, index);
  u32 recovery = address.destination().resumed() ? recovery_point(vm, code, index) : 0;
  // A frame that recovers still needs its temporaries.
  bool may_finalize = has_finalizers(vm) && !recovery, is_builtin = has_finalizers(vm) && is_running_builtin(vm, code);
  if (may_finalize && !is_builtin && TRY(finalize_suspected(vm, handler)) == boolean(true))
    return vm.exception = none(), vm.status = Status::Running, none();
  if (!may_finalize || is_builtin) handler = skip_releasing(code, handlers, handler);
  if (!handler && address.destination().resumed()) CHECK(wrap_stop_iteration(vm));
  // With no memory left, a shorter traceback is the best that can be had.
  if (extend_trace(vm, code, index).failed() && !has_type(vm, vm.exception, Type::MemoryError)) return retry();
  if (handler) {
    at(vm.frame, handler->exception_register) = vm.exception;
    vm.exception = none();
    vm.pc = instructions_of(code) + handler->target;
    vm.status = Status::Running;
  } else if (address.destination().continuation() == Continuation::Finish) {
    vm.result = vm.exception, vm.status = Status::Raised;
  } else {
    if (is_builtin && may_be_reading(vm, code, index)) suspect_generators(vm);
    if (recovery) {
      suspend_at(vm, code, recovery);
    } else if (address.destination().resumed()) {
      close_generator(vm);
    }
    pop_frame(vm, address);
    if (absorb_stop_iteration(vm, address.destination())) vm.status = Status::Running;
  }
  return none();
}

FN void unwind(Vm& vm) {
  vm.status = Status::Unwinding, vm.checkpoints = none();
  while (vm.status == Status::Unwinding) {
    if (unwind_frame(vm).failed()) {
      vm.status = Status::NeedsMemory, vm.resume_status = Status::Unwinding;
    } else {
      vm.steps_at_collection = -1;
    }
  }
}

}  // namespace snek
