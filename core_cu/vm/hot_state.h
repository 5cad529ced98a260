// The part of an interpreter that the dispatch loop keeps in machine registers.
#pragma once

#include "memory/pausing/checkpoints.h"
#include "vm/frames/frames.h"
#include "vm/ops/heap.h"

namespace snek {

// The most fuel that an interpreter ever holds, and the most that it may owe.
constexpr i64 QUANTUM = PIECE_OF_WORK_IN_A_WARP, MAX_DEBT = 1 << 20;

// Gives an interpreter the fuel for a short while. That bounds the time for which a lane can hold up its warp, or a
// thread the end of its slice.
INLINE void refuel(Vm& vm) {
  i64 left = vm.fuel + vm.reserve, most = smaller<i64>(piece_of_work(vm), QUANTUM);
  if (UNLIKELY(vm.signal_step)) most = smaller(most, vm.signal_step - vm.steps());
  vm.fuel = smaller(left, most), vm.reserve = left - vm.fuel;
  set_pace(vm, Pace::Direct);
}

struct HotState {
  const u64* code;  // the base address of the running code: the image, or the heap
  u32 pc;           // in words from `code`
  // The pc at which the fuel runs out if no jump is taken. This way, only jumps do any work to count steps.
  u32 deadline;
  Value* frame;
  u64* heap;
  const u64* image;
  i32 calls_left;
  u32 window_limit;  // The low 32 bits of Vm::window_limit. The lowest three are spare, and hold the flags of Heap.

  static INLINE u32 low_bits(const void* address) { return low_half(reinterpret_cast<uintptr_t>(address)); }
  INLINE u64 word(i32 distance) const { return code[pc + u32(distance)]; }
  INLINE Instruction fetch() { return {code[pc++]}; }
  INLINE Instruction last() const { return {word(-1)}; }
  INLINE const Instruction* next() const { return reinterpret_cast<const Instruction*>(code + pc); }
  INLINE bool in_image() const { return code == image; }

  INLINE i32 fuel() const { return i32(deadline - pc); }
  INLINE bool has_fuel() const { return fuel() >= 0; }
  INLINE void spend(u32 steps) { deadline -= steps; }
  INLINE void refund_step() { deadline++; }
  INLINE void jump(i32 distance) { pc += u32(distance), deadline += u32(distance); }
  INLINE void go_to(u32 image_offset) { jump(i32(image_offset - pc)), code = image; }

  INLINE void store_fuel(Vm& vm) const { vm.fuel = fuel(); }
  // Reloads what a call into the core may have changed: the fuel and the flags.
  INLINE void load_fuel(Vm& vm) {
    window_limit |= (vm.dirty ? Heap::DIRTY : 0) | (vm.written_names ? Heap::WROTE_NAMES : 0);
    if (UNLIKELY(vm.fuel < -MAX_DEBT)) vm.reserve += vm.fuel + 1, vm.fuel = -1;
    deadline = pc + u32(vm.fuel);
  }
  INLINE void store(Vm& vm) const { vm.pc = next(), vm.frame = frame, vm.calls_left = calls_left, store_fuel(vm); }
  INLINE void reload(Vm& vm) {
    uintptr_t address = reinterpret_cast<uintptr_t>(vm.pc);
    u32 image_words = reinterpret_cast<const ImageHeader*>(image)->words;
    code = (address - reinterpret_cast<uintptr_t>(image)) / 8 <= image_words ? image : heap;
    pc = u32((address - reinterpret_cast<uintptr_t>(code)) / 8);
    frame = vm.frame, calls_left = vm.calls_left, window_limit = low_bits(vm.window_limit);
    if (!vm.watched.is_none()) window_limit |= Heap::HAS_FINALIZERS;
    load_fuel(vm);
  }
  INLINE void load(Vm& vm) { heap = vm.heap, refuel(vm), reload(vm); }

  // Whether a frame that ends at this register can begin, with a return address that leave() can follow.
  INLINE bool can_enter(u32 end) const {
    return i32(window_limit - low_bits(above(frame, i32(end)))) >= 0 && calls_left > 0 && in_image();
  }
  INLINE void enter(u32 base, Destination destination, u32 target) {
    frame = above(frame, i32(base)), calls_left--;
    at(frame, RETURN_SLOT) = ReturnAddress(destination, base, pc).word;
    go_to(target);
  }
  INLINE void leave(ReturnAddress address) {
    frame = above(frame, -address.distance()), calls_left++;
    go_to(address.pc());
  }
};

}  // namespace snek
