// The natives of the math module. patches/stdlib/math.py has their Python bodies and the other functions.
#include "modules/math.h"

#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"
#include "objects/numbers/modular.h"

namespace snek {

static FN Value raise_domain_error(Vm& vm) { return raise_error(vm, Type::ValueError, "math domain error"); }
static FN Value raise_range_error(Vm& vm) { return raise_error(vm, Type::OverflowError, "math range error"); }

// What it means when a finite argument gives an infinite result.
enum class Infinite : u8 { Pole, Overflow, Allowed };

static FN Value checked(Vm& vm, double result, Infinite meaning, double x, double y = 0) {
  if (is_nan(result)) {
    return is_nan(x) || is_nan(y) ? make_float(vm, is_nan(x) ? x : y) : raise_domain_error(vm);
  }
  if (is_finite(result) || !is_finite(x) || !is_finite(y) || meaning == Infinite::Allowed)
    return make_float(vm, result);
  return meaning == Infinite::Pole ? raise_domain_error(vm) : raise_range_error(vm);
}

// Declares a double, and reads an argument into it.
#define REAL_ARGUMENT(variable, index) \
  double variable;                     \
  CHECK(float_argument(vm, args[index], variable))

#define REAL_FUNCTION(name, meaning, expression)                                                   \
  static FN Value math_##name(Vm& vm, Args args) {                                                 \
    REAL_ARGUMENT(x, 0);                                                                           \
    double result = expression;                                                                    \
    return is_finite(result) ? make_float(vm, result) : checked(vm, result, Infinite::meaning, x); \
  }

#define REAL_FUNCTION_OF_TWO(name, expression)                       \
  static FN Value math_##name(Vm& vm, Args args) {                   \
    REAL_ARGUMENT(x, 0);                                             \
    REAL_ARGUMENT(y, 1);                                             \
    Infinite meaning = x == 0 ? Infinite::Pole : Infinite::Overflow; \
    return checked(vm, expression, meaning, x, y);                   \
  }

#define REAL_TEST(name, test)                      \
  static FN Value math_##name(Vm& vm, Args args) { \
    REAL_ARGUMENT(x, 0);                           \
    return boolean(test(x));                       \
  }

static FN double nearest_remainder(double x, double y) {
  double size = fabs(y), rest = fmod(fabs(x), 2 * size);
  bool odd = rest >= size;
  if (odd) rest -= size;
  if (rest > size - rest || (rest == size - rest && odd)) rest -= size;
  return has_sign(x) ? -rest : rest;
}

static FN double unit_in_last_place(double x) { return is_finite(x) ? ldexp(1.0, parts_of(x).exponent) : fabs(x); }

REAL_FUNCTION(sqrt, Pole, sqrt(x))
REAL_FUNCTION(cbrt, Pole, real_cbrt(x))
REAL_FUNCTION(fabs, Pole, fabs(x))
REAL_FUNCTION(ulp, Pole, unit_in_last_place(x))
REAL_FUNCTION(degrees, Allowed, (180 / PI.high) * x)
REAL_FUNCTION(radians, Allowed, (PI.high / 180) * x)
REAL_FUNCTION(exp, Overflow, real_exp(x))
REAL_FUNCTION(exp2, Overflow, real_exp2(x))
REAL_FUNCTION(expm1, Overflow, real_expm1(x))
REAL_FUNCTION(log1p, Pole, real_log1p(x))
REAL_FUNCTION(sin, Pole, real_sin(x))
REAL_FUNCTION(cos, Pole, real_cos(x))
REAL_FUNCTION(tan, Pole, real_tan(x))
REAL_FUNCTION(asin, Pole, real_asin(x))
REAL_FUNCTION(acos, Pole, real_acos(x))
REAL_FUNCTION(atan, Pole, real_atan2(x, 1))
REAL_FUNCTION(sinh, Overflow, real_sinh(x))
REAL_FUNCTION(cosh, Overflow, real_cosh(x))
REAL_FUNCTION(tanh, Pole, real_tanh(x))
REAL_FUNCTION(asinh, Pole, real_asinh(x))
REAL_FUNCTION(acosh, Pole, real_acosh(x))
REAL_FUNCTION(atanh, Pole, real_atanh(x))
REAL_FUNCTION(erf, Pole, real_erf(x))
REAL_FUNCTION(erfc, Pole, real_erfc(x))
REAL_FUNCTION(gamma, Overflow, real_gamma(x))
REAL_FUNCTION(lgamma, Overflow, real_lgamma(x))
REAL_FUNCTION_OF_TWO(atan2, real_atan2(x, y))
REAL_FUNCTION_OF_TWO(pow, real_power(x, y))
REAL_FUNCTION_OF_TWO(fmod, fmod(x, y))
REAL_FUNCTION_OF_TWO(remainder, nearest_remainder(x, y))
REAL_TEST(isnan, is_nan)
REAL_TEST(isinf, is_infinite)
REAL_TEST(isfinite, is_finite)

