// The natives with which compile(), eval() and exec() call the compiler, and the natives that compiled code calls.
#include "compiler/compiler.h"
#include "memory/collection/temporaries.h"
#include "objects/classes/native.h"
#include "objects/numbers/number.h"

namespace snek {

// compile_text(source, filename, the number of a SourceMode, separate_locals)
static FN Value compile_text(Vm& vm, Args args) {
  Value source = TRY(kind_argument(vm, args[0], Kind::Str)), filename = TRY(kind_argument(vm, args[1], Kind::Str));
  i64 mode = TRY(index_argument(vm, args[2])).as_int();
  if (mode < 0 || mode > i64(SourceMode::Interactive)) return defer();
  return compile_source(vm, source, filename, {SourceMode(mode), args[3] == boolean(true), false});
}

// compile_compactly() is the same, but frees its tokens and trees at once. It is for compiling many sources in a row.
static FN Value compile_compactly(Vm& vm, Args args) {
  forbid_pauses(vm);
  u32 start = vm.top, copy_count = vm.copy_count;
  Value code = TRY(compile_text(vm, args));
  return vm.copy_count == copy_count ? compact_since(vm, start, code) : code;
}

// Returns the value of a running total. A sum of floats is compensated, as in CPython, so its running total is an Array
// of the sum and its rounding error.
static FN Value sum_total(Vm& vm, Args args) {
  if (!args[0].is(Kind::Array)) return args[0];
  const Value* parts = view<Array>(vm, args[0])->items();
  double error = float_of(vm, parts[1]);
  return error != 0 && error - error == 0 ? make_float(vm, float_of(vm, parts[0]) + error) : parts[0];
}

static FN Value add_to_float_sum(Vm& vm, Value state, Value item) {
  const Value* parts = state.is(Kind::Array) ? view<Array>(vm, state)->items() : nullptr;
  double total = float_of(vm, parts ? parts[0] : state), error = parts ? float_of(vm, parts[1]) : 0;
  if (item.is_float()) {
    add_with_error(total, error, float_of(vm, item));
  } else {
    total += item.is_int() ? double(item.as_int()) : double(item.as_bool());
  }
  Value new_total = TRY(make_float(vm, total)), new_error = TRY(make_float(vm, error));
  if (!state.is_private(Kind::Array)) state = TRY(new_array(vm, 2, none()));
  own<Array>(vm, state)->items()[0] = new_total;
  own<Array>(vm, state)->items()[1] = new_error;
  return state;
}

// add_to_sum(running total, item): one step of a sum() that the compiler made a loop.
static FN Value add_to_sum(Vm& vm, Args args) {
  Value total = args[0], item = args[1];
  if (item.is(Kind::Bool)) item = total.is_int() ? small_int(item.as_bool()) : item;
  if (LIKELY(total.is_int() && item.is_int())) return make_int(vm, total.as_int() + item.as_int());
  if (total.is_integer() && item.is_number()) return number_binary(vm, BinaryOp::Add, total, item);
  bool compensates = (total.is(Kind::Array) || total.is_float()) && item.is_number() && !item.is(Kind::BigInt);
  return compensates ? add_to_float_sum(vm, total, item) : defer();
}

NATIVE_TABLE(compiling, {"compile_text", compile_text, 4, 4}, {"compile_compactly", compile_compactly, 4, 4},
             {"add_to_sum", add_to_sum, 2, 2}, {"sum_total", sum_total, 1, 1});

}  // namespace snek
