"""The backend that `joblib.parallel_config(backend="pysnek")` chooses.

joblib submits groups of calls, and another group for each one that ends. So the backend has it keep many groups under
way, sizes those by the rate at which calls end, and runs all the groups that are waiting as one batch.
"""

import bisect
import collections
import dataclasses
import functools
import inspect
import itertools
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from joblib.parallel import FallbackToBackend, ParallelBackendBase

from pysnek._api.pools.batches import Batch, Failure, all_waiting
from pysnek._api.pools.common_parts import Call, split_calls
from pysnek._api.pools.dispatcher import Dispatcher
from pysnek._api.pools.pool import terminate_at_exit
from pysnek._api.pools.runner import Runner
from pysnek._api.pools.streams import rough_size
from pysnek._api.run_many import run_many
from pysnek._base.cores import usable_cores
from pysnek._serialize.results.output import Piece, pass_on

_DEFAULT_PRE_DISPATCH = "2 * n_jobs", "2*n_jobs"
_MIN_GROUPS, _GROUPS_PER_JOB = 256, 16  # joblib cuts the last calls into ten groups for each job.
_GROUP_SECONDS = 0.05  # The results of a group are handed over together.
_MAX_CALLS, _MAX_BYTES = 1 << 18, 256 << 20  # of all the groups that are under way
_QUIET_SECONDS, _MAX_GATHERING_SECONDS = 0.0001, 0.25
_SAMPLED_CALLS = 16
_KEYWORDS = {"initializer", "initargs", "pysnek_backend", *inspect.signature(run_many).parameters}


@dataclasses.dataclass
class _Group:
    calls: list[Call]
    callback: Callable[[list[Any] | Failure], object]
    unfinished: int


