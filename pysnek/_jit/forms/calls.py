"""The instructions that call."""

from collections.abc import Sequence
from typing import NamedTuple

from pysnek._base.shared import ClassFlag, Continuation, Kind
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import EMPTY, NONE, Inapplicable, require
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, classes, frames, natives
from pysnek._jit.forms.inlined import instances
from pysnek._jit.forms.natives import Argument
from pysnek._jit.forms.table import form

_CALLS = "Call", "CallMethod", "CallKeywords", "CallSpread"
_MAX_SPREAD = 8


class Call(NamedTuple):
    callee: Value
    identity: Ref  # a Code, a Builtin or a Class
    arguments: list[Argument]
    keywords: binding.Keywords


def _spread(step: Step, shapes: Sequence[Shape]) -> list[Argument]:
    """Of a call with * or **, whose keywords turn out to be none."""
    (sequence, keywords), count = step.registers(step.instruction.b, 2), shapes[0].variant
    require(shapes[0].kind in (Kind.TUPLE, Kind.LIST) and count <= _MAX_SPREAD and not shapes[1].variant)
    require(shapes[1].kind in (Kind.NONE, Kind.DICT))
    step.expect_kind(keywords, shapes[1].kind)
    if shapes[1].kind == Kind.DICT:
        step.guard(f"{step.field(step.current(keywords, Kind.DICT), 'Dict.count')} == 0")
    step.state.spent += count
    return [Argument(item) for item in frames.unpacked(step, sequence, shapes[0], count)]


def _given(step: Step, seen: Observation) -> tuple[list[Argument], binding.Keywords]:
    instruction, shapes = step.instruction, seen.operands[1:]
    if instruction.op == "CallSpread":
        return _spread(step, shapes), ()
    values = step.registers(instruction.b, instruction.c)
    arguments = [Argument(value, *shapes[place : place + 1]) for place, value in enumerate(values)]
    if instruction.op == "CallMethod":
        require(shapes[0].kind != Kind.SIGNAL)
        if shapes[0].kind == Kind.EMPTY:
            step.expect_kind(arguments.pop(0).value, Kind.EMPTY)
        else:
            step.expect_other_kind(values[0], Kind.EMPTY)
    names = step.reader.items(step.constant_ref()) if instruction.op == "CallKeywords" else []
    positional = len(arguments) - len(names)
    return arguments[:positional], list(zip(names, values[len(values) - len(names) :], strict=True))


def _parts_of_method(step: Step, method: Value) -> Sequence[Value]:
    step.expect_kind(method, Kind.METHOD)
    fields = "Method.function", "Method.self"
    if method.form is Form.VIRTUAL:
        return method.items
    if (ref := step.facts(method).constant) is not None:
        return [step.constant(step.reader.value(ref, field)) for field in fields]
    return [step.new(step.field(method, field)) for field in fields]


def _direct(step: Step, callee: Ref, arguments: list[Argument], keywords: binding.Keywords = ()) -> Call:
    identity = step.reader.value(callee, "Function.code") if callee.kind == Kind.FUNCTION else callee
    return Call(step.constant(callee), identity, arguments, keywords)


def _resolve(step: Step, seen: Observation) -> Call:
    """Follows the callee as far as a function, a builtin or a class that makes its instances in the usual way."""
    callee, shape = step.register(step.instruction.b - 1), seen.operands[0]
    if shape.identity is None:
        raise Inapplicable
    (arguments, keywords), identity = _given(step, seen), shape.identity
    if shape.kind == Kind.INSTANCE:
        method = classes.special_method(step, classes.expect_instance(step, callee, shape)[1], "__call__")
        if method is None:
            raise Inapplicable
        return _direct(step, method, [Argument(callee, shape), *arguments], keywords)
    if shape.kind == Kind.METHOD:
        callee, receiver = _parts_of_method(step, callee)
        known = natives.UNSEEN if shape.variant == Kind.INSTANCE else Shape(shape.variant, False, 0, None)
        arguments.insert(0, Argument(receiver, known))
    if identity.kind == Kind.CODE:
        require(shape.kind != Kind.GENERATOR)
        return Call(callee, identity, arguments, keywords)
    step.expect_identity(callee, identity)
    if identity.kind == Kind.CLASS:
        constructor = step.reader.value(step.assume_unchanged(identity), "Class.constructor")
        if constructor.kind == Kind.METHOD:
            arguments.insert(0, Argument(step.constant(step.reader.value(constructor, "Method.self"))))
            constructor = step.reader.value(constructor, "Method.function")
        if constructor.kind != Kind.NONE:
            require(constructor.kind in (Kind.FUNCTION, Kind.BUILTIN))
            return _direct(step, constructor, arguments, keywords)
    return Call(callee, identity, arguments, keywords)


