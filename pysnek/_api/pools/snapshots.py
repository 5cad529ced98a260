"""Notes the variables that a call reaches when it is submitted, since it is captured only when its batch starts.

To capture at each submission would cost a hundred times as much. A snapshot holds the value of each variable, and the
items of small containers, from which they can be put together again. Snapshots share their copies of large containers.
"""

import collections
import contextlib
import copy
import dis
import functools
import itertools
import operator
import sys
from collections.abc import Iterable, Mapping
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from pysnek._api.pools.large_tables import BUFFERS, MAPPINGS, TableCopies, TableCopy, can_be_copied
from pysnek._base.origins import Origin
from pysnek._base.shared import Treatment
from pysnek._serialize.capture.submitted import UNBOUND, Earlier
from pysnek._serialize.copies import ATOMS, Treatments
from pysnek._serialize.libraries.names import origin_of_class, origin_of_module

# These bound the time that each submission spends on looking for changes.
_LARGEST_CONTAINER, _MAX_ITEMS, _ITEMS_FOR_A_CONTAINER, _MAX_TABLES = 128, 512, 16, 16
_CONTAINERS = {list, tuple, set, collections.deque, *MAPPINGS}
_TABLES = (_CONTAINERS | BUFFERS) - {tuple}
_WRAPPED = "__wrapped__", "__func__", "fget", "fset", "func"
_WRAPPERS = staticmethod, classmethod, property, functools.cached_property, type(functools.cache(abs))
_READS_ANY_NAME = {"globals", "eval", "exec", "getattr", "vars"}


class _Names(NamedTuple):
    globals: frozenset[str]
    imported: frozenset[str]
    all: frozenset[str]


@functools.lru_cache(4096)
def _names_in(code: CodeType) -> _Names:
    found = collections.defaultdict(set)
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            found[instruction.opname].add(instruction.argval)
    own = found["LOAD_GLOBAL"] | found["LOAD_NAME"], found["IMPORT_NAME"], code.co_names
    inner = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return _Names(*(frozenset().union(*sets) for sets in zip(own, *inner, strict=True)))


class _CellView(NamedTuple):
    """Reads a cell as a namespace is read."""

    cell: CellType

    def get(self, name: str, default: Any) -> Any:
        try:
            return self.cell.cell_contents
        except ValueError:
            return default


def _items_of(subject: Any) -> list[Any]:
    kind = type(subject)
    if kind in _CONTAINERS:
        return [*subject, *subject.values()] if kind in MAPPINGS else [*subject]
    if kind is MethodType:
        return [subject.__func__, subject.__self__]
    return [subject.func, subject.args, subject.keywords] if kind is functools.partial else [vars(subject)]


