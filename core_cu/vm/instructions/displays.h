// The instructions that build tuples, lists, dicts, sets, slices and f-strings, and that unpack sequences.
#pragma once

#include "objects/class.h"
#include "objects/dict.h"
#include "objects/set.h"
#include "objects/strings.h"
#include "vm/instructions/step.h"
#include "vm/operations.h"
#include "vm/ops/sequences.h"

namespace snek {

// A Tuple or an Array of `count` registers, or Empty.
INLINE Value try_gather(const FastStep& step, Kind kind, u32 first, u32 count) {
  Value items = try_new_items(step.heap, kind, count);
  if (!items.is_empty()) step.save_registers(step.heap.own<Tuple>(items), first, count);
  return items;
}

FAST_FORM(BuildTuple) {
  return step.store_unless_empty(try_gather(step, Kind::Tuple, step.instruction.b(), step.instruction.c()));
}
GENERIC_FORM(BuildTuple) {
  OUT_OF_LINE;
  return step.store(make_tuple(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE));
}

FAST_FORM(BuildList) {
  Value storage = try_gather(step, Kind::Array, step.instruction.b(), step.instruction.c());
  return storage.is_empty() ? Flow::Generic
                            : step.store_unless_empty(try_new_list(step.heap, storage, step.instruction.c()));
}
GENERIC_FORM(BuildList) {
  OUT_OF_LINE;
  return step.store(make_list(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE));
}

GENERIC_FORM(BuildString) { return step.store(concatenate(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE)); }

FAST_FORM(BuildSlice) {
  return step.store_unless_empty(try_new_range(step.heap, Kind::Slice, step.b(0), step.b(1), step.b(2)));
}
GENERIC_FORM(BuildSlice) {
  OUT_OF_LINE;
  return step.store(make_slice(vm, step.b(0), step.b(1), step.b(2)));
}

GENERIC_FORM(NewDict) { return step.store(new_dict(vm, step.instruction.wide())); }
GENERIC_FORM(NewSet) { return step.store(new_set(vm, Kind::Set)); }

FAST_FORM(ListAppend) {
  return is_own_list(step.b()) && try_append(step.heap, step.b(), step.a()) ? Flow::Next : Flow::Generic;
}
GENERIC_FORM(ListAppend) { return list_append(vm, step.b(), step.a()); }

FAST_FORM(SetAdd) { return step.b().is(Kind::Set) ? step.search_for(Search::Add, step.b(), step.a()) : Flow::Generic; }
GENERIC_FORM(SetAdd) {
  Value done = set_add(vm, step.b(), step.a());
  if (done != defer()) return step.discard(done);
  OUT_OF_LINE;
  return step.discard(call_runtime(vm, Name::set_add, step.b(), step.a()));
}

FAST_FORM(Format) { return !step.instruction.wide() && step.b().is(Kind::Str) ? step.store(step.b()) : Flow::Generic; }
GENERIC_FORM(Format) {
  u32 conversion = step.instruction.wide() & 255;
  Value spec = step.instruction.wide() & HAS_SPEC ? step.c() : empty_str();
  Value text = format_natively(vm, step.b(), conversion, spec);
  if (text != defer()) return step.store(text);
  OUT_OF_LINE;
  return step.store(call_runtime(vm, Name::format_field, step.b(), small_int(conversion), spec));
}

FAST_FORM(Unpack) {
  SequenceView sequence;
  if (!try_view_sequence(step.heap, step.b(), sequence) || sequence.length != step.instruction.c())
    return Flow::Generic;
  step.load_registers(step.instruction.a(), sequence.storage, sequence.length);
  return Flow::Next;
}
GENERIC_FORM(Unpack) {
  OUT_OF_LINE;
  Value source = step.b().is(Kind::Instance) ? stand_in_for(vm, step.b(), Name::iter_) : step.b();
  u32 count = step.instruction.c();
  CHECK(flatten(vm, source));
  if ((source.is(Kind::List) || source.is(Kind::Tuple)) && items_of(vm, source).length == count) {
    Items items = items_of(vm, source);
    for (u32 index = 0; index < count; index++) step.a(i32(index)) = items[index];
    return none();
  }
  Value call = call_runtime(vm, Name::unpack_iterable, step.b(), small_int(count));
  return step.deliver(call, step.into_a(Continuation::Unpack));
}

}  // namespace snek
