// The disassembler, which lists a Code's instructions for developers. It is built only for the host.
#pragma once

#include <functional>
#include <string>

#include "bytecode/operands.h"

namespace snek {

inline const char* name_of(Op op) {
  static const char* const names[] = {
#define OPCODE(name, ...) #name,
#include "bytecode/opcodes.def"
#undef OPCODE
  };
  return names[u32(op)];
}

using DescribeConstant = std::function<std::string(Value)>;

// Formats one instruction, as in "Add >r3 r1 r2 0". A register that is written is marked with >, and one that is both
// read and written with <>.
inline std::string disassemble(const Code* code, u32 index, const DescribeConstant& describe) {
  const Instruction* next = instructions_of(code) + index + 1;
  Instruction instruction = next[-1];
  OpcodeInfo info = info_of(instruction.op());
  std::string text = name_of(instruction.op());
  const std::pair<Role, u32> operands[] = {
      {info.a, instruction.a()}, {info.b, instruction.b()}, {info.c, instruction.c()}};
  for (auto [role, operand] : operands) {
    RegisterRange range = registers_of(role, operand, instruction);
    if (role == Role::Number) text += " " + std::to_string(operand);
    if (role == Role::NearConstant) text += " " + describe({next[instruction.near_constant()].bits});
    if (range.count) text += (!is_written(role) ? " r" : is_read(role) ? " <>r" : " >r") + std::to_string(range.first);
    if (range.count > 1) text += "..r" + std::to_string(range.first + range.count - 1);
  }
  switch (info.wide) {
    case WideRole::Unused: return text;
    case WideRole::Number: return text + " " + std::to_string(instruction.wide());
    case WideRole::Jump: return text + " to " + std::to_string(i32(index) + 1 + instruction.jump());
    default: return text + " " + describe({next[instruction.wide()].bits});
  }
}

}  // namespace snek
