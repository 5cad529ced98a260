// The permutation of SHA-3 (FIPS 202) and the compression function of BLAKE2 (RFC 7693). Each native takes one block,
// and works in the Bytes that it returns, to spare the device's stack.
#include "objects/classes/native.h"
#include "objects/text/text.h"

namespace snek {

template <class Word>
INLINE Word rotate_right(Word word, u32 count) {
  return word >> count | word << (-count & (8 * sizeof(Word) - 1));
}

INLINE bool is_bytes_of(const Vm& vm, Value value, u32 length) {
  return value.is(Kind::Bytes) && text_of(vm, value).length == length;
}

// The steps theta, rho, pi and chi, on 25 lanes in rows of five.
INLINE void keccak_round(u64* lanes) {
  u64 sums[5];
  UNROLL_ALWAYS
  for (u32 x = 0; x < 5; x++) sums[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
  UNROLL_ALWAYS
  for (u32 x = 0; x < 5; x++) {
    u64 mix = sums[(x + 4) % 5] ^ rotate_right(sums[(x + 1) % 5], 63);
    UNROLL_ALWAYS
    for (u32 row = 0; row < 25; row += 5) lanes[row + x] ^= mix;
  }
  u64 moving = lanes[1];
  UNROLL_ALWAYS
  for (u32 step = 1, x = 1, y = 0; step < 25; step++) {
    u32 next_y = (2 * x + 3 * y) % 5;
    x = y, y = next_y;
    u64 displaced = lanes[x + 5 * y];
    lanes[x + 5 * y] = rotate_right(moving, -(step * (step + 1) / 2) % 64), moving = displaced;
  }
  UNROLL_ON_HOST
  for (u32 y = 0; y < 5; y++) {
    u64* row = lanes + 5 * y;
    u64 a = row[0], b = row[1], c = row[2], d = row[3], e = row[4];
    row[0] = a ^ (~b & c), row[1] = b ^ (~c & d), row[2] = c ^ (~d & e), row[3] = d ^ (~e & a), row[4] = e ^ (~a & b);
  }
}

// keccak(state, block): the state after the block has been added to its first bytes, and it has been permuted.
static FN Value keccak(Vm& vm, Args args) {
  constexpr u32 SIZE = 200;
  if (!is_bytes_of(vm, args[0], SIZE) || !args[1].is(Kind::Bytes) || text_of(vm, args[1]).length > SIZE) return defer();
  CHECK(charge(vm, 512));
  Str* state = NEED(allocate_text(vm, Kind::Bytes, SIZE, false));
  Text before = text_of(vm, args[0]), block = text_of(vm, args[1]);
  u64* lanes = reinterpret_cast<u64*>(state->data());
  NO_UNROLL
  for (u32 index = 0; index < SIZE / 8; index++)
    lanes[index] = words_of(before)[index] ^ (index < block.length / 8 ? words_of(block)[index] : 0);
  // A shift register gives the bits of the round constants.
  NO_UNROLL
  for (u32 round = 0, shifted = 1; round < 24; round++) {
    keccak_round(lanes);
    u64 constant = 0;
    UNROLL_ALWAYS
    for (u32 bit = 0; bit < 7; bit++, shifted = shifted << 1 ^ (shifted >> 7) * 0x171)
      constant |= u64(shifted & 1) << ((1 << bit) - 1);
    lanes[0] ^= constant;
  }
  return reference_to(vm, state, Kind::Bytes);
}

// The order in which each round takes the words of the message, as hexadecimal digits from the left.
static TABLE u64 BLAKE2_SCHEDULE[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                        0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                        0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

template <class Word>
INLINE void blake2_rounds(Word* __restrict__ work, const Word* __restrict__ message) {
  constexpr bool WIDE = sizeof(Word) == 8;
  NO_UNROLL
  for (u32 round = 0; round < (WIDE ? 12 : 10); round++) {
    u64 order = BLAKE2_SCHEDULE[round % 10];
    UNROLL_ON_HOST
    for (u32 part = 0; part < 8; part++, order <<= 8) {
      u32 slant = part / 4;
      Word *first = work + part % 4, *second = work + 4 + (part + slant) % 4;
      Word *third = work + 8 + (part + 2 * slant) % 4, *fourth = work + 12 + (part + 3 * slant) % 4;
      Word a = *first, b = *second, c = *third, d = *fourth;
      a += b + message[order >> 60], d = rotate_right<Word>(d ^ a, WIDE ? 32 : 16);
      c += d, b = rotate_right<Word>(b ^ c, WIDE ? 24 : 12);
      a += b + message[order >> 56 & 15], d = rotate_right<Word>(d ^ a, WIDE ? 16 : 8);
      c += d, b = rotate_right<Word>(b ^ c, WIDE ? 63 : 7);
      *first = a, *second = b, *third = c, *fourth = d;
    }
  }
}

constexpr u32 LONGEST_BLAKE2_PIECE = 1024;

// blake2b(state, initialization vector, data, the count of bytes before it, is_last): the state after the data, which
// is whole blocks unless it is the last.
template <class Word>
static FN Value blake2(Vm& vm, Args args) {
  constexpr u32 SIZE = 8 * sizeof(Word), BLOCK = 2 * SIZE;
  if (!is_bytes_of(vm, args[0], SIZE) || !is_bytes_of(vm, args[1], SIZE) || !args[2].is(Kind::Bytes) ||
      !args[3].is_int())
    return defer();
  Text data = text_of(vm, args[2]);
  if (data.length > LONGEST_BLAKE2_PIECE) return defer();
  CHECK(charge(vm, 128 * larger((data.length + BLOCK - 1) / BLOCK, 1u)));
  Word *work = NEED(allocate_scratch<Word>(vm, 32)), *message = work + 16;
  Str* made = NEED(allocate_text(vm, Kind::Bytes, SIZE, false));
  Word* state = reinterpret_cast<Word*>(made->data());
  copy_bytes(state, text_of(vm, args[0]).data, SIZE);
  u32 done = 0;
  NO_UNROLL
  do {
    u32 length = smaller(data.length - done, BLOCK);
    if (length < BLOCK) fill_words(message, 0, BLOCK / 8);
    copy_bytes(message, data.data + done, length);
    u64 count = u64(args[3].as_int()) + (done += length);
    copy_bytes(work, state, SIZE), copy_bytes(work + 8, text_of(vm, args[1]).data, SIZE);
    work[12] ^= Word(count);
    if (sizeof(Word) == 4) work[13] ^= Word(count >> 32);
    if (args[4] == boolean(true) && done == data.length) work[14] = ~work[14];
    blake2_rounds(work, message);
    NO_UNROLL
    for (u32 index = 0; index < 8; index++) state[index] ^= work[index] ^ work[index + 8];
  } while (done < data.length);
  return reference_to(vm, made, Kind::Bytes);
}

NATIVE_TABLE(wide_digests, {"_digests.keccak", keccak, 2, 2}, {"_digests.blake2b", blake2<u64>, 5, 5},
             {"_digests.blake2s", blake2<u32>, 5, 5});

}  // namespace snek
