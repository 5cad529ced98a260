"""The instructions that build, index, search and unpack containers, and those of f-strings."""

from pysnek._base.shared import HAS_SPEC, SMALL_INT_UNIT, TYPE_DEQUE, ClassFlag, Continuation, FormatBits, Kind
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import Inapplicable, kind_name, require, small_int
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import arrays, binding, classes, frames, natives, tables
from pysnek._jit.forms.calls import call_known
from pysnek._jit.forms.inlined.containers import add_member, append
from pysnek._jit.forms.natives import Argument
from pysnek._jit.forms.operators import constant_argument
from pysnek._jit.forms.table import form

_GETS = "GetItem", "GetItemConst"
_SETS = "SetItem", "DeleteItem"
_DISCARD = binding.destination(Continuation.DISCARD)


def _parts(step: Step) -> list[Value]:
    return step.registers(step.instruction.b, step.instruction.c)


@form("BuildTuple")
def _build_tuple(step: Step, _: Observation) -> None:
    step.store(step.virtual(Kind.TUPLE, _parts(step)))


@form("BuildSlice")
def _build_slice(step: Step, _: Observation) -> None:
    step.store(step.virtual(Kind.SLICE, step.registers(step.instruction.b, 3)))


@form("BuildList")
def _build_list(step: Step, _: Observation) -> None:
    storage = step.gather(Kind.ARRAY, _parts(step)).expression if step.instruction.c else "empty_tuple()"
    step.store(step.allocate(f"try_new_list(heap, {storage}, {step.instruction.c})", Kind.LIST))


@form("BuildString")
def _build_string(step: Step, _: Observation) -> None:
    step.store(step.call_core(f"concatenate({step.arguments(_parts(step))}, 1, empty_str())"))


@form("NewDict")
def _new_dict(step: Step, _: Observation) -> None:
    step.store(binding.new_dict(step, step.instruction.wide))


@form("NewSet")
def _new_set(step: Step, _: Observation) -> None:
    step.state.learn(made := step.call_core("new_set(Kind::Set)"), kind=Kind.SET, is_private=True)
    step.store(made)


@form("ListAppend", "SetAdd")
def _add_in_line(step: Step, seen: Observation) -> None:
    add = append if step.instruction.op == "ListAppend" else add_member
    add(step, seen, Argument(step.b, seen.operands[1]), Argument(step.a, seen.operands[0]))
    step.next()


@form("ListAppend", "SetAdd")
def _add_by_core(step: Step, seen: Observation) -> None:
    function = "list_append" if step.instruction.op == "ListAppend" else "set_add"
    call, arguments = f"{function}({step.tagged(step.b)}, {step.tagged(step.a)})", [step.b, step.a]
    if not seen.depth_change:
        step.call_core(call, has_effects=True)
        return step.next()
    _call_if_deferred(step, seen, call, classes.runtime_function(step, function), arguments, _DISCARD)


def _call_if_deferred(
    step: Step, seen: Observation, call: str, function: Ref, values: list[Value], wanted: int
) -> None:
    step.call_or_defer(call, wanted, lambda: binding.enter(step, seen, step.constant(function), values, wanted), True)


