// Turns what an interpreter returned or raised, and what it printed, into a pysnek::Result.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "ports/embedding/record.h"

namespace snek {

constexpr i64 STEPS_FOR_A_MESSAGE = 1000000;

// Writes UTF-8 into the unused half of the heap, so that it needs no allocation. A lone surrogate becomes U+FFFD.
class Utf8Writer {
 public:
  INLINE explicit Utf8Writer(const Vm& vm)
      : start_(reinterpret_cast<char*>(other_half(vm))), next_(start_), end_(start_ + u64(vm.initial_heap_words) * 8) {}

  // The last character and the closing zeros may pass the end, into the margin of the half.
  FN void put(Text text) {
    u32 index = 0;
    for (; index < text.length && next_ < end_; index++) {
      u32 character = text[index] - 0xd800 < 0x800 ? 0xfffd : text[index];
      u32 following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
      *next_++ = char(following ? 0xff80 >> following | character >> 6 * following : character);
      while (following--) *next_++ = char(0x80 | (character >> 6 * following & 63));
    }
    overflowed |= index < text.length;
  }

  // Returns the text that was written since the last finish().
  INLINE pysnek::Text finish() {
    pysnek::Text text = {start_, size_t(next_ - start_)};
    *next_++ = 0, start_ = next_;
    return text;
  }

  bool overflowed = false;

 private:
  char *start_, *next_, *end_;
};

INLINE pysnek::Text literal(const char* string) { return {string, ascii_text(string).length}; }

FN pysnek::Result failure(const char* type, const char* message) {
  return {pysnek::Kind::Error, 0, 0, literal(message), literal(type), literal(""), literal(""), 0};
}

static FN bool fits_64_bits(const Vm& vm, Value value, int64_t& number) {
  if (value.is_int()) return number = value.as_int(), true;
  if (!value.is(Kind::BigInt) || view<BigInt>(vm, value)->length != 2) return false;
  const BigInt* big = view<BigInt>(vm, value);
  u64 magnitude = u64(big->limbs()[1]) << 32 | big->limbs()[0];
  if ((magnitude - bool(big->negative)) >> 63) return false;
  return number = i64(big->negative ? -magnitude : magnitude), true;
}

static FN void read_value(const Vm& vm, Value value, pysnek::Result& result) {
  result.kind = value.is_none() ? pysnek::Kind::None : value.is(Kind::Str) ? pysnek::Kind::Str : pysnek::Kind::Other;
  if (value.is(Kind::Bool)) result.kind = pysnek::Kind::Bool, result.integer = value.as_bool();
  if (fits_64_bits(vm, value, result.integer)) result.kind = pysnek::Kind::Int;
  result.real = double(result.integer);
  if (value.is_float()) result.kind = pysnek::Kind::Float, result.real = float_of(vm, value);
}

// Leaves the error's class in its root, and its message, if one can be had, in Vm::message.
static FN void describe_error(Vm& vm) {
  Value error = vm.result, cls = error.is(Kind::Class) ? error : class_of(vm, error);
  vm.root_stack[ERROR_ROOT] = cls;
  if (cls == vm.type(Type::MemoryError)) vm.root_stack[EMERGENCY_RESERVE_ROOT] = none();
  if (error == cls || !vm.message.is_none()) return;
  run_to_end(vm, runtime_global(vm, Name::describe_failure), error, none(), STEPS_FOR_A_MESSAGE);
  vm.message = vm.status == Status::Returned ? vm.result : none();
}

// A piece of standard output is a Str, and one of standard error is a Tuple that holds a Str.
static FN pysnek::Text join_output(const Vm& vm, Utf8Writer& transcript, Kind kind) {
  if (!vm.output.is_none()) {
    for (Value piece : list_items(vm, vm.output)) {
      if (piece.is(kind)) transcript.put(text_of(vm, kind == Kind::Str ? piece : tuple_items(vm, piece)[0]));
    }
  }
  return transcript.finish();
}

static FN void write_texts(const Vm& vm, pysnek::Result& result) {
  Utf8Writer transcript(vm);
  if (!result.ok()) transcript.put(text_of(vm, read<Class>(vm, vm.root_stack[ERROR_ROOT])->name));
  result.error = transcript.finish();
  if (vm.message.is(Kind::Str)) transcript.put(text_of(vm, vm.message));
  result.text = transcript.finish();
  result.output = join_output(vm, transcript, Kind::Str);
  result.error_output = join_output(vm, transcript, Kind::Tuple);
  if (!transcript.overflowed) return;
  result.kind = pysnek::Kind::Error, result.integer = 0, result.real = 0, result.error = literal("MemoryError");
  result.text = literal("the value's text and the output are together larger than the heap");
}

FN pysnek::Result take_result(Vm& vm) {
  pysnek::Result result = {};
  result.steps = vm.final_steps;
  if (vm.status == Status::Raised) {
    describe_error(vm);
  } else if (vm.result.is(Kind::Tuple) && tuple_items(vm, vm.result).length == 2) {
    read_value(vm, tuple_items(vm, vm.result)[0], result);
    vm.message = tuple_items(vm, vm.result)[1];
  } else {
    return failure("SystemError", "the program has changed the module _embedding");
  }
  vm.result = vm.exception = none();
  // The next command may be given these texts, and must find room for them without a collection.
  if (is_mostly_full(vm) || vm.root_stack[EMERGENCY_RESERVE_ROOT].is_none()) collect_now(vm);
  write_texts(vm, result);
  vm.message = vm.output = vm.root_stack[ERROR_ROOT] = none(), vm.printed = 0;
  return result;
}

}  // namespace snek
