// Modular powers by Montgomery's multiplication, which needs no division. A number x is held as x * R % modulus, where
// R is 2 to the count of bits in the modulus's words.
#include "objects/numbers/modular.h"

namespace snek {

// Its arrays have `size` words each, and lie in one Buffer.
struct Montgomery {
  static constexpr u32 MOST_WORDS = 64, ARRAYS = 4;
  u64* modulus;
  u32 size;
  u64 inverse;  // of -modulus, modulo 2**64

  INLINE u64* result() const { return modulus + size; }
  INLINE u64* factor() const { return modulus + 2 * size; }
  INLINE u64* sum() const { return modulus + 3 * size; }

  // Each step of Newton's method doubles the count of correct bits, which starts at three.
  INLINE void find_inverse() {
    u64 estimate = modulus[0];
    for (u32 step = 0; step < 5; step++) estimate *= 2 - modulus[0] * estimate;
    inverse = 0 - estimate;
  }

  // Sets the result to result * other / R % modulus.
  FN void multiply(const u64* other) const {
    u64 *left = result(), *total = sum(), top = 0;
    fill_words(total, 0, size);
    NO_UNROLL
    for (u32 row = 0; row < size; row++) {
      u64 word = other[row];
      u128 product = u128(left[0]) * word + total[0];
      u64 multiple = u64(product) * inverse;
      u128 reduced = u128(modulus[0]) * multiple + u64(product);
      NO_UNROLL
      for (u32 index = 1; index < size; index++) {
        product = u128(left[index]) * word + total[index] + u64(product >> 64);
        reduced = u128(modulus[index]) * multiple + u64(product) + u64(reduced >> 64);
        total[index - 1] = u64(reduced);
      }
      u128 last = (product >> 64) + (reduced >> 64) + top;
      total[size - 1] = u64(last), top = u64(last >> 64);
    }
    u64 borrow = 0;
    NO_UNROLL
    for (u32 index = 0; index < size; index++) {
      u128 difference = u128(total[index]) - modulus[index] - borrow;
      left[index] = u64(difference), borrow = u64(difference >> 64) & 1;
    }
    if (borrow > top) copy_words(left, total, size);
  }

  FN void load(const Vm& vm, u64* words, Value integer) const {
    Integer number(vm, integer);
    NO_UNROLL
    for (u32 index = 0; index < size; index++)
      words[index] = u64(number.limbs.at(2 * index + 1)) << 32 | number.limbs.at(2 * index);
  }
};

static FN Value in_montgomery_form(Vm& vm, Value integer, Value modulus, u32 size) {
  return number_binary(vm, BinaryOp::Modulo, TRY(integer_shift_left(vm, integer, 64 * size)), modulus);
}

FN Value long_modular_power(Vm& vm, Value base, Value exponent, Value modulus) {
  Integer power(vm, exponent), divisor(vm, modulus);
  u32 size = (divisor.limbs.length + 1) / 2, weight = 4 + size * size / 2;
  if (divisor.negative || !(divisor.limbs.data[0] & 1) || size > Montgomery::MOST_WORDS) return defer();
  u64 bits = bit_length(power.limbs);
  CHECK(charge(vm, bits * weight));
  Value one = TRY(in_montgomery_form(vm, small_int(1), modulus, size));
  Value factor = TRY(in_montgomery_form(vm, base, modulus, size));
  Montgomery state = {nullptr, size, 0};
  Value buffer = TRY(once(vm, [&] {
    Buffer* words = NEED(allocate<Buffer>(vm, Kind::Buffer, Montgomery::ARRAYS * size));
    state.modulus = words->data<u64>();
    state.load(vm, state.modulus, modulus), state.load(vm, state.result(), one), state.load(vm, state.factor(), factor);
    return reference_to(vm, words, Kind::Buffer);
  }));
  state.modulus = own<Buffer>(vm, buffer)->data<u64>();
  state.find_inverse();
  auto take_bit = [&] {
    if (!bits) {
      state.load(vm, state.factor(), small_int(1)), state.multiply(state.factor());
      return none();
    }
    state.multiply(state.result()), bits--;
    if (power.limbs.data[bits / 32] >> bits % 32 & 1) state.multiply(state.factor());
    return keep_going();
  };
  CHECK(run_iterations(vm, bits * weight, weight, take_bit, bits));
  return integer_from_magnitude(vm, reinterpret_cast<const u8*>(state.result()), 8 * size, false);
}

}  // namespace snek
