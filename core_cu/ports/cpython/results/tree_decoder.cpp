#include "ports/cpython/results/tree_decoder.h"

#include <algorithm>

#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/containers/dict.h"
#include "objects/containers/set.h"
#include "objects/numbers/number.h"
#include "ports/cpython/inputs/host_layout.h"

namespace snek {

constexpr u64 GOLDEN_RATIO = 0x9e3779b97f4a7c15;

// Stands in the memo for an object whose parts are being made. No object on the heap decodes to it.
static PyObject* unfinished() { return Py_Ellipsis; }

TreeDecoder::TreeDecoder(const u64* image, PyObject* rebuilder, u64 count)
    : rebuilder_(rebuilder), count_(count), general_(image, rebuilder), ints_(count > 1 << 18 ? CACHED_INTS : 0) {
  vm_.image = image;
}

void TreeDecoder::forget() {
  for (u32 offset : offsets_) {
    if (PyObject* made = std::exchange(made_[offset], nullptr); made != unfinished()) Py_XDECREF(made);
  }
  offsets_.clear();
}

Decoder& TreeDecoder::general() {
  if (!std::exchange(general_has_heap_, true)) general_.set_heap(vm_.heap, vm_.top, vm_.copies);
  return general_;
}

Reference TreeDecoder::decode(const PackedResult* packed, Value field, u64 steps) {
  vm_.heap = reinterpret_cast<u64*>(const_cast<PackedResult*>(packed)), vm_.top = u32(packed->words);
  vm_.copies = packed->copies, vm_.dirty = packed->copies.is_none() ? 0 : ~u64(0);
  general_has_heap_ = false, unchecked_calls_ = 0;
  // Clearing large caches would take longer than decoding a small value.
  if (!cache_bits_) cache_bits_ = count_ * vm_.top > 1024 ? 10 : 4;
  if (vm_.top > capacity_) {
    made_.reset(static_cast<PyObject**>(calloc(vm_.top, sizeof(PyObject*))));
    capacity_ = made_ ? vm_.top : 0;
    if (!made_) throw std::bad_alloc();
  }
  time_.begin(vm_.top, steps);
  Reference tree(part(field, 0, false));
  forget();
  return tree || PyErr_Occurred() ? std::move(tree) : general().decode(field, steps);
}

PyObject* TreeDecoder::immediate(Value value) {
  if (value.is_tagged_float()) return PyFloat_FromDouble(value.as_tagged_float());
  if (value.is_none()) return Py_NewRef(Py_None);
  if (value.is(Kind::Bool)) return Py_NewRef(value.as_bool() ? Py_True : Py_False);
  if (!value.is_int()) return general_.decode(value).release();
  u64 place = value.as_int() + CACHED_INTS / 2;
  if (place >= ints_.size()) return PyLong_FromLongLong(value.as_int());
  if (!ints_[place]) ints_[place] = Reference(PyLong_FromLongLong(value.as_int()));
  return Py_XNewRef(ints_[place].get());
}

// Hashing a key takes time in proportion to its size only if it shares no parts, but for strings, which keep their
// hash.
PyObject* TreeDecoder::part(Value value, u32 depth, bool in_key) {
  if (!value.is_reference()) return immediate(value);
  bool may_be_shared = !in_key || value.is(Kind::Str) || value.is(Kind::Bytes) || value == empty_tuple();
  if (value.is_image()) return may_be_shared ? constant(value) : nullptr;
  if (depth == DEEPEST || is_dict_view(value)) return nullptr;
  PyObject*& made = made_[value.offset()];
  if (made) return made != unfinished() && may_be_shared ? Py_NewRef(made) : nullptr;
  offsets_.push_back(value.offset());
  made = unfinished();
  return Py_XNewRef(made = object(value, depth + 1, in_key));
}

// Whether this object of the image decodes to one that cannot change, so that all results may share it.
bool TreeDecoder::is_constant(Value value, u32 depth) {
  constexpr u32 LONGEST_TUPLE = 16, DEEPEST_CONSTANT = 3;
  if (value.is(Kind::Tuple)) {
    Items items = tuple_items(vm_, value);
    return items.length <= LONGEST_TUPLE && std::all_of(items.begin(), items.end(), is_plain_or_private);
  }
  if (!value.is(Kind::Instance)) return value.kind() <= Kind::Bytes || value.is(Kind::Class);
  // A task can assign to the private slots of a date and the like.
  const Instance* instance = view<Instance>(vm_, value);
  if (depth == DEEPEST_CONSTANT || read<Instance>(vm_, value) != instance || !has_maker(value)) return false;
  const Value* end = instance->slots() + (instance->words - WORDS_OF<Instance>);
  return std::all_of(instance->slots(), end, [&](Value slot) { return is_constant(slot, depth + 1); });
}

bool TreeDecoder::has_maker(Value instance) {
  Value cls = view<Instance>(vm_, instance)->cls;
  const Form* form = cls.is_image() ? form_of(cls) : nullptr;
  return form && form->maker;
}

// An object of the image that is constant, or that is one of the caller's own, such as an enum member.
PyObject* TreeDecoder::constant(Value value) {
  if (Reference made; number_in_scalar(vm_, value) != value && general().numpy_value(value, made))
    return made.release();
  constants_.resize(1 << cache_bits_);
  Constant& cached = constants_[value.offset() * GOLDEN_RATIO >> (64 - cache_bits_)];
  bool may_be_changed = value.is(Kind::Instance) && !vm_.copies.is_none();
  if (cached.value == value && (!may_be_changed || cached.is_known || is_constant(value)))
    return Py_NewRef(cached.object.get());
  Reference object;
  if (value.kind() >= Kind::Function && value.kind() <= Kind::Instance) {
    Reference known(PyObject_GetAttrString(rebuilder_, "known")), offset(PyLong_FromUnsignedLong(value.offset()));
    if (!known || !offset) return nullptr;
    object = Reference::to(PyDict_GetItem(known.get(), offset.get()));
  }
  bool is_known = bool(object);
  if (!is_known && is_constant(value)) object = general().decode(value);
  if (object) cached = {value, Reference::to(object.get()), is_known};
  return object.release();
}

PyObject* TreeDecoder::object(Value value, u32 depth, bool in_key) {
  switch (value.kind()) {
    case Kind::Str: return decode_str(text_of(vm_, value));
    case Kind::Bytes: {
      Text bytes = text_of(vm_, value);
      return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data), bytes.length);
    }
    case Kind::BoxedFloat: return PyFloat_FromDouble(float_of(vm_, value));
    case Kind::BigInt: return decode_big_int(view<BigInt>(vm_, value));
    case Kind::ByteArray: return general().decode(value).release();
    case Kind::List:
    case Kind::Tuple: return sequence(value, depth, in_key);
    case Kind::Dict: return dict(value, depth);
    case Kind::Set:
    case Kind::FrozenSet: return set(value, depth);
    case Kind::Instance: return instance(value, depth, in_key);
    default: return nullptr;
  }
}

