// Sorting along an array's last axis, selecting by rank, and searching in sorted numbers.
#include "modules/arrays/natives.h"
#include "objects/arrays/elements.h"
#include "shared_loops.h"
#include "vector_loops.h"

namespace snek::arrays {

constexpr u64 SIGN = u64(1) << 63;

// Turns an array into a temporary of unsigned keys that are in the order of its numbers, with NaNs last.
static FN Value make_keys(Vm& vm, Strided& array, Domain domain) {
  CHECK(make_temporary(vm, array, widest(domain)));
  struct Numbers {
    Lane* lanes;
    bool are_real;
  } numbers = {reinterpret_cast<Lane*>(array.data), domain == Domain::Real};
  share_indices(domain == Domain::Unsigned ? 0 : array.count, numbers, [](Numbers numbers, u32 index) {
    Lane lane = numbers.lanes[index];
    numbers.lanes[index].word = numbers.are_real && is_nan(lane.real)  ? ~u64(0)
                                : numbers.are_real && lane.word & SIGN ? 0 - lane.word
                                                                       : lane.word ^ SIGN;
    return 0u;
  });
  return none();
}

// A stable merge sort of the places 0 to count - 1 by their keys. It returns whichever buffer has the result.
static FN const u32* sort_places(const Lane* keys, u32* places, u32* spare, u32 count) {
  constexpr u32 FIRST_RUN = 8;
  NO_UNROLL
  for (u32 index = 0; index < count; index++) {
    u32 hole = index;
    NO_UNROLL
    for (; hole % FIRST_RUN && keys[places[hole - 1]].word > keys[index].word; hole--) places[hole] = places[hole - 1];
    places[hole] = index;
  }
  NO_UNROLL
  for (u32 run = FIRST_RUN; run < count; run *= 2) {
    NO_UNROLL
    for (u32 start = 0, end; start < count; start = end) {
      u32 middle = start + smaller(run, count - start), left = start, right = middle;
      end = middle + smaller(run, count - middle);
      NO_UNROLL
      for (u32 index = start; index < end; index++) {
        bool takes_right = left == middle || (right < end && keys[places[right]].word < keys[places[left]].word);
        spare[index] = places[takes_right ? right : left];
        right += takes_right, left += !takes_right;
      }
    }
    u32* merged = spare;
    spare = places, places = merged;
  }
  return places;
}

// The same by a radix sort, on those bytes in which the keys differ. It returns null if merging would be quicker, as it
// always is on a GPU, where each store is slow.
static FN const u32* sort_by_bytes(const Lane* keys, u32* places, u32* spare, u32 count) {
  constexpr u32 FEWEST = 64;
  if (IS_GPU || count < FEWEST) return nullptr;
  u64 least = keys[0].word, most = least;
  for (u32 index = 0; index < count; index++)
    least = smaller(least, keys[index].word), most = larger(most, keys[index].word), places[index] = index;
  u32 bits = 64 - leading_zeros(most - least);
  if (count < FEWEST * (bits / 8)) return nullptr;
  for (u32 shift = 0; shift < bits; shift += 8, swap(places, spare)) {
    auto byte_at = [&](u32 place) { return u8((keys[place].word - least) >> shift); };
    u32 starts[256] = {}, total = 0;
    for (u32 index = 0; index < count; index++) starts[byte_at(index)]++;
    for (u32& start : starts) total += start, start = total - start;
    for (u32 index = 0; index < count; index++) spare[starts[byte_at(places[index])]++] = places[index];
  }
  return places;
}

// Rows that lie one after another. Each is sorted by its keys, to give its numbers or else their places.
struct Sorting {
  const Lane* keys;
  const u8* numbers;  // null for places
  u8* results;
  u32 length, size;  // of a row, and of a result

