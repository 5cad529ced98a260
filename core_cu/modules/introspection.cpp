// What a program can learn of its own frames and interpreter, and its requests to the host.
#include "objects/dict.h"
#include "objects/number.h"
#include "vm/call.h"
#include "vm/depth.h"

namespace snek {

INLINE const Function* function_in(const Vm& vm, const FrameWalk& walk) {
  return view<Function>(vm, walk[FUNCTION_SLOT]);
}
INLINE const Code* code_in(const Vm& vm, const FrameWalk& walk) { return view<Code>(vm, function_in(vm, walk)->code); }

// Goes up past the prelude's frames, and past `skipped` others. Returns false if there are not that many.
static FN bool find_visible(const Vm& vm, FrameWalk& walk, i64 skipped) {
  while (code_in(vm, walk)->flags & Code::HIDDEN || skipped-- > 0) {
    if (!walk.go_to_caller(vm)) return false;
  }
  return true;
}

// How many frames to go up, with the walk paid for.
static FN Value depth_argument(Vm& vm, Value argument) {
  i64 depth = larger(i64(0), TRY(index_argument(vm, argument)).as_int());
  CHECK(charge(vm, u64(smaller(depth, i64(frame_depth(vm)))) / 8));
  return small_int(depth);
}

static FN Value add_variable(Vm& vm, Value variables, Value name, Value value, bool in_cell) {
  if (in_cell && value.is(Kind::Cell)) value = read<Cell>(vm, value)->value;
  if (value.is_empty() || !name.is(Kind::Str) || text_of(vm, name).length == 0 || text_of(vm, name)[0] == '.')
    return none();
  return dict_set(vm, variables, name, value);
}

static FN Value locals_in(Vm& vm, const FrameWalk& walk) {
  const Code* code = code_in(vm, walk);
  Items names = tuple_items(vm, code->local_names), free_names = tuple_items(vm, code->free_names);
  if (names.length && text_equals(text_of(vm, names[0]), ".namespace")) return walk[0];
  if (text_equals(text_of(vm, code->name), "<module>")) return function_in(vm, walk)->globals;
  Value variables = TRY(new_dict(vm));
  for (u32 index = 0; index < names.length; index++) {
    bool in_cell = false;
    for (Value name : tuple_items(vm, code->cell_names)) in_cell |= name == names[index];
    CHECK(add_variable(vm, variables, names[index], walk[i32(index)], in_cell));
  }
  for (u32 index = 0; index < free_names.length; index++) {
    CHECK(add_variable(vm, variables, free_names[index], function_in(vm, walk)->cells()[index], true));
  }
  return variables;
}

static FN Value frame_locals(Vm& vm, Args) { return locals_in(vm, FrameWalk(vm)); }

static FN Value caller_globals(Vm& vm, Args) {
  FrameWalk walk(vm);
  return find_visible(vm, walk, 0) ? function_in(vm, walk)->globals : new_dict(vm);
}

static FN Value caller_locals(Vm& vm, Args args) {
  FrameWalk walk(vm);
  i64 skipped = TRY(depth_argument(vm, args.get(0, small_int(0)))).as_int();
  return find_visible(vm, walk, skipped) ? locals_in(vm, walk) : new_dict(vm);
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
  i64 index = restore_pc(vm, walk[FUNCTION_SLOT], walk.pc) - instructions_of(code) - 1;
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
  vm.result = TRY(kind_argument(vm, args[0], Kind::Str)), vm.status = Status::NeedsHost;
  return signalling(Signal::Pause);
}

NATIVE_TABLE(introspection, {"globals", caller_globals, 0, 0}, {"frame_locals", frame_locals, 0, 0},
             {"caller_globals", caller_globals, 0, 0}, {"caller_locals", caller_locals, 0, 1},
             {"frame_count", frame_count, 0, 0}, {"frame_at", frame_at, 1, 1},
             {"handled_exception", handled_exception, 0, 0}, {"recursion_limit", recursion_limit, 0, 1},
             {"frozen_programs", frozen_programs, 0, 0}, {"steps_taken", steps_taken, 0, 0},
             {"take_output", take_output, 0, 0}, {"ask_host", ask_host, 1, 1});

}  // namespace snek
