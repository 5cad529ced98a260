// The natives behind random.Random, whose first slot holds its state. patches/stdlib/random.py has their Python bodies.
#include "memory/copy_on_write/copies.h"
#include "modules/random/streams.h"
#include "modules/random/twister.h"
#include "objects/classes/native.h"
#include "objects/containers/range.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/elementary/elementary.h"
#include "objects/numbers/integer.h"
#include "objects/text/narrow.h"

namespace snek {

static_assert(RANDOM_STATE == 0, "an instance with any slot is taken to have this one");

// The state of a generator, in a Buffer. The twister's words follow, unless it has not been seeded yet.
struct RandomState : Object, RandomHeader {
  static constexpr u32 FULL_WORDS = 4 + Twister::SIZE / 2;
  INLINE u32* twister_words() { return tail_of<u32>(this); }
};

// A Twister in registers, which goes back into its state at the end of the native.
struct LoadedTwister : Twister {
  RandomState* state;
  INLINE LoadedTwister(Vm& vm, Value buffer) : state(own<RandomState>(vm, buffer)) {
    words = state->twister_words();
    position = state->position;
    twisted = state->twisted;
  }
  INLINE ~LoadedTwister() {
    state->position = u16(position);
    state->twisted = u16(twisted);
  }
};

static FN Value new_state(Vm& vm, Value self, bool full) {
  u32 extra = full ? Twister::SIZE / 2 : 0;
  if (!self.is(Kind::Instance)) return defer();
  Instance* instance = NEED(writable<Instance>(vm, self));
  const Class* cls = view<Class>(vm, instance->cls);
  Value old = cls->member_count ? instance->slots()[RANDOM_STATE] : none();
  if (!old.is_empty() && !old.is(Kind::Buffer)) return defer();
  if (full && old.is_private() && own<Buffer>(vm, old)->words == RandomState::FULL_WORDS) return old;
  RandomState* state = NEED(allocate<RandomState>(vm, Kind::Buffer, extra));
  if (old.is_empty() || view<Buffer>(vm, old)->words < WORDS_OF<RandomState>) {
    fill_words(&state->position, 0, WORDS_OF<RandomState> - 1);
    state->exact = tuple_items(vm, cls->mro).length == 2;
  } else {
    copy_words(&state->position, view<Buffer>(vm, old)->data(), WORDS_OF<RandomState> - 1);
  }
  return instance->slots()[RANDOM_STATE] = reference_to(vm, state, Kind::Buffer);
}

// Gives the generator a new state, whose words the caller must then fill.
static FN Value restart(Vm& vm, Value self) {
  Value buffer = TRY(new_state(vm, self, true));
  RandomState* state = own<RandomState>(vm, buffer);
  state->position = state->twisted = Twister::SIZE;
  state->has_spare = false;
  state->generation = generation_of(vm);
  return buffer;
}

FN u64 stream_of_task(const Vm& vm, const RandomHeader* state) {
  const Job* job = vm.job;
  if (!job) return vm.input_index;
  u64 of_subtask = vm.seed - job->seed;
  if (job->group.slots) return vm.input_index + of_subtask;
  if (state->origin == Origin::Caller)
    return job->first_stream + state->stream + job->batch.first_task + vm.task + of_subtask;
  // Each program of a list has run its own top level, so the count starts again for each.
  bool is_pairwise = !job->inputs.per_program && tuple_items(vm, vm.header().programs).length > 1;
  return (is_pairwise ? 0 : vm.input_index) + of_subtask;
}

// Gives the task its own stream of a generator that was seeded before it began.
static FN void derive_stream(Vm& vm, RandomState* state) {
  u64 stream = stream_of_task(vm, state);
  state->origin = Origin::Own;
  if (!stream) return;
  const u64* pairs = tail_of<u64>(state);
  u64 digest = state->position;
  NO_UNROLL
  for (u32 index = 0; index < Twister::SIZE / 2; index++) digest = scramble(digest + pairs[index]);
  seed_from_word(state->twister_words(), digest + stream);
  state->position = state->twisted = Twister::SIZE;
  state->has_spare = false;
}

static FN Value find_state_slowly(Vm& vm, Value self) {
  if (!self.is(Kind::Instance)) return defer();
  Instance* instance = NEED(writable<Instance>(vm, self));
  Value buffer = instance->words > WORDS_OF<Instance> ? instance->slots()[RANDOM_STATE] : none();
  if (!buffer.is_private(Kind::Buffer)) return defer();
  RandomState* state = own<RandomState>(vm, buffer);
  if (state->words == RandomState::FULL_WORDS) {
    if (is_ready(vm, state)) return buffer;
    if (state->origin != Origin::Unseeded) {
      if (!is_in_setup(vm)) derive_stream(vm, state);
      return buffer;
    }
  } else if (state->words != WORDS_OF<RandomState>) {
    return defer();
  }
  buffer = TRY(restart(vm, self));
  seed_from_word(own<RandomState>(vm, buffer)->twister_words(), seed_of_task(vm, state));
  return buffer;
}

// Returns the private state of a generator that is known to be ready to draw, and otherwise defers. The module's own
// generator is in the image, so its state is found through its private copy.
INLINE Value ready_state(const Vm& vm, Value self) {
  if (!self.is(Kind::Instance)) return defer();
  if (self.is_image()) {
    if (!may_have_copy(vm, self)) return defer();
    self = find_copy(view<Array>(vm, vm.copies), self.offset())->copy;
    if (self.is_empty()) return defer();
  }
  const Instance* instance = view<Instance>(vm, self);
  Value buffer = instance->words > WORDS_OF<Instance> ? instance->slots()[RANDOM_STATE] : none();
  if (!buffer.is_private(Kind::Buffer)) return defer();
  const RandomState* state = view<RandomState>(vm, buffer);
  return state->words == RandomState::FULL_WORDS && is_ready(vm, state) ? buffer : defer();
}

INLINE Value find_state(Vm& vm, Value self) {
  Value buffer = ready_state(vm, self);
  return LIKELY(!buffer.failed()) ? buffer : find_state_slowly(vm, self);
}

// The same, but it defers for a subclass, whose Python body must call the methods that the subclass may override.
INLINE Value find_exact_state(Vm& vm, Value self) {
  Value buffer = TRY(find_state(vm, self));
  return LIKELY(own<RandomState>(vm, buffer)->exact) ? buffer : defer();
}

static FN Value seed(Vm& vm, Args args) {
  if (!args[1].is_integer()) return defer();
  Integer key(vm, args[1]);
  CHECK(charge(vm, (Twister::SIZE + key.limbs.length) / 4));
  CHECK(expect_unbroken_work(vm, key.limbs.length));
  RandomState* state = own<RandomState>(vm, TRY(restart(vm, args[0])));
  state->origin = origin_when_seeded(vm, state);
  if (key.limbs.length <= 2) {
    seed_from_word(state->twister_words(), bits_from(key.limbs, 0));
  } else {
    seed_from_key(state->twister_words(), key.limbs.data, key.limbs.length);
  }
  return none();
}

// (self, stream). Stream 0 is the module's.
static FN Value seed_later(Vm& vm, Args args) {
  RandomState* state = own<RandomState>(vm, TRY(new_state(vm, args[0], false)));
  state->origin = Origin::Unseeded;
  state->stream = u32(args[1].as_int());
  state->shared |= !state->stream;
  return none();
}

// The private Buffer of a generator, as it is.
static FN Value raw_state(Vm& vm, Value self) {
  if (!self.is(Kind::Instance)) return defer();
  Instance* instance = NEED(writable<Instance>(vm, self));
  Value buffer = instance->words > WORDS_OF<Instance> ? instance->slots()[RANDOM_STATE] : none();
  return buffer.is_private(Kind::Buffer) && own<Buffer>(vm, buffer)->words >= WORDS_OF<RandomState> ? buffer : defer();
}

// (self). Its stream and its origin in one number, if this task has yet to branch off from it; else 0.
static FN Value pending_origin(Vm& vm, Args args) {
  const RandomState* state = own<RandomState>(vm, TRY(raw_state(vm, args[0])));
  bool is_pending = state->origin >= Origin::Setup && !is_in_setup(vm) && !is_ready(vm, state);
  return small_int(is_pending ? i64(state->stream) << ORIGIN_BITS | i64(state->origin) : 0);
}

// (self, a number such as pending_origin() gives)
static FN Value set_origin(Vm& vm, Args args) {
  if (!args[1].is_int()) return defer();
  RandomState* state = own<RandomState>(vm, TRY(raw_state(vm, args[0])));
  state->origin = Origin(args[1].as_int() & ((1 << ORIGIN_BITS) - 1));
  state->stream = u32(args[1].as_int() >> ORIGIN_BITS), state->generation = 0;
  return none();
}

// (self). From now on, seeding the module's generator is like seeding any other.
static FN Value unshare(Vm& vm, Args args) {
  own<RandomState>(vm, TRY(raw_state(vm, args[0])))->shared = false;
  return none();
}

// The words, the position and the spare number of gauss(), in one tuple.
static FN Value save(Vm& vm, Args args) {
  LoadedTwister twister(vm, TRY(find_state(vm, args[0])));
  Value saved = TRY(allocate_sequence(vm, Kind::Tuple, Twister::SIZE + 2));
  Value* items = fresh_items(vm, saved);
  items[Twister::SIZE + 1] = twister.state->has_spare ? TRY(make_float(vm, twister.state->spare)) : none();
  items[Twister::SIZE] = small_int(twister.position);
  for (; twister.twisted < Twister::SIZE; twister.twisted += TWIST_BATCH) twist_batch(twister.words, twister.twisted);
  for (u32 index = 0; index < Twister::SIZE; index++) items[index] = small_int(twister.words[index]);
  return saved;
}

static FN Value restore(Vm& vm, Args args) {
  if (!args[1].is(Kind::Tuple) || tuple_items(vm, args[1]).length != Twister::SIZE + 2) return defer();
  Items items = tuple_items(vm, args[1]);
  u64 position = items[Twister::SIZE].as_int();
  if (position > Twister::SIZE) return raise_error(vm, Type::ValueError, "invalid state");
  CHECK(charge(vm, Twister::SIZE));
  RandomState* state = own<RandomState>(vm, TRY(restart(vm, args[0])));
  for (u32 index = 0; index < Twister::SIZE; index++) state->twister_words()[index] = u32(items[index].as_int());
  state->position = u16(position);
  state->origin = origin_when_seeded(vm, state);
  state->has_spare = items[Twister::SIZE + 1].is_float();
  if (state->has_spare) state->spare = float_of(vm, items[Twister::SIZE + 1]);
  return none();
}

// (self, number or None). Gives what the spare number of gauss() was.
static FN Value exchange_spare(Vm& vm, Args args) {
  RandomState* state = own<RandomState>(vm, TRY(find_state(vm, args[0])));
  Value old = state->has_spare ? TRY(make_float(vm, state->spare)) : none();
  state->has_spare = args[1].is_float();
  if (state->has_spare) state->spare = float_of(vm, args[1]);
  return old;
}

static FN Value random_fraction(Vm& vm, Args args) {
  return tag_float(LoadedTwister(vm, TRY(find_state(vm, args[0]))).next_fraction());
}

static FN Value random_bits(Vm& vm, Args args) {
  i64 count = TRY(index_argument(vm, args[1])).as_int();
  if (count < 0) return raise_error(vm, Type::ValueError, "number of bits must be non-negative");
  LoadedTwister twister(vm, TRY(find_state(vm, args[0])));
  if (count <= 62) return small_int(count ? twister.next_bits(u32(count)) : 0);
  u64 length = (count + 31) / 32;
  Value number = TRY(begin_integer(vm, length));
  CHECK(charge(vm, length));
  u32* limbs = limbs_of(vm, number);
  CHECK(for_each_range(vm, u32(length), 1, [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 index = first; index < stop; index++)
      limbs[index] = twister.next() >> larger<i64>(32 * (i64(index) + 1) - count, 0);
  }));
  return end_integer(vm, number, false);
}

