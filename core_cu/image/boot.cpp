#include "image/boot.h"

#include <sstream>

#include "compiler/compiler.h"
#include "image/freeze.h"
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"
#include "vm/intrinsics.h"

namespace snek {

struct TypeRow {
  const char* name;
  Type base;
  Kind kind;
  u16 flags;
  const char* slots;
};

static const TypeRow TYPE_ROWS[] = {
#define NATIVE_TYPE(id, name, base, kind, subclassable) \
  {name, Type::base, Kind::kind, Class::NATIVE_INSTANCES | (subclassable ? 0 : Class::FINAL), ""},
#define SLOTTED_TYPE(id, name, slots) {name, Type::Object, Kind::Instance, 0, slots},
#define EXCEPTION_TYPE(id, base) {#id, Type::base, Kind::Instance, 0, ""},
#include "memory/well_known/types.def"
};

static const char* const NAME_TEXTS[] = {
#define NAME(text) #text,
#define DUNDER(text) "__" #text "__",
#include "memory/well_known/names.def"
};

extern TABLE NativeRow introspection_natives[], finalizing_natives[];

static Intrinsic intrinsic_of(const NativeRow& row, u32 number) {
#define INTRINSIC(id, text) \
  if (!strcmp(row.name, text)) return Intrinsic::id;
  INTRINSICS(INTRINSIC)
  const NativeRow* table = native_tables[number >> 8];
  return table == introspection_natives || table == finalizing_natives ? Intrinsic::NeedsFrames : Intrinsic::None;
}

static Special special_of(const NativeRow& row) {
  constexpr std::pair<const char*, Special> BUILTINS[] = {{"len", Special::Len}, {"hash", Special::Hash},
                                                          {"str", Special::Str}, {"repr", Special::Repr},
                                                          {"abs", Special::Abs}, {"next", Special::Next}};
  for (auto [name, method] : BUILTINS) {
    if (!strcmp(row.name, name)) return method;
  }
  return Special::None;
}

// Creates the builtin objects. Its heap is so large that no collection happens, so it can write references straight
// into the image's header.
class Bootstrapper {
 public:
  Bootstrapper(Vm& vm, ImageHeader& header) : vm(vm), header_(header) {}

  Value found() {
    for (u32 index = 0; index < u32(Name::COUNT); index++) header_.names[index] = TRY(make_str(vm, NAME_TEXTS[index]));
    Cell* guards = NEED(allocate<Cell>(vm, Kind::Cell));
    guards->value = none(), header_.guards = reference_to(vm, guards, Kind::Cell);
    header_.runtime = TRY(new_dict(vm)), header_.builtins = TRY(new_dict(vm));
    own<Dict>(vm, header_.runtime)->is_globals = own<Dict>(vm, header_.builtins)->is_globals = 1;
    modules_ = TRY(new_dict(vm));
    CHECK(define(header_.runtime, "__name__", vm.name(Name::builtins)));
    CHECK(define(header_.runtime, "runtime_namespace", header_.runtime));
    CHECK(define(header_.runtime, "builtins_namespace", header_.builtins));
    CHECK(define(header_.runtime, "native_modules", modules_));
    CHECK(define(header_.runtime, "NotImplemented", not_implemented()));
    CHECK(define(header_.runtime, "Ellipsis", ellipsis()));
    for (u32 index = 0; index < u32(Type::COUNT); index++) CHECK(add_type(Type(index)));
    for (u32 index = 0; index < u32(Type::COUNT); index++) CHECK(finish_type(Type(index)));
    header_.type_of_kind[u32(Kind::BigInt)] = vm.type(Type::Int);
    header_.type_of_kind[u32(Kind::BoxedFloat)] = vm.type(Type::Float);
    // Raw storage needs a class too, since a program can reach it. For example, a compiled pattern has a Buffer in a
    // slot.
    header_.type_of_kind[u32(Kind::Buffer)] = header_.type_of_kind[u32(Kind::Array)] = vm.type(Type::Object);
    for (u32 table = 1; native_tables[table]; table++) {
      for (u32 row = 0; native_tables[table][row].name; row++)
        CHECK(add_native(native_tables[table][row], table << 8 | row));
    }
    return none();
  }