static FN Value math_copysign(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  REAL_ARGUMENT(y, 1);
  return make_float(vm, double_from_bits(bits_of(x) << 1 >> 1 | u64(has_sign(y)) << 63));
}

static FN Value as_float(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  return make_float(vm, x);
}

// Returns the rounding error of x * y.
static FN Value product_error(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  REAL_ARGUMENT(y, 1);
  return make_float(vm, is_finite(x * y) ? exact_product(x, y).low : 0);
}

// The base is 2, 10, or 0 for e.
INLINE double log_in_base(double x, u32 base) { return !base ? real_log(x) : base == 2 ? real_log2(x) : real_log10(x); }

static FN Value logarithm(Vm& vm, Value argument, u32 base) {
  Value value = unwrap_subclass(vm, argument);
  double x;
  if (UNLIKELY(value.is(Kind::BigInt)) && integer_bit_length(vm, value) > 1023) {
    Integer big(vm, value);
    u64 bits = bit_length(big.limbs);
    if (big.negative) return raise_domain_error(vm);
    CHECK(charge(vm, big.limbs.length / 4));
    x = round_to_double(bits_from(big.limbs, bits - 64), any_bit_below(big.limbs, bits - 64), -64);
    if (x == 1) x = 0.5, bits++;
    if (bits > 1024) return make_float(vm, log_in_base(x, base) + log_in_base(2, base) * double(bits));
  }
  CHECK(float_argument(vm, argument, x));
  return checked(vm, log_in_base(x, base), Infinite::Pole, x);
}

static FN Value math_log(Vm& vm, Args args) {
  Value result = TRY(logarithm(vm, args[0], 0));
  return args.count == 1 ? result : number_binary(vm, BinaryOp::Divide, result, TRY(logarithm(vm, args[1], 0)));
}

static FN Value math_log2(Vm& vm, Args args) { return logarithm(vm, args[0], 2); }
static FN Value math_log10(Vm& vm, Args args) { return logarithm(vm, args[0], 10); }

#define ROUNDING_FUNCTION(name)                                                          \
  static FN Value math_##name(Vm& vm, Args args) {                                       \
    if (args[0].is_float()) return integer_from_double(vm, name(float_of(vm, args[0]))); \
    return args[0].is_integer() ? bool_to_int(args[0]) : defer();                        \
  }

ROUNDING_FUNCTION(floor)
ROUNDING_FUNCTION(ceil)
ROUNDING_FUNCTION(trunc)

static FN Value math_modf(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  return make_pair(vm, TRY(make_float(vm, copysign(is_infinite(x) ? 0 : x - trunc(x), x))),
                   TRY(make_float(vm, trunc(x))));
}

static FN Value math_frexp(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  int exponent = 0;
  if (is_finite(x)) x = frexp(x, &exponent);
  return make_pair(vm, TRY(make_float(vm, x)), small_int(exponent));
}