@form("Format")
def _format_str(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    step.expect_kind(step.b, Kind.STR)
    step.store(step.b)


@form("Format")
def _format_by_core(step: Step, seen: Observation) -> None:
    conversion = FormatBits.CONVERSION.of(step.instruction.wide)
    spec = step.c if step.instruction.wide & HAS_SPEC else step.new("empty_str()", Kind.STR)
    call = f"format_natively({step.tagged(step.b)}, {conversion}, {step.tagged(spec)})"
    if not seen.depth_change:
        return step.store(step.call_core(call, has_effects=True))
    arguments = [step.b, small_int(conversion), spec]
    _call_if_deferred(step, seen, call, classes.runtime_function(step, "format_field"), arguments, binding.into_a(step))


@form("Unpack")
def _unpack(step: Step, seen: Observation) -> None:
    sequence, shape = step.b, seen.operands[0]
    if shape.kind == Kind.INSTANCE:
        sequence, kind = classes.container(step, sequence, shape)
        shape = shape._replace(kind=kind)
    for number, item in enumerate(frames.unpacked(step, sequence, shape, step.instruction.c)):
        step.set(step.instruction.a + number, item)
    step.next()


@form("Unpack")
def _unpack_iterable(step: Step, seen: Observation) -> None:
    require((kind := seen.operands[0].kind) not in (Kind.LIST, Kind.TUPLE, Kind.INSTANCE, Kind.SIGNAL))
    step.expect_kind(step.b, kind)
    arguments, wanted = (
        [Argument(step.b), Argument(small_int(step.instruction.c))],
        binding.into_a(step, Continuation.UNPACK),
    )
    call_known(step, seen, classes.runtime_function(step, "unpack_iterable"), arguments, wanted)


def _subscripted(step: Step, seen: Observation, unboxed: bool = False) -> tuple[Argument, Argument]:
    shapes = seen.operands[step.instruction.op == "SetItem" :]
    register = step.unboxed_register if unboxed else step.register
    key = (
        constant_argument(step.code_constant())
        if step.instruction.op == "GetItemConst"
        else Argument(register(step.instruction.c), shapes[1])
    )
    return Argument(step.b, shapes[0]), key


def _place(step: Step, header: str, index: Value) -> str:
    step.expect_kind(index, Kind.INT)
    step.check(f"try_place({header}, {index.expression}, {(place := step.variable('u32'))})")
    return place


def _find_byte(step: Step, value: Value, kind: int, key: Argument) -> tuple[str, str]:
    require(key.shape.kind == Kind.INT)
    step.expect_kind(key.value, Kind.INT)
    holder, place = step.variable("Value"), step.variable("u32")
    step.guard(f"try_find_byte<{kind_name(kind)}>(heap, {value.expression}, {key.value.expression}, {holder}, {place})")
    return holder, place


@form(*_GETS)
def _get_item(step: Step, seen: Observation) -> None:
    source, key = _subscripted(step, seen)
    index = -1 if key.value.literal is None or step.kind(key.value) != Kind.INT else key.value.literal // SMALL_INT_UNIT
    if (
        source.value.form is Form.VIRTUAL
        and source.value.facts.kind == Kind.TUPLE
        and index in range(len(source.value.items))
    ):
        return step.store(source.value.items[index])
    if source.shape.identity is step.reader.header("types", TYPE_DEQUE):
        require(not seen.was_slow)
        step.expect_kind(key.value, Kind.INT)
        item = step.new(None)
        step.guard(
            f"try_deque_item(heap, {step.tagged(source.value)}, {key.value.expression}.as_int(), {item.expression})"
        )
        return step.store(item)
    value, kind = classes.container(step, *source)
    if kind == Kind.DICT:
        require(not seen.was_slow)
        step.expect_other_kind(item := tables.get_key(step, value, *key), Kind.EMPTY)
        return step.store(item)
    if kind in (Kind.BYTES, Kind.BYTE_ARRAY):
        holder, place = _find_byte(step, value, kind, key)
        return step.store(step.new(f"small_int(heap.view<Buffer>({holder}).item<u8>({place}))", Kind.INT))
    require(
        key.shape.kind == Kind.INT and (kind in (Kind.LIST, Kind.TUPLE) or (kind == Kind.STR and not seen.was_slow))
    )
    step.expect_kind(key.value, Kind.INT)
    if kind == Kind.STR:
        item = step.new(None, Kind.STR)
        step.guard(
            f"try_character_at(heap, {value.expression}, {key.value.expression}.as_int(), {item.expression}) == YES"
        )
    else:
        header = frames.sequence_header(step, value, kind)
        item = step.load_item(header, _place(step, header, key.value))
    step.store(item)


@form(*_GETS)
def _get_element(step: Step, seen: Observation) -> None:
    step.store(arrays.get_element(step, *_subscripted(step, seen, unboxed=True)))


def _call_own_method(step: Step, seen: Observation, name: str, arguments: list[Argument], wanted: int) -> None:
    method = classes.special_method(step, classes.expect_instance(step, *arguments[0])[1], name)
    require(classes.is_program_s_own(step, method))
    call_known(step, seen, method, arguments, wanted)


@form(*_GETS)
def _get_item_by_method(step: Step, seen: Observation) -> None:
    _call_own_method(step, seen, "__getitem__", list(_subscripted(step, seen)), binding.into_a(step))


@form(*_GETS)
def _get_item_by_native_method(step: Step, seen: Observation) -> None:
    """As for the group of a match. The tail call that was observed is the call of that native."""
    arguments = _subscripted(step, seen)
    require(seen.made_tail_call and not seen.depth_change)
    method = classes.special_method(step, cls := classes.expect_instance(step, *arguments[0])[1], "__getitem__")
    if method is None or method.kind != Kind.BUILTIN or classes.flags_of(step, cls) & ClassFlag.HAS_PAYLOAD:
        raise Inapplicable
    step.store(natives.call_native(step, method, arguments))
    step.needs_direct_result = False


@form(*_GETS)
def _get_item_by_core(step: Step, seen: Observation) -> None:
    source, key = _subscripted(step, seen)
    # A defaultdict changes when it is read, and hashing a key may give it its id().
    if is_pure := source.shape.kind in (Kind.LIST, Kind.TUPLE, Kind.STR, Kind.BYTES, Kind.BYTE_ARRAY, Kind.RANGE):
        step.expect_kind(source.value, source.shape.kind)
    step.store(step.call_core(f"get_item({step.tagged(source.value)}, {step.tagged(key.value)})", not is_pure))


@form("SetItem")
def _set_item(step: Step, seen: Observation) -> None:
    require(not seen.was_slow or seen.operands[1].kind == Kind.BYTE_ARRAY)
    target, key = _subscripted(step, seen)
    (value, kind), word = classes.container(step, *target, is_written=True), step.tagged(step.a)
    if kind == Kind.BYTE_ARRAY:
        holder, place = _find_byte(step, value, kind, key)
        step.guard(f"{word}.is_int() && {word}.bits < small_int(256).bits")
        step.emit(f"heap.own<Buffer>({holder}).set_item({place}, u8({word}.as_int()));")
    elif kind == Kind.LIST:
        header = frames.sequence_header(step, value, kind)
        step.emit(f"set_item_at({header}, {_place(step, header, key.value)}, {word});")
    else:
        require(kind == Kind.DICT)
        template = tables.key_template(step, *key)
        step.guard(f"try_set_key{template}(heap, {value.expression}, {step.tagged(key.value)}, {word})")
    step.note_items_changed(value)
    step.next()


@form("SetItem")
def _set_element(step: Step, seen: Observation) -> None:
    item = Argument(step.unboxed_register(step.instruction.a), seen.operands[0])
    arrays.set_element(step, *_subscripted(step, seen, unboxed=True), item)
    step.next()


@form(*_SETS)
def _set_item_by_method(step: Step, seen: Observation) -> None:
    if step.instruction.op == "DeleteItem":
        return _call_own_method(step, seen, "__delitem__", list(_subscripted(step, seen)), _DISCARD)
    _call_own_method(step, seen, "__setitem__", [*_subscripted(step, seen), Argument(step.a)], _DISCARD)


@form(*_SETS)
def _set_item_by_core(step: Step, _: Observation) -> None:
    operands = f"{step.tagged(step.b)}, {step.tagged(step.c)}"
    is_deletion = step.instruction.op == "DeleteItem"
    step.call_core(f"delete_item({operands})" if is_deletion else f"set_item({operands}, {step.tagged(step.a)})", True)
    step.next()


def _store_found(step: Step, is_found: str) -> None:
    step.store(step.truth(f"!({is_found})" if step.instruction.wide else is_found))


@form("Contains")
def _contains(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    item = Argument(step.b, seen.operands[0])
    value, kind = classes.container(step, step.c, seen.operands[1])
    if kind == Kind.DICT:
        return _store_found(step, f"!{tables.get_key(step, value, *item).expression}.is_empty()")
    if kind in (Kind.SET, Kind.FROZEN_SET):
        return _store_found(step, tables.has_member(step, value, *item))
    require(kind in (Kind.LIST, Kind.TUPLE))
    header, passed = frames.sequence_header(step, value, kind), step.variable("u32")
    sequence = f"{header}.items, {header}.length"
    answer = step.variable("Answer", f"try_find_item(heap, {{{sequence}}}, {step.tagged(item.value)}, {passed})")
    step.guard(f"{answer} != UNKNOWN")
    step.set_fuel(f"{step.fuel()} - {passed}")
    _store_found(step, f"{answer} == YES")


@form("Contains")
def _contains_by_method(step: Step, seen: Observation) -> None:
    wanted = binding.into_a(step, Continuation.TRUTH, not step.instruction.wide)
    _call_own_method(step, seen, "__contains__", [Argument(step.c, seen.operands[1]), Argument(step.b)], wanted)


@form("Contains")
def _contains_by_core(step: Step, _: Observation) -> None:
    found = step.call_core(f"contains({step.tagged(step.c)}, {step.tagged(step.b)})", has_effects=True)
    _store_found(step, f"{found.expression}.as_bool()")