PyObject* TreeDecoder::sequence(Value value, u32 depth, bool in_key) {
  Items items = items_of(vm_, value);
  bool is_list = value.is(Kind::List), holds_containers = false;
  Reference made(is_list ? PyList_New(items.length) : PyTuple_New(items.length));
  if (!made) return nullptr;
  for (u32 index = 0; index < items.length; index++) {
    Value item = items[index];
    PyObject* object = item.is_reference() ? part(item, depth, in_key) : immediate(item);
    if (!object) return nullptr;
    if (item.is_reference() && !is_list)
      holds_containers |= item.is(Kind::Tuple) ? PyObject_GC_IsTracked(object) : item.kind() > Kind::Bytes;
    is_list ? PyList_SetItem(made.get(), index, object) : PyTuple_SetItem(made.get(), index, object);
  }
  // CPython's cycle collector would visit such a tuple only to do this.
  if (!is_list && items.length && !holds_containers) PyObject_GC_UnTrack(made.get());
  return made.release();
}

// Call it before each piece of work that may be slow.
bool TreeDecoder::has_time() {
  constexpr u32 CALLS_BETWEEN_CHECKS = 64;
  return ++unchecked_calls_ % CALLS_BETWEEN_CHECKS || time_.check();
}

Reference TreeDecoder::key(Value value, u32 depth) {
  return Reference(has_time() ? part(value, depth, true) : nullptr);
}