class _Run:
    """The work of one call of a Parallel."""

    def __init__(self, runner: Runner, group_count: int) -> None:
        self._runner, self._dispatcher = runner, Dispatcher(runner, daemon=True)
        self._group_count, self.group_size = group_count, 1
        self._waiting: collections.deque[_Group] = collections.deque()
        self._lock, self._is_due = threading.Lock(), False  # whether a thread is going to take the waiting groups
        self._delivering = threading.Lock()
        self._started, self._ended_calls = time.monotonic(), 0
        terminate_at_exit(self._dispatcher)

    def submit(self, group: _Group) -> None:
        with self._lock:
            self._waiting.append(group)
            was_due, self._is_due = self._is_due, True
        if not was_due:
            self._dispatcher.submit_job(self._run_waiting, done=None)

    def stop(self) -> None:
        self._dispatcher.stop.is_on = True
        self._dispatcher.take_waiting()

    def _take_waiting(self) -> list[_Group]:
        """Waits until joblib has submitted all that it is about to."""
        seen, deadline = 0, time.monotonic() + _MAX_GATHERING_SECONDS
        while seen < len(self._waiting) and time.monotonic() < deadline:
            seen = len(self._waiting)
            time.sleep(_QUIET_SECONDS)
        with self._delivering, self._lock:
            groups, self._is_due = list(self._waiting), False
            self._waiting.clear()
        return groups

    def _run_waiting(self) -> None:
        groups, stop = self._take_waiting(), self._dispatcher.stop
        try:
            function, items = split_calls([call for group in groups for call in group.calls])
            sample = items[:: 1 + len(items) // _SAMPLED_CALLS]
            room = min(_MAX_CALLS, _MAX_BYTES * len(sample) / sum(rough_size(item, 3) for item in sample))
            starts = [0, *itertools.accumulate(len(group.calls) for group in groups)]
            deliver = functools.partial(self._deliver, groups, starts, [None] * len(items), room)
            first = self._runner.take_indices(len(items))
            self._runner.run_each(Batch(function, items, True, first, stop, deliver, False, None, all_waiting(items)))
        except BaseException as problem:
            next(group for group in groups if group.unfinished).callback(Failure(problem))

    def _deliver(
        self,
        groups: list[_Group],
        starts: list[int],
        values: list[Any],
        room: float,
        places: Sequence[int],
        outcomes: list[Any],
        printed: Iterable[Piece],
    ) -> None:
        """`starts` has the place of each group's first call, and `room` is how many such calls fit in memory."""
        with self._delivering:
            pass_on(printed)
            self._ended_calls += len(places)
            in_time = self._ended_calls * _GROUP_SECONDS / (time.monotonic() - self._started)
            self.group_size = max(1, int(min(in_time, room / self._group_count)))
            for place, outcome in zip(places, outcomes, strict=True):
                group = groups[number := bisect.bisect(starts, place) - 1]
                if type(outcome) is Failure:
                    self.stop()
                    group.callback(outcome)
                    return
                values[place] = outcome
                group.unfinished -= 1
                if not group.unfinished:
                    group.callback(values[starts[number] : starts[number + 1]])


class SharedBackend(ParallelBackendBase):  # type: ignore[misc]
    """`keywords` are those of a Pool, with `pysnek_backend` for its `backend`."""

    default_n_jobs = -1
    supports_retrieve_callback = supports_inner_max_num_threads = True

    def __init__(self, nesting_level: int | None = None, **keywords: Any) -> None:
        if unknown := keywords.keys() - _KEYWORDS:
            raise TypeError(f"joblib's pysnek backend takes no keyword {min(unknown)!r}")
        super().__init__(nesting_level=nesting_level)
        self._keywords = keywords

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        """Given 1, joblib makes the calls itself. So that is the answer only if the caller asks for it."""
        if n_jobs == 0:
            raise ValueError("n_jobs == 0 in Parallel has no meaning")
        return n_jobs if n_jobs is not None and n_jobs > 0 else max(2, usable_cores() + 1 + (n_jobs or -1))

    def configure(self, n_jobs: int = 1, parallel: Any = None, **settings: Any) -> int:
        """All the Parallels of a `with` block share this object. Each gets its own, since their work may overlap."""
        keywords = self._keywords | {name: settings[name] for name in _KEYWORDS & settings.keys()}
        raise FallbackToBackend(PysnekBackend(self.nesting_level, **keywords))


class PysnekBackend(SharedBackend):
    _run: _Run | None = None

    def configure(self, n_jobs: int = 1, parallel: Any = None, **settings: Any) -> int:
        self.parallel, count = parallel, self.effective_n_jobs(n_jobs)
        keywords: dict[str, Any] = {"threads": count} | self._keywords
        keywords["backend"] = keywords.pop("pysnek_backend", "auto")
        self._runner = Runner(keywords.pop("initializer", None), keywords.pop("initargs", ()), keywords)
        self._group_count = max(_MIN_GROUPS, _GROUPS_PER_JOB * count)
        return count

    def start_call(self) -> None:
        """The first groups have one call each, so `pre_dispatch` is also the number of groups."""
        parallel = self.parallel
        self._run, self._settings = _Run(self._runner, self._group_count), (parallel.batch_size, parallel.pre_dispatch)
        parallel.batch_size = "auto"
        if parallel.pre_dispatch in _DEFAULT_PRE_DISPATCH:
            parallel.pre_dispatch = self._group_count

    def stop_call(self) -> None:
        self.abort_everything()
        self.parallel.batch_size, self.parallel.pre_dispatch = self._settings

    def abort_everything(self, ensure_ready: bool = True) -> None:
        if self._run is not None:
            self._run.stop()

    def compute_batch_size(self) -> int:
        return 1 if self._run is None else self._run.group_size

    def submit(self, func: Any, callback: Any = None) -> None:
        assert self._run is not None
        self._run.submit(_Group(func.items, callback, len(func.items)))

    apply_async = submit  # its name before joblib 1.5

    def retrieve_result_callback(self, out: list[Any] | Failure) -> list[Any]:
        if isinstance(out, Failure):
            out.raise_error()
        return out
