"""The instructions of registers, globals, closures and `except` clauses."""

from pysnek._base.shared import (
    HAS_ANNOTATIONS,
    HAS_DEFAULTS,
    HAS_KEYWORD_DEFAULTS,
    CaptureSource,
    CodeFlag,
    Kind,
)
from pysnek._jit.analysis.bytecode import captures_of
from pysnek._jit.analysis.feedback import Observation
from pysnek._jit.emitting.emitter import EMPTY, require, small_int
from pysnek._jit.emitting.state import Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding, tables
from pysnek._jit.forms.classes import CELL_FIELD
from pysnek._jit.forms.operators import constant_argument
from pysnek._jit.forms.table import form


@form("Move")
def _move(step: Step, _: Observation) -> None:
    step.store(step.unboxed_register(step.instruction.b))


@form("LoadConst")
def _load_constant(step: Step, _: Observation) -> None:
    step.store(step.code_constant())


@form("LoadInt")
def _load_int(step: Step, _: Observation) -> None:
    step.store(small_int(step.instruction.wide))


@form("Unbind")
def _unbind(step: Step, _: Observation) -> None:
    for number in range(step.instruction.c):
        step.set(step.instruction.a + number, EMPTY)
    step.next()


@form("CheckBound")
def _check_bound(step: Step, _: Observation) -> None:
    step.expect_other_kind(step.a, Kind.EMPTY)
    step.next()


@form("LoadGlobal", "LoadRuntime")
def _load_linked(step: Step, _: Observation) -> None:
    require((linked := step.constant_ref(1)).kind != Kind.EMPTY)
    require(step.instruction.op == "LoadRuntime" or step.can_assume_unwritten(step.instruction.c))
    step.store(step.constant(linked))


def _globals(step: Step) -> Value:
    return step.new(step.field(step.function, "Function.globals"), Kind.DICT)


@form("LoadGlobal")
def _load_global(step: Step, _: Observation) -> None:
    table, name = step.current(_globals(step), Kind.DICT), constant_argument(step.code_constant())
    found = tables.get_key(step, table, *name)
    if any(seen.was_slow for seen in step.node.observations):
        namespace = step.field(step.function, "Function.globals")
        step.emit(f"if ({found.expression}.is_empty())")
        step.emit(f"  {found.expression} = CORE(find_global)(vm, {namespace}, {name.value.expression});")
    step.guard(f"!{found.expression}.is_empty()")
    step.store(found)


@form("StoreGlobal")
def _store_global(step: Step, _: Observation) -> None:
    step.call_core(
        f"dict_set({_globals(step).expression}, K({step.constant_ref().number}), {step.tagged(step.a)})", True
    )
    step.next()


@form("MakeCell")
def _make_cell(step: Step, _: Observation) -> None:
    step.store(step.gather(Kind.CELL, [step.a]))


def _free_cell(step: Step, index: int) -> Value:
    if (function := step.facts(step.function).constant) is not None:
        return step.constant(step.reader.value(function, "Function.items", index))
    cell = step.load_field(
        running := step.function, CELL_FIELD - 1 - index, f"{step.view(running, 'Function')}.item({index})"
    )
    step.state.learn(cell, kind=Kind.CELL)
    return cell


def _cell(step: Step) -> Value:
    return step.b if step.instruction.op.endswith("Cell") else _free_cell(step, step.instruction.free_index)


@form("LoadCell", "LoadFree")
def _load_cell(step: Step, _: Observation) -> None:
    ref = step.facts(cell := _cell(step)).constant
    if ref is not None and not step.feedback.was_copied(ref):
        value = step.constant(step.reader.value(step.assume_unchanged(ref), "Cell.value"))
    else:
        value = step.load_field(cell := step.current(cell, Kind.CELL), CELL_FIELD, step.field(cell, "Cell.value"))
    step.expect_other_kind(value, Kind.EMPTY)
    step.store(value)


@form("StoreCell", "StoreFree")
def _store_cell(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    word = step.tagged(step.a)
    step.expect_kind(cell := _cell(step), Kind.CELL, is_private=True)
    step.emit(f"store_cell(heap, {cell.expression}, {word});")
    step.note_field_stored(cell, CELL_FIELD, step.a)
    step.note_effect()
    step.next()


@form("StoreCell", "StoreFree")
def _store_cell_by_core(step: Step, _: Observation) -> None:
    """For a cell of the image, such as the counts of an lru_cache."""
    step.expect_kind(cell := _cell(step), Kind.CELL)
    step.call_core(f"store_in_cell({cell.expression}, {step.tagged(step.a)})", has_effects=True)
    step.next()


@form("MakeFunction")
def _make_function(step: Step, _: Observation) -> None:
    reader, present = step.reader, step.instruction.c
    code, parts = step.feedback.code(step.constant_ref()), iter(step.registers(step.instruction.b, present.bit_count()))
    captures = captures_of(reader, code.ref)
    require(all(source != CaptureSource.SPILLED for source, _index in captures))
    cells = [
        step.register(index) if source == CaptureSource.REGISTER else _free_cell(step, index)
        for source, index in captures
    ]
    flags = {"defaults": HAS_DEFAULTS, "keyword_defaults": HAS_KEYWORD_DEFAULTS, "attributes": HAS_ANNOTATIONS}
    fields = {name: next(parts) for name, flag in flags.items() if present & flag}
    if present & HAS_ANNOTATIONS:
        annotations, fields["attributes"] = step.tagged(fields["attributes"]), binding.new_dict(step, 1)
        step.call_core(f"dict_set({fields['attributes'].expression}, heap.name(Name::annotations_), {annotations})")
    words = {name: step.tagged(value) for name, value in fields.items()}
    is_special = code.flags & (CodeFlag.VAR_POSITIONAL | CodeFlag.VAR_KEYWORDS | CodeFlag.SPILLS)
    is_special |= reader.number(code.ref, "Code.keyword_only_count")
    arity = "Function::NOT_SIMPLE" if is_special else reader.number(code.ref, "Code.positional_count")
    layout = f"{code.entry}, {code.frame_size}, {arity}, {len(cells)}"
    made = step.allocate(
        f"try_new_function(heap, K({code.ref.number}), {_globals(step).expression}, {layout})", Kind.FUNCTION
    )
    for name, word in words.items():
        step.emit(f"{step.view(made, 'Function')}.store(&Function::{name}, {word});")
    step.set_items(step.view(made, "Function"), {place: cell.expression for place, cell in enumerate(cells)})
    step.state.learn(made, code=code.ref)
    step.store(made)


@form("PushHandling", "SwapHandling", "PopHandling")
def _exchange_handling(step: Step, _: Observation) -> None:
    handled = step.tagged(step.b if step.instruction.op == "PushHandling" else step.a)
    if step.instruction.op != "PopHandling":
        step.set(step.instruction.a, step.new("vm.handling"))
    step.emit(f"vm.handling = {handled};")
    step.note_effect()
    step.next()


@form("JumpIfNotMatch")
def _match_exception(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    answer = step.variable("Answer", f"try_match_exception(heap, {step.tagged(step.a)}, {step.tagged(step.b)})")
    step.guard(f"{answer} != UNKNOWN")
    step.jump_if(f"{answer} == NO")
