// The natives that draw numbers for numpy.random, singly or into a buffer.
#include "modules/numpy_random/distributions.h"
#include "objects/numbers/integer.h"
#include "objects/text/strings.h"

namespace snek {

constexpr u32 STEPS_A_DRAW = 2;

// A parameter of a distribution: one number, or a buffer with a double for each draw.
struct Parameter {
  const double* each = nullptr;
  double only = 0;

  INLINE double operator[](u32 index) const { return each ? each[index] : only; }
};

static FN bool read_parameter(const Vm& vm, Value given, u32 count, Parameter& parameter) {
  Value value = unwrap_subclass(vm, given);
  if (value.is_int() || value.is_float())
    return parameter.only = value.is_int() ? double(value.as_int()) : float_of(vm, value), true;
  if (!count || !is_bytes_like(value)) return false;
  Text bytes = any_text_of(vm, value);
  parameter.each = reinterpret_cast<const double*>(bytes.data);
  return bytes.length / 8 == count && reinterpret_cast<u64>(bytes.data) % 8 == 0;
}

INLINE Distribution distribution_of(Value code) { return Distribution(code.as_int() % LEGACY_METHODS); }
INLINE bool is_legacy(Value code) { return code.as_int() & LEGACY_METHODS; }

// draw(state, distribution, size, first, second). Its Python body takes a size, arrays and invalid parameters.
static FN Value draw(Vm& vm, Args args) {
  Parameter first, second;
  Distribution distribution = distribution_of(args[1]);
  bool is_simple = args[2].is_none() && read_parameter(vm, args[3], 0, first) && read_parameter(vm, args[4], 0, second);
  if (!is_simple || !are_valid(distribution, first.only, second.only)) return defer();
  BitState* state;
  CHECK(open_bit_state(vm, args[0], state));
  CHECK(reserve_words(vm, WORDS_OF<BigInt> + 2));
  double number = draw_from(state, distribution, is_legacy(args[1]), first.only, second.only);
  return distribution >= Distribution::Poisson ? make_int(vm, i64(number)) : make_float(vm, number);
}

// A copy of a small state on the stack, for the length of a loop. Each draw stores to the state, and a GPU's lanes
// store to their stacks far faster than to their heaps.
class HeldState {
 public:
  INLINE explicit HeldState(BitState* home) : home_(home), is_held_(IS_GPU && words_of_state(home->algorithm) == 4) {
    if (is_held_) copy_words(words_, home, WORDS);
  }
  INLINE ~HeldState() {
    if (is_held_) copy_words(home_, words_, WORDS);
  }
  INLINE operator BitState*() { return is_held_ ? reinterpret_cast<BitState*>(words_) : home_; }

 private:
  static constexpr u32 WORDS = WORDS_OF<BitState> + 4;
  u64 words_[WORDS];
  BitState* home_;
  bool is_held_;
};

// Finds the items of a bytearray that is to be filled, and returns their count.
static FN Value open_output(Vm& vm, Value storage, u32 item_size, u8*& items) {
  CHECK(kind_argument(vm, storage, Kind::ByteArray));
  ByteArray* bytes = NEED(writable<ByteArray>(vm, unwrap_subclass(vm, storage)));
  items = bytes->length ? writable_bytes(vm, bytes) : nullptr;
  if (reinterpret_cast<u64>(items) % item_size) return raise_error(vm, Type::ValueError, "the output is not aligned");
  CHECK(charge(vm, bytes->length / item_size * STEPS_A_DRAW));
  return small_int(bytes->length / item_size);
}

// fill(state, distribution, output, first, second). Returns False, having drawn nothing, if a parameter will not do.
static FN Value fill(Vm& vm, Args args) {
  Distribution distribution = distribution_of(args[1]);
  bool is_short = distribution >= Distribution::ShortUniform && distribution <= Distribution::ShortExponential;
  bool legacy = is_legacy(args[1]);
  BitState* state;
  u8* items;
  CHECK(open_bit_state(vm, args[0], state));
  u32 count = u32(TRY(open_output(vm, args[2], is_short ? 4 : 8, items)).as_int());
  Parameter first, second;
  if (!read_parameter(vm, args[3], count, first) || !read_parameter(vm, args[4], count, second)) return boolean(false);
  Value refused = search_ranges(vm, first.each || second.each ? count : 1, 1, [&](u32 index, u32 stop) {
    NO_UNROLL
    while (index < stop && are_valid(distribution, first[index], second[index])) index++;
    return index < stop ? boolean(false) : none();
  });
  if (!refused.is_none()) return refused;
  CHECK(for_each_range(vm, count, 1, [&](u32 index, u32 stop) {
    HeldState held(state);
    if (!first.each && !second.each && can_draw_many(state, distribution, legacy))
      return draw_many(held, distribution, first.only, second.only, reinterpret_cast<u64*>(items) + index,
                       stop - index);
    NO_UNROLL
    for (; index < stop; index++) {
      double number = draw_from(held, distribution, legacy, first[index], second[index]);
      if (is_short) {
        reinterpret_cast<float*>(items)[index] = float(number);
      } else {
        reinterpret_cast<u64*>(items)[index] = distribution >= Distribution::Poisson ? i64(number) : bits_of(number);
      }
    }
  }));
  return boolean(true);
}

// Draws ints from 0 to a limit, from pieces of 1, 8, 16, 32 or 64 bits. Narrow pieces are cut from words of 32.
struct BoundedDraws {
  u64 limit;
  u32 width;
  bool by_mask;  // It rejects masked bits, as RandomState does. Otherwise it uses Lemire's multiplication.
  u32 buffer = 0, buffered_bits = 0;

