"""The instructions of arithmetic, comparison and truth, and the branches on them."""

from pysnek._base.shared import (
    IN_PLACE,
    SWAPPED,
    TYPE_DEQUE,
    Comparison,
    ConditionBits,
    Continuation,
    DestinationBits,
    Kind,
    Special,
    UnaryOp,
)
from pysnek._jit.analysis.feedback import Observation, Shape
from pysnek._jit.analysis.image_reader import name_key
from pysnek._jit.emitting.emitter import NONE, require, small_int
from pysnek._jit.emitting.state import Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import arrays, binding, classes, numbers
from pysnek._jit.forms.calls import call_known
from pysnek._jit.forms.inlined.containers import length
from pysnek._jit.forms.natives import Argument
from pysnek._jit.forms.table import form

_METHODS = {
    "Add": "add",
    "Subtract": "sub",
    "Multiply": "mul",
    "Divide": "truediv",
    "FloorDivide": "floordiv",
    "Modulo": "mod",
    "And": "and",
    "Or": "or",
    "Xor": "xor",
    "ShiftLeft": "lshift",
    "ShiftRight": "rshift",
    "Power": "pow",
    "MatrixMultiply": "matmul",
}
_COMPARISON_METHODS = {
    Comparison.LESS: "lt",
    Comparison.LESS_EQUAL: "le",
    Comparison.EQUAL: "eq",
    Comparison.NOT_EQUAL: "ne",
    Comparison.GREATER: "gt",
    Comparison.GREATER_EQUAL: "ge",
}
_BINARY = [name + ending for name in _METHODS for ending in ("", "Const")]
_COMPARISONS = "Compare", "JumpCompare", "JumpCompareConst"
_TRUTH = "JumpIf", "Not"
_ANY_NUMBER = {*numbers.NUMBERS, Kind.BIG_INT, Kind.BOXED_FLOAT}


def constant_argument(value: Value) -> Argument:
    assert value.facts.kind is not None
    return Argument(value, Shape(value.facts.kind, value.literal is None, 0, None))


def _binary_operands(step: Step, seen: Observation, unboxed: bool = False) -> tuple[str, Argument, Argument, bool]:
    """With the operator's name, and whether it is in place."""
    instruction, register = step.instruction, step.unboxed_register if unboxed else step.register
    left = Argument(register(instruction.b), seen.operands[0])
    if not instruction.op.endswith("Const"):
        return (
            instruction.op,
            left,
            Argument(register(instruction.c), seen.operands[1]),
            bool(instruction.wide & IN_PLACE),
        )
    name, constant = instruction.op.removesuffix("Const"), constant_argument(step.code_constant())
    return (
        (name, constant, left, False)
        if instruction.c & SWAPPED
        else (name, left, constant, bool(instruction.c & IN_PLACE))
    )


def _widened(step: Step, value: Value) -> str:
    if known := value.expression if value.form is Form.WIDE else step.facts(value).wide:
        return known
    step.guard(f"try_widen(heap, {step.tagged(value)}, {(wide := step.variable('u128'))})")
    return wide


@form(*_BINARY)
def _wide_arithmetic(step: Step, _: Observation) -> None:
    """Hash functions and modular arithmetic make ints of up to 128 bits, and most are cut down again at once."""
    instruction, observations = step.instruction, step.node.observations
    name, kinds = instruction.op.removesuffix("Const"), {shape.kind for each in observations for shape in each.operands}
    left = step.unboxed_register(instruction.b)
    right = step.unboxed_register(instruction.c) if name == instruction.op else step.code_constant()
    kinds |= {each.result for each in observations} | {right.facts.kind or Kind.INT}
    require(Kind.BIG_INT in kinds and all(each.fits_wide for each in observations))
    require(name not in ("Divide", "Power", "MatrixMultiply"))
    first, second, result = _widened(step, left), _widened(step, right), step.variable("u128")
    condition = f"wide_operation<BinaryOp::{name}>({first}, {second}, {result})"
    if name in ("FloorDivide", "Modulo"):
        division = f"{result} = CORE(divide_wide)({first}, u64({second}), {int(name == 'Modulo')}), true"
        condition = f"({condition} || ({second} && !({second} >> 64) && ({division})))"
    step.guard(condition)
    if any(each.result != Kind.INT for each in observations):
        return step.store(Value(result, Form.WIDE))
    step.guard(f"is_narrow({result})")
    step.state.learn(narrow := step.new(f"small_int(i64({result}))", Kind.INT), wide=result)
    step.store(narrow)


