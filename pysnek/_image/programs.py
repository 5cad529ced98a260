"""Turns a call's programs into an image, or finds the image that an earlier call made of them."""

import functools
import math
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from pysnek import _core
from pysnek._base.character_names import with_names_resolved
from pysnek._base.errors import InitializerFailed, Unsupported
from pysnek._base.limits import SETUP_STEPS, Limits
from pysnek._base.options import Options
from pysnek._base.origins import Origin, origin_of_name
from pysnek._base.structs import Words
from pysnek._image.merging import PROGRAMS_AT_ONCE, ParallelCompilation, add_plain_programs, is_worth_several_cores
from pysnek._image.sessions import HostAccess, Image, Imports, Session, libraries
from pysnek._image.sources import Source, allowed_imports, filename_of, imported_names, text_of
from pysnek._serialize.capture.bundle import Bundle, capture
from pysnek._serialize.capture.generators import GeneratorState
from pysnek._serialize.capture.inputs import UNFINISHED
from pysnek._serialize.capture.object_map import ObjectMap
from pysnek._serialize.capture.packer import NAME
from pysnek._serialize.libraries.names import WITH_STAND_INS
from pysnek._serialize.results.output import Piece
from pysnek._serialize.results.rebuild import Rebuilder, decoding

Program = str | os.PathLike[str] | Callable[..., Any]

_KEPT_IMAGES, _KEPT_BYTES = 32, 1 << 30
_MAX_LATE_IMPORTS = 100


@dataclass
class Programs:
    """A call's programs, built into an image.

    The cache keeps one that holds none of the caller's objects. Each call gets a copy, with the last four fields set.
    """

    image: Image
    count: int
    imports: Imports = field(default_factory=Imports)
    bundled: list[int] = field(default_factory=list)  # the words of the bundle's objects
    seed: int | None = None  # if the top levels drew random numbers
    printed: tuple[Piece, ...] = ()
    failures: dict[int, BaseException] = field(default_factory=dict)  # of the programs that cannot run
    sources: dict[str, str] = field(default_factory=dict)  # by filename, for tracebacks
    late_imports: frozenset[str] = frozenset()
    only_functions: bool = False  # if so, all of its code is the caller's own
    only_scripts: bool = False
    have_stdin: bool = False
    initializer: weakref.ref[Any] | None = None  # the one that was run for it. Each pool has its own.
    build_seconds: float = 0.0  # apart from loading libraries, which is done only once

    cached: "Programs | None" = None  # what this is a copy of
    object_map: ObjectMap = field(default_factory=ObjectMap)
    generators: list[GeneratorState] = field(default_factory=list)  # the caller's, which were captured
    timeout: float | None = None  # for each call of the caller's code that rebuilding a result makes

    def add_module(self, name: str, limits: Limits) -> None:
        """Gives the image a module that a task asked for, or the reason why it cannot be had."""
        session = Session(self.image, limits.for_setup(), self.imports)
        if name in self.late_imports or len(self.late_imports) >= _MAX_LATE_IMPORTS:
            session.call("close_imports")
        else:
            session.preload(name)
        session.call("image_programs")
        self.image, self.late_imports = session.freeze(), self.late_imports | {name}
        if self.cached is not None:  # Later calls have the module from the start.
            self.cached.image, self.cached.late_imports = self.image, self.late_imports
        libraries.expect(self.imports.libraries)

    @functools.cached_property
    def rebuilder(self) -> Rebuilder:
        return Rebuilder(self.object_map.objects, self.sources, self.only_functions, self.timeout)

    def decode(
        self,
        outcomes: Words,
        summaries: Words,
        arena: Words,
        values: list[Any] | None = None,
        max_words: int = sys.maxsize,
    ) -> list[Any]:
        """Appends the tasks' values to `values` or to a new list, and gives that. It stops after `max_words`."""
        values = [] if values is None else values
        with decoding():
            self.rebuilder.run(_core.decode_values, self.image.handle, outcomes, summaries, arena, values, max_words)
        return values


