"""Runs a call's tasks on a Machine: in batches, so that its memory does not grow with them, and each in slices."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .. import _core
from .._images import Image, Limits
from .._inputs import Inputs
from .._layout import INPUT_FORM, JOB, VALUE, Words
from .crowding import Crowding
from .machine import Machine, Memory
from .pool import Pool

_BATCH_TASKS = 1 << 22
_ARENA_WORDS = 1 << 25
_LARGEST_KEPT_POOL = 1 << 30
_NEVER_SECONDS = 1e9


@dataclass(frozen=True)
class Work:
    image: Image
    inputs: Inputs
    program_count: int
    pairwise: bool
    limits: Limits
    seed: int
    progress: Callable[[int, int], object] | None = None

    @property
    def task_count(self) -> int:
        return self.inputs.count * (1 if self.pairwise else self.program_count)


@dataclass
class Harvest:
    """What the tasks left, as core_cu/tasks/job.h describes it."""

    outcomes: Words
    summaries: Words
    arena_pieces: list[Words] = field(default_factory=list)
    kernel_seconds: float = 0.0

    def arena(self) -> Words:
        if len(self.arena_pieces) != 1:
            self.arena_pieces = [np.concatenate([np.empty(0, np.uint64), *self.arena_pieces])]
        return self.arena_pieces[0]


class ModuleNeeded(Exception):
    """A task imported a module that is not in the image; the argument is its name."""


class Backend:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        # Fields of the Job that tests and measurements may change.
        self.tuning = {"patience": 16, "rotation": 0}
        self.crowding = Crowding()  # of the image that was uploaded last
        self._lock = threading.Lock()
        self._buffers: dict[str, Memory] = {}
        self._uploaded: Image | None = None
        self._pool: Pool | None = None

    def run(self, work: Work) -> Harvest:
        with self._lock, self.machine.in_use():
            harvest = Harvest(np.zeros(work.task_count, np.uint64), np.zeros(work.task_count, np.uint64))
            if work.task_count:
                _Run(self, work, harvest).run()
            return harvest

    def buffer(self, name: str, size: int) -> int:
        """The address of memory that is kept for later calls."""
        if name not in self._buffers or self._buffers[name].size < size:
            self._buffers.pop(name, None)
            self._buffers[name] = self.machine.allocate(max(size, 4096))
        return self._buffers[name].address

    def held_bytes(self, *names: str) -> int:
        return sum(self._buffers[name].size for name in names if name in self._buffers)

    def upload(self, name: str, words: Words) -> int:
        address = self.buffer(name, words.nbytes)
        self.machine.write(address, words)
        return address

    def upload_image(self, image: Image) -> int:
        if self._uploaded is not image:
            self._uploaded, self.crowding = None, Crowding()
            self.upload("image", np.frombuffer(_core.image_memory(image.handle), np.uint64))
            self._uploaded = image
        return self._buffers["image"].address

    def take_pool(self, heap_words: int, lanes: int) -> Pool:
        pool, self._pool = self._pool, None
        shape = self.machine.home_words, heap_words, lanes
        return pool if pool is not None and pool.shape == shape else Pool(self.machine, *shape)

    def keep_pool(self, pool: Pool) -> None:
        """Only for one whose blocks have all been returned."""
        if pool.held_bytes() <= max(_LARGEST_KEPT_POOL, 4 * self.held_bytes("homes")):
            pool.rewind()
            self._pool = pool


class _Run:
    def __init__(self, backend: Backend, work: Work, harvest: Harvest) -> None:
        self._backend, self._machine, self._work, self._harvest = backend, backend.machine, work, harvest
        self._job = np.zeros(1, JOB)
        self._job_address = backend.buffer("job", JOB.itemsize)
        # With several programs on each input, every batch may need every input.
        self._crossed = work.program_count > 1 and not work.pairwise
        self._set(
            image=backend.upload_image(work.image),
            max_steps=work.limits.steps,
            max_heap_words=work.limits.heap_words,
            max_stdout=work.limits.stdout,
            seed=work.seed,
            input_count=0 if work.pairwise else work.inputs.count,
            regrouping=work.program_count == 1 or (self._crossed and work.inputs.count >= 8),
        )
        self._set(**backend.tuning)
        self._warps = self._arrange_lanes()
        self._pool = backend.take_pool(work.limits.heap_words, self._get("lane_count"))
        self._make_arena(min(_ARENA_WORDS, max(work.task_count * 64, 1 << 16)))
        self._describe_inputs()

    def _set(self, **fields: int) -> None:
        for name, value in fields.items():
            self._job[name] = value % 2**64

    def _get(self, name: str) -> int:
        return int(self._job[name][0])

    def _arrange_lanes(self) -> int:
        """Spreads the tasks over as many warps as there are, and as memory allows. Returns their number."""
        machine, backend = self._machine, self._backend
        home_words = machine.home_words
        home_bytes, window_bytes = 8 * _core.block_words(home_words, home_words, 0), 8 * _core.WINDOW_WORDS
        lanes = min(self._work.task_count, machine.most_warps * machine.warp_size)
        if backend.held_bytes("homes") < lanes * home_bytes:
            room = machine.free_bytes() + backend.held_bytes("homes", "windows")
            lanes = max(1, min(lanes, room // 2 // (home_bytes + window_bytes)))
        lanes_per_warp = -(-lanes // machine.most_warps)
        self._set(
            home_words=home_words,
            lane_count=lanes,
            lanes_per_warp=lanes_per_warp,
            records=backend.buffer("records", lanes * _core.RECORD_BYTES),
            windows=backend.buffer("windows", -(-lanes // machine.warp_size) * machine.warp_size * window_bytes),
            homes=backend.buffer("homes", lanes * home_bytes),
        )
        return -(-lanes // lanes_per_warp)

    def _make_arena(self, words: int) -> None:
        self._set(arena=self._backend.buffer("arena", 8 * words), arena_words=words)

    def _describe_inputs(self) -> None:
        inputs = self._work.inputs
        self._set(input_form=INPUT_FORM[inputs.form])
        if inputs.form == "Range":
            self._set(inputs=inputs.numbers.start, input_detail=inputs.numbers.step)
        elif inputs.form == "Packed":
            self._set(input_detail=self._backend.upload("input words", inputs.packed_words))
        elif inputs.array.ndim == 2:
            self._set(input_detail=inputs.array.shape[1] + 1)
        if self._crossed:
            self._send_inputs(0, inputs.count)

    def _send_inputs(self, first: int, count: int) -> None:
        if self._work.inputs.form != "Range":
            self._set(inputs=self._backend.upload("inputs", self._work.inputs.words(first, count)), first_input=first)

    def run(self) -> None:
        total = self._work.task_count
        if all(self._run_batch(first, min(_BATCH_TASKS, total - first)) for first in range(0, total, _BATCH_TASKS)):
            self._backend.keep_pool(self._pool)

    def _run_batch(self, first: int, count: int) -> bool:
        """Returns whether it finished in time."""
        backend, machine, work = self._backend, self._machine, self._work
        if not self._crossed:
            self._send_inputs(first, count)
        outcomes, summaries = backend.buffer("outcomes", 8 * count), backend.buffer("summaries", 8 * count)
        machine.clear(summaries, 8 * count)
        self._set(
            first_task=first, task_count=count, next_task=0, slice_number=0, outcomes=outcomes, summaries=summaries
        )
        finished = False
        while not finished and not self._get("request") and work.limits.seconds_left() > 0:
            self._run_slice()
            done = min(self._get("next_task"), count) - self._get("busy")
            finished = done == count
            if work.progress is not None:
                work.progress(first + done, work.task_count)
        self._drain_arena()
        machine.read(outcomes, self._harvest.outcomes[first : first + count])
        machine.read(summaries, self._harvest.summaries[first : first + count])
        if request := self._get("request"):
            offset = int(self._harvest.outcomes[first + request - 1])
            raise ModuleNeeded(_core.decode_result(work.image.handle, self._harvest.arena(), offset, VALUE, None))
        return finished

    def _fills_the_device(self) -> bool:
        unfinished = max(0, self._get("task_count") - self._get("next_task")) + self._get("busy")
        return self._get("lanes_per_warp") > 16 and unfinished > self._get("lane_count") // 2

    def _run_slice(self) -> None:
        machine = self._machine
        left = max(0.0, self._work.limits.seconds_left())
        seconds = min(machine.slice_seconds, left)
        self._set(alarm=0, nanoseconds_left=int(left * 1e9) + 1 if left < _NEVER_SECONDS else 0)
        crowded = self._fills_the_device()
        shifts = self._backend.crowding.shifts() if crowded else 1
        self._set(busy=0, steps=0, slice_nanoseconds=int(seconds * 1e9 / shifts))
        self._job["tiers"] = self._pool.tiers
        machine.write(self._job_address, self._job)
        started = time.perf_counter()
        machine.run_slice(self._job_address, self._get("image"), self._warps, shifts)
        seconds = time.perf_counter() - started
        self._harvest.kernel_seconds += seconds
        machine.read(self._job_address, self._job)
        if crowded and self._get("next_task") < self._get("task_count"):
            self._backend.crowding.record(shifts, self._get("steps"), seconds)
        self._set(slice_number=self._get("slice_number") + 1)
        self._pool.serve(self._job["tiers"][0])
        if wanted := self._get("arena_wanted"):
            self._drain_arena()
            self._make_arena(max(wanted, self._get("arena_words"), min(4 * self._get("arena_words"), _ARENA_WORDS)))

    def _drain_arena(self) -> None:
        piece = np.empty(min(self._get("arena_top"), self._get("arena_words")), np.uint64)
        if len(piece):
            self._machine.read(self._get("arena"), piece)
            self._harvest.arena_pieces.append(piece)
        self._set(arena_drained=self._get("arena_drained") + len(piece), arena_top=0, arena_wanted=0)
