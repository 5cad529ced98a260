"""What the caller of run_many() asked for, with the defaults."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any, Literal

from pysnek._base.limits import Switch
from pysnek._base.thread_budget import Reservation

DEFAULT_MAX_STEPS = 1_000_000_000
DEFAULT_MAX_HEAP = 256 << 20
DEFAULT_MAX_STDOUT = 64 << 20
DEFAULT_MAX_RESULT = 1 << 30


@dataclass(kw_only=True, slots=True)
class Options:
    """The keywords of run_many(), and after them the options that only the other calls set."""

    entry: str | None = None
    star: bool = False
    pairwise: bool = False
    backend: str = "auto"
    device: int | str | None = None
    max_steps: int | None = DEFAULT_MAX_STEPS
    max_heap: int | None = DEFAULT_MAX_HEAP
    max_stdout: int | None = DEFAULT_MAX_STDOUT
    max_result: int | None = DEFAULT_MAX_RESULT
    timeout: float | None = None
    seed: int | None = None
    progress: Callable[[int, int], object] | bool | None = None
    stdin: str | Iterable[str] | IO[str] | None = None
    stdout: IO[str] | None = None
    host: Mapping[str, Callable[..., Any]] | None = None
    env: Mapping[str, str] | None = None
    mounts: Mapping[str, Any] | None = None
    imports: Iterable[str] | bool = ()
    lanes: int | None = None
    threads: int | None = None
    jit: bool | Literal["wait"] = True

    reuses_capture: bool = False  # whether the last call's bundle may serve again, if nothing in it has changed
    wants_column: bool = False  # whether the values should also be gathered as one column
    guards_data: bool = False  # whether it is an error for the function to change what was captured
    runs_tests: bool = False  # whether each input is a test, which says which of the scripts to run
    first_task: int = 0  # the index that the first input has in a stream
    initializer: Callable[[], object] | None = None
    input_converter: Callable[[Any], object] | None = None  # which each task first calls on its input
    stop: Switch | None = None
    reservation: Reservation | None = None
    watch: Callable[[Any], None] | None = None  # is shown the Results so far, now and then
    result_budget: int | None = None  # once the results take more bytes than this, no further task starts
    drain: Switch | None = None  # nor does one while this is on

    @property
    def stdin_form(self) -> tuple[str | None, bool]:
        """The text that all tasks read, and whether each input brings its own instead."""
        return str(self.stdin) if isinstance(self.stdin, str) else None, isinstance(self.stdin, list)
