// Natives, which are C++ functions that Python code can call, and the helpers with which they read their arguments.
//
// A native never runs Python code. If it would have to, it returns defer(), and the VM calls the builtin's Python body
// from the prelude with the same arguments. A call with keywords, or with a number of arguments that the native does
// not accept, goes straight to that body. A native may also return tail_call() or convert_argument().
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

// Combines two natives. FAST handles the most common cases without making any call, and defers to GENERAL for the
// rest, having changed nothing. This helps on the device, where a function that contains any call first saves its
// registers to memory, whichever path it then takes. If the two count different steps, the choice between them may
// depend only on the values of the arguments.
template <NativeFunction FAST, NativeFunction GENERAL>
static FN Value fast_path_or(Vm& vm, Args args) {
  Value result = FAST(vm, args);
  return LIKELY(result != defer()) ? result : GENERAL(vm, args);
}

constexpr u8 MANY = 255;

// A row of a NATIVE_TABLE. The form of its name says where the native is installed:
// - "len": as a global of the prelude.
// - "list": as the constructor of that class of memory/well_known/types.def.
// - "list.append": as a method of that class. The VM checks that args[0] has the class's Kind (any int or bool for
// "int", any float for "float"). For an instance of a subclass, args[0] is its payload.
// - "slice.start?": as a property of that class, computed from args[0].
// - "str|bytes.find": as a method of each of those classes.
// - "_math.sqrt": as a function of the builtin module _math.
//
// `min_args` and `max_args` bound the number of arguments, including the receiver.
struct NativeRow {
  const char* name;
  NativeFunction function;
  u8 min_args, max_args;
};

// Defines the table of a file's natives. It may have at most 255 rows, and must be listed in modules/tables.def.
#define NATIVE_TABLE(table, ...)            \
  extern TABLE NativeRow table##_natives[]; \
  TABLE NativeRow table##_natives[] = {__VA_ARGS__, {nullptr, nullptr, 0, 0}}

// Every table, with a null before and after them. A native's number is 256 times its table's index here, plus its row.
extern TABLE NativeRow* const native_tables[];
INLINE Value run_native(Vm& vm, Args args, u32 native) {
  return native_tables[native >> 8][native & 255].function(vm, args);
}

// What the natives of a table are written to cope with. See modules/tables.def.
constexpr u8 HANDLES_OVERLAYS = 1, CAN_PAUSE = 2;
extern TABLE u8 table_traits[];

// Flattens the overlays of the arguments. A task that has overlays must call this before run_native().
FN Value flatten_arguments(Vm& vm, Args args, u32 native);

// Asks the VM to make this call, whose result becomes the native's. Use it only in the native's own `return`, and never
// in a function that the native calls.
FN Value tail_call(Vm& vm, Value callee, Value a = empty(), Value b = empty(), Value c = empty(), Value d = empty());

// A global of the prelude.
FN Value runtime_global(Vm& vm, Name name);

enum class Conversion : u8 {
  Index,  // operator.index(argument)
  Float,  // by __float__ or __index__
  List,   // list(argument)
  Bytes,  // by __buffer__
};

// Has Python code convert this argument, and then calls the same builtin again with the result in its place. Any
// function that the native calls may return this. If the value is not one of the native's arguments, it acts as
// defer().
FN Value convert_argument(Vm& vm, Value argument, Conversion conversion);

FN Value payload_or_self(const Vm& vm, Value instance);

// Returns the payload of an instance of a subclass of int, str, list and so on. Returns any other value unchanged.
INLINE Value unwrap_subclass(const Vm& vm, Value value) {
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

// Returns a List or Tuple with the items of any iterable, which may be the argument itself. For an iterator it returns
// convert_argument(), so that Python code drains it.
INLINE Value sequence_argument(Vm& vm, Value argument) {
  return LIKELY(argument.is(Kind::List) || argument.is(Kind::Tuple)) ? flatten(vm, argument)
                                                                     : sequence_argument_slowly(vm, argument);
}

}  // namespace snek
