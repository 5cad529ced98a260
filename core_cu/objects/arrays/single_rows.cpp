// A short way to apply a ufunc, for operands that are each one row of float64, int64 or bool, or one number.
//
// The general way describes each operand in a Strided, and finds their common shape and loops. For an array of a few
// dozen elements, that takes longer than the arithmetic.
#include "objects/arrays/operations.h"
#include "shared_loops.h"

namespace snek::arrays {

struct RowOperand {
  Row row;             // for a number, `data` is not yet set
  Value shape, dtype;  // None for a number
  Value storage;
  Lane number;
  u32 count;
};

INLINE bool read_single(Value number, RowOperand& opened) {
  opened.row = {nullptr, 0, number.is_int() ? Element::Int64 : Element::Float64};
  opened.shape = opened.dtype = opened.storage = none(), opened.count = 1;
  opened.number.word = number.is_int() ? u64(number.as_int()) : bits_of(number.as_tagged_float());
  return number.is_int() || number.is_tagged_float();
}

INLINE bool open_row(const Vm& vm, Value operand, bool writes, RowOperand& opened) {
  if (!operand.is(Kind::Instance)) return read_single(operand, opened);
  Typed typed(vm, operand);
  bool is_wide = typed.type == Element::Float64 || typed.type == Element::Int64;
  if (!is_exact_array(vm, typed))
    return is_wide && typed.is_scalar(vm) && read_single(typed.slot(SCALAR_VALUE), opened);
  Value data = typed.slot(NDARRAY_DATA), shape = typed.slot(NDARRAY_SHAPE), strides = typed.slot(NDARRAY_STRIDES);
  Value offset = typed.slot(NDARRAY_OFFSET), step = small_int(1);
  if (!(is_wide || typed.type == Element::Bool) || !shape.is(Kind::Tuple) || !offset.is_int()) return false;
  bool is_whole = data.is_private(Kind::ByteArray) || (data.is(Kind::ByteArray) && !writes && !has_overlays(vm));
  Items lengths = tuple_items(vm, shape);
  if (!is_whole || (writes && offset.as_int() < 0) || !lengths.length || lengths.length > MOST_AXES) return false;
  if (strides.is(Kind::Tuple)) {
    if (writes || lengths.length != 1 || tuple_items(vm, strides).length != 1) return false;
    step = tuple_items(vm, strides)[0];
  }
  u64 count = 1;
  NO_UNROLL
  for (Value length : lengths) {
    if (!length.is_int() || u64(length.as_int()) > MOST_ELEMENTS || (count *= length.as_int()) > MOST_ELEMENTS)
      return false;
  }
  const List* bytes = read<List>(vm, data);
  u64 size = size_of(typed.type), first = offset.as_int() < 0 ? ~offset.as_int() : offset.as_int();
  if (!count || step != small_int(i32(step.as_int()))) return false;
  if (larger(first, first + (count - 1) * step.as_int()) >= bytes->length >> trailing_zeros(size)) return false;
  Buffer* buffer = const_cast<Buffer*>(view<Buffer>(vm, bytes->storage));
  size_t start = first_byte(bytes, buffer);
  opened = {{buffer->data() + start + first * size, i32(step.as_int()), typed.type},
            shape,
            typed.dtype,
            data,
            {},
            u32(count)};
  return start % 8 == 0;
}

INLINE bool are_equal_shapes(const Vm& vm, Value first, Value second) {
  if (first == second) return true;
  Items ours = tuple_items(vm, first), theirs = tuple_items(vm, second);
  bool are_equal = ours.length == theirs.length;
  NO_UNROLL
  for (u32 axis = 0; are_equal && axis < ours.length; axis++) are_equal = ours[axis] == theirs[axis];
  return are_equal;
}

// `place` is where a number is to lie.
INLINE Row row_of(const RowOperand& operand, Element input, Lane& place) {
  if (!operand.shape.is_none()) return operand.row;
  place.word = operand.row.type == input ? operand.number.word : bits_of(double(operand.number.integer));
  return {reinterpret_cast<u8*>(&place), 0, input};
}

FN Value apply_to_rows(Vm& vm, Operation operation, Value first, Value second, bool in_place) {
  if (operation == Operation::Power && second == small_int(2) && !in_place) operation = Operation::Square;
  RowOperand x, y;
  if (operation == Operation::Power || !open_row(vm, first, in_place, x)) return empty();
  if (is_unary(operation) ? (y = x, false) : !open_row(vm, second, false, y)) return empty();
  bool is_x_array = !x.shape.is_none();
  Value shape = is_x_array ? x.shape : y.shape, dtype = is_x_array ? x.dtype : y.dtype;
  u32 count = is_x_array ? x.count : y.count;
  if (shape.is_none() || (is_x_array && !y.shape.is_none() && !are_equal_shapes(vm, x.shape, y.shape))) return empty();
  Element type = larger(x.row.type, y.row.type);
  Loop loop = {operation, type, type};
  if (!choose_loop(loop) || (loop.input != type && loop.input != Element::Float64)) return empty();
  Row out = x.row;
  Value result = first;
  if (in_place) {
    if (loop.output != out.type || x.storage == y.storage || watched_troubles(vm, dtype) >> RAISED_TROUBLES)
      return empty();
    CHECK(charge_for_elements(vm, count));
  } else {
    dtype = TRY(dtype_for(vm, dtype, loop.output));
    CHECK(charge_for_elements(vm, count));
    u8* data;
    result = TRY(new_dense_array(vm, dtype, shape, count, data)), out = {data, 1, loop.output};
  }
  Lane number;
  Row ours = row_of(x, loop.input, number), theirs = row_of(y, loop.input, number);
  u32 troubles = is_worth_sharing(count) ? share_row(loop, out, ours, theirs, count, number)
                                         : run_on_row(loop, out, ours, theirs, count);
  return troubles && !in_place && troubles & watched_troubles(vm, dtype) ? defer() : result;
}

}  // namespace snek::arrays
