// Type feedback for the compiled tier: runs a lane an instruction at a time, and records what each one met and did.
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "bytecode/operands.h"
#include "compiled/specialized.h"
#include "objects/arrays/numpy.h"
#include "objects/classes/class.h"
#include "objects/classes/protocol.h"
#include "ports/cpython/functions.h"
#include "runtime/ranks.h"
#include "vm/dispatch.h"
#include "vm/frames/depth.h"

namespace snek {

// What compiled code could check about a value. pysnek/_jit/analysis/feedback.py explains the fields.
struct Shape {
  static constexpr u32 MAX_PARTS = 3;

  Kind kind = Kind::Signal;
  bool is_image = false;
  u32 variant = 0;
  u64 identity = 0;
  u32 part_count = 0;
  Kind parts[MAX_PARTS] = {};

  void add_part(Kind part) { parts[part_count++] = part; }
  bool operator==(const Shape& other) const {
    return kind == other.kind && is_image == other.is_image && variant == other.variant && identity == other.identity &&
           std::equal(parts, parts + part_count, other.parts, other.parts + other.part_count);
  }
};

static u64 if_in_image(Value value) { return value.is_image() ? value.bits : 0; }

static u64 identity_of_callee(const Vm& vm, Value callee) {
  return if_in_image(callee.is(Kind::Function) ? view<Function>(vm, callee)->code : callee);
}

static Shape shape_of_instance(const Vm& vm, Value value) {
  const Instance* instance = read<Instance>(vm, value);
  bool has_payload = view<Class>(vm, instance->cls)->flags & Class::HAS_PAYLOAD;
  bool is_module = instance->cls == vm.type(Type::Module);
  Shape shape = {Kind::Instance, value.is_image(), !instance->extra.is_int(),
                 if_in_image(is_module ? value : instance->cls)};
  shape.add_part(has_payload ? instance->slots()[0].kind() : Kind::Empty);
  if (arrays::Typed typed(vm, value); typed.is_scalar(vm))
    shape.add_part(is_real(typed.type) ? Kind::Float : typed.slot(arrays::SCALAR_VALUE).kind());
  return shape;
}

// Adds what is needed to reach an element of a NumPy array, if that is what is subscripted. `key` is Empty if constant.
static void note_subscript(const Vm& vm, Value container, Value key, Shape& of_container, Shape& of_key) {
  arrays::Typed array(vm, container);
  if (!array.is_array() || of_container.part_count != 1 || !array.slot(arrays::NDARRAY_DATA).is(Kind::ByteArray))
    return;
  Value shape = array.slot(arrays::NDARRAY_SHAPE);
  of_container.add_part(Kind(array.type));
  of_container.add_part(Kind(shape.is(Kind::Tuple) ? tuple_items(vm, shape).length : 0));
  if (!key.is(Kind::Tuple) || tuple_items(vm, key).length > Shape::MAX_PARTS) return;
  for (Value index : tuple_items(vm, key)) {
    bool is_int64 = arrays::Typed(vm, index).type == arrays::Element::Int64 && index_in_scalar(vm, index).is_int();
    of_key.add_part(index.is_int() || is_int64 ? index.kind() : Kind::Signal);
  }
}

static bool is_plain_text(const Vm& vm, Value text) {
  return !view<Str>(vm, text)->wide && !view<Str>(vm, text)->is_prefix();
}

static Shape shape_of_value(const Vm& vm, Value value) {
  Shape shape = {value.kind(), value.is_image()};
  if (value.is(Kind::Instance)) return shape_of_instance(vm, value);
  if (value.is(Kind::Function) || value.is(Kind::Builtin) || value.is(Kind::Class))
    shape.identity = identity_of_callee(vm, value);
  if (value.is(Kind::Str)) shape.variant = view<Str>(vm, value)->length >= Str::SHORTEST_PREFIX;
  if (value.is(Kind::Generator)) shape.identity = identity_of_callee(vm, view<Generator>(vm, value)->function);
  if (value.is(Kind::Method)) {
    Value function = view<Method>(vm, value)->function;
    if (function.is(Kind::Function) || function.is(Kind::Builtin)) shape.identity = identity_of_callee(vm, function);
    shape.variant = u32(view<Method>(vm, value)->self.kind());
  }
  if (value.is(Kind::Iterator)) {
    const Iterator* iterator = read<Iterator>(vm, value);
    u32 count = smaller(iterator->cursor_count, Shape::MAX_PARTS);
    shape.variant = iterator->variant;
    for (u32 index = 0; index < count; index++) {
      Value source = iterator->cursors()[index].source;
      bool is_simple = iterator->cursor_count == count && !(source.is(Kind::Str) && !is_plain_text(vm, source));
      shape.add_part(is_simple ? source.kind() : Kind::Signal);
    }
  }
  return shape;
}

// Whether it is an int from 0 up to 2**128, which compiled code can keep in registers.
static bool is_wide(const Vm& vm, Value value) {
  if (!value.is(Kind::BigInt)) return value.is_int() && value.as_int() >= 0;
  return !view<BigInt>(vm, value)->negative && view<BigInt>(vm, value)->length <= 4;
}

// Whether compiled code can apply the operator to them without a call that counts steps.
static bool are_wide(const Vm& vm, Operands operands) {
  u32 no_flags = 0;
  const Heap heap(const_cast<Vm&>(vm), vm.heap, vm.image, no_flags);
  u128 left = 0, right = 0, result = 0;
  if (!try_widen(heap, operands.left, left) || !try_widen(heap, operands.right, right)) return false;
  switch (BinaryOp(operands.op)) {
    case BinaryOp::Multiply: return wide_operation<BinaryOp::Multiply>(left, right, result);
    case BinaryOp::FloorDivide: return !(right >> 64);
    case BinaryOp::Modulo: return !(right >> 64) || wide_operation<BinaryOp::Modulo>(left, right, result);
    default:
      return right < 128 || (operands.op != u32(BinaryOp::ShiftLeft) && operands.op != u32(BinaryOp::ShiftRight));
  }
}

constexpr u32 MAX_OPERANDS = 5, MAX_OBSERVATIONS = 48, NO_NODE = ~0u;

struct Observation {
  Shape operands[MAX_OPERANDS];
  u32 next = NO_NODE;
  Kind result = Kind::Signal;
  bool was_slow = false, made_tail_call = false, fits_wide = false;
  i32 depth_change = 0;
  u64 return_to = 0;  // the ReturnAddress of the frame that was entered or left
  u64 count = 0;

