"""Runs a call's tasks on a Machine: in batches, so that its memory does not grow with them, and each in slices."""

import itertools
import math
import os
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pysnek import _core
from pysnek._base.environment import NO_VARIABLES, Variables
from pysnek._base.layout import JOB, VALUE, Words
from pysnek._base.limits import Limits
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Machine
from pysnek._formats.cells import SEEN, SORT, Cells
from pysnek._image.sessions import Image
from pysnek._runtime.memory.heap_pool import Pool
from pysnek._runtime.occupancy import OccupancyTuner
from pysnek._runtime.transfers.column_uploader import ColumnUploader
from pysnek._runtime.transfers.downloader import Decode, Downloader, ResultBuffers
from pysnek._runtime.transfers.uploader import Objects, Uploader
from pysnek._serialize.inputs import Inputs

_BATCH_TASKS = 1 << 22
_ARENA_WORDS = 1 << 25
_LARGEST_KEPT_POOL = 1 << 30
_SHARE_FOR_A_BUFFER = 1 / 32  # of the free memory
_PLACES = {name: place for place, name in enumerate(_core.JOB_FIELDS.split())}
_SECONDS_BETWEEN_SHOWINGS, _FEW_TASKS = 0.25, 1 << 12
# Of all of a call's results: a quarter of the host's memory, since they are copied as they grow, and when decoded.
_MOST_RESULT_WORDS = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4 // 8
_SMALL_RESULT_WORDS = 256
_NEVER_SECONDS = 1e9
_MOST_TASKS_FINISHED_OVER_BUDGET = 256
_FEWEST_OFFERED_TASKS, _LOOK_AHEAD_TASKS = 1 << 15, 1 << 19


@dataclass(frozen=True)
class Work:
    image: Image
    inputs: Inputs | Objects
    program_count: int
    pairwise: bool
    limits: Limits
    seed: int
    progress: Callable[[int, int], object] | None = None
    decode: Decode | None = None  # if values may be made before they are asked for
    lanes: int | None = None  # of each warp
    cells: str | None = None  # "read" or "kept", if the values are wanted as a column: see tabulating.py
    watch: Callable[[Image, ResultBuffers], None] | None = None  # is given a copy of the buffers so far
    result_budget: int | None = None  # bytes; once the results take more, no further task starts
    first_stream: int = 0  # of the captured generators, for the task whose index is 0
    variables: Variables = NO_VARIABLES
    first_task: int = 0  # of a part: its place among all the call's tasks...
    part_of: tuple[int, int] | None = None  # ...their number, and its own

    @property
    def is_crossed(self) -> bool:
        """With several programs on each input, any part or batch may need every input."""
        return self.program_count > 1 and not self.pairwise

    @property
    def task_count(self) -> int:
        return self.part_of[1] if self.part_of else self.inputs.count * (1 if self.pairwise else self.program_count)

    def part(self, start: int, stop: int) -> "Work":
        """Its tasks have the indices, and so the random numbers, that they have in the whole."""
        inputs = self.inputs if self.is_crossed else self.inputs.part(start, stop)
        sizes = self.part_of[0] if self.part_of else self.first_task + self.task_count, stop - start
        return replace(
            self,
            inputs=inputs,
            first_task=self.first_task + start,
            part_of=sizes,
            progress=None,
            cells=None,
            watch=None,
        )


def _words_of(image: Image) -> Words:
    return np.frombuffer(_core.image_memory(image.handle), np.uint64)


class ModuleNeeded(Exception):
    """A task imported a module that is not in the image; the argument is its name.

    A task asks for an environment variable in the same way: see _variables.py.

    It is None if the task needs to wait for something, which it can do only in a job of visits.
    """


