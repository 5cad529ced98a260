"""Calls of builtins. The commonest natives are done in line, if their arguments are of the simplest kinds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pysnek import _core
from pysnek._base.shared import (
    MANY,
    NEEDS_FRAMES,
    TYPE_DEQUE,
    TYPE_TYPE,
    ClassFlag,
    Continuation,
    DestinationBits,
    IteratorBits,
    IteratorVariant,
    Kind,
)
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import EMPTY, NONE, ZERO, Inapplicable, kind_name, require, small_int
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, classes, cursors, frames, numbers, tables

UNSEEN = Shape(Kind.SIGNAL, False, 0, None)
_ITERATOR_TYPES = {
    Kind.LIST: "ListIterator",
    Kind.TUPLE: "TupleIterator",
    Kind.STR: "StrIterator",
    Kind.BYTES: "BytesIterator",
    Kind.RANGE: "RangeIterator",
}


class Argument(NamedTuple):
    value: Value
    shape: Shape = UNSEEN


Inline = Callable[..., Value]  # takes the step, the observation and each Argument
_INLINE: dict[str, tuple[Inline, range]] = {}


def inline(name: str, fewest: int = 1, most: int | None = None) -> Callable[[Inline], Inline]:
    def add(function: Inline) -> Inline:
        _INLINE[name] = function, range(fewest, (most or fewest) + 1)
        return function

    return add


def native_name(step: Step, builtin: Ref) -> str:
    number = step.reader.number(step.assume_unchanged(builtin), "Builtin.native")
    return _core.native_name(number) if number else ""


def call_inline(step: Step, seen: Observation, builtin: Ref, arguments: Sequence[Argument]) -> Value:
    require(seen.result != Kind.BOXED_FLOAT)
    function, counts = _INLINE.get(native_name(step, builtin), (None, range(0)))
    if function is None or len(arguments) not in counts:
        raise Inapplicable
    return function(step, seen, *arguments)


def accepts(step: Step, builtin: Ref, count: int) -> bool:
    """Whether the builtin has a native for this many arguments."""
    native, fewest, most = (
        step.reader.number(builtin, f"Builtin.{name}") for name in ("native", "min_args", "max_args")
    )
    return bool(native) and fewest <= count and (count <= most or most == MANY)


def _receiver(step: Step, kind: int, argument: Argument) -> Value:
    value, shape = argument
    if shape.kind == Kind.INSTANCE != kind:
        instance, cls = classes.expect_instance(step, value, shape)
        require(classes.flags_of(step, cls) & ClassFlag.HAS_PAYLOAD)
        value = step.new(f"{step.view(instance, 'Instance')}.item(0)")
    if kind in (Kind.INT, Kind.FLOAT) and step.kind(value) != kind:
        step.guard(f"{step.tagged(value)}.{'is_integer' if kind == Kind.INT else 'is_float'}()")
    else:
        step.expect_kind(value, kind)
    return value


def _native_call(step: Step, builtin: Ref, arguments: Sequence[Argument]) -> str:
    require(step.reader.number(step.assume_unchanged(builtin), "Builtin.intrinsic") != NEEDS_FRAMES)
    values = [argument.value for argument in arguments]
    if (kind := step.reader.number(builtin, "Builtin.receiver")) != Kind.EMPTY:
        values[0] = _receiver(step, kind, arguments[0])
    return f"call_native({step.reader.number(builtin, 'Builtin.native')}, {step.arguments(values)})"


def call_native(step: Step, builtin: Ref, arguments: Sequence[Argument]) -> Value:
    require(accepts(step, builtin, len(arguments)))
    return step.call_core(_native_call(step, builtin, arguments), has_effects=True)


def body_code(step: Step, builtin: Ref) -> Ref | None:
    body = step.reader.value(step.assume_unchanged(builtin), "Builtin.body")
    return step.reader.value(body, "Function.code") if body.kind == Kind.FUNCTION else None


def enter_body(
    step: Step, seen: Observation, builtin: Ref, arguments: Sequence[Argument], wanted: int, keywords: binding.Keywords
) -> None:
    """Calls the builtin's native if it has one for such a call, and its Python body if that defers."""
    require(seen.next is not None and seen.next.code.ref is body_code(step, builtin))
    body = step.reader.value(builtin, "Builtin.body")
    values = [argument.value for argument in arguments]
    if keywords or not accepts(step, builtin, len(arguments)):
        return binding.enter(step, seen, step.constant(body), values, wanted, keywords)
    assert seen.next is not None
    require(
        not seen.made_tail_call
        or DestinationBits.CONTINUATION.of(wanted) != Continuation.STORE
        or step.instruction.op[:4] != "Call"
    )
    binding.check_room(step, seen, seen.next.code, wanted)
    call = _native_call(step, builtin, arguments)
    step.call_or_defer(call, wanted, lambda: binding.enter(step, seen, step.constant(body), values, wanted))


