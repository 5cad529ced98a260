// The instructions that build tuples, lists, dicts, sets, slices and f-strings, and that unpack sequences.
#pragma once

#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/set.h"
#include "objects/text/strings.h"
#include "vm/generic_forms/step.h"
#include "vm/protocols/operations.h"

namespace snek {

GENERIC_FORM(BuildTuple) {
  OUT_OF_LINE;
  return step.store(make_tuple(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE));
}

GENERIC_FORM(BuildList) {
  OUT_OF_LINE;
  return step.store(make_list(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE));
}

GENERIC_FORM(BuildString) { return step.store(concatenate(vm, &step.b(), step.instruction.c(), REGISTER_STRIDE)); }

GENERIC_FORM(BuildSlice) {
  OUT_OF_LINE;
  return step.store(make_slice(vm, step.b(0), step.b(1), step.b(2)));
}

GENERIC_FORM(NewDict) { return step.store(new_dict(vm, step.instruction.wide())); }
GENERIC_FORM(NewSet) { return step.store(new_set(vm, Kind::Set)); }

GENERIC_FORM(ListAppend) { return list_append(vm, step.b(), step.a()); }

GENERIC_FORM(SetAdd) {
  Value done = set_add(vm, step.b(), step.a());
  if (done != defer()) return step.discard(done);
  OUT_OF_LINE;
  return step.discard(call_runtime(vm, Name::set_add, step.b(), step.a()));
}

GENERIC_FORM(Format) {
  u32 conversion = step.instruction.wide() & 255;
  Value spec = step.instruction.wide() & HAS_SPEC ? step.c() : empty_str();
  Value text = format_natively(vm, step.b(), conversion, spec);
  if (text != defer()) return step.store(text);
  OUT_OF_LINE;
  return step.store(call_runtime(vm, Name::format_field, step.b(), small_int(conversion), spec));
}

GENERIC_FORM(Unpack) {
  OUT_OF_LINE;
  Value source = step.b().is(Kind::Instance) ? builtin_receiver_for(vm, step.b(), Name::iter_) : step.b();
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
