// repr() and print(), and the task's standard output and error.
#include "objects/classes/native.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

static FN Value repr(Vm& vm, Args args) {
  TextBuilder out(vm);
  CHECK(write_repr(vm, out, args[0]));
  return out.finish();
}

// Both streams share one list, which keeps their order. A piece of standard error is a Tuple that holds its Str.
static FN Value append_output(Vm& vm, Value str, bool is_error) {
  u32 length = text_of(vm, str).length;
  CHECK(charge(vm, length / 8));
  if (vm.output_limit && vm.printed + length > vm.output_limit) {
    return raise_error(vm, Type::OutputLimitExceeded, "the task printed more than %d characters (max_stdout)",
                       i64(vm.output_limit));
  }
  Value piece = str;
  if (is_error) piece = TRY(make_tuple(vm, &str, 1));
  if (vm.output.is_none()) vm.output = TRY(new_list(vm, 1));
  CHECK(list_append(vm, vm.output, piece));
  vm.printed += length;
  return none();
}

// Takes a piece in either form.
static FN Value write_output(Vm& vm, Args args) {
  bool is_error = args[0].is(Kind::Tuple) && tuple_items(vm, args[0]).length == 1;
  Value str = unwrap_subclass(vm, is_error ? tuple_items(vm, args[0])[0] : args[0]);
  if (!str.is(Kind::Str)) return raise_error(vm, Type::TypeError, "write() argument must be str, not %t", str);
  CHECK(append_output(vm, str, is_error));
  return small_int(text_of(vm, str).length);
}

// Defers unless sys.stdout is known not to have been replaced.
static FN Value expect_standard_output(Vm& vm) {
  Value system = TRY(runtime_global(vm, Name::system));
  if (system.is_none()) return none();
  Value attributes = system.is(Kind::Instance) ? read<Instance>(vm, system)->extra : none();
  if (!attributes.is(Kind::Dict)) return defer();
  Value current = dict_get_name(vm, attributes, TRY(make_str(vm, "stdout")));
  return current == TRY(runtime_global(vm, Name::standard_output)) ? none() : defer();
}

static FN Value print(Vm& vm, Args args) {
  CHECK(expect_standard_output(vm));
  TextBuilder out(vm);
  auto write_argument = [&](u32 index) {
    if (index) out.put(u32(' '));
    return write_str(vm, out, args[index]);
  };
  CHECK(for_each_index(vm, args.count, write_argument, out));
  out.put(u32('\n'));
  return append_output(vm, TRY(out.finish()), false);
}

// clang-format off
NATIVE_TABLE(printing,
  {"repr", repr, 1, 1},
  {"print", print, 0, MANY},
  {"write_output", write_output, 1, 1});
// clang-format on

}  // namespace snek
