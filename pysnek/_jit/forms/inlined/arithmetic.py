"""The numeric builtins, the functions of `math`, and the additions of `sum`."""

import math
from collections.abc import Sequence

from pysnek._base.shared import (
    Kind,
)
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import kind_name, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import numbers
from pysnek._jit.forms.natives import Argument, Inline, expect_integer, expect_number, inline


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


@inline("abs")
def _absolute(step: Step, seen: Observation, number: Argument) -> Value:
    if step.kind(expect_number(step, number)) == Kind.FLOAT:
        return step.double(f"fabs({step.as_double(number.value)})")
    return numbers.attempt(step, seen, f"try_absolute({number.value.expression}, {{}})")


@inline("float")
def _float(step: Step, seen: Observation, source: Argument) -> Value:
    if source.shape.kind != Kind.STR:
        return step.double(numbers.double_of(step, expect_number(step, source)))
    require(not seen.was_slow)
    step.expect_kind(source.value, Kind.STR)
    result = step.new(None, Kind.FLOAT)
    step.guard(f"try_parse_infinity(heap, {source.value.expression}, {result.expression})")
    return result


def _rounding(function: str) -> Inline:
    def round_off(step: Step, seen: Observation, number: Argument) -> Value:
        if step.kind(expect_number(step, number)) == Kind.INT:
            return number.value
        return numbers.attempt(step, seen, f"try_int_from({function}({step.as_double(number.value)}), {{}})")

    return round_off


for _name, _function in ("int", ""), ("_math.floor", "floor"), ("_math.ceil", "ceil"), ("round", "rint"):
    inline(_name)(_rounding(_function))


@inline("_math.sqrt")
def _square_root(step: Step, _: Observation, number: Argument) -> Value:
    step.guard(f"{(operand := numbers.double_of(step, expect_number(step, number)))} >= 0")
    return step.double(f"sqrt({operand})")


def _real_function(call: str) -> Inline:
    def evaluate(step: Step, seen: Observation, *arguments: Argument) -> Value:
        require(seen.result == Kind.FLOAT)
        result = step.double(
            call.format(*(numbers.double_of(step, expect_number(step, argument)) for argument in arguments))
        )
        numbers.expect_finite(step, result)
        return numbers.checked_if_ever_boxed(step, result)

    return evaluate


for _name in "exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh asin acos erf erfc".split():
    inline(f"_math.{_name}")(_real_function(f"CORE(real_{_name})({{}})"))
inline("_math.atan")(_real_function("CORE(real_atan2)({}, 1)"))
inline("_math.atan2", 2)(_real_function("CORE(real_atan2)({}, {})"))
inline("_math.pow", 2)(_real_function("CORE(real_power)({}, {})"))
inline("_math.hypot", 2)(_real_function("CORE(real_hypot)({}, {})"))
inline("_math.fabs")(_real_function("fabs({})"))
inline("_math.copysign", 2)(_real_function("copysign({}, {})"))
inline("_math.radians")(_real_function(f"{(math.pi / 180).hex()} * {{}}"))
inline("_math.degrees")(_real_function(f"{(180 / math.pi).hex()} * {{}}"))


@inline("_math.isfinite")
def _is_finite(step: Step, _: Observation, number: Argument) -> Value:
    operand = numbers.double_of(step, expect_number(step, number))
    return step.truth(f"{operand} - {operand} == 0")


@inline("divmod", 2)
def _divide_with_remainder(step: Step, _: Observation, left: Argument, right: Argument) -> Value:
    operands = expect_integer(step, left), expect_integer(step, right)
    return step.virtual(
        Kind.TUPLE, [numbers.integer_operation(step, name, *operands) for name in ("FloorDivide", "Modulo")]
    )


@inline("add_to_sum", 2)
def _add_to_sum(step: Step, seen: Observation, total: Argument, item: Argument) -> Value:
    if total.shape.kind == Kind.INT and item.shape.kind == Kind.FLOAT:
        first, second = (numbers.double_of(step, expect_number(step, each)) for each in (total, item))
        return step.double(f"{first} + {second}")
    if total.shape.kind == item.shape.kind == Kind.FLOAT:
        parts = step.double(step.as_double(expect_number(step, total))), step.double("0")
        addend = step.as_double(expect_number(step, item))
        step.emit(f"add_with_error({parts[0].expression}, {parts[1].expression}, {addend});")
        return step.gather(Kind.ARRAY, parts)
    require(not seen.was_slow)
    if total.shape.kind == Kind.INT:
        return numbers.integer_operation(step, "Add", expect_integer(step, total), numbers.as_integer(step, *item))
    step.guard(f"{step.tagged(total.value)}.is_private({kind_name(Kind.ARRAY)})")
    result = step.new(total.value.expression)
    step.guard(f"try_add_to_sum(heap, {step.tagged(expect_number(step, item))}, {result.expression})")
    step.note_effect()
    return total.value


@inline("sum_total")
def _sum_total(step: Step, _: Observation, total: Argument) -> Value:
    if total.shape.kind != Kind.ARRAY:
        return expect_number(step, total)
    step.guard(f"try_total(heap, {step.tagged(total.value)}, {(result := step.variable('double'))})")
    return numbers.checked_if_ever_boxed(step, step.double(result))
