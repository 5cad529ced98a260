#include "ports/cpython/results/decoder.h"

#include <string>

#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"

namespace snek {

Decoder::Decoder(const u64* image, PyObject* rebuilder) : rebuilder_(rebuilder), freeing_(Py_TYPE(rebuilder)) {
  vm_.image = image;
}

void Decoder::forget_private_objects() {
  for (u32 offset : remembered_) Py_CLEAR(private_objects_[offset]);
  remembered_.clear();
}

void Decoder::set_heap_sparse(const u64* heap, u64 words, Value copies) {
  vm_.heap = const_cast<u64*>(heap), vm_.top = u32(words), vm_.copies = copies;
  vm_.dirty = copies.is_none() ? 0 : ~u64(0);
  count_overlays(vm_);
}

void Decoder::set_heap(const u64* heap, u64 words, Value copies) {
  set_heap_sparse(heap, words, copies);
  forget_private_objects();
  if (vm_.top > private_capacity_) {
    private_objects_.reset(static_cast<PyObject**>(calloc(vm_.top, sizeof(PyObject*))));
    private_capacity_ = private_objects_ ? vm_.top : 0;
    if (!private_objects_) throw std::bad_alloc();
  }
  if (!image_objects_.empty()) image_objects_.clear();
}

// Whether all results may share one host object for this image value. Any other is decoded anew for each result.
static bool is_constant(Value value) {
  return value.kind() <= Kind::Bytes || value.is(Kind::Class) || value.is(Kind::Code);
}

std::unordered_map<u32, Reference>& Decoder::map_for(Value value) {
  return value.is_private() ? sparse_objects_ : is_constant(value) ? image_constants_ : image_objects_;
}

PyObject* Decoder::recall(Value value) {
  if (value.is_private() && private_objects_) return private_objects_[value.offset()];
  auto& objects = map_for(value);
  auto found = objects.find(value.offset());
  return found == objects.end() ? nullptr : found->second.get();
}

void Decoder::remember(Value value, PyObject* object) {
  if (value.is_image() || !private_objects_) {
    map_for(value)[value.offset()] = Reference::to(object);
    return;
  }
  remembered_.push_back(value.offset());
  Py_XDECREF(std::exchange(private_objects_[value.offset()], Py_NewRef(object)));
}

template <class Item>
Decoder::Span<Item> Decoder::overlaid_items(const Overlay* overlay, size_t count) {
  flattened_.resize(words_for_bytes(count * sizeof(Item)));
  (void)copy_overlaid_words(vm_, overlay, flattened_.data(), flattened_.size());
  return {reinterpret_cast<const Item*>(flattened_.data()), count};
}

Decoder::Span<DictEntry> Decoder::dict_entries(Value dict) {
  const Overlay* overlay = overlay_of(vm_, dict);
  u32 used = read_counts<Dict>(vm_, dict)->used;
  return overlay ? overlaid_items<DictEntry>(overlay, used) : Span<DictEntry>{entries_of(vm_, dict).data, used};
}

Decoder::Span<SetEntry> Decoder::members(Value set) {
  const Overlay* overlay = overlay_of(vm_, set);
  u32 size = read_counts<Set>(vm_, set)->mask + 1;
  return overlay ? overlaid_items<SetEntry>(overlay, size) : Span<SetEntry>{set_entries(vm_, set).data, size};
}

Items Decoder::items(Value sequence) {
  const Overlay* overlay = overlay_of(vm_, sequence);
  if (!overlay) return items_of(vm_, sequence);
  u32 length = read_counts<List>(vm_, sequence)->length;
  return {overlaid_items<Value>(overlay, length).data, length};
}

Reference Decoder::text(Value value) {
  if (const Overlay* overlay = value.is(Kind::ByteArray) ? overlay_of(vm_, value) : nullptr) {
    size_t first = first_byte(vm_, overlay), length = read_counts<ByteArray>(vm_, value)->length;
    return Reference(PyByteArray_FromStringAndSize(overlaid_items<char>(overlay, first + length).data + first, length));
  }
  Text text = value.is(Kind::Buffer) ? Text{view<Buffer>(vm_, value)->data(), u32(view<Buffer>(vm_, value)->size()), 0}
                                     : any_text_of(vm_, value);
  const char* data = reinterpret_cast<const char*>(text.data);
  if (value.is(Kind::ByteArray)) return Reference(PyByteArray_FromStringAndSize(data, text.length));
  if (!value.is(Kind::Str)) return Reference(PyBytes_FromStringAndSize(data, text.length));
  return Reference(decode_str(text));
}

// The stable interface reads a long number in linear time only as text.
PyObject* decode_big_int(const BigInt* number) {
  const u32* limbs = number->limbs();
  if (number->length == 2 && !number->negative) return PyLong_FromUnsignedLongLong(u64(limbs[1]) << 32 | limbs[0]);
  std::string text(1 + 8 * size_t(number->length), number->negative ? '-' : '+');
  for (size_t digit = 0; digit + 1 < text.size(); digit++)
    text[text.size() - 1 - digit] = "0123456789abcdef"[limbs[digit / 8] >> digit % 8 * 4 & 15];
  return PyLong_FromString(text.c_str(), nullptr, 16);
}

Reference Decoder::leaf(Value value) {
  switch (value.kind()) {
    case Kind::Int: return Reference(PyLong_FromLongLong(value.as_int()));
    case Kind::Float:
    case Kind::BoxedFloat: return Reference(PyFloat_FromDouble(float_of(vm_, value)));
    case Kind::Bool: return Reference::to(value.as_bool() ? Py_True : Py_False);
    case Kind::NotImplemented: return Reference::to(Py_NotImplemented);
    case Kind::Ellipsis: return Reference::to(Py_Ellipsis);
    case Kind::BigInt: return Reference(decode_big_int(view<BigInt>(vm_, value)));
    case Kind::Str:
    case Kind::Bytes:
    case Kind::Buffer:
    case Kind::ByteArray: return text(value);
    default: return Reference::to(Py_None);
  }
}

// Adds an instance's class, its payload, its __dict__ or None, and then the name and value of each slot that is set.
void Decoder::add_instance_parts(Value value) {
  const Instance* instance = read<Instance>(vm_, value);
  const Class* cls = read<Class>(vm_, instance->cls);
  bool has_payload = cls->flags & Class::HAS_PAYLOAD;
  parts_.insert(parts_.end(), {instance->cls, has_payload ? instance->slots()[0] : none(),
                               instance->extra.is_int() ? none() : instance->extra});
  Items names = tuple_items(vm_, cls->slot_names);
  for (u32 slot = has_payload; slot < cls->member_count; slot++) {
    if (!instance->slots()[slot].is_empty()) parts_.insert(parts_.end(), {names[slot], instance->slots()[slot]});
  }
  u16 slots[MAX_DICT_SLOTS];
  for (u32 index = 0, count = assigned_slots(instance, cls, slots); index < count; index++) {
    parts_.insert(parts_.end(), {names[slots[index]], instance->slots()[slots[index]]});
  }
}

// Drops the attributes that are not named, and what only they refer to. The instance's parts are the last of parts_.
void Decoder::keep_attributes(Open& open, PyObject* names) {
  std::vector<Value> pairs(parts_.begin() + open.first_part + 3, parts_.end());
  parts_.resize(open.first_part + 3);
  if (Value extra = std::exchange(parts_.back(), none()); extra.is(Kind::Dict)) {
    for (const DictEntry& entry : dict_entries(extra)) pairs.insert(pairs.end(), {entry.key, entry.value});
  }
  for (size_t index = 0; index < pairs.size(); index += 2) {
    Reference name = pairs[index].is(Kind::Str) ? text(pairs[index]) : Reference();
    if (name && PySet_Contains(names, name.get()) > 0) parts_.insert(parts_.end(), {pairs[index], pairs[index + 1]});
  }
  open.count = parts_.size() - open.first_part;
}

// If the value is a function that a module defined, adds the module's name and the code, and returns true.
bool Decoder::add_function_parts(Value value) {
  if (!value.is(Kind::Function) || !value.is_image()) return false;
  const Function* function = view<Function>(vm_, value);
  if (!function->globals.is(Kind::Dict)) return false;
  for (const DictEntry& entry : dict_entries(function->globals)) {
    if (entry.key != vm_.name(Name::name_) || !entry.value.is_image() || !entry.value.is(Kind::Str)) continue;
    return parts_.insert(parts_.end(), {entry.value, function->code}), true;
  }
  return false;
}

// If the value is a method, adds its function (or the name of a builtin one) and its owner, and returns true.
bool Decoder::add_method_parts(Value value) {
  Value function = value.is(Kind::Method) ? view<Method>(vm_, value)->function : none();
  if (!function.is_image()) return false;
  if (function.is(Kind::Builtin)) function = view<Builtin>(vm_, function)->name;
  if (function.is(Kind::Function)) {
    const Code* code = view<Code>(vm_, view<Function>(vm_, function)->code);
    if (code->flags & Code::HIDDEN) function = code->name;
  }
  return parts_.insert(parts_.end(), {function, view<Method>(vm_, value)->self}), true;
}

// Refuses a part of open_[depth - 1]. The rebuilder is told the classes of the nearest instances that contain it.
Reference Decoder::refuse(const char* what, size_t depth) {
  constexpr size_t NEARBY = 12;
  PyObject* name = Py_None;
  Reference holders(PyList_New(0));
  size_t end = depth < open_.size() ? open_[depth].first_built : built_.size();
  for (size_t level = depth; holders && level-- && depth - level <= NEARBY;) {
    if (!open_[level].value.is(Kind::Instance) || !open_[level].begun) continue;
    if (PyList_Append(holders.get(), built_[open_[level].first_built].get()) < 0) return Reference();
    if (level + 1 == depth) name = built_[end - 1].get();
  }
  return Reference(holders ? call_method(rebuilder_, "refuse", "sOO", what, name, holders.get()) : nullptr);
}

// CPython divides the bounds by the step as it makes a range, in quadratic time.
static bool is_too_large(const Vm& vm, const Range* range) {
  auto limbs = [&](Value number) { return number.is(Kind::BigInt) ? u64(view<BigInt>(vm, number)->length) : 1; };
  return larger(limbs(range->start), limbs(range->stop)) * limbs(range->step) > 1 << 28;
}

// Either adds the decoded value to built_, or pushes it on open_ so that its parts are decoded first.
bool Decoder::visit(Value value) {
  Kind kind = value.kind();
  if (!value.is_reference()) return bool(built_.emplace_back(leaf(value)));
  if (is_dict_view(value)) {
    open_.push_back({value, parts_.size(), built_.size(), 1, Reference()});
    parts_.push_back(value.viewed_as(Kind::Dict));
    return true;
  }
  if (PyObject* met = recall(value)) return bool(built_.emplace_back(Reference::to(met)));
  if (kind <= Kind::Buffer || kind == Kind::ByteArray) {
    if (!built_.emplace_back(leaf(value))) return false;
    remember(value, built_.back().get());
    if (value.is_image()) time_.add_words(view<Object>(vm_, value)->words / 16);
    return true;
  }
  if (value.is_image() && kind >= Kind::Function) {
    if (!known_ && !(known_ = Reference(PyObject_GetAttrString(rebuilder_, "known")))) return false;
    Reference key(PyLong_FromUnsignedLong(value.offset()));
    if (PyObject* known = key ? PyDict_GetItem(known_.get(), key.get()) : nullptr)
      return bool(built_.emplace_back(Reference::to(known)));
  }
  if (Reference made; kind == Kind::Instance && numpy_value(value, made)) {
    if (made) remember(value, made.get());
    return bool(built_.emplace_back(std::move(made)));
  }
  // Without a cycle, the depth cannot exceed the number of words. The limit on parts stops a wide cycle sooner.
  constexpr u64 SPARE_PARTS = 1 << 24;
  u64 words = u64(vm_.top) + vm_.header().words;
  if (open_.size() > words || parts_.size() > 2 * words + SPARE_PARTS)
    return PyErr_Format(PyExc_ValueError, "an object that cannot change contains itself");
  Open open = {value, parts_.size(), built_.size(), 0, Reference()};
  auto add = [&](Items items) { parts_.insert(parts_.end(), items.begin(), items.end()); };
  switch (kind) {
    case Kind::List: open.begun = Reference(PyList_New(0)); [[fallthrough]];
    case Kind::Array:
    case Kind::Tuple: add(items(value)); break;
    case Kind::Range:
      if (is_too_large(vm_, view<Range>(vm_, value))) return PyErr_Format(PyExc_ValueError, "a range is too large");
      [[fallthrough]];
    case Kind::Slice: add({&view<Range>(vm_, value)->start, 3}); break;
    case Kind::Code:
      add({&view<Code>(vm_, value)->name, 3});
      parts_.push_back(small_int(view<Code>(vm_, value)->first_line));
      break;
    case Kind::Dict:
      open.begun = Reference(PyDict_New());
      for (const DictEntry& entry : dict_entries(value)) {
        if (!entry.key.is_empty()) add({&entry.key, 2});
      }
      break;
    case Kind::Set: open.begun = Reference(PySet_New(nullptr)); [[fallthrough]];
    case Kind::FrozenSet:
      for (const SetEntry& entry : members(value)) {
        if (!entry.key.is_empty()) parts_.push_back(entry.key);
      }
      break;
    case Kind::Class: {
      const Class* cls = read<Class>(vm_, value);
      add({&cls->name, 3});
      add({tuple_items(vm_, cls->mro).data + 1, tuple_items(vm_, cls->mro).length - 1});
      break;
    }
    case Kind::Instance: add_instance_parts(value); break;
    default: {
      if (add_function_parts(value) || add_method_parts(value)) break;
      const char* name = kind == Kind::Generator  ? "generator"
                         : kind == Kind::Iterator ? "iterator"
                         : kind == Kind::Cell     ? "cell"
                                                  : "function";
      return bool(built_.emplace_back(refuse(name, open_.size())));
    }
  }
  if (PyErr_Occurred()) return false;
  if (open.begun) remember(value, open.begun.get());
  open.count = parts_.size() - open.first_part;
  open_.push_back(std::move(open));
  return true;
}

// Once its class is known, an instance exists before its attributes do, so that they may refer to it.
bool Decoder::begin_instance(Open& open) {
  open.begun = Reference(call_method(rebuilder_, "begin_instance", "(O)", built_.back().get()));
  if (open.begun && PyFrozenSet_CheckExact(open.begun.get())) {
    keep_attributes(open, open.begun.get());
    open.begun = Reference::to(Py_None);
  }
  if (open.begun && open.begun.get() != Py_None) remember(open.value, open.begun.get());
  return open.begun && !PyErr_Occurred();
}

static Reference tuple_of(Reference* parts, size_t count) {
  Reference tuple(PyTuple_New(count));
  for (size_t index = 0; tuple && index < count; index++) PyTuple_SetItem(tuple.get(), index, parts[index].release());
  return tuple;
}

// Fills a set with keys, or a dict with keys and values in turn.
bool Decoder::fill(PyObject* container, const Reference* parts, size_t count, bool is_dict) {
  constexpr size_t SIMPLE_KEYS_BETWEEN_CHECKS = 64;
  for (size_t index = 0, unchecked = 0; index < count; index += 1 + is_dict) {
    PyObject* key = parts[index].get();
    bool is_simple = PyUnicode_CheckExact(key) || PyLong_CheckExact(key) || PyFloat_CheckExact(key);
    if (!is_simple && !keys_.check(key)) return false;
    if ((unchecked += is_simple ? 1 : 8) >= SIMPLE_KEYS_BETWEEN_CHECKS && (unchecked = 0, !time_.check())) return false;
    auto add = [&] {
      return is_dict ? PyDict_SetItem(container, key, parts[index + 1].get()) : PySet_Add(container, key);
    };
    if (stopping_at_exit(add) < 0) return false;
  }
  return true;
}

// Keys that the task told apart by a class's own code, or by identity, may be equal here.
static bool has_every_key(PyObject* container, size_t count) {
  if (size_t(PyObject_Size(container)) == count) return true;
  return PyErr_Format(PyExc_ValueError, "keys that differ in the task are equal without the code of their class");
}

Reference Decoder::close_instance(Open& open, Reference* parts) {
  Reference attributes(parts[2].get() == Py_None ? PyDict_New() : PyDict_Copy(parts[2].get()));
  if (!attributes || !fill(attributes.get(), parts + 3, open.count - 3, true)) return Reference();
  if (open.begun.get() == Py_None) keys_.count_frozensets();
  time_.add_instance();
  // Apart from `open` and the memo, only the instance's own parts can refer to it yet, so more references mean a cycle.
  PyObject* is_in_cycle = open.begun.get() != Py_None && Py_REFCNT(open.begun.get()) > 2 ? Py_True : Py_False;
  return Reference(call_method(rebuilder_, "finish_instance", "OOOOO", parts[0].get(), open.begun.get(), parts[1].get(),
                               attributes.get(), is_in_cycle));
}

Reference Decoder::close_function(const char* how, Reference* parts) {
  Reference found(call_method(rebuilder_, how, "OO", parts[0].get(), parts[1].get()));
  return found.get() == Py_None ? refuse("function", open_.size() - 1) : std::move(found);
}

Reference Decoder::close(Open& open, Reference* parts) {
  PyObject* begun = open.begun.get();
  bool done = true;
  switch (open.value.kind()) {
    case Kind::List:
      for (size_t index = 0; done && index < open.count; index++) done = PyList_Append(begun, parts[index].get()) == 0;
      break;
    case Kind::FrozenSet:
      open.begun = Reference(begun = PyFrozenSet_New(nullptr));
      if (!begun) return Reference();
      [[fallthrough]];
    case Kind::Set: done = fill(begun, parts, open.count, false) && has_every_key(begun, open.count); break;
    case Kind::Dict: done = fill(begun, parts, open.count, true) && has_every_key(begun, open.count / 2); break;
    case Kind::DictKeys: return Reference(PyObject_CallMethod(parts[0].get(), "keys", nullptr));
    case Kind::DictValues: return Reference(PyObject_CallMethod(parts[0].get(), "values", nullptr));
    case Kind::DictItems: return Reference(PyObject_CallMethod(parts[0].get(), "items", nullptr));
    case Kind::Instance: return close_instance(open, parts);
    case Kind::Function: return close_function("find_function", parts);
    case Kind::Method: return close_function("bind_method", parts);
    case Kind::Slice: return Reference(PySlice_New(parts[0].get(), parts[1].get(), parts[2].get()));
    case Kind::Class: {
      Reference ancestors = tuple_of(parts + 3, open.count - 3);
      if (!ancestors) return ancestors;
      // A task may have renamed a class of the image.
      const Class *current = read<Class>(vm_, open.value), *loaded = view<Class>(vm_, open.value);
      bool is_in_image =
          open.value.is_image() && current->module == loaded->module && current->qualname == loaded->qualname;
      return Reference(call_method(rebuilder_, "make_class", "OOOOO", parts[0].get(), parts[1].get(), parts[2].get(),
                                   ancestors.get(), is_in_image ? Py_True : Py_False));
    }
    default: {
      Reference tuple = tuple_of(parts, open.count);
      if (tuple && open.value.is(Kind::Range))
        return Reference(PyObject_CallObject(reinterpret_cast<PyObject*>(&PyRange_Type), tuple.get()));
      return tuple;
    }
  }
  return done ? std::move(open.begun) : Reference();
}

Reference Decoder::close_and_check(Open& open) {
  Reference* parts = built_.data() + open.first_built;
  Kind kind = open.value.kind();
  bool is_sequence = kind == Kind::List || kind == Kind::Tuple;
  if (!is_sequence && !time_.check()) return Reference();
  if (open.value.is_image()) time_.add_words(4 * open.count);
  u32 depth = freeing_.depth_of(parts, open.count);
  Reference object = close(open, parts);
  bool may_be_unguarded = kind == Kind::Instance || kind == Kind::Slice || kind == Kind::Method;
  return object && (depth || may_be_unguarded) && !freeing_.check(object.get(), depth) ? Reference()
                                                                                       : std::move(object);
}

Reference Decoder::decode(Value value, u64 steps) {
  if (!value.is_reference()) return leaf(value);
  time_.begin(vm_.top, steps), keys_.begin(steps), freeing_.begin();
  // The time of CPython's cycle collector depends on the caller's other data, so it must not count against the result.
  bool collected = PyGC_Disable();
  Reference graph = decode_graph(value);
  if (collected) PyGC_Enable();
  return graph;
}

Reference Decoder::decode_graph(Value value) {
  open_.clear(), parts_.clear(), built_.clear();
  if (!visit(value)) return Reference();
  while (!open_.empty()) {
    Open& open = open_.back();
    size_t done = built_.size() - open.first_built;
    if (done == 1 && open.value.is(Kind::Instance) && !open.begun && !begin_instance(open)) return Reference();
    if (done < open.count) {
      if (!visit(parts_[open.first_part + done])) return Reference();
      continue;
    }
    // A tuple in a cycle is visited again from within, and that visit builds it first. A dict view has the same offset
    // as its dict, so it must not be looked up in the memo.
    bool was_begun = (open.begun && open.begun.get() != Py_None) || is_dict_view(open.value);
    PyObject* met = was_begun ? nullptr : recall(open.value);
    Reference object = met ? Reference::to(met) : close_and_check(open);
    if (!object) return object;
    // An instance may have been replaced as it was finished.
    if (!met && (!was_begun || open.value.is(Kind::Instance))) remember(open.value, object.get());
    parts_.resize(open.first_part), built_.resize(open.first_built);
    built_.push_back(std::move(object));
    open_.pop_back();
  }
  return std::move(built_.back());
}

}  // namespace snek