def _values(arguments: Sequence[Argument]) -> list[Value]:
    return [argument.value for argument in arguments]


def _deferring_sibling(step: Step, seen: Observation, builtin: Ref) -> Observation:
    """If the same call sometimes went on to the builtin's body, one case serves for both."""
    body = natives.body_code(step, builtin)
    entering = (other for other in step.node.observations if other.next and other.next.code.ref is body)
    return next(
        (other for other in entering if other.operands[0] == seen.operands[0] and other.depth_change == 1), seen
    )


def _call(step: Step, seen: Observation, call: Call, wanted: int) -> None:
    if call.identity.kind == Kind.BUILTIN and not seen.depth_change and not natives.special_of(step, call.identity):
        seen = _deferring_sibling(step, seen, call.identity)
    if call.identity.kind == Kind.CODE:
        require(seen.next is not None and seen.next.code.ref is call.identity)
        binding.enter(step, seen, call.callee, _values(call.arguments), wanted, call.keywords)
    elif seen.depth_change:
        natives.enter_body(step, seen, call.identity, call.arguments, wanted, call.keywords)
    else:
        require(not call.keywords)
        step.deliver(natives.call_native(step, call.identity, call.arguments), wanted)


def call_known(step: Step, seen: Observation, callee: Ref | None, arguments: list[Argument], wanted: int) -> None:
    """For the instructions that call a special method, or a function of the prelude."""
    if callee is None or callee.kind not in (Kind.FUNCTION, Kind.BUILTIN):
        raise Inapplicable
    _call(step, seen, _direct(step, callee, arguments), wanted)


@form(*_CALLS)
def _inline_native(step: Step, seen: Observation) -> None:
    call = _resolve(step, seen)
    require(call.identity.kind == Kind.BUILTIN and not call.keywords and not seen.depth_change)
    step.store(natives.call_inline(step, seen, call.identity, call.arguments))


@form(*_CALLS)
def _resume_generator(step: Step, seen: Observation) -> None:
    """next() and send()."""
    call = _resolve(step, seen)
    require(call.identity.kind == Kind.BUILTIN and not call.keywords)
    name, (generator, *sent) = natives.native_name(step, call.identity), _values(call.arguments) or [NONE]
    require((name, len(sent)) in (("next", 0), ("generator.send", 1)) and call.arguments)
    if name == "next":
        step.guard(f"is_iterable_generator(heap, {step.tagged(generator)})")
    frames.resume(step, seen, generator, sent[0] if sent else NONE, binding.into_a(step))


@form(*_CALLS)
def _instantiate(step: Step, seen: Observation) -> None:
    call = _resolve(step, seen)
    require((cls := call.identity).kind == Kind.CLASS)
    flags, initializer = classes.flags_of(step, cls), step.reader.value(cls, "Class.initializer")
    if flags & ClassFlag.PLAIN_EXCEPTION and not call.keywords:
        arguments = step.tagged(step.virtual(Kind.TUPLE, _values(call.arguments)))
        return step.store(step.call_core(f"new_exception(K({cls.number}), {arguments})", has_effects=True))
    require(
        initializer.kind in (Kind.FUNCTION, Kind.CLASS_METHOD)
        or (initializer.kind == Kind.BOOL and not call.arguments and not call.keywords)
    )
    payload = EMPTY
    if initializer.kind == Kind.CLASS_METHOD:
        payload, initializer = binding.new_dict(step, 0), step.reader.as_function(initializer)
    instance = instances.new_instance(step, cls, payload)
    if initializer.kind == Kind.BOOL:
        return step.store(instance)
    wanted = binding.into_a(step, Continuation.INITIALIZE)
    binding.enter(
        step, seen, step.constant(initializer), [instance, *_values(call.arguments)], wanted, call.keywords, instance
    )


@form(*_CALLS)
def _call_metaclass(step: Step, seen: Observation) -> None:
    call = _resolve(step, seen)
    require((cls := call.identity).kind == Kind.CLASS and step.reader.value(cls, "Class.table").kind != Kind.NONE)
    require(not classes.flags_of(step, cls) & ClassFlag.PLAIN_EXCEPTION or call.keywords)
    require(step.reader.value(cls, "Class.initializer").kind == Kind.NONE)
    if (method := classes.special_method(step, step.reader.value(cls, "Class.metaclass"), "__call__")) is None:
        raise Inapplicable
    _call(
        step, seen, _direct(step, method, [Argument(call.callee), *call.arguments], call.keywords), binding.into_a(step)
    )


@form(*_CALLS)
def _call_function_or_builtin(step: Step, seen: Observation) -> None:
    call = _resolve(step, seen)
    require(call.identity.kind != Kind.CLASS)
    _call(step, seen, call, binding.into_a(step))
