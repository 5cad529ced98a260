// Parcels: values on their way from one interpreter to another, as Bytes that the host passes on unopened.
//
// Opening forged words would corrupt the heap, so a parcel is signed with a secret that no program can read.
#include "objects/class.h"
#include "objects/native.h"
#include "tasks/job.h"
#include "tasks/transfer.h"

namespace snek {

constexpr u32 MOST_ANCHORS = 1 << 16;

struct Parcel {
  u64 signature, written_names;
  // These, with `copies` and `classes`, are for a subtask's surroundings.
  u64 dirty, seed, task, input_index;
  u32 copy_count;
  i32 recursion_limit;
  Value value, copies, classes;
};
constexpr u32 PARCEL_ROOTS = 3;
static_assert(PARCEL_ROOTS <= Outgoing::MOST_ROOTS);

INLINE u64 mix(u64 state, u64 word, u64 secret) {
  u64 left = state ^ word, right = (secret ^ 0x9e3779b97f4a7c15) | 1;
  return (multiply_high(left, right) ^ left * right) + secret;
}

static FN u64 signature_of(const Vm& vm, const u64* words, u64 count) {
  u64 secret = vm.job->seal, state = secret + count;
  NO_UNROLL
  for (u64 index = 1; index < count; index++) state = mix(state, words[index], secret);
  return mix(state, secret, secret);
}

// A class's slots are settled when it is first prepared, which must be before its fingerprint is taken.
static FN Value anchors_argument(Vm& vm, Value argument) {
  if (!vm.job || !vm.job->seal || !argument.is(Kind::List) || list_items(vm, argument).length > MOST_ANCHORS)
    return raise_error(vm, Type::Unsupported, "sending values among so many classes");
  CHECK(charge(vm, list_items(vm, argument).length));
  for (Value anchor : list_items(vm, argument)) {
    if (!anchor.is(Kind::Class) && !anchor.is(Kind::Instance)) return defer();
    if (anchor.is(Kind::Class) && read<Class>(vm, anchor)->slot_names.is_none()) CHECK(prepare_class(vm, anchor));
  }
  return argument;
}

// make_parcel(value, anchors, globals, with_surroundings)
static FN Value make_parcel(Vm& vm, Args args) {
  Items anchors = list_items(vm, TRY(anchors_argument(vm, args[1])));
  bool whole = args[3] == boolean(true);
  if (whole) anchors.length = 0;
  u64* words = other_half(vm);
  Parcel* parcel = reinterpret_cast<Parcel*>(words);
  *parcel = {0, vm.written_names, 0, vm.seed, vm.task, vm.input_index, 0, vm.recursion_limit, args[0], none(), none()};
  if (whole) parcel->dirty = vm.dirty, parcel->copy_count = vm.copy_count;
  if (whole) parcel->copies = vm.copies, parcel->classes = vm.classes;
  Outgoing outgoing = {words, WORDS_OF<Parcel>, PARCEL_ROOTS, anchors, args[2], whole};
  u32 count = u32(TRY(copy_out(vm, outgoing)).as_int());
  CHECK(charge(vm, count / 4));
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, 8 * u64(count), false));
  parcel->signature = signature_of(vm, words, count);
  copy_words(bytes->data(), words, count);
  return reference_to(vm, bytes, Kind::Bytes);
}

// Gives the parcel's roots, as they now lie in this heap.
static FN Value unpack(Vm& vm, Value bytes, Value anchors, Value (&roots)[PARCEL_ROOTS]) {
  CHECK(anchors_argument(vm, anchors));
  Text text = bytes.is(Kind::Bytes) ? text_of(vm, bytes) : Text{nullptr, 0, 0};
  Message message = {words_of(text), text.length / 8};
  CHECK(charge(vm, message.count / 4));
  if (message.count < WORDS_OF<Parcel> || message.words[0] != signature_of(vm, message.words, message.count))
    return raise_error(vm, Type::ValueError, "this is not a value that an interpreter sent");
  const Parcel* parcel = reinterpret_cast<const Parcel*>(message.words);
  copy_words(roots, &parcel->value, PARCEL_ROOTS);
  Value copied = copy_in(vm, roots, PARCEL_ROOTS, message, list_items(vm, anchors));
  if (copied == defer())
    return raise_error(vm, Type::TypeError, "a value came from an interpreter in which its class is a different one");
  vm.written_names |= parcel->written_names;
  return copied;
}

// open_parcel(parcel, anchors)
static FN Value open_parcel(Vm& vm, Args args) {
  Value roots[PARCEL_ROOTS];
  CHECK(unpack(vm, args[0], args[1], roots));
  return roots[0];
}

// adopt_parcel(surroundings, []) makes a new subtask see the image as its parent did.
static FN Value adopt_parcel(Vm& vm, Args args) {
  if (!vm.copies.is_none() || !vm.classes.is_none()) return defer();
  Value roots[PARCEL_ROOTS];
  CHECK(unpack(vm, args[0], args[1], roots));
  const Parcel* parcel = reinterpret_cast<const Parcel*>(text_of(vm, args[0]).data);
  vm.copies = roots[1], vm.classes = roots[2], vm.dirty = parcel->dirty, vm.copy_count = parcel->copy_count;
  count_overlays(vm);
  vm.seed = parcel->seed, vm.recursion_limit = parcel->recursion_limit;
  vm.task = parcel->task, vm.input_index = parcel->input_index;
  return roots[0];
}

// branch_seed(number) gives a subtask random numbers and identities of its own.
static FN Value branch_seed(Vm& vm, Args args) {
  vm.seed = mix(vm.seed, args[0].bits + 1, 0x2545f4914f6cdd1d);
  vm.next_serial = (1u << 25) + u32(vm.seed >> 40);
  return none();
}

// The classes that this interpreter has made, oldest first.
static FN Value own_classes(Vm& vm, Args) {
  return vm.classes.is_none() ? new_list(vm) : copy_sequence(vm, Kind::List, list_items(vm, vm.classes));
}

NATIVE_TABLE(parcels, {"make_parcel", make_parcel, 4, 4}, {"open_parcel", open_parcel, 2, 2},
             {"adopt_parcel", adopt_parcel, 2, 2}, {"branch_seed", branch_seed, 1, 1},
             {"own_classes", own_classes, 0, 0});

}  // namespace snek
