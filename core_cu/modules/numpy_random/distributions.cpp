#include "modules/numpy_random/distributions.h"

#include "objects/numbers/elementary/elementary.h"

namespace snek {

#include "modules/numpy_random/ziggurat_tables.inc"

// Marsaglia and Tsang's ziggurat has 256 layers of equal area. A draw picks a layer and a place along it. The tables
// have each layer's width for one unit of that place, the place up to which it lies wholly under the curve, and the
// curve's height at its edge. Layer 0 includes the tail.
constexpr double NORMAL_EDGE = 3.654152885361009, EXPONENTIAL_EDGE = 7.69711747013105;

// These serve both precisions. A float32 has a place of 23 bits.
INLINE double rounded(double number, bool is_short) { return is_short ? double(float(number)) : number; }
INLINE double fraction_of(BitState* state, bool is_short) {
  return is_short ? next_short_fraction(state) : next_fraction(state);
}
static FN double height_in_layer(BitState* state, const double* heights, u32 layer, bool is_short) {
  if (!is_short) return (heights[layer - 1] - heights[layer]) * next_fraction(state) + heights[layer];
  return (float(heights[layer - 1]) - float(heights[layer])) * next_short_fraction(state) + float(heights[layer]);
}

static FN double normal_tail(BitState* state, bool is_short) {
  constexpr double INVERSE_EDGE = 0.2736612373297583;
  while (true) {
    double x = -rounded(INVERSE_EDGE, is_short) * rounded(real_log1p(-fraction_of(state, is_short)), is_short);
    double y = -real_log1p(-fraction_of(state, is_short));
    if (y + y > x * x) return rounded(rounded(NORMAL_EDGE, is_short) + rounded(x, is_short), is_short);
  }
}

// Where some bits fall in the ziggurat of the normal distribution.
template <bool SHORT>
struct NormalCandidate {
  static constexpr u32 DROPPED = SHORT ? 29 : 0;
  u64 place;
  u32 layer;
  double x;

