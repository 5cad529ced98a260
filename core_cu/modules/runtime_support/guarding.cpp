// What patches/runtime/_guarding.py needs to set guards and to look them up: see memory/copy_on_write/guards.h.
#include "memory/copy_on_write/guards.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"

namespace snek {

INLINE bool is_storage(Value value) { return value.is(Kind::Array) || value.is(Kind::SetTable); }

// Whether it may be changed, or may hold something that can.
static FN bool may_lead_to_change(const Vm& vm, Value value) {
  auto is_compound = [](Value part) { return part.is_reference() && part.kind() >= Kind::Tuple; };
  if (!value.is(Kind::Tuple)) return is_compound(value) && !value.is(Kind::Code) && !value.is(Kind::Builtin);
  NO_UNROLL
  for (Value item : tuple_items(vm, value)) {
    if (is_compound(item)) return true;
  }
  return false;
}

template <class Visit>
INLINE Value for_each_field(const Object* object, Visit visit) {
  Traced traced = traced_words(object);
  NO_UNROLL
  for (u32 index = traced.first; index < traced.end; index += traced.step)
    CHECK(visit(reinterpret_cast<const Value*>(object)[index]));
  return none();
}

// changeable_parts(object): a List of those objects that it refers to which may lead to a change.
static FN Value changeable_parts(Vm& vm, Args args) {
  Value parts = TRY(new_list(vm));
  auto add = [&](Value part) {
    if (is_dict_view(part)) part = part.viewed_as(Kind::Dict);
    return may_lead_to_change(vm, part) ? list_append(vm, parts, part) : none();
  };
  if (!args[0].is_reference() || !vm.is_session) return parts;
  CHECK(for_each_field(read<Object>(vm, args[0]), [&](Value field) {
    return is_storage(field) ? for_each_field(view<Object>(vm, field), add) : add(field);
  }));
  return parts;
}

static FN Value may_change(Vm& vm, Args args) { return boolean(may_lead_to_change(vm, args[0])); }

// set_guards(list) takes a list in which each id() is followed by its guard. It takes effect once the session is
// frozen.
static FN Value set_guards(Vm& vm, Args args) {
  if (!vm.is_session || !args[0].is(Kind::List)) return defer();
  Items given = list_items(vm, args[0]);
  Value table = TRY(new_array(vm, u64(4) << (64 - leading_zeros(given.length / 2 + 1)), empty()));
  NO_UNROLL
  for (u32 index = 0; index + 1 < given.length; index += 2) {
    Value guard = given[index + 1];
    bool is_pair = guard.is(Kind::Tuple) && tuple_items(vm, guard).length == 2;
    if (is_pair ? !tuple_items(vm, guard)[1].is_int() : !guard.is(Kind::Bool) && !guard.is_none()) return defer();
    u32 identity = u32(given[index].as_int() >> 4);  // as id() shifts it
    *find_copy(own<Array>(vm, table), identity) = {small_int(identity), guard};
  }
  NEED(writable<Cell>(vm, vm.header().guards))->value = table;
  return none();
}

static FN Value guard_of(Vm& vm, Args args) { return is_guarded(vm, args[0]) ? find_guard(vm, args[0]) : none(); }

NATIVE_TABLE(guarding, {"changeable_parts", changeable_parts, 1, 1}, {"set_guards", set_guards, 1, 1},
             {"may_change", may_change, 1, 1}, {"guard_of", guard_of, 1, 1});

}  // namespace snek
