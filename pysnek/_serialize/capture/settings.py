"""Packs the caller's changes to the libraries that a call's functions reach, as a forked worker would inherit them.

All of it is packed leniently, so what cannot travel is refused only when a task uses it.
"""

import builtins
import contextvars
import os
import sys
import threading
import weakref
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from pysnek._base.origins import Origin, is_patched
from pysnek._serialize.capture.capturer import Capturer
from pysnek._serialize.capture.packer import ATTRIBUTE, ITEM, NAME, WITHIN, Packing, Refusal, Way
from pysnek._serialize.capture.submitted import surroundings_as_submitted
from pysnek._serialize.libraries.changes import REMOVED, TOOLS, Address, Change, Comparison, compare_packages
from pysnek._serialize.libraries.names import library_name, origin_of_class, origin_of_module
from pysnek._serialize.libraries.native_state import SET_FOLDER, locale_dependent, native_settings
from pysnek._serialize.libraries.outlines import fingerprint, is_cache_name, is_python_class, is_setting, package_of

_LOCK_MAKERS = {type(threading.Lock()): "Lock", type(threading.RLock()): "RLock"}
_DEFAULT_BUILTINS = {
    name: value
    for name, value in vars(builtins).items()
    if getattr(value, "__name__", None) == name and package_of(value) in ("builtins", "io", "_io")
}
_PUBLIC_MODULES = {"posix": "os", "_io": "builtins", "io": "builtins"}  # of functions in C
_STREAMS = [("sys", name) for name in ("stdin", "stdout", "stderr")]
_WRAPPED_BY_TOOLS = ("print", "input", "open")
_OFTEN_SET = {"time", "warnings", "logging"}
_IMPORTS_BY_NAME = ("__import__", "import_module")


def _way_to(address: Address) -> Way:
    holder, kind, key = address
    return (None, NAME, key) if holder is None else (_way_to(holder), ITEM if kind == "item" else ATTRIBUTE, key)


def _module_of(address: Address) -> str:
    return str(address[2]) if address[0] is None else _module_of(address[0])


def _can_be_recomputed(change: Change) -> bool:
    """Whether the change only fills a cache. If it cannot travel, it is left out, and a task fills its own."""
    if change.kind != "item":
        return is_cache_name(change.key) and change.key.startswith("_")
    address: Address | None = change.holder
    while address is not None and address[1] == "item":
        address = address[0]
    return change.is_new and address is not None and is_cache_name(address[2])


def names_replaced_builtin(names: Iterable[str], current: dict[str, Any]) -> bool:
    replaced = [name for name in names if current.get(name) is not _DEFAULT_BUILTINS.get(name)]
    return any(package_of(current.get(name)) not in TOOLS for name in replaced)


def _belongs_to_the_process(value: object) -> bool:
    return type(value) is weakref.ref or package_of(value) in TOOLS


def _is_generated_by(module: str, value: object) -> bool:
    """Whether the module generated this function.

    A library may compile one when it is first needed, and will do so again in a task.
    """
    is_generated = type(value) is FunctionType and value.__code__.co_filename.startswith("<")
    return (
        is_generated and package_of(value) in (module.partition(".")[0], "") and module not in sys.stdlib_module_names
    )


def _is_standard_instance(value: object) -> bool:
    """Whether the value is of a standard class that tasks have from the same source, so that its attributes mean the
    same there.
    """
    cls = type(value)
    is_plain = is_python_class(cls) and cls.__dictoffset__ and not issubclass(cls, type | ModuleType)
    return bool(is_plain and origin_of_class(cls) is Origin.STANDARD and not is_patched(package_of(cls)))


