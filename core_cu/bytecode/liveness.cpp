#include "bytecode/liveness.h"

namespace snek {

constexpr u32 NO_REGISTER = 1 << 16;

// A search of the control flow graph. It visits the instructions that can be reached without writing a given register.
class Search {
 public:
  INLINE Search(const Vm& vm, const Code* code, u32 index, u64* scratch)
      : code_(code), handlers_(handlers_of(view<Str>(vm, code->handlers))), index_(index) {
    u32 words = liveness_scratch_words(code);
    seen_ = reinterpret_cast<u32*>(scratch), waiting_ = seen_ + words;
    fill_words(scratch, 0, words);
  }

  INLINE void reach(u32 place) {
    u32 bit = 1u << place % 32;
    if (place >= code_->instruction_count || seen_[place / 32] & bit) return;
    seen_[place / 32] |= bit, waiting_[place / 32] |= bit;
    first_ = smaller(first_, place / 32), end_ = larger(end_, place / 32 + 1);
  }

  FN void reach_successors(u32 place) {
    Instruction instruction = instructions_of(code_)[place];
    if (index_ != NO_REGISTER && clobbers(instruction, index_)) return;
    if (!is_terminator(instruction.op()) && !defines(instruction, index_, false)) reach(place + 1);
    if (jumps(instruction.op()) && !defines(instruction, index_, true)) reach(place + 1 + instruction.jump());
    const Handler* handler = find_handler(handlers_, place);
    if (handler && handler->exception_register != index_) reach(handler->target);
  }

  // Takes an instruction that has been reached and not yet visited.
  INLINE bool take(u32& place) {
    while (first_ < end_ && !waiting_[first_]) first_++;
    if (first_ >= end_) return false;
    place = first_ * 32 + u32(trailing_zeros(waiting_[first_]));
    waiting_[first_] &= waiting_[first_] - 1;
    return true;
  }

 private:
  const Code* code_;
  Handlers handlers_;
  u32 index_;
  u32 *seen_, *waiting_;  // a bit for each instruction
  u32 first_ = ~0u, end_ = 0;
};

static FN bool reads(const Vm& vm, const Code* code, u32 place, u32 index) {
  const Instruction* next = instructions_of(code) + place + 1;
  if (uses(next[-1], index)) return true;
  if (next[-1].op() != Op::MakeFunction) return false;
  const Str* table = view<Str>(vm, view<Code>(vm, {next[next[-1].wide()].bits})->captures);
  const Capture* captures = tail_of<const Capture>(table);
  NO_UNROLL
  for (u32 number = 0; number < table->length / sizeof(Capture); number++) {
    if (captures[number].source == Capture::Register && captures[number].index == index) return true;
  }
  return false;
}

FN bool is_live(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch) {
  Search search(vm, frame.code, index, scratch);
  bool has_given_up_operands = info_of(instructions_of(frame.code)[frame.index].op()).flags & CONSUMES;
  has_given_up_operands && !frame.will_repeat ? search.reach_successors(frame.index) : search.reach(frame.index);
  for (u32 place; search.take(place); search.reach_successors(place)) {
    if (reads(vm, frame.code, place, index)) return true;
  }
  return false;
}

INLINE bool is_written_on_entry(const Code* code, u32 index) {
  u32 gathering = u32(count_ones(code->flags & (Code::VAR_POSITIONAL | Code::VAR_KEYWORDS)));
  return index < code->positional_count + code->keyword_only_count + gathering || code->flags & Code::SPILLS;
}

FN bool may_be_written(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch) {
  if (is_written_on_entry(frame.code, index) || defines(instructions_of(frame.code)[0], index, false)) return true;
  Search search(vm, frame.code, NO_REGISTER, scratch);
  NO_UNROLL
  for (u32 place = 0; place < frame.code->instruction_count; place++) {
    if (defines(instructions_of(frame.code)[place], index, true)) search.reach_successors(place);
  }
  for (u32 place; search.take(place); search.reach_successors(place)) {
    if (place == frame.index) return true;
  }
  return false;
}

FN bool is_surely_written(const Vm& vm, WaitingFrame frame, u32 index, u64* scratch) {
  if (is_written_on_entry(frame.code, index)) return true;
  Search search(vm, frame.code, index, scratch);
  search.reach(0);
  for (u32 place; search.take(place); search.reach_successors(place)) {
    if (place == frame.index) return false;
  }
  return true;
}

}  // namespace snek
