"""Searching dicts and sets."""

from collections.abc import Callable

from pysnek._base.shared import Kind
from pysnek._jit.analysis.feedback import Shape
from pysnek._jit.emitting.emitter import kind_name
from pysnek._jit.emitting.invariants import Location, Part
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step


def key_template(step: Step, key: Value, shape: Shape) -> str:
    """Checks the key's kind, if hashing can make use of it, and gives it as a template argument."""
    if shape.kind not in (Kind.INT, Kind.STR, Kind.TUPLE):
        return f"<{kind_name(Kind.EMPTY)}>"
    step.expect_kind(key, shape.kind)
    return f"<{kind_name(shape.kind)}>"


def _search(step: Step, key: Value, search: Callable[[str], str], location: Location | None = None) -> None:
    """A virtual key is made only for the search, so that the next one can use the same memory."""
    if key.form is not Form.VIRTUAL or step.facts(key).made or key.facts.kind != Kind.TUPLE:
        condition = search(step.tagged(key))
        return step.guard(condition) if location is None else step.check(condition, location)
    step.guard(search(step.gather(Kind.TUPLE, key.items).expression))
    step.emit(f"vm.top -= {len(key.items) + 1};")


def get_key(step: Step, table: Value, key: Value, shape: Shape) -> Value:
    """The key's value in a dict, or Empty."""
    template, found = key_template(step, key, shape), step.new(None)
    call = f"try_get_key{template}(heap, {table.expression}"
    _search(step, key, lambda word: f"{call}, {word}, {found.expression})", Location(Part.ITEMS, table.expression))
    return found


def has_member(step: Step, table: Value, key: Value, shape: Shape) -> str:
    template, answer = key_template(step, key, shape), step.variable("Answer")
    _search(
        step, key, lambda word: f"({answer} = try_member{template}(heap, {table.expression}, {word}, false)) != UNKNOWN"
    )
    return f"{answer} == YES"