  INLINE void put(u32 row_start, u32 rank, u32 place) const {
    u64 bits = numbers ? load_bits(size, numbers + u64(row_start + place) * size) : place;
    store_bits(size, results + u64(row_start + rank) * size, bits);
  }
};

// Counts the keys that come before each. That takes the square of the length, but stores only the results, and a warp's
// lanes all read the same key at once.
static FN void sort_by_counting(Sorting sorting, u32 count) {
  share_indices(count, sorting, [](Sorting rows, u32 index) {
    u32 place = index % rows.length, rank = 0;
    const Lane* keys = rows.keys + (index - place);
    u64 own = keys[place].word;
    UNROLL_BY_FOUR
    for (u32 other = 0; other < rows.length; other++)
      rank += keys[other].word < own || (keys[other].word == own && other < place);
    return rows.put(index - place, rank, place), 0u;
  });
}

// sort_rows(array, gives_places)
static FN Value sort_rows(Vm& vm, Args args) {
  Strided source, keys, out;
  bool gives_places = args[1] == boolean(true);
  CHECK(open_numbers(vm, args[0], source));
  if (!source.axes) return defer();
  u32 length = source.shape[source.axes - 1];
  CHECK(charge_for_elements(vm, u64(source.count) * 2 * (64 - leading_zeros(length))));
  if (!source.is_contiguous) CHECK(make_temporary(vm, source, source.type));
  copy_layout(keys, source), copy_layout(out, source);
  CHECK(make_keys(vm, keys, domain_of(source.type)));
  u32* buffers = NEED(allocate_scratch<u32>(vm, source.count ? 2 * u64(length) : 0));
  Value dtype = gives_places ? TRY(dtype_for(vm, source.dtype, Element::Int64)) : source.dtype;
  Value result = TRY(new_ndarray(vm, dtype, out, shape_of(vm, args[0])));
  Sorting sorting = {reinterpret_cast<Lane*>(keys.data), gives_places ? nullptr : source.data, out.data, length,
                     out.size()};
  // A warp's 32 turns must also fit in a launch.
  constexpr u32 COUNTED_BY_A_LANE = 32, MOST_COMPARISONS = 1 << 20;
  if (SHARES_LOOPS && length <= COUNTED_BY_A_LANE * sharing_lanes() && u64(length) * source.count <= MOST_COMPARISONS)
    return sort_by_counting(sorting, source.count), result;
  NO_UNROLL
  for (u32 first = 0; first < source.count; first += length) {
    const u32* places = sort_by_bytes(sorting.keys + first, buffers, buffers + length, length);
    if (!places) places = sort_places(sorting.keys + first, buffers, buffers + length, length);
    NO_UNROLL
    for (u32 rank = 0; rank < length; rank++) sorting.put(first, rank, places[rank]);
  }
  return result;
}

// Quickselect. Each round keeps the keys on one side of a pivot, in `kept`. It gives up if the pivots are unlucky.
static VECTOR_FN bool select_key(const Lane* keys, Lane* kept, u32 count, u32 rank, u64& found) {
  NO_UNROLL
  for (i64 budget = 12 * i64(count); budget > 0; budget -= count, keys = kept) {
    u64 first = keys[count / 5].word, second = keys[count / 2].word, third = keys[count - 1 - count / 7].word;
    u64 pivot = larger(smaller(first, second), smaller(larger(first, second), third));
    u64 both = sum_in_vectors(
        count, [=](u64 index) { return u64(keys[index].word < pivot) | u64(keys[index].word == pivot) << 32; });
    u32 below = u32(both), not_above = below + u32(both >> 32), held = 0;
    if (rank >= below && rank < not_above) return found = pivot, true;
    bool keeps_lower = rank < below;
    NO_UNROLL
    for (u32 index = 0; index < count; index++) {
      u64 key = keys[index].word;
      bool is_kept = keeps_lower ? key < pivot : key > pivot;
      if (HAS_VECTORS || is_kept) kept[held].word = key;
      held += is_kept;
    }
    count = held, rank -= keeps_lower ? 0 : not_above;
  }
  return false;
}

// around_rank(vector, rank) gives three of the sorted numbers: the one at that rank, the next if there is one, and the
// last.
static FN Value around_rank(Vm& vm, Args args) {
  Strided source, keys, out;
  CHECK(open_numbers(vm, args[0], source));
  if (source.axes != 1 || !args[1].is_int() || u64(args[1].as_int()) >= source.count) return defer();
  CHECK(charge_for_elements(vm, 6 * u64(source.count)));
  copy_layout(keys, source);
  CHECK(make_keys(vm, keys, domain_of(source.type)));
  const Lane* lanes = reinterpret_cast<Lane*>(keys.data);
  u32 rank = u32(args[1].as_int()), own = 0, next = 0, last = 0, not_above = 0;
  u64 wanted, following = ~u64(0), largest = 0;
  if (!select_key(lanes, NEED(allocate_scratch<Lane>(vm, keys.count)), keys.count, rank, wanted)) return defer();
  NO_UNROLL
  for (u32 index = 0; index < keys.count; index++) {
    u64 key = lanes[index].word;
    not_above += key <= wanted;
    if (key == wanted) own = index;
    if (key - wanted - 1 < following - wanted) following = key, next = index;
    if (key >= largest) largest = key, last = index;
  }
  if (not_above > rank + 1 || not_above == keys.count) next = own;
  out.axes = 1, out.shape[0] = 3;
  Value result = TRY(new_ndarray(vm, source.dtype, out));
  u32 places[] = {own, next, last};
  for (u32 which = 0; which < 3; which++)
    store_bits(out.size(), out.at(which), load_bits(out.size(), source.at(i64(places[which]) * source.strides[0])));
  return result;
}

INLINE bool is_before(Domain domain, Lane first, Lane second) {
  if (domain == Domain::Real) return first.real < second.real || (is_nan(second.real) && !is_nan(first.real));
  return domain == Domain::Signed ? first.integer < second.integer : first.word < second.word;
}

// search_sorted(sorted, values, is_right)
static FN Value search_sorted(Vm& vm, Args args) {
  Strided sorted, values, out;
  CHECK(open_numbers(vm, args[0], sorted));
  CHECK(open_operand(vm, args[1], values, false));
  if (sorted.axes != 1 || !is_number(values.type)) return defer();
  Domain domain = domain_of(promote(sorted.type, values.type));
  CHECK(charge_for_elements(vm, u64(values.count) * 2 * (64 - leading_zeros(sorted.count))));
  copy_layout(out, values);
  CHECK(make_temporary(vm, values, widest(domain)));
  Value result = TRY(new_ndarray(vm, TRY(dtype_for(vm, sorted.dtype, Element::Int64)), out, shape_of(vm, args[1])));
  bool is_right = args[2] == boolean(true);
  NO_UNROLL
  for (u32 index = 0; index < values.count; index++) {
    Lane wanted = reinterpret_cast<Lane*>(values.data)[index];
    u32 low = 0, high = sorted.count;
    NO_UNROLL
    while (low < high) {
      u32 middle = low + (high - low) / 2;
      Lane probe = load_lane(sorted.type, sorted.at(i64(middle) * sorted.strides[0]), domain);
      (is_right ? !is_before(domain, wanted, probe) : is_before(domain, probe, wanted)) ? low = middle + 1
                                                                                        : high = middle;
    }
    reinterpret_cast<Lane*>(out.data)[index].word = low;
  }
  return scalar_if_single(vm, result, out);
}

}  // namespace snek::arrays

namespace snek {
using namespace arrays;

NATIVE_TABLE(array_sorting, {"_numpy.sort_rows", or_none<sort_rows>, 2, 2},
             {"_numpy.around_rank", or_none<around_rank>, 2, 2},
             {"_numpy.search_sorted", or_none<search_sorted>, 3, 3});

}  // namespace snek
