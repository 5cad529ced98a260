// Value, the 64-bit word that holds any Python value, and the signals with which functions of the core fail.
//
// The low bits of the word are a tag:
//   ......0   an int of 63 bits.
//   .....11   a float whose magnitude is ordinary (about 1e-38 to 1e38) or extreme (zeros, infinities and NaNs).
//   ...ss01   a reference or an immediate. ss is its Space, and bits 8-15 are its Kind. The high half is a word
//             offset or the immediate's payload.
//
// A reference carries its Kind, so a type test reads no memory.
#pragma once

#include "platform.h"

namespace snek {

enum class Kind : u8 {
  // Immediates.
  Int,
  Float,
  None,
  Bool,
  NotImplemented,
  Ellipsis,
  Empty,   // an unbound variable or an absent entry; never seen by a program
  Signal,  // the failure of a function of the core; never stored
  Slot,    // in a class's table: where instances keep an attribute
  // Objects that hold no references.
  BigInt,
  BoxedFloat,
  Str,
  Bytes,
  Buffer,
  // Objects that hold references.
  Tuple,
  Array,
  Range,
  Slice,
  Code,
  Method,
  FrozenSet,
  SetTable,
  // Mutable objects: reach them through read() and writable().
  List,
  ByteArray,
  Dict,
  Set,
  Cell,
  Iterator,
  Function,
  Builtin,
  Generator,
  Class,
  Instance,
  // Views. Each is a reference to an object of another kind, relabelled with a new Kind, so it needs no allocation.
  DictKeys,
  DictValues,
  DictItems,
  Getter,        // in a class's table: the function of a property
  StaticMethod,  // likewise, of a staticmethod
  ClassMethod,   // likewise, of a classmethod
  // Only in the header of an object that the collector has moved.
  Forwarded,
};

enum class Space : u8 { Immediate, Private, Image, Shared };

enum class Signal : u8 {
  Error,      // an exception is in Vm::exception
  Retry,      // the heap is full: collect, then run the same instruction again
  Defer,      // this needs Python code, which no native may run: use the Python body
  TailCall,   // the result is that of the call in Vm::pending
  Pause,      // stop the interpreter, for the reason in Vm::status
  KeepGoing,  // from an iteration of a loop that can pause: go on (see memory/pausing/checkpoints.h)
};

struct [[nodiscard]] Value {
  u64 bits;

  INLINE bool operator==(Value other) const { return bits == other.bits; }
  INLINE bool operator!=(Value other) const { return bits != other.bits; }

  INLINE u32 label() const { return low_half(bits); }
  INLINE u32 payload() const { return high_half(bits); }
  INLINE u32 offset() const { return payload(); }

  INLINE bool is_int() const { return (label() & 1) == 0; }  // a small one: not a BigInt, nor a Bool
  INLINE bool is_tagged_float() const { return (label() & 3) == 3; }
  INLINE bool is_private() const { return (label() & 15) == (u32(Space::Private) << 2 | 1); }
  INLINE bool is_image() const { return (label() & 15) == (u32(Space::Image) << 2 | 1); }
  INLINE bool is_reference() const { return (label() & 3) == 1 && (label() & 12) != 0; }
  // Works for every kind except Int and Float, which have their own tests above.
  INLINE bool is(Kind wanted) const { return (label() & 0xff03) == (u32(wanted) << 8 | 1); }
  INLINE bool is_private(Kind wanted) const { return label() == (u32(wanted) << 8 | u32(Space::Private) << 2 | 1); }
  INLINE bool is_none() const { return label() == (u32(Kind::None) << 8 | 1); }
  INLINE bool is_empty() const { return label() == (u32(Kind::Empty) << 8 | 1); }
  INLINE bool is_float() const { return is_tagged_float() || is(Kind::BoxedFloat); }
  INLINE bool is_integer() const { return is_int() || is(Kind::Bool) || is(Kind::BigInt); }
  INLINE bool is_number() const { return is_integer() || is_float(); }
  INLINE bool failed() const { return label() == (u32(Kind::Signal) << 8 | 1); }
  INLINE Kind kind() const { return is_int() ? Kind::Int : is_tagged_float() ? Kind::Float : Kind(label() >> 8); }

  INLINE i64 as_int() const { return i64(bits) >> 1; }
  INLINE bool as_bool() const { return payload() != 0; }
  INLINE double as_tagged_float() const { return double_from_bits((bits >> 4 | bits << 60) - FLOAT_BIAS); }

  INLINE Value viewed_as(Kind view) const { return {(bits & ~u64(0xff00)) | u64(view) << 8}; }
  INLINE Value moved_to(u32 new_offset) const { return {u64(new_offset) << 32 | label()}; }

  // Adding this to a double's bits sets both bit 60 and bit 61 if, and only if, its exponent can be tagged.
  static constexpr u64 FLOAT_BIAS = u64(7) << 59;
};

constexpr i64 MAX_SMALL_INT = (i64(1) << 62) - 1;
constexpr i64 MIN_SMALL_INT = -(i64(1) << 62);

INLINE bool fits_small_int(i64 number) { return number >= MIN_SMALL_INT && number <= MAX_SMALL_INT; }
INLINE Value small_int(i64 number) { return {u64(number) << 1}; }

// Meaningful only if the result is_tagged_float(); make_float() boxes the rest.
INLINE Value tag_float(double number) {
  u64 biased = bits_of(number) + Value::FLOAT_BIAS;
  return {biased << 4 | biased >> 60};
}

INLINE Value reference(Kind kind, Space space, u32 offset) {
  return {u64(offset) << 32 | u32(kind) << 8 | u32(space) << 2 | 1};
}
INLINE Value immediate(Kind kind, u32 payload = 0) { return reference(kind, Space::Immediate, payload); }
INLINE Value none() { return immediate(Kind::None); }
INLINE Value boolean(bool truth) { return immediate(Kind::Bool, truth); }
INLINE Value not_implemented() { return immediate(Kind::NotImplemented); }
INLINE Value ellipsis() { return immediate(Kind::Ellipsis); }
INLINE Value empty() { return immediate(Kind::Empty); }

INLINE Value signalling(Signal signal) { return immediate(Kind::Signal, u32(signal)); }
INLINE Value error() { return signalling(Signal::Error); }
INLINE Value retry() { return signalling(Signal::Retry); }
INLINE Value defer() { return signalling(Signal::Defer); }

// Evaluates to the Value of an expression. If that is a failure, the enclosing function returns it instead.
#define TRY(expression)                           \
  ({                                              \
    ::snek::Value tried_ = (expression);          \
    if (UNLIKELY(tried_.failed())) return tried_; \
    tried_;                                       \
  })

// TRY, for a call whose value is not wanted.
#define CHECK(expression)                             \
  do {                                                \
    ::snek::Value checked_ = (expression);            \
    if (UNLIKELY(checked_.failed())) return checked_; \
  } while (false)

}  // namespace snek
