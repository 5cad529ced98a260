"""The instructions that read and write attributes. The name is looked up in the class at compile time."""

from pysnek._base.shared import TYPE_PROPERTY, TYPE_STATIC_METHOD, ClassFlag, Continuation, Kind
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import EMPTY, NONE, require
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, classes, natives, tables
from pysnek._jit.forms.natives import Argument
from pysnek._jit.forms.operators import constant_argument
from pysnek._jit.forms.table import form

_LOADS = "GetAttribute", "LoadMethod"
_NOT_PLAIN = {Kind.EMPTY, Kind.SIGNAL, Kind.SLOT, Kind.GETTER, Kind.STATIC_METHOD, Kind.CLASS_METHOD}


def _name(step: Step) -> str:
    return step.reader.text(step.constant_ref())


def _give(step: Step, value: Value, receiver: Value | None = None) -> None:
    """The attribute is the value, bound to the receiver if there is one."""
    if step.instruction.op == "GetAttribute":
        return step.store(value if receiver is None else step.virtual(Kind.METHOD, [value, receiver]))
    step.set(step.instruction.a - 1, value)
    step.store(receiver or EMPTY)


def _give_from_class(step: Step, found: Ref, cls: Ref, instance: Value | None) -> None:
    if found.kind in (Kind.STATIC_METHOD, Kind.CLASS_METHOD):
        receiver = step.constant(cls) if found.kind == Kind.CLASS_METHOD else None
        return _give(step, step.constant(step.reader.as_function(found)), receiver)
    require(found.kind not in _NOT_PLAIN)
    binds = found.kind == Kind.FUNCTION or (found.kind == Kind.BUILTIN and step.reader.number(found, "Builtin.binds"))
    _give(step, step.constant(found), instance if binds else None)


def _plain_look_up(step: Step, cls: Ref, flag: int = ClassFlag.PLAIN_GET) -> Ref:
    require(classes.flags_of(step, cls) & flag)
    return classes.look_up(step, cls, _name(step))


def _accessor(step: Step, cls: Ref, slot: int) -> Ref:
    """The getter or the setter of the attribute, which must be a property."""
    reader, descriptor = step.reader, classes.find_in(step, classes.ancestors(step, cls), _name(step))
    require(descriptor.kind == Kind.INSTANCE)
    require(reader.value(step.assume_unchanged(descriptor), "Instance.cls") is reader.header("types", TYPE_PROPERTY))
    return reader.value(descriptor, "Instance.items", slot)


@form(*_LOADS)
def _of_module(step: Step, seen: Observation) -> None:
    require(classes.is_module(step, shape := seen.operands[0]))
    step.expect_identity(step.b, module := step.assume_unchanged(classes.identity_of(shape, Kind.INSTANCE)))
    namespace = step.reader.value(module, "Instance.extra")
    _give(
        step,
        step.constant(classes.global_item(step, namespace, _name(step), step.reader.name_bit(step.constant_ref()))),
    )


@form(*_LOADS)
def _of_class(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind == Kind.CLASS)
    step.expect_identity(step.b, cls := classes.identity_of(seen.operands[0], Kind.CLASS))
    require(_plain_look_up(step, step.reader.value(cls, "Class.metaclass")).kind == Kind.SIGNAL)
    _give_from_class(step, _plain_look_up(step, cls), cls, None)


@form(*_LOADS)
def _of_builtin_type(step: Step, seen: Observation) -> None:
    require(not seen.was_slow or step.instruction.op == "GetAttribute")
    cls = classes.builtin_class(step, seen.operands[0].kind)
    require(
        (found := _plain_look_up(step, cls)).kind in (Kind.FUNCTION, Kind.BUILTIN)
        and seen.operands[0].kind != Kind.FUNCTION
    )
    step.expect_kind(step.b, seen.operands[0].kind)
    _give_from_class(step, found, cls, step.b)