class _Builder:
    def __init__(
        self,
        programs: list[Source | int],
        options: Options,
        allowed: frozenset[str] | None,
        access: HostAccess | None,
        limits: Limits,
        seed: int,
    ) -> None:
        """A function is given by its number among the bundle's objects. See allowed_imports() for `allowed`."""
        self._programs, self._options, self._limits, self._seed = programs, options, limits, seed
        self._only_strings = set(map(type, programs)) <= {str}
        if self._only_strings:
            texts = cast(list[str], programs)
            self._filenames = _core.name_programs(texts)
        else:
            self._filenames = ["" if isinstance(program, int) else filename_of(program) for program in programs]
            texts = ["" if isinstance(program, int) else text_of(program) for program in programs]
        self._texts = dict(zip(self._filenames, texts, strict=True))
        self._plain_convention = options.entry, options.star, min(limits.steps, SETUP_STEPS)
        self._only_functions = all(isinstance(program, int) for program in programs)
        self._access, self._imports = access, Imports(sees_variables=self._only_functions and options.env is None)
        self._allowed, self._is_restricted = allowed, False

    def _open(self, image: Image, limits: Limits) -> None:
        self._session = Session(image, limits, self._imports, self._seed, self._texts, self._access)
        self._session.call("watch_effects")

    def _begin_afresh(self) -> None:
        """Freezes the session and opens another, so that earlier work does not count against the limits of the next top
        level.
        """
        self._session.call("note_effects")
        self._open(self._session.freeze(), self._limits)

    def _likely_imports(self) -> list[str]:
        allowed, names = self._allowed, imported_names(self._texts.values())
        if allowed is None or not any(isinstance(program, str) for program in self._programs):
            return names
        return [name for name in names if name.partition(".")[0] in allowed or origin_of_name(name) is Origin.STANDARD]

    def _restrict_imports(self, restricted: bool, for_all_programs: bool = False) -> None:
        """Sets whether the code that is added next may import only the modules that the caller allows."""
        if restricted != self._is_restricted and self._allowed is not None:
            self._session.preload_waiting()
            self._session.call("allow_imports", self._allowed if restricted else None, for_all_programs)
            self._is_restricted = restricted

    def build(
        self, bundle: Bundle | None, unfinished: int | None, initializer: int | None, converter: int | None
    ) -> Programs:
        """The numbers are those of UNFINISHED, the initializer and the inputs' converter in the bundle."""
        names = self._likely_imports()
        names += ["_unpacking", *bundle.libraries] if bundle else []
        names += ["_guarding"] if self._options.guards_data else []
        names += self._access.libraries if self._access else []
        setup, options = self._limits.for_setup(), self._options
        image, started = libraries.image_with(names, setup), time.perf_counter()
        self._open(image, setup if bundle or options.entry is None else self._limits)
        if self._access is not None:
            self._session.call("receive_grants", self._access.description, False)
        if bundle is not None:
            self._unpack(bundle, initializer)
            if options.entry is not None:
                self._begin_afresh()
        only_strings, numbers = self._only_strings, range(len(self._programs))
        strings = numbers if only_strings else [number for number in numbers if isinstance(self._programs[number], str)]
        self._restrict_imports(bool(strings), only_strings and bundle is None)
        is_bare = unfinished is None and converter is None and options.stdin_form == (None, False)
        parallel = self._compile_on_all_cores() if only_strings and is_bare else None
        failures = self._add_programs(self._add_plain_programs() if parallel is None else parallel.others)
        self._session.preload_waiting()
        # If the image's rule for imports suits all the programs, tasks need not set one when they start.
        self._restrict_imports(only_strings)
        if strings and not only_strings and self._allowed is not None:
            self._session.call("restrict_programs", strings, self._allowed)
        self._session.call("note_effects")
        printed, used_seed = self._session.fetch("noted_effects")
        if converter is not None:
            self._session.call("convert_inputs", converter)
        self._session.call("take_programs", options.stdin_form, None if options.runs_tests else unfinished)
        image = self._session.freeze() if parallel is None else parallel.merge_into(self._session.freeze())
        if options.runs_tests:
            session = Session(image, setup, self._imports)
            session.call("test_runner", unfinished)
            image = session.freeze()
        libraries.expect(self._imports.libraries)
        bundled = np.frombuffer(_core.image_values(image.handle, "bundled"), np.uint64).tolist()
        seed = self._seed if used_seed else None
        built = Programs(image, len(self._programs), self._imports, bundled, seed, printed, failures, self._texts)
        built.only_functions = self._only_functions
        has_functions = not only_strings and any(isinstance(program, int) for program in self._programs)
        built.only_scripts = options.entry is None and not has_functions and not options.runs_tests
        built.have_stdin = options.stdin_form != (None, False)
        built.initializer = None if options.initializer is None else weakref.ref(options.initializer)
        built.build_seconds = time.perf_counter() - started
        return built

    def _settle_imports(self, wanted: Container[str]) -> None:
        """Decides what the top levels of a function's modules print.

        As in a forked worker, a module that the caller has imported prints nothing again. Any other prints once.
        """
        if self._only_functions:
            names = self._session.fetch("modules_with_effects")
            skipped = [name for name in names if name in sys.modules]
            self._session.call("settle_imports", skipped, [name for name in names if name in wanted])

    def _unpack(self, bundle: Bundle, initializer: int | None) -> None:
        self._settle_imports(())
        self._session.receive(bundle)
        self._session.call("watch_effects")
        self._session.preload_waiting()
        self._settle_imports({*bundle.libraries, *self._imports.libraries, *self._imports.own})
        if initializer is not None:
            error = self._session.attempt("initialize", initializer, None, self._limits.for_setup().steps)
            if error is not None:
                raise InitializerFailed(error)
        if self._options.guards_data:
            loaded = {name.partition(".")[0] for name in self._session.fetch("module_names")}
            others = loaded - sys.stdlib_module_names - {"__main__"}
            installed = {name for name in others if origin_of_name(name) is not Origin.OWN}
            self._session.call("guard_callers_data", sys.stdlib_module_names | installed | WITH_STAND_INS)

    def _compile_on_all_cores(self) -> ParallelCompilation | None:
        """Gives None if there is too little to compile."""
        sources = cast(list[str], self._programs)
        if not is_worth_several_cores(sources):
            return None
        if self._options.entry is None and any("import" in source for source in sources):
            self._session.call("main_module")
        self._session.call("note_effects")
        image, setup = self._session.freeze(), self._limits.for_setup()
        self._open(image, setup if self._options.entry is None else self._limits)
        self._session.call("keep_places", len(sources))
        parallel = ParallelCompilation(image, setup, sources, self._filenames, self._plain_convention)
        parallel.preload_in(self._session)
        return parallel

    def _add_plain_programs(self) -> Iterator[int]:
        """Adds the sources that need no special treatment.

        It keeps places for the other programs, and yields their numbers.
        """
        for first in range(0, len(self._programs), PROGRAMS_AT_ONCE):
            piece = slice(first, first + PROGRAMS_AT_ONCE)
            texts = [text if isinstance(text, str) else None for text in self._programs[piece]]
            if len(self._programs) > 1 and any(texts):
                self._restrict_imports(True)
                others = add_plain_programs(self._session, texts, self._filenames[piece], self._plain_convention)
            else:
                self._session.call("keep_places", len(texts))
                others = range(len(texts))
            yield from (first + index for index in others)

    def _add_programs(self, numbers: Iterable[int]) -> dict[int, BaseException]:
        failures = {}
        for number in numbers:
            if (error := self._add_program(number)) is not None:
                failures[number] = error
            self._session.call("place_program", number, error is None)
        return failures

    def _add_program(self, number: int) -> BaseException | None:
        program, filename = self._programs[number], self._filenames[number]
        self._restrict_imports(isinstance(program, str))
        if isinstance(program, int):
            return self._session.attempt("add_function", program, self._options.star)
        if self._options.entry is None:
            return self._compile("add_script", text_of(program), filename)
        return self._add_entry(text_of(program), filename, crowded=True)

    def _compile(self, how: str, text: str, filename: str) -> BaseException | None:
        error = self._session.attempt(how, text, filename)
        # By now the core has found the source to be within its limits.
        if isinstance(error, Unsupported) and "\\N{" in str(error):
            return self._session.attempt(how, with_names_resolved(text), filename)
        return error

    def _add_entry(self, text: str, filename: str, crowded: bool) -> BaseException | None:
        session, options, is_alone = self._session, self._options, len(self._programs) == 1
        if not is_alone:
            session.call("begin_isolation")
        error = self._compile("compile_entry", text, filename)
        error = error or session.attempt("run_top_level", options.entry, None, self._limits.steps)
        if error is None:
            session.call("add_entry", options.entry, options.star)
            session.preload_waiting()
        else:
            session.call("abandon_entry")
        if is_alone:
            return error
        needs_room = crowded and isinstance(error, MemoryError)
        if needs_room:
            session.call("discard_printed")
        session.call("end_isolation", error is None)
        if needs_room:
            self._begin_afresh()
            return self._add_entry(text, filename, crowded=False)
        return error


