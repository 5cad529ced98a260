"""The walk over objects, which turns them into plain data and the steps that complete it.

Packing an object gives either plain data, which the native encoder copies with its sharing, or the Slot of the step
that makes the object. A list or dict that holds something foreign becomes a plain template, which later steps fill.
An object's handler is a generator: it yields each part that it needs, and is sent that part, packed. So no depth of
nesting overflows the stack. A cycle may run a handler again before it has finished; whichever ends first counts.
"""

import contextlib
import gc
import reprlib
from collections.abc import Generator, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pysnek import _core
from pysnek._base.errors import CaptureError
from pysnek._serialize.capture.submitted import contents_as_submitted

# How an object was reached: the way to its holder, then a format and the name or key that fills it.
Way: TypeAlias = tuple["Way | None", str, object]
Packing: TypeAlias = Generator[tuple[object, str, object], Any, Any]
Step: TypeAlias = tuple[str, tuple[Any, ...], tuple[int, ...]]

NAME, ATTRIBUTE, ITEM, WITHIN = " -> {}", ".{}", "[{}]", ""
ATOMS = frozenset({int, float, str, bytes, bool, type(None), type(...), bytearray, complex, range})
CONTAINERS = frozenset({list, tuple, dict, set, frozenset, bytearray})
NO_COMMON_PARTS = np.empty((0, 2), np.uint64)  # see ObjectMap
_LONGEST_WAY = 24


class Slot(int):
    """The number of a step, standing for what that step returns."""

    __slots__ = ()


class Refusal(Exception):
    """A handler's object cannot travel. The arguments say what it is and, optionally, what to do."""


