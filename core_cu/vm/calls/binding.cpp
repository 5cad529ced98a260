// Makes functions, and binds a call's arguments to their parameters.
#include "objects/containers/dict.h"
#include "vm/calls/call.h"

namespace snek {

FN Value new_function(Vm& vm, Value code, Value globals) {
  const Code* body = view<Code>(vm, code);
  u32 cell_count = view<Tuple>(vm, body->free_names)->length();
  Function* function = NEED(allocate<Function>(vm, Kind::Function, cell_count));
  bool simple =
      !body->keyword_only_count && !(body->flags & (Code::VAR_POSITIONAL | Code::VAR_KEYWORDS | Code::SPILLS));
  function->entry = body->entry(), function->frame_size = body->frame_size;
  function->arity = simple ? body->positional_count : Function::NOT_SIMPLE;
  function->code = code, function->globals = globals;
  function->defaults = function->keyword_defaults = function->attributes = none();
  for (u32 index = 0; index < cell_count; index++) function->cells()[index] = none();
  return reference_to(vm, function, Kind::Function);
}

struct Binder {
  const Function* function;
  const Code* code;
  Value* variables;  // registers, or the items of an Array
  u32 stride;
  u32 given;  // positional arguments

  INLINE Value& operator[](u32 index) const { return variables[size_t(index) * stride]; }
  INLINE u32 named_count() const { return code->positional_count + code->keyword_only_count; }
  INLINE Value name(const Vm& vm, u32 index) const { return tuple_items(vm, code->local_names)[index]; }
  INLINE u32 default_count(const Vm& vm) const {
    return function->defaults.is_none() ? 0 : view<Tuple>(vm, function->defaults)->length();
  }
};

static FN Value refuse_surplus(Vm& vm, const Binder& binder) {
  u32 max_args = binder.code->positional_count, min_args = max_args - smaller(max_args, binder.default_count(vm));
  Value takes =
      TRY(min_args == max_args ? format_message(vm, "%d positional argument%z", max_args, max_args == 1 ? "" : "s")
                               : format_message(vm, "from %d to %d positional arguments", min_args, max_args));
  u32 keywords = 0;
  for (u32 index = max_args; index < binder.named_count(); index++) keywords += !binder[index].is_empty();
  Value given =
      TRY(keywords ? format_message(vm, "%d positional argument%z (and %d keyword-only argument%z) were", binder.given,
                                    binder.given == 1 ? "" : "s", keywords, keywords == 1 ? "" : "s")
                   : format_message(vm, "%d %z", binder.given, binder.given == 1 ? "was" : "were"));
  return raise_error(vm, Type::TypeError, "%s() takes %s but %s given", binder.code->qualname, takes, given);
}

static FN Value refuse_missing(Vm& vm, const Binder& binder, u32 first, u32 end, const char* kind) {
  u32 count = 0, listed = 0;
  for (u32 index = first; index < end; index++) count += binder[index].is_empty();
  TextBuilder names(vm);
  names.put(count == 1 ? ": " : "s: ");
  NO_UNROLL
  for (u32 index = first; index < end; index++) {
    if (!binder[index].is_empty()) continue;
    if (listed++) names.put(listed < count ? ", " : count == 2 ? " and " : ", and ");
    names.put('\'');
    names.put(text_of(vm, binder.name(vm, index)));
    names.put('\'');
  }
  Value list = TRY(names.finish());
  return raise_error(vm, Type::TypeError, "%s() missing %d required %z argument%s", binder.code->qualname, count, kind,
                     list);
}

// `surplus` is the Dict for **kwargs, or None.
static FN Value bind_keyword(Vm& vm, const Binder& binder, Value name, Value value, Value surplus) {
  u32 index = 0;
  while (index < binder.named_count() && !str_equal(vm, binder.name(vm, index), name)) index++;
  if (index >= binder.code->positional_only_count && index < binder.named_count()) {
    if (!binder[index].is_empty()) {
      return raise_error(vm, Type::TypeError, "%s() got multiple values for argument '%s'", binder.code->qualname,
                         name);
    }
    return binder[index] = value;
  }
  if (!surplus.is_none()) return dict_set(vm, surplus, name, value);
  const char* problem = index < binder.named_count() ? "some positional-only arguments passed as keyword arguments:"
                                                     : "an unexpected keyword argument";
  return raise_error(vm, Type::TypeError, "%s() got %z '%s'", binder.code->qualname, problem, name);
}

static FN Value bind_defaults(Vm& vm, const Binder& binder) {
  u32 positional = binder.code->positional_count, defaults = binder.default_count(vm);
  bool missing = false;
  NO_UNROLL
  for (u32 index = binder.given; index < positional; index++) {
    if (!binder[index].is_empty()) continue;
    if (index + defaults < positional) {
      missing = true;
    } else {
      binder[index] = tuple_items(vm, binder.function->defaults)[index + defaults - positional];
    }
  }
  if (missing) return refuse_missing(vm, binder, 0, positional, "positional");
  NO_UNROLL
  for (u32 index = positional; index < binder.named_count(); index++) {
    Value& parameter = binder[index];
    if (parameter.is_empty() && binder.function->keyword_defaults.is(Kind::Dict)) {
      parameter = dict_get_name(vm, binder.function->keyword_defaults, binder.name(vm, index));
    }
    missing |= parameter.is_empty();
  }
  return missing ? refuse_missing(vm, binder, positional, binder.named_count(), "keyword-only") : none();
}

static FN Value bind(Vm& vm, const Call& call, const Function* function, Value* frame) {
  Items names = tuple_items(vm, call.keyword_names);
  Binder binder = {function, view<Code>(vm, function->code), frame, REGISTER_STRIDE, call.args.count - names.length};
  if (UNLIKELY(binder.code->flags & Code::SPILLS)) {
    u32 count = view<Tuple>(vm, binder.code->local_names)->length();
    CHECK(charge(vm, count / 8));
    Value spilled = at(frame, SPILL_REGISTER) = TRY(new_array(vm, count, empty()));
    binder.variables = own<Array>(vm, spilled)->items(), binder.stride = 1;
  }
  u32 taken = smaller(binder.given, u32(binder.code->positional_count)), next = binder.named_count();
  NO_UNROLL
  for (u32 index = 0; index < next; index++) binder[index] = index < taken ? call.args[index] : empty();
  if (binder.code->flags & Code::VAR_POSITIONAL) {
    binder[next++] = TRY(make_tuple(vm, call.args.from(taken).first, binder.given - taken, call.args.stride));
  }
  Value surplus = none();
  if (binder.code->flags & Code::VAR_KEYWORDS) binder[next] = surplus = TRY(new_dict(vm));
  NO_UNROLL
  for (u32 index = 0; index < names.length; index++) {
    CHECK(bind_keyword(vm, binder, names[index], call.args[binder.given + index], surplus));
  }
  if (binder.given > taken && !(binder.code->flags & Code::VAR_POSITIONAL)) return refuse_surplus(vm, binder);
  return bind_defaults(vm, binder);
}

FN Value enter_function(Vm& vm, const Call& call, Destination destination, Value owner) {
  Value callee = call.callee;
  const Function* function = read<Function>(vm, callee);
  bool exact = function->arity == call.args.count && function->arity != Function::NOT_SIMPLE &&
               call.keyword_names == empty_tuple();
  if (!exact && function->keyword_defaults.is(Kind::Function)) {
    function = read<Function>(vm, callee = function->keyword_defaults);
  }
  Value* frame;
  CHECK(place_frame(vm, function->frame_size, frame));
  if (exact) {
    NO_UNROLL
    for (u32 index = 0; index < call.args.count; index++) at(frame, index) = call.args[index];
  } else {
    CHECK(bind(vm, call, function, frame));
  }
  push_frame(vm, frame, callee, destination, owner, view<Instruction>(vm, function->code) + function->entry);
  return none();
}

}  // namespace snek
