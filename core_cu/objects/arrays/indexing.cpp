// Subscripts of arrays: single elements, views, and selection along the first axis by integers or a mask.
#include "objects/arrays/operations.h"
#include "shared_loops.h"
#include "vector_loops.h"

namespace snek {
namespace arrays {

INLINE Items parts_of_key(const Vm& vm, const Value& key) {
  return key.is(Kind::Tuple) ? tuple_items(vm, key) : Items{&key, 1};
}

// The place that an index names along an axis, or a negative number.
INLINE i64 place_along(const Vm& vm, Value index, i64 length) {
  if (UNLIKELY(!index.is_int()) && !(index = index_in_scalar(vm, index)).is_int()) return -1;
  i64 place = index.as_int() < 0 ? index.as_int() + length : index.as_int();
  return place < length ? place : -1;
}

// If the key has an integer for each axis, finds that element. Otherwise it returns Empty.
INLINE Value find_element(Vm& vm, const Typed& array, Value key, bool writes, u8*& element) {
  Value shape = array.slot(NDARRAY_SHAPE), strides = array.slot(NDARRAY_STRIDES), offset = array.slot(NDARRAY_OFFSET);
  Items parts = parts_of_key(vm, key);
  if (!shape.is(Kind::Tuple) || tuple_items(vm, shape).length != parts.length || parts.length > MOST_AXES)
    return empty();
  bool has_strides = strides.is(Kind::Tuple) && tuple_items(vm, strides).length == parts.length;
  u64 place = 0;
  NO_UNROLL
  for (u32 axis = 0; axis < parts.length; axis++) {
    i64 length = tuple_items(vm, shape)[axis].as_int(), index = place_along(vm, parts[axis], length);
    if (index < 0) return empty();
    place = has_strides ? place + u64(index) * u64(tuple_items(vm, strides)[axis].as_int())
                        : place * u64(length) + u64(index);
  }
  Storage storage;
  if (writes && offset.as_int() < 0) return defer();
  CHECK(open_storage(vm, array, writes, storage));
  place += u64(offset.as_int() < 0 ? ~offset.as_int() : offset.as_int());
  if (place >= storage.length) return defer();
  element = storage.data + place * size_of(array.type);
  return none();
}

// Another interpreter may be writing a bound array, so its element must not come from a GPU's cache.
static FN u8* read_shared(const u8* element, u32 size, Lane& copy) {
  copy.word = size == 8   ? *reinterpret_cast<const volatile u64*>(element)
              : size == 4 ? *reinterpret_cast<const volatile u32*>(element)
              : size == 2 ? *reinterpret_cast<const volatile u16*>(element)
                          : *reinterpret_cast<const volatile u8*>(element);
  return reinterpret_cast<u8*>(&copy);
}

// Applies integers, slices, None and an Ellipsis to an array's layout, and gives the new offset.
static FN Value select_basically(Vm& vm, const Typed& array, Value key, Strided& part) {
  Strided whole;
  i64 offset = TRY(read_layout(vm, array, whole)).as_int();
  Items parts = parts_of_key(vm, key);
  u32 used = 0, ellipses = 0, axis = 0, axes = 0;
  if (parts.length > 2 * MOST_AXES || whole.count > MOST_ELEMENTS || u64(offset) >> 40) return defer();
  NO_UNROLL
  for (Value index : parts) ellipses += index == ellipsis(), used += index != ellipsis() && !index.is_none();
  if (used > whole.axes || ellipses > 1) return defer();
  NO_UNROLL
  for (u32 turn = 0; turn < parts.length + !ellipses; turn++) {
    Value index = turn < parts.length ? parts[turn] : ellipsis();
    u32 added = index == ellipsis() ? whole.axes - used : index.is_none() || index.is(Kind::Slice);
    if (axes + added > MOST_AXES) return defer();
    if (index == ellipsis()) {
      NO_UNROLL
      for (; added--; axis++) part.shape[axes] = whole.shape[axis], part.strides[axes++] = whole.strides[axis];
    } else if (index.is_none()) {
      part.shape[axes] = 1, part.strides[axes++] = 0;
    } else if (index.is(Kind::Slice)) {
      Stride picked;
      CHECK(resolve_slice(vm, index, whole.shape[axis], picked));
      i64 stride = whole.strides[axis] * (picked.count > 1 ? picked.step : 1);
      if (stride != i32(stride)) return defer();
      if (picked.count) offset += picked.start * whole.strides[axis];
      part.shape[axes] = picked.count, part.strides[axes++] = i32(stride), axis++;
    } else {
      i64 place = place_along(vm, index, whole.shape[axis]);
      if (place < 0) return defer();
      offset += place * whole.strides[axis++];
    }
  }
  part.axes = u8(axes), part.type = whole.type, part.dtype = whole.dtype, part.storage = whole.storage;
  settle_layout(part);
  return small_int(offset);
}

FN Value index_basically(Vm& vm, Value array, Value key) {
  Typed typed(vm, array);
  Strided part;
  if (!typed.is_array()) return defer();
  i64 offset = TRY(select_basically(vm, typed, key, part)).as_int();
  return new_view(vm, array, typed.dtype, offset, part);
}

FN Value nonzero_places(Vm& vm, Value array) {
  Strided mask, places;
  CHECK(open_numbers(vm, array, mask));
  if (mask.type != Element::Bool || !mask.is_contiguous) CHECK(make_temporary(vm, mask, Element::Bool));
  CHECK(charge_for_elements(vm, mask.count));
  u32 count = u32(sum_in_vectors(mask.count, [&](u64 index) { return mask.data[index] != 0; }));
  places.axes = 1, places.shape[0] = count;
  Value result = TRY(new_ndarray(vm, TRY(dtype_for(vm, mask.dtype, Element::Int64)), places));
  Lane* lanes = reinterpret_cast<Lane*>(places.data);
  // Another interpreter may change a bound mask meanwhile, so neither end is relied on.
  NO_UNROLL
  for (u32 index = 0, found = 0; found < count; index++) {
    bool is_set = index >= mask.count || mask.data[index] != 0;
    // A branch would cost a CPU more than the store, and the store would cost a GPU more.
    if (HAS_VECTORS || is_set) lanes[found].word = index;
    found += is_set;
  }
  return result;
}

FN Value open_indices(Vm& vm, Value indices, u32 length, Strided& opened) {
  CHECK(open_numbers(vm, indices, opened));
  if (!is_integral(opened.type) || opened.type == Element::Bool) return defer();
  CHECK(make_temporary(vm, opened, Element::Int64));
  struct Places {
    Lane* lanes;
    u32 count, length;
  } places = {reinterpret_cast<Lane*>(opened.data), opened.count, length};
  auto has_outsider = [](Places places, Share share) {
    auto is_outside = [&](u32 index, Lane place) {
      if (place.integer < 0) places.lanes[index].integer = place.integer += places.length;
      return u32(place.word >= places.length);
    };
    return load_ahead<4>(places.count, share, [&](u32 index) { return places.lanes[index]; }, is_outside);
  };
  return share_work(opened.count >= FEWEST_SHARED_ITERATIONS, places, has_outsider) ? defer() : none();
}

// Gives `selected` the shape of source[indices].
static FN Value shape_selection(const Strided& source, const Strided& indices, Strided& selected) {
  u32 axes = indices.axes + source.axes - 1u;
  if (axes > MOST_AXES) return defer();
  NO_UNROLL
  for (u32 axis = 0; axis < axes; axis++)
    selected.shape[axis] = axis < indices.axes ? indices.shape[axis] : source.shape[axis - indices.axes + 1];
  selected.axes = u8(axes);
  return none();
}

static FN void gather_lanes(Lane* out, Run source, const Strided& indices) {
  struct Gathering {
    Lane *out, *places;
    Run source;
    u32 count;
  } gathering = {out, reinterpret_cast<Lane*>(indices.data), source, indices.count};
  share_work(indices.count >= FEWEST_SHARED_ITERATIONS, gathering, [](Gathering each, Share share) {
    return load_ahead<4>(
        each.count, share, [&](u32 index) { return each.source.lanes[each.places[index].integer * each.source.step]; },
        [&](u32 index, Lane lane) { return each.out[index] = lane, 0u; });
  });
}

// Copies between the chosen items of an array's first axis and the contiguous items at `packed`.
static FN void transfer_items(Strided& array, const Strided& indices, u8* packed, bool writes) {
  const Lane* places = reinterpret_cast<const Lane*>(indices.data);
  i64 stride = array.strides[0];
  remove_axis(array, 0);
  u32 size = array.size();
  u64 item_bytes = u64(array.count) * size;
  if (array.count == 1 && size == 8 && !writes)
    return gather_lanes(reinterpret_cast<Lane*>(packed), {reinterpret_cast<Lane*>(array.data), i32(stride)}, indices);
  Strided pair[2];
  NO_UNROLL
  for (u32 index = 0; array.count && index < indices.count; index++, packed += item_bytes) {
    u8* item = array.data + places[index].integer * stride * size;
    if (array.count == 1 && size == 8) {
      *reinterpret_cast<Lane*>(item) = *reinterpret_cast<Lane*>(packed);
    } else if (array.is_contiguous) {
      move_elements(size, writes ? item : packed, 1, writes ? packed : item, 1, array.count);
    } else {
      copy_layout(pair[0], array), copy_layout(pair[1], array);
      pair[!writes].data = item, pair[writes].data = packed;
      make_contiguous(pair[writes]);
      copy_elements(pair);
    }
  }
}

FN Value take(Vm& vm, Value array, Value indices) {
  Strided source, chosen, result;
  CHECK(open_array(vm, array, source));
  if (!source.axes) return defer();
  CHECK(open_indices(vm, indices, source.shape[0], chosen));
  CHECK(shape_selection(source, chosen, result));
  Value made = TRY(new_ndarray(vm, source.dtype, result, shape_of(vm, indices)));
  transfer_items(source, chosen, result.data, false);
  return made;
}

// Makes a contiguous temporary of the values, broadcast to the shape that pair[0] has.
static FN Value pack_values(Vm& vm, Strided* pair, const Strided& target, Value values, bool is_strict) {
  Strided& packed = pair[0];
  packed.type = target.type, packed.dtype = target.dtype, packed.storage = empty();
  make_contiguous(packed);
  if (packed.count > MOST_ELEMENTS) return defer();
  u8* data = reinterpret_cast<u8*>(NEED(allocate_words(vm, words_for_bytes(u64(packed.count) * packed.size()))));
  packed.data = data;
  CHECK(assign_elements(vm, pair, values, is_strict));
  packed.data = data;
  return none();
}

FN Value put(Vm& vm, Value array, Value indices, Value values, bool is_strict) {
  Strided target, chosen, pair[2];
  CHECK(open_array(vm, array, target, true));
  if (!target.axes) return defer();
  CHECK(open_indices(vm, indices, target.shape[0], chosen));
  CHECK(shape_selection(target, chosen, pair[0]));
  CHECK(pack_values(vm, pair, target, values, is_strict));
  transfer_items(target, chosen, pair[0].data, true);
  return none();
}

// Turns a mask into the places that it chooses. One that covers every axis also turns the array into a flat view.
static FN Value unmask(Vm& vm, Value& array, Value key) {
  Typed mask(vm, key), typed(vm, array);
  Strided layout, chosen;
  if (!is_exact_array(vm, mask)) return defer();
  i64 offset = TRY(read_layout(vm, typed, layout)).as_int();
  CHECK(read_layout(vm, mask, chosen));
  if (!chosen.axes) return defer();
  if (mask.type != Element::Bool) return key;
  if (chosen.axes > layout.axes || (chosen.axes > 1 && (chosen.axes != layout.axes || !layout.is_contiguous)))
    return defer();
  NO_UNROLL
  for (u32 axis = 0; axis < chosen.axes; axis++) {
    if (chosen.shape[axis] != layout.shape[axis]) return defer();
  }
  if (chosen.axes > 1) {
    layout.axes = 1, layout.shape[0] = layout.count;
    array = TRY(new_view(vm, array, typed.dtype, offset, layout));
  }
  return nonzero_places(vm, key);
}

// Turns a Tuple with an array of indices for each axis into places in a flat view, if they have one shape.
static FN Value flatten_indices(Vm& vm, Value& array, Value key) {
  Typed typed(vm, array);
  Strided layout, indices, places;
  i64 offset = TRY(read_layout(vm, typed, layout)).as_int();
  Items parts = tuple_items(vm, key);
  if (parts.length != layout.axes || !layout.is_contiguous || layout.count > MOST_ELEMENTS) return defer();
  Value result = none();
  NO_UNROLL
  for (u32 axis = 0; axis < parts.length; axis++) {
    CHECK(open_indices(vm, parts[axis], layout.shape[axis], indices));
    if (!axis) {
      copy_layout(places, indices);
      result = TRY(new_ndarray(vm, TRY(dtype_for(vm, typed.dtype, Element::Int64)), places));
    }
    if (!indices.axes || indices.axes != places.axes || indices.count != places.count ||
        !broadcasts_to(indices, places))
      return defer();
    Lane *sums = reinterpret_cast<Lane*>(places.data), *lanes = reinterpret_cast<Lane*>(indices.data);
    NO_UNROLL
    for (u32 index = 0; index < places.count; index++)
      sums[index].word = (axis ? sums[index].word * layout.shape[axis] : 0) + lanes[index].word;
  }
  layout.axes = 1, layout.shape[0] = layout.count;
  array = TRY(new_view(vm, array, typed.dtype, offset, layout));
  return result;
}

// Gives the indices along the first axis that the key stands for, or Empty if it does not begin with an array.
static FN Value indices_for(Vm& vm, Value& array, Value key) {
  Items parts = parts_of_key(vm, key);
  if (!parts.length || !Typed(vm, parts[0]).is_array()) return empty();
  return parts.length == 1 ? unmask(vm, array, parts[0]) : flatten_indices(vm, array, key);
}

static FN Value get_part(Vm& vm, Value array, Value key) {
  Value indices = TRY(indices_for(vm, array, key));
  if (indices.is_empty()) return index_basically(vm, array, key);
  return take(vm, array, indices);
}

static FN Value set_slice(Vm& vm, Value array, Value key, Value item) {
  Typed typed(vm, array);
  Strided pair[2];
  i64 offset = TRY(select_basically(vm, typed, key, pair[0])).as_int();
  CHECK(place_in_storage(vm, typed, offset, true, pair[0]));
  if (!pair[0].axes && Typed(vm, item).is_array()) return defer();
  return assign_elements(vm, pair, item, true);
}

static FN Value set_part(Vm& vm, Value array, Value key, Value item) {
  Value indices = TRY(indices_for(vm, array, key));
  if (indices.is_empty()) return set_slice(vm, array, key, item);
  return put(vm, array, indices, item, true);
}

}  // namespace arrays

FN Value ndarray_length(Vm& vm, Value array) {
  arrays::Typed typed(vm, array);
  if (!is_exact_array(vm, typed)) return defer();
  Value shape = typed.slot(arrays::NDARRAY_SHAPE);
  if (!shape.is(Kind::Tuple) || !tuple_items(vm, shape).length) return defer();
  Value length = tuple_items(vm, shape)[0];
  return length.is_int() && length.as_int() >= 0 ? length : defer();
}

FN Value ndarray_get_item(Vm& vm, Value array, Value key) {
  using namespace arrays;
  Typed typed(vm, array);
  u8* element = nullptr;
  if (!is_exact_array(vm, typed)) return defer();
  if (TRY(find_element(vm, typed, key, false, element)).is_empty()) return get_part(vm, array, key);
  if (typed.type == Element::Object) return *reinterpret_cast<const Value*>(element);
  if (typed.type == Element::TwoWords) return new_complex_scalar(vm, typed.dtype, element);
  if (!is_number(typed.type)) return defer();
  Lane current;
  if (typed.slot(NDARRAY_DATA).is_int()) element = read_shared(element, size_of(typed.type), current);
  return new_scalar(vm, typed.dtype, load_lane(typed.type, element, domain_of(typed.type)));
}

FN Value ndarray_set_item(Vm& vm, Value array, Value key, Value item) {
  using namespace arrays;
  Typed typed(vm, array);
  u8* element = nullptr;
  if (!is_exact_array(vm, typed)) return defer();
  if (!TRY(find_element(vm, typed, key, true, element)).is_empty()) {
    if (typed.type == Element::Object) return *reinterpret_cast<Value*>(element) = item, none();
    Value number = item.is(Kind::Instance) ? number_in_scalar(vm, item) : item;
    Lane lane;
    if (typed.type == Element::Float64 && (number.is_tagged_float() || number.is_int())) {
      reinterpret_cast<Lane*>(element)->real = number.is_int() ? double(number.as_int()) : number.as_tagged_float();
      return none();
    }
    if (number.is(Kind::Bool)) number = small_int(number.as_bool());
    lane.integer = number.as_int();
    if (is_integral(typed.type) && number.is_int() && fits(typed.type, Element::Int64, lane))
      return store_lanes(typed.type, element, 0, Domain::Signed, {&lane, 0}, 1), none();
  }
  return set_part(vm, array, key, item);
}

}  // namespace snek
