"""Draws from a generator of the `random` module."""

from pysnek._base.shared import (
    Kind,
)
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import ZERO, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes, frames, numbers
from pysnek._jit.forms.natives import Argument, Inline, expect_integer, expect_number, inline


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
    low, high = (numbers.double_of(step, expect_number(step, bound)) for bound in bounds)
    step.guard(f"is_everyday({low}) && is_everyday({high})")
    drawn = _draw(step, f"CORE(draw_fraction)(vm, {step.tagged(generator.value)}, true)", Kind.FLOAT)
    step.state.learn(result := step.double(f"{low} + ({high} - {low}) * {step.as_double(drawn)}"), is_taggable=True)
    return result


def _in_range(extra: int) -> Inline:
    def draw(step: Step, _: Observation, generator: Argument, *bounds: Argument) -> Value:
        start, stop = [ZERO.expression, *(expect_integer(step, bound).expression for bound in bounds)][-2:]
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
