// The memory layout of each kind of object. The header is followed by raw fields, and then by the Values that the
// collector traces.
#pragma once

#include "memory/wide_stores.h"

namespace snek {

struct Object {
  u32 words;  // the whole size, header included
  u32 tag;    // the Kind, and above it the serial number behind id(), or 0 until one is needed

  static constexpr int KIND_BITS = 6;
  INLINE Kind kind() const { return Kind(tag & ((1 << KIND_BITS) - 1)); }
  INLINE u32 serial() const { return tag >> KIND_BITS; }
};

INLINE u64 header_word(Kind kind, u64 words) { return u64(kind) << 32 | words; }

template <class T>
constexpr u32 WORDS_OF = sizeof(T) / 8;

// The items that follow the fixed part of an object.
template <class Item, class T>
INLINE Item* tail_of(T* object) {
  return reinterpret_cast<Item*>(object + 1);
}

// The first fields that Str, List, Dict and Set have in common.
struct Counted : Object {
  u32 count;  // a Str has its flag `wide` in the top bit
};

// Sign and magnitude, least significant limb first. Never in the range of a small int; the top limb is not 0.
struct BigInt : Object {
  u32 length;
  u32 negative;
  INLINE u32* limbs() { return tail_of<u32>(this); }
  INLINE const u32* limbs() const { return tail_of<const u32>(this); }
};

struct BoxedFloat : Object {
  double number;
};

// A Str or Bytes. A Str is wide (4 bytes a character) only if it has a character above U+00FF, and the last word is
// padded with zeros, so equal strings have equal words. A long Str may instead be a Prefix.
struct Str : Object {
  static constexpr u32 SHORTEST_PREFIX = 256;