// start + step * (a number below count)
static FN Value draw_in_range(Vm& vm, Value self, i64 start, i64 count, i64 step = 1) {
  if (count <= 0) return defer();
  return small_int(start + step * i64(LoadedTwister(vm, TRY(find_exact_state(vm, self))).next_below(count)));
}

static FN Value random_range(Vm& vm, Args args) {
  Value start = args.count > 2 ? args[1] : small_int(0), stop = args[args.count > 2 ? 2 : 1],
        step = args.get(3, small_int(1));
  if (!start.is_int() || !stop.is_int() || !step.is_int() || step.as_int() <= 0) return defer();
  i64 width = stop.as_int() - start.as_int();
  i64 count = step == small_int(1) || width <= 0 ? width : (width - 1) / step.as_int() + 1;
  return draw_in_range(vm, args[0], start.as_int(), count, step.as_int());
}

static FN Value random_int(Vm& vm, Args args) {
  if (!args[1].is_int() || !args[2].is_int()) return defer();
  return draw_in_range(vm, args[0], args[1].as_int(), i64(u64(args[2].as_int() - args[1].as_int()) + 1));
}

static FN Value choice(Vm& vm, Args args) {
  Value source = args[1];
  if (source.is(Kind::List) || source.is(Kind::Tuple)) {
    Items items = items_of(vm, source);
    return items[u32(TRY(draw_in_range(vm, args[0], 0, items.length)).as_int())];
  }
  if (!source.is(Kind::Str) || text_of(vm, source).wide) return defer();
  Text text = text_of(vm, source);
  return narrow_character(text.data[TRY(draw_in_range(vm, args[0], 0, text.length)).as_int()]);
}

