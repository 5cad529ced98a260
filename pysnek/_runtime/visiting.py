"""Runs a job whose tasks are visits: between slices, it answers what they ask and brings them back to the lanes."""

import contextlib
import math
import secrets
import time
from dataclasses import dataclass, field, replace

import numpy as np

from pysnek import _core
from pysnek._base.errors import Timeout
from pysnek._base.exiting import leave_if_exiting
from pysnek._base.layout import Words
from pysnek._image.linker import IncrementalLinker, starters
from pysnek._image.programs import Prepared
from pysnek._runtime.host.arrays import ArrayTable
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.services import Services
from pysnek._runtime.host.shared_files import SharedFiles
from pysnek._runtime.memory.arena import Shelf
from pysnek._runtime.scheduler import Backend, Run, Work
from pysnek._runtime.transfers.downloader import ResultBuffers
from pysnek._runtime.waiting.collectives import Collectives
from pysnek._runtime.waiting.events import REASON, ROW_WORDS, YIELDING, Outbox, reasons_of
from pysnek._runtime.waiting.interruptions import Interruptions
from pysnek._runtime.waiting.run_queue import RunQueue
from pysnek._runtime.waiting.sleepers import Sleepers
from pysnek._runtime.waiting.subtasks import Subtasks

_FIRST_OUTBOX_WORDS, _LARGEST_OUTBOX_WORDS = 1 << 16, 1 << 25
_HUGE_GROUP, _MANY_LANES = 1_000_000, 1 << 16
_FEWEST_OFFERED, _FEWEST_OFFERED_ON_A_BUDGET = 1 << 15, 256
_SECONDS_WHILE_ASKED = 0.002  # of a slice, so that those who compute do not keep those who ask waiting
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass
class Setting:
    """What a job's interpreters share, which for a group lasts from one job to the next."""

    linker: IncrementalLinker
    grants: Grants
    arrays: ArrayTable
    lasting: Shelf | None = None
    files: SharedFiles | None = None
    seal: int = field(default_factory=lambda: secrets.randbits(64) | 1)
    fields: dict[str, int] = field(default_factory=dict)  # of the Job: those that describe a group and its command
    services: Services = field(init=False)

    def __post_init__(self) -> None:
        self.services = Services(self.grants, self.arrays, self.files)


