// The encoding of instructions and of the tables in a Code object, which the compiler writes and the VM reads.
#pragma once

#include "bytecode/opcodes.h"
#include "memory/layout.h"

namespace snek {

constexpr u32 MAX_REGISTERS = 255;
constexpr u32 CALL_GAP = 4;

// A function with more variables than this has the flag Code::SPILLS, and keeps them all in an Array in one register.
constexpr u32 MAX_VARIABLES_IN_REGISTERS = 192, MAX_VARIABLES = 0xfff0, SPILL_REGISTER = 0;

constexpr u32 IN_PLACE = 1, SWAPPED = 2;                                        // flags of binary operators
constexpr u32 HAS_DEFAULTS = 1, HAS_KEYWORD_DEFAULTS = 2, HAS_ANNOTATIONS = 4;  // of MakeFunction: Tuple, Dict, Dict
constexpr u32 HAS_SPEC = 256;                                                   // a flag of Format

// An instruction has an opcode, three byte operands a, b and c, and a 32-bit operand `wide`. Distances count words from
// the NEXT instruction. Constant k lies k + 1 words before the first instruction, so instruction i reaches it with wide
// = -(i + k + 2), and the word after it in memory is constant k - 1.
struct Instruction {
  // The linker sets this bit on an instruction where control flow joins. A block ends before such an instruction, so
  // that the lanes which fall through to it and those which jumped to it can run together again.
  static constexpr u32 JOIN = 128;
  static_assert(u32(Op::COUNT) <= JOIN);

  u64 bits;

  INLINE Op op() const { return Op(low_half(bits) & (JOIN - 1)); }
  INLINE Op marked_op() const { return Op(byte_of(low_half(bits), 0)); }
  INLINE u32 a() const { return byte_of(low_half(bits), 1); }
  INLINE u32 b() const { return byte_of(low_half(bits), 2); }
  INLINE u32 c() const { return byte_of(low_half(bits), 3); }
  INLINE i32 wide() const { return i32(high_half(bits)); }
  INLINE i32 jump() const { return wide() >> 8; }
  INLINE u32 free_index() const { return low_half(bits) >> 16; }  // b and c together
  INLINE i32 near_constant() const { return -i32(b() | (u32(wide()) & 255) << 8); }
};

INLINE Instruction make_instruction(Op op, u32 a, u32 b, u32 c, i32 wide) {
  return {u64(u32(wide)) << 32 | c << 24 | b << 16 | a << 8 | u32(op)};
}

INLINE const Instruction* instructions_of(const Code* code) {
  return reinterpret_cast<const Instruction*>(code) + code->entry();
}

// How many of a frame's first registers hold variables. The rest are temporaries.
INLINE u32 variable_registers(const Code* code, const Tuple* local_names) {
  return code->flags & Code::SPILLS ? 1 : local_names->length();
}

// Encodes in one byte the condition that a comparison's result is `truth`. The byte holds the set of Orders that
// satisfy the condition, the Comparison, and the truth.
INLINE u32 condition(Comparison comparison, bool truth) {
  return (orders_of(comparison) ^ (truth ? 0 : 15)) | u32(comparison) << 4 | u32(truth) << 7;
}
INLINE Comparison comparison_of(u32 condition) { return Comparison(condition >> 4 & 7); }
INLINE bool truth_wanted(u32 condition) { return condition >> 7 & 1; }

// Where MakeFunction finds a cell.
struct Capture {
  enum Source : u16 { Register, Spilled, Free };  // Free means the cells of the running function
  Source source;
  u16 index;
};

// If an instruction from `start` up to `end` raises, the exception is put in a register and execution goes to `target`.
struct Handler {
  u32 start, end, target, exception_register;
};

struct Handlers {
  const Handler *first, *last;
  INLINE const Handler* begin() const { return first; }
  INLINE const Handler* end() const { return last; }
};

// Returns the entries of a Code's `handlers`. No two of them cover the same instruction.
INLINE Handlers handlers_of(const Str* table) {
  const Handler* first = tail_of<const Handler>(table);
  return {first, first + table->length / sizeof(Handler)};
}

INLINE const Handler* find_handler(Handlers handlers, u32 index) {
  NO_UNROLL
  for (const Handler& handler : handlers) {
    if (index >= handler.start && index < handler.end) return &handler;
  }
  return nullptr;
}

// Goes outwards past the handlers that only release a loop's iterator. `handler` and the result may be null.
INLINE const Handler* skip_releasing(const Code* code, Handlers handlers, const Handler* handler) {
  while (handler && instructions_of(code)[handler->target].op() == Op::DropIterator)
    handler = find_handler(handlers, handler->target);
  return handler;
}

}  // namespace snek
