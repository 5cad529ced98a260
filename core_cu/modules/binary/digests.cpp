// MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4), CRC-32 and Adler-32. A hash's state is the Bytes of eight 64-bit words.
#include "modules/binary/digests.h"

#include "modules/binary/packed_item.h"
#include "objects/classes/native.h"

namespace snek {

#include "modules/binary/digest_tables.inc"

template <class Word>
INLINE Word rotated(Word word, u32 right) {
  return word >> right | word << (8 * sizeof(Word) - right);
}

static FN void md5_block(u64* state, const u64* block) {
  u32 a = u32(state[0]), b = u32(state[1]), c = u32(state[2]), d = u32(state[3]);
  UNROLL_ON_HOST
  for (u32 round = 0; round < 64; round++) {
    u32 quarter = round / 16;
    u32 mixed = quarter == 0   ? (b & c) | (~b & d)
                : quarter == 1 ? (d & b) | (~d & c)
                : quarter == 2 ? b ^ c ^ d
                               : c ^ (b | ~d);
    u32 word = (byte_of(0x07030501, quarter) * round + byte_of(0x00050100, quarter)) % 16;
    u32 shifts = quarter == 0 ? 0x16110c07 : quarter == 1 ? 0x140e0905 : quarter == 2 ? 0x17100b04 : 0x150f0a06;
    u32 sum = b + rotated(a + mixed + MD5_SINES[round] + u32(block[word]), 32 - byte_of(shifts, round % 4));
    a = d, d = c, c = b, b = sum;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

static FN void sha1_block(u64* state, u64* block) {
  u32 a = u32(state[0]), b = u32(state[1]), c = u32(state[2]), d = u32(state[3]), e = u32(state[4]);
  UNROLL_ON_HOST
  for (u32 round = 0; round < 80; round++) {
    u64& word = block[round % 16];
    if (round >= 16)
      word = rotated(u32(word ^ block[(round + 2) % 16] ^ block[(round + 8) % 16] ^ block[(round + 13) % 16]), 31);
    u32 mixed = round < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                : round < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                : round < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                             : (b ^ c ^ d) + 0xca62c1d6;
    u32 sum = rotated(a, 27) + mixed + e + u32(word);
    e = d, d = c, c = rotated(b, 2), b = a, a = sum;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

// SHA-256's constants are the high halves of SHA-512's.
template <class Word>
static FN void sha2_block(u64* state, u64* block) {
  constexpr bool WIDE = sizeof(Word) == 8;
  Word a = Word(state[0]), b = Word(state[1]), c = Word(state[2]), d = Word(state[3]);
  Word e = Word(state[4]), f = Word(state[5]), g = Word(state[6]), h = Word(state[7]);
  UNROLL_ON_HOST
  for (u32 round = 0; round < (WIDE ? 80 : 64); round++) {
    if (round >= 16) {
      Word early = Word(block[(round + 1) % 16]), late = Word(block[(round + 14) % 16]);
      early = rotated(early, WIDE ? 1 : 7) ^ rotated(early, WIDE ? 8 : 18) ^ early >> (WIDE ? 7 : 3);
      late = rotated(late, WIDE ? 19 : 17) ^ rotated(late, WIDE ? 61 : 19) ^ late >> (WIDE ? 6 : 10);
      block[round % 16] += early + late + block[(round + 9) % 16];
    }
    Word first = rotated(e, WIDE ? 14 : 6) ^ rotated(e, WIDE ? 18 : 11) ^ rotated(e, WIDE ? 41 : 25);
    Word second = rotated(a, WIDE ? 28 : 2) ^ rotated(a, WIDE ? 34 : 13) ^ rotated(a, WIDE ? 39 : 22);
    first += h + ((e & f) ^ (~e & g)) + Word(SHA2_CUBE_ROOTS[round] >> (WIDE ? 0 : 32)) + Word(block[round % 16]);
    second += (a & b) ^ (a & c) ^ (b & c);
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e, state[5] += f, state[6] += g,
      state[7] += h;
}

template <u32 SIZE>
INLINE u64 big_endian_word(const u8* bytes) {
  u64 word = 0;
  UNROLL_ON_HOST
  for (u32 byte = 0; byte < SIZE; byte++) word |= u64(bytes[byte]) << 8 * (SIZE - 1 - byte);
  return word;
}

// For the algorithms with 32-bit words, the high halves of the state are unused.
struct Hash {
  Algorithm algorithm;
  u64 state[8];

  INLINE u32 word_size() const { return algorithm >= SHA384 ? 8 : 4; }
  INLINE u32 shift_of(u32 byte) const { return 8 * ((algorithm == MD5 ? byte : ~byte) & (word_size() - 1)); }

  // Initializes the hash from the arguments (algorithm, state or None).
  FN Value open(Vm& vm, Args args) {
    if (!args[0].is_int() || u64(args[0].as_int()) > SHA512) return defer();
    algorithm = Algorithm(args[0].as_int());
    bool resumes = args[1].is(Kind::Bytes) && text_of(vm, args[1]).length == sizeof state;
    copy_bytes(state, resumes ? static_cast<const void*>(text_of(vm, args[1]).data) : FIRST_STATES + 8 * algorithm,
               sizeof state);
    return none();
  }

  // Hashes the whole blocks of the data. If `total`, the count of all bytes so far, is not negative, it also hashes the
  // rest and the padding.
  FN void absorb(Text data, i64 total) {
    u32 size = word_size(), block_size = 16 * size;
    u64 end = (total < 0 ? data.length : u64(data.length) + 2 * size + block_size) & -u64(block_size),
        bits = u64(total) * 8;
    u64 block[16];
    NO_UNROLL
    for (u64 place = 0; place < end;) {
      NO_UNROLL
      for (u64& stored : block) {
        u64 word = 0;
        if (place + size <= data.length) {
          word = size == 4 ? big_endian_word<4>(data.data + place) : big_endian_word<8>(data.data + place);
        } else if (place <= data.length) {
          NO_UNROLL
          for (u64 at = place; at < place + size; at++)
            word = word << 8 | (at < data.length ? data.data[at] : at == data.length ? 0x80 : 0);
        }
        u32 half = u32(word);
        stored = algorithm == MD5 ? rotated(half & 0xff00ff, 8) | (rotated(half, 24) & 0xff00ff) : word;
        place += size;
      }
      if (total >= 0 && place == end) {
        block[algorithm == MD5 ? 14 : 15] = bits;
        if (size == 4) block[algorithm == MD5 ? 15 : 14] = bits >> 32;
      }
      if (algorithm <= SHA1) {
        algorithm == MD5 ? md5_block(state, block) : sha1_block(state, block);
      } else {
        size == 4 ? sha2_block<u32>(state, block) : sha2_block<u64>(state, block);
      }
    }
  }

  // Hashes the whole blocks of any amount of data, and returns how many bytes that is.
  FN Value absorb_blocks(Vm& vm, Text data) {
    u32 block_size = 16 * word_size(), count = data.length / block_size, done = 0;
    auto absorb_next = [&] {
      if (done == count) return small_int(count * block_size);
      absorb(data.slice(done * block_size, (done + 1) * block_size), -1);
      return done++, keep_going();
    };
    return run_iterations(vm, data.length, block_size, absorb_next, done, *this);
  }

  INLINE void keep(Keeper& keeper) { keeper.keep_first(state, 8, 2); }
};

// absorb(algorithm, state, data): the state after the whole blocks of the data.
static FN Value absorb(Vm& vm, Args args) {
  Hash hash;
  CHECK(hash.open(vm, args));
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[2])));
  CHECK(charge(vm, data.length));
  CHECK(hash.absorb_blocks(vm, data));
  return make_bytes(vm, {reinterpret_cast<const u8*>(hash.state), sizeof hash.state, 0});
}

// finish(algorithm, state, the rest of the data, the length of what went before): the digest.
static FN Value finish(Vm& vm, Args args) {
  Hash hash;
  CHECK(hash.open(vm, args));
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[2])));
  i64 before = larger<i64>(TRY(index_argument(vm, args[3])).as_int(), 0);
  Str* digest = NEED(allocate_text(vm, Kind::Bytes, "\x10\x14\x1c\x20\x30\x40"[hash.algorithm], false));
  CHECK(charge(vm, data.length + 64));
  u32 absorbed = u32(TRY(hash.absorb_blocks(vm, data)).as_int());
  hash.absorb(data.slice(absorbed, data.length), before + data.length);
  NO_UNROLL
  for (u32 byte = 0; byte < digest->length; byte++)
    digest->data()[byte] = u8(hash.state[hash.word_size() == 4 ? byte / 4 : byte / 8] >> hash.shift_of(byte));
  return reference_to(vm, digest, Kind::Bytes);
}