@form(*_BINARY)
def _arithmetic(step: Step, seen: Observation) -> None:
    name, left, right, _ = _binary_operands(step, seen)
    require(seen.result in (Kind.INT, Kind.FLOAT))
    first, second = numbers.as_number(step, *left), numbers.as_number(step, *right)
    are_ints = step.kind(first) == step.kind(second) == Kind.INT
    is_new = Kind.BOOL in (left.shape.kind, right.shape.kind)
    if name == "Power":
        require(second.literal == small_int(2).literal and not seen.was_slow)
        if not are_ints:
            step.guard(f"fabs({step.as_double(first)}) < 1e150")
        name, second = "Multiply", first
    require(not seen.was_slow or (is_new and (name in numbers.FLOAT_OPERATORS or left.shape.kind != right.shape.kind)))
    if are_ints and name not in ("Divide", "MatrixMultiply"):
        require(left.shape.kind == Kind.INT or right.shape.kind == Kind.INT or name in numbers.FLOAT_OPERATORS)
        return step.store(numbers.integer_operation(step, name, first, second))
    require(name in numbers.FLOAT_OPERATORS or name == "Divide")
    step.store(numbers.checked_if_ever_boxed(step, numbers.float_operation(step, name, first, second)))


@form("Power", "PowerConst")
def _real_power(step: Step, seen: Observation) -> None:
    _, left, right, _ = _binary_operands(step, seen)
    require(seen.result == Kind.FLOAT and Kind.FLOAT in (left.shape.kind, right.shape.kind))
    base, exponent = (numbers.double_of(step, numbers.as_number(step, *operand)) for operand in (left, right))
    result = step.double(f"{exponent} == 2 ? {base} * {base} : CORE(real_power)({base}, {exponent})")
    numbers.expect_finite(step, result)
    step.store(numbers.checked_if_ever_boxed(step, result))


@form(*_BINARY)
def _scalar_arithmetic(step: Step, seen: Observation) -> None:
    name, left, right, _ = _binary_operands(step, seen, unboxed=True)
    step.store(arrays.arithmetic(step, name, left, right))


@form("Add", "AddConst")
def _add_strs(step: Step, seen: Observation) -> None:
    _, left, right, _ = _binary_operands(step, seen)
    require(left.shape.kind == right.shape.kind == Kind.STR and not left.shape.variant)
    for operand in left, right:
        step.expect_kind(operand.value, Kind.STR)
    step.guard(f"({step.field(left.value, 'Counted.count')} & MAX_TEXT_LENGTH) < Str::SHORTEST_PREFIX")
    step.state.learn(
        result := step.call_core(f"add_to_short_str({left.value.expression}, {right.value.expression})"), kind=Kind.STR
    )
    step.store(result)


def _call_operator_method(
    step: Step, seen: Observation, names: list[str], left: Argument, right: Argument, wanted: int
) -> None:
    """Where Python certainly tries the left operand's method first."""
    cls = classes.expect_instance(step, *left)[1]
    if right.shape.kind == Kind.INSTANCE:
        other = classes.expect_instance(step, *right)[1]
        require(other is cls or cls not in classes.ancestors(step, other))
    else:
        step.expect_other_kind(right.value, Kind.INSTANCE)
        step.expect_other_kind(right.value, Kind.CLASS)
    method = next(filter(None, (classes.special_method(step, cls, f"__{name}__") for name in names)), None)
    require(classes.is_program_s_own(step, method))
    call_known(step, seen, method, [left, right], wanted)


