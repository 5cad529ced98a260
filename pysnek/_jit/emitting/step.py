"""The instruction that is being translated, with its operands and its ways on. The forms are written against this."""

from collections.abc import Callable
from dataclasses import dataclass

from pysnek._base.shared import FUNCTION_SLOT, Continuation, DestinationBits, Kind
from pysnek._jit.analysis.bytecode import Code
from pysnek._jit.analysis.feedback import Feedback, Node, Observation
from pysnek._jit.analysis.image_reader import ImageReader, Ref
from pysnek._jit.emitting.emitter import Assumptions, Block, Emitter, Impossible, Inapplicable, literal, require
from pysnek._jit.emitting.state import Form, State, Value

_SPELT_OUT = {Kind.INT, Kind.FLOAT, Kind.BOOL}
_ARGUMENT_DISTANCE = 2


@dataclass(frozen=True)
class Edge:
    """A way out of an instruction. Whatever comes next is written into its block."""

    node: Node | None  # None if no sample task went this way
    code: Code
    index: int
    state: State
    block: Block


class Step(Emitter):
    def __init__(self, reader: ImageReader, feedback: Feedback, assumptions: Assumptions) -> None:
        super().__init__(reader, feedback, assumptions)
        self.edges: list[Edge] = []

    def begin(self, node: Node) -> None:
        self.node, self.code, self.instruction = node, node.code, node.instruction
        self._successors = {
            (seen.next.code, seen.next.index): seen.next
            for seen, _ in node.observations.most_common()[::-1]
            if seen.next
        }

    def register(self, number: int) -> Value:
        value = self.slot(self.state.base + number)
        return self.real(value) if value.form in (Form.WIDE, Form.SCALAR) else value

    def unboxed_register(self, number: int) -> Value:
        """The same, but a large int or one of NumPy's scalars is not given its box."""
        return self.slot(self.state.base + number)

    def registers(self, first: int, count: int) -> list[Value]:
        return [self.register(number) for number in range(first, first + count)]

    def set(self, number: int, value: Value) -> None:
        self.set_slot(self.state.base + number, value)

    @property
    def a(self) -> Value:
        return self.register(self.instruction.a)

    @property
    def b(self) -> Value:
        return self.register(self.instruction.b)

    @property
    def c(self) -> Value:
        return self.register(self.instruction.c)

    @property
    def function(self) -> Value:
        """That of the running frame."""
        value = self.register(FUNCTION_SLOT)
        self.state.learn(value, kind=Kind.FUNCTION, code=self.code.ref)
        return value

    def constant_ref(self, further: int = 0) -> Ref:
        return self.code.constant(self.node.index, self.instruction.wide + further)

    def was_always_private(self, value: Value, kind: int) -> bool:
        """Whether no operand of this kind was in the image. A guard for that is cheaper than allowing for both."""
        kinds = {shape.is_image for seen in self.node.observations for shape in seen.operands if shape.kind == kind}
        return kinds == {False} and self.facts(value).constant is None

    def argument_constant(self, position: int, kind: int) -> Ref:
        """What the instructions just before a call load as this argument. Paths may join in between, so guard it."""
        for index in reversed(range(max(0, self.node.index - _ARGUMENT_DISTANCE), self.node.index)):
            if (
                before := self.code.instructions[index]
            ).op == "LoadConst" and before.a == self.instruction.b + position:
                require(self.instruction.op == "Call" and (ref := self.code.constant(index, before.wide)).kind == kind)
                return ref
        raise Inapplicable

    def code_constant(self, distance: int | None = None) -> Value:
        """Numbers in the program's text are built into the code."""
        ref = self.constant_ref() if distance is None else self.code.constant(self.node.index, distance)
        return literal(self.reader.literal(ref), ref.kind) if ref.kind in _SPELT_OUT else self.constant(ref)

    def go_to(self, code: Code, index: int) -> None:
        block: Block = []
        self.block.append(block)
        self.edges.append(Edge(self._successors.get((code, index)), code, index, self.state, block))

    def next(self) -> None:
        self.go_to(self.code, self.node.index + 1)

    def store(self, value: Value) -> None:
        self.set(self.instruction.a, value)
        self.next()

    def jump(self, further: int = 0) -> None:
        self.go_to(self.code, self.node.index + 1 + self.instruction.jump + further)

    def choose(self, condition: str, if_true: Callable[[], None], if_false: Callable[[], None]) -> None:
        """Each of the two must end by going on to another instruction."""
        if condition in ("true", "false"):
            return if_true() if condition == "true" else if_false()
        before = self.state
        self.emit(f"if ({condition}) {{")
        for arm, end in (if_true, "} else {"), (if_false, "}"):
            self.state = before.copy()
            try:
                arm()
            except Impossible:
                pass
            self.emit(end)

    def deliver(self, result: Value, destination: int) -> None:
        """Ends the instruction with the result of a native, which must be stored or discarded."""
        require(
            (continuation := DestinationBits.CONTINUATION.of(destination)) in (Continuation.STORE, Continuation.DISCARD)
        )
        self.store(result) if continuation == Continuation.STORE else self.next()

    def call_or_defer(
        self, call: str, destination: int, call_instead: Callable[[], None], is_charged: bool = False
    ) -> None:
        """`is_charged` says whether the steps of a call that defers still count."""
        result = self.start_call(call)

        def succeed() -> None:
            self.finish_call(f"!{result.expression}.failed()", has_effects=True)
            self.deliver(result, destination)

        def defer() -> None:
            if is_charged:
                self.finish_call("true", has_effects=False)
            call_instead()

        self.choose(f"{result.expression} != defer()", succeed, defer)

    def jump_if(self, condition: str, wanted: bool = True) -> None:
        self.choose(condition, *((self.jump, self.next) if wanted else (self.next, self.jump)))


# Translates an instruction for operands like the observed ones, or raises Inapplicable.
Translator = Callable[[Step, Observation], None]