  u32 length : 31;
  u32 wide : 1;
  u32 hash;  // 0 until needed; always filled in the image
  INLINE u8* data() { return tail_of<u8>(this); }
  INLINE const u8* data() const { return tail_of<const u8>(this); }
  INLINE bool is_prefix() const { return length >= SHORTEST_PREFIX && words == 3; }
};

// A Str made by `+`. Its characters are the start of a shared buffer that has room for more. Appending to the longest
// Prefix of a buffer copies only the new characters, so a loop of `text += piece` takes linear time. A Prefix is never
// in the image, always has its hash, and is not padded with zeros.
struct Prefix : Str {
  Value buffer;
};

// The Buffer of a Prefix. The characters follow.
struct AppendBuffer : Object {
  u32 length;  // of its longest Prefix
  u32 hashed_words;
  u64 hash_state, hashed_bits;  // the state of a TextHasher after `hashed_words` words
};

constexpr u32 MAX_TEXT_LENGTH = 0x7fffffff;

// Raw words, for any use.
struct Buffer : Object {
  INLINE size_t size() const { return size_t(words - 1) * 8; }
  template <class T = u8>
  INLINE T* data() {
    return tail_of<T>(this);
  }
  template <class T = u8>
  INLINE const T* data() const {
    return tail_of<const T>(this);
  }
};

// A Tuple, or an Array: the storage of one other object, which owns it. Every item is a valid Value at all times.
struct Tuple : Object {
  INLINE u32 length() const { return words - 1; }
  INLINE Value* items() { return tail_of<Value>(this); }
  INLINE const Value* items() const { return tail_of<const Value>(this); }
};
using Array = Tuple;

// A List, whose storage is an Array, or a ByteArray, whose storage is a Buffer.
struct List : Object {
  u32 length;
  u32 capacity;
  Value storage;  // the empty tuple while the capacity is 0
};
using ByteArray = List;

// The offset of a ByteArray's first byte in its Buffer. The capacity is measured back from the end of the Buffer, so
// reducing the capacity drops bytes from the front.
INLINE size_t first_byte(const ByteArray* array, const Buffer* storage) { return storage->size() - array->capacity; }

// The capacity to which a full List or ByteArray grows.
INLINE u64 grown_capacity(u32 length) { return u64(length) + (length < 64 ? length : length / 2) + 4; }

// A Range (of ints of any size) or a Slice (of anything).
struct Range : Object {
  Value start, stop, step;
};
using Slice = Range;

struct DictEntry {
  Value hash;  // a small int: the low 63 bits of the key's hash
  Value key;   // Empty once deleted
  Value value;
};

struct Dict : Object {
  u32 count;       // entries that are live
  u32 used;        // entries that are live or deleted
  u32 capacity;    // entries that there is room for
  u32 is_globals;  // if so, every change of a key is recorded in Vm::written_names
  Value entries;   // an Array of DictEntry, in order of insertion
  Value index;     // a Buffer that maps hashes to entries, or None while a scan is faster
};

INLINE bool is_dict_view(Value value) {
  return value.is(Kind::DictKeys) || value.is(Kind::DictValues) || value.is(Kind::DictItems);
}

struct SetEntry {
  i64 hash;  // raw: the collector skips it
  Value key;
};

// A Set or FrozenSet.
struct Set : Object {
  u32 count;
  u32 fill;  // entries that are live or deleted
  u32 mask;
  u32 finger;   // where pop() looks first
  i64 hash;     // of a FrozenSet; 0 until needed, and always filled in the image
  Value table;  // a SetTable of SetEntry
};

struct Cell : Object {
  Value value;
};

// The state of an iteration: see objects/containers/iteration.h. A `for` loop keeps one in three registers.
struct Cursor {
  Value source, position, limit;
};

constexpr i64 ONE_REMAINING = i64(1) << 31;

// A cursor at entry 0 of a Dict, or of a view of one, that has so many keys.
INLINE Cursor cursor_on_dict(Value source, u32 count) {
  return {source.is(Kind::Dict) ? source.viewed_as(Kind::DictKeys) : source, small_int(0),
          small_int(count * (ONE_REMAINING + 1))};
}

// The position of a cursor on a dict. Its low half is the number of an entry, and its high half is a fingerprint of the
// hash of the entry before that one. A deleted entry keeps its hash, so the fingerprint stops matching only if the
// entries have been renumbered, or if that entry has been reused.
INLINE Value dict_position(u32 number, Value hash_before) {
  return {u64(u32(hash_before.bits) ^ u32(hash_before.bits >> 32)) << 32 | number << 1};
}
INLINE u32 entry_number(Value position) { return u32(position.bits) >> 1; }

// What an Iterator does with its cursors. Nesting is limited so that advancing never recurses. The cursors of a Zip may
// only be on containers, or on Forward or Backward iterators. The cursor of an Enumerate may also be on a Zip.
enum class IteratorVariant : u32 {
  Forward,
  Backward,   // the position is the count of items, or dict entries, that are left
  Zip,        // a cursor for each column
  Enumerate,  // the state is the next number
};

INLINE bool may_hold_generator(Value source) {
  return source.is(Kind::Generator) || source.is(Kind::Instance) || source.is(Kind::Iterator);
}

// An iterator that needs no Python code. Only objects/containers/iteration.h interprets its state and its cursors.
struct Iterator : Object {
  u32 variant;
  u32 cursor_count;
  Value cls;
  Value state;
  INLINE Cursor* cursors() { return tail_of<Cursor>(this); }
  INLINE const Cursor* cursors() const { return tail_of<const Cursor>(this); }
};

// The fields are followed by the constants, last first, and then by the instructions: see bytecode/instruction.h.
struct Code : Object {
  u32 constant_count;
  u32 instruction_count;
  u32 first_line;    // of the first decorator, if there is one
  u16 first_column;  // of `def`, `async`, `lambda` or `class`, in bytes of UTF-8
  u16 flags;
  u16 frame_size;
  u16 positional_count;  // positional-only parameters included
  u16 positional_only_count;
  u16 keyword_only_count;
  Value name, qualname, filename;
  Value lines;            // a Buffer with the u32 line of each instruction
  Value doc;              // a Str or None
  Value local_names;      // by register: positional parameters, keyword-only ones, *args, **kwargs, other locals
  Value cell_names;       // those of local_names whose registers hold Cells
  Value free_names;       // the names of the function's cells
  Value captures;         // Bytes, a Capture for each free name
  Value handlers;         // Bytes of Handler, innermost first
  Value self_attributes;  // names that the code assigns as attributes of its first parameter, in order
  Value imports;          // (level, module, names or None) for each import statement of this code itself
  Value bound_globals;    // None from the compiler; see image/link.h

