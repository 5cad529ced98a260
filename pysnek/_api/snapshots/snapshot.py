"""Notes the variables that a call reaches when it is submitted, since it is captured only when its batch starts.

To capture at each submission would cost a hundred times as much. A snapshot holds the value of each variable, and
records of what those values contain. Snapshots share their records of large tables.
"""

import abc
import builtins
import collections
import copyreg
import dis
import functools
import operator
import random
import sys
from collections.abc import Iterable, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from pysnek._api.snapshots.records import Record, SurroundingsRecord, TableRecord, TableRecords
from pysnek._base.origins import Origin
from pysnek._serialize.capture.packer import CONTAINERS
from pysnek._serialize.capture.settings import names_replaced_builtin
from pysnek._serialize.capture.submitted import UNBOUND, Earlier
from pysnek._serialize.libraries.names import is_ordinary_own_class, origin_of_class, origin_of_module
from pysnek._serialize.libraries.outlines import package_of
from pysnek._serialize.states import is_skipped

# These bound the time that each submission spends on looking for changes.
_LARGEST_CONTAINER, _MAX_ITEMS = 128, 1024
_ITEMS_OF_CLASSES = 1 << 15  # more, for those that unseen inputs may have. A snapshot with them is seldom compared.
_READS_ANY_GLOBAL, _READS_ANY_ATTRIBUTE = {"globals", "eval", "exec"}, {"getattr", "vars"}
_NOT_CAPTURED = {
    "__slotnames__",
    "__dict__",
    "__weakref__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "_abc_impl",
}


_parts_of_function = operator.attrgetter(
    "__code__", "__defaults__", "__kwdefaults__", "__name__", "__qualname__", "__module__", "__doc__"
)


def _parts_of(definition: Any) -> tuple[object, ...]:
    """What it has besides its variables, of which only the number is here."""
    if type(definition) is FunctionType:
        return *_parts_of_function(definition), len(vars(definition))
    if is_ordinary_own_class(definition):
        names = definition.__name__, definition.__qualname__
        return definition.__mro__, *names, len(vars(definition)), copyreg.dispatch_table.get(definition)
    return ()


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


def _are_same(now: Mapping[str, Any], then: Mapping[str, Any]) -> bool:
    return len(now) == len(then) and all(map(operator.is_, list(now.values()), then.values()))