class Backend(Buffers):
    is_remote = False  # whether a job is sent to other machines

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        # Fields of the Job that tests and measurements may change.
        self.tuning = {"patience": 16, "rotation": 0}
        self.tuner: weakref.WeakKeyDictionary[Image, OccupancyTuner] = weakref.WeakKeyDictionary()
        self._lock = threading.Lock()
        self._holder: int | None = None  # the thread that has the lock
        self._uploaded: Image | None = None
        self._pool: Pool | None = None

    def run(self, work: Work, start: "Callable[[Backend, Work, ResultBuffers], Run] | None" = None) -> ResultBuffers:
        # A host function may make a call of its own, while the lanes and buffers belong to the one that it serves.
        if self._holder == threading.get_ident():
            return Backend(self.machine).run(work, start)
        buffers = ResultBuffers.unfinished(work.task_count)
        if work.task_count and work.limits.acquire(self._lock):
            try:
                self._holder = threading.get_ident()
                with self.machine.in_use():
                    (start or _start)(self, work, buffers).run()
            finally:
                self._holder = None
                self._lock.release()
        return buffers

    @property
    def uploaded(self) -> Image | None:
        return self._uploaded

    def upload_image(self, image: Image) -> int:
        if self._uploaded is not image:
            old, self._uploaded = self._uploaded, None
            self.revise("image", _words_of(image), None if old is None else _words_of(old))
            self._uploaded = image
        return self.buffer("image", 0)

    def release_spare_memory(self) -> None:
        self._pool = None

    def take_pool(self, heap_words: int, lanes: int) -> Pool:
        pool, self._pool = self._pool, None
        shape = self.machine.home_words, heap_words, lanes
        return pool if pool is not None and pool.shape == shape else Pool(self.machine, *shape)

    def keep_pool(self, pool: Pool) -> None:
        """Only for one whose blocks have all been returned."""
        if pool.held_bytes() <= max(_LARGEST_KEPT_POOL, 4 * self.held_bytes("homes")):
            pool.rewind()
            self._pool = pool


def _start(backend: Backend, work: Work, buffers: ResultBuffers) -> "Run":
    if work.cells is None:
        return Run(backend, work, buffers)
    return (Tabulating if Tabulating.fits(backend, work) else Run)(backend, work, buffers)