static FN Value shuffle(Vm& vm, Args args) {
  if (!args[1].is(Kind::List)) return defer();
  LoadedTwister twister(vm, TRY(find_exact_state(vm, args[0])));
  List* list = NEED(writable<List>(vm, args[1]));
  CHECK(charge(vm, list->length));
  Value* items = writable_items(vm, list);
  // Each iteration makes one draw, accepted or not, so that the lanes of a warp stay converged and twist together.
  u32 length = list->length;
  auto draw = [&](u32 first, u32 stop) {
    NO_UNROLL
    for (u32 count = length - first, fewest = larger(length - stop, 1u); count > fewest;) {
      u32 index = twister.next<false>() >> (leading_zeros(count) - 32);
      if (index >= count) continue;
      Value last = items[--count];
      items[count] = items[index];
      items[index] = last;
    }
  };
  return for_each_range(vm, length, 1, draw);
}

// sample(generator, population, k) handles a few items of a list, tuple or range, and otherwise returns None. As in
// CPython, a small population shrinks as it is drawn from, and from a large one a repeated draw is made again.
static FN Value sample(Vm& vm, Args args) {
  constexpr u64 MOST = 21;
  Value source = args[1];
  SmallRange range = {};
  bool is_range = source.is(Kind::Range) && read_range(vm, source, range);
  if (!(is_range || source.is(Kind::List) || source.is(Kind::Tuple)) || !args[2].is_int()) return none();
  u64 size = is_range ? range.length() : items_of(vm, source).length, count = u64(args[2].as_int());
  if (count > size || count > MOST) return none();
  Value state = find_exact_state(vm, args[0]);
  if (state.failed()) return state == defer() ? none() : state;
  bool shrinks = size <= (count > 5 ? 85 : 21);
  u8* pool = NEED(allocate_scratch<u8>(vm, shrinks ? size + 1 : 1));
  Value picked = TRY(allocate_list(vm, count, count));
  Value* places = fresh_items(vm, picked);
  vm.fuel -= 2 * i64(count);
  LoadedTwister twister(vm, state);
  NO_UNROLL
  for (u32 index = 0; shrinks && index < size; index++) pool[index] = u8(index);
  NO_UNROLL
  for (u32 made = 0; made < count;) {
    u64 place = twister.next_below(shrinks ? size - made : size);
    places[made] = small_int(shrinks ? pool[place] : i64(place));
    if (shrinks) pool[place] = pool[size - made - 1];
    u32 first = 0;
    NO_UNROLL
    while (places[first] != places[made]) first++;
    made += first == made;
  }
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    i64 place = places[index].as_int();
    places[index] = is_range ? small_int(range.start + place * range.step) : items_of(vm, source)[u32(place)];
  }
  return picked;
}

