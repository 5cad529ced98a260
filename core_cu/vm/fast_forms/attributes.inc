// The fast forms of attributes.

case Op::LoadMethod:
case Op::GetAttribute: {
  Value object = step.b(), name = step.constant(), found;
  View<Instance> instance = heap.view<Instance>(object);
  bool is_instance = is_current_instance(heap, object), has_dict = false;
  if (!is_instance && object.is(Kind::Class)) {
    found = try_class_attribute(heap, object, name, step.instruction.c());
    if (found.is_empty()) GENERIC;
  } else {
    Value cls = is_instance ? instance.load(&Instance::cls) : heap.type_of_kind(object.kind());
    if (is_instance) has_dict = !instance.load(&Instance::extra).is_int();
    if (!is_instance && cls.is_none()) GENERIC;
    found = try_look_up(heap, cls, Class::PLAIN_GET, name, step.instruction.c());
    if (LIKELY(found.is(Kind::Slot) && is_instance)) {
      found = instance.item(found.payload());
      if (UNLIKELY(found.is_empty()) && !has_dict) GENERIC;
      if (UNLIKELY(found.is_empty())) goto search_instance_dict;
    } else {
      if (found.is_empty() || (found.is(Kind::Getter) && op == Op::LoadMethod)) GENERIC;
      if (found.is(Kind::Getter))
        ENTER(found.viewed_as(Kind::Function), object, step.free_register() + 1, 0, step.into_a(Continuation::Store))
      if (has_dict) {
      search_instance_dict:
        search.method = found;
        if (op == Op::LoadMethod) SEARCH(LoadMethod, instance.load(&Instance::extra), name)
        SEARCH(Load, instance.load(&Instance::extra), name)
      }
      if (is_method(heap, found)) {
        if (op != Op::LoadMethod) GENERIC;
        step.a(-1) = found;
        STORE(object)
      }
      if (!is_plain_attribute(found)) GENERIC;
    }
  }
  if (op != Op::LoadMethod) STORE(found)
  step.a(-1) = found;
  STORE(empty())
}

case Op::SetAttribute: {
  Value object = step.b(), name = step.constant();
  if (!object.is_private(Kind::Instance)) GENERIC;
  Owned<Instance> instance = heap.own<Instance>(object);
  Value found = try_look_up(heap, instance.load(&Instance::cls), Class::PLAIN_SET, name, step.instruction.c());
  Value dict = instance.load(&Instance::extra);
  if (found.is(Kind::Slot)) {
    if (LIKELY(can_set_slot(heap, object, found.payload()))) {
      set_slot(heap, object, found.payload(), step.a());
      NEXT
    }
  } else if (found != absent() || dict.is_int()) {
    GENERIC;
  }
  SEARCH(Replace, dict, name)
}
