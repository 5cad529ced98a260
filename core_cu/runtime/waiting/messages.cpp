// A message is a value on its way from one interpreter to another. It is a Bytes, which the host passes on unopened.
//
// Opening forged words would corrupt the heap, so a message is signed with a secret that no program can read.
#include "objects/classes/class.h"
#include "objects/classes/native.h"
#include "runtime/lane.h"
#include "runtime/waiting/transfer.h"

namespace snek {

constexpr u32 MAX_SHARED_OBJECTS = 1 << 16;

struct MessageHeader {
  u64 signature, written_names;
  // These, with `copies` and `classes`, are used only when the message is a subtask's context.
  u64 dirty, seed, task, input_index;
  u32 copy_count;
  i32 recursion_limit;
  Value value, copies, classes;
};
constexpr u32 MESSAGE_ROOTS = 3;
static_assert(MESSAGE_ROOTS <= Outgoing::MAX_ROOTS);

INLINE u64 mix(u64 state, u64 word, u64 secret) {
  u64 left = state ^ word, right = (secret ^ 0x9e3779b97f4a7c15) | 1;
  return (multiply_high(left, right) ^ left * right) + secret;
}

static FN u64 signature_of(const Vm& vm, const u64* words, u64 count) {
  u64 secret = vm.job->signing_key, state = secret + count;
  NO_UNROLL
  for (u64 index = 1; index < count; index++) state = mix(state, words[index], secret);
  return mix(state, secret, secret);
}

// A class's slots are fixed when it is first prepared, which must be before its fingerprint is taken.
static FN Value shared_objects_argument(Vm& vm, Value argument) {
  if (!vm.job || !vm.job->signing_key || !argument.is(Kind::List) ||
      list_items(vm, argument).length > MAX_SHARED_OBJECTS)
    return raise_error(vm, Type::Unsupported, "sending values among so many classes");
  CHECK(charge(vm, list_items(vm, argument).length));
  for (Value shared_object : list_items(vm, argument)) {
    if (!shared_object.is(Kind::Class) && !shared_object.is(Kind::Instance)) return defer();
    if (shared_object.is(Kind::Class) && read<Class>(vm, shared_object)->slot_names.is_none())
      CHECK(prepare_class(vm, shared_object));
  }
  return argument;
}

// make_message(value, shared_objects, globals, with_context)
static FN Value make_message(Vm& vm, Args args) {
  Items shared_objects = list_items(vm, TRY(shared_objects_argument(vm, args[1])));
  bool whole = args[3] == boolean(true);
  if (whole) shared_objects.length = 0;
  u64* words = other_half(vm);
  MessageHeader* header = reinterpret_cast<MessageHeader*>(words);
  *header = {0, vm.written_names, 0, vm.seed, vm.task, vm.input_index, 0, vm.recursion_limit, args[0], none(), none()};
  if (whole) header->dirty = vm.dirty, header->copy_count = vm.copy_count;
  if (whole) header->copies = vm.copies, header->classes = vm.classes;
  Outgoing outgoing = {words, WORDS_OF<MessageHeader>, MESSAGE_ROOTS, shared_objects, args[2], whole};
  u32 count = u32(TRY(copy_out(vm, outgoing)).as_int());
  CHECK(charge(vm, count / 4));
  Str* bytes = NEED(allocate_text(vm, Kind::Bytes, 8 * u64(count), false));
  header->signature = signature_of(vm, words, count);
  copy_words(bytes->data(), words, count);
  return reference_to(vm, bytes, Kind::Bytes);
}

// Gives the message's roots, as they now lie in this heap.
static FN Value unpack(Vm& vm, Value bytes, Value shared_objects, Value (&roots)[MESSAGE_ROOTS]) {
  CHECK(shared_objects_argument(vm, shared_objects));
  Text text = bytes.is(Kind::Bytes) ? text_of(vm, bytes) : Text{nullptr, 0, 0};
  WordSpan span = {words_of(text), text.length / 8};
  CHECK(charge(vm, span.count / 4));
  CHECK(expect_unbroken_work(vm, span.count));
  if (span.count < WORDS_OF<MessageHeader> || span.words[0] != signature_of(vm, span.words, span.count))
    return raise_error(vm, Type::ValueError, "this is not a value that an interpreter sent");
  const MessageHeader* header = reinterpret_cast<const MessageHeader*>(span.words);
  copy_words(roots, &header->value, MESSAGE_ROOTS);
  Value copied = copy_in(vm, roots, MESSAGE_ROOTS, span, list_items(vm, shared_objects));
  if (copied == defer())
    return raise_error(vm, Type::TypeError, "a value came from an interpreter in which its class is a different one");
  vm.written_names |= header->written_names;
  return copied;
}

// open_message(message, shared_objects)
static FN Value open_message(Vm& vm, Args args) {
  Value roots[MESSAGE_ROOTS];
  CHECK(unpack(vm, args[0], args[1], roots));
  return roots[0];
}

// adopt_message(context, []) makes a new subtask see the image as its parent did.
static FN Value adopt_message(Vm& vm, Args args) {
  // This changes Vm::task, which says where any other interpreter's result goes.
  bool is_subtask = vm.job && vm.is_resumable && vm.resume.id >= FIRST_SUBTASK;
  if (!is_subtask || !vm.copies.is_none() || !vm.classes.is_none()) return defer();
  Value roots[MESSAGE_ROOTS];
  CHECK(unpack(vm, args[0], args[1], roots));
  const MessageHeader* header = reinterpret_cast<const MessageHeader*>(text_of(vm, args[0]).data);
  vm.copies = roots[1], vm.classes = roots[2], vm.dirty = header->dirty, vm.copy_count = header->copy_count;
  count_overlays(vm);
  vm.seed = header->seed, vm.recursion_limit = header->recursion_limit;
  vm.task = header->task, vm.input_index = header->input_index;
  return roots[0];
}

// derive_seed(number) gives a subtask random numbers and identities of its own.
static FN Value derive_seed(Vm& vm, Args args) {
  vm.seed = mix(vm.seed, args[0].bits + 1, 0x2545f4914f6cdd1d);
  vm.next_serial = (1u << 25) + u32(vm.seed >> 40);
  return none();
}

// The classes that this interpreter has made, oldest first.
static FN Value own_classes(Vm& vm, Args) {
  return vm.classes.is_none() ? new_list(vm) : copy_sequence(vm, Kind::List, list_items(vm, vm.classes));
}

NATIVE_TABLE(messages, {"make_message", make_message, 4, 4}, {"open_message", open_message, 2, 2},
             {"adopt_message", adopt_message, 2, 2}, {"derive_seed", derive_seed, 1, 1},
             {"own_classes", own_classes, 0, 0});

}  // namespace snek
