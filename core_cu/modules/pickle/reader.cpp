// pickle.loads() for builtin data. It defers at any other opcode, and for data that is malformed.
#include "modules/pickle/opcodes.h"
#include "modules/text/encodings.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/integer.h"

namespace snek {
namespace pickle {

// The size of the number that follows an opcode.
INLINE u32 operand_size(u32 opcode) {
  switch (opcode) {
    case PROTO:
    case BINGET:
    case BININT1:
    case LONG1:
    case SHORT_BINUNICODE:
    case SHORT_BINBYTES: return 1;
    case BININT2: return 2;
    case LONG_BINGET:
    case BININT:
    case BINUNICODE:
    case BINBYTES: return 4;
    case FRAME:
    case BINFLOAT: return 8;
    default: return 0;
  }
}

// An int from its two's complement, lowest byte first.
static FN Value integer_from(Vm& vm, Text bytes) {
  u32 flip = bytes.length && bytes.data[bytes.length - 1] >> 7 ? 255 : 0;
  BigInt* number = NEED(allocate_integer(vm, bytes.length / 4 + 1));
  NO_UNROLL
  for (u32 byte = 0; byte < bytes.length; byte++)
    number->limbs()[byte / 4] |= (bytes.data[byte] ^ flip) << byte % 4 * 8;
  Value complement = TRY(finish_integer(vm, number, false));
  return flip ? integer_add(vm, small_int(-1), complement, true) : complement;
}

struct Reader {
  Vm& vm;
  Text data;
  u32 at;
  ScratchStack<Value> stack, memo;
  ScratchStack<u32> marks;

  // How many values lie above the latest mark.
  INLINE u32 depth() { return stack.count - (marks.count ? marks.last() : 0); }

  // Takes items off the stack. It returns a new container of them, or adds them to the one below and returns Empty.
  FN Value gather(u32 opcode, u32 count) {
    bool is_new = opcode == TUPLE || opcode == FROZENSET;
    if (depth() < count + !is_new) return defer();
    const Value* items = stack.items + (stack.count -= count);
    if (opcode == TUPLE) return count ? make_tuple(vm, items, count) : empty_tuple();
    Value target = is_new ? TRY(new_set(vm, Kind::FrozenSet)) : stack.last();
    bool is_dict = opcode == SETITEMS;
    if (!is_new && !target.is(is_dict ? Kind::Dict : opcode == APPENDS ? Kind::List : Kind::Set)) return defer();
    if (is_dict && count % 2) return defer();
    NO_UNROLL
    for (u32 index = 0; index < count; index += 1 + is_dict) {
      CHECK(is_dict             ? dict_set(vm, target, items[index], items[index + 1])
            : opcode == APPENDS ? list_append(vm, target, items[index])
                                : set_add(vm, target, items[index]));
    }
    return is_new ? target : empty();
  }

  // Runs an opcode, and returns the value that it pushes, or Empty.
  INLINE Value run(u32 opcode, u64 operand) {
    switch (opcode) {
      case PROTO: return operand <= 5 ? empty() : defer();
      case FRAME: return operand <= data.length - at ? empty() : defer();
      case MARK: CHECK(marks.push(vm, stack.count)); return empty();
      case MEMOIZE: CHECK(depth() ? memo.push(vm, stack.last()) : defer()); return empty();
      case BINGET:
      case LONG_BINGET: return operand < memo.count ? memo[u32(operand)] : defer();
      case NONE: return none();
      case NEWTRUE:
      case NEWFALSE: return boolean(opcode == NEWTRUE);
      case BININT1:
      case BININT2:
      case BININT: return small_int(i32(operand));
      case BINFLOAT: return make_float(vm, double_from_bits(operand));
      case LONG1:
      case SHORT_BINUNICODE:
      case BINUNICODE:
      case SHORT_BINBYTES:
      case BINBYTES: {
        if (operand > data.length - at) return defer();
        Text bytes = data.slice(at, at + u32(operand));
        at += bytes.length;
        if (opcode == LONG1) return integer_from(vm, bytes);
        return opcode == SHORT_BINBYTES || opcode == BINBYTES ? make_bytes(vm, bytes) : str_from_valid_utf8(vm, bytes);
      }
      case EMPTY_TUPLE: return empty_tuple();
      case EMPTY_LIST: return new_list(vm);
      case EMPTY_DICT: return new_dict(vm);
      case EMPTY_SET: return new_set(vm, Kind::Set);
      case TUPLE1:
      case TUPLE2:
      case TUPLE3: return gather(TUPLE, opcode - TUPLE1 + 1);
      case APPEND: return gather(APPENDS, 1);
      case SETITEM: return gather(SETITEMS, 2);
      case TUPLE:
      case APPENDS:
      case SETITEMS:
      case ADDITEMS:
      case FROZENSET: return marks.count ? gather(opcode, stack.count - marks.pop()) : defer();
      default: return defer();
    }
  }
};

static FN Value load(Vm& vm, Args args) {
  if (!args[0].is(Kind::Bytes)) return defer();
  Reader reader = {vm, text_of(vm, args[0]), 0, {}, {}, {}};
  CHECK(expect_unbroken_work(vm, 4 * u64(reader.data.length)));
  NO_UNROLL
  while (reader.at < reader.data.length) {
    u32 opcode = reader.data.data[reader.at++], size = operand_size(opcode);
    if (opcode == STOP) return reader.depth() ? reader.stack.last() : defer();
    if (size > reader.data.length - reader.at) break;
    u64 operand = 0;
    NO_UNROLL
    for (u32 byte = 0; byte < size; byte++)
      operand |= u64(reader.data.data[reader.at++]) << 8 * (opcode == BINFLOAT ? 7 - byte : byte);
    u32 before = reader.at;
    Value value = TRY(reader.run(opcode, operand));
    if (!value.is_empty()) CHECK(reader.stack.push(vm, value));
    CHECK(charge(vm, 1 + (reader.at - before) / 4));
  }
  return defer();
}

}  // namespace pickle

NATIVE_TABLE(pickle_reader, {"_pickling.loads", pickle::load, 1, 1});

}  // namespace snek
