#include "runtime/waiting/transfer.h"

#include "memory/copy_on_write/copies.h"
#include "objects/containers/dict.h"
#include "runtime/lifecycle.h"

namespace snek {

constexpr u32 SHARED_OBJECT_BIT = 1u << 31;  // set in a forwarding header that holds a shared object's index

INLINE bool is_forwarded(u64 header) { return Kind(header >> 32 & ((1 << Object::KIND_BITS) - 1)) == Kind::Forwarded; }
INLINE u64 forwarded_to(u32 target) { return u64(Kind::Forwarded) << 32 | target; }
INLINE bool is_shared_reference(Value value) { return (value.label() & 15) == (u32(Space::Shared) << 2 | 1); }

// Instances of two classes with the same fingerprint are laid out alike, so either class can serve the other's.
static FN u32 fingerprint(const Vm& vm, Value shared_object) {
  u64 mixed = u64(shared_object.kind());
  if (!shared_object.is(Kind::Class)) return u32(mixed);
  const Class* cls = read<Class>(vm, shared_object);
  mixed = u64(cls->flags & ~Class::TABLE_FLAGS) << 32 | u64(cls->slot_count) << 16 | cls->member_count;
  for (Value ancestor : tuple_items(vm, cls->mro))
    mixed = (mixed ^ (ancestor.is_image() ? ancestor.bits : 1)) * 0x9e3779b97f4a7c15 + (mixed >> 29);
  return u32(mixed >> 32);
}

// A shared object is sent as a reference into Space::Shared, with its index and its fingerprint in the free bits.
INLINE Value shared_reference(Kind kind, u32 place, u32 print) {
  return {reference(kind, Space::Shared, print).bits | place << 16};
}

// Copies objects into the unused half of the block. The far end of that half holds the header and the reference of each
// shared object, and below those the offset of each original whose header must be restored.
struct Sender {
  u64 *from, *to, *shared_objects;
  u32* marked;
  u32 filled;
  bool full;
  u32 most_at_once = ~u32(0);  // the words of a larger object are left for later, as in a collection
  u32 most_filled = ~u32(0);
  Value overlaid = none();  // a container that must be flattened before it can be copied

