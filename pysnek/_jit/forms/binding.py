"""Entering a function: binds its arguments at compile time, and pushes a frame that is not yet in the window."""

from collections.abc import Sequence

from pysnek._base.shared import (
    FUNCTION_SLOT,
    HEADER_WORDS,
    OWNER_SLOT,
    RETURN_SLOT,
    CodeFlag,
    Continuation,
    DestinationBits,
    DestinationFlag,
    Kind,
    ReturnAddressBits,
)
from pysnek._jit.analysis.bytecode import Code
from pysnek._jit.analysis.feedback import Observation, ReturnAddress
from pysnek._jit.analysis.image_reader import Ref
from pysnek._jit.emitting.emitter import ZERO, Inapplicable, require
from pysnek._jit.emitting.state import Facts, Value
from pysnek._jit.emitting.step import Step

Keywords = Sequence[tuple[Ref, Value]]


def destination(continuation: int, target: int = 0, flag: bool = False) -> int:
    fields = DestinationBits.CONTINUATION.holding(continuation) | DestinationBits.TARGET.holding(target)
    return fields | (DestinationFlag.FLAG if flag else 0)


def into_a(step: Step, continuation: int = Continuation.STORE, flag: bool = False) -> int:
    return destination(continuation, step.instruction.a, flag)


def return_address(return_to: ReturnAddress) -> Value:
    word = return_to.code.entry + return_to.call + 1
    low_bits = ReturnAddressBits.DISTANCE.holding(return_to.distance) | return_to.destination
    return Value(
        f"return_address(K({return_to.code.ref.number}), {word}, {low_bits})",
        facts=Facts(Kind.INT),
        return_to=return_to,
    )


def check_room(step: Step, seen: Observation, code: Code, wanted: int) -> ReturnAddress:
    """Guards that a frame for the code can be pushed, where the interpreter pushed it, with this destination."""
    return_to, state = seen.return_to, step.state
    if (
        return_to is None
        or seen.depth_change != 1
        or return_to[::2] != (wanted, step.code)
        or return_to.call != step.node.index
    ):
        raise Inapplicable
    if (end := state.base + return_to.distance + code.frame_size) > state.checked_end:
        step.guard(f"has_room_for(vm, frame, {end})")
        state.checked_end = end
    if state.depth >= state.checked_depth:
        step.guard(f"calls_left > {state.depth}")
        state.checked_depth = state.depth + 1
    return return_to


def push_frame(
    step: Step, return_to: ReturnAddress, code: Code, function: Value, owner: Value | None, registers: Sequence[Value]
) -> None:
    state = step.state
    # A stale variable would keep an object from being finalized: see core_cu/vm/finalizers/reachability.h.
    if step.feedback.had_finalizers:
        registers = [*registers, *[ZERO] * (code.variable_count - len(registers))]
    state.keep_only(
        frozenset(each for each in step.code.live(return_to.call, True) if each < return_to.distance - HEADER_WORDS)
    )
    state.base, state.depth = state.base + return_to.distance, state.depth + 1
    step.set(FUNCTION_SLOT, function)
    step.set(RETURN_SLOT, return_address(return_to))
    if owner is not None:
        step.set(OWNER_SLOT, owner)
    for number, value in enumerate(registers):
        step.set(number, value)


def expect_code(step: Step, function: Value, ref: Ref) -> Code:
    step.expect_kind(function, Kind.FUNCTION)
    facts = step.facts(function)
    known = step.reader.value(facts.constant, "Function.code") if facts.constant else facts.code
    if known is not ref:
        step.guard("false" if known else f"{step.field(function, 'Function.code')} == K({ref.number})")
        step.state.learn(function, code=ref)
    return step.feedback.code(ref)


def _field(step: Step, function: Value, name: str) -> Value:
    constant = step.facts(function).constant
    if constant is None or step.feedback.was_copied(constant):
        return step.new(step.field(step.current(function, Kind.FUNCTION), f"Function.{name}"))
    return step.constant(step.reader.value(step.assume_unchanged(constant), f"Function.{name}"))


