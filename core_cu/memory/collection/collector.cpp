#include "memory/collection/collector.h"

namespace snek {

// The state of a collection that the copying loops keep in registers.
struct Copier {
  u64* from;
  u64* to;
  u32 filled;

  INLINE Value forward(Value value) {
    if (!value.is_private()) return value;
    u64* source = from + value.offset();
    u64 header = *source;
    u32 words = u32(header);
    if (Kind(header >> 32 & ((1 << Object::KIND_BITS) - 1)) == Kind::Forwarded) return value.moved_to(words);
    u32 offset = filled;
    filled += words;
    if (words <= LARGEST_COPIED_AT_ONCE) {
      copy_words(to + offset, source, words);
    } else {
      to[offset] = header, to[offset + 1] = value.offset();
    }
    *source = u64(Kind::Forwarded) << 32 | offset;
    return value.moved_to(offset);
  }
};

static FN void forward_roots(Vm& vm, Value* roots, u32 count, u32 stride) {
  Copier mover = {vm.heap, vm.collection.destination, vm.collection.filled};
  NO_UNROLL
  for (; count; count--, roots += stride) {
    if (roots->is_private()) *roots = mover.forward(*roots);
  }
  vm.collection.filled = mover.filled;
}

INLINE void start(Vm& vm, u64* destination, u32 first, bool packing) {
  vm.collection = {destination, first, 0, 0, first, vm.collection.saved_pc, 0, packing, false, false, false, 0};
}

FN void begin_collection(Vm& vm, u64* destination, Value* registers_top) {
  start(vm, destination, 0, false);
  Value* roots = &vm.exception;
#ifdef SNEK_STRESS
  Value lost = vm.lost_root ? roots[vm.lost_root - 1] : none();
#endif
  forward_roots(vm, roots, WORDS_OF<Roots>, 1);
#ifdef SNEK_STRESS
  if (vm.lost_root) roots[vm.lost_root - 1] = lost;
#endif
  forward_roots(vm, vm.root_stack, vm.root_count, 1);
  forward_roots(vm, vm.window, u32((registers_top - vm.window) / REGISTER_STRIDE), REGISTER_STRIDE);
  for (Value* dead = registers_top; dead < vm.window_limit; dead += REGISTER_STRIDE) *dead = small_int(0);
}

FN void begin_packing(Vm& vm, u64* destination) {
  start(vm, destination, WORDS_OF<PackedResult>, true);
  PackedResult* packed = reinterpret_cast<PackedResult*>(destination);
  *packed = {0, vm.peak_words, vm.result, vm.message, vm.output, none()};
  vm.collection.has_objects = !is_plain_or_private(vm.result);
  forward_roots(vm, &packed->value, 3, 1);
}

FN Traced packed_words(Vm& vm, const Object* object) {
  Traced traced = traced_words(object);
  Kind kind = object->kind();
  if (kind == Kind::Str && traced.first < traced.end) {
    const Str* prefix = static_cast<const Str*>(object);
    u64 total = u64(vm.collection.shared_words) + prefix->length / (prefix->wide ? 2 : 8);
    vm.collection.shared_words = u32(smaller(total, u64(~0u)));
  }
  bool plain = kind <= Kind::Range || (kind >= Kind::FrozenSet && kind <= Kind::Set);
  if (!plain) vm.collection.has_objects = true;
  if (plain || kind == Kind::Slice || kind == Kind::Instance || kind == Kind::Method) return traced;
  u32 kept = kind == Kind::Class ? 5 : kind == Kind::Code ? 3 : 0;
  return {traced.first, traced.first + kept, 1};
}

// Adds the table of private copies to the result if the result may refer to an image object that the task has changed.
// Returns whether that leaves more to scan.
static FN bool keep_copies(Vm& vm) {
  PackedResult* packed = reinterpret_cast<PackedResult*>(vm.collection.destination);
  if (!vm.collection.has_objects || packed->copies != none() || vm.copies.is_none()) return false;
  packed->copies = vm.copies;
  forward_roots(vm, &packed->copies, 1, 1);
  return true;
}

// Copies and traces some or all of the object at `scanned`. Returns the budget that is left.
INLINE i32 scan_object(Vm& vm, Copier& mover, u32& scanned, u32& progress, i32 budget, bool packing) {
  Collection& state = vm.collection;
  Value* fields = reinterpret_cast<Value*>(mover.to + scanned);
  const Object* object = reinterpret_cast<const Object*>(fields);
  u32 words = object->words;
  if (words <= LARGEST_COPIED_AT_ONCE) {
    progress = larger(progress, words);
  } else if (progress < words) {
    if (progress == 0) state.source = u32(fields[1].bits), progress = 1;
    u32 piece = smaller(words - progress, u32(budget));
    copy_many_words(fields + progress, mover.from + state.source + progress, piece);
    progress += piece;
    return budget - i32(piece);
  }
  Traced traced = packing ? packed_words(vm, object) : traced_words(object);
  u32 index = larger(progress - words, traced.first);
  u32 end = smaller(traced.end, index + u32(budget));
  budget -= i32(end - smaller(index, end)) + 4;
  NO_UNROLL
  for (; index < end; index += traced.step) {
    // Long arrays mostly hold numbers, so test four words at once. On a GPU four loads take no longer than one.
    while (traced.step == 1 && index + 4 < end && !packing &&
           !(fields[index].is_private() | fields[index + 1].is_private() | fields[index + 2].is_private() |
             fields[index + 3].is_private())) {
      index += 4;
    }
    Value field = fields[index];
    if (field.is_private()) fields[index] = mover.forward(field);
    if (packing && !is_plain_or_private(field)) state.has_objects = true;
  }
  progress = words + index;
  if (index >= traced.end) scanned += words, progress = 0;
  return budget;
}

FN bool continue_collection(Vm& vm, i32 budget) {
  Collection& state = vm.collection;
  bool packing = state.packing;
  do {
    Copier mover = {vm.heap, state.destination, state.filled};
    u32 scanned = state.scanned, progress = state.progress;
    while (scanned < mover.filled && budget > 0) budget = scan_object(vm, mover, scanned, progress, budget, packing);
    state.scanned = scanned, state.progress = progress, state.filled = mover.filled;
    if (scanned < mover.filled) return false;
  } while (packing && keep_copies(vm));
#ifdef SNEK_STRESS
  // Poison the old heap, so that a stale reference finds no valid object.
  fill_words(vm.heap, 0x7ffffff17ffffff5, vm.top);
#endif
  if (packing) reinterpret_cast<PackedResult*>(state.destination)->words = state.filled;
  vm.heap = state.destination;
  vm.top = vm.live = state.filled;
  return true;
}

// An import is a collection from the other half, whose destination is the heap itself.
FN Value begin_import(Vm& vm, Value root) {
  u64* heap = vm.heap;
  start(vm, heap, vm.top, false);
  vm.heap = other_half(vm);
  forward_roots(vm, &root, 1, 1);
  vm.heap = heap;
  return root;
}

FN bool continue_import(Vm& vm, i32 budget) {
  u32 live = vm.live;
  vm.heap = other_half(vm);
  bool is_done = continue_collection(vm, budget);
  vm.heap = vm.collection.destination, vm.live = live;
  return is_done;
}

}  // namespace snek