  static constexpr u16 VAR_POSITIONAL = 4, VAR_KEYWORDS = 8, GENERATOR = 32, COROUTINE = 128, ASYNC_GENERATOR = 512;
  static constexpr u16 SUSPENDS = GENERATOR | COROUTINE | ASYNC_GENERATOR;
  static constexpr u16 HIDDEN = 1024;      // the prelude's: left out of tracebacks
  static constexpr u16 FINALIZED = 2048;   // its generators must run code when they are closed
  static constexpr u16 SPILLS = 4096;      // see MAX_VARIABLES_IN_REGISTERS
  static constexpr u16 HAS_RESULT = 8192;  // it has a `return` of something other than the constant None

  INLINE u32 entry() const { return WORDS_OF<Code> + constant_count; }  // the word of the first instruction
  INLINE Value* constants() { return tail_of<Value>(this); }
  INLINE const Value* constants() const { return tail_of<const Value>(this); }
};

// The fields up to `globals`, and the cells, never change, so they may be read without read().
struct Function : Object {
  u32 entry;       // Code::entry()
  u16 frame_size;  // Code::frame_size
  u16 arity;       // the number of parameters if all are positional, else NOT_SIMPLE
  Value code, globals;
  Value defaults;          // a Tuple or None
  Value keyword_defaults;  // a Dict, None, or the Function that takes over calls that do not match `arity`
  Value attributes;        // None, or a Dict of what was assigned: __name__, __doc__, __annotations__, __dict__...

  static constexpr u16 NOT_SIMPLE = 0xffff;
  INLINE Value* cells() { return tail_of<Value>(this); }
  INLINE const Value* cells() const { return tail_of<const Value>(this); }
};

// See vm/ops/special_results.h.
enum class Special : u8 { None, Bool, Len, Hash, Str, Repr, Abs, Next };

// A builtin function. It has a native (C++) implementation, a Python body, or a native that falls back on a body.
struct Builtin : Object {
  u16 native;  // see objects/classes/native.h; 0 for none
  u8 min_args, max_args;
  Kind receiver;    // the kind of the first argument, or Kind::Empty for any
  u8 binds;         // whether it becomes a Method when read from an instance
  u8 intrinsic;     // see vm/intrinsics.h
  Special special;  // the method of an instance that stands for the whole builtin
  Value name;
  Value owner;  // a Class, or the name of a module
  Value body;   // a Function or None
};

struct Method : Object {
  Value function, self;
};

// A generator, coroutine or asynchronous generator, followed by the registers of its suspended frame.
struct Generator : Object {
  enum State : u8 { Fresh, Suspended, Running, Finished };
  static constexpr u8 WATCHED = 1;    // it is on the list of objects that have finalizers
  static constexpr u8 UNSTORED = 2;   // only the loop or builtin that it was made for can reach it
  static constexpr u8 SUSPECTED = 4;  // a builtin that raised may have abandoned it

  // Some builtin iterators are written as generators. This says what happens to one when an exception passes through.
  enum Recovery : u8 {
    Finish = 1,
    Restart,        // it starts again, with the values that its parameters now have
    Continue,       // its outermost `for` loop goes on
    ContinueInner,  // the `for` loop within that goes on
  };
  // Added to a Recovery. A StopIteration from its source then passes through like any other exception, instead of
  // ending the loop, so that it keeps its value, and the source is asked again if the iterator recovers.
  static constexpr u8 ASKS_AGAIN = 8;

  u32 resume_at;  // a saved pc: see save_pc() in vm/frames/frames.h
  State state;
  u8 live;         // registers that were saved
  u8 transparent;  // 0, or the Recovery of a builtin iterator, which lets StopIteration pass unchanged
  u8 flags;
  Value function;
  Value cls;

  // The word from `resume_at` to `flags`, with 0 for the last two.
  static INLINE u64 progress_word(u32 resume_at, State state, u32 live) {
    return word_of(resume_at, state | live << 8);
  }
  static constexpr u64 PROGRESS_BITS = ~u64(0) >> 16;

