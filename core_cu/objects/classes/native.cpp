#include "objects/classes/native.h"

#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/iteration.h"
#include "objects/numbers/number.h"

namespace snek {

FN Value tail_call(Vm& vm, Value callee, Value a, Value b, Value c, Value d) {
  u32 count = a.is_empty() ? 0 : b.is_empty() ? 1 : c.is_empty() ? 2 : d.is_empty() ? 3 : 4;
  vm.pending = {callee, {a, b, c, d}, count};
  return signalling(Signal::TailCall);
}

FN Value flatten_arguments(Vm& vm, Args args, u32 native) {
  if (table_traits[native >> 8] & HANDLES_OVERLAYS) return none();
  NO_UNROLL
  for (u32 index = 0; index < args.count; index++) CHECK(flatten(vm, unwrap_subclass(vm, args[index])));
  return none();
}

FN Value runtime_global(Vm& vm, Name name) {
  Value found = dict_get_name(vm, vm.header().runtime, vm.name(name));
  return found.is_empty() ? raise_error(vm, Type::Unsupported, "the prelude lacks %s", vm.name(name)) : found;
}

// A pending call with no callee is a request to convert.
FN Value convert_argument(Vm& vm, Value argument, Conversion conversion) {
  return tail_call(vm, empty(), argument, small_int(i64(conversion)));
}

FN Value payload_or_self(const Vm& vm, Value value) {
  const Instance* instance = read<Instance>(vm, value);
  return view<Class>(vm, instance->cls)->flags & Class::HAS_PAYLOAD ? instance->slots()[0] : value;
}

FN Value kind_argument_slowly(Vm& vm, Value argument, Kind kind) {
  if (unwrap_subclass(vm, argument).is(kind)) return unwrap_subclass(vm, argument);
  Value cls = kind == Kind::Class ? vm.type(Type::Type) : vm.header().type_of_kind[u32(kind)];
  if (cls.is_none()) return raise_error(vm, Type::TypeError, "'%t' object cannot be used here", argument);
  return raise_error(vm, Type::TypeError, "argument must be %s, not %t", read<Class>(vm, cls)->name, argument);
}

FN Value integer_argument_slowly(Vm& vm, Value argument) {
  Value value = unwrap_subclass(vm, index_in_scalar(vm, argument));
  if (value.is(Kind::Bool)) return small_int(value.as_bool());
  if (value.is_integer()) return value;
  if (!find_special(vm, argument, Name::index_).is_empty()) return convert_argument(vm, argument, Conversion::Index);
  return raise_error(vm, Type::TypeError, "'%t' object cannot be interpreted as an integer", argument);
}

FN Value index_argument_slowly(Vm& vm, Value argument) {
  Value integer = TRY(integer_argument_slowly(vm, argument));
  if (integer.is_int()) return integer;
  return small_int(view<BigInt>(vm, integer)->negative ? MIN_SMALL_INT : MAX_SMALL_INT);
}

FN Value float_argument_slowly(Vm& vm, Value argument, double& number) {
  Value value = unwrap_subclass(vm, number_in_scalar(vm, argument));
  if (value.is_int()) {
    number = double(value.as_int());
  } else if (value.is_float()) {
    number = float_of(vm, value);
  } else if (value.is_integer()) {
    return integer_to_double(vm, value, number);
  } else if (find_special(vm, argument, Name::float_).is_empty() &&
             find_special(vm, argument, Name::index_).is_empty()) {
    return raise_error(vm, Type::TypeError, "must be real number, not %t", argument);
  } else {
    return convert_argument(vm, argument, Conversion::Float);
  }
  return value;
}

FN Value sequence_argument_slowly(Vm& vm, Value argument) {
  Value list = list_of_container(vm, argument);
  return list == defer() ? convert_argument(vm, argument, Conversion::List) : list;
}

}  // namespace snek
