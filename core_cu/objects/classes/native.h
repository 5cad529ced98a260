// Functions written in C++ that Python can call, and how they read their arguments.
//
// A native never runs Python code. Where it would have to, it returns defer(), and the VM calls the Python body that
// the prelude gave it with the same arguments. A call with keywords, or with a count of arguments outside the row's,
// goes straight to that body. A native may also end with tail_call() or convert_argument().
#pragma once

#include "objects/errors.h"

namespace snek {

// Read-only Values at a fixed distance from each other: registers, or the items of a sequence.
struct Args {
  const Value* first;
  u32 count;
  u32 stride;

  INLINE Value operator[](u32 index) const { return first[size_t(index) * stride]; }
  INLINE Value get(u32 index, Value otherwise) const { return index < count ? (*this)[index] : otherwise; }
  INLINE Args from(u32 index) const { return {first + size_t(index) * stride, count - index, stride}; }
};

using NativeFunction = Value (*)(Vm&, Args);

// A native whose commonest cases make no call, and that leaves the rest to another by deferring, with nothing changed.
// On the device a function that calls anything saves its registers to memory first, whichever path it then takes.
// Where the two count different steps, the choice between them may depend only on the values of the arguments.
template <NativeFunction QUICK, NativeFunction GENERAL>
static FN Value quickly_or(Vm& vm, Args args) {
  Value result = QUICK(vm, args);
  return LIKELY(result != defer()) ? result : GENERAL(vm, args);
}

constexpr u8 MANY = 255;

// The name says where the native goes.
//   "len"                a global of the prelude
//   "list"               the constructor of that class of types.def
//   "list.append"        a method of it. args[0] has been checked to be of the class's Kind (any int or bool for "int",
//                        any float for "float"); for an instance of a subclass it is the payload.
//   "slice.start?"       an attribute of it, computed from args[0]
//   "str|bytes.find"     a method of each
//   "_math.sqrt"         a function of the builtin module _math
// The counts include the receiver.
struct NativeRow {
  const char* name;
  NativeFunction function;
  u8 fewest, most;
};

// One for each file of natives, of at most 255 rows, and listed in modules/tables.def.
#define NATIVE_TABLE(table, ...)            \
  extern TABLE NativeRow table##_natives[]; \
  TABLE NativeRow table##_natives[] = {__VA_ARGS__, {nullptr, nullptr, 0, 0}}

// Null, then every table, then null. A native's number is 256 times its table's place here, plus its row.
extern TABLE NativeRow* const native_tables[];
INLINE Value run_native(Vm& vm, Args args, u32 native) {
  return native_tables[native >> 8][native & 255].function(vm, args);
}

extern TABLE bool tables_handle_overlays[];

// Must come before run_native() in a task that has overlays.
FN Value flatten_arguments(Vm& vm, Args args, u32 native);

// The native's result will be that of this call. Only for a native's own `return`, never for a function it calls.
FN Value tail_call(Vm& vm, Value callee, Value a = empty(), Value b = empty(), Value c = empty(), Value d = empty());

// A global of the prelude.
FN Value runtime_global(Vm& vm, Name name);

enum class Conversion : u8 {
  Index,  // operator.index(argument)
  Float,  // by __float__ or __index__
  List,   // list(argument)
  Bytes,  // by __buffer__
};

// Has Python code convert this argument, then calls the same builtin again with the result in its place. Anything
// that the native calls may return this. If the value is not itself an argument, it acts as defer().
FN Value convert_argument(Vm& vm, Value argument, Conversion conversion);

FN Value payload_or_self(const Vm& vm, Value instance);

// The builtin value inside an instance of a subclass of int, str, list and so on; any other value as it is.
INLINE Value plain(const Vm& vm, Value value) {
  return UNLIKELY(value.is(Kind::Instance)) ? payload_or_self(vm, value) : value;
}

FN Value kind_argument_slowly(Vm& vm, Value argument, Kind kind);
FN Value integer_argument_slowly(Vm& vm, Value argument);
FN Value index_argument_slowly(Vm& vm, Value argument);
FN Value float_argument_slowly(Vm& vm, Value argument, double& number);
FN Value sequence_argument_slowly(Vm& vm, Value argument);

// The argument, or its payload, if that is of this kind; else TypeError.
INLINE Value kind_argument(Vm& vm, Value argument, Kind kind) {
  return LIKELY(argument.is(kind)) ? argument : kind_argument_slowly(vm, argument, kind);
}

// A small int or a BigInt, from anything with __index__.
INLINE Value integer_argument(Vm& vm, Value argument) {
  return LIKELY(argument.is_int()) ? argument : integer_argument_slowly(vm, argument);
}

// The same, clamped to a small int.
INLINE Value index_argument(Vm& vm, Value argument) {
  return LIKELY(argument.is_int()) ? argument : index_argument_slowly(vm, argument);
}

// Any real number.
INLINE Value float_argument(Vm& vm, Value argument, double& number) {
  if (UNLIKELY(!argument.is_tagged_float())) return float_argument_slowly(vm, argument, number);
  number = argument.as_tagged_float();
  return argument;
}

// A List or Tuple with the items of any iterable; maybe the argument itself. An iterator is drained by conversion.
INLINE Value sequence_argument(Vm& vm, Value argument) {
  return LIKELY(argument.is(Kind::List) || argument.is(Kind::Tuple)) ? flatten(vm, argument)
                                                                     : sequence_argument_slowly(vm, argument);
}

}  // namespace snek