@form("GetAttribute")
def _by_native_getter(step: Step, seen: Observation) -> None:
    owner = Argument(step.b, seen.operands[0])
    require(not seen.depth_change and owner.shape.kind not in (Kind.FUNCTION, Kind.CLASS))
    require(classes.flags_of(step, cls := classes.expect_class(step, *owner)) & ClassFlag.PLAIN_GET)
    require((getter := _accessor(step, cls, 0)).kind == Kind.BUILTIN and _name(step) != "__class__")
    require(classes.special_method(step, cls, "__getattr__") is None)
    step.store(natives.call_native(step, getter, [owner]))
    step.needs_direct_result = False  # The tail call that was observed is the call of the getter.


@form(*_LOADS)
def _of_instance(step: Step, seen: Observation) -> None:
    shape, owner = seen.operands[0], step.b
    instance, cls = classes.expect_instance(step, owner, shape)
    found = _plain_look_up(step, cls)
    require(found.kind != Kind.EMPTY)
    if found.kind == Kind.GETTER:
        wanted = binding.into_a(
            step, Continuation.STORE if step.instruction.op == "GetAttribute" else Continuation.CALLEE
        )
        return binding.enter(step, seen, step.constant(step.reader.as_function(found)), [owner], wanted)
    slot = classes.slot_number(step, found)
    if slot is not None and (not shape.has_dict or slot < step.reader.number(cls, "Class.member_count")):
        require(not seen.was_slow)
        step.expect_other_kind(value := classes.load_slot(step, instance, slot), Kind.EMPTY)
        return _give(step, value)
    extra = classes.load_extra(step, instance)
    step.expect_kind(extra, Kind.DICT if shape.has_dict else Kind.INT)
    if not shape.has_dict:
        return _give_from_class(step, found, cls, owner)
    own = tables.get_key(step, step.current(extra, Kind.DICT), *constant_argument(step.code_constant()))
    if found.kind in (Kind.SLOT, Kind.SIGNAL):
        require(not seen.was_slow)
        step.expect_other_kind(own, Kind.EMPTY)
        return _give(step, own)
    step.choose(
        f"{own.expression}.is_empty()", lambda: _give_from_class(step, found, cls, owner), lambda: _give(step, own)
    )


@form(*_LOADS)
def _get_by_core(step: Step, _: Observation) -> None:
    operands = f"{step.tagged(step.b)}, K({step.constant_ref().number})"
    if step.instruction.op == "GetAttribute":
        return step.store(step.call_core(f"get_attribute({operands}, nullptr)", has_effects=True))
    step.emit(f"{(receiver := step.scratch('Value'))} = empty();")
    _give(step, step.call_core(f"get_attribute({operands}, &{receiver})", has_effects=True), step.new(receiver))


@form("LoadSuperMethod")
def _load_super_method(step: Step, seen: Observation) -> None:
    start, receiver = step.registers(step.instruction.a - 1, 2)
    step.expect_identity(start, after := classes.identity_of(seen.operands[0], Kind.CLASS))
    order = classes.ancestors(step, cls := classes.expect_instance(step, receiver, seen.operands[1])[1])
    require(after in order)
    found = classes.find_in(step, order[order.index(after) + 1 :], _name(step))
    require(found.kind in (Kind.FUNCTION, Kind.BUILTIN))
    _give_from_class(step, found, cls, receiver)


@form("LoadSuperMethod")
def _load_static_super_method(step: Step, seen: Observation) -> None:
    """As in super().__new__(cls)."""
    reader, (start, receiver) = step.reader, step.registers(step.instruction.a - 1, 2)
    step.expect_identity(start, after := classes.identity_of(seen.operands[0], Kind.CLASS))
    step.expect_identity(receiver, cls := classes.identity_of(seen.operands[1], Kind.CLASS))
    require(after in (order := classes.ancestors(step, cls)))
    found = classes.find_in(step, order[order.index(after) + 1 :], _name(step))
    if found.kind == Kind.INSTANCE:
        require(
            reader.value(step.assume_unchanged(found), "Instance.cls") is reader.header("types", TYPE_STATIC_METHOD)
        )
        found = reader.value(found, "Instance.items", 0)
    require(found.kind in (Kind.FUNCTION, Kind.BUILTIN))
    _give(step, step.constant(found))


