// Converting elements to and from Lanes, broadcasting, and copying.
#include "objects/arrays/planes.h"
#include "vector_loops.h"

namespace snek::arrays {

FN double widen_half(u32 bits) {
  u32 exponent = bits >> 10 & 31, fraction = bits & 1023;
  double number = exponent == 31 ? (fraction ? fabs(not_a_number()) : infinity())
                                 : ldexp(double(exponent ? fraction + 1024 : fraction), i32(larger(exponent, 1u)) - 25);
  return bits >> 15 ? -number : number;
}

FN u16 narrow_to_half(double number) {
  u32 sign = u32(has_sign(number)) << 15;
  if (!(fabs(number) < 65520)) return u16(sign | (is_nan(number) ? 0x7e00 : 0x7c00));
  i32 exponent = larger(i32(bits_of(number) >> 52 & 0x7ff) - 1023, -14);
  return u16(sign | ((u32(exponent + 14) << 10) + u32(rint(ldexp(fabs(number), 10 - exponent)))));
}

// C leaves a number that is out of range undefined. This gives what NumPy gives on x86.
FN u64 truncated(Element type, double number) {
  if (type <= Element::Int32) return fabs(number) < 0x1p31 ? u64(i64(number)) : u64(1) << 31;
  if (type == Element::UInt64 && number >= 0x1p63) return number < 0x1p64 ? u64(number) : 0;
  return fabs(number) < 0x1p63 ? u64(i64(number)) : u64(1) << 63;
}

#define FOR_EACH_LANE(statement) \
  NO_UNROLL                      \
  for (i64 index = 0, place = 0; index < count; index++, place += step) statement

// Calls body(type). The compiler then knows the type, so each of the commonest gets a loop of its own.
template <class Body>
INLINE void for_type(Element type, Body body) {
  switch (type) {
    case Element::Bool: return body(Element::Bool);
    case Element::Int8: return body(Element::Int8);
    case Element::UInt8: return body(Element::UInt8);
    case Element::Int32: return body(Element::Int32);
    case Element::Int64: return body(Element::Int64);
    case Element::Float32: return body(Element::Float32);
    case Element::Float64: return body(Element::Float64);
    default: return body(type);
  }
}

// Calls body(type, domain, index) for contiguous elements, in a loop that knows both.
template <class Body>
INLINE void convert_in_vectors(Element given, Domain domain, u32 count, Body body) {
  for_type(given, [&](Element type) INLINE_LAMBDA {
    auto run = [&](Domain known)
                   INLINE_LAMBDA { run_in_vectors(count, [&](u64 index) INLINE_LAMBDA { body(type, known, index); }); };
    domain == Domain::Real ? run(Domain::Real) : domain == Domain::Signed ? run(Domain::Signed) : run(Domain::Unsigned);
  });
}

static VECTOR_FN void load_vectors(Element given, const u8* data, Domain wanted, Lane* buffer, u32 count) {
  convert_in_vectors(given, wanted, count, [&](Element type, Domain domain, u64 index) INLINE_LAMBDA {
    buffer[index].word = lane_from_bits(type, load_bits(size_of(type), data + index * size_of(type)), domain).word;
  });
}

static VECTOR_FN void store_vectors(Element given, u8* data, Domain held, const Lane* lanes, u32 count) {
  convert_in_vectors(given, held, count, [&](Element type, Domain domain, u64 index) INLINE_LAMBDA {
    store_bits(size_of(type), data + index * size_of(type), bits_from_lane(type, {lanes[index].word}, domain));
  });
}

FN void convert_to_lanes(Element given, const u8* data, i32 step, Domain domain, Lane* buffer, u32 count) {
  if (is_worth_vectorizing(count) && step == 1) return load_vectors(given, data, domain, buffer, count);
  for_type(given, [&](Element type) INLINE_LAMBDA {
    u32 size = size_of(type);
    FOR_EACH_LANE(buffer[index] = lane_from_bits(type, load_bits(size, data + place * size), domain));
  });
}

FN void store_lanes(Element given, u8* data, i32 step, Domain domain, Run run, u32 count) {
  if (is_worth_vectorizing(count) && step == 1 && run.step == 1)
    return store_vectors(given, data, domain, run.lanes, count);
  if (JOINS_STORES && given == Element::Bool && step == 1 && count == 8 && reinterpret_cast<u64>(data) % 8 == 0) {
    u64 flags = 0;
    UNROLL_ALWAYS
    for (u32 index = 0; index < 8; index++)
      flags |= bits_from_lane(given, run.lanes[i32(index) * run.step], domain) << 8 * index;
    return store_bits(8, data, flags);
  }
  for_type(given, [&](Element type) INLINE_LAMBDA {
    u32 size = size_of(type);
    FOR_EACH_LANE(store_bits(size, data + place * size, bits_from_lane(type, run.lanes[index * run.step], domain)));
  });
}

FN Lane narrowed(Element type, Lane lane) {
  return lane_from_bits(type, bits_from_lane(type, lane, domain_of(type)), domain_of(type));
}

FN bool fits(Element type, Element source, Lane integer) {
  if (integer.integer < 0 && (source == Element::UInt64) != (type == Element::UInt64)) return false;
  return narrowed(type, integer).word == integer.word;
}

FN bool broadcast_shape(Strided& result, const Strided& operand) {
  if (operand.axes > result.axes) {
    u32 added = operand.axes - result.axes;
    NO_UNROLL
    for (u32 axis = operand.axes; axis--;) result.shape[axis] = axis < added ? 1 : result.shape[axis - added];
    result.axes = operand.axes;
  }
  u32* lengths = result.shape + result.axes - operand.axes;
  NO_UNROLL
  for (u32 axis = 0; axis < operand.axes; axis++) {
    if (lengths[axis] == 1) lengths[axis] = operand.shape[axis];
    if (lengths[axis] != operand.shape[axis] && operand.shape[axis] != 1) return false;
  }
  return true;
}

FN bool broadcasts_to(const Strided& operand, const Strided& target) {
  NO_UNROLL
  for (u32 back = 1; back <= operand.axes; back++) {
    u32 length = operand.shape[operand.axes - back];
    if (length != 1 && (back > target.axes || length != target.shape[target.axes - back])) return false;
  }
  return true;
}

// Gives an operand a stride for each axis of the target, which is 0 where it is repeated.
static FN void align_strides(Strided& operand, u32 axes) {
  i32 added = i32(axes) - operand.axes;
  NO_UNROLL
  for (i32 turn = 0; turn < i32(axes); turn++) {
    i32 axis = added > 0 ? i32(axes) - 1 - turn : turn, own = axis - added;
    operand.strides[axis] = own < 0 || operand.shape[own] == 1 ? 0 : operand.strides[own];
  }
}

// Joins the axes that all operands can walk as one, and returns how many are left.
static FN u32 join_axes(Strided* operands, u32 count) {
  u32 *shape = operands[0].shape, kept = 0;
  NO_UNROLL
  for (u32 axis = 0; axis < operands[0].axes; axis++) {
    if (shape[axis] == 1) continue;
    bool joins = kept;
    NO_UNROLL
    for (u32 which = 0; joins && which < count; which++)
      joins = operands[which].strides[kept - 1] == i64(operands[which].strides[axis]) * shape[axis];
    kept -= joins;
    shape[kept] = joins ? shape[kept] * shape[axis] : shape[axis];
    NO_UNROLL
    for (u32 which = 0; which < count; which++) operands[which].strides[kept] = operands[which].strides[axis];
    kept++;
  }
  return kept;
}

// Takes an axis out of those that are left to walk, and returns its length. Its strides become the operands' `down`.
static FN u32 take_axis(Planes& planes, u32 axis) {
  u32 *shape = planes.operands[0].shape, length = shape[axis], last = --planes.outer_axes;
  shape[axis] = shape[last];
  NO_UNROLL
  for (u32 which = 0; which < planes.operand_count; which++) {
    Strided& operand = planes.operands[which];
    operand.step = operand.down, operand.down = operand.strides[axis], operand.strides[axis] = operand.strides[last];
  }
  return length;
}

FN Planes::Planes(Strided* given, u32 count)
    : operands(given), operand_count(count), length(given->count), height(1), outer_axes(0) {
  bool is_one_row = true;
  NO_UNROLL
  for (u32 which = 0; which < count; which++) {
    Strided& operand = operands[which];
    operand.step = operand.count == 1 ? 0 : operand.axes == 1 ? operand.strides[0] : 1, operand.down = 0;
    is_one_row &= operand.count == 1 || (operand.count == length && (operand.is_contiguous || operand.axes == 1));
  }
  if (is_one_row || !length) return;
  NO_UNROLL
  for (u32 which = 0; which < count; which++) align_strides(operands[which], operands[0].axes);
  outer_axes = join_axes(operands, count);
  // Starting a row costs as much as many elements, so a short last axis gives way to the longest.
  constexpr u32 SHORT_ROW = 16;
  u32 *shape = operands[0].shape, last = outer_axes - 1, inner = last;
  NO_UNROLL
  for (u32 axis = 0; axis < last; axis++) {
    places[axis] = 0;
    if (shape[last] < SHORT_ROW && shape[axis] > shape[inner]) inner = axis;
  }
  length = take_axis(*this, inner);
  if (!outer_axes) {
    NO_UNROLL
    for (u32 which = 0; which < count; which++) operands[which].step = operands[which].down;
    return;
  }
  // If the last axis gave way, it now stands where the longest did.
  height = take_axis(*this, inner == last ? last - 1 : inner);
}

FN bool Planes::move_on() {
  NO_UNROLL
  for (u32 axis = outer_axes; axis--;) {
    bool wraps = ++places[axis] == operands[0].shape[axis];
    i64 moved = wraps ? 1 - i64(places[axis]) : 1;
    NO_UNROLL
    for (u32 which = 0; which < operand_count; which++)
      operands[which].data = operands[which].at(moved * operands[which].strides[axis]);
    if (!wraps) return true;
    places[axis] = 0;
  }
  return false;
}

template <class T>
INLINE void move_as(u8* to, i32 step, const u8* from, i32 from_step, u32 count) {
  FOR_EACH_LANE(reinterpret_cast<T*>(to)[place] = reinterpret_cast<const T*>(from)[index * from_step]);
}

FN void move_elements(u32 size, u8* to, i32 to_step, const u8* from, i32 from_step, u32 count) {
  struct TwoLanes {
    Lane first, second;
  };
  if (to_step == 1 && from_step == 1 && count >= 8) return copy_bytes(to, from, u64(count) * size);
  switch (size) {
    case 1: move_as<u8>(to, to_step, from, from_step, count); break;
    case 2: move_as<u16>(to, to_step, from, from_step, count); break;
    case 4: move_as<u32>(to, to_step, from, from_step, count); break;
    case 8: move_as<Lane>(to, to_step, from, from_step, count); break;
    default: move_as<TwoLanes>(to, to_step, from, from_step, count);
  }
}

INLINE void copy_row(Row to, Row from, u32 length) {
  if (to.type == from.type) return move_elements(size_of(to.type), to.data, to.step, from.data, from.step, length);
  Domain domain = domain_of(from.type);
  Lane buffer[BLOCK];
  NO_UNROLL
  for (i64 done = 0; done < length; done += BLOCK) {
    u32 count = smaller(length - u32(done), BLOCK);
    Run run = load_lanes(from.type, from.at(done), from.step, domain, buffer, count);
    store_lanes(to.type, to.at(done), to.step, domain, run, count);
  }
}

static FN void copy_rows(Strided* pair) {
  for_each_row<2>(pair, 2, [](const Row* rows, u32 length) { copy_row(rows[0], rows[1], length); });
}

static FN void share_conversion(Strided* pair) {
  auto convert_one = [](Domain domain, const Place* places) INLINE_LAMBDA {
    Place to = places[0], from = places[1];
    return to.set_bits(bits_from_lane(to.type, lane_from_bits(from.type, from.bits(), domain), domain)), 0u;
  };
  share_planes<2>(pair, 2, domain_of(pair[1].type), each_element_ahead<4>(convert_one));
}

template <Element SAME_SIZE>
static FN void share_copy_as(Strided* pair) {
  share_planes<2>(pair, 2, 0, [](const Plane<2, int>& plane, Share share) INLINE_LAMBDA {
    auto copy_one = [](int, const Place* places) INLINE_LAMBDA { return places[0].copy_from(places[1]), 0u; };
    if (SAME_SIZE == Element::Unknown) return plane.run(share, copy_one);
    return plane.run_ahead<4>(share, copy_one, SAME_SIZE, SAME_SIZE);
  });
}

INLINE void share_copy(Strided* pair) {
  if (pair[0].type != pair[1].type) return share_conversion(pair);
  if (pair[0].size() == 8) return share_copy_as<Element::Int64>(pair);
  pair[0].size() == 1 ? share_copy_as<Element::UInt8>(pair) : share_copy_as<Element::Unknown>(pair);
}

FN void copy_elements(Strided* pair) {
  Strided &to = pair[0], &from = pair[1];
  if (to.type == from.type && to.count == from.count && to.count >= 8 && to.is_contiguous && from.is_contiguous)
    return copy_bytes(to.data, from.data, u64(to.count) * to.size());
  is_worth_sharing(to.count) ? share_copy(pair) : copy_rows(pair);
}

FN Value avoid_overlap(Vm& vm, const Strided& target, Strided& source) {
  // Two bound arrays may be views of one.
  if (source.storage != target.storage && !(source.storage.is_int() && target.storage.is_int())) return none();
  if (source.is_contiguous && target.is_contiguous) {
    bool is_same = source.data == target.data && source.count == target.count && source.size() == target.size();
    if (is_same || source.at(source.count) <= target.data || target.at(target.count) <= source.data) return none();
  }
  return make_temporary(vm, source, source.type);
}

// A single number is checked as it is stored, which an array's elements are not.
static FN bool can_store(Element type, const Strided& number) {
  if (!is_integral(type) || type == Element::Bool || number.type == Element::Bool) return true;
  Lane lane = load_lane(number.type, number.data, domain_of(number.type));
  if (!is_real(number.type)) return fits(type, number.type, lane);
  return fabs(lane.real) < 0x1p63 && fits(type, Element::Int64, {u64(i64(lane.real))});
}

FN Value assign_elements(Vm& vm, Strided* pair, Value item, bool is_strict) {
  Strided &target = pair[0], &source = pair[1];
  CHECK(open_operand(vm, item, source, is_strict));
  bool are_numbers = is_number(target.type) && is_number(source.type);
  bool are_alike = target.type == source.type && (!is_strict || target.dtype == source.dtype);
  if (!(are_numbers || are_alike) || !broadcasts_to(source, target)) return defer();
  if (source.storage.is_none() && !can_store(target.type, source)) return defer();
  CHECK(avoid_overlap(vm, target, source));
  CHECK(charge_for_elements(vm, target.count));
  copy_elements(pair);
  return none();
}

}  // namespace snek::arrays