@inline("len")
def length(step: Step, _: Observation, sized: Argument) -> Value:
    if sized.value.form is Form.VIRTUAL and sized.value.facts.kind == Kind.TUPLE:
        return small_int(len(sized.value.items))
    if sized.shape.identity is step.reader.header("types", TYPE_DEQUE):
        deque, _cls = classes.expect_instance(step, *sized)
        step.expect_kind(count := step.new(f"{step.view(deque, 'Instance')}.item(DEQUE_COUNT)"), Kind.INT)
        return count
    value, kind = classes.container(step, *sized)
    if kind in (Kind.TUPLE, Kind.LIST):
        return step.load(f"small_int({frames.sequence_header(step, value, kind)}.length)", None, Kind.INT)
    require(kind in (Kind.STR, Kind.BYTES, Kind.BYTE_ARRAY, Kind.DICT, Kind.SET, Kind.FROZEN_SET))
    return step.new(f"small_int({step.field(value, 'Counted.count')} & MAX_TEXT_LENGTH)", Kind.INT)


def _extreme(step: Step, operator: str, arguments: Sequence[Argument]) -> Value:
    kinds = {argument.shape.kind for argument in arguments}
    require(kinds <= {Kind.INT, Kind.FLOAT})
    for value, shape in arguments:
        step.expect_kind(value, shape.kind)
    best, *others = (argument.value for argument in arguments)
    if kinds == {Kind.INT}:
        for other in others:
            ours, theirs = best.expression, other.expression
            best = step.new(f"i64({theirs}.bits) {operator} i64({ours}.bits) ? {theirs} : {ours}", Kind.INT)
        return best
    ours = numbers.double_of(step, best)
    for other in others:
        theirs = numbers.double_of(step, other)
        condition = f"{theirs} {operator} {ours}"
        if kinds != {Kind.FLOAT}:
            best = step.new(f"{condition} ? {step.tagged(other)} : {step.tagged(best)}")
        ours = (number := step.double(f"{condition} ? {theirs} : {ours}")).expression
    return number if kinds == {Kind.FLOAT} else best


inline("min", 2, 4)(lambda step, _, *arguments: _extreme(step, "<", arguments))
inline("max", 2, 4)(lambda step, _, *arguments: _extreme(step, ">", arguments))


def _number(step: Step, argument: Argument) -> Value:
    require(argument.shape.kind in (Kind.INT, Kind.FLOAT))
    step.expect_kind(argument.value, argument.shape.kind)
    return argument.value


def _integer(step: Step, argument: Argument) -> Value:
    require(argument.shape.kind == Kind.INT)
    return _number(step, argument)


@inline("abs")
def _absolute(step: Step, seen: Observation, number: Argument) -> Value:
    if step.kind(_number(step, number)) == Kind.FLOAT:
        return step.double(f"fabs({step.as_double(number.value)})")
    return numbers.attempt(step, seen, f"try_absolute({number.value.expression}, {{}})")


