// Sets aside the changes that a program's top level has made to the image, so that only that program's tasks see them.
#include "bytecode/instruction.h"
#include "memory/copy_on_write/copies.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/text/text.h"

namespace snek {

// Returns a mask, by name_bit(), of the names to which a copy of a module's globals gives a different value.
static FN u64 rebound_names(Vm& vm, const Dict* original, const Dict* copy) {
  const DictEntry* before = reinterpret_cast<const DictEntry*>(view<Array>(vm, original->entries)->items());
  const DictEntry* after = reinterpret_cast<const DictEntry*>(view<Array>(vm, copy->entries)->items());
  if (copy->used < original->used) return ~u64(0);
  u64 names = 0;
  NO_UNROLL
  for (u32 index = 0; index < copy->used; index++) {
    bool is_old = index < original->used;
    if (is_old && before[index].key != after[index].key) return ~u64(0);
    if (!is_old || before[index].value != after[index].value)
      names |= u64(1) << name_bit(u32(after[index].hash.as_int()));
  }
  return names;
}

static FN bool is_among(Args objects, Value offset) {
  for (u32 index = 0; index < objects.count; index++) {
    if (objects[index].is_image() && small_int(objects[index].offset()) == offset) return true;
  }
  return false;
}

// take_changes(*kept) undoes the changes to all image objects but those, and gives a list of each object and its copy.
static FN Value take_changes(Vm& vm, Args kept) {
  if (has_overlays(vm)) return defer();
  u32 capacity = vm.copies.is_none() ? 0 : view<Array>(vm, vm.copies)->length() / 2;
  Value changes = TRY(new_list(vm, 2 * vm.copy_count));
  if (!capacity) return changes;
  Value remaining = TRY(new_array(vm, 2 * capacity, empty()));
  u32 count = 0;
  NO_UNROLL
  for (u32 index = 0; index < capacity; index++) {
    CopyEntry entry = copy_entries(view<Array>(vm, vm.copies))[index];
    if (entry.copy.is_empty()) continue;
    u32 offset = u32(entry.original.as_int());
    if (is_among(kept, entry.original)) {
      *find_copy(own<Array>(vm, remaining), offset) = entry, count++;
    } else {
      CHECK(list_append(vm, changes, reference(entry.copy.kind(), Space::Image, offset)));
      CHECK(list_append(vm, changes, entry.copy));
    }
  }
  vm.copies = remaining, vm.copy_count = count, vm.reassigned_class = none();
  return changes;
}

// redo_change(object, copy), once both are in the image.
static FN Value redo_change(Vm& vm, Args args) {
  Value object = args[0], copy = args[1];
  bool alike = object.is_image() && copy.is_image() && object.kind() == copy.kind() && object.kind() >= Kind::List &&
               view<Object>(vm, object)->words == view<Object>(vm, copy)->words;
  if (!alike) return defer();
  CHECK(copy_contents(vm, object, copy));
  if (object.is(Kind::Dict) && view<Dict>(vm, object)->is_globals)
    vm.written_names |= rebound_names(vm, view<Dict>(vm, object), view<Dict>(vm, copy));
  return none();
}

static FN bool is_import_helper(Text name) {
  return text_equals(name, "import_module") || text_equals(name, "import_from") || text_equals(name, "globals");
}

// only_defines(code, most instructions) returns whether a top level provably does no more than import and assign its
// own globals. Such code has no jumps, calls only the helpers for imports, and fills only a dict that it has just made.
static FN Value only_defines(Vm& vm, Args args) {
  if (!args[0].is(Kind::Code) || !args[1].is_int()) return defer();
  const Code* code = view<Code>(vm, args[0]);
  if (code->instruction_count > args[1].as_int()) return boolean(false);
  constexpr u32 NO_REGISTER = ~u32(0);
  u32 fresh_dict = NO_REGISTER, uncalled_helpers = 0;
  NO_UNROLL
  for (u32 index = 0; index < code->instruction_count; index++) {
    Instruction instruction = instructions_of(code)[index];
    if (instruction.a() == fresh_dict) fresh_dict = NO_REGISTER;
    bool plain = true;
    switch (instruction.op()) {
      case Op::MakeFunction:
      case Op::LoadGlobal:
      case Op::StoreGlobal:
      case Op::LoadConst:
      case Op::LoadInt:
      case Op::Move:
      case Op::BuildTuple:
      case Op::BuildList:
      case Op::Return: break;
      case Op::NewDict: fresh_dict = instruction.a(); break;
      case Op::SetItem: plain = instruction.b() == fresh_dict; break;
      case Op::LoadRuntime:
        plain = is_import_helper(text_of(vm, code->constants()[code->constant_count + index + 1 + instruction.wide()]));
        uncalled_helpers++;
        break;
      case Op::Call: plain = uncalled_helpers-- > 0; break;
      default: plain = false;
    }
    if (!plain) return boolean(false);
  }
  return boolean(true);
}

NATIVE_TABLE(changes, {"only_defines", only_defines, 2, 2}, {"take_changes", take_changes, 0, MANY},
             {"redo_change", redo_change, 2, 2});

}  // namespace snek
