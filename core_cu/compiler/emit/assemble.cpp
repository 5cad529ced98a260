// Makes a Code object of a finished Unit.
//
// Only now is it known which variables may be read before they are assigned. If there are any, one Unbind is inserted
// at the start of the body. No jump crosses that point.
#include "compiler/emit/emitter.h"

namespace snek::compiler {

// The names of the listed variables that have all these flags, in the order of their registers.
FN Value Emitter::listed_names(u16 wanted_flags) {
  if (!unit.listed_count) return empty_tuple();
  Tuple* names = NEED(allocate<Tuple>(*vm, Kind::Tuple, unit.listed_count));
  Value* items = names->items();
  fill_words(items, empty().bits, unit.listed_count);
  const Scope* scope = unit.scope;
  for (const Scope* part = scope; part; part = part->next) {
    if (part != scope && (!scope->reads_frame || part->depth <= scope->depth)) break;
    for (const Variable* variable = part->unit == scope ? part->variables : nullptr; variable;
         variable = variable->next) {
      if ((variable->flags & wanted_flags) == wanted_flags) items[variable->index] = variable->name->text;
    }
  }
  u32 count = 0;
  NO_UNROLL for (u32 index = 0; index < unit.listed_count; index++) {
    if (!items[index].is_empty()) items[count++] = items[index];
  }
  names->words = WORDS_OF<Tuple> + count;
  return count ? reference_to(*vm, names, Kind::Tuple) : empty_tuple();
}

FN Value Emitter::free_names() {
  if (!unit.scope->free_count) return empty_tuple();
  Tuple* names = NEED(allocate<Tuple>(*vm, Kind::Tuple, unit.scope->free_count));
  for (const Variable* variable = unit.scope->variables; variable; variable = variable->next) {
    if (variable->flags & Variable::FREE) names->items()[variable->index] = variable->name->text;
  }
  return reference_to(*vm, names, Kind::Tuple);
}

FN Value Emitter::capture_table() {
  const Scope* scope = unit.scope;
  Str* table = NEED(allocate_text(*vm, Kind::Bytes, scope->free_count * sizeof(Capture), false));
  u16 next_copy = scope->first_copy;
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!(variable->flags & Variable::FREE)) continue;
    const Variable* owner = variable->owner;
    Capture& capture = reinterpret_cast<Capture*>(table->data())[variable->index];
    if (owner->scope->unit != scope->parent->unit) {
      capture = {Capture::Free, variable->outer->index};
    } else if (is_copied(variable)) {
      capture = {Capture::Register, next_copy++};
    } else {
      capture = {is_spilled(owner) ? Capture::Spilled : Capture::Register, owner->index};
    }
  }
  return reference_to(*vm, table, Kind::Bytes);
}

// An entry for each run of instructions with the same handler, so no two overlap.
FN Value Emitter::handler_table(u32 shift) {
  u32 count = 0, previous = 0, origin = unit.first_instruction - shift;
  for (u32 index = unit.first_instruction; index < ir.count; previous = ir[index++].handler) {
    count += ir[index].handler && ir[index].handler != previous;
  }
  Str* table = NEED(allocate_text(*vm, Kind::Bytes, count * sizeof(Handler), false));
  Handler* entry = reinterpret_cast<Handler*>(table->data()) - 1;
  previous = 0;
  for (u32 index = unit.first_instruction; count && index < ir.count; previous = ir[index++].handler) {
    u32 handler = ir[index].handler;
    if (!handler) continue;
    const IrHandler& instruction = handlers[handler - 1];
    if (handler != previous)
      *++entry = {index - origin, 0, instruction.target - origin, instruction.exception_register};
    entry->end = index + 1 - origin;
  }
  return reference_to(*vm, table, Kind::Bytes);
}

static FN Instruction finished_instruction(IrInstruction instruction, u32 place) {
  if (instruction.has_constant) instruction.wide = -i32(place + u32(instruction.wide) + 2);
  if (info_of(instruction.op).b == Role::NearConstant) {
    u32 distance = place + (instruction.b | u32(instruction.wide & 255) << 8) + 2;
    instruction.b = u8(distance);
    instruction.wide = (instruction.wide & ~255) | i32(distance >> 8);
  }
  return make_instruction(instruction.op, instruction.a, instruction.b, instruction.c, instruction.wide);
}

FN void Emitter::write_instructions(Code* code, u32* lines) {
  Instruction* instructions = const_cast<Instruction*>(instructions_of(code));
  u32 place = 0;
  for (u32 index = unit.first_instruction; index < ir.count; index++) {
    if (unit.after_checked && index - unit.first_instruction == unit.body_start) {
      lines[place] = ir[index].line;
      instructions[place++] =
          make_instruction(Op::Unbind, unit.first_checked, 0, unit.after_checked - unit.first_checked, 0);
    }
    lines[place] = ir[index].line;
    instructions[place] = finished_instruction(ir[index], place);
    place++;
  }
}

FN Value Emitter::assemble() {
  const Scope* scope = unit.scope;
  u32 shift = unit.after_checked != 0;
  u32 instruction_count = ir.count - unit.first_instruction + shift,
      constant_count = constants.count - unit.first_constant;
  Code* code = NEED(allocate<Code>(*vm, Kind::Code, u64(constant_count) + instruction_count));
  code->constant_count = constant_count;
  code->instruction_count = instruction_count;
  code->first_line = scope->first_line;
  code->first_column = scope->first_column;
  code->flags = scope->code_flags | (options.hidden ? Code::HIDDEN : 0);
  code->frame_size = unit.frame_size;
  code->positional_count = scope->positional_count;
  code->positional_only_count = scope->positional_only_count;
  code->keyword_only_count = scope->keyword_only_count;
  code->name = scope->name->text;
  code->qualname = scope->qualname;
  code->filename = filename;
  code->lines = TRY(new_buffer(*vm, u64(instruction_count) * sizeof(u32)));
  code->doc = scope->doc ? scope->doc->text : none();
  code->local_names = TRY(listed_names(Variable::LISTED));
  code->cell_names = TRY(listed_names(Variable::LISTED | Variable::CELL));
  code->free_names = TRY(free_names());
  code->captures = TRY(capture_table());
  code->handlers = TRY(handler_table(shift));
  code->self_attributes = tuple_of_children(changes_classes ? nullptr : scope->attributes.node);
  code->imports = tuple_of_children(scope->imports.node);
  code->bound_globals = none();
  for (u32 index = 0; index < constant_count; index++) {
    code->constants()[constant_count - 1 - index] = constants[unit.first_constant + index].value;
  }
  write_instructions(code, own<Buffer>(*vm, code->lines)->data<u32>());
  return reference_to(*vm, code, Kind::Code);
}

}  // namespace snek::compiler
