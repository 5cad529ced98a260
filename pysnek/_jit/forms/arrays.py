"""NumPy's scalars, which stay unboxed, and single elements of its arrays: see core_cu/compiled/arrays.h."""

from pysnek._base.shared import (
    DTYPE_MARK,
    SMALL_INT_UNIT,
    ClassFlag,
    DtypeSlot,
    Element,
    Kind,
    RegistryEntry,
    ScalarSlot,
)
from pysnek._jit.analysis.feedback import Shape
from pysnek._jit.analysis.image_reader import Ref, name_key
from pysnek._jit.emitting.emitter import Inapplicable, require, small_int
from pysnek._jit.emitting.state import UNMADE, Facts, Form, ScalarType, Unboxed, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import classes, frames, numbers
from pysnek._jit.forms.natives import Argument

_CPP_TYPES = {
    Element.BOOL: "u8",
    Element.INT8: "signed char",
    Element.UINT8: "u8",
    Element.INT16: "short",
    Element.UINT16: "u16",
    Element.INT32: "i32",
    Element.UINT32: "u32",
    Element.INT64: "i64",
    Element.FLOAT64: "double",
}
_MOST_AXES = 3


class Registry:
    """The dtypes and classes that an array or a scalar leads to. A program could forge them, so they are checked."""

    def __init__(self, step: Step, shape: Shape) -> None:
        self._step, self._reader = step, step.reader
        self._entries = classes.look_up(step, classes.identity_of(shape, Kind.CLASS), name_key("_registry"))
        require(self._entries.kind == Kind.TUPLE and step.reader.length(self._entries) == RegistryEntry.REGISTRY_LENGTH)

    def entry(self, number: int, kind: int) -> Ref:
        require((found := self._reader.value(self._entries, "Tuple.items", number)).kind == kind)
        return found

    def scalar_type(self, element: int) -> ScalarType:
        reader, dtype = self._reader, self.entry(element, Kind.INSTANCE)
        require(element in _CPP_TYPES and reader.length(dtype) >= 2 + DtypeSlot.DTYPE_SLOTS)
        code, cls = (reader.value(dtype, "Instance.items", slot) for slot in range(DtypeSlot.DTYPE_REGISTRY))
        require(code.kind == Kind.INT and reader.literal(code) == (DTYPE_MARK + element) * SMALL_INT_UNIT)
        require(cls.kind == Kind.CLASS and reader.number(cls, "Class.slot_count") == ScalarSlot.SCALAR_SLOTS)
        require(
            not classes.flags_of(self._step, cls)
            & (ClassFlag.BUILTIN | ClassFlag.NATIVE_INSTANCES | ClassFlag.EXCEPTION)
        )
        return ScalarType(element, cls, dtype)

    def type_of(self, shape: Shape) -> ScalarType:
        for element in _CPP_TYPES:
            if (found := self.scalar_type(element)).cls is shape.identity:
                return found
        raise Inapplicable

    def truth(self, condition: str) -> Value:
        """np.True_ or np.False_."""
        true, false = (
            self.entry(each, Kind.INSTANCE) for each in (RegistryEntry.TRUE_SCALAR, RegistryEntry.FALSE_SCALAR)
        )
        return self._step.new(f"{condition} ? K({true.number}) : K({false.number})", Kind.INSTANCE)


def is_scalar(shape: Shape) -> bool:
    return shape.kind == Kind.INSTANCE and len(shape.parts) == 2 and shape.parts[1] in numbers.NUMBERS


def registry_of(step: Step, *operands: Argument) -> Registry:
    require(scalars := [each.shape for each in operands if is_scalar(each.shape)])
    return Registry(step, scalars[0])


def _number(of: ScalarType, expression: str) -> Value:
    is_real = of.element == Element.FLOAT64
    return Value(expression, Form.DOUBLE, Facts(Kind.FLOAT)) if is_real else Value(expression, facts=Facts(Kind.INT))


def _unbox(step: Step, value: Value, of: ScalarType) -> Value:
    if value.scalar is not None and value.scalar.type == of and not step.facts(value).made:
        _, number, other = value.scalar
        if other != UNMADE:
            number = step.variable(of.cpp_type, number)
            step.guard(f"{other} == {UNMADE} || try_unbox_scalar(vm, heap, {other}, {of.constants}, {number})")
        return _number(of, number)
    scalar, _ = classes.expect_instance(step, step.real(value), Shape(Kind.INSTANCE, True, 0, of.cls))
    step.expect_identity(classes.load_slot(step, scalar, ScalarSlot.SLOT_OF_DTYPE), of.dtype)
    held = classes.load_slot(step, scalar, ScalarSlot.SCALAR_VALUE)
    if of.element == Element.BOOL:
        return numbers.as_integer(step, held, Shape(Kind.BOOL, False, 0, None))
    step.check(f"try_read_number(heap, {step.tagged(held)}, {(number := step.variable(of.cpp_type))})")
    return _number(of, number)


def number_in(step: Step, operand: Argument) -> Value:
    """The int or the float that a scalar holds, or that a Python number is."""
    value, shape = operand
    if is_scalar(shape):
        return _unbox(step, value, Registry(step, shape).type_of(shape))
    if shape.kind != Kind.BOXED_FLOAT or value.form is Form.DOUBLE:
        return numbers.as_number(
            step, step.real(value), shape._replace(kind=Kind.FLOAT) if shape.kind == Kind.BOXED_FLOAT else shape
        )
    step.check(f"try_read_number(heap, {step.tagged(value)}, {(number := step.variable('double'))})")
    return Value(number, Form.DOUBLE, Facts(Kind.FLOAT))