// A float, or an int that a double holds exactly, even after a subtraction.
INLINE bool read_real(Value value, double& number) {
  number = value.is_int() ? double(value.as_int()) : value.as_tagged_float();
  return value.is_int() ? fabs(number) < 0x1p52 : value.is_tagged_float();
}

// choices(generator, population, weights or None, are_cumulative, k) handles a few draws from a list, tuple, range or
// narrow str, with a few valid weights that are plain numbers. Otherwise it returns None.
static FN Value choices(Vm& vm, Args args) {
  constexpr u64 MOST = 256;
  Value source = args[1];
  SmallRange range = {};
  Narrow text = {};
  Items items = {nullptr, 0}, weights = {nullptr, 0};
  bool is_range = source.is(Kind::Range) && read_range(vm, source, range), is_text = text.read(vm, source);
  if (source.is(Kind::List) || source.is(Kind::Tuple)) items = items_of(vm, source);
  if (args[2].is(Kind::List) || args[2].is(Kind::Tuple)) weights = items_of(vm, args[2]);
  u64 size = is_range ? range.length() : is_text ? text.length : items.length, count = u64(args[4].as_int());
  if (!size || size >> 32 || !args[4].is_int() || count > MOST) return none();
  if (!args[2].is_none() && (weights.length != size || size > MOST)) return none();
  double *totals = NEED(allocate_scratch<double>(vm, weights.length + 1)), total = 0;
  NO_UNROLL
  for (u32 index = 0; index < weights.length; index++) {
    double weight;
    if (!read_real(weights[index], weight) || !(fabs(weight) < 0x1p44)) return none();
    totals[index] = total = args[3].as_bool() ? weight : total + weight;
  }
  if (weights.length && !(total > 0)) return none();
  Value state = find_exact_state(vm, args[0]);
  if (state.failed()) return state == defer() ? none() : state;
  Value picked = TRY(allocate_list(vm, count, count));
  vm.fuel -= weights.length / 2 + 2 * i64(count);
  LoadedTwister twister(vm, state);
  NO_UNROLL
  for (u32 made = 0; made < count; made++) {
    double point = twister.next_fraction() * (weights.length ? total : double(size));
    u32 place = weights.length ? 0 : u32(point);
    NO_UNROLL
    for (u32 high = weights.length ? weights.length - 1 : 0; place < high;) {
      u32 middle = (place + high) / 2;
      point < totals[middle] ? high = middle : place = middle + 1;
    }
    fresh_items(vm, picked)[made] = is_range  ? small_int(range.start + place * range.step)
                                    : is_text ? narrow_character(u8(text[place]))
                                              : items[place];
  }
  return picked;
}