  INLINE explicit NormalCandidate(u64 bits) : place(bits << 3 >> 12), layer(bits & 255) {
    double size = rounded(double(place << DROPPED) * rounded(NORMAL_WIDTHS[layer], SHORT), SHORT);
    x = double_from_bits(bits_of(size) | (bits & 256) << 55);
  }
  INLINE bool is_surely_under_the_curve() const {
    return place < (NORMAL_BOUNDS[layer] + (u64(1) << DROPPED >> 1)) >> DROPPED;
  }
};

template <bool SHORT>
static FN double ziggurat_normal(BitState* state) {
  while (true) {
    NormalCandidate<SHORT> candidate(SHORT ? next_half_word(state) : next_word(state));
    auto [place, layer, x] = candidate;
    if (LIKELY(candidate.is_surely_under_the_curve())) return x;
    if (!layer) return (place & 256 ? -1 : 1) * normal_tail(state, SHORT);
    if (height_in_layer(state, NORMAL_HEIGHTS, layer, SHORT) < real_exp(-0.5 * x * x)) return x;
  }
}

static FN double ziggurat_exponential(BitState* state, bool is_short) {
  u32 dropped = is_short ? 30 : 0;
  while (true) {
    u64 bits = is_short ? next_half_word(state) >> 1 : next_word(state) >> 3, place = bits >> 8;
    u32 layer = bits & 255;
    double x = rounded(double(place << dropped) * rounded(EXPONENTIAL_WIDTHS[layer], is_short), is_short);
    if (LIKELY(place < (EXPONENTIAL_BOUNDS[layer] + (u64(1) << dropped >> 1)) >> dropped)) return x;
    if (!layer)
      return rounded(EXPONENTIAL_EDGE, is_short) - rounded(real_log1p(-fraction_of(state, is_short)), is_short);
    if (height_in_layer(state, EXPONENTIAL_HEIGHTS, layer, is_short) < real_exp(-x)) return x;
  }
}

// Marsaglia's polar method, which makes its numbers in pairs.
static FN double polar_normal(BitState* state) {
  if (state->has_spare) return state->has_spare = false, state->spare;
  while (true) {
    double x = 2 * next_fraction(state) - 1, y = 2 * next_fraction(state) - 1, square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    double factor = sqrt(-2 * real_log(square) / square);
    state->spare = factor * x, state->has_spare = true;
    return factor * y;
  }
}

INLINE double normal(BitState* state, bool legacy) {
  return legacy ? polar_normal(state) : ziggurat_normal<false>(state);
}

static FN double exponential(BitState* state, bool legacy) {
  return legacy ? -real_log(1 - next_fraction(state)) : ziggurat_exponential(state, false);
}

static FN double gamma_below_one(BitState* state, bool legacy, double shape) {
  while (true) {
    double u = next_fraction(state), bound = exponential(state, legacy);
    double y = u <= 1 - shape ? 0 : -real_log((1 - u) / shape);
    double x = real_power(u <= 1 - shape ? u : 1 - shape + shape * y, 1 / shape);
    if (x <= bound + y) return x;
  }
}

// Above 1, this is Marsaglia and Tsang's method.
static FN double standard_gamma(BitState* state, bool legacy, double shape) {
  if (shape == 0 || shape != shape) return shape;
  if (shape <= 1) return shape == 1 ? exponential(state, legacy) : gamma_below_one(state, legacy, shape);
  double mode = shape - 1.0 / 3, spread = 1 / sqrt(9 * mode);
  while (true) {
    double x = normal(state, legacy), v = 1 + spread * x;
    if (v <= 0) continue;
    v = v * v * v;
    double u = next_fraction(state);
    if (u < 1 - 0.0331 * (x * x) * (x * x) || real_log(u) < 0.5 * x * x + mode * (1 - v + real_log(v))) return mode * v;
  }
}

// Jöhnk's method, which goes over to logarithms if the powers underflow.
static FN double beta_below_one(BitState* state, bool legacy, double a, double b) {
  if (!legacy && a < 3e-103 && b < 3e-103) return (a + b) * next_fraction(state) < a;
  while (true) {
    double u = next_fraction(state), v = next_fraction(state), x = real_power(u, 1 / a), y = real_power(v, 1 / b);
    if (x + y > 1) continue;
    if (legacy ? x + y > 0 : x > 0 && y > 0) return x / (x + y);
    double excess = real_log(u) / a - real_log(v) / b;
    return real_exp(smaller(excess, 0.0) - real_log1p(real_exp(-fabs(excess))));
  }
}

// Hörmann's transformed rejection, PTRS.
static FN double poisson_of_large_mean(BitState* state, double mean) {
  double b = 0.931 + 2.53 * sqrt(mean), a = -0.059 + 0.02483 * b;
  while (true) {
    double u = next_fraction(state) - 0.5, v = next_fraction(state), margin = 0.5 - fabs(u);
    double count = floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count;
    if (count < 0 || (margin < 0.013 && v > margin)) continue;
    double level = real_log(v) + real_log(1.1239 + 1.1328 / (b - 3.4)) - real_log(a / (margin * margin) + b);
    if (level <= -mean + count * real_log(mean) - real_lgamma(count + 1)) return count;
  }
}

static FN double poisson(BitState* state, double mean) {
  if (mean >= 10) return poisson_of_large_mean(state, mean);
  double count = 0, product = 1, least = real_exp(-mean);
  NO_UNROLL
  while (mean != 0 && (product *= next_fraction(state)) > least) count++;
  return count;
}

static FN double binomial_by_inversion(BitState* state, bool legacy, double n, double p) {
  double q = 1 - p, of_none = real_exp(n * (legacy ? real_log(q) : real_log1p(-p)));
  double bound = smaller(n, n * p + 10 * sqrt(n * p * q + 1));
  while (true) {
    double u = next_fraction(state), mass = of_none;
    NO_UNROLL
    for (double count = 0; count <= bound; count++) {
      if (u <= mass) return count;
      u -= mass;
      mass = (n - count) * p * mass / ((count + 1) * q);
    }
  }
}

static FN double stirling_error(double x) {
  double square = x * x;
  return (13680 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

// Whether `level` is at most the probability of y successes, relative to that of the mode.
static FN bool is_under_binomial(double level, double y, double mode, double n, double p) {
  double q = 1 - p, variance = n * p * q, distance = fabs(y - mode);
  if (distance <= 20 || distance >= variance / 2 - 1) {
    double odds = p / q, ratio = 1;
    NO_UNROLL
    for (double count = smaller(y, mode) + 1; count <= larger(y, mode) && ratio != 0; count++) {
      double factor = odds * (n + 1) / count - odds;
      ratio = mode < y ? ratio * factor : ratio / factor;
    }
    return level <= ratio;
  }
  double slack = distance / variance * ((distance * (distance / 3 + 0.625) + 1.0 / 6) / variance + 0.5);
  double estimate = -distance * distance / (2 * variance), logarithm = real_log(level);
  if (logarithm < estimate - slack || logarithm > estimate + slack) return logarithm < estimate;
  double z = n + 1 - mode, w = n - y + 1;
  return !(logarithm > (mode + 0.5) * real_log((mode + 1) / (y + 1)) + (n - mode + 0.5) * real_log(z / w) +
                           (y - mode) * real_log(w * p / ((y + 1) * q)) + stirling_error(mode + 1) + stirling_error(z) +
                           stirling_error(y + 1) + stirling_error(w));
}

// Kachitvichyanukul and Schmeiser's BTPE. The envelope has a triangle, two parallelograms and two exponential tails,
// and the variables named after them are running totals of their areas.
static FN double binomial_by_rejection(BitState* state, double n, double p) {
  double q = 1 - p, peak = n * p + p, mode = floor(peak), middle = mode + 0.5, height = 0.134 + 20.5 / (15.3 + mode);
  double triangle = floor(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5, left = middle - triangle, right = middle + triangle;
  double left_rate = (peak - left) / (peak - left * p), right_rate = (right - peak) / (right * q);
  left_rate *= 1 + left_rate / 2, right_rate *= 1 + right_rate / 2;
  double parallelograms = triangle * (1 + 2 * height), left_tail = parallelograms + height / left_rate;
  while (true) {
    double u = next_fraction(state) * (left_tail + height / right_rate), v = next_fraction(state), y;
    if (u <= triangle) return floor(middle - triangle * v + u);
    if (u <= parallelograms) {
      y = left + (u - triangle) / height;
      v = v * height + 1 - fabs(mode - y + 0.5) / triangle;
      if (v > 1) continue;
    } else {
      bool is_left = u <= left_tail;
      y = is_left ? left + real_log(v) / left_rate : right - real_log(v) / right_rate;
      if (y < 0 || floor(y) > n) continue;
      v = is_left ? v * (u - parallelograms) * left_rate : v * (u - left_tail) * right_rate;
    }
    if (is_under_binomial(v, floor(y), mode, n, p)) return floor(y);
  }
}

static FN double binomial(BitState* state, bool legacy, double n, double p) {
  if (!legacy && (n == 0 || p == 0)) return 0;
  double rarer = p <= 0.5 ? p : 1 - p;
  double count =
      rarer * n <= 30 ? binomial_by_inversion(state, legacy, n, rarer) : binomial_by_rejection(state, n, rarer);
  return p <= 0.5 ? count : n - count;
}

INLINE bool has_no_minus(double number) { return i64(bits_of(number)) >= 0 || number != number; }

FN bool are_valid(Distribution distribution, double first, double second) {
  switch (distribution) {
    case Distribution::Uniform: return isfinite(second - first);
    case Distribution::Normal:
    case Distribution::Lognormal: return has_no_minus(second);
    case Distribution::Exponential:
    case Distribution::Gamma: return has_no_minus(first) && has_no_minus(second);
    case Distribution::Beta: return !(first <= 0 || second <= 0);
    case Distribution::Student: return !(first <= 0);
    case Distribution::Poisson: return first >= 0 && first <= 9.223372006484771e18;
    case Distribution::Binomial:
      return first >= 0 && first < 0x1p53 && first == floor(first) && second >= 0 && second <= 1;
    default: return distribution < Distribution::Count;
  }
}

FN double draw_from(BitState* state, Distribution distribution, bool legacy, double first, double second) {
  switch (distribution) {
    case Distribution::Uniform: return first + (second - first) * next_fraction(state);
    case Distribution::Normal: return first + second * normal(state, legacy);
    case Distribution::Lognormal: return real_exp(first + second * normal(state, legacy));
    case Distribution::Exponential: return first * exponential(state, legacy);
    case Distribution::Gamma: return second * standard_gamma(state, legacy, first);
    case Distribution::Beta: {
      if (first <= 1 && second <= 1) return beta_below_one(state, legacy, first, second);
      double share = standard_gamma(state, legacy, first);
      return share / (share + standard_gamma(state, legacy, second));
    }
    case Distribution::Student: {
      double numerator = sqrt(first / 2) * normal(state, legacy);
      return numerator / sqrt(standard_gamma(state, legacy, first / 2));
    }
    case Distribution::ShortUniform: return next_short_fraction(state);
    case Distribution::ShortNormal: return ziggurat_normal<true>(state);
    case Distribution::ShortExponential: return ziggurat_exponential(state, true);
    case Distribution::Poisson: return poisson(state, first);
    default: return binomial(state, legacy, first, second);
  }
}

FN void draw_many(BitState* state, Distribution distribution, double first, double second, u64* items, u32 count) {
  u64 *home = state->words(), words[] = {home[0], home[1], home[2], home[3]};
  store_each(items, count, [&](u32) INLINE_LAMBDA {
    u64 low = words[0], high = words[1], bits = next_of_pcg(words);
    if (distribution == Distribution::Uniform)
      return bits_of(first + (second - first) * (double(bits >> 11) * 0x1p-53));
    NormalCandidate<false> candidate(bits);
    if (UNLIKELY(!candidate.is_surely_under_the_curve())) {
      home[0] = low, home[1] = high, candidate.x = ziggurat_normal<false>(state);
      words[0] = home[0], words[1] = home[1];
    }
    return bits_of(first + second * candidate.x);
  });
  home[0] = words[0], home[1] = words[1];
}

}  // namespace snek
