"""Leaving a frame, and suspending and resuming a generator."""

from pysnek._base.shared import (
    HEADER_WORDS,
    OWNER_SLOT,
    RETURN_SLOT,
    CodeFlag,
    Continuation,
    DestinationFlag,
    Kind,
    Special,
)
from pysnek._jit.analysis.feedback import Observation, ReturnAddress, Shape
from pysnek._jit.emitting.emitter import EMPTY, ZERO, Inapplicable, pc_of, require
from pysnek._jit.emitting.state import Facts, Form, Value
from pysnek._jit.emitting.step import Step
from pysnek._jit.forms import binding
from pysnek._jit.forms.table import form


def sequence_header(step: Step, sequence: Value, kind: int) -> str:
    """Of a Tuple or a current List."""
    if kind == Kind.TUPLE:
        return step.header(sequence, "tuple_header")
    return step.header(sequence, "own_list_header" if step.facts(sequence).is_private else "list_header")


def unpacked(step: Step, sequence: Value, shape: Shape, count: int) -> list[Value]:
    require(shape.kind in (Kind.TUPLE, Kind.LIST))
    step.expect_kind(sequence, shape.kind)
    if sequence.form is Form.VIRTUAL:
        step.guard(str(len(sequence.items) == count).lower())
        return list(sequence.items)
    header = sequence_header(
        step, step.current(sequence, Kind.LIST) if shape.kind == Kind.LIST else sequence, shape.kind
    )
    step.check(f"{header}.length == {count}")
    return [step.load_item(header, index) for index in range(count)]


def _expect_caller(step: Step, seen: Observation) -> ReturnAddress:
    if (return_to := seen.return_to) is None or seen.depth_change != -1:
        raise Inapplicable
    require(return_to.continuation not in (Continuation.REFILL, Continuation.FINISH))
    address = step.register(RETURN_SLOT)
    if address.return_to is None:
        step.guard(f"{address.expression} == {binding.return_address(return_to).expression}")
    else:
        step.guard(str(address.return_to == return_to).lower())
    return return_to


def _pop_frame(step: Step, return_to: ReturnAddress) -> None:
    state = step.state
    state.forget([slot for slot in state.slots if slot >= state.base - HEADER_WORDS])
    state.base, state.depth = state.base - return_to.distance, state.depth - 1


def _go_on(step: Step, return_to: ReturnAddress, jumps: bool = False) -> None:
    step.go_to(return_to.code, return_to.call + 1 + (return_to.code.instructions[return_to.call].jump if jumps else 0))


def _deliver(step: Step, return_to: ReturnAddress, result: Value) -> None:
    """Applies the continuations that need no guard."""
    require(
        return_to.continuation
        in (Continuation.STORE, Continuation.DISCARD, Continuation.NEXT, Continuation.SEND, Continuation.CALLEE)
    )
    if return_to.continuation == Continuation.CALLEE:
        step.set(return_to.target - 1, result)
        result = EMPTY
    if return_to.continuation != Continuation.DISCARD:
        step.set(return_to.target, result)
    _go_on(step, return_to, jumps=return_to.continuation == Continuation.NEXT)


@form("Return")
def _return(step: Step, seen: Observation) -> None:
    return_to, result, shape = _expect_caller(step, seen), step.a, seen.operands[0]
    continuation, values = return_to.continuation, [result]
    if return_to.special not in (Special.NONE, Special.ABS, Special.NEXT):
        step.guard(f"is_valid_result(heap, Special({return_to.special}), {step.tagged(result)})")
    if continuation in (Continuation.BRANCH, Continuation.TRUTH):
        require(shape.kind in (Kind.BOOL, Kind.INT))
        step.expect_kind(result, shape.kind)
        truth = step.as_bool(result) if shape.kind == Kind.BOOL else f"({result.expression}.bits != 0)"
        if continuation == Continuation.BRANCH:
            _pop_frame(step, return_to)
            return step.choose(
                truth,
                lambda: _go_on(step, return_to, return_to.flag),
                lambda: _go_on(step, return_to, not return_to.flag),
            )
        values = [step.truth(f"{truth} == {int(return_to.flag)}")]
    elif continuation == Continuation.INITIALIZE:
        step.expect_kind(result, Kind.NONE)
        values = [step.register(OWNER_SLOT)]
    elif continuation == Continuation.OPERATOR:
        step.expect_other_kind(result, Kind.NOT_IMPLEMENTED)
    elif continuation == Continuation.UNPACK:
        values = unpacked(step, result, shape._replace(kind=Kind.TUPLE), return_to.code.instructions[return_to.call].c)
    elif continuation == Continuation.CURSOR:
        require(shape.kind in (Kind.INSTANCE, Kind.GENERATOR, Kind.ITERATOR))
        step.expect_kind(result, shape.kind)
        step.guard(f"is_iterable_generator(heap, {result.expression})" if shape.kind == Kind.GENERATOR else "true")
        values += [ZERO, ZERO]
    else:
        _pop_frame(step, return_to)
        return _deliver(step, return_to, result)
    _pop_frame(step, return_to)
    for number, value in enumerate(values):
        step.set(return_to.target + number, value)
    _go_on(step, return_to)


def _resumption(step: Step) -> str:
    """Where the generator goes on, and how many registers it has saved."""
    return f"{pc_of(step.code, step.node.index + 1)}, {step.instruction.c}"


