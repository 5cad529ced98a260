// The natives that make arrays and scalars, and that turn them back into Python's values. Each returns None for a case
// that is left to Python code.
#include "modules/arrays/natives.h"
#include "shared_loops.h"

namespace snek::arrays {

static FN Value read_shape(const Vm& vm, Value shape, Strided& layout) {
  Items lengths = shape.is(Kind::Tuple) ? tuple_items(vm, shape) : Items{&shape, 1};
  if (lengths.length > MOST_AXES) return defer();
  layout.axes = u8(lengths.length);
  NO_UNROLL
  for (u32 axis = 0; axis < lengths.length; axis++) {
    Value length = index_in_scalar(vm, lengths[axis]);
    if (!length.is_int() || u64(length.as_int()) > MOST_ELEMENTS) return defer();
    layout.shape[axis] = u32(length.as_int());
  }
  return none();
}

// zeroed(shape, dtype). Objects are None.
static FN Value zeroed(Vm& vm, Args args) {
  Strided made;
  CHECK(read_shape(vm, args[0], made));
  Value array = TRY(new_ndarray(vm, args[1], made, args[0]));
  if (!holds_values(made.type)) fill_words(made.data, 0, words_for_bytes(u64(made.count) * made.size()));
  return array;
}

// strided_view(array, dtype, offset, shape, strides), where strides of None are those of C order.
static FN Value strided_view(Vm& vm, Args args) {
  Strided layout;
  if (!Typed(vm, args[0]).is_array() || element_of(vm, args[1]) == Element::Unknown || !args[2].is_int())
    return defer();
  CHECK(read_shape(vm, args[3], layout));
  make_contiguous(layout);
  if (args[4].is(Kind::Tuple)) {
    Items strides = tuple_items(vm, args[4]);
    if (strides.length != layout.axes) return defer();
    NO_UNROLL
    for (u32 axis = 0; axis < layout.axes; axis++) {
      if (strides[axis] != small_int(layout.strides[axis] = i32(strides[axis].as_int()))) return defer();
    }
    settle_layout(layout);
  }
  return new_view(vm, args[0], args[1], args[2].as_int(), layout);
}

// transposed(array) reverses the axes.
static FN Value transposed(Vm& vm, Args args) {
  Typed array(vm, args[0]);
  Strided whole, reversed;
  if (!array.is_array()) return defer();
  i64 offset = TRY(read_layout(vm, array, whole)).as_int();
  reversed.axes = whole.axes;
  NO_UNROLL
  for (u32 axis = 0, other = whole.axes - 1; axis < whole.axes; axis++, other--)
    reversed.shape[axis] = whole.shape[other], reversed.strides[axis] = whole.strides[other];
  settle_layout(reversed);
  return new_view(vm, args[0], array.dtype, offset, reversed);
}

// ndarray.reshape(), for a contiguous array. It has a Python body.
static FN Value reshape(Vm& vm, Args args) {
  Typed array(vm, args[0]);
  Strided layout;
  if (!is_exact_array(vm, array)) return defer();
  i64 offset = TRY(read_layout(vm, array, layout)).as_int();
  Args lengths = args.from(1);
  if (args.count == 2 && args[1].is(Kind::Tuple))
    lengths = {tuple_items(vm, args[1]).data, tuple_items(vm, args[1]).length, 1};
  u32 size = layout.count, unknown = MOST_AXES;
  if (!layout.is_contiguous || lengths.count > MOST_AXES || !size || size > MOST_ELEMENTS) return defer();
  layout.axes = u8(lengths.count);
  NO_UNROLL
  for (u32 axis = 0; axis < lengths.count; axis++) {
    Value length = index_in_scalar(vm, lengths[axis]);
    if (length == small_int(-1) && unknown == MOST_AXES) unknown = axis, length = small_int(1);
    if (!length.is_int() || u64(length.as_int()) - 1 >= size) return defer();
    layout.shape[axis] = u32(length.as_int());
  }
  make_contiguous(layout);
  if (unknown != MOST_AXES) layout.shape[unknown] = size / layout.count, make_contiguous(layout);
  return layout.count == size ? new_view(vm, args[0], array.dtype, offset, layout) : defer();
}

// Checks the arrays that are to be joined, and gives `made` their common type and the result's shape.
static FN Value measure_parts(Vm& vm, Items parts, Value along, Strided& made, Strided& part) {
  u64 total = 0;
  u32 axis = 0;
  NO_UNROLL
  for (u32 place = 0; place < parts.length; place++) {
    CHECK(open_operand(vm, parts[place], part, true));
    if (!place) copy_layout(made, part), axis = u32(TRY(read_axis(along, part)).as_int());
    if (part.axes != made.axes || !is_number(part.type)) return defer();
    NO_UNROLL
    for (u32 other = 0; other < part.axes; other++) {
      if (other != axis && part.shape[other] != made.shape[other]) return defer();
    }
    made.type = promote(made.type, part.type), total += part.shape[axis];
  }
  made.shape[axis] = u32(total);
  return total > MOST_ELEMENTS ? defer() : small_int(axis);
}

// joined(arrays, axis)
static FN Value joined(Vm& vm, Args args) {
  if (!args[0].is(Kind::List) && !args[0].is(Kind::Tuple)) return defer();
  Strided made, pair[2];
  Items parts = items_of(vm, args[0]);
  if (!parts.length) return defer();
  CHECK(charge_for_elements(vm, 16 * u64(parts.length)));
  u32 axis = u32(TRY(measure_parts(vm, parts, args[1], made, pair[1])).as_int());
  Value array = TRY(new_ndarray(vm, TRY(dtype_for(vm, made.dtype, made.type)), made));
  i64 done = 0;
  NO_UNROLL
  for (u32 place = 0; made.count && place < parts.length; place++) {
    CHECK(open_operand(vm, parts[place], pair[1], true));
    copy_layout(pair[0], made);
    pair[0].data = made.at(done * made.strides[axis]), done += pair[0].shape[axis] = pair[1].shape[axis];
    settle_layout(pair[0]);
    copy_elements(pair);
  }
  return array;
}

static FN Value basic_view(Vm& vm, Args args) { return index_basically(vm, args[0], args[1]); }

// converted(array, dtype) makes a contiguous copy.
static FN Value converted(Vm& vm, Args args) {
  Strided pair[2];
  Element type = element_of(vm, args[1]);
  CHECK(open_operand(vm, args[0], pair[1], false));
  if (type != pair[1].type && !(is_number(type) && is_number(pair[1].type))) return defer();
  copy_layout(pair[0], pair[1]);
  Value array = TRY(new_ndarray(vm, args[1], pair[0], shape_of(vm, args[0])));
  copy_elements(pair);
  return array;
}

// assign(target, source) returns True.
static FN Value assign(Vm& vm, Args args) {
  Strided pair[2];
  CHECK(open_array(vm, args[0], pair[0], true));
  CHECK(assign_elements(vm, pair, args[1], false));
  return boolean(true);
}

// Walks nested lists and tuples whose shape is that of `made`, down to the numbers and arrays in them.
struct Nesting {
  Items levels[MOST_AXES];  // what is left of each open sequence
  u32 depth;
  Value pending;