// A sequence of keys gets a template when it is seen for the second time.
const TreeDecoder::Template* TreeDecoder::template_for(Value dict) {
  constexpr u32 MAX_KEYS = 1024, MAX_TEMPLATES = 256;
  DictEntries entries = entries_of(vm_, dict);
  if (!entries.used || entries.used > MAX_KEYS) return nullptr;
  auto is_identical = [&](const DictEntry& entry, const auto& known) {
    return entry.key.is(Kind::Str) && view<Str>(vm_, entry.key) == known.first;
  };
  const Template* last = last_template_;
  if (last && std::equal(entries.begin(), entries.end(), last->keys.begin(), last->keys.end(), is_identical))
    return last;
  u64 hash = 0;
  for (const DictEntry& entry : entries) {
    if (!entry.key.is(Kind::Str) || view<Str>(vm_, entry.key)->length >= Str::SHORTEST_PREFIX) return nullptr;
    hash = (hash + entry.hash.bits + 1) * GOLDEN_RATIO;
  }
  key_hashes_.resize(1 << cache_bits_);
  if (std::exchange(key_hashes_[hash >> (64 - cache_bits_)], hash) != hash) return nullptr;
  if (auto found = templates_.find(hash); found != templates_.end()) {
    auto is_same = [&](const DictEntry& entry, const auto& known) {
      const Str* text = view<Str>(vm_, entry.key);
      return text == known.first || contents_match(text, known.first);
    };
    const auto& keys = found->second.keys;
    bool matches = std::equal(entries.begin(), entries.end(), keys.begin(), keys.end(), is_same);
    return matches ? last_template_ = &found->second : nullptr;
  }
  if (templates_.size() == MAX_TEMPLATES) return nullptr;
  Template made = {Reference(PyDict_New()), {}};
  for (const DictEntry& entry : entries) {
    Reference name(made.dict ? part(entry.key, 0, true) : nullptr);
    if (!name || PyDict_SetItem(made.dict.get(), name.get(), Py_None) < 0) return nullptr;
    made.keys.emplace_back(view<Str>(vm_, entry.key), std::move(name));
  }
  return &(templates_[hash] = std::move(made));
}

// A value that refers to no other object is stored straight into its entry. Any other goes through CPython, which
// decides whether its cycle collector must track the dict.
PyObject* TreeDecoder::filled_template(const Template& known, Value dict, u32 depth) {
  DictEntries entries = entries_of(vm_, dict);
  Reference made(PyDict_Copy(known.dict.get()));
  if (!made) return nullptr;
  HostDictEntry* places = host_dict_entries(made.get(), entries.used);
  for (u32 number = 0; number < entries.used; number++) {
    Value value = entries.data[number].value;
    PyObject* name = known.keys[number].second.get();
    Reference item(part(value, depth, false));
    if (!item) return nullptr;
    if (places && places[number].key == name && value.kind() <= Kind::Bytes) {
      Py_DECREF(std::exchange(places[number].value, item.release()));
    } else if (PyDict_SetItem(made.get(), name, item.get()) < 0) {
      return nullptr;
    } else if (places) {
      places = host_dict_entries(made.get(), entries.used);
    }
  }
  return made.release();
}

PyObject* TreeDecoder::dict(Value value, u32 depth) {
  if (const Template* known = template_for(value)) return filled_template(*known, value, depth);
  Reference made(PyErr_Occurred() ? nullptr : PyDict_New());
  if (!made) return nullptr;
  u32 count = 0;
  for (const DictEntry& entry : entries_of(vm_, value)) {
    if (entry.key.is_empty()) continue;
    Reference name = key(entry.key, depth);
    Reference item(name ? part(entry.value, depth, false) : nullptr);
    if (!item || PyDict_SetItem(made.get(), name.get(), item.get()) < 0) return nullptr;
    count++;
  }
  return PyDict_Size(made.get()) == count ? made.release() : nullptr;
}

PyObject* TreeDecoder::set(Value value, u32 depth) {
  Reference made(value.is(Kind::Set) ? PySet_New(nullptr) : PyFrozenSet_New(nullptr));
  if (!made) return nullptr;
  for (const SetEntry& entry : set_entries(vm_, value)) {
    if (entry.key.is_empty()) continue;
    Reference member = key(entry.key, depth);
    if (!member || PySet_Add(made.get(), member.get()) < 0) return nullptr;
  }
  return PySet_Size(made.get()) == view<Set>(vm_, value)->count ? made.release() : nullptr;
}

// Finds the place of each named slot. False unless they are exactly those that the class's instances have.
static bool find_slots(const Vm& vm, const Class* cls, PyObject* names, std::vector<u32>& places) {
  if (cls->slot_names.is_none() || cls->flags & Class::HAS_DICT || cls->slot_count != PyTuple_Size(names)) return false;
  Items slots = tuple_items(vm, cls->slot_names);
  for (u32 index = 0; index < cls->slot_count; index++) {
    const char* name = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(names, index), nullptr);
    const Value* found = std::find_if(slots.begin(), slots.end(), [&](Value slot) {
      return slot.is(Kind::Str) && text_equals(text_of(vm, slot), name);
    });
    if (found == slots.end()) return false;
    places.push_back(u32(found - slots.begin()));
  }
  return true;
}

