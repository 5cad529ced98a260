"""Compiles a long list of sources on all the host's cores, and merges the sessions' heaps into one image.

The merging is in core_cu/ports/cpython/merging.cpp.
"""

import contextlib
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pysnek._base.cores import usable_cores
from pysnek._base.errors import StepLimitExceeded, Unsupported
from pysnek._base.limits import Limits
from pysnek._image.sessions import Image, Imports, Session

PROGRAMS_AT_ONCE = 512
MIN_FOR_PARALLEL = 4 * PROGRAMS_AT_ONCE

# The entry, whether it takes starred inputs, and the steps that a top level may take.
PlainConvention = tuple[str | None, bool, int]


def add_plain_programs(
    session: Session, sources: Sequence[object], filenames: list[str], calling: PlainConvention
) -> Sequence[int]:
    """Adds the sources that need no isolation, imports or limits.

    It keeps places for the others, and gives their indices.
    """
    with contextlib.suppress(MemoryError, Unsupported, StepLimitExceeded):
        others: list[int] = session.fetch("add_plain_programs", (sources, filenames), calling)
        return others
    session.call("keep_places", len(sources))
    return range(len(sources))


class ParallelCompilation:
    def __init__(
        self, image: Image, limits: Limits, sources: Sequence[object], filenames: list[str], calling: PlainConvention
    ) -> None:
        share = max(PROGRAMS_AT_ONCE, -(-len(sources) // usable_cores()))
        starts, stopping = range(0, len(sources), share), threading.Event()
        self._sessions = [Session(image, limits, Imports()) for _ in starts]

        def compile_share(session: Session, start: int) -> list[int]:
            others, end = list[int](), min(start + share, len(sources))
            for first in range(start, end, PROGRAMS_AT_ONCE):
                if not stopping.is_set():
                    piece = slice(first, min(first + PROGRAMS_AT_ONCE, end))
                    others += (
                        first + index
                        for index in add_plain_programs(session, sources[piece], filenames[piece], calling)
                    )
            session.call("take_programs", (None, False), None)
            return others

        with ThreadPoolExecutor(len(starts)) as pool:
            try:
                self.others = [
                    number for others in pool.map(compile_share, self._sessions, starts) for number in others
                ]
            finally:
                stopping.set()

    def merge_into(self, image: Image) -> Image:
        """Adds the compiled programs to an image that has a place for every program, and already holds the `others`."""
        return image.merged_with(self._sessions)
