// Arithmetic and the commonest functions on arrays of complex128. Python code does whatever has to be reported.
#include "objects/arrays/operations.h"
#include "objects/arrays/parts.h"
#include "objects/arrays/planes.h"
#include "objects/numbers/complex.h"

namespace snek::arrays {

INLINE Parts combine(BinaryOp op, Parts x, Parts y) {
  return op == BinaryOp::Add ? x + y : op == BinaryOp::Subtract ? x - y : op == BinaryOp::Multiply ? x * y : x / y;
}

INLINE Value scalar_class(const Vm& vm, Value dtype) { return view<Instance>(vm, dtype)->slots()[DTYPE_SCALAR_CLASS]; }

// Whether its instances can be laid out as a complex is.
INLINE bool has_two_slots(const Vm& vm, Value cls) {
  if (!cls.is(Kind::Class)) return false;
  const Class* object = read<Class>(vm, cls);
  constexpr u32 UNFIT = Class::BUILTIN | Class::NATIVE_INSTANCES | Class::EXCEPTION | Class::HAS_PAYLOAD;
  return !object->slot_names.is_none() && object->slot_count == 2 && !(object->flags & UNFIT);
}

FN Value new_complex_scalar(Vm& vm, Value dtype, const u8* element) {
  if (!has_two_slots(vm, scalar_class(vm, dtype))) return defer();
  const Parts* parts = reinterpret_cast<const Parts*>(element);
  Value made = TRY(make_complex(vm, parts->real, parts->imaginary));
  own<Instance>(vm, made)->cls = scalar_class(vm, dtype);
  return made;
}

FN bool read_complex(const Vm& vm, Value number, Value dtype, Parts& parts) {
  Value cls = number.is(Kind::Instance) ? read<Instance>(vm, number)->cls : none();
  if (cls != vm.type(Type::Complex) && (cls != scalar_class(vm, dtype) || !has_two_slots(vm, cls))) return false;
  const Value* slots = read<Instance>(vm, number)->slots();
  if (!slots[0].is_float() || !slots[1].is_float()) return false;
  return parts = {float_of(vm, slots[0]), float_of(vm, slots[1])}, true;
}

// Opens an operand as complex128 or Float64. A single complex number is held in `single`.
static FN Value open_part(Vm& vm, Value operand, Value dtype, Strided& opened, Parts& single) {
  if (!read_complex(vm, operand, dtype, single)) {
    CHECK(open_operand(vm, operand, opened, true));
    if (opened.type == Element::TwoWords || opened.type == Element::Float64) return none();
    return is_integral(opened.type) ? make_temporary(vm, opened, Element::Float64) : defer();
  }
  opened.data = reinterpret_cast<u8*>(&single), opened.type = Element::TwoWords;
  opened.count = 1, opened.axes = 0, opened.is_contiguous = true;
  return none();
}

INLINE Parts parts_at(Place place) {
  return place.type == Element::Float64 ? Parts{double_from_bits(place.bits()), 0}
                                        : *reinterpret_cast<Parts*>(place.address());
}

// Returns whether all the results are finite.
static FN bool combine_arrays(BinaryOp op, Strided* operands) {
  auto combine_one = [](BinaryOp op, const Place* places) INLINE_LAMBDA {
    Parts result = *reinterpret_cast<Parts*>(places[0].address()) =
        combine(op, parts_at(places[1]), parts_at(places[2]));
    return u32(!is_finite(result.real) || !is_finite(result.imaginary));
  };
  return !share_planes<3>(operands, 3, op, each_element(combine_one));
}

FN Value complex_arithmetic(Vm& vm, BinaryOp op, Value left, Value right, Value any_dtype) {
  Strided operands[3];
  Strided &out = operands[0], &x = operands[1], &y = operands[2];
  Parts singles[3];
  Value dtype = registered(vm, any_dtype, COMPLEX_DTYPE);
  if (op == BinaryOp::Power && right == small_int(2)) op = BinaryOp::Multiply, right = left;
  if (op > BinaryOp::Divide || element_of(vm, dtype) != Element::TwoWords) return defer();
  CHECK(open_part(vm, left, dtype, x, singles[1]));
  CHECK(open_part(vm, right, dtype, y, singles[2]));
  out.axes = 0;
  if (x.type == Element::Float64 && y.type == Element::Float64) return defer();
  if (!broadcast_shape(out, x) || !broadcast_shape(out, y)) return defer();
  if (!out.axes) {
    auto single = [](const Strided& number) {
      return parts_at({reinterpret_cast<u64>(number.data), number.type, false});
    };
    singles[0] = combine(op, single(x), single(y));
    if (!is_finite(singles[0].real) || !is_finite(singles[0].imaginary)) return defer();
    return new_complex_scalar(vm, dtype, reinterpret_cast<const u8*>(singles));
  }
  Value result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, x.count == 1 ? right : left)));
  return combine_arrays(op, operands) ? result : defer();
}

