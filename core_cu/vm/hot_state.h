// The part of an interpreter that the hot loop keeps in machine registers, and its quick ways to objects.
#pragma once

#include "objects/class.h"
#include "objects/deque.h"
#include "objects/iteration.h"
#include "objects/probe.h"
#include "objects/sequence.h"
#include "vm/frames.h"

namespace snek {

// The most fuel that an interpreter holds at once.
constexpr i64 QUANTUM = 1 << 20;

// What a quick test found. It is Unknown if finding out takes a call.
enum Answer : u32 { NO, YES, UNKNOWN };

struct Hot {
  const u64* code;  // the image, or the heap while code that lies there runs
  u32 pc;           // from there
  u32 deadline;     // the pc at which the fuel ends if no jump is taken. So counting steps costs only jumps anything.
  Value* frame;
  u64* heap;
  const u64* image;
  i32 calls_left;
  u32 window_limit;  // the low bits of the address, whose lowest are spare for these flags

  // Whether Vm::dirty or Vm::written_names may have a bit set. Most tasks then never load them.
  static constexpr u32 DIRTY = 1, WROTE_NAMES = 2;

  static INLINE u32 low_bits(const void* address) { return low_half(reinterpret_cast<uintptr_t>(address)); }
  INLINE u64 word(i32 distance) const { return code[pc + u32(distance)]; }
  INLINE Instruction fetch() { return {code[pc++]}; }
  INLINE Instruction last() const { return {word(-1)}; }
  INLINE const Instruction* next() const { return reinterpret_cast<const Instruction*>(code + pc); }
  INLINE bool in_image() const { return code == image; }

  INLINE i32 fuel() const { return i32(deadline - pc); }
  INLINE bool has_fuel() const { return fuel() >= 0; }
  INLINE void spend(u32 steps) { deadline -= steps; }
  INLINE void jump(i32 distance) { pc += u32(distance), deadline += u32(distance); }
  INLINE void go_to(u32 image_offset) { jump(i32(image_offset - pc)), code = image; }

  INLINE void store_fuel(Vm& vm) const { vm.fuel = fuel(); }
  // After a call of the core.
  INLINE void load_fuel(Vm& vm) {
    window_limit |= (vm.dirty ? DIRTY : 0) | (vm.written_names ? WROTE_NAMES : 0);
    if (UNLIKELY(vm.fuel < -QUANTUM)) vm.reserve += vm.fuel + 1, vm.fuel = -1;
    deadline = pc + u32(vm.fuel);
  }
  INLINE void store(Vm& vm) const { vm.pc = next(), vm.frame = frame, vm.calls_left = calls_left, store_fuel(vm); }
  INLINE void reload(Vm& vm) {
    uintptr_t address = reinterpret_cast<uintptr_t>(vm.pc);
    code = (address - reinterpret_cast<uintptr_t>(image)) / 8 <= header().words ? image : heap;
    pc = u32((address - reinterpret_cast<uintptr_t>(code)) / 8);
    frame = vm.frame, calls_left = vm.calls_left, window_limit = low_bits(vm.window_limit);
    load_fuel(vm);
  }
  INLINE void load(Vm& vm) { heap = vm.heap, reload(vm); }
  INLINE const ImageHeader& header() const { return *reinterpret_cast<const ImageHeader*>(image); }

  template <class T>
  INLINE T* own(Value value) const {
    return reinterpret_cast<T*>(heap + value.offset());
  }
  template <class T>
  INLINE const T* view(Value value) const {
    return reinterpret_cast<const T*>((value.label() & 4 ? heap : image) + value.offset());
  }
  // Whether view() shows a mutable object as this task sees it.
  INLINE bool is_current(const Vm& vm, Value value) const {
    return value.label() & 4 || !(window_limit & DIRTY) || !may_have_copy(vm, value);
  }

  // A fresh object of that many words with its header set, or Empty.
  INLINE Value allocate(Vm& vm, Kind kind, u32 words) const {
    u32 offset = vm.top;
#ifdef SNEK_STRESS
    if (vm.stressed && vm.allocations++ >= vm.allocation_quota) return empty();
    if (vm.is_doomed(u64(offset) + words)) return empty();
#endif
    if (UNLIKELY(words > vm.limit - offset)) return empty();
    vm.top = offset + words;
    heap[offset] = u64(kind) << 32 | words;
    return reference(kind, Space::Private, offset);
  }

  // The items of a Tuple or a List.
  INLINE bool items(const Vm& vm, Value sequence, Items& found) const {
    const Object* object = view<Object>(sequence);
    if (sequence.is(Kind::Tuple)) {
      found = {tail_of<const Value>(object), object->words - 1};
      return true;
    }
    if (!sequence.is(Kind::List) || !is_current(vm, sequence)) return false;
    const List* list = static_cast<const List*>(object);
    found = {view<Array>(list->storage)->items(), list->length};
    return true;
  }

