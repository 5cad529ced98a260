#include "vm/finalizers/reachability.h"

#include "memory/copy_on_write/copies.h"
#include "objects/classes/class.h"
#include "vm/finalizers/finalizers.h"

namespace snek {

// An object on the stack takes at least two words of the heap, and a sorted one takes two plus an item of a list. So
// the marks, the stack and the sorted list fit in the unused half, and the rest is used for liveness analysis.
FN Marker::Marker(Vm& vm, Mode mode) : vm_(vm), mode_(mode) {
  u64* scratch = other_half(vm) + 1;
  u32 bitmap_words = vm.top / 64 + 1;
  restart_if_moved(vm, vm.checkpoints.is_none() || scratch[-1] == stamp());
  marks_ = reinterpret_cast<u32*>(scratch), chosen_ = reinterpret_cast<u32*>(scratch + bitmap_words);
  sorted_ = reinterpret_cast<Value*>(scratch + 2 * bitmap_words);
  stack_ = reinterpret_cast<Place*>(sorted_ + vm.top / 3 + 1);
  spare_ = reinterpret_cast<u64*>(stack_ + vm.top / 2 + 1);
  end_ = other_half(vm) + half_block_words(capacity_of(vm, vm.size_class));
}

// The unused half is not saved with a heap. Its first word tells whether it still holds this search.
FN u64 Marker::stamp() const {
  return (vm_.seed + vm_.task + 1) * 0x9e3779b97f4a7c15 + u64(vm_.steps()) * 0x10001 + vm_.top;
}

FN void Marker::clear() {
  *other_half(vm_) = stamp();
  fill_words(marks_, 0, reinterpret_cast<u64*>(sorted_) - reinterpret_cast<u64*>(marks_));
}

FN bool Marker::is_root(WaitingFrame frame, u32 index, const Value& held) {
  if (!held.is_private()) return false;
  bool is_variable = index < variable_registers(frame.code, view<Tuple>(vm_, frame.code->local_names));
  if (is_variable ? mode_ != Mode::Scrub : is_marked(held)) return true;
  if (spare_ + liveness_scratch_words(frame.code) > end_ || is_live(vm_, frame, index, spare_)) return true;
  if (!is_variable) return false;
  if (!is_surely_written(vm_, frame, index, spare_)) const_cast<Value&>(held) = small_int(0);
  return true;
}

FN bool Marker::is_traced(const Object* object, u32 word) {
  if (object->kind() != Kind::Generator || word < WORDS_OF<Generator>) return true;
  const Generator* generator = static_cast<const Generator*>(object);
  u32 index = word - WORDS_OF<Generator>;
  if (generator->state > Generator::Suspended || index >= generator->live) return false;
  const Code* code = view<Code>(vm_, view<Function>(vm_, generator->function)->code);
  u32 place = u32(restore_pc(vm_, generator->function, generator->resume_at) - instructions_of(code)) - 1;
  return is_root({code, place, false}, index, generator->registers()[index]);
}

INLINE u32 visible_size(const Object* object) {
  switch (object->kind()) {
    case Kind::Array:
    case Kind::SetTable: return 0;
    case Kind::Tuple: return object->words;
    case Kind::List:
    case Kind::Dict:
    case Kind::Set:
    case Kind::FrozenSet: return 4 + static_cast<const Counted*>(object)->count;
    default: return 4;
  }
}

FN void Marker::enter(Value value) {
  // The table of private copies is a root in the other modes. In this one, follow only the copies that the data
  // reaches.
  if (mode_ == Mode::Data && value.is_image() && may_have_copy(vm_, value))
    value = find_copy(view<Array>(vm_, vm_.copies), value.offset())->copy;
  if (is_marked(value)) return;
  set(marks_, value);
  const Object* object = view<Object>(vm_, value);
  if (!wanted_.is_none() && value.is(Kind::Instance) && is_subclass(vm_, class_of(vm_, value), wanted_))
    set(chosen_, value);
  Traced traced = traced_words(object);
  if (traced.first >= traced.end) return;
  if (mode_ == Mode::Data && (object->kind() == Kind::Class || object->kind() == Kind::Function)) return;
  work_ += visible_size(object);
  stack_[depth_++] = {value.offset(), traced.first};
}

FN Value Marker::mark_entered() {
  auto visit_next = [&] {
    if (!depth_) return none();
    Place& place = stack_[depth_ - 1];
    const Value* words = reinterpret_cast<const Value*>(vm_.heap + place.offset);
    const Object* object = reinterpret_cast<const Object*>(words);
    Traced traced = traced_words(object);
    u32 word = place.next_word, stop = smaller(traced.end, word + 16);
    NO_UNROLL
    while (word < stop && !(words[word].is_reference() && is_traced(object, word))) word += traced.step;
    if (word < traced.end) {
      place.next_word = word < stop ? word + traced.step : word;
      if (word < stop) enter(words[word]);
      return keep_going();
    }
    Value finished = reference(object->kind(), Space::Private, place.offset);
    if (test(chosen_, finished)) sorted_[sorted_count_++] = finished;
    return depth_--, keep_going();
  };
  return run_iterations(vm_, 0, 2, visit_next, *this);
}

FN void Marker::enter_roots() {
  const Value roots[] = {vm_.handling, vm_.copies, vm_.classes};
  NO_UNROLL
  for (Value root : roots) enter(root);
  for (u32 index = 0; index < vm_.root_count; index++) enter(vm_.root_stack[index]);
  FrameWalk walk(vm_);
  bool will_repeat = false;
  do {
    const Code* code = code_in(vm_, walk);
    WaitingFrame frame = {code, u32(next_instruction(vm_, walk) - instructions_of(code)) - 1, will_repeat};
    Destination destination = walk.return_address(vm_).destination();
    enter(walk[FUNCTION_SLOT]);
    if (destination.resumed() || destination.continuation() == Continuation::Initialize) enter(walk[OWNER_SLOT]);
    NO_UNROLL
    for (u32 index = 0; index < code->frame_size; index++) {
      if (is_root(frame, index, walk[i32(index)])) enter(walk[i32(index)]);
    }
    will_repeat = destination.continuation() == Continuation::Repeat;
    work_ += 16;
  } while (walk.go_to_caller(vm_));
}

FN Value Marker::sort_unmarked(Items objects) {
  CHECK(for_each_range(vm_, objects.length, 1, [&](u32 first, u32 stop) {
    for (Value object : Items{objects.data + first, stop - first}) {
      if (needs_finalizing(vm_, object) && !is_marked(object)) set(chosen_, object);
    }
  }));
  auto mark_one = [&](u32 index) {
    Value object = objects[objects.length - 1 - index];
    return was_unmarked(object) ? (enter(object), mark_entered()) : none();
  };
  return for_each_index(vm_, objects.length, mark_one, *this);
}

}  // namespace snek
