"""Writes the statements of one segment: loading, checking and converting values, and storing them in the window."""

import collections
import itertools
import re
from collections.abc import Container, Iterable
from typing import Any

from pysnek._base.shared import IMMEDIATE_SPACE, OFFSET_UNIT, SMALL_INT_UNIT, Kind, ValueBits
from pysnek._jit.analysis.bytecode import Code
from pysnek._jit.analysis.feedback import Feedback
from pysnek._jit.analysis.image_reader import ImageReader, Ref
from pysnek._jit.emitting.invariants import FIXED, Location, Part, Pure, Store
from pysnek._jit.emitting.state import UNMADE, Facts, Form, ScalarType, Snapshot, State, Unboxed, Value

Block = list[Any]  # of lines, and of blocks that are still to be filled

_KIND_NAMES = {number: name.title().replace("_", "") for name, number in vars(Kind).items() if name.isupper()}
_SINGLETONS = {Kind.NONE, Kind.EMPTY, Kind.NOT_IMPLEMENTED, Kind.ELLIPSIS}
_OWN_TESTS = {Kind.INT: "is_int()", Kind.FLOAT: "is_tagged_float()", Kind.NONE: "is_none()"}
_PREFIXES = {"Value": "v", "double": "d", "bool": "b", "Header": "h", "i64": "n", "u32": "n", "u128": "n"}
_MAX_VIRTUAL_ITEMS, _MAX_EARLY_LOADS = 16, 8


class Inapplicable(Exception):
    """A form does not handle what was observed."""


class Impossible(Exception):
    """A guard is sure to fail."""


def require(condition: object) -> None:
    if not condition:
        raise Inapplicable


def kind_name(kind: int) -> str:
    return f"Kind::{_KIND_NAMES[kind]}"


def literal(word: int, kind: int) -> Value:
    return Value(f"Value{{{word % (1 << 64):#x}ul}}", facts=Facts(kind), literal=word % (1 << 64))


def small_int(number: int) -> Value:
    return literal(number * SMALL_INT_UNIT, Kind.INT)


def immediate(kind: int, payload: int = 0) -> Value:
    return literal(payload * OFFSET_UNIT | ValueBits.KIND.holding(kind) | IMMEDIATE_SPACE, kind)


NONE, EMPTY, ZERO = immediate(Kind.NONE), immediate(Kind.EMPTY), small_int(0)


class Assumptions:
    """What compiled code takes for granted about a task, beyond its guards: see core_cu/compiled/entry.h."""

    def __init__(self) -> None:
        self.unwritten_names = 0
        self.unchanged: set[Ref] = set()


