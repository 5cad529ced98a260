// The instructions of `for` loops. A loop keeps its Cursor in three registers.
#pragma once

#include "objects/iteration.h"
#include "vm/instructions/generators.h"
#include "vm/ops/iteration.h"

namespace snek {

FAST_FORM(GetIterator) { return is_plain_generator(step.heap, step.b()) ? step.store(step.b()) : Flow::Generic; }
GENERIC_FORM(GetIterator) {
  OUT_OF_LINE;
  Value iterator = make_iterator(vm, step.b());
  return step.store(iterator == defer() ? call_runtime(vm, Name::iterate_by_protocol, step.b()) : iterator);
}

FAST_FORM(OpenCursor) {
  Cursor cursor;
  if (!try_open_cursor(step.heap, step.b(), cursor)) return Flow::Generic;
  store_cursor(&step.a(), cursor);
  return Flow::Next;
}
GENERIC_FORM(OpenCursor) {
  OUT_OF_LINE;
  Cursor cursor;
  Value opened = open_cursor(vm, step.b(), cursor);
  if (opened == defer())
    return step.deliver(call_runtime(vm, Name::iterate_by_protocol, step.b()), step.into_a(Continuation::Cursor));
  CHECK(opened);
  store_cursor(&step.a(), cursor);
  return none();
}

INLINE Flow take_item(FastStep& step, Value item) { return step.a() = item, step.branch(true); }

// Also does the Unpack that the jump leads to, and counts its step.
INLINE Flow take_pair(FastStep& step, Value first, Value second) {
  step.jump_if(true);
  u32 target = step.place.fetch().a();
  step.reg(target) = first, step.reg(target + 1) = second;
  return Flow::Jumped;
}

INLINE Flow leave_loop(Answer answer) { return answer == NO ? Flow::Jumped : Flow::Generic; }

INLINE bool takes_pairs(Instruction instruction) { return instruction.op() == Op::NextPair; }

INLINE Flow next_in_dict(FastStep& step, Cursor cursor) {
  bool is_of_items = cursor.source.is(Kind::DictItems);
  DictEntry entry;
  Answer answer = is_of_items && !takes_pairs(step.instruction) ? UNKNOWN : try_next_entry(step.heap, cursor, entry);
  if (answer != YES) return leave_loop(answer);
  step.b(1) = cursor.position, step.b(2) = cursor.limit;
  if (is_of_items) return take_pair(step, entry.key, entry.value);
  return take_item(step, cursor.source.is(Kind::DictKeys) ? entry.key : entry.value);
}

FAST_FORM(Next) {
  Value source = step.b(0), position = step.b(1), item, second;
  if (LIKELY(is_range_cursor(source))) {
    if (!has_range_item(source, position, step.b(2))) return Flow::Jumped;
    step.b(1) = next_in_range(source, position);
    return take_item(step, position);
  }
  if (source.is_private(Kind::Generator)) return request_resumption(step, source, Continuation::Next);
  if (is_dict_view(source)) return next_in_dict(step, {source, position, step.b(2)});
  if (source.is_private(Kind::Iterator) && takes_pairs(step.instruction)) {
    Answer answer = try_next_pair(step.heap, source, item, second);
    return answer == YES ? take_pair(step, item, second) : leave_loop(answer);
  }
  Answer answer = try_item_at(step.heap, source, position.as_int(), item);
  if (answer != YES) return leave_loop(answer);
  step.b(1) = next_index(position);
  return take_item(step, item);
}

template <bool PAIRS, class Generic>
INLINE Value generic_next(const Generic& step) {
  Vm& vm = step.vm;
  Cursor cursor = {step.b(0), step.b(1), step.b(2)};
  Destination destination = step.into_a(Continuation::Next);
  Value second = empty(), item = PAIRS ? advance_pair(vm, cursor, second) : advance(vm, cursor);
  if (!item.failed()) {
    store_cursor(&step.b(), cursor);
    if (second.is_empty()) return item.is_empty() ? none() : step.deliver(item, destination);
    u32 target = Instruction{step.place.word(step.instruction.jump())}.a();
    step.reg(target) = item, step.reg(target + 1) = second;
    step.place.jump(step.instruction.jump() + 1), vm.fuel--;
    return none();
  }
  OUT_OF_LINE;
  if (item != defer()) return step.deliver(item, destination);
  if (step.b().is(Kind::Generator)) return resume_generator(vm, step.b(), none(), false, destination);
  Value call = call_special(vm, Name::next_, step.b());
  if (call.is_empty()) return raise_error(vm, Type::TypeError, "'%t' object is not an iterator", step.b());
  return step.deliver(call, destination);
}

GENERIC_FORM(Next) { return generic_next<false>(step); }
GENERIC_FORM(NextPair) { return generic_next<true>(step); }

}  // namespace snek
