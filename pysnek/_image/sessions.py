"""Images, which tasks share, and the sessions on the host that make one image from another."""

import errno
import functools
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.environment import read_variable
from pysnek._base.errors import CaptureError, Timeout, Unsupported
from pysnek._base.limits import SETUP_STEPS, Limits
from pysnek._base.origins import PATCHES, Origin, origin_of_name
from pysnek._base.shared import (
    UNLIMITED_STEPS,
    VARIABLE_REQUEST,
    Reason,
)
from pysnek._base.structs import Address, Words
from pysnek._image.finder import Found, find_module
from pysnek._image.lazy_tables import with_tables_built
from pysnek._serialize.answers import TaggedAnswer, failure
from pysnek._serialize.capture.bundle import Bundle
from pysnek._serialize.results.rebuild import Rebuilder


@dataclass(frozen=True, eq=False)
class Image:
    handle: "_core.ImageHandle"

    @functools.cached_property
    def words(self) -> Words:
        return np.frombuffer(_core.image_memory(self.handle), np.uint64)

    @functools.cached_property
    def address(self) -> Address:
        return int(self.words.ctypes.data)

    @property
    def size(self) -> int:
        return _core.image_memory(self.handle).nbytes

    def merged_with(self, sessions: "list[Session]") -> "Image":
        return Image(_core.merge_sessions(self.handle, [session._handle for session in sessions]))


@functools.cache
def base_image() -> Image:
    folder = PATCHES / "prelude"
    names = (folder / "order.txt").read_text("ascii").split()
    return Image(_core.boot_image([(name, (folder / name).read_text("ascii")) for name in names]))


@dataclass
class Imports:
    """What sessions have asked the host for."""

    own: dict[str, Found] = field(default_factory=dict)
    libraries: dict[str, None] = field(default_factory=dict)
    had_effects: bool = False  # a top level slept or called the host, and so must run again for another call
    sees_variables: bool = False  # of the caller's environment
    variables: dict[str, bytes | None] = field(default_factory=dict)  # those that an initializer or a module has read
    tasks_read_variables: bool = False  # in an earlier job, so the next is given them all at once

    def find(self, name: str) -> object:
        """Answers fetch_source() of the prelude.

        A fourth item in the answer marks a module outside the standard library, and says whether it is installed.
        """
        if name.startswith(VARIABLE_REQUEST):
            name = name.removeprefix(VARIABLE_REQUEST)
            return self.variables.setdefault(name, read_variable(name)) if self.sees_variables else None
        found, origin = find_module(name), origin_of_name(name)
        if origin is Origin.OWN:
            self.own[name] = found
        elif isinstance(found, tuple):
            self.libraries[name] = None
            found = with_tables_built(found[0]), found[1], found[2]
        if isinstance(found, tuple) and origin is not Origin.STANDARD:
            return *found, origin is Origin.INSTALLED
        return found

    def are_current(self) -> bool:
        if any(read_variable(name) != value for name, value in self.variables.items()):
            return False
        return all(find_module(name) == found for name, found in self.own.items())


@dataclass(frozen=True)
class HostAccess:
    """What the caller lets the tasks use of the host, as far as an image and its top levels need to know."""

    description: tuple[Any, ...]  # the argument of receive_grants() in the prelude
    libraries: list[str]  # the modules through which tasks use what is granted
    call: Callable[[object, Limits], object]  # carries out one request, and gives its answer


class _Responder:
    """Answers a session's requests. If an answer does not fit in the heap, the same request comes a second time."""

    def __init__(self, imports: Imports, access: HostAccess | None, limits: Limits) -> None:
        self._imports, self._access, self._limits = imports, access, limits
        self.last: tuple[int, object] | None = None  # the step count of the last request, and its answer

    def __call__(self, asked: str | tuple[int, object, int] | None) -> object:
        if isinstance(asked, str):
            return self._imports.find(asked)
        reason, request, steps = asked or (None, None, -1)
        if self.last is None or self.last[0] != steps:
            self._imports.had_effects = True
            self.last = steps, self._answer(reason, request)
        return self.last[1]

    def _answer(self, reason: int | None, request: object) -> object:
        """The reason is None if the request could not be read. Only builtin data can be exchanged."""
        if reason == Reason.SLEEP and type(request) is int:
            time.sleep(max(0.0, min((request - time.monotonic_ns()) / 1e9, self._limits.seconds_left())))
            return None
        if reason == Reason.CALL:
            if self._access is None:
                return failure(PermissionError(errno.EACCES, "the top level of this module cannot use the host"))
            answer = self._access.call(request, self._limits)
            if (error := TaggedAnswer.error_in(answer)) is not None:
                return failure(error, plainly=True)
            if not _core.foreign_places([answer]):
                return answer
        return failure(
            TypeError("a top level that runs before the tasks and a host function can exchange only builtin data")
        )


