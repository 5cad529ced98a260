"""Captures everything that a call's functions reach.

What the code plainly uses must travel, or the call is refused. What it only might use, such as a method that no code
names, is packed last and leniently: there, an object that cannot travel raises Unsupported if a task does use it.
"""

import contextlib
import contextvars
import enum
import functools
import random
import re
import sys
import typing
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.origins import Origin, is_patched
from pysnek._serialize.capture.capturer import Capturer
from pysnek._serialize.capture.classes import pack_class, pack_enum_member
from pysnek._serialize.capture.functions import READS_ANY_ATTRIBUTE, fill_library_globals, pack_function, pack_module
from pysnek._serialize.capture.generators import GeneratorState, has_own_algorithm, has_streams, read_generator
from pysnek._serialize.capture.numpy_generators import bit_generator_recipe
from pysnek._serialize.capture.numpy_values import is_of_numpy, public_name
from pysnek._serialize.capture.packer import (
    ATTRIBUTE,
    NAME,
    Packing,
    Refusal,
    Slot,
    Step,
    Way,
    collector_paused,
    refusal_message,
)
from pysnek._serialize.capture.pandas_values import PANDAS_MODULES, pandas_name
from pysnek._serialize.capture.settings import Settings
from pysnek._serialize.capture.task_names import TaskName
from pysnek._serialize.libraries.changes import TOOLS, Comparison
from pysnek._serialize.libraries.names import (
    MODULE_GENERATOR,
    WITH_STAND_INS,
    compiled_part,
    enclosing_modules,
    is_compiled,
    is_ordinary_own_class,
    origin_of_class,
    origin_of_module,
    origin_of_source,
    unimportable_modules,
)
from pysnek._serialize.libraries.outlines import is_python_class

# Given the names of modules, it gives those of them that tasks cannot import.
FailedImports = Callable[[list[str]], list[str]]

_DEFINITIONS = (type, FunctionType, ModuleType, enum.Enum, typing.TypeVar, TaskName)
_POOLS = {
    ("pysnek._api.pools.pool", "Pool"),
    ("multiprocessing.pool", "Pool"),
    ("concurrent.futures._base", "Executor"),
}
_REFLECTION = {*READS_ANY_ATTRIBUTE, "__globals__", "__annotations__", "get_type_hints", "signature", "__module__"}
_REFLECTION_ON_CLASSES = {"fields", "__dataclass_fields__", "__subclasses__", "pickle", "_pickle"}


def is_definition_class(cls: type) -> bool:
    """Whether its objects have an identity that must be kept, and so exist once, in the image."""
    return cls is object or issubclass(cls, _DEFINITIONS)


def _is_simple(definition: object) -> bool:
    """Whether it is a library's module, or a function without hidden state such as that of `singledispatch`."""
    if type(definition) is FunctionType:
        return origin_of_module(definition.__globals__.get("__name__")) is Origin.OWN
    return type(definition) is ModuleType and origin_of_module(definition.__name__) is not Origin.OWN


def _is_plain_definition(definition: object) -> bool:
    return _is_simple(definition) or is_ordinary_own_class(definition)


def _is_plain_instance(subject: object) -> bool:
    """Whether it cannot change, and holds nothing but functions."""
    if type(subject) is BuiltinFunctionType:
        return isinstance(subject.__self__, ModuleType)
    return type(subject) in (staticmethod, classmethod, property, re.Pattern)


def _is_tuple_of_a_stand_in(subject: object) -> bool:
    """Whether it is a class of named tuples, such as that of eigh()'s result, from a module that tasks do not have."""
    is_tuple = isinstance(subject, type) and issubclass(subject, tuple)
    return is_tuple and subject.__module__.partition(".")[0] in WITH_STAND_INS


def _is_pool(subject: object) -> bool:
    return any((base.__module__, base.__name__) in _POOLS for base in type(subject).__mro__)


@dataclass(frozen=True)
class Bundle:
    steps: list[Step]
    lenient: frozenset[int]  # the steps whose failure is no error
    exported: list[int]  # the steps that make `objects`
    objects: list[object]  # the functions of the call come first
    libraries: list[str]
    ways: dict[int, Way | None]  # by step
    generators: list[GeneratorState]
    comparisons: list[Comparison]  # of the libraries whose settings it has
    is_simple: bool  # whether it depends on nothing but functions, the variables that they name, and libraries
    is_plain: bool  # the same with ordinary classes too, but with no instances and no changes to libraries

    def as_tuple(self) -> tuple[object, ...]:
        return self.steps, self.lenient, self.exported

    @functools.cached_property
    def digest(self) -> object:
        return _core.digest(self.as_tuple())

    def failure_message(self, step: int, error: str) -> str:
        operation, arguments, _ = self.steps[step]
        what = ".".join(filter(None, arguments)) if operation == "library" else "an object"
        if operation == "library" and (extension := compiled_part(arguments[0])):
            what += f", which has the C extension {extension},"
        return refusal_message(self.ways.get(step), what, f"In pysnek, it gave {error}")


