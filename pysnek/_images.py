"""Images, which tasks share, and the sessions on the host that make one image from another."""

import functools
import math
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._capture import Shipment
from ._errors import CaptureError, Timeout, Unsupported
from ._finder import PATCHES, Found, Origin, find_module, origin_of_name
from ._grants import NO_GRANTS, Grants
from ._rebuild import Rebuilder
from ._variables import REQUEST, read_variable

# Compiling and importing are not a program's own work, so they are held only to this, unless the tasks may take more.
SETUP_STEPS = 1_000_000_000
_SECONDS_BETWEEN_LOOKS = 0.05  # at a call's Switch, while it waits for a lock


@dataclass(eq=False)
class Switch:
    """With which another thread brings a call's timeout forward to now."""

    is_on: bool = False


@dataclass(frozen=True)
class Limits:
    steps: int = _core.UNLIMITED_STEPS
    heap_words: int = _core.LARGEST_HEAP_WORDS
    deadline: float = math.inf  # on the clock of time.monotonic()
    stdout: int = 0  # characters; 0 for no limit
    result_words: int | None = None  # None also lifts the limit on all results together
    stop: Switch = field(default_factory=Switch, compare=False)

    def seconds_left(self) -> float:
        return -math.inf if self.stop.is_on else self.deadline - time.monotonic()

    def acquire(self, lock: threading.Lock) -> bool:
        """Waits behind other threads' calls, and says whether the lock came before the timeout."""
        if lock.acquire(blocking=False):
            return True
        while (left := self.seconds_left()) > 0:
            if lock.acquire(timeout=min(left, _SECONDS_BETWEEN_LOOKS)):
                return True
        return False

    def for_setup(self) -> "Limits":
        return Limits(max(self.steps, SETUP_STEPS), deadline=self.deadline, stop=self.stop)


@dataclass(frozen=True, eq=False)
class Image:
    handle: "_core.ImageHandle"

    @property
    def size(self) -> int:
        return _core.image_memory(self.handle).nbytes

    def with_grafts(self, sessions: "list[Session]") -> "Image":
        return Image(_core.graft_sessions(self.handle, [session._handle for session in sessions]))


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

    def find(self, name: str) -> object:
        """Answers fetch_source() of the prelude. A fourth item says that it is outside the standard library."""
        if name.startswith(REQUEST):
            name = name.removeprefix(REQUEST)
            return self.variables.setdefault(name, read_variable(name)) if self.sees_variables else None
        found, origin = find_module(name), origin_of_name(name)
        if origin is Origin.OWN:
            self.own[name] = found
        elif isinstance(found, tuple):
            self.libraries[name] = None
        return (*found, True) if isinstance(found, tuple) and origin is not Origin.STANDARD else found

    def are_current(self) -> bool:
        if self.had_effects or any(read_variable(name) != value for name, value in self.variables.items()):
            return False
        return all(find_module(name) == found for name, found in self.own.items())


class _Host:
    """Answers a session's requests. One whose answer did not fit comes again, and must not be carried out twice."""

    def __init__(self, imports: Imports, grants: Grants, limits: Limits) -> None:
        self._imports, self._grants, self._limits = imports, grants, limits
        self.last: tuple[int, object] | None = None  # the steps at which it was asked, and the answer

    def __call__(self, asked: str | tuple[int, object, int] | None) -> object:
        if isinstance(asked, str):
            return self._imports.find(asked)
        from ._live.top_level import answer_top_level

        reason, request, steps = asked or (None, None, -1)
        if self.last is None or self.last[0] != steps:
            self._imports.had_effects = True
            self.last = steps, answer_top_level(reason, request, self._grants, self._limits)
        return self.last[1]


class Session:
    """An interpreter on the host, in which the prelude's functions can be called."""

    def __init__(
        self,
        image: Image,
        limits: Limits,
        imports: Imports,
        seed: int = 0,
        sources: dict[str, str] | None = None,
        grants: Grants = NO_GRANTS,
    ) -> None:
        self._host = _Host(imports, grants, limits)
        self._handle = _core.open_session(image.handle, limits.heap_words, limits.stdout, seed % 2**64, self._host)
        self._limits = limits
        self._rebuilder = Rebuilder({}, sources or {})

    def attempt(
        self, name: str, first: object = None, second: object = None, steps: int = _core.UNLIMITED_STEPS
    ) -> BaseException | None:
        """Gives what the function raised, if it did."""
        self._host.last = None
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
        """If a module fails, even in a way that nothing can catch, only those that import it do."""
        error = self.attempt(name, first, None, self._limits.for_setup().steps)
        return error is None or not self.fetch("abandon_imports", f"{type(error).__name__}: {error}")

    def preload(self, module: str) -> None:
        self._try_imports("preload_module", module)

    def preload_waiting(self) -> None:
        """Loads what the import statements of the new code name."""
        while not self._try_imports("preload_waiting"):
            pass

    def receive(self, shipment: Shipment) -> None:
        error = self.attempt("receive_shipment", shipment.plain())
        while error is not None:
            step = self.fetch("failed_step")
            message = shipment.failure_message(min(step, len(shipment.steps) - 1), f"{type(error).__name__}: {error}")
            if not (isinstance(error, Unsupported) and step in shipment.lenient):
                raise CaptureError(message)
            error = self.attempt("resume_shipment", message)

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

    def expect(self, names: Iterable[str]) -> None:
        """They will be loaded when an image is next built."""
        with self._expecting:
            self._expected.update(dict.fromkeys(names))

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