static FN Value math_ldexp(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  if (!unwrap_subclass(vm, args[1]).is_integer()) {
    return raise_error(vm, Type::TypeError, "Expected an int as second argument to ldexp.");
  }
  i64 exponent = TRY(index_argument(vm, args[1])).as_int();
  FloatParts parts = parts_of(x);
  double result = is_finite(x) ? copysign(round_to_double(parts.mantissa, false, parts.exponent + exponent), x) : x;
  return checked(vm, result, Infinite::Overflow, x);
}

// Maps doubles to ints in a way that preserves their order.
INLINE i64 rank_of(double x) { return has_sign(x) ? -i64(bits_of(-x)) : i64(bits_of(x)); }

// (x, y, steps)
static FN Value step_towards(Vm& vm, Args args) {
  REAL_ARGUMENT(x, 0);
  REAL_ARGUMENT(y, 1);
  Integer count(vm, TRY(integer_argument(vm, args.get(2, small_int(1)))));
  if (count.negative) return raise_error(vm, Type::ValueError, "steps must be a non-negative integer");
  u64 steps = count.limbs.length > 2 ? ~u64(0) : bits_from(count.limbs, 0), from = rank_of(x), to = rank_of(y);
  if (!steps || is_nan(x)) return make_float(vm, x);
  if (is_nan(y) || steps >= (x < y ? to - from : from - to)) return make_float(vm, y);
  i64 rank = i64(x < y ? from + steps : from - steps);
  return make_float(vm, copysign(double_from_bits(magnitude_of(rank)), rank ? double(rank) : x));
}

static FN Value coordinate(Vm& vm, Args point, Args origin, u32 index, double& size) {
  double offset = 0;
  CHECK(float_argument(vm, point[index], size));
  if (origin.count) CHECK(float_argument(vm, origin[index], offset));
  size = fabs(size - offset);
  return none();
}

static FN Value distance(Vm& vm, Args point, Args origin) {
  double largest = 0, size;
  bool undefined = false;
  auto measure = [&](u32 index) {
    CHECK(coordinate(vm, point, origin, index, size));
    largest = larger(largest, size);
    undefined |= is_nan(size);
    return none();
  };
  CHECK(for_each_index(vm, point.count, measure, largest, undefined));
  if (is_infinite(largest) || undefined) return make_float(vm, is_infinite(largest) ? largest : not_a_number());
  double scale = scale_for_squares(largest);
  DoubleDouble sum = {0, 0};
  auto add_square = [&](u32 index) {
    CHECK(coordinate(vm, point, origin, index, size));
    sum = sum + exact_product(size * scale, size * scale);
    return none();
  };
  CHECK(for_each_index(vm, point.count, add_square, sum.high, sum.low));
  return make_float(vm, square_root(sum).high / scale);
}

FN Value math_hypot(Vm& vm, Args args) {
  bool is_plain = args.count == 2 && args[0].is_tagged_float() && args[1].is_tagged_float();
  double length = is_plain ? real_hypot(args[0].as_tagged_float(), args[1].as_tagged_float()) : infinity();
  return is_finite(length) ? make_float(vm, length) : distance(vm, args, {});
}

// Defers for anything but a list or tuple of numbers.
static FN Value expect_numbers(Vm& vm, Value sequence) {
  if (!sequence.is(Kind::List) && !sequence.is(Kind::Tuple)) return defer();
  Items items = items_of(vm, sequence);
  Value count = TRY(skip_while(vm, 0, items.length, [=](u32 index) { return items[index].is_number(); }));
  return count == small_int(items.length) ? none() : defer();
}

