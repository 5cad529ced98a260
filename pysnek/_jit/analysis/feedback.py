"""The graph of what sample tasks did, as core_cu/ports/cpython/feedback.cpp recorded it.

A node is an instruction in a context, which is the chain of calls that led to it. Jumps, calls, returns and yields are
all edges, so following the graph inlines every call. Nothing here is relied on: it only says what is worth compiling.
"""

import collections
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pysnek._base.shared import DestinationBits, DestinationFlag, Kind, ReturnAddressBits
from pysnek._jit.analysis.bytecode import Code, Instruction
from pysnek._jit.analysis.image_reader import ImageReader, Ref, kind_of, offset_of

# The graph is cut down to this, which bounds the time to compile it.
MAX_NODES = 2500


class Shape(NamedTuple):
    """What an operand was. Its kind is SIGNAL if that was not recorded."""

    kind: int
    is_image: bool
    # For an instance, whether it had a __dict__. For a method, the kind of its self. For an iterator, its variant. For
    # a str, whether it was long. For what a call spreads, its length.
    variant: int
    # For an instance, its class; for a function, a method or a generator, its code or builtin; else the object itself.
    identity: Ref | None
    # The kind of an instance's payload, or those of the sources of an iterator's cursors. A NumPy scalar adds the kind
    # of its number. A NumPy array that is subscripted adds its Element and its axes, and its key the items' kinds.
    parts: bytes = b""

    @property
    def has_dict(self) -> bool:
        return bool(self.variant)

    @property
    def payload_kind(self) -> int:
        return self.parts[0] if self.parts else Kind.SIGNAL


class ReturnAddress(NamedTuple):
    """What a frame returns to: see core_cu/vm/frames/frame_layout.h."""

    destination: int
    distance: int
    code: Code  # the caller's
    call: int  # the index of the caller's instruction

    @property
    def continuation(self) -> int:
        return DestinationBits.CONTINUATION.of(self.destination)

    @property
    def target(self) -> int:
        return DestinationBits.TARGET.of(self.destination)

    @property
    def special(self) -> int:
        return DestinationBits.SPECIAL.of(self.destination)

    @property
    def flag(self) -> bool:
        return bool(self.destination & DestinationFlag.FLAG)


class Observation(NamedTuple):
    operands: tuple[Shape, ...]  # the registers that the instruction reads, in the order of its row in opcodes.def
    next: "Node | None"
    result: int  # the kind of R[a] afterwards
    was_slow: bool  # none of the interpreter's fast forms applied
    made_tail_call: bool  # the core asked for a call: see tail_call() in core_cu/objects/classes/native.h
    fits_wide: bool  # an operator took and gave ints from 0 up to 2**128, in one step
    depth_change: int
    return_to: ReturnAddress | None  # of the frame that was entered or left


@dataclass(eq=False)
class Context:
    code: Code
    caller: "Node | None"  # None if all its callers share it


@dataclass(eq=False)
class Node:
    context: Context
    index: int
    observations: collections.Counter[Observation] = field(default_factory=collections.Counter)
    # Where paths join: the kind that each register has always had, and whether it was private.
    registers: list[tuple[int, bool] | None] | None = None

    @property
    def code(self) -> Code:
        return self.context.code

    @property
    def instruction(self) -> Instruction:
        return self.code.instructions[self.index]

    @property
    def count(self) -> int:
        return self.observations.total()