class Emitter:
    def __init__(self, reader: ImageReader, feedback: Feedback, assumptions: Assumptions) -> None:
        self.reader, self.feedback, self.assumptions = reader, feedback, assumptions
        self.state = State()
        self.block: Block = []
        self.variables: dict[str, list[str]] = collections.defaultdict(list)  # by type
        self.snapshots: list[Snapshot] = []
        self.next_case: str | None = None  # the label that a failed guard goes to, if not the snapshot's
        self.used_labels: set[str] = set()
        self.read_slots: dict[int, bool] = {}  # those that were loaded from the window, and whether for a use
        self.written_slots: set[int] = set()
        self.has_effects = self.calls_core = self.needs_direct_result = False
        self.argument_count = 0
        self.slot_origins: dict[Value, int] = {}  # where each value that was loaded from the window came from
        self.slot_headers: dict[
            tuple[int, str], tuple[int, str]
        ] = {}  # those loaded of such values, with kind and type
        self.loop_headers: set[str] = set()  # the variables that must be right at the top of the loop
        self.list_headers: dict[str, Location] = {}  # by variable
        self.changed_fields: set[Location] | None = set()  # None if any may have changed
        self.early_slots: frozenset[int] = frozenset()  # that may be loaded as the segment starts
        self.early_loads: Block = []
        self.scalars_at_back_edge: dict[int, ScalarType] = {}  # by slot
        self.reserved_scalars: dict[Value, str] = {}  # the objects in which a loop's unboxed scalars leave the segment
        self._names = 0

    def emit(self, line: str) -> None:
        self.block.append(line)

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def variable(self, cpp_type: str, initial: str | None = None) -> str:
        """Its name is never that of a type such as i64."""
        self.variables[cpp_type].append(name := self.name(_PREFIXES.get(cpp_type, "c")))
        if initial is not None:
            self.emit(f"{name} = {initial};")
        return name

    def scratch(self, cpp_type: str) -> str:
        """A variable that the core is given by reference. Those live in memory, so there is one of each type."""
        if (name := f"scratch_{cpp_type.lower()}") not in self.variables[cpp_type]:
            self.variables[cpp_type].append(name)
        return name

    def new(self, expression: str | None, kind: int | None = None, is_private: bool = False) -> Value:
        return Value(self.variable("Value", expression), facts=Facts(kind, is_private))

    def load(self, expression: str, location: Location | None, kind: int | None = None) -> Value:
        """Like new(), for an expression that has no effects and reads only that location: see invariants.py."""
        value = self.new(None, kind)
        self.emit(Pure.loading(f"{value.expression} = {expression};", location))
        return value

    def double(self, expression: str) -> Value:
        return Value(self.variable("double", expression), Form.DOUBLE, Facts(Kind.FLOAT))

    def truth(self, expression: str) -> Value:
        if expression in ("true", "false"):
            return immediate(Kind.BOOL, expression == "true")
        return Value(self.variable("bool", expression), Form.TRUTH, Facts(Kind.BOOL))

    def constant(self, ref: Ref) -> Value:
        """A value of the image, of which only the kind is built into the code."""
        if ref.kind in _SINGLETONS:
            return immediate(ref.kind)
        return Value(f"K({ref.number})", facts=Facts(ref.kind, constant=ref))

    def virtual(self, kind: int, items: Iterable[Value]) -> Value:
        """A Tuple, a Range, a Slice or a Method."""
        parts = tuple(self.real(item) for item in items)
        value = Value("", Form.VIRTUAL, Facts(kind), items=parts)
        if not parts:
            return self.new("empty_tuple()", Kind.TUPLE)
        return value if len(parts) <= _MAX_VIRTUAL_ITEMS else self.real(value)

    def unboxed(self, scalar: Unboxed) -> Value:
        return Value("", Form.SCALAR, scalar=scalar)

    def as_scalar(self, value: Value, wanted: ScalarType) -> Unboxed:
        """Any value can take that form."""
        if value.scalar is not None and value.scalar.type == wanted and not self.facts(value).made:
            return value.scalar
        return Unboxed(wanted, wanted.zero, self.tagged(value))

    def _box_scalar(self, scalar: Unboxed) -> Value:
        call = f"try_box_scalar(heap, {scalar.type.constants}, {scalar.number})"
        if scalar.other == UNMADE:
            self.state.learn(made := self.allocate(call, Kind.INSTANCE), cls=scalar.type.cls)
            return made
        made, self.state.has_new_objects = self.new(scalar.other), True
        self.guard(f"{made.expression} != {UNMADE} || !({made.expression} = {call}).is_empty()")
        return made

    def facts(self, value: Value) -> Facts:
        return self.state.facts_of(value)

    def kind(self, value: Value) -> int | None:
        return self.facts(value).kind

    def slot(self, slot: int, is_use: bool = True) -> Value:
        """If it is only being copied and not used, it may be a variable that has not been assigned yet."""
        state = self.state
        if (value := state.slots.get(slot)) is None:
            self.read_slots[slot] = is_use or self.read_slots.get(slot, False)
            value = state.slots[slot] = self.new(None)
            (self.early_loads if self._loads_early(slot) else self.block).append(f"{value.expression} = R({slot});")
            self.slot_origins[value] = slot
        elif not value.is_loaded:
            value = state.slots[slot] = Value(self.variable("Value", value.expression), saved_in=value.saved_in)
        return value

    def _loads_early(self, slot: int) -> bool:
        """A GPU waits long for each load. Those at a segment's start overlap, since no guard comes between them."""
        return slot in self.early_slots and len(self.early_loads) < _MAX_EARLY_LOADS

    def set_slot(self, slot: int, value: Value) -> None:
        self.state.slots[slot] = self.facts(value).made or value
        self.state.dirty.add(slot)
        self.written_slots.add(slot)

    def _failure_label(self) -> str:
        assert (snapshot := self.state.snapshot) is not None, "a guard cannot follow a change that a program could see"
        if self.next_case is None:
            snapshot.is_used = True
        self.used_labels.add(label := self.next_case or snapshot.label)
        return label

    def guard(self, condition: str, macro: str = "GUARD") -> None:
        if condition == "false":
            self.fail()
            raise Impossible
        if condition != "true":
            self.emit(f"{macro}({condition}, {self._failure_label()});")

    def check(self, condition: str, location: Location | None = None) -> None:
        """Like guard(), for a condition that reads only that location, and that sets only new variables."""
        self.guard(condition)
        if condition != "true":
            self.block[-1] = Pure.loading(self.block[-1], location)

    def fail(self) -> None:
        self.emit(f"goto {self._failure_label()};")

    def note_effect(self) -> None:
        """Call it after the last guard of an instruction that changes something which a program could see."""
        self.has_effects, self.state.snapshot = True, None

    def expect_kind(self, value: Value, kind: int, is_private: bool = False) -> None:
        facts = self.facts(value)
        if facts.kind == kind and (facts.is_private or not is_private):
            return
        if facts.kind not in (None, kind) or (is_private and facts.constant):
            self.guard("false")
        word = self.tagged(value)
        test = f"is_private({kind_name(kind)})" if is_private else f"is({kind_name(kind)})"
        self.check(f"{word}.{_OWN_TESTS.get(kind, test)}")
        self.state.learn(value, kind=kind, is_private=is_private)

    def expect_other_kind(self, value: Value, kind: int) -> None:
        known = self.kind(value)
        self.check(str(known != kind).lower() if known is not None else f"!{self.tagged(value)}.is({kind_name(kind)})")

    def expect_identity(self, value: Value, ref: Ref) -> None:
        facts = self.facts(value)
        if facts.constant is not ref:
            is_another = facts.kind not in (None, ref.kind) or (facts.constant and facts.constant.is_unique)
            self.check("false" if is_another and ref.is_unique else f"{self.tagged(value)} == K({ref.number})")
            self.state.learn(value, kind=ref.kind, constant=ref)

    def assume_unchanged(self, ref: Ref) -> Ref:
        require(not self.feedback.was_copied(ref))
        self.assumptions.unchanged.add(ref)
        return ref

    def can_assume_unwritten(self, bit: int) -> bool:
        """Of the globals with this name_bit(). If it can be assumed, it is."""
        if self.feedback.written_names >> bit & 1:
            return False
        self.assumptions.unwritten_names |= 1 << bit
        return True

    def current(self, value: Value, kind: int) -> Value:
        """A mutable object of this kind as the task sees it. It must only be read."""
        facts = self.facts(value)
        if facts.is_private or kind not in self.feedback.copied_kinds:
            return value
        if facts.constant is not None and not self.feedback.was_copied(facts.constant):
            self.assume_unchanged(facts.constant)
            return value
        return self.new(f"current(vm, {self.tagged(value)})", facts.kind)

    def view(self, value: Value, struct: str) -> str:
        return f"heap.{'own' if self.facts(value).is_private else 'view'}<{struct}>({self.tagged(value)})"

    def field(self, value: Value, field: str) -> str:
        struct, _, name = field.partition(".")
        return f"{self.view(value, struct)}.load(&{struct}::{name})"

    def header(self, value: Value, loader: str, cpp_type: str = "Header") -> str:
        """A variable with what the C++ function loads from the object. Forms that change the object update it."""
        state, value = self.state, self.real(value)
        if (value, loader) not in state.headers:
            state.headers[value, loader] = name = self.variable(cpp_type)
            line = f"{name} = {loader}(heap, {value.expression});"
            if loader.endswith("list_header"):
                self.list_headers[name] = Location(Part.HEADER, value.expression)
            self.emit(Pure.loading(line, self.list_headers.get(name, FIXED)) if "Header" in cpp_type else line)
            if value in self.slot_origins and (kind := self.kind(value)) is not None:
                self.slot_headers[self.slot_origins[value], loader] = kind, cpp_type
        return state.headers[value, loader]

    def load_item(self, header: str, place: str | int) -> Value:
        owner = self.list_headers.get(header)
        return self.load(f"{header}.items.item({place})", FIXED if owner is None else owner._replace(part=Part.ITEMS))

    def note_items_changed(self, container: Value) -> None:
        """Of a list or a dict."""
        self.emit(Store.to(container.expression, [Part.ITEMS]))
        self.note_effect()

    def note_resized(self, changed: Value, header: str) -> None:
        """Of a list."""
        self.update_aliases(changed, header)
        self.emit(Store.to(changed.expression, [Part.HEADER, Part.ITEMS]))
        self.note_effect()

    def update_aliases(self, changed: Value, header: str) -> None:
        """Other headers of the same kind may be those of the same object."""
        for (value, loader), name in self.state.headers.items():
            if name != header and self.kind(value) in (None, self.kind(changed)):
                self.emit(
                    f"if ({value.expression} == {changed.expression}) {name} = {loader}(heap, {value.expression});"
                )

    def load_field(self, value: Value, number: int, expression: str) -> Value:
        if (value, number) not in self.state.fields:
            self.state.fields[value, number] = self.load(expression, Location(Part.FIELD, number))
        return self.state.fields[value, number]

    def note_field_stored(self, owner: Value, number: int, value: Value) -> None:
        self.state.fields = {key: held for key, held in self.state.fields.items() if key[1] != number}
        self.state.fields[owner, number] = self.real(value)
        if self.changed_fields is not None:
            self.changed_fields.add(Location(Part.FIELD, number))

    def forget_fields(self) -> None:
        self.state.fields.clear()
        self.changed_fields = None

    def _forget_heap(self) -> None:
        state = self.state
        state.forget_classes()
        self.forget_fields()
        for (value, loader), name in list(state.headers.items()):
            if name in self.loop_headers and loader != "tuple_header":
                self.emit(f"{name} = {loader}(heap, {value.expression});")
            elif loader != "tuple_header":
                del state.headers[value, loader]

    def allocate(self, call: str, kind: int) -> Value:
        made = self.new(None, kind, is_private=True)
        self.guard(f"!({made.expression} = {call}).is_empty()")
        self.state.has_new_objects |= kind in (Kind.INSTANCE, Kind.FUNCTION, Kind.GENERATOR)
        return made

    def gather(self, kind: int, items: Iterable[Value], is_reserved: bool = False) -> Value:
        """Makes an object that is a header and these items."""
        call = f"heap.try_make({', '.join([kind_name(kind), '0', *map(self.tagged, items)])})"
        return self.new(call, kind, is_private=True) if is_reserved else self.allocate(call, kind)

    def set_items(self, owned: str, words: dict[int, str]) -> None:
        """Stores each run of neighbouring items together. The keys are their places, in order."""
        for _, run in itertools.groupby(enumerate(words), lambda pair: pair[1] - pair[0]):
            places = [place for _, place in run]
            self.emit(f"{owned}.set_items({places[0]}, {', '.join(words[place] for place in places)});")

    def real(self, value: Value) -> Value:
        """Makes the object, if it is virtual. With no snapshot to go back to, room for it must have been checked."""
        if value.form not in (Form.VIRTUAL, Form.WIDE, Form.SCALAR):
            return value
        state, facts = self.state, self.facts(value)
        if (made := facts.made) is None:
            if value.scalar is not None:
                made = self._box_scalar(value.scalar)
            elif facts.kind is None:
                self.guard(
                    f"!({(made := self.new(None)).expression} = try_box_wide(heap, {value.expression})).is_empty()"
                )
                state.learn(made, wide=value.expression)
            else:
                made = self.gather(facts.kind, value.items, is_reserved=state.snapshot is None)
            state.learn(value, made=made)
        state.slots.update({slot: made for slot, held in state.slots.items() if held is value})
        return made

    def tagged(self, value: Value) -> str:
        """An expression for the value's word."""
        if value.form is Form.DOUBLE:
            if not self.facts(value).is_taggable:
                self.guard(f"is_taggable({value.expression})")
                self.state.learn(value, is_taggable=True)
            return f"tag_float({value.expression})"
        return f"boolean({value.expression})" if value.form is Form.TRUTH else self.real(value).expression

    def as_double(self, value: Value) -> str:
        """Of a value that is known to be a float."""
        return value.expression if value.form is Form.DOUBLE else f"{value.expression}.as_tagged_float()"

    def as_bool(self, value: Value) -> str:
        """Of a value that is known to be a bool."""
        if value.literal is not None:
            return str(value.literal >= OFFSET_UNIT).lower()
        return value.expression if value.form is Form.TRUTH else f"{value.expression}.as_bool()"

    def in_form(self, value: Value, form: Form) -> str:
        return {Form.DOUBLE: self.as_double, Form.TRUTH: self.as_bool}.get(form, self.tagged)(value)

    def settle(self, spared: Container[Value] = ()) -> None:
        """Brings every value into a form that can be stored without a guard."""
        for slot in sorted(self.state.dirty):
            if (value := self.state.slots[slot]) not in spared:
                self.tagged(value)

    def mark_generators(self) -> None:
        for generator in self.state.resumed:
            self.emit(f"heap.own<Generator>({generator.expression}).store(&Generator::state, Generator::Running);")
        self.state.resumed = ()

    def _leaving(self, value: Value) -> str:
        if value.scalar is None:
            return self.tagged(value)
        _, number, other = value.scalar
        return f"{other} == {UNMADE} ? fill_scalar(heap, {self.reserved_scalars[value]}, {number}) : {other}"

    def flush(self) -> str:
        """Brings the window up to date, and gives the frame, the fuel and the calls that are left, as arguments."""
        state = self.state
        self.settle(self.reserved_scalars)
        for slot in sorted(state.dirty):
            self.emit(f"R({slot}) = {self._leaving(state.slots[slot])};")
        self.mark_generators()
        return f"above(frame, {state.base}), {self.fuel()}, calls_left - ({state.depth})"

    def fuel(self) -> str:
        return f"{self.state.fuel} - ({self.state.spent})" if self.state.spent else self.state.fuel

    def set_fuel(self, expression: str) -> None:
        self.state.fuel, self.state.spent = self.variable("i64", expression), 0

    def take_snapshot(self, code: Code, index: int, spared: Container[Value] = ()) -> None:
        self.settle(spared)
        self.state.snapshot, self.state.has_new_objects = None, False
        self.snapshots.append(snapshot := Snapshot(self.state.copy(), code, index, self.name("exit")))
        self.state.snapshot = snapshot

    def emit_exits(self) -> None:
        for snapshot in self.snapshots:
            if snapshot.is_used:
                self.state = snapshot.state
                self.emit(f"{snapshot.label}:")
                self.emit(f"return {{{self.flush()}, EXIT_TO + {pc_of(snapshot.code, snapshot.index)}}};")

    def arguments(self, values: Iterable[Value]) -> str:
        """Puts values side by side in memory, for a call. Gives their address and their number."""
        words = [self.tagged(value) for value in values]
        self.argument_count = max(self.argument_count, len(words), 1)
        for index, word in enumerate(words):
            self.emit(f"arguments[{index}] = {word};")
        return f"arguments, {len(words)}"

    def start_call(self, call: str) -> Value:
        """The call leaves out its first argument, which is the Vm."""
        self.emit(f"vm.fuel = {self.fuel()};")
        self.early_slots = frozenset()  # A value that is loaded before a call would have to be saved.
        self.needs_direct_result, self._checks_itself = True, call.startswith("call_native(")
        return self.new(re.sub(r"^(\w+)\(", r"CORE(\1)(vm, ", call))

    def finish_call(self, success: str, has_effects: bool) -> None:
        self.guard(success if has_effects else f"{success} && vm.fuel >= -SPARE_FUEL", "EXPECT")
        self.set_fuel("vm.fuel")
        if has_effects:
            self.note_effect()
            self._forget_heap()
            self.calls_core, self.state.recheck = True, f"{self.state.fuel} >= -SPARE_FUEL"
            self.state.recheck += "" if self._checks_itself else " && still_meets_assumptions(vm, ASSUMPTIONS)"

    def call_core(self, call: str, has_effects: bool = False, success: str = "!{}.failed()") -> Value:
        """Calls a function that changes nothing if it fails, which is then like a failed guard."""
        result = self.start_call(call)
        self.finish_call(success.format(result.expression), has_effects)
        return result

    def expect_deferral(self, call: str) -> None:
        """Of a call that has no effects."""
        self.call_core(call, success="{} == defer()")


def pc_of(code: Code, index: int) -> str:
    return f"pc_in(K({code.ref.number}), {code.entry + index})"


def flatten(block: Block) -> list[str]:
    return [line for part in block for line in (flatten(part) if isinstance(part, list) else [part])]
