"""Writes one segment as a C++ function, by running its instructions on what is known of their operands."""

import collections
import contextlib
from dataclasses import replace

from pysnek._base.shared import Kind
from pysnek._jit.analysis.feedback import Node
from pysnek._jit.emitting.emitter import Block, Impossible, flatten
from pysnek._jit.emitting.invariants import skip_invariants
from pysnek._jit.emitting.state import Facts, Form, ScalarType, State, Unboxed, Value
from pysnek._jit.emitting.step import Edge, Step
from pysnek._jit.segments.generic_sites import GenericSites
from pysnek._jit.segments.joins import Join
from pysnek._jit.segments.partition import Segment
from pysnek._jit.segments.planning import Plan

_MAX_LOOP_HEADERS = 5  # each takes a few machine registers throughout the loop
_NOT_WORTH_CHECKING = {Kind.EMPTY, Kind.BOXED_FLOAT, Kind.BIG_INT}


class SegmentWriter:
    def __init__(
        self, step: Step, segment: Segment, plans: dict[Node, Plan], numbers: dict[Node, int], sites: GenericSites
    ) -> None:
        """`numbers` has the number of the segment that each head begins."""
        self._step, self._segment, self._plans, self._numbers = step, segment, plans, numbers
        self._sites = sites
        self._body: Block = []
        self._incoming: dict[Node, list[Edge]] = collections.defaultdict(list)
        self._members = set(segment.nodes[1:])
        self._loop: State | None = None  # the state at the top of the loop
        self._carried: dict[int, Value] = {}  # the loop's variables

    def write(self, trial: Step | None = None) -> str:
        """A loop needs a trial, which is the same segment written without one. That shows which slots it uses."""
        step, head = self._step, self._segment.head
        step.block, step.early_slots = self._body, head.code.live(head.index)
        self._body.append(step.early_loads)
        step.take_snapshot(head.code, head.index)
        if trial is not None:
            self._open_loop(trial)
        self._translate(head)
        for node in self._segment.nodes[1:]:
            if edges := self._incoming.pop(node, []):
                self._join(node, edges)
                self._translate(node)
        step.block = self._body
        step.emit_exits()
        # If a variable has no value when a loop begins, ptxas may not keep it from one turn to the next.
        declarations = [
            f"{cpp_type} {', '.join(f'{name} = {cpp_type}()' for name in names)};"
            for cpp_type, names in step.variables.items()
        ]
        declarations += [f"Value arguments[{step.argument_count}];"] if step.argument_count else []
        return "\n".join([f"SEGMENT({self._numbers[head]}) {{", "BEGIN_SEGMENT;", *declarations, *self._lines(), "}"])

    def _lines(self) -> list[str]:
        step, lines = self._step, flatten(self._body)
        if self._loop is None or step.changed_fields is None:
            return lines
        top, assigned = lines.index("loop:"), {self._loop.fuel, *(value.expression for value in self._carried.values())}
        assigned |= {name for value in self._carried.values() if value.scalar for name in value.scalar[1:]}
        return skip_invariants(lines[:top], lines[top:], assigned, step.changed_fields, step.list_headers)

    def _expected_facts(self, slot: int) -> Facts:
        registers = self._segment.head.registers or []
        seen = registers[slot] if 0 <= slot < len(registers) else None
        return Facts() if seen is None or seen[0] in _NOT_WORTH_CHECKING else Facts(seen[0], bool(seen[1]))

    def _checked(self, slot: int) -> Value:
        value, facts = self._step.slot(slot), self._expected_facts(slot)
        if facts.kind is not None:
            self._step.expect_kind(value := self._step.real(value), facts.kind, facts.is_private)
        return value

    def _open_loop(self, trial: Step) -> None:
        """Loads and checks the slots once, and gives a variable to each that the loop assigns."""
        step, head = self._step, self._segment.head
        live, read, written = head.code.live(head.index), trial.read_slots, trial.written_slots
        for slot in sorted(read.keys() | written):
            if slot >= 0 and slot not in live:
                continue
            if slot in trial.scalars_at_back_edge:
                self._carry_scalar(slot, trial.scalars_at_back_edge[slot])
                continue
            value, facts = self._checked(slot) if read.get(slot) else step.slot(slot), self._expected_facts(slot)
            if slot in written:
                facts = facts if read.get(slot) else Facts()
                form = Form.DOUBLE if facts.kind == Kind.FLOAT else Form.TAGGED
                name = step.variable(form.value, step.in_form(value, form))
                self._carried[slot] = Value(name, form, facts._replace(is_taggable=form is Form.DOUBLE))
        for slot, value in self._carried.items():
            step.set_slot(slot, value)
        for (slot, loader), (kind, cpp_type) in list(trial.slot_headers.items())[:_MAX_LOOP_HEADERS]:
            facts = step.facts(step.state.slots[slot]) if slot in step.state.slots and slot not in written else Facts()
            if facts.kind == kind and (facts.is_private or loader in ("tuple_header", "list_header")):
                step.loop_headers.add(
                    step.header(
                        step.slot(slot),
                        "own_list_header" if facts.is_private and kind == Kind.LIST else loader,
                        cpp_type,
                    )
                )
        step.early_slots = frozenset()
        step.set_fuel("fuel")
        step.emit("loop:")
        step.take_snapshot(head.code, head.index, step.reserved_scalars)
        self._loop = step.state.copy()
        step.emit(f"if (UNLIKELY({step.fuel()} < 0)) {{")
        step.emit(f"return {{{step.flush()}, {self._numbers[head]}}};")
        step.emit("}")

    def _carry_scalar(self, slot: int, of: ScalarType) -> None:
        """Leaving the loop must not fail, so the object that will then hold the number is made beforehand."""
        step, untaggable = self._step, "1e308" if of.cpp_type == "double" else of.zero
        scalar = Unboxed(of, step.variable(of.cpp_type, of.zero), step.variable("Value", step.tagged(step.slot(slot))))
        self._carried[slot] = value = step.unboxed(scalar)
        reserved = step.allocate(f"try_box_scalar(heap, {of.constants}, {untaggable})", Kind.INSTANCE)
        step.reserved_scalars[value] = reserved.expression

    def _close_loop(self, top: State) -> None:
        step, assignments = self._step, [(top.fuel, self._step.variable("i64", self._step.fuel()))]
        held = [step.state.slots.get(slot) for slot, variable in self._carried.items() if variable.scalar]
        step.settle([value for value in held if value and step.state.is_alone(value)])
        for slot, variable in self._carried.items():
            if slot in step.state.slots and (carried := variable.scalar) is not None:
                _, number, other = step.as_scalar(step.slot(slot), carried.type)
                assignments.append((carried.number, step.variable(carried.type.cpp_type, number)))
                assignments.append((carried.other, step.variable("Value", other)))
            elif slot in step.state.slots:
                value = self._checked(slot) if variable.facts.kind is not None else step.slot(slot)
                assignments.append(
                    (variable.expression, step.variable(variable.form.value, step.in_form(value, variable.form)))
                )
        step.mark_generators()
        for name, value_name in assignments:
            step.emit(f"{name} = {value_name};")
        step.emit("goto loop;")

    def _join(self, node: Node, edges: list[Edge]) -> None:
        step = self._step
        if len(edges) == 1:
            step.state, step.block = edges[0].state, edges[0].block
            return
        state, label = Join(step, edges).state(), step.name("join")
        for edge in edges:
            edge.block.append(f"goto {label};")
        self._body.append(block := [f"{label}:;"])
        step.state, step.block = state, block
        if state.snapshot is None:
            step.take_snapshot(node.code, node.index)

    def _translate(self, node: Node) -> None:
        step, plan = self._step, self._plans[node]
        step.begin(node)
        step.edges = []
        if plan.has_effects:
            step.settle(self._used_up_by(node))
        # The core may look at a generator's state, or give a new object its id() even though it then fails.
        if plan.calls_core and (step.state.resumed or step.state.has_new_objects):
            step.settle()
            step.mark_generators()
            step.take_snapshot(node.code, node.index)
        self._write_cases(node, plan)
        for edge in step.edges.copy():
            step.state, step.block = edge.state, edge.block
            with contextlib.suppress(Impossible):
                self._follow(edge)

    def _used_up_by(self, node: Node) -> list[Value]:
        """A tuple that is yielded, or a scalar stored in an array, need not be made if nothing else holds it."""
        step, instruction = self._step, node.instruction
        if instruction.op not in ("Yield", "SetItem"):
            return []
        number, form = (instruction.b, Form.VIRTUAL) if instruction.op == "Yield" else (instruction.a, Form.SCALAR)
        value = step.state.slots.get(step.state.base + number)
        is_dead = number not in node.code.live(node.index + 1)
        return [value] if value and value.form is form and is_dead and step.state.is_alone(value) else []

    def _write_cases(self, node: Node, plan: Plan) -> None:
        step, before = self._step, self._step.state
        for number, case in enumerate(plan.cases):
            is_last = number == len(plan.cases) - 1 and not plan.interpreted
            step.state, step.next_case = before.copy(), None if is_last else step.name("other")
            step.state.spent += 1
            with contextlib.suppress(Impossible):
                case.translate(step, case.seen)
            label, step.next_case = step.next_case, None
            if label not in step.used_labels:
                return
            step.emit(f"{label}:;")
        step.state = before
        if plan.interpreted:
            step.emit(f"return {{{step.flush()}, GENERIC_SITE + {self._sites.number(node)}}};")
        else:
            step.fail()

    def _is_unpacking_virtual(self, edge: Edge) -> bool:
        instruction = edge.code.instructions[edge.index]
        value = edge.state.slots.get(edge.state.base + instruction.b)
        plan = self._plans.get(edge.node) if edge.node in self._members else None
        if instruction.op != "Unpack" or value is None or value.facts.kind != Kind.TUPLE or plan is None:
            return False
        return len(value.items) == instruction.c and instruction.b not in edge.code.live(edge.index + 1)

    def _follow(self, edge: Edge) -> None:
        step, state = self._step, edge.state
        state.keep_only(edge.code.live(edge.index))
        if state.snapshot is None and not state.recheck and self._is_unpacking_virtual(edge):
            assert edge.node is not None
            for following in self._plans[edge.node].edges:
                if (following.context, following.index) == (edge.node.context, edge.index + 1):
                    return self._unpack_at_once(edge, following)
        if state.snapshot is None:
            step.take_snapshot(edge.code, edge.index)
        step.guard(state.recheck or "true")
        state.recheck = ""
        if edge.node in self._members:
            self._incoming[edge.node].append(edge)
        elif edge.node is self._segment.head and self._loop is not None:
            self._close_loop(self._loop)
        elif edge.node in self._numbers:
            if edge.node is self._segment.head:
                step.scalars_at_back_edge |= {
                    slot: each.scalar.type for slot, each in state.slots.items() if each.scalar
                }
            step.emit(f"return {{{step.flush()}, {self._numbers[edge.node]}}};")
        else:
            step.fail()

    def _unpack_at_once(self, edge: Edge, following: Node) -> None:
        """A snapshot before the Unpack would have to make the tuple."""
        step, instruction = self._step, edge.code.instructions[edge.index]
        for number, item in enumerate(step.register(instruction.b).items):
            step.set(instruction.a + number, item)
        edge.state.spent += 1
        self._follow(replace(edge, node=following, index=edge.index + 1))
