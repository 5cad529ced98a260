"""Writes the function that runs the instructions which segments leave to their generic forms."""

from pysnek._jit.analysis.feedback import Node
from pysnek._jit.emitting.emitter import pc_of
from pysnek._jit.segments.planning import Plan


class GenericSites:
    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}

    def number(self, node: Node) -> int:
        return self._numbers.setdefault(node, len(self._numbers))

    def write(self, plans: dict[Node, Plan], segments: dict[Node, int]) -> str:
        """`segments` has the number of the segment that each head begins."""
        starts, ends = [], []
        for node, number in self._numbers.items():
            starts.append(f"case {number}: pc = {pc_of(node.code, node.index)}; break;")
            ends.append(f"case {number}:")
            for following in plans[node].interpreted_successors:
                if following in segments:
                    pc = pc_of(following.code, following.index)
                    ends.append(f"if (pc == {pc}) return position_of(vm, {segments[following]});")
            ends.append("break;")
        run = "pc = CORE(interpret_instruction)(vm, pc, frame, fuel, calls_left);"
        body = ["u32 pc = 0;", "switch (site) {", *starts, "}", run, "switch (site) {", *ends, "}"] if starts else []
        return "\n".join(["GENERIC_SITES {", "PORT_PROLOGUE;", *body, "return position_of(vm, INTERPRETER);", "}"])
