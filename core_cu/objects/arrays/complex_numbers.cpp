// The four operations of arithmetic on arrays of complex128. Python code does whatever has to be reported.
#include "objects/arrays/operations.h"
#include "objects/numbers/complex.h"

namespace snek::arrays {

struct Parts {
  double real, imaginary;
};

INLINE Parts combine(BinaryOp op, Parts x, Parts y) {
  auto [a, b] = x;
  auto [c, d] = y;
  if (op == BinaryOp::Add) return {a + c, b + d};
  if (op == BinaryOp::Subtract) return {a - c, b - d};
  if (op == BinaryOp::Multiply) return {a * c - b * d, a * d + b * c};
  // Smith's method, with the reciprocal that NumPy takes.
  bool swaps = fabs(c) < fabs(d);
  double ratio = swaps ? c / d : d / c, scale = 1 / (swaps ? d + c * ratio : c + d * ratio);
  return {(swaps ? b + a * ratio : a + b * ratio) * scale, (swaps ? b * ratio - a : b - a * ratio) * scale};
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

// Opens an operand as complex128 or Float64. A single complex number is held in `single`.
static FN Value open_part(Vm& vm, Value operand, Value dtype, Strided& opened, Parts& single) {
  Value cls = operand.is(Kind::Instance) ? read<Instance>(vm, operand)->cls : none();
  if (cls != vm.type(Type::Complex) && (cls != scalar_class(vm, dtype) || !has_two_slots(vm, cls))) {
    CHECK(open_operand(vm, operand, opened, true));
    if (opened.type == Element::TwoWords || opened.type == Element::Float64) return none();
    return is_integral(opened.type) ? make_temporary(vm, opened, Element::Float64) : defer();
  }
  const Value* slots = read<Instance>(vm, operand)->slots();
  if (!slots[0].is_float() || !slots[1].is_float()) return defer();
  single = {float_of(vm, slots[0]), float_of(vm, slots[1])};
  opened.data = reinterpret_cast<u8*>(&single), opened.type = Element::TwoWords;
  opened.count = 1, opened.axes = 0, opened.is_contiguous = true;
  return none();
}

INLINE Parts parts_at(const Strided& operand, i64 index) {
  const double* numbers = reinterpret_cast<const double*>(operand.data);
  if (operand.type == Element::Float64) return {numbers[index * operand.step], 0};
  return {numbers[2 * index * operand.step], numbers[2 * index * operand.step + 1]};
}

// Returns whether all the results are finite.
static FN bool combine_rows(BinaryOp op, Strided* operands) {
  bool is_sound = true;
  Rows rows(operands, 3);
  do {
    NO_UNROLL
    for (i64 index = 0; index < rows.length; index++) {
      Parts result = combine(op, parts_at(operands[1], index), parts_at(operands[2], index));
      reinterpret_cast<Parts*>(operands[0].data)[index * operands[0].step] = result;
      is_sound &= is_finite(result.real) && is_finite(result.imaginary);
    }
  } while (rows.advance());
  return is_sound;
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
    x.step = y.step = 0, singles[0] = combine(op, parts_at(x, 0), parts_at(y, 0));
    if (!is_finite(singles[0].real) || !is_finite(singles[0].imaginary)) return defer();
    return new_complex_scalar(vm, dtype, reinterpret_cast<const u8*>(singles));
  }
  Value result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, x.count == 1 ? right : left)));
  return combine_rows(op, operands) ? result : defer();
}

}  // namespace snek::arrays