@form(*_BINARY)
def _binary_method(step: Step, seen: Observation) -> None:
    name, left, right, in_place = _binary_operands(step, seen)
    names = [f"i{_METHODS[name]}"] * in_place + [_METHODS[name]]
    _call_operator_method(step, seen, names, left, right, binding.into_a(step, Continuation.OPERATOR))


@form(*_BINARY)
def _binary_by_core(step: Step, seen: Observation) -> None:
    name, left, right, in_place = _binary_operands(step, seen)
    first, second = step.tagged(left.value), step.tagged(right.value)
    if {left.shape.kind, right.shape.kind} <= _ANY_NUMBER:
        step.guard(f"{first}.is_number() && {second}.is_number()")
        success = "!{0}.failed() && {0} != not_implemented()"
        return step.store(step.call_core(f"number_binary(BinaryOp::{name}, {first}, {second})", success=success))
    is_immutable = left.shape.kind in (Kind.TUPLE, Kind.BYTES) or (left.shape.kind == Kind.LIST and not in_place)
    if is_pure := is_immutable and name in ("Add", "Multiply"):
        step.expect_kind(left.value, left.shape.kind)
    call = f"builtin_binary(BinaryOp::{name}, {str(in_place).lower()}, {first}, {second})"
    step.store(step.call_core(call, has_effects=not is_pure))


@form("Unary")
def _unary(step: Step, seen: Observation) -> None:
    kind, operator = seen.operands[0].kind, step.instruction.c
    require(kind in (Kind.INT, Kind.FLOAT) and seen.result == kind and operator in (UnaryOp.NEGATIVE, UnaryOp.INVERT))
    step.expect_kind(operand := step.b, kind)
    if kind == Kind.FLOAT:
        step.store(step.double(f"-{step.as_double(operand)}"))
    elif operator == UnaryOp.INVERT:
        step.store(step.new(f"small_int(~{operand.expression}.as_int())", Kind.INT))
    else:
        step.store(numbers.attempt(step, seen, f"try_negate({operand.expression}, {{}})"))


@form("Unary")
def _negate_scalar(step: Step, seen: Observation) -> None:
    require(step.instruction.c == UnaryOp.NEGATIVE)
    step.store(arrays.negated(step, Argument(step.unboxed_register(step.instruction.b), seen.operands[0])))


@form("Unary")
def _unary_by_core(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind in _ANY_NUMBER)
    step.guard(f"{(operand := step.tagged(step.b))}.is_number()")
    success = "!{0}.failed() && !{0}.is_empty() && {0} != not_implemented()"
    step.store(step.call_core(f"number_unary(UnaryOp({step.instruction.c}), {operand})", success=success))


@form("Unary")
def _unary_of_array(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind == Kind.INSTANCE and not seen.depth_change)
    step.expect_kind(operand := step.b, Kind.INSTANCE)
    step.store(step.call_core(f"ndarray_unary(UnaryOp({step.instruction.c}), {step.tagged(operand)})", True))


def _compared(step: Step, seen: Observation, unboxed: bool = False) -> tuple[int, Argument, Argument]:
    """With the condition: see core_cu/bytecode/instruction.h."""
    instruction, (first, second, *_) = step.instruction, seen.operands
    register = step.unboxed_register if unboxed else step.register
    if instruction.op == "Compare":
        return instruction.wide, Argument(register(instruction.b), first), Argument(register(instruction.c), second)
    left = Argument(register(instruction.a), first)
    if instruction.op == "JumpCompare":
        return instruction.c, left, Argument(register(instruction.b), second)
    return instruction.c, left, constant_argument(step.code_constant(instruction.near_constant))


