// Lays out a class's instances and builds its lookup table. Nothing here may raise, since raising depends on this code.
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"

namespace snek {

// Distinct names, in the order in which they were added.
struct NameList {
  ScratchStack<Value> names;

  FN Value add(Vm& vm, Value name) {
    NO_UNROLL
    for (u32 index = 0; index < names.count; index++) {
      if (names[index].is(Kind::Str) && str_equal(vm, names[index], name)) return none();
    }
    return names.push(vm, name);
  }
};

INLINE bool is_exactly(const Vm& vm, Value value, Type type) {
  return value.is(Kind::Instance) && read<Instance>(vm, value)->cls == vm.type(type);
}

static FN Value add_members(Vm& vm, Value cls, NameList& slots) {
  constexpr u32 MAX_MEMBERS = 4096;
  const Class* object = read<Class>(vm, cls);
  // The core relies on a builtin class's slots, whatever a program has since done to their descriptors.
  if (object->flags & Class::BUILTIN && !object->slot_names.is_none()) {
    NO_UNROLL
    for (Value name : tuple_items(vm, object->slot_names)) CHECK(slots.add(vm, name));
    return none();
  }
  NO_UNROLL
  for (const DictEntry& entry : entries_of(vm, object->attributes)) {
    if (slots.names.count == MAX_MEMBERS) break;
    if (!entry.key.is(Kind::Str) || !is_exactly(vm, entry.value, Type::Member)) continue;
    if (read<Instance>(vm, entry.value)->slots()[1] == cls) CHECK(slots.add(vm, entry.key));
  }
  return none();
}

static FN Value add_dict_slot(Vm& vm, Value cls, Value name, NameList& slots, u32 max_slots) {
  if (!name.is(Kind::Str) || slots.names.count >= max_slots) return none();
  Value found = find_in_class(vm, cls, name);
  bool taken = found.is(Kind::Instance) && !find_special(vm, found, Name::set_).is_empty();
  return taken ? none() : slots.add(vm, name);
}

// The names that the methods of `ancestor` assign to self, and those that it annotates.
static FN Value add_dict_slots(Vm& vm, Value cls, Value ancestor, NameList& slots, u32 max_slots) {
  Value attributes = view<Class>(vm, ancestor)->attributes;
  NO_UNROLL
  for (const DictEntry& entry : entries_of(vm, attributes)) {
    if (entry.key.is_empty() || !entry.value.is(Kind::Function)) continue;
    const Code* code = view<Code>(vm, view<Function>(vm, entry.value)->code);
    for (Value name : tuple_items(vm, code->self_attributes)) CHECK(add_dict_slot(vm, cls, name, slots, max_slots));
  }
  Value annotations = dict_get_name(vm, attributes, vm.name(Name::annotations_));
  if (!annotations.is(Kind::Dict) || view<Class>(vm, cls)->flags & Class::HAS_PAYLOAD) return none();
  for (const DictEntry& entry : entries_of(vm, TRY(flatten(vm, annotations))))
    CHECK(add_dict_slot(vm, cls, entry.key, slots, max_slots));
  return none();
}

// Builtin ancestors come first, so that the core finds their slots at fixed places.
static FN Value lay_out_instances(Vm& vm, Value cls) {
  u32 flags = view<Class>(vm, cls)->flags;
  Items mro = tuple_items(vm, view<Class>(vm, cls)->mro);
  NameList slots;
  if (flags & Class::HAS_PAYLOAD) CHECK(slots.names.push(vm, none()));
  NO_UNROLL
  for (u32 turn = 0; turn < 2 * mro.length; turn++) {
    Value ancestor = mro[mro.length - 1 - turn % mro.length];
    bool builtin = view<Class>(vm, ancestor)->flags & Class::BUILTIN;
    if (builtin == (turn < mro.length)) CHECK(add_members(vm, ancestor, slots));
  }
  u32 member_count = slots.names.count;
  if (flags & Class::HAS_DICT && !(flags & Class::NATIVE_INSTANCES)) {
    NO_UNROLL
    for (u32 index = mro.length; index--;) {
      if (view<Class>(vm, mro[index])->flags & Class::BUILTIN) continue;
      CHECK(add_dict_slots(vm, cls, mro[index], slots, member_count + MAX_DICT_SLOTS));
    }
  }
  Tuple* names = NEED(allocate<Tuple>(vm, Kind::Tuple, slots.names.count));
  copy_words(names->items(), slots.names.items, slots.names.count);
  Class* object = NEED(writable<Class>(vm, cls));
  object->slot_names = reference_to(vm, names, Kind::Tuple);
  object->slot_count = u16(slots.names.count), object->member_count = u16(member_count);
  return none();
}

static FN Value lookup_result(Vm& vm, Value attribute, bool has_fallback) {
  if (attribute.is(Kind::Class))
    return view<Class>(vm, attribute)->metaclass == vm.type(Type::Type) ? attribute : empty();
  if (!attribute.is(Kind::Instance)) return attribute;
  // The builtin descriptors are in use before the prelude has given them a __get__.
  bool builtin = view<Class>(vm, class_of(vm, attribute))->flags & Class::BUILTIN;
  if (!builtin && find_special(vm, attribute, Name::get_).is_empty() &&
      find_special(vm, attribute, Name::set_).is_empty()) {
    return attribute;
  }
  Kind view = is_exactly(vm, attribute, Type::StaticMethod)                ? Kind::StaticMethod
              : is_exactly(vm, attribute, Type::ClassMethod)               ? Kind::ClassMethod
              : is_exactly(vm, attribute, Type::Property) && !has_fallback ? Kind::Getter
                                                                           : Kind::Empty;
  if (view == Kind::Empty) return empty();
  Value function = read<Instance>(vm, attribute)->slots()[0];
  return function.is(Kind::Function) ? function.viewed_as(view) : empty();
}

// The entry with this name, or the free one where it belongs.
static FN ClassEntry* place_of(Vm& vm, ClassEntry* entries, u32 mask, Value name) {
  u32 index = table_start(str_hash(vm, name), mask) & mask;
  while (!entries[index].name.is_empty() && !str_equal(vm, entries[index].name, name)) index = (index + 1) & mask;
  return entries + index;
}

// Slots and the class's own attributes go in first, so they are the likeliest to be found by one probe.
static FN void fill_table(Vm& vm, Value cls, ClassEntry* entries, u32 mask) {
  const Class* object = read<Class>(vm, cls);
  Items slot_names = tuple_items(vm, object->slot_names);
  NO_UNROLL
  for (u32 slot = 0; slot < slot_names.length; slot++) {
    Value name = slot_names[slot];
    if (name.is_none()) continue;
    Value found = find_in_class(vm, cls, name);
    // If the instance has a __dict__, a member whose descriptor is hidden by a plain class attribute still stores what
    // is assigned to that name.
    bool hidden =
        slot < object->member_count
            ? !is_exactly(vm, found, Type::Member) && (found.is(Kind::Instance) || !(object->flags & Class::HAS_DICT))
            : found.is(Kind::Instance) && !find_special(vm, found, Name::set_).is_empty();
    if (!hidden) *place_of(vm, entries, mask, name) = {name, immediate(Kind::Slot, slot)};
  }
  bool has_fallback = !find_in_class(vm, cls, vm.name(Name::getattr_)).is_empty();
  NO_UNROLL
  for (Value ancestor : tuple_items(vm, object->mro)) {
    NO_UNROLL
    for (const DictEntry& attribute : entries_of(vm, view<Class>(vm, ancestor)->attributes)) {
      if (!attribute.key.is(Kind::Str)) continue;
      ClassEntry* entry = place_of(vm, entries, mask, attribute.key);
      if (entry->name.is_empty()) *entry = {attribute.key, lookup_result(vm, attribute.value, has_fallback)};
    }
  }
}

static FN bool inherits(Vm& vm, Value cls, Type base, Name name) {
  return find_in_class(vm, cls, vm.name(name)) == find_in_class(vm, vm.type(base), vm.name(name));
}

// Sets the flags and the initializer that tell the fast paths which shortcuts the class allows.
static FN void summarize(Vm& vm, Value cls, Class* object) {
  if (inherits(vm, cls, Type::Object, Name::getattribute_)) object->flags |= Class::PLAIN_GET;
  if (inherits(vm, cls, Type::Object, Name::setattr_)) object->flags |= Class::PLAIN_SET;
  const Value* base = tuple_items(vm, object->mro).data;
  while (!(view<Class>(vm, *base)->flags & Class::BUILTIN)) base++;
  if (object->flags & Class::HAS_PAYLOAD || *base == vm.type(Type::Object)) {
    object->flags |= Class::PLAIN_CONTAINER | Class::PLAIN_KEY;
    NO_UNROLL
    for (u32 index = 0; index < u32(Name::COUNT); index++) {
      Value name = vm.name(Name(index));
      u32 flag = flag_for_method(Name(index));
      if (flag && find_in_class(vm, cls, name) != find_in_class(vm, *base, name)) object->flags &= u16(~flag);
    }
  }
  Value finalizer = find_in_class(vm, cls, vm.name(Name::del_));
  if (!finalizer.is_empty() && !finalizer.is_none() && !(object->flags & Class::NEVER_FINALIZED)) {
    // Allow no shortcut for calling the class, since every instance must come from a native that watches it.
    object->flags |= Class::FINALIZED;
    return;
  }
  if (!inherits(vm, object->metaclass, Type::Type, Name::call_)) return;
  if (object->flags & Class::EXCEPTION) {
    if (inherits(vm, cls, Type::BaseException, Name::new_) && inherits(vm, cls, Type::BaseException, Name::init_)) {
      object->flags |= Class::PLAIN_EXCEPTION;
    }
    return;
  }
  Value abstract = dict_get_name(vm, object->attributes, vm.name(Name::abstractmethods_));
  if (!abstract.is_empty() && !(abstract.is(Kind::FrozenSet) && view<Set>(vm, abstract)->count == 0)) return;
  Value initializer = find_in_class(vm, cls, vm.name(Name::init_));
  if (object->flags & Class::HAS_PAYLOAD && initializer.is(Kind::Function) &&
      inherits(vm, cls, Type::Dict, Name::new_) && *base == vm.type(Type::Dict)) {
    object->initializer = initializer.viewed_as(Kind::ClassMethod);
  }
  if (object->flags & (Class::NATIVE_INSTANCES | Class::HAS_PAYLOAD) || !inherits(vm, cls, Type::Object, Name::new_))
    return;
  if (inherits(vm, cls, Type::Object, Name::init_)) {
    object->initializer = boolean(true);
  } else if (initializer.is(Kind::Function)) {
    object->initializer = initializer;
  }
}

static FN Value build_table(Vm& vm, Value cls) {
  constexpr u64 LARGEST_TABLE = 1 << 16;
  for (Value ancestor : tuple_items(vm, view<Class>(vm, cls)->mro))
    CHECK(flatten(vm, view<Class>(vm, ancestor)->attributes));
  if (read<Class>(vm, cls)->slot_names.is_none()) CHECK(lay_out_instances(vm, cls));
  Class* object = NEED(writable<Class>(vm, cls));
  u64 count = object->slot_count, size = 16;
  for (Value ancestor : tuple_items(vm, object->mro))
    count += read<Dict>(vm, view<Class>(vm, ancestor)->attributes)->count;
  while (size < count + count / 2) size *= 2;
  // A class too large for the mask asks for more memory than there is, and so ends in MemoryError.
  Value table = TRY(new_array(vm, size > LARGEST_TABLE ? u64(1) << 60 : 2 * size, empty()));
  fill_table(vm, cls, reinterpret_cast<ClassEntry*>(own<Array>(vm, table)->items()), u32(size - 1));
  object->table = table, object->table_mask = u16(size - 1);
  vm.reassigned_class = none();
  summarize(vm, cls, object);
  return none();
}

FN Value prepare_class(Vm& vm, Value cls) {
  Items mro = tuple_items(vm, view<Class>(vm, cls)->mro);
  NO_UNROLL
  for (u32 index = mro.length; index--;) {
    if (read<Class>(vm, mro[index])->table.is_none()) CHECK(build_table(vm, mro[index]));
  }
  return none();
}

}  // namespace snek
