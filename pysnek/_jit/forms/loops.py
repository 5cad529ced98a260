"""The instructions of `for` loops. core_cu/objects/containers/iteration.h says what a Cursor holds."""

from pysnek._base.shared import CURSOR_WORDS, Continuation, IteratorVariant, Kind
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import NONE, ZERO, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, classes, cursors, frames
from pysnek._jit.forms.calls import call_known
from pysnek._jit.forms.inlined.iterators import iterator_of
from pysnek._jit.forms.natives import Argument
from pysnek._jit.forms.table import form

_NEXT = "Next", "NextPair"
_DICT_VIEWS = {Kind.DICT_KEYS: "key", Kind.DICT_VALUES: "value", Kind.DICT_ITEMS: None}


def _open(step: Step, *cursor: Value) -> None:
    for number, value in enumerate(cursor):
        step.set(step.instruction.a + number, value)
    step.next()


@form("OpenCursor")
def _open_in_line(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind != Kind.RANGE or not seen.was_slow)
    _open(step, *cursors.opened(step, step.b, seen.operands[0]))


@form("OpenCursor")
def _open_table(step: Step, seen: Observation) -> None:
    kind = seen.operands[0].kind
    require(kind in (Kind.DICT, *_DICT_VIEWS, Kind.SET, Kind.FROZEN_SET))
    step.expect_kind(source := step.b, kind)
    if kind in (Kind.SET, Kind.FROZEN_SET):
        count = step.field(step.current(source, kind), "Counted.count")
        return _open(step, source, ZERO, step.new(f"small_int({count})", Kind.INT))
    table = step.current(source, Kind.DICT).expression
    cursor = step.variable("Cursor", f"open_dict(heap, {source.expression}, {table})")
    view = step.new(f"{cursor}.source", Kind.DICT_KEYS if kind == Kind.DICT else kind)
    _open(step, view, step.new(f"{cursor}.position", Kind.INT), step.new(f"{cursor}.limit", Kind.INT))


@form("OpenCursor")
def _open_as_it_is(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind in (Kind.ITERATOR, Kind.GENERATOR))
    _open(step, iterator_of(step, seen, Argument(step.b, seen.operands[0])), ZERO, ZERO)


@form("GetIterator")
def _get_iterator(step: Step, seen: Observation) -> None:
    require(not seen.depth_change)
    step.store(iterator_of(step, seen, Argument(step.b, seen.operands[0])))


@form("OpenCursor", "GetIterator")
def _open_by_core(step: Step, seen: Observation) -> None:
    source, opens = step.b, step.instruction.op == "OpenCursor"
    cursor = step.scratch("Cursor")
    call = f"open_cursor({step.tagged(source)}, {cursor})" if opens else f"make_iterator({step.tagged(source)})"
    if seen.depth_change:
        step.expect_deferral(call)
        wanted = binding.into_a(step, Continuation.CURSOR if opens else Continuation.STORE)
        return call_known(step, seen, classes.runtime_function(step, "iterate_by_protocol"), [Argument(source)], wanted)
    result = step.call_core(call)
    step.state.has_new_objects |= not opens
    _open(step, *(step.new(f"{cursor}.{name}") for name in ("source", "position", "limit"))) if opens else step.store(
        result
    )


def _cursor(step: Step, kind: int) -> tuple[Value, str, str]:
    source, position, limit = step.registers(step.instruction.b, CURSOR_WORDS)
    step.expect_kind(source, kind)
    return source, position.expression, limit.expression


def _take(step: Step, item: Value, position: str | None = None) -> None:
    if position is not None:
        step.set(step.instruction.b + 1, step.new(position, Kind.INT))
    step.set(step.instruction.a, item)
    step.jump()


def _take_pair(step: Step, first: Value, second: Value) -> None:
    """Also does the Unpack that the jump leads to, and counts its step."""
    target = step.code.instructions[step.node.index + 1 + step.instruction.jump].a
    step.set(target, first)
    step.set(target + 1, second)
    step.state.spent += 1
    step.jump(1)


@form(*_NEXT)
def _next_in_range(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind == Kind.INT)
    stride, position, stop = _cursor(step, Kind.INT)
    step.state.learn(item := step.register(step.instruction.b + 1), kind=Kind.INT)
    condition = f"has_range_item({stride.expression}, {position}, {stop})"
    step.choose(condition, lambda: _take(step, item, f"next_in_range({stride.expression}, {position})"), step.next)


@form(*_NEXT)
def _next_in_sequence(step: Step, seen: Observation) -> None:
    require((kind := seen.operands[0].kind) in cursors.SEQUENCES and not (kind == Kind.STR and seen.was_slow))
    source, position, _ = _cursor(step, kind)
    if kind in (Kind.STR, Kind.BYTES):
        condition, item = cursors.peek(step, f"Cursor{{{source.expression}, {position}}}", kind)
    else:
        header = frames.sequence_header(step, step.current(source, kind) if kind == Kind.LIST else source, kind)
        condition = f"has_item_at({header}, {position}, {(item := step.new(None)).expression})"
    step.choose(condition, lambda: _take(step, item, f"next_index({position})"), step.next)


