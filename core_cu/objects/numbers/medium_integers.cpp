// Arithmetic on ints of up to a few thousand bits, which never needs to pause.
//
// Stores to the heap are what such an operation costs a GPU. So each word of a result is written once, with its
// neighbour, and a division works on the native stack.
#include "objects/numbers/integer.h"

namespace snek {

// Any int, as a sign and words.
struct Words {
  const u64* data;  // null for a small int
  u64 only;
  u32 limbs;
  bool negative;

  INLINE Words(const Vm& vm, Value integer) : data(nullptr), only(magnitude_of(integer.as_int())) {
    limbs = only >> 32 ? 2 : only != 0, negative = integer.as_int() < 0;
    if (integer.is_int()) return;
    const BigInt* big = view<BigInt>(vm, integer);
    data = tail_of<const u64>(big), limbs = big->length, negative = big->negative;
  }
  INLINE u32 count() const { return (limbs + 1) / 2; }
  INLINE u64 operator[](u32 index) const {
    return !data ? only : 2 * index + 1 == limbs ? u32(data[index]) : data[index];
  }
  INLINE u64 at(u32 index) const { return index < count() ? (*this)[index] : 0; }
};

// Makes the int whose words are word_at(0), word_at(1) and so on. It asks for them in that order.
template <class WordAt>
INLINE Value integer_of_words(Vm& vm, u32 count, bool negative, WordAt word_at) {
  u64 *memory = NEED(allocate_words(vm, WORDS_OF<BigInt> + count)), top = 0;
  u32 used = 0;
  store_each(memory + WORDS_OF<BigInt>, count, [&](u32 index) INLINE_LAMBDA {
    u64 word = word_at(index);
    if (word) used = index + 1, top = word;
    return word;
  });
  if (used <= 1 && top <= u64(MAX_SMALL_INT) + negative) return small_int(negative ? -i64(top) : i64(top));
  static_assert(WORDS_OF<BigInt> == 2, "the length and the sign are the word after the header");
  store_words(memory, header_word(Kind::BigInt, WORDS_OF<BigInt> + used), word_of(2 * used - !(top >> 32), negative));
  return reference_to(vm, reinterpret_cast<Object*>(memory), Kind::BigInt);
}

INLINE bool is_less(const Words& first, const Words& second) {
  if (first.limbs != second.limbs) return first.limbs < second.limbs;
  u32 index = first.count();
  NO_UNROLL
  while (index > 1 && first[index - 1] == second[index - 1]) index--;
  return index && first[index - 1] < second[index - 1];
}

FN Value medium_add(Vm& vm, Value left, Value right, bool subtract) {
  Words first(vm, left), second(vm, right);
  second.negative ^= subtract;
  bool are_alike = first.negative == second.negative;
  if (are_alike ? first.limbs < second.limbs : is_less(first, second)) swap(first, second);
  CHECK(charge(vm, first.limbs / 4));
  // To subtract, add the two's complement.
  u64 mask = are_alike ? 0 : ~u64(0), carry = !are_alike;
  return integer_of_words(vm, first.limbs / 2 + 1, first.negative, [&](u32 index) INLINE_LAMBDA {
    u128 total = u128(first.at(index)) + (second.at(index) ^ mask) + carry;
    return carry = u64(total >> 64), u64(total);
  });
}

// Comba's method, which sums the products of one column at a time.
FN Value medium_multiply(Vm& vm, Value left, Value right) {
  Words longer(vm, left), shorter(vm, right);
  if (longer.limbs < shorter.limbs) swap(longer, shorter);
  if (!shorter.limbs) return small_int(0);
  CHECK(charge(vm, longer.limbs * shorter.limbs / 4));
  u32 count = (longer.limbs + shorter.limbs + 1) / 2, last = longer.count() - 1;
  u128 sum = 0;
  return integer_of_words(vm, count, longer.negative != shorter.negative, [&](u32 column) INLINE_LAMBDA {
    u64 overflows = 0;
    NO_UNROLL
    for (u32 row = column - smaller(column, last); row < smaller(column + 1, shorter.count()); row++) {
      u128 product = u128(longer[column - row]) * shorter[row];
      overflows += (sum += product) < product;
    }
    u64 word = u64(sum);
    return sum = sum >> 64 | u128(overflows) << 64, word;
  });
}

// Writes the limbs, moved up by fewer than 32 bits, and then at least one more.
INLINE void load_shifted(u32* limbs, const Words& number, u32 bits) {
  u64 carried = 0;
  NO_UNROLL
  for (u32 index = 0; index <= number.count(); index++) {
    u64 word = number.at(index), shifted = word << bits | carried;
    limbs[2 * index] = u32(shifted), limbs[2 * index + 1] = u32(shifted >> 32), carried = word >> 32 >> (32 - bits);
  }
}

FN Value medium_divide(Vm& vm, Value left, Value right, bool wants_remainder) {
  Words numerator(vm, left), divisor(vm, right);
  u32 length = numerator.limbs, size = divisor.limbs, rest[MOST_DIVIDED_LIMBS + 2], scaled[MOST_DIVIDED_LIMBS / 2 + 2];
  if (length < size) return wants_remainder ? left : small_int(0);
  CHECK(charge(vm, (length - size + 1) * (size + 3) / 4));
  u32 shift = size == 1 ? 0 : leading_zeros(divisor[divisor.count() - 1]) % 32;
  load_shifted(rest, numerator, shift), load_shifted(scaled, divisor, shift);
  Limbs result = {rest, length};
  if (size == 1) {
    u32 remainder = divide_by_limb(rest, length, scaled[0]);
    if (wants_remainder) return small_int(remainder);
  } else {
    // Each limb of the quotient takes the place of the one that its row has cleared.
    NO_UNROLL
    for (u32 row = length + 1 - size; row--;) rest[row + size] = divide_window(rest + row, {scaled, size});
    result = wants_remainder ? Limbs{rest, size} : Limbs{rest + size, length + 1 - size};
  }
  u32 down = wants_remainder ? shift : 0;
  return integer_of_words(vm, (result.length + 1) / 2, false, [&](u32 index) INLINE_LAMBDA {
    u64 word = u64(result.at(2 * index + 1)) << 32 | result.at(2 * index);
    return word >> down | u64(result.at(2 * index + 2)) << 32 << (32 - down);
  });
}

}  // namespace snek
