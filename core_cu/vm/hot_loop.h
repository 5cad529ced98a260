// The interpreter's inner loop, inlined in each port.
//
// An instruction has up to three forms. The quick one is here. The warm one calls one function of the core and takes
// its result if it succeeds. Anything else, every failure included, goes to slow_step(), which starts the instruction
// afresh: a function that failed has changed nothing.
#pragma once

#include "objects/class.h"
#include "objects/iteration.h"
#include "objects/protocol.h"
#include "vm/arithmetic.h"
#include "vm/attributes.h"
#include "vm/call.h"
#include "vm/operations.h"

namespace snek {

// The most fuel that an interpreter holds at once.
constexpr i64 QUANTUM = 1 << 20;

// The part of the Vm that the loop keeps in machine registers.
struct Hot {
  const Instruction* pc;
  Value* frame;
  u64* heap;
  const u64* image;
  u32 image_words;
  i32 depth;
  // The low bits of the pc at which the fuel ends if no jump is taken. So counting steps costs only jumps anything.
  u32 deadline;

  INLINE Value& reg(i32 index) const {
#ifdef LOCAL_WINDOW
    __builtin_assume(__isLocal(frame));
#endif
    return at(frame, index);
  }
  INLINE u32 pc_bits() const { return u32(reinterpret_cast<uintptr_t>(pc)); }
  INLINE bool has_fuel() const { return i32(deadline - pc_bits()) >= 0; }
  INLINE void jump(i32 distance) { pc += distance, deadline += u32(distance) * 8; }
  INLINE void go_to(u32 image_offset) {
    deadline -= pc_bits();
    pc = reinterpret_cast<const Instruction*>(image + image_offset);
    deadline += pc_bits();
  }
  INLINE u64 image_offset() const { return (reinterpret_cast<uintptr_t>(pc) - reinterpret_cast<uintptr_t>(image)) / 8; }

  INLINE void store_fuel(Vm& vm) const { vm.fuel = i32(deadline - pc_bits()) >> 3; }
  INLINE void load_fuel(Vm& vm) {
    if (UNLIKELY(vm.fuel < -QUANTUM)) vm.reserve += vm.fuel + 1, vm.fuel = -1;
    deadline = pc_bits() + u32(vm.fuel) * 8;
  }
  INLINE void store(Vm& vm) const { vm.pc = pc, vm.frame = frame, vm.depth = depth, store_fuel(vm); }
  INLINE void reload(Vm& vm) { pc = vm.pc, frame = vm.frame, depth = vm.depth, load_fuel(vm);
#ifdef LOCAL_WINDOW
 frame = (Value*)__cvta_local_to_generic(__cvta_generic_to_local(vm.frame));
#endif
}
  INLINE void load(Vm& vm) { heap = vm.heap, image = vm.image, image_words = vm.header().words, reload(vm); }

  template <class T>
  INLINE T* own(Value value) const {
    return reinterpret_cast<T*>(heap + value.offset());
  }
  template <class T>
  INLINE const T* view(Value value) const {
    return reinterpret_cast<const T*>((value.label() & 4 ? heap : image) + value.offset());
  }
  // Whether view() shows a mutable object as this task sees it.
  INLINE bool is_current(const Vm& vm, Value value) const { return value.label() & 4 || !may_have_copy(vm, value); }

  // The items of a Tuple or a List.
  INLINE bool items(const Vm& vm, Value sequence, Items& found) const {
    if (sequence.is(Kind::List) && is_current(vm, sequence)) {
      const List* list = view<List>(sequence);
      found = {view<Array>(list->storage)->items(), list->length};
      return true;
    }
    if (!sequence.is(Kind::Tuple)) return false;
    found = {view<Tuple>(sequence)->items(), view<Tuple>(sequence)->length()};
    return true;
  }

  // What the name means in the class, if its table says so and it has the flag; else Empty.
  INLINE Value meaning(const Vm& vm, Value cls, u32 flag, Value name, u32 index) const {
    const Class* object = view<Class>(cls);
    if (!is_current(vm, cls) || !(object->flags & flag)) return empty();
    const ClassEntry* entries = reinterpret_cast<const ClassEntry*>(view<Array>(object->table)->items());
    NO_UNROLL
    for (u32 mask = object->table_mask;; index++) {
      ClassEntry entry = entries[index & mask];
      if (LIKELY(entry.name == name)) return entry.meaning;
      if (entry.name.is_empty()) return empty();
    }
  }

