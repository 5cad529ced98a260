// The distributions that Monte Carlo tasks spend their time in. Each uses the bits of a generator as NumPy does.
#pragma once

#include "modules/numpy_random/bit_generators.h"

namespace snek {

// The comments name the parameters. patches/packages/numpy/random/_sampling.py has the same list.
enum class Distribution : u8 {
  Uniform,      // low, high
  Normal,       // mean, deviation
  Lognormal,    // mean, deviation
  Exponential,  // scale
  Gamma,        // shape, scale
  Beta,         // alpha, beta
  Student,      // degrees of freedom
  // The standard ones, computed with float32.
  ShortUniform,
  ShortNormal,
  ShortExponential,
  // These give ints.
  Poisson,   // mean
  Binomial,  // trials, probability
  Count,
};

// Added to a Distribution, this asks for the older methods of RandomState.
constexpr u32 LEGACY_METHODS = 16;

FN bool are_valid(Distribution distribution, double first, double second);

// An int is returned as a double, which holds it exactly.
FN double draw_from(BitState* state, Distribution distribution, bool legacy, double first, double second);

// The same for many uniform or normal numbers from PCG64, whose state then stays in registers.
INLINE bool can_draw_many(const BitState* state, Distribution distribution, bool legacy) {
  bool is_simple = distribution == Distribution::Uniform || (distribution == Distribution::Normal && !legacy);
  return is_simple && state->algorithm == BitAlgorithm::Pcg64;
}
FN void draw_many(BitState* state, Distribution distribution, double first, double second, u64* items, u32 count);

}  // namespace snek