@dataclass
class BundleCache:
    """Keeps the last bundle, for a caller that can tell that nothing which some objects reach has changed."""

    watched: Container[int]  # the ids of those objects
    accepts: Callable[[Bundle], bool]  # whether it can tell that of this bundle
    last: tuple[object, Bundle] | None = None  # with its key


_bundle_cache = contextvars.ContextVar[BundleCache | None]("bundle cache", default=None)


@contextlib.contextmanager
def caching_bundles(cache: BundleCache | None) -> Iterator[None]:
    token = _bundle_cache.set(cache)
    try:
        yield
    finally:
        _bundle_cache.reset(token)


class _Bundler(Capturer):
    """Decides how each kind of object is packed."""

    def __init__(self, granted: tuple[str, ...], has_functions: bool, has_sources: bool) -> None:
        super().__init__(granted)
        self.settings = Settings(self, hides_variables=has_sources)
        self.has_functions = has_functions
        self.generators: dict[int, tuple[Any, GeneratorState]] = {}  # by id
        self.has_only_simple_definitions = True  # apart from those that travel by name
        self.has_only_plain_objects = True

    def prepare_to_run(self) -> Packing:
        yield from self.pack_mentioned()
        if self.has_functions:
            self.settings.store_early()

    def random_state(self, generator: random.Random) -> tuple[Any, ...]:
        state = self._state_of_generator(generator)
        return random.Random.VERSION, state.words_and_position, state.gauss_next

    def _state_of_generator(self, generator: object) -> GeneratorState:
        if id(generator) not in self.generators:
            earlier = self._earlier_form(generator)
            self.generators[id(generator)] = generator, earlier[1] if earlier else read_generator(generator)
        return self.generators[id(generator)][1]

    def number_streams(self) -> None:
        """Adds the steps that give each captured generator its streams.

        They record only how far each generator is ahead of the one that is furthest behind. A call does not change
        that, so the image can be reused.
        """
        taken = [state.streams.taken for _, state in self.generators.values()]
        for (generator, state), count in zip(self.generators.values(), taken, strict=True):
            inherit = ("random", "_inherit") if state.of_numpy is None else ("numpy.random._bit_generators", "inherit")
            if state.of_numpy is None and has_own_algorithm(generator):
                self.step("call", self.step("library", "_reseeding", "prepare"), self.packed(generator))
            self.step("call", self.step("library", *inherit), self.packed(generator), count - min(taken))

    def handle(self, subject: Any) -> Packing:
        if subject is MODULE_GENERATOR:
            return self.by_name(subject, "random", "_shared")
        self.has_only_plain_objects = self.has_only_plain_objects and (
            type(subject) in (FunctionType, ModuleType) or isinstance(subject, type) or _is_plain_instance(subject)
        )
        if has_streams(subject) and (state := self._state_of_generator(subject).of_numpy) is not None:
            return self.by_given_recipe(subject, bit_generator_recipe(subject, state))
        if _is_pool(subject.__self__ if type(subject) is MethodType else subject):
            return self._placeholder("a pool, which serves only the caller's process,")
        if type(subject) is np.ufunc and not self.library_name(subject):
            return self._lacking(public_name(subject))
        if not is_definition_class(type(subject)):
            return self.settings.handle(subject) or super().handle(subject)
        if type(subject) is TaskName:
            return self.by_name(subject, subject.module, subject.name)
        if name := pandas_name(subject):
            return self.by_name(subject, *name) if name[0] in PANDAS_MODULES else self._lacking(name[0])
        if isinstance(subject, type) and not is_python_class(subject):
            if origin_of_class(subject) is not Origin.STANDARD and not is_of_numpy(subject):
                return self._refuse(f"the class {subject.__module__}.{subject.__name__}, from a C extension,")
        goes_by_value = isinstance(subject, ModuleType | enum.Enum) or _is_tuple_of_a_stand_in(subject)
        if not goes_by_value and (name := self.library_name(subject)):
            return self.by_name(subject, *name)
        self.definitions.append(subject)
        self.has_only_simple_definitions = self.has_only_simple_definitions and _is_simple(subject)
        self.has_only_plain_objects = self.has_only_plain_objects and _is_plain_definition(subject)
        if isinstance(subject, FunctionType):
            return pack_function(self, subject)
        if isinstance(subject, ModuleType):
            return pack_module(self, subject)
        if isinstance(subject, enum.Enum):
            return pack_enum_member(self, subject)
        if isinstance(subject, typing.TypeVar):
            return self._call(subject, typing.TypeVar, subject.__name__)
        if not isinstance(subject, type):
            return self._call(subject, object)
        return pack_class(self, subject) if is_python_class(subject) else self._refuse(f"the class {subject.__name__}")

    def library_name(self, subject: object) -> tuple[str, str] | None:
        return self.settings.library_name(subject)

    def pack_state(self, subject: object, state: dict[str, Any]) -> Packing:
        """A library's object may hold much that a task never uses, such as caches and registered functions."""
        if self.lenient or origin_of_source(type(subject).__module__) is not Origin.INSTALLED:
            return (yield from self.pack_attributes(state))
        for name in [name for name in state if name in self.mentions]:
            yield state[name], ATTRIBUTE, name
        return (yield from self.leniently(self.pack_attributes(state)))

    def _placeholder(self, what: str) -> Packing:
        return self.step("absent", refusal_message(self.way, what))
        yield

    def _lacking(self, name: str) -> Packing:
        return self.step("absent", name)
        yield

    def _refuse(self, what: str) -> Packing:
        raise Refusal(what)
        yield

    def _call(self, subject: object, *parts: object) -> Packing:
        return self.make(subject, "call", *(yield from self.pack_each(parts)))


