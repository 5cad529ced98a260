"""The natives that ask for a value's class, attributes or payload."""

from pysnek._base.shared import (
    TYPE_TYPE,
    ClassFlag,
    Kind,
)
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import EMPTY, NONE, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes, tables
from pysnek._jit.forms.natives import Argument, inline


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
