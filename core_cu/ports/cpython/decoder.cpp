#include "ports/cpython/decoder.h"

#include "objects/class.h"
#include "objects/dict.h"
#include "objects/number.h"
#include "objects/sequence.h"
#include "objects/set.h"

namespace snek {

Decoder::Decoder(const u64* image, PyObject* rebuilder) : rebuilder_(rebuilder) { vm_.image = image; }

void Decoder::forget_private_objects() {
  for (u32 offset : remembered_) Py_CLEAR(private_objects_[offset]);
  remembered_.clear();
}

void Decoder::glance_at(const u64* heap, u64 words, Value copies) {
  vm_.heap = const_cast<u64*>(heap), vm_.top = u32(words), vm_.copies = copies;
  vm_.dirty = copies.is_none() ? 0 : ~u64(0);
}

void Decoder::look_at(const u64* heap, u64 words, Value copies) {
  glance_at(heap, words, copies);
  forget_private_objects();
  if (vm_.top > private_capacity_) {
    private_objects_.reset(static_cast<PyObject**>(calloc(vm_.top, sizeof(PyObject*))));
    private_capacity_ = private_objects_ ? vm_.top : 0;
    if (!private_objects_) throw std::bad_alloc();
  }
  if (!image_objects_.empty()) image_objects_.clear();
}

// Strings and classes of the image serve every result; anything else must be each result's own.
static bool is_constant(Value value) {
  return value.kind() <= Kind::Bytes || value.is(Kind::Class) || value.is(Kind::Code);
}

std::unordered_map<u32, Reference>& Decoder::map_for(Value value) {
  return value.is_private() ? glanced_objects_ : is_constant(value) ? image_constants_ : image_objects_;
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

Reference Decoder::text(Value value) {
  Text text = value.is(Kind::Buffer) ? Text{view<Buffer>(vm_, value)->data(), u32(view<Buffer>(vm_, value)->size()), 0}
                                     : any_text_of(vm_, value);
  const char* data = reinterpret_cast<const char*>(text.data);
  if (value.is(Kind::ByteArray)) return Reference(PyByteArray_FromStringAndSize(data, text.length));
  if (!value.is(Kind::Str)) return Reference(PyBytes_FromStringAndSize(data, text.length));
  if (!text.wide) return Reference(PyUnicode_DecodeLatin1(data, text.length, nullptr));
  int little_endian = -1;
  return Reference(PyUnicode_DecodeUTF32(data, Py_ssize_t(text.length) * 4, "surrogatepass", &little_endian));
}

static Reference decode_big_int(const BigInt* number) {
  PyObject* type = reinterpret_cast<PyObject*>(&PyLong_Type);
  Reference bytes(
      PyBytes_FromStringAndSize(reinterpret_cast<const char*>(number->limbs()), Py_ssize_t(number->length) * 4));
  Reference magnitude(bytes ? PyObject_CallMethod(type, "from_bytes", "Os", bytes.get(), "little") : nullptr);
  return magnitude && number->negative ? Reference(PyNumber_Negative(magnitude.get())) : std::move(magnitude);
}

Reference Decoder::leaf(Value value) {
  switch (value.kind()) {
    case Kind::Int: return Reference(PyLong_FromLongLong(value.as_int()));
    case Kind::Float:
    case Kind::BoxedFloat: return Reference(PyFloat_FromDouble(float_of(vm_, value)));
    case Kind::Bool: return Reference::to(value.as_bool() ? Py_True : Py_False);
    case Kind::NotImplemented: return Reference::to(Py_NotImplemented);
    case Kind::Ellipsis: return Reference::to(Py_Ellipsis);
    case Kind::BigInt: return decode_big_int(view<BigInt>(vm_, value));
    case Kind::Str:
    case Kind::Bytes:
    case Kind::Buffer:
    case Kind::ByteArray: return text(value);
    default: return Reference::to(Py_None);
  }
}

// The class, the payload, the __dict__ or None, and then the name and the value of each slot that is set.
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

bool Decoder::refuse(const char* what) {
  bool is_attribute =
      !open_.empty() && open_.back().value.is(Kind::Instance) && built_.size() > open_.back().first_built;
  PyObject* name = is_attribute ? built_.back().get() : Py_None;
  return bool(built_.emplace_back(call_method(rebuilder_, "refuse", "sO", what, name)));
}

INLINE bool hashes_its_parts(Value value) { return value.is(Kind::Tuple) || value.is(Kind::Slice); }

// CPython hashes by recursion, with no guard on its stack.
bool Decoder::check_key(Value key) {
  constexpr u32 DEEPEST_KEY = 5000;
  std::vector<std::pair<Value, u32>> waiting;
  for (u32 depth = 0; depth < DEEPEST_KEY; waiting.pop_back()) {
    for (Value part : key.is(Kind::Tuple) ? tuple_items(vm_, key) : Items{&view<Slice>(vm_, key)->start, 3}) {
      if (hashes_its_parts(part)) waiting.emplace_back(part, depth + 1);
    }
    if (waiting.empty()) return true;
    key = waiting.back().first, depth = waiting.back().second;
  }
  return PyErr_Format(PyExc_ValueError, "a key is nested more than %u deep", DEEPEST_KEY);
}

// Either adds the value's object to built_, or opens it.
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
    return true;
  }
  if (value.is_image() && kind >= Kind::Function) {
    if (!known_ && !(known_ = Reference(PyObject_GetAttrString(rebuilder_, "known")))) return false;
    Reference key(PyLong_FromUnsignedLong(value.offset()));
    if (PyObject* known = key ? PyDict_GetItem(known_.get(), key.get()) : nullptr)
      return bool(built_.emplace_back(Reference::to(known)));
  }
  // Without cycles, nothing can lie deeper than there are words. A wide cycle must be stopped sooner.
  constexpr u64 SPARE_PARTS = 1 << 24;
  u64 words = u64(vm_.top) + vm_.header().words;
  if (open_.size() > words || parts_.size() > 2 * words + SPARE_PARTS)
    return PyErr_Format(PyExc_ValueError, "an object that cannot change contains itself");
  Open open = {value, parts_.size(), built_.size(), 0, Reference()};
  auto add = [&](Items items) { parts_.insert(parts_.end(), items.begin(), items.end()); };
  switch (kind) {
    case Kind::List: open.begun = Reference(PyList_New(0)); [[fallthrough]];
    case Kind::Array:
    case Kind::Tuple: add(items_of(vm_, value)); break;
    case Kind::Range:
    case Kind::Slice: add({&view<Range>(vm_, value)->start, 3}); break;
    case Kind::Code: add({&view<Code>(vm_, value)->name, 3}); break;
    case Kind::Dict:
      open.begun = Reference(PyDict_New());
      for (const DictEntry& entry : entries_of(vm_, value)) {
        if (hashes_its_parts(entry.key) && !check_key(entry.key)) return false;
        if (!entry.key.is_empty()) add({&entry.key, 2});
      }
      break;
    case Kind::Set: open.begun = Reference(PySet_New(nullptr)); [[fallthrough]];
    case Kind::FrozenSet:
      for (const SetEntry& entry : set_entries(vm_, value)) {
        if (hashes_its_parts(entry.key) && !check_key(entry.key)) return false;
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
      const char* name = kind == Kind::Generator  ? "generator"
                         : kind == Kind::Iterator ? "iterator"
                         : kind == Kind::Cell     ? "cell"
                                                  : "function";
      return refuse(name);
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
  if (open.begun && open.begun.get() != Py_None) remember(open.value, open.begun.get());
  return bool(open.begun);
}

static Reference tuple_of(Reference* parts, size_t count) {
  Reference tuple(PyTuple_New(count));
  for (size_t index = 0; tuple && index < count; index++) PyTuple_SetItem(tuple.get(), index, parts[index].release());
  return tuple;
}

static bool fill_dict(PyObject* dict, const Reference* parts, size_t count) {
  for (size_t index = 0; index < count; index += 2) {
    if (PyDict_SetItem(dict, parts[index].get(), parts[index + 1].get()) < 0) return false;
  }
  return true;
}

Reference Decoder::close_instance(Open& open, Reference* parts) {
  Reference attributes(parts[2].get() == Py_None ? PyDict_New() : PyDict_Copy(parts[2].get()));
  if (!attributes || !fill_dict(attributes.get(), parts + 3, open.count - 3)) return Reference();
  return Reference(call_method(rebuilder_, "finish_instance", "OOOO", parts[0].get(), open.begun.get(), parts[1].get(),
                               attributes.get()));
}

Reference Decoder::close(Open& open, Reference* parts) {
  PyObject* begun = open.begun.get();
  bool done = true;
  switch (open.value.kind()) {
    case Kind::List:
      for (size_t index = 0; done && index < open.count; index++) done = PyList_Append(begun, parts[index].get()) == 0;
      break;
    case Kind::Set:
      for (size_t index = 0; done && index < open.count; index++) done = PySet_Add(begun, parts[index].get()) == 0;
      break;
    case Kind::Dict: done = fill_dict(begun, parts, open.count); break;
    case Kind::DictKeys: return Reference(PyObject_CallMethod(parts[0].get(), "keys", nullptr));
    case Kind::DictValues: return Reference(PyObject_CallMethod(parts[0].get(), "values", nullptr));
    case Kind::DictItems: return Reference(PyObject_CallMethod(parts[0].get(), "items", nullptr));
    case Kind::Instance: return close_instance(open, parts);
    case Kind::Slice:
      return Reference(call_method(rebuilder_, "make_slice", "OOO", parts[0].get(), parts[1].get(), parts[2].get()));
    case Kind::Class: {
      Reference ancestors = tuple_of(parts + 3, open.count - 3);
      if (!ancestors) return ancestors;
      return Reference(call_method(rebuilder_, "make_class", "OOOO", parts[0].get(), parts[1].get(), parts[2].get(),
                                   ancestors.get()));
    }
    default: {
      Reference tuple = tuple_of(parts, open.count);
      if (tuple && open.value.is(Kind::FrozenSet)) return Reference(PyFrozenSet_New(tuple.get()));
      if (tuple && open.value.is(Kind::Range))
        return Reference(PyObject_CallObject(reinterpret_cast<PyObject*>(&PyRange_Type), tuple.get()));
      return tuple;
    }
  }
  return done ? std::move(open.begun) : Reference();
}

Reference Decoder::small_sequence(Value value, u32 depth) {
  Items items = items_of(vm_, value);
  bool is_list = value.is(Kind::List), holds_containers = false;
  Reference sequence(is_list ? PyList_New(items.length) : PyTuple_New(items.length));
  for (u32 index = 0; sequence && index < items.length; index++) {
    PyObject* item = items[index].is_int() ? PyLong_FromLongLong(items[index].as_int())
                                           : small_tree(items[index], depth + 1).release();
    if (!item) return Reference();
    holds_containers |= items[index].is(Kind::Tuple) ? PyObject_GC_IsTracked(item) : items[index].kind() > Kind::Bytes;
    (is_list ? PyList_SetItem : PyTuple_SetItem)(sequence.get(), index, item);
  }
  // CPython's cycle collector would visit such a tuple only to do this.
  if (sequence && !is_list && items.length && !holds_containers) PyObject_GC_UnTrack(sequence.get());
  return sequence;
}

// Most results are small trees of lists, tuples and dicts, which need no memo. Null, with no exception, for any other.
Reference Decoder::small_tree(Value value, u32 depth) {
  if (!value.is_reference()) return leaf(value);
  if (value.is_image()) {
    if (value == empty_tuple()) return Reference(PyTuple_New(0));
    return value.kind() <= Kind::Bytes ? Reference::to(recall(value)) : Reference();
  }
  if (depth == SMALL_DEPTH || met_[value.offset()]) return Reference();
  met_[value.offset()] = true;
  if (value.kind() <= Kind::Bytes) return leaf(value);
  if (value.is(Kind::List) || value.is(Kind::Tuple)) return small_sequence(value, depth);
  Reference dict(value.is(Kind::Dict) ? PyDict_New() : nullptr);
  if (!dict) return dict;
  for (const DictEntry& entry : entries_of(vm_, value)) {
    if (entry.key.is_empty()) continue;
    Reference key = small_tree(entry.key, depth + 1), item = key ? small_tree(entry.value, depth + 1) : Reference();
    if (!item || PyDict_SetItem(dict.get(), key.get(), item.get()) < 0) return Reference();
  }
  return dict;
}

Reference Decoder::decode(Value value) {
  if (!value.is_reference()) return leaf(value);
  if (vm_.top <= SMALL_WORDS) {
    met_.reset();
    Reference tree = small_tree(value, 0);
    if (tree || PyErr_Occurred()) return tree;
  }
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
    // A cycle through a tuple reaches it again, and completes it first. A view has the offset of its dict.
    bool was_begun = (open.begun && open.begun.get() != Py_None) || is_dict_view(open.value);
    PyObject* met = was_begun ? nullptr : recall(open.value);
    Reference object = met ? Reference::to(met) : close(open, built_.data() + open.first_built);
    if (!object) return object;
    if (!met && !was_begun) remember(open.value, object.get());
    parts_.resize(open.first_part), built_.resize(open.first_built);
    built_.push_back(std::move(object));
    open_.pop_back();
  }
  return std::move(built_.back());
}

}  // namespace snek
