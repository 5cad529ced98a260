#include "compiled/entry.h"

#include "memory/copy_on_write/overlay.h"
#include "vm/calls/call.h"
#include "vm/finalizers/finalizers.h"

namespace snek {

// A task with more copies than this is interpreted, since each new one means checking them all.
constexpr u32 MAX_COPIES = 128;
constexpr u32 REJECTED = 1u << 31;  // added to Vm::accepted_copies

INLINE bool must_stay_unchanged(const CompiledCode& code, u32 offset) {
  u64 low = 0, high = code.unchanged_count;
  NO_UNROLL
  while (low < high) {
    u64 middle = (low + high) / 2;
    if (code.unchanged[middle] == offset) return true;
    code.unchanged[middle] < offset ? low = middle + 1 : high = middle;
  }
  return false;
}

FN bool accept_copies(Vm& vm) {
  if (vm.accepted_copies == (vm.copy_count | REJECTED)) return false;
  vm.accepted_copies = vm.copy_count | REJECTED;
  if (vm.copy_count > MAX_COPIES || has_overlays(vm)) return false;
  const CompiledCode& code = vm.job->compiled;
  const Array* table = view<Array>(vm, vm.copies);
  NO_UNROLL
  for (u32 index = 0; vm.copy_count && index < table->length() / 2; index++) {
    CopyEntry entry = copy_entries(table)[index];
    if (entry.copy.is_empty()) continue;
    if (!(code.copied_kinds >> u32(entry.copy.kind()) & 1) || must_stay_unchanged(code, u32(entry.original.as_int())))
      return false;
  }
  return vm.accepted_copies = vm.copy_count, true;
}

INLINE bool accepts_finalizers(const Vm& vm) { return !has_finalizers(vm) || vm.job->compiled.allows_finalizers; }

INLINE bool meets_assumptions(Vm& vm) {
  return vm.status == Status::Running && vm.reserve >= STEPS_IN_RESERVE && vm.checkpoints.is_none() &&
         !vm.signal_step && accepts_finalizers(vm) && !(vm.written_names & vm.job->compiled.unwritten_names) &&
         (vm.accepted_copies == vm.copy_count || accept_copies(vm));
}

FN bool prepare_for_segments(Vm& vm) {
  if (!meets_assumptions(vm)) return false;
  NO_UNROLL
  for (Value* limit = above(vm.window, i32(vm.job->compiled.window_words)); vm.window_limit < limit;
       vm.window_limit += REGISTER_STRIDE)
    *vm.window_limit = small_int(0);
  return true;
}

// If the native breaks an assumption, the fuel is put back in reserve, so that the segment need only look at that. The
// segments make no indirect call themselves, since the time to link them would grow by a tenth of a second for each.
FN Value call_native(Vm& vm, u32 native, const Value* arguments, u32 count) {
  Value result = run_native(vm, {arguments, count, 1}, native);
  bool is_sound = !vm.signal_step && accepts_finalizers(vm) &&
                  !(vm.written_names && vm.written_names & vm.job->compiled.unwritten_names) &&
                  (vm.accepted_copies == vm.copy_count || accept_copies(vm));
  if (UNLIKELY(!is_sound) && !result.failed()) vm.reserve += vm.fuel + SPARE_FUEL + 1, vm.fuel = -SPARE_FUEL - 1;
  return result;
}

// Runs the instruction at `pc` by its generic form. Returns the pc after that, or 0 if compiled code cannot go on.
FN u32 interpret_instruction(Vm& vm, u32 pc, Value* frame, i64 fuel, i32 calls_left) {
  vm.pc = reinterpret_cast<const Instruction*>(vm.image + pc + 1);
  vm.frame = frame, vm.fuel = fuel - 1, vm.calls_left = calls_left, forget_failed_call(vm);
  generic_step(vm);
  u64 next = u64(reinterpret_cast<const u64*>(vm.pc) - vm.image);
  return next < vm.header().words && meets_assumptions(vm) ? u32(next) : 0;
}

}  // namespace snek
