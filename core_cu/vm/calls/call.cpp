// Dispatches a call by the kind of its callee: a function, a builtin, a method, a class or any other object.
#include "vm/calls/call.h"

#include "objects/classes/class.h"
#include "objects/containers/dict.h"

namespace snek {

// A call whose arguments may be added to without touching the caller's registers.
struct Invocation : Call {
  static constexpr u32 ROOM = 6;
  Value local[ROOM];
  bool is_slow_to_replay = false;
  Special special = Special::None;  // what the callee is, if it stands for a builtin

  // The arguments become `first` followed by those from `kept` on.
  FN Value put_first(Vm& vm, Value first, u32 kept) {
    u32 count = args.count + 1 - kept;
    if (has_spare_slot && !kept) {
      args = {args.first - 1, count, 1}, has_spare_slot = false;
      return *const_cast<Value*>(args.first) = first, none();
    }
    has_spare_slot = false, is_slow_to_replay |= count >= FEW_ITEMS;
    Value* moved = count <= ROOM ? local : NEED(allocate_scratch<Value>(vm, count));
    NO_UNROLL
    for (u32 index = count - 1; index > 0; index--) moved[index] = args[index - 1 + kept];
    moved[0] = first;
    args = {moved, count, 1};
    return none();
  }
  INLINE Value prepend(Vm& vm, Value first) { return put_first(vm, first, 0); }

  // Turns the call into one of a prelude function, with the callee as its first argument.
  FN Value redirect(Vm& vm, Name helper) {
    CHECK(prepend(vm, callee));
    return callee = TRY(runtime_global(vm, helper));
  }

