"""Images, which tasks share, and the sessions on the host that make one image from another."""

import functools
import math
import time
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._errors import Timeout
from ._finder import PATCHES, find_module
from ._rebuild import Rebuilder


@dataclass(frozen=True)
class Limits:
    steps: int = _core.UNLIMITED_STEPS
    heap_words: int = _core.LARGEST_HEAP_WORDS
    deadline: float = math.inf  # on the clock of time.monotonic()

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(frozen=True)
class Counterparts:
    """The host's objects that have a counterpart in an image."""

    values: dict[int, int] = field(default_factory=dict)  # by id: the word of the counterpart
    plain_classes: dict[int, int] = field(default_factory=dict)  # those whose instances are all in their __dict__
    objects: dict[int, object] = field(default_factory=dict)  # by offset in the image


@dataclass(frozen=True, eq=False)
class Image:
    handle: "_core.ImageHandle"
    counterparts: Counterparts = field(default_factory=Counterparts)


@functools.cache
def base_image() -> Image:
    folder = PATCHES / "prelude"
    names = (folder / "order.txt").read_text("ascii").split()
    return Image(_core.boot_image([(name, (folder / name).read_text("ascii")) for name in names]))


class Session:
    """An interpreter on the host, in which the prelude's functions can be called."""

    def __init__(self, image: Image, limits: Limits, sources: dict[str, str] | None = None) -> None:
        self._handle = _core.open_session(image.handle, limits.heap_words, find_module)
        self._counterparts, self._limits = image.counterparts, limits
        self._rebuilder = Rebuilder(image.counterparts.objects, sources or {})

    def attempt(self, name: str, first: object = None, second: object = None) -> BaseException | None:
        """Gives what the function raised, if it did."""
        limits, known = self._limits, self._counterparts
        try:
            returned = _core.call_in_session(
                self._handle,
                name,
                (first, second),
                limits.steps,
                limits.seconds_left(),
                known.values,
                known.plain_classes,
            )
        except TimeoutError:
            raise Timeout("the timeout came while the program's top level was running") from None
        return None if returned else self._rebuilder.error(lambda: _core.session_result(self._handle, self._rebuilder))

    def call(self, name: str, first: object = None, second: object = None) -> None:
        if (error := self.attempt(name, first, second)) is not None:
            raise error

    def fetch(self, name: str, first: object = None, second: object = None) -> Any:
        self.call(name, first, second)
        return _core.session_result(self._handle, self._rebuilder)[0]

    def freeze(self) -> Image:
        """Ends the session. The image's programs are what the last call returned."""
        return Image(_core.freeze_session(self._handle), self._counterparts)
