// What the compiled tier needs in order to read an image: the layout of objects, the opcodes, liveness, and an index.
#include <string_view>
#include <type_traits>

#include "bytecode/liveness.h"
#include "compiled/entry.h"
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "objects/containers/dict.h"
#include "ports/cpython/functions.h"

namespace snek {

template <class T, class Field, class Owner>
static PyObject* describe_field(Field Owner::* field) {
  T object = {};
  ptrdiff_t offset = reinterpret_cast<char*>(&(object.*field)) - reinterpret_cast<char*>(&object);
  return Py_BuildValue("nni", offset, sizeof(Field), int(std::is_same_v<Field, Value>));
}

static bool put(const Reference& dict, const char* name, PyObject* owned) {
  Reference value(owned);
  return dict && value && PyDict_SetItemString(dict.get(), name, value.get()) == 0;
}

PyObject* object_fields(PyObject*, PyObject*) {
  Reference fields(PyDict_New());
  // The items of an object begin where its fixed part ends.
#define FIELD(type, name) put(fields, #type "." #name, describe_field<type>(&type::name))
#define ITEMS(type) put(fields, #type ".items", Py_BuildValue("nii", sizeof(type), 8, 1))
  bool is_done =
      FIELD(Object, words) && FIELD(Counted, count) && FIELD(Str, hash) && ITEMS(Str) && ITEMS(Tuple) &&
      ITEMS(Buffer) && FIELD(Cell, value) && FIELD(Dict, is_globals) && FIELD(Code, constant_count) &&
      FIELD(Code, instruction_count) && FIELD(Code, flags) && FIELD(Code, frame_size) &&
      FIELD(Code, positional_count) && FIELD(Code, positional_only_count) && FIELD(Code, keyword_only_count) &&
      FIELD(Code, qualname) && FIELD(Code, filename) && FIELD(Code, lines) && FIELD(Code, local_names) &&
      FIELD(Code, captures) && FIELD(Code, handlers) && ITEMS(Code) && FIELD(Function, code) &&
      FIELD(Function, globals) && FIELD(Function, defaults) && FIELD(Function, keyword_defaults) && ITEMS(Function) &&
      FIELD(Builtin, native) && FIELD(Builtin, min_args) && FIELD(Builtin, max_args) && FIELD(Builtin, receiver) &&
      FIELD(Builtin, binds) && FIELD(Builtin, intrinsic) && FIELD(Builtin, special) && FIELD(Builtin, body) &&
      FIELD(Method, function) && FIELD(Method, self) && FIELD(Class, flags) && FIELD(Class, slot_count) &&
      FIELD(Class, member_count) && FIELD(Class, mro) && FIELD(Class, metaclass) && FIELD(Class, attributes) &&
      FIELD(Class, table) && FIELD(Class, initializer) && FIELD(Class, constructor) && FIELD(Instance, cls) &&
      FIELD(Instance, extra) && ITEMS(Instance) && FIELD(Dict, used) && FIELD(Dict, entries) &&
      FIELD(ImageHeader, types) && FIELD(ImageHeader, type_of_kind) && FIELD(ImageHeader, programs) &&
      FIELD(ImageHeader, runtime);
#undef FIELD
#undef ITEMS
  return is_done ? fields.release() : nullptr;
}

PyObject* decode_instruction(PyObject*, PyObject* args) {
  static const char* const NAMES[] = {
#define OPCODE(name, ...) #name,
#include "bytecode/opcodes.def"
#undef OPCODE
  };
  Instruction word;
  if (!PyArg_ParseTuple(args, "K", &word.bits)) return nullptr;
  if (word.op() >= Op::COUNT) return PyErr_Format(PyExc_ValueError, "there is no opcode %d", int(word.op()));
  return Py_BuildValue("sIIIiiiI", NAMES[u32(word.op())], word.a(), word.b(), word.c(), word.wide(), word.jump(),
                       word.near_constant(), word.free_index());
}

PyObject* first_entry(PyObject*, PyObject* args) {
  unsigned int pc, mask;
  return PyArg_ParseTuple(args, "II", &pc, &mask) ? PyLong_FromUnsignedLong(first_entry_for(pc, mask)) : nullptr;
}

PyObject* native_name(PyObject*, PyObject* args) {
  unsigned int number;
  return PyArg_ParseTuple(args, "I", &number) ? PyUnicode_FromString(native_tables[number >> 8][number & 255].name)
                                              : nullptr;
}

static bool parse_image(PyObject* capsule, Vm& vm) {
  const auto* image = image_in(capsule);
  return image && (vm.image = (*image)->data());
}

PyObject* live_registers(PyObject*, PyObject* args) {
  PyObject* capsule;
  Value value;
  unsigned int index;
  int will_repeat;
  Vm vm = {};
  if (!PyArg_ParseTuple(args, "OKIp", &capsule, &value.bits, &index, &will_repeat) || !parse_image(capsule, vm))
    return nullptr;
  const Code* code = view<Code>(vm, value);
  std::vector<u64> scratch(liveness_scratch_words(code));
  std::string live;
  for (u32 number = 0; number < code->frame_size; number++) {
    bool is_variable = number < variable_registers(code, view<Tuple>(vm, code->local_names));
    if (is_variable || is_live(vm, {code, index, bool(will_repeat)}, number, scratch.data())) live += char(number);
  }
  return PyBytes_FromStringAndSize(live.data(), Py_ssize_t(live.size()));
}

// A number that is likely to be the same for the same function, class or module in another image, or 0.
static u64 fingerprint(Vm& vm, Value value) {
  TextHasher hasher;
  auto add_name = [&](Value name) { hasher.add(name.is(Kind::Str) ? view<Str>(vm, name)->hash : 0); };
  hasher.add(u64(value.kind()));
  if (value.is(Kind::Code)) {
    const Code* code = view<Code>(vm, value);
    add_name(code->qualname);
    for (u32 index = 0; index < code->instruction_count; index++) hasher.add(instructions_of(code)[index].bits);
  } else if (value.is(Kind::Class)) {
    add_name(view<Class>(vm, value)->qualname), add_name(view<Class>(vm, value)->module);
  } else if (value.is(Kind::Builtin)) {
    const Builtin* builtin = view<Builtin>(vm, value);
    add_name(builtin->name), hasher.add(builtin->native);
    add_name(builtin->owner.is(Kind::Class) ? view<Class>(vm, builtin->owner)->qualname : builtin->owner);
  } else if (value.is(Kind::Instance) && view<Instance>(vm, value)->cls == vm.type(Type::Module)) {
    Value dict = view<Instance>(vm, value)->extra;
    add_name(dict.is(Kind::Dict) ? dict_get_name(vm, dict, vm.name(Name::name_)) : none());
  } else {
    return 0;
  }
  return hasher.state | 1;
}

PyObject* index_image(PyObject*, PyObject* args) {
  PyObject* capsule;
  Vm vm = {};
  if (!PyArg_ParseTuple(args, "O", &capsule) || !parse_image(capsule, vm)) return nullptr;
  std::vector<u64> pairs;
  {
    GilRelease without_gil;
    for (u32 offset = WORDS_OF<ImageHeader>; offset < vm.header().words; offset += u32(vm.image[offset])) {
      Value value = reference(reinterpret_cast<const Object*>(vm.image + offset)->kind(), Space::Image, offset);
      if (u64 key = fingerprint(vm, value)) pairs.push_back(key), pairs.push_back(value.bits);
    }
  }
  return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(pairs.data()), Py_ssize_t(8 * pairs.size()));
}

}  // namespace snek