def _default(step: Step, defaults: Value, from_end: int) -> Value:
    step.expect_kind(defaults, Kind.TUPLE)
    if (ref := step.facts(defaults).constant) is not None:
        step.guard(str((count := step.reader.length(ref)) >= from_end).lower())
        return step.constant(step.reader.value(ref, "Tuple.items", count - from_end))
    items = step.view(defaults, "Tuple")
    step.guard(f"{items}.item_count() >= {from_end}")
    return step.new(f"{items}.item({items}.item_count() - {from_end})")


def _keyword_default(step: Step, defaults: Value, name: Ref) -> Value:
    step.expect_kind(defaults, Kind.DICT)
    if (ref := step.facts(defaults).constant) is None or step.feedback.was_copied(ref):
        return step.call_core(f"dict_get_name({step.tagged(defaults)}, K({name.number}))", success="!{}.is_empty()")
    found = step.reader.dict_item(step.assume_unchanged(ref), step.reader.text(name))
    step.guard(str(found.kind != Kind.EMPTY).lower())
    return step.constant(found)


def _bind(step: Step, function: Value, code: Code, arguments: Sequence[Value], keywords: Keywords) -> list[Value]:
    reader = step.reader
    positional, only = (reader.number(code.ref, f"Code.{name}_count") for name in ("positional", "positional_only"))
    named = positional + reader.number(code.ref, "Code.keyword_only_count")
    gathers, takes_surplus = code.flags & CodeFlag.VAR_POSITIONAL, code.flags & CodeFlag.VAR_KEYWORDS
    require(not code.flags & CodeFlag.SPILLS and (gathers or len(arguments) <= positional))
    if len(arguments) == named and not (keywords or gathers or takes_surplus or named > positional):
        return list(arguments)
    # A function that has been given other code hands such a call to another.
    step.expect_other_kind(keyword_defaults := _field(step, function, "keyword_defaults"), Kind.FUNCTION)
    names = [reader.value(reader.value(code.ref, "Code.local_names"), "Tuple.items", each) for each in range(named)]
    places = {reader.text(name): place for place, name in enumerate(names) if place >= only}
    bound, surplus = dict(enumerate(arguments[:positional])), []
    for name, value in keywords:
        if (place := places.get(reader.text(name))) is None:
            surplus.append((name, value))
        else:
            require(bound.setdefault(place, value) is value and place >= min(len(arguments), positional))
    require(takes_surplus or not surplus)
    for place in sorted(set(range(named)) - set(bound)):
        if place < positional:
            bound[place] = _default(step, _field(step, function, "defaults"), positional - place)
        else:
            bound[place] = _keyword_default(step, keyword_defaults, names[place])
    registers = [bound[place] for place in range(named)]
    if gathers:
        registers.append(step.virtual(Kind.TUPLE, arguments[positional:]))
    if takes_surplus:
        registers.append(new_dict(step, 0, surplus))
    return registers


def new_dict(step: Step, capacity: int, items: Keywords = ()) -> Value:
    made = step.call_core(f"new_dict({capacity})") if capacity else step.allocate("try_new_dict(heap)", Kind.DICT)
    step.state.learn(made, kind=Kind.DICT, is_private=True)
    for name, value in items:
        step.call_core(f"dict_set({made.expression}, K({name.number}), {step.tagged(value)})")
    return made


def enter(
    step: Step,
    seen: Observation,
    function: Value,
    arguments: Sequence[Value],
    wanted: int,
    keywords: Keywords = (),
    owner: Value | None = None,
) -> None:
    """Calls a function, whose code must be that which the sample task entered."""
    if seen.next is None or seen.next.index:
        raise Inapplicable
    code = expect_code(step, function, seen.next.code.ref)
    return_to = check_room(step, seen, code, wanted)
    push_frame(step, return_to, code, function, owner, _bind(step, function, code, arguments, keywords))
    step.go_to(code, 0)
