// Fast paths of classes and their instances. objects/classes/class.h says what a class's table holds.
#pragma once

#include "objects/hashing.h"
#include "vm/ops/functions.h"

namespace snek {

INLINE u32 flags_of(const Heap& heap, Value cls) { return heap.view<Class>(cls).load(&Class::flags); }
INLINE bool is_current_instance(const Heap& heap, Value value) {
  return value.is(Kind::Instance) && heap.is_current(value);
}
INLINE Value class_of_instance(const Heap& heap, Value instance) {
  return heap.view<Instance>(instance).load(&Instance::cls);
}

// Returns the value's class, or None if the fast paths cannot tell.
INLINE Value try_class_of(const Heap& heap, Value value) {
  if (value.is(Kind::Instance)) return heap.is_current(value) ? class_of_instance(heap, value) : none();
  return value.is(Kind::Class) ? heap.view<Class>(value).load(&Class::metaclass) : heap.type_of_kind(value.kind());
}

INLINE bool inherits(const Heap& heap, Value cls, Value base) {
  View<Tuple> mro = heap.view<Tuple>(heap.view<Class>(cls).load(&Class::mro));
  bool found = false;
  NO_UNROLL
  for (u32 index = 0, count = mro.item_count(); index < count; index++) found |= mro.item(index) == base;
  return found;
}

// The fast path of isinstance() for an object of class `cls`. `wanted` may be a class or a short Tuple of classes.
INLINE Answer try_is_instance(const Heap& heap, Value cls, Value wanted) {
  constexpr u32 MAX_CLASSES = 8;
  View<Tuple> several = heap.view<Tuple>(wanted);
  bool is_tuple = wanted.is(Kind::Tuple);
  u32 count = is_tuple ? several.item_count() : 1;
  if (count > MAX_CLASSES) return UNKNOWN;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    if (is_tuple) wanted = several.item(index);
    if (wanted == cls) return YES;
    if (!wanted.is(Kind::Class) || heap.view<Class>(wanted).load(&Class::metaclass) != heap.type(Type::Type))
      return UNKNOWN;
    if (inherits(heap, cls, wanted)) return YES;
  }
  return flags_of(heap, cls) & Class::OVERRIDES_CLASS || !heap.is_current(cls) ? UNKNOWN : NO;
}

// The result of a lookup of a name that the class surely lacks.
INLINE Value absent() { return defer(); }

// Whether the result of a lookup is the attribute's value, rather than a failure, a slot or a descriptor.
INLINE bool is_plain_attribute(Value result) {
  Kind kind = result.kind();
  return kind != Kind::Empty && kind != Kind::Signal && kind != Kind::Slot && kind < Kind::Getter;
}

// Looks a name up in the class's table, probing from the index `start`. Returns Empty if the class lacks the flag.
INLINE Value try_look_up(const Heap& heap, Value cls, u32 flag, Value name, u32 start) {
  View<Class> object = heap.view<Class>(cls);
  if (!heap.is_current(cls) || !(object.load(&Class::flags) & flag)) return empty();
  View<Array> table = heap.view<Array>(object.load(&Class::table));
  NO_UNROLL
  for (u32 mask = object.load(&Class::table_mask), index = start;; index++) {
    ClassEntry entry = table.item<ClassEntry>(index & mask);
    if (LIKELY(entry.name == name)) return entry.result;
    if (entry.name.is_empty()) return absent();
  }
}

// An attribute of the class itself, where its metaclass has none of that name.
INLINE Value try_class_attribute(const Heap& heap, Value cls, Value name, u32 start) {
  Value metaclass = heap.view<Class>(cls).load(&Class::metaclass);
  if (try_look_up(heap, metaclass, Class::PLAIN_GET, name, start) != absent()) return empty();
  Value found = try_look_up(heap, cls, Class::PLAIN_GET, name, start);
  return found.is(Kind::StaticMethod) ? found.viewed_as(Kind::Function) : is_plain_attribute(found) ? found : empty();
}

