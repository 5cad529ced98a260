"""Divides the graph into segments.

A segment has one way in, and no cycle unless it is a whole loop. The lanes of a warp wait for each other between
segments. So one begins wherever lanes may arrive at different times: at a loop, after a loop, and where paths from
other segments join.
"""

import collections
from dataclasses import dataclass

from pysnek._jit.analysis.feedback import Node
from pysnek._jit.segments.planning import Plan

# With at most 65 steps for each, this keeps a segment well within STEPS_IN_RESERVE.
_MAX_NODES = 250


@dataclass(eq=False)
class Segment:
    nodes: list[Node]  # each comes after those that lead to it
    is_loop: bool = False  # it goes back to its start by itself

    @property
    def head(self) -> Node:
        return self.nodes[0]


class _Graph:
    def __init__(self, plans: dict[Node, Plan]) -> None:
        self.plans = plans
        self.predecessors: dict[Node, list[Node]] = collections.defaultdict(list)
        self.successors = {
            node: [each for each in dict.fromkeys([*plan.edges, *plan.interpreted_successors]) if each in plans]
            for node, plan in plans.items()
        }
        for node, successors in self.successors.items():
            for successor in successors:
                self.predecessors[successor].append(node)
        self.order = self._reverse_postorder()
        self.rank = {node: place for place, node in enumerate(self.order)}

    def _reverse_postorder(self) -> list[Node]:
        finished, seen = [], set()
        for root in self.plans:
            stack = [] if root in seen else [(root, iter(self.successors[root]))]
            seen.add(root)
            while stack:
                if (following := next((each for each in stack[-1][1] if each not in seen), None)) is None:
                    finished.append(stack.pop()[0])
                else:
                    seen.add(following)
                    stack.append((following, iter(self.successors[following])))
        return finished[::-1]

    def back_edges(self, head: Node) -> list[Node]:
        return [node for node in self.predecessors[head] if self.rank[node] >= self.rank[head]]

    def loop_body(self, head: Node) -> set[Node]:
        """Empty if the only ways back to the head are a recursion's calls and returns."""
        waiting = [
            node
            for node in self.back_edges(head)
            if node.context is head.context or (node.context.caller and node.context.caller.context is head.context)
            if head.index or node.instruction.op.startswith("Jump")
            if node.instruction.op not in ("Return", "Yield", "FinishGenerator") or node.context.caller
        ]
        body = {head, *waiting} if waiting else set()
        while waiting:
            node = waiting.pop()
            earlier = [] if node is head else self.predecessors[node]
            waiting += (more := [each for each in earlier if each not in body and self.rank[each] > self.rank[head]])
            body.update(more)
        return body


def partition(plans: dict[Node, Plan]) -> list[Segment]:
    graph = _Graph(plans)
    heads = {node for plan in plans.values() for node in plan.interpreted_successors}
    loops = {node: graph.loop_body(node) for node in plans if graph.back_edges(node)}
    heads |= {*loops}
    for body in loops.values():
        heads |= {following for node in body for following in graph.successors[node]} - body
    segments: list[Segment] = []
    places: dict[Node, tuple[Segment, int, int]] = {}  # with the base and the depth, counted from the head

    def place_after(earlier: Node, node: Node) -> tuple[Segment, int, int] | None:
        (segment, base, depth), change = places[earlier], plans[earlier].edges[node]
        return change and (segment, base + change[0], depth + change[1])

    for node in graph.order:
        ways = set() if node in heads else {place_after(earlier, node) for earlier in graph.predecessors[node]}
        if len(ways) != 1 or (place := ways.pop()) is None or len(place[0].nodes) >= _MAX_NODES:
            segments.append(Segment([]))
            place = segments[-1], 0, 0
        places[node] = place
        place[0].nodes.append(node)
    for segment in segments:
        head = segment.head
        segment.is_loop = loops.get(head) == set(segment.nodes) and all(
            head not in plans[node].interpreted_successors and place_after(node, head) == (segment, 0, 0)
            for node in graph.back_edges(head)
        )
    return segments