const TreeDecoder::Form* TreeDecoder::form_of(Value cls) {
  if (auto found = forms_.find(cls.offset()); found != forms_.end()) return &found->second;
  Form form;
  form.cls = general().decode(cls);
  Reference answer(form.cls ? call_method(rebuilder_, "direct_form", "(O)", form.cls.get()) : nullptr);
  if (!answer) return nullptr;
  if (answer.get() != Py_None) {
    form.names = Reference::to(PyTuple_GetItem(answer.get(), 1));
    (PyTuple_Check(form.names.get()) ? form.maker : form.base) = Reference::to(PyTuple_GetItem(answer.get(), 0));
  }
  if (form.maker && !find_slots(vm_, view<Class>(vm_, cls), form.names.get(), form.slots)) form.maker = Reference();
  return &(forms_[cls.offset()] = std::move(form));
}

bool TreeDecoder::set_attribute(PyObject* instance, const Form& form, Value name, Value value, u32 depth) {
  Reference text = name.is(Kind::Str) ? key(name, depth) : Reference();
  Reference item(text && PySet_Contains(form.names.get(), text.get()) == 0 ? part(value, depth, false) : nullptr);
  return item && PyObject_GenericSetAttr(instance, text.get(), item.get()) == 0;
}

// Calls base.__new__(cls), with the payload if there is one. A dict gets its payload afterwards.
static Reference allocate_host_instance(PyObject* cls, PyObject* base, PyObject* payload) {
  auto make = reinterpret_cast<newfunc>(PyType_GetSlot(reinterpret_cast<PyTypeObject*>(base), Py_tp_new));
  bool is_dict = base == reinterpret_cast<PyObject*>(&PyDict_Type);
  Reference arguments(payload && !is_dict ? PyTuple_Pack(1, payload) : PyTuple_New(0));
  Reference made(arguments ? make(reinterpret_cast<PyTypeObject*>(cls), arguments.get(), nullptr) : nullptr);
  return made && is_dict && PyDict_Update(made.get(), payload) < 0 ? Reference() : std::move(made);
}

PyObject* TreeDecoder::immutable_value(const Instance* source, const Form& form, u32 depth) {
  time_.add_instance();
  bool is_usual = source->words == WORDS_OF<Instance> + form.slots.size() && source->extra.is_int();
  Reference arguments(is_usual && has_time() ? PyTuple_New(1 + form.slots.size()) : nullptr);
  if (!arguments) return nullptr;
  PyTuple_SetItem(arguments.get(), 0, Py_NewRef(form.cls.get()));
  for (size_t index = 0; index < form.slots.size(); index++) {
    Value slot = source->slots()[form.slots[index]];
    bool is_simple = slot.is(Kind::Instance) ? has_maker(slot) : slot.kind() <= Kind::Str && !slot.is_empty();
    PyObject* argument = is_simple ? part(slot, depth, false) : nullptr;
    if (!argument) return nullptr;
    PyTuple_SetItem(arguments.get(), 1 + index, argument);
  }
  return stopping_at_exit([&] { return PyObject_CallObject(form.maker.get(), arguments.get()); });
}

PyObject* TreeDecoder::instance(Value value, u32 depth, bool in_key) {
  if (Reference made; number_in_scalar(vm_, value) != value && general().numpy_value(value, made))
    return made.release();
  const Instance* source = view<Instance>(vm_, value);
  const Form* form = source->cls.is_image() ? form_of(source->cls) : nullptr;
  if (form && form->maker) return immutable_value(source, *form, depth);
  if (!form || !form->base || in_key) return nullptr;
  const Class* cls = read<Class>(vm_, source->cls);
  bool has_payload = cls->flags & Class::HAS_PAYLOAD;
  Reference payload(has_payload ? part(source->slots()[0], depth, false) : nullptr);
  PyTypeObject* base = payload ? Py_TYPE(payload.get()) : has_payload ? nullptr : &PyBaseObject_Type;
  if (form->base.get() != reinterpret_cast<PyObject*>(base)) return nullptr;
  Reference made = allocate_host_instance(form->cls.get(), form->base.get(), payload.get());
  if (!made) return nullptr;
  if (!source->extra.is_int()) {
    if (!source->extra.is_private(Kind::Dict)) return nullptr;
    for (const DictEntry& entry : entries_of(vm_, source->extra)) {
      if (!entry.key.is_empty() && !set_attribute(made.get(), *form, entry.key, entry.value, depth)) return nullptr;
    }
  }
  Items names = tuple_items(vm_, cls->slot_names);
  auto copy_slot = [&](u32 slot) {
    return source->slots()[slot].is_empty() ||
           set_attribute(made.get(), *form, names[slot], source->slots()[slot], depth);
  };
  for (u32 slot = has_payload; slot < cls->member_count; slot++) {
    if (!copy_slot(slot)) return nullptr;
  }
  u16 slots[MAX_DICT_SLOTS];
  return std::all_of(slots, slots + assigned_slots(source, cls, slots), copy_slot) ? made.release() : nullptr;
}

}  // namespace snek
