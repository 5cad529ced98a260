// The natives behind `type`, `object` and isinstance().
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"
#include "vm/finalizers/finalizers.h"
#include "vm/protocols/attributes.h"

namespace snek {

INLINE Value class_argument(Vm& vm, Value argument) { return kind_argument(vm, argument, Kind::Class); }

static FN Value type_of(Vm& vm, Args args) { return class_of(vm, args[0]); }

template <Value Class::* FIELD>
static FN Value class_field(Vm& vm, Args args) {
  return read<Class>(vm, TRY(class_argument(vm, args[0])))->*FIELD;
}

// Builtin classes may be changed only while the prelude runs.
static FN Value changeable_class(Vm& vm, Value argument) {
  const Class* object = read<Class>(vm, TRY(class_argument(vm, argument)));
  if (!(object->flags & Class::BUILTIN) || vm.header().generation <= 1) return argument;
  return raise_error(vm, Type::TypeError, "cannot set an attribute of immutable type '%s'", object->name);
}

template <Value Class::* FIELD>
static FN Value set_class_text(Vm& vm, Args args) {
  Value cls = TRY(changeable_class(vm, args[0])), text = TRY(kind_argument(vm, args[1], Kind::Str));
  NEED(writable<Class>(vm, cls))->*FIELD = text;
  return none();
}

static FN Value class_flags(Vm& vm, Args args) {
  return small_int(read<Class>(vm, TRY(class_argument(vm, args[0])))->flags & 255);
}

// Instances can have the layout of only one builtin class, and the core relies on that.
static FN Value check_ancestors(Vm& vm, Items ancestors) {
  Value form = none();
  if (!ancestors.length) return raise_error(vm, Type::TypeError, "type MRO must not be empty");
  for (Value ancestor : ancestors) {
    const Class* object = read<Class>(vm, TRY(class_argument(vm, ancestor)));
    if (object->flags & Class::FINAL)
      return raise_error(vm, Type::TypeError, "type '%s' is not an acceptable base type", object->name);
    Items mro = tuple_items(vm, object->mro);
    NO_UNROLL
    for (Value needed : mro) {
      bool present = false;
      for (Value listed : ancestors) present |= listed == needed;
      if (!present) return raise_error(vm, Type::TypeError, "mro() returned base with unsuitable layout");
    }
    if (!(object->flags & (Class::BUILTIN | Class::NATIVE_INSTANCES)) || mro.length != 2) continue;
    if (!form.is_none()) return raise_error(vm, Type::TypeError, "multiple bases have instance lay-out conflict");
    form = ancestor;
  }
  return none();
}

// create_class(metaclass, name, bases, ancestors, attributes, has_dict[, overrides_class])
static FN Value create_class(Vm& vm, Args args) {
  Value metaclass = TRY(class_argument(vm, args[0])), name = TRY(kind_argument(vm, args[1], Kind::Str));
  Value bases = TRY(kind_argument(vm, args[2], Kind::Tuple)), ancestors = TRY(kind_argument(vm, args[3], Kind::Tuple));
  if (!(view<Class>(vm, metaclass)->flags & Class::METACLASS)) {
    return raise_error(vm, Type::TypeError, "type.__new__(%s): not a subtype of type",
                       read<Class>(vm, metaclass)->name);
  }
  u64 count = tuple_items(vm, ancestors).length;
  CHECK(charge(vm, count * count * count / 64));
  CHECK(check_ancestors(vm, tuple_items(vm, ancestors)));
  Value attributes = TRY(dict_copy(vm, TRY(kind_argument(vm, args[4], Kind::Dict))));
  Value cls = TRY(new_class(vm, metaclass, name, bases, ancestors, attributes));
  if (args[5] == boolean(true)) own<Class>(vm, cls)->flags |= Class::HAS_DICT;
  if (args.count > 6 && args[6] == boolean(true)) own<Class>(vm, cls)->flags |= Class::OVERRIDES_CLASS;
  return cls;
}

// Sets a class's attribute with no regard for descriptors.
static FN Value define(Vm& vm, Args args) {
  Value cls = TRY(changeable_class(vm, args[0]));
  CHECK(set_class_attribute(vm, cls, TRY(kind_argument(vm, args[1], Kind::Str)), args[2]));
  return none();
}

static FN Value set_constructor(Vm& vm, Args args) {
  NEED(writable<Class>(vm, TRY(changeable_class(vm, args[0]))))->constructor = args[1];
  return none();
}

static FN Value all_classes(Vm& vm, Args) {
  Value fresh = vm.classes.is_none() ? TRY(new_list(vm)) : vm.classes;
  return container_binary(vm, BinaryOp::Add, false, vm.header().classes, fresh);
}

static FN Value new_object(Vm& vm, Args args) {
  Value cls = TRY(class_argument(vm, args[0]));
  const Class* object = read<Class>(vm, cls);
  if (object->flags & (Class::NATIVE_INSTANCES | Class::HAS_PAYLOAD)) {
    return raise_error(vm, Type::TypeError, "cannot create '%s' instances", object->name);
  }
  Value made = TRY(object->flags & Class::EXCEPTION ? new_exception(vm, cls, empty_tuple()) : new_instance(vm, cls));
  return watch_if_finalized(vm, made);
}

// object.__new__(cls), for a class that is not abstract.
static FN Value new_plain_object(Vm& vm, Args args) {
  if (!args[0].is(Kind::Class)) return defer();
  Value abstract = dict_get_name(vm, read<Class>(vm, args[0])->attributes, vm.name(Name::abstractmethods_));
  if (!abstract.is_empty() && TRY(truth_of(vm, abstract)).as_bool()) return defer();
  return new_object(vm, args);
}

// The function that calling the class starts with, if that is the function of a staticmethod __new__. Otherwise None.
static FN Value plain_new_of(Vm& vm, Args args) {
  if (!args[0].is(Kind::Class) || !read<Class>(vm, args[0])->constructor.is_none()) return none();
  Value found = find_in_class(vm, args[0], vm.name(Name::new_));
  if (!found.is(Kind::Instance) || class_of(vm, found) != vm.type(Type::StaticMethod)) return none();
  Value function = read<Instance>(vm, found)->slots()[0];
  return function.is_empty() ? none() : function;
}

// needs_initializing(instance, cls): whether a call of the class must go on to call __init__ of what __new__ made.
static FN Value needs_initializing(Vm& vm, Args args) {
  Value made = class_of(vm, args[0]), name = vm.name(Name::init_);
  if (find_in_class(vm, made, name) == find_in_class(vm, vm.type(Type::Object), name)) return boolean(false);
  return boolean(is_subclass(vm, made, args[1]));
}

static FN Value wrap(Vm& vm, Args args) {
  Value cls = TRY(class_argument(vm, args[0])), payload = unwrap_subclass(vm, args[1]);
  if (class_of(vm, payload) == cls) return payload;
  bool fits = payload.is(Kind::Generator) || is_subclass(vm, cls, class_of(vm, payload));
  if (!(view<Class>(vm, cls)->flags & Class::HAS_PAYLOAD) || payload.is(Kind::Instance) || !fits) {
    return raise_error(vm, Type::TypeError, "%s is not a subtype of %t", read<Class>(vm, cls)->name, payload);
  }
  return watch_if_finalized(vm, TRY(new_instance(vm, cls, payload)));
}

static FN Value payload(Vm& vm, Args args) { return unwrap_subclass(vm, args[0]); }

static FN Value attribute_dict(Vm& vm, Args args) {
  if (!args[0].is(Kind::Instance) || !(view<Class>(vm, class_of(vm, args[0]))->flags & Class::HAS_DICT)) {
    return raise_missing_attribute(vm, args[0], vm.name(Name::dict_));
  }
  if (args.count == 1) return instance_dict(vm, args[0]);
  Value replacement = TRY(kind_argument(vm, args[1], Kind::Dict));
  CHECK(instance_dict(vm, args[0]));
  NEED(writable<Instance>(vm, args[0]))->extra = replacement;
  return none();
}

static FN Value builtin_base(const Vm& vm, Value cls) {
  Value base = vm.type(Type::Object);
  for (Value ancestor : tuple_items(vm, view<Class>(vm, cls)->mro)) {
    if (view<Class>(vm, ancestor)->flags & (Class::BUILTIN | Class::NATIVE_INSTANCES) &&
        ancestor != vm.type(Type::Object))
      base = ancestor;
  }
  return base;
}

// The instance moves its attributes to a dict, so the new class's slots for them all stay Empty.
// A third argument says that the instance is already watched, as it must be if its new class has a __del__.
static FN Value change_class(Vm& vm, Args args) {
  Value instance = args[0], cls = TRY(class_argument(vm, args[1])), old = class_of(vm, instance);
  CHECK(prepare_class(vm, cls));
  CHECK(prepare_class(vm, old));
  const Class *from = read<Class>(vm, old), *to = read<Class>(vm, cls);
  Value base = builtin_base(vm, old);
  u32 form = Class::HAS_PAYLOAD | Class::HAS_DICT | (base == vm.type(Type::Module) ? 0 : Class::BUILTIN);
  bool alike = instance.is(Kind::Instance) && base == builtin_base(vm, cls) && !((from->flags ^ to->flags) & form) &&
               from->member_count == to->member_count;
  for (u32 slot = 0; alike && slot < to->member_count; slot++) {
    alike = tuple_items(vm, from->slot_names)[slot] == tuple_items(vm, to->slot_names)[slot];
  }
  if (!alike)
    return raise_error(vm, Type::TypeError, "__class__ assignment: '%s' object layout differs from '%s'", to->name,
                       from->name);
  if (to->slot_count > view<Object>(vm, instance)->words - WORDS_OF<Instance>) {
    return raise_error(vm, Type::Unsupported, "assigning to __class__ a class whose methods set more attributes");
  }
  if (args.count == 2 && instance.is_private() && to->flags & ~from->flags & Class::FINALIZED)
    return call_runtime(vm, Name::change_to_finalized_class, instance, cls);
  if (to->flags & Class::HAS_DICT) CHECK(instance_dict(vm, instance));
  NEED(writable<Instance>(vm, instance))->cls = cls;
  return none();
}

// Defers if a metaclass, or an instance's own __class__, might change the answer.
static FN Value derives_from(Vm& vm, Value cls, Value wanted, bool exact_counts) {
  CHECK(charge_for_classes(vm, wanted));
  for (Value base : wanted.is(Kind::Tuple) ? tuple_items(vm, wanted) : Items{&wanted, 1}) {
    if (base == cls && exact_counts) return boolean(true);
    if (!base.is(Kind::Class) || view<Class>(vm, base)->metaclass != vm.type(Type::Type)) return defer();
    if (is_subclass(vm, cls, base)) return boolean(true);
  }
  return exact_counts && read<Class>(vm, cls)->flags & Class::OVERRIDES_CLASS ? defer() : boolean(false);
}

static FN Value builtin_isinstance(Vm& vm, Args args) { return derives_from(vm, class_of(vm, args[0]), args[1], true); }
static FN Value builtin_issubclass(Vm& vm, Args args) {
  return args[0].is(Kind::Class) ? derives_from(vm, args[0], args[1], false) : defer();
}
static FN Value inherits_from(Vm& vm, Args args) {
  return boolean(args[0].is(Kind::Class) && is_subclass(vm, args[0], args[1]));
}

static FN Value object_hash(Vm& vm, Args args) { return small_int(i64(identity_of(vm, args[0]))); }
static FN Value builtin_id(Vm& vm, Args args) {
  u64 identity = identity_of(vm, args[0]);
  return small_int(i64(args[0].is_reference() ? identity << 4 : identity));
}
static FN Value object_eq(Vm&, Args args) { return args[0] == args[1] ? boolean(true) : not_implemented(); }

NATIVE_TABLE(classes, {"type", type_of, 1, 1}, {"type.__mro__?", class_field<&Class::mro>, 1, 1},
             {"type.__bases__?", class_field<&Class::bases>, 1, 1}, {"class_name", class_field<&Class::name>, 1, 1},
             {"class_qualname", class_field<&Class::qualname>, 1, 1},
             {"class_attributes", class_field<&Class::attributes>, 1, 1},
             {"class_constructor", class_field<&Class::constructor>, 1, 1},
             {"set_class_name", set_class_text<&Class::name>, 2, 2},
             {"set_class_qualname", set_class_text<&Class::qualname>, 2, 2},
             {"set_class_module", set_class_text<&Class::module>, 2, 2}, {"class_flags", class_flags, 1, 1},
             {"create_class", create_class, 6, 7}, {"define", define, 3, 3}, {"set_constructor", set_constructor, 2, 2},
             {"all_classes", all_classes, 0, 0}, {"new_object", new_object, 1, 1}, {"wrap", wrap, 2, 2},
             {"new_plain_object", new_plain_object, 1, 1}, {"plain_new_of", plain_new_of, 1, 1},
             {"needs_initializing", needs_initializing, 2, 2}, {"payload", payload, 1, 1},
             {"attribute_dict", attribute_dict, 1, 2}, {"change_class", change_class, 2, 3},
             {"isinstance", builtin_isinstance, 2, 2}, {"issubclass", builtin_issubclass, 2, 2},
             {"inherits_from", inherits_from, 2, 2}, {"id", builtin_id, 1, 1}, {"object.__hash__", object_hash, 1, 1},
             {"object.__eq__", object_eq, 2, 2});

}  // namespace snek