def _set_logged_slot(step: Step, instance: Value, slot: int, word: str) -> None:
    """A slot that stands for an entry of a __dict__ is empty if there is one. Its first assignment is logged."""
    owned = step.view(instance, "Instance")
    known = step.state.fields.get((instance, slot))
    if known is None or step.kind(known) in (None, Kind.EMPTY):
        step.expect_kind(extra := classes.load_extra(step, instance), Kind.INT)
        old = classes.load_slot(step, instance, slot).expression
        logged = step.new(
            f"{old}.is_empty() ? log_assignment({extra.expression}, {slot}) : {extra.expression}", Kind.INT
        )
        step.emit(f"if ({old}.is_empty()) {owned}.store(&Instance::extra, {logged.expression});")
        step.note_field_stored(instance, classes.EXTRA_FIELD, logged)
    step.emit(f"{owned}.set_item({slot}, {word});")


def _store_plainly(step: Step, target: Argument, name: Ref, value: Value) -> None:
    """As object.__setattr__ does, where the class has nothing of that name."""
    instance, cls = classes.expect_instance(step, *target, is_private=True)
    found, word = classes.look_up(step, cls, step.reader.text(name)), step.tagged(value)
    slot = classes.slot_number(step, found)
    is_member = slot is not None and slot < step.reader.number(cls, "Class.member_count")
    require(found.kind in (Kind.SLOT, Kind.SIGNAL))
    if is_member:
        step.emit(f"{step.view(instance, 'Instance')}.set_item({slot}, {word});")
    elif target.shape.has_dict:
        step.expect_kind(extra := classes.load_extra(step, instance), Kind.DICT, is_private=True)
        step.guard(f"try_set_key<Kind::Str>(heap, {extra.expression}, K({name.number}), {word})")
        step.note_items_changed(extra)
    else:
        require(slot is not None)
        _set_logged_slot(step, instance, slot or 0, word)
    if slot is not None and (is_member or not target.shape.has_dict):
        step.note_field_stored(instance, slot, value)
    step.note_effect()


@form("SetAttribute")
def _set_slot(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    require(classes.flags_of(step, classes.identity_of(seen.operands[1], Kind.CLASS)) & ClassFlag.PLAIN_SET)
    _store_plainly(step, Argument(step.b, seen.operands[1]), step.constant_ref(), step.a)
    step.next()


@natives.inline("object.__setattr__", 3)
def _set_past_hook(step: Step, _: Observation, target: Argument, name: Argument, value: Argument) -> Value:
    """As the __init__ of a frozen dataclass does."""
    step.expect_identity(name.value, known := step.argument_constant(1, Kind.STR))
    require(not target.shape.has_dict)
    _store_plainly(step, target, known, value.value)
    return NONE


@form("SetAttribute")
def _set_property(step: Step, seen: Observation) -> None:
    cls = classes.expect_instance(step, step.b, seen.operands[1])[1]
    require(_plain_look_up(step, cls, ClassFlag.PLAIN_SET).kind == Kind.GETTER)
    require((setter := _accessor(step, cls, 1)).kind == Kind.FUNCTION)
    binding.enter(step, seen, step.constant(setter), [step.b, step.a], binding.destination(Continuation.DISCARD))


@form("SetAttribute")
def _set_by_core(step: Step, _: Observation) -> None:
    step.call_core(
        f"set_attribute({step.tagged(step.b)}, K({step.constant_ref().number}), {step.tagged(step.a)})", True
    )
    step.next()