// Whether an attribute of a class becomes a method when it is read from an instance.
INLINE bool is_method(const Heap& heap, Value attribute) {
  return attribute.is(Kind::Function) ||
         (attribute.is(Kind::Builtin) && heap.view<Builtin>(attribute).load(&Builtin::binds));
}

// Whether a slot of a private instance stands for an entry of its __dict__ that has not been assigned yet.
INLINE bool is_unassigned_entry(const Heap& heap, Value instance, u32 slot) {
  Owned<Instance> object = heap.own<Instance>(instance);
  return object.item(slot).is_empty() &&
         slot >= heap.view<Class>(object.load(&Instance::cls)).load(&Class::member_count);
}

// A slot cannot be set if it stands for an unassigned __dict__ entry and the instance now has a real __dict__.
INLINE bool can_set_slot(const Heap& heap, Value instance, u32 slot) {
  return LIKELY(heap.own<Instance>(instance).load(&Instance::extra).is_int()) ||
         !is_unassigned_entry(heap, instance, slot);
}
INLINE void set_slot(const Heap& heap, Value instance, u32 slot, Value value) {
  Owned<Instance> object = heap.own<Instance>(instance);
  if (is_unassigned_entry(heap, instance, slot))
    object.store(&Instance::extra, log_assignment(object.load(&Instance::extra), slot));
  object.set_item(slot, value);
}

// The class must already have its lookup table.
INLINE Value try_new_instance(const Heap& heap, Value cls) {
  u32 slot_count = heap.view<Class>(cls).load(&Class::slot_count);
  Value instance = heap.try_make(Kind::Instance, slot_count, cls, small_int(0));
  if (!instance.is_empty())
    heap.own<Instance>(instance).set_each_item(0, slot_count, [](u32) INLINE_LAMBDA { return empty(); });
  return instance;
}

// The payload of an instance that behaves as that container does. Any other value is given back as it is.
INLINE Value container_in(const Heap& heap, Value value) {
  if (LIKELY(!is_current_instance(heap, value))) return value;
  Value cls = class_of_instance(heap, value);
  return heap.is_current(cls) && is_plain_container(flags_of(heap, cls)) ? heap.view<Instance>(value).item(0) : value;
}

// The fast path of unwrap_subclass() in objects/classes/native.h.
INLINE bool try_payload(const Heap& heap, Value value, Value& payload) {
  payload = value;
  if (!value.is(Kind::Instance)) return true;
  if (!heap.is_current(value)) return false;
  if (flags_of(heap, class_of_instance(heap, value)) & Class::HAS_PAYLOAD) payload = heap.view<Instance>(value).item(0);
  return true;
}

// Returns the method of an operator's left operand if Python would certainly try that first, or else Empty.
INLINE Value try_operator_method(const Heap& heap, Value left, Value right, Name name) {
  if (!left.is_private(Kind::Instance) || right.is(Kind::Class)) return empty();
  Value cls = class_of_instance(heap, left);
  if (right.is(Kind::Instance)) {
    Value other = class_of_instance(heap, right);
    if (!heap.is_current(right) || (other != cls && inherits(heap, other, cls))) return empty();
  }
  Value text = heap.name(name);
  Value method = try_look_up(heap, cls, Class::PLAIN_GET, text, table_start(heap.view<Str>(text).load(&Str::hash)));
  if (!method.is(Kind::Function)) return empty();
  // Skip methods of the prelude. The generic form often avoids calling them, and both forms must count the same steps.
  return code_of(heap, heap.view<Function>(method)).load(&Code::flags) & Code::HIDDEN ? empty() : method;
}

// Whether an `except` clause that names one class catches the exception.
INLINE Answer try_match_exception(const Heap& heap, Value exception, Value cls) {
  if (!exception.is_private(Kind::Instance) || !cls.is(Kind::Class) || !(flags_of(heap, cls) & Class::EXCEPTION))
    return UNKNOWN;
  return Answer(inherits(heap, class_of_instance(heap, exception), cls));
}

}  // namespace snek