@inline("float")
def _float(step: Step, seen: Observation, source: Argument) -> Value:
    if source.shape.kind != Kind.STR:
        return step.double(numbers.double_of(step, _number(step, source)))
    require(not seen.was_slow)
    step.expect_kind(source.value, Kind.STR)
    result = step.new(None, Kind.FLOAT)
    step.guard(f"try_parse_infinity(heap, {source.value.expression}, {result.expression})")
    return result


def _rounding(function: str) -> Inline:
    def round_off(step: Step, seen: Observation, number: Argument) -> Value:
        if step.kind(_number(step, number)) == Kind.INT:
            return number.value
        return numbers.attempt(step, seen, f"try_int_from({function}({step.as_double(number.value)}), {{}})")

    return round_off


for _name, _function in ("int", ""), ("_math.floor", "floor"), ("_math.ceil", "ceil"), ("round", "rint"):
    inline(_name)(_rounding(_function))


@inline("_math.sqrt")
def _square_root(step: Step, _: Observation, number: Argument) -> Value:
    step.guard(f"{(operand := numbers.double_of(step, _number(step, number)))} >= 0")
    return step.double(f"sqrt({operand})")


def _real_function(call: str) -> Inline:
    def evaluate(step: Step, seen: Observation, *arguments: Argument) -> Value:
        require(seen.result == Kind.FLOAT)
        result = step.double(call.format(*(numbers.double_of(step, _number(step, argument)) for argument in arguments)))
        numbers.expect_finite(step, result)
        return numbers.checked_if_ever_boxed(step, result)

    return evaluate


for _name in "exp", "log", "log2", "log10", "sin", "cos", "tan", "tanh", "asin", "acos":
    inline(f"_math.{_name}")(_real_function(f"CORE(real_{_name})({{}})"))
inline("_math.atan")(_real_function("CORE(real_atan2)({}, 1)"))
inline("_math.atan2", 2)(_real_function("CORE(real_atan2)({}, {})"))
inline("_math.pow", 2)(_real_function("CORE(real_power)({}, {})"))
inline("_math.fabs")(_real_function("fabs({})"))


@inline("_math.isfinite")
def _is_finite(step: Step, _: Observation, number: Argument) -> Value:
    operand = numbers.double_of(step, _number(step, number))
    return step.truth(f"{operand} - {operand} == 0")


def _draw(step: Step, call: str, kind: int) -> Value:
    """It fails if the task has yet to give the generator its own stream."""
    step.guard(f"!({(drawn := step.new(None, kind)).expression} = {call}).failed()")
    step.note_effect()
    return drawn


def _draw_below(step: Step, generator: Argument, count: str) -> str:
    return _draw(step, f"CORE(draw_below)(vm, {step.tagged(generator.value)}, {count})", Kind.INT).expression


@inline("_random.random")
def _random(step: Step, _: Observation, generator: Argument) -> Value:
    return _draw(step, f"CORE(draw_fraction)(vm, {step.tagged(generator.value)}, false)", Kind.FLOAT)


@inline("_random.uniform", 3)
def _uniform(step: Step, _: Observation, generator: Argument, *bounds: Argument) -> Value:
    low, high = (numbers.double_of(step, _number(step, bound)) for bound in bounds)
    step.guard(f"is_everyday({low}) && is_everyday({high})")
    drawn = _draw(step, f"CORE(draw_fraction)(vm, {step.tagged(generator.value)}, true)", Kind.FLOAT)
    step.state.learn(result := step.double(f"{low} + ({high} - {low}) * {step.as_double(drawn)}"), is_taggable=True)
    return result


def _in_range(extra: int) -> Inline:
    def draw(step: Step, _: Observation, generator: Argument, *bounds: Argument) -> Value:
        start, stop = [ZERO.expression, *(_integer(step, bound).expression for bound in bounds)][-2:]
        count = f"i64(u64({stop}.as_int() - {start}.as_int()) + {extra})"
        return step.new(f"Value{{{start}.bits + {_draw_below(step, generator, count)}.bits}}", Kind.INT)

    return draw


