#include "ports/cpython/inputs/encoder.h"

#include <algorithm>

#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/probe.h"
#include "objects/containers/sequence.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"
#include "ports/cpython/inputs/host_layout.h"
#include "vm/protocols/attributes.h"

namespace snek {

#define PYTHON(call)            \
  ({                            \
    auto* made_ = (call);       \
    if (!made_) return error(); \
    made_;                      \
  })

constexpr u32 LONGEST_QUICKER_TO_COPY = 32;  // of a string, than to look up

static Value encode_int(Vm& vm, PyObject* object, bool is_concurrent) {
  int overflow;
  i64 number = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (!overflow) return make_int(vm, number);
  if (is_concurrent) return defer();
  // The stable interface writes a long number in linear time only as text, such as -0x1f.
  Reference text(PYTHON(PyNumber_ToBase(object, 16)));
  Py_ssize_t length;
  const char* digits = PYTHON(PyUnicode_AsUTF8AndSize(text.get(), &length));
  size_t count = length - (overflow < 0 ? 3 : 2);
  std::vector<u8> bytes((count + 1) / 2);
  for (size_t place = 0; place < count; place++) {
    char digit = digits[length - 1 - place];
    bytes[place / 2] |= (digit <= '9' ? digit - '0' : digit - 'a' + 10) << place % 2 * 4;
  }
  return integer_from_magnitude(vm, bytes.data(), bytes.size(), overflow < 0);
}

static Value text_from(Vm& vm, Kind kind, const char* data, Py_ssize_t length) {
  if (kind == Kind::Str && length <= 1) return make_str(vm, Text{reinterpret_cast<const u8*>(data), u32(length), 0});
  Str* text = NEED(allocate_text(vm, kind, length, false));
  memcpy(text->data(), data, length);
  return reference_to(vm, text, kind);
}

// CPython, too, uses wide characters only for a text that needs them.
template <class Character>
static Value wide_text_from(Vm& vm, HostText source) {
  Str* text = NEED(allocate_text(vm, Kind::Str, source.length, true));
  std::copy_n(reinterpret_cast<const Character*>(source.data), source.length, reinterpret_cast<u32*>(text->data()));
  return reference_to(vm, text, Kind::Str);
}

Value Encoder::encode_str(Vm& vm, PyObject* object) {
  if (HostText text = host_text(object); text.data) {
    if (text.width == 1 || !text.length)
      return text_from(vm, Kind::Str, reinterpret_cast<const char*>(text.data), text.length);
    return text.width == 2 ? wide_text_from<u16>(vm, text) : wide_text_from<u32>(vm, text);
  }
  if (is_concurrent_) return defer();
  Py_ssize_t length = PyUnicode_GetLength(object), size = 0;
  const char* utf8 = PyUnicode_AsUTF8AndSize(object, &size);
  if (utf8 && size == length) return text_from(vm, Kind::Str, utf8, length);
  PyErr_Clear();
  std::vector<Py_UCS4> characters(length);
  PYTHON(PyUnicode_AsUCS4(object, characters.data(), length, 0));
  return make_str(vm, Text{reinterpret_cast<const u8*>(characters.data()), u32(length), 1});
}

static Value encode_bytearray(Vm& vm, PyObject* object) {
  Py_ssize_t length = PyByteArray_Size(object);
  Value storage = TRY(new_buffer(vm, length));
  memcpy(own<Buffer>(vm, storage)->data(), PyByteArray_AsString(object), length);
  ByteArray* array = NEED(allocate<ByteArray>(vm, Kind::ByteArray));
  array->length = u32(length), array->capacity = u32(own<Buffer>(vm, storage)->size()), array->storage = storage;
  return reference_to(vm, array, Kind::ByteArray);
}

static Value encode_complex(Vm& vm, PyObject* object) {
  Value real = TRY(make_float(vm, PyComplex_RealAsDouble(object)));
  Value imaginary = TRY(make_float(vm, PyComplex_ImagAsDouble(object)));
  Value number = TRY(new_instance(vm, vm.type(Type::Complex)));
  own<Instance>(vm, number)->slots()[0] = real, own<Instance>(vm, number)->slots()[1] = imaginary;
  return number;
}

static Value look_up(PyObject* table, PyObject* object) {
  Reference key(PYTHON(PyLong_FromVoidPtr(object)));
  PyObject* bits = PyDict_GetItem(table, key.get());
  return bits ? Value{PyLong_AsUnsignedLongLong(bits)} : empty();
}

PyObject* Encoder::keep(PyObject* owned) { return kept_.emplace_back(owned).get(); }

Value Encoder::open_sequence(Vm& vm, PyObject* object, bool is_list) {
  Py_ssize_t length = is_list ? PyList_Size(object) : PyTuple_Size(object);
  if (length == 0) return is_list ? new_list(vm) : empty_tuple();
  Kind kind = is_list ? Kind::Array : Kind::Tuple;
  Tuple* items = NEED(allocate<Tuple>(vm, kind, length));
  for (Py_ssize_t index = 0; index < length; index++)
    CHECK(add(vm, is_list ? PyList_GetItem(object, index) : PyTuple_GetItem(object, index), items->items() + index));
  if (!is_list) return reference_to(vm, items, kind);
  List* list = NEED(allocate<List>(vm, Kind::List));
  list->length = list->capacity = u32(length), list->storage = reference_to(vm, items, kind);
  return reference_to(vm, list, Kind::List);
}

Value Encoder::open_mapping(Vm& vm, PyObject* dict, Value container) {
  size_t count = 2 * PyDict_Size(dict);
  Value* place = NEED(allocate_scratch<Value>(vm, count));
  fillings_.push_back({container, place, count, dict});
  PyObject *key, *value;
  for (Py_ssize_t position = 0; PyDict_Next(dict, &position, &key, &value); place += 2) {
    CHECK(add_key(vm, key, place));
    CHECK(add(vm, value, place + 1));
  }
  return container;
}

Value Encoder::open_set(Vm& vm, PyObject* object, Kind kind) {
  PyObject* members = is_layout_known() ? nullptr : PYTHON(keep(PySequence_List(object)));
  PendingFill filling = {TRY(new_set(vm, kind)), nullptr, size_t(PySet_Size(object)), object};
  Value* place = filling.items = NEED(allocate_scratch<Value>(vm, filling.count));
  (kind == Kind::Set ? fillings_ : frozen_sets_).push_back(filling);
  if (kind == Kind::FrozenSet) work_.push_back({nullptr, nullptr});
  if (members) {
    for (size_t index = 0; index < filling.count; index++) CHECK(add(vm, PyList_GetItem(members, index), place++));
  } else {
    for (const HostSet::Entry& entry : *reinterpret_cast<const HostSet*>(object)) {
      if (entry.is_live()) CHECK(add(vm, entry.key, place++));
    }
  }
  return filling.container;
}

Value Encoder::open_bounds(Vm& vm, PyObject* object, Kind kind) {
  Range* range = NEED(allocate<Range>(vm, kind));
  Value* place = &range->start;
  for (const char* name : {"start", "stop", "step"})
    CHECK(add(vm, PYTHON(keep(PyObject_GetAttrString(object, name))), place++));
  return reference_to(vm, range, kind);
}

Value Encoder::open_container(Vm& vm, PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  if (type == &PyUnicode_Type) return encode_str(vm, object);
  if (type == &PyTuple_Type || type == &PyList_Type) return open_sequence(vm, object, type == &PyList_Type);
  if (type == &PyDict_Type) return open_mapping(vm, object, TRY(new_dict(vm, u32(PyDict_Size(object)))));
  if (type == &PySet_Type || type == &PyFrozenSet_Type)
    return open_set(vm, object, type == &PySet_Type ? Kind::Set : Kind::FrozenSet);
  if (type == &PyBytes_Type) return text_from(vm, Kind::Bytes, PyBytes_AsString(object), PyBytes_Size(object));
  if (type == &PyByteArray_Type) return encode_bytearray(vm, object);
  if (type == &PyComplex_Type) return encode_complex(vm, object);
  if (is_concurrent_ && !PyTuple_Check(object)) return defer();
  if (type == &PyRange_Type || type == &PySlice_Type)
    return open_bounds(vm, object, type == &PyRange_Type ? Kind::Range : Kind::Slice);
  return open_instance(vm, object);
}

// It searches the whole of `classes`, since a lookup would need a new int for its key.
Encoder::Form Encoder::form_of(PyTypeObject* type) {
  auto [entry, fresh] = forms_.try_emplace(type);
  PyObject *id, *form;
  for (Py_ssize_t position = 0; fresh && PyDict_Next(classes_, &position, &id, &form);) {
    if (PyLong_AsVoidPtr(id) != type) continue;
    return entry->second = {{PyLong_AsUnsignedLongLong(PyTuple_GetItem(form, 0))}, PyTuple_GetItem(form, 1)};
  }
  return entry->second;
}

Value Encoder::open_instance(Vm& vm, PyObject* object) {
  auto [cls, state_of] = form_of(Py_TYPE(object));
  if (PyTuple_Check(object) && cls.is(Kind::Class) && state_of == Py_None)
    return new_instance(vm, cls, TRY(open_sequence(vm, object, false)));
  if (is_concurrent_) return defer();
  Value known = TRY(look_up(known_, object));
  if (!known.is_empty()) return known;
  if (!cls.is(Kind::Class)) return defer();
  Value instance = TRY(new_instance(vm, cls));
  if (state_of == Py_None) return open_mapping(vm, PYTHON(keep(PyObject_GenericGetDict(object, nullptr))), instance);
  PyObject* state = PYTHON(keep(call_with(state_of, object)));
  if (state == Py_None) return defer();
  PyObject* payload = PyTuple_GetItem(state, 0);
  if ((payload != Py_None) != bool(read<Class>(vm, cls)->flags & Class::HAS_PAYLOAD)) return defer();
  if (payload != Py_None) CHECK(add(vm, payload, own<Instance>(vm, instance)->slots()));
  return open_mapping(vm, PyTuple_GetItem(state, 1), instance);
}

Value Encoder::open_shared(Vm& vm, PyObject* object) {
  auto [entry, fresh] = copies_.try_emplace(object);
  return fresh ? entry->second = open_container(vm, object) : entry->second;
}

// Copies a number or a short string at once, and leaves any other object for later.
Value Encoder::add(Vm& vm, PyObject* object, Value* place) {
  PyTypeObject* type = Py_TYPE(object);
  if (type == &PyLong_Type) return *place = encode_int(vm, object, is_concurrent_);
  if (type == &PyFloat_Type) return *place = make_float(vm, PyFloat_AsDouble(object));
  if (type == &PyBool_Type) return *place = boolean(object == Py_True);
  if (object == Py_None || object == Py_Ellipsis) return *place = object == Py_None ? none() : ellipsis();
  if (type == &PyUnicode_Type) {
    size_t length = is_concurrent_ ? host_text(object).length : PyUnicode_GetLength(object);
    if (Py_REFCNT(object) == 1 || length <= LONGEST_QUICKER_TO_COPY) return *place = encode_str(vm, object);
  }
  if (const CommonParts::Entry* common = common_.find(object)) return *place = common->copy;
  // An object with one reference cannot be met twice.
  work_.push_back({object, place, Py_REFCNT(object) > 1});
  // Python code may run before the copy is complete, and another thread may then drop the object.
  if (!is_concurrent_) keep(Py_NewRef(object));
  return none();
}

// Records tend to have the same keys, and the image has those that the program names. They then take no room.
Value Encoder::add_key(Vm& vm, PyObject* key, Value* place) {
  HostText text = PyUnicode_CheckExact(key) ? host_text(key) : HostText{};
  if (!text.data || text.width != 1 || text.length > LONGEST_QUICKER_TO_COPY) return add(vm, key, place);
  Value& known = keys_[reinterpret_cast<uintptr_t>(key) * 0x9e3779b97f4a7c15 >> 58];
  if (known.is_image() && view<Str>(vm, known)->length == text.length &&
      memcmp(view<Str>(vm, known)->data(), text.data, text.length) == 0)
    return *place = known;
  u32 top = vm.top;
  *place = intern(vm, TRY(encode_str(vm, key)));
  if (place->is_image()) known = *place, vm.top = top;
  return none();
}

// Moves each member to the place that it has in the host's set, if every hash is the same on both sides.
static Value copy_places(Vm& vm, Value set, PyObject* source) {
  const HostSet* host = reinterpret_cast<const HostSet*>(source);
  Set* object = own<Set>(vm, set);
  if (!is_layout_known() || host->used != object->count) return none();
  std::unordered_multimap<i64, Value> members;
  for (const SetEntry& entry : set_entries(vm, set)) {
    if (!entry.key.is_empty()) members.emplace(entry.hash, entry.key);
  }
  Object* table = NEED(allocate<Object>(vm, Kind::SetTable, (host->mask + 1) * WORDS_OF<SetEntry>));
  for (Py_ssize_t index = 0; index <= host->mask; index++) {
    HostSet::Entry entry = host->table[index];
    SetEntry& ours = tail_of<SetEntry>(table)[index] = {entry.key ? DELETED_ENTRY : FREE_ENTRY, empty()};
    if (!entry.is_live()) continue;
    auto member = members.find(entry.hash);
    if (member == members.end()) return none();
    ours = {entry.hash, member->second};
    members.erase(member);
  }
  object->table = reference_to(vm, table, Kind::SetTable), object->mask = u32(host->mask),
  object->fill = u32(host->fill);
  return none();
}

Value Encoder::fill(Vm& vm, const PendingFill& filling) {
  Value container = filling.container;
  if (is_set(container)) {
    for (size_t index = 0; index < filling.count; index++) CHECK(set_add(vm, container, filling.items[index]));
    return copy_places(vm, container, filling.source);
  }
  for (size_t index = 0; index < filling.count; index += 2) {
    Value key = filling.items[index], value = filling.items[index + 1];
    if (key.is_private(Kind::Str)) key = intern(vm, key);
    if (container.is(Kind::Dict)) {
      CHECK(dict_set(vm, container, key, value));
    } else if (!key.is(Kind::Str) || TRY(store_in_instance(vm, container, key, value)).is_empty()) {
      return defer();
    }
  }
  return none();
}

Value Encoder::copy_all(Vm& vm, PyObject* root) {
  work_.clear(), fillings_.clear(), frozen_sets_.clear();
  if (!copies_.empty()) copies_ = {};
  Value result;
  CHECK(add(vm, root, &result));
  while (!work_.empty()) {
    Work next = work_.back();
    work_.pop_back();
    if (next.object) {
      *next.place = TRY(next.is_shared ? open_shared(vm, next.object) : open_container(vm, next.object));
    } else {
      CHECK(fill(vm, frozen_sets_.back()));
      frozen_sets_.pop_back();
    }
  }
  for (const PendingFill& filling : fillings_) CHECK(fill(vm, filling));
  return result;
}

Value Encoder::encode(Vm& vm, PyObject* root) {
  Value copy = copy_all(vm, root);
  kept_.clear();
  return copy;
}

}  // namespace snek