// The real (0) or imaginary (1) parts of contiguous numbers.
INLINE Run part_of(Parts* numbers, u32 which) { return {reinterpret_cast<Lane*>(numbers) + which, 2}; }

static FN void exponentials(Parts* out, Parts* numbers, Lane* spare, u32 count) {
  run_functions(Operation::Exp, {spare, 1}, part_of(numbers, 0), part_of(numbers, 0), count);
  run_functions(Operation::Cos, part_of(out, 0), part_of(numbers, 1), part_of(numbers, 1), count);
  run_functions(Operation::Sin, part_of(out, 1), part_of(numbers, 1), part_of(numbers, 1), count);
  NO_UNROLL
  for (u32 index = 0; index < count; index++) out[index] = out[index] * spare[index].real;
}

static FN void logarithms(Parts* out, Parts* numbers, const Lane* sizes, u32 count) {
  run_functions(Operation::Angle, part_of(out, 1), part_of(numbers, 1), part_of(numbers, 0), count);
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    // Near the unit circle, the rounding of the size would be most of its logarithm.
    double x = fabs(numbers[index].real), y = fabs(numbers[index].imaginary), most = larger(x, y),
           least = smaller(x, y);
    Lane lane = sizes[index];
    bool is_near = lane.real > 0.75 && lane.real < 1.5;
    if (is_near) lane.real = (most - 1) * (most + 1) + least * least;
    run_functions(is_near ? Operation::Log1p : Operation::Log, {&lane, 0}, {&lane, 0}, {&lane, 0}, 1);
    out[index].real = is_near ? lane.real / 2 : lane.real;
  }
}

static FN void square_roots(Parts* out, const Parts* numbers, const Lane* sizes, u32 count) {
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    auto [x, y] = numbers[index];
    double size = sizes[index].real, most = sqrt((fabs(x) + size) / 2), least = size ? fabs(y) / (2 * most) : 0;
    if (size && size < 0x1p-1000) most = not_a_number();  // It has lost digits, so it is left to Python code.
    out[index] = {x < 0 ? least : most, copysign(x < 0 ? most : least, y)};
  }
}

// Returns whether all the results are finite.
static FN bool apply_function(Operation operation, u8* results, Parts* numbers, Lane* spare, u32 count) {
  Parts* out = reinterpret_cast<Parts*>(results);
  Lane *lanes = reinterpret_cast<Lane*>(results), *sizes = operation == Operation::Absolute ? lanes : spare;
  if (operation == Operation::Negative) {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) out[index] = {-numbers[index].real, -numbers[index].imaginary};
  } else if (operation == Operation::Exp) {
    exponentials(out, numbers, spare, count);
  } else {
    run_functions(Operation::Hypotenuse, {sizes, 1}, part_of(numbers, 0), part_of(numbers, 1), count);
    if (operation == Operation::Log) logarithms(out, numbers, sizes, count);
    if (operation == Operation::SquareRoot) square_roots(out, numbers, sizes, count);
  }
  bool is_sound = true;
  NO_UNROLL
  for (u32 index = operation == Operation::Absolute ? count : 2 * count; index--;)
    is_sound &= is_finite(lanes[index].real);
  return is_sound;
}

FN Value complex_function(Vm& vm, Operation operation, Value operand, Value any_dtype) {
  Strided out, x;
  Parts singles[2];
  Value dtype = registered(vm, any_dtype, COMPLEX_DTYPE), result = none();
  bool is_real = operation == Operation::Absolute;
  bool is_known = is_real || operation == Operation::Negative || operation == Operation::Exp ||
                  operation == Operation::Log || operation == Operation::SquareRoot;
  if (!is_known || element_of(vm, dtype) != Element::TwoWords) return defer();
  CHECK(open_part(vm, operand, dtype, x, singles[1]));
  if (x.type != Element::TwoWords) return defer();
  if (is_real) dtype = TRY(dtype_for(vm, any_dtype, Element::Float64));
  if (!x.is_contiguous) CHECK(make_temporary(vm, x, x.type));
  Lane* spare = NEED(allocate_scratch<Lane>(vm, x.count));
  out.data = reinterpret_cast<u8*>(singles);
  if (x.axes) {
    copy_layout(out, x);
    result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, operand)));
  }
  if (!apply_function(operation, out.data, reinterpret_cast<Parts*>(x.data), spare, x.count)) return defer();
  if (x.axes) return result;
  return is_real ? new_scalar(vm, dtype, {bits_of(singles[0].real)}) : new_complex_scalar(vm, dtype, out.data);
}

}  // namespace snek::arrays
