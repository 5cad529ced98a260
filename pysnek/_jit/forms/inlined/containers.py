"""`len`, `ord` and `chr`, and the commonest methods of lists, dicts, sets and deques."""

from pysnek._base.shared import (
    TYPE_DEQUE,
    Kind,
)
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import NONE, kind_name, require, small_int
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes, frames, tables
from pysnek._jit.forms.natives import Argument, Inline, expect_integer, inline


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


@inline("ord")
def _ordinal(step: Step, seen: Observation, character: Argument) -> Value:
    require(not seen.was_slow)
    step.guard(f"is_narrow_character({step.tagged(character.value)})")
    return step.new(f"small_int(number_of_character({step.tagged(character.value)}))", Kind.INT)


@inline("chr")
def _character(step: Step, seen: Observation, number: Argument) -> Value:
    require(not seen.was_slow)
    step.guard(f"{expect_integer(step, number).expression}.bits < small_int(256).bits")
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
