// Stepping and seeding the bit generators, and the hash of SeedSequence.
#include "modules/numpy_random/bit_generators.h"

#include "modules/random/streams.h"
#include "modules/random/twister.h"
#include "objects/numbers/integer.h"

namespace snek {

INLINE u64 next_of_dxsm(u64* words) {
  u64 mixed = (words[1] ^ words[1] >> 32) * PCG_CHEAP, output = (mixed ^ mixed >> 48) * (words[0] | 1);
  step_pcg(words, 0, PCG_CHEAP);
  return output;
}

INLINE u64 next_of_sfc(u64* words) {
  u64 output = words[0] + words[1] + words[3]++;
  words[0] = words[1] ^ words[1] >> 11;
  words[1] = words[2] + (words[2] << 3);
  words[2] = (words[2] << 24 | words[2] >> 40) + output;
  return output;
}

INLINE u64 next_of_philox(BitState* state) {
  constexpr u64 FIRST = 0xd2e7470ee14c6c93, SECOND = 0xca5a826395121157;
  u64* words = state->words();
  if (state->position < 4) return words[6 + state->position++];
  NO_UNROLL
  for (u32 index = 0; index < 4 && !++words[index];) index++;
  u64 a = words[0], b = words[1], c = words[2], d = words[3];
  NO_UNROLL
  for (u64 round = 0; round < 10; round++) {
    u64 next_a = multiply_high(SECOND, c) ^ b ^ (words[4] + round * 0x9e3779b97f4a7c15);
    u64 next_c = multiply_high(FIRST, a) ^ d ^ (words[5] + round * 0xbb67ae8584caa73b);
    b = SECOND * c, d = FIRST * a, a = next_a, c = next_c;
  }
  words[7] = b, words[8] = c, words[9] = d, state->position = 1;
  return words[6] = a;
}

// A Twister that has been set to all zeros would give nothing else, and a draw that rejects zeros would never end.
static FN void revive_twister(u32* words) {
  NO_UNROLL
  for (u32 index = 0; index < Twister::SIZE; index++) {
    if (words[index]) return;
  }
  words[0] = TOP_BIT;
}

static FN u32 next_of_twister(BitState* state) {
  Twister twister = {tail_of<u32>(state), state->position, state->twisted};
  u32 output = twister.next<false>();
  state->position = u16(twister.position), state->twisted = u16(twister.twisted);
  if (UNLIKELY(!output)) revive_twister(tail_of<u32>(state));
  return output;
}

static FN u64 next_of_other(BitState* state) {
  if (state->algorithm == BitAlgorithm::Pcg64Dxsm) return next_of_dxsm(state->words());
  if (state->algorithm == BitAlgorithm::Sfc64) return next_of_sfc(state->words());
  if (state->algorithm == BitAlgorithm::Philox) return next_of_philox(state);
  u64 high = next_of_twister(state);
  return high << 32 | next_of_twister(state);
}

FN u64 next_word(BitState* state) {
  return LIKELY(state->algorithm == BitAlgorithm::Pcg64) ? next_of_pcg(state->words()) : next_of_other(state);
}

FN u32 next_half_word(BitState* state) {
  if (state->algorithm == BitAlgorithm::Mt19937) return next_of_twister(state);
  if (state->has_half) return state->has_half = false, state->half;
  u64 word = next_word(state);
  state->has_half = true, state->half = u32(word >> 32);
  return u32(word);
}

FN double next_fraction(BitState* state) {
  u64 word = next_word(state);
  return double(state->algorithm == BitAlgorithm::Mt19937 ? word >> 37 << 26 | u32(word) >> 6 : word >> 11) * 0x1p-53;
}

// Completes a state whose first words have been filled from a seed sequence.
static FN void start(BitState* state) {
  u64* words = state->words();
  if (state->algorithm == BitAlgorithm::Mt19937) {
    tail_of<u32>(state)[0] = TOP_BIT;
    state->position = Twister::SIZE - 1;
  } else if (state->algorithm == BitAlgorithm::Philox) {
    words[4] = words[0], words[5] = words[1], state->position = 4;
    fill_words(words, 0, 4), fill_words(words + 6, 0, 4);
  } else if (state->algorithm == BitAlgorithm::Sfc64) {
    words[3] = 1;
    NO_UNROLL
    for (u32 round = 0; round < 12; round++) next_of_other(state);
  } else {
    u64 high = words[0], low = words[1], increment = words[3] << 1 | 1;
    words[3] = words[2] << 1 | words[3] >> 63, words[2] = increment;
    words[0] = low + increment, words[1] = high + words[3] + (words[0] < low);
    step_pcg(words, PCG_HIGH, PCG_LOW);
  }
}

INLINE void forget_draws(BitState* state) {
  state->position = state->twisted = Twister::SIZE;
  state->has_spare = state->has_half = false;
  state->half = 0, state->spare = 0;
}

static FN void move_to_own_stream(Vm& vm, BitState* state) {
  u32 count = words_of_state(state->algorithm);
  u64 *words = state->words(), seed = scramble(seed_of_task(vm, state));  // unlike that of a random.Random
  if (state->origin != Origin::Unseeded) {
    if (is_in_setup(vm)) return;
    u64 stream = stream_of_task(vm, state);
    state->origin = Origin::Own;
    if (!stream) return;
    seed = state->position;
    NO_UNROLL
    for (u32 index = 0; index < count; index++) seed = scramble(seed + words[index]);
    seed = scramble(seed + stream);
  }
  forget_draws(state);
  NO_UNROLL
  for (u32 index = 0; index < count; index++) words[index] = scramble(seed += 0x9e3779b97f4a7c15);
  start(state);
  state->generation = generation_of(vm);
}

FN Value open_bit_state(Vm& vm, Value storage, BitState*& state, bool will_draw) {
  if (UNLIKELY(!storage.is(Kind::ByteArray))) return raise_error(vm, Type::TypeError, "the generator has no state");
  ByteArray* bytes = NEED(writable<ByteArray>(vm, storage));
  state = bytes->length > sizeof(BitState) ? reinterpret_cast<BitState*>(writable_bytes(vm, bytes)) : nullptr;
  bool is_sound = state && reinterpret_cast<u64>(state) % 8 == 0 && state->algorithm <= BitAlgorithm::Mt19937 &&
                  bytes->length == sizeof(BitState) + 8 * words_of_state(state->algorithm) &&
                  state->twisted % TWIST_BATCH == 0;
  if (UNLIKELY(!is_sound)) return raise_error(vm, Type::ValueError, "the generator's state is damaged");
  if (UNLIKELY(!is_ready(vm, state)) && will_draw) move_to_own_stream(vm, state);
  if (UNLIKELY(will_draw && state->algorithm <= BitAlgorithm::Pcg64Dxsm && !(state->words()[2] & 1)))
    return raise_error(vm, Type::ValueError, "the increment of a PCG64 must be odd");  // or it could stand still
  return none();
}

// The 32-bit words of a Bytes, or of an int that is not negative.
struct SeedKey {
  Integer number;
  Limbs words;