  // Whether a frame of that size can begin at `callee`, with a Link that the quick return can follow.
  INLINE bool can_enter(const Vm& vm, Value* callee, u32 frame_size) const {
    return above(callee, frame_size) <= vm.window_limit && depth < vm.recursion_limit && image_offset() < image_words;
  }
  INLINE void enter(Value* callee, u32 distance, Destination destination, u32 target) {
    at(callee, LINK_SLOT) = Link(destination, distance, u32(image_offset())).word;
    frame = callee, depth++;
    go_to(target);
  }
  INLINE void leave(Link link) {
    frame = above(frame, -link.distance()), depth--;
    go_to(link.pc());
  }
  INLINE u32 free_register() const { return view<Function>(at(frame, FUNCTION_SLOT))->frame_size + HEADER_WORDS; }
};

// Runs instructions up to and including the next that may jump, or just one. Returns whether it can go on.
template <bool ONE_STEP = false>
INLINE bool run_block(Vm& vm, Hot& hot) {
#define R(index) hot.reg(i32(index))
#define A R(instruction.a())
#define B R(instruction.b())
#define C R(instruction.c())
#define K(distance) (Value{hot.pc[distance].bits})
#define NEXT                             \
  {                                      \
    if (ONE_STEP) return hot.has_fuel(); \
    continue;                            \
  }
#define STORE(value) \
  {                  \
    A = (value);     \
    NEXT             \
  }
#define JUMP_IF(condition)                       \
  {                                              \
    if (condition) hot.jump(instruction.jump()); \
    return hot.has_fuel();                       \
  }
// Leaves the result in z, or the switch for the slow form.
#define WARM(call)                   \
  {                                  \
    hot.store_fuel(vm);              \
    z = (call);                      \
    if (UNLIKELY(z.failed())) break; \
    hot.load_fuel(vm);               \
  }
#define BINARY(name, quick)                                   \
  case Op::name##Const: y = K(instruction.wide()); goto name; \
  case Op::name:                                              \
    y = C;                                                    \
  name:                                                       \
    if (LIKELY(quick<BinaryOp::name>(B, y, z))) STORE(z)      \
    goto warm_binary;

  for (;;) {
    Instruction instruction = *hot.pc++;
    Value x, y, z;
    Items items;
    u32 base, count;
    switch (instruction.op()) {
      case Op::Move: STORE(B)
      case Op::LoadConst: STORE(K(instruction.wide()))
      case Op::LoadInt: STORE(small_int(instruction.wide()))
      case Op::Unbind:
        NO_UNROLL
        for (u32 index = 0; index < instruction.c(); index++) R(instruction.a() + index) = empty();
      NEXT case Op::CheckBound:
        if (A.is_empty()) break;
      NEXT

          case Op::LoadGlobal:
        if (vm.written_names >> instruction.c() & 1) break;
        [[fallthrough]];
      case Op::LoadRuntime:
        z = K(instruction.wide() + 1);
        if (z.is_empty()) break;
        STORE(z)

      case Op::LoadFree: x = hot.view<Function>(R(FUNCTION_SLOT))->cells()[instruction.b()]; goto load_cell;
      case Op::LoadCell:
        x = B;
      load_cell:
        z = hot.view<Cell>(x)->value;
        if (!hot.is_current(vm, x) || z.is_empty()) break;
        STORE(z)
      case Op::StoreFree: x = hot.view<Function>(R(FUNCTION_SLOT))->cells()[instruction.b()]; goto store_cell;
      case Op::StoreCell:
        x = B;
      store_cell:
        if (!x.is_private()) break;
        hot.own<Cell>(x)->value = A;
      NEXT

          case Op::GetAttribute:
        x = B, y = K(instruction.wide());
        if (x.is(Kind::Instance) && hot.is_current(vm, x)) {
          const Instance* instance = hot.view<Instance>(x);
          z = hot.meaning(vm, instance->cls, Class::PLAIN_GET, y, instruction.c());
          if (LIKELY(z.is(Kind::Slot))) {
            z = instance->slots()[z.payload()];
            if (LIKELY(!z.is_empty())) STORE(z)
          } else if (z.is(Kind::Getter)) {
            const Function* getter = hot.view<Function>(z);
            base = hot.free_register();
            if (getter->arity != 1 || !getter->code.is_image() || !hot.can_enter(vm, &R(base), getter->frame_size))
              break;
            R(base - 1) = z.viewed_as(Kind::Function), R(base) = x;
            hot.enter(&R(base), base, {Use::Store, instruction.a()}, getter->code.offset() + getter->entry);
            return hot.has_fuel();
          }
        }
        WARM(get_attribute(vm, x, y, nullptr))
        STORE(z)
      case Op::SetAttribute: {
        x = B;
        if (!x.is_private(Kind::Instance)) break;
        Instance* instance = hot.own<Instance>(x);
        z = hot.meaning(vm, instance->cls, Class::PLAIN_SET, K(instruction.wide()), instruction.c());
        if (!z.is(Kind::Slot)) break;
        Value& slot = instance->slots()[z.payload()];
        if (slot.is_empty() && z.payload() >= hot.view<Class>(instance->cls)->member_count) {
          if (!instance->extra.is_int()) break;
          instance->extra = log_assignment(instance->extra, z.payload());
        }
        slot = A;
        NEXT
      }
      case Op::LoadMethod: {
        x = B, y = K(instruction.wide());
        Value cls = none();
        if (x.is(Kind::Instance)) {
          if (hot.is_current(vm, x) && hot.view<Instance>(x)->extra.is_int()) cls = hot.view<Instance>(x)->cls;
        } else {
          cls = reinterpret_cast<const ImageHeader*>(hot.image)->type_of_kind[u32(x.kind())];
        }
        z = cls.is_none() ? empty() : hot.meaning(vm, cls, Class::PLAIN_GET, y, instruction.c());
        if (UNLIKELY(!z.is(Kind::Function) && !(z.is(Kind::Builtin) && hot.view<Builtin>(z)->binds))) {
          Value self = empty();
          WARM(get_attribute(vm, x, y, &self))
          x = self;
        }
        R(instruction.a() - 1) = z;
        STORE(x)
      }

      case Op::GetItemConst: y = K(instruction.wide()); goto get_item;
      case Op::GetItem:
        y = C;
      get_item:
        x = B;
        if (y.is_int() && hot.items(vm, x, items)) {
          u64 index = u64(y.as_int() + (y.as_int() < 0 ? items.length : 0));
          if (LIKELY(index < items.length)) STORE(items.data[index])
        }
        WARM(get_item(vm, x, y))
        STORE(z)
      case Op::SetItem:
        x = B, y = C;
        if (y.is_int() && x.is_private(Kind::List)) {
          const List* list = hot.own<List>(x);
          u64 index = u64(y.as_int() + (y.as_int() < 0 ? list->length : 0));
          if (UNLIKELY(index >= list->length)) break;
          hot.own<Array>(list->storage)->items()[index] = A;
          NEXT
        }
        WARM(set_item(vm, x, y, A))
      NEXT

      BINARY(Add, quick_arithmetic) BINARY(Subtract, quick_arithmetic) BINARY(Multiply, quick_arithmetic)
          BINARY(Divide, quick_arithmetic) BINARY(FloorDivide, quick_division) BINARY(Modulo, quick_division)
              BINARY(And, quick_bitwise) BINARY(Or, quick_bitwise) BINARY(Xor, quick_bitwise)
                  BINARY(ShiftLeft, quick_shift) BINARY(ShiftRight, quick_shift) case Op::Power:
      case Op::PowerConst:
      warm_binary:
        WARM(try_builtin_operator(vm, hot.frame, hot.pc))
        STORE(z)

      case Op::Unary:
        x = B;
        if (UnaryOp(instruction.c()) != UnaryOp::Negative) break;
        if (x.is_tagged_float()) STORE(tag_float(-x.as_tagged_float()))
        if (!x.is_int() || x == small_int(MIN_SMALL_INT)) break;
        STORE(Value{-x.bits})
      case Op::Not:
        z = B;
        if (!z.is(Kind::Bool)) WARM(truth_of(vm, z))
        STORE(boolean(!z.as_bool()))
      case Op::Is: STORE(boolean((B == C) != bool(instruction.wide())))
      case Op::Contains:
      WARM(contains(vm, C, B)) STORE(boolean(z.as_bool() != bool(instruction.wide()))) case Op::Compare:
        x = B, y = C;
        count = quick_order(x, y, (u32(comparison_of(instruction.wide())) | 1) == u32(Comparison::NotEqual));
        if (LIKELY(count)) STORE(boolean(count & instruction.wide()))
        WARM(compare(vm, comparison_of(instruction.wide()), x, y))
        if (!z.is(Kind::Bool)) break;
        STORE(z)

      case Op::Jump: JUMP_IF(true)
      case Op::JumpIf:
        z = A;
        if (z.is_int()) JUMP_IF((z != small_int(0)) == bool(instruction.c()))
        if (!z.is(Kind::Bool) && !z.is_none()) WARM(truth_of(vm, z))
        JUMP_IF(z.payload() == instruction.c())
      case Op::JumpIfNone: JUMP_IF(A.is_none() == bool(instruction.c()))
      case Op::JumpIfIs: JUMP_IF((A == B) == bool(instruction.c()))
      case Op::JumpCompareConst: y = K(instruction.near_constant()); goto jump_compare;
      case Op::JumpCompare:
        y = B;
      jump_compare:
        x = A;
        count = quick_order(x, y, (u32(comparison_of(instruction.c())) | 1) == u32(Comparison::NotEqual));
        if (LIKELY(count)) JUMP_IF(count & instruction.c())
        WARM(compare(vm, comparison_of(instruction.c()), x, y))
        if (!z.is(Kind::Bool)) break;
        JUMP_IF(z.as_bool() == truth_wanted(instruction.c()))

      case Op::CallMethod:
      case Op::Call: {
        base = instruction.b(), count = instruction.c();
        x = R(base - 1);
        if (instruction.op() == Op::CallMethod && R(base).is_empty()) base++, count--;
        Use use = Use::Store;
        Value self = empty();
        if (UNLIKELY(x.is(Kind::Method))) {
          self = hot.view<Method>(x)->self, x = hot.view<Method>(x)->function;
          // The callee's register is given to `self` only once nothing can fail.
          if (!x.is(Kind::Function)) break;
        } else if (x.is(Kind::Class)) {
          if (!hot.is_current(vm, x)) break;
          self = x, use = Use::Initialize;
          x = hot.view<Class>(x)->initializer;
          if (x.is_none()) x = hot.view<Class>(self)->constructor, self = empty(), use = Use::Store;
        }
        if (x.is(Kind::Builtin)) {
          const Builtin* builtin = hot.view<Builtin>(x);
          if (count < builtin->fewest || count > builtin->most || !builtin->native) break;
          if (builtin->receiver != Kind::Empty && !accepts_receiver(builtin->receiver, R(base))) break;
          vm.frame = hot.frame, vm.pc = hot.pc;
          WARM(run_native(vm, {&R(base), count, REGISTER_STRIDE}, builtin->native))
          STORE(z)
        }
        if (!x.is(Kind::Function)) break;
        const Function* function = hot.view<Function>(x);
        if (!self.is_empty()) base--, count++;
        if (function->arity != count || !function->code.is_image() ||
            !hot.can_enter(vm, &R(base), function->frame_size))
          break;
        if (use == Use::Initialize) {
          count = hot.view<Class>(self)->slot_count;
          Instance* instance = allocate<Instance>(vm, Kind::Instance, count);
          if (!instance) break;
          instance->cls = self, instance->extra = small_int(0);
          NO_UNROLL
          for (u32 slot = 0; slot < count; slot++) instance->slots()[slot] = empty();
          R(i32(base) + OWNER_SLOT) = self = reference_to(vm, instance, Kind::Instance);
        }
        if (!self.is_empty()) R(base) = self;
        R(base - 1) = x;
        hot.enter(&R(base), base, {use, instruction.a()}, function->code.offset() + function->entry);
        return hot.has_fuel();
      }
      case Op::Return: {
        Link link = link_of(hot.frame);
        Use use = link.destination().use();
        z = A;
        if (link.pc() & PRIVATE_PC) break;
        if (UNLIKELY(use != Use::Store)) {
          if (use == Use::Initialize && z.is_none()) {
            z = R(OWNER_SLOT);
          } else if (use != Use::Operator || z == not_implemented()) {
            break;
          }
        }
        hot.leave(link);
        R(link.destination().target()) = z;
        return hot.has_fuel();
      }

      case Op::Yield: {
        Link link = link_of(hot.frame);
        x = R(OWNER_SLOT), z = B;
        if (link.destination().use() != Use::Next || link.pc() & PRIVATE_PC || !x.is_private()) break;
        if (hot.image_offset() >= hot.image_words) break;
        Generator* generator = hot.own<Generator>(x);
        generator->resume_at = u32(hot.image_offset());
        generator->state = Generator::Suspended, generator->live = u8(instruction.c());
        NO_UNROLL
        for (u32 index = 0; index < instruction.c(); index++) generator->registers()[index] = R(index);
        hot.leave(link);
        R(link.destination().target()) = z;
        instruction = hot.pc[-1];
        JUMP_IF(true)
      }
      case Op::NextPair:
      case Op::Next:
        base = instruction.b();
        x = R(base), y = R(base + 1);
        if (x.is_int()) {
          z = R(base + 2);
          bool more = i64(x.bits) > 0 ? i64(y.bits) < i64(z.bits) : i64(y.bits) > i64(z.bits);
          if (more) R(base + 1) = {y.bits + x.bits}, A = y;
          JUMP_IF(more)
        }
        if (hot.items(vm, x, items)) {
          bool more = u64(y.as_int()) < items.length;
          if (more) R(base + 1) = {y.bits + 2}, A = items.data[y.as_int()];
          JUMP_IF(more)
        }
        if (x.is_private(Kind::Generator)) {
          Generator* generator = hot.own<Generator>(x);
          base = hot.free_register();
          if (generator->state > Generator::Suspended || generator->resume_at & PRIVATE_PC) break;
          if (!hot.can_enter(vm, &R(base), generator->words - WORDS_OF<Generator>)) break;
          R(i32(base) + FUNCTION_SLOT) = generator->function, R(i32(base) + OWNER_SLOT) = x;
          hot.enter(&R(base), base, Destination(Use::Next, instruction.a()).resuming(), generator->resume_at);
          count = generator->live;
          NO_UNROLL
          for (u32 index = 0; index < count; index++) R(index) = generator->registers()[index];
          if (generator->state == Generator::Suspended) R(hot.pc[-1].a()) = none();
          generator->state = Generator::Running;
          return hot.has_fuel();
        }
        break;
      case Op::Unpack:
        if (!hot.items(vm, B, items) || items.length != instruction.c()) break;
        NO_UNROLL
        for (u32 index = 0; index < items.length; index++) R(instruction.a() + index) = items[index];
      NEXT

          case Op::BuildTuple: {
        Tuple* tuple = instruction.c() ? allocate<Tuple>(vm, Kind::Tuple, instruction.c()) : nullptr;
        if (!tuple) break;
        NO_UNROLL
        for (u32 index = 0; index < instruction.c(); index++) tuple->items()[index] = R(instruction.b() + index);
        STORE(reference_to(vm, tuple, Kind::Tuple))
      }
      case Op::ListAppend: {
        List* list = hot.own<List>(B);
        if (!B.is_private() || list->length == list->capacity) break;
        hot.own<Array>(list->storage)->items()[list->length++] = A;
        NEXT
      }
      default: break;
    }
    hot.store(vm);
    slow_step(vm);
    hot.reload(vm);
    return vm.status == Status::Running && hot.has_fuel();
  }
#undef R
#undef A
#undef B
#undef C
#undef K
#undef NEXT
#undef STORE
#undef JUMP_IF
#undef WARM
#undef BINARY
}

}  // namespace snek
