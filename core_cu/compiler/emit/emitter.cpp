// The driver of code generation, and its registers, instructions, constants, labels and handlers.
#include "compiler/emit/emitter.h"

#include "objects/classes/class.h"
#include "objects/containers/dict.h"

namespace snek::compiler {

constexpr u32 MAX_INSTRUCTIONS = 1 << 22;  // so that any jump, and any link in a Label's chain, fits in 24 bits
constexpr u32 CONSTANTS_SEARCHED = 128;
constexpr u32 NEAR_CONSTANT_REACH = 0xfff0;

FN bool generate(Compilation& shared) { return continue_pass<Emitter>(shared); }

FN void Emitter::begin() { start(Routine::function, tree); }

FN bool Emitter::run_some() {
  while (running && !failed()) {
    if (--calls_left < 0) return false;
    Activation& self = *running;
    if (!is_continuing) line = self.node->line;
    bool ended = true;
    switch (Routine(self.routine)) {
#define ROUTINE(name) \
  case Routine::name: ended = name(self); break;
      SNEK_EMITTER_ROUTINES(ROUTINE)
#undef ROUTINE
    }
    is_continuing = !ended && running == &self;
    if (!ended) continue;
    release(self.first_free_register);
    end_routine(self);
  }
  code = finished_code;
  return true;
}

FN void Emitter::start(Routine routine, Node* node, u32 argument, const void* context) {
  start_routine(u8(routine), node, argument, context);
  if (!failed()) running->first_free_register = unit.top;
}

FN u32 Emitter::reserve(u32 count) {
  u32 first = unit.top;
  if (first + count >= MAX_REGISTERS) {
    unsupported("an expression or statement that is nested so deeply that it needs more than 254 registers");
    return 0;
  }
  unit.top = u8(first + count);
  unit.frame_size = larger(unit.frame_size, unit.top);
  return first;
}

// Code that cannot be reached is not written.
FN void Emitter::emit(Op op, u32 a, u32 b, u32 c, i32 wide) {
  if (!unit.reachable || failed()) return;
  if (ir.count == MAX_INSTRUCTIONS) return unsupported("a source of more than four million instructions");
  push(ir, IrInstruction{op, u8(a), u8(b), u8(c), wide, line & 0x7fffffff, false, unit.handler});
  if (unit.handler) handlers[unit.handler - 1].used = true;
  if (is_terminator(op)) unit.reachable = false;
}

// Only the latest constants are searched, which keeps the time linear. A duplicate does no harm.
FN u32 Emitter::constant_index(Value value, Op cached_for) {
  u32 oldest = larger(unit.first_constant + CONSTANTS_SEARCHED, constants.count) - CONSTANTS_SEARCHED;
  NO_UNROLL for (u32 index = constants.count; index-- > oldest;) {
    if (constants[index].value == value && constants[index].cached_for == cached_for)
      return index - unit.first_constant;
  }
  if (cached_for != Op::Move) push(constants, IrConstant{empty(), cached_for});
  push(constants, IrConstant{value, cached_for});
  return constants.count - 1 - unit.first_constant;
}

FN void Emitter::emit_with(Op op, u32 a, u32 b, u32 c, Value constant) {
  if (!unit.reachable) return;
  bool cached = info_of(op).wide == WideRole::CachedName;
  emit(op, a, b, c, i32(constant_index(constant, cached ? op : Op::Move)));
  if (!failed()) ir.last().has_constant = true;
}

// Emits an instruction whose operand c is derived from the hash of its name.
FN void Emitter::emit_named(Op op, u32 a, u32 b, Value name) {
  u32 hash = str_hash(*vm, name);
  emit_with(op, a, b, info_of(op).c == Role::TableStart ? table_start(hash) : name_bit(hash), name);
}

FN void Emitter::move(u32 destination, u32 source) {
  if (destination != source) emit(Op::Move, destination, source);
}

FN void Emitter::load_constant(u32 destination, Value value) {
  if (value.is_int() && value.as_int() == i32(value.as_int())) {
    return emit(Op::LoadInt, destination, 0, 0, i32(value.as_int()));
  }
  emit_with(Op::LoadConst, destination, 0, 0, value);
}

FN u32 Emitter::temporary_constant(Value value) {
  u32 temporary = reserve();
  load_constant(temporary, value);
  return temporary;
}

// Until the label is placed, the jumps to it form a linked list through their distance fields.
FN void Emitter::jump(Label& label, Op op, u32 a, u32 b, u32 c) {
  if (!unit.reachable) return;
  if (label.placed) return emit(op, a, b, c, (i32(label.place) - i32(ir.count + 1)) * 256);
  label.assigned = label.place ? label.assigned & unit.assigned : unit.assigned;
  emit(op, a, b, c, i32(label.place << 8));
  label.place = ir.count;
}

FN void Emitter::jump_comparing_constant(Label& label, u32 left, Value right, u32 condition) {
  if (!unit.reachable) return;
  u32 index = constant_index(right, Op::Move);
  if (ir.count - unit.first_instruction + index >= NEAR_CONSTANT_REACH) {
    jump(label, Op::JumpCompare, left, temporary_constant(right), condition);
    return release(unit.top - 1);
  }
  jump(label, Op::JumpCompareConst, left, index & 255, condition);
  if (!failed()) ir.last().wide |= i32(index >> 8);
}

FN void Emitter::place(Label& label) {
  if (failed()) return;
  if (label.place) {
    unit.assigned = unit.reachable ? unit.assigned & label.assigned : label.assigned;
    unit.reachable = true;
  }
  for (u32 link = label.place; link;) {
    IrInstruction& instruction = ir[link - 1];
    i32 distance = i32(ir.count - link);
    link = u32(instruction.wide) >> 8;
    instruction.wide = distance << 8 | (instruction.wide & 255);
  }
  label.place = ir.count;
  label.placed = true;
}

// Places a label for backward jumps. It is reachable if the current position is, or if anything jumps to `entry`.
FN void Emitter::place_loop_head(Label& label, const Label& entry) {
  place(label);
  unit.reachable |= entry.place != 0;
  unit.assigned &= ~unit.deletable;
}

// Opens a handler for the code that is emitted until close_handler(). An exception there jumps to the code after
// place_handler().
FN u32 Emitter::open_handler(u32 exception_register) {
  if (!push(handlers, IrHandler{unit.assigned, 0, unit.handler, u8(exception_register), false, false})) return 0;
  return unit.handler = handlers.count;
}

FN void Emitter::close_handler(u32 handler) {
  if (!failed()) unit.handler = handlers[handler - 1].outer;
}

FN void Emitter::place_handler(u32 handler) {
  if (failed()) return;
  IrHandler& placed = handlers[handler - 1];
  placed.target = ir.count;
  if (!placed.used) return;
  u64 assigned = placed.assigned & ~unit.deletable;
  unit.assigned = unit.reachable ? unit.assigned & assigned : assigned;
  unit.reachable = true;
}

// Begins a call of a function of the prelude, and returns its base register. The arguments go in the temporaries that
// are reserved next.
FN u32 Emitter::open_helper_call(const char* helper) {
  u32 base = reserve(CALL_GAP) + CALL_GAP;
  emit_named(Op::LoadRuntime, base - 1, 0, interned(helper)->text);
  return base;
}

FN void Emitter::close_call(u32 destination, u32 base) {
  emit(Op::Call, destination, base, unit.top - base);
  release(base - CALL_GAP);
}

FN void Emitter::call_helper(u32 destination, const char* helper, u32 a, u32 b, u32 c) {
  u32 base = reserve(CALL_GAP) + CALL_GAP;
  if (a != NO_REGISTER) move(reserve(), a);
  if (b != NO_REGISTER) move(reserve(), b);
  if (c != NO_REGISTER) move(reserve(), c);
  emit_named(Op::LoadRuntime, base - 1, 0, interned(helper)->text);
  close_call(destination, base);
}

}  // namespace snek::compiler
