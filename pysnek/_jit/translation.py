"""Turns type feedback into C++ source, and a recipe with which an image can be tied to the compiled result."""

import collections
import re
from typing import Any, NamedTuple

from pysnek._base.shared import WINDOW_WORDS
from pysnek._image.sessions import Image
from pysnek._jit.analysis.feedback import Feedback, Node
from pysnek._jit.analysis.image_reader import ImageReader
from pysnek._jit.emitting.emitter import Assumptions
from pysnek._jit.emitting.step import Step
from pysnek._jit.recipe import Place, Recipe
from pysnek._jit.segments.generic_sites import GenericSites
from pysnek._jit.segments.partition import Segment, partition
from pysnek._jit.segments.planning import Plan, plan_node
from pysnek._jit.segments.writer import SegmentWriter

_CONSTANT = re.compile(r"\bK\((\d+)\)")
# Clearing more of the window than this would cost each task more than it saves.
_MAX_CLEARED_WORDS = WINDOW_WORDS // 4


class Translation(NamedTuple):
    prologue: str
    functions: list[str]  # one for each segment, and last that for the generic sites
    recipe: Recipe
    plans: dict[Node, Plan]
    feedback: Feedback

    def sources(self, count: int) -> list[str]:
        """The table of segments, and up to so many files of about equal size, which can be compiled side by side.

        NVRTC declares a segment wrongly in a file that takes its address, if that file defines it or never calls it.
        """
        names = [f"segment_{number}" for number in range(1, len(self.functions))]
        table = "".join(f"SEGMENT({number});\n" for number in range(1, len(names) + 1))
        table += (
            f"GENERIC_SITES;\nDEFINE_CONSTANTS({len(self.recipe.constants)});\nDEFINE_SEGMENTS({', '.join(names)});"
        )
        table += f"\nFN void never_called(Vm& vm) {{ {' '.join(f'{name}(vm, nullptr, 0, 0);' for name in names)} }}"
        parts: list[list[str]] = [[] for _ in range(count)]
        for function in sorted(self.functions, key=len, reverse=True):
            min(parts, key=lambda part: sum(map(len, part))).append(function)
        return ["\n".join([self.prologue, "namespace snek {", *part, "}\n"]) for part in [[table], *parts] if part]


def _place(node: Node | None, further: int = 0) -> Place | None:
    return None if node is None else (node.code.ref.number, node.code.entry + node.index + further)


def _entry(segment: Segment) -> list[Place | None]:
    caller = segment.head.context.caller
    return [_place(segment.head), _place(caller, 1), _place(caller and caller.context.caller, 1)]


def _why_interpreted(node: Node, plan: Plan | None) -> str:
    if all(seen.next is None for seen in node.observations) or (plan is not None and not plan.interpreted):
        return ""
    if node.instruction.op in ("Raise", "Reraise") or any(seen.depth_change < -1 for seen in node.observations):
        return "it raises an exception"
    kind = "a builtin that it calls has an instruction" if node.code.is_hidden else "it has an instruction"
    return f"{kind} ({node.instruction.op}) with no compiled form for these operands"


def _notes(feedback: Feedback, plans: dict[Node, Plan]) -> list[tuple[int, int, str]]:
    """The prelude's instructions count as their caller's."""
    reasons = {node: _why_interpreted(node, plans.get(node)) for node in feedback.nodes}
    reasons |= dict.fromkeys(feedback.dropped, "the program is large, and other lines are run more often")
    notes = set()
    for node, reason in reasons.items():
        while node.code.is_hidden and node.context.caller is not None:
            node = node.context.caller
        notes.add((node.code.ref.number, node.index, reason))
    return sorted(notes)


def translate(image: Image, recorded: tuple[Any, ...]) -> Translation | None:
    """Gives None if there is nothing to compile."""
    reader, assumptions = ImageReader(image), Assumptions()
    feedback = Feedback(reader, recorded)
    plans = {node: plan_node(reader, feedback, node) for node in feedback.nodes}
    plans = {node: plan for node, plan in plans.items() if plan.cases or plan.interpreted_successors}
    if not plans:
        return None
    segments = sorted(partition(plans), key=lambda each: (_place(each.head), -each.head.count))
    numbers = {segment.head: number for number, segment in enumerate(segments, 1)}
    sites = GenericSites()

    def write(segment: Segment, trial: Step | None = None) -> tuple[str, Step]:
        step = Step(reader, feedback, assumptions)
        return SegmentWriter(step, segment, plans, numbers, sites).write(trial), step

    functions = [write(segment, write(segment)[1] if segment.is_loop else None)[0] for segment in segments]
    functions.append(sites.write(plans, numbers))
    constants: dict[int, int] = collections.defaultdict(lambda: len(constants))
    functions = [_CONSTANT.sub(lambda match: f"K({constants[int(match[1])]})", each) for each in functions]
    recipe = Recipe(
        log=reader.log,
        constants=list(constants) or [0],
        entries=[_entry(segment) for segment in segments],
        unchanged=sorted(ref.number for ref in assumptions.unchanged),
        unwritten_names=assumptions.unwritten_names,
        copied_kinds=sum(1 << kind for kind in feedback.copied_kinds),
        window_words=min(feedback.window_words, _MAX_CLEARED_WORDS),
        allows_finalizers=feedback.had_finalizers,
        notes=_notes(feedback, plans),
    )
    assumed = f"{recipe.unwritten_names:#x}ul, {recipe.allows_finalizers:d}"
    prologue = f'#include "compiled/segment.h"\n#define ASSUMPTIONS {assumed}'
    return Translation(prologue, functions, recipe, plans, feedback)