static FN Value math_dist(Vm& vm, Args args) {
  CHECK(expect_numbers(vm, args[0]));
  CHECK(expect_numbers(vm, args[1]));
  Items point = items_of(vm, args[0]), origin = items_of(vm, args[1]);
  if (point.length != origin.length) {
    return raise_error(vm, Type::ValueError, "both points must have the same number of dimensions");
  }
  CHECK(charge(vm, point.length));
  return distance(vm, {point.data, point.length, 1}, {origin.data, origin.length, 1});
}

// The parts do not overlap, and grow in size.
static FN double round_parts(const double* parts, u32 count) {
  DoubleDouble sum = {0, 0};
  while (count && sum.low == 0) sum = ordered_sum(sum.high, parts[--count]);
  // An apparent tie is not a tie if the next smaller part has the same sign as the remainder.
  double beyond = sum.high + 2 * sum.low;
  return count && (sum.low < 0) == (parts[count - 1] < 0) && beyond - sum.high == 2 * sum.low ? beyond : sum.high;
}

// Shewchuk's exact sum.
static FN Value math_fsum(Vm& vm, Args args) {
  constexpr u32 MAX_PARTS = 2100;
  CHECK(expect_numbers(vm, args[0]));
  Items items = items_of(vm, args[0]);
  CHECK(charge(vm, items.length));
  double* parts =
      own<Buffer>(vm, TRY(allocate_unset(vm, Kind::Buffer, smaller(items.length, MAX_PARTS))))->data<double>();
  double x, special = 0, infinities = 0;
  u32 count = 0;
  auto add = [&](u32 place) {
    CHECK(float_argument(vm, items[place], x));
    if (!is_finite(x)) {
      special += x;
      infinities += is_nan(x) ? 0 : x;
      count = 0;
      return none();
    }
    u32 kept = 0;
    for (u32 index = 0; index < count; index++) {
      DoubleDouble sum = exact_sum(x, parts[index]);
      x = sum.high;
      if (sum.low != 0) parts[kept++] = sum.low;
    }
    if (!is_finite(x)) return raise_error(vm, Type::OverflowError, "intermediate overflow in fsum");
    if (x != 0) parts[kept++] = x;
    count = kept;
    return none();
  };
  CHECK(for_each_index(vm, items.length, add, special, infinities, count));
  if (is_nan(infinities)) return raise_error(vm, Type::ValueError, "-inf + inf in fsum");
  return make_float(vm, special != 0 ? special : round_parts(parts, count));
}

// Handles two lists or tuples whose pairs are all small ints, or all have a float and a finite product. Floats are
// summed in three times the working precision, by the method of Ogita, Rump and Oishi.
static FN Value math_sumprod(Vm& vm, Args args) {
  CHECK(expect_numbers(vm, args[0]));
  CHECK(expect_numbers(vm, args[1]));
  Items left = items_of(vm, args[0]), right = items_of(vm, args[1]);
  if (left.length != right.length) return defer();
  CHECK(charge(vm, left.length));
  bool has_floats = left.length && (left[0].is_float() || right[0].is_float());
  double high = 0, middle = 0, low = 0;
  Value whole = small_int(0);
  auto add = [&](u32 index) {
    Value first = bool_to_int(left[index]), second = bool_to_int(right[index]);
    if (!has_floats) {
      i64 product;
      if (!first.is_int() || !second.is_int() || multiply_overflows(first.as_int(), second.as_int(), product))
        return defer();
      if (!fits_small_int(product) || !fits_small_int(product += whole.as_int())) return defer();
      return whole = small_int(product), none();
    }
    if (first.is(Kind::BigInt) || second.is(Kind::BigInt) || (first.is_int() && second.is_int())) return defer();
    DoubleDouble product = exact_product(first.is_int() ? double(first.as_int()) : float_of(vm, first),
                                         second.is_int() ? double(second.as_int()) : float_of(vm, second));
    DoubleDouble top = exact_sum(high, product.high), errors = exact_sum(middle, product.low);
    DoubleDouble rest = exact_sum(errors.high, top.low);
    high = top.high, middle = rest.high, low = low + errors.low + rest.low;
    return is_finite(high) ? none() : defer();
  };
  CHECK(for_each_index(vm, left.length, add, high, middle, low, whole));
  DoubleDouble sum = exact_sum(middle, high);
  return has_floats ? make_float(vm, low + sum.low + sum.high) : whole;
}

