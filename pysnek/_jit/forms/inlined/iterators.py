"""The natives that make ranges and iterators, or advance an iterator."""

from collections.abc import Sequence

from pysnek._base.shared import (
    ClassFlag,
    IteratorBits,
    IteratorVariant,
    Kind,
)
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import NONE, ZERO, require, small_int
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes, cursors
from pysnek._jit.forms.natives import Argument, expect_integer, inline

_ITERATOR_TYPES = {
    Kind.LIST: "ListIterator",
    Kind.TUPLE: "TupleIterator",
    Kind.STR: "StrIterator",
    Kind.BYTES: "BytesIterator",
    Kind.RANGE: "RangeIterator",
}


@inline("relabel", 2, 3)
def _relabel(step: Step, _: Observation, generator: Argument, cls: Argument, recovery: Argument | None = None) -> Value:
    step.expect_identity(cls.value, known := classes.identity_of(cls.shape, Kind.CLASS))
    mask = ClassFlag.NATIVE_INSTANCES | ClassFlag.HAS_PAYLOAD | ClassFlag.METACLASS
    require(classes.flags_of(step, known) & mask == ClassFlag.NATIVE_INSTANCES)
    step.expect_kind(generator.value, Kind.GENERATOR, is_private=True)
    owned, number = (
        step.view(generator.value, "Generator"),
        recovery and f"{expect_integer(step, recovery).expression}.as_int()",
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
    first = ZERO if start is None else expect_integer(step, start)
    step.guard("true" if start is None else f"is_small_range({first.expression}, Value(), Value())")
    return _new_iterator(step, "Enumerate", "Enumerate", first, [source])


@inline("zip", 2, 3)
def _zip(step: Step, _: Observation, *sources: Argument) -> Value:
    return _new_iterator(step, "Zip", "Zip", NONE, sources)


@inline("range", 1, 3)
def _range(step: Step, _: Observation, *arguments: Argument) -> Value:
    bounds = [expect_integer(step, argument) for argument in arguments]
    if len(bounds) == 3:
        step.guard(f"{bounds[2].expression}.bits != 0")
    return step.virtual(Kind.RANGE, [ZERO, *bounds, small_int(1)] if len(bounds) == 1 else [*bounds, small_int(1)][:3])


@inline("loop_source")
def _loop_source(step: Step, _: Observation, source: Argument) -> Value:
    require(source.shape.kind in (Kind.LIST, Kind.TUPLE, Kind.RANGE, Kind.STR))
    step.expect_kind(source.value, source.shape.kind)
    return source.value
