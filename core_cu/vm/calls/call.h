// Calls and returns of every kind, for the generic forms.
//
// A function here that takes a Destination either delivers a result to it, or pushes a frame that will do so when it
// returns. If the function fails, it has changed nothing.
#pragma once

#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "vm/frames/frames.h"
#include "vm/intrinsics.h"

namespace snek {

struct Call {
  Value callee;
  Args args;                    // the positional arguments, then the keywords' values
  Value keyword_names;          // a Tuple of Strs
  bool has_spare_slot = false;  // just before the arguments
};

FN Value invoke(Vm& vm, Call call, Destination destination);
FN Value invoke_pending(Vm& vm, Destination destination);

// Lays the items of a List or Tuple and the values of a Dict of keywords, or None, side by side as a call's arguments.
FN Value spread_arguments(Vm& vm, Value sequence, Value keywords, Call& call);

// Whether the Builtin has a native that accepts this many arguments and that can run without the HotState being stored
// in the Vm first.
INLINE bool can_call_natively(const Builtin* builtin, u32 count) {
  return count >= builtin->min_args && count <= builtin->max_args && builtin->native &&
         Intrinsic(builtin->intrinsic) != Intrinsic::NeedsFrames;
}

// Calls a Builtin that passes can_call_natively(), or a Method of one, and defers for any other callee. The arguments
// must be the registers of a call instruction, because the receiver is written among them.
FN Value call_native_in_place(Vm& vm, Value callee, Args args);

// Delivers what a function returned, or makes the call that it asked for.
FN void deliver(Vm& vm, Value result, Destination destination);
INLINE Value deliver_or_call(Vm& vm, Value result, Destination destination) {
  if (UNLIKELY(result.failed()))
    return result == signalling(Signal::TailCall) ? invoke_pending(vm, destination) : result;
  deliver(vm, result, destination);
  return none();
}

// Returns a tail_call() of a function of the prelude.
FN Value call_runtime(Vm& vm, Name helper, Value a = empty(), Value b = empty(), Value c = empty(), Value d = empty());

// Returns a tail_call() of a special method of `self`, or Empty if its class has no such method.
FN Value call_special(Vm& vm, Name method, Value self, Value a = empty(), Value b = empty());

// Enters the __bool__ or __len__ of a value for which truth_of() defers, or returns a tail_call() that will.
FN Value call_for_truth(Vm& vm, Value subject, Destination destination);

INLINE bool binds_self(const Vm& vm, Value value) {
  return value.is(Kind::Function) || (value.is(Kind::Builtin) && view<Builtin>(vm, value)->binds);
}

INLINE bool accepts_receiver(Kind receiver, Value value) {
  if (value.is(receiver) || receiver == Kind::Empty) return true;
  return receiver == Kind::Int ? value.is_integer() : receiver == Kind::Float && value.is_float();
}

// binding.cpp
FN Value enter_function(Vm& vm, const Call& call, Destination destination, Value owner);
FN Value new_function(Vm& vm, Value code, Value globals);  // its cells are None, for the caller to fill

// returns.cpp
FN Value return_from_frame(Vm& vm, Value result, u32 spare_register);
FN Value start_generator(Vm& vm, u32 live);
FN Value resume_generator(Vm& vm, Value generator, Value sent, bool throwing, Destination destination);
FN Value yield_from_frame(Vm& vm, Value item, u32 live);
FN Value finish_generator(Vm& vm, Value result);
FN void close_generator(Vm& vm);  // the running frame's

// If the destination is a loop or a `yield from`, these make it continue as its iterator has ended, and return true.
FN bool end_iteration(Vm& vm, Value result, Destination destination);
FN bool absorb_stop_iteration(Vm& vm, Destination destination);

// unwind.cpp. Looks for the handler of Vm::exception. It leaves the status Running, Raised or NeedsMemory.
FN void unwind(Vm& vm);

// generic_step.cpp. Runs the instruction before Vm::pc, whose step has been counted.
FN void generic_step(Vm& vm);

}  // namespace snek