class Postponed(NamedTuple):
    """A handler yields this to run work that was put off, with the path by which its object was first reached."""

    work: Packing
    way: "Way | None"


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Packing makes many objects and frees none, so the cycle collector would only walk them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def describe_way(way: "Way | None") -> str:
    pieces = []
    while way is not None:
        way, form, key = way
        pieces.append(form.format(reprlib.repr(key) if form == ITEM else key))
    pieces.reverse()
    if len(pieces) > _LONGEST_WAY:
        pieces[_LONGEST_WAY // 2 : -_LONGEST_WAY // 2] = [" ... "]
    return "".join(pieces).removeprefix(" -> ")


def refusal_message(way: "Way | None", what: str, advice: str = "") -> str:
    return f"{what} cannot travel to the tasks; it was reached by {describe_way(way)}" + (advice and f". {advice}")


def _raising(problem: Exception) -> Packing:
    """Puts off an error from choosing a handler, so that it is reported as one from the handler itself would be."""
    raise problem
    yield


class Packer:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.way: Way | None = None
        self.lenient = False  # if so, what cannot travel becomes an object that raises Unsupported when it is used
        self.common = NO_COMMON_PARTS
        self.earlier = contents_as_submitted()
        self._packed: dict[int, tuple[object, Any]] = {}

    def handle(self, subject: Any) -> Packing:
        """The handler of an object that is not a builtin container."""
        raise NotImplementedError

    def step(self, operation: str, *arguments: Any) -> Slot:
        places: tuple[int, ...] = ()
        if Slot in map(type, arguments):
            places = tuple([place for place, argument in enumerate(arguments) if type(argument) is Slot])
            arguments = tuple([int(argument) if type(argument) is Slot else argument for argument in arguments])
        self.steps.append((operation, arguments, places))
        return Slot(len(self.steps) - 1)

    def remember(self, subject: object, packed: Any) -> Any:
        """A mutable object's handler calls this before it packs the contents, which may lead back to it."""
        return self._packed.setdefault(id(subject), (subject, packed))[1]

    def forget(self) -> None:
        self._packed.clear()

    def has_packed(self, subject: object) -> bool:
        return id(subject) in self._packed

    def packed(self, subject: object) -> Any:
        return self._packed[id(subject)][1]

    def make(self, subject: object, operation: str, *arguments: Any) -> Any:
        """Adds the step that makes the object and gives its slot, unless packing its arguments has already made it."""
        if self.has_packed(subject):
            return self.packed(subject)
        return self.remember(subject, self.step(operation, *arguments))

    def pack(self, subject: object, way: Way) -> Any:
        def request() -> Packing:
            return (yield subject, WITHIN, None)

        return self.run(request(), way)

    def run(self, handler: Packing, way: "Way | None") -> Any:
        waiting: list[tuple[Packing, object, Way | None]] = []
        subject: object = None
        result, known, earlier = None, self._packed, self.earlier
        while True:
            self.way = way
            try:
                part, form, key = handler.send(result)
            except StopIteration as stop:
                result = stop.value
            except Exception as problem:
                foreseen = isinstance(problem, Refusal)
                details = problem.args if foreseen else ("an object", f"Examining it raised {problem!r}")
                message = refusal_message(way, *details)
                if not self.lenient:
                    raise CaptureError(message) from None if foreseen else problem
                result = self.step("absent", message)
            else:
                if earlier and type(part) in CONTAINERS:
                    part = earlier.get(id(part), part)
                if type(part) in ATOMS:
                    result = part
                elif id(part) in known:
                    result = known[id(part)][1]
                elif type(part) is Postponed:
                    waiting.append((handler, subject, way))
                    handler, subject, way, result = part.work, part, part.way, None
                else:
                    waiting.append((handler, subject, way))
                    handler, subject, way, result = self.handler_for(part), part, (way, form, key), None
                continue
            if not waiting:
                return result
            result = self.remember(subject, result)
            handler, subject, way = waiting.pop()

    def handler_for(self, subject: Any) -> Packing:
        kind = type(subject)
        if kind is list:
            return self._list(subject)
        if kind is dict:
            return self._dict(subject)
        if kind is tuple:
            return self._tuple(subject)
        if kind is set or kind is frozenset:
            return self._set(subject)
        try:
            return self.handle(subject)
        except Exception as problem:
            return _raising(problem)

    def store(self, template: Any, key: object, packed: Any) -> None:
        if type(packed) is Slot:
            template[key] = None
            self.step("store_item", template, key, packed)
        else:
            template[key] = packed

    def pack_each(self, parts: Iterable[object], form: str = WITHIN) -> Packing:
        packed = []
        for place, part in enumerate(parts):
            packed.append((yield part, form, place))
        return packed

    def pack_attributes(self, attributes: dict[str, Any]) -> Packing:
        """Packs the attributes as a new dict."""
        template = attributes.copy()
        places = _core.foreign_places(template, self.common)
        names = list(template) if places else []
        for place in places:
            if place % 2 == 0:
                raise Refusal("an attribute whose name is not a str")
            name = names[place // 2]
            self.store(template, name, (yield template[name], ATTRIBUTE, name))
        return template

    def _list(self, items: list[Any]) -> Packing:
        places = _core.foreign_places(items, self.common)
        if not places:
            return items
        template = self.remember(items, items.copy())
        for place in places:
            self.store(template, place, (yield template[place], ITEM, place))
        return template

    def _tuple(self, items: tuple[Any, ...]) -> Packing:
        places = _core.foreign_places(items, self.common)
        if not places:
            return items
        packed = list(items)
        for place in places:
            packed[place] = yield items[place], ITEM, place
        if any(type(packed[place]) is Slot for place in places):
            return self.make(items, "tuple", *packed)
        return tuple(packed)

    def _dict(self, mapping: dict[Any, Any]) -> Packing:
        places = _core.foreign_places(mapping, self.common)
        if not places:
            return mapping
        pairs = list(mapping.items())
        if all(place % 2 for place in places):
            template = self.remember(mapping, mapping.copy())
            for place in places:
                key, value = pairs[place // 2]
                self.store(template, key, (yield value, ITEM, key))
            return template
        template = self.remember(mapping, {})
        for key, value in pairs:
            packed_key = yield key, " -> a key", None
            self.step("store_item", template, packed_key, (yield value, ITEM, key))
        return template

    def _set(self, members: set[Any] | frozenset[Any]) -> Packing:
        if not _core.foreign_places(members, self.common):
            return members
        if isinstance(members, frozenset):
            return self.make(members, "frozenset", *(yield from self.pack_each(members, " -> a member")))
        template = self.remember(members, set())
        self.step("store_members", template, *(yield from self.pack_each(list(members), " -> a member")))
        return template