class Feedback:
    def __init__(self, reader: ImageReader, recorded: tuple[Any, ...]) -> None:
        self._reader = reader
        self._contexts, self._nodes, copied, self.written_names, self.window_words, self.had_finalizers = recorded
        self._copied = set(copied)
        self.copied_kinds = frozenset(map(kind_of, copied))
        self._codes: dict[Ref, Code] = {}
        self.nodes = self._build(self._codes_to_share())
        self.dropped = sorted(self.nodes, key=lambda node: -node.count)[MAX_NODES:]
        dropped = set(self.dropped)
        self.nodes = [node for node in self.nodes if node.observations and node not in dropped]

    def was_copied(self, ref: Ref) -> bool:
        return self._reader.words[ref.number] in self._copied

    def code(self, ref: Ref) -> Code:
        if ref not in self._codes:
            self._codes[ref] = Code(self._reader, ref)
        return self._codes[ref]

    def _merged_contexts(self, shared: set[int]) -> list[Any]:
        """Names each recorded context so that those which become one have the same name."""
        numbers: dict[Any, int] = {}
        names: list[int] = []
        for caller, code in self._contexts:
            context, pc = (None, None) if caller < 0 or code in shared else self._nodes[caller][:2]
            names.append(numbers.setdefault((None if context is None else names[context], pc, code), len(numbers)))
        return names

    def _codes_to_share(self) -> set[int]:
        """Chooses the functions that are compiled once for all their callers, instead of once for each."""
        shared = {code for caller, code in self._contexts if caller < 0}
        while True:
            names = self._merged_contexts(shared)
            copies, sizes = collections.defaultdict(set), collections.Counter[int]()
            weights, calls_shared = collections.Counter[int](), set()
            sizes.update(name for name, _ in {(names[context], pc) for context, pc, *_ in self._nodes})
            for context, _, observations, _ in self._nodes:
                code = self._contexts[context][1]
                copies[code].add(names[context])
                for _, following, *_, depth_change, _, count in observations:
                    weights[code] += count
                    if depth_change > 0 and following >= 0 and self._contexts[self._nodes[following][0]][1] in shared:
                        calls_shared.add(code)
            repeated = [code for code in copies if len(copies[code]) > 1]
            # A shared function returns by its caller's pc, which cannot tell copies of that caller apart.
            if more := calls_shared.intersection(repeated):
                shared |= more
            elif repeated and sizes.total() > MAX_NODES:
                saving = {code: sum(sorted(sizes[name] for name in copies[code])[:-1]) for code in repeated}
                shared.add(max(repeated, key=lambda code: saving[code] / (1 + weights[code]) ** 0.5))
            else:
                return shared

    def _build(self, shared: set[int]) -> list[Node]:
        names = self._merged_contexts(shared)
        contexts: dict[int, Context] = {}
        nodes: dict[tuple[int, int], Node] = {}

        def node_for(number: int) -> Node:
            context, pc = self._nodes[number][:2]
            caller, word = self._contexts[context]
            if (name := names[context]) not in contexts:
                ref = self._reader.ref_to(word)
                assert ref is not None
                contexts[name] = Context(self.code(ref), None if caller < 0 or word in shared else node_for(caller))
            if (name, pc) not in nodes:
                nodes[name, pc] = Node(contexts[name], pc - offset_of(word) - contexts[name].code.entry)
            return nodes[name, pc]

        for number in range(len(self._nodes)):
            node_for(number)
        for number, (_, _, observations, registers) in enumerate(self._nodes):
            node = node_for(number)
            if registers:
                known = node.registers or registers
                node.registers = [
                    ours if ours == theirs else None for ours, theirs in zip(known, registers, strict=True)
                ]
            for *observation, count in observations:
                node.observations[self._observation(node, observation, node_for)] += count
        return list(nodes.values())

    def _observation(self, node: Node, recorded: list[Any], node_for: Callable[[int], Node]) -> Observation:
        shapes, number, result, was_slow, made_tail_call, fits_wide, depth_change, word = recorded
        following, return_to = None if number < 0 else node_for(number), None
        if following is not None and abs(depth_change) == 1:
            code = node.code if depth_change > 0 else following.code
            call = offset_of(word) - offset_of(self._reader.words[code.ref.number]) - code.entry - 1
            if 0 <= call < len(code.instructions):
                destination, distance = ReturnAddressBits.DESTINATION.of(word), ReturnAddressBits.DISTANCE.of(word)
                return_to = ReturnAddress(destination, distance, code, call)
        operands = tuple(
            Shape(kind, bool(is_image), variant, self._reader.ref_to(identity) if identity else None, parts)
            for kind, is_image, variant, identity, parts in shapes
        )
        return Observation(operands, following, result, was_slow, made_tail_call, fits_wide, depth_change, return_to)