inline("_random.randrange", 2, 3)(_in_range(0))
inline("_random.randint", 3)(_in_range(1))


@inline("_random.choice", 2)
def _choice(step: Step, _: Observation, generator: Argument, source: Argument) -> Value:
    require(source.shape.kind in (Kind.LIST, Kind.TUPLE))
    header = frames.sequence_header(step, *classes.container(step, *source))
    return step.new(f"{header}.items.item({_draw_below(step, generator, header + '.length')}.as_int())")


def _special_method(step: Step, value: Argument, name: str) -> Ref | None:
    found = classes.look_up(step, classes.expect_class(step, *value), name)
    require(found.kind in (Kind.SIGNAL, Kind.FUNCTION))
    return found if found.kind == Kind.FUNCTION else None


@inline("special", 2)
def _special(step: Step, _: Observation, value: Argument, name: Argument) -> Value:
    step.expect_identity(name.value, known := step.argument_constant(1, Kind.STR))
    method = _special_method(step, value, step.reader.text(known))
    return NONE if method is None else step.virtual(Kind.METHOD, [step.constant(method), value.value])


@inline("class_lookup", 2, 3)
def _class_lookup(step: Step, _: Observation, cls: Argument, name: Argument, default: Argument | None = None) -> Value:
    step.expect_identity(cls.value, owner := classes.identity_of(cls.shape, Kind.CLASS))
    step.expect_identity(name.value, known := step.argument_constant(1, Kind.STR))
    if (found := classes.search(step, classes.ancestors(step, owner), step.reader.text(known))) is None:
        return NONE if default is None else default.value
    require(found.kind in (Kind.FUNCTION, Kind.BUILTIN))
    return step.constant(found)


def _own_attribute(step: Step, owner: Argument, name: Argument) -> Value:
    """Or Empty, if the instance lacks it. Its class must have no such attribute, and no __getattr__."""
    step.expect_identity(name.value, known := step.argument_constant(1, Kind.STR))
    (instance, cls), text = classes.expect_instance(step, *owner), step.reader.text(known)
    require(classes.flags_of(step, cls) & ClassFlag.PLAIN_GET)
    require(classes.special_method(step, cls, "__getattr__") is None)
    require(classes.search(step, classes.ancestors(step, cls), text) is None)
    require((found := classes.look_up(step, cls, text)).kind in (Kind.SLOT, Kind.SIGNAL))
    extra = classes.load_extra(step, instance)
    step.expect_kind(extra, Kind.DICT if owner.shape.has_dict else Kind.INT)
    if owner.shape.has_dict:
        return tables.get_key(step, step.current(extra, Kind.DICT), name.value, Shape(Kind.STR, True, 0, None))
    slot = classes.slot_number(step, found)
    return EMPTY if slot is None else classes.load_slot(step, instance, slot)


@inline("getattr", 3)
def _attribute_or_default(step: Step, _: Observation, owner: Argument, name: Argument, default: Argument) -> Value:
    found = step.tagged(_own_attribute(step, owner, name))
    return step.new(f"{found}.is_empty() ? {step.tagged(default.value)} : {found}")


@inline("hasattr", 2)
def _has_attribute(step: Step, _: Observation, owner: Argument, name: Argument) -> Value:
    return step.truth(f"!{step.tagged(_own_attribute(step, owner, name))}.is_empty()")


