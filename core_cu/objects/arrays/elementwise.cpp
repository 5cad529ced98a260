// Applying ufuncs and operators: promotion by NumPy 2's rules, broadcasting, and the results' types.
#include "objects/arrays/operations.h"
#include "objects/classes/protocol.h"
#include "shared_loops.h"

namespace snek {
namespace arrays {

static_assert(u32(Operation::Power) == u32(BinaryOp::Power));
static_assert(u32(Operation::GreaterEqual) - u32(Operation::Less) == u32(Comparison::GreaterEqual));
static_assert(u32(Operation::Absolute) - u32(Operation::Negative) == u32(UnaryOp::Absolute));

INLINE Element smallest_real(Element type) {
  if (is_real(type)) return type;
  return type <= Element::UInt8 ? Element::Float16 : type <= Element::UInt16 ? Element::Float32 : Element::Float64;
}

FN Element promote(Element first, Element second) {
  Element low = smaller(first, second), high = larger(first, second);
  if (low == high || low == Element::Bool) return high;
  if (is_real(high)) return larger(high, smallest_real(low));
  if (is_unsigned(low) || !is_unsigned(high)) return high;
  return high == Element::UInt64 ? Element::Float64 : Element(u32(high) + 1);
}

// A Python number takes the other operand's type, unless it is of a higher kind.
FN Element promote_operands(const Strided& first, const Strided& second) {
  if (first.is_weak() == second.is_weak()) return promote(first.type, second.type);
  Element weak = first.is_weak() ? first.type : second.type, strong = first.is_weak() ? second.type : first.type;
  if (weak == Element::Float64) return is_real(strong) ? strong : weak;
  return strong == Element::Bool ? weak : strong;
}

FN bool choose_loop(Loop& loop) {
  Rule rule = rule_of(loop.operation);
  bool is_bool = loop.input == Element::Bool;
  if ((rule == Rule::NotBool && is_bool) || ((rule == Rule::Bits || rule == Rule::Integer) && is_real(loop.input)))
    return false;
  if ((rule == Rule::Widened || rule == Rule::Integer) && is_bool) loop.input = Element::Int8;
  if (rule == Rule::Quotient && !is_real(loop.input)) loop.input = Element::Float64;
  if (rule == Rule::Real) loop.input = smallest_real(loop.input);
  loop.output = rule == Rule::Test ? Element::Bool : loop.input;
  return true;
}

FN bool adopt_type(Strided& operand, Element type) {
  if (!operand.is_weak() || operand.type == type) return true;
  if (is_integral(type) && !fits(type, operand.type, operand.number)) return false;
  Lane lane = load_lane(operand.type, operand.data, domain_of(type));
  operand.number = is_real(type) ? narrowed(type, lane) : lane, operand.type = widest(domain_of(type));
  return true;
}

static FN bool prepare_loop(Loop& loop, Strided& first, Strided& second) {
  if (!is_number(first.type) || !is_number(second.type)) return false;
  loop.input = promote_operands(first, second);
  bool are_integers = is_integral(first.type) && is_integral(second.type);
  if (rule_of(loop.operation) == Rule::Test && are_integers) {
    if (is_real(loop.input)) return false;
    if (loop.input != Element::UInt64) loop.input = Element::Int64;
  }
  // Each operand of a real function chooses its own float.
  if (rule_of(loop.operation) == Rule::Real && !first.is_weak() && !second.is_weak())
    loop.input = larger(smallest_real(first.type), smallest_real(second.type));
  return choose_loop(loop) && adopt_type(first, loop.input) && adopt_type(second, loop.input);
}

INLINE u32 run_on_arrays(Loop loop, Strided* operands) {
  u32 count = 3 - is_unary(loop.operation);
  return is_worth_sharing(operands[0].count) ? share_loop(loop, operands, count) : run_on_rows(loop, operands, count);
}

FN u32 watched_troubles(const Vm& vm, Value dtype) {
  Value list = registered(vm, dtype, WATCHED_TROUBLES);
  if (!list.is(Kind::List) || !read_counts<List>(vm, list)->length) return 0;
  const Overlay* overlay = overlay_of(vm, list);
  return u32((overlay ? overlay_item<Value>(vm, overlay, 0) : list_items(vm, list)[0]).as_int()) | NEGATIVE_POWER;
}

// Only an operator on scalars reports that integers have wrapped.
static FN bool has_wrapped(Loop loop, Lane x, Lane y, Lane result) {
  if (loop.operation > Operation::Multiply || loop.input == Element::Bool) return false;
  bool is_signed = loop.input != Element::UInt64;
  i128 first = is_signed ? i128(x.integer) : i128(x.word), second = is_signed ? i128(y.integer) : i128(y.word);
  u128 exact = loop.operation == Operation::Multiply
                   ? u128(first) * u128(second)
                   : u128(loop.operation == Operation::Add ? first + second : first - second);
  return exact != u128(is_signed ? i128(result.integer) : i128(result.word));
}

static FN Value apply_to_numbers(Vm& vm, Loop loop, Value dtype, Strided& first, Strided& second,
                                 Application& application) {
  Domain domain = domain_of(loop.input);
  Lane x = load_lane(first.type, first.data, domain), y = load_lane(second.type, second.data, domain), result;
  application.troubles = run_loop(loop, {&result, 0}, {&x, 0}, {&y, 0}, 1);
  result = narrowed(loop.output, result);
  if (application.is_operator && is_integral(loop.input) && has_wrapped(loop, x, y, result))
    application.troubles |= OVERFLOWED;
  return new_scalar(vm, dtype, result);
}

// NumPy computes these powers of an array by quicker functions, which differ at zeros and infinities.
INLINE Operation simpler_power(const Strided& base, const Strided& exponent, bool is_operator) {
  if (!exponent.is_weak() || (base.type == Element::Bool && !is_operator)) return Operation::Power;
  if (!is_real(base.type))
    return is_integral(exponent.type) && exponent.number.integer == 2 ? Operation::Square : Operation::Power;
  double power = exponent.type == Element::Float64 ? exponent.number.real : double(exponent.number.integer);
  return power == 2     ? Operation::Square
         : power == 0.5 ? Operation::SquareRoot
         : power == -1  ? Operation::Reciprocal
                        : Operation::Power;
}

static FN Value apply_strided(Vm& vm, Operation operation, Value first, Value second, Value any_dtype,
                              Application& application) {
  Strided operands[3];
  Strided &out = operands[0], &x = operands[1], &y = is_unary(operation) ? x : operands[2];
  CHECK(open_operand(vm, first, x, application.is_strict));
  if (!is_unary(operation)) CHECK(open_operand(vm, second, y, application.is_strict));
  any_dtype = !x.is_weak() ? x.dtype : !y.is_weak() ? y.dtype : any_dtype;
  if (any_dtype.is_none()) return defer();
  Loop loop = {operation == Operation::Power && x.axes ? simpler_power(x, y, application.is_operator) : operation,
               x.type, x.type};
  if (!prepare_loop(loop, x, is_unary(loop.operation) ? x : y)) return defer();
  Value dtype = TRY(dtype_for(vm, any_dtype, loop.output)), result;
  if (!x.axes && !y.axes) {
    application.is_operator &= x.storage.is_none() && y.storage.is_none();
    result = TRY(apply_to_numbers(vm, loop, dtype, x, y, application));
  } else {
    out.axes = 0;
    if (!broadcast_shape(out, x) || !broadcast_shape(out, y)) return defer();
    result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, x.count == 1 ? second : first)));
    application.troubles = run_on_arrays(loop, operands);
  }
  bool is_reported =
      application.troubles && application.is_strict && application.troubles & watched_troubles(vm, dtype);
  return is_reported ? defer() : result;
}