  INLINE Sender(Vm& vm, u64* words, u32 first, u32 shared_count) : from(vm.heap), to(words), filled(first) {
    u64 room = half_block_words(capacity_of(vm, vm.size_class));
    full = first + 2 * u64(shared_count) > room;
    shared_objects = to + room - (full ? 0 : 2 * shared_count), marked = reinterpret_cast<u32*>(shared_objects);
  }
  FN Value forward(Value value);
  FN bool restore(u32 most = ~u32(0));  // the headers of so many originals; gives whether that was all
};

FN Value Sender::forward(Value value) {
  if (!value.is_private()) return value;
  u64* source = from + value.offset();
  u32 low = u32(*source);
  if (is_forwarded(*source))
    return low & SHARED_OBJECT_BIT ? Value{shared_objects[2 * (low - SHARED_OBJECT_BIT) + 1]} : value.moved_to(low);
  if (reinterpret_cast<u32*>(to + filled + low) >= marked || filled + low > most_filled) return full = true, none();
  if (low <= most_at_once) {
    copy_words(to + filled, source, low);
  } else {
    to[filled] = *source, to[filled + 1] = value.offset();
  }
  *source = forwarded_to(filled), *--marked = value.offset();
  filled += low;
  return value.moved_to(filled - low);
}

FN bool Sender::restore(u32 most) {
  u32* end = reinterpret_cast<u32*>(shared_objects);
  NO_UNROLL
  for (; marked < end && most; marked++, most--) from[*marked] = to[u32(from[*marked])];
  return marked == end;
}

// The host reads no more of a class, a function or code than its names, so changes to those do not matter.
INLINE bool may_hold_changes(Value value) {
  Kind kind = value.kind();
  return !is_plain_or_private(value) && kind != Kind::Class && kind != Kind::Code && kind != Kind::Function &&
         kind != Kind::Builtin;
}

// Copies and traces some or all of the object at Collection::scanned. Returns the budget that is left.
INLINE i32 scan_for_host(Vm& vm, Sender& sender, i32 budget) {
  Collection& state = vm.collection;
  Value* fields = reinterpret_cast<Value*>(sender.to + state.scanned);
  u32 words = u32(fields->bits), progress = state.progress;
  if (words <= LARGEST_COPIED_AT_ONCE) {
    progress = larger(progress, words);
  } else if (progress < words) {
    if (progress == 0) state.source = u32(fields[1].bits), progress = 1;
    u32 piece = smaller(words - progress, u32(budget));
    copy_heap(fields + progress, sender.from + state.source + progress, piece);
    state.progress = progress + piece;
    return budget - i32(piece);
  }
  Traced traced = packed_words(vm, reinterpret_cast<const Object*>(fields));
  u32 index = larger(progress - words, traced.first), end = smaller(traced.end, index + u32(budget));
  budget -= i32(end - smaller(index, end)) + 4;
  NO_UNROLL
  for (; index < end; index += traced.step) {
    Value field = fields[index];
    if (field.is_private()) fields[index] = sender.forward(field);
    if (!is_plain_or_private(field)) state.has_objects = true, state.needs_copies |= may_hold_changes(field);
  }
  state.progress = words + index;
  if (index >= traced.end) state.scanned += words, state.progress = 0;
  return budget;
}

FN const PackedResult* copy_for_host(Vm& vm, Value value, Value message, Value output) {
  Collection& state = vm.collection;
  Sender sender(vm, other_half(vm), WORDS_OF<PackedResult>, 0);
  sender.most_at_once = LARGEST_COPIED_AT_ONCE;
  u32* no_marks = sender.marked;
  PackedResult* packed = reinterpret_cast<PackedResult*>(sender.to);
  if (vm.resume.is_copying) {
    sender.filled = state.filled, sender.marked -= state.marked, sender.full = state.is_full;
  } else {
    packed->value = sender.forward(value), packed->message = sender.forward(message);
    packed->output = sender.forward(output), packed->copies = none(), packed->peak_words = vm.peak_words;
    state.scanned = WORDS_OF<PackedResult>, state.progress = state.shared_words = 0;
    state.has_objects = !is_plain_or_private(value), state.needs_copies = may_hold_changes(value);
  }
  i32 budget = COLLECTION_BUDGET;
  while (budget > 0 && !sender.full) {
    if (state.scanned == sender.filled && state.needs_copies && packed->copies.is_none())
      packed->copies = sender.forward(vm.copies);
    if (state.scanned == sender.filled) break;
    budget = scan_for_host(vm, sender, budget);
  }
  vm.resume.is_copying = budget <= 0 || !sender.restore(u32(budget));
  packed->words = state.filled = sender.filled, state.marked = u32(no_marks - sender.marked),
  state.is_full = sender.full;
  return sender.full || vm.resume.is_copying ? nullptr : packed;
}

// A Bloom filter of the string constants in the copied code. They include the names of all the globals that it uses.
struct NameFilter {
  static constexpr u32 WORDS = 32;
  u32 bits[WORDS];
  bool everything;