class Run:
    def __init__(self, backend: Backend, work: Work, buffers: ResultBuffers) -> None:
        self._backend, self._machine, self._work, self._buffers = backend, backend.machine, work, buffers
        self._job, self._shown = np.zeros(1, JOB), time.monotonic()
        self._fields = self._job.view(np.uint64).data  # several times as quick as NumPy, for one word
        self._tuner = backend.tuner.setdefault(work.image, OccupancyTuner())
        self._job_address = backend.buffer("job", JOB.itemsize)
        self._crossed = work.is_crossed
        self._set(
            image=backend.upload_image(work.image),
            max_steps=work.limits.steps,
            max_heap_words=work.limits.heap_words,
            max_stdout=work.limits.stdout,
            seed=work.seed,
            first_stream=work.first_stream,
            lacks_variables=not work.variables.is_complete,
            member_count=work.part_of[0] if work.part_of else work.first_task + work.task_count,
            clock_epoch=time.time_ns() - time.monotonic_ns(),
            input_count=0 if work.pairwise or (work.first_task and not self._crossed) else work.inputs.count,
            regrouping=work.program_count == 1 or (self._crossed and work.inputs.count >= 8),
        )
        self._set(**backend.tuning)
        if entries := work.variables.entries:
            words = np.frombuffer(entries + bytes(-len(entries) % 8), np.uint64)
            self._set(variables=backend.upload("variables", words), variable_bytes=len(entries))
        self._warps = self._fit_lanes(work.task_count)
        self._pool = backend.take_pool(work.limits.heap_words, self._get("lane_count"))
        self._make_arena(min(_ARENA_WORDS, max(work.task_count * 64, 1 << 16)))
        skipped, table = 0 if self._crossed else work.first_task, getattr(work.inputs, "table", None)
        self._uploader = (
            Uploader(backend, work.inputs, skipped) if table is None else ColumnUploader(backend, table, skipped)
        )
        self._downloader = Downloader(backend.machine, buffers, work.decode)
        if self._crossed:
            self._uploader.begin_batch(0, work.inputs.count)

    def _set(self, **fields: int) -> None:
        for name, value in fields.items():
            self._fields[_PLACES[name]] = value % 2**64

    def _get(self, name: str) -> int:
        return self._fields[_PLACES[name]]

    def _fit_lanes(self, most: int) -> int:
        """Memory that is said to be free may be in pieces, or be taken meanwhile."""
        while True:
            try:
                return self._arrange_lanes(most)
            except MemoryError:
                self._backend.release("records", "windows", "homes")
                if most == 1:
                    raise
                most = max(1, min(most, self._machine.most_warps * self._machine.warp_size) // 2)

    def _width(self) -> int:
        return min(self._work.lanes or self._machine.warp_size, self._machine.warp_size)

    def _arrange_lanes(self, most: int) -> int:
        """Spreads the tasks over as many warps as there are, and as memory allows. Returns their number."""
        machine, backend = self._machine, self._backend
        home_words = machine.home_words
        home_bytes, window_bytes = 8 * _core.block_words(home_words, home_words, 0), 8 * _core.WINDOW_WORDS
        width = self._width()
        lanes = min(most, machine.most_warps * width)
        if backend.held_bytes("homes") < lanes * home_bytes:
            room = machine.free_bytes() + backend.held_bytes("homes", "windows")
            lanes = max(1, min(lanes, room // 2 // (home_bytes + window_bytes)))
        lanes_per_warp = width if self._work.lanes else -(-lanes // machine.most_warps)
        self._set(
            home_words=home_words,
            lane_count=lanes,
            lanes_per_warp=lanes_per_warp,
            records=backend.buffer("records", lanes * _core.RECORD_BYTES),
            windows=backend.buffer("windows", -(-lanes // machine.warp_size) * machine.warp_size * window_bytes),
            homes=backend.buffer("homes", lanes * home_bytes),
        )
        return -(-lanes // lanes_per_warp)

    def _make_arena(self, words: int, least: int = 1) -> None:
        words = max(least, self._backend.affordable("arena", 8 * words, _SHARE_FOR_A_BUFFER) // 8)
        self._set(arena=self._backend.buffer("arena", 8 * words), arena_words=words)

    def _batch_size(self) -> int:
        most = min(self._work.task_count, _BATCH_TASKS)
        return max(1, self._backend.affordable("outcomes", 8 * most, _SHARE_FOR_A_BUFFER) // 8)

    def run(self) -> None:
        total, size = self._work.task_count, self._batch_size()
        if all(self._run_batch(first, min(size, total - first)) for first in range(0, total, size)):
            self._backend.keep_pool(self._pool)

    def _run_batch(self, first: int, count: int) -> bool:
        """Returns whether it finished in time."""
        backend, work = self._backend, self._work
        if not self._crossed:
            self._uploader.begin_batch(first, count)
        outcomes, summaries = backend.buffer("outcomes", 8 * count), backend.buffer("summaries", 8 * count)
        self._machine.clear(summaries, 8 * count)
        self._downloader.begin_batch(first, outcomes, summaries)
        self._set(first_task=work.first_task + first)
        self._set(next_task=0, busy=0, slice_number=0, outcomes=outcomes, summaries=summaries)
        finished = self._run_tasks(first, count)
        self._drain_arena()
        self._collect(count, finished)
        if request := self._get("request"):
            offset = int(self._buffers.outcomes[first + request - 1])
            raise ModuleNeeded(_core.decode_result(work.image.handle, self._buffers.arena(), offset, VALUE, None))
        return finished

    def _collect(self, count: int, finished: bool) -> None:
        self._downloader.end_batch(count)

    def _run_tasks(self, first: int, count: int) -> bool:
        work, done = self._work, 0
        while done < count and not self._get("request") and work.limits.seconds_left() > 0:
            if done and work.decode is not None:
                self._downloader.note_finished(
                    min(self._get("next_task") - self._downloader.settled, _LOOK_AHEAD_TASKS)
                )
            if not self._is_over_budget():
                self._offer_tasks(count)
            elif 0 < self._get("busy") <= _MOST_TASKS_FINISHED_OVER_BUDGET:
                self._set(task_count=self._get("next_task"))
            else:
                self._buffers.is_over_budget = True
                break
            self._run_slice(self._fills_the_device(count - done))
            self._set(next_task=min(self._get("next_task"), self._get("task_count")))
            done = self._get("next_task") - self._get("busy")
            if work.progress is not None:
                work.progress(first + done, work.task_count)
        return done == count

    def _is_over_budget(self) -> bool:
        budget = self._work.result_budget
        return budget is not None and 8 * (self._get("arena_drained") + self._get("arena_top")) > budget

    def _offer_tasks(self, count: int) -> None:
        """Offers those of the batch whose inputs are ready: enough for every lane, or on the CPU for many slices."""
        wanted = self._get("next_task") + max(self._get("lane_count") - self._get("busy"), _FEWEST_OFFERED_TASKS)
        self._uploader.send(self._work.inputs.count if self._crossed else wanted)
        self._set(**self._uploader.fields, task_count=count if self._crossed else self._uploader.ready)

    def _fills_the_device(self, unfinished: int) -> bool:
        return self._get("lanes_per_warp") > 16 and unfinished > self._get("lane_count") // 2

    def _work_ahead(self) -> bool:
        """Inputs come first only while the lanes could run out of them."""
        is_urgent = self._uploader.ready < self._get("next_task") + 2 * self._get("lane_count")
        return (
            (is_urgent and self._uploader.work_ahead()) or self._downloader.work_ahead() or self._uploader.work_ahead()
        )

    def _largest_result(self) -> int:
        if (most := self._work.limits.result_words) is None:
            return _core.LARGEST_HEAP_WORDS * 2
        return min(most, max(_MOST_RESULT_WORDS - self._get("arena_drained"), _SMALL_RESULT_WORDS))

    def _run_slice(self, crowded: bool, longest: float = math.inf) -> None:
        machine = self._machine
        left = max(0.0, self._work.limits.seconds_left())
        seconds = min(machine.slice_seconds, longest, left)
        self._set(alarm=0, nanoseconds_left=int(left * 1e9) + 1 if left < _NEVER_SECONDS else 0)
        shifts = self._tuner.shifts() if crowded else 1
        self._set(
            busy=0, steps=0, collecting=0, clock=time.monotonic_ns(), slice_nanoseconds=int(seconds * 1e9 / shifts)
        )
        self._set(max_result_words=self._largest_result())
        self._job["tiers"] = self._pool.tiers
        machine.write(self._job_address, self._job)
        started = time.perf_counter()
        machine.run_slice(self._job_address, self._get("image"), self._warps, shifts, self._work_ahead)
        seconds = time.perf_counter() - started
        self._buffers.kernel_seconds += seconds
        machine.read(self._job_address, self._job)
        self._buffers.collecting_seconds += self._get("collecting") * shifts / self._get("lane_count") / 1e9
        if crowded and self._get("next_task") < self._get("task_count"):
            self._tuner.record(shifts, self._get("steps"), seconds)
        self._set(slice_number=self._get("slice_number") + 1)
        self._downloader.note_arena(self._get("arena"), min(self._get("arena_top"), self._get("arena_words")))
        self._pool.serve(self._job["tiers"][0])
        if wanted := self._get("arena_wanted"):
            self._drain_arena()
            self._make_arena(max(self._get("arena_words"), min(4 * self._get("arena_words"), _ARENA_WORDS)), wanted)
        self._show_results()

    def _show_results(self) -> None:
        """Between slices, so that those who wait for quick tasks need not wait for the slow ones."""
        watch, count, image = self._work.watch, self._work.task_count, self._backend.uploaded
        is_due = count <= _FEW_TASKS or time.monotonic() - self._shown > _SECONDS_BETWEEN_SHOWINGS
        if watch is None or image is None or not is_due or count > self._batch_size():
            return
        self._drain_arena()
        so_far = replace(ResultBuffers.unfinished(count), packed=self._buffers.packed)
        self._machine.read(self._get("outcomes"), so_far.outcomes)
        self._machine.read(self._get("summaries"), so_far.summaries)
        watch(image, so_far)
        self._shown = time.monotonic()

    def _drain_arena(self) -> None:
        self._set(arena_drained=self._downloader.drain_arena(), arena_top=0, arena_wanted=0)


_TEXT_WORDS_PER_TASK, _SHARE_FOR_TEXTS = 12, 1 / 8
_BYTES_PER_TASK = 33
_READ_AT_ONCE = 1 << 21


class Tabulating(Run):
    """One batch, whose values are also written as cells. With `Work.cells == "kept"` they stay on the machine."""

    def __init__(self, backend: Backend, work: Work, buffers: ResultBuffers) -> None:
        super().__init__(backend, work, buffers)
        count, self._keeps = work.task_count, work.cells == "kept"
        self._cells = Cells(count, work.image.handle)
        self._finished = self._fetched = 0
        self._set(cells=backend.buffer("cells", 8 * count), sorts=backend.buffer("sorts", count))
        self._set(sorts_seen=backend.buffer("sorts seen", len(SEEN)))
        self._machine.clear(self._get("sorts_seen"), len(SEEN))
        if self._keeps:
            self._set(reals=backend.buffer("reals", 8 * count))
            return
        self._cells.words, self._cells.sorts = np.empty(count, np.uint64), np.empty(count, np.uint8)
        wanted = 8 * _TEXT_WORDS_PER_TASK * count + 2 * backend.held_bytes("input words")
        size = backend.affordable("texts", wanted, _SHARE_FOR_TEXTS)
        self._set(texts=backend.buffer("texts", size), text_words=size // 8)

    @staticmethod
    def fits(backend: Backend, work: Work) -> bool:
        is_held = backend.held_bytes("cells") >= 8 * work.task_count
        return is_held or _BYTES_PER_TASK * work.task_count < backend.machine.free_bytes() // 4

    def _batch_size(self) -> int:
        return self._work.task_count

    def _offer_tasks(self, count: int) -> None:
        if not self._get("busy"):
            self._finished = self._get("next_task")
        super()._offer_tasks(count)

    def _fetch_cells(self, end: int) -> bool:
        start, self._fetched = self._fetched, end
        if start < end:
            sorts = self._cells.sorts[start:end]
            self._machine.read(self._get("sorts") + start, sorts)
            if sorts.max() > SORT["True"]:  # A bool is all in its sort.
                self._machine.read(self._get("cells") + 8 * start, self._cells.words[start:end])
        return start < end

    def _work_ahead(self) -> bool:
        end = min(self._finished, self._fetched + _READ_AT_ONCE)
        return self._uploader.work_ahead() or (not self._keeps and self._fetch_cells(end))

    def _collect(self, count: int, finished: bool) -> None:
        """The outcomes are read only where the cells do not say it all."""
        cells, flags = self._cells, np.empty(len(SEEN), np.uint8)
        self._machine.read(self._get("sorts_seen"), flags)
        cells.seen = frozenset(itertools.compress(SEEN, flags.tolist()))
        if not finished or self._get("request"):
            return super()._collect(count, finished)
        self._buffers.cells = cells
        if self._keeps:
            names = "outcomes", "summaries", "cells", "sorts", "reals"
            self._buffers.on_device = {name: self._backend.detach(name)[0] for name in names}
            return
        self._fetch_cells(count)
        if top := self._get("text_top"):
            cells.kept_texts = np.empty(min(top + 1, self._get("text_words")), np.uint64)
            self._machine.read(self._get("texts"), cells.kept_texts)
        if not cells.is_regular:
            super()._collect(count, finished)