  // The item at an index of a Tuple, a List or a narrow Str. NO if the index is out of range.
  INLINE Answer item_at(const Vm& vm, Value sequence, i64 index, Value& item) const {
    Items found;
    if (LIKELY(items(vm, sequence, found))) {
      if (index < 0) index += found.length;
      if (u64(index) >= found.length) return NO;
      item = found.data[u32(index)];
      return YES;
    }
    if (!sequence.is(Kind::Str)) return UNKNOWN;
    const Str* str = view<Str>(sequence);
    if (index < 0) index += str->length;
    if (str->wide || u64(index) >= str->length) return str->wide ? UNKNOWN : NO;
    item = narrow_character(str->data()[u32(index)]);
    return YES;
  }

  // Of a private Instance.
  INLINE bool is_deque(Value value) const { return own<Instance>(value)->cls == header().types[u32(Type::Deque)]; }

  // Of the commonest containers, else negative.
  INLINE i32 length(const Vm& vm, Value value) const {
    if (value.is_private(Kind::Instance) && is_deque(value)) {
      Value count = own<Instance>(value)->slots()[DEQUE_COUNT];
      return count.is_int() ? i32(count.as_int()) : -1;
    }
    value = container_in(vm, value);
    const Object* object = view<Object>(value);
    if (value.is(Kind::Tuple)) return i32(object->words - 1);
    bool counted = value.is(Kind::List) || value.is(Kind::Dict) || value.is(Kind::Set);
    if (!value.is(Kind::Str) && !(counted && is_current(vm, value))) return -1;
    // Each of these begins with its count, and a Str keeps a flag in the top bit.
    return i32(*tail_of<const u32>(object) & MAX_TEXT_LENGTH);
  }

  INLINE Answer truth(const Vm& vm, Value value) const {
    if (value.is_int()) return Answer(value.bits != 0);
    if (value.is(Kind::Bool) || value.is_none()) return Answer(value.payload());
    if (value.is_tagged_float()) return Answer(value.as_tagged_float() != 0);
    if (value.is_private(Kind::Instance)) {
      Value cls = own<Instance>(value)->cls;
      u32 flags = view<Class>(cls)->flags & (Class::HAS_PAYLOAD | Class::PLAIN_CONTAINER);
      if (flags == Class::PLAIN_CONTAINER && is_current(vm, cls)) return YES;
    }
    i32 count = length(vm, value);
    return count < 0 ? UNKNOWN : Answer(count != 0);
  }

  // Of two Strs. Comparing long ones counts steps, which is left to the general way.
  INLINE Answer same_text(Value left, Value right) const {
    if (left == right) return YES;
    if (left.is_image() && right.is_image()) return NO;
    const Str *ours = view<Str>(left), *theirs = view<Str>(right);
    return ours->length >= SHORT_TEXT ? UNKNOWN : Answer(contents_match(ours, theirs));
  }

  // The payload of an instance that behaves as that container does; any other value as it is.
  INLINE Value container_in(const Vm& vm, Value value) const {
    if (LIKELY(!value.is(Kind::Instance)) || !is_current(vm, value)) return value;
    const Instance* instance = view<Instance>(value);
    bool plain = is_current(vm, instance->cls) && is_plain_container(view<Class>(instance->cls));
    return plain ? instance->slots()[0] : value;
  }

  // Of an everyday int, a Str, or a short Tuple of them; else -1, which no hash is.
  INLINE i64 hash_key(Value key) const {
    constexpr u32 LONGEST = 4;
    if (LIKELY(key.is_int())) return key.bits < 2 * HASH_MODULUS ? key.as_int() : -1;
    if (key.is(Kind::Str)) {
      const Str* str = view<Str>(key);
      u32 hash = str->hash;
      if (LIKELY(hash) || str->length >= SHORT_TEXT) return hash ? i64(hash) : -1;
      return const_cast<Str*>(str)->hash = hash_contents(str);
    }
    const Tuple* tuple = view<Tuple>(key);
    if (!key.is(Kind::Tuple) || tuple->length() > LONGEST) return -1;
    Mixer mixer;
    NO_UNROLL
    for (u32 index = 0, count = tuple->length(); index < count; index++) {
      Value item = tuple->items()[index];
      i64 hash = item.is(Kind::Str) ? view<Str>(item)->hash : item.as_int();
      if (item.is(Kind::Str) ? !hash : !item.is_int() || item.payload() + (1u << 28) >= 1u << 29) return -1;
      mixer.add(hash == -1 ? -2 : hash);
    }
    mixer.add_length(tuple->length());
    return mixer.result();
  }