static FN Value uniform(Vm& vm, Args args) {
  double low, high;
  if (!read_real(args[1], low) || !read_real(args[2], high)) return defer();
  LoadedTwister twister(vm, TRY(find_exact_state(vm, args[0])));
  CHECK(reserve_words(vm, WORDS_OF<BoxedFloat>));
  return make_float(vm, low + (high - low) * twister.next_fraction());
}

// Box and Muller's method.
static FN Value gauss(Vm& vm, Args args) {
  double mean, deviation;
  if (!read_real(args.get(1, small_int(0)), mean) || !read_real(args.get(2, small_int(1)), deviation)) return defer();
  LoadedTwister twister(vm, TRY(find_exact_state(vm, args[0])));
  CHECK(reserve_words(vm, WORDS_OF<BoxedFloat>));
  RandomState* state = twister.state;
  double normal = state->has_spare ? state->spare : 0;
  if (!state->has_spare) {
    double angle = twister.next_fraction() * (2 * PI.high);
    double radius = sqrt(-2 * real_log(1 - twister.next_fraction()));
    normal = real_cos(angle) * radius;
    state->spare = real_sin(angle) * radius;
  }
  state->has_spare = !state->has_spare;
  return make_float(vm, mean + normal * deviation);
}

// The commonest draws, with no call: see fast_path_or().
INLINE Value ready_exact_state(Vm& vm, Value self) {
  Value buffer = TRY(ready_state(vm, self));
  return own<RandomState>(vm, buffer)->exact ? buffer : defer();
}