class _Cache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, Programs] = {}  # the least recently used first

    def find(self, key: Hashable, seed: int, initializer: object) -> Programs | None:
        """An image whose making had effects serves only the pool for which it was made."""
        with self._lock:
            built = self._entries.pop(key, None)
            if built is None or built.seed not in (None, seed) or not built.imports.are_current():
                return None
            is_of_the_pool = built.initializer is not None and built.initializer() is initializer
            if built.imports.had_effects and not is_of_the_pool:
                return None
            self._entries[key] = built
            return built

    def keep(self, key: Hashable, built: Programs) -> None:
        with self._lock:
            entries = self._entries
            while len(entries) >= _KEPT_IMAGES or sum(entry.image.size for entry in entries.values()) > _KEPT_BYTES:
                del entries[next(iter(entries))]
            entries[key] = built

    def latest(self) -> Programs | None:
        with self._lock:
            return next(reversed(self._entries.values()), None)


_cache = _Cache()


def latest_build_seconds() -> float:
    """Calls tend to repeat, so a new image is likely to take as long as the one that was used last did."""
    return 0.0 if (latest := _cache.latest()) is None else latest.build_seconds


def prepare(
    programs: list[Source | Callable[..., Any]],
    object_map: ObjectMap,
    options: Options,
    access: HostAccess | None,
    limits: Limits,
    seed: int,
) -> Programs:
    """The image also gets the objects that `object_map` wants."""
    timeout = left if math.isfinite(left := limits.seconds_left()) else None
    functions = list(filter(callable, programs))
    numbers = iter(range(len(functions)))
    listed: list[Any] = (
        [next(numbers) if callable(program) else program for program in programs] if functions else programs
    )
    allowed = allowed_imports(options.imports)
    if options.initializer is not None:
        object_map.want(options.initializer, (None, NAME, "initializer"))
    if options.input_converter is not None:
        object_map.want(options.input_converter, (None, NAME, "inputs"))
    bundle, wanted = None, object_map.wanted
    if functions or wanted:
        granted = access.description[0] if access else ()
        failed_imports = functools.partial(libraries.failed_imports, limits=limits)
        bundle = capture(functions, wanted.values(), len(functions) < len(programs), failed_imports, granted)
    places = {key: place for place, key in enumerate(wanted, len(functions))}
    unfinished, initializer = places.get(id(UNFINISHED)), options.initializer and places[id(options.initializer)]
    converter = None if options.input_converter is None else places[id(options.input_converter)]
    binding = limits if options.entry is not None else limits.for_setup()
    key = (
        tuple(listed),
        (options.entry, options.star, options.stdin_form, allowed, options.env is None, options.guards_data),
        (unfinished, initializer, converter, options.runs_tests),
        access and access.description,
        (binding.steps, binding.heap_words, binding.stdout, binding.result_words),
        bundle and bundle.digest,
        tuple(sys.path),
    )
    built = _cache.find(key, seed, options.initializer)
    if built is None:
        built = _Builder(listed, options, allowed, access, limits, seed).build(
            bundle, unfinished, initializer, converter
        )
        # A single program's failure is raised, so caching it would lengthen its traceback with each call.
        if len(programs) > 1 or not built.failures:
            _cache.keep(key, built)
    object_map.add(bundle.objects if bundle else [], built.bundled)
    fields = vars(built).copy()  # They are read at once, since another thread may be in add_module().
    fields.update(cached=built, object_map=object_map, generators=bundle.generators if bundle else [], timeout=timeout)
    return Programs(**fields)
