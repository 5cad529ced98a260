"""Finds what the caller has changed in a library since importing it: its settings, and the patches laid over it.

Tasks import libraries afresh. So a package is compared with a fresh import, which another process makes, once. The
comparison goes through its modules' globals, its classes, their instances, its functions' closures, defaults and
attributes, and the dicts, lists and sets in those.
"""

import io
import marshal
import operator
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextvars import ContextVar
from types import CellType, FunctionType, MemberDescriptorType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from pysnek._base.errors import CaptureError
from pysnek._base.origins import Origin, is_patched
from pysnek._serialize.libraries import outlines
from pysnek._serialize.libraries.names import classes_made_at_run_time, compiled_part, is_compiled, origin_of_module
from pysnek._serialize.libraries.outlines import (
    CELL,
    FUNCTIONS,
    cells_of,
    fingerprint,
    is_setting,
    items_of,
    namespace_of,
    package_of,
    slots_of,
)

if TYPE_CHECKING:
    from pysnek._serialize.libraries.outlines import Node

# Where an object lies: its holder's address, then "attribute", "cell" or "item", and the name or key.
# A module has no holder.
Address: TypeAlias = tuple["Address | None", str, Any]
Outline: TypeAlias = tuple[list["Node"], dict[str, int]]

REMOVED = object()
# They run the caller's program, and their hooks serve only the process that they are in.
TOOLS = frozenset(
    """pysnek pytest _pytest pluggy IPython ipykernel debugpy pydevd _pydevd_bundle _pydev_bundle coverage ray
    traitlets nest_asyncio nest_asyncio2 site _sitebuiltins""".split()
)
# Their state describes the process, or tasks have nothing like them.
_NOT_EXAMINED = TOOLS | frozenset(
    """numpy pandas tqdm importlib encodings posix multiprocessing subprocess selectors socket pdb pydoc zipimport
    copyreg weakref __main__""".split()
)
_OF_THE_PROCESS = {
    "copy": {"dispatch_table"},
    "pickle": {"dispatch_table"},
    "os": {"environ", "environb"},
    "sys": {"stdin", "stdout", "stderr", "modules", "path", "meta_path", "path_hooks"},
    "tempfile": {"tempdir", "_name_sequence"},
}
_UNSEEN_DEPENDENCIES = {"datetime": ["time"], "os": ["posixpath"]}  # of stand-ins, whose imports are not followed
_MAX_MODULES_BESIDE_EXTENSIONS = 100  # A larger package with C extensions is not one that tasks can import.
_NEEDED_TO_START = ("PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "HOME")
_MAX_SECONDS_TO_IMPORT = 300


class Change(NamedTuple):
    """One difference from a fresh import.

    Its kind is "attribute", "cell", "item", or "contents" for all that a list or a set holds.
    """

    holder: Address
    kind: str
    key: Any
    value: Any
    is_new: bool = False


def _modules_of(package: str) -> dict[str, ModuleType]:
    prefix, modules = package + ".", sys.modules.copy()
    names = [name for name in modules if name == package or name.startswith(prefix) and not name.endswith("__main__")]
    return {
        name: module
        for name in names
        if issubclass(type(module := modules[name]), ModuleType) and vars(module).get("__name__") == name
        if is_patched(package) or not is_compiled(module)
    }


def _outline_afresh(packages: dict[str, list[str]]) -> dict[str, Outline]:
    """Outlines the packages as another process imports them.

    Tasks import with no environment variables and in UTC, so whatever a library took from those counts as a change.
    """
    requests = [(package, names, _is_stand_in(package)) for package, names in packages.items()]
    variables = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ} | {"TZ": "UTC0"}
    try:
        answer = subprocess.run(
            [sys.executable, "-BPSs", outlines.__file__],
            input=marshal.dumps(([entry for entry in sys.path if type(entry) is str], requests)),
            env=variables,
            capture_output=True,
            timeout=_MAX_SECONDS_TO_IMPORT,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError) as problem:
        what = ", ".join(packages)
        raise CaptureError(f"the settings of {what} could not be compared with a fresh import: {problem}") from None
    stream, found = io.BytesIO(answer), {}
    while stream.tell() < len(answer):
        package, found[package] = marshal.load(stream)
    return found


def _is_stand_in(package: str) -> bool:
    """Whether pysnek has its own code for the package. If so, only its public names mean the same in a task."""
    return package == "builtins" or is_patched(package)