class Snapshot:
    _surroundings: SurroundingsRecord

    def __init__(self, tables: TableRecords) -> None:
        self._source, self._registrations = tables, abc.get_cache_token()
        self._variables: dict[tuple[int, str], tuple[Any, str, Any]] = {}  # by holder's id and name
        self._small = Record(tables.states, _LARGEST_CONTAINER, _MAX_ITEMS)  # which is compared at every submission
        self._tables: dict[TableRecord, bool] = {}  # whether each must be compared at every submission too
        self._whole: dict[int, tuple[Any, dict[str, Any]]] = {}  # namespaces of which any name may be read
        self._unnamed: dict[TableRecord, None] = {}  # of the data in those namespaces
        self._definitions: dict[
            int, tuple[object, ...]
        ] = {}  # by id, each with those parts of it that are no variables
        # The ids of the roots and their definitions, if a change to anything that they reach would show in equals().
        self.watched: set[int] = set()

    @classmethod
    def of(cls, function: object, others: list[Any], tables: TableRecords, has_unseen_inputs: bool) -> "Snapshot":
        """Takes a snapshot of what the function and the others reach.

        Inputs that have not been read yet may have methods that use any global.
        """
        _Walk(snapshot := cls(tables), tables).run(function, others, has_unseen_inputs)
        return snapshot

    def is_current(self) -> bool:
        for namespace, name, value in self._variables.values():
            if namespace.get(name, UNBOUND) is not value:
                return False
        if self._tables and not self._are_tables_current():
            return False
        if self._whole and not all(_are_same(*pair) for pair in self._whole.values()):
            return False
        return self._small.is_current() and self._surroundings.seems_current()

    @property
    def is_small(self) -> bool:
        return not (self._tables or self._whole)

    def is_unchanged(self) -> bool:
        """For a small one, a stricter is_current(): it compares everything now, the definitions themselves included."""
        self._surroundings.compare_next_time()
        for definition, *parts in self._definitions.values():
            if parts and not all(map(operator.is_, _parts_of(definition), parts)):
                return False
        return self._registrations == abc.get_cache_token() and self.is_current()

    def _are_tables_current(self) -> bool:
        for table, must_compare in self._tables.items():
            if must_compare:
                table.compare_next_time()
            if not table.seems_current():
                return False
        return True

    @functools.cached_property
    def _absorbed(self) -> Record:
        return Record(self._source.states)

    def extensible(self) -> "Snapshot":
        """A copy that can absorb others."""
        (copy := Snapshot(self._source)).absorb(self)
        return copy

    def absorb(self, other: "Snapshot") -> bool:
        """Adds a later snapshot to this one, unless they disagree.

        Calls can share a batch only if their snapshots agree. This one must be from extensible().
        """
        variables = self._variables
        if not hasattr(self, "_surroundings"):
            self._surroundings = other._surroundings
        if self._surroundings is not other._surroundings:
            return False
        if any(variables.get(key, noted)[2] is not noted[2] for key, noted in other._variables.items()):
            return False
        records = [*(table for table in other._tables if table not in self._tables), other._small]
        if not all(map(self._absorbed.agrees_with, records)):
            return False
        for record in records:
            self._absorbed.update(record)
        self._small.update(other._small)
        self._tables.update(other._tables)
        variables.update(other._variables)
        self._whole = other._whole | self._whole
        self._unnamed.update(other._unnamed)
        self._definitions.update(other._definitions)
        self.watched |= other.watched
        return True

    @property
    def is_worth_comparing(self) -> bool:
        """Whether equals() can save capturing a large table again."""
        return bool(self._tables and self.watched)

    @property
    def has_whole_namespaces(self) -> bool:
        return bool(self._whole)

    def equals(self, other: "Snapshot") -> bool:
        """Whether its roots reach the same objects as the other's, and those hold the same."""
        if self._surroundings is not other._surroundings or self._tables.keys() != other._tables.keys():
            return False
        if self._variables.keys() != other._variables.keys() or self._definitions.keys() != other._definitions.keys():
            return False
        return (
            all(other._variables[key][2] is value for key, (_, _, value) in self._variables.items())
            and all(all(map(operator.is_, parts, other._definitions[key])) for key, parts in self._definitions.items())
            and self._small.equals(other._small)
        )

    @functools.cached_property
    def earlier(self) -> Earlier:
        contents = self._source.restore((*reversed(self._unnamed), *self._tables), self._small)
        values = {holder: then.copy() for holder, (_, then) in self._whole.items()}
        for (holder, name), (_, _, value) in self._variables.items():
            values.setdefault(holder, {})[name] = contents.get(id(value), value) if type(value) in CONTAINERS else value
        return Earlier(values, contents, self._surroundings)


