#include "image/link.h"

#include <vector>

#include "bytecode/instruction.h"
#include "objects/containers/dict.h"
#include "vm/variables.h"

namespace snek {

INLINE Code* code_at(u64* image, Value code) { return reinterpret_cast<Code*>(image + code.offset()); }

template <class Visit>
static void for_each_nested(u64* image, Code* code, Visit visit) {
  for (u32 index = 0; index < code->constant_count; index++) {
    if (code->constants()[index].is(Kind::Code)) visit(code_at(image, code->constants()[index]));
  }
}

static void bind_code(u64* image, Code* outermost, Value globals) {
  for (std::vector<Code*> waiting = {outermost}; !waiting.empty();) {
    Code* code = waiting.back();
    waiting.pop_back();
    if (code->bound_globals == globals) continue;
    code->bound_globals = code->bound_globals.is_none() ? globals : boolean(true);
    for_each_nested(image, code, [&](Code* nested) { waiting.push_back(nested); });
  }
}

// Code that contains code bound to certain globals must not count as unbound, or it could run the inner code with other
// globals, for which the caches would be wrong.
static void spread_outwards(u64* image, const std::vector<Code*>& codes) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t index = codes.size(); index--;) {
      Code* code = codes[index];
      if (!code->bound_globals.is_none()) continue;
      for_each_nested(image, code, [&](Code* nested) {
        if (!nested->bound_globals.is_none()) code->bound_globals = boolean(true), changed = true;
      });
    }
  }
}

static void fill_caches(Vm& vm, Code* code) {
  const Instruction* instructions = instructions_of(code);
  for (u32 index = 0; index < code->instruction_count; index++) {
    Op op = instructions[index].op();
    if (info_of(op).wide != WideRole::CachedName) continue;
    Value* name = code->constants() + code->constant_count + index + 1 + instructions[index].wide();
    Value globals = op == Op::LoadRuntime ? vm.header().runtime : code->bound_globals;
    name[1] = globals.is(Kind::Dict) ? dict_get_name(vm, globals, *name) : empty();
    bool has_default_builtins =
        globals.is(Kind::Dict) ? builtins_of(vm, globals) == vm.header().builtins : globals.is_none();
    if (name[1].is_empty() && has_default_builtins) name[1] = dict_get_name(vm, vm.header().builtins, *name);
  }
}

static void mark_joins(Code* code) {
  Instruction* instructions = const_cast<Instruction*>(instructions_of(code));
  for (u32 index = 0; index < code->instruction_count; index++) {
    Instruction instruction = instructions[index];
    if (jumps(instruction.op()) && instruction.jump() > 0)
      instructions[index + 1 + instruction.jump()].bits |= Instruction::JOIN;
  }
}

void link_image(u64* image) { link_part(image, WORDS_OF<ImageHeader>, reinterpret_cast<ImageHeader*>(image)->words); }

void link_part(u64* image, u32 first, u32 end) {
  Vm vm = {};
  vm.image = image;
  std::vector<Code*> codes;
  for (u32 offset = first; offset < end; offset += u32(image[offset])) {
    Object* object = reinterpret_cast<Object*>(image + offset);
    if (object->kind() == Kind::Code) codes.push_back(static_cast<Code*>(object));
    if (object->kind() != Kind::Function) continue;
    const Function* function = static_cast<Function*>(object);
    bind_code(image, code_at(image, function->code), function->globals);
  }
  spread_outwards(image, codes);
  for (Code* code : codes) fill_caches(vm, code), mark_joins(code);
}

}  // namespace snek
