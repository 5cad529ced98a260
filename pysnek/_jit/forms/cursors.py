"""Cursors that need no call: on ranges and on sequences, alone or inside an Iterator."""

from pysnek._base.shared import Kind
from pysnek._jit.analysis.feedback import Shape
from pysnek._jit.emitting.emitter import ZERO, kind_name, require
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step

SEQUENCES = Kind.LIST, Kind.TUPLE, Kind.STR, Kind.BYTES


def opened(step: Step, source: Value, shape: Shape) -> list[Value]:
    """The three words of a new Cursor."""
    require(shape.kind in (*SEQUENCES, Kind.RANGE))
    step.expect_kind(source, shape.kind)
    if shape.kind != Kind.RANGE:
        return [source, ZERO, ZERO]
    fields = (step.new(step.field(source, f"Range.{name}")) for name in ("start", "stop", "step"))
    start, stop, stride = source.items if source.form is Form.VIRTUAL else fields
    step.guard(f"is_small_range({start.expression}, {stop.expression}, {stride.expression})")
    for value in start, stop, stride:
        step.state.learn(value, kind=Kind.INT)
    return [stride, start, stop]


def copy_of_iterator(step: Step, iterator: Value, shape: Shape) -> str:
    """Checks that it is a private Iterator like the observed one, and gives a variable with its fields."""
    count = len(shape.parts)
    step.expect_kind(iterator, Kind.ITERATOR, is_private=True)
    copy = step.header(iterator, f"iterator_copy<{count}>", f"IteratorCopy<{count}>")
    step.guard(f"{copy}.variant == {shape.variant} && {copy}.cursor_count == {count}")
    return copy


def peek(step: Step, cursor: str, kind: int, is_backward: bool = False) -> tuple[str, Value]:
    """Gives the condition that the Cursor has an item, and that item."""
    require(kind in (*SEQUENCES, Kind.INT) and (kind != Kind.LIST or kind not in step.feedback.copied_kinds))
    item = step.new(None, {Kind.INT: Kind.INT, Kind.BYTES: Kind.INT, Kind.STR: Kind.STR}.get(kind))
    call = f"try_peek<{kind_name(kind)}, {str(is_backward).lower()}>(heap, {cursor}, {item.expression})"
    step.guard(f"{(answer := step.variable('Answer', call))} != UNKNOWN")
    return f"{answer} == YES", item


def next_position(cursor: str, kind: int, is_backward: bool = False) -> str:
    if kind == Kind.INT:
        return f"next_in_range({cursor}.source, {cursor}.position)"
    return f"small_int({cursor}.position.as_int() - 1)" if is_backward else f"next_index({cursor}.position)"