  // Whether two keys are equal. For Tuples it is NO only if small ints tell them apart.
  INLINE Answer same_key(Value left, Value right) const {
    constexpr u32 LONGEST = 16;
    if (left == right) return YES;
    if (left.is(Kind::Str) && right.is(Kind::Str)) return same_text(left, right);
    if (!left.is(Kind::Tuple) || !right.is(Kind::Tuple)) return UNKNOWN;
    const Tuple *ours = view<Tuple>(left), *theirs = view<Tuple>(right);
    u32 count = ours->length();
    if (count != theirs->length() || count > LONGEST) return UNKNOWN;
    NO_UNROLL
    for (u32 index = 0; index < count; index++) {
      left = ours->items()[index], right = theirs->items()[index];
      if (left != right) return left.is_int() && right.is_int() ? NO : UNKNOWN;
    }
    return YES;
  }

  // If it is NO, `free` is null or the slot of the index that the key would take.
  INLINE Answer find_key(const Vm& vm, Value dict, Key key, const DictEntry*& found, const u32*& free) const {
    if (!dict.is(Kind::Dict) || !is_current(vm, dict)) return UNKNOWN;
    Value hash = small_int(key.hash);
    const Dict* object = view<Dict>(dict);
    const DictEntry* entries = reinterpret_cast<const DictEntry*>(view<Array>(object->entries)->items());
    if (object->index.is_none()) {
      found = entries, free = nullptr;
      const DictEntry* end = entries + object->used;
      NO_UNROLL
      while (found != end && (found->hash != hash || found->key.is_empty())) found++;
      if (found == end) return NO;
    } else {
      IndexShape shape(object->capacity);
      const u32* slots = view<Buffer>(object->index)->data<u32>();
      NO_UNROLL
      for (u32 slot = shape.home(hash);; slot = (slot + 1) & shape.mask()) {
        if (!*(free = slots + slot)) return NO;
        found = entries + (*free - 1);
        if (found->hash == hash) break;
      }
    }
    return same_key(found->key, key.value) == YES ? YES : UNKNOWN;
  }

  INLINE bool inherits(Value cls, Value base) const {
    const Tuple* mro = view<Tuple>(view<Class>(cls)->mro);
    bool found = false;
    NO_UNROLL
    for (u32 index = 0, count = mro->length(); index < count; index++) found |= mro->items()[index] == base;
    return found;
  }

  static INLINE Value absent() { return defer(); }
  static INLINE bool is_attribute(Value meaning) {
    Kind kind = meaning.kind();
    return kind != Kind::Empty && kind != Kind::Signal && kind != Kind::Slot && kind < Kind::Getter;
  }

  // What the name means in the class, or absent(), if its table says so and it has the flag; else Empty.
  INLINE Value meaning(const Vm& vm, Value cls, u32 flag, Value name, u32 index) const {
    const Class* object = view<Class>(cls);
    if (!is_current(vm, cls) || !(object->flags & flag)) return empty();
    const ClassEntry* entries = reinterpret_cast<const ClassEntry*>(view<Array>(object->table)->items());
    NO_UNROLL
    for (u32 mask = object->table_mask;; index++) {
      const ClassEntry* entry = entries + (index & mask);
      Value listed = entry->name, meaning = entry->meaning;
      if (LIKELY(listed == name)) return meaning;
      if (listed.is_empty()) return absent();
    }
  }

  // An attribute of the class itself, where its metaclass has none of that name; else Empty.
  INLINE Value class_attribute(const Vm& vm, Value cls, Value name, u32 index) const {
    if (meaning(vm, view<Class>(cls)->metaclass, Class::PLAIN_GET, name, index) != absent()) return empty();
    Value found = meaning(vm, cls, Class::PLAIN_GET, name, index);
    return found.is(Kind::StaticMethod) ? found.viewed_as(Kind::Function) : is_attribute(found) ? found : empty();
  }

  // Whether a frame that ends at this register can begin, with a Link that the quick return can follow.
  INLINE bool can_enter(u32 end) const {
    return i32(window_limit - low_bits(above(frame, i32(end)))) >= 0 && calls_left > 0 && in_image();
  }
  INLINE void enter(u32 base, Destination destination, u32 target) {
    frame = above(frame, i32(base)), calls_left--;
    at(frame, LINK_SLOT) = Link(destination, base, pc).word;
    go_to(target);
  }
  INLINE void leave(Link link) {
    frame = above(frame, -link.distance()), calls_left++;
    go_to(link.pc());
  }
  INLINE const Function* function() const { return view<Function>(at(frame, FUNCTION_SLOT)); }
  INLINE u32 free_register() const { return function()->frame_size + HEADER_WORDS; }

  INLINE void save_registers(Value* saved, u32 first, u32 count) const {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) saved[index] = at(frame, i32(first + index));
  }
  INLINE void load_registers(u32 first, const Value* saved, u32 count) const {
    NO_UNROLL
    for (u32 index = 0; index < count; index++) at(frame, i32(first + index)) = saved[index];
  }
};

}  // namespace snek
