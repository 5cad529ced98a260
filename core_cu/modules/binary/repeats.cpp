// Finds the repeats in data that is being compressed. It makes the choices that the zlib library makes, since programs
// compare sizes and bytes.
#include "modules/binary/deflate.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/text/strings.h"

namespace snek {

// After a match of length `good`, fewer candidates are tried. After one of length `lazy`, no better match is sought at
// the next byte. One of length `nice` ends a search. `tries` is the most candidates to try.
struct Effort {
  u16 good, lazy, nice, tries;
};

static TABLE Effort EFFORTS[9] = {{4, 4, 8, 4},      {4, 5, 16, 8},        {4, 6, 32, 32},
                                  {4, 4, 16, 16},    {8, 16, 32, 32},      {8, 16, 128, 128},
                                  {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096}};

struct RepeatFinder {
  Text data;
  u32* latest;   // An open-addressed table of the last position with each hash. 0 means none.
  u32* earlier;  // For each position, the one before it with the same hash. It is a ring.
  u32 latest_mask, earlier_mask, reach, hash_bits;
  Effort effort;
  u32 work = 0;

  INLINE u32 hash_at(u32 place) const {
    u32 shift = (hash_bits + 2) / 3;
    return ((u32(data.data[place]) << shift ^ data.data[place + 1]) << shift ^ data.data[place + 2]) &
           ((1 << hash_bits) - 1);
  }

  // Adds a position to the hash chains, and returns the previous position with the same hash.
  FN u32 note(u32 place) {
    if (u64(place) + 2 >= data.length) return 0;
    bool is_direct = latest_mask >> (hash_bits - 1);
    u32 hash = hash_at(place), slot = is_direct ? hash : hash * 0x9e3779b1 >> 16 & latest_mask, found;
    NO_UNROLL
    for (u32 probes = 0; (found = latest[slot]) && !is_direct && probes < latest_mask; probes++, work++) {
      if (found < data.length - 2 && hash_at(found) == hash) break;
      slot = (slot + 1) & latest_mask;
    }
    work++, latest[slot] = place;
    return earlier[place & earlier_mask] = found;
  }

  FN Repeat longer_than(u32 best, u32 place, u32 candidate) {
    Repeat found = Repeat::literal();
    u32 most = smaller(LONGEST_REPEAT, data.length - place), oldest = larger(place, reach) - reach;
    if (!candidate || candidate < oldest || best >= most) return found;
    const u8* here = data.data + place;
    NO_UNROLL
    for (u32 tries = best >= effort.good ? effort.tries >> 2 : effort.tries; tries && candidate < place; tries--) {
      const u8* there = data.data + candidate;
      u32 length = 0;
      NO_UNROLL
      while (there[best] == here[best] && length < most && there[length] == here[length]) length++;
      work += 1 + length / 8;
      if (length > best) {
        best = length, found = {u16(length), u16(place - candidate)};
        if (length >= smaller<u32>(effort.nice, most)) break;
      }
      if ((candidate = earlier[candidate & earlier_mask]) <= oldest) break;
    }
    return found;
  }

  INLINE void note_range(u32 first, u32 stop) {
    NO_UNROLL
    while (first < stop) note(first++);
  }

  INLINE Repeat take_greedily(u32& place) {
    Repeat found = longer_than(2, place, note(place));
    if (found.length <= effort.lazy && u64(place) + found.length + 3 <= data.length)
      note_range(place + 1, place + found.length);
    return place += found.length, found;
  }

  // Each match is held back, in case a longer one starts at the next byte. A length of 0 means none.
  INLINE Repeat take_lazily(u32& place, Repeat& held) {
    u32 candidate = note(place), best = larger<u32>(held.length, 2);
    Repeat given = held, found = best < effort.lazy ? longer_than(best, place, candidate) : Repeat::literal();
    if (found.length == 3 && found.distance > 4096) found = Repeat::literal();
    if (best > 2 && found.length == 1) {
      note_range(place + 1, place + best - 1);
      return place += best - 1, held = {}, given;
    }
    place++, held = found;
    return given.length ? Repeat::literal() : given;
  }
};

// Gives the words of a bytearray whose length is a power of two, and a mask for their indexes.
static FN Value open_table(Vm& vm, Value table, u32*& words, u32& mask) {
  if (!table.is(Kind::ByteArray)) return defer();
  u8* bytes = writable_bytes(vm, NEED(writable<ByteArray>(vm, table)));
  u32 size = any_text_of(vm, table).length;
  if (size < 8 || size & (size - 1) || reinterpret_cast<size_t>(bytes) % 4) return defer();
  words = reinterpret_cast<u32*>(bytes), mask = size / 4 - 1;
  return none();
}

// find_repeats(data, latest, earlier, level, window_bits, hash_bits, unnoted, place, held) notes the positions from
// `unnoted` to `place`, and goes on from there for a limited time. It returns (repeats, their size, place, held).
static FN Value find_repeats(Vm& vm, Args args) {
  constexpr u32 MOST_REPEATS = 1024, ENOUGH_WORK = 8192;
  for (u32 index = 3; index < 9; index++) {
    if (!args[index].is_int() || u64(args[index].as_int()) >> 32) return defer();
  }
  auto number = [&](u32 index) { return u32(args[index].as_int()); };
  u32 level = number(3), place = number(7);
  if (!is_bytes_like(args[0]) || level - 1 > 8 || number(4) - 9 > 6 || number(5) - 8 > 8) return defer();
  RepeatFinder finder;
  finder.data = any_text_of(vm, args[0]), finder.effort = EFFORTS[level - 1];
  finder.reach = (1 << number(4)) - 262, finder.hash_bits = number(5);
  CHECK(open_table(vm, args[1], finder.latest, finder.latest_mask));
  CHECK(open_table(vm, args[2], finder.earlier, finder.earlier_mask));
  if (place > finder.data.length || place - number(6) > 2) return defer();
  Repeat held = {u16(smaller(number(8) >> 16, LONGEST_REPEAT)), u16(number(8))};
  // Everything is allocated before the tables change, so the result has spare room, which the caller cuts off.
  u32 room = smaller(MOST_REPEATS, finder.data.length - place) + 1, count = 0;
  Str* found = NEED(allocate_text(vm, Kind::Bytes, room * sizeof(Repeat), false));
  Tuple* result = NEED(allocate<Tuple>(vm, Kind::Tuple, 4));
  Repeat* repeats = reinterpret_cast<Repeat*>(found->data());
  finder.note_range(number(6), place);
  NO_UNROLL
  while (place < finder.data.length && count + 1 < room && finder.work < ENOUGH_WORK) {
    repeats[count] = level < 4 ? finder.take_greedily(place) : finder.take_lazily(place, held);
    count += repeats[count].length != 0;
  }
  if (place >= finder.data.length && held.length) repeats[count++] = Repeat::literal(), held = {};
  NO_UNROLL
  for (u32 index = count; index < room; index++) repeats[index] = {};
  vm.fuel -= finder.work;
  Value* parts = result->items();
  parts[0] = reference_to(vm, found, Kind::Bytes), parts[1] = small_int(count * sizeof(Repeat));
  parts[2] = small_int(place), parts[3] = small_int(u32(held.length) << 16 | held.distance);
  return reference_to(vm, result, Kind::Tuple);
}

NATIVE_TABLE(repeats, {"_deflate.find_repeats", find_repeats, 9, 9});

}  // namespace snek
