"""Merges the states of paths that join inside a segment."""

import functools
from dataclasses import replace

from pysnek._base.shared import Kind
from pysnek._jit.emitting.emitter import Emitter
from pysnek._jit.emitting.state import UNMADE, Facts, Form, State, Unboxed, Value
from pysnek._jit.emitting.step import Edge


class Join:
    """Adds assignments to the end of each edge's block, so that one state describes them all."""

    def __init__(self, out: Emitter, edges: list[Edge]) -> None:
        self._out, self._edges = out, edges
        self._states = [edge.state for edge in edges]
        self._merged: dict[tuple[Value, ...], Value] = {}
        self._facts: dict[Value, Facts] = {}

    def _enter(self, number: int) -> Emitter:
        self._out.state, self._out.block = self._states[number], self._edges[number].block
        return self._out

    def _each(self) -> range:
        return range(len(self._edges))

    def _can_merge(self, slot: int) -> bool:
        """Different virtual objects merge item by item, if they are alike and nothing else holds them."""
        values = [state.slots[slot] for state in self._states]
        forms = {value.form for value in values}
        if len(set(values)) == 1 or not forms & {Form.VIRTUAL, Form.WIDE, Form.SCALAR}:
            return True
        if Form.WIDE in forms or forms >= {Form.VIRTUAL, Form.SCALAR}:
            return False
        if scalars := [(state, value) for state, value in zip(self._states, values, strict=True) if value.scalar]:
            are_alike = len({value.scalar.type for _, value in scalars if value.scalar}) == 1
            return are_alike and all(state.is_alone(value) for state, value in scalars)
        are_alike = len({(value.form, value.facts.kind, len(value.items)) for value in values}) == 1
        return are_alike and all(map(State.is_alone, self._states, values))

    def _merge(self, values: tuple[Value, ...]) -> Value:
        first = values[0]
        if all(value is first or (value.expression == first.expression != "") for value in values):
            merged = first
        elif values in self._merged:
            return self._merged[values]
        elif any(value.scalar for value in values):
            merged = self._assign_scalar(values)
        elif first.form is Form.VIRTUAL:
            merged = replace(first, items=tuple(map(self._merge, zip(*(each.items for each in values), strict=True))))
        else:
            merged = self._assign(values)
        facts = [self._facts_for(number, value) for number, value in enumerate(values)]
        self._merged[values], self._facts[merged] = merged, functools.reduce(Facts.shared_with, facts)
        return merged

    def _facts_for(self, number: int, value: Value) -> Facts:
        facts = self._states[number].facts_of(value)
        return facts._replace(is_taggable=facts.kind == Kind.FLOAT) if value.form is Form.TAGGED else facts

    def _assign(self, values: tuple[Value, ...]) -> Value:
        kinds = {state.facts_of(value).kind for state, value in zip(self._states, values, strict=True)}
        is_unboxed = any(value.form is Form.DOUBLE for value in values) and kinds == {Kind.FLOAT}
        form = Form.DOUBLE if is_unboxed else Form.TRUTH if kinds == {Kind.BOOL} else Form.TAGGED
        name = self._out.variable(form.value)
        for number, value in enumerate(values):
            self._enter(number).emit(f"{name} = {self._out.in_form(value, form)};")
        return Value(name, form)

    def _assign_scalar(self, values: tuple[Value, ...]) -> Value:
        wanted = next(value.scalar.type for value in values if value.scalar)
        parts = [self._enter(number).as_scalar(value, wanted) for number, value in enumerate(values)]
        are_unmade = all(part.other == UNMADE for part in parts)
        merged = Unboxed(
            wanted, self._out.variable(wanted.cpp_type), UNMADE if are_unmade else self._out.variable("Value")
        )
        for number, part in enumerate(parts):
            self._enter(number).emit(f"{merged.number} = {part.number};")
            if not are_unmade:
                self._out.emit(f"{merged.other} = {part.other};")
        return self._out.unboxed(merged)

    def state(self) -> State:
        """Its snapshot is None unless all the paths have the same one."""
        states, first = self._states, self._states[0]
        is_shared = all((state.snapshot, state.resumed) == (first.snapshot, first.resumed) for state in states)
        dirty = set().union(*(state.dirty for state in states))
        slots = sorted(dirty | {slot for slot in first.slots if all(slot in state.slots for state in states)})
        for number in self._each():
            for slot in slots:
                if slot not in (out := self._enter(number)).state.slots:
                    out.slot(slot, is_use=False)
            if not is_shared:
                self._enter(number).settle()
        while unmade := [slot for slot in slots if not self._can_merge(slot)]:
            for number in self._each():
                self._enter(number).real(states[number].slots[unmade[0]])
        merged = {slot: self._merge(tuple(state.slots[slot] for state in states)) for slot in slots}
        result = replace(
            first, slots=merged, dirty=dirty, facts=self._facts, snapshot=first.snapshot if is_shared else None
        )
        result.headers = {
            key: name for key, name in first.headers.items() if all(each.headers.get(key) == name for each in states)
        }
        result.fields = {
            key: held for key, held in first.fields.items() if all(each.fields.get(key) is held for each in states)
        }
        for value in *result.fields.values(), *(owner for owner, _ in [*result.headers, *result.fields]):
            self._merge((value,) * len(states))
        result.has_new_objects = any(state.has_new_objects for state in states)
        result.checked_end = min(state.checked_end for state in states)
        result.checked_depth = min(state.checked_depth for state in states)
        if any(state.resumed != first.resumed for state in states):
            result.resumed = ()
            for number in self._each():
                self._enter(number).mark_generators()
        if len({(state.fuel, state.spent) for state in states}) > 1:
            result.fuel, result.spent = self._out.variable("i64"), 0
            for number in self._each():
                self._enter(number).emit(f"{result.fuel} = {self._out.fuel()};")
        return result