  INLINE BoundedDraws(u64 limit, u32 width, bool by_mask)
      : limit(limit), width(width == 64 && !(limit >> 32) ? 32 : width), by_mask(by_mask) {}

  INLINE u64 next_piece(BitState* state) {
    if (width >= 32) return width == 32 ? next_half_word(state) : next_word(state);
    if (!buffered_bits) buffer = next_half_word(state), buffered_bits = 32;
    u32 piece = buffer & ((1 << width) - 1);
    buffer >>= width, buffered_bits -= width;
    return piece;
  }

  INLINE u64 next(BitState* state) {
    u64 most = ~u64(0) >> (64 - width);
    while (limit) {
      u64 piece = next_piece(state);
      if (by_mask || limit >= most) {
        piece &= ~u64(0) >> leading_zeros(limit);
        if (piece <= limit) return piece;
        continue;
      }
      u64 product = piece * (limit + 1), rest = product & most;
      if (rest > limit || rest >= (most - limit) % (limit + 1))
        return width == 64 ? multiply_high(piece, limit + 1) : product >> width;
    }
    return 0;
  }
};

// An int, modulo 2**64.
static FN u64 wrapped(const Vm& vm, Value integer) {
  if (!integer.is(Kind::BigInt)) return u64(integer.as_int());
  Integer number(vm, integer);
  return number.negative ? 0 - bits_from(number.limbs, 0) : bits_from(number.limbs, 0);
}

// draw_up_to(state, limit, by mask, bits of the dtype = 64)
static FN Value draw_up_to(Vm& vm, Args args) {
  BitState* state;
  CHECK(open_bit_state(vm, args[0], state));
  CHECK(reserve_words(vm, WORDS_OF<BigInt> + 2));
  BoundedDraws draws(wrapped(vm, args[1]), u32(args.get(3, small_int(64)).as_int() - 1) % 64 + 1, args[2].as_bool());
  return make_unsigned(vm, draws.next(state));
}

// fill_up_to(state, limit, by mask, bits of the dtype, output, what to add to each)
static FN Value fill_up_to(Vm& vm, Args args) {
  u32 width = u32(args[3].as_int() - 1) % 64 + 1, size = width > 32 ? 8 : (width + 7) / 8;
  BitState* state;
  u8* items;
  CHECK(open_bit_state(vm, args[0], state));
  u32 count = u32(TRY(open_output(vm, args[4], size, items)).as_int());
  BoundedDraws draws(wrapped(vm, args[1]), width, args[2].as_bool());
  u64 lowest = wrapped(vm, args[5]);
  auto draw_range = [&](u32 index, u32 stop) {
    HeldState held(state);
    NO_UNROLL
    for (; index < stop; index++) {
      u64 number = lowest + draws.next(held);
      if (size == 8) reinterpret_cast<u64*>(items)[index] = number;
      NO_UNROLL
      for (u32 byte = 0; size < 8 && byte < size; byte++) items[index * size + byte] = u8(number >> 8 * byte);
    }
  };
  return for_each_range(vm, count, 1, draw_range, draws.buffer, draws.buffered_bits);
}

// shuffle(state, a buffer of words, by mask, first). It swaps each word with an earlier one, from the last to `first`.
static FN Value shuffle(Vm& vm, Args args) {
  BitState* state;
  u8* items;
  CHECK(open_bit_state(vm, args[0], state));
  u32 count = u32(TRY(open_output(vm, args[1], 8, items)).as_int());
  u64* words = reinterpret_cast<u64*>(items);
  BoundedDraws draws(0, 32, args[2].as_bool());
  return for_each_range(vm, count - u32(smaller<u64>(count, args[3].as_int())), 1, [&](u32 done, u32 stop) {
    HeldState held(state);
    NO_UNROLL
    for (; done < stop; done++) {
      draws.limit = count - 1 - done;
      u64 other = draws.next(held), word = words[other];
      words[other] = words[draws.limit], words[draws.limit] = word;
    }
  });
}

// clang-format off
NATIVE_TABLE(sampling,
  {"_numpy_random.draw", draw, 5, 5},
  {"_numpy_random.fill", fill, 5, 5},
  {"_numpy_random.draw_up_to", draw_up_to, 3, 4},
  {"_numpy_random.fill_up_to", fill_up_to, 6, 6},
  {"_numpy_random.shuffle", shuffle, 4, 4});
// clang-format on

}  // namespace snek