  INLINE SeedKey(const Vm& vm, Value key) : number(vm, key.is_integer() ? key : small_int(0)), words(number.limbs) {
    if (key.is(Kind::Bytes)) words = {reinterpret_cast<const u32*>(text_of(vm, key).data), text_of(vm, key).length / 4};
  }
  INLINE u32 operator[](u32 index) const { return index < words.length ? words.data[index] : 0; }
};

INLINE u32 hash_word(u32 word, u32& factor, u32 multiplier) {
  word ^= factor;
  word *= factor *= multiplier;
  return word ^ word >> 16;
}

static FN void mix_pool(u32* pool, u32 size, const SeedKey& key) {
  constexpr u32 MULTIPLIER = 0x931e8875;
  u32 factor = 0x43b0d7e5;
  NO_UNROLL
  for (u32 index = 0; index < size; index++) pool[index] = hash_word(key[index], factor, MULTIPLIER);
  NO_UNROLL
  for (u32 source = 0; source < larger(size, key.words.length); source++) {
    NO_UNROLL
    for (u32 index = 0; index < size; index++) {
      if (index == source) continue;
      u32 hashed = hash_word(source < size ? pool[source] : key[source], factor, MULTIPLIER);
      u32 mixed = 0xca01f9dd * pool[index] - 0x4973f715 * hashed;
      pool[index] = mixed ^ mixed >> 16;
    }
  }
}

// hash_seed(entropy, pool size, count): the Bytes of that many words of a seed sequence, or of its pool for None.
static FN Value hash_seed(Vm& vm, Args args) {
  constexpr u64 LARGEST = 1 << 20;
  u64 size = u64(TRY(index_argument(vm, args[1])).as_int());
  u64 count = args[2].is_none() ? size : u64(TRY(index_argument(vm, args[2])).as_int());
  if (!size || size > LARGEST || count > LARGEST) return raise_error(vm, Type::ValueError, "the size is out of range");
  SeedKey key(vm, args[0]);
  u64 work = size * larger<u64>(size, key.words.length) + count;
  CHECK(charge(vm, work / 4));
  CHECK(expect_unbroken_work(vm, work));
  u32* pool = NEED(allocate_scratch<u32>(vm, size));
  Str* result = NEED(allocate_text(vm, Kind::Bytes, 4 * count, false));
  mix_pool(pool, u32(size), key);
  u32 *words = reinterpret_cast<u32*>(result->data()), factor = 0x8b51f9dd;
  NO_UNROLL
  for (u32 index = 0, place = 0; index < count; index++, place = place + 1 == size ? 0 : place + 1)
    words[index] = args[2].is_none() ? pool[place] : hash_word(pool[place], factor, 0x58f38ded);
  return reference_to(vm, result, Kind::Bytes);
}

static FN Value restart(Vm& vm, Value storage, BitState*& state) {
  CHECK(open_bit_state(vm, storage, state, false));
  CHECK(charge(vm, words_of_state(state->algorithm) / 4));
  state->origin = origin_when_seeded(vm, state), state->generation = generation_of(vm);
  return none();
}

// seed(state, words from a seed sequence). With no words, it only notes that Python code has just set the state.
static FN Value seed(Vm& vm, Args args) {
  BitState* state;
  CHECK(restart(vm, args[0], state));
  if (args.count == 1) return none();
  SeedKey key(vm, args[1]);
  forget_draws(state);
  NO_UNROLL
  for (u32 index = 0; index < 2 * words_of_state(state->algorithm); index++) tail_of<u32>(state)[index] = key[index];
  start(state);
  return none();
}

// seed_legacy(state of an MT19937, an int of 32 bits or the Bytes of several)
static FN Value seed_legacy(Vm& vm, Args args) {
  SeedKey key(vm, args[1]);
  CHECK(charge(vm, key.words.length / 4));
  CHECK(expect_unbroken_work(vm, key.words.length));
  BitState* state;
  CHECK(restart(vm, args[0], state));
  if (state->algorithm != BitAlgorithm::Mt19937) return none();
  forget_draws(state);
  u32* words = tail_of<u32>(state);
  if (args[1].is(Kind::Bytes) && key.words.length)
    return seed_from_key(words, key.words.data, key.words.length), none();
  NO_UNROLL
  for (u32 index = 0, word = key[0]; index < Twister::SIZE; word = (word ^ word >> 30) * 1812433253 + ++index)
    words[index] = word;
  return none();
}

// settle(state, is for a copy). Brings it into the form in which NumPy would have it, so that Python code can read it.
// A generator that a task copies before it draws stays on the caller's stream.
static FN Value settle(Vm& vm, Args args) {
  BitState* state;
  CHECK(open_bit_state(vm, args[0], state, false));
  if (args[1].as_bool() && state->origin >= Origin::Setup && !is_in_setup(vm)) state->origin = Origin::Own;
  CHECK(open_bit_state(vm, args[0], state));
  if (state->algorithm != BitAlgorithm::Mt19937) return none();
  for (; state->twisted < Twister::SIZE; state->twisted += TWIST_BATCH)
    twist_batch(tail_of<u32>(state), state->twisted);
  return none();
}

// clang-format off
NATIVE_TABLE(bit_generators,
  {"_numpy_random.hash_seed", hash_seed, 3, 3},
  {"_numpy_random.seed", seed, 1, 2},
  {"_numpy_random.seed_legacy", seed_legacy, 2, 2},
  {"_numpy_random.settle", settle, 2, 2});
// clang-format on

}  // namespace snek