 private:
  Value define(Value dict, const std::string& name, Value value) {
    return dict_set(vm, dict, TRY(make_str(vm, name.c_str())), value);
  }

  Value add_type(Type type) {
    const TypeRow& row = TYPE_ROWS[u32(type)];
    Value base = vm.type(row.base), bases = empty_tuple(), ancestors = empty_tuple();
    if (type != Type::Object) bases = TRY(make_tuple(vm, &base, 1)), ancestors = view<Class>(vm, base)->mro;
    Value cls = TRY(new_class(vm, none(), TRY(make_str(vm, row.name)), bases, ancestors, TRY(new_dict(vm))));
    Class* object = own<Class>(vm, cls);
    object->flags = (object->flags & ~Class::HAS_PAYLOAD) | row.flags | Class::BUILTIN;
    if (strstr(row.slots, "__dict__")) object->flags |= Class::HAS_DICT;
    if (type == Type::BaseException) object->flags |= Class::EXCEPTION;
    if (type == Type::Type) object->flags |= Class::METACLASS;
    bool knows_its_class = row.kind == Kind::Iterator || row.kind >= Kind::Generator;
    if (!knows_its_class || row.kind >= Kind::DictKeys) header_.type_of_kind[u32(row.kind)] = cls;
    header_.types[u32(type)] = cls;
    return define(header_.runtime, row.name, cls);
  }

  // Made by hand, since its class cannot be laid out before it has its members.
  Value new_descriptor(Type type, std::initializer_list<Value> slots) {
    Instance* descriptor = NEED(allocate<Instance>(vm, Kind::Instance, slots.size()));
    descriptor->cls = vm.type(type), descriptor->extra = small_int(0);
    std::copy(slots.begin(), slots.end(), descriptor->slots());
    return reference_to(vm, descriptor, Kind::Instance);
  }

  Value finish_type(Type type) {
    Class* object = own<Class>(vm, vm.type(type));
    object->metaclass = vm.type(Type::Type);
    std::istringstream slots(TYPE_ROWS[u32(type)].slots);
    for (std::string slot; slots >> slot && slot != "__dict__";) {
      CHECK(define(object->attributes, slot,
                   TRY(new_descriptor(Type::Member, {TRY(make_str(vm, slot.c_str())), vm.type(type)}))));
    }
    return none();
  }

  static const TypeRow* find_type(const std::string& name) {
    for (const TypeRow& row : TYPE_ROWS) {
      if (name == row.name) return &row;
    }
    return nullptr;
  }

  Value new_builtin(const NativeRow& row, u32 number, const std::string& name, Value owner, const TypeRow* method_of) {
    Builtin* builtin = NEED(allocate<Builtin>(vm, Kind::Builtin));
    builtin->native = u16(number), builtin->min_args = row.min_args, builtin->max_args = row.max_args;
    builtin->receiver = method_of && method_of->kind != Kind::Instance ? method_of->kind : Kind::Empty;
    builtin->binds = method_of != nullptr, builtin->intrinsic = u8(intrinsic_of(row, number));
    builtin->special = special_of(row);
    builtin->name = TRY(make_str(vm, name.c_str())), builtin->owner = owner, builtin->body = none();
    return reference_to(vm, builtin, Kind::Builtin);
  }

  Value add_member(const NativeRow& row, u32 number, const std::string& owner, std::string name) {
    if (const TypeRow* type = find_type(owner)) {
      Value cls = header_.types[type - TYPE_ROWS];
      bool computed = name.back() == '?';
      if (computed) name.pop_back();
      Value member = TRY(new_builtin(row, number, name, cls, type));
      if (computed) member = TRY(new_descriptor(Type::Property, {member, none(), none()}));
      return define(own<Class>(vm, cls)->attributes, name, member);
    }
    Value module_name = TRY(make_str(vm, owner.c_str()));
    if (dict_get_name(vm, modules_, module_name).is_empty())
      CHECK(dict_set(vm, modules_, module_name, TRY(new_dict(vm))));
    return define(dict_get_name(vm, modules_, module_name), name,
                  TRY(new_builtin(row, number, name, module_name, nullptr)));
  }

