#include "vm/protocols/attributes.h"

#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "vm/calls/call.h"

namespace snek {

FN Value new_method(Vm& vm, Value function, Value self) {
  Method* method = NEED(allocate<Method>(vm, Kind::Method));
  method->function = function, method->self = self;
  return reference_to(vm, method, Kind::Method);
}

INLINE Value bind_function(Vm& vm, Value function, Value object, Value* self) {
  if (!self) return new_method(vm, function, object);
  *self = object;
  return function;
}

INLINE bool may_be_descriptor(Value value) { return value.is(Kind::Instance) || value.is(Kind::Class); }

static FN bool is_data_descriptor(Vm& vm, Value attribute) {
  if (!may_be_descriptor(attribute)) return false;
  Value cls = class_of(vm, attribute);
  if (cls == vm.type(Type::Property) || cls == vm.type(Type::Member)) return true;
  return !find_in_class(vm, cls, vm.name(Name::set_)).is_empty() ||
         !find_in_class(vm, cls, vm.name(Name::delete_)).is_empty();
}

// The slot that instances of a prepared class keep this name in, or -1.
static FN i32 slot_of(Vm& vm, const Class* cls, Value name) {
  const ClassEntry* entry = find_entry(vm, cls, name);
  if (!entry) return -1;
  if (entry->result.is(Kind::Slot)) return i32(entry->result.payload());
  Items names = tuple_items(vm, cls->slot_names);
  for (u32 slot = 0; slot < names.length; slot++) {
    if (names[slot].is(Kind::Str) && str_equal(vm, names[slot], name)) return i32(slot);
  }
  return -1;
}

INLINE Value prepared(Vm& vm, Value cls, const Class*& object) {
  object = read<Class>(vm, cls);
  if (LIKELY(!object->table.is_none())) return cls;
  CHECK(prepare_class(vm, cls));
  object = read<Class>(vm, cls);
  return cls;
}

static FN Value own_attribute(Vm& vm, Value instance, Value name) {
  const Instance* object = read<Instance>(vm, instance);
  const Class* cls;
  CHECK(prepared(vm, object->cls, cls));
  i32 slot = slot_of(vm, cls, name);
  if (slot >= 0 && (slot < cls->member_count || object->extra.is_int())) return object->slots()[slot];
  return object->extra.is_int() ? empty() : dict_get_name(vm, object->extra, name);
}

FN Value bind_attribute(Vm& vm, Value attribute, Value object, Value cls, Value* self) {
  if (binds_self(vm, attribute)) return object.is_empty() ? attribute : bind_function(vm, attribute, object, self);
  if (!may_be_descriptor(attribute)) return attribute;
  Value kind = class_of(vm, attribute);
  if (kind == vm.type(Type::Property) || kind == vm.type(Type::Member) || kind == vm.type(Type::StaticMethod) ||
      kind == vm.type(Type::ClassMethod)) {
    Value inside = read<Instance>(vm, attribute)->slots()[0];
    if (kind == vm.type(Type::StaticMethod) && !inside.is_empty()) return inside;
    if (kind == vm.type(Type::ClassMethod)) {
      if (inside.is(Kind::Function) || inside.is(Kind::Builtin)) return bind_function(vm, inside, cls, self);
    } else if (object.is_empty()) {
      return attribute;
    } else if (kind == vm.type(Type::Member)) {
      return object.is(Kind::Instance) && inside.is(Kind::Str) ? own_attribute(vm, object, inside) : empty();
    } else if (inside.is(Kind::Function) || inside.is(Kind::Builtin)) {
      return tail_call(vm, inside, object);
    }
  }
  Value call = call_special(vm, Name::get_, attribute, object.is_empty() ? none() : object, cls);
  return call.is_empty() ? attribute : call;
}

FN Value find_attribute_plainly(Vm& vm, Value object, Value name, Value* self) {
  Value cls = class_of(vm, object);
  Value inherited = find_in_class(vm, cls, name);
  if (name == vm.name(Name::class_) && inherited == find_in_class(vm, vm.type(Type::Object), name) &&
      !inherited.is_empty())
    return cls;
  bool overrides = is_data_descriptor(vm, inherited) && !find_special(vm, inherited, Name::get_).is_empty();
  if (!overrides && object.is(Kind::Instance)) {
    Value own = own_attribute(vm, object, name);
    if (!own.is_empty()) return own;
  } else if (!overrides && object.is(Kind::Class)) {
    Value own = find_in_class(vm, object, name);
    if (!own.is_empty()) return bind_attribute(vm, own, empty(), object, self);
  }
  return inherited.is_empty() ? inherited : bind_attribute(vm, inherited, object, cls, self);
}

// What the property __name__ or __doc__ of a function gives. Decorators read them often.
static FN Value function_text(Vm& vm, Value function, Value name) {
  const Function* object = read<Function>(vm, function);
  Value assigned = object->attributes.is_none() ? empty() : dict_get_name(vm, object->attributes, name);
  const Code* code = view<Code>(vm, object->code);
  return !assigned.is_empty() ? assigned : name == vm.name(Name::name_) ? code->name : code->doc;
}

FN Value find_attribute(Vm& vm, Value object, Value name, Value* self) {
  if (object.is(Kind::Function) && (name == vm.name(Name::name_) || name == vm.name(Name::doc_)))
    return function_text(vm, object, name);
  Value cls = class_of(vm, object);
  if (cls == vm.type(Type::Type) && name == vm.name(Name::name_)) return read<Class>(vm, object)->name;
  if (cls == vm.type(Type::Module)) {
    Value dict = read<Instance>(vm, object)->extra;
    Value found = dict.is_int() ? empty() : dict_get_name(vm, dict, name);
    if (!found.is_empty()) return found;
  }
  const Class* prepared_class;
  CHECK(prepared(vm, cls, prepared_class));
  if (!(prepared_class->flags & Class::PLAIN_GET))
    return call_runtime(vm, Name::get_attribute_or_fallback, object, name);
  if (name == vm.name(Name::class_) && object.is(Kind::Instance) &&
      !(prepared_class->flags & (Class::OVERRIDES_CLASS | Class::BUILTIN)))
    return cls;
  Value found = find_attribute_plainly(vm, object, name, self);
  if (found.is_empty()) return call_special(vm, Name::getattr_, object, name);
  // The Python code may raise AttributeError, in which case __getattr__ must be tried next. A function's never does.
  if (found == signalling(Signal::TailCall) && !object.is(Kind::Function) &&
      !find_in_class(vm, cls, vm.name(Name::getattr_)).is_empty()) {
    // Passing on a property's getter, or a descriptor and its __get__, saves a second search.
    const PendingCall& call = vm.pending;
    bool is_getter = call.count == 1 && call.arguments[0] == object;
    bool is_get = call.count == 3 && call.arguments[1] == object && call.arguments[2] == cls;
    return call_runtime(vm, Name::get_attribute_or_fallback, object, name, is_getter || is_get ? call.callee : empty(),
                        is_get ? call.arguments[0] : empty());
  }
  return found;
}

FN Value raise_missing_attribute(Vm& vm, Value object, Value name) {
  if (!object.is(Kind::Class))
    return raise_error(vm, Type::AttributeError, "'%t' object has no attribute '%s'", object, name);
  return raise_error(vm, Type::AttributeError, "type object '%s' has no attribute '%s'", read<Class>(vm, object)->name,
                     name);
}

FN Value get_attribute(Vm& vm, Value object, Value name, Value* self) {
  Value found = find_attribute(vm, object, name, self);
  return found.is_empty() ? raise_missing_attribute(vm, object, name) : found;
}

FN Value find_super_attribute(Vm& vm, Value cls, Value object, Value name, Value* self) {
  if (!cls.is(Kind::Class)) return raise_error(vm, Type::TypeError, "super() argument 1 must be a type, not %t", cls);
  bool from_class = object.is(Kind::Class) && is_subclass(vm, object, cls);
  Value start = from_class ? object : class_of(vm, object);
  bool passed = false;
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, view<Class>(vm, start)->mro)) {
    Value found = passed ? dict_get_name(vm, view<Class>(vm, ancestor)->attributes, name) : empty();
    if (!found.is_empty()) return bind_attribute(vm, found, from_class ? empty() : object, start, self);
    passed |= ancestor == cls;
  }
  if (passed) return empty();
  return raise_error(vm, Type::TypeError, "super(type, obj): obj must be an instance or subtype of type");
}