class _Walk:
    """Follows the caller's own functions, classes and modules, and fills a snapshot."""

    def __init__(self, snapshot: Snapshot, tables: TableRecords) -> None:
        self._snapshot, self._tables = snapshot, tables
        self._waiting: list[Any] = []
        self._mentions: set[str] = set()
        self._has_skipped = False  # whether it has met an object whose state is never recorded
        self._packages = {"builtins"}  # the libraries that were reached
        self._globals: dict[int, dict[str, Any]] = {}  # by id
        self._modules: dict[int, dict[str, Any]] = {}

    def run(self, function: object, others: list[Any], has_unseen_inputs: bool) -> None:
        # A pool of processes pickles a callable's own data at each submission, so that must never be out of date.
        self._waiting += others
        self._record([function], must_compare=True)
        self._follow()
        if not names_replaced_builtin(self._mentions, vars(builtins)):
            self._packages.discard("builtins")
        self._snapshot._surroundings = self._tables.surroundings(self._packages)
        # A setting or a patch may be an object that the caller goes on to change.
        self._waiting += self._snapshot._surroundings.changeable_values(self._packages)
        self._follow()
        reads_globals, reads_attributes = self._mentions & _READS_ANY_GLOBAL, self._mentions & _READS_ANY_ATTRIBUTE
        if not (reads_globals or (reads_attributes and self._modules)):
            self._watch([function, *others])
        if not (has_unseen_inputs or reads_globals or reads_attributes):
            return
        snapshot, main = self._snapshot, vars(sys.modules["__main__"])
        for namespace in [*(self._globals if reads_globals else {}).values(), *self._modules.values()]:
            if reads_globals or reads_attributes:
                snapshot._unnamed[self._tables.of_namespace(namespace)] = None
        namespaces = self._globals | self._modules | {id(main): main}
        snapshot._whole = {key: (namespace, namespace.copy()) for key, namespace in namespaces.items()}
        if has_unseen_inputs:
            snapshot._small.make_room(_ITEMS_OF_CLASSES)
            for _, then in snapshot._whole.values():
                self._waiting += [value for value in then.values() if issubclass(type(value), type)]
        self._follow()

    def _watch(self, roots: list[Any]) -> None:
        snapshot = self._snapshot
        if not self._has_skipped and all(record.is_complete for record in (snapshot._small, *snapshot._tables)):
            snapshot._definitions.update({id(root): (root,) for root in roots if id(root) not in snapshot._definitions})
            snapshot.watched = set(snapshot._definitions)

    def _follow(self) -> None:
        while self._waiting:
            subjects, self._waiting = self._waiting, []
            self._record(subjects, must_compare=False)
            for namespace in self._modules.values():
                self._note(namespace, namespace, self._mentions.intersection(namespace))

    def _record(self, subjects: list[Any], must_compare: bool) -> None:
        definitions, too_large = self._snapshot._small.add(subjects)
        for table in self._tables.of(too_large, must_compare) if too_large else ():
            if table not in self._snapshot._tables:
                self._snapshot._tables[table] = must_compare
                definitions += table.definitions
        for definition in definitions:
            if id(definition) not in self._snapshot._definitions:
                self._snapshot._definitions[id(definition)] = definition, *_parts_of(definition)
                self._visit(definition)

    def _note(self, holder: object, namespace: Mapping[str, Any] | _CellView, names: Iterable[str]) -> None:
        variables = self._snapshot._variables
        for name in names:
            if (id(holder), name) not in variables:
                variables[id(holder), name] = namespace, name, (value := namespace.get(name, UNBOUND))
                self._waiting.append(None if value is UNBOUND else value)

    def _visit(self, definition: Any) -> None:
        kind = type(definition)
        if kind is FunctionType:
            self._visit_function(definition)
        elif issubclass(kind, type):
            has_instances = definition in self._tables.states  # which knows the classes of the objects that were met
            # The capture of a random generator is never reused, so nothing is gained by watching one.
            self._has_skipped |= has_instances and (is_skipped(definition) or issubclass(definition, random.Random))
            if definition.__module__ != "builtins" and origin_of_class(definition) is Origin.OWN:
                self._waiting += definition.__bases__
                names = [name for name in list(vars(definition)) if name not in _NOT_CAPTURED]
                self._note(definition, vars(definition), names)
            else:
                self._packages.add(package_of(definition))
        elif issubclass(kind, ModuleType):
            if origin_of_module(definition.__name__) is Origin.OWN:
                self._modules[id(vars(definition))] = vars(definition)
            else:
                self._packages.add(package_of(definition))

    def _visit_function(self, function: FunctionType) -> None:
        namespace, attributes = function.__globals__, vars(function)
        origin = origin_of_module(namespace.get("__name__"))
        if origin is Origin.STANDARD or (origin is not Origin.OWN and "<locals>" not in function.__code__.co_qualname):
            self._waiting.append(attributes.get("__wrapped__"))
            self._packages.add(package_of(function))
            return
        self._waiting += function.__defaults__, function.__kwdefaults__
        self._note(function, attributes, list(attributes))
        for cell in function.__closure__ or ():
            self._note(cell, _CellView(cell), [""])
        if origin is Origin.OWN:
            names = _names_in(function.__code__)
            self._mentions |= names.all
            self._globals[id(namespace)] = namespace
            self._note(namespace, namespace, names.globals)
            self._waiting += map(sys.modules.get, names.imported)