@form("StartGenerator")
def _start_generator(step: Step, seen: Observation) -> None:
    return_to, count = _expect_caller(step, seen), step.instruction.c
    require(step.code.flags & (CodeFlag.GENERATOR | CodeFlag.FINALIZED) == CodeFlag.GENERATOR)
    require(return_to.continuation in (Continuation.STORE, Continuation.CURSOR) and not return_to.special)
    saved = {number: step.tagged(step.slot(step.state.base + number, is_use=False)) for number in range(count)}
    call = f"try_new_generator(heap, {step.tagged(step.function)}, {_resumption(step)})"
    step.set_items(step.view(generator := step.allocate(call, Kind.GENERATOR), "Generator"), saved)
    _pop_frame(step, return_to)
    for number, value in enumerate(
        [generator, ZERO, ZERO] if return_to.continuation == Continuation.CURSOR else [generator]
    ):
        step.set(return_to.target + number, value)
    _go_on(step, return_to)


def _running_generator(step: Step) -> Value:
    step.expect_kind(generator := step.register(OWNER_SLOT), Kind.GENERATOR, is_private=True)
    return generator


def _leave_generator(step: Step, generator: Value, return_to: ReturnAddress) -> None:
    step.note_effect()
    step.state.resumed = tuple(each for each in step.state.resumed if each is not generator)
    _pop_frame(step, return_to)


@form("Yield")
def _yield(step: Step, seen: Observation) -> None:
    return_to, generator, item, saved = _expect_caller(step, seen), _running_generator(step), step.b, {}
    for number in sorted(step.code.live(step.node.index, True)):
        held = step.state.slots.get(step.state.base + number)
        is_needed = number < step.instruction.c and (
            number in step.code.live(step.node.index + 1) or number != step.instruction.b
        )
        if is_needed and (held is None or held.saved_in != (generator, number)):
            saved[number] = step.tagged(step.slot(step.state.base + number, is_use=False))
    if item.form is Form.VIRTUAL and not step.facts(item).made:
        for part in item.items:
            step.tagged(part)
        step.guard(f"vm.limit - vm.top > {len(item.items)}")
    else:
        step.tagged(item := step.real(item))
    step.emit(f"mark_suspended(heap, {generator.expression}, {_resumption(step)});")
    step.set_items(f"heap.own<Generator>({generator.expression})", saved)
    _leave_generator(step, generator, return_to)
    _deliver(step, return_to, item)


@form("FinishGenerator")
def _finish_generator(step: Step, seen: Observation) -> None:
    return_to, generator, result = _expect_caller(step, seen), _running_generator(step), step.real(step.a)
    require(return_to.continuation in (Continuation.NEXT, Continuation.SEND))
    if return_to.continuation == Continuation.NEXT:
        step.expect_kind(result, Kind.NONE)
    step.tagged(result)
    step.emit(f"heap.own<Generator>({generator.expression}).store(&Generator::state, Generator::Finished);")
    _leave_generator(step, generator, return_to)
    if return_to.continuation == Continuation.SEND:
        step.set(return_to.target, result)
    _go_on(step, return_to, jumps=return_to.continuation == Continuation.SEND)


def resume(step: Step, seen: Observation, generator: Value, sent: Value, wanted: int) -> None:
    """Its registers are loaded only when they are used, and it is marked as running only when that could show."""
    if seen.next is None or not seen.next.index:
        raise Inapplicable
    code, index = seen.next.code, seen.next.index
    require((before := code.instructions[index - 1]).op in ("StartGenerator", "Yield"))
    if any(shape.kind == Kind.GENERATOR and shape.is_image for shape in seen.operands):
        # Once the task has a copy, that can be the frame's owner.
        step.expect_kind(generator, Kind.GENERATOR)
        generator = step.current(generator, Kind.GENERATOR)
    step.expect_kind(generator, Kind.GENERATOR, is_private=True)
    owned, state = f"heap.own<Generator>({generator.expression})", "Suspended" if before.op == "Yield" else "Fresh"
    if before.op != "Yield":
        step.expect_kind(sent, Kind.NONE)
    others = "".join(f" && {generator.expression} != {other.expression}" for other in step.state.resumed)
    place = f"{owned}.load(&Generator::resume_at) == {pc_of(code, index)}"
    step.guard(f"{place} && {owned}.load(&Generator::state) == Generator::{state}{others}")
    return_to = binding.check_room(step, seen, code, wanted | DestinationFlag.RESUMED)
    generator = Value(generator.expression, facts=step.facts(generator))  # this stands for one resumption
    function = Value(f"{owned}.load(&Generator::function)", facts=Facts(Kind.FUNCTION), is_loaded=False)
    saved = [Value(f"{owned}.item({each})", saved_in=(generator, each), is_loaded=False) for each in range(before.c)]
    binding.push_frame(step, return_to, code, function, generator, saved)
    step.state.resumed += (generator,)
    if before.op == "Yield":
        step.set(before.a, sent)
    step.go_to(code, index)


@form("Send")
def _send(step: Step, seen: Observation) -> None:
    require(seen.operands[0].kind == Kind.GENERATOR)
    resume(step, seen, step.b, step.c, binding.into_a(step, Continuation.SEND))


@form("TrackGenerator")
def _track_generator(step: Step, seen: Observation) -> None:
    require(not seen.was_slow)
    step.guard(f"{step.field(_running_generator(step), 'Generator.flags')} & Generator::WATCHED")
    step.next()


@form("SaveIterator")
def _save_iterator(step: Step, _: Observation) -> None:
    step.state.spent -= 1
    step.store(step.b)


@form("DropIterator")
def _drop_iterator(step: Step, seen: Observation) -> None:
    if step.feedback.had_finalizers:
        require(not seen.was_slow)
        is_plain = "false" if step.instruction.c else f"!may_hold_generator({step.tagged(step.a)})"
        step.guard(f"vm.watched.is_none() || {is_plain}")
    step.state.spent -= 1
    step.next()