class Session:
    """An interpreter on the host, in which the prelude's functions can be called."""

    def __init__(
        self,
        image: Image,
        limits: Limits,
        imports: Imports,
        seed: int = 0,
        sources: dict[str, str] | None = None,
        access: HostAccess | None = None,
    ) -> None:
        self._responder = _Responder(imports, access, limits)
        self._handle = _core.open_session(image.handle, limits.heap_words, limits.stdout, seed % 2**64, self._responder)
        self._limits = limits
        self._rebuilder = Rebuilder({}, sources or {})

    def attempt(
        self, name: str, first: object = None, second: object = None, steps: int = UNLIMITED_STEPS
    ) -> BaseException | None:
        """Calls a function of the prelude. Gives the exception that it raised, or None."""
        self._responder.last = None
        try:
            if (seconds := self._limits.seconds_left()) <= 0:
                raise TimeoutError
            returned = _core.call_in_session(self._handle, name, (first, second), steps, seconds, {}, {})
        except TimeoutError:
            raise Timeout("the timeout came before the tasks could start") from None
        return None if returned else self._rebuilder.error(lambda maker: _core.session_result(self._handle, maker))

    def call(self, name: str, first: object = None, second: object = None) -> None:
        if (error := self.attempt(name, first, second, self._limits.for_setup().steps)) is not None:
            raise error

    def fetch(self, name: str, first: object = None, second: object = None) -> Any:
        self.call(name, first, second)
        return _core.session_result(self._handle, self._rebuilder)[0]

    def _try_imports(self, name: str, first: object = None) -> bool:
        """Calls a function that imports modules.

        If one fails, even in a way that nothing can catch, the error is kept for the code that imports it.
        """
        error = self.attempt(name, first, None, self._limits.for_setup().steps)
        return error is None or not self.fetch("abandon_imports", f"{type(error).__name__}: {error}")

    def preload(self, module: str) -> None:
        self._try_imports("preload_module", module)

    def preload_waiting(self) -> None:
        """Loads what the import statements of the new code name."""
        while not self._try_imports("preload_waiting"):
            pass

    def preload_for_another(self, statements: list[Any], strings: list[Any]) -> None:
        """Loads what take_awaited() of the prelude has described in another session."""
        while not self._try_imports("preload_statements", statements):
            pass
        self._try_imports("preload_each_pattern", strings)

    def receive(self, bundle: Bundle) -> None:
        error = self.attempt("receive_bundle", bundle.as_tuple())
        while error is not None:
            step = self.fetch("failed_step")
            message = bundle.failure_message(min(step, len(bundle.steps) - 1), f"{type(error).__name__}: {error}")
            if not (isinstance(error, Unsupported) and step in bundle.lenient):
                raise CaptureError(message)
            error = self.attempt("resume_bundle", message)

    def freeze(self) -> Image:
        """Ends the session. The image's programs are what the last call returned."""
        return Image(_core.freeze_session(self._handle))


class _Libraries:
    """The image on which every call builds. It gains each standard or installed module that a call needs."""

    def __init__(self) -> None:
        self._loading, self._expecting = threading.Lock(), threading.Lock()  # Only the first is held for long.
        self._image: Image | None = None
        self._loaded: set[str] = set()
        self._expected: dict[str, None] = {}
        self._importable: set[str] = set()

    def expect(self, names: Iterable[str]) -> None:
        """Notes modules to load when an image is next built."""
        with self._expecting:
            self._expected.update(dict.fromkeys(names))

    def failed_imports(self, names: list[str], limits: Limits) -> list[str]:
        """Those of the modules that cannot be loaded."""
        if not (untried := [name for name in names if name not in self._importable]):
            return []
        limits = limits.for_setup()
        session = Session(self.image_with(untried, limits), limits, Imports())
        for name in untried:
            session.preload(name)
        self._importable.update(set(session.fetch("module_names")).intersection(untried))
        return [name for name in untried if name not in self._importable]

    def image_with(self, names: Iterable[str], limits: Limits) -> Image:
        if not limits.acquire(self._loading):
            raise Timeout("the timeout came while another thread's call was loading modules")
        try:
            image, imports = self._image or base_image(), Imports()
            with self._expecting:
                wanted, self._expected = self._expected | dict.fromkeys(names), {}
            missing = [name for name in wanted if name not in self._loaded and origin_of_name(name) is not Origin.OWN]
            if missing:
                session = Session(image, Limits(SETUP_STEPS, deadline=limits.deadline, stop=limits.stop), imports)
                for name in missing:
                    session.preload(name)
                image = session.freeze()
                # What a library took from the caller's own modules must not outlive an edit of them.
                if not any(imports.own.values()):
                    self._image = image
                    self._loaded.update(missing, imports.libraries)
            return image
        finally:
            self._loading.release()


libraries = _Libraries()
