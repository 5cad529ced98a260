// The opcodes, and the facts about each that are generated from opcodes.def.
#pragma once

#include "objects/operators.h"

namespace snek {

enum class Op : u32 {
#define OPCODE(name, ...) name,
#include "bytecode/opcodes.def"
#undef OPCODE
  COUNT
};

// What one of the byte operands a, b and c stands for. An instruction reads its In registers and writes its Out ones.
enum class Role : u8 {
  Unused,
  Number,
  NameBit,       // name_bit() of the hash of the name K
  TableStart,    // table_start() of that hash
  NearConstant,  // the low byte of Instruction::near_constant()
  In,
  InThree,     // this register and the next two
  InMany,      // c registers from this one on
  InParts,     // a register for each bit of c: HAS_DEFAULTS and the like
  InCall,      // the callee before this register, and c arguments from it on
  InIfSpec,    // only if `wide` has HAS_SPEC
  InIfFirst,   // only if c is at least 1
  InIfSecond,  // only if c is 2
  Out,
  OutPair,  // this register and the one before it
  OutThree,
  OutMany,
  OutOnJump,
  InOut,
  InOutPair,
  InOutThree,
};

// What the 32-bit operand stands for.
enum class WideRole : u8 {
  Unused,
  Number,
  Constant,
  CachedName,  // a constant, followed in memory by a word that linking may fill with the name's value
  Jump,
};

constexpr u8 TERMINATOR = 1;  // it never goes on with the next instruction
constexpr u8 CALLS = 2;       // it overwrites every register from b - CALL_GAP up, so those are all temporaries
constexpr u8 CONSUMES = 4;    // once it has begun, it no longer needs its operands

struct OpcodeInfo {
  Role a, b, c;
  WideRole wide;
  u8 flags;
};

// The cases give numbers, because nvcc links a header's constant structs wrongly: see buildtools/device.py.
INLINE constexpr u64 packed_info(Op op) {
  switch (op) {
#define OPCODE(name, a, b, c, wide, flags) \
  case Op::name:                           \
    return u64(Role::a) | u64(Role::b) << 8 | u64(Role::c) << 16 | u64(WideRole::wide) << 24 | u64(flags) << 32;
#include "bytecode/opcodes.def"
#undef OPCODE
    default: return 0;
  }
}

INLINE constexpr OpcodeInfo info_of(Op op) {
  u64 info = packed_info(op);
  return {Role(u8(info)), Role(u8(info >> 8)), Role(u8(info >> 16)), WideRole(u8(info >> 24)), u8(info >> 32)};
}

INLINE constexpr bool jumps(Op op) { return info_of(op).wide == WideRole::Jump; }
INLINE constexpr bool is_terminator(Op op) { return info_of(op).flags & TERMINATOR; }

// These four are all the code that relies on the order of opcodes.
INLINE constexpr Op opcode_of(BinaryOp op, bool with_constant) {
  return Op(u32(Op::Add) + 2 * u32(op) + with_constant);
}
INLINE constexpr bool is_binary_operator(Op op) { return op >= Op::Add && op <= Op::MatrixMultiplyConst; }
INLINE constexpr BinaryOp operator_of(Op op) { return BinaryOp((u32(op) - u32(Op::Add)) / 2); }
INLINE constexpr bool has_constant_operand(Op op) { return (u32(op) - u32(Op::Add)) % 2; }

#define ASSERT_ORDER(name)                                                                                           \
  static_assert(opcode_of(BinaryOp::name, false) == Op::name && opcode_of(BinaryOp::name, true) == Op::name##Const); \
  static_assert(operator_of(Op::name) == BinaryOp::name && operator_of(Op::name##Const) == BinaryOp::name);          \
  static_assert(is_binary_operator(Op::name) && is_binary_operator(Op::name##Const));                                \
  static_assert(!has_constant_operand(Op::name) && has_constant_operand(Op::name##Const));
BINARY_OPERATORS(ASSERT_ORDER)
#undef ASSERT_ORDER

}  // namespace snek
