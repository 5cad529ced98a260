"""Arithmetic and comparison of small ints, bools and floats. Floats stay unboxed."""

from pysnek._base.shared import SMALL_INT_UNIT, ConditionBits, Kind, Order
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.emitting.emitter import require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step

NUMBERS = (Kind.INT, Kind.BOOL, Kind.FLOAT)
FLOAT_OPERATORS = {"Add": "+", "Subtract": "-", "Multiply": "*"}
_TESTS = {
    Order.LESS: "<",
    Order.EQUAL: "==",
    Order.GREATER: ">",
    Order.LESS | Order.EQUAL: "<=",
    Order.GREATER | Order.EQUAL: ">=",
}


def as_integer(step: Step, value: Value, shape: Shape) -> Value:
    require(shape.kind in (Kind.INT, Kind.BOOL))
    step.expect_kind(value, shape.kind)
    return value if shape.kind == Kind.INT else step.new(f"small_int({step.as_bool(value)})", Kind.INT)


def as_number(step: Step, value: Value, shape: Shape) -> Value:
    """An int or a float."""
    if shape.kind != Kind.FLOAT:
        return as_integer(step, value, shape)
    step.expect_kind(value, Kind.FLOAT)
    return value


def double_of(step: Step, number: Value) -> str:
    if step.kind(number) == Kind.FLOAT:
        return step.as_double(number)
    step.guard(f"is_exact_double({number.expression})")
    return f"double({number.expression}.as_int())"


def attempt(step: Step, seen: Observation | None, call: str) -> Value:
    """Calls a fast path that gives an int through the parameter marked {}."""
    require(seen is None or seen.result == Kind.INT)
    result = step.new(None, Kind.INT)
    step.check(call.replace("{}", result.expression))
    return result


def integer_operation(step: Step, name: str, left: Value, right: Value) -> Value:
    if name in ("FloorDivide", "Modulo") and right.literal and right.literal < 1 << 63:
        call = f"divide_by_literal<BinaryOp::{name}, {right.literal // SMALL_INT_UNIT}ul>({left.expression})"
        return step.load(call, None, Kind.INT)
    return attempt(step, None, f"integer_operation<BinaryOp::{name}>({left.expression}, {right.expression}, {{}})")


def float_operation(step: Step, name: str, left: Value, right: Value) -> Value:
    first, second = double_of(step, left), double_of(step, right)
    if name in FLOAT_OPERATORS:
        return step.double(f"{first} {FLOAT_OPERATORS[name]} {second}")
    if _is_power_of_two(right):
        return step.double(f"{first} * (1 / {second})")
    step.guard(f"can_divide({first}, {second})")
    return step.double(f"divide_moderate({first}, {second})")


def _is_power_of_two(number: Value) -> bool:
    word = number.literal or 0
    return number.facts.kind == Kind.INT and word.bit_count() == 1 and word < 1 << 32


def comparison(step: Step, orders: int, left: Value, right: Value) -> str:
    """Whether the Order of two numbers is one of these."""
    if step.kind(left) == step.kind(right) == Kind.INT:
        first, second = f"i64({left.expression}.bits)", f"i64({right.expression}.bits)"
    else:
        first, second = double_of(step, left), double_of(step, right)
    if orders & Order.UNORDERED:
        return f"!({first} {_TESTS[ConditionBits.ORDERS.mask ^ orders]} {second})"
    return f"{first} {_TESTS[orders]} {second}"


def expect_finite(step: Step, number: Value) -> None:
    """Any other result may have to be an error."""
    step.guard(f"fabs({number.expression}) < 1.7e308")


def checked_if_ever_boxed(step: Step, result: Value) -> Value:
    """If some results have needed a box, such a one fails at once, so that the next case can make it."""
    if any(seen.result == Kind.BOXED_FLOAT for seen in step.node.observations):
        step.tagged(result)
    return result
