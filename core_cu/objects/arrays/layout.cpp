// Opening arrays, scalars and numbers, and making new ones.
#include "objects/arrays/strided.h"
#include "objects/classes/class.h"
#include "runtime/job.h"
#include "runtime/shared_memory/bound_arrays.h"

namespace snek {

FN Value number_in_scalar(const Vm& vm, Value value) {
  arrays::Typed typed(vm, value);
  return typed.is_scalar(vm) ? typed.slot(arrays::SCALAR_VALUE) : value;
}

FN Value index_in_scalar(const Vm& vm, Value value) {
  Value number = number_in_scalar(vm, value);
  return number.is_int() || number.is(Kind::BigInt) ? number : value;
}

// A narrow float is compared with a Python float in its own precision, so its value cannot stand for it.
FN Value scalar_receiver_for(const Vm& vm, Value instance, Name method) {
  bool compares = method >= Name::lt_ && method <= Name::ge_;
  if (!compares && method != Name::hash_) return empty();
  arrays::Typed typed(vm, instance);
  if (!typed.is_scalar(vm) || (compares && is_real(typed.type) && typed.type != arrays::Element::Float64))
    return empty();
  return typed.slot(arrays::SCALAR_VALUE);
}

namespace arrays {

static FN Value open_bound(const Vm& vm, Value number, u32 size, bool writes, Storage& storage) {
  if (!vm.job || u64(number.as_int()) >= vm.job->array_count) return defer();
  const BoundArray& array = vm.job->arrays[number.as_int()];
  u32 code = array.code | 32, own_size = code == 'd' || code == 'q' ? 8 : code == 'f' || code == 'i' ? 4 : 1;
  if (code == 'h' || code == 'e') own_size = 2;
  if (!array.elements || (writes && !array.is_writable) || size != own_size) return defer();
  storage = {array.elements, array.length};
  return none();
}

FN Value open_storage(Vm& vm, const Typed& array, bool writes, Storage& storage) {
  Value data = TRY(flatten(vm, array.slot(NDARRAY_DATA)));
  u32 size = size_of(array.type);
  if (!size || data.is(Kind::List) != holds_values(array.type)) return defer();
  if (data.is(Kind::ByteArray) || data.is(Kind::List)) {
    const List* list = writes ? NEED(writable<List>(vm, data)) : read<List>(vm, data);
    Buffer* buffer = const_cast<Buffer*>(view<Buffer>(vm, list->storage));
    if (data.is(Kind::List)) return storage = {buffer->data(), list->length}, none();
    size_t first = list->length ? first_byte(list, buffer) : 0;
    storage = {buffer->data() + first, list->length >> trailing_zeros(size)};
    return first % 8 ? defer() : none();
  }
  if (data.is_int()) return open_bound(vm, data, size, writes, storage);
  if (!data.is(Kind::Bytes) || writes) return defer();
  Text bytes = text_of(vm, data);
  storage = {const_cast<u8*>(bytes.data), bytes.length / size};
  return none();
}

FN void settle_layout(Strided& layout) {
  u64 count = 1;
  bool is_contiguous = true;
  NO_UNROLL
  for (u32 axis = layout.axes; axis--;) {
    is_contiguous &= layout.shape[axis] == 1 || layout.strides[axis] == i64(count);
    count = smaller(count * layout.shape[axis], MOST_ELEMENTS + 1);
  }
  layout.count = u32(count), layout.is_contiguous = is_contiguous || !count;
}

FN void make_contiguous(Strided& layout) {
  u64 count = 1;
  NO_UNROLL
  for (u32 axis = layout.axes; axis--;) {
    layout.strides[axis] = i32(count);
    count = smaller(count * layout.shape[axis], MOST_ELEMENTS + 1);
  }
  layout.count = u32(count), layout.is_contiguous = true;
}

FN Value read_layout(const Vm& vm, const Typed& array, Strided& layout) {
  Value shape = array.slot(NDARRAY_SHAPE), strides = array.slot(NDARRAY_STRIDES), offset = array.slot(NDARRAY_OFFSET);
  if (!shape.is(Kind::Tuple) || !offset.is_int()) return defer();
  Items lengths = tuple_items(vm, shape);
  bool has_strides = strides.is(Kind::Tuple);
  if (lengths.length > MOST_AXES || (has_strides && tuple_items(vm, strides).length != lengths.length)) return defer();
  layout.axes = u8(lengths.length), layout.type = array.type, layout.dtype = array.dtype;
  layout.storage = array.slot(NDARRAY_DATA);
  u64 count = 1;
  NO_UNROLL
  for (u32 axis = lengths.length; axis--;) {
    Value length = lengths[axis], stride = has_strides ? tuple_items(vm, strides)[axis] : small_int(i32(count));
    if (!length.is_int() || u64(length.as_int()) > MOST_ELEMENTS || stride != small_int(i32(stride.as_int())))
      return defer();
    layout.shape[axis] = u32(length.as_int()), layout.strides[axis] = i32(stride.as_int());
    count = smaller(count * u64(length.as_int()), MOST_ELEMENTS + 1);
  }
  layout.count = u32(count), layout.is_contiguous = true;
  if (has_strides) settle_layout(layout);
  return small_int(offset.as_int() < 0 ? ~offset.as_int() : offset.as_int());
}

FN Value place_in_storage(Vm& vm, const Typed& array, i64 offset, bool writes, Strided& layout) {
  Storage storage;
  if (layout.count > MOST_ELEMENTS || (writes && array.slot(NDARRAY_OFFSET).as_int() < 0)) return defer();
  CHECK(open_storage(vm, array, writes, storage));
  i64 lowest = offset, highest = layout.is_contiguous ? offset + layout.count - 1 : offset;
  NO_UNROLL
  for (u32 axis = 0; !layout.is_contiguous && axis < layout.axes; axis++) {
    (layout.strides[axis] < 0 ? lowest : highest) += layout.strides[axis] * i64(layout.shape[axis] - 1);
  }
  if (layout.count && (lowest < 0 || u64(highest) >= storage.length)) return defer();
  layout.data = storage.data + (layout.count ? offset * layout.size() : 0);
  return none();
}

FN Value open_array(Vm& vm, Value array, Strided& opened, bool writes) {
  Typed typed(vm, array);
  if (!typed.is_array()) return defer();
  return place_in_storage(vm, typed, TRY(read_layout(vm, typed, opened)).as_int(), writes, opened);
}

FN Value open_numbers(Vm& vm, Value array, Strided& opened) {
  CHECK(open_array(vm, array, opened));
  return is_number(opened.type) ? none() : defer();
}

FN bool read_number(const Vm& vm, Value number, Lane& lane, Element& type) {
  if (number.is_float()) return lane.real = float_of(vm, number), type = Element::Float64, true;
  if (number.is_int()) return lane.integer = number.as_int(), type = Element::Int64, true;
  if (number.is(Kind::Bool)) return lane.integer = number.as_bool(), type = Element::Bool, true;
  if (!number.is(Kind::BigInt)) return false;
  const BigInt* big = view<BigInt>(vm, number);
  u64 magnitude = *tail_of<const u64>(big);
  lane.word = big->negative ? 0 - magnitude : magnitude;
  type = big->negative || lane.integer >= 0 ? Element::Int64 : Element::UInt64;
  return big->length == 2 && (!big->negative || lane.integer < 0);
}

FN Value open_operand(Vm& vm, Value operand, Strided& opened, bool is_strict) {
  Typed typed(vm, operand);
  if (typed.is_array()) {
    if (is_strict && !is_exact_array(vm, typed)) return defer();
    return place_in_storage(vm, typed, TRY(read_layout(vm, typed, opened)).as_int(), false, opened);
  }
  bool is_scalar = typed.is_scalar(vm);
  if (!read_number(vm, is_scalar ? typed.slot(SCALAR_VALUE) : operand, opened.number, opened.type)) return defer();
  opened.data = reinterpret_cast<u8*>(&opened.number);
  opened.dtype = is_scalar ? typed.dtype : none(), opened.storage = none();
  opened.count = 1, opened.axes = 0, opened.is_contiguous = true;
  if (!is_scalar) return none();
  // The low bytes of an integer are its narrower forms.
  opened.type = typed.type;
  if (typed.type == Element::Float16 || typed.type == Element::Float32) {
    Lane lane = opened.number;
    store_lanes(typed.type, opened.data, 0, Domain::Real, {&lane, 0}, 1);
  }
  return none();
}

FN void copy_layout(Strided& to, const Strided& from) {
  to.dtype = from.dtype, to.storage = from.storage, to.data = from.data;
  to.count = from.count, to.axes = from.axes, to.type = from.type, to.is_contiguous = from.is_contiguous;
  NO_UNROLL
  for (u32 axis = 0; axis < from.axes; axis++) to.shape[axis] = from.shape[axis], to.strides[axis] = from.strides[axis];
}

FN void remove_axis(Strided& layout, u32 axis) {
  NO_UNROLL
  for (layout.axes--; axis < layout.axes; axis++) {
    layout.shape[axis] = layout.shape[axis + 1], layout.strides[axis] = layout.strides[axis + 1];
  }
  settle_layout(layout);
}

FN Value shape_of(const Vm& vm, Value operand) {
  Typed typed(vm, operand);
  return typed.is_array() ? typed.slot(NDARRAY_SHAPE) : none();
}

// A Tuple of the numbers, which is `known` if that has them.
template <class Number>
static FN Value tuple_of_numbers(Vm& vm, const Number* numbers, u32 count, Value known) {
  if (!count) return empty_tuple();
  bool is_equal = known.is(Kind::Tuple) && tuple_items(vm, known).length == count;
  NO_UNROLL
  for (u32 index = 0; is_equal && index < count; index++)
    is_equal = tuple_items(vm, known)[index] == small_int(numbers[index]);
  if (is_equal) return known;
  Tuple* tuple = NEED(allocate<Tuple>(vm, Kind::Tuple, count));
  NO_UNROLL
  for (u32 index = 0; index < count; index++) tuple->items()[index] = small_int(numbers[index]);
  return reference_to(vm, tuple, Kind::Tuple);
}

// An instance of a class that must have exactly as many slots as there are values.
template <class... Slots>
INLINE Value make_with_slots(Vm& vm, Value cls, Slots... slots) {
  if (!cls.is(Kind::Class)) return defer();
  const Class* object = read<Class>(vm, cls);
  constexpr u32 UNFIT = Class::BUILTIN | Class::NATIVE_INSTANCES | Class::EXCEPTION;
  if (object->slot_names.is_none() || object->slot_count != sizeof...(slots) || object->flags & UNFIT) return defer();
  return make_object(vm, Kind::Instance, cls, small_int(0), slots...);
}

INLINE Value assemble(Vm& vm, Value data, Value dtype, Value offset, Value shape, Value strides, Value base) {
  return make_with_slots(vm, registered(vm, dtype, NDARRAY_CLASS), data, dtype, offset, shape, strides, base);
}

INLINE Value new_bytes(Vm& vm, u64 bytes, u8*& data) {
  u64 words = words_for_bytes(bytes);
  if (bytes > MAX_TEXT_LENGTH - 8) return raise_error(vm, Type::MemoryError, "an array may have at most 2 GB");
  Buffer* buffer = NEED(allocate<Buffer>(vm, Kind::Buffer, words));
  if (bytes % 8) buffer->data<u64>()[words - 1] = 0;
  data = buffer->data();
  Value storage = words ? reference_to(vm, buffer, Kind::Buffer) : empty_tuple();
  return make_object(vm, Kind::ByteArray, word_of(u32(bytes), u32(words * 8)), storage);
}

static FN Value new_objects(Vm& vm, Strided& made) {
  Value list = TRY(allocate_list(vm, made.count, made.count));
  made.data = reinterpret_cast<u8*>(const_cast<Value*>(list_items(vm, list).data));
  fill_words(made.data, none().bits, made.count);
  return list;
}

FN Value new_dense_array(Vm& vm, Value dtype, Value shape, u32 count, u8*& data) {
  Value storage = TRY(new_bytes(vm, u64(count) * size_of(element_of(vm, dtype)), data));
  return assemble(vm, storage, dtype, small_int(0), shape, none(), none());
}

FN Value new_ndarray(Vm& vm, Value dtype, Strided& made, Value shape) {
  made.dtype = dtype, made.type = element_of(vm, dtype);
  if (!made.size()) return defer();
  make_contiguous(made);
  if (made.count > MOST_ELEMENTS) return raise_error(vm, Type::MemoryError, "an array may have at most 2 GB");
  CHECK(charge_for_elements(vm, made.count));
  shape = TRY(tuple_of_numbers(vm, made.shape, made.axes, shape));
  made.storage =
      TRY(holds_values(made.type) ? new_objects(vm, made) : new_bytes(vm, u64(made.count) * made.size(), made.data));
  return assemble(vm, made.storage, dtype, small_int(0), shape, none(), none());
}

FN Value new_view(Vm& vm, Value array, Value dtype, i64 offset, const Strided& layout) {
  Typed source(vm, array);
  Value shape = TRY(tuple_of_numbers(vm, layout.shape, layout.axes, source.slot(NDARRAY_SHAPE)));
  Value strides = layout.is_contiguous
                      ? none()
                      : TRY(tuple_of_numbers(vm, layout.strides, layout.axes, source.slot(NDARRAY_STRIDES)));
  Value base = source.slot(NDARRAY_BASE);
  if (offset < 0 || !layout.count) offset = 0;
  if (source.slot(NDARRAY_OFFSET).as_int() < 0) offset = ~offset;
  return assemble(vm, source.slot(NDARRAY_DATA), dtype, small_int(offset), shape, strides,
                  base.is(Kind::Instance) ? base : array);
}

FN Value make_temporary(Vm& vm, Strided& operand, Element type) {
  Strided pair[2];
  copy_layout(pair[1], operand);
  CHECK(charge_for_elements(vm, operand.count));
  operand.data = reinterpret_cast<u8*>(NEED(allocate_words(vm, words_for_bytes(u64(operand.count) * size_of(type)))));
  operand.type = type, operand.storage = none();
  make_contiguous(operand);
  copy_layout(pair[0], operand);
  copy_elements(pair);
  return none();
}

FN Value python_number(Vm& vm, Element type, Lane lane) {
  if (is_real(type)) return make_float(vm, lane.real);
  if (type == Element::Bool) return boolean(lane.word != 0);
  return type == Element::UInt64 ? make_unsigned(vm, lane.word) : make_int(vm, lane.integer);
}

FN Value new_scalar(Vm& vm, Value dtype, Lane lane) {
  Element type = element_of(vm, dtype);
  if (type == Element::Bool) return registered(vm, dtype, lane.word ? TRUE_SCALAR : FALSE_SCALAR);
  Value number = TRY(is_real(type) ? make_float(vm, lane.real) : python_number(vm, type, lane));
  return make_with_slots(vm, view<Instance>(vm, dtype)->slots()[DTYPE_SCALAR_CLASS], number, dtype);
}

FN Value scalar_if_single(Vm& vm, Value array, const Strided& opened) {
  if (tuple_items(vm, shape_of(vm, array)).length) return array;
  return new_scalar(vm, opened.dtype, load_lane(opened.type, opened.data, domain_of(opened.type)));
}

FN Value charge_for_elements(Vm& vm, u64 count) {
  CHECK(expect_unbroken_work(vm, count / 2));
  return charge(vm, count / 4);
}

}  // namespace arrays
}  // namespace snek