def _with_items(subject: Any, items: list[Any]) -> Any:
    kind = type(subject)
    if kind in MAPPINGS:
        (made := copy.copy(subject)).clear()
        for key, value in zip(items[: len(items) // 2], items[len(items) // 2 :], strict=True):
            made[key] = value
        return made
    if kind in _CONTAINERS:
        return kind(items, subject.maxlen) if kind is collections.deque else kind(items)
    if kind is MethodType:
        return MethodType(*items)
    if kind is functools.partial:
        return functools.partial(items[0], *items[1], **items[2])
    vars(made := object.__new__(kind)).update(items[0])
    return made


def _are_same(first: list[Any], second: list[Any]) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


class Snapshot:
    def __init__(self) -> None:
        self._variables: dict[tuple[int, str], tuple[Any, Any]] = {}  # by holder's id and name: a namespace, the value
        self._containers: dict[int, tuple[Any, list[Any]]] = {}  # by id
        self._tables: dict[int, TableCopy] = {}  # by id
        self._whole: dict[int, tuple[Any, dict[str, Any]]] = {}  # namespaces of which any name may be read

    @classmethod
    def of(
        cls, roots: Iterable[object], treatments: Treatments, tables: TableCopies, has_unseen_inputs: bool = False
    ) -> "Snapshot":
        """Takes a snapshot of what the roots reach.

        Inputs that have not been read yet may have methods that use any global.
        """
        _Walk(snapshot := cls(), treatments, tables).run(roots, has_unseen_inputs)
        return snapshot

    def is_current(self) -> bool:
        for (_, name), (namespace, value) in self._variables.items():
            if namespace.get(name, UNBOUND) is not value:
                return False
        for container, items in self._containers.values():
            if not _are_same(_items_of(container), items):
                return False
        if self._tables and not all(map(TableCopy.is_current, self._tables.values())):
            return False
        return not self._whole or all(_are_same(_items_of(now), _items_of(then)) for now, then in self._whole.values())

    def absorb(self, other: "Snapshot") -> bool:
        """Adds a later snapshot to this one, unless they disagree.

        Calls can share a batch only if their snapshots agree.
        """
        variables, containers = self._variables, self._containers
        if any(variables.get(key, noted)[1] is not noted[1] for key, noted in other._variables.items()):
            return False
        if not all(_are_same(containers.get(key, noted)[1], noted[1]) for key, noted in other._containers.items()):
            return False
        if any(self._tables.get(key, table) is not table for key, table in other._tables.items()):
            return False
        if self._tables.keys() & other._containers.keys() or other._tables.keys() & containers.keys():
            return False
        self._tables.update(other._tables)
        variables.update(other._variables)
        containers.update(other._containers)
        self._whole = other._whole | self._whole
        return True

    def restore(self, subject: Any, restored: dict[int, Any]) -> Any:
        """Gives the object as it was at the snapshot, which is the object itself if nothing in it has changed.

        `restored` has the objects that were met before.
        """
        if id(subject) in self._containers and id(subject) not in restored:
            restored[id(subject)] = subject
            items = [self.restore(item, restored) for item in self._containers[id(subject)][1]]
            if not _are_same(items, _items_of(subject)):
                restored[id(subject)] = _with_items(subject, items)
        elif id(subject) in self._tables and id(subject) not in restored:
            restored[id(subject)] = self._tables[id(subject)].restore()
        return restored.get(id(subject), subject)

    def earlier(self, restored: dict[int, Any]) -> Earlier:
        values = {holder: then.copy() for holder, (_, then) in self._whole.items()}
        for (holder, name), (_, value) in self._variables.items():
            values.setdefault(holder, {})[name] = self.restore(value, restored)
        return values


class _Walk:
    """Follows the caller's own functions, classes and modules, and fills a snapshot."""

    def __init__(self, snapshot: Snapshot, treatments: Treatments, tables: TableCopies) -> None:
        self._tables = tables
        self._snapshot, self._treatments, self._room = snapshot, treatments, _MAX_ITEMS
        self._waiting: collections.deque[Any] = collections.deque()
        self._seen: dict[int, object] = {}
        self._mentions: set[str] = set()
        self._globals: list[dict[str, Any]] = []
        self._modules: list[dict[str, Any]] = []

    def run(self, roots: Iterable[object], has_unseen_inputs: bool) -> None:
        self._waiting += roots
        while self._waiting:
            while self._waiting:
                if type(subject := self._waiting.popleft()) not in ATOMS and id(subject) not in self._seen:
                    self._seen[id(subject)] = subject
                    self._visit(subject)
            for namespace in self._modules:
                self._note(namespace, namespace, self._mentions.intersection(namespace))
        if has_unseen_inputs or not self._mentions.isdisjoint(_READS_ANY_NAME):
            namespaces = [*self._globals, *self._modules, vars(sys.modules["__main__"])]
            unique = {id(namespace): namespace for namespace in namespaces}
            self._snapshot._whole = {key: (namespace, namespace.copy()) for key, namespace in unique.items()}
        for _, then in list(self._snapshot._whole.values()) if has_unseen_inputs else ():
            for cls in then.values():
                if issubclass(type(cls), type) and origin_of_module(cls.__module__) is Origin.OWN:
                    self._snapshot._whole[id(cls)] = vars(cls), dict(vars(cls))

    def _note(self, holder: object, namespace: Mapping[str, Any] | _CellView, names: Iterable[str]) -> None:
        variables = self._snapshot._variables
        for name in names:
            if (id(holder), name) not in variables:
                variables[id(holder), name] = namespace, (value := namespace.get(name, UNBOUND))
                self._waiting.append(value)

    def _visit(self, subject: Any) -> None:
        kind = type(subject)
        if kind is FunctionType:
            self._visit_function(subject)
        elif issubclass(kind, type):
            if origin_of_class(subject) is Origin.OWN:
                self._waiting += subject.__bases__
                self._note(subject, vars(subject), [name for name in list(vars(subject)) if name != "__slotnames__"])
        elif issubclass(kind, ModuleType):
            if origin_of_module(subject.__name__) is Origin.OWN:
                self._modules.append(vars(subject))
        elif kind in _CONTAINERS or kind in (MethodType, functools.partial):
            self._visit_container(subject, len(subject) if kind in _CONTAINERS else 0)
        elif kind in BUFFERS:
            self._copy_table(subject)
        elif kind in _WRAPPERS:
            self._waiting += (getattr(subject, name, None) for name in _WRAPPED)
        elif kind.__module__ != "builtins":
            self._waiting.append(kind)
            if self._treatments[kind] == Treatment.PLAIN_INSTANCE and origin_of_class(kind) is Origin.OWN:
                self._visit_container(subject, 0)

    def _visit_function(self, function: FunctionType) -> None:
        namespace = function.__globals__
        self._waiting += (function.__defaults__, function.__kwdefaults__, vars(function).get("__wrapped__"))
        if origin_of_module(namespace.get("__name__")) is Origin.OWN:
            names = _names_in(function.__code__)
            self._mentions |= names.all
            self._globals.append(namespace)
            self._note(namespace, namespace, names.globals)
            self._waiting += map(sys.modules.get, names.imported)
            for cell in function.__closure__ or ():
                self._note(cell, _CellView(cell), [""])

    def _copy_table(self, subject: Any) -> None:
        tables, kind = self._snapshot._tables, type(subject)
        if len(tables) < _MAX_TABLES and kind in _TABLES and can_be_copied(subject):
            with contextlib.suppress(RuntimeError):  # Another thread is changing it.
                tables[id(subject)] = self._tables.of(subject)

    def _visit_container(self, subject: Any, size: int) -> None:
        if size <= min(self._room, _LARGEST_CONTAINER):
            self._room -= size + _ITEMS_FOR_A_CONTAINER
            self._snapshot._containers[id(subject)] = subject, (items := _items_of(subject))
            self._waiting += items
        elif not size:
            self._copy_table(subject)
            self._waiting += _items_of(subject)
        else:
            self._copy_table(subject)
            with contextlib.suppress(RuntimeError):  # Another thread is changing it.
                first = itertools.islice(subject.values() if type(subject) in MAPPINGS else subject, _LARGEST_CONTAINER)
                self._waiting += [item if callable(item) else type(item) for item in first if type(item) not in ATOMS]
