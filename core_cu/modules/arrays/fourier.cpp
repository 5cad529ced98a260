// The inner loops of numpy.fft: see patches/packages/numpy/fft/_transform.py.
#include "modules/numerical/buffers.h"
#include "objects/arrays/operations.h"
#include "objects/arrays/parts.h"
#include "shared_loops.h"

namespace snek::arrays {

// exp(-2 pi i turns / whole), in the lower half of the plane. It comes from the first octant, and from an earlier root
// if one mirrors it, so that the roots are exactly symmetric.
static FN Parts root_of_unity(const Parts* earlier, u32 turns, u32 whole) {
  if (whole % 2 == 0 && 4 * turns > whole) return conjugate(earlier[whole / 2 - turns]) * -1.0;
  if (whole % 4 == 0 && 8 * turns > whole)
    return {-earlier[whole / 4 - turns].imaginary, -earlier[whole / 4 - turns].real};
  bool is_left = 4 * turns > whole;
  u32 eighths = is_left ? 4 * whole - 8 * turns : 8 * turns, reduced = smaller(eighths, 2 * whole - eighths);
  Lane angle = {bits_of(double(reduced) * (0.7853981633974483 / double(whole)))}, cosine = {0}, sine = {0};
  run_functions(Operation::Cos, {&cosine, 0}, {&angle, 0}, {&angle, 0}, 1);
  run_functions(Operation::Sin, {&sine, 0}, {&angle, 0}, {&angle, 0}, 1);
  sine.real = reduced == whole ? cosine.real : 3 * reduced == 2 * whole ? 0.5 : sine.real;
  double x = eighths > whole ? sine.real : cosine.real, y = eighths > whole ? cosine.real : sine.real;
  return {is_left ? -x : x, -y};
}

// fill_roots(output). Each of its complex numbers is the next power of the first root of that order.
static FN Value fill_roots(Vm& vm, Args args) {
  Parts* roots;
  u32 count = u32(TRY(open_items(vm, args[0], roots)).as_int());
  CHECK(charge(vm, count / 2));
  return for_each_range(vm, count ? count / 2 + 1 : 0, 1, [&](u32 index, u32 stop) {
    NO_UNROLL
    for (; index < stop; index++) {
      Parts root = root_of_unity(roots, index, count);
      roots[index ? count - index : 0] = conjugate(root), roots[index] = root;
    }
  });
}

// Joins interleaved transforms into longer ones, `radix` at a time. A butterfly reads terms that lie `width` apart, and
// writes results that lie `span` apart.
struct Pass {
  Parts *source, *target, *roots;
  u32 radix, width, span;
  double sign;

  INLINE Parts root(u32 turns) const { return {roots[turns].real, sign * roots[turns].imaginary}; }
};

INLINE Parts times_i(Parts x, double sign) { return {-sign * x.imaginary, sign * x.real}; }

// Opposite terms share a cosine and a sine, so they are first replaced by their sum and their difference.
INLINE void odd_butterfly(const Pass& pass, Parts* terms, Parts* results, u32 turns) {
  u32 radix = pass.radix, width = pass.width, span = pass.span;
  Parts head = terms[0] + Parts{0, 0}, total = head;
  NO_UNROLL
  for (u32 part = 1; 2 * part < radix; part++) {
    Parts &first = terms[part * width], &second = terms[(radix - part) * width];
    Parts x = first * pass.root(part * turns), y = second * pass.root((radix - part) * turns);
    first = x + y, second = x - y, total = total + first;
  }
  results[0] = total;
  NO_UNROLL
  for (u32 frequency = 1; 2 * frequency < radix; frequency++) {
    Parts even = head, odd = {0, 0};
    NO_UNROLL
    for (u32 part = 1, phase = 0; 2 * part < radix; part++) {
      phase += frequency, phase -= phase >= radix ? radix : 0;
      even = even + terms[part * width] * pass.roots[phase * span].real;
      odd = odd + terms[(radix - part) * width] * pass.roots[phase * span].imaginary;
    }
    odd = times_i(odd, pass.sign);
    results[frequency * span] = even + odd, results[(radix - frequency) * span] = even - odd;
  }
}

// Adding 0 to the first term keeps negative zeros out of the results.
INLINE void even_butterfly(const Pass& pass, const Parts* terms, Parts* results, u32 turns) {
  u32 width = pass.width, span = pass.span;
  Parts a = terms[0] + Parts{0, 0}, b = terms[width] * pass.root(turns);
  if (pass.radix == 2) {
    results[0] = a + b, results[span] = a - b;
    return;
  }
  Parts c = terms[2 * width] * pass.root(2 * turns), d = terms[3 * width] * pass.root(3 * turns);
  Parts across = times_i(b - d, pass.sign);
  results[0] = (a + c) + (b + d), results[span] = (a - c) - across;
  results[2 * span] = (a + c) - (b + d), results[3 * span] = (a - c) + across;
}

struct Butterflies {
  Pass pass;
  u32 first, stop;
};

INLINE u32 run_butterflies(const Butterflies& range, Share share) {
  const Pass& pass = range.pass;
  u32 index = range.first + share.first, row = index / pass.span, place = index % pass.span;
  u32 offset = place % pass.width, further = share.stride % pass.width;
  NO_UNROLL
  for (; index < range.stop; index += share.stride) {
    u32 start = row * pass.span * pass.radix, turns = place - offset;
    Parts *terms = pass.source + start + turns * pass.radix + offset, *results = pass.target + start + place;
    pass.radix % 2 ? odd_butterfly(pass, terms, results, turns) : even_butterfly(pass, terms, results, turns);
    if ((offset += further) >= pass.width) offset -= pass.width;
    if ((place += share.stride) >= pass.span) row += place / pass.span, place %= pass.span;
  }
  return 0;
}

static FN void share_butterflies(const Pass& pass, u32 first, u32 stop) {
  share_work(stop - first >= FEWEST_SHARED_ITERATIONS / 2, Butterflies{pass, first, stop},
             [](Butterflies range, Share share) { return run_butterflies(range, share); });
}

// combine(source, target, roots, done, radix, is inverse) makes a Pass, for a radix that is 2, 4 or odd. Each row of
// the source is as long as the roots, and holds transforms of `done` points. It spoils the source.
static FN Value combine(Vm& vm, Args args) {
  Pass pass;
  u32 count = u32(TRY(open_items(vm, args[0], pass.source)).as_int());
  bool has_room = u32(TRY(open_items(vm, args[1], pass.target)).as_int()) == count;
  u32 length = u32(TRY(open_items(vm, args[2], pass.roots)).as_int());
  u32 done = u32(args[3].as_int()), radix = pass.radix = u32(args[4].as_int()) % 128;
  if (!has_room || !length || count % length || !done || radix < 2 || length % (u64(done) * radix))
    return raise_error(vm, Type::ValueError, "the sizes of the transform do not agree");
  pass.span = length / radix, pass.width = pass.span / done, pass.sign = args[5] == boolean(true) ? -1 : 1;
  u32 weight = radix * radix / 16 + 1, work = count / radix * weight;
  CHECK(charge(vm, work));
  return for_each_range(vm, work, 1,
                        [&](u32 first, u32 stop) { share_butterflies(pass, first / weight, stop / weight); });
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

NATIVE_TABLE(array_fourier, {"_fourier.fill_roots", fill_roots, 1, 1}, {"_fourier.combine", arrays::combine, 6, 6});

}  // namespace snek