@inline("relabel", 2, 3)
def _relabel(step: Step, _: Observation, generator: Argument, cls: Argument, recovery: Argument | None = None) -> Value:
    step.expect_identity(cls.value, known := classes.identity_of(cls.shape, Kind.CLASS))
    mask = ClassFlag.NATIVE_INSTANCES | ClassFlag.HAS_PAYLOAD | ClassFlag.METACLASS
    require(classes.flags_of(step, known) & mask == ClassFlag.NATIVE_INSTANCES)
    step.expect_kind(generator.value, Kind.GENERATOR, is_private=True)
    owned, number = (
        step.view(generator.value, "Generator"),
        recovery and f"{_integer(step, recovery).expression}.as_int()",
    )
    step.emit(f"{owned}.store(&Generator::cls, K({known.number}));")
    step.emit(f"{owned}.store(&Generator::transparent, {number or 'Generator::Finish'});")
    step.note_effect()
    return generator.value


def _new_iterator(step: Step, variant: str, cls: str, state: Value, sources: Sequence[Argument]) -> Value:
    parts = [part for source in sources for part in cursors.opened(step, *source)]
    header = Value(f"Value{{u64(IteratorVariant::{variant}) | {len(sources)}ul << {IteratorBits.CURSOR_COUNT.shift}}}")
    step.state.has_new_objects = True
    return step.gather(Kind.ITERATOR, [header, Value(f"heap.type(Type::{cls})"), state, *parts])


@inline("iter")
@inline("iterator_of")
def iterator_of(step: Step, _: Observation, source: Argument) -> Value:
    if (kind := source.shape.kind) in _ITERATOR_TYPES:
        return _new_iterator(step, "Forward", _ITERATOR_TYPES[kind], NONE, [source])
    require(kind in (Kind.ITERATOR, Kind.GENERATOR))
    step.expect_kind(source.value, kind)
    step.guard(f"is_iterable_generator(heap, {source.value.expression})" if kind == Kind.GENERATOR else "true")
    return source.value


@inline("next", 1, 2)
def _next(step: Step, _: Observation, source: Argument, default: Argument | None = None) -> Value:
    iterator, shape = source
    require(shape.kind == Kind.ITERATOR and not shape.is_image and shape.variant == IteratorVariant.FORWARD)
    (kind,) = shape.parts
    copy = cursors.copy_of_iterator(step, iterator, shape)
    has_item, item = cursors.peek(step, cursor := f"{copy}.cursors[0]", kind)
    step.guard(has_item if default is None else "true")
    result = item if default is None else step.new(f"{has_item} ? {item.expression} : {step.tagged(default.value)}")
    owned = step.view(iterator, "Iterator")
    step.emit(f"if ({has_item}) {owned}.set_item(1, {cursor}.position = {cursors.next_position(cursor, kind)});")
    if kind != Kind.INT:
        step.emit(f"else {owned}.set_item(0, {cursor}.source = none());")
    step.update_aliases(iterator, copy)
    step.note_effect()
    return result


@inline("enumerate", 1, 2)
def _enumerate(step: Step, _: Observation, source: Argument, start: Argument | None = None) -> Value:
    first = ZERO if start is None else _integer(step, start)
    step.guard("true" if start is None else f"is_small_range({first.expression}, Value(), Value())")
    return _new_iterator(step, "Enumerate", "Enumerate", first, [source])


@inline("zip", 2, 3)
def _zip(step: Step, _: Observation, *sources: Argument) -> Value:
    return _new_iterator(step, "Zip", "Zip", NONE, sources)


@inline("divmod", 2)
def _divide_with_remainder(step: Step, _: Observation, left: Argument, right: Argument) -> Value:
    operands = _integer(step, left), _integer(step, right)
    return step.virtual(
        Kind.TUPLE, [numbers.integer_operation(step, name, *operands) for name in ("FloorDivide", "Modulo")]
    )


@inline("range", 1, 3)
def _range(step: Step, _: Observation, *arguments: Argument) -> Value:
    bounds = [_integer(step, argument) for argument in arguments]
    if len(bounds) == 3:
        step.guard(f"{bounds[2].expression}.bits != 0")
    return step.virtual(Kind.RANGE, [ZERO, *bounds, small_int(1)] if len(bounds) == 1 else [*bounds, small_int(1)][:3])