@form(*_NEXT)
def _next_in_set(step: Step, seen: Observation) -> None:
    require((kind := seen.operands[0].kind) in (Kind.SET, Kind.FROZEN_SET))
    source, position, size = _cursor(step, kind)
    table, moved, item = step.current(source, kind).expression, step.variable("Value", position), step.new(None)
    answer = step.variable("Answer", f"try_next_member(heap, {table}, {moved}, {size}, {item.expression})")
    step.guard(f"{answer} != UNKNOWN")
    step.choose(f"{answer} == YES", lambda: _take(step, item, moved), step.next)


@form(*_NEXT)
def _next_in_dict(step: Step, seen: Observation) -> None:
    require((kind := seen.operands[0].kind) in _DICT_VIEWS and not seen.was_slow)
    source, position, limit = _cursor(step, kind)
    cursor = step.variable("Cursor", f"Cursor{{{step.current(source, Kind.DICT).expression}, {position}, {limit}}}")
    answer = step.variable("Answer", f"try_next_entry(heap, {cursor}, {(entry := step.variable('DictEntry'))})")
    step.guard(f"{answer} != UNKNOWN")

    def take() -> None:
        step.set(step.instruction.b + 1, step.new(f"{cursor}.position", Kind.INT))
        step.set(step.instruction.b + 2, step.new(f"{cursor}.limit", Kind.INT))
        if (field := _DICT_VIEWS[kind]) is not None:
            return _take(step, step.new(f"{entry}.{field}"))
        require(step.instruction.op == "NextPair")
        _take_pair(step, step.new(f"{entry}.key"), step.new(f"{entry}.value"))

    step.choose(f"{answer} == YES", take, step.next)


@form(*_NEXT)
def _next_from_iterator(step: Step, seen: Observation) -> None:
    """Of iter(), reversed(), enumerate() or zip(), over ranges and sequences."""
    shape = seen.operands[0]
    require(shape.kind == Kind.ITERATOR and not shape.is_image and shape.parts)
    variant, kinds = shape.variant, shape.parts
    copy = cursors.copy_of_iterator(step, iterator := step.b, shape)
    owned, is_backward = step.view(iterator, "Iterator"), variant == IteratorVariant.BACKWARD
    names = [f"{copy}.cursors[{column}]" for column in range(len(kinds))]
    peeked = [cursors.peek(step, name, kind, is_backward) for name, kind in zip(names, kinds, strict=True)]
    items = [item for _, item in peeked]
    if variant == IteratorVariant.ENUMERATE:
        items.insert(0, step.new(f"{copy}.state", Kind.INT))
    is_pair = len(items) == 2 and step.instruction.op == "NextPair"
    is_row = not is_pair and variant in (IteratorVariant.ZIP, IteratorVariant.ENUMERATE)
    step.guard(f"vm.limit - vm.top > {len(items)}" if is_row else "true")
    step.note_effect()

    def advance(column: int) -> None:
        if column == len(kinds):
            if variant == IteratorVariant.ENUMERATE:
                step.emit(f"{owned}.store(&Iterator::state, {copy}.state = next_index({copy}.state));")
            step.update_aliases(iterator, copy)
            return (
                _take_pair(step, *items)
                if is_pair
                else _take(step, step.virtual(Kind.TUPLE, items) if is_row else items[0])
            )

        def move() -> None:
            position = cursors.next_position(names[column], kinds[column], is_backward)
            step.emit(f"{owned}.set_item({CURSOR_WORDS * column + 1}, {names[column]}.position = {position});")
            advance(column + 1)

        def end() -> None:
            if kinds[column] != Kind.INT:
                step.emit(f"{owned}.set_item({CURSOR_WORDS * column}, {names[column]}.source = none());")
            step.update_aliases(iterator, copy)
            step.next()

        step.choose(peeked[column][0], move, end)

    advance(0)


@form(*_NEXT)
def _next_from_generator(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind == Kind.GENERATOR)
    frames.resume(step, seen, step.b, NONE, binding.into_a(step, Continuation.NEXT))


@form(*_NEXT)
def _next_from_instance(step: Step, seen: Observation) -> None:
    cls = classes.expect_instance(step, step.b, seen.operands[0])[1]
    require(seen.depth_change)
    method = classes.special_method(step, cls, "__next__")
    require(method is not None and method.kind == Kind.FUNCTION)
    call_known(step, seen, method, [Argument(step.b)], binding.into_a(step, Continuation.NEXT))


@form(*_NEXT)
def _next_by_core(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind not in (Kind.GENERATOR, Kind.INSTANCE))
    cursor, second = step.scratch("Cursor"), step.scratch("Value")
    step.emit(f"{cursor} = {{{', '.join(map(step.tagged, step.registers(step.instruction.b, CURSOR_WORDS)))}}};")
    is_pair = step.instruction.op == "NextPair"
    item = step.call_core(f"advance_pair({cursor}, {second})" if is_pair else f"advance({cursor})", has_effects=True)
    for number, name in enumerate(("source", "position", "limit")):
        step.set(step.instruction.b + number, step.new(f"{cursor}.{name}"))

    def take_single() -> None:
        step.choose(f"{item.expression}.is_empty()", step.next, lambda: _take(step, item))

    step.choose(
        f"!{second}.is_empty()" if is_pair else "false", lambda: _take_pair(step, item, step.new(second)), take_single
    )