INLINE Value fast_fraction(Vm& vm, Args args) {
  return tag_float(LoadedTwister(vm, TRY(ready_state(vm, args[0]))).next_fraction<false>());
}

INLINE Value fast_uniform(Vm& vm, Args args) {
  double low, high;
  if (!read_real(args[1], low) || !read_real(args[2], high)) return defer();
  LoadedTwister twister(vm, TRY(ready_exact_state(vm, args[0])));
  CHECK(reserve_words(vm, WORDS_OF<BoxedFloat>));
  double number = low + (high - low) * twister.next_fraction<false>();
  if (LIKELY(tag_float(number).is_tagged_float())) return tag_float(number);
  BoxedFloat* box = allocate<BoxedFloat>(vm, Kind::BoxedFloat);
  box->number = number;
  return reference_to(vm, box, Kind::BoxedFloat);
}

INLINE Value fast_below(Vm& vm, Value self, i64 count) {
  if (u64(count) - 1 >= ~u32(0)) return defer();
  return small_int(LoadedTwister(vm, TRY(ready_exact_state(vm, self))).next_below_fast(u32(count)));
}

template <bool INCLUSIVE>
INLINE Value fast_range(Vm& vm, Args args) {
  Value start = args.count > 2 ? args[1] : small_int(0), stop = args[args.count - 1];
  if (args.count > 3 || !start.is_int() || !stop.is_int()) return defer();
  Value drawn = TRY(fast_below(vm, args[0], i64(u64(stop.as_int() - start.as_int()) + INCLUSIVE)));
  return {start.bits + drawn.bits};
}

INLINE Value fast_choice(Vm& vm, Args args) {
  Value source = args[1];
  bool is_list = source.is(Kind::List) && (source.is_private() || !may_have_copy(vm, source));
  if (!is_list && !source.is(Kind::Tuple)) return defer();
  const Tuple* items = view<Tuple>(vm, is_list ? view<List>(vm, source)->storage : source);
  return items
      ->items()[TRY(fast_below(vm, args[0], is_list ? view<List>(vm, source)->length : items->length())).as_int()];
}

// The same draws for compiled code, which does the rest of each method itself.
FN Value draw_fraction(Vm& vm, Value self, bool must_be_exact) {
  Value buffer = TRY(ready_state(vm, self));
  if (must_be_exact && !own<RandomState>(vm, buffer)->exact) return defer();
  return tag_float(LoadedTwister(vm, buffer).next_fraction<false>());
}

FN Value draw_below(Vm& vm, Value self, i64 count) { return fast_below(vm, self, count); }

// clang-format off
NATIVE_TABLE(random,
  {"_random.seed", seed, 2, 2},
  {"_random.seed_later", seed_later, 2, 2},
  {"_random.pending_origin", pending_origin, 1, 1},
  {"_random.set_origin", set_origin, 2, 2},
  {"_random.unshare", unshare, 1, 1},
  {"_random.save", save, 1, 1},
  {"_random.restore", restore, 2, 2},
  {"_random.exchange_spare", exchange_spare, 2, 2},
  {"_random.random", fast_path_or<fast_fraction, random_fraction>, 1, 1},
  {"_random.getrandbits", random_bits, 2, 2},
  {"_random.randrange", fast_path_or<fast_range<false>, random_range>, 2, 4},
  {"_random.randint", fast_path_or<fast_range<true>, random_int>, 3, 3},
  {"_random.choice", fast_path_or<fast_choice, choice>, 2, 2},
  {"_random.sample", sample, 3, 3},
  {"_random.choices", choices, 5, 5},
  {"_random.shuffle", shuffle, 2, 2},
  {"_random.uniform", fast_path_or<fast_uniform, uniform>, 3, 3},
  {"_random.gauss", gauss, 1, 3});
// clang-format on

}  // namespace snek
