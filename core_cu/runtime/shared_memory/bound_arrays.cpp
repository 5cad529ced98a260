// Arrays outside the heap, which every interpreter of a job may use. Only the host describes them: a program names one
// by its number and an element by its place in that memory, and both are checked.
#include "runtime/shared_memory/bound_arrays.h"

#include "modules/binary/packed_item.h"
#include "objects/arrays/numpy.h"
#include "objects/classes/native.h"
#include "objects/containers/sequence.h"
#include "objects/numbers/number.h"
#include "runtime/job.h"

namespace snek {

struct Element {
  u8* address;
  ItemFormat format;
};

static FN const BoundArray* array_named(const Vm& vm, Value number) {
  if (!vm.job || !number.is_int() || u64(number.as_int()) >= vm.job->array_count) return nullptr;
  return vm.job->arrays + number.as_int();
}

static FN Value find_element(Vm& vm, Args args, Element& element) {
  const BoundArray* array = array_named(vm, args[0]);
  if (!array || !args[1].is_int() || u64(args[1].as_int()) >= array->length)
    return raise_error(vm, Type::IndexError, "the array is no longer bound, or has no such element");
  if (!array->is_writable)
    return raise_error(vm, Type::ValueError, "the array is read-only; bind it with writable=True");
  element.format = item_format(array->code);
  element.address = array->elements + args[1].as_int() * element.format.size;
  return none();
}

INLINE u64 read_bits(const Element& element) {
  switch (element.format.size) {
    case 8: return atomic_read(reinterpret_cast<const u64*>(element.address));
    case 4: return *reinterpret_cast<const volatile u32*>(element.address);
    case 2: return *reinterpret_cast<const volatile u16*>(element.address);
    default: return *reinterpret_cast<const volatile u8*>(element.address);
  }
}

INLINE Value value_of(Vm& vm, ItemFormat format, u64 bits) {
  if (format.code == 'd') return make_float(vm, double_from_bits(bits));
  return format.code == 'q' ? make_int(vm, i64(bits)) : load_item(vm, format, reinterpret_cast<const u8*>(&bits));
}

static FN Value bits_for(Vm& vm, ItemFormat format, Value value, u64& bits) {
  bits = 0;
  Value stored = TRY(store_item(vm, format, reinterpret_cast<u8*>(&bits), number_in_scalar(vm, value)));
  if (stored.is_none()) return stored;
  if (stored.is_empty()) return raise_error(vm, Type::TypeError, "this array cannot hold a '%t'", value);
  return raise_error(vm, Type::OverflowError, "the value is out of range for this array's elements");
}

INLINE double number_in(ItemFormat format, u64 bits) {
  return format.size == 8 ? double_from_bits(bits) : double(float_from_bits(u32(bits)));
}

static FN bool is_below(ItemFormat format, u64 left, u64 right) {
  if (format.is_float()) return number_in(format, left) < number_in(format, right);
  u32 spare = 64 - 8 * format.size;
  return format.is_signed() ? i64(left << spare) < i64(right << spare) : left < right;
}

INLINE u64 changed(Change change, ItemFormat format, u64 old, u64 operand, u64 expected) {
  switch (change) {
    case Change::Minimum: return is_below(format, operand, old) ? operand : old;
    case Change::Maximum: return is_below(format, old, operand) ? operand : old;
    case Change::And: return old & operand;
    case Change::Or: return old | operand;
    default: return old == expected ? operand : old;
  }
}

// An operation that always changes the element uses the hardware's own atomic. The others try again only while they
// would still change something, and each failure means that another lane has succeeded.
template <class Word, class Real>
INLINE u64 apply_change(Change change, const Element& element, u64 operand, u64 expected) {
  Word* word = reinterpret_cast<Word*>(element.address);
  if (change <= Change::Subtract && element.format.is_float()) {
    Real amount = Real(number_in(element.format, operand));
    return bits_of(atomic_add(reinterpret_cast<Real*>(word), change == Change::Add ? amount : -amount));
  }
  if (change <= Change::Subtract) return atomic_add(word, Word(change == Change::Add ? operand : 0 - operand));
  if (change == Change::Xor) return atomic_xor(word, Word(operand));
  if (change == Change::Exchange) return atomic_exchange(word, Word(operand));
  for (Word old = Word(read_bits(element));;) {
    Word wanted = Word(changed(change, element.format, old, operand, expected));
    Word found = wanted == old ? old : atomic_compare_exchange(word, old, wanted);
    if (found == old) return old;
    old = found;
  }
}

// Whether adding or subtracting the operand has taken an integer element out of its range.
static FN bool has_overflowed(Change change, ItemFormat format, u64 old, u64 operand) {
  u64 result = (change == Change::Add ? old + operand : old - operand) & (~u64(0) >> (64 - 8 * format.size));
  bool should_fall = is_below(format, operand, 0) == (change == Change::Add);
  return should_fall ? is_below(format, old, result) : is_below(format, result, old);
}

// array_change(array, place, change, operand, expected) gives what the element was.
static FN Value array_change(Vm& vm, Args args) {
  constexpr u32 WORDS_FOR_A_NUMBER = 16;
  Element element;
  u64 operand, expected;
  CHECK(find_element(vm, args, element));
  if (!args[2].is_int() || u64(args[2].as_int()) > u64(Change::CompareExchange)) return defer();
  Change change = Change(args[2].as_int());
  ItemFormat format = element.format;
  if (format.size < 4) return raise_error(vm, Type::TypeError, "atomic operations need elements of 32 or 64 bits");
  if (format.is_float() && change >= Change::And && change <= Change::Xor)
    return raise_error(vm, Type::TypeError, "bitwise atomic operations need an array of integers");
  CHECK(bits_for(vm, format, args[3], operand));
  CHECK(bits_for(vm, format, args[4], expected));
  CHECK(reserve_words(vm, WORDS_FOR_A_NUMBER));
  memory_fence();
  auto apply = [&](Change what) {
    return format.size == 8 ? apply_change<u64, double>(what, element, operand, expected)
                            : apply_change<u32, float>(what, element, operand, expected);
  };
  u64 old = apply(change);
  memory_fence();
  // Checking first would need a loop of compare-and-swap, which is very slow when many lanes share a counter.
  if (change <= Change::Subtract && !format.is_float() && has_overflowed(change, format, old, operand)) {
    apply(change == Change::Add ? Change::Subtract : Change::Add);
    return raise_error(vm, Type::OverflowError, "the result is out of range for this array's elements");
  }
  return value_of(vm, format, old);
}

// array_bytes(array, start, count) gives up to `count` bytes of a file that the host has uploaded.
static FN Value array_bytes(Vm& vm, Args args) {
  const BoundArray* array = array_named(vm, args[0]);
  if (!array || array->code != 'B' || !args[1].is_int() || !args[2].is_int()) return defer();
  u64 start = smaller(u64(args[1].as_int()), array->length),
      count = smaller(u64(args[2].as_int()), array->length - start);
  CHECK(charge(vm, count / 8));
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, count, false));
  copy_bytes(bytes->data(), array->elements + start, count);
  return reference_to(vm, bytes, Kind::Bytes);
}

NATIVE_TABLE(bound_arrays, {"array_change", array_change, 5, 5}, {"array_bytes", array_bytes, 3, 3});

}  // namespace snek