def _conclude(step: Step, holds: str) -> None:
    step.store(step.truth(holds)) if step.instruction.op in ("Compare", "Not", "Is") else step.jump_if(holds)


@form(*_COMPARISONS)
def _compare_numbers(step: Step, seen: Observation) -> None:
    condition, left, right = _compared(step, seen)
    require(not seen.was_slow or Kind.BOOL in (left.shape.kind, right.shape.kind))
    _conclude(
        step,
        numbers.comparison(
            step, ConditionBits.ORDERS.of(condition), numbers.as_number(step, *left), numbers.as_number(step, *right)
        ),
    )


@form(*_COMPARISONS)
def _compare_scalars(step: Step, seen: Observation) -> None:
    condition, *operands = _compared(step, seen, unboxed=True)
    registry, (left, right) = arrays.registry_of(step, *operands), [arrays.number_in(step, each) for each in operands]
    holds = numbers.comparison(step, ConditionBits.ORDERS.of(condition), left, right)
    step.store(registry.truth(holds)) if step.instruction.op == "Compare" else step.jump_if(holds)


@form(*_COMPARISONS)
def _compare_objects(step: Step, seen: Observation) -> None:
    condition, left, right = _compared(step, seen)
    require(not seen.was_slow and left.shape.kind == right.shape.kind and left.shape.kind in (Kind.STR, Kind.TUPLE))
    for value, shape in left, right:
        step.expect_kind(value, shape.kind)
    operands = f"{step.tagged(left.value)}, {step.tagged(right.value)}"
    order = step.variable(
        "u32", f"try_order_of_objects(heap, Comparison({ConditionBits.COMPARISON.of(condition)}), {operands})"
    )
    step.guard(f"{order} != 0")
    _conclude(step, f"({order} & {ConditionBits.ORDERS.of(condition)}) != 0")


@form(*_COMPARISONS)
def _compare_by_method(step: Step, seen: Observation) -> None:
    condition, left, right = _compared(step, seen)
    wanted = binding.destination(Continuation.BRANCH, 0, bool(ConditionBits.TRUTH.of(condition)))
    wanted = binding.into_a(step, Continuation.OPERATOR) if step.instruction.op == "Compare" else wanted
    _call_operator_method(
        step, seen, [_COMPARISON_METHODS[ConditionBits.COMPARISON.of(condition)]], left, right, wanted
    )


@form(*_COMPARISONS)
def _compare_by_core(step: Step, seen: Observation) -> None:
    condition, left, right = _compared(step, seen)
    operands = f"{step.tagged(left.value)}, {step.tagged(right.value)}"
    comparison, success = f"Comparison({ConditionBits.COMPARISON.of(condition)})", "{}.is(Kind::Bool)"
    if step.instruction.op == "Compare":
        call = f"compare_for_value({comparison}, {operands})"
        if seen.result == Kind.INSTANCE:  # The result of NumPy's operands is not a Python bool.
            return step.store(step.call_core(call, success="!{0}.failed() && {0} != not_implemented()"))
        return _conclude(step, f"{step.call_core(call, success=success).expression}.as_bool()")
    result = step.call_core(f"compare({comparison}, {operands}, Comparing())", success=success).expression
    _conclude(step, f"{result}.as_bool()" if ConditionBits.TRUTH.of(condition) else f"!{result}.as_bool()")


def _tested(step: Step, seen: Observation) -> Argument:
    return Argument(step.a if step.instruction.op == "JumpIf" else step.b, seen.operands[0])


def _conclude_truth(step: Step, truth: str) -> None:
    if step.instruction.op == "JumpIf":
        return step.jump_if(truth, bool(step.instruction.c))
    step.store(step.truth({"true": "false", "false": "true"}.get(truth, f"!({truth})")))