// (a, b, rel_tol, abs_tol)
static FN Value is_close(Vm& vm, Args args) {
  REAL_ARGUMENT(a, 0);
  REAL_ARGUMENT(b, 1);
  REAL_ARGUMENT(relative, 2);
  REAL_ARGUMENT(absolute, 3);
  if (relative < 0 || absolute < 0) return raise_error(vm, Type::ValueError, "tolerances must be non-negative");
  if (a == b || is_infinite(a) || is_infinite(b)) return boolean(a == b);
  double gap = fabs(a - b);
  return boolean(gap <= fabs(relative * a) || gap <= fabs(relative * b) || gap <= absolute);
}

// The functions of ints below handle those of one word, and leave the rest to their Python bodies.

// The fast path for two ints of 32 bits, which are much quicker than words on the device.
INLINE Value fast_gcd(Vm&, Args args) {
  if (args.count != 2 || !args[0].is_int() || !args[1].is_int()) return defer();
  u64 left = magnitude_of(args[0].as_int()), right = magnitude_of(args[1].as_int());
  if ((left | right) >> 32) return defer();
  u32 common = u32(left);
  NO_UNROLL
  for (u32 rest = u32(right); rest;) {
    u32 next = common % rest;
    common = rest, rest = next;
  }
  return small_int(common);
}

// Handles ints of up to 128 bits.
static FN Value math_gcd(Vm& vm, Args args) {
  u64 low = 0, high = 0;
  auto include = [&](u32 index) {
    if (!args[index].is_integer()) return defer();
    Integer number(vm, args[index]);
    if (number.limbs.length > 4) return defer();
    u64 other_low = bits_from(number.limbs, 0), other_high = bits_from(number.limbs, 64);
    if (!high && !other_high) return low = binary_gcd(low, other_low), none();
    CHECK(charge(vm, 32));
    u128 common = binary_gcd(u128(high) << 64 | low, u128(other_high) << 64 | other_low);
    return low = u64(common), high = u64(common >> 64), none();
  };
  CHECK(for_each_index(vm, args.count, include, low, high));
  return make_signed(vm, u128(high) << 64 | low, false);
}

// Lehmer's method. From the leading bits of two long ints, it finds the matrix that takes as many of Euclid's steps as
// those bits decide. Its second entry is 0 if they decide none.
static FN Value euclid_matrix(Vm& vm, Args args) {
  if (!args[0].is_int() || !args[1].is_int() || (args[0].as_int() | args[1].as_int()) >> 61) return defer();
  i64 x = args[0].as_int(), y = args[1].as_int(), a = 1, b = 0, c = 0, d = 1;
  NO_UNROLL
  while (y + c > 0 && y + d > 0) {
    i64 quotient = divide_62_bits(x + a, y + c);
    if (quotient != i64(divide_62_bits(x + b, y + d))) break;
    x -= quotient * y, a -= quotient * c, b -= quotient * d;
    swap(x, y), swap(a, c), swap(b, d);
  }
  CHECK(charge(vm, 32));
  Value entries[] = {small_int(a), small_int(b), small_int(c), small_int(d)};
  return make_tuple(vm, entries, 4);
}

static FN Value math_lcm(Vm& vm, Args args) {
  if (!args[0].is_int() || !args[1].is_int()) return defer();
  i64 left = i64(magnitude_of(args[0].as_int())), right = i64(magnitude_of(args[1].as_int())), multiple = 0;
  if (left && multiply_overflows(left / i64(binary_gcd<u64>(left, right)), right, multiple)) return defer();
  return make_int(vm, multiple);
}