FN Value apply(Vm& vm, Operation operation, Value first, Value second, Value any_dtype, Application& application) {
  Value result = application.is_strict ? apply_to_rows(vm, operation, first, second, false) : empty();
  return result.is_empty() ? apply_strided(vm, operation, first, second, any_dtype, application) : result;
}

INLINE u32 rank_of_kind(Element type) {
  return type == Element::Bool ? 0 : is_unsigned(type) ? 1 : is_integral(type) ? 2 : 3;
}

// Nothing can be reported once the elements have changed, so this is left to Python code if a Trouble would raise.
static FN Value apply_in_place(Vm& vm, Operation operation, Value target, Value operand) {
  Strided operands[3];
  Strided &out = operands[0], &x = operands[1], &y = operands[2];
  CHECK(open_array(vm, target, out, true));
  CHECK(open_operand(vm, operand, y, true));
  Loop loop = {operation, out.type, out.type};
  if (operation == Operation::Power || watched_troubles(vm, out.dtype) >> RAISED_TROUBLES) return defer();
  if (!prepare_loop(loop, out, y) || rank_of_kind(loop.output) > rank_of_kind(out.type)) return defer();
  if (y.axes > out.axes || !broadcasts_to(y, out)) return defer();
  CHECK(avoid_overlap(vm, out, y));
  CHECK(charge_for_elements(vm, out.count));
  copy_layout(x, out);
  run_on_arrays(loop, operands);
  return target;
}

// Reads a float64, or a Python number that is exact as one. `dtype` is set for the former.
INLINE bool read_double(const Vm& vm, Value value, const Typed& typed, double& number, Value& dtype) {
  if (value.is_int()) return number = double(value.as_int()), true;
  if (typed.type == Element::Float64 && typed.is_scalar(vm)) dtype = typed.dtype, value = typed.slot(SCALAR_VALUE);
  return value.is_tagged_float() && (number = value.as_tagged_float(), true);
}

