"""Calls of builtins. A native is done in line if inlined/ has a form for it, and is otherwise called."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pysnek import _core
from pysnek._base.shared import (
    MANY,
    NEEDS_FRAMES,
    ClassFlag,
    Continuation,
    DestinationBits,
    Kind,
    Special,
)
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import Inapplicable, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, classes

UNSEEN = Shape(Kind.SIGNAL, False, 0, None)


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


def expect_number(step: Step, argument: Argument) -> Value:
    require(argument.shape.kind in (Kind.INT, Kind.FLOAT))
    step.expect_kind(argument.value, argument.shape.kind)
    return argument.value


def expect_integer(step: Step, argument: Argument) -> Value:
    require(argument.shape.kind == Kind.INT)
    return expect_number(step, argument)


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


def special_of(step: Step, builtin: Ref) -> int:
    return step.reader.number(step.assume_unchanged(builtin), "Builtin.special")


def _expect_direct_method(step: Step, builtin: Ref, subject: Argument) -> tuple[Ref, int] | None:
    """The special method that the builtin would call in place of its body, as classes.direct_method() gives it."""
    if subject.shape.kind != Kind.INSTANCE:
        step.expect_other_kind(subject.value, Kind.INSTANCE)
        return None
    return classes.direct_method(step, classes.expect_instance(step, *subject)[1], special_of(step, builtin))


def enter_body(
    step: Step, seen: Observation, builtin: Ref, arguments: Sequence[Argument], wanted: int, keywords: binding.Keywords
) -> None:
    """Calls the builtin's native if it has one for such a call, and its Python body if that defers.

    An instance's special method may stand for the body.
    """
    body, checked = step.reader.value(step.assume_unchanged(builtin), "Builtin.body"), wanted
    if special_of(step, builtin) and len(arguments) == 1 and not keywords:
        body, special = _expect_direct_method(step, builtin, arguments[0]) or (body, Special.NONE)
        checked |= DestinationBits.SPECIAL.holding(special)
    require(body.kind == Kind.FUNCTION)
    require(seen.next is not None and seen.next.code.ref is step.reader.value(body, "Function.code"))
    values = [argument.value for argument in arguments]
    if keywords or not accepts(step, builtin, len(arguments)):
        return binding.enter(step, seen, step.constant(body), values, wanted, keywords)
    assert seen.next is not None
    require(
        not seen.made_tail_call
        or DestinationBits.CONTINUATION.of(wanted) != Continuation.STORE
        or step.instruction.op[:4] != "Call"
    )
    binding.check_room(step, seen, seen.next.code, checked)
    call = _native_call(step, builtin, arguments)
    step.call_or_defer(call, wanted, lambda: binding.enter(step, seen, step.constant(body), values, checked))
