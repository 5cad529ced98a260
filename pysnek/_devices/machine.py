"""What the scheduler needs of the hardware that runs the lanes."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Memory:
    """An allocation, which lasts as long as this object."""

    address: int
    size: int
    owner: object


class Launch(Protocol):
    """A slice that has been started. Until it ends, the host may use only memory that the lanes do not."""

    def wait(self, seconds: float) -> bool:
        """Whether the slice ended within that time."""

    def stop(self) -> None:
        """Asks the lanes to end the slice early, if they can be asked."""

    def abandon(self) -> None:
        """After this, the slice's memory may be freed or used again."""


class _FinishedLaunch:
    def wait(self, seconds: float) -> bool:
        return True

    def stop(self) -> None:
        pass

    def abandon(self) -> None:
        pass


FINISHED_LAUNCH: Launch = _FinishedLaunch()


class BoundCode(NamedTuple):
    """Compiled code, with the values that it needs of one image."""

    module: Any  # from load_compiled()
    constants: NDArray[np.uint64]


class Occupancy(NamedTuple):
    """How a GPU runs its warps in a slice."""

    shifts: int = 1  # They take turns in so many groups.
    keeps_blocks_in_step: bool = False  # for compiled code: see core_cu/ports/cuda/lane_group.h
    interprets: bool = False  # even if there is compiled code


ALL_WARPS = Occupancy()


class Machine(Protocol):
    name: str
    target: str  # what code must be compiled for
    card: int | None  # the number of a GPU
    max_warps: int
    warp_size: int
    initial_heap_words: int
    slice_seconds: float

    def in_use(self) -> AbstractContextManager[object]:
        """A context manager inside which every other method must be called."""

    def free_bytes(self) -> int: ...

    def allocate(self, size: int) -> Memory:
        """Raises MemoryError."""

    def write(self, address: int, source: NDArray[Any]) -> None:
        """Copies an array to the device. It must be contiguous, as must that of read()."""

    def read(self, address: int, destination: NDArray[Any]) -> None: ...

    def view(self, address: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        """The items at this address, for reading at once. They are copied only if the host cannot reach them."""

    def share(self, array: NDArray[Any]) -> Memory:
        """Memory in which the lanes can read the array. It is copied only if they cannot reach it."""

    def copy(self, destination: int, source: int, size: int) -> None:
        """Copies within the device's memory, between slices."""

    def clear(self, address: int, size: int) -> None: ...

    def can_reach(self, device_address: int) -> bool:
        """Whether the lanes can use this memory, which another library has on a GPU."""

    def synchronize(self) -> None:
        """Waits for other libraries' kernels."""

    def load_compiled(self, binary: bytes) -> Any:
        """Gives a module, which stays loaded as long as that object lasts.

        It has the `address` of any HostModule, and the `max_warps` that can run it at once, or None for all.
        """

    def launch(
        self,
        job_address: int,
        image_address: int,
        warps: int,
        occupancy: Occupancy,
        may_block: bool,
        code: BoundCode | None,
    ) -> Launch:
        """Starts a slice of the Job. So many `warps` take new tasks.

        `may_block` says that the host has nothing else to do until the slice ends.
        """

    def export_tasks(self, job_address: int, lanes: int) -> None:
        """Carries out the Job's Departures, between slices."""

    def reserve(self) -> None:
        """Makes sure of the memory that any slice needs, apart from allocations. Raises BackendError."""

    def reserved_bytes(self) -> int: ...

    def release_reserve(self) -> None:
        """Undoes reserve()."""
