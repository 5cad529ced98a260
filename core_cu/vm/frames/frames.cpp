#include "vm/frames/frames.h"

#include "objects/errors.h"
#include "vm/finalizers/finalizers.h"
#include "vm/frames/depth.h"

namespace snek {

// A chunk of spilled frames is an Array. It holds the previous chunk, the ReturnAddress of the lowest frame that stayed
// in the window, and then the spilled words.
enum ChunkField { EARLIER_CHUNK, CHUNK_RETURN, CHUNK_WORDS };

FN u32 save_pc(const Vm& vm) {
  Value code = function_of(vm, vm.frame)->code;
  const u64* pc = reinterpret_cast<const u64*>(vm.pc);
  return code.is_image() ? u32(pc - vm.image) : PRIVATE_PC | u32(pc - view<u64>(vm, code));
}

FN const Instruction* restore_pc(const Vm& vm, Value function, u32 saved) {
  if (saved & PRIVATE_PC) return view<Instruction>(vm, view<Function>(vm, function)->code) + (saved & ~PRIVATE_PC);
  return reinterpret_cast<const Instruction*>(vm.image + saved);
}

// Clears more of the window, so that frames may reach `top`. It clears a little extra, so as to be called less often.
static FN void raise_limit(Vm& vm, Value* top) {
  i32 words = smaller(words_between(vm.window, top) + 32, WINDOW_WORDS);
  for (Value* limit = above(vm.window, words); vm.window_limit < limit; vm.window_limit += REGISTER_STRIDE) {
    *vm.window_limit = small_int(0);
  }
}

static FN Value save_words(Vm& vm, i32 count, Value address) {
  Array* chunk = NEED(allocate<Array>(vm, Kind::Array, CHUNK_WORDS + count));
  chunk->items()[EARLIER_CHUNK] = vm.spilled, chunk->items()[CHUNK_RETURN] = address;
  for (i32 index = 0; index < count; index++) chunk->items()[CHUNK_WORDS + index] = at(vm.window, index);
  return vm.spilled = reference_to(vm, chunk, Kind::Array);
}

// Copies the latest spilled chunk back to the bottom of the window, and returns its ReturnAddress.
static FN Value restore_words(Vm& vm) {
  const Array* chunk = view<Array>(vm, vm.spilled);
  for (u32 index = CHUNK_WORDS; index < chunk->length(); index++)
    at(vm.window, index - CHUNK_WORDS) = chunk->items()[index];
  vm.spilled = chunk->items()[EARLIER_CHUNK];
  return chunk->items()[CHUNK_RETURN];
}

// Frames in the upper half stay, so that a recursion that hovers at the edge does not spill at every call.
static FN Value spill(Vm& vm) {
  Value* lowest = vm.frame;
  for (;;) {
    Value* caller = above(lowest, -return_address_of(lowest).distance());
    if (words_between(vm.window, caller) < WINDOW_WORDS / 2) break;
    lowest = caller;
  }
  i32 count = words_between(vm.window, lowest) - HEADER_WORDS, top = words_between(vm.window, registers_top(vm));
  CHECK(save_words(vm, count, at(lowest, RETURN_SLOT)));
  at(lowest, RETURN_SLOT) = ReturnAddress(Continuation::Refill, 0, 0).word;
  for (i32 index = count; index < top; index++) at(vm.window, index - count) = at(vm.window, index);
  vm.frame = above(vm.frame, -count);
  return again();
}

FN ReturnAddress reach_caller(Vm& vm) {
  ReturnAddress address = return_address_of(vm.frame);
  if (LIKELY(address.destination().continuation() != Continuation::Refill)) return address;
  i32 count = i32(view<Array>(vm, vm.spilled)->length()) - CHUNK_WORDS;
  for (i32 index = words_between(vm.window, registers_top(vm)); index--;)
    at(vm.window, index + count) = at(vm.window, index);
  vm.frame = above(vm.frame, count);
  return ReturnAddress(at(vm.frame, RETURN_SLOT) = restore_words(vm));
}

FN Value place_frame(Vm& vm, u32 frame_size, Value*& frame) {
  if (UNLIKELY(vm.calls_left <= 0)) CHECK(check_depth(vm));
  frame = above(registers_top(vm), HEADER_WORDS);
  Value* top = above(frame, frame_size);
  if (LIKELY(top <= vm.window_limit)) {
    NO_UNROLL
    for (u32 index = 0; has_finalizers(vm) && index < frame_size; index++) at(frame, i32(index)) = small_int(0);
    return none();
  }
  raise_limit(vm, top);
  return top <= vm.window_limit ? again() : spill(vm);
}

FN void push_frame(Vm& vm, Value* frame, Value function, Destination destination, Value owner, const Instruction* pc) {
  at(frame, FUNCTION_SLOT) = function;
  at(frame, RETURN_SLOT) = ReturnAddress(destination, words_between(vm.frame, frame), save_pc(vm)).word;
  at(frame, OWNER_SLOT) = owner;
  vm.frame = frame, vm.pc = pc;
  vm.calls_left--;
}

FN void pop_frame(Vm& vm, ReturnAddress address) {
  vm.frame = above(vm.frame, -address.distance());
  vm.pc = restore_pc(vm, at(vm.frame, FUNCTION_SLOT), address.pc());
  vm.calls_left++;
}

FN void start_frames(Vm& vm, Value function, Value first, Value second) {
  const Function* object = view<Function>(vm, function);
  vm.checkpoints = none();
  vm.frame = above(vm.window, HEADER_WORDS);
  vm.window_limit = vm.window;
  raise_limit(vm, above(vm.frame, object->frame_size));
  at(vm.frame, FUNCTION_SLOT) = function;
  at(vm.frame, RETURN_SLOT) = ReturnAddress(Continuation::Finish, 0, 0).word;
  at(vm.frame, 0) = first, at(vm.frame, 1) = second;
  vm.pc = view<Instruction>(vm, object->code) + object->entry;
  restart_depth(vm, 0);
  vm.spilled = vm.handling = none();
  vm.status = Status::Running;
}

FN Value park_frames(Vm& vm) {
  ReturnAddress place(Continuation::Refill, words_between(vm.window, vm.frame), save_pc(vm));
  CHECK(save_words(vm, words_between(vm.window, registers_top(vm)), place.word));
  vm.frame = nullptr, vm.window_limit = vm.window;
  return none();
}

FN void unpark_frames(Vm& vm) {
  vm.window_limit = vm.window;
  raise_limit(vm, above(vm.window, WINDOW_WORDS));
  ReturnAddress place(restore_words(vm));
  vm.frame = above(vm.window, place.distance());
  vm.pc = restore_pc(vm, at(vm.frame, FUNCTION_SLOT), place.pc());
}

FN ReturnAddress FrameWalk::return_address(const Vm& vm) const {
  ReturnAddress address((*this)[RETURN_SLOT]);
  if (address.destination().continuation() != Continuation::Refill) return address;
  return ReturnAddress(view<Array>(vm, chunk)->items()[CHUNK_RETURN]);
}

FN bool FrameWalk::go_to_caller(const Vm& vm) {
  ReturnAddress address((*this)[RETURN_SLOT]);
  if (address.destination().continuation() == Continuation::Refill) {
    const Array* spilled = view<Array>(vm, chunk);
    registers = spilled->items() + spilled->length() + HEADER_WORDS, stride = 1;
    address = ReturnAddress(spilled->items()[CHUNK_RETURN]), chunk = spilled->items()[EARLIER_CHUNK];
  }
  registers -= ptrdiff_t(address.distance()) * stride;
  pc = address.pc();
  return address.destination().continuation() != Continuation::Finish;
}

}  // namespace snek