  bool is_like(const Observation& other) const {
    return next == other.next && result == other.result && was_slow == other.was_slow && return_to == other.return_to &&
           fits_wide == other.fits_wide && made_tail_call == other.made_tail_call &&
           depth_change == other.depth_change && std::equal(operands, operands + MAX_OPERANDS, other.operands);
  }
};

// A function as it runs when called from one place. A function that recurses has one context, with no caller.
struct Context {
  u32 caller;  // a node
  Value code;
};

// An instruction in a context.
struct Node {
  u32 context, pc;
  std::vector<Observation> observations;
  std::vector<u32> registers;  // where paths join: the one label that each has always had, or MIXED
};

class Recorder {
 public:
  static constexpr u32 MIXED = 1;

  // Returns the steps that it took.
  u64 run(Vm& vm) {
    i64 before = vm.steps();
    refuel(vm);
    for (u32 turn = 0; turn < 1 << 12 && can_run(vm); turn++) step(vm);
    return u64(vm.steps() - before);
  }

  void begin_task() { stack_.clear(), copy_count_ = 0; }

  std::vector<Context> contexts;
  std::vector<Node> nodes;
  std::set<u64> copied;
  u64 written_names = 0;
  u32 window_words = 0;
  bool had_finalizers = false;

 private:
  u32 context_for(u32 caller, Value code) {
    auto key = std::pair(recursive_.count(code.bits) ? NO_NODE : caller, code.bits);
    if (auto known = context_numbers_.find(key); known != context_numbers_.end()) return known->second;
    for (u32 node = key.first; node != NO_NODE; node = contexts[nodes[node].context].caller) {
      const Context& outer = contexts[nodes[node].context];
      bool repeats = outer.code == code && outer.caller != NO_NODE && nodes[outer.caller].pc == nodes[caller].pc;
      if (repeats) return recursive_.insert(code.bits), context_for(NO_NODE, code);
    }
    contexts.push_back({key.first, code});
    return context_numbers_[key] = u32(contexts.size() - 1);
  }

  // The node that the task is about to run. `caller` is the one that it has just run, if any.
  u32 locate(Vm& vm, u32 caller) {
    if (vm.status != Status::Running) return NO_NODE;
    size_t depth = size_t(frame_depth(vm));
    Value code = function_of(vm, vm.frame)->code;
    bool is_call = depth == stack_.size();
    stack_.resize(depth + 1, NO_NODE);
    if (!code.is_image()) return stack_[depth] = NO_NODE;
    if (stack_[depth] == NO_NODE || contexts[stack_[depth]].code != code)
      stack_[depth] = context_for(is_call ? caller : NO_NODE, code);
    u32 pc = save_pc(vm);
    auto [place, is_new] = node_numbers_.try_emplace(u64(stack_[depth]) << 32 | pc, u32(nodes.size()));
    if (is_new) nodes.push_back({stack_[depth], pc, {}, {}});
    return place->second;
  }

