// Modular powers and greatest common divisors of ints that are longer than a word.
#pragma once

#include "objects/numbers/integer.h"

namespace snek {

// pow(base, exponent, modulus), for an exponent that is not negative and a modulus of more than 64 bits. It defers
// unless the modulus is positive, odd and of at most 4,096 bits.
FN Value long_modular_power(Vm& vm, Value base, Value exponent, Value modulus);

template <class Word>
INLINE Word binary_gcd(Word left, Word right) {
  auto twos_in = [](Word word) {
    if constexpr (sizeof(Word) > 8)
      return u64(word) ? trailing_zeros(u64(word)) : 64 + trailing_zeros(u64(word >> 64));
    else
      return trailing_zeros(word);
  };
  if (!left || !right) return left | right;
  int twos = twos_in(left | right);
  NO_UNROLL
  for (left >>= twos_in(left); right;) {
    Word odd = right >> twos_in(right);
    right = larger(left, odd) - smaller(left, odd);
    left = smaller(left, odd);
  }
  return left << twos;
}

}  // namespace snek
