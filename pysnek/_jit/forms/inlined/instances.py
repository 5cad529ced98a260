"""The natives with which a class's own __new__ makes an instance, as those of fractions and named tuples do."""

from pysnek._base.shared import TYPE_STATIC_METHOD, ClassFlag, Kind
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.analysis.image_reader import Ref, name_key
from pysnek._jit.emitting.emitter import EMPTY, ZERO, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes
from pysnek._jit.forms.natives import Argument, inline

_SPECIAL = ClassFlag.NATIVE_INSTANCES | ClassFlag.HAS_PAYLOAD | ClassFlag.EXCEPTION | ClassFlag.FINALIZED


def _expect_class(step: Step, given: Argument) -> Ref:
    require(given.shape.kind == Kind.CLASS)
    step.expect_identity(given.value, cls := step.assume_unchanged(classes.identity_of(given.shape, Kind.CLASS)))
    require(step.reader.value(cls, "Class.table").kind != Kind.NONE)
    return cls


def new_instance(step: Step, cls: Ref, payload: Value = EMPTY) -> Value:
    slots = [EMPTY if number else payload for number in range(step.reader.number(cls, "Class.slot_count"))]
    instance = step.gather(Kind.INSTANCE, [step.constant(cls), ZERO, *slots])
    step.state.learn(instance, cls=cls)
    step.state.fields |= {(instance, slot): value for slot, value in enumerate([ZERO, *slots], classes.EXTRA_FIELD)}
    return instance


@inline("new_object")
def _new_object(step: Step, _: Observation, given: Argument) -> Value:
    require(not classes.flags_of(step, cls := _expect_class(step, given)) & _SPECIAL)
    return new_instance(step, cls)


@inline("new_plain_object")
def _new_plain_object(step: Step, seen: Observation, given: Argument) -> Value:
    abstract = classes.search(step, [_expect_class(step, given)], name_key("__abstractmethods__"))
    require(
        abstract is None or (abstract.kind == Kind.FROZEN_SET and not step.reader.number(abstract, "Counted.count"))
    )
    return _new_object(step, seen, given)


@inline("wrap", 2)
def _wrap(step: Step, _: Observation, given: Argument, payload: Argument) -> Value:
    cls = _expect_class(step, given)
    require(classes.flags_of(step, cls) & _SPECIAL == ClassFlag.HAS_PAYLOAD and payload.shape.kind == Kind.TUPLE)
    require(classes.expect_class(step, *payload) in classes.ancestors(step, cls))
    return new_instance(step, cls, step.real(payload.value))


@inline("plain_new_of")
def _plain_new(step: Step, _: Observation, given: Argument) -> Value:
    reader, cls = step.reader, _expect_class(step, given)
    found = classes.find_in(step, classes.ancestors(step, cls), name_key("__new__"))
    require(reader.value(cls, "Class.constructor").kind == Kind.NONE and found.kind == Kind.INSTANCE)
    require(reader.value(step.assume_unchanged(found), "Instance.cls") is reader.header("types", TYPE_STATIC_METHOD))
    require((function := reader.value(found, "Instance.items", 0)).kind in (Kind.FUNCTION, Kind.BUILTIN))
    return step.constant(function)


@inline("needs_initializing", 2)
def _needs_initializing(step: Step, _: Observation, made: Argument, given: Argument) -> Value:
    order, name = classes.ancestors(step, classes.expect_instance(step, *made)[1]), name_key("__init__")
    has_own = classes.find_in(step, order, name) is not classes.find_in(step, order[-1:], name)
    return step.truth(str(has_own and _expect_class(step, given) in order).lower())
