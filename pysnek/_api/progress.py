"""The progress bar. tqdm is imported only once the work has proved long."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

Progress = Callable[[int, int], object]

_QUIET_SECONDS = 1.0


def _is_watched() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    with contextlib.suppress(AttributeError, ValueError):
        return hasattr(shell, "kernel") or sys.stderr.isatty()
    return False


class Bar:
    def __init__(self, forced: bool) -> None:
        self._forced, self._started, self._is_off = forced, time.monotonic(), False
        self._bar: Any = None

    def __call__(self, done: int, total: int | None) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif not self._is_off and (self._forced or time.monotonic() - self._started > _QUIET_SECONDS):
            self._bar = self._open(done, total)
            self._is_off = self._bar is None

    def _open(self, done: int, total: int | None) -> Any:
        if not self._forced and (done == total or not _is_watched()):
            return None
        from tqdm.auto import tqdm

        return tqdm(total=total, initial=done, unit="task", unit_scale=(total or 0) >= 10_000, leave=self._forced)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def check_progress(progress: object) -> None:
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be a function of (done, total), True or False, not {type(progress).__name__}")


@contextlib.contextmanager
def reporting(progress: Progress | bool | None) -> Iterator[Any]:
    """Gives the function of (done, total) that `progress` stands for, or None."""
    if progress is False or callable(progress):
        yield None if progress is False else progress
    else:
        with contextlib.closing(Bar(forced=progress is True)) as bar:
            yield bar
