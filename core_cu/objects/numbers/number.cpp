// The operators, order and hashes of numbers.
#include "objects/containers/sequence.h"
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"

namespace snek {

FN Value box_float(Vm& vm, double number) {
  BoxedFloat* box = NEED(allocate<BoxedFloat>(vm, Kind::BoxedFloat));
  box->number = number;
  return reference_to(vm, box, Kind::BoxedFloat);
}

FN Value number_to_double(Vm& vm, Value number, double& result) {
  if (!number.is_float()) return integer_to_double(vm, number, result);
  result = float_of(vm, number);
  return none();
}

static FN Value raise_zero_division(Vm& vm, const char* message) {
  return raise_error(vm, Type::ZeroDivisionError, message);
}

static FN Value raise_out_of_range(Vm& vm) {
  constexpr int ERROR_NUMBER = 34;
  Value args = TRY(make_pair(vm, small_int(ERROR_NUMBER), TRY(make_str(vm, "Numerical result out of range"))));
  return raise_exception(vm, TRY(new_exception(vm, vm.type(Type::OverflowError), args)));
}

static FN Value float_power(Vm& vm, double base, double exponent) {
  double result = exponent == 2 ? base * base : real_power(base, exponent);
  if (LIKELY(is_finite(result)) || !is_finite(base) || !is_finite(exponent)) return make_float(vm, result);
  if (base == 0) return raise_zero_division(vm, "0.0 cannot be raised to a negative power");
  return is_nan(result) ? defer() : raise_out_of_range(vm);
}

static FN Value float_floor_division(Vm& vm, bool modulo, double left, double right) {
  if (right == 0) return raise_zero_division(vm, modulo ? "float modulo" : "float floor division by zero");
  double remainder = fmod(left, right);
  bool wraps = remainder != 0 && (remainder < 0) != (right < 0);
  if (modulo) return make_float(vm, remainder == 0 ? copysign(0.0, right) : wraps ? remainder + right : remainder);
  double quotient = (left - remainder) / right - wraps, whole = floor(quotient);
  if (quotient == 0) return make_float(vm, copysign(0.0, left / right));
  return make_float(vm, quotient - whole > 0.5 ? whole + 1 : whole);
}

static FN Value float_binary(Vm& vm, BinaryOp op, Value first, Value second) {
  if (op > BinaryOp::Modulo && op != BinaryOp::Power) return not_implemented();
  double left = first.is_int() ? double(first.as_int()) : first.as_tagged_float();
  double right = second.is_int() ? double(second.as_int()) : second.as_tagged_float();
  if (UNLIKELY((first.label() & 3) == 1 || (second.label() & 3) == 1)) {
    double converted[2];
    CHECK(number_to_double(vm, first, converted[0]));
    CHECK(number_to_double(vm, second, converted[1]));
    left = converted[0];
    right = converted[1];
  }
  switch (op) {
    case BinaryOp::Add: return make_float(vm, left + right);
    case BinaryOp::Subtract: return make_float(vm, left - right);
    case BinaryOp::Multiply: return make_float(vm, left * right);
    case BinaryOp::Divide:
      return right == 0 ? raise_zero_division(vm, "float division by zero") : make_float(vm, left / right);
    case BinaryOp::Power: return float_power(vm, left, right);
    default: return float_floor_division(vm, op == BinaryOp::Modulo, left, right);
  }
}

// An int of at most 128 bits, which stays in registers.
struct Wide {
  u128 magnitude;
  bool negative, fits;
  INLINE u64 low() const { return u64(magnitude); }
  INLINE u64 high() const { return u64(magnitude >> 64); }
  INLINE u128 complement() const { return negative ? 0 - magnitude : magnitude; }
};

INLINE Wide wide_of(const Vm& vm, Value integer) {
  if (integer.is_int()) return {magnitude_of(integer.as_int()), integer.as_int() < 0, true};
  const BigInt* big = view<BigInt>(vm, integer);
  const u64* words = tail_of<const u64>(big);
  u32 length = big->length;
  u64 high = length == 2 ? 0 : length == 3 ? u32(words[1]) : words[1];
  return {u128(high) << 64 | words[0], big->negative != 0, length <= 4};
}

// Each of these returns Empty if the result needs more than 128 bits.

INLINE Value wide_add(Vm& vm, Wide left, Wide right, bool subtract) {
  bool right_negative = right.negative != subtract, negative = left.negative;
  u128 sum = left.magnitude + right.magnitude;
  if (left.negative != right_negative) {
    bool swapped = left.magnitude < right.magnitude;
    sum = swapped ? right.magnitude - left.magnitude : left.magnitude - right.magnitude;
    negative ^= swapped;
  } else if (sum < left.magnitude) {
    return empty();
  }
  return make_signed(vm, sum, negative);
}

INLINE Value wide_floor_division(Vm& vm, bool modulo, Wide left, Wide right) {
  u128 divisor = right.magnitude, quotient, remainder;
  if (!divisor) return empty();
  if (modulo && !(divisor & (divisor - 1))) {
    quotient = 0;
    remainder = left.magnitude & (divisor - 1);
  } else if (!right.high()) {
    u64 upper = left.high() < right.low() ? 0 : left.high() / right.low();
    WordDivision lower = divide_by_word(u128(left.high() - upper * right.low()) << 64 | left.low(), right.low());
    quotient = u128(upper) << 64 | lower.quotient;
    remainder = lower.remainder;
  } else {
    return empty();
  }
  bool negative = left.negative != right.negative, wraps = negative && remainder;
  if (modulo) return make_signed(vm, wraps ? divisor - remainder : remainder, right.negative);
  return make_signed(vm, quotient + wraps, negative);
}

INLINE Value wide_bitwise(Vm& vm, BinaryOp op, Wide left, Wide right) {
  u128 first = left.complement(), second = right.complement();
  u128 bits = op == BinaryOp::And ? first & second : op == BinaryOp::Or ? first | second : first ^ second;
  int signs = left.negative + right.negative;
  bool negative = op == BinaryOp::And ? signs == 2 : op == BinaryOp::Or ? signs > 0 : signs == 1;
  return negative && !bits ? empty() : make_signed(vm, negative ? 0 - bits : bits, negative);
}

INLINE Value wide_shift(Vm& vm, bool leftwards, Wide left, Wide right) {
  if (right.negative || right.magnitude >= 128) return empty();
  u32 count = u32(right.magnitude);
  if (!leftwards) return make_signed(vm, ((left.magnitude - left.negative) >> count) + left.negative, left.negative);
  u128 shifted = left.magnitude << count;
  return shifted >> count == left.magnitude ? make_signed(vm, shifted, left.negative) : empty();
}

INLINE Value wide_binary(Vm& vm, BinaryOp op, Wide left, Wide right) {
  switch (op) {
    case BinaryOp::Add:
    case BinaryOp::Subtract: return wide_add(vm, left, right, op == BinaryOp::Subtract);
    case BinaryOp::Multiply:
      if (left.high() | right.high()) return empty();
      return make_signed(vm, u128(left.low()) * right.low(), left.negative != right.negative);
    case BinaryOp::FloorDivide:
    case BinaryOp::Modulo: return wide_floor_division(vm, op == BinaryOp::Modulo, left, right);
    case BinaryOp::And:
    case BinaryOp::Or:
    case BinaryOp::Xor: return wide_bitwise(vm, op, left, right);
    case BinaryOp::ShiftLeft:
    case BinaryOp::ShiftRight: return wide_shift(vm, op == BinaryOp::ShiftLeft, left, right);
    default: return empty();
  }
}

static FN Value raise_to_power(Vm& vm, Value base, Value exponent) {
  if (is_negative(vm, exponent)) return float_binary(vm, BinaryOp::Power, base, exponent);
  if (base.is_int() && exponent.is_int()) {
    i64 result = 1, square = base.as_int();
    for (u64 rest = exponent.as_int();;) {
      if (rest & 1 && multiply_overflows(result, square, result)) break;
      if (!(rest >>= 1)) return make_int(vm, result);
      if (multiply_overflows(square, square, square)) break;
    }
  }
  if (exponent.is_int()) return integer_power(vm, base, exponent.as_int());
  if (base == small_int(-1)) return view<BigInt>(vm, exponent)->limbs()[0] & 1 ? base : small_int(1);
  return base == small_int(0) || base == small_int(1) ? base : raise_with(vm, Type::MemoryError, empty());
}

static FN Value true_division(Vm& vm, Value left, Value right) {
  if (right == small_int(0)) return raise_zero_division(vm, "division by zero");
  if (left.is_int() && right.is_int() && !((magnitude_of(left.as_int()) | magnitude_of(right.as_int())) >> 53)) {
    return make_float(vm, double(left.as_int()) / double(right.as_int()));
  }
  double ratio;
  CHECK(integer_ratio(vm, left, right, ratio));
  if (is_infinite(ratio)) return raise_error(vm, Type::OverflowError, "integer division result too large for a float");
  return make_float(vm, ratio);
}

static FN Value floor_division(Vm& vm, bool modulo, Value left, Value right) {
  if (right == small_int(0)) {
    return raise_zero_division(vm, modulo ? "integer modulo by zero" : "integer division or modulo by zero");
  }
  Value remainder, quotient = TRY(integer_divide(vm, left, right, remainder));
  return modulo ? remainder : quotient;
}

static FN Value shift(Vm& vm, bool leftwards, Value left, Value right) {
  if (is_negative(vm, right)) return raise_error(vm, Type::ValueError, "negative shift count");
  u64 count = right.is_int() ? right.as_int() : MAX_SMALL_INT;
  if (!leftwards) return integer_shift_right(vm, left, count);
  if (left != small_int(0) && integer_bit_length(vm, right) > 66) {
    return raise_error(vm, Type::OverflowError, "too many digits in integer");
  }
  return integer_shift_left(vm, left, count);
}

static FN Value long_binary(Vm& vm, BinaryOp op, Value left, Value right) {
  switch (op) {
    case BinaryOp::Add:
    case BinaryOp::Subtract: return integer_add(vm, left, right, op == BinaryOp::Subtract);
    case BinaryOp::Multiply: return integer_multiply(vm, left, right);
    case BinaryOp::Divide: return true_division(vm, left, right);
    case BinaryOp::FloorDivide:
    case BinaryOp::Modulo: return floor_division(vm, op == BinaryOp::Modulo, left, right);
    case BinaryOp::And:
    case BinaryOp::Or:
    case BinaryOp::Xor: return integer_bitwise(vm, op, left, right);
    case BinaryOp::ShiftLeft:
    case BinaryOp::ShiftRight: return shift(vm, op == BinaryOp::ShiftLeft, left, right);
    default: return not_implemented();
  }
}

static FN Value binary_in_general(Vm& vm, BinaryOp op, Value left, Value right) {
  if (left.is_float() || right.is_float()) return float_binary(vm, op, left, right);
  bool logical = left.is(Kind::Bool) && right.is(Kind::Bool) && op >= BinaryOp::And && op <= BinaryOp::Xor;
  left = bool_to_int(left);
  right = bool_to_int(right);
  if (op == BinaryOp::Power) return raise_to_power(vm, left, right);
  Wide first = wide_of(vm, left), second = wide_of(vm, right);
  Value result = first.fits && second.fits ? wide_binary(vm, op, first, second) : empty();
  if (UNLIKELY(result.is_empty())) return long_binary(vm, op, left, right);
  return logical ? boolean(result.as_int()) : result;
}

// A small int counts as two.
INLINE u32 limb_count(const Vm& vm, Value integer) { return integer.is_int() ? 2 : view<BigInt>(vm, integer)->length; }

// Python hash functions and random number generators mostly use unsigned 64-bit ints and their products. Those get a
// fast path that makes no call except the last.
FN Value number_binary(Vm& vm, BinaryOp op, Value left, Value right) {
  if ((left.is_int() || left.is(Kind::BigInt)) && (right.is_int() || right.is(Kind::BigInt))) {
    Wide first = wide_of(vm, left), second = wide_of(vm, right);
    u128 a = first.magnitude, b = second.magnitude, result = 0;
    bool done = first.fits && second.fits && !first.negative && !second.negative;
    switch (op) {
      case BinaryOp::Add: result = a + b, done &= result >= a; break;
      case BinaryOp::Multiply:
        result = u128(first.low()) * second.low(), done &= !(first.high() | second.high());
        break;
      case BinaryOp::Modulo: result = a & (b - 1), done &= b && !(b & (b - 1)); break;
      case BinaryOp::And: result = a & b; break;
      case BinaryOp::Or: result = a | b; break;
      case BinaryOp::Xor: result = a ^ b; break;
      case BinaryOp::ShiftLeft: result = a << (second.low() & 63), done &= b < 64 && !first.high(); break;
      case BinaryOp::ShiftRight: result = a >> (second.low() & 127), done &= b < 128; break;
      default: done = false;
    }
    if (done) return make_signed(vm, result, false);
    u32 ours = limb_count(vm, left), theirs = limb_count(vm, right), most = larger(ours, theirs);
    if (op == BinaryOp::Multiply && most > 2 && most <= MOST_MEDIUM_LIMBS &&
        smaller(ours, theirs) < Karatsuba::THRESHOLD)
      return medium_multiply(vm, left, right);
    if (most > 4 && most <= MOST_MEDIUM_LIMBS) {
      if (op == BinaryOp::Add || op == BinaryOp::Subtract) return medium_add(vm, left, right, op == BinaryOp::Subtract);
      if ((op == BinaryOp::Modulo || op == BinaryOp::FloorDivide) && ours <= MOST_DIVIDED_LIMBS &&
          theirs <= MOST_DIVIDED_LIMBS / 2 && !first.negative && !second.negative && right != small_int(0))
        return medium_divide(vm, left, right, op == BinaryOp::Modulo);
    }
  }
  return binary_in_general(vm, op, left, right);
}

FN Value number_unary(Vm& vm, UnaryOp op, Value operand) {
  operand = bool_to_int(operand);
  if (op == UnaryOp::Positive) return operand;
  if (operand.is_float()) {
    double number = float_of(vm, operand);
    if (op == UnaryOp::Invert) return not_implemented();
    return make_float(vm, double_from_bits(bits_of(op == UnaryOp::Negative ? number : fabs(number)) ^
                                           u64(op == UnaryOp::Negative) << 63));
  }
  if (operand.is_int()) {
    i64 number = operand.as_int();
    return make_int(vm, op == UnaryOp::Invert ? ~number : op == UnaryOp::Negative || number < 0 ? -number : number);
  }
  if (op == UnaryOp::Invert) return integer_add(vm, small_int(-1), operand, true);
  return integer_with_sign(vm, operand, op == UnaryOp::Negative && !is_negative(vm, operand));
}

INLINE Order reversed(Order order) { return order == LESS ? GREATER : order == GREATER ? LESS : order; }

static FN Order mixed_order(const Vm& vm, Value integer, double number) {
  if (integer.is_int() && !(magnitude_of(integer.as_int()) >> 53)) return order_of(double(integer.as_int()), number);
  if (!is_finite(number)) return order_of(0.0, number);
  Integer left(vm, integer);
  if (left.negative != (number < 0)) return left.negative ? LESS : GREATER;
  FloatParts parts = parts_of(number);
  Order order = order_of(i64(bit_length(left.limbs)), i64(parts.exponent) + 53);
  if (order == EQUAL) order = order_of(bits_from(left.limbs, parts.exponent), parts.mantissa);
  if (order == EQUAL && any_bit_below(left.limbs, parts.exponent)) order = GREATER;
  return left.negative ? reversed(order) : order;
}

FN Order number_order(const Vm& vm, Value left, Value right) {
  left = bool_to_int(left);
  right = bool_to_int(right);
  if (left.is_int() && right.is_int()) return order_of(left.as_int(), right.as_int());
  if (left.is_float()) {
    if (right.is_float()) return order_of(float_of(vm, left), float_of(vm, right));
    return reversed(mixed_order(vm, right, float_of(vm, left)));
  }
  if (right.is_float()) return mixed_order(vm, left, float_of(vm, right));
  if (right.is_int()) return is_negative(vm, left) ? LESS : GREATER;
  if (left.is_int()) return is_negative(vm, right) ? GREATER : LESS;
  const BigInt *first = view<BigInt>(vm, left), *second = view<BigInt>(vm, right);
  if (first->negative != second->negative) return first->negative ? LESS : GREATER;
  Order order = limbs_order({first->limbs(), first->length}, {second->limbs(), second->length});
  return first->negative ? reversed(order) : order;
}

constexpr u64 HASH_OF_INFINITY = 314159;

// A number's hash is its value modulo the prime HASH_MODULUS, so a factor of 2 is a rotation.
INLINE u64 rotate_hash(u64 hash, u32 bits) { return (hash << bits & HASH_MODULUS) | hash >> (61 - bits); }
INLINE u64 reduce_hash(u64 number) {
  number = (number & HASH_MODULUS) + (number >> 61);
  return number >= HASH_MODULUS ? number - HASH_MODULUS : number;
}

INLINE u64 extend_hash(u64 hash, const u32* limbs, u32 count) {
  NO_UNROLL
  while (count--) hash = reduce_hash(rotate_hash(hash, 32) + limbs[count]);
  return hash;
}

INLINE i64 signed_hash(u64 hash, bool negative) { return !negative ? i64(hash) : hash == 1 ? -2 : -i64(hash); }

FN Value big_int_hash(Vm& vm, Value number) {
  const BigInt* big = view<BigInt>(vm, number);
  u64 hash = 0;
  auto extend = [&](u32 first, u32 stop) { hash = extend_hash(hash, big->limbs() + big->length - stop, stop - first); };
  CHECK(for_each_range(vm, big->length, LIMBS_A_UNIT, extend, hash));
  return small_int(signed_hash(hash, big->negative));
}

FN i64 number_hash(const Vm& vm, Value number) {
  u64 hash = 0;
  bool negative;
  if (number.is_float()) {
    double real = float_of(vm, number);
    FloatParts parts = parts_of(real);
    if (is_nan(real)) return 0;
    hash = is_finite(real) ? rotate_hash(parts.mantissa, u32(parts.exponent + 61 * 18) % 61) : HASH_OF_INFINITY;
    negative = real < 0;
  } else if (number.is(Kind::BigInt)) {
    const BigInt* big = view<BigInt>(vm, number);
    hash = extend_hash(0, big->limbs(), big->length);
    negative = big->negative;
  } else {
    i64 small = bool_to_int(number).as_int();
    hash = reduce_hash(magnitude_of(small));
    negative = small < 0;
  }
  return signed_hash(hash, negative);
}

}  // namespace snek