class Settings:
    def __init__(self, capturer: Capturer, hides_variables: bool) -> None:
        """`hides_variables` is for an image that a source string shares.

        The working folder, and settings that came from environment variables, are then not sent.
        """
        self._capturer, self._hides_variables = capturer, hides_variables
        earlier = surroundings_as_submitted()
        self._builtins = vars(builtins) if earlier is None else earlier.builtins
        self._compare_packages = compare_packages if earlier is None else earlier.compare_packages
        self._native_settings = native_settings if earlier is None else earlier.native_settings
        self._context = contextvars.copy_context() if earlier is None else earlier.context
        self._compared: dict[str, Comparison | None] = {}
        self._reached: set[str] = set()
        self._stores: list[tuple[Any, ...]] = []
        self._patches: list[tuple[Any, ...]] = []
        self._unwanted: list[Change] = []  # Code that is packed later may yet name them.
        self._installed: dict[type, bool] = {}
        self._sizes = 0, 0  # of the capturer's mentions and libraries, when they were last looked at
        self._is_packing = False
        self.has_changes = False  # whether any patch or context variable has been packed

    def _comparison(self, package: str) -> Comparison | None:
        if package not in self._compared:
            self._compared[package] = next(iter(self._compare_packages([package])), None)
        return self._compared[package]

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for comparison in self._compared.values() if comparison is not None]

    def library_name(self, subject: object) -> tuple[str, str] | None:
        """The name that the object has in a library that was freshly imported."""
        if type(subject) is FunctionType and (builtin := self._builtin_wrapped_by(subject)):
            return "builtins", builtin
        if isinstance(subject, type) and origin_of_module(subject.__module__) is Origin.INSTALLED:
            self._comparison(package_of(subject))  # which finds the classes that were made at run time
        if (name := library_name(subject)) is None:
            return self._original_name(subject)
        if name[1] == getattr(subject, "__qualname__", None) and not hasattr(subject, "__wrapped__"):
            return name
        if _is_generated_by(name[0], subject):
            return name
        comparison = self._comparison(name[0].partition(".")[0]) if name[0] != "sys" else None
        return self._original_name(subject) if comparison and comparison.has_changed(*name) else name

    def _builtin_wrapped_by(self, function: FunctionType) -> str | None:
        """A tool may wrap a builtin, as Ray does `print`. A notebook has its wrapper of `open` among its globals."""
        if package_of(function) not in TOOLS:
            return None
        names = [
            name for name in _WRAPPED_BY_TOOLS if self._builtins.get(name) is function or name == function.__name__
        ]
        return names[0] if names else None

    def _original_name(self, subject: object) -> tuple[str, str] | None:
        """The name that a library's function or class had before a patch replaced it.

        It is still valid, since patches are applied last.
        """
        if type(subject) is BuiltinFunctionType and isinstance(subject.__self__, ModuleType):
            package = _PUBLIC_MODULES.get(package_of(subject), package_of(subject).lstrip("_"))
        elif isinstance(subject, FunctionType | type) and origin_of_module(package_of(subject)) is not Origin.OWN:
            package = package_of(subject)
        else:
            return None
        comparison = self._comparison(package)
        return None if comparison is None else comparison.replaced.get(fingerprint(subject))

    def handle(self, subject: object) -> Packing | None:
        """The handler for an object that a library holds, and that must stay that library's own.

        Gives None for any other.
        """
        if type(subject).__name__.endswith("ExitAutocall") and package_of(subject) == "IPython":
            return self._capturer.by_name(subject, "sys", "exit")  # A notebook has it among its globals.
        if type(subject) is Comparison or (self._is_packing and package_of(subject) in TOOLS):
            if library_name(subject) not in _STREAMS:
                return self._refuse(subject)
        if self._is_packing:
            if type(subject) in _LOCK_MAKERS:
                return self._new_lock(subject)
            for comparison in self._compared.values():
                if comparison and id(subject) in comparison.addresses:
                    return self._pack_address(comparison.addresses[id(subject)][1])
        elif self._is_of_package(type(subject)) and (comparison := self._comparison(package_of(subject))):
            if (entry := comparison.addresses.get(id(subject))) and (holder := entry[1][0]) and holder[0] is None:
                return self._capturer.by_name(subject, holder[2], entry[1][2])
        return None

    def _is_of_package(self, cls: type) -> bool:
        known = self._installed
        if cls not in known:
            known[cls] = is_python_class(cls) and origin_of_module(cls.__module__) is Origin.INSTALLED
        return known[cls]

    def _refuse(self, subject: object) -> Packing:
        raise Refusal(f"a {type(subject).__name__} of {package_of(subject)}, which serves only the caller's process,")
        yield

    def _new_lock(self, subject: object) -> Packing:
        self._capturer.libraries["threading"] = None
        return self._capturer.step("call", self._capturer.step("library", "threading", _LOCK_MAKERS[type(subject)]))
        yield

    def _pack_address(self, address: Address) -> Packing:
        holder, kind, key = address
        if holder is None:
            self._capturer.libraries[key] = None
            return self._capturer.step("library", key, "")
        owner = yield from self._pack_address(holder)
        return self._capturer.step("part", owner, kind, (yield key, WITHIN, None))

    def _newly_reached(self) -> list[Comparison]:
        """The libraries that were reached since the last look, and that the caller has changed."""
        mentions, libraries = self._capturer.mentions, self._capturer.libraries
        if self._sizes == (sizes := (len(mentions), len(libraries))):
            return []
        self._sizes, found = sizes, []
        wanted = {name.partition(".")[0] for name in libraries}
        if self._capturer.runs_unseen_code:
            wanted |= _OFTEN_SET
        if not mentions.isdisjoint(_IMPORTS_BY_NAME):
            wanted |= mentions & sys.modules.keys()
        wanted.discard("builtins")
        if names_replaced_builtin(mentions, self._builtins):
            wanted.add("builtins")
        while wanted := wanted - self._reached:
            self._reached.update(wanted)
            comparisons = self._compare_packages(sorted(wanted))
            for comparison in comparisons:
                self._compared[comparison.package] = comparison
                wanted |= comparison.dependencies
                if comparison.changes or comparison.context_variables:
                    found.append(comparison)
        return found

    def _is_registration(self, entry: object) -> bool:
        """Whether a package that the tasks do not use put it in a standard module's table, as it was imported."""
        packages = {package_of(part) for part in (entry if type(entry) is tuple else (entry,))} - self._reached
        return any(origin_of_module(package) is Origin.INSTALLED for package in packages)

    def _kept(self, items: Iterable[object]) -> list[object]:
        kept = [item for item in items if not _belongs_to_the_process(item)]
        return [item for item in kept if type(item) is not tuple or not self._is_registration(item)]

    def _is_wanted(self, change: Change) -> bool:
        value, module = change.value, _module_of(change.holder)
        if _belongs_to_the_process(value) or (
            self._hides_variables and type(value) is str and value in os.environ.values()
        ):
            return False
        if _is_generated_by(module, value):
            return False
        if module in ("sys", "builtins") or (change.is_new and change.holder[0] is None and is_patched(module)):
            return (change.key if change.holder[0] is None else change.holder[2]) in self._capturer.mentions
        if change.kind == "item" and module in sys.stdlib_module_names:
            return not (self._is_registration((change.key, value)) or self._is_registration(value))
        return True

    def _pack_change(self, change: Change) -> Packing:
        holder, first_step = (yield from self._pack_address(change.holder)), len(self._capturer.steps)
        key, form = (yield change.key, WITHIN, None), {"attribute": ATTRIBUTE, "item": ITEM}.get(change.kind, WITHIN)
        if change.value is REMOVED:
            return self._stores.append(("store_removal", holder, change.kind, key))
        value = self._kept(change.value) if change.kind == "contents" else change.value
        packed = yield value, form, change.key
        is_optional = _can_be_recomputed(change)
        if is_optional and any(step[0] == "absent" for step in self._capturer.steps[first_step:]):
            return None
        # Such an object may be pickled by its name, as a logger is, which would leave its settings behind.
        if _is_standard_instance(value) and self._goes_by_name(value):
            state = {
                name: part for name, part in vars(value).items() if is_setting(name, part, package_of(value), False)
            }
            state |= {name: self._kept(part) for name, part in state.items() if type(part) is list}
            self._stores.append(("store_attributes", packed, (yield from self._capturer.pack_attributes(state))))
        return (self._patches if callable(value) else self._stores).append(
            ("store_if_present" if is_optional else "store_part", holder, change.kind, key, packed)
        )

    def _pack_context(self, variable: "contextvars.ContextVar[Any]", address: Address) -> Packing:
        if variable in self._context:
            self.has_changes = True
            setter = self._capturer.step("attribute", (yield from self._pack_address(address)), "set")
            self._stores.append(("call", setter, (yield self._context[variable], WITHIN, None)))

    def _goes_by_name(self, value: object) -> bool:
        is_in_place = any(known and id(value) in known.addresses for known in self._compared.values())
        return not is_in_place and type(value).__reduce__ is not object.__reduce__

    def _pack_changes(self) -> bool:
        """Packs the changes that were not packed before, and says whether there were any."""
        comparisons, self._is_packing = self._newly_reached(), True
        changes, self._unwanted = self._unwanted, []
        for comparison in comparisons:
            changes += comparison.changes
        for change in changes:
            if self._is_wanted(change):
                self.has_changes = True
                self._capturer.run(self._pack_change(change), _way_to(change.holder))
            else:
                self._unwanted.append(change)
        for comparison in comparisons:
            for variable, address in comparison.context_variables:
                self._capturer.run(self._pack_context(variable, address), _way_to(address))
        self._is_packing = False
        return bool(comparisons) or len(changes) > len(self._unwanted)

    def _store_settings(self) -> None:
        capturer = self._capturer
        for module, function, arguments in self._native_settings(self._reached):
            if self._hides_variables and function == SET_FOLDER:
                continue
            capturer.libraries[module] = None
            packed = [capturer.pack(argument, (None, NAME, function)) for argument in arguments]
            capturer.step("call", capturer.step("library", module, function), *packed)
        for store in self._stores:
            capturer.step(*store)
        self._stores.clear()

    def store_early(self) -> None:
        """Stores the settings before an object is rebuilt by its own code, which may depend on them."""
        capturer = self._capturer
        if self._is_packing or self._sizes == (len(capturer.mentions), len(capturer.libraries)):
            return
        first, was_lenient, capturer.lenient = len(capturer.steps), capturer.lenient, True
        self._pack_changes()
        self._store_settings()
        capturer.lenient = was_lenient
        capturer.lenient_steps += range(first, len(capturer.steps))

    def store(self) -> None:
        """Stores all the settings and patches.

        Packing a patch may reach further libraries. Patches are applied last, so that every name is looked up before it
        is replaced.
        """
        capturer = self._capturer
        while self._pack_changes():
            capturer.pack_optional()
        self._store_settings()
        for name in locale_dependent(self._reached):
            why = f"locale.{name}() under the caller's locale, which cannot travel to the tasks"
            capturer.step("store_attribute", capturer.step("library", "locale", ""), name, capturer.step("absent", why))
        for patch in self._patches:
            capturer.step(*patch)