def _name_of(function: object) -> str:
    name = getattr(function, "__name__", None)
    return name if isinstance(name, str) else type(function).__name__


def capture(
    functions: list[Callable[..., Any]],
    others: Iterable[tuple[object, Way]],
    whole_modules: bool,
    failed_imports: FailedImports,
    granted: tuple[str, ...] = (),
) -> Bundle:
    """Captures the functions, and the `others` that the inputs need.

    With `whole_modules`, a module brings all those of its attributes that can be sent.
    """
    roots: list[tuple[object, Way]] = [(function, (None, NAME, _name_of(function))) for function in functions]
    roots += others
    cache = _bundle_cache.get()
    if cache is None or not all(id(subject) in cache.watched for subject, _ in roots):
        return _capture(roots, bool(functions), whole_modules, failed_imports, granted)
    key, last = ([id(subject) for subject, _ in roots], len(functions), whole_modules, granted), cache.last
    if last is not None and last[0] == key and all(comparison.is_current() for comparison in last[1].comparisons):
        return last[1]
    bundle = _capture(roots, bool(functions), whole_modules, failed_imports, granted)
    can_be_kept = not bundle.generators and cache.accepts(bundle)
    cache.last = (key, bundle) if can_be_kept else None
    return bundle


def _importable_so_far(capturer: Capturer) -> list[str]:
    """The installed modules that the tasks would import, with their packages."""
    names = (outer for name in capturer.libraries | capturer.imported_submodules for outer in enclosing_modules(name))
    return [
        name
        for name in dict.fromkeys(names)
        if origin_of_module(name) is Origin.INSTALLED and not is_compiled(sys.modules[name])
        if not is_patched(top := name.partition(".")[0]) and top not in WITH_STAND_INS and top not in TOOLS
    ]


@collector_paused()
def _capture(
    roots: list[tuple[object, Way]],
    has_functions: bool,
    whole_modules: bool,
    failed_imports: FailedImports,
    granted: tuple[str, ...],
) -> Bundle:
    """Starts again for as long as it reaches libraries that turn out to be unimportable."""
    while True:
        capturer = _Bundler(granted, has_functions, whole_modules)
        bundle = _fill_bundle(capturer, roots, has_functions, whole_modules)
        if not (names := _importable_so_far(capturer)) or not (failed := failed_imports(names)):
            return bundle
        unimportable_modules.update(failed)


def _fill_bundle(
    capturer: _Bundler, roots: list[tuple[object, Way]], has_functions: bool, whole_modules: bool
) -> Bundle:
    if whole_modules:
        capturer.mentions.update(READS_ANY_ATTRIBUTE)
    packed = [capturer.pack(subject, way) for subject, way in roots]
    capturer.run(capturer.pack_mentioned(), None)
    first_lenient = len(capturer.steps)
    capturer.pack_optional()
    if has_functions:
        capturer.settings.store()
    fill_library_globals(capturer)
    capturer.number_streams()
    for member in capturer.last_members:
        capturer.step("store_member", *member)
    objects = [subject for subject, _ in roots] + capturer.definitions
    packed += map(capturer.packed, capturer.definitions)
    exported = [int(item if type(item) is Slot else capturer.step("itself", item)) for item in packed]
    libraries, generators = list(capturer.libraries), [state for _, state in capturer.generators.values()]
    lenient = frozenset([*capturer.lenient_steps, *range(first_lenient, len(capturer.steps))])
    steps, ways, comparisons = capturer.steps, capturer.ways, capturer.settings.comparisons
    is_simple = capturer.has_only_simple_definitions and _REFLECTION.isdisjoint(capturer.mentions)
    is_plain = capturer.has_only_plain_objects and (_REFLECTION | _REFLECTION_ON_CLASSES).isdisjoint(
        [*capturer.mentions, *libraries]
    )
    is_plain &= not (capturer.runs_unseen_code or capturer.settings.has_changes)
    return Bundle(steps, lenient, exported, objects, libraries, ways, generators, comparisons, is_simple, is_plain)
