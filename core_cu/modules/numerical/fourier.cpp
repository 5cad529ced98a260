// The inner loops of numpy.fft: see patches/packages/numpy/fft/_transform.py.
#include "memory/pausing/checkpoints.h"
#include "modules/numerical/buffers.h"
#include "objects/numbers/elementary/elementary.h"

namespace snek {

struct Point {
  double x, y;
};

// exp(-2 pi i turns / whole). It is worked out in the first octant, so that the roots are exactly symmetric.
static FN Point root_of_unity(u64 turns, u64 whole) {
  bool is_upper = 2 * turns > whole;
  u64 eighths = 8 * (is_upper ? whole - turns : turns);
  bool is_left = eighths > 2 * whole;
  if (is_left) eighths = 4 * whole - eighths;
  u64 reduced = smaller(eighths, 2 * whole - eighths);
  double angle = double(reduced) * (0.7853981633974483 / double(whole)), cosine = real_cos(angle);
  double sine = reduced == whole ? cosine : 3 * reduced == 2 * whole ? 0.5 : real_sin(angle);
  double x = eighths > whole ? sine : cosine, y = eighths > whole ? cosine : sine;
  return {is_left ? -x : x, is_upper ? y : -y};
}

// fill_roots(output). Each of its complex numbers is the next power of the first root of that order.
static FN Value fill_roots(Vm& vm, Args args) {
  Point* roots;
  u32 count = u32(TRY(open_items(vm, args[0], roots)).as_int());
  CHECK(charge(vm, 2 * u64(count)));
  return for_each_range(vm, count, 1, [&](u32 index, u32 stop) {
    NO_UNROLL
    for (; index < stop; index++) roots[index] = root_of_unity(index, count);
  });
}

// combine(source, target, roots, done, radix, is inverse). Each row of the source is as long as the roots, and holds
// interleaved transforms of `done` points. It joins them, `radix` at a time, into longer ones.
static FN Value combine(Vm& vm, Args args) {
  Point *source, *target, *roots;
  u32 count = u32(TRY(open_items(vm, args[0], source)).as_int());
  bool has_room = u32(TRY(open_items(vm, args[1], target)).as_int()) == count;
  u32 length = u32(TRY(open_items(vm, args[2], roots)).as_int());
  u32 done = u32(args[3].as_int()), radix = u32(args[4].as_int()) % 64;
  if (!has_room || !length || count % length || !done || !radix || length % (u64(done) * radix))
    return raise_error(vm, Type::ValueError, "the sizes of the transform do not agree");
  CHECK(charge(vm, u64(count) * radix / 4));
  u32 width = length / (done * radix);
  double sign = args[5].as_bool() ? -1 : 1;
  return for_each_range(vm, count, 1, [&](u32 index, u32 stop) {
    NO_UNROLL
    for (; index < stop; index++) {
      u32 place = index % length, frequency = place / width;
      const Point* term = source + (index - place) + frequency % done * radix * width + place % width;
      Point total = {term->x + 0.0, term->y + 0.0};
      NO_UNROLL
      for (u32 part = 1, turns = 0; part < radix; part++) {
        term += width, turns = (turns + frequency * width) % length;
        double x = roots[turns].x, y = sign * roots[turns].y;
        total = {total.x + (term->x * x - term->y * y), total.y + (term->x * y + term->y * x)};
      }
      target[index] = total;
    }
  });
}

NATIVE_TABLE(fourier, {"_fourier.fill_roots", fill_roots, 1, 1}, {"_fourier.combine", combine, 6, 6});

}  // namespace snek