// The same for an int64 or a Python int, if it is small.
INLINE bool read_int(const Vm& vm, Value& value, const Typed& typed, Value& dtype) {
  if (typed.type == Element::Int64 && typed.is_scalar(vm)) dtype = typed.dtype, value = typed.slot(SCALAR_VALUE);
  return value.is_int();
}

// The commonest cases of int64, none of which can wrap.
INLINE bool try_small_arithmetic(BinaryOp op, i64 x, i64 y, Lane& result) {
  if (op == BinaryOp::Add || op == BinaryOp::Subtract)
    return result.integer = op == BinaryOp::Add ? x + y : x - y, true;
  if (op == BinaryOp::Multiply) return result.word = u64(x) * u64(y), x == i32(x) && y == i32(y);
  if ((op != BinaryOp::FloorDivide && op != BinaryOp::Modulo) || x < 0 || y <= 0) return false;
  u64 quotient = divide_62_bits(u64(x), u64(y));
  return result.word = op == BinaryOp::Modulo ? u64(x) - quotient * u64(y) : quotient, true;
}

INLINE bool may_be_complex(Value operand, const Typed& typed) {
  return operand.is(Kind::Instance) && !is_number(typed.type);
}

static FN Value apply_to_complex(Vm& vm, BinaryOp op, bool updates, Value left, Value right, Value any_dtype) {
  Value result = TRY(complex_arithmetic(vm, op, left, right, any_dtype));
  if (!updates) return result;
  Value shape = shape_of(vm, result);
  if (shape.is_none() || tuple_items(vm, shape).length != tuple_items(vm, shape_of(vm, left)).length) return defer();
  CHECK(ndarray_set_item(vm, left, ellipsis(), result));
  return left;
}

static FN Value apply_operator(Vm& vm, Operation operation, Value left, Value right) {
  Application application = {true, true, 0};
  return apply(vm, operation, left, right, none(), application);
}

}  // namespace arrays

FN Value ndarray_binary(Vm& vm, BinaryOp op, bool in_place, Value left, Value right) {
  using namespace arrays;
  Typed first(vm, left), second(vm, right);
  if (first.type == Element::Unknown && second.type == Element::Unknown) return defer();
  double x, y;
  Value dtype = none();
  bool squares = op == BinaryOp::Power && right == small_int(2);
  if ((op <= BinaryOp::Divide || squares) && read_double(vm, left, first, x, dtype) &&
      read_double(vm, right, second, y, dtype)) {
    Lane result;
    result.real = op == BinaryOp::Add        ? x + y
                  : op == BinaryOp::Subtract ? x - y
                  : op == BinaryOp::Divide   ? x / y
                                             : x * (squares ? x : y);
    if (is_finite(result.real) && !dtype.is_none()) return new_scalar(vm, dtype, result);
  }
  Value i = left, j = right;
  Lane whole;
  if (read_int(vm, i, first, dtype) && read_int(vm, j, second, dtype) &&
      try_small_arithmetic(op, i.as_int(), j.as_int(), whole))
    return new_scalar(vm, dtype, whole);
  if (op == BinaryOp::MatrixMultiply) {
    Value shape = shape_of(vm, right);
    bool is_stack = shape.is(Kind::Tuple) && tuple_items(vm, shape).length > 2;
    return in_place   ? defer()
           : is_stack ? multiply_stacks(vm, left, right, true)
                      : multiply_matrices(vm, left, right, true);
  }
  bool updates = in_place && first.is_array();
  if (may_be_complex(left, first) || may_be_complex(right, second))
    return apply_to_complex(vm, op, updates, left, right, first.type == Element::Unknown ? second.dtype : first.dtype);
  if (!updates) return apply_operator(vm, Operation(op), left, right);
  Value result = apply_to_rows(vm, Operation(op), left, right, true);
  if (!result.is_empty()) return result;
  return is_exact_array(vm, first) ? apply_in_place(vm, Operation(op), left, right) : defer();
}

FN Value ndarray_unary(Vm& vm, UnaryOp op, Value operand) {
  using namespace arrays;
  Typed typed(vm, operand);
  Operation operation = Operation(u32(Operation::Negative) + u32(op));
  if (typed.type == Element::TwoWords) return complex_function(vm, operation, operand, typed.dtype);
  return typed.type == Element::Unknown ? defer() : apply_operator(vm, operation, operand, empty());
}

FN Value compare_for_value(Vm& vm, Comparison comparison, Value left, Value right) {
  using namespace arrays;
  if (!is_typed(vm, left) && !is_typed(vm, right)) return compare(vm, comparison, left, right);
  return apply_operator(vm, Operation(u32(Operation::Less) + u32(comparison)), left, right);
}

}  // namespace snek