  static void note_operands(Vm& vm, Observation& seen) {
    Instruction instruction = *vm.pc;
    OpcodeInfo info = info_of(instruction.op());
    u32 count = 0;
    for (auto [role, operand] :
         {std::pair(info.a, instruction.a()), {info.b, instruction.b()}, {info.c, instruction.c()}}) {
      if (!is_read(role) || role == Role::InMany || instruction.op() == Op::Move) continue;
      RegisterRange range = registers_of(role, operand, instruction);
      if (role == Role::InOutThree || (role == Role::InCall && at(vm.frame, i32(range.first)).is(Kind::Function)))
        range.count = 1 + (instruction.op() == Op::CallMethod);
      for (u32 index = 0; index < range.count && count < MAX_OPERANDS; index++)
        seen.operands[count++] = shape_of_value(vm, at(vm.frame, i32(range.first + index)));
    }
    if (Op op = instruction.op(); op == Op::GetItem || op == Op::GetItemConst || op == Op::SetItem) {
      Value key = op == Op::GetItemConst ? empty() : at(vm.frame, i32(instruction.c()));
      Shape* shapes = seen.operands + (op == Op::SetItem);
      note_subscript(vm, at(vm.frame, i32(instruction.b())), key, shapes[0], shapes[1]);
    }
    if (instruction.op() != Op::CallSpread) return;
    for (u32 index : {1, 2}) {
      Value spread = at(vm.frame, i32(instruction.b() + index - 1));
      bool is_sized = spread.is(Kind::Tuple) || spread.is(Kind::List) || spread.is(Kind::Dict);
      seen.operands[index] = {spread.kind(), spread.is_image(), is_sized ? u32(length_of(vm, spread).as_int()) : 0};
    }
  }

  static void note_registers(Vm& vm, Node& node) {
    bool is_new = node.registers.empty();
    node.registers.resize(function_of(vm, vm.frame)->frame_size);
    for (size_t index = 0; index < node.registers.size(); index++) {
      Value value = at(vm.frame, i32(index));
      u32 label = u32(value.kind()) << 8 | u32(value.is_private()) << 1, &known = node.registers[index];
      known = is_new || known == label ? label : (known ^ label) == 2 ? known & label : MIXED;
    }
  }

  void note_changes(const Vm& vm) {
    written_names |= vm.written_names, had_finalizers |= has_finalizers(vm);
    window_words = larger(window_words, u32(words_between(vm.window, vm.window_limit)));
    if (vm.copy_count == copy_count_) return;
    copy_count_ = vm.copy_count;
    const Array* table = view<Array>(vm, vm.copies);
    for (u32 index = 0; index < table->length() / 2 && copy_count_ < 1024; index++) {
      CopyEntry entry = copy_entries(table)[index];
      u32 offset = u32(entry.original.as_int());
      if (!entry.copy.is_empty())
        copied.insert(reference(reinterpret_cast<const Object*>(vm.image + offset)->kind(), Space::Image, offset).bits);
    }
  }

  // Clearing the window beforehand keeps a first call from looking like a slow one.
  static void clear_window(Vm& vm) {
    Value* limit = std::min(above(registers_top(vm), 48), above(vm.window, WINDOW_WORDS));
    for (; vm.window_limit < limit; vm.window_limit += REGISTER_STRIDE) *vm.window_limit = small_int(0);
  }

  void step(Vm& vm) {
    u32 number = has_overlays(vm) || !vm.checkpoints.is_none() ? NO_NODE : locate(vm, NO_NODE);
    Observation seen;
    Instruction instruction = *vm.pc;
    i32 depth = frame_depth(vm);
    i64 steps = vm.steps();
    u64 own_address = at(vm.frame, RETURN_SLOT).bits;
    if (number != NO_NODE) {
      note_operands(vm, seen);
      if (number != previous_ + 1 || instruction.bits & Instruction::JOIN || !nodes[number].registers.empty())
        note_registers(vm, nodes[number]);
    }
    bool has_wide_operands = is_binary_operator(instruction.op()) && are_wide(vm, operands_at(vm, vm.frame, vm.pc + 1));
    clear_window(vm);
    vm.pending.callee = none();
    HotState hot;
    hot.image = vm.image, hot.heap = vm.heap;
    hot.reload(vm);
    Exit exit = run_block<true>(vm, hot);
    if (exit != Exit::Jumped) finish_block(vm, hot, exit);
    hot.store(vm);
    if ((previous_ = number) == NO_NODE) return;
    seen.next = locate(vm, number), seen.was_slow = exit != Exit::Jumped, seen.depth_change = frame_depth(vm) - depth;
    seen.made_tail_call = !vm.pending.callee.is_none();
    if (vm.status == Status::NeedsMemory || (seen.next == number && vm.steps() == steps)) return;
    if (seen.depth_change) seen.return_to = seen.depth_change < 0 ? own_address : at(vm.frame, RETURN_SLOT).bits;
    if (!seen.depth_change && seen.next != NO_NODE && info_of(instruction.op()).a == Role::Out)
      seen.result = at(vm.frame, i32(instruction.a())).kind();
    seen.fits_wide = has_wide_operands && seen.result != Kind::Signal && vm.steps() == steps + 1 &&
                     is_wide(vm, at(vm.frame, i32(instruction.a())));
    add(nodes[number].observations, seen);
    note_changes(vm);
  }

