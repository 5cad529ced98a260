"""Compiles a long list of sources on all the host's cores, and merges the sessions' heaps into one image.

The merging is in core_cu/ports/cpython/merging.cpp.
"""

import bisect
import contextlib
import itertools
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pysnek import _core
from pysnek._base.errors import StepLimitExceeded, Unsupported
from pysnek._base.limits import Limits
from pysnek._image.sessions import Image, Imports, Session

PROGRAMS_AT_ONCE = 512
# The work of compiling is measured in characters. A core compiles about 20,000 in a millisecond.
_WORK_OF_A_PROGRAM, _MIN_WORK_FOR_PARALLEL, _MIN_WORK_OF_A_THREAD = 100, 250_000, 40_000

# The entry, whether it takes starred inputs, and the steps that a top level may take.
PlainConvention = tuple[str | None, bool, int]


def add_plain_programs(
    session: Session, sources: Sequence[object], filenames: list[str], calling: PlainConvention
) -> Sequence[int]:
    """Adds the sources that need no isolation or limits.

    It keeps places for the others, and gives their indices.
    """
    with contextlib.suppress(MemoryError, Unsupported, StepLimitExceeded):
        others: list[int] = session.fetch("add_plain_programs", (sources, filenames), calling)
        return others
    session.call("keep_places", len(sources))
    return range(len(sources))


def is_worth_several_cores(sources: Sequence[str]) -> bool:
    """This does not depend on the machine, so that the tasks find the same modules loaded everywhere."""
    return len(sources) > 1 and sum(map(len, sources)) + _WORK_OF_A_PROGRAM * len(sources) >= _MIN_WORK_FOR_PARALLEL


def _shares(sources: Sequence[str]) -> list[range]:
    """Divides the sources into a run for each thread, with about the same work in each."""
    work = list(itertools.accumulate(len(source) + _WORK_OF_A_PROGRAM for source in sources))
    threads = max(1, min(_core.count_usable_threads(), work[-1] // _MIN_WORK_OF_A_THREAD))
    starts = [bisect.bisect(work, work[-1] * thread // threads) for thread in range(threads)]
    return [range(start, stop) for start, stop in itertools.pairwise([*starts, len(sources)]) if start < stop]


class ParallelCompilation:
    def __init__(
        self, image: Image, limits: Limits, sources: Sequence[str], filenames: list[str], calling: PlainConvention
    ) -> None:
        shares, stopping = _shares(sources), threading.Event()
        self._sessions = [Session(image, limits, Imports()) for _ in shares]

        def compile_share(session: Session, share: range) -> tuple[list[int], list[Any], list[Any]]:
            others = list[int]()
            for first in share[::PROGRAMS_AT_ONCE]:
                if not stopping.is_set():
                    piece = slice(first, min(first + PROGRAMS_AT_ONCE, share.stop))
                    others += (
                        first + index
                        for index in add_plain_programs(session, sources[piece], filenames[piece], calling)
                    )
            statements, strings = session.fetch("take_awaited")
            session.call("take_programs", (None, False), None)
            return others, statements, strings

        with ThreadPoolExecutor(len(shares)) as pool:
            try:
                outcomes = list(pool.map(compile_share, self._sessions, shares))
            finally:
                stopping.set()
        self.others, self._statements, self._strings = (
            list(itertools.chain(*lists)) for lists in zip(*outcomes, strict=True)
        )

    def preload_in(self, session: Session) -> None:
        """Loads what the compiled programs import."""
        session.preload_for_another(list(dict.fromkeys(self._statements)), self._strings)

    def merge_into(self, image: Image) -> Image:
        """Adds the compiled programs to an image that has a place for every program, and already holds the `others`."""
        return image.merged_with(self._sessions)