  INLINE bool has(u32 hash) const { return everything || bits[hash / 32 % WORDS] >> hash % 32 & 1; }
};

static FN bool reaches_any_global(Text name) {
  return text_equals(name, "globals") || text_equals(name, "eval") || text_equals(name, "exec") ||
         text_equals(name, "__main__") || text_equals(name, "__globals__") || text_equals(name, "get_type_hints");
}

// This must read no object's header, since the headers of the originals may be marked.
static FN void note_used_names(const Vm& vm, Value outermost, NameFilter& used_names) {
  constexpr u32 DEEPEST = 8;
  Value codes[DEEPEST] = {outermost};
  u32 next[DEEPEST] = {};
  for (i32 depth = 0; depth >= 0;) {
    const Code* code = view<Code>(vm, codes[depth]);
    if (next[depth] == code->constant_count) {
      depth--;
      continue;
    }
    Value constant = code->constants()[next[depth]++];
    if (constant.is(Kind::Str)) {
      u32 hash = view<Str>(vm, constant)->hash;
      used_names.bits[hash / 32 % NameFilter::WORDS] |= 1u << hash % 32;
      used_names.everything |= reaches_any_global(text_of(vm, constant));
    } else if (constant.is(Kind::Code) && depth + 1 == DEEPEST) {
      used_names.everything = true;
    } else if (constant.is(Kind::Code)) {
      depth++, codes[depth] = constant, next[depth] = 0;
    }
  }
}

static FN void mark_shared_objects(Vm& vm, Sender& sender, Items shared_objects) {
  NO_UNROLL
  for (u32 place = 0; place < shared_objects.length; place++)
    sender.shared_objects[2 * place + 1] =
        shared_reference(shared_objects[place].kind(), place, fingerprint(vm, shared_objects[place])).bits;
  NO_UNROLL
  for (u32 place = 0; place < shared_objects.length; place++) {
    if (!shared_objects[place].is_private()) continue;
    u64& header = sender.from[shared_objects[place].offset()];
    sender.shared_objects[2 * place] = header, header = forwarded_to(SHARED_OBJECT_BIT | place);
  }
}

// Copies the entries' Array, which belongs to the Dict alone, with None for each value that may be large.
static FN DictEntry* prune(Vm& vm, Sender& sender, const Dict* globals) {
  constexpr u32 LONGEST_NAME = 256;
  DictEntry* entries = reinterpret_cast<DictEntry*>(sender.to + sender.forward(globals->entries).offset() + 1);
  NO_UNROLL
  for (u32 index = 0; index < globals->used && !sender.full; index++) {
    Value& value = entries[index].value;
    if (value.is_private() && !(value.is(Kind::Str) && text_of(vm, value).length <= LONGEST_NAME)) value = none();
  }
  return entries;
}

// An image object that the sender has changed must be sent in its changed form, unless the table of copies is sent too.
static FN Value current_version(const Vm& vm, Sender& sender, Value value) {
  bool is_data = (value.kind() >= Kind::List && value.kind() <= Kind::Set) || value.is(Kind::Instance);
  if (!value.is_image() || !is_data || !may_have_copy(vm, value)) return value;
  Value copy = find_copy(view<Array>(vm, vm.copies), value.offset())->copy;
  bool is_module = value.is(Kind::Dict)
                       ? view<Dict>(vm, value)->is_globals
                       : value.is(Kind::Instance) && view<Instance>(vm, value)->cls == vm.type(Type::Module);
  if (copy.is_empty() || is_module) return value;
  if (!is_overlay(copy)) return copy;
  sender.overlaid = value, sender.full = true;
  return none();
}

static FN void copy_reachable(Vm& vm, Sender& sender, const Outgoing& outgoing) {
  Value globals = outgoing.globals;
  u32 scanned = outgoing.first;
  NameFilter used_names = {};
  const Dict* pruned = globals.is_private(Kind::Dict) ? own<Dict>(vm, globals) : nullptr;
  DictEntry* entries = nullptr;
  while (scanned < sender.filled && !sender.full) {
    Value* fields = reinterpret_cast<Value*>(sender.to + scanned);
    const Function* function = reinterpret_cast<const Function*>(fields);
    if (function->kind() == Kind::Function && function->globals == globals)
      note_used_names(vm, function->code, used_names);
    if (pruned && pruned->used && sender.from[globals.offset()] == forwarded_to(scanned))
      entries = prune(vm, sender, pruned);
    Traced traced = traced_words(function);
    NO_UNROLL
    for (u32 index = traced.first; index < traced.end; index += traced.step) {
      Value field = fields[index];
      if (field.is_reference())
        fields[index] = sender.forward(outgoing.has_copies ? field : current_version(vm, sender, field));
    }
    scanned += function->words;
    if (scanned < sender.filled || !entries || sender.full) continue;
    NO_UNROLL
    for (u32 index = 0; index < pruned->used; index++) {
      const DictEntry& entry = entries_of(vm, globals).data[index];
      if (!entry.key.is(Kind::Str) || used_names.has(u32(entry.hash.as_int())))
        entries[index].value = sender.forward(entry.value);
    }
  }
}

// Whether a copy that turns out to be long is given up, for the CPU to make. A smaller heap is full before that.
INLINE bool is_limited(const Vm& vm) { return vm.limit > 2 * LONGEST_UNBROKEN_WORK && vm.can_move_to_cpu; }

static FN u32 try_copy_out(Vm& vm, const Outgoing& outgoing, Value& overlaid) {
  Items shared_objects = outgoing.shared_objects;
  Sender sender(vm, outgoing.words, outgoing.first, shared_objects.length);
  if (sender.full) return 0;
  if (is_limited(vm)) sender.most_filled = LONGEST_UNBROKEN_WORK;
  mark_shared_objects(vm, sender, shared_objects);
  Value* roots = reinterpret_cast<Value*>(outgoing.words + outgoing.first - outgoing.roots);
  for (u32 index = 0; index < outgoing.roots; index++) roots[index] = sender.forward(roots[index]);
  if (sender.filled > outgoing.first) copy_reachable(vm, sender, outgoing);
  sender.restore();
  // A shared object that is listed twice has its own header in the first place only.
  NO_UNROLL
  for (u32 place = shared_objects.length; place--;) {
    if (shared_objects[place].is_private())
      sender.from[shared_objects[place].offset()] = sender.shared_objects[2 * place];
  }
  overlaid = sender.overlaid;
  return sender.full ? 0 : sender.filled;
}

FN Value copy_out(Vm& vm, const Outgoing& outgoing) {
  Value* roots = reinterpret_cast<Value*>(outgoing.words + outgoing.first - outgoing.roots);
  Value given[Outgoing::MAX_ROOTS];
  copy_words(given, roots, outgoing.roots);
  for (;; copy_words(roots, given, outgoing.roots)) {
    Value overlaid = none();
    if (u32 count = try_copy_out(vm, outgoing, overlaid)) return small_int(count);
    if (overlaid.is_none()) return vm.wanted = is_limited(vm) ? WANTS_CPU : vm.limit, retry();
    CHECK(flatten(vm, overlaid));
  }
}

struct Receiver {
  Vm& vm;
  u64* from;
  Items shared_objects;
  bool mismatched;