  static void add(std::vector<Observation>& known, Observation seen) {
    for (bool is_plain : {false, true}) {
      // An instruction that has met too many kinds of operands keeps only its outcomes.
      if (is_plain) std::fill_n(seen.operands, MAX_OPERANDS, Shape()), seen.was_slow = true, seen.result = Kind::Signal;
      for (Observation& other : known) {
        if (other.is_like(seen)) return void(other.count++);
      }
      if (known.size() < MAX_OBSERVATIONS * (1 + is_plain)) return seen.count = 1, known.push_back(seen);
    }
  }

  std::map<std::pair<u32, u64>, u32> context_numbers_;
  std::unordered_map<u64, u32> node_numbers_;
  std::set<u64> recursive_;
  std::vector<u32> stack_;  // the context of each frame
  u32 copy_count_ = 0, previous_ = NO_NODE;
};

static Recorder* recorder_in(PyObject* capsule) {
  return static_cast<Recorder*>(PyCapsule_GetPointer(capsule, "recorder"));
}

PyObject* new_recorder(PyObject*, PyObject*) {
  return PyCapsule_New(new Recorder, "recorder", [](PyObject* dropped) { delete recorder_in(dropped); });
}

PyObject* record_slice(PyObject*, PyObject* args) {
  PyObject* capsule;
  unsigned long long address;
  Recorder* recorder = PyArg_ParseTuple(args, "OK", &capsule, &address) ? recorder_in(capsule) : nullptr;
  if (!recorder) return nullptr;
  Job& job = *reinterpret_cast<Job*>(address);
  {
    GilRelease without_gil;
    Vm vm;
    resume_lane(vm, job, 0);
    for (u64 deadline = nanoseconds() + job.slice.duration; nanoseconds() < deadline;) {
      if (vm.status == Status::Idle) {
        if (job.queue.next >= job.queue.end) break;
        start_task(vm, job, job.queue.next++), recorder->begin_task();
      }
      serve_lane(vm, job);
      if (is_waiting(vm, job)) break;
      if (can_run(vm)) job.slice.counts.steps += recorder->run(vm);
    }
    suspend_lane(vm, job, 0);
  }
  return PyLong_FromUnsignedLongLong(job.slice.counts.steps);
}

template <class Items, class Convert>
static PyObject* list_of(const Items& items, Convert convert) {
  Reference list(PyList_New(0));
  for (const auto& item : items) {
    Reference converted(list ? convert(item) : nullptr);
    if (!converted || PyList_Append(list.get(), converted.get()) < 0) return nullptr;
  }
  return list.release();
}

static PyObject* describe(const Observation& seen) {
  auto describe_shape = [](Shape shape) {
    return Py_BuildValue("iiIKN", int(shape.kind), int(shape.is_image), shape.variant, shape.identity,
                         PyBytes_FromStringAndSize(reinterpret_cast<const char*>(shape.parts), shape.part_count));
  };
  return Py_BuildValue("NiiiiiiKK", list_of(seen.operands, describe_shape), i32(seen.next), int(seen.result),
                       int(seen.was_slow), int(seen.made_tail_call), int(seen.fits_wide), seen.depth_change,
                       seen.return_to, seen.count);
}

PyObject* read_recorder(PyObject*, PyObject* args) {
  PyObject* capsule;
  Recorder* recorder = PyArg_ParseTuple(args, "O", &capsule) ? recorder_in(capsule) : nullptr;
  if (!recorder) return nullptr;
  auto describe_context = [](Context context) { return Py_BuildValue("iK", i32(context.caller), context.code.bits); };
  auto describe_label = [](u32 label) {
    return label == Recorder::MIXED ? Py_NewRef(Py_None) : Py_BuildValue("Ii", label >> 8, int(label >> 1 & 1));
  };
  auto describe_node = [&](const Node& node) {
    return Py_BuildValue("IINN", node.context, node.pc, list_of(node.observations, describe),
                         list_of(node.registers, describe_label));
  };
  return Py_BuildValue("NNNKIN", list_of(recorder->contexts, describe_context), list_of(recorder->nodes, describe_node),
                       list_of(recorder->copied, PyLong_FromUnsignedLongLong), recorder->written_names,
                       recorder->window_words, PyBool_FromLong(recorder->had_finalizers));
}

}  // namespace snek