  FN void take_pending(const Vm& vm) {
    for (u32 index = 0; index < PendingCall::MOST; index++) local[index] = vm.pending.arguments[index];
    callee = vm.pending.callee, args = {local, vm.pending.count, 1}, keyword_names = empty_tuple();
    has_spare_slot = false;
  }
  INLINE bool has_keywords() const { return keyword_names != empty_tuple(); }
};

static FN Value refuse_arguments(Vm& vm, const Builtin* builtin, const Invocation& call) {
  Value name = builtin->name;
  if (builtin->owner.is(Kind::Class))
    name = TRY(format_message(vm, "%s.%s", read<Class>(vm, builtin->owner)->name, name));
  if (call.has_keywords()) return raise_error(vm, Type::TypeError, "%s() takes no keyword arguments", name);
  u32 self = builtin->binds && builtin->owner.is(Kind::Class);
  if (call.args.count < self) return raise_error(vm, Type::TypeError, "unbound method %s() needs an argument", name);
  u32 given = call.args.count - self, min_args = builtin->min_args - self, max_args = builtin->max_args - self;
  if (given >= min_args && (given <= max_args || builtin->max_args == MANY)) {
    Value culprit = call.args.count ? call.args[call.args.count - 1] : none();
    return raise_error(vm, Type::TypeError, "bad argument type for %s(): '%t'", name, culprit);
  }
  if (min_args == max_args && max_args <= 1) {
    return raise_error(vm, Type::TypeError, "%s() takes %z (%d given)", name,
                       max_args ? "exactly one argument" : "no arguments", given);
  }
  u32 bound = given < min_args ? min_args : max_args;
  Value count = TRY(format_message(vm, "%z%d argument%z",
                                   min_args == max_args ? ""
                                   : given < min_args   ? "at least "
                                                        : "at most ",
                                   bound, bound == 1 ? "" : "s"));
  return raise_error(vm, Type::TypeError, "%s expected %s, got %d", builtin->name, count, given);
}

static FN Value try_native(Vm& vm, const Builtin* builtin, Invocation& call) {
  Args args = call.args;
  if (!builtin->native || call.has_keywords() || args.count < builtin->min_args) return defer();
  if (args.count > builtin->max_args && builtin->max_args != MANY) return defer();
  if (UNLIKELY(has_overlays(vm))) CHECK(flatten_arguments(vm, args, builtin->native));
  if (builtin->receiver == Kind::Empty || accepts_receiver(builtin->receiver, args[0])) {
    return run_native(vm, args, builtin->native);
  }
  Value self = args[0], payload = unwrap_subclass(vm, self);
  if (!accepts_receiver(builtin->receiver, payload)) {
    return raise_error(vm, Type::TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%t' object",
                       builtin->name, read<Class>(vm, builtin->owner)->name, self);
  }
  CHECK(call.put_first(vm, payload, 1));
  Value result = run_native(vm, call.args, builtin->native);
  const_cast<Value*>(call.args.first)[0] = self;
  return result;
}

// Turns the call into call_converted(builtin, position, conversion, *args) of the prelude, or defers.
static FN Value request_conversion(Vm& vm, Invocation& call) {
  Value culprit = vm.pending.arguments[0], conversion = vm.pending.arguments[1];
  for (u32 index = call.args.count; index--;) {
    if (call.args[index] != culprit) continue;
    CHECK(call.prepend(vm, conversion));
    CHECK(call.prepend(vm, small_int(index)));
    return call.redirect(vm, Name::call_converted);
  }
  return defer();
}

// Whether the Python body would only raise an error about the number of arguments. A builtin words that error
// differently from a Python function.
static FN bool has_wrong_arity(const Vm& vm, const Builtin* builtin, u32 count) {
  const Function* body = read<Function>(vm, builtin->body);
  if (!builtin->native || body->arity > builtin->max_args) return false;
  if (view<Code>(vm, body->code)->positional_only_count != body->arity) return false;
  u32 optional = body->defaults.is_none() ? 0 : view<Tuple>(vm, body->defaults)->length();
  return count > builtin->max_args || (count < builtin->min_args && count + optional < body->arity);
}

// Returns the Function that is this method of an Instance, or Empty. __len__ stands in for a missing __bool__, and then
// `method` is changed.
static FN Value find_direct_method(Vm& vm, Value subject, Special& method) {
  if (!subject.is(Kind::Instance)) return empty();
  Name name = method == Special::Bool   ? Name::bool_
              : method == Special::Len  ? Name::len_
              : method == Special::Hash ? Name::hash_
              : method == Special::Str  ? Name::str_
              : method == Special::Repr ? Name::repr_
              : method == Special::Abs  ? Name::abs_
                                        : Name::next_;
  Value cls = class_of(vm, subject), found = find_in_class(vm, cls, vm.name(name));
  if (method == Special::Bool && found.is_empty()) {
    method = Special::Len, found = find_in_class(vm, cls, vm.name(Name::len_));
  } else if (method == Special::Str && found == find_in_class(vm, vm.type(Type::Object), vm.name(name))) {
    found = find_in_class(vm, cls, vm.name(Name::repr_));
  }
  return found.is(Kind::Function) ? found : empty();
}

FN Value call_for_truth(Vm& vm, Value subject, Destination destination) {
  Special method = Special::Bool;
  Value direct = find_direct_method(vm, subject, method);
  if (direct.is_empty()) return call_runtime(vm, Name::truth_by_protocol, subject);
  return enter_function(vm, {direct, {&subject, 1, 1}, empty_tuple()}, destination.checked_as(method), none());
}

// Turns the call into one of the builtin's Python body, or of the argument's special method that the body would call.
static FN void choose_body(Vm& vm, const Builtin* builtin, Invocation& call) {
  Special method = call.args.count == 1 && !call.has_keywords() ? builtin->special : Special::None;
  Value direct = method == Special::None ? empty() : find_direct_method(vm, call.args[0], method);
  call.callee = direct.is_empty() ? builtin->body : direct;
  call.special = direct.is_empty() ? Special::None : method;
}

// Each of these gives the result, or Empty if it has turned the call into another.
static FN Value call_builtin(Vm& vm, Invocation& call) {
  const Builtin* builtin = read<Builtin>(vm, call.callee);
  i64 fuel = vm.fuel;
  bool is_long = !vm.checkpoints.is_none();
  if (UNLIKELY(is_long)) {
    bool can_pause = table_traits[builtin->native >> 8] & CAN_PAUSE && !call.is_slow_to_replay;
    set_pace(vm, can_pause ? Pace::Checkpointed : Pace::Uninterrupted);
  }
  Value result = vm.has_deferred && !is_long ? defer() : try_native(vm, builtin, call);
  vm.has_deferred = false;
  if (UNLIKELY(is_long)) set_pace(vm, Pace::Uninterrupted);
  if (result == signalling(Signal::TailCall)) {
    if (!vm.pending.callee.is_empty()) {
      call.take_pending(vm);
      return empty();
    }
    result = request_conversion(vm, call);
    if (!result.failed()) result = empty();
  }
  if (result != defer()) return result;
  if (builtin->body.is_none() || has_wrong_arity(vm, builtin, call.args.count))
    return refuse_arguments(vm, builtin, call);
  vm.fuel = fuel;
  choose_body(vm, builtin, call);
  return empty();
}

static FN Value call_class(Vm& vm, Invocation& call, Destination& destination, Value& owner) {
  Value cls = call.callee;
  if (!read<Class>(vm, cls)->constructor.is_none()) {
    call.callee = read<Class>(vm, cls)->constructor;
    return empty();
  }
  if (read<Class>(vm, cls)->table.is_none()) CHECK(prepare_class(vm, cls));
  const Class* object = read<Class>(vm, cls);
  if (object->flags & Class::PLAIN_EXCEPTION && !call.has_keywords()) {
    return new_exception(vm, cls, TRY(make_tuple(vm, call.args.first, call.args.count, call.args.stride)));
  }
  if (object->initializer.is(Kind::Bool) && call.args.count == 0) return new_instance(vm, cls);
  bool wraps_dict = object->initializer.is(Kind::ClassMethod);
  if ((wraps_dict || object->initializer.is(Kind::Function)) && destination.continuation() == Continuation::Store) {
    owner = TRY(new_instance(vm, cls, wraps_dict ? TRY(new_dict(vm)) : empty()));
    destination = Destination(Continuation::Initialize, destination.target());
    call.callee = object->initializer.viewed_as(Kind::Function);
    CHECK(call.prepend(vm, owner));
    return empty();
  }
  return defer();
}

static FN Value call_object(Vm& vm, Invocation& call) {
  Value method = find_special(vm, call.callee, Name::call_);
  if (method.is_empty()) return raise_error(vm, Type::TypeError, "'%t' object is not callable", call.callee);
  if (binds_self(vm, method)) {
    CHECK(call.prepend(vm, call.callee));
    call.callee = method;
  } else {
    CHECK(call.prepend(vm, vm.name(Name::call_)));
    CHECK(call.redirect(vm, Name::call_instance));
  }
  return empty();
}

// `resumes` says that the callee comes from a native's tail call, where calling a generator means resuming it.
static FN Value run(Vm& vm, Invocation& call, Destination destination, bool resumes) {
  constexpr u32 MAX_REDIRECTIONS = 1000;
  Value owner = none();
  for (u32 redirections = 0; redirections < MAX_REDIRECTIONS; redirections++) {
    Value callee = call.callee, result = defer();
    if (callee.is(Kind::Function)) return enter_function(vm, call, destination.checked_as(call.special), owner);
    if (callee.is(Kind::Generator) && resumes) {
      return resume_generator(vm, callee, call.args[0], call.args.count > 1, destination);
    }
    resumes = callee.is(Kind::Builtin);
    if (callee.is(Kind::Builtin)) {
      result = call_builtin(vm, call);
    } else if (callee.is(Kind::Method)) {
      CHECK(call.prepend(vm, view<Method>(vm, callee)->self));
      call.callee = view<Method>(vm, callee)->function;
      continue;
    } else if (callee.is(Kind::Class)) {
      result = call_class(vm, call, destination, owner);
    }
    if (result == defer()) result = call_object(vm, call);
    if (result.is_empty()) continue;
    if (result.failed()) return result == error() && absorb_stop_iteration(vm, destination) ? none() : result;
    deliver(vm, result, destination);
    return none();
  }
  return raise_error(vm, Type::RecursionError, "maximum recursion depth exceeded");
}

FN Value spread_arguments(Vm& vm, Value sequence, Value keywords, Call& call) {
  if (!sequence.is(Kind::List)) sequence = TRY(kind_argument(vm, sequence, Kind::Tuple));
  if (!keywords.is_none()) keywords = TRY(flatten(vm, TRY(kind_argument(vm, keywords, Kind::Dict))));
  Items positional = items_of(vm, TRY(flatten(vm, sequence)));
  u32 keyword_count = keywords.is_none() ? 0 : read<Dict>(vm, keywords)->count;
  CHECK(charge(vm, positional.length + keyword_count));
  CHECK(expect_unbroken_work(vm, 16 * u64(keyword_count)));
  Value* values =
      own<Array>(vm, TRY(allocate_unset(vm, Kind::Array, 1 + u64(positional.length) + keyword_count)))->items() + 1;
  CHECK(copy_many(vm, values, positional.data, positional.length));
  forbid_pauses(vm);
  call.args = {values, positional.length + keyword_count, 1}, call.has_spare_slot = true;
  if (keyword_count == 0) return none();
  Tuple* names = NEED(allocate<Tuple>(vm, Kind::Tuple, keyword_count));
  u32 index = 0;
  for (const DictEntry& entry : entries_of(vm, keywords)) {
    if (entry.key.is_empty()) continue;
    Value name = unwrap_subclass(vm, entry.key);
    if (!name.is(Kind::Str)) return raise_error(vm, Type::TypeError, "keywords must be strings");
    names->items()[index] = name, values[positional.length + index++] = entry.value;
  }
  return call.keyword_names = reference_to(vm, names, Kind::Tuple);
}

FN Value call_native_in_place(Vm& vm, Value callee, Args args) {
  Value self = args.count ? args[0] : none();
  if (callee.is(Kind::Method)) {
    self = view<Method>(vm, callee)->self, callee = view<Method>(vm, callee)->function;
    args.first -= args.stride, args.count++;
  }
  const Builtin* builtin = view<Builtin>(vm, callee);
  if (!callee.is(Kind::Builtin) || !can_call_natively(builtin, args.count)) return defer();
  if (!accepts_receiver(builtin->receiver, self) &&
      !accepts_receiver(builtin->receiver, self = unwrap_subclass(vm, self)))
    return defer();
  Value* first = const_cast<Value*>(args.first);
  Value covered = args.count ? *first : self;
  if (covered != self) *first = self;
  Value result = UNLIKELY(has_overlays(vm)) ? flatten_arguments(vm, args, builtin->native) : none();
  if (LIKELY(!result.failed())) result = run_native(vm, args, builtin->native);
  if (UNLIKELY(result.failed()) && args.count) *first = covered;
  return result;
}

FN Value invoke(Vm& vm, Call call, Destination destination) {
  Invocation invocation;
  static_cast<Call&>(invocation) = call;
  return run(vm, invocation, destination, false);
}

FN Value invoke_pending(Vm& vm, Destination destination) {
  Invocation invocation;
  invocation.take_pending(vm);
  if (invocation.callee.is_empty()) {
    return raise_error(vm, Type::TypeError, "'%t' object cannot be used here", invocation.local[0]);
  }
  return run(vm, invocation, destination, false);
}

FN Value call_runtime(Vm& vm, Name helper, Value a, Value b, Value c, Value d) {
  return tail_call(vm, TRY(runtime_global(vm, helper)), a, b, c, d);
}

FN Value call_special(Vm& vm, Name method, Value self, Value a, Value b) {
  Value found = find_special(vm, self, method);
  if (found.is_empty() || found.is_none()) return empty();
  if (binds_self(vm, found)) return tail_call(vm, found, self, a, b);
  return call_runtime(vm, Name::call_instance, self, vm.name(method), a, b);
}

}  // namespace snek