class Visiting(Run):
    def __init__(self, setting: Setting, backend: Backend, work: Work, buffers: ResultBuffers) -> None:
        self._setting, self._is_group = setting, setting.lasting is not None
        super().__init__(backend, work, buffers)
        self._passing, self._interruptions = Shelf(self._machine, "passing"), Interruptions()
        self._shelves = [self._passing, *filter(None, [setting.lasting])]
        self._arranged_for = work.task_count
        self._in_step = True  # whether self._job is as the lanes left it
        start_task, start_subtask, start_command = starters()[:3]
        spare_bytes = 8 * _core.PLACE_CLASSES * self._machine.most_warps * self._machine.warp_size
        self._set(spare_places=backend.buffer("spare places", spare_bytes), seal=setting.seal)
        self._machine.clear(self._get("spare_places"), spare_bytes)
        self._set(starter=start_command if self._is_group else start_task, subtask_starter=start_subtask)
        self._set(**setting.fields)
        self._make_outbox(min(_LARGEST_OUTBOX_WORDS, max(_FIRST_OUTBOX_WORDS, 16 * work.task_count)))

    def _fit_lanes(self, most: int) -> int:
        """All of a GPU's lanes need more memory than a million idle interpreters do, and half are nearly as fast."""
        machine = self._machine
        lanes = machine.most_warps * machine.warp_size
        home_bytes = 8 * _core.block_words(machine.home_words, machine.home_words, 0)
        if (
            self._is_group
            and most >= _HUGE_GROUP > lanes > _MANY_LANES
            and self._backend.held_bytes("homes") < lanes * home_bytes
        ):
            self._work = replace(self._work, lanes=self._work.lanes or machine.warp_size)
            most = lanes // 2
        return super()._fit_lanes(most)

    def _make_outbox(self, words: int) -> None:
        self._set(outbox=self._backend.buffer("outbox", 8 * words), outbox_words=words)

    def _batch_size(self) -> int:
        return self._work.task_count if self._is_group else super()._batch_size()

    def _run_tasks(self, first: int, count: int) -> bool:
        work, linker = self._work, self._setting.linker
        self._uploader.send(work.inputs.count)
        self._set(**self._uploader.fields, first_fresh=0)
        self._queue = queue = RunQueue(self._backend, linker)
        self._sleepers, self._subtasks = Sleepers(queue), Subtasks(queue, linker, work.limits.steps)
        descending = self._setting.fields.get("member_step", 1) < 0
        self._collectives = Collectives(queue, self._get("member_count"), 8 * work.limits.heap_words, descending)
        with self._interruptions.watched():
            try:
                with contextlib.suppress(_OutOfTime):
                    self._run_until_done(first, count)
                    self._buffers.is_over_budget = self._get("first_fresh") < count
                    return not self._buffers.is_over_budget
            except BaseException:
                self._stop()
                raise
            self._stop()
        return False

    def _run_until_done(self, first: int, count: int) -> None:
        work, queue, yielding, was_asked, done = self._work, self._queue, "Nobody", False, 0
        while (unstarted := self._count_to_start(count)) or queue.pending or self._get("busy") or self._rest():
            if work.limits.seconds_left() <= 0:
                raise _OutOfTime
            wanted = unstarted + queue.pending
            if self._widen(wanted):
                yielding = "All"
            seconds = max(0.0 if was_asked else self._next_alarm() - time.monotonic(), _SECONDS_WHILE_ASKED)
            taken = self._run_visits(0 if yielding == "All" else self._fresh_to_offer(unstarted), yielding, seconds)
            was_asked = self._answer_events()
            self._wake_those_due()
            # Members that wait for each other in a loop must not keep the ones that they wait for from starting.
            is_stalled = self._is_group and wanted > 0 and not taken and not was_asked
            yielding = "Small" if is_stalled else "Nobody"
            if work.progress is not None:
                under_way = self._get("busy") + queue.pending + self._sleepers.waiting + self._collectives.waiting
                done = max(done, self._get("first_fresh") - under_way - self._subtasks.running)
                work.progress(first + done, work.task_count)

    def _count_to_start(self, count: int) -> int:
        return 0 if self._is_over_budget() else count - self._get("first_fresh")

    def _next_alarm(self) -> float:
        return min(self._sleepers.earliest, self._subtasks.earliest)

    def _wake_those_due(self) -> None:
        now = time.monotonic()
        self._sleepers.wake(now)
        self._subtasks.send(now)

    def _rest(self) -> bool:
        """For when nothing can run: waits until something can, and says whether that is to be expected."""
        while not self._queue.pending and self._next_alarm() < math.inf:
            if (left := self._work.limits.seconds_left()) <= 0:
                raise _OutOfTime
            leave_if_exiting()
            time.sleep(max(0.0, min(self._next_alarm() - time.monotonic(), left, _SECONDS_BETWEEN_LOOKS)))
            self._wake_those_due()
        if not self._queue.pending and self._collectives.waiting:
            self._collectives.give_up()
        return self._queue.pending > 0

    def _fresh_to_offer(self, unstarted: int) -> int:
        """A task that has begun takes memory until it ends, so new ones start only while few are ready to go on."""
        fewest = _FEWEST_OFFERED if self._work.result_budget is None else _FEWEST_OFFERED_ON_A_BUDGET
        most = max(fewest, 8 * self._get("lane_count"))
        return (
            unstarted if self._is_group else min(unstarted, max(0, most - self._queue.pending - self._subtasks.running))
        )

    def _widen(self, wanted: int) -> bool:
        """Takes more lanes once subtasks outnumber them. Says whether the busy ones must first be given up."""
        if (
            wanted + self._get("busy") <= self._arranged_for
            or self._arranged_for >= self._machine.most_warps * self._width()
        ):
            return False
        if self._get("busy"):
            return True
        self._arranged_for = 2 * wanted
        self._warps = self._fit_lanes(self._arranged_for)
        self._backend.keep_pool(self._pool)
        self._pool = self._backend.take_pool(self._work.limits.heap_words, self._get("lane_count"))
        self._set(slice_number=0)
        return False

    def _run_visits(self, fresh: int, yielding: str, seconds: float) -> int:
        """Runs a slice, and says how many visits began in it."""
        backend, queue = self._backend, self._queue
        is_open = yielding in ("Nobody", "Small")
        self._set(**queue.dispatch(self._get("unread") > 0) if yielding != "ForGood" else {"answers": 0})
        offered = fresh + queue.offered if is_open else 0
        self._set(
            image=backend.upload_image(self._setting.linker.image),
            events=backend.buffer("events", 8 * ROW_WORDS * (offered + self._get("lane_count"))),
            yielding=YIELDING[yielding],
            fresh_count=fresh,
            task_count=offered,
            **self._setting.arrays.fields(),
        )
        self._set(next_task=0, event_count=0, tickets=0, unread=0, outbox_top=0, outbox_wanted=0)
        self._interruptions.hold()
        try:
            self._in_step = False
            for shelf in self._shelves:
                self._set(**shelf.lend())
            self._run_slice(crowded=False, longest=seconds)
            for shelf in self._shelves:
                shelf.take_back(*(self._get(f"{shelf.name}_{part}") for part in ("top", "end", "wanted")))
            taken = min(self._get("next_task"), offered)
            self._set(first_fresh=self._get("first_fresh") + min(taken, fresh))
            queue.note_taken(max(0, taken - fresh))
            self._in_step = True
        finally:
            self._interruptions.release()
        return taken

    def _read(self, name: str, count: int) -> Words:
        words = np.empty(count, np.uint64)
        if count:
            self._machine.read(self._get(name), words)
        return words

    def _answer_events(self) -> bool:
        """Says whether any interpreter called the host."""
        events = self._read("events", ROW_WORDS * self._get("event_count")).reshape(-1, ROW_WORDS)
        size = self._get("outbox_words")
        outbox = Outbox(self._setting.linker.prepared, self._read("outbox", min(self._get("outbox_top"), size)))
        if wanted := self._get("outbox_wanted"):
            self._make_outbox(max(wanted, size, min(4 * size, _LARGEST_OUTBOX_WORDS)))
        reasons = reasons_of(events)
        present = np.flatnonzero(np.bincount(reasons)).tolist()
        for reason in present:
            try:
                self._answer(_REASON_NAMES[reason], events if len(present) == 1 else events[reasons == reason], outbox)
            except Timeout:
                raise _OutOfTime from None
        return REASON["Call"] in present

    def _answer(self, reason: str, events: Words, outbox: Outbox) -> None:
        if reason == "Import":
            self._queue.answer(events, list(map(self._setting.linker.add_module, outbox.values(events))))
        elif reason == "Call":
            self._queue.answer(events, self._setting.services.answer_all(outbox.pieces(events), self._work.limits))
        elif reason == "Sleep":
            self._sleepers.add(events)
        elif reason == "Subtasks":
            self._subtasks.request(events, outbox)
        elif reason == "Yield":
            self._queue.resume(events)
        elif reason in ("Returned", "Raised"):
            self._subtasks.finish(events, outbox)
        else:
            self._collectives.arrive(events, outbox)

    def _stop(self) -> None:
        """Saves a group's running interpreters as they are. If that fails, each is as it was when last saved."""
        while self._is_group and self._in_step and self._get("busy"):
            self._run_visits(0, "ForGood", self._machine.slice_seconds)
            if wanted := self._get("outbox_wanted"):
                self._make_outbox(max(wanted, self._get("outbox_words")))


class _OutOfTime(Exception):
    pass


_REASON_NAMES = list(REASON)


def run_visiting(backend: Backend, work: Work, setting: Setting) -> ResultBuffers:
    return backend.run(work, lambda *arguments: Visiting(setting, *arguments))


def run_tasks(backend: Backend, work: Work, prepared: Prepared, grants: Grants) -> tuple[Prepared, ResultBuffers]:
    """For run_many(). The results belong to the image as it is afterwards."""
    linker = IncrementalLinker(prepared, work.limits)
    setting = Setting(linker, grants, ArrayTable(backend.machine))
    try:
        return linker.prepared, run_visiting(backend, replace(work, decode=None), setting)
    finally:
        grants.open_files.close_all()
