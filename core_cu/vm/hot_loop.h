// The interpreter's inner loop, inlined in each port.
//
// An instruction has up to three forms. The quick one is here, and calls no function: on the device a call anywhere in
// the loop would cost every instruction registers and spills. The warm one (warm_step.h) calls one function of the
// core and takes its result if it succeeds. Anything else, every failure included, goes to slow_step(), which starts
// the instruction afresh. All three count the same steps.
#pragma once

#include "objects/iteration.h"
#include "vm/call.h"
#include "vm/hot_calls.h"
#include "vm/warm_step.h"

namespace snek {

// How a block ended. Unless it Jumped, the instruction before the pc is still to be done, in that form.
enum class Exit : u32 { Jumped, Warm, WarmCall, Slow };

// Runs instructions up to and including the next that may jump, or just one.
template <bool ONE_STEP = false>
INLINE Exit run_block(Vm& vm, Hot& hot) {
#define R(index) at(hot.frame, i32(index))
#define A R(instruction.a())
#define B R(instruction.b())
#define C R(instruction.c())
#define K(distance) (Value{hot.word(distance)})
#define NEXT                           \
  {                                    \
    if (ONE_STEP) return Exit::Jumped; \
    continue;                          \
  }
#define STORE(value) \
  {                  \
    A = (value);     \
    NEXT             \
  }
#define JUMP_IF(condition)                       \
  {                                              \
    if (condition) hot.jump(instruction.jump()); \
    return Exit::Jumped;                         \
  }
#define JUMPED_IF(applied) return (applied) ? Exit::Jumped : Exit::Slow;
#define BINARY(name)                                                     \
  case Op::name##Const: y = K(instruction.wide()); goto name;            \
  case Op::name:                                                         \
    y = C;                                                               \
  name:                                                                  \
    x = B;                                                               \
    if (LIKELY(both_ints(x, y)) && BinaryOp::name != BinaryOp::Divide) { \
      if (LIKELY(integer_operation<BinaryOp::name>(x, y, z))) STORE(z)   \
      return Exit::Warm;                                                 \
    }                                                                    \
    if (LIKELY(mixed_operation<BinaryOp::name>(x, y, z))) STORE(z)       \
    goto binary_method;

  Instruction instruction = hot.fetch();
  for (Op op = instruction.op();; instruction = hot.fetch(), op = instruction.marked_op()) {
    Value x, y, z;
    Items items;
    Answer answer;
    const DictEntry* entry = nullptr;
    const u32* free_slot = nullptr;
    Key key;
    u32 base, count;
    Destination destination = Use::Store;
    switch (op) {
      case Op::Move: STORE(B)
      case Op::LoadConst: STORE(K(instruction.wide()))
      case Op::LoadInt: STORE(small_int(instruction.wide()))
      case Op::Unbind:
        NO_UNROLL
        for (u32 index = 0; index < instruction.c(); index++) R(instruction.a() + index) = empty();
        NEXT
      case Op::CheckBound:
        if (A.is_empty()) return Exit::Slow;
        NEXT

      case Op::LoadGlobal:
        z = K(instruction.wide() + 1);
        if (LIKELY(!(hot.window_limit & Hot::WROTE_NAMES && vm.written_names >> instruction.c() & 1) && !z.is_empty()))
          STORE(z)
        [[fallthrough]];
      case Op::StoreGlobal: x = hot.function()->globals, y = K(instruction.wide()); goto find_key;
      case Op::LoadRuntime:
        z = K(instruction.wide() + 1);
        if (z.is_empty()) return Exit::Slow;
        STORE(z)

      case Op::MakeCell:
        z = hot.allocate(vm, Kind::Cell, WORDS_OF<Cell>);
        if (z.is_empty()) return Exit::Slow;
        hot.own<Cell>(z)->value = A;
        STORE(z)
      case Op::LoadFree: x = hot.function()->cells()[instruction.b()]; goto load_cell;
      case Op::LoadCell:
        x = B;
      load_cell:
        z = hot.view<Cell>(x)->value;
        if (!hot.is_current(vm, x) || z.is_empty()) return Exit::Slow;
        STORE(z)
      case Op::StoreFree: x = hot.function()->cells()[instruction.b()]; goto store_cell;
      case Op::StoreCell:
        x = B;
      store_cell:
        if (!x.is_private()) return Exit::Slow;
        hot.own<Cell>(x)->value = A;
        NEXT

      case Op::LoadMethod:
      case Op::GetAttribute: {
        x = B, y = K(instruction.wide());
        const Instance* instance = hot.view<Instance>(x);
        bool loads_method = op == Op::LoadMethod, has_dict = false;
        Value cls;
        if (x.is(Kind::Instance) && hot.is_current(vm, x)) {
          cls = instance->cls, has_dict = !instance->extra.is_int();
        } else if (x.is(Kind::Class)) {
          z = hot.class_attribute(vm, x, y, instruction.c());
          if (z.is_empty()) return Exit::Warm;
          goto attribute;
        } else {
          cls = hot.header().type_of_kind[u32(x.kind())];
          if (cls.is_none()) return Exit::Warm;
        }
        z = hot.meaning(vm, cls, Class::PLAIN_GET, y, instruction.c());
        if (LIKELY(z.is(Kind::Slot) && x.is(Kind::Instance))) {
          z = instance->slots()[z.payload()];
          if (LIKELY(!z.is_empty())) goto attribute;
        } else if (z.is(Kind::Getter)) {
          if (loads_method) return Exit::Slow;
          base = hot.free_register() + 1, count = 0, destination = {Use::Store, instruction.a()};
          y = x, x = z.viewed_as(Kind::Function);
          goto call;
        } else if (z.is_empty()) {
          return Exit::Warm;
        }
        if (has_dict) {
          x = instance->extra;
          goto find_key;
        }
        if (z.is(Kind::Function) || (z.is(Kind::Builtin) && hot.view<Builtin>(z)->binds)) {
          if (!loads_method) return Exit::Warm;
          R(instruction.a() - 1) = z;
          STORE(x)
        }
        if (!Hot::is_attribute(z)) return Exit::Warm;
      }
      attribute:
        if (op != Op::LoadMethod) STORE(z)
        R(instruction.a() - 1) = z;
        STORE(empty())
      case Op::SetAttribute: {
        x = B;
        if (!x.is_private(Kind::Instance)) return Exit::Slow;
        Instance* instance = hot.own<Instance>(x);
        y = K(instruction.wide()), z = hot.meaning(vm, instance->cls, Class::PLAIN_SET, y, instruction.c());
        x = instance->extra;
        if (z == Hot::absent() && !x.is_int()) goto find_key;
        if (!z.is(Kind::Slot)) return Exit::Slow;
        Value& slot = instance->slots()[z.payload()];
        if (slot.is_empty() && z.payload() >= hot.view<Class>(instance->cls)->member_count) {
          if (!x.is_int()) goto find_key;
          instance->extra = log_assignment(x, z.payload());
        }
        slot = A;
        NEXT
      }

      case Op::GetItemConst: y = K(instruction.wide()); goto get_item;
      case Op::GetItem:
        y = C;
      get_item:
        x = B;
        if (y.is_int() && (hot.item_at(vm, x, y.as_int(), z) == YES || quick_deque_item(hot, x, y.as_int(), z)))
          STORE(z)
        goto find_key;
      case Op::SetItem:
        x = B, y = C;
        if (y.is_int() && x.is_private(Kind::List)) {
          const List* list = hot.own<List>(x);
          u64 index = u64(y.as_int() + (y.as_int() < 0 ? list->length : 0));
          if (UNLIKELY(index >= list->length)) return Exit::Slow;
          hot.own<Array>(list->storage)->items()[u32(index)] = A;
          NEXT
        }
        goto find_key;
      case Op::Contains:
        x = C, y = B;
        if (!hot.items(vm, x, items)) goto find_key;
        if (items.length > 64 || !(y.is_int() || y.is(Kind::Str))) return Exit::Warm;
        NO_UNROLL
        for (count = 0; count < items.length && (z = items[count]) != y; count++) {
          answer = y.is_int() ? z.is_int() ? NO : UNKNOWN : z.is(Kind::Str) ? hot.same_text(y, z) : UNKNOWN;
          if (answer == UNKNOWN) return Exit::Warm;
          if (answer == YES) break;
        }
        hot.spend(count);
        STORE(boolean((count < items.length) != bool(instruction.wide())))

      case Op::SetAdd:
        x = B, y = A;
        if (!x.is(Kind::Set)) return Exit::Slow;

      // One search of the dict or set x for the key y serves every instruction that needs one.
      find_key:
        x = hot.container_in(vm, x), key = {y, hot.hash_key(y)}, answer = UNKNOWN;
        if (x.is(Kind::Set) || x.is(Kind::FrozenSet)) {
          bool adds = op == Op::SetAdd || op == Op::CallMethod;
          if (key.hash != -1 && (adds || op == Op::Contains)) answer = quick_member(vm, hot, x, key, adds);
          if (answer != UNKNOWN && op == Op::SetAdd) NEXT
          if (answer != UNKNOWN && adds) STORE(none())
        } else if (key.hash != -1) {
          answer = hot.find_key(vm, x, key, entry, free_slot);
        }
        if (op == Op::SetItem && answer == NO && quick_insert(hot, x, {small_int(key.hash), y, A}, free_slot)) NEXT
        if (op == Op::Contains && answer != UNKNOWN) STORE(boolean(answer != u32(instruction.wide())))
        if (op == Op::CallMethod) {
          if (answer == UNKNOWN) return Exit::WarmCall;
          STORE(answer == YES ? entry->value : instruction.c() == 3 ? R(instruction.b() + 2) : none())
        }
        if (op == Op::LoadMethod && answer == NO && z.is(Kind::Function)) {
          x = B, R(instruction.a() - 1) = z;
          STORE(x)
        }
        if (answer != YES) return Exit::Warm;
        if (op != Op::SetItem && op != Op::StoreGlobal && op != Op::SetAttribute) {
          z = entry->value;
          goto attribute;
        }
        if (!x.is_private()) return Exit::Warm;
        if (hot.own<Dict>(x)->is_globals)
          vm.written_names |= u64(1) << name_bit(entry->hash.label() >> 1), hot.window_limit |= Hot::WROTE_NAMES;
        const_cast<DictEntry*>(entry)->value = A;
        NEXT

        BINARY(Add)
        BINARY(Subtract)
        BINARY(Multiply)
        BINARY(Divide)
        BINARY(FloorDivide)
        BINARY(Modulo)
        BINARY(And)
        BINARY(Or)
        BINARY(Xor)
        BINARY(ShiftLeft)
        BINARY(ShiftRight)

      binary_method:
        if (!x.is(Kind::Instance) || (op < Op::AddConst ? u32(instruction.wide()) : instruction.c())) return Exit::Warm;
        count = u32(Name::add_) + u32(op) - u32(op < Op::AddConst ? Op::Add : Op::AddConst);
        destination = {Use::Operator, instruction.a()};
      operator_method:
        z = quick_operator_method(vm, hot, x, y, Name(count));
        if (!z.is(Kind::Function)) return Exit::Warm;
        base = hot.free_register() + 1;
        if (!hot.can_enter(base + 1)) return Exit::Slow;
        R(base) = y;
        y = x, x = z, count = 1;
        goto call;

      case Op::Unary:
        x = B;
        if (UnaryOp(instruction.c()) != UnaryOp::Negative) return Exit::Slow;
        if (x.is_tagged_float()) STORE(tag_float(-x.as_tagged_float()))
        if (!x.is_int() || x == small_int(MIN_SMALL_INT)) return Exit::Slow;
        STORE(Value{-x.bits})
      case Op::Not:
        answer = hot.truth(vm, B);
        if (answer == UNKNOWN) return Exit::Warm;
        STORE(boolean(answer == NO))
      case Op::Is: STORE(boolean((B == C) != bool(instruction.wide())))

      case Op::Jump: JUMP_IF(true)
      case Op::JumpIf:
        answer = hot.truth(vm, A);
        if (answer == UNKNOWN) return Exit::Warm;
        JUMP_IF(answer == instruction.c())
      case Op::JumpIfNone: JUMP_IF(A.is_none() == bool(instruction.c()))
      case Op::JumpIfIs: JUMP_IF((A == B) == bool(instruction.c()))
      case Op::Compare: x = B, y = C, base = u32(instruction.wide()); goto compare;
      case Op::JumpCompareConst: x = A, y = K(instruction.near_constant()), base = instruction.c(); goto compare;
      case Op::JumpCompare:
        x = A, y = B, base = instruction.c();
      compare:
        count = quick_order(x, y);
        if (UNLIKELY(!count) && is_narrow_character(x) && is_narrow_character(y)) {
          count = order_of(x.offset(), y.offset());
        } else if (UNLIKELY(!count)) {
          if (x.is(Kind::Instance)) {
            count = u32(Name::lt_) + u32(comparison_of(base));
            destination = op == Op::Compare ? Destination(Use::Operator, instruction.a())
                                            : Destination(Use::Branch, 0, truth_wanted(base));
            goto operator_method;
          }
          bool of_equality = (u32(comparison_of(base)) | 1) == u32(Comparison::NotEqual);
          answer = of_equality && (x.is(Kind::Str) || x.is(Kind::Tuple)) ? hot.same_key(x, y) : UNKNOWN;
          if (answer == UNKNOWN) return Exit::Warm;
          count = answer == YES ? EQUAL : UNORDERED;
        }
        if (op == Op::Compare) STORE(boolean(count & base))
        JUMP_IF(count & base)

      case Op::CallKeywords:
      case Op::CallMethod:
      case Op::Call: {
        base = instruction.b(), count = instruction.c();
        x = R(base - 1), y = empty();
        if (op == Op::CallMethod && R(base).is_empty()) base++, count--;
        Use use = Use::Store;
        if (UNLIKELY(!x.is(Kind::Function))) {
          bool constructs = x.is(Kind::Class) && hot.is_current(vm, x);
          if (constructs) {
            const Class* cls = hot.view<Class>(x);
            if (cls->initializer.is(Kind::Function)) y = x, use = Use::Initialize;
            x = y.is_empty() ? cls->constructor : cls->initializer;
          }
          if (x.is(Kind::Method)) {
            y = hot.view<Method>(x)->self, x = hot.view<Method>(x)->function;
            if (!x.is(Kind::Function)) return op == Op::CallKeywords || constructs ? Exit::Slow : Exit::WarmCall;
          }
          if (x.is(Kind::Builtin) && op != Op::CallKeywords) {
            const Builtin* builtin = hot.view<Builtin>(x);
            Intrinsic intrinsic = Intrinsic(builtin->intrinsic);
            if (intrinsic == Intrinsic::None || count < builtin->fewest || count > builtin->most) return Exit::WarmCall;
            if ((intrinsic == Intrinsic::Get || intrinsic == Intrinsic::Add) && op == Op::CallMethod &&
                base == instruction.b()) {
              x = hot.container_in(vm, R(base)), y = R(base + 1);
              if (!x.is(builtin->receiver)) return Exit::WarmCall;
              goto find_key;
            }
            if (!quick_intrinsic(vm, hot, intrinsic, &R(base), count, z)) return Exit::WarmCall;
            STORE(z)
          }
          if (!x.is(Kind::Function)) return Exit::Slow;
        }
        if (UNLIKELY(op == Op::CallKeywords) &&
            !keywords_are_in_order(vm, hot, x, K(instruction.wide()), count + !y.is_empty()))
          return Exit::Slow;
        destination = {use, instruction.a()};
      }
      // Calls the Function x, with y for its self.
      call:
        JUMPED_IF(quick_call(vm, hot, x, y, base, count, destination))
      case Op::Return: JUMPED_IF(quick_return(hot, A))
      case Op::StartGenerator: JUMPED_IF(quick_start_generator(vm, hot, instruction.c()))
      case Op::FinishGenerator:
      case Op::Yield: JUMPED_IF(quick_yield(hot, op == Op::Yield ? B : A, instruction.c(), op != Op::Yield))
      case Op::Send:
        x = B, destination = {Use::Send, instruction.a()};
        if (!x.is_private(Kind::Generator) || !C.is_none()) return Exit::Slow;
      resume:
        JUMPED_IF(quick_resume(hot, x, destination))
      case Op::GetIterator:
        x = B;
        if (!x.is(Kind::Generator) || hot.view<Generator>(x)->cls != hot.header().types[u32(Type::Generator)])
          return Exit::Slow;
        STORE(x)

      case Op::OpenCursor:
        x = B, y = z = small_int(0);
        if (x.is(Kind::Range)) {
          const Range* range = hot.view<Range>(x);
          x = range->step, y = range->start, z = range->stop;
          constexpr u64 MIDDLE = u64(1) << 61;
          if (((x.bits + MIDDLE) | (y.bits + MIDDLE) | (z.bits + MIDDLE)) & (~(2 * MIDDLE - 1) | 1)) return Exit::Slow;
        } else if (!x.is(Kind::List) && !x.is(Kind::Tuple) && !x.is(Kind::Str) && !x.is(Kind::Iterator)) {
          if (!x.is(Kind::Generator) || hot.view<Generator>(x)->cls != hot.header().types[u32(Type::Generator)])
            return Exit::Slow;
        }
        R(instruction.a() + 1) = y, R(instruction.a() + 2) = z;
        STORE(x)
      case Op::NextPair:
      case Op::Next: {
        Value* cursor = &B;
        x = at(cursor, 0), y = at(cursor, 1);
        if (LIKELY(x.is_int())) {
          z = at(cursor, 2);
          if (i64(x.bits) > 0 ? i64(y.bits) >= i64(z.bits) : i64(y.bits) <= i64(z.bits)) JUMP_IF(false)
          at(cursor, 1) = {y.bits + x.bits}, A = y;
          JUMP_IF(true)
        }
        if (x.is_private(Kind::Generator)) {
          destination = {Use::Next, instruction.a()};
          goto resume;
        }
        if (is_dict_view(x)) {
          answer = x.is(Kind::DictItems) && op == Op::Next ? UNKNOWN : quick_entry(vm, hot, cursor, entry);
          if (answer == UNKNOWN) return Exit::Warm;
          if (answer == YES && x.is(Kind::DictItems)) {
            y = entry->key, z = entry->value;
            goto next_pair;
          }
          if (answer == YES) A = x.is(Kind::DictKeys) ? entry->key : entry->value;
          JUMP_IF(answer == YES)
        }
        if (!x.is_private(Kind::Iterator) || op == Op::Next) {
          answer = hot.item_at(vm, x, y.as_int(), z);
          if (answer == UNKNOWN) return Exit::Warm;
          if (answer == YES) at(cursor, 1) = {y.bits + 2}, A = z;
          JUMP_IF(answer == YES)
        }
        answer = quick_pair(vm, hot, hot.own<Iterator>(x), y, z);
        if (answer == UNKNOWN) return Exit::Warm;
        if (answer == NO) JUMP_IF(false)
      }
      next_pair:
        hot.jump(instruction.jump());
        base = hot.fetch().a();
        R(base) = y, R(base + 1) = z;
        return Exit::Jumped;
      case Op::Unpack:
        if (!hot.items(vm, B, items) || items.length != instruction.c()) return Exit::Slow;
        hot.load_registers(instruction.a(), items.data, items.length);
        NEXT

      case Op::BuildList:
      case Op::BuildTuple:
        count = instruction.c(), z = empty_tuple();
        if (count) z = hot.allocate(vm, op == Op::BuildList ? Kind::Array : Kind::Tuple, 1 + count);
        if (z.is_empty()) return Exit::Slow;
        hot.save_registers(hot.own<Tuple>(z)->items(), instruction.b(), count);
        if (op == Op::BuildTuple) STORE(z)
        x = hot.allocate(vm, Kind::List, WORDS_OF<List>);
        if (x.is_empty()) return Exit::Slow;
        hot.own<List>(x)->length = hot.own<List>(x)->capacity = count, hot.own<List>(x)->storage = z;
        STORE(x)
      case Op::ListAppend:
        if (!quick_append(vm, hot, B, A)) return Exit::Warm;
        NEXT

      case Op::BuildSlice:
        z = hot.allocate(vm, Kind::Slice, WORDS_OF<Slice>);
        if (z.is_empty()) return Exit::Slow;
        hot.save_registers(&hot.own<Slice>(z)->start, instruction.b(), 3);
        STORE(z)
      case Op::Format:
        if (instruction.wide() || !B.is(Kind::Str)) return Exit::Warm;
        STORE(B)

      case Op::PushHandling: z = vm.handling, vm.handling = B; STORE(z)
      case Op::PopHandling: vm.handling = A; NEXT
      case Op::JumpIfNotMatch:
        x = A, y = B;
        if (!x.is_private(Kind::Instance) || !y.is(Kind::Class) || !(hot.view<Class>(y)->flags & Class::EXCEPTION))
          return Exit::Slow;
        JUMP_IF(!hot.inherits(hot.own<Instance>(x)->cls, y))

      case Op::PowerConst:
        x = B;
        if (K(instruction.wide()) != small_int(2)) return Exit::Warm;
        if (x.is_int() ? integer_arithmetic<BinaryOp::Multiply>(x, x, z) : mixed_operation<BinaryOp::Multiply>(x, x, z))
          STORE(z)
        [[fallthrough]];
      case Op::Power:
      case Op::BuildString:
      case Op::DeleteItem: return Exit::Warm;
      default:
        if (u32(op) < Instruction::JOIN) return Exit::Slow;
        hot.pc--;
        return Exit::Jumped;
    }
  }
#undef R
#undef A
#undef B
#undef C
#undef K
#undef NEXT
#undef STORE
#undef JUMP_IF
#undef JUMPED_IF
#undef BINARY
}

// Does the instruction that a block left undone. Returns whether the interpreter is still running.
INLINE bool finish_block(Vm& vm, Hot& hot, Exit exit) {
  if (exit != Exit::Slow) {
    hot.store_fuel(vm);
    i32 distance = warm_step(vm, hot, exit == Exit::WarmCall);
    if (LIKELY(distance != NOT_WARM)) {
      hot.pc += u32(distance);
      hot.load_fuel(vm);
      return true;
    }
  }
  hot.store(vm);
  slow_step(vm);
  hot.reload(vm);
  return vm.status == Status::Running;
}

}  // namespace snek