class Comparison:
    """The comparison of one package with the outline of a fresh import of it."""

    def __init__(self, package: str, modules: dict[str, ModuleType], outline: Outline) -> None:
        self.package, self.names, self.outline = package, list(modules), outline
        self.top = modules.get(package)
        self.changes: list[Change] = []
        self.addresses: dict[int, tuple[object, Address]] = {}  # by id, of what a fresh import has too
        self.replaced: dict[object, tuple[str, str]] = {}  # by fingerprint, the module and name that a patch took
        self.context_variables: list[tuple[ContextVar[Any], Address]] = []
        self.dependencies = set(_UNSEEN_DEPENDENCIES.get(package, ()))
        if origin_of_module(package) is Origin.INSTALLED:
            self.dependencies.add("warnings")  # which is often imported only by the function that warns
        self._nodes, self._public_only = outline[0], _is_stand_in(package)
        self._partners: dict[int, object] = {}  # by the number of a node
        self._watched: list[object] = []
        self._copies: list[Any] = []
        self._slots: tuple[list[Any], list[object]] = [], []  # descriptors, and their instances
        self._slot_values: list[object] = []
        self._cells: list[CellType] = []
        self._cell_values: list[object] = []
        self._waiting: list[tuple[Any, int, Address]] = []
        for name, module in modules.items():
            self._watch(vars(module), vars(module).copy())
            self._note_dependencies(module)
            if name in outline[1]:
                self._waiting.append((module, outline[1][name], (None, "module", name)))
        for value, number, address in self._waiting:
            self._compare(value, self._nodes[number], address)
        for change in self.changes if origin_of_module(package) is Origin.INSTALLED else ():
            if change.is_new and issubclass(type(change.value), type) and change.holder[0] is None:
                if (change.value.__module__, change.value.__qualname__) == (change.holder[2], change.key):
                    classes_made_at_run_time[id(change.value)] = change.value

    def is_current(self) -> bool:
        """Whether the package is unchanged since it was compared.

        Its containers are compared with shallow copies of them, which runs no Python code as long as they are the same.
        """
        try:
            return (
                self._watched == self._copies
                and list(map(MemberDescriptorType.__get__, *self._slots)) == self._slot_values
                and list(map(operator.attrgetter("cell_contents"), self._cells)) == self._cell_values
            )
        except Exception:
            return False

    @property
    def size(self) -> int:
        """How many items is_current() compares."""
        return sum(map(len, self._copies)) + len(self._slot_values) + len(self._cell_values)

    def has_changed(self, module: str, name: str) -> bool:
        return any(
            change.holder[0] is None and (change.holder[2], change.key) == (module, name) for change in self.changes
        )

    def _watch(self, container: object, copy: object) -> None:
        self._watched.append(container)
        self._copies.append(copy)

    def _watch_function(self, function: FunctionType) -> None:
        if vars(function):
            self._watch(vars(function), vars(function).copy())
        for cell, contents in cells_of(function).values():
            self._cells.append(cell)
            self._cell_values.append(contents)

    def _note_dependencies(self, module: ModuleType) -> None:
        for name, value in () if self._public_only else list(vars(module).items()):
            if not name.startswith("__") and issubclass(type(value), ModuleType | type | FunctionType):
                self.dependencies.add(package_of(value))

    def _compare(self, value: Any, node: "Node", address: Address) -> None:
        _, attributes, items = node
        if attributes is not None:
            self._compare_attributes(value, attributes, address)
        if type(items) is dict and (entries := items_of(value)) is not None and not _is_environment(value):
            copy = dict(dict.items(value))
            self._watch(*(value, copy) if type(value) is dict else (dict.items(value), copy.items()))
            for key, (real_key, part) in entries.items():
                self._match(part, items.get(key), address, "item", real_key)
            removed = [key[1] for key in items if key not in entries and key[0] in ("str", "int", "bytes")]
            self.changes += [Change(address, "item", key, REMOVED) for key in removed]
        elif type(value) is tuple and items is not None:
            for place, part in enumerate(value):
                if type(part) in (list, dict, set):
                    self._match(part, items[place], address, "item", place)
        elif type(items) in (list, frozenset):
            self._watch(value, copy := value.copy())
            if type(items) is list and len(items) == len(copy):
                for place, part in enumerate(copy):
                    self._match(part, items[place], address, "item", place)
            elif type(items) is list or frozenset(map(fingerprint, copy)) != items:
                self.changes.append(Change(address, "contents", None, list(copy)))

    def _compare_attributes(self, value: Any, attributes: dict[str, int], address: Address) -> None:
        is_module = address[0] is None
        namespace = vars(value) if is_module else namespace_of(value, self.package, self._public_only)
        if namespace is None:
            return
        current, slots = dict(namespace), slots_of(value)
        if type(value) is FunctionType:
            self._watch_function(value)
        elif not is_module and type(value) not in FUNCTIONS:
            self._watch(namespace, current)
        for name, part in slots.items():
            if type(descriptor := getattr(type(value), name, None)) is MemberDescriptorType:
                self._slots[0].append(descriptor)
                self._slots[1].append(value)
                self._slot_values.append(part)
        skipped = _OF_THE_PROCESS.get(address[2], ()) if is_module else ()
        for name, part in (current | slots).items():
            if is_setting(name, part, self.package, self._public_only) and name not in skipped:
                if name in attributes or not issubclass(type(part), ModuleType):
                    self._match(part, attributes.get(name), address, *_kind_and_key(name))
        removed = [name for name in attributes if name not in current and name not in slots]
        self.changes += [Change(address, *_kind_and_key(name), REMOVED) for name in removed]

    def _match(self, value: object, number: int | None, holder: Address, kind: str, key: object) -> None:
        if number is None:
            return self.changes.append(Change(holder, kind, key, value, is_new=True))
        original, attributes, items = self._nodes[number]
        if type(value) is ContextVar:
            self.context_variables.append((value, (holder, kind, key)))
        if fingerprint(value) == original:
            if attributes is None and items is None or self._partners.get(number) is value:
                return None
            if number not in self._partners and id(value) not in self.addresses:
                self._partners[number], self.addresses[id(value)] = value, (value, (holder, kind, key))
                return self._waiting.append((value, number, (holder, kind, key)))
        if holder[0] is None and original[0] in ("function", "definition"):
            self.replaced[original] = holder[2], str(key)
        return self.changes.append(Change(holder, kind, key, value))