FN Value store_in_instance(Vm& vm, Value instance, Value name, Value value) {
  Instance* object = NEED(writable<Instance>(vm, instance));
  const Class* cls;
  CHECK(prepared(vm, object->cls, cls));
  i32 slot = slot_of(vm, cls, name);
  bool member = slot >= 0 && slot < cls->member_count;
  if (member || (slot >= 0 && object->extra.is_int() && !value.is_empty())) {
    Value& place = object->slots()[slot];
    if (place.is_empty() && value.is_empty()) return empty();
    if (place.is_empty() && !member) object->extra = log_assignment(object->extra, slot);
    place = value;
    return none();
  }
  if (!(cls->flags & Class::HAS_DICT)) return empty();
  Value dict = TRY(instance_dict(vm, instance));
  i64 fuel = vm.fuel;
  Value done = TRY(value.is_empty() ? dict_remove(vm, dict, name) : dict_set(vm, dict, name, value));
  vm.fuel = fuel;
  return done.is_empty() ? done : none();
}

static FN Value store_in_class(Vm& vm, Value cls, Value name, Value value) {
  const Class* object = read<Class>(vm, cls);
  if (object->flags & Class::BUILTIN) {
    return raise_error(vm, Type::TypeError, "cannot set '%s' attribute of immutable type '%s'", name, object->name);
  }
  // A new name invalidates the class's lookup table, so charge for the time that rebuilding it will take.
  if (dict_get_name(vm, object->attributes, name).is_empty())
    CHECK(charge(vm, read_counts<Dict>(vm, object->attributes)->count));
  if (!value.is_empty() && !value.is_none() && str_equal(vm, name, vm.name(Name::del_)))
    return call_runtime(vm, Name::add_finalizer, cls, value);
  Value done = TRY(set_class_attribute(vm, cls, name, value));
  return done.is_empty() ? done : none();
}