  INLINE Value* registers() { return tail_of<Value>(this); }
  INLINE const Value* registers() const { return tail_of<const Value>(this); }
};

struct ClassEntry {
  Value name;    // Empty in a free entry
  Value result;  // see objects/classes/class.h
};

struct Class : Object {
  u16 flags;
  u16 table_mask;
  u16 slot_count;    // of an instance; valid once slot_names is set
  u16 member_count;  // the first slots: the payload and the __slots__. The others belong to __dict__.
  Value name, qualname, module;
  Value mro;
  Value slot_names;  // a Tuple, or None until the first instance is made
  Value bases, metaclass;
  Value attributes;  // a Dict
  Value table;       // an Array of ClassEntry that flattens the MRO, or None until needed
  // A shortcut for calling the class. It is __init__ if the call only makes an instance and calls __init__, or True if
  // that is object's own __init__. It is relabelled as a ClassMethod if the instance wraps a dict. Otherwise it is
  // None.
  Value initializer;
  Value constructor;  // the function that calling a builtin class or a named tuple runs; else None

  // Fixed when the class is made, except that an assignment can set OVERRIDES_CLASS.
  static constexpr u16 BUILTIN = 1, FINAL = 2, HAS_PAYLOAD = 4, HAS_DICT = 8, EXCEPTION = 16, METACLASS = 32;
  static constexpr u16 NATIVE_INSTANCES = 64;  // its instances are not of Kind::Instance
  static constexpr u16 OVERRIDES_CLASS = 128;  // it defines or inherits a __class__ or __getattribute__
  // Valid while there is a table.
  static constexpr u16 PLAIN_GET = 256, PLAIN_SET = 512;  // __getattribute__ and __setattr__ are object's
  static constexpr u16 REASSIGNED = 1024;                 // an entry of the table was emptied by an assignment
  static constexpr u16 PLAIN_EXCEPTION = 2048;            // __new__ and __init__ are BaseException's
  static constexpr u16 PLAIN_CONTAINER = 4096;  // subscripts, `in`, len(), truth and iteration are its builtin base's
  static constexpr u16 PLAIN_KEY = 8192;        // __eq__ and __hash__ are its builtin base's
  static constexpr u16 FINALIZED = 16384;       // it has a __del__
  static constexpr u16 TABLE_FLAGS = 0x7f00;
  static constexpr u16 NEVER_FINALIZED = 32768;  // not inherited
};

// Whether the instances of a class with these flags behave as their payloads do.
INLINE bool is_plain_container(u32 flags) {
  constexpr u32 NEEDED = Class::HAS_PAYLOAD | Class::PLAIN_CONTAINER;
  return (flags & NEEDED) == NEEDED;
}

// An instance of a class written in Python. If the class derives from a builtin type such as list, slot 0 holds the
// payload: the list itself.
struct Instance : Object {
  Value cls;
  Value extra;  // its __dict__, or until one is needed, a small int that logs the order of assignment
  INLINE Value* slots() { return tail_of<Value>(this); }
  INLINE const Value* slots() const { return tail_of<const Value>(this); }
};

// To preserve the order of __dict__, Instance::extra logs the order in which the first slots were first assigned, with
// four bits for each.
constexpr u32 LOGGED_SLOTS = 15;
INLINE Value log_assignment(Value log, u32 slot) {
  return slot < LOGGED_SLOTS ? Value{log.bits << 4 | u64(slot + 1) << 1} : log;
}

// The words of an object that hold Values: first, first + step, ... below end.
struct Traced {
  u32 first, end, step;
};

INLINE Traced traced_words(const Object* object) {
  u32 end = object->words;
  switch (object->kind()) {
    case Kind::BigInt:
    case Kind::BoxedFloat:
    case Kind::Bytes:
    case Kind::Buffer: return {end, end, 1};
    case Kind::Str: return {end - static_cast<const Str*>(object)->is_prefix(), end, 1};
    case Kind::SetTable: return {2, end, 2};
    case Kind::List:
    case Kind::ByteArray:
    case Kind::Iterator:
    case Kind::Function:
    case Kind::Builtin:
    case Kind::Generator:
    case Kind::Class: return {2, end, 1};
    case Kind::Dict: return {3, end, 1};
    case Kind::Set:
    case Kind::FrozenSet: return {4, end, 1};
    case Kind::Code: return {4, static_cast<const Code*>(object)->entry(), 1};
    default: return {1, end, 1};
  }
}

}  // namespace snek