  // Gives the next number or array, or Empty at the end. It defers if the lengths are uneven.
  FN Value next(Vm& vm, const Strided& made) {
    for (Value item = pending;; item = empty()) {
      pending = empty();
      if (item.is_empty()) {
        while (depth && !levels[depth - 1].length) depth--;
        if (!depth) return empty();
        item = *levels[depth - 1].data++, levels[depth - 1].length--;
      }
      if (!item.is(Kind::List) && !item.is(Kind::Tuple)) return item;
      Items items = items_of(vm, TRY(flatten(vm, item)));
      if (depth == made.axes || items.length != made.shape[depth]) return defer();
      levels[depth++] = items;
    }
  }
};

// Finds the lengths of the first sequence of each level, and gives the first item of the last, or Empty.
static FN Value measure_sequences(Vm& vm, Value item, Strided& made) {
  made.axes = 0;
  while (item.is(Kind::List) || item.is(Kind::Tuple)) {
    Items items = items_of(vm, TRY(flatten(vm, item)));
    if (made.axes == MOST_AXES) return defer();
    made.shape[made.axes++] = items.length;
    if (!items.length) return empty();
    item = items[0];
  }
  return item;
}

static FN Value discover_shape(Vm& vm, Value nested, Strided& made, Strided& leaf) {
  Value item = TRY(measure_sequences(vm, nested, made));
  if (item.is_empty()) return none();
  CHECK(open_operand(vm, item, leaf, false));
  if (made.axes + leaf.axes > MOST_AXES) return defer();
  NO_UNROLL
  for (u32 axis = 0; axis < leaf.axes; axis++) made.shape[made.axes++] = leaf.shape[axis];
  return none();
}

// Checks every item, and gives the type that holds them all, as a small int.
static FN Value discover_type(Vm& vm, Value nested, const Strided& made, Strided& leaf) {
  Nesting nesting;
  nesting.depth = 0, nesting.pending = nested;
  Element type = Element::Unknown;
  for (Value item; !(item = TRY(nesting.next(vm, made))).is_empty();) {
    CHECK(open_operand(vm, item, leaf, false));
    if (!is_number(leaf.type) || nesting.depth + leaf.axes != made.axes) return defer();
    NO_UNROLL
    for (u32 axis = 0; axis < leaf.axes; axis++) {
      if (leaf.shape[axis] != made.shape[nesting.depth + axis]) return defer();
    }
    if (type != leaf.type) type = type == Element::Unknown ? leaf.type : promote(type, leaf.type);
  }
  return small_int(u32(type == Element::Unknown ? Element::Float64 : type));
}

static FN Value fill_from_nested(Vm& vm, Value nested, const Strided& made, Strided* pair) {
  Nesting nesting;
  nesting.depth = 0, nesting.pending = nested;
  u8* place = made.data;
  for (Value item; !(item = TRY(nesting.next(vm, made))).is_empty();) {
    if (made.type == Element::Float64 && item.is_tagged_float()) {
      reinterpret_cast<Lane*>(place)->real = item.as_tagged_float(), place += 8;
    } else if (made.type == Element::Int64 && item.is_int()) {
      reinterpret_cast<Lane*>(place)->integer = item.as_int(), place += 8;
    } else {
      Strided& part = pair[0];
      part.type = made.type, part.dtype = made.dtype, part.storage = made.storage, part.data = place;
      part.axes = u8(made.axes - nesting.depth);
      NO_UNROLL
      for (u32 axis = 0; axis < part.axes; axis++) part.shape[axis] = made.shape[nesting.depth + axis];
      make_contiguous(part);
      place = part.at(part.count);
      CHECK(assign_elements(vm, pair, item, false));
    }
  }
  return none();
}

// from_nested(nested, dtype, is_given). Unless it is given, the dtype is found from the items.
static FN Value from_nested(Vm& vm, Args args) {
  Strided made, pair[2];
  Value dtype = args[1];
  if (!is_number(element_of(vm, dtype))) return defer();
  CHECK(discover_shape(vm, args[0], made, pair[0]));
  u64 visited = 1;
  NO_UNROLL
  for (u32 axis = 0; axis < made.axes; axis++) visited = smaller(visited * larger(made.shape[axis], 1u), u64(1) << 32);
  CHECK(charge_for_elements(vm, 4 * visited));
  Element type = Element(TRY(discover_type(vm, args[0], made, pair[0])).as_int());
  if (args[2] != boolean(true)) dtype = TRY(dtype_for(vm, dtype, type));
  Value array = TRY(new_ndarray(vm, dtype, made));
  CHECK(fill_from_nested(vm, args[0], made, pair));
  return array;
}

// complex_from_nested(nested, complex128, is_given) is for single numbers. Unless the dtype is given, one of them must
// be complex.
static FN Value complex_from_nested(Vm& vm, Args args) {
  Strided made, real;
  Parts number;
  Value first = TRY(measure_sequences(vm, args[0], made)), dtype = args[1];
  if (element_of(vm, dtype) != Element::TwoWords || first.is_empty()) return defer();
  if (!read_complex(vm, first, dtype, number) && !number_in_scalar(vm, first).is_number()) return defer();
  make_contiguous(made);
  CHECK(charge_for_elements(vm, 4 * u64(made.count)));
  Value array = TRY(new_ndarray(vm, dtype, made));
  Parts* place = reinterpret_cast<Parts*>(made.data);
  bool is_complex = args[2] == boolean(true);
  Nesting nesting;
  nesting.depth = 0, nesting.pending = args[0];
  for (Value item; !(item = TRY(nesting.next(vm, made))).is_empty(); *place++ = number) {
    if (nesting.depth != made.axes) return defer();
    if (read_complex(vm, item, dtype, number)) {
      is_complex = true;
    } else {
      CHECK(open_operand(vm, item, real, true));
      if (real.axes || !is_number(real.type)) return defer();
      number = {load_lane(real.type, real.data, Domain::Real).real, 0};
    }
  }
  return is_complex ? array : defer();
}

// progression(count, dtype, first, step), for a dtype of 64 bits.
static FN Value progression(Vm& vm, Args args) {
  Strided made, first, step;
  CHECK(read_shape(vm, args[0], made));
  CHECK(open_operand(vm, args[2], first, true));
  CHECK(open_operand(vm, args[3], step, true));
  Element type = element_of(vm, args[1]);
  if (!is_native(type, domain_of(type)) || !first.is_weak() || !step.is_weak()) return defer();
  if (!is_real(type) && (is_real(first.type) || is_real(step.type))) return defer();
  Lane start = load_lane(first.type, first.data, domain_of(type)),
       delta = load_lane(step.type, step.data, domain_of(type));
  Value array = TRY(new_ndarray(vm, args[1], made));
  struct Progression {
    Lane *lanes, start, delta;
    bool is_real;
  } progression = {reinterpret_cast<Lane*>(made.data), start, delta, is_real(type)};
  share_indices(made.count, progression, [](Progression each, u32 index) {
    if (each.is_real) {
      each.lanes[index].real = index ? each.start.real + index * each.delta.real : each.start.real;
    } else {
      each.lanes[index].word = each.start.word + index * each.delta.word;
    }
    return 0u;
  });
  return array;
}

// flat_values(array, as_scalars) lists the elements in C order.
static FN Value flat_values(Vm& vm, Args args) {
  Strided source;
  CHECK(open_array(vm, args[0], source));
  if (!is_number(source.type) && !holds_values(source.type)) return defer();
  if (!source.is_contiguous) CHECK(make_temporary(vm, source, source.type));
  CHECK(charge_for_elements(vm, 4 * u64(source.count)));
  Value list = TRY(allocate_list(vm, source.count, source.count));
  Value* items = const_cast<Value*>(list_items(vm, list).data);
  if (holds_values(source.type)) return copy_words(items, source.data, source.count), list;
  NO_UNROLL
  for (u32 index = 0; index < source.count; index++) {
    Lane lane = load_lane(source.type, source.at(index), domain_of(source.type));
    items[index] =
        TRY(args[1] == boolean(true) ? new_scalar(vm, source.dtype, lane) : python_number(vm, source.type, lane));
  }
  return list;
}

// make_scalar(dtype, number). A scalar is cast, and a Python number must fit.
static FN Value make_scalar(Vm& vm, Args args) {
  Strided pair[2];
  Strided& made = pair[0];
  made.type = element_of(vm, made.dtype = args[0]), made.storage = empty(), made.axes = 0;
  made.data = reinterpret_cast<u8*>(&made.number);
  if (!is_number(made.type) || Typed(vm, args[1]).is_array()) return defer();
  make_contiguous(made);
  if (args[1].is(Kind::Instance)) {
    CHECK(open_operand(vm, args[1], pair[1], true));
    copy_elements(pair);
  } else {
    CHECK(assign_elements(vm, pair, args[1], true));
  }
  return new_scalar(vm, args[0], load_lane(made.type, made.data, domain_of(made.type)));
}

static FN Value element_count(Vm& vm, Args args) {
  Typed array(vm, args[0]);
  Strided layout;
  if (!array.is_array()) return defer();
  CHECK(read_layout(vm, array, layout));
  return layout.count > MOST_ELEMENTS ? defer() : small_int(layout.count);
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

// clang-format off
NATIVE_TABLE(array_construction,
  {"_numpy.zeroed", or_none<zeroed>, 2, 2},
  {"_numpy.strided_view", or_none<strided_view>, 5, 5},
  {"_numpy.transposed", or_none<transposed>, 1, 1},
  {"_numpy.reshape", reshape, 2, MANY},
  {"_numpy.joined", or_none<joined>, 2, 2},
  {"_numpy.basic_view", or_none<basic_view>, 2, 2},
  {"_numpy.converted", or_none<converted>, 2, 2},
  {"_numpy.assign", or_none<assign>, 2, 2},
  {"_numpy.from_nested", or_none<from_nested>, 3, 3},
  {"_numpy.complex_from_nested", or_none<complex_from_nested>, 3, 3},
  {"_numpy.progression", or_none<progression>, 4, 4},
  {"_numpy.flat_values", or_none<flat_values>, 2, 2},
  {"_numpy.make_scalar", or_none<make_scalar>, 2, 2},
  {"_numpy.element_count", or_none<element_count>, 1, 1});
// clang-format on

}  // namespace snek
