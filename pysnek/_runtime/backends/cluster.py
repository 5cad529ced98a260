"""A Ray cluster as a backend. A job is cut into shards, each a task of Ray's, which places it and retries it."""

import collections
import functools
import math
import os
import secrets
import time
import weakref
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import BackendError
from pysnek._base.shared import (
    ENDING_MASK,
    Ending,
)
from pysnek._base.structs import Words
from pysnek._devices.cpu import CpuMachine
from pysnek._image.programs import Programs
from pysnek._image.sessions import Image
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.backends.local import cuda_backend
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.scheduling.scheduler import ModuleNeeded, WaitRefused
from pysnek._runtime.transfers.host_inputs import Objects, Room
from pysnek._runtime.transfers.result_buffers import ResultBuffers

try:
    import ray
    from ray.experimental import internal_kv
except ImportError as problem:
    raise BackendError(f"backend='ray' needs Ray ({problem}); install it with: pip install 'pysnek[ray]'") from None

# There are enough shards to balance the workers and to lose little if one fails, but each is large enough to fill a
# GPU.
_SHARDS_PER_WORKER, _SHARDS_UNDER_WAY_PER_WORKER = 4, 2
_MIN_TASKS_FOR_A_GPU, _MAX_TASKS = 1 << 19, 1 << 22
_RETRIES, _KEPT_IMAGES = 5, 4
_SECONDS_BETWEEN_POLLS, _SECONDS_TO_REPORT = 0.1, 2.0
_LEFT_OUT: Any = None
_NO_WAITING = (
    "backend='ray' runs only tasks that can be run twice: not Interpreters, nor tasks that call the host, "
    "use mounts or streams, sleep, meet or start subtasks; use another backend for those"
)


@dataclass(frozen=True)
class _Packed(Objects):
    """Objects as the driver has packed them. A worker has none of the caller's classes."""

    rows: Words
    words: Words

    @classmethod
    def of(cls, objects: Objects) -> "_Packed":
        return cls([], _LEFT_OUT, _LEFT_OUT, objects.count, *objects.pack_all())

    def pack(self, first: int, rows: Words, first_word: int, room: Room, seen: Words) -> tuple[int, int]:
        """The first piece of a batch brings all the words."""
        rows[:] = self.rows[first : first + len(rows)]
        room(len(self.words), self.count)[first_word : len(self.words)] = self.words[first_word:]
        return len(rows), len(self.words)


def _portable(inputs: Any) -> Any:
    return _Packed.of(inputs) if isinstance(inputs, Objects) else inputs.part(0, inputs.count)


_images: dict[str, Image] = {}  # of a worker


def _worker_image(name: str, reference: Any) -> Image:
    if name not in _images:
        if len(_images) == _KEPT_IMAGES:
            del _images[next(iter(_images))]
        _images[name] = Image(_core.load_image(ray.get(reference)))
    return _images[name]


@functools.cache
def _worker_backend(on_gpu: bool) -> Backend:
    if on_gpu:
        return cuda_backend(0)
    machine = CpuMachine()
    machine.max_warps = 1  # Ray has set one core aside for the shard.
    return Backend(machine)


class _Demand:
    """A key that stands in Ray's store while the caller waits for a job. A shard stops when it has gone.

    ray.cancel would do this, but it can abort the caller's process if the shard is just finishing.
    """

    def __init__(self) -> None:
        self._key, self._checked = f"pysnek-{secrets.token_hex()}", -math.inf

    def __enter__(self) -> None:
        internal_kv._internal_kv_put(self._key, "")

    def __exit__(self, *_: object) -> None:
        internal_kv._internal_kv_del(self._key)

    def check(self, done: int, total: int) -> None:
        """Runs on a worker, as the shard's `progress` callback. It raises if the caller has gone."""
        if time.monotonic() - self._checked > _SECONDS_BETWEEN_POLLS:
            self._checked = time.monotonic()
            if not internal_kv._internal_kv_exists(self._key):
                raise BackendError("the job's caller no longer waits for it")


def _run_shard(
    shard: JobSpec, inputs: Any, image: tuple[str, Any], on_gpu: bool, ends: float, build: int
) -> ResultBuffers | list[Exception]:
    """Runs on a worker.

    `ends` is the time of day of the timeout. An error is returned, since Ray would wrap one that is raised.
    """
    if build != _core.BUILD:
        return [BackendError(f"the node {os.uname().nodename} has another build of pysnek")]
    limits = replace(shard.limits, deadline=time.monotonic() + ends - time.time())
    programs = Programs(_worker_image(*image), shard.program_count)
    try:
        return _worker_backend(on_gpu).run(
            replace(shard, programs=programs, inputs=inputs, limits=limits, may_wait=False)
        )
    except WaitRefused:
        return [BackendError(_NO_WAITING)]
    except (ModuleNeeded, BackendError, MemoryError) as error:
        return [error]


# For each image: the Ray job in which it was stored, a name for it, and its object reference.
_stored: weakref.WeakKeyDictionary[Image, tuple[object, str, Any]] = weakref.WeakKeyDictionary()