def _kind_and_key(name: str) -> tuple[str, str]:
    return "cell" if name.startswith(CELL) else "attribute", name.removeprefix(CELL)


def _is_environment(mapping: dict[Any, Any]) -> bool:
    """Whether this is a library's copy of os.environ.

    That is not sent, since environment variables are kept out of images.
    """
    path = dict.get(mapping, "PATH")
    return type(path) is str and path == os.environ.get("PATH")


_comparisons: dict[str, Comparison] = {}
_lock = threading.RLock()


def _is_examined(package: str) -> bool:
    if package in _NOT_EXAMINED or origin_of_module(package) is Origin.OWN:
        return False
    if package not in sys.stdlib_module_names and compiled_part(package):
        return not is_compiled(sys.modules[package]) and len(_modules_of(package)) <= _MAX_MODULES_BESIDE_EXTENSIONS
    is_in_c = package in sys.builtin_module_names or is_compiled(sys.modules[package])
    return not is_in_c or (_is_stand_in(package) and not package.startswith("_"))


def compare_packages(packages: Iterable[str]) -> list[Comparison]:
    """Compares each package with a fresh import of it. The packages that are not examined are left out."""
    with _lock:
        wanted, stale, known = [], {}, {}
        for name in packages:
            last = _comparisons.get(name)
            if last is not None and last.top is sys.modules.get(name) and last.is_current():
                wanted.append(name)
            elif _is_examined(name):
                wanted.append(name)
                stale[name] = _modules_of(name)
                if last is not None and last.top is sys.modules[name] and last.names == list(stale[name]):
                    known[name] = last.outline
        if missing := {name: list(modules) for name, modules in stale.items() if name not in known}:
            known |= _outline_afresh(missing)
        for name, modules in stale.items():
            _comparisons[name] = comparison = Comparison(name, modules, known.get(name, ([], {})))
            # What a task could not import either is not worth importing again here.
            comparison.dependencies = {
                package
                for package in comparison.dependencies - {name, "builtins", "sys"}
                if _is_examined(package) and (package in sys.stdlib_module_names or not compiled_part(package))
            }
        return [_comparisons[name] for name in wanted]
