#include "vm/frames/depth.h"

#include "objects/errors.h"
#include "vm/frames/frames.h"

namespace snek {

constexpr i64 HIDDEN_FRAMES_PER_CALL = 8;

FN i32 count_visible_frames(Vm& vm) {
  FrameWalk walk(vm);
  i32 count = 0;
  NO_UNROLL
  do {
    count += !(code_in(vm, walk)->flags & Code::HIDDEN);
  } while (walk.go_to_caller(vm));
  return count;
}

// The margin ensures that a recursion can go as deep as the limit says, and that grants are not so small that frames
// are counted too often. A grant costs no steps, since it stays in effect even if the instruction is restarted.
FN Value check_depth(Vm& vm) {
  i64 depth = frame_depth(vm), visible = count_visible_frames(vm), margin = vm.recursion_limit / 32 + 1;
  i64 room = vm.recursion_limit + margin - visible;
  if (room > 0 && depth < HIDDEN_FRAMES_PER_CALL * visible + BUILTIN_DEPTH) {
    i32 grant = i32(smaller(larger(room, margin), larger(depth, i64(BUILTIN_DEPTH))));
    vm.checked_depth += grant - vm.calls_left, vm.calls_left = grant;
    return none();
  }
  CHECK(charge(vm, u64(depth) / 4));
  Value raised = raise_error(vm, Type::RecursionError, "maximum recursion depth exceeded");
  if (raised == error()) restart_depth(vm, i32(depth));
  return raised;
}

}  // namespace snek
