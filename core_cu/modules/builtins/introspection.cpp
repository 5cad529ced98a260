// What a program can learn of its own frames and interpreter, and its requests to the host.
#include "bytecode/liveness.h"
#include "objects/containers/dict.h"
#include "objects/numbers/number.h"
#include "vm/calls/call.h"
#include "vm/frames/depth.h"

namespace snek {

INLINE Value variable_in(const Vm& vm, const FrameWalk& walk, u32 index) {
  bool is_spilled = code_in(vm, walk)->flags & Code::SPILLS;
  return is_spilled ? view<Array>(vm, walk[SPILL_REGISTER])->items()[index] : walk[i32(index)];
}

// Goes up past the prelude's frames, and past `skipped` others. Returns false if there are not that many.
static FN bool find_visible(const Vm& vm, FrameWalk& walk, i64 skipped) {
  while (code_in(vm, walk)->flags & Code::HIDDEN || skipped-- > 0) {
    if (!walk.go_to_caller(vm)) return false;
  }
  return true;
}

// Reads how many frames to go up, and charges for the walk.
static FN Value depth_argument(Vm& vm, Value argument) {
  i64 depth = larger(i64(0), TRY(index_argument(vm, argument)).as_int());
  CHECK(charge(vm, u64(smaller(depth, i64(frame_depth(vm)))) / 8));
  return small_int(depth);
}

// Calls `visit` with the name and the value, which may be Empty, of each of the frame's variables. One that cannot have
// been assigned yet holds whatever an earlier frame left there.
template <class Visit>
INLINE Value for_each_variable(Vm& vm, const FrameWalk& walk, Visit visit) {
  const Code* code = code_in(vm, walk);
  Items names = tuple_items(vm, code->local_names), free_names = tuple_items(vm, code->free_names);
  WaitingFrame frame = {code, u32(next_instruction(vm, walk) - instructions_of(code)) - 1, false};
  CHECK(expect_unbroken_work(vm, u64(names.length) * code->instruction_count / 8));
  u64* scratch = NEED(allocate_scratch<u64>(vm, liveness_scratch_words(code)));
  NO_UNROLL
  for (u32 index = 0; index < names.length + free_names.length; index++) {
    bool is_free = index >= names.length, in_cell = is_free;
    Value name = is_free ? free_names[index - names.length] : names[index];
    Value value = is_free ? function_in(vm, walk)->cells()[index - names.length] : variable_in(vm, walk, index);
    if (!is_free && !may_be_written(vm, frame, index, scratch)) value = empty();
    for (Value cell_name : tuple_items(vm, code->cell_names)) in_cell |= cell_name == name;
    if (in_cell && value.is(Kind::Cell)) value = read<Cell>(vm, value)->value;
    if (name.is(Kind::Str) && text_of(vm, name).length && text_of(vm, name)[0] != '.') CHECK(visit(name, value));
  }
  return none();
}

// Returns a call's dict of locals, which must persist so that names which exec() puts there are kept. Few calls need
// one, so frames have no room for it. Instead the frame gets its own copy of its function, with the dict as its
// `defaults`.
static FN Value kept_locals(Vm& vm, const FrameWalk& walk) {
  const Function* function = read<Function>(vm, walk[FUNCTION_SLOT]);
  if (function->defaults.is(Kind::Dict)) return function->defaults;
  Value variables = TRY(new_dict(vm));
  Function* copy = NEED(allocate<Function>(vm, Kind::Function, function->words - WORDS_OF<Function>));
  copy_words(&copy->entry, &function->entry, function->words - WORDS_OF<Object>);
  copy->defaults = variables;
  Value made = reference_to(vm, copy, Kind::Function);
  if (code_in(vm, walk)->flags & Code::SUSPENDS) NEED(writable<Generator>(vm, walk[OWNER_SLOT]))->function = made;
  const_cast<Value*>(walk.registers)[ptrdiff_t(FUNCTION_SLOT) * walk.stride] = made;
  return variables;
}

static FN Value locals_in(Vm& vm, const FrameWalk& walk, bool is_kept) {
  const Code* code = code_in(vm, walk);
  Items names = tuple_items(vm, code->local_names);
  if (names.length && text_equals(text_of(vm, names[0]), ".namespace")) return walk[0];
  if (text_equals(text_of(vm, code->name), "<module>")) return function_in(vm, walk)->globals;
  Value bound = TRY(new_dict(vm));
  CHECK(for_each_variable(
      vm, walk, [&](Value name, Value value) { return value.is_empty() ? none() : dict_set(vm, bound, name, value); }));
  if (!is_kept) return bound;
  // A retry finds the dict already changed, and would count different steps, so these changes are not charged.
  i64 fuel = vm.fuel;
  Value kept = TRY(kept_locals(vm, walk));
  CHECK(for_each_variable(vm, walk, [&](Value name, Value) {
    Value value = dict_get_name(vm, bound, name);  // A comprehension's variable may have the name of another.
    return value.is_empty() ? dict_remove(vm, kept, name) : dict_set(vm, kept, name, value);
  }));
  vm.fuel = fuel;
  return kept;
}

static FN Value frame_locals(Vm& vm, Args) { return locals_in(vm, FrameWalk(vm), false); }

static FN Value caller_globals(Vm& vm, Args) {
  FrameWalk walk(vm);
  return find_visible(vm, walk, 0) ? function_in(vm, walk)->globals : new_dict(vm);
}

static FN Value caller_locals(Vm& vm, Args args) {
  FrameWalk walk(vm);
  i64 skipped = TRY(depth_argument(vm, args.get(0, small_int(0)))).as_int();
  return find_visible(vm, walk, skipped) ? locals_in(vm, walk, true) : new_dict(vm);
}

static FN Value frame_count(Vm& vm, Args) {
  CHECK(charge(vm, u64(frame_depth(vm)) / 8));
  return small_int(count_visible_frames(vm));
}

// The function and the line of the frame that many calls up, or None.
static FN Value frame_at(Vm& vm, Args args) {
  FrameWalk walk(vm);
  if (!find_visible(vm, walk, TRY(depth_argument(vm, args[0])).as_int())) return none();
  const Code* code = code_in(vm, walk);
  i64 index = next_instruction(vm, walk) - instructions_of(code) - 1;
  return make_pair(vm, walk[FUNCTION_SLOT], small_int(view<Buffer>(vm, code->lines)->data<u32>()[index]));
}

static FN Value handled_exception(Vm& vm, Args) { return vm.handling; }

static FN Value recursion_limit(Vm& vm, Args args) {
  if (!args.count) return small_int(vm.recursion_limit);
  i64 limit = TRY(index_argument(vm, args[0])).as_int();
  // The next call may have to count the frames.
  CHECK(charge(vm, u64(frame_depth(vm)) / 8));
  vm.recursion_limit = i32(larger(i64(1), smaller(limit, i64(1) << 30)));
  restart_depth(vm, frame_depth(vm));
  return none();
}

static FN Value frozen_programs(Vm& vm, Args) { return vm.header().programs; }
static FN Value steps_taken(Vm& vm, Args) { return small_int(vm.steps()); }

// What has been printed since the last call, as a List of Strs or None.
static FN Value take_output(Vm& vm, Args) {
  Value output = vm.output;
  vm.output = none(), vm.printed = 0;
  return output;
}

// ask_host(request) pauses until the host answers.
static FN Value ask_host(Vm& vm, Args args) {
  if (vm.answered) {
    vm.answered = false;
    return vm.result;
  }
  vm.result = TRY(kind_argument(vm, args[0], Kind::Str));
  vm.resume.reason = Reason::Import, vm.status = Status::NeedsHost;
  return signalling(Signal::Pause);
}

NATIVE_TABLE(introspection, {"globals", caller_globals, 0, 0}, {"frame_locals", frame_locals, 0, 0},
             {"caller_globals", caller_globals, 0, 0}, {"caller_locals", caller_locals, 0, 1},
             {"frame_count", frame_count, 0, 0}, {"frame_at", frame_at, 1, 1},
             {"handled_exception", handled_exception, 0, 0}, {"recursion_limit", recursion_limit, 0, 1},
             {"frozen_programs", frozen_programs, 0, 0}, {"steps_taken", steps_taken, 0, 0},
             {"take_output", take_output, 0, 0}, {"ask_host", ask_host, 1, 1});

}  // namespace snek