static FN Value math_isqrt(Vm&, Args args) {
  if (!args[0].is_int() || args[0].as_int() < 0) return defer();
  i64 number = args[0].as_int(), root = i64(sqrt(double(number)));
  return small_int(root - (root * root > number));
}

// n * (n - 1) * ... with that many factors, divided by the factorial of their count if unordered.
static FN Value count_choices(Vm& vm, Value total, Value chosen, bool unordered) {
  if (!total.is_int() || !chosen.is_int() || total.as_int() < 0 || chosen.as_int() < 0) return defer();
  i64 n = total.as_int(), count = unordered ? smaller(chosen.as_int(), n - chosen.as_int()) : chosen.as_int();
  if (chosen.as_int() > n) return small_int(0);
  i64 result = 1;
  for (i64 index = 0; index < count; index++) {
    if (multiply_overflows(result, n - index, result)) return defer();
    if (unordered) result /= index + 1;
  }
  return make_int(vm, result);
}

static FN Value math_factorial(Vm& vm, Args args) {
  if (args[0].is_int() && args[0].as_int() > 1024) CHECK(check_budget_for_product(vm, u128(args[0].as_int()) * 4));
  return count_choices(vm, args[0], args[0], false);
}

static FN Value math_perm(Vm& vm, Args args) { return count_choices(vm, args[0], args.get(1, args[0]), false); }
static FN Value math_comb(Vm& vm, Args args) { return count_choices(vm, args[0], args[1], true); }

// clang-format off
#define ROW(name, count) {"_math." #name, math_##name, count, count}
NATIVE_TABLE(math,
  ROW(sqrt, 1), ROW(cbrt, 1), ROW(pow, 2), ROW(exp, 1), ROW(exp2, 1), ROW(expm1, 1),
  ROW(log2, 1), ROW(log10, 1), ROW(log1p, 1),
  ROW(sin, 1), ROW(cos, 1), ROW(tan, 1), ROW(asin, 1), ROW(acos, 1), ROW(atan, 1), ROW(atan2, 2),
  ROW(sinh, 1), ROW(cosh, 1), ROW(tanh, 1), ROW(asinh, 1), ROW(acosh, 1), ROW(atanh, 1),
  ROW(erf, 1), ROW(erfc, 1), ROW(gamma, 1), ROW(lgamma, 1), ROW(degrees, 1), ROW(radians, 1),
  ROW(fabs, 1), ROW(copysign, 2), ROW(ulp, 1), ROW(fmod, 2), ROW(remainder, 2), ROW(modf, 1), ROW(frexp, 1),
  ROW(ldexp, 2), ROW(isnan, 1), ROW(isinf, 1), ROW(isfinite, 1), ROW(floor, 1), ROW(ceil, 1), ROW(trunc, 1),
  ROW(dist, 2), ROW(fsum, 1), ROW(isqrt, 1), ROW(factorial, 1), ROW(comb, 2), ROW(lcm, 2), ROW(sumprod, 2),
  {"_math.perm", math_perm, 1, 2},
  {"_math.log", math_log, 1, 2},
  {"_math.hypot", math_hypot, 0, MANY},
  {"_math._euclid_matrix", euclid_matrix, 2, 2},
  {"_math.gcd", fast_path_or<fast_gcd, math_gcd>, 0, MANY},
  {"_math.nextafter", step_towards, 2, 2},
  {"_math._step_towards", step_towards, 3, 3},
  {"_math._is_close", is_close, 4, 4},
  {"_math._as_float", as_float, 1, 1},
  {"_math._product_error", product_error, 2, 2},
  // These serve the prelude's complex type.
  {"hypotenuse", math_hypot, 2, 2},
  {"arc_tangent", math_atan2, 2, 2},
  {"exponential", math_exp, 1, 1},
  {"logarithm", math_log, 1, 1},
  {"sine", math_sin, 1, 1},
  {"cosine", math_cos, 1, 1});
// clang-format on

}  // namespace snek