@inline("ord")
def _ordinal(step: Step, seen: Observation, character: Argument) -> Value:
    require(not seen.was_slow)
    step.guard(f"is_narrow_character({step.tagged(character.value)})")
    return step.new(f"small_int(number_of_character({step.tagged(character.value)}))", Kind.INT)


@inline("chr")
def _character(step: Step, seen: Observation, number: Argument) -> Value:
    require(not seen.was_slow)
    step.guard(f"{_integer(step, number).expression}.bits < small_int(256).bits")
    return step.new(f"narrow_character(u8({number.value.expression}.as_int()))", Kind.STR)


@inline("list.append", 2)
def append(step: Step, seen: Observation, target: Argument, item: Argument) -> Value:
    require(target.shape.kind == Kind.LIST and not seen.was_slow)
    step.expect_kind(target.value, Kind.LIST, is_private=True)
    header = frames.sequence_header(step, target.value, Kind.LIST)
    step.guard(f"try_append_to(heap, {target.value.expression}, {header}, {step.tagged(item.value)})")
    step.note_resized(target.value, header)
    return NONE


@inline("list.pop")
def _pop(step: Step, seen: Observation, target: Argument) -> Value:
    require(not seen.was_slow)
    step.expect_kind(target.value, Kind.LIST, is_private=True)
    step.guard(f"{(header := frames.sequence_header(step, target.value, Kind.LIST))}.length != 0")
    item = step.new(f"pop_from(heap, {target.value.expression}, {header})")
    step.note_resized(target.value, header)
    return item


@inline("dict.get", 2, 3)
def _get(step: Step, seen: Observation, target: Argument, key: Argument, default: Argument | None = None) -> Value:
    require(not seen.was_slow)
    table, kind = classes.container(step, *target)
    require(kind == Kind.DICT)
    found = tables.get_key(step, table, *key).expression
    return step.new(f"{found}.is_empty() ? {step.tagged(default.value if default else NONE)} : {found}")


def _dict_view(kind: int) -> Inline:
    def view(step: Step, _: Observation, target: Argument) -> Value:
        require(target.shape.kind == Kind.DICT)
        step.expect_kind(target.value, Kind.DICT)
        return step.new(f"{target.value.expression}.viewed_as({kind_name(kind)})", kind)

    return view


for _name, _kind in ("keys", Kind.DICT_KEYS), ("values", Kind.DICT_VALUES), ("items", Kind.DICT_ITEMS):
    inline(f"dict.{_name}")(_dict_view(_kind))


@inline("set.add", 2)
def add_member(step: Step, seen: Observation, target: Argument, key: Argument) -> Value:
    require(not seen.was_slow and target.shape.kind == Kind.SET)
    step.expect_kind(target.value, Kind.SET, is_private=True)
    template = tables.key_template(step, *key)
    step.guard(f"try_member{template}(heap, {target.value.expression}, {step.tagged(key.value)}, true) != UNKNOWN")
    step.note_effect()
    return NONE


def _deque(step: Step, seen: Observation, target: Argument, guard: str) -> str:
    require(not seen.was_slow)
    view = step.variable("DequeView")
    step.guard(f"try_view_deque(heap, {step.tagged(target.value)}, {view}) && {guard}({view})")
    step.forget_fields()
    step.note_effect()
    return view


@inline("deque.append", 2)
def _enqueue(step: Step, seen: Observation, target: Argument, item: Argument) -> Value:
    word = step.tagged(item.value)
    step.emit(f"push_right({_deque(step, seen, target, 'can_push_right')}, {word});")
    return NONE


@inline("deque.popleft")
def _dequeue(step: Step, seen: Observation, target: Argument) -> Value:
    return step.new(f"pop_left({_deque(step, seen, target, 'can_pop_left')})")


