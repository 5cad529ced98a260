// Implements run(), eval() and call(). It converts their arguments to Values, and calls one of the image's programs.
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "ports/embedding/record.h"

namespace snek {

using pysnek::Argument;

constexpr i64 MAX_STEPS = i64(1) << 59;
constexpr u32 LARGEST_EMERGENCY_RESERVE_WORDS = 1024;

// Strings travel as Bytes, which Python code decodes.
static FN Value value_of(Vm& vm, const Argument& argument) {
  switch (argument.kind) {
    case pysnek::Kind::Bool: return boolean(argument.integer);
    case pysnek::Kind::Int: return make_int(vm, argument.integer);
    case pysnek::Kind::Float: return make_float(vm, argument.real);
    case pysnek::Kind::Other:
      return argument.integer >= 0 ? make_int(vm, argument.integer) : make_big_int(vm, u64(argument.integer));
    case pysnek::Kind::Str:
      if (argument.text.size > MAX_TEXT_LENGTH) return retry();
      return make_bytes(vm, {reinterpret_cast<const u8*>(argument.text.data), u32(argument.text.size), 0});
    default: return none();
  }
}

struct Command {
  Entry entry;
  const Argument& subject;  // a source or a name
  const Argument* arguments;
  size_t count;
  i64 steps;
};

// A Tuple of the subject and the arguments.
static FN Value load_command(Vm& vm, const Command& command) {
  Tuple* loaded = NEED(allocate<Tuple>(vm, Kind::Tuple, 1 + smaller<u64>(command.count, MAX_TEXT_LENGTH)));
  loaded->items()[0] = TRY(value_of(vm, command.subject));
  for (size_t index = 0; index < command.count; index++)
    loaded->items()[1 + index] = TRY(value_of(vm, command.arguments[index]));
  return reference_to(vm, loaded, Kind::Tuple);
}

// Whether an argument is a string of the last Result. Those lie in the unused half, which a collection overwrites.
static FN bool borrows_idle_half(const Vm& vm, const Command& command) {
  for (size_t index = 0; index <= command.count; index++) {
    const Argument& argument = index ? command.arguments[index - 1] : command.subject;
    if (argument.kind != pysnek::Kind::Str) continue;
    u64 offset = reinterpret_cast<u64>(argument.text.data) - reinterpret_cast<u64>(other_half(vm));
    if (offset / 8 < vm.initial_heap_words) return true;
  }
  return false;
}

// Allocates a reserve that is released at a MemoryError, to leave room for compiling a command that frees memory.
static FN void allocate_emergency_reserve(Vm& vm) {
  u32 words = smaller(vm.initial_heap_words / 4, LARGEST_EMERGENCY_RESERVE_WORDS);
  if (!vm.root_stack[EMERGENCY_RESERVE_ROOT].is_none() || vm.limit - vm.top < 2 * words) return;
  if (Buffer* reserve = allocate<Buffer>(vm, Kind::Buffer, words))
    vm.root_stack[EMERGENCY_RESERVE_ROOT] = reference_to(vm, reserve, Kind::Buffer);
}

static FN pysnek::Result run_command(void* record, const char* problem, const Command& command) {
  if (problem) return failure("SetupError", problem);
  if (command.subject.kind != pysnek::Kind::Str) return failure("TypeError", "a source or a name must be a string");
  if (command.steps <= 0) return failure("ValueError", "max_steps must be positive");
  Vm& vm = static_cast<Embedded*>(record)->vm;
  allocate_emergency_reserve(vm);
  Value loaded = load_command(vm, command);
  if (loaded.failed() && !borrows_idle_half(vm, command)) collect_now(vm), loaded = load_command(vm, command);
  if (loaded.failed()) return failure("MemoryError", "the heap has no room for the source or the arguments");
  Value program = tuple_items(vm, vm.header().programs)[u32(command.entry)];
  run_to_end(vm, program, loaded, none(), smaller(command.steps, MAX_STEPS));
  return take_result(vm);
}

}  // namespace snek

namespace pysnek {

FN Result Interpreter::run(Argument source) const {
  return snek::run_command(record_, problem_, {snek::Entry::Run, source, nullptr, 0, max_steps});
}

FN Result Interpreter::eval(Argument source) const {
  return snek::run_command(record_, problem_, {snek::Entry::Evaluate, source, nullptr, 0, max_steps});
}

FN Result Interpreter::call_with(Argument name, const Argument* arguments, size_t count) const {
  return snek::run_command(record_, problem_, {snek::Entry::Call, name, arguments, count, max_steps});
}

}  // namespace pysnek
