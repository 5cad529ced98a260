"""What the forms know of classes: guards on an instance's class, and lookups that are done at compile time."""

from pysnek._base.shared import OFFSET_UNIT, TYPE_MODULE, TYPE_OBJECT, ClassFlag, Kind, Special
from pysnek._jit.analysis.feedback import Shape
from pysnek._jit.analysis.image_reader import Ref, name_key
from pysnek._jit.emitting.emitter import Inapplicable, require
from pysnek._jit.emitting.invariants import FIXED
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step

EXTRA_FIELD, CELL_FIELD = -1, -2  # in place of a slot's number, in State.fields
_SPECIAL_NAMES = {number: f"__{name.lower()}__" for name, number in vars(Special).items() if name.isupper()}


def identity_of(shape: Shape, kind: int) -> Ref:
    if shape.identity is None or shape.identity.kind != kind:
        raise Inapplicable
    return shape.identity


def flags_of(step: Step, cls: Ref) -> int:
    return step.reader.number(step.assume_unchanged(cls), "Class.flags")


def builtin_class(step: Step, kind: int) -> Ref:
    require(kind not in (Kind.SIGNAL, Kind.INSTANCE, Kind.CLASS))
    cls = step.reader.header("type_of_kind", kind)
    require(cls.kind == Kind.CLASS)
    return cls


def expect_instance(step: Step, value: Value, shape: Shape, is_private: bool = False) -> tuple[Value, Ref]:
    """Gives the instance as it must be read, and its class."""
    require(shape.kind == Kind.INSTANCE and not (is_private and shape.is_image))
    cls = identity_of(shape, Kind.CLASS)
    step.expect_kind(value, Kind.INSTANCE, is_private or step.was_always_private(value, Kind.INSTANCE))
    current = step.current(value, Kind.INSTANCE)
    known = step.facts(value).cls
    if known is not cls:
        step.check("false" if known else f"{step.field(current, 'Instance.cls')} == K({cls.number})", FIXED)
        step.state.learn(value, cls=cls)
    return current, cls


def load_extra(step: Step, instance: Value) -> Value:
    return step.load_field(instance, EXTRA_FIELD, step.field(instance, "Instance.extra"))


def load_slot(step: Step, instance: Value, slot: int) -> Value:
    return step.load_field(instance, slot, f"{step.view(instance, 'Instance')}.item({slot})")


def slot_number(step: Step, found: Ref) -> int | None:
    """Of what look_up() gave, if that is a Slot."""
    return step.reader.literal(found) // OFFSET_UNIT if found.kind == Kind.SLOT else None


def expect_class(step: Step, value: Value, shape: Shape) -> Ref:
    """Of any value but a class or a module."""
    if shape.kind == Kind.INSTANCE:
        return expect_instance(step, value, shape)[1]
    cls = builtin_class(step, shape.kind)
    step.expect_kind(value, shape.kind)
    return cls


def look_up(step: Step, cls: Ref, name: str) -> Ref:
    """The entry of the class's table: see core_cu/objects/classes/class.h. A Signal means that it has none."""
    return step.reader.look_up(step.assume_unchanged(cls), name)


def special_method(step: Step, cls: Ref, name: str) -> Ref | None:
    found = look_up(step, cls, name_key(name))
    require(found.kind in (Kind.SIGNAL, Kind.FUNCTION, Kind.BUILTIN))
    require(found.kind != Kind.BUILTIN or step.reader.number(found, "Builtin.binds"))
    return None if found.kind == Kind.SIGNAL else found


def direct_method(step: Step, cls: Ref, method: int) -> tuple[Ref, int] | None:
    """As find_direct_method() in core_cu/vm/calls/call.cpp. It also gives the Special that checks the result."""
    found = special_method(step, cls, _SPECIAL_NAMES[method])
    if method == Special.BOOL and found is None:
        found, method = special_method(step, cls, "__len__"), Special.LEN
    elif method == Special.STR and found is search(
        step, [step.reader.header("types", TYPE_OBJECT)], name_key("__str__")
    ):
        found = special_method(step, cls, "__repr__")
    return (found, method) if found is not None and found.kind == Kind.FUNCTION else None


def is_program_s_own(step: Step, method: Ref | None) -> bool:
    """Whether it is Python code that the core has no shortcut for."""
    if method is None or method.kind != Kind.FUNCTION:
        return False
    return not step.feedback.code(step.reader.value(method, "Function.code")).is_hidden


def ancestors(step: Step, cls: Ref) -> list[Ref]:
    return step.reader.items(step.reader.value(cls, "Class.mro"))


def search(step: Step, classes: list[Ref], name: str) -> Ref | None:
    """The attribute of the first class that has it, unbound."""
    for cls in classes:
        attributes = step.assume_unchanged(step.reader.value(step.assume_unchanged(cls), "Class.attributes"))
        if (found := step.reader.dict_item(attributes, name)).kind != Kind.EMPTY:
            return found
    return None


def find_in(step: Step, classes: list[Ref], name: str) -> Ref:
    if (found := search(step, classes, name)) is None:
        raise Inapplicable
    return found


def is_module(step: Step, shape: Shape) -> bool:
    identity = shape.identity
    if identity is None or identity.kind != Kind.INSTANCE:
        return False
    return step.reader.value(identity, "Instance.cls") is step.reader.header("types", TYPE_MODULE)


def global_item(step: Step, namespace: Ref, name: str, bit: int) -> Ref:
    """An item of a module's globals, which the task is assumed not to bind."""
    require(namespace.kind == Kind.DICT)
    if not step.reader.number(namespace, "Dict.is_globals"):
        step.assume_unchanged(namespace)
    else:
        require(step.can_assume_unwritten(bit))
    found = step.reader.dict_item(namespace, name)
    require(found.kind != Kind.EMPTY)
    return found


def runtime_function(step: Step, name: str) -> Ref:
    """A function of the prelude, as call_runtime() finds it."""
    namespace, key = step.reader.header("runtime"), name_key(name)
    return global_item(step, namespace, key, step.reader.key_bit(namespace, key))


def container(step: Step, value: Value, shape: Shape, is_written: bool = False) -> tuple[Value, int]:
    """Gives a builtin container, and its kind. It is the value itself, or the payload of one that behaves as that."""
    kind, is_private = shape.kind, not shape.is_image
    if kind == Kind.INSTANCE:
        instance, cls = expect_instance(step, value, shape, is_written)
        needed = ClassFlag.HAS_PAYLOAD | ClassFlag.PLAIN_CONTAINER
        require(flags_of(step, cls) & needed == needed)
        value, kind = step.new(f"{step.view(instance, 'Instance')}.item(0)"), shape.payload_kind
    require(kind != Kind.SIGNAL and (is_private or not is_written))
    is_mutable = kind in (Kind.LIST, Kind.DICT, Kind.SET, Kind.BYTE_ARRAY)
    step.expect_kind(
        value, kind, is_written or (is_mutable and shape.kind == kind and step.was_always_private(value, kind))
    )
    return step.current(value, kind) if is_mutable else value, kind