static FN Value crc32(Vm& vm, Args args) {
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[0])));
  u32 remainder = ~u32(TRY(index_argument(vm, args.get(1, small_int(0)))).as_int());
  CHECK(charge(vm, data.length));
  auto divide = [&](u32 first, u32 stop) {
    u32 index = first, rest = remainder;
    // The table's nth part is for a byte that n more follow, so that the lookups for a word do not wait for each other.
    NO_UNROLL
    for (; index + 8 <= stop; index += 8) {
      u64 word = unaligned_word(data.data + index) ^ rest;
      rest = 0;
      UNROLL_ALWAYS
      for (u32 byte = 0; byte < 8; byte++) rest ^= CRC_REMAINDERS[256 * (7 - byte) + u8(word >> 8 * byte)];
    }
    NO_UNROLL
    for (; index < stop; index++) rest = rest >> 8 ^ CRC_REMAINDERS[u8(rest) ^ data.data[index]];
    remainder = rest;
  };
  CHECK(for_each_range(vm, data.length, 2, divide, remainder));
  return small_int(~remainder);
}

static FN Value adler32(Vm& vm, Args args) {
  constexpr u32 MODULUS = 65521;
  Text data = any_text_of(vm, TRY(buffer_argument(vm, args[0])));
  u32 start = u32(TRY(index_argument(vm, args.get(1, small_int(1)))).as_int());
  u32 low = (start & 0xffff) % MODULUS, high = (start >> 16) % MODULUS;
  CHECK(charge(vm, data.length / 2));
  auto add = [&](u32 first, u32 stop) {
    u32 sum = low, weighted = high;
    NO_UNROLL
    for (u32 index = first; index < stop; index++) {
      sum += data.data[index], weighted += sum;
      if (index % 4096 == 0) sum %= MODULUS, weighted %= MODULUS;
    }
    low = sum % MODULUS, high = weighted % MODULUS;
  };
  CHECK(for_each_range(vm, data.length, 4, add, low, high));
  return small_int(high << 16 | low);
}

NATIVE_TABLE(digests, {"_digests.absorb", absorb, 3, 3}, {"_digests.finish", finish, 4, 4},
             {"_digests.crc32", crc32, 1, 2}, {"_digests.adler32", adler32, 1, 2});

}  // namespace snek