  FN Value forward(Value value);
};

FN Value Receiver::forward(Value value) {
  if (is_shared_reference(value)) {
    u32 place = value.label() >> 16;
    Value shared_object = place < shared_objects.length ? shared_objects[place] : none();
    mismatched |= shared_reference(shared_object.kind(), place, fingerprint(vm, shared_object)) != value;
    return shared_object;
  }
  if (!value.is_private()) return value;
  u64* source = from + value.offset();
  if (!is_forwarded(*source)) {
    u32 words = u32(*source);
    copy_words(vm.heap + vm.top, source, words);
    *source = forwarded_to(vm.top), vm.top += words;
  }
  return value.moved_to(u32(*source));
}

FN Value copy_in(Vm& vm, Value* roots, u32 root_count, WordSpan source, Items shared_objects) {
  CHECK(reserve_words(vm, source.count));
  Receiver receiver = {vm, other_half(vm), shared_objects, false};
  copy_words(receiver.from, source.words, source.count);
  u32 scanned = vm.top;
  for (u32 index = 0; index < root_count; index++) roots[index] = receiver.forward(roots[index]);
  for (; scanned < vm.top; scanned += u32(vm.heap[scanned])) {
    Value* fields = reinterpret_cast<Value*>(vm.heap + scanned);
    Traced traced = traced_words(reinterpret_cast<const Object*>(fields));
    NO_UNROLL
    for (u32 index = traced.first; index < traced.end; index += traced.step) {
      if (fields[index].is_reference()) fields[index] = receiver.forward(fields[index]);
    }
  }
  return receiver.mismatched ? defer() : none();
}

// The words go to the other half first, and are then imported. Collection::destination is null until that begins.
FN Value receive(Vm& vm, Value value, WordSpan source) {
  if (!value.is_private()) return value;
  if (LIKELY(source.count <= COLLECTION_BUDGET)) {
    CHECK(copy_in(vm, &value, 1, source, {nullptr, 0}));
    return value;
  }
  ResumeState& resume = vm.resume;
  Collection& state = vm.collection;
  if (!resume.is_copying) {
    CHECK(reserve_words(vm, source.count));
    resume.is_copying = true, state.destination = nullptr, state.filled = 0;
  }
  if (!state.destination) {
    u32 piece = smaller(u32(source.count) - state.filled, WORDS_COPIED_AT_A_TIME);
    copy_heap(other_half(vm) + state.filled, source.words + state.filled, piece);
    if ((state.filled += piece) == source.count) resume.value = begin_import(vm, value);
  } else if (continue_import(vm, COLLECTION_BUDGET)) {
    return resume.is_copying = false, resume.value;
  }
  return signalling(Signal::Pause);
}

}  // namespace snek
