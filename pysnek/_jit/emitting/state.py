"""What the generator knows at one point of a segment: where each register's value is, and what is known about it."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pysnek._base.shared import Element
from pysnek._jit.analysis.bytecode import Code
from pysnek._jit.analysis.feedback import ReturnAddress
from pysnek._jit.analysis.image_reader import Ref


class Form(enum.Enum):
    """How the generated code holds a value. The member's value is the C++ type."""

    TAGGED = "Value"
    DOUBLE = "double"
    TRUTH = "bool"
    WIDE = "u128"  # an int that is not negative, which has not been given its box yet if it needs one
    VIRTUAL = "void"  # an immutable object that has not been made, and may never be
    SCALAR = "Unboxed"  # one of NumPy's scalars, likewise


class ScalarType(NamedTuple):
    element: int
    cls: Ref
    dtype: Ref

    @property
    def cpp_type(self) -> str:
        """Of its number, which is a double or a small int."""
        return "double" if self.element == Element.FLOAT64 else "Value"

    @property
    def zero(self) -> str:
        return "0.0" if self.element == Element.FLOAT64 else "small_int(0)"

    @property
    def constants(self) -> str:
        return f"K({self.cls.number}), K({self.dtype.number})"


UNMADE = "defer()"  # No register ever holds it.


class Unboxed(NamedTuple):
    """The expressions that stand for a scalar.

    Where paths join, some may have brought an object instead, such as the 0 with which a total began. Then `other` has
    that object, and the number means nothing.
    """

    type: ScalarType
    number: str
    other: str = UNMADE


class Facts(NamedTuple):
    kind: int | None = None
    is_private: bool = False  # False also if it is not known
    constant: Ref | None = None
    cls: Ref | None = None  # of an instance
    code: Ref | None = None  # of a function
    is_taggable: bool = False  # of a double: it needs no box
    wide: str | None = None  # the variable that holds it unboxed
    made: "Value | None" = None  # what a virtual object has become

    def shared_with(self, other: "Facts") -> "Facts":
        triples: Iterable[Any] = zip(self, other, Facts(), strict=True)
        return Facts(*(ours if ours == theirs else blank for ours, theirs, blank in triples))


@dataclass(frozen=True, eq=False)
class Value:
    """A value in single-assignment form."""

    expression: str
    form: Form = Form.TAGGED
    facts: Facts = Facts()  # those that hold wherever it is used
    literal: int | None = None  # its word, if the source spells it out
    items: tuple["Value", ...] = ()  # of a virtual object
    scalar: Unboxed | None = None
    return_to: ReturnAddress | None = None  # if it is a ReturnAddress
    # If it is a register of a resumed generator: that generator and the register's number. It is loaded on first use.
    saved_in: "tuple[Value, int] | None" = None
    is_loaded: bool = True


@dataclass
class State:
    """Slots count from the frame in which the segment began, so those of callers are negative."""

    slots: dict[int, Value] = field(default_factory=dict)  # any other is only in the window
    dirty: set[int] = field(default_factory=set)  # the slots that the window does not have yet
    facts: dict[Value, Facts] = field(default_factory=dict)  # what guards have shown
    # Copies of what is in the heap, which save loading it again. A header is a variable, by the object and the function
    # that loads it. A field is a slot of an instance or the value of a cell, by the object and a number.
    headers: dict[tuple[Value, str], str] = field(default_factory=dict)
    fields: dict[tuple[Value, int], Value] = field(default_factory=dict)
    base: int = 0  # the slot of the running frame's register 0
    depth: int = 0
    fuel: str = "fuel"
    spent: int = 0  # steps that have not been taken from that variable
    checked_end: int = 0  # frames may reach this slot, and the depth below, without another guard
    checked_depth: int = -(1 << 16)
    resumed: tuple[Value, ...] = ()  # generators that have not yet been marked as running
    has_new_objects: bool = False  # made since the snapshot, and hashed by their identity
    recheck: str = ""  # a guard that is due after a call, which may have used up the fuel or broken an assumption
    # Where a failed guard goes back to. It is None straight after a change that a program could see.
    snapshot: "Snapshot | None" = None

    def copy(self) -> "State":
        names = "slots", "dirty", "facts", "headers", "fields"
        return replace(self, **{name: getattr(self, name).copy() for name in names})

    def facts_of(self, value: Value) -> Facts:
        return self.facts.get(value, value.facts)

    def learn(self, value: Value, **facts: object) -> None:
        self.facts[value] = self.facts_of(value)._replace(**facts)  # type: ignore[arg-type]

    def is_alone(self, value: Value) -> bool:
        """Whether just one slot holds it."""
        return list(self.slots.values()).count(value) == 1

    def forget(self, slots: list[int]) -> None:
        for slot in slots:
            del self.slots[slot]
        self.dirty.difference_update(slots)

    def keep_only(self, registers: frozenset[int]) -> None:
        """Forgets the running frame's other registers, and any frame above it."""
        self.forget([slot for slot in self.slots if slot >= self.base and slot - self.base not in registers])

    def forget_classes(self) -> None:
        """An instance's class can be assigned."""
        for value, facts in self.facts.items():
            if facts.cls is not None:
                self.facts[value] = facts._replace(cls=None)


@dataclass(eq=False)
class Snapshot:
    """A state from which the interpreter can take over. Every value in it can be stored without a guard."""

    state: State
    code: Code
    index: int
    label: str
    is_used: bool = False
