"""Chooses the cases into which each instruction is translated, by trying its forms on what was observed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pysnek._jit.analysis.feedback import Feedback, Node, Observation
from pysnek._jit.analysis.image_reader import ImageReader
from pysnek._jit.emitting.emitter import Assumptions, Impossible, Inapplicable, flatten
from pysnek._jit.emitting.step import Step, Translator
from pysnek._jit.forms import FORMS

_MAX_CASES = 6  # beyond this, only the most general form of an instruction is added
# An outcome that needs the interpreter and is rarer than this is left to an exit, which keeps the segment whole.
_RARE = 0.01


class Case(NamedTuple):
    translate: Translator
    seen: Observation


@dataclass
class Plan:
    cases: list[Case] = field(default_factory=list)
    has_effects: bool = False
    calls_core: bool = False  # for something that has effects
    # Where the cases lead, and by how much the frame's base and the depth change. That is None if it varies.
    edges: dict[Node, tuple[int, int] | None] = field(default_factory=dict)
    # What is left to the instruction's generic form, with how often it was seen.
    interpreted: dict[Observation, int] = field(default_factory=dict)

    @property
    def interpreted_successors(self) -> list[Node]:
        return list(dict.fromkeys(seen.next for seen in self.interpreted if seen.next is not None))


def _try(reader: ImageReader, feedback: Feedback, node: Node, case: Case) -> Step | None:
    """Translates the case on its own, knowing nothing. It applies if it can lead where the sample task went."""
    step = Step(reader, feedback, Assumptions())
    step.begin(node)
    step.take_snapshot(node.code, node.index)
    try:
        case.translate(step, case.seen)
    except (Inapplicable, Impossible):
        return None
    if step.needs_direct_result and case.seen.made_tail_call and not case.seen.depth_change:
        return None
    wanted = case.seen.next
    ways = [(edge.code, edge.index, edge.state.depth) for edge in step.edges]
    return step if wanted and (wanted.code, wanted.index, case.seen.depth_change) in ways else None


def plan_node(reader: ImageReader, feedback: Feedback, node: Node) -> Plan:
    plan, forms = Plan(), FORMS.get(node.instruction.op, [])
    chosen: dict[tuple[object, ...], tuple[int, Case]] = {}
    for seen, count in node.observations.most_common():
        for rank, translate in enumerate(forms):
            if (step := _try(reader, feedback, node, case := Case(translate, seen))) is None:
                continue
            key = rank, *flatten(step.block), *(edge.node for edge in step.edges)
            if key not in chosen and len(chosen) >= _MAX_CASES * (1 + (rank == len(forms) - 1)):
                continue
            chosen.setdefault(key, (rank, case))
            plan.has_effects |= step.has_effects
            plan.calls_core |= step.calls_core
            for edge in step.edges:
                change = edge.state.base, edge.state.depth
                if edge.node is not None and plan.edges.setdefault(edge.node, change) != change:
                    plan.edges[edge.node] = None
            break
        else:
            # The generic form puts a new frame elsewhere than a fast form does, so only an exit would do as was seen.
            if seen.was_slow or seen.depth_change <= 0:
                plan.interpreted[seen] = count
    if sum(plan.interpreted.values()) < _RARE * node.count:
        plan.interpreted = {}
    plan.cases = [case for _, case in sorted(chosen.values(), key=lambda ranked: ranked[0])]
    return plan