  Value add_native(const NativeRow& row, u32 number) {
    std::string name = row.name;
    size_t dot = name.find('.');
    if (dot == std::string::npos) {
      Value builtin = TRY(new_builtin(row, number, name, vm.name(Name::builtins), nullptr));
      const TypeRow* type = find_type(name);
      return type ? own<Class>(vm, header_.types[type - TYPE_ROWS])->constructor = builtin
                  : define(header_.runtime, name, builtin);
    }
    std::istringstream owners(name.substr(0, dot));
    for (std::string owner; std::getline(owners, owner, '|');)
      CHECK(add_member(row, number, owner, name.substr(dot + 1)));
    return none();
  }

  Vm& vm;
  ImageHeader& header_;
  Value modules_;
};

std::string to_utf8(Text text) {
  std::string bytes;
  for (u32 index = 0; index < text.length; index++) {
    u32 character = text[index];
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    bytes += char(more ? 0xff80 >> more | character >> 6 * more : character);
    while (more--) bytes += char(0x80 | (character >> 6 * more & 63));
  }
  return bytes;
}

std::string describe_error(Vm& vm) {
  auto utf8 = [&](Value str) { return to_utf8(text_of(vm, str)); };
  if (vm.result.is(Kind::Class)) return utf8(read<Class>(vm, vm.result)->name) + "\n";
  std::string report = "Traceback (most recent call last):\n";
  const Value* slots = read<Instance>(vm, vm.result)->slots();
  for (Value trace = slots[EXCEPTION_TRACE]; trace.is(Kind::Tuple); trace = tuple_items(vm, trace)[2]) {
    if (tuple_items(vm, trace).length != 3 || !tuple_items(vm, trace)[0].is(Kind::Code)) break;
    const Code* code = view<Code>(vm, tuple_items(vm, trace)[0]);
    report += "  File \"" + utf8(code->filename) + "\", line " + std::to_string(tuple_items(vm, trace)[1].as_int());
    report += ", in " + utf8(code->name) + "\n";
  }
  report += utf8(read<Class>(vm, class_of(vm, vm.result))->name) + ": ";
  if (vm.message.is(Kind::Str)) return report + utf8(vm.message) + "\n";
  if (!vm.message.is_none()) return report + "<exception str() failed>\n";
  TextBuilder message(vm);
  Items args = tuple_items(vm, slots[EXCEPTION_ARGS]);
  if (args.length) (void)write_str(vm, message, args.length == 1 ? args[0] : slots[EXCEPTION_ARGS]);
  return report + to_utf8(message.text()) + "\n";
}

static Value compile_prelude_file(Vm& vm, const SourceFile& file) {
  Value source = TRY(make_str(vm, file.text.c_str())), name = TRY(make_str(vm, file.name.c_str()));
  Value code = TRY(compile_source(vm, source, name, {SourceMode::Module, false, true}));
  return new_function(vm, code, vm.header().runtime);
}

std::shared_ptr<Image> boot(const std::vector<SourceFile>& prelude, std::string& problem) {
  std::shared_ptr<Image> image = first_image();
  {
    Session session(image);
    problem = "the builtin classes do not fit in the first heap";
    if (Bootstrapper(session.vm, *reinterpret_cast<ImageHeader*>(image->data())).found().failed()) return nullptr;
    image = session.freeze(none());
  }
  Session session(image, LARGEST_HEAP_WORDS, 1 << 20);
  session.vm.traces_prelude = true;
  for (const SourceFile& file : prelude) {
    Value function = session.retrying([&] { return compile_prelude_file(session.vm, file); });
    if (!function.failed()) session.call(function, none(), none(), UNLIMITED_STEPS);
    if (session.vm.status == Status::Returned) continue;
    problem = "in the prelude's " + file.name + ": " + describe_error(session.vm);
    return nullptr;
  }
  return session.freeze(none());
}

}  // namespace snek
