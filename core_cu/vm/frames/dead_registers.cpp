#include "vm/frames/dead_registers.h"

#include "bytecode/liveness.h"
#include "memory/collection/pool.h"
#include "vm/finalizers/finalizers.h"
#include "vm/frames/frames.h"

namespace snek {

constexpr i32 WORK_FOR_FRAMES = 1 << 17, WORK_FOR_GENERATORS = 1 << 15;

struct Clearing {
  Vm& vm;
  i32 work_left;
  bool has_dropped;

  INLINE void drop(const Value& held) {
    if (held.is_private()) const_cast<Value&>(held) = small_int(0), has_dropped = true;
  }

  // A variable keeps its value until the function returns. Only a task without finalizers has stale ones.
  FN void drop_if_dead(WaitingFrame frame, u32 index, const Value& held) {
    if (!held.is_private() || liveness_scratch_words(frame.code) > capacity_of(vm, vm.size_class)) return;
    work_left -= i32(8 + frame.code->instruction_count / 8);
    bool is_variable = index < variable_registers(frame.code, view<Tuple>(vm, frame.code->local_names));
    if (is_variable && (has_finalizers(vm) || is_surely_written(vm, frame, index, other_half(vm)))) return;
    if (!is_live(vm, frame, index, other_half(vm))) drop(held);
  }

  // The frame is inside the instruction before the saved pc, or else it has yet to begin the one at that pc.
  INLINE WaitingFrame waiting_at(Value function, u32 saved_pc, bool is_inside) const {
    const Code* code = view<Code>(vm, view<Function>(vm, function)->code);
    return {code, u32(restore_pc(vm, function, saved_pc) - instructions_of(code)) - is_inside, !is_inside};
  }

  // A frame's registers end where its callee's header begins.
  FN void clear_frames() {
    FrameWalk walk(vm);
    WaitingFrame frame = waiting_at(walk[FUNCTION_SLOT], walk.pc, false);
    for (u32 count = vm.resume_status == Status::Running ? frame.code->frame_size : 0; (work_left -= 8) > 0;) {
      NO_UNROLL
      for (u32 index = 0; index < count; index++) drop_if_dead(frame, index, walk[i32(index)]);
      ReturnAddress address = walk.return_address(vm);
      Continuation continuation = address.destination().continuation();
      if (!address.destination().resumed() && continuation != Continuation::Initialize) drop(walk[OWNER_SLOT]);
      if (!walk.go_to_caller(vm)) return;
      frame = waiting_at(walk[FUNCTION_SLOT], walk.pc, true), frame.will_repeat = continuation == Continuation::Repeat;
      count = u32(larger(address.distance() - HEADER_WORDS, 0));
    }
  }

  // A collection leaves no gaps between objects, and puts first those that are nearest to the roots.
  FN void clear_generators() {
    NO_UNROLL
    for (u32 offset = 0; offset < vm.live && --work_left > 0; offset += u32(vm.heap[offset])) {
      const Generator* generator = reinterpret_cast<const Generator*>(vm.heap + offset);
      if (generator->kind() != Kind::Generator) continue;
      u32 saved = generator->state <= Generator::Suspended ? generator->live : 0;
      WaitingFrame frame = {};
      if (saved) frame = waiting_at(generator->function, generator->resume_at, generator->state != Generator::Fresh);
      NO_UNROLL
      for (u32 index = 0; index < generator->words - WORDS_OF<Generator>; index++) {
        const Value& held = generator->registers()[index];
        index < saved ? drop_if_dead(frame, index, held) : drop(held);
      }
    }
  }
};

FN bool clear_dead_registers(Vm& vm) {
  if (!vm.frame || (vm.resume_status != Status::Running && vm.resume_status != Status::Unwinding)) return false;
  Clearing clearing = {vm, WORK_FOR_FRAMES, false};
  clearing.clear_frames();
  clearing.work_left = WORK_FOR_GENERATORS;
  clearing.clear_generators();
  return clearing.has_dropped;
}

}  // namespace snek
