"""What the scheduler needs of the hardware that runs the lanes."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray


@dataclass(frozen=True)
class Memory:
    """An allocation, which lasts as long as this object."""

    address: int
    size: int
    owner: object


class Machine(Protocol):
    name: str
    card: int | None  # the number of a GPU
    most_warps: int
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

    def clear(self, address: int, size: int) -> None: ...

    def can_reach(self, device_address: int) -> bool:
        """Whether the lanes can use this memory, which another library has on a GPU."""

    def synchronize(self) -> None:
        """Waits for other libraries' kernels."""

    def run_slice(
        self, job_address: int, image_address: int, warps: int, shifts: int, meanwhile: Callable[[], bool] = bool
    ) -> None:
        """Runs the Job's lanes for one slice. The warps take turns in so many `shifts`.

        `meanwhile` is called during the wait until it returns False. It may read and write memory that the lanes do not
        use.
        """