def _scalar(step: Step, registry: Registry, number: Value) -> Value:
    of = registry.scalar_type(Element.FLOAT64 if number.form is Form.DOUBLE else Element.INT64)
    return step.unboxed(Unboxed(of, number.expression))


def _wide_numbers(step: Step, *operands: Argument) -> tuple[Registry, list[Value]]:
    """Arithmetic in narrower types wraps or rounds, and is left to the core."""
    registry = registry_of(step, *operands)
    for _, shape in operands:
        require(not is_scalar(shape) or registry.type_of(shape).element in (Element.INT64, Element.FLOAT64))
    return registry, [number_in(step, each) for each in operands]


def arithmetic(step: Step, name: str, left: Argument, right: Argument) -> Value:
    """As far as small ints go, int64 gives what Python's ints do."""
    registry, (first, second) = _wide_numbers(step, left, right)
    if name == "Power" and second.literal == small_int(2).literal:
        name, second = "Multiply", first
    if step.kind(first) == step.kind(second) == Kind.INT and name != "Divide":
        require(name not in ("Power", "MatrixMultiply"))
        return _scalar(step, registry, numbers.integer_operation(step, name, first, second))
    require(name in numbers.FLOAT_OPERATORS or name in ("Divide", "Power"))
    x, y = numbers.double_of(step, first), numbers.double_of(step, second)
    if name in numbers.FLOAT_OPERATORS:
        result = step.double(f"{x} {numbers.FLOAT_OPERATORS[name]} {y}")
        step.guard(f"is_untroubled({x}, {y}, {result.expression})")
    else:
        power = f"{y} == 2 ? {x} * {x} : CORE(real_power)({x}, {y})"
        result = step.double(power) if name == "Power" else numbers.float_operation(step, name, first, second)
        numbers.expect_finite(step, result)
    return _scalar(step, registry, result)


def negated(step: Step, operand: Argument) -> Value:
    registry, (number,) = _wide_numbers(step, operand)
    if number.form is Form.DOUBLE:
        return _scalar(step, registry, step.double(f"-{number.expression}"))
    return _scalar(step, registry, numbers.attempt(step, None, f"try_negate({number.expression}, {{}})"))


def _indices(step: Step, registry: Registry, key: Argument, axes: int) -> list[Value]:
    if key.shape.kind != Kind.TUPLE:
        require(axes == 1 and key.shape.kind != Kind.BOOL and Kind.BOOL not in key.shape.parts[1:])
        require(step.kind(index := number_in(step, key)) == Kind.INT)
        return [index]
    constant = key.value.facts.constant if step.instruction.op == "GetItemConst" else None
    kinds = [item.kind for item in step.reader.items(constant)] if constant else list(key.shape.parts)
    require(len(kinds) == axes and {*kinds} <= {Kind.INT, Kind.INSTANCE})
    items = frames.unpacked(step, step.real(key.value) if key.value.scalar else key.value, key.shape, axes)
    return [
        _unbox(step, item, registry.scalar_type(Element.INT64))
        if kind == Kind.INSTANCE
        else numbers.as_integer(step, item, Shape(Kind.INT, False, 0, None))
        for item, kind in zip(items, kinds, strict=True)
    ]


def _find_element(step: Step, array: Argument, key: Argument, writes: bool) -> tuple[Registry, int, str, str]:
    """Gives the array's Element, its buffer, and the place in that."""
    require(array.shape.kind == Kind.INSTANCE and len(array.shape.parts) == 3)
    (_, element, axes), registry, value = array.shape.parts, Registry(step, array.shape), step.real(array.value)
    require(0 < axes <= _MOST_AXES and array.shape.identity is registry.entry(RegistryEntry.NDARRAY_CLASS, Kind.CLASS))
    dtype = registry.scalar_type(element).dtype
    classes.expect_instance(step, value, array.shape)
    opener = f"OpenArray<{axes}, {_CPP_TYPES[element]}>{{vm, K({dtype.number})}}"
    header, place = step.header(value, opener, f"ArrayHeader<{axes}>"), step.variable("u32")
    indices = ", ".join(index.expression for index in _indices(step, registry, key, axes))
    step.check(f"(try_place_in<{str(writes).lower()}>({header}, {place}, {indices}))")
    return registry, element, f"{header}.buffer", place


def get_element(step: Step, array: Argument, key: Argument) -> Value:
    registry, element, buffer, place = _find_element(step, array, key, False)
    loaded, of = f"{buffer}.item<{_CPP_TYPES[element]}>({place})", registry.scalar_type(element)
    if element == Element.BOOL:
        return registry.truth(loaded)
    if element == Element.INT64:
        step.guard(f"fits_small_int({(loaded := step.variable('i64', loaded))})")
    number = loaded if element == Element.FLOAT64 else f"small_int({loaded})"
    return step.unboxed(Unboxed(of, step.variable(of.cpp_type, number)))


def set_element(step: Step, array: Argument, key: Argument, item: Argument) -> None:
    _, element, buffer, place = _find_element(step, array, key, True)
    number, cpp_type = number_in(step, item), _CPP_TYPES[element]
    if element == Element.FLOAT64:
        stored = numbers.double_of(step, number)
    else:
        require(step.kind(number) == Kind.INT)
        stored = f"({cpp_type})({number.expression}.as_int())"
        step.guard(
            f"{number.expression}.bits <= 2" if element == Element.BOOL else f"{stored} == {number.expression}.as_int()"
        )
    step.emit(f"as_owned({buffer}).set_item({place}, {stored});")
    step.note_effect()