@inline("type")
def _type(step: Step, _: Observation, value: Argument) -> Value:
    if (kind := value.shape.kind) in (Kind.GENERATOR, Kind.ITERATOR):
        step.expect_kind(value.value, kind, is_private=True)
        return step.new(
            step.field(value.value, "Generator.cls" if kind == Kind.GENERATOR else "Iterator.cls"), Kind.CLASS
        )
    return step.constant(classes.expect_class(step, *value))


@inline("isinstance", 2)
def _is_instance(step: Step, seen: Observation, value: Argument, wanted: Argument) -> Value:
    require(not seen.was_slow)
    if wanted.shape.kind == Kind.CLASS and value.shape.kind != Kind.CLASS and not classes.is_module(step, value.shape):
        step.expect_identity(wanted.value, base := classes.identity_of(wanted.shape, Kind.CLASS))
        cls = classes.expect_class(step, *value)
        is_plain = step.reader.value(base, "Class.metaclass") is step.reader.header("types", TYPE_TYPE)
        is_derived = base in classes.ancestors(step, cls)
        require(
            cls is base or (is_plain and (is_derived or not classes.flags_of(step, cls) & ClassFlag.OVERRIDES_CLASS))
        )
        return step.truth(str(is_derived).lower())
    require(Kind.CLASS not in step.feedback.copied_kinds)
    found = step.new(f"try_class_of(heap, {step.tagged(step.current(value.value, Kind.INSTANCE))})").expression
    step.guard(f"!{found}.is_none()")
    answer = step.variable("Answer", f"try_is_instance(heap, {found}, {step.tagged(wanted.value)})")
    step.guard(f"{answer} != UNKNOWN")
    return step.truth(f"{answer} == YES")


@inline("payload")
def _payload(step: Step, _: Observation, value: Argument) -> Value:
    if value.shape.kind != Kind.INSTANCE:
        step.expect_other_kind(value.value, Kind.INSTANCE)
        return value.value
    instance, cls = classes.expect_instance(step, *value)
    has_payload = classes.flags_of(step, cls) & ClassFlag.HAS_PAYLOAD
    return step.new(f"{step.view(instance, 'Instance')}.item(0)") if has_payload else value.value


@inline("loop_source")
def _loop_source(step: Step, _: Observation, source: Argument) -> Value:
    require(source.shape.kind in (Kind.LIST, Kind.TUPLE, Kind.RANGE, Kind.STR))
    step.expect_kind(source.value, source.shape.kind)
    return source.value


@inline("add_to_sum", 2)
def _add_to_sum(step: Step, seen: Observation, total: Argument, item: Argument) -> Value:
    if total.shape.kind == Kind.INT and item.shape.kind == Kind.FLOAT:
        first, second = (numbers.double_of(step, _number(step, each)) for each in (total, item))
        return step.double(f"{first} + {second}")
    if total.shape.kind == item.shape.kind == Kind.FLOAT:
        parts = step.double(step.as_double(_number(step, total))), step.double("0")
        step.emit(
            f"add_with_error({parts[0].expression}, {parts[1].expression}, {step.as_double(_number(step, item))});"
        )
        return step.gather(Kind.ARRAY, parts)
    require(not seen.was_slow)
    if total.shape.kind == Kind.INT:
        return numbers.integer_operation(step, "Add", _integer(step, total), numbers.as_integer(step, *item))
    step.guard(f"{step.tagged(total.value)}.is_private({kind_name(Kind.ARRAY)})")
    result = step.new(total.value.expression)
    step.guard(f"try_add_to_sum(heap, {step.tagged(_number(step, item))}, {result.expression})")
    step.note_effect()
    return total.value


@inline("sum_total")
def _sum_total(step: Step, _: Observation, total: Argument) -> Value:
    if total.shape.kind != Kind.ARRAY:
        return _number(step, total)
    step.guard(f"try_total(heap, {step.tagged(total.value)}, {(result := step.variable('double'))})")
    return numbers.checked_if_ever_boxed(step, step.double(result))