FN Value set_attribute_plainly(Vm& vm, Value object, Value name, Value value) {
  Value inherited = find_in_class(vm, class_of(vm, object), name);
  if (is_data_descriptor(vm, inherited) && class_of(vm, inherited) != vm.type(Type::Member)) {
    if (!value.is_empty() && class_of(vm, inherited) == vm.type(Type::Property)) {
      Value setter = read<Instance>(vm, inherited)->slots()[1];
      if (setter.is(Kind::Function)) return tail_call(vm, setter, object, value);
    }
    Name method = value.is_empty() ? Name::delete_ : Name::set_;
    Value call = call_special(vm, method, inherited, object, value);
    return call.is_empty() ? raise_with(vm, Type::AttributeError, vm.name(method)) : call;
  }
  Value done = object.is(Kind::Instance) ? store_in_instance(vm, object, name, value)
               : object.is(Kind::Class)  ? store_in_class(vm, object, name, value)
                                         : empty();
  if (!done.is_empty()) return done;
  if (inherited.is_empty() || value.is_empty()) return raise_missing_attribute(vm, object, name);
  return raise_error(vm, Type::AttributeError, "'%t' object attribute '%s' is read-only", object, name);
}

FN Value set_attribute(Vm& vm, Value object, Value name, Value value) {
  Name hook = value.is_empty() ? Name::delattr_ : Name::setattr_;
  Value found = find_special(vm, object, hook);
  if (found == find_in_class(vm, vm.type(Type::Object), vm.name(hook)))
    return set_attribute_plainly(vm, object, name, value);
  Value call = call_special(vm, hook, object, name, value);
  return call.is_empty() ? raise_error(vm, Type::TypeError, "'NoneType' object is not callable") : call;
}

}  // namespace snek