def _store(image: Image) -> tuple[str, Any]:
    context = ray.get_runtime_context()
    job = context.get_node_id(), context.get_job_id()
    if image not in _stored or _stored[image][0] != job:
        _stored[image] = job, secrets.token_hex(), ray.put(np.frombuffer(_core.image_memory(image.handle), np.uint64))
    return _stored[image][1:]


class _Sharding:
    def __init__(self, spec: JobSpec) -> None:
        resources = ray.cluster_resources()
        self._spec, self._on_gpu = spec, resources.get("GPU", 0) >= 1
        self._workers = max(1, int(resources.get("GPU" if self._on_gpu else "CPU", 1)))
        size = -(-spec.task_count // (_SHARDS_PER_WORKER * self._workers))
        if self._on_gpu:
            size = max(size, min(_MIN_TASKS_FOR_A_GPU, -(-spec.task_count // self._workers)))
        self._size = min(size, _MAX_TASKS)
        # By default Ray would end a GPU's worker after each task, and CUDA would have to start again.
        needs = {"num_gpus": 1, "num_cpus": 0} if self._on_gpu else {"num_cpus": 1}
        self._remote = ray.remote(max_calls=0, max_retries=_RETRIES, **needs)(_run_shard)
        self._image, self._demand = _store(spec.programs.image), _Demand()
        self._all_inputs = ray.put(_portable(spec.inputs)) if spec.is_cross_product else None
        self._under_way: dict[Any, int] = {}  # the first task of each shard
        self._buffers = ResultBuffers.unfinished(spec.task_count)
        self._packed: list[Words] = [self._buffers.packed]

    def _submit(self, start: int) -> None:
        shard = self._spec.part(start, min(start + self._size, self._spec.task_count))
        inputs = _portable(shard.inputs) if self._all_inputs is None else self._all_inputs
        ends = time.time() + shard.limits.seconds_left()
        shard = replace(shard, programs=_LEFT_OUT, inputs=_LEFT_OUT, decodes_early=False, progress=self._demand.check)
        self._under_way[self._remote.remote(shard, inputs, self._image, self._on_gpu, ends, _core.BUILD)] = start

    def _receive(self, reference: Any) -> int:
        """Adds a shard's results to the job's, and gives the number of its tasks."""
        try:
            part = ray.get(reference)
        except ray.exceptions.RayError as problem:
            raise BackendError(f"Ray could not run a shard; every node needs pysnek installed. {problem}") from None
        if isinstance(part, list):
            raise part[0]
        start, buffers = self._under_way.pop(reference), self._buffers
        span = slice(start, start + len(part.outcomes))
        is_packed = part.summaries & np.uint64(ENDING_MASK) > Ending.IMMEDIATE
        buffers.outcomes[span] = part.outcomes + is_packed * np.uint64(sum(map(len, self._packed)))
        buffers.summaries[span] = part.summaries
        buffers.kernel_seconds += part.kernel_seconds / self._workers
        for name, count in part.task_counts.items():
            buffers.task_counts[name] = buffers.task_counts.get(name, 0) + count
        self._packed.append(part.packed)
        buffers.is_over_budget |= part.is_over_budget or self._spec.is_over_budget(sum(map(len, self._packed)))
        return len(part.outcomes)

    def run(self) -> ResultBuffers:
        spec, done = self._spec, 0
        starts = collections.deque(range(0, spec.task_count, self._size))
        with self._demand:
            while (starts or self._under_way) and spec.limits.seconds_left() > -_SECONDS_TO_REPORT:
                while starts and len(self._under_way) < _SHARDS_UNDER_WAY_PER_WORKER * self._workers:
                    self._submit(starts.popleft())
                done += sum(map(self._receive, ray.wait(list(self._under_way), timeout=_SECONDS_BETWEEN_POLLS)[0]))
                if self._buffers.is_over_budget:
                    starts.clear()
                if spec.progress is not None:
                    spec.progress(done, spec.task_count)
        self._buffers.is_over_budget &= spec.limits.seconds_left() > 0
        self._buffers.packed = np.concatenate(self._packed)
        return self._buffers


def _connect() -> None:
    """Joins a cluster that is running, and never starts one.

    One that Ray starts by default listens on the machine's outward address, and its dashboard's process asks the
    clouds' metadata addresses where it is. No public option turns the second off.
    """
    advice = "backend='ray' starts no cluster of its own: call ray.init() first, or set RAY_ADDRESS to a running one"
    # Ray lets this variable overrule "auto", and takes "local" as an order to start a cluster.
    if os.environ.get("RAY_ADDRESS") == "local":
        raise BackendError(f"RAY_ADDRESS is 'local', but {advice}")
    try:
        ray.init(address="auto")
    except ConnectionError as problem:
        raise BackendError(f"{advice}. Ray said: {problem}") from None


class _Driver(CpuMachine):
    name = "ray"


class Cluster(Backend):
    is_remote = True

    def __init__(self) -> None:
        super().__init__(_Driver())

    def run(self, spec: JobSpec) -> ResultBuffers:
        if spec.group is not None or spec.grants.can_call:
            raise BackendError(_NO_WAITING)
        if not ray.is_initialized():
            _connect()
        return _Sharding(spec).run() if spec.task_count else ResultBuffers.unfinished(0)
