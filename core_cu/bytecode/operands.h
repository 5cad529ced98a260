// The registers that an instruction reads and writes: its use and definition sets, by the roles in opcodes.def.
#pragma once

#include "bytecode/instruction.h"

namespace snek {

struct RegisterRange {
  u32 first, count;
  INLINE bool contains(u32 index) const { return index - first < count; }
};

// The registers that an operand in this role names, if any.
INLINE RegisterRange registers_of(Role role, u32 operand, Instruction instruction) {
  switch (role) {
    case Role::In:
    case Role::Out:
    case Role::OutOnJump:
    case Role::InOut: return {operand, 1};
    case Role::OutPair:
    case Role::InOutPair: return {operand - 1, 2};
    case Role::InThree:
    case Role::OutThree:
    case Role::InOutThree: return {operand, 3};
    case Role::InMany:
    case Role::OutMany: return {operand, instruction.c()};
    case Role::InParts: return {operand, u32(count_ones(instruction.c()))};
    case Role::InCall: return {operand - 1, instruction.c() + 1};
    case Role::InIfSpec: return {operand, (instruction.wide() & HAS_SPEC) != 0};
    case Role::InIfFirst: return {operand, instruction.c() >= 1};
    case Role::InIfSecond: return {operand, instruction.c() == 2};
    default: return {0, 0};
  }
}

INLINE bool is_written(Role role) { return role >= Role::Out; }
INLINE bool is_read(Role role) { return role >= Role::In && (!is_written(role) || role >= Role::InOut); }

// Whether the register belongs to an operand whose role passes the test.
template <class Test>
INLINE bool has_operand(Instruction instruction, u32 index, Test test) {
  OpcodeInfo info = info_of(instruction.op());
  return (test(info.a) && registers_of(info.a, instruction.a(), instruction).contains(index)) ||
         (test(info.b) && registers_of(info.b, instruction.b(), instruction).contains(index)) ||
         (test(info.c) && registers_of(info.c, instruction.c(), instruction).contains(index));
}

// MakeFunction also reads the registers that the Captures of its Code name.
INLINE bool uses(Instruction instruction, u32 index) {
  return has_operand(instruction, index, [](Role role) { return is_read(role); });
}

// Whether the register has a new value once the instruction has succeeded, and has jumped or not.
INLINE bool defines(Instruction instruction, u32 index, bool jumped) {
  return has_operand(instruction, index,
                     [=](Role role) { return role == Role::OutOnJump ? jumped : is_written(role); });
}

// Whether the instruction may leave anything at all in the register, even if it fails.
INLINE bool clobbers(Instruction instruction, u32 index) {
  return info_of(instruction.op()).flags & CALLS && index + CALL_GAP >= instruction.b();
}

}  // namespace snek