@form(*_TRUTH)
def _truth_of_scalar(step: Step, seen: Observation) -> None:
    require(arrays.is_scalar(seen.operands[0]))
    tested = step.unboxed_register(step.instruction.a if step.instruction.op == "JumpIf" else step.instruction.b)
    number = arrays.number_in(step, Argument(tested, seen.operands[0]))
    _conclude_truth(step, f"{number.expression}{'' if number.form is Form.DOUBLE else '.bits'} != 0")


@form(*_TRUTH)
def _truth(step: Step, seen: Observation) -> None:
    value, shape = tested = _tested(step, seen)
    if shape.kind == Kind.INSTANCE and shape.identity is not step.reader.header("types", TYPE_DEQUE):
        cls = classes.expect_instance(step, *tested)[1]
        if all(classes.look_up(step, cls, name_key(name)).kind == Kind.SIGNAL for name in ("__bool__", "__len__")):
            return _conclude_truth(step, "true")
    if shape.kind not in (*numbers.NUMBERS, Kind.NONE, Kind.FUNCTION):
        return _conclude_truth(step, f"{length(step, seen, tested).expression}.bits != 0")
    step.expect_kind(value, shape.kind)
    truths = {Kind.INT: f"{value.expression}.bits != 0", Kind.FLOAT: f"{step.as_double(value)} != 0"}
    _conclude_truth(step, (truths | {Kind.BOOL: step.as_bool(value), Kind.NONE: "false"}).get(shape.kind, "true"))


@form(*_TRUTH)
def _truth_by_method(step: Step, seen: Observation) -> None:
    tested, is_branch = _tested(step, seen), step.instruction.op == "JumpIf"
    cls = classes.expect_instance(step, *tested)[1]
    require(seen.depth_change)
    if not classes.is_program_s_own(
        step, classes.special_method(step, cls, "__bool__") or classes.special_method(step, cls, "__len__")
    ):
        step.expect_deferral(f"truth_of({tested.value.expression})")
    wanted = binding.destination(Continuation.BRANCH, 0, bool(step.instruction.c))
    wanted = wanted if is_branch else binding.into_a(step, Continuation.TRUTH)
    direct = classes.direct_method(step, cls, Special.BOOL)
    method, special = direct or (classes.runtime_function(step, "truth_by_protocol"), Special.NONE)
    call_known(step, seen, method, [tested], wanted | DestinationBits.SPECIAL.holding(special))


@form(*_TRUTH)
def _truth_by_core(step: Step, seen: Observation) -> None:
    result = step.call_core(f"truth_of({step.tagged(_tested(step, seen).value)})")
    _conclude_truth(step, f"{result.expression}.as_bool()")


def _are_identical(step: Step, left: Value, right: Value) -> str:
    ours, theirs = step.facts(left), step.facts(right)
    if (
        left is right
        or (left.expression == right.expression != "")
        or (ours.constant and ours.constant is theirs.constant)
    ):
        return "true"
    if None not in (ours.kind, theirs.kind) and ours.kind != theirs.kind:
        # A double that cannot be tagged stands for a box.
        is_unsure = {ours.kind, theirs.kind} == {Kind.FLOAT, Kind.BOXED_FLOAT} and Form.DOUBLE in (
            left.form,
            right.form,
        )
        if not is_unsure:
            return "false"
    if ours.constant and theirs.constant and ours.constant.is_unique and theirs.constant.is_unique:
        return "false"
    return f"{step.tagged(left)} == {step.tagged(right)}"


@form("Is")
def _is(step: Step, _: Observation) -> None:
    same = _are_identical(step, step.b, step.c)
    _conclude(step, {"true": "false", "false": "true"}.get(same, f"!({same})") if step.instruction.wide else same)


@form("JumpIfIs", "JumpIfNone")
def _jump_if_identical(step: Step, _: Observation) -> None:
    other = step.b if step.instruction.op == "JumpIfIs" else NONE
    step.jump_if(_are_identical(step, step.a, other), bool(step.instruction.c))


@form("Jump")
def _jump(step: Step, _: Observation) -> None:
    step.jump()
