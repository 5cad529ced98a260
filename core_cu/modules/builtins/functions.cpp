// The natives behind functions, code, cells, methods, builtins and generators.
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"
#include "vm/protocols/attributes.h"
#include "vm/variables.h"

namespace snek {

template <class T, Kind KIND, auto FIELD>
static FN Value field(Vm& vm, Args args) {
  auto found = read<T>(vm, TRY(kind_argument(vm, args[0], KIND)))->*FIELD;
  if constexpr (sizeof found == sizeof(Value)) {
    return found;
  } else {
    return small_int(i64(found));
  }
}

template <Value Function::* FIELD, Kind KIND>
static FN Value set_function_field(Vm& vm, Args args) {
  Value function = TRY(kind_argument(vm, args[0], Kind::Function));
  Value value = args[1].is_none() ? none() : TRY(kind_argument(vm, args[1], KIND));
  NEED(writable<Function>(vm, function))->*FIELD = value;
  return none();
}

// Sets the name that errors in binding arguments give, if the code has not been frozen.
static FN Value rename_code(Vm& vm, Args args) {
  Value code = view<Function>(vm, TRY(kind_argument(vm, args[0], Kind::Function)))->code;
  if (code.is_private()) own<Code>(vm, code)->qualname = TRY(kind_argument(vm, args[1], Kind::Str));
  return none();
}

// Makes code that has not been frozen pass for a builtin's, in tracebacks and for the recursion limit.
static FN Value hide_code(Vm& vm, Args args) {
  if (args[0].is_private(Kind::Code)) own<Code>(vm, args[0])->flags |= Code::HIDDEN;
  return none();
}

// Prepares code to run with these globals. The linker may have filled its caches for other globals (see image/link.h),
// so this invalidates the names that could differ.
static FN Value adopt_globals(Vm& vm, Value code, Value globals) {
  if (!read<Dict>(vm, globals)->is_globals) NEED(writable<Dict>(vm, globals))->is_globals = 1;
  Value bound = view<Code>(vm, code)->bound_globals;
  if (code.is_private() || bound == globals) return none();
  if (!bound.is_none() || builtins_of(vm, globals) != vm.header().builtins) vm.written_names = ~u64(0);
  for (const DictEntry& entry : entries_of(vm, globals)) {
    if (entry.key.is(Kind::Str)) vm.written_names |= u64(1) << name_bit(str_hash(vm, entry.key));
  }
  return none();
}

static FN Value make_function(Vm& vm, Args args) {
  Value code = TRY(kind_argument(vm, args[0], Kind::Code)), globals = TRY(kind_argument(vm, args[1], Kind::Dict));
  Items cells = tuple_items(vm, TRY(kind_argument(vm, args.get(2, empty_tuple()), Kind::Tuple)));
  u32 needed = tuple_items(vm, view<Code>(vm, code)->free_names).length;
  if (cells.length != needed) {
    return raise_error(vm, Type::ValueError, "%s requires closure of length %d, not %d", view<Code>(vm, code)->name,
                       needed, cells.length);
  }
  CHECK(adopt_globals(vm, code, globals));
  Value function = TRY(new_function(vm, code, globals));
  for (u32 index = 0; index < needed; index++)
    own<Function>(vm, function)->cells()[index] = TRY(kind_argument(vm, cells[index], Kind::Cell));
  return function;
}

// Once the prelude has run, its functions report `builtins` as their globals.
static FN Value function_globals(Vm& vm, Args args) {
  Value globals = view<Function>(vm, args[0])->globals;
  return globals == vm.header().runtime && vm.header().generation > 1 ? vm.header().builtins : globals;
}

static FN Value function_closure(Vm& vm, Args args) {
  const Function* function = view<Function>(vm, args[0]);
  u32 count = function->words - WORDS_OF<Function>;
  return count ? make_tuple(vm, function->cells(), count) : none();
}

// Returns a code object's constants, without the inline caches that lie among them.
static FN Value code_constants(Vm& vm, Args args) {
  const Code* code = view<Code>(vm, args[0]);
  Value* constants = NEED(allocate_scratch<Value>(vm, code->constant_count));
  copy_words(constants, code->constants(), code->constant_count);
  for (u32 index = 0; index < code->instruction_count; index++) {
    Instruction instruction = instructions_of(code)[index];
    if (instruction.op() != Op::LoadGlobal && instruction.op() != Op::LoadRuntime) continue;
    constants[code->constant_count + index + 2 + instruction.wide()] = empty();
  }
  Value list = TRY(new_list(vm, code->constant_count));
  for (u32 index = code->constant_count; index--;) {
    if (!constants[index].is_empty()) CHECK(list_append(vm, list, constants[index]));
  }
  return make_tuple(vm, list_items(vm, list).data, list_items(vm, list).length);
}

static FN Value new_cell(Vm& vm, Args args) {
  Cell* cell = NEED(allocate<Cell>(vm, Kind::Cell));
  cell->value = args.get(0, empty());
  return reference_to(vm, cell, Kind::Cell);
}

static FN Value cell_value(Vm& vm, Args args) {
  Value value = read<Cell>(vm, TRY(kind_argument(vm, args[0], Kind::Cell)))->value;
  return value.is_empty() ? raise_error(vm, Type::ValueError, "Cell is empty") : value;
}

static FN Value set_cell_value(Vm& vm, Args args) {
  NEED(writable<Cell>(vm, TRY(kind_argument(vm, args[0], Kind::Cell))))->value = args.get(1, empty());
  return none();
}

static FN Value construct_method(Vm& vm, Args args) { return new_method(vm, args[0], args[1]); }

// derive_builtin(builtin or function, name, owner, binds): a new builtin that does the same.
static FN Value derive_builtin(Vm& vm, Args args) {
  Value name = TRY(kind_argument(vm, args[1], Kind::Str));
  Builtin* builtin = NEED(allocate<Builtin>(vm, Kind::Builtin));
  if (args[0].is(Kind::Builtin)) {
    copy_words(&builtin->native, &read<Builtin>(vm, args[0])->native, WORDS_OF<Builtin> - 1);
    if (builtin->receiver != Kind::Empty && builtin->owner != args[2]) return defer();
  } else {
    builtin->native = builtin->min_args = builtin->max_args = builtin->intrinsic = 0;
    builtin->special = Special::None;
    builtin->receiver = Kind::Empty, builtin->body = TRY(kind_argument(vm, args[0], Kind::Function));
  }
  builtin->name = name, builtin->owner = args[2], builtin->binds = args[3] == boolean(true);
  return reference_to(vm, builtin, Kind::Builtin);
}

static FN Value attach_body(Vm& vm, Args args) {
  Value builtin = TRY(kind_argument(vm, args[0], Kind::Builtin)),
        body = TRY(kind_argument(vm, args[1], Kind::Function));
  NEED(writable<Builtin>(vm, builtin))->body = body;
  return builtin;
}

// resume(generator, value, throwing)
static FN Value resume(Vm& vm, Args args) {
  Value generator = TRY(kind_argument(vm, args[0], Kind::Generator));
  if (args.get(2, boolean(false)) != boolean(true)) return tail_call(vm, generator, args[1]);
  if (!has_type(vm, args[1], Type::BaseException)) return defer();
  return tail_call(vm, generator, args[1], boolean(true));
}

// The Send that a suspended generator is in the middle of, or null.
static FN const Instruction* pending_send(const Vm& vm, const Generator* generator) {
  if (generator->state != Generator::Suspended) return nullptr;
  const Instruction* yield = restore_pc(vm, generator->function, generator->resume_at) - 1;
  if (!yield->wide()) return nullptr;
  const Instruction* before = yield - yield->wide();
  return before->op() == Op::Send ? before : before - 1;
}

// The iterator of its `yield from` or `await`, or None.
static FN Value generator_delegate(Vm& vm, Args args) {
  const Generator* generator = read<Generator>(vm, TRY(kind_argument(vm, args[0], Kind::Generator)));
  const Instruction* send = pending_send(vm, generator);
  return send ? generator->registers()[send->b()] : none();
}

// generator_parameter(generator, index): the value that a parameter has now, or None if the generator is not at rest.
static FN Value generator_parameter(Vm& vm, Args args) {
  const Generator* generator = read<Generator>(vm, TRY(kind_argument(vm, args[0], Kind::Generator)));
  bool is_saved = generator->state < Generator::Running && args[1].is_int() && u64(args[1].as_int()) < generator->live;
  Value value = is_saved ? generator->registers()[args[1].as_int()] : empty();
  return value.is_empty() ? none() : value;
}

// replace_delegate(generator, iterator)
static FN Value replace_delegate(Vm& vm, Args args) {
  Generator* generator = NEED(writable<Generator>(vm, TRY(kind_argument(vm, args[0], Kind::Generator))));
  if (const Instruction* send = pending_send(vm, generator)) generator->registers()[send->b()] = args[1];
  return none();
}

// relabel(generator, cls[, recovery])
static FN Value relabel(Vm& vm, Args args) {
  Value generator = TRY(kind_argument(vm, args[0], Kind::Generator)),
        cls = TRY(kind_argument(vm, args[1], Kind::Class));
  u32 flags = view<Class>(vm, cls)->flags;
  if (!generator.is_private() || !(flags & (Class::NATIVE_INSTANCES | Class::HAS_PAYLOAD)) || flags & Class::METACLASS)
    return defer();
  Value result = flags & Class::HAS_PAYLOAD ? TRY(new_instance(vm, cls, generator)) : generator;
  if (result == generator) own<Generator>(vm, generator)->cls = cls;
  own<Generator>(vm, generator)->transparent = u8(args.get(2, small_int(Generator::Finish)).as_int());
  return result;
}

// Marks a new class as one whose instances are generators that relabel() has given this class.
static FN Value mark_iterator_class(Vm& vm, Args args) {
  Value cls = TRY(kind_argument(vm, args[0], Kind::Class));
  if (!cls.is_private() || own<Class>(vm, cls)->flags & (Class::EXCEPTION | Class::HAS_PAYLOAD)) return defer();
  CHECK(drop_table(vm, cls));
  own<Class>(vm, cls)->flags = Class::NATIVE_INSTANCES;
  return cls;
}

#define FIELD(name, T, member) {name, field<T, Kind::T, &T::member>, 1, 1}

NATIVE_TABLE(functions, {"make_function", make_function, 2, 3}, FIELD("function.__code__?", Function, code),
             {"function.__globals__?", function_globals, 1, 1}, {"function.__closure__?", function_closure, 1, 1},
             FIELD("function_defaults", Function, defaults),
             FIELD("function_keyword_defaults", Function, keyword_defaults),
             FIELD("function_attributes", Function, attributes),
             {"set_function_defaults", set_function_field<&Function::defaults, Kind::Tuple>, 2, 2},
             {"set_function_keyword_defaults", set_function_field<&Function::keyword_defaults, Kind::Dict>, 2, 2},
             {"set_function_attributes", set_function_field<&Function::attributes, Kind::Dict>, 2, 2},
             FIELD("code.co_name?", Code, name), FIELD("code.co_qualname?", Code, qualname),
             FIELD("code.co_filename?", Code, filename), FIELD("code.co_firstlineno?", Code, first_line),
             FIELD("code.co_argcount?", Code, positional_count),
             FIELD("code.co_posonlyargcount?", Code, positional_only_count),
             FIELD("code.co_kwonlyargcount?", Code, keyword_only_count), FIELD("code.co_freevars?", Code, free_names),
             FIELD("code.co_cellvars?", Code, cell_names), {"code.co_consts?", code_constants, 1, 1},
             FIELD("code_local_names", Code, local_names), FIELD("code_flags", Code, flags),
             FIELD("code_column", Code, first_column), FIELD("code_doc", Code, doc),
             FIELD("code_imports", Code, imports), {"cell", new_cell, 0, 1}, {"cell_value", cell_value, 1, 1},
             {"set_cell_value", set_cell_value, 1, 2}, {"method", construct_method, 2, 2},
             FIELD("method.__func__?", Method, function), FIELD("method.__self__?", Method, self),
             FIELD("builtin_function_or_method.__name__?", Builtin, name), FIELD("builtin_owner", Builtin, owner),
             FIELD("builtin_binds", Builtin, binds), {"derive_builtin", derive_builtin, 4, 4},
             {"rename_code", rename_code, 2, 2}, {"hide_code", hide_code, 1, 1},
             {"set_general_form", set_function_field<&Function::keyword_defaults, Kind::Function>, 2, 2},
             {"attach_body", attach_body, 2, 2}, {"resume", resume, 2, 3}, {"generator.send", resume, 2, 2},
             {"coroutine.send", resume, 2, 2}, FIELD("generator_state", Generator, state),
             FIELD("generator_function", Generator, function), {"generator_delegate", generator_delegate, 1, 1},
             {"generator_parameter", generator_parameter, 2, 2}, {"replace_delegate", replace_delegate, 2, 2},
             {"relabel", relabel, 2, 3}, {"mark_iterator_class", mark_iterator_class, 1, 1});

}  // namespace snek
